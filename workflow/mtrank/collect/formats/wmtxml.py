"""The XML of WMT21 to WMT24: one pair a file, with any of sources, references and systems."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from mtrank.collect.formats import documents, xmltree
from mtrank.collect.formats.documents import Assembly, SourceDocument
from mtrank.collect.formats.inputs import Submission, Testset
from mtrank.collect.formats.subsets import Subsets
from mtrank.files import limits
from mtrank.languages import is_pair, parse_pair, usual_code
from mtrank.problems import MtrankError, Problem, some

_UNNAMED_REFERENCE = "ref"


@dataclass(frozen=True)
class XmlFile:
    path: Path
    documents: list[xmltree.Document]
    source: str  # the languages that its tags name, where they do
    target: str

    @classmethod
    def read(cls, path: Path, named: str, *tags: str) -> "XmlFile":
        """Read the texts with these tags. `named` is the pair in the file's name, if any."""
        found = xmltree.read_documents(path, ("src", *tags))
        texts = [text for each in found for text in each.texts]
        # Participants set their own `lang`, and not always well.
        deciding = ("ref",) if named and "ref" in tags else ("ref", "hyp")
        sides = []
        for kinds in (("src",), deciding):
            written = Counter(usual_code(text.language) for text in texts if text.tag in kinds)
            codes = [code for code, _ in written.most_common() if is_pair(f"{code}-en")]
            if len({parse_pair(f"{code}-en")[0].base for code in codes}) > 1:
                cause = f"It mixes the languages {some(sorted(codes))}."
                raise MtrankError(Problem("bad-xml", cause, "Give each pair its own file.", path))
            sides.append(codes[0] if codes else "")
        return cls(path, found, *sides)

    @property
    def pair(self) -> str:
        return f"{self.source}-{self.target}" if self.source and self.target else ""

    def fitting(self, pairs: Iterable[str]) -> list[str]:
        """Give the pairs that agree with the file's languages, however they are spelled."""
        pairs = sorted(set(filter(is_pair, pairs)))
        return [self.pair] if self.pair in pairs else [p for p in pairs if all(self._agrees(p))]

    def pair_if_named(self, named: str) -> str:
        """Let the file's name decide, unless the tags show that it only looks like a pair."""
        is_meant = is_pair(named) and self._agrees(named)[0]
        return named if is_meant else self.pair

    def _agrees(self, pair: str) -> list[bool]:
        source, target = pair.split("-")
        own = parse_pair(f"{self.source or source}-{self.target or target}")
        return [a.base == b.base for a, b in zip(own, parse_pair(pair), strict=True)]

    def testset(
        self, pair: str, subsets: Subsets, problems: list[Problem], with_references: bool
    ) -> Testset:
        parse_pair(pair)
        found = []
        for each in self.documents:
            if len(sources := each.tagged("src")) != 1:
                cause, cure = "This <doc> does not have one <src>.", "Give it exactly one."
                raise MtrankError(Problem("bad-xml", cause, cure, self.path, each.line))
            texts = each.tagged("ref") if with_references else []
            references = {text.author or _UNNAMED_REFERENCE: text.segments for text in texts}
            if len(references) < len(texts):
                cause, cure = "Two <ref> have the same translator.", "Name each differently."
                raise MtrankError(Problem("bad-xml", cause, cure, self.path, each.line))
            key, segments = (each.domain, each.name), sources[0].segments
            found.append(SourceDocument(each.line, each.collection, key, segments, references))
        return documents.build_testset(pair, self.path, found, subsets, problems)

    def submissions(self, testset: Testset, realign: bool, name: str = "") -> list[Submission]:
        """Read the file's systems. A lone one is called `name`; otherwise each <hyp> says."""
        by_system = defaultdict(list)
        for each in self.documents:
            for text in each.tagged("hyp"):
                by_system[text.author].append((each, text))
        limits.check_systems(len(by_system), self.path)
        known = {*testset.documents, *testset.unscored}
        by_name = {key[1]: key for key in [*sorted(testset.unscored), *testset.documents]}
        found = []
        for author, texts in by_system.items():
            system = name if name and len(by_system) == 1 else author or self.path.stem
            assembly = Assembly(system, self.path, testset, realign)
            for each, text in texts:
                key, segments = (each.domain, each.name), text.segments
                key = key if key in known else by_name.get(each.name, key)
                assembly.add(key, text.line, segments if any(map(str.strip, segments)) else None)
                for source in each.tagged("src")[: self.path != testset.file]:
                    assembly.quote(key, source.line, source.segments)
            found += assembly.finish()
        return found


def read_submissions(
    system: str, file: XmlFile, pair: str, testsets: Mapping[str, Testset], realign: bool
) -> list[Submission]:
    """Read a system's XML file. `pair` is the one in the file's name, if any."""
    if pair and pair not in testsets:
        raise MtrankError(documents.unknown_pair(pair, testsets, file.path))
    fitting = file.fitting(testsets)
    if pair and (pair in fitting or not fitting):
        fitting = [pair]
    if len(fitting) == 1 and pair in ("", *fitting):
        if not (found := file.submissions(testsets[fitting[0]], realign, system)):
            raise MtrankError(documents.translates_nothing(file.path))
        return found
    languages = f"{file.source or '?'}-{file.target or '?'}"
    if not fitting and not pair:
        raise MtrankError(documents.unknown_pair(languages, testsets, file.path))
    cause = f"Its languages, {languages}, " + (
        f"are not those of {pair}." if pair else f"fit the pairs {some(fitting)}."
    )
    cure = "Set 'lang' in each <hyp>, or name the file SYSTEM.PAIR.xml."
    raise MtrankError(Problem("unknown-pair", cause, cure, file.path))
