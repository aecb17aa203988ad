"""Teams, and their runs that have no place."""

import pytest

from render.chromium import broken_links
from support import OUTPUTS, REFERENCE, column, mtrank, read_tsv

METRICS = ["chrf++", "bleu", "ter"]


def add_runs(task, primary="no"):
    task.write("system-outputs/en-de/Perfect.txt", REFERENCE)
    task.write("system-outputs/en-de/Junk.txt", ["x y z " * 9] * 3)
    task.write("system-outputs/en-de/Twin.txt", OUTPUTS["Fair"])
    others = [f"{name},Owls,{primary}" for name in ("Perfect", "Junk", "Twin")]
    task.write("systems.csv", ["system,team,primary", "Fair,Owls,yes", *others])


@pytest.mark.parametrize("ranking", ["wmt25", "wmt24"])
@pytest.mark.parametrize("primary", ["no", ""])
def test_a_contrastive_run_is_on_the_scale_and_moves_nobody(task, ranking, primary):
    task.configure(metrics=METRICS, ranking=ranking, humeval={"total": 1, "constrained": 0})
    task.write("systems.csv", "system,team\nFair,Owls\n")
    before = task.run_stages()
    add_runs(task, primary)
    after = task.run_stages()
    assert after[:3] == before
    assert {row["place"] + row["humeval"] + row["rank_low"] for row in after[3:]} == {""}
    ranks = {name: float(rank) for name, rank in column(after, "autorank").items()}
    assert ranks["Twin"] == pytest.approx(ranks["Fair"])
    assert ranks["Perfect"] < 1 < 3 < ranks["Junk"]
    shown = [(row["#"], row["System"]) for row in task.table()]
    assert shown == [
        ("1", "Good"),
        ("2", "Fair"),
        ("", "Perfect"),
        ("", "Twin"),
        ("", "Junk"),
        ("3", "Poor"),
    ]
    assert "A contrastive run, so it has no place" in task.text("systems/junk.html")
    assert broken_links(task.root / "site") == set()


def test_a_contrastive_run_does_not_set_the_score_of_a_gap(task):
    task.configure(metrics=["comet-22"], max_missing_share=0.5)
    scores = {"Good": [0.9, 0.9, ""], "Fair": [0.7] * 3, "Poor": [0.5] * 3, "Junk": [0.1] * 3}
    rows = [f"en-de,{s},{n},{x}" for s, own in scores.items() for n, x in enumerate(own, 1)]
    task.write("scores/comet.csv", ["pair,system,segment,comet-22", *rows])
    task.write("systems.csv", "system,primary\nJunk,no\n")
    assert float(column(task.run_stages(), "comet-22")["Good"]) == pytest.approx(2.3 / 3)


def test_a_teams_best_run_stands_for_it_in_quotas_and_exports(task):
    task.configure(runs="best", humeval={"total": 2, "constrained": 0})
    add_runs(task)
    rows = task.run_stages()
    assert [(row["system"], row["place"], row["humeval"]) for row in rows[:4]] == [
        ("Perfect", "1", "true"),
        ("Good", "2", "true"),
        ("Poor", "3", "false"),
        ("Fair", "", ""),
    ]
    assert mtrank("export", task.root).returncode == 0
    exported = read_tsv(task.root / "results/export/en-de.tsv")
    assert {row["system"] for row in exported} == {"Perfect", "Good"}


def test_judgments_of_a_contrastive_run_give_it_no_place(task):
    add_runs(task)
    task.write("human/people.csv", "system,score\nGood,80\nFair,70\nPoor,20\nPerfect,99\n")
    places = column(task.run_stages(), "human_place")
    assert (places["Good"], places["Perfect"]) == ("1", "")


@pytest.mark.parametrize("hidden", [["Owls"], True, ["Fair", "Perfect", "Junk", "Twin"]])
def test_a_team_whose_runs_are_all_anonymous_is_so_too(task, hidden):
    task.configure(site={"anonymous": hidden}, runs="best")
    add_runs(task)
    task.add_pair("en-nl")
    task.run_stages()
    site = b"".join(content for path, content in task.outputs().items() if path.parts[0] == "site")
    assert [name for name in (b"Owls", b"Perfect", b"Junk", b"Twin") if name in site] == []
    assert "Anonymous team 1" in task.text("index.html")


def test_an_anonymous_run_does_not_name_its_public_team(task):
    task.configure(site={"anonymous": ["Junk"]})
    add_runs(task)
    task.run_stages()
    teams = {row["System"]: row["Team"] for row in task.table()}
    assert (teams["Fair"], teams["Anonymous 1"]) == ("Owls", "")


def test_a_teams_former_name_stays_hidden(task, call):
    task.add_pair("en-fr")
    task.configure(runs="best", site={"anonymous": True})
    task.write("systems.csv", ["system,team", "Fair,Shorebird", "Poor,Shorebird"])
    task.run_stages()
    assert call("snapshot", "v1", task.root)[0] == 0
    task.write("systems.csv", ["system,team", "Fair,Lapwing", "Poor,Lapwing"])
    task.run_stages()
    assert "no longer ranked overall" in task.text("changes.html")
    assert not any(b"Shorebird" in p.read_bytes() for p in task.root.glob("site/**/*.*"))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(["Fair,Good"], "also a system"), (["Fair,Uni", "Poor,uni"], "differ only in case")],
)
def test_a_team_that_could_be_mistaken_is_refused(task, rows, cause):
    task.write("systems.csv", ["system,team", *rows])
    assert cause in task.error().cause


def test_one_ranked_run_gives_the_others_an_order_and_no_autorank(task):
    task.configure(runs="best")
    task.write("system-outputs/en-de/Awful.txt", ["x"] * 3)
    task.write("systems.csv", ["system,team", *(f"{name},Owls" for name in [*OUTPUTS, "Awful"])])
    rows = [(row["system"], row["autorank"]) for row in task.run_stages()]
    assert rows == [("Good", "1.0"), ("Fair", ""), ("Poor", ""), ("Awful", "")]
    assert "AutoRank is" not in task.text("systems/awful.html")


def test_contrastive_runs_do_not_fill_each_others_gaps(task):
    task.configure(metrics=["comet-22"], max_missing_share=0.5)
    scores = {"Good": [0.9] * 3, "Fair": [0.7] * 3, "Poor": [0.5, 0.5, ""], "Junk": [0.1] * 3}
    rows = [f"en-de,{s},{n},{x}" for s, own in scores.items() for n, x in enumerate(own, 1)]
    task.write("scores/comet.csv", ["pair,system,segment,comet-22", *rows])
    task.write("systems.csv", "system,primary\nJunk,no\nPoor,no\n")
    assert float(column(task.run_stages(), "comet-22")["Poor"]) == pytest.approx(1.7 / 3)
    assert "Poor" in task.page("method.html").select_one("table#missing").text
