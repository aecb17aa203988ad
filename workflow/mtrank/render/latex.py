"""Tables in the style of WMT25's report, and the BibTeX entry."""

import re
import textwrap
from collections.abc import Iterable
from urllib.parse import quote

from mtrank.model.plan import SystemInfo
from mtrank.model.ranking import Run, Standing
from mtrank.problems import count
from mtrank.render.display import HEAT_STEPS, arrow, fixed, interval, rank_range
from mtrank.render.human import HumanTable
from mtrank.render.site import BoardView, SetView, Site
from mtrank.render.slugs import slugs
from mtrank.render.tex import escape
from mtrank.runtime.package import VERSION

PREAMBLE = r"\usepackage{amssymb,colortbl,graphicx}"
ROWS_PER_TABLE = 48

_BETTER, _WORSE = (126, 182, 232), (244, 170, 105)
_HEAVY_RULE = r"\noalign{\hrule height .08em}"
_SUPPORT = {True: r"$\checkmark$", False: r"$\times$", None: "?"}


def document(tables: Iterable[str]) -> str:
    page = r"\usepackage[a4paper,margin=2cm]{geometry}"
    head = [r"\documentclass{article}", page, PREAMBLE, r"\begin{document}"]
    return "\n".join([*head, "\\clearpage\n".join(tables), r"\end{document}", ""])


def tables(site: Site, board: BoardView) -> str:
    human = _human_table(site, board, board.human) if board.human else []
    automatic = _automatic_table(site, board)
    both = human + automatic if board.is_led_by_people else automatic + human
    return "\n".join([f"% Needs {PREAMBLE}", *both, ""])


def overall_table(site: Site, view: SetView) -> str:
    has_ranges = view.ranked[0].interval is not None
    headings = ["Place", f"Mean {view.label} {arrow(view.metric) if view.metric else '↓'}"]
    headings += ["Interval", "Rank range"] * has_ranges + ["Track"] * view.has_tracks
    rows = []
    for row in view.ranked:
        assert row.among_all
        cells = [
            site.overall_name(row),
            str(row.among_all.place),
            fixed(row.score or 0, view.decimals),
        ]
        if row.interval:
            cells += [interval(row.interval, view.decimals), rank_range(row.among_all)]
        cells += [row.track] * view.has_tracks
        rows.append(f"{{}}{' & '.join(map(escape, cells))} \\\\")
    title = " ".join(filter(None, ["Overall", view.title and f"({view.title})"]))
    status = "final" if view.is_final else "preliminary"
    words = f"{site.config.name}: {status} overall ranking, over {len(view.boards)} language pairs."
    if view.apart:
        words += f" Not ranked, for lack of some pairs: {count(len(view.apart), 'system')}."
    caption = rf"\caption{{{escape(words)}}}\label{{tab:overall{view.suffix.replace('_', '-')}}}"
    return "\n".join([f"% Needs {PREAMBLE}", *_floats(title, headings, rows, caption), ""])


def _human_table(site: Site, board: BoardView, human: HumanTable) -> list[str]:
    headings = ["Place"] + ["Rank range"] * human.has_ranges + [f"{human.label} {human.arrow}"]
    headings += ["Interval"] * human.has_ranges + ["HTER ↓"] * human.has_hter + ["AutoRank ↓"]
    rows = []
    for row in human.rows:
        cells = [str(row.result.place)]
        cells += [escape(rank_range(row.result.certainty))] if row.result.certainty else []
        cells.append(_number(human.shown(row.result.score), human.decimals, row.heat))
        cells += [escape(human.interval(row.result))] * human.has_ranges
        cells += ["" if row.result.hter is None else fixed(row.result.hter)] * human.has_hter
        cells.append(fixed(row.standing.autorank) if row.standing else "")
        rows.append(_line(row.info, cells, row.starts_cluster))
    kind = "final human ranking" if board.is_final else "human ranking so far"
    words = f"{site.config.name}: {kind}, {board.title}. {board.config.human_caveat}".strip()
    if human.has_ranges:
        test = "Wilcoxon tests by domain" if human.ranking.test == "wmt24" else "tests by document"
        words += f" Rank ranges come from {test}, and lines separate clusters."
    caption = rf"\caption{{{escape(words)}}}\label{{tab:human-{board.id.replace('_', '-')}}}"
    return _floats(board.title, headings, rows, caption)


def _automatic_table(site: Site, board: BoardView) -> list[str]:
    headings = [
        "Place",
        "LP supported",
        "Params (B)",
        *["Humeval"] * board.has_humeval,
        "AutoRank ↓",
    ]
    headings += ["Rank range"] * board.has_intervals
    headings += [f"{metric.label} {arrow(metric)}" for metric in board.metrics.values()]
    rows = [
        line
        for row in [*board.rows, None]
        for line in [
            *([_row(board, row)] if row else []),
            *(_run(board, run) for run in board.runs_under(row)),
        ]
    ]
    return _floats(board.title, headings, rows, _caption(site, board))


