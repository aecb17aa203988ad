"""One file from outside data/, read and validated as if it had been submitted."""

from dataclasses import dataclass, replace
from pathlib import Path

from mtrank.collect.checks.content import check_content
from mtrank.collect.formats import documents
from mtrank.collect.formats.inputs import Submission, named_like_a_reference
from mtrank.collect.formats.subsets import Subsets
from mtrank.collect.names import Role, role_of
from mtrank.collect.sets import choose_set, files_by_set
from mtrank.collect.texts import SUBMISSION_KINDS, TextReader
from mtrank.config.collect import IntakeSettings
from mtrank.files import layout
from mtrank.files.textfiles import unpacked_name
from mtrank.languages import find_pair
from mtrank.problems import MtrankError, Problem, some, stop_on_errors


@dataclass(frozen=True)
class Candidate:
    submissions: list[Submission]
    warnings: list[Problem]
    test_set: str


def read_candidate(
    file: Path, task: Path, config: IntakeSettings, pair: str | None, test_set: str | None = None
) -> Candidate:
    """Read a submission, and raise every fault that would keep it out. It needs no reference."""
    file.stat()  # a missing file is the first thing to say
    role, data = _role(file), task / layout.DATA
    role = replace(role, pair=pair or role.pair)
    sets = files_by_set(data, config, [])
    named = [
        word for word in (role.collection, *file.absolute().parts[-4:-1]) if word and word in sets
    ]
    test_set = choose_set(test_set or next(iter(named), None), sets)
    config = config.of_set(test_set)
    texts = TextReader(config, Subsets(config), [], sources_only=True)
    texts.read(
        sets[test_set],
        more_pairs=[find_pair(name) for name in [role.pair or file.absolute().parent.name]],
    )
    stop_on_errors(texts.problems)
    if role.kind == "output" and not role.pair:
        role = replace(role, pair=_guess_pair(file, texts))
    submissions = texts.read_submissions(role, file)
    if not texts.testsets:
        cure = "Name the folder that holds data/ with --task, and the pair with --pair."
        raise MtrankError(Problem("no-task", "No sources were found here.", cure, data))
    stop_on_errors([fault for submission in submissions for fault in submission.faults])
    if pair:
        pair = find_pair(pair, texts.testsets)
        if pair not in texts.testsets:
            raise MtrankError(documents.unknown_pair(pair, texts.testsets, file))
        if not (submissions := [found for found in submissions if found.pair == pair]):
            raise MtrankError(replace(documents.translates_nothing(file), pair=pair))
    for found in submissions:
        if found.system in config.excluded_from(found.pair):
            cause = f"The organizers have excluded '{found.system}' from the ranking."
            raise MtrankError(Problem("excluded", cause, file=file, pair=found.pair))
        if found.system in config.ranked_references(found.pair):
            raise MtrankError(named_like_a_reference(found))
    return Candidate(
        submissions, check_content(submissions, texts.testsets, every_slip=True), test_set
    )


def _role(file: Path) -> Role:
    """Give the role of the file's name in data/systems/. Any other name is line-aligned text."""
    role = role_of(f"systems/{file.name}")
    if role and role.kind in SUBMISSION_KINDS:
        return role
    return Role("output", name=Path(unpacked_name(file.name)).stem)


def _guess_pair(file: Path, texts: TextReader) -> str:
    """Take the pair from the file's folder or name, or else the task's only one."""
    words = [*file.name.split("."), file.absolute().parent.name]
    pairs = sorted(texts.testsets)
    named = [pair for word in words if (pair := find_pair(word, pairs)) in pairs]
    if named or len(pairs) < 2:
        return [*named, *pairs, ""][0]
    cure = f"Add --pair with one of {some(pairs, 12)}."
    raise MtrankError(Problem("usage", "Plain text does not say which pair it is for.", cure, file))
