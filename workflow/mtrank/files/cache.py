"""A durable store for costly results, safe with several writers on a shared filesystem.

Each writer appends to a file of its own, so nothing needs a lock. Each line has a checksum, so a
torn or damaged line costs only itself. Users keep these files: a change of format needs a new
FORMAT and a migration.
"""

import hashlib
import json
import os
import re
import struct
import time
import uuid
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, Self

FORMAT = "v1"


def digest(*parts: object) -> str:
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:32]


def texts_digest(texts: list[str]) -> str:
    lengths = struct.pack(f"<{len(texts)}q", *map(len, texts))
    return hashlib.sha256(lengths + "".join(texts).encode(errors="surrogatepass")).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cache_folder(root: Path, name: str, *identity: object) -> Path:
    """Name the folder for the results of one signature or model. `name` is for people."""
    readable = re.sub(r"[^\w.+-]+", "-", name)[-60:].strip(".-")
    return root / FORMAT / f"{readable}-{digest(*identity)[:16]}"


class Store(Mapping[str, Any]):
    """JSON values by key. Of two values for a key, all readers take the earlier writer's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._values: dict[str, bytes] = {}
        self._file: BinaryIO | None = None
        for path in sorted(folder.glob("*.log")):
            with path.open("rb") as file:
                for line in file:
                    checksum, _, entry = line.rstrip(b"\r\n").partition(b"\t")
                    key, tab, value = entry.partition(b"\t")
                    if tab and checksum == _checksum(entry):
                        self._values.setdefault(key.decode(), value)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __getitem__(self, key: str) -> Any:
        return json.loads(self._values[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def put(self, key: str, value: object) -> None:
        """Store a value. It outlives this process at once, and a power cut after `sync`."""
        encoded = json.dumps(value, separators=(",", ":")).encode()
        entry = b"%s\t%s" % (key.encode(), encoded)
        file = self._file or self._start_file()
        file.write(b"%s\t%s\n" % (_checksum(entry), entry))
        file.flush()
        self._values.setdefault(key, encoded)

    def sync(self) -> None:
        if self._file:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        if self._file:
            self.sync()
            self._file.close()
            self._file = None

    def _start_file(self) -> BinaryIO:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._file = (self._folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.log").open("xb")
        return self._file


def _checksum(entry: bytes) -> bytes:
    return b"%08x" % zlib.crc32(entry)
