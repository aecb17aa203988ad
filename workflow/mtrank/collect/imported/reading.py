"""Reading data/scores/: WMT25's JSON Lines, and tables by segment or by system."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from mtrank.files.jsonlines import read_rows
from mtrank.files.tables import Row, read_table
from mtrank.languages import find_pair, parse_pair
from mtrank.metrics.base import Metric
from mtrank.metrics.catalog import by_written_name
from mtrank.problems import MtrankError, Problem, gather, suggest

# What a run of scores belongs to: the whole system, a segment's line, or a domain and document.
Unit = None | int | tuple[str, str]


class Place(NamedTuple):
    file: Path
    line: int


@dataclass(slots=True)
class RawScores:
    """One system's scores for a pair and a metric: a run for each unit, end to end in `values`."""

    units: list[Unit] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    values: "array[float]" = field(default_factory=lambda: array("d"))


class _ScoredDocument(TypedDict):
    language_pair: str
    domain: str
    document_id: str | int
    metric_scores: dict[str, list[float | None]]


_SCORED = TypeAdapter(_ScoredDocument)


class ImportedScores:
    def __init__(
        self, metrics: Iterable[Metric], pairs: Iterable[str], problems: list[Problem]
    ) -> None:
        self.given: dict[str, dict[str, dict[str, RawScores]]] = {}  # by pair, metric and system
        self._metrics, self._problems = by_written_name(metrics), problems
        self._pairs = {pair: pair for pair in pairs}  # by their spellings in the files
        self._units: dict[Unit, Unit] = {}  # one copy of each, for all systems
        self._reported: set[tuple[Path, str]] = set()

    def read_json_lines(self, path: Path, system: str) -> None:
        def blame(fault: Problem, _: str) -> None:
            self._problems.append(replace(fault, system=system))

        # Documents with the same pair and metrics are stored together, a column at a time.
        groups = defaultdict(list)
        for line, document in read_rows(path, _SCORED, blame):
            unit: Unit = (document["domain"], str(document["document_id"]))
            scores = document["metric_scores"]
            row = (self._units.setdefault(unit, unit), Place(path, line), *scores.values())
            groups[document["language_pair"], *scores].append(row)
        for (pair, *names), rows in groups.items():
            units, places, *columns = zip(*rows, strict=True)
            for name, runs in zip(names, columns, strict=True):
                if given := self._given(pair, self._metric(name, places[0]), system, places[0]):
                    given.units += units
                    given.places += places
                    given.lengths += map(len, runs)
                    given.values.frombytes(np.array([*chain(*runs)], np.float64).tobytes())

    def read_table(self, path: Path, test_set: str = "") -> None:
        header, rows = read_table(path, ["system", "pair"], self._problems)
        is_long = {"metric", "score"} <= header.cells.keys()
        by_segment = "segment" in header.cells
        names = (
            []
            if is_long
            else [c for c in header.cells if c not in ("set", "pair", "system", "segment")]
        )
        top = Place(path, header.line)
        wide = {name: metric for name in names if (metric := self._metric(name, top))}
        if not is_long and not wide:
            cure = "Add a column per metric id, or the two columns 'metric' and 'score'."
            raise MtrankError(header.fault("no-scores", "No column names a metric.", cure))
        for row in (row for row in rows if row.is_in(test_set)):
            with gather(self._problems, system=row["system"]):
                place = Place(path, row.line)
                columns = {"score": self._metric(row["metric"], place)} if is_long else wide
                self._add_row(row, columns, row.whole_number("segment") if by_segment else None)

    def _add_row(self, row: Row, columns: Mapping[str, Metric | None], unit: Unit) -> None:
        if not row["system"]:
            raise MtrankError(row.fault("bad-value", "'system' is empty.", "Name the system."))
        place = Place(row.file, row.line)
        for column, metric in columns.items():
            score = row.number(column) if metric else None
            if score is None and unit is None:
                continue
            if given := self._given(row["pair"], metric, row["system"], place):
                given.units.append(unit)
                given.places.append(place)
                given.lengths.append(1)
                given.values.append(math.nan if score is None else score)

    def _metric(self, name: str, place: Place) -> Metric | None:
        metric = self._metrics.get(name.casefold())
        if not metric and (place.file, name) not in self._reported:
            cause = f"'{name}' is not a metric of this task, so its scores are not used."
            ids = {known.id for known in self._metrics.values()}
            cure = suggest(name, ids, "To use them, add it to 'define' with 'kind: imported'.")
            self._report_once(name, Problem("unknown-metric", cause, cure).as_warning(), place)
        return metric

    def _given(
        self, pair: str, metric: Metric | None, system: str, place: Place
    ) -> RawScores | None:
        if not metric:
            return None
        if pair not in self._pairs:
            try:
                parse_pair(found := find_pair(pair, self._pairs.values()))
            except MtrankError as error:
                self._report_once(pair, error.problems[0], place)
                return None
            self._pairs[pair] = found
        by_system = self.given.setdefault(self._pairs[pair], {}).setdefault(metric.id, {})
        return by_system.get(system) or by_system.setdefault(system, RawScores())

    def _report_once(self, subject: str, problem: Problem, place: Place) -> None:
        if (place.file, subject) not in self._reported:
            self._reported.add((place.file, subject))
            self._problems.append(replace(problem, file=place.file, line=place.line))
