"""The site's pages and assets."""

from pathlib import Path
from statistics import median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mtrank.files import layout
from mtrank.model.ranking import FAR_PLACES, FAR_SHARE
from mtrank.problems import count
from mtrank.render import agreement, display
from mtrank.render.latex import PREAMBLE, citation
from mtrank.render.publish import write
from mtrank.render.site import BoardView, Site, tracks_of
from mtrank.runtime.package import VERSION

TEMPLATES = Path(__file__).with_name("templates")
ASSETS = Path(__file__).with_name("assets")


def environment_of(site: Site) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        fixed=display.fixed,
        interval=display.interval,
        rank_range=display.rank_range,
        chance=display.chance,
        p_value=display.p_value,
        arrow=display.arrow,
        counted=count,
        tracks=tracks_of,
        median=median,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(site=site, config=site.config, version=VERSION, shift=display.shift)
    environment.globals["parts"] = environment.get_template("parts.html").module
    return environment


class Pages:
    def __init__(self, site: Site, folder: Path) -> None:
        self.site, self.folder = site, folder
        self.environment = environment_of(site)

    def write_board(self, board: BoardView) -> None:
        self._write(
            f"pairs/{board.id}.html", "pair.html", board=board, views=self._domain_views(board)
        )
        if board.id in self.site.browsable:
            self._write(f"segments/{board.id}.html", "segments.html", board=board)

    def write_others(self) -> None:
        self._write("index.html", "index.html")
        self._write("method.html", "method.html", far_places=FAR_PLACES, far_share=FAR_SHARE)
        if self.site.agreement:
            self._write("agreement.html", "agreement.html", view=agreement)
        if self.site.history.differences:
            self._write("changes.html", "changes.html")
        cite = citation(self.site)
        self._write("downloads.html", "downloads.html", citation=cite, preamble=PREAMBLE)
        for name, system in self.site.systems.items():
            self._write(f"systems/{self.site.slugs[name]}.html", "system.html", system=system)
        for asset in layout.files_under(ASSETS):
            write(self.folder / "assets" / asset.name, asset.read_text("utf-8"))

    def _write(self, path: str, template: str, **context: object) -> None:
        root = "../" * path.count("/")
        page = self.environment.get_template(template).render(root=root, path=path, **context)
        write(self.folder / path, page)

    def _domain_views(self, board: BoardView) -> list[dict[str, object]]:
        """Give the domain filter each column's text, colour step and sort value, by system."""
        views: list[dict[str, object]] = []
        for domain, heat in board.domain_heat.items():
            cells = {}
            for row in board.rows:
                result = row.by_domain[domain]
                columns = [("domain", result.autorank, 1, heat.autorank)] + [
                    (f"m:{name}", score, board.metrics[name].decimals, heat.by_metric[name])
                    for name, score in result.scores.items()
                ]
                cells[self.site.slugs[row.system]] = {
                    key: [display.fixed(value, decimals), steps[row.system], f"{value:.6g}"]
                    for key, value, decimals, steps in columns
                }
            views.append({"name": domain, "segments": board.domains[domain], "cells": cells})
        return views