def _floats(name: str, headings: list[str], rows: list[str], caption: str) -> list[str]:
    """Make a float, or several where one would run off the page."""
    title, lines = escape(name), []
    for first in range(0, len(rows), ROWS_PER_TABLE):
        lines += [
            r"\begin{table*}[tp]",
            r"\centering\small\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.08}",
            r"\sbox0{%",
            rf"\begin{{tabular}}{{l{'c' * len(headings)}}}",
            _HEAVY_RULE + r"\noalign{\smallskip}",
            rf"\multicolumn{{{1 + len(headings)}}}{{c}}{{\bfseries {title}}} \\[4pt]",
            " & ".join(["System", *map(_heading, headings)]) + r" \\ \hline",
            *rows[first : first + ROWS_PER_TABLE],
            _HEAVY_RULE,
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi",
            r"\ifdim\dimexpr\ht0+\dp0>.8\textheight\sbox0{\resizebox*{!}{.8\textheight}{\usebox0}}\fi",
            r"\usebox0",
            r"\caption{Continued.}" if first else caption,
            r"\end{table*}",
        ]
    return lines


def _heading(text: str) -> str:
    lines = textwrap.wrap(text.replace("-", "- "), 8, break_long_words=False)
    lines = [line.replace("- ", "-") for line in lines]
    stacked = r"\\".join(map(escape, lines))
    return rf"\footnotesize\begin{{tabular}}[b]{{@{{}}c@{{}}}}{stacked}\end{{tabular}}"


def _row(board: BoardView, row: Standing) -> str:
    cells = [
        str(row.place),
        _SUPPORT[row.info.supported],
        escape(row.info.params_b) or "?",
        *[r"$\checkmark$" * bool(row.humeval)] * board.has_humeval,
        _number(row.autorank, 1, board.heat.autorank[row.system]),
        *([escape(rank_range(row.certainty))] if row.certainty else []),
        *(
            _number(row.scores[name], metric.decimals, board.heat.by_metric[name][row.system])
            for name, metric in board.metrics.items()
        ),
    ]
    return _line(row.info, cells, row.system in board.cluster_starts)


def _run(board: BoardView, run: Run) -> str:
    cells = ["", "", escape(run.info.params_b) or "?", *[""] * board.has_humeval]
    cells += [
        "" if run.autorank is None else f"$({fixed(run.autorank)})$",
        *[""] * board.has_intervals,
    ]
    cells += [f"${fixed(run.scores[name], m.decimals)}$" for name, m in board.metrics.items()]
    name = rf"\quad\textit{{{escape(run.info.display_name)}}}"
    return f"{' & '.join([name, *cells])} \\\\"


def _line(info: SystemInfo, cells: list[str], starts_cluster: bool) -> str:
    name = r"$\blacktriangle$ " * info.organizer + escape(info.display_name)
    name += r" \textit{(track unknown)}" * info.is_track_unknown
    rule = "\\hline\n" * starts_cluster
    grey = r"\rowcolor[gray]{.9}" * (info.constrained is False)
    return f"{rule}{grey}{{}}{' & '.join([name, *cells])} \\\\"


def _number(value: float, decimals: int, heat: int) -> str:
    strength = abs(heat) / HEAT_STEPS
    colour = (round(255 + (full - 255) * strength) for full in (_BETTER if heat > 0 else _WORSE))
    return rf"\cellcolor[RGB]{{{','.join(map(str, colour))}}}${fixed(value, decimals)}$"


def _caption(site: Site, board: BoardView) -> str:
    status = "preliminary " if not board.is_final else "" if board.human else "final "
    sentences = [escape(f"{site.config.name}: {status}automatic ranking, {board.title}.")]
    if any(row.info.constrained is False for row in board.rows):
        sentences.append("Grey rows are unconstrained systems.")
    if any(row.info.organizer for row in board.rows):
        sentences.append(r"$\blacktriangle$: collected by the organizers.")
    if board.has_intervals and (resampling := board.ranking.resampling):
        test = rf"a paired bootstrap over {resampling.unit}s ($p<0.05$)"
        sentences.append(f"Rank ranges come from {test}, and lines separate clusters.")
    if board.ranking.samples:
        sentences.append("(est.): estimated from a sample of the segments.")
    if board.ranking.other_runs:
        sentences.append("Runs in italics have no place, and move no other.")
    if extra := [board.metrics[name].label for name in board.plan.metrics.extra]:
        sentences.append(escape(f"Not part of AutoRank: {', '.join(extra)}."))
    return rf"\caption{{{' '.join(sentences)}}}\label{{tab:{board.id.replace('_', '-')}}}"


def citation(site: Site) -> str:
    config = site.config
    kind = f"{'Final' if site.is_final else 'Preliminary'} Automatic Ranking"
    kind = "Human and Automatic Rankings" if site.led_by_people else kind
    authors = " and ".join(map(escape, config.site.authors))
    fields = {
        "title": f"{{{escape(config.name)}: {kind}}}",
        "author": authors or f"{{Organizers of {escape(config.name)}}}",
        "year": config.site.year or _year_in(config.name),
        "url": quote(config.site.url, safe=":/?#&=%+@,;"),
        "note": f"Version {escape(site.history.version)}. Computed with mtrank {VERSION}",
    }
    lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items() if value)
    return f"@misc{{{slugs([config.name])[config.name]},\n{lines}}}\n"


def _year_in(name: str) -> str:
    """Find the year in a name such as AmericasNLP 2024 or WMT25."""
    found = re.search(r"(?:(?<!\d)20|\b(?:WMT|IWSLT) ?)(\d\d)(?!\d)", name)
    return f"20{found[1]}" if found else ""
