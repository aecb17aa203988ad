"""Whether results are current: what each job should be made from, and what it was made from.

A job's manifests are small files that state its settings, its code and the content of its data.
Its rule declares them as inputs, so Snakemake reruns it when one changes, whatever the file times.
Its receipt has the hashes of those manifests, of the receipts before it, and of its outputs.
"""

import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from mtrank.collect.choice import role_of
from mtrank.collect.names import list_files
from mtrank.config.collect import CollectSettings, IntakeSettings
from mtrank.config.metrics import PreflightSettings, ScoreSettings
from mtrank.config.rank import RankSettings
from mtrank.config.render import RenderSettings
from mtrank.config.task import Config, load_config
from mtrank.files import layout
from mtrank.files.cache import digest, file_digest
from mtrank.metrics.catalog import look_up
from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.ranking import Ranking
from mtrank.problems import MtrankError, Problem
from mtrank.render.publish import MANIFEST, published_files
from mtrank.runtime.package import PACKAGE

OVERRIDES = layout.MANIFESTS / "overrides.json"  # what the last run's options replaced
_SHARED_CODE = ("config", "files", "languages.py", "llm", "metrics", "model", "problems.py")


class Freshness:
    """Compares a task's results with its settings and data. Its folder must be the current one.

    A job is named "collect", "preflight", "score/METRIC", "rank" or "render".
    """

    def __init__(self, config: Config) -> None:
        self.config, self.metrics = config, config.active_metrics()
        files = list_files(layout.DATA, [])
        self._roles = {path: role.kind for role, path in files}
        self._has_flat_names = any(role.collection for role, _ in files)
        self.imports_scores = any("score" in kind for kind in self._roles.values())

    def score_jobs(self) -> list[str]:
        """List the jobs of the metrics, less those that preflight found nothing to compute for."""
        names: Iterable[str] = self.metrics
        if self.imports_scores and not self._differences("preflight"):
            names = json.loads(layout.ALLOWANCES.read_text())
        return [f"score/{name}" for name in names]

    def is_current(self, *jobs: str, ignoring: Collection[str] = ()) -> bool:
        """Tell whether the jobs need no rerun, but for the manifests named in `ignoring`."""
        ignored = {layout.MANIFESTS / job / f"{name}.json" for job in jobs for name in ignoring}
        return all(ignored.issuperset(self.faults(job)) for job in jobs)

    def faults(self, job: str) -> list[Path]:
        """List the manifests and the files that are not as the job's receipt has them."""
        # Each run that scores anything shares out its budget anew.
        jobs = [job, *self.score_jobs()] if job == "preflight" else [job]
        return [path for each in jobs for path in self._differences(each)]

    def manifests(self, job: str) -> dict[Path, str]:
        """Give the text that each of the job's manifests should have."""
        return {
            layout.MANIFESTS / job / f"{name}.json": json.dumps(content, indent=1)
            for name, content in self._made_from(job).items()
        }

    def _made_from(self, job: str) -> dict[str, object]:
        config, stage = self.config, job.partition("/")[0]
        if stage == "collect":
            return {
                "settings": config.only(CollectSettings),
                "code": _code(stage),
                "data": self._data,
            }
        if stage == "preflight":
            scoring = digest([self._made_from(f"score/{name}") for name in self.metrics])
            return {"settings": config.only(PreflightSettings), "scoring": scoring}
        if stage == "score":
            return self._scoring(job.partition("/")[2])
        if stage == "rank":
            return {"settings": config.only(RankSettings), "code": _code(stage)}
        snapshots = _hashes(layout.files_under(layout.SNAPSHOTS))
        return {
            "settings": config.only(RenderSettings),
            "code": _code(stage),
            "snapshots": snapshots,
        }

    def _scoring(self, name: str) -> dict[str, object]:
        signatures, roles = {}, {}
        for board, scope in self.config.scopes().items():
            if name in scope.define or look_up(name):
                metric = scope.metric(name)
                sample = (metric.sample, metric.sample_seed, metric.sample_offset)
                signatures[board] = (metric.signature(), metric.use_references, sample)
                roles[board] = role_of(metric, scope)
        return {
            "settings": _lean(self.config.only(ScoreSettings), name),
            "code": _code("scoring"),
            "signature": _distinct(signatures),
            "role": _distinct(roles),
            "texts": self._texts,
        }

    @cached_property
    def _data(self) -> dict[str, str]:
        return _hashes(layout.files_under(layout.DATA))

    @cached_property
    def _texts(self) -> str:
        """Hash all that decides the collected texts, which judgments and metadata do not."""
        kinds = {str(path): kind for path, kind in self._roles.items()}
        files = {
            f: self._data[f] for f, kind in kinds.items() if not kind.startswith(("human", "meta"))
        }
        settings = self.config.only(IntakeSettings)
        # A name's mere presence counts for sets of flat names, and XML that names no target.
        names = [*self.config.sets]
        if "xml testset" not in kinds.values():
            settings = _lean(settings)
        return digest(files, settings, names * self._has_flat_names, _code("collect"))

    def _differences(self, job: str) -> list[Path]:
        try:
            signed = dict(json.loads(layout.receipt(job).read_bytes()))
        except (OSError, ValueError, TypeError):
            return [layout.receipt(job)]
        wanted = {
            str(path): sha256(text.encode()).hexdigest()
            for path, text in self.manifests(job).items()
        }
        found = _hashes([*map(Path, signed.keys() - wanted.keys()), *_outputs(job)]) | wanted
        return [Path(name) for name in sorted(found) if found[name] != signed.get(name)]


