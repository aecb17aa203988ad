"""The official results of three tasks that are not WMT General, made as docs/examples.md says."""

import json
import re

import numpy as np
import pytest
from sacrebleu import CHRF

from render.chromium import broken_links
from support import REPOSITORY, Task, column, follow, lines_of, read_tsv

CODES = {"ayr": "aym", "grn": "gn", "czn": "ctp"}


@pytest.fixture
def example(unpacked, tmp_path):
    def made(heading, name):
        for release in unpacked("other-tasks").iterdir():
            (tmp_path / release.name).symlink_to(release)
        sections = (REPOSITORY / "docs/examples.md").read_text("utf-8").split("\n## ")
        follow(next(own for own in sections if own.startswith(heading)), tmp_path)
        return Task(tmp_path / name)

    return made


def test_americasnlp_2024(example, tmp_path):
    task = example("AmericasNLP 2024", "2024")
    release = tmp_path / "americasnlp2024/ST1_MachineTranslation"
    ours = {(row["system"], row["pair"]): row for row in task.leaderboard()}
    checked = 0
    for file in release.glob("baselines/*/dev_results.txt"):
        pattern = r"Evaluating\.\.\. (\w+).*?chrF2\+\+ = (\S+)\s+BLEU = (\S+)"
        for code, *scores in re.findall(pattern, file.read_text(), re.DOTALL):
            row = ours[file.parent.name.title(), f"es-{CODES.get(code, code)}"]
            assert [f"{float(row[name]):.2f}" for name in ("corpus-chrf++", "bleu")] == scores
            checked += 2
    assert checked == 44
    assert f"{float(ours['Helsinki', 'es-ctp']['chrf++']):.2f}" == "33.09"
    overall = read_tsv(task.root / "results/overall.tsv")
    assert [(r["place"], r["system"], f"{float(r['score']):.2f}", r["pairs"]) for r in overall] == [
        ("1", "Sheffield", "26.99", "11"),
        ("2", "Helsinki", "26.38", "11"),
    ]
    index = task.text("index.html")
    assert all(word in index for word in ("26.99", "26.38", "is final", "Wixarika", "Rarámuri"))
    for path in (task.root / "site").rglob("*"):
        if path.suffix in (".html", ".tex", ".bib", ".json"):
            unwanted = r"(?i)preliminary|human evaluation|Huichol|Tarahumara"
            assert not re.search(unwanted, path.read_text("utf-8")), path


def test_wmt25_terminology(example, tmp_path):
    task, release = example("WMT25 Terminology", "terms"), tmp_path / "wmt25-terminology/ranking"
    published = json.loads((release / "metric_track1/track1_score_dict.json").read_text())
    rows = task.leaderboard()
    assert len(rows) == 165
    for row in rows:
        expected = published[row["pair"][3:]][row["set"]][row["system"]]
        assert float(row["corpus-chrf++"]) == pytest.approx(expected["chrf2++"], abs=1e-9), row
        assert float(row["bleu"]) == pytest.approx(expected["bleu4"], abs=1e-9), row
        assert bool(row["place"]) == (row["system"] not in ("LC-2", "LC-3"))
    overall = read_tsv(task.root / "results/overall.tsv")
    assert {row["set"] for row in overall} == {"noterm", "proper", "random"}
    assert not {"LC-2", "LC-3"} & {row["system"] for row in overall}
    assert len(task.page("systems/bit.html").select("#summary tbody tr")) == 9
    assert broken_links(task.root / "site") == set()


def test_americasnlp_2021_takes_a_teams_best_run_in_each_pair(example, tmp_path):
    task, releases = example("AmericasNLP 2021", "2021"), tmp_path
    rows, best = task.leaderboard(), []
    assert len(rows) == 50
    for code in {row["pair"][3:] for row in rows}:
        reference = lines_of(releases / f"americasnlp2021/test_data/test.{code}")
        chrf, expected = CHRF(references=[list(filter(str.strip, reference))]), {}
        for run in "12345":
            output = lines_of(releases / f"americasnlp2021-st/submissions/{code}.results.{run}")
            kept = [text for text, known in zip(output, reference, strict=True) if known.strip()]
            expected[f"Helsinki-{run}"] = chrf.corpus_score(kept, None).score
        places = column([row for row in rows if row["pair"] == f"es-{code}"], "place")
        assert [name for name in places if places[name]] == [max(expected, key=expected.get)]
        best.append(max(expected.values()))
    [overall] = read_tsv(task.root / "results/overall.tsv")
    assert (overall["system"], overall["pairs"]) == ("Helsinki", "10")
    assert float(overall["score"]) == pytest.approx(np.mean(best), abs=1e-9)
