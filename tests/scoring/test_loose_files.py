"""`compare`, scores by segment, options and pipes, against sacreBLEU."""

import json

import pytest
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

import mtrank
from support import OUTPUTS, REFERENCE, lines_of
from support import mtrank as command

FILES = [f"data/system-outputs/en-de/{name}.txt" for name in ("Fair", "Good", "Poor")]
COMMON = ["--pair", "en-de", "-r", "data/references/en-de.refA.txt"]


@pytest.fixture
def here(task, monkeypatch):
    monkeypatch.chdir(task.root)
    return task


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_p_values_and_intervals_agree_with_sacrebleus_paired_bootstrap(unpacked):
    texts = unpacked("wmt24-news-systems") / "txt"
    names = ["GPT-4", "Aya23", "CommandR-plus", "ONLINE-A", "Mistral-Large", "IOL-Research"]
    outputs = {name: lines_of(texts / f"system-outputs/en-de/{name}.txt")[1::4] for name in names}
    reference = lines_of(texts / "references/en-de.refA.txt")[1::4]
    ours = mtrank.compare(outputs, reference, pair="en-de", metrics="bleu").loc[names]
    peer = PairedTest(list(outputs.items()), {"": BLEU(references=[reference])}, None, "bs", 1000)
    results = peer()[1]["BLEU"]
    expected = [result.p_value for result in results[1:]]
    assert sum(0.02 < p < 0.45 for p in expected) >= 2
    for found, p in zip(ours.bleu_p[1:], expected, strict=True):
        assert found == pytest.approx(p, abs=3 * (2 * p * (1 - p) / 1000) ** 0.5 + 0.001)
    halves = (ours.bleu_high - ours.bleu_low) / 2
    assert halves.tolist() == pytest.approx([float(result.ci) for result in results], rel=0.15)


def test_files_rank_as_in_a_task(here, call):
    here.write("documents/en-de.docs", ["a\tx", "a\tx", "a\ty"])
    here.configure(metrics=["chrf++", "ter"])
    rows = here.run_stages()
    options = ["-m", "chrf++", "-m", "ter", "--documents", "data/documents/en-de.docs"]
    found = json.JSONDecoder().raw_decode(call("compare", *options, "--json", *COMMON, *FILES)[1])[
        0
    ]
    frame = mtrank.compare(
        OUTPUTS, REFERENCE, pair="en-de", metrics=["chrf++", "ter"], documents=["x", "x", "y"]
    )
    for row, (file, cells), (name, own) in zip(rows, found.items(), frame.iterrows(), strict=True):
        assert row["system"] == name in file
        for key in ("place", "autorank", "rank_low", "rank_high", "ter"):
            assert float(row[key]) == cells[key] == own[key]
    table = call("compare", *options, *COMMON, *FILES)[1].splitlines()
    assert table[1].split()[:2] == [FILES[1], "1"]
    assert "two systems" in call("compare", "-m", "bleu", *COMMON, FILES[0])[1]


def test_an_identical_copy_is_not_significant():
    found = mtrank.compare(dict.fromkeys("ab", OUTPUTS["Fair"]), REFERENCE, pair="en-de")
    assert found.loc["b", ["place", "chrf++_p"]].tolist() == [1, 1]


def test_each_segment_scores_as_in_sacrebleu(here, call):
    peers = {"bleu": BLEU(effective_order=True), "ter": TER(), "corpus-chrf": CHRF()}
    here.write("system-outputs/en-de/Poor.txt", poor := ["Die Katze", "", "Birnen"])
    options = [word for name in peers for word in ("-m", name)]
    header, *rows = [
        line.split("\t")
        for line in call("score", "--by-segment", *options, *COMMON, *FILES)[1].splitlines()[:10]
    ]
    outputs = {"Fair": OUTPUTS["Fair"], "Good": OUTPUTS["Good"], "Poor": poor}
    frame = mtrank.score(outputs, REFERENCE, pair="en-de", metrics=list(peers), by_segment=True)
    assert header == ["file", "segment", *peers]
    for (_, number, *cells), ((system, at), own) in zip(rows, frame.iterrows(), strict=True):
        expected = [
            m.sentence_score(outputs[system][at], [REFERENCE[at]]).score for m in peers.values()
        ]
        assert (int(number), [*map(float, cells)], own.tolist()) == (
            at + 1,
            *[pytest.approx(expected)] * 2,
        )
    assert "eff:yes" in frame.attrs["signatures"]["bleu"]


def test_options_and_a_pipe(here):
    shouted = [text.upper() for text in OUTPUTS["Good"]]
    options = ["-m", "bleu:lowercase,tokenize=char", "-m", "bleu", "-m", "corpus-chrf:word_order=1"]
    result = command("score", *options, "--json", *COMMON, "-", input="\n".join(shouted))
    peers = [BLEU(lowercase=True, tokenize="char"), BLEU(), CHRF(word_order=1)]
    expected = [peer.corpus_score(shouted, [REFERENCE]).score for peer in peers]
    found = json.loads(result.stdout)["-"]
    assert found == pytest.approx(
        dict(zip(["bleu-2", "bleu", "corpus-chrf-2"], expected, strict=True))
    )


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("chrf", "'corpus-chrf'."),
        ("chrF2++", "'corpus-chrf++'."),
        ("bleu:lowercse", "'lowercase'"),
        ("bleu:=1", "ID:KEY=VALUE"),
    ],
)
def test_a_slip_in_a_metric_is_named(here, call, written, said):
    status, report = call("score", "-m", written, *COMMON, FILES[0])
    assert (status, said in report) == (1, True), report


def test_autorank_knows_the_direction_of_every_column_that_was_scored(task):
    task.configure(define={"edits": {"kind": "ter"}})
    metrics = ["ter", "ter:no_punct", "edits"]
    scores = mtrank.score(OUTPUTS, REFERENCE, pair="en-de", metrics=metrics, task=task.root)
    expected = sorted(
        OUTPUTS, key=lambda name: TER().corpus_score(OUTPUTS[name], [REFERENCE]).score
    )
    assert list(mtrank.autorank(scores[["edits"]]).index) == expected
    scores.attrs.clear()  # as after a round trip through a file
    assert list(mtrank.autorank(scores[["ter-2"]]).index) == expected


def test_a_tasks_scale_is_not_that_of_loose_files(task):
    task.configure(pairs={"en-de": {"scale_to": 27}})
    assert mtrank.compare(OUTPUTS, REFERENCE, pair="en-de", task=task.root).autorank.max() == 3


@pytest.mark.parametrize(
    ("metric", "said"), [("bleu,ter", "several metrics"), ("corpus-chrf:beta=inf", "^[^/]*beta")]
)
def test_a_metric_written_wrongly_is_explained(metric, said):
    with pytest.raises(mtrank.MtrankError, match=said):
        mtrank.score(OUTPUTS, REFERENCE, pair="en-de", metrics=metric)
