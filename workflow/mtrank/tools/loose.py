"""Metrics for texts that belong to no task: their options, and the comparison of systems."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from mtrank.problems import MtrankError, require

if TYPE_CHECKING:
    from mtrank.config.task import Config
    from mtrank.metrics.base import Metric
    from mtrank.model.corpus import Corpus
    from mtrank.model.ranking import BoardRanking
    from mtrank.model.scores import Scores


def with_options(written: Sequence[str], config: Config | None) -> tuple[list[str], Config | None]:
    """Give the ids of metrics written as `ID:KEY=VALUE,…`, and settings that define them."""
    for each in written:
        require("," not in each.partition(":")[0], f"'{each}' is several metrics. Give each alone.")
    if not any(":" in each for each in written):
        return list(dict.fromkeys(written)), config
    from mtrank.config.task import check_config
    from mtrank.metrics.catalog import find_metric

    ids, defined, seen = [], dict(config.define) if config else {}, Counter[str]()
    for each in sorted(dict.fromkeys(written), key=lambda each: ":" in each):
        name, _, options = each.partition(":")
        pairs = [option.partition("=") for option in options.split(",") if option]
        require(all(key for key, _, _ in pairs), f"Write '{each}' as ID:KEY=VALUE,KEY=VALUE.")
        own = {key: value if sign else "true" for key, sign, value in pairs}
        original = config.metric(name) if config else find_metric(name)
        # A second use of a metric, or another metric altogether, needs an id of its own.
        seen[name] += 1 + bool(own.keys() & original.defining_keys and not seen[name])
        ids.append((written.index(each), new := name + f"-{seen[name]}" * (seen[name] > 1)))
        if own:
            below = config.define.get(name, {}) if config else {}
            defined[new] = {"kind": name} | below | own
    names = [name for _, name in sorted(ids)]
    try:
        checked = check_config({"name": "-", "metrics": names, "define": defined}, Path())
    except MtrankError as error:  # said of a config, which there is none of
        faults = (
            replace(p, cause=p.cause.removeprefix("define."), file=None) for p in error.problems
        )
        raise MtrankError(*faults) from None
    if config:
        return names, config.model_copy(update={"define": defined})
    return names, checked.model_copy(update={"cache": user_cache_path("mtrank")})


@dataclass(frozen=True)
class Comparison:
    ranking: BoardRanking
    p_values: dict[str, dict[str, float | None]]  # by system and metric, against the first system

    def rows(self) -> dict[str, dict[str, object]]:
        """Give each system's results, best first."""
        table: dict[str, dict[str, object]] = {}
        for row in self.ranking.standings:
            sure = row.certainty
            cells: dict[str, object] = {"place": row.place, "autorank": row.autorank}
            table[row.system] = cells | {
                "rank_low": sure and sure.rank_low,
                "rank_high": sure and sure.rank_high,
                "beats": sure.beats if sure else [],
            }
            for name, score in row.scores.items():
                low, high = row.by_metric[name].interval or (None, None)
                own = {"": score, "_low": low, "_high": high, "_p": self.p_values[row.system][name]}
                table[row.system] |= {name + suffix: value for suffix, value in own.items()}
        return table


def compare(corpus: Corpus, results: dict[Metric, Scores], config: Config | None) -> Comparison:
    """Rank the systems as a task would, and test each against the first as sacreBLEU does."""
    from mtrank.config.task import Config
    from mtrank.model.plan import BoardPlan, MetricChoice, SystemInfo
    from mtrank.rank.board import rank_board
    from mtrank.rank.ranker import AutoRanker, observed_columns
    from mtrank.rank.resample import Draws, resampled_columns
    from mtrank.rank.significance import p_against_first

    systems, scores = list(corpus.translations), {m.id: own for m, own in results.items()}
    require(len(systems) > 1, "Give at least two systems to compare.")
    config = config.ranked_by([*scores]) if config else Config(name="-", metrics=[*scores])
    plain: dict[str, object] = {"humeval": None, "runs": "primary", "pairs": {}, "sets": {}}
    config = config.at(corpus.board).model_copy(update=plain)
    infos, choice = {name: SystemInfo(name) for name in systems}, MetricChoice([*scores], [], "")
    plan = BoardPlan(corpus.board, infos, corpus.segments, choice, [])
    ranker, draws = AutoRanker.of(config, plan), Draws.of(plan.segments, config.bootstrap)
    p_values: dict[str, dict[str, float | None]] = {s: dict.fromkeys(scores) for s in systems}
    if draws:
        complete = ranker.complete(scores)
        observed = observed_columns(complete, systems)
        for name, drawn in resampled_columns(ranker, complete, systems, draws).items():
            for system, p in zip(systems[1:], p_against_first(observed[name], drawn), strict=True):
                p_values[system][name] = float(p)
    return Comparison(rank_board(config, plan, scores), p_values)
