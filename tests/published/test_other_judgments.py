"""WMT22's Appraise files, and the MQM ratings of TED talks with their published scores."""

import csv
import shutil

import pandas as pd
import pytest
from scipy import stats

from human.judged import human_scores, published
from support import Task, lines_of


@pytest.fixture
def wmt22(unpacked, tmp_path):
    release, task = unpacked("other-tasks") / "wmt22-news-systems", Task.empty(tmp_path)
    shutil.copytree(release / "txt", task.root / "data")
    [file] = release.rglob("*LivSrc*")
    return task, lines_of(file)


def test_wmt22_counts_from_1_and_names_systems_by_file(wmt22):
    task, lines = wmt22
    task.write("human/da.csv", lines)
    task.run_stages()
    rows = pd.DataFrame([line.split(",") for line in lines]).astype({2: int, 6: float, 8: float})
    rows = rows[(rows[3] == "TGT") & rows[1].str.contains("en-liv.hyp")]
    rows = rows.sort_values(8).drop_duplicates([0, 1, 2], keep="last")
    people = rows.groupby([rows[1].str.split(".").str[3], 2])[6].mean()
    stored = pd.read_json(task.root / "results/scores/chrf++/en-liv.json", typ="series")
    chrf = dict(zip(stored["by_system"], stored["by_segment"], strict=True))
    expected = stats.kendalltau([chrf[s][line - 1] for s, line in people.index], people)[0]
    found = published(task)["agreement"]["overall"][""]["chrf++"]["estimates"]["kendall"]["value"]
    assert found == pytest.approx(expected, abs=1e-6)
    assert "A" in published(task)["pairs"]["en-liv"]["human"]["results"]


def test_a_file_that_does_not_prove_its_numbering_is_asked_for_it(wmt22):
    task, lines = wmt22
    task.write("human/da.csv", [line for line in lines if ",420," not in line])
    assert "with from-0 or from-1" in task.error().cure
    task.configure(human={"numbering": "from-1"})
    assert len(human_scores(task)) == 5


@pytest.mark.parametrize("pair", ["en-de", "zh-en"])
def test_the_ted_means_equal_the_published_ones(unpacked, tmp_path, pair):
    code = pair.replace("-", "")
    folder = unpacked("other-tasks") / f"wmt-mqm-human-evaluation/ted/{code}"
    rows = pd.read_csv(folder / f"mqm_ted_{code}.tsv", sep="\t", quoting=csv.QUOTE_NONE)
    texts = rows.drop_duplicates(["system", "seg_id"]).sort_values("seg_id")
    texts = texts.replace("</?v>", "", regex=True)
    task = Task.empty(tmp_path)
    task.write(f"sources/{pair}.txt", list(texts.drop_duplicates("seg_id").source))
    for name, own in texts.groupby("system"):
        where = f"references/{pair}.{name}" if "ref" in name else f"system-outputs/{pair}/{name}"
        task.write(f"{where}.txt", list(own.target))
    task.write("human/mqm.tsv", (folder / f"mqm_ted_{code}.tsv").read_bytes())
    scores = pd.read_csv(folder / f"mqm_ted_{code}.avg_seg_scores.tsv", sep=r"\s+")
    expected = scores.groupby("system").mqm_avg_score.mean()
    found = human_scores(task)
    assert len(found) == 13
    assert found == pytest.approx({name: expected[name] for name in found}, abs=1e-5)
