"""Whether results are current: what each job should be made from, and what it was made from.

A job's manifests are small files that state its settings, its code and the content of its data.
Its rule declares them as inputs, so Snakemake reruns it when one changes, whatever the file times.
Its receipt has the hashes of those manifests, of the receipts before it, and of its outputs.
"""

import json
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path

from mtrank.collect.choice import role_of
from mtrank.collect.names import list_files
from mtrank.config.collect import CollectSettings, IntakeSettings
from mtrank.config.metrics import PreflightSettings, ScoreSettings
from mtrank.config.rank import RankSettings
from mtrank.config.render import RenderSettings
from mtrank.config.task import Config
from mtrank.files import layout
from mtrank.files.cache import digest, file_digest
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
        self._roles = {path: role.kind for role, path in list_files(layout.DATA, [])}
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
            metric = self.metrics[job.partition("/")[2]]
            own = {metric.id: config.define[metric.id]} if metric.id in config.define else {}
            return {
                "settings": config.only(ScoreSettings) | {"define": own},
                "code": _code("scoring"),
                "signature": metric.signature(),
                "role": role_of(metric, config),
                "texts": self._texts,
            }
        group = RankSettings if stage == "rank" else RenderSettings
        return {"settings": config.only(group), "code": _code(stage)}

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
        # A pair's mere name in the config counts only for XML sources that name no target.
        pairs = {
            p: own
            for p, own in settings.pop("pairs", {}).items()
            if own or "xml testset" in kinds.values()
        }
        return digest(files, settings, pairs, _code("collect"))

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


def last_overrides(task: Path = Path()) -> dict[str, object]:
    """Give the settings that the options of the task's last run replaced."""
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads((task / OVERRIDES).read_bytes()))
    return {}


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
            *(layout.SITE / n for n in [MANIFEST, *sorted(published_files(layout.SITE))]),
        ]
    single = {
        "preflight": [layout.ALLOWANCES],
        "rank": [layout.RANKING, layout.LEADERBOARD, layout.PROBLEMS],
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
