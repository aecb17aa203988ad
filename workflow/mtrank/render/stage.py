"""From results/ranking.json to site/."""

from mtrank.config.render import RenderSettings
from mtrank.files import layout
from mtrank.files.tsv import write_table
from mtrank.model import records
from mtrank.model.ranking import Ranking
from mtrank.render.anonymity import Disguise
from mtrank.render.browser import write_segments
from mtrank.render.downloads import write_downloads
from mtrank.render.pages import Pages
from mtrank.render.publish import publishing
from mtrank.render.site import Site
from mtrank.runtime.progress import progress


def run(config: RenderSettings) -> None:
    private = records.load(Ranking, layout.RANKING)
    disguise = Disguise(config.site, private)
    public = config.model_copy(update={"human_caveat": disguise.conceal(config.human_caveat)})
    site = Site(public, disguise.apply(private))
    with publishing(layout.SITE) as folder:
        pages = Pages(site, folder)
        for board in progress(private.boards, "Site", " pairs"):
            if board.plan.board.id in site.browsable:
                write_segments(site, board.plan, disguise, folder)
            pages.write_board(site.boards[board.plan.board.id])
        pages.write_others()
        write_downloads(site, folder / "downloads")
    layout.ALIASES.unlink(missing_ok=True)
    if disguise.aliases:
        write_table(layout.ALIASES, ("system", "alias"), list(disguise.aliases.items()))
