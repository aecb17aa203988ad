"""From results/ranking.json to site/."""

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


def run() -> None:
    private = records.load(Ranking, layout.RANKING)
    disguise = Disguise(private)
    site = Site(disguise.apply(private))
    with publishing(layout.SITE) as folder:
        pages = Pages(site, folder)
        for pair in progress(private.pairs, "Site", " pairs"):
            if pair.plan.pair in site.browsable:
                write_segments(site, pair.plan, disguise, folder)
            pages.write_pair(site.pairs[pair.plan.pair])
        pages.write_others()
        write_downloads(site, folder / "downloads")
    layout.ALIASES.unlink(missing_ok=True)
    if disguise.aliases:
        write_table(layout.ALIASES, ("system", "alias"), list(disguise.aliases.items()))
