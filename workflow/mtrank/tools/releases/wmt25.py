"""WMT25: segment scores, system metadata and, where the copy has them, the texts."""

import json
from pathlib import Path
from typing import Any

from mtrank.collect.formats import wmtjsonl
from mtrank.collect.formats.subsets import Subsets
from mtrank.collect.human.wmt25 import is_format_of
from mtrank.collect.imported.matching import SegmentIndex
from mtrank.collect.imported.reading import ImportedScores
from mtrank.collect.parameters import printed_parameters
from mtrank.collect.stage import collect
from mtrank.config.task import load_config
from mtrank.files import layout
from mtrank.files.textfiles import read_text, stream_lines
from mtrank.files.tsv import write_records
from mtrank.files.yamlfiles import read_yaml
from mtrank.metrics.catalog import built_in
from mtrank.problems import MtrankError, Problem, some
from mtrank.tools.tasks import copy_file

METADATA = Path("data/systems_metadata_updated3.json")
_SCORES = Path("data/automatic_scores")
_TESTSET = Path("data/wmt25-genmt.jsonl")
JUDGMENTS = Path("data/wmt25-genmt-humeval.jsonl")
_SUBMISSIONS = Path("data/systems")
_PRESETS = Path(__file__).with_name("presets")


def convert(root: Path, data: Path) -> list[str]:
    try:
        metadata = json.loads(read_text(root / METADATA))
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON: {error.msg}."
        problem = Problem("no-release", cause, "Fetch it again.", METADATA, error.lineno)
        raise MtrankError(problem) from None
    notes, systems = [], []
    for path in layout.files_under(root / _SCORES):
        if path.stem in metadata:
            copy_file(path, data / "scores" / path.name)
            systems.append(path.stem)
        else:
            notes.append(f"Left out {path.name}: the release's metadata has no such system.")
    if not systems:
        cause = "The release's scores are not there."
        raise MtrankError(Problem("no-release", cause, "Fetch it again.", _SCORES))
    published = read_yaml(_PRESETS / "wmt25-systems.yaml")
    rows = [_describe(system, metadata[system], published) for system in systems]
    write_records(data / "systems.csv", rows)
    if (root / _TESTSET).is_file():
        notes += _copy_texts(root, data, systems)
    else:
        notes.append(f"This copy has no {_TESTSET}, so the task holds scores and no text.")
    return notes + _copy_judgments(root / JUDGMENTS, data)


def _copy_judgments(source: Path, data: Path) -> list[str]:
    """Take the judgments of the pairs in which they are sound. They must not stop the ranking."""
    if not source.is_file() or not is_format_of(source):
        return [f"This copy has no {JUDGMENTS}, which is in Git LFS, so nothing is judged."]
    target, config = data / "human" / source.name, load_config(_PRESETS / "wmt25.yaml")
    _copy_documents(source, target, set(config.pairs))
    try:
        collect(config, data)
    except MtrankError as error:
        faults = [found for found in error.problems if found.severity == "error"]
        target.unlink(missing_ok=True)
        if all(fault.pair for fault in faults):
            _copy_documents(source, target, config.pairs.keys() - {fault.pair for fault in faults})
        pairs = sorted({fault.pair or "all pairs" for fault in faults})
        return [f"Left out the judgments of {some(pairs)}: {faults[0].cause}"]
    return []


def _describe(system: str, entry: dict[str, Any], published: dict[str, Any]) -> dict[str, object]:
    def pairs(status: str) -> str:
        return " ".join(p for p, said in entry.get("supported_lps", {}).items() if said == status)

    parameters = published["params_b"].get(system) or entry.get("parameter_count") or ""
    return {
        "system": system,
        "display_name": published["display_names"].get(system),
        "constrained": entry.get("constrained"),
        "organizer": system in published["organizers"],
        "params_b": printed_parameters(str(parameters)),
        "supported_pairs": pairs("supported"),
        "unsupported_pairs": pairs("unsupported"),
        "description": " ".join((entry.get("description") or "").split()),
    }


def _copy_texts(root: Path, data: Path, systems: list[str]) -> list[str]:
    """Take the texts of the pairs in which they are sound, and match the released scores.

    The ranking needs none of them, so they must not be able to stop or to change it.
    """
    faults: list[Problem] = []
    subsets = Subsets(load_config(_PRESETS / "wmt25.yaml"))
    found = wmtjsonl.read_testsets(root / _TESTSET, subsets, faults)
    testsets = {testset.pair: testset for testset in found.testsets}
    released = ImportedScores(built_in(), testsets, [])
    for system in systems:
        released.read_json_lines(data / "scores" / f"{system}.jsonl", system)
    pairs = {
        pair
        for pair, testset in testsets.items()
        if pair in released.given
        and all(fault.pair != pair for fault in faults)
        and SegmentIndex.of_testset(testset).fits(released.given[pair])
    }
    _copy_documents(root / _TESTSET, data / "testset.jsonl", pairs)
    for system in systems:
        if (path := root / _SUBMISSIONS / f"{system}.jsonl").is_file():
            sound = {
                submission.pair
                for submission in wmtjsonl.read_submissions(
                    system, path, testsets, found.ignored, realign=False
                )
                if submission.pair in pairs
                and not submission.faults
                and any(system in scored for scored in released.given[submission.pair].values())
            }
            _copy_documents(path, data / "systems" / path.name, sound)
    if textless := sorted(released.given.keys() - pairs):
        return [f"Left out the text of {some(textless)}: it does not line up with the scores."]
    return []


def _copy_documents(source: Path, target: Path, pairs: set[str]) -> None:
    if lines := [line for _, line in stream_lines(source) if wmtjsonl.pair_in_line(line) in pairs]:
        target.parent.mkdir(exist_ok=True)
        target.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="")
