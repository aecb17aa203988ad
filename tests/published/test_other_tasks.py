"""The official results of three tasks that are not WMT General."""

import json
import re

import numpy as np
import pytest
from sacrebleu import CHRF

from render.chromium import broken_links
from support import Task, column, lines_of, read_tsv

CODES = {"ayr": "aym", "grn": "gn", "czn": "ctp"}


def americasnlp_2024(release, task):
    for folder in release.glob("data/*"):
        [reference] = set(folder.iterdir()) - {folder / "dev.es"}
        task.write(f"sources/es-{reference.suffix[1:]}.txt", (folder / "dev.es").read_bytes())
        task.write(f"references/es-{reference.suffix[1:]}.txt", reference.read_bytes())
    for file in release.glob("baselines/*/dev_predictions/*"):
        code, name = file.name.split(".")[-2], file.parents[1].name.title()
        task.write(f"system-outputs/es-{CODES.get(code, code)}/{name}.txt", file.read_bytes())


def test_americasnlp_2024(unpacked, tmp_path):
    release = unpacked("other-tasks") / "americasnlp2024/ST1_MachineTranslation"
    task = Task.empty(
        tmp_path,
        metrics=["corpus-chrf++"],
        extra_metrics=["bleu", "chrf++"],
        overall={"by": "corpus-chrf++"},
        status="final",
        languages={"hch": "Wixarika", "tar": "Rarámuri"},
    )
    americasnlp_2024(release, task)
    ours = {(row["system"], row["pair"]): row for row in task.run_stages()}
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


def terminology(release, task):
    def texts(file, key):
        return [json.loads(line)[key].replace("\n", " ") for line in lines_of(file) if line]

    for file in release.glob("submissions/track1/*/*"):
        code, mode = re.search(r"\.en(..)\.(\w+)\.jsonl", file.name).groups()
        whole = release / f"references/track1/full_data.en{code}.jsonl"
        task.write(f"sets/{mode}/sources/en-{code}.txt", texts(whole, "en"))
        task.write(f"sets/{mode}/references/en-{code}.txt", texts(whole, code))
        task.write(
            f"sets/{mode}/system-outputs/en-{code}/{file.parent.name}.txt", texts(file, code)
        )


def test_wmt25_terminology(unpacked, tmp_path):
    release = unpacked("other-tasks") / "wmt25-terminology/ranking"
    task = Task.empty(tmp_path, metrics=["corpus-chrf++"], extra_metrics=["bleu"])
    terminology(release, task)
    task.write("systems.csv", "system,team,primary\nLC-primary,LC,yes\nLC-2,LC,no\nLC-3,LC,no\n")
    published = json.loads((release / "metric_track1/track1_score_dict.json").read_text())
    rows = task.run_stages()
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


def americasnlp_2021(releases, task):
    for file in releases.glob("americasnlp2021-st/submissions/*"):
        code, _, run = file.name.split(".")
        texts = releases / "americasnlp2021/test_data"
        task.write(f"sources/es-{code}.txt", (texts / "test.es").read_bytes())
        task.write(f"references/es-{code}.txt", (texts / f"test.{code}").read_bytes())
        task.write(f"system-outputs/es-{code}/Helsinki-{run}.txt", file.read_bytes())
    task.write("systems.csv", ["system,team", *(f"Helsinki-{run},Helsinki" for run in "12345")])


def test_americasnlp_2021_takes_a_teams_best_run_in_each_pair(unpacked, tmp_path):
    releases = unpacked("other-tasks")
    task = Task.empty(tmp_path, metrics=["corpus-chrf"], runs="best", overall={"by": "corpus-chrf"})
    americasnlp_2021(releases, task)
    rows, best = task.run_stages(), []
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
