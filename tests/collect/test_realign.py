"""Realignment. With -s, the test on WMT24 prints the figures of docs/files.md."""

import random
import re
from itertools import accumulate, groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collect.formats import DOCUMENTS, write_wmt25
from mtrank.collect.formats.realign import realign
from support import OUTPUTS, SOURCES, Task, column, lines_of

_SENTENCE_END = re.compile(r"[.!?।] |[。！？]")


def merge(segments, rng, glue):
    """A third of the boundaries go, and at least one."""
    lost = set(rng.sample(range(1, len(segments)), max(1, len(segments) // 3)))
    pieces = []
    for index, text in enumerate(segments):
        pieces += [pieces.pop() + glue + text] if index in lost else [text]
    return pieces


def split(segments, rng):
    """A third of the segments that have several sentences are cut after one of them."""
    places = [[m.end() for m in _SENTENCE_END.finditer(text[:-2])] for text in segments]
    possible = [index for index, own in enumerate(places) if own]
    chosen = rng.sample(possible, -(-len(possible) // 3))
    pieces = []
    for index, text in enumerate(segments):
        at = rng.choice(places[index]) if index in chosen else None
        pieces += [text[:at], text[at:]] if at else [text]
    return pieces


DAMAGE = {
    "merged with a line break": lambda texts, rng, space: merge(texts, rng, "\n"),
    "merged without a trace": lambda texts, rng, space: merge(texts, rng, space),
    "all merged without a trace": lambda texts, rng, space: [space.join(texts)],
    "split": lambda texts, rng, space: split(texts, rng),
    "split and merged": lambda texts, rng, space: merge(split(texts, rng), rng, space),
    "one left out": lambda texts, rng, space: [text for text in texts if text],
}


def letters(texts):
    return ["".join(text.split()) for text in texts]


def broken_documents(folder, pair, damage):
    """The sources, the true segments and the damaged ones. The costs were set on other outputs."""
    rng = random.Random(0)
    names = ("documents/{}.docs", "sources/{}.txt", "system-outputs/{}/GPT-4.txt")
    rows = zip(*(lines_of(folder / name.format(pair)) for name in names), strict=True)
    space = "" if pair[3:] in ("ja", "zh") else " "
    for _, document in groupby(rows, key=lambda row: row[0]):
        _, sources, segments = map(list, zip(*document, strict=True))
        if len(segments) > 1:
            if damage == "one left out":
                segments[rng.randrange(len(segments))] = ""
            if len(pieces := DAMAGE[damage](segments, rng, space)) != len(segments):
                yield sources, segments, pieces


def boundaries(texts):
    return list(accumulate(map(len, letters(texts))))[:-1]


@pytest.mark.parametrize(
    ("damage", "at_least"),
    [
        ("merged with a line break", 0.99),
        ("merged without a trace", 0.95),
        ("split", 0.99),
        ("split and merged", 0.95),
        ("one left out", 0.95),
        ("all merged without a trace", 0.85),
    ],
)
def test_wmt24_boundaries_come_back_in_their_exact_place(unpacked, damage, at_least):
    folder = unpacked("wmt24-news-systems") / "txt"
    hits, hits_where_lost = {}, []
    for pair in sorted(path.stem for path in (folder / "sources").iterdir()):
        for sources, segments, pieces in broken_documents(folder, pair, damage):
            repaired, left = realign(pieces, sources), boundaries(pieces)
            assert "".join(letters(repaired)) == "".join(letters(segments))
            for ours, true in zip(boundaries(repaired), boundaries(segments), strict=True):
                hits.setdefault(pair, []).append(ours == true)
                hits_where_lost += [] if true in left else [ours == true]
    every = np.concatenate(list(hits.values()))
    worst = min((np.mean(own), pair) for pair, own in hits.items())
    print(f"\n{damage}: {every.mean():.1%} of {len(every)}; worst {worst[1]}, {worst[0]:.1%}")
    print(f"of those that were removed: {sum(hits_where_lost)} of {len(hits_where_lost)}")
    assert len(hits) == 11
    assert every.mean() >= at_least


@pytest.mark.parametrize("pair", ["en-de", "en-zh"])
def test_a_repaired_system_gains_nothing(unpacked, pair):
    import mtrank

    folder = unpacked("wmt24-news-systems") / "txt"
    sources = lines_of(folder / f"sources/{pair}.txt")
    references = dict(zip(sources, lines_of(folder / f"references/{pair}.refA.txt"), strict=True))
    found = list(broken_documents(folder, pair, "all merged without a trace"))
    systems = {
        "correct": [text for _, segments, _ in found for text in segments],
        "repaired": [text for own, _, pieces in found for text in realign(pieces, own)],
    }
    scores = mtrank.score(systems, [references[s] for own, _, _ in found for s in own], pair=pair)
    assert scores["chrf++"]["repaired"] <= scores["chrf++"]["correct"]


TEXTS = st.text(
    st.sampled_from("ab1 .。\n\t”好@😀\u0301") | st.characters(codec="utf-8"), max_size=30
)


@given(st.lists(TEXTS, max_size=8), st.lists(TEXTS, min_size=1, max_size=8))
def test_no_text_is_lost_or_moved(pieces, sources):
    repaired = realign(pieces, sources)
    assert len(repaired) == len(sources)
    assert "".join(letters(repaired)) == "".join(letters(pieces))


def test_a_repair_must_be_asked_for_and_is_counted(tmp_path):
    task = Task.empty(tmp_path)
    write_wmt25(task, "en-de", DOCUMENTS)
    clean = task.run_stages()
    first, second, third = OUTPUTS["Good"]
    rows = [("news_#_a", f"{first} {second}"), ("speech_#_b", third.replace(" ", "\n\n", 1))]
    task.write("systems/Good.jsonl", [{"doc_id": f"en-de_#_{i}", "hypothesis": h} for i, h in rows])
    assert [error.code for error in task.errors()] == ["segment-count"] * 2
    task.configure(realign=True)
    assert task.run_stages() == clean
    assert "2 of 2 documents are realigned" in column(task.problems("realigned"), "message")["Good"]
    pages = (task.root / "site").rglob("*.html")
    assert any("2 of 2 documents are realigned" in page.read_text("utf-8") for page in pages)


def test_a_long_document_of_a_thousand_segments():
    segments = [f"{OUTPUTS['Fair'][n % 3]} Nummer {n}." for n in range(1000)]
    sources = [f"{SOURCES[n % 3]} Number {n}." for n in range(1000)]
    assert realign([" ".join(segments)], sources) == segments
