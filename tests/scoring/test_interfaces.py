"""`mtrank score` and the Python API."""

import json
import os
import re

import pandas as pd
import pytest
from sacrebleu import BLEU, CHRF

import mtrank
from mtrank.cli import main
from support import OUTPUTS, REFERENCE, REPOSITORY

GOOD, POOR = "data/system-outputs/en-de/Good.txt", "data/system-outputs/en-de/Poor.txt"
REF = "data/references/en-de.refA.txt"


@pytest.fixture
def score(task, monkeypatch, capsys):
    monkeypatch.chdir(task.root)

    def run(*arguments):
        return main(["score", "--pair", "en-de", *arguments]), *capsys.readouterr()

    return run


def test_json_has_a_score_per_file_and_metric(score):
    status, out, _ = score("-m", "bleu", "-m", "corpus-chrf", "--json", "-r", REF, GOOD, POOR)
    assert status == 0
    assert json.loads(out) == {
        file: {
            "bleu": pytest.approx(BLEU().corpus_score(OUTPUTS[name], [REFERENCE]).score),
            "corpus-chrf": pytest.approx(CHRF().corpus_score(OUTPUTS[name], [REFERENCE]).score),
        }
        for file, name in ((GOOD, "Good"), (POOR, "Poor"))
    }


@pytest.mark.parametrize(
    "files",
    [("-r", REF, "-r", POOR, GOOD), ("-r", REF, POOR, "--", GOOD), (GOOD, "-r", REF, POOR)],
)
def test_several_references(score, files):
    _, out, err = score("-m", "bleu", *files)
    expected = BLEU().corpus_score(OUTPUTS["Good"], [REFERENCE, OUTPUTS["Poor"]]).score
    assert out.split() == ["file", "bleu", GOOD, f"{expected:.2f}"]
    assert "nrefs:2" in err


def test_a_reference_may_end_in_an_empty_segment(score, task):
    task.write("r.txt", ["ein Haus", ""])
    task.write("h.txt", ["ein Haus", "mehr"])
    _, out, _ = score("-m", "chrf++", "--json", "-r", "data/r.txt", "data/h.txt")
    assert json.loads(out) == {"data/h.txt": {"chrf++": 100.0}}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-m", "blue", "-r", REF, GOOD], "Did you mean 'bleu'?"),
        (["-m", "bleu", "-r", REF, "absent.txt"], "absent.txt: The file cannot be read"),
        (["-m", "bleu", "-r", REF, "config/config.yaml", "data"], "data: The file cannot be read"),
        (["-m", "bleu", "-s", REF, GOOD], "bleu needs a reference"),
        (["-m", "bleu", "-r", REF], "at least one file"),
        (["-m", "bleu", "-r", REF, GOOD, "--pair", "german"], "not a language pair"),
    ],
)
def test_bad_input_is_explained(score, arguments, said):
    status, out, err = score(*arguments)
    assert (status, out) == (1, "")
    assert said in err


def test_python_scores_feed_autorank():
    scores = mtrank.score(
        pd.DataFrame(OUTPUTS), REFERENCE, pair="en-de", metrics=["chrf++", "bleu"]
    )
    ranked = mtrank.autorank(scores.iloc[::-1])
    assert list(ranked.index) == ["Good", "Fair", "Poor"]
    assert ranked["autorank"].iloc[[0, -1]].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("hypotheses", "said"),
    [("text", "not one string"), (["a", "b"], "has 3 segments"), (["a", None, "c"], "Segment 1")],
)
def test_python_refuses_misshapen_texts(hypotheses, said):
    with pytest.raises(mtrank.MtrankError, match=said):
        mtrank.score(hypotheses, REFERENCE, pair="en-de")


def test_the_manuals_example_runs(capsys):
    page, names = (REPOSITORY / "docs/scoring.md").read_text("utf-8"), {}
    [code] = re.findall(r"```python\n(.*?)```", page, re.S)
    exec(code, names)
    bleu = BLEU().corpus_score(names["outputs"]["new"], [names["references"]]).score
    shown = capsys.readouterr().out
    assert re.search(rf"new .* {bleu:.6f} +1\.0\nold .* 2\.0", shown)
    assert "rank_low" in shown


def test_files_may_be_pipes(score):
    names = []
    for lines in (REFERENCE, OUTPUTS["Good"]):
        reading, writing = os.pipe()
        with os.fdopen(writing, "w", encoding="utf-8") as pipe:
            pipe.write("\n".join(lines))
        names.append(f"/dev/fd/{reading}")
    _, out, _ = score("-m", "bleu", "--json", "-r", *names)
    expected = BLEU().corpus_score(OUTPUTS["Good"], [REFERENCE]).score
    assert json.loads(out)[names[1]]["bleu"] == pytest.approx(expected)


def test_the_wrong_kind_of_argument_is_explained():
    with pytest.raises(mtrank.MtrankError, match="DataFrame"):
        mtrank.autorank(pd.Series([1.0, 2.0]))
    with pytest.raises(mtrank.MtrankError, match="such as 'en-de'"):
        mtrank.score(REFERENCE, REFERENCE, pair=("en", "de"))


def test_the_plan_counts_only_a_late_submission_as_uncached(task, capsys):
    task.run_stages()
    task.write("system-outputs/en-de/Late.txt", REFERENCE)
    assert main(["plan", str(task.root)]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == ["chrf++", "12", "3"]