def _lean(settings: dict[str, Any], metric: str = "") -> dict[str, Any]:
    """Drop other metrics' definitions, and the pairs and sets that then say nothing new."""
    lean = {key: value for key, value in settings.items() if key not in ("define", "pairs", "sets")}
    own = {name: options for name, options in settings.get("define", {}).items() if name == metric}
    pairs = {
        p: kept for p, all_ in settings.get("pairs", {}).items() if (kept := _lean(all_, metric))
    }
    lean |= {key: value for key, value in (("define", own), ("pairs", pairs)) if value}
    sets = {name: _lean(all_, metric) for name, all_ in settings.get("sets", {}).items()}
    sets = {name: kept for name, kept in sets.items() if kept != lean}
    return lean | ({"sets": sets} if sets else {})


def _distinct(by_scope: Mapping[Board, object]) -> dict[str, object]:
    """Keep the task's value, and each that differs from the one above it."""
    return {
        board.id: value
        for board, value in by_scope.items()
        if not board.id or value != by_scope.get(Board("", board.test_set if board.pair else ""))
    }


def last_overrides(task: Path = Path()) -> dict[str, object]:
    """Give the settings that the options of the task's last run replaced."""
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads((task / OVERRIDES).read_bytes()))
    return {}


def current_ranking() -> tuple[Config, Ranking]:
    """Give the ranking in results/ with the settings of its run, unless it is out of date."""
    cure = "Bring it up to date with: mtrank run"
    try:
        ranking = records.load(Ranking, layout.RANKING)
    except (FileNotFoundError, ValueError):
        cause = "The task has not been ranked by this version of mtrank."
        raise MtrankError(Problem("not-ranked", cause, cure)) from None
    freshness = Freshness(load_config(layout.CONFIG, last_overrides()))
    # A signature says which machine scores, and that need not be this one.
    if not freshness.is_current("collect", "rank", *freshness.score_jobs(), ignoring=["signature"]):
        ranked = ranking.boards[0].plan.board.id if len(ranking.boards) == 1 else "it"
        cause = f"The task has changed since {ranked} was ranked."
        raise MtrankError(Problem("not-ranked", cause, cure))
    return freshness.config, ranking


def sign(job: str, after: Iterable[str] = ()) -> None:
    """Write the receipt of a job that has just run, on the outputs of the jobs in `after`."""
    manifests = [
        path
        for path in layout.files_under(layout.MANIFESTS / job)
        if path.stem not in ("receipt", "repair")
    ]
    hashes = _hashes([*manifests, *map(layout.receipt, after), *_outputs(job)])
    layout.receipt(job).write_text(json.dumps(hashes, indent=1))


def _outputs(job: str) -> list[Path]:
    stage, _, metric = job.partition("/")
    if stage == "render":
        return [
            layout.ALIASES,
            layout.SUMMARY,
            *(layout.SITE / n for n in [MANIFEST, *sorted(published_files(layout.SITE))]),
        ]
    single = {
        "preflight": [layout.ALLOWANCES],
        "rank": [layout.RANKING, layout.LEADERBOARD, layout.OVERALL, layout.PROBLEMS],
    }
    return single.get(stage) or layout.files_under(
        layout.SCORES / metric if metric else layout.COLLECTED
    )


@cache
def _code(stage: str) -> str:
    parts = [PACKAGE / name for name in (stage, *_SHARED_CODE)]
    return digest(
        [file_digest(path) for part in parts for path in layout.files_under(part) or [part]]
    )


def _hashes(paths: Iterable[Path]) -> dict[str, str]:
    return {
        str(path): file_digest(path) if path.is_file() and os.access(path, os.R_OK) else ""
        for path in paths
    }
