"""File names and anchors for systems, whatever they are called."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def slugs(names: Collection[str]) -> dict[str, str]:
    """Give each name a distinct file name, in lower-case ASCII. A clash adds a hash."""
    plain = {name: _plain(name) for name in names}
    uses = Counter(plain.values())
    return {
        name: slug
        if slug and uses[slug] == 1 and not _WINDOWS_DEVICES.fullmatch(slug)
        else f"{slug or 'system'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        for name, slug in plain.items()
    }


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters[:60]))
