"""Whether the outputs are whole, and made from the present inputs.

Snakemake's own answer rests on file times and on its records, which can be lost. It sees neither an
edited module, nor a file that was replaced by an older one, nor a damaged output.
"""

import hashlib
from pathlib import Path

from mtrank.files import layout
from mtrank.files.cache import code_digest, digest
from mtrank.render.publish import published_files


def fingerprint(*settings: object) -> str:
    """Changes with the settings, any input, or any of mtrank's code.

    The inode's change time shows what `mv`, `cp -p` and `unzip` hide.
    """
    paths = [layout.CONFIG, *layout.files_under(layout.DATA)]
    stats = ((path, path.stat() if path.exists() else path.lstat()) for path in paths)
    inputs = [(str(path), stat.st_size, stat.st_ctime_ns) for path, stat in stats]
    return digest(code_digest(), settings, inputs)


def sign(fingerprint: str) -> None:
    layout.RECEIPT.write_text(f"{fingerprint} {_outputs()}")


def holds(fingerprint: str) -> bool:
    try:
        signed, _, outputs = layout.RECEIPT.read_text(errors="replace").partition(" ")
        return signed == fingerprint and outputs == _outputs()
    except OSError:
        return False


def _outputs() -> str:
    paths = [layout.RANKING, layout.LEADERBOARD, layout.PROBLEMS]
    paths += layout.files_under(layout.COLLECTED) + layout.files_under(layout.SCORES)
    paths += [layout.SITE / name for name in sorted(published_files(layout.SITE))]
    return digest([(str(path), _hash(path)) for path in paths])


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
