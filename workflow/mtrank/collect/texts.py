"""The test sets and the submissions of a task, from files of any format."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from mtrank.collect.formats import documents, plaintext, wmtjsonl, wmtxml
from mtrank.collect.formats.inputs import Submission, Testset
from mtrank.collect.formats.subsets import Subsets, without_unscored
from mtrank.collect.formats.wmtxml import XmlFile
from mtrank.collect.names import Files, Role
from mtrank.config.collect import IntakeSettings
from mtrank.files.textfiles import read_lines
from mtrank.languages import find_pair, pair_key, parse_pair
from mtrank.problems import MtrankError, Problem, count, gather
from mtrank.runtime.progress import progress

SUBMISSION_KINDS = ("output", "jsonl system", "xml system")


@dataclass
class TextReader:
    """Reads test sets and submissions. `problems` gets all but the submissions' own faults."""

    config: IntakeSettings
    subsets: Subsets
    problems: list[Problem]
    sources_only: bool = False
    testsets: dict[str, Testset] = field(default_factory=dict)
    submissions: list[Submission] = field(default_factory=list)
    broken_pairs: set[str] = field(default_factory=set)  # unusable sources; "" for a whole file
    _ignored: set[str] = field(default_factory=set)  # doc_ids that no submission needs
    _open_ended: list[XmlFile] = field(default_factory=list)  # sources that name no target

    def read(self, files: Files, more_pairs: Iterable[str] = ()) -> None:
        files = [
            (role, path)
            for role, path in files
            if not self.subsets.leaves_out(find_pair(role.pair), role.collection)
        ]
        more_pairs = [*self.config.pairs, *more_pairs]
        self._read_plain_testsets(files, more_pairs)
        for role, path in files:
            try:
                if role.kind == "jsonl testset":
                    self._read_jsonl_testset(path)
                elif role.kind == "xml testset":
                    self._read_xml_testset(path, find_pair(role.pair))
            except MtrankError as error:
                self.problems += [replace(fault, file=path) for fault in error.problems]
                self.broken_pairs.add("")
        self._close_open_ends(more_pairs)
        if not self.sources_only:
            self._read_all_submissions(files)

    def _read_all_submissions(self, files: Files) -> None:
        sent = [(role, path) for role, path in files if role.kind in SUBMISSION_KINDS]
        for role, path in progress(sent, "Reading submissions"):
            self.submissions += self.read_submissions(role, path)
        for file in self._open_ended:
            if all(testset.file != file.path for testset in self.testsets.values()):
                cause, cure = "It names no target language.", "Name it like testset.en-de.xml."
                self.problems.append(Problem("unknown-pair", cause, cure, file.path))

    def _read_plain_testsets(self, files: Files, more_pairs: list[str]) -> None:
        sent = [role.pair for role, _ in files if role.kind == "output"] + more_pairs
        parallel = _parallel_files(files, sent)
        companions: dict[str, Files] = {}
        for role, path in [*files, *parallel]:
            if role.kind in ("documents", "reference") and role.pair:
                companions.setdefault(pair_key(role.pair), []).append((role, path))
        sources: list[tuple[str, Path | None]]
        sources = [(role.pair, path) for role, path in [*files, *parallel] if role.kind == "source"]
        # A pair needs no source, unless its metrics do. But where others have theirs, a lone
        # reference is likelier to be misnamed.
        bare = set(map(pair_key, sent)) - {pair_key(pair) for pair, _ in sources}
        has_sources = bool(sources) or any(role.kind.endswith("testset") for role, _ in files)
        sources += [
            (own[0][0].pair, None)
            for key, own in companions.items()
            if (key in bare or not has_sources) and any(role.kind == "reference" for role, _ in own)
        ]
        for written, source in sources:
            pair = find_pair(written, self.testsets)
            references, labels = self._sort_companions(companions.pop(pair_key(pair), []))
            try:
                parse_pair(pair)
                if self.sources_only and source and all(map(str.strip, read_lines(source))):
                    references = {}  # only beside a blank source do they say what is a segment
                whole = plaintext.read_testset(pair, source, references, labels, self.problems)
                whole = replace(whole, is_parallel=any(path == source for _, path in parallel))
                self._add(without_unscored(whole, self.subsets))
            except MtrankError as error:
                self.problems += [
                    replace(p, file=source or p.file, pair=pair) for p in error.problems
                ]
                self.broken_pairs.add(pair)
        for role, path in (file for group in companions.values() for file in group):
            if role.kind == "documents" or not self.sources_only:
                cause = f"There is no line-aligned source for '{role.pair}'."
                fault = documents.unknown_pair(role.pair, self.testsets, path)
                self.problems.append(replace(fault, cause=cause))

    def _sort_companions(self, files: Files) -> tuple[dict[str, Path], Path | None]:
        """Give the references by name, and the file of documents."""
        by_name: dict[str, Path] = {}
        for role, path in files:
            name = (role.name or "ref") if role.kind == "reference" else ""
            if by_name.setdefault(name, path) != path:
                cause = f"{by_name[name]} serves the same purpose."
                self.problems.append(Problem("repeated-file", cause, "Keep one of the two.", path))
        labels = by_name.pop("", None)
        return dict(sorted(by_name.items())), labels

    def _read_jsonl_testset(self, path: Path) -> None:
        found = wmtjsonl.read_testsets(path, self.subsets, self.problems, not self.sources_only)
        self._ignored |= found.ignored
        if not found.testsets and all(fault.file != path for fault in self.problems):
            raise MtrankError(_nothing_scored(path))
        for testset in found.testsets:
            self._add(testset)

    def _read_xml_testset(self, path: Path, pair: str) -> None:
        file = XmlFile.read(path, pair, "ref", "hyp")
        if pair := file.pair_if_named(pair):
            self._add_xml(file, pair)
        else:
            self._open_ended.append(file)

    def _add_xml(self, file: XmlFile, pair: str) -> None:
        testset = file.testset(pair, self.subsets, self.problems, not self.sources_only)
        self._add(testset)
        if not self.sources_only:
            self.submissions += file.submissions(testset, self.config.realign)

    def _close_open_ends(self, pairs: Iterable[str]) -> None:
        """Let an XML file of sources alone serve each pair from its language that has none."""
        for file in self._open_ended:
            for pair in file.fitting(set(pairs) - self.testsets.keys()):
                with gather(self.problems, pair):
                    self._add_xml(file, pair)

    def _add(self, testset: Testset) -> None:
        pair, path = testset.pair, testset.file
        if not testset.sources:
            self.problems.append(replace(_nothing_scored(path), pair=pair))
            self.broken_pairs.add(pair)
        elif (first := self.testsets.setdefault(pair, testset)) is not testset:
            cause = f"{first.file} has this pair too."
            self.problems.append(Problem("repeated-pair", cause, "Keep one.", path, pair=pair))
        else:
            self._check_references(testset)

    def _check_references(self, testset: Testset) -> None:
        """Count the gaps in the references, and drop one that is blank throughout."""
        size = len(testset.sources)
        rows = zip(*testset.references.values(), strict=True)
        bare = sum(not any(map(str.strip, row)) for row in rows)
        for name, texts in list(testset.references.items()):
            if blank := [at for at, text in enumerate(texts) if not text.strip()]:
                cause = (
                    f"The reference '{name}' is absent for {len(blank):,} of "
                    f"{count(size, 'segment')}, first at line {testset.lines[blank[0]]}."
                )
                effect = f"Metrics that need a reference leave out the {bare:,} that have none."
                cure = effect if bare else "The other references count there."
                found = Problem("empty-reference", cause, cure, pair=testset.pair)
                self.problems.append(found.as_warning())
            if len(blank) == size:
                del testset.references[name]

    def read_submissions(self, role: Role, path: Path) -> list[Submission]:
        system, realign = role.name, self.config.realign
        pair = find_pair(role.pair, self.testsets)
        self._close_open_ends([pair])
        if pair in self.testsets and role.kind == "output":
            others = self.testsets.values()
            return [plaintext.read_submission(system, path, self.testsets[pair], others)]
        if self.broken_pairs & {"", pair}:
            return []
        try:
            if role.kind == "jsonl system":
                return wmtjsonl.read_submissions(
                    system, path, self.testsets, self._ignored, realign
                )
            if role.kind == "output":
                raise MtrankError(documents.unknown_pair(pair, self.testsets, path))
            file = XmlFile.read(path, pair, "hyp")
            if not pair and file.fitting(self.broken_pairs):
                return []
            if not pair and not file.fitting(self.testsets):
                self._close_open_ends([file.pair])
            return wmtxml.read_submissions(system, file, pair, self.testsets, realign)
        except MtrankError as error:
            known = pair if pair in self.testsets else ""
            return [documents.unusable(system, path, error.problems, known)]


def _parallel_files(files: Files, pairs: list[str]) -> Files:
    """Let the files of texts/ serve as source and reference of each pair that has no source."""
    texts = {pair_key(role.name): path for role, path in files if role.kind == "text"}
    labels = [path for role, path in files if role.kind == "documents" and not role.pair]
    taken = {(role.kind, pair_key(role.pair)) for role, _ in files}
    found: Files = []
    for pair in sorted(set(map(find_pair, pairs))) if texts else []:
        source, target = (texts.get(pair_key(code)) for code in pair.partition("-")[::2])
        if source and source != target and ("source", pair_key(pair)) not in taken:
            found += [(Role("source", pair), source)]
            found += [(Role("reference", pair, "text"), target)] if target else []
            if ("documents", pair_key(pair)) not in taken:
                found += [(Role("documents", pair), path) for path in labels]
    return found


def _nothing_scored(path: Path) -> Problem:
    return Problem("empty-file", "No segment is scored.", "Check 'unscored' in the config.", path)
