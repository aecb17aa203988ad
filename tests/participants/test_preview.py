import shutil

import pytest

from mtrank.cli import main
from mtrank.collect.arrivals import Labelling
from mtrank.files import layout
from mtrank.metrics.catalog import find_metric
from mtrank.tools import preview
from mtrank.tools.tasks import copy_demo
from support import Task, column, lines_of


@pytest.fixture
def demo(tmp_path):
    """The demo without Heron in en-de, whose file lies beside the task."""
    copy_demo(tmp_path / "task")
    task = Task.empty(tmp_path / "task", metrics=["chrf++", "bleu"])
    shutil.move(task.root / "data/system-outputs/en-de/Heron.txt", tmp_path)
    task.run_stages()
    return task


@pytest.fixture
def show(capsys, demo):
    def show(*options, file=demo.root.parent / "Heron.txt"):
        status = main(["preview", str(file), "--task", str(demo.root), "--pair", "en-de", *options])
        return status, "".join(capsys.readouterr())

    return show


@pytest.fixture
def costly(monkeypatch):
    """chrF++ in the place of a trained metric. Lists who gets scored, and on what budget."""
    scored, score = [], preview.score_corpora

    def spy(names, corpora, config, budget_usd):
        scored.extend((system, budget_usd) for corpus in corpora for system in corpus.translations)
        return score(names, corpora, config, budget_usd)

    monkeypatch.setattr(type(find_metric("chrf++")), "is_costly", True)
    monkeypatch.setattr(preview, "score_corpora", spy)
    return scored


def test_it_foretells_the_run_and_changes_nothing(demo, show):
    before, file = demo.outputs(), demo.root.parent / "Heron.txt"
    [found], _ = preview.preview([file], Labelling({"pair": ["en-de"]}), demo.root, None)
    status, said = show()
    assert (status, demo.outputs()) == (0, before)

    demo.write("system-outputs/en-de/Heron.txt", file.read_bytes())
    rows = [row for row in demo.run_stages() if row["pair"] == "en-de"]
    assert {s.system: str(s.autorank) for s in found.ranking.runs} == column(rows, "autorank")
    at = [row["system"] for row in rows].index("Heron")
    low, high = rows[at]["rank_low"], rows[at]["rank_high"]
    assert f"'Heron' would rank {at + 1} of 8 (rank range {low}–{high})." in said
    assert rows[at + 1]["display_name"] in said


def test_gaps_are_called_significant_only_where_they_are(demo, show, tmp_path):
    outputs = demo.root / "data/system-outputs/en-de"
    twin = shutil.copy(outputs / "Wren.txt", tmp_path / "Twin.txt")
    [line] = [line for line in show(file=twin)[1].splitlines() if "Wren" in line]
    assert line.endswith("not significant")
    (junk := tmp_path / "Junk.txt").write_text("x\n" * len(lines_of(outputs / "Wren.txt")))
    assert show(file=junk)[1].count("significantly better") == 2


def test_a_new_version_takes_the_place_of_the_old(demo, show, tmp_path):
    file = shutil.copy(tmp_path / "Heron.txt", tmp_path / "Wren.txt")
    said = show(file=file)[1]
    assert " of 7 " in said
    assert "in place of its earlier version" in said


def test_only_the_new_file_is_scored(show, costly):
    assert show()[0] == 0
    assert costly == [("Heron", 1.0)]


def test_the_pairs_of_a_file_share_one_budget(tmp_path, request):
    task = Task.empty(tmp_path, metrics=["chrf++", "bleu"], pairs={"en-nl": {"low_resource": True}})
    rows = []
    for pair in ("en-de", "en-nl"):
        task.add_pair(pair)
        task.write(f"documents/{pair}.docs", ["news\ta"] * 3)
        rows.append({"doc_id": f"{pair}_#_news_#_a", "hypothesis": "Katze\n\nRegen\n\nÄpfel"})
    task.run_stages()
    scored = request.getfixturevalue("costly")
    previews, _ = preview.preview([task.write("../New.jsonl", rows)], Labelling(), task.root, None)
    assert [len(found.metrics) for found in previews] == [2, 1]
    assert scored == [("New", 0.5), ("New", 0.5)]


def test_scores_made_with_other_settings_are_not_used(demo, show):
    for tokenizer in ("char", "13a"):
        demo.configure(metrics=["own"], define={"own": {"kind": "bleu", "tokenize": tokenizer}})
        previewed = show()
        demo.run_stages()
        assert previewed == show()
        assert previewed[0] == 0


@pytest.mark.parametrize("changed", ["system-outputs/en-de/Wren.txt", "references/en-de.refA.txt"])
def test_stale_scores_are_not_used_and_nothing_is_spent(demo, show, costly, changed):
    demo.write(changed, [f"{line} neu" for line in lines_of(demo.root / "data" / changed)])
    status, said = show()
    assert (status, costly) == (1, [])
    assert "mtrank run" in said


def test_lexical_metrics_need_no_earlier_run(demo, show):
    expected = show()
    shutil.rmtree(demo.root / layout.RESULTS)
    assert show() == expected
    assert not (demo.root / layout.RESULTS).exists()


def test_an_imported_metric_says_what_to_do(demo, show):
    systems = [path.stem for path in (demo.root / "data/system-outputs/en-de").iterdir()]
    demo.write("scores/s.csv", ["pair,system,bleu", *(f"en-de,{name},1" for name in systems)])
    status, said = show()
    assert status == 1
    assert "-m chrf++" in said
    assert show("-m", "chrf++")[0] == 0


def test_the_sources_alone_are_not_enough(demo, show):
    demo.remove("system-outputs")
    assert "use 'mtrank check'" in show()[1]
