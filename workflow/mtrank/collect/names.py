"""What a file's place and name in data/ say about it."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mtrank.files import layout
from mtrank.files.textfiles import ARCHIVE_CURE, unpacked_name
from mtrank.languages import find_pair, is_iso_pair, is_pair
from mtrank.problems import Problem, suggest

Kind = Literal[
    "source", "reference", "documents", "output", "jsonl testset", "xml testset",
    "jsonl system", "xml system", "metadata", "jsonl scores", "score table", "human table",
    "human json", "text", "ignored",
]  # fmt: skip

_FORMS = {
    "sources": "sources/PAIR.txt",
    "references": "references/PAIR.NAME.txt",
    "documents": "documents/PAIR.docs",
    "system-outputs": "system-outputs/PAIR/SYSTEM.txt",
    "systems": "systems/SYSTEM.jsonl or systems/SYSTEM.xml",
    "texts": "texts/LANGUAGE.txt",
    "sets": "sets/NAME/…, with the layout of data/ and a NAME of letters, digits, - and _",
    "scores": "scores/SYSTEM.jsonl, scores/NAME.tsv or scores/NAME.csv",
    "human": "human/NAME.csv, .tsv, .xlsx, .json or .jsonl",
}

_PAIR, _NAME = r"(?P<pair>[^/.]+)", r"(?P<name>[^/]+)"
_TEXT_FOLDER = r"(?:(?:sources|references|documents|system-outputs|systems)/)?"
_FLAT = rf"{_TEXT_FOLDER}(?P<collection>[^/.]+)\.{_PAIR}"
_LANGUAGE = r"(?!(?:xml|txt|json|docs|zip)$)[a-z]{2,4}(?:[-_]\w+)*"
_PATTERNS: list[tuple[Kind, str]] = [
    ("ignored", r".*(?:\.(?:bak|orig|sw[op]|tmp)|:Zone\.Identifier)|(?:.*/)?Icon\r"),
    ("ignored", r"(?:.*/)?(?-i:README|LICEN[CS]E)(?:\.md|\.txt)?"),
    ("human table", r"human/(?P<name>.+)\.(?:[ct]sv|xlsx)"),
    ("human json", r"human/(?P<name>.+)\.jsonl?"),
    ("source", rf"{_FLAT}\.src\.{_LANGUAGE}"),
    ("reference", rf"{_FLAT}\.ref(?:\.{_NAME})?\.{_LANGUAGE}"),
    ("output", rf"{_FLAT}\.hyp\.{_NAME}\.{_LANGUAGE}"),
    ("documents", rf"{_FLAT}\.docs"),
    ("documents", r"texts/[^/]+\.docs"),
    ("text", r"texts/(?P<name>[^/.]+)\.(?:txt|dev|devtest|test)"),
    ("source", rf"sources/{_PAIR}\.txt"),
    ("reference", rf"references/{_PAIR}(?:\.{_NAME})?\.txt"),
    ("documents", rf"documents/{_PAIR}\.docs"),
    ("output", rf"system-outputs/{_PAIR}/{_NAME}\.txt"),
    ("jsonl testset", r"testset\.jsonl"),
    ("xml testset", rf"{_NAME}\.xml"),
    ("jsonl system", rf"systems/{_NAME}\.jsonl"),
    ("xml system", rf"systems/(?:{_PAIR}/)?{_NAME}\.xml"),
    ("metadata", r"systems\.[ct]sv"),
    ("jsonl scores", rf"scores/(?:.+/)?{_NAME}\.jsonl"),
    ("score table", r"scores/.+\.[ct]sv"),
]
SET_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+-]*")
_IN_A_SET = re.compile(rf"sets/({SET_NAME.pattern})/(?!sets/)(.+)", re.DOTALL)
_COMPILED = [(kind, re.compile(form, re.IGNORECASE | re.DOTALL)) for kind, form in _PATTERNS]


@dataclass(frozen=True)
class Role:
    kind: Kind
    pair: str = ""  # as written
    name: str = ""  # of the system, the reference, or a file of judgments
    collection: str = ""  # the test set that a flat name starts with
    test_set: str = ""  # its folder in data/sets/


Files = list[tuple[Role, Path]]


def list_files(root: Path, problems: list[Problem]) -> Files:
    files = []
    for path in layout.files_under(root):
        name = path.relative_to(root).as_posix()
        role = role_of(name)
        if role and role.kind == "ignored":
            continue
        if name.encode(errors="replace").decode() != name:
            shown = Path(str(path).encode(errors="replace").decode())
            cause = "The file's name is not UTF-8."
            problems.append(Problem("unread-file", cause, "Rename it.", shown))
        elif role:
            files.append((role, path))
        else:
            problems.append(_unread(name, path))
    return files


def role_of(name: str) -> Role | None:
    """Tell a file's role from its name, which is relative to data/."""
    name = unicodedata.normalize("NFC", unpacked_name(name))  # macOS decomposes accents in names
    if inner := _IN_A_SET.fullmatch(name):
        role = role_of(inner[2])
        return role and replace(role, test_set=inner[1])
    for kind, pattern in _COMPILED:
        if match := pattern.fullmatch(name):
            parts = match.groupdict("")
            if kind in ("xml testset", "xml system") and not parts.get("pair"):
                parts |= _pair_in_name(parts["name"], last_only=kind == "xml system")
            return Role(kind, **parts)
    return None


def _unread(name: str, path: Path) -> Problem:
    """Report a file that nothing reads. In an input folder, the ranking would lack it."""
    top = (inner[2] if (inner := _IN_A_SET.fullmatch(name)) else name).partition("/")[0]
    problem = Problem("unread-file", "Nothing reads this file.", file=path)
    form = _FORMS.get(top.casefold())
    if re.search(r"(?i)\.(?:zip|tar|tgz|xz|bz2|7z|rar|zst)$", unpacked_name(name)):
        problem = replace(
            problem, cause="This is an archive, and nothing reads it.", cure=ARCHIVE_CURE
        )
        return problem if form else problem.as_warning()
    if form:
        return replace(problem, cure=f"Name it {form}, or move it out of the folder.")
    names = [*_FORMS, "systems.csv", "testset.jsonl"]
    return replace(problem, cure=suggest(top, names, "See docs/files.md.")).as_warning()


def _pair_in_name(stem: str, last_only: bool) -> dict[str, str]:
    """Find a pair in a name such as wmttest2023.en-de.all.xml or SYSTEM.en-de.xml."""
    words = stem.split(".")
    for word in words[1:][-1:] if last_only else words:
        # These words are language codes too, but "src-ref" means no pair.
        pair, parts = find_pair(word), re.split("[-_]", word)
        is_likely = is_pair(pair) and (is_iso_pair(pair) or min(map(len, parts)) == 2)
        if is_likely and not {"src", "ref", "all"} & set(parts):
            return {"pair": word, "name": stem.removesuffix(f".{word}")}
    return {}
