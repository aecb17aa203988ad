"""Where a source, a reference or a list of documents goes, and whether it fits the others."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from mtrank.collect.candidate import only_pair, pairs_named, set_of
from mtrank.collect.formats.subsets import Subsets
from mtrank.collect.formats.wmtjsonl import pair_in_line
from mtrank.collect.names import SET_NAME, Files, role_of
from mtrank.collect.texts import TextReader
from mtrank.config.task import Config
from mtrank.files.textfiles import stream_lines, unpacked_name
from mtrank.languages import find_pair, pair_key, parse_pair
from mtrank.problems import MtrankError, Problem, count, require, some, stop_on_errors, suggest
from mtrank.tools.inbox.draft import Changes, Draft, by_pair, folder_of, packing_of
from mtrank.tools.inbox.placement import Placement, check_name

_FORMS = {
    "source": "sources/{pair}.txt",
    "reference": "references/{pair}.{name}.txt",
    "documents": "documents/{pair}.docs",
}


def place_testset(config: Config, draft: Draft, placement: Placement) -> None:
    arrival, entry = placement.arrival, placement.entry
    require(entry.kind in _FORMS, f"--as is submission, {', '.join(_FORMS)}, not '{entry.kind}'.")
    entry.set = arrival["set"] or set_of(arrival, draft.sets)
    is_named = not entry.set or SET_NAME.fullmatch(entry.set)
    require(is_named, f"'{entry.set}' cannot name a set. Use letters, digits, - and _.")
    for other in draft.sets.keys() - {entry.set}:
        require(other.casefold() != entry.set.casefold(), f"That set is spelled '{other}'.")
    files = draft.sets.get(entry.set, [])
    suffix = Path(unpacked_name(arrival.file.name)).suffix.lower()
    if suffix == ".jsonl":
        name, old = "testset.jsonl", [path for role, path in files if role.kind == "jsonl testset"]
    elif suffix == ".xml":
        if pair := find_pair(arrival["pair"]):
            parse_pair(pair)
        written = entry.system or (f"testset.{pair}" if pair else unpacked_name(arrival.file.name))
        entry.system = name = f"{written.removesuffix('.xml')}.xml"
        check_name(name, "system")
        old = [path for role, path in files if unpacked_name(path.name) == name]
    else:
        name, old = _line_aligned(placement, files)
    content = _merged(draft, arrival.file, old) if suffix == ".jsonl" else arrival.file
    target = folder_of(entry.set) / f"{name}{packing_of(content)}"
    changes: Changes = dict.fromkeys(old) | {target: content}
    _validate(config, draft, placement, changes, content)
    placement.changes, placement.is_replacement = draft.effective(changes), bool(old)
    if placement.changes:
        placement.warnings += _consequences(placement, files)


def _merged(draft: Draft, file: Path, old: list[Path]) -> Path:
    """Let a test set in JSON Lines keep the pairs that the new file does not have."""
    pairs = sorted({find_pair(pair_in_line(line)) for _, line in stream_lines(file)})
    kept = [line for path in old for line in by_pair(draft.content_of(path), pairs)[1]]
    lines = "".join(by_pair(file, pairs)[0] + kept)
    return draft.staged("testset.jsonl", lines.encode()) if kept else file


def _consequences(placement: Placement, files: Files) -> list[Problem]:
    entry, said = placement.entry, []
    own = Counter(role.kind for role, _ in files if pair_key(role.pair) == pair_key(entry.pair))
    sources = [role.pair for role, _ in files if role.kind == "source"]
    if entry.kind == "source" and placement.is_replacement and own["output"]:
        said.append(f"The pair's {count(own['output'], 'submission')} came for the earlier source.")
    if entry.kind == "reference" and own["reference"] and not placement.is_replacement:
        said.append(f"The pair now has {own['reference'] + 1} references.")
    if entry.kind == "reference" and sources and not own["source"]:
        said.append(f"The pair has no source. {suggest(entry.pair, sources, 'Add it too.')}")
    return [Problem("test-set", cause, severity="warning") for cause in said]


def _line_aligned(placement: Placement, files: Files) -> tuple[str, list[Path]]:
    """Give the file's name in data/, and the files that it replaces."""
    arrival, entry = placement.arrival, placement.entry
    known = sorted({find_pair(role.pair) for role, _ in files if role.kind in _FORMS} - {""})
    written = arrival["pair"] or [*pairs_named(arrival), ""][0] or only_pair(arrival, known)
    require(written, "The file does not say which pair it is for. Add --pair, such as en-de.")
    entry.pair = pair = find_pair(written, known)
    source, target = parse_pair(pair)
    is_meant = source != target or entry.kind == "source" or pair in known
    require(is_meant, f"{pair} has one language twice. If that is meant, add its source first.")
    own = [
        (r, path)
        for r, path in files
        if r.kind == entry.kind and pair_key(r.pair) == pair_key(pair)
    ]
    if entry.kind == "reference":
        names = sorted({role.name or "ref" for role, _ in own})
        flat = role_of(arrival.shown.name)
        said = re.findall(r"(?<![^.])ref-?[A-Z](?![^.])", arrival.shown.name)
        said += [flat.name] if flat and flat.kind == "reference" and flat.name else []
        if not (name := entry.system or next(iter(said), "")):
            require(len(names) < 2, f"The pair has {some(names)}. Name this one with --system.")
        entry.system = name or [*names, "refA"][0]
        check_name(entry.system, "system")
        own = [(role, path) for role, path in own if (role.name or "ref") == entry.system]
    else:
        entry.system = ""
    return _FORMS[entry.kind].format(pair=pair, name=entry.system), [path for _, path in own]


def _validate(
    config: Config, draft: Draft, placement: Placement, changes: Changes, file: Path
) -> None:
    """Read the pair's test set as it would be. Only the new file's own faults keep it out."""
    entry, settings = placement.entry, config.of_set(placement.entry.set)
    files = [
        (role, content)
        for role, path in draft.files_with(entry.set, changes)
        if (content := changes.get(path) or draft.content_of(path))
        if role.kind.endswith("testset")
        or role.kind == "text"
        or (role.kind in _FORMS and (not entry.pair or pair_key(role.pair) == pair_key(entry.pair)))
    ]
    texts = TextReader(settings, Subsets(settings), [])
    texts.read(files, entry.pair.split())
    is_own = (p for p in texts.problems if p.file == file or p.code == "repeated-pair")
    # Sources in XML that name no target serve whichever pairs come.
    stop_on_errors([replace(p, file=None) for p in is_own if "no target language" not in p.cause])
    read = [own for own in texts.testsets.values() if own.pair == entry.pair or own.file == file]
    if entry.kind == "reference" and entry.pair and read and entry.system not in read[0].references:
        raise MtrankError(Problem("empty-file", "It holds no segment.", "Add the text."))
    entry.pair = " ".join(own.pair for own in read) or entry.pair
    placement.segments = sum(len(own.sources) for own in read)
    targets = {content: path for path, content in draft.changes.items()}
    placement.warnings = [
        replace(p, file=targets.get(p.file, p.file)).as_warning()
        for p in texts.problems
        if p.pair in entry.pair.split()
    ]
