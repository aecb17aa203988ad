"""Hashes that identify a board's test set without showing it."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mtrank.model import records
from mtrank.model.plan import BoardPlan


@dataclass(frozen=True)
class _Testset:
    """The part of a Corpus that is hashed. Leaving out the translations saves most of the time."""

    sources: list[str] | None
    references: dict[str, list[str]]
    canary: str | None = None


def fingerprints(plan: BoardPlan, public: Callable[[str], str]) -> dict[str, str]:
    """Hash the test set with SHA-256. For clean plain-text files, that is what sha256sum prints."""
    hashes = {}
    if (path := records.corpus_file(plan.board)).exists():
        texts = records.load(_Testset, path)
        canary = [texts.canary] if texts.canary else []
        named = {f"Reference {public(name)}": lines for name, lines in texts.references.items()}
        for label, lines in ({"Source": texts.sources} | named).items():
            if lines:
                hashes[label] = _hash([*canary, *lines])
    elif any(plan.segments.documents):
        labels = zip(plan.segments.domains, plan.segments.documents, strict=True)
        hashes["Document list"] = _hash(map("\t".join, labels))
    return hashes


def _hash(lines: Iterable[str]) -> str:
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()
