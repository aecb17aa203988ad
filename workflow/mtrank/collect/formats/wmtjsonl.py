"""The JSON Lines of WMT25 and WMT26: a document a line."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, Field, TypeAdapter

from mtrank.collect.formats import documents
from mtrank.collect.formats.documents import Assembly, SourceDocument
from mtrank.collect.formats.inputs import DocumentKey, Submission, Testset
from mtrank.collect.formats.markup import Markup
from mtrank.collect.formats.subsets import Subsets
from mtrank.files.jsonlines import read_rows
from mtrank.languages import find_pair, parse_pair
from mtrank.problems import MtrankError, Problem

_WMT25, _WMT26 = "_#_", "_###_"
_ID_FORMS = "Write PAIR_#_DOMAIN_#_NAME, or SET_###_DOMAIN_###_SOURCE_###_TARGET_###_NAME."
_ID_IN_LINE = re.compile(r'"doc_id"\s*:\s*"([^"]{1,1000})')
_FAILED = "FAILED"  # what WMT26 has in the place of a translation that never came
_UNKNOWN_PAIRS_SHOWN = 50

_SOURCE_KEYS = AliasChoices("src_text", "source_doc")
_Id = Annotated[str, Field(max_length=1000)]


@dataclass(frozen=True)
class _Reference:
    ref: str | None


@dataclass(frozen=True)
class _Source:
    doc_id: _Id
    text: Annotated[str, Field(validation_alias=_SOURCE_KEYS)]
    collection_id: str | None = None
    refs: dict[str, _Reference | str | None] | tuple[()] | None = None


@dataclass(frozen=True)
class _Translation:
    doc_id: _Id
    hypothesis: str | None
    source: Annotated[object, Field(validation_alias=_SOURCE_KEYS)] = None


_SOURCE, _TRANSLATION = TypeAdapter(_Source), TypeAdapter(_Translation)


@dataclass(frozen=True)
class _DocumentId:
    pair: str
    key: DocumentKey | None = None  # None if the id has neither form
    collection: str = ""
    is_wmt26: bool = False

    @classmethod
    def parse(cls, written: str) -> "_DocumentId":
        if len(parts := written.split(_WMT26, 4)) == 5:
            collection, domain, source, target, name = parts
            return cls(f"{source}-{target}", (domain, name), collection, is_wmt26=True)
        pair, *names = written.split(_WMT25, 2)
        return cls(pair, (names[0], names[1]) if len(names) == 2 else None)


@dataclass
class TestsetFile:
    testsets: list[Testset] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)  # ids of unscored or faulty documents


def read_testsets(
    path: Path, subsets: Subsets, problems: list[Problem], with_references: bool = True
) -> TestsetFile:
    found = TestsetFile()
    by_pair: dict[str, list[tuple[str, SourceDocument]]] = defaultdict(list)
    for line, row in read_rows(path, _SOURCE, lambda fault, _: problems.append(fault)):
        named = _DocumentId.parse(row.doc_id)
        collection = row.collection_id or named.collection
        if subsets.leaves_out(named.pair, collection):
            found.ignored.add(row.doc_id)
        elif not named.key:
            problems.append(_bad_id(path, line))
            found.ignored.add(row.doc_id)
        if named.key:
            markup = Markup.of_wmt26(row.text) if named.is_wmt26 else Markup()
            sources = markup.split(row.text, 1)
            references = {
                name: markup.split(text, len(sources))
                for name, given in dict(row.refs or {} if with_references else {}).items()
                if (text := given.ref if isinstance(given, _Reference) else given)
            }
            document = SourceDocument(line, collection, named.key, sources, references, markup)
            by_pair[named.pair].append((row.doc_id, document))
    for written, entries in by_pair.items():
        pair, own = find_pair(written), [document for _, document in entries]
        testset = documents.build_testset(pair, path, own, subsets, problems)
        try:
            if testset.sources:
                parse_pair(pair)
                found.testsets.append(testset)
                continue
        except MtrankError as error:
            problems.append(replace(error.problems[0], file=path, line=own[0].line))
        found.ignored.update(doc_id for doc_id, _ in entries)
    return found


def read_submissions(
    system: str, path: Path, testsets: Mapping[str, Testset], ignored: set[str], realign: bool
) -> list[Submission]:
    """Give a submission for each pair that the file has a scored document of."""
    assemblies: dict[str, Assembly] = {}
    strays: dict[str, Problem] = {}  # by the unknown pair that they name
    faults: list[Problem] = []

    def assembly_of(written: str) -> Assembly | None:
        pair = written if written in testsets else find_pair(written, testsets)
        if pair in testsets and pair not in assemblies:
            assemblies[pair] = Assembly(system, path, testsets[pair], realign)
        return assemblies.get(pair)

    def blame(fault: Problem, text: str) -> None:
        assembly = assembly_of(pair_in_line(text))
        (assembly.blame if assembly else faults.append)(fault)

    try:
        for line, row in read_rows(path, _TRANSLATION, blame):
            if row.doc_id in ignored:
                continue
            named = _DocumentId.parse(row.doc_id)
            if assembly := assembly_of(named.pair):
                if named.key:
                    failed = named.is_wmt26 and row.hypothesis == _FAILED
                    assembly.add(named.key, line, None if failed else row.hypothesis)
                    if isinstance(row.source, str):
                        assembly.quote(named.key, line, row.source)
                else:
                    assembly.blame(_bad_id(path, line))
            elif named.pair not in strays and len(strays) < _UNKNOWN_PAIRS_SHOWN:
                unknown = documents.unknown_pair(named.pair, testsets, path, line)
                strays[named.pair] = unknown if named.key else _bad_id(path, line)
    except MtrankError as error:
        return [documents.unusable(system, path, [*faults, *error.problems])]
    submissions = [found for pair in sorted(assemblies) for found in assemblies[pair].finish()]
    faults += strays.values()
    if faults or not submissions:
        faults = faults or [documents.translates_nothing(path)]
        submissions.append(documents.unusable(system, path, faults))
    return submissions


def pair_in_line(line: str) -> str:
    """Give the pair that a line names, even if it is not valid JSON."""
    named = _ID_IN_LINE.search(line)
    return _DocumentId.parse(named[1]).pair if named else ""


def _bad_id(path: Path, line: int) -> Problem:
    """Report a bad id without quoting it: it may be a translation in the wrong field."""
    return Problem("bad-document-id", "The doc_id has no known form.", _ID_FORMS, path, line)
