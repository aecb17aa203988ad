"""Files from outside the task: found in folders and archives, and labelled by a pattern."""

import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from mtrank.collect.formats.fields import read_field
from mtrank.collect.names import role_of
from mtrank.files import archives, layout, limits
from mtrank.files.textfiles import unpacked_name
from mtrank.problems import MtrankError, Problem, explaining_os_errors, gather, require, some

_WILDCARD = re.compile(r"\{(\w+)\}")
LABELS = ("as", "set", "pair", "team", "system", "field", "primary", "from", "take")


@dataclass(frozen=True)
class Labelling:
    """What the options say of the files. A label may use the pattern's wildcards."""

    labels: Mapping[str, list[str]] = field(default_factory=dict)  # each value makes an arrival
    pattern: str = ""
    renames: Mapping[str, str] = field(default_factory=dict)  # of the wildcards' values


@dataclass
class Arrival:
    """A file, and where it is meant to go."""

    path: Path  # the one that was named: the file itself, its folder or its archive
    inner: Path  # below that
    original: Path  # on this disk, as it came
    file: Path  # as it is to be read
    labels: dict[str, str] = field(default_factory=dict)
    faults: list[Problem] = field(default_factory=list)

    def __getitem__(self, label: str) -> str:
        return self.labels.get(label, "")

    @property
    def shown(self) -> Path:
        return self.path / self.inner

    @property
    def folders(self) -> list[str]:
        """The names of the folders and archives around it, the nearest first."""
        parts = self.shown.absolute().parts[1:-1][::-1][: len(self.inner.parts) + 3]
        return [unicodedata.normalize("NFC", archives.SUFFIX.sub("", part)) for part in parts]

    def named(self, problems: Iterable[Problem], name: Path | None = None) -> list[Problem]:
        """Let problems name the file as its sender knows it."""
        own = (None, self.original, self.file)
        return [replace(p, file=name or self.shown) if p.file in own else p for p in problems]


@contextmanager
def arriving(paths: Iterable[Path], labelling: Labelling) -> Iterator[list[Arrival]]:
    """Give the files under these paths that the pattern matches. They last as long as the block."""
    matcher = _compiled(labelling)
    with tempfile.TemporaryDirectory(prefix="mtrank-") as folder:
        scratch, arrivals = Path(folder), []
        for path in paths:
            path.stat()
            found = list(_find(path, Path(), path.absolute(), scratch, None, 0))
            if not (own := _labelled(found, matcher, labelling)):
                names = some([_below(each) for each in found])
                cause = f"The pattern matches none of {names}." if found else "It holds no file."
                raise MtrankError(Problem("no-files", cause, file=path))
            arrivals += own
        for arrival in arrivals:
            with gather(arrival.faults):
                if not arrival.faults:
                    _convert(arrival, scratch)
        yield arrivals


def _find(
    path: Path, inner: Path, here: Path, scratch: Path, room: archives.Room | None, depth: int
) -> Iterator[Arrival]:
    found = Arrival(path, inner, here, here)
    if here.is_dir():
        for file in layout.files_under(here):
            role = role_of(file.name)
            if not (role and role.kind == "ignored"):
                yield from _find(path, inner / file.relative_to(here), file, scratch, room, depth)
        return
    if not archives.is_archive(here):
        yield found
        return
    room, folder = room or archives.Room.usual(), Path(tempfile.mkdtemp(dir=scratch))
    with gather(found.faults), explaining_os_errors():
        if depth == limits.ARCHIVE_NESTING:
            raise limits.exceeded(f"Archives are nested more than {depth} deep", "Unpack it.", here)
        for link in archives.unpack(here, folder, room):
            fault = Problem("bad-archive", "This is a link.", "Pack the file itself.")
            yield Arrival(path, inner / link, folder / link, folder / link, faults=[fault])
    if found.faults:
        found.faults = [replace(fault, file=None) for fault in found.faults]
        yield found
    else:
        yield from _find(path, inner, folder, scratch, room, depth + 1)


def _compiled(labelling: Labelling) -> re.Pattern[str]:
    if not labelling.pattern:
        return re.compile("")
    from snakemake.io import regex_from_filepattern

    try:
        matcher = re.compile(regex_from_filepattern(labelling.pattern))
    except (re.error, ValueError) as error:
        raise MtrankError(Problem("usage", f"--pattern cannot be read: {error}.")) from None
    for label, values in labelling.labels.items():
        for name in _WILDCARD.findall(" ".join(values)):
            require(
                name in matcher.groupindex, f"--{label} uses {{{name}}}, which --pattern lacks."
            )
    return matcher


def _below(arrival: Arrival) -> str:
    name = arrival.inner.as_posix() if arrival.inner.parts else arrival.path.name
    return unicodedata.normalize("NFC", name)


def _labelled(found: list[Arrival], matcher: re.Pattern[str], given: Labelling) -> list[Arrival]:
    by_name = {_below(each): each for each in found}
    # Packing a folder puts its name before every path.
    is_packed = bool(found and archives.is_archive(found[0].path))
    if is_packed and len({name.partition("/")[0] for name in by_name}) == 1:
        inside = {name.partition("/")[2] or name: each for name, each in by_name.items()}
        by_name = inside if any(map(matcher.match, inside)) else by_name
    arrivals = []
    for name, each in by_name.items():
        if not (match := matcher.match(name)):
            arrivals += [each] * bool(each.faults)
            continue
        values = {key: given.renames.get(own, own) for key, own in match.groupdict("").items()}
        choices = {key: [values[key]] for key in LABELS if key in values} | {
            key: [_filled(own, match.groupdict("") if key == "take" else values) for own in written]
            for key, written in given.labels.items()
        }
        for chosen in product(*choices.values()):
            labels = dict(zip(choices, chosen, strict=True))
            if not (taken := by_name.get(labels.get("take", name))):
                cause = f"--take: there is no '{labels['take']}' beside it."
                taken = replace(each, faults=[Problem("no-files", cause)])
            arrivals.append(replace(taken, labels=labels, faults=list(taken.faults)))
    return arrivals


def _filled(value: str, wildcards: Mapping[str, str]) -> str:
    filled = _WILDCARD.sub(lambda found: wildcards.get(found[1], found[0]), value)
    return unicodedata.normalize("NFC", filled.strip())


def _convert(arrival: Arrival, scratch: Path) -> None:
    """Let an arrival with a field be read as line-aligned text."""
    if (texts := read_field(arrival.file, arrival["field"])) is not None:
        stem = Path(unpacked_name(arrival.file.name)).stem
        arrival.file = Path(tempfile.mkdtemp(dir=scratch), f"{stem}.txt")
        arrival.file.write_bytes("".join(f"{text}\n" for text in texts).encode(errors="replace"))
