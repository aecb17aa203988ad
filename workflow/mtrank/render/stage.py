"""From results/ranking.json to site/."""

from mtrank.config.render import RenderSettings
from mtrank.files import layout
from mtrank.files.tsv import write_table
from mtrank.metrics.catalog import built_in
from mtrank.model import records
from mtrank.model.ranking import Ranking
from mtrank.model.snapshot import load_snapshots
from mtrank.render.anonymity import Disguise
from mtrank.render.browser import write_segments
from mtrank.render.downloads import write_downloads
from mtrank.render.history.versions import History, disguise_of
from mtrank.render.pages import Pages
from mtrank.render.publish import publishing
from mtrank.render.site import Site
from mtrank.render.summary import summarize
from mtrank.runtime.progress import progress


def run(config: RenderSettings) -> None:
    private, snapshots = records.load(Ranking, layout.RANKING), load_snapshots()
    disguise = disguise_of(config.site, private, snapshots, harmless_words(config, private))
    public = disguise.apply(private)
    history = History.of(config, private, public, disguise, snapshots)
    site = Site(_concealed(config, disguise), public, disguise, history)
    with publishing(layout.SITE) as folder:
        pages = Pages(site, folder)
        for board in progress(private.boards, "Site", " pairs"):
            if board.plan.board.id in site.browsable:
                write_segments(site, board.plan, disguise, folder)
            pages.write_board(site.boards[board.plan.board.id])
        pages.write_others()
        write_downloads(site, folder / "downloads")
        disguise.secrets.refuse_leaks(folder)
    layout.SUMMARY.write_text(summarize(site), "utf-8")
    layout.ALIASES.unlink(missing_ok=True)
    if disguise.aliases:
        write_table(
            layout.ALIASES,
            ("system", "alias"),
            [*disguise.aliases.items(), *disguise.teams.items()],
        )


def _concealed(config: RenderSettings, disguise: Disguise) -> RenderSettings:
    """Withhold anonymous names from the organizers' own prose."""
    prose = {
        key: disguise.conceal(getattr(config, key)) for key in ("human_caveat", "introduction")
    }
    site = config.site.model_copy(update={"note": disguise.conceal(config.site.note)})
    sets = {name: _concealed(own, disguise) for name, own in config.sets.items()}
    return config.model_copy(update={**prose, "sets": sets, "site": site})


def harmless_words(config: RenderSettings, ranking: Ranking) -> set[str]:
    """Gather what says nothing about a system, even where one has the same name."""
    found = set(config.site.harmless)
    for metric in built_in():
        if metric.id in config.active_metrics():
            found |= {metric.id, metric.label, f"model:{getattr(metric, 'model', '')}"}
    for board in ranking.boards:
        found |= {
            *(config.name_of(each) for each in board.plan.board.languages),
            *board.plan.segments.domains,
        }
        found |= set(board.plan.segments.documents if config.site.publish_text else [])
    return found
