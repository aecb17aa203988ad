from functools import cache

import pytest

from mtrank.model.corpus import Corpus
from support import lines_of


@pytest.fixture(scope="session", autouse=True)
def seeded():
    pytest.importorskip("torch", reason="these tests need the comet and embedding extras")
    import seeded_models

    return seeded_models


@pytest.fixture(scope="session")
def comet(seeded, tmp_path_factory):
    """Gives the folder of a seeded COMET model."""

    @cache
    def build(name, **changed):
        return seeded.comet_checkpoint(tmp_path_factory.mktemp(name), name, **changed)

    return build


@pytest.fixture(scope="session")
def wmt(unpacked):
    """WMT24 text, with an empty line, text that spells special tokens, and overlong paragraphs."""
    texts = unpacked("wmt24-news-systems") / "txt"

    def column(name, odd):
        lines = lines_of(texts / name)
        return [*lines[1:600:50], odd, " ".join(lines[1:4]), " ".join(lines[1:14])]

    return Corpus.loose(
        "en-de",
        sources=column("sources/en-de.txt", "Hello <pad> there"),
        references={"refA": column("references/en-de.refA.txt", "Hallo du")},
        translations={
            "GPT-4": column("system-outputs/en-de/GPT-4.txt", "Hallo <pad> </s> {0} u\u0308"),
            "CycleL": column("system-outputs/en-de/CycleL.txt", ""),
        },
    )
