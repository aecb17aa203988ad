"""Finding a release, downloaded or local, and making a task folder of it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from mtrank.files import layout
from mtrank.files.archives import unpack
from mtrank.problems import MtrankError, Problem
from mtrank.runtime.progress import meter
from mtrank.tools.releases import wmt24, wmt25
from mtrank.tools.tasks import copy_file, new_task

ARCHIVE_URL = "https://github.com/wmt-conference/{repository}/archive/{commit}.tar.gz"
LFS_URL = "https://media.githubusercontent.com/media/wmt-conference/{repository}/{commit}/{path}"
PRESETS = Path(__file__).with_name("presets")


@dataclass(frozen=True)
class Release:
    repository: str
    commit: str
    landmark: Path  # a file by which the release's root is known
    convert: Callable[[Path, Path], list[str]]  # fills data/ from the root; returns notes
    large_files: tuple[Path, ...] = ()  # in Git LFS, so that an archive has only pointers to them


RELEASES = {
    "wmt24": Release(
        "wmt24-news-systems",
        "06d9a95cb41f2d90989f49feb70c1cecf37ccf8c",
        wmt24.WORKBOOK,
        wmt24.convert,
    ),
    "wmt25": Release(
        "wmt25-general-mt",
        "56c0a513f64ba63500e222b25bf87ac2201cb1eb",
        wmt25.METADATA,
        wmt25.convert,
        (wmt25.JUDGMENTS,),
    ),
}


def import_release(name: str, task: Path, source: Path | None = None) -> list[str]:
    release = RELEASES[name]
    with new_task(task) as draft, tempfile.TemporaryDirectory(dir=draft) as scratch:
        archive = source or _download(release, ARCHIVE_URL, Path(scratch) / "release.tar.gz")
        root, notes = _find_root(release, archive, Path(scratch) / "unpacked"), []
        for path in () if source else release.large_files:
            try:
                if (root / path).exists():
                    url = LFS_URL.replace("{path}", path.as_posix())
                    _download(release, url, Path(scratch) / path.name).replace(root / path)
            except MtrankError as error:
                notes.append(error.problems[0].cause)
        copy_file(PRESETS / f"{name}.yaml", draft / layout.CONFIG)
        return notes + release.convert(root, draft / layout.DATA)


def _download(release: Release, address: str, target: Path) -> Path:
    url = address.format(repository=release.repository, commit=release.commit)
    try:
        with (
            urlopen(url, timeout=60) as response,
            target.open("wb") as file,
            meter(response.length, release.repository, "B") as bar,
        ):
            while chunk := response.read(1 << 20):
                bar.update(file.write(chunk))
    except (OSError, HTTPException) as error:
        cause = f"The download of {url} failed: {getattr(error, 'reason', error)}."
        cure = "Try again, or fetch it yourself and pass --source PATH."
        raise MtrankError(Problem("download", cause, cure)) from None
    return target


def _find_root(release: Release, source: Path, scratch: Path) -> Path:
    """Find the release's root. `source` is that, its archive, or a folder that holds either."""
    if source.is_file():
        unpack(source, scratch)
    folder = scratch if source.is_file() else source
    for root in (folder, *sorted(folder.glob("*"))):
        if (root / release.landmark).is_file():
            return root
    for archive in sorted(source.glob(f"{release.repository}*.*")):
        return _find_root(release, archive, scratch)
    cause = f"This is no copy of {release.repository}: it has no {release.landmark}."
    cure = "Name the release's folder, or an archive of it."
    raise MtrankError(Problem("no-release", cause, cure, source))
