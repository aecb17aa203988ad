"""The documents of a WMT XML file. No entity is ever expanded, and no other file is opened."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from mtrank.collect.formats.subsets import TEST_SUITES
from mtrank.files import limits
from mtrank.files.textfiles import read_text
from mtrank.problems import MtrankError, Problem

_ESCAPE = "Inside a segment, write & as &amp; and < as &lt;."


@dataclass
class Text:
    """A <src>, a <ref> or a <hyp>."""

    tag: str
    line: int
    language: str
    author: str  # the translator or the system
    by_id: dict[str, str] = field(default_factory=dict)

    @property
    def segments(self) -> list[str]:
        ids = list(self.by_id)
        if all(name.isdecimal() for name in ids):
            ids.sort(key=lambda name: (len(name.lstrip("0")), name.lstrip("0")))
        return [self.by_id[name] for name in ids]


@dataclass
class Document:
    line: int
    name: str
    domain: str
    collection: str
    texts: list[Text] = field(default_factory=list)

    def tagged(self, tag: str) -> list[Text]:
        return [text for text in self.texts if text.tag == tag]


def read_documents(path: Path, tags: tuple[str, ...]) -> list[Document]:
    """Read the file's documents, keeping only the texts with these tags."""
    return _Reader(path, tags).read()


class _Reader:
    def __init__(self, path: Path, tags: tuple[str, ...]) -> None:
        self._path, self._tags = path, tags
        self._documents: list[Document] = []
        self._open: list[str] = []
        self._elements = 0
        self._collection = self._segment_id = ""
        self._text: Text | None = None
        self._pieces: list[str] = []
        self._parser = expat.ParserCreate()

    def read(self) -> list[Document]:
        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        try:
            parser.Parse(read_text(self._path), True)
        except expat.ExpatError as error:
            cause = f"This is not well-formed XML: {expat.ErrorString(error.code)}."
            raise self._fault(cause, f"Close every tag. {_ESCAPE}") from None
        if not self._documents:
            raise self._fault("It holds no <doc>.", "See the format in docs/files.md.")
        return self._documents

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber
        self._check_place(tag, line)
        self._open.append(tag)
        if tag == "seg" and self._text:
            self._segment_id = attributes.get("id") or f"{len(self._text.by_id) + 1}"
            if self._segment_id in self._text.by_id:
                raise self._fault("This <seg> repeats an earlier id.", "Number them 1, 2, 3…")
            self._parser.CharacterDataHandler = self._pieces.append
        elif tag == "collection":
            self._collection = attributes.get("id", "")
        elif tag == "doc":
            if not (name := attributes.get("id")):
                raise self._fault("This <doc> has no id.", 'Write <doc id="…">.')
            collection = TEST_SUITES if "testsuite" in attributes else self._collection
            self._documents.append(Document(line, name, attributes.get("domain", ""), collection))
        elif tag in ("src", "ref", "hyp") and "doc" in self._open:
            language = attributes.get("lang") or attributes.get("language", "")
            if tag in self._tags:
                author = attributes.get("system" if tag == "hyp" else "translator", "")
                self._text = Text(tag, line, language, author)
                self._documents[-1].texts.append(self._text)

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "seg" and self._text:
            self._parser.CharacterDataHandler = None
            self._text.by_id[self._segment_id] = "".join(self._pieces)
            self._pieces.clear()
        elif tag == "collection":
            self._collection = ""
        elif tag in ("src", "ref", "hyp"):
            self._text = None

    def _check_place(self, tag: str, line: int) -> None:
        self._elements += 1
        if self._open and self._open[-1] == "seg":
            raise self._fault("A <seg> holds another element.", _ESCAPE)
        if len(self._open) >= limits.NESTING:
            what = f"Elements are nested more than {limits.NESTING} deep"
            raise limits.exceeded(what, f"Close each <{tag[:20]}>.", self._path, line)
        if self._elements > limits.XML_ELEMENTS:
            what = f"The file has more than {limits.XML_ELEMENTS:,} elements"
            raise limits.exceeded(what, "Split it.", self._path, line)

    def _refuse_doctype(self, *_: object) -> None:
        raise self._fault("It has a DOCTYPE, and mtrank expands no entities.", "Remove it.")

    def _fault(self, cause: str, cure: str) -> MtrankError:
        line = self._parser.CurrentLineNumber
        return MtrankError(Problem("bad-xml", cause, cure, self._path, line))
