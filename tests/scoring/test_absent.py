"""Absent references, blank sources, missing scores and Unicode forms."""

import json
import unicodedata

import numpy as np
import pytest
import sacrebleu
from sacrebleu import BLEU, CHRF, TER

import mtrank
from mtrank.cli import main
from mtrank.collect.arrivals import Labelling
from mtrank.tools.preview import preview
from support import OUTPUTS, REFERENCE, SOURCES, column, lines_of

ORACLES = {"bleu": BLEU, "corpus-chrf": CHRF, "ter": TER}
SECOND = ["Die Katze liegt auf dem Dach.", None, "Wir kauften sieben Äpfel ein."]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def scores(task, metric):
    return {name: float(value) for name, value in column(task.run_stages(), metric).items()}


def as_xml(references):
    def text(tag, segment, attributes):
        return f"<{tag} {attributes}><p><seg id='1'>{segment}</seg></p></{tag}>" if segment else ""

    documents = (
        f"<doc id='{at}'>"
        + text("src", source, "lang='en'")
        + "".join(text("ref", own[at], f"lang='de' translator='{n}'") for n, own in references)
        + "</doc>"
        for at, source in enumerate(SOURCES)
    )
    return f"<dataset>{''.join(documents)}</dataset>"


@pytest.mark.parametrize("form", ["text", "xml", "jsonl"])
def test_a_blank_reference_is_absent_as_none_is_for_sacrebleu(task, form):
    references = [("A", REFERENCE), ("B", SECOND)]
    task.write("references/en-de.B.txt", [text or " " for text in SECOND])
    if form != "text":
        task.remove("sources")
        task.remove("references")
        rows = [
            {
                "doc_id": f"en-de_#_d_#_{at}",
                "src_text": s,
                "refs": {n: r[at] for n, r in references},
            }
            for at, s in enumerate(SOURCES)
        ]
        task.write(f"testset.{form}", as_xml(references) if form == "xml" else rows)
    task.configure(metrics=list(ORACLES))
    for row in task.run_stages():
        for name, oracle in ORACLES.items():
            expected = oracle().corpus_score(OUTPUTS[row["system"]], [REFERENCE, SECOND]).score
            assert float(row[name]) == pytest.approx(expected)
    assert "nrefs:var" in task.text()


@pytest.mark.parametrize("blank", ["references/en-de.refA.txt", "sources/en-de.txt"])
def test_a_segment_without_a_reference_or_a_source_is_left_out(task, blank):
    for name in {blank, "references/en-de.refA.txt"}:
        lines = lines_of(task.root / "data" / name)
        task.write(name, [lines[0], "", lines[2]])
    task.write("documents/en-de.docs", ["a\tx", "b\ty" * ("ref" in blank), "a\tz"])
    rows = [f"en-de,{name},{n},{n / 10}" for name in OUTPUTS for n in (1, 2, 3)]
    task.write(
        "scores/s.csv", ["pair,system,segment,comet-22", *rows[:4], "en-de,Fair,2,1", *rows[5:]]
    )
    task.configure(metrics=["bleu", "chrf++", "comet-22"])
    for row in task.run_stages():
        pairs = OUTPUTS[row["system"]][::2], REFERENCE[::2]
        chrf = [
            CHRF(word_order=2).sentence_score(t, [r]).score for t, r in zip(*pairs, strict=True)
        ]
        assert float(row["bleu"]) == pytest.approx(BLEU().corpus_score(pairs[0], pairs[1:]).score)
        assert float(row["chrf++"]) == pytest.approx(np.mean(chrf))
        assert float(row["comet-22"]) == pytest.approx(0.2)
    assert ("the 1 segment without one" if "ref" in blank else "on 2 segments") in task.text()


def test_a_line_that_lost_only_its_source_counts_where_none_is_needed(task, tmp_path):
    whole = scores(task, "chrf++")
    task.write("sources/en-de.txt", [SOURCES[0], "", SOURCES[2]])
    assert scores(task, "chrf++") == whole
    (file := tmp_path / "New.txt").write_text("\n".join(REFERENCE))
    assert preview([file], Labelling(), task.root, None)[0][0].ranking.standings[0].system == "New"
    rows = [f"en-de,{name},{n},{n * n / 10}" for name in OUTPUTS for n in (1, 2, 3)]
    task.write("scores/s.csv", ["pair,system,segment,comet-22", *rows])
    task.configure(metrics=["comet-22"])
    assert scores(task, "comet-22")["Good"] == pytest.approx(0.5)


