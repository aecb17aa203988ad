"""Every reader gives back what was written, and meets damage with a result or a diagnosis."""

import contextlib
import gzip
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collect.formats import DOCUMENTS, WRITERS, Document
from mtrank import MtrankError
from mtrank.collect.stage import collect
from mtrank.config.task import Config
from mtrank.files.tsv import write_table
from support import OUTPUTS, Task

AWKWARD = st.sampled_from([*"<>&\"'\\{}[]:, \t\u2028\x85好😀", "&amp;", "]]>", "_#_", "```"])
TEXT = st.lists(AWKWARD | st.characters(exclude_categories=["C"]), max_size=8).map("".join)
SEGMENT = TEXT.map(str.strip)


@st.composite
def documents(draw):
    def segments(size, text=SEGMENT):
        return draw(st.lists(text, min_size=size, max_size=size))

    sizes = draw(st.lists(st.integers(1, 3), min_size=1, max_size=3))
    filled = SEGMENT.map("x{}x".format)
    return [
        Document("d", f"n{n}", segments(k, filled), {"A": segments(k, filled)}, {"S": segments(k)})
        for n, k in enumerate(sizes)
    ]


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Task(Path(folder))


def read(task, metrics=("chrf++",), **options):
    return collect(Config(name="t", metrics=list(metrics), **options), task.root / "data")


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=40)
@given(documents())
def test_texts_make_a_round_trip(form, written):
    with scratch() as task:
        WRITERS[form](task, "en-de", written)
        [corpus] = read(task, unicode="keep").corpora.values()
    assert corpus.sources == [text for d in written for text in d.sources]
    assert corpus.references == {"A": [text for d in written for text in d.references["A"]]}
    assert corpus.translations == {"S": [text for d in written for text in d.outputs["S"]]}


@pytest.mark.parametrize("name", ["s.csv", "s.tsv", "S.jsonl"])
@settings(max_examples=30)
@given(st.lists(st.floats(-1, 1), min_size=1, max_size=5), SEGMENT)
def test_scores_and_metadata_make_a_round_trip(name, scores, description):
    with scratch() as task:
        data = task.root / "data"
        write_table(data / "systems.csv", ["system", "description"], [["S", description]])
        if name.endswith("jsonl"):
            row = {"language_pair": "en-de", "domain": "d", "document_id": 1}
            task.write(f"scores/{name}", [row | {"metric_scores": {"xcomet-xl": scores}}])
        else:
            rows = [("en-de", "S", line, score) for line, score in enumerate(scores, 1)]
            write_table(data / "scores" / name, ["pair", "system", "segment", "xcomet-xl"], rows)
        found = read(task, ["xcomet-xl"])
    assert found.imported[0].by_segment.tolist() == [scores]
    assert found.plan.boards[0].systems["S"].description == description


SYNTAX = b'\n \r \0 \t " , - null [] \\n\\n \\ud800 1e999 _#_ </p> <seg> </doc> <doc/> <hyp> <src/>'
JUNK = st.binary(max_size=3) | st.sampled_from(SYNTAX.split(b" "))
EDITS = st.lists(
    st.tuples(st.integers(0, 99), st.floats(0, 1), st.sampled_from([0, 1, 5, 40, 9999]), JUNK),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=100)
@given(EDITS, st.booleans())
def test_damage_gives_a_result_or_a_diagnosis(form, edits, lenient):
    with scratch() as task:
        WRITERS[form](task, "en-de", DOCUMENTS)
        task.write("systems.csv", ["system;constrained;params_b", "Good;yes;7", "Fair;no;0,5"])
        rows = [f"en-de,{system},{line},0.5" for system in OUTPUTS for line in (1, 2, 3)]
        task.write("scores/s.csv", ["pair,system,segment,xcomet-xl", *rows])
        row = '{"language_pair":"en-fr","domain":"d","document_id":1,"metric_scores":%s}'
        scored = row % '{"xcomet-xl":[0.5,0.1],"chrF++":[1,2]}'
        task.write("scores/Good.jsonl.gz", gzip.compress(scored.encode(), mtime=0))
        task.write("scores/Fair.jsonl", scored)
        files = sorted(path for path in task.root.rglob("*") if path.is_file())
        for which, where, length, junk in edits:
            path = files[which % len(files)]
            content = path.read_bytes()
            at = int(where * len(content))
            path.write_bytes(content[:at] + junk + content[at + length :])
        options = {"realign": True, "invalid_submissions": "exclude"} if lenient else {}
        try:
            corpora, errors = read(task, ["chrf++", "xcomet-xl"], **options).corpora.values(), []
        except MtrankError as error:
            corpora, errors = [], [p for p in error.problems if p.severity == "error"]
    assert all(error.cause and (error.file or error.pair) for error in errors)
    for corpus in corpora:
        for texts in (*corpus.translations.values(), *corpus.references.values()):
            assert len(texts) == len(corpus.sources)
