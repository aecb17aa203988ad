"""Files from outside data/, read and validated as if they had been submitted."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from mtrank.collect.arrivals import Arrival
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
from mtrank.languages import find_pair, is_iso_pair, is_pair
from mtrank.problems import SUSPICIONS, MtrankError, Problem, gather, some, stop_on_errors
from mtrank.runtime.progress import progress

# Names that several teams would give their files.
_GENERIC = {
    "answer",
    "hyp",
    "out",
    "output",
    "predictions",
    "results",
    "submission",
    "translations",
}


@dataclass
class Candidate:
    """What an arrival holds. If the arrival has faults, it holds nothing."""

    arrival: Arrival
    role: Role
    test_set: str = ""
    submissions: list[Submission] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def read_candidates(arrivals: list[Arrival], task: Path, config: IntakeSettings) -> list[Candidate]:
    """Read submissions, and note each fault that would keep one out. They need no reference."""
    sets, by_set = files_by_set(task / layout.DATA, config, []), defaultdict(list)
    candidates = [Candidate(arrival, _role(arrival)) for arrival in arrivals]
    for found in (found for found in candidates if not found.arrival.faults):
        with gather(found.arrival.faults):
            found.test_set = set_of(found.arrival, sets)
            by_set[found.test_set].append(found)
    for name, own in by_set.items():
        settings = config.of_set(name)
        texts = TextReader(settings, Subsets(settings), [], sources_only=True)
        hints = {hint for c in own for hint in [c.role.pair] if hint}
        hints |= {pair for c in own if not c.role.pair for pair in pairs_named(c.arrival)[:1]}
        texts.read(sets[name], more_pairs=filter(is_pair, map(find_pair, sorted(hints))))
        stop_on_errors(texts.problems)
        for found in progress(own, "Checking"):
            with gather(found.arrival.faults):
                found.submissions = _read(found, texts, task)
        warnings = defaultdict(list)
        sent = [submission for found in own for submission in found.submissions]
        for warning in check_content(sent, texts.testsets, every_slip=True):
            if warning.code not in SUSPICIONS:
                warnings[warning.file, warning.pair].append(replace(warning, test_set=name))
        for found in own:
            said = (w for each in found.submissions for w in warnings[each.file, each.pair])
            found.warnings = list(dict.fromkeys(said))
    return candidates


def set_of(arrival: Arrival, sets: Collection[str]) -> str:
    """Take the set from the labels, the file's name or its folders, or else the only one."""
    named = (word for word in _words(arrival) if word and word in sets)
    return choose_set(arrival["set"] or next(named, None), sets)


def pairs_named(arrival: Arrival, known: Collection[str] = ()) -> list[str]:
    """List the pairs in the file's name and in its folders'."""
    pairs = (find_pair(word, known) for word in _words(arrival))
    return [pair for pair in pairs if (pair in known if known else is_iso_pair(pair))]


def _words(arrival: Arrival) -> list[str]:
    return [*arrival.shown.name.split("."), *arrival.folders]


def _role(arrival: Arrival) -> Role:
    """Give the role of the file's name in data/systems/. Any other name is line-aligned text."""
    role = role_of(f"systems/{arrival.file.name}")
    if not (role and role.kind in SUBMISSION_KINDS):
        role = Role("output", name=Path(unpacked_name(arrival.file.name)).stem)
    return replace(role, pair=arrival["pair"] or role.pair)


def _system(found: Candidate, pairs: Collection[str]) -> str:
    """Name the system after its file, less any pair and set, or else after its team or folder."""

    def bare(name: str) -> str:
        words = name.split(".")
        return ".".join(
            w for w in words if w != found.test_set and find_pair(w, pairs) not in pairs
        )

    arrival = found.arrival
    is_generic = found.role.name.casefold() in _GENERIC and (arrival["team"] or arrival.inner.parts)
    names = [
        arrival["system"],
        "" if is_generic else bare(found.role.name),
        arrival["team"],
        *map(bare, arrival.folders),
    ]
    return next(filter(None, names), found.role.name)


def _read(found: Candidate, texts: TextReader, task: Path) -> list[Submission]:
    file, config, pair = found.arrival.file, texts.config, found.arrival["pair"]
    role = replace(found.role, name=_system(found, texts.testsets))
    if role.kind == "output" and not role.pair:
        role = replace(role, pair=only_pair(found.arrival, sorted(texts.testsets)))
    submissions = texts.read_submissions(role, file)
    if not texts.testsets:
        cure = "Name the folder that holds data/ with --task, and the pair with --pair."
        raise MtrankError(
            Problem("no-task", "No sources were found here.", cure, task / layout.DATA)
        )
    stop_on_errors([fault for submission in submissions for fault in submission.faults])
    if pair:
        pair = find_pair(pair, texts.testsets)
        if pair not in texts.testsets:
            raise MtrankError(documents.unknown_pair(pair, texts.testsets, file))
        if not (submissions := [each for each in submissions if each.pair == pair]):
            raise MtrankError(replace(documents.translates_nothing(file), pair=pair))
    for each in submissions:
        if each.system in config.excluded_from(each.pair):
            cause = f"The organizers have excluded '{each.system}' from the ranking."
            raise MtrankError(Problem("excluded", cause, file=file, pair=each.pair))
        if each.system in config.ranked_references(each.pair):
            raise MtrankError(named_like_a_reference(each))
    return submissions


def only_pair(arrival: Arrival, pairs: list[str]) -> str:
    """Take the pair from the file's name or folder, or else the task's only one."""
    written = [find_pair(word) for word in [*arrival.shown.name.split("."), *arrival.folders[:1]]]
    named = pairs_named(arrival, pairs) if pairs else []
    # A name that states another pair is not for the only one.
    named += [pair for pair in written if len(pair) == len("en-de") and is_iso_pair(pair)]
    if named or len(pairs) < 2:
        return [*named, *pairs, ""][0]
    cure = f"Add --pair with one of {some(pairs, 12)}."
    raise MtrankError(Problem("usage", "Plain text does not say which pair it is for.", cure))