def test_a_blank_source_inside_a_document_keeps_the_rest_in_line(task):
    for name in ("sources", "references", "system-outputs"):
        task.remove(name)
    doc_id, source, text = "en-de_#_d_#_a", "One.\n\n \n\nTwo.", "Eins.\n\n\n\nZwei."
    task.write("testset.jsonl", [{"doc_id": doc_id, "src_text": source, "refs": {"A": text}}])
    task.write("systems/With.jsonl", [{"doc_id": doc_id, "hypothesis": text}])
    task.write("systems/Without.jsonl", [{"doc_id": doc_id, "hypothesis": "Eins.\n\nZwei."}])
    task.write("system-outputs/en-de/Lines.txt", ["Eins.", "", "Zwei."])
    assert scores(task, "chrf++") == {"With": 100, "Without": 100, "Lines": 100}


def test_a_ranked_reference_must_be_whole(task):
    task.write("references/en-de.B.txt", [text or "" for text in SECOND])
    task.configure(rank_references=["B"])
    assert "'B' is absent for 1 segment" in task.error().cause


def test_americasnlp_2021_has_its_published_bleu(unpacked):
    folder = unpacked("other-tasks")
    reference = lines_of(folder / "americasnlp2021/test_data/test.nah")
    run = lines_of(folder / "americasnlp2021-st/submissions/nah.results.2")
    frame = mtrank.score(run, reference, pair="es-nah", metrics="bleu")
    assert f"{frame['bleu'].item():.2f}" == "3.25"


@pytest.mark.parametrize(
    ("rule", "metric", "expected"),
    [
        ("worst", "gemba-esa-gpt-4.1", {"Good": 15, "Fair": 12, "Poor": 13}),
        ("skip", "gemba-esa-gpt-4.1", {"Good": 15, "Fair": 12, "Poor": 22}),
        ("worst", "metricx-23-xl", {"Good": 15, "Fair": 12, "Poor": 16}),
    ],
)
def test_a_missing_score_is_the_worst_one_there(task, rule, metric, expected):
    given = {"Good": [20, 10, ""], "Fair": [20, 4, ""], "Poor": [22, "", ""]}
    rows = [f"en-de,{s},{at},{x}" for s, own in given.items() for at, x in enumerate(own, 1)]
    task.write("scores/s.csv", [f"pair,system,segment,{metric}", *rows])
    task.configure(metrics=[metric], max_missing_share=0.9, missing_scores=rule)
    assert scores(task, metric) == expected
    assert "Poor 2" in task.text()


@pytest.mark.parametrize(("usual", "other"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_submission_is_scored_in_the_references_form(task, capsys, usual, other):
    def form(name, texts):
        return [unicodedata.normalize(name, text) for text in texts]

    reference, good, odd = (
        form(usual, REFERENCE),
        *(form(f, OUTPUTS["Good"]) for f in (usual, other)),
    )
    files = [task.write("references/en-de.refA.txt", reference)]
    files.append(task.write("system-outputs/en-de/Odd.txt", odd))
    right, kept = (sacrebleu.corpus_bleu(texts, [reference]).score for texts in (good, odd))
    assert right > kept + 10
    for setting, expected in (("match", right), ("keep", kept)):
        task.configure(metrics=["bleu"], unicode=setting)
        assert scores(task, "bleu")["Odd"] == pytest.approx(expected)
        assert (f"conversion to {usual}" in task.text("systems/odd.html")) == (setting == "match")
        with pytest.warns(UserWarning, match=usual):
            frame = mtrank.score(odd, reference, pair="en-de", metrics="bleu", unicode=setting)
        assert frame["bleu"].item() == pytest.approx(expected)
        options = ["--json", "-m", "bleu", "--pair=en-de", f"--unicode={setting}", "-r"]
        assert main(["score", *options, *map(str, files)]) == 0
        out, err = capsys.readouterr()
        assert json.loads(out)[str(files[1])]["bleu"] == pytest.approx(expected)
        assert usual in err
        assert main(["preview", str(files[1]), "--task", str(task.root)]) == 0
        assert f"{expected:.1f}" in next(x for x in capsys.readouterr().out.split("\n") if ">" in x)
