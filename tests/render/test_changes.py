"""Snapshots, and the page that tells what has changed since."""

import json
import shutil

import pytest

from render.chromium import PHONE, broken_links, overflows, serious_findings
from support import OUTPUTS, REFERENCE


@pytest.fixture
def publish(task, call):
    def publish(label="v1", *options):
        task.run_stages()
        status, said = call("snapshot", label, task.root, *options)
        assert status == 0, said

    return publish


def changes(task, label="v1"):
    task.run_stages()
    section = task.page("changes.html").find(id=f"since-{label}")
    moves = [[cell.text for cell in row.select("th, td")] for row in section.select("tbody tr")]
    return [item.text for item in section.select("li")], moves


def whole_site(task):
    return b"".join(text for path, text in task.outputs().items() if path.parts[0] == "site")


def test_an_added_system_moves_those_behind_it(task, publish, visit):
    publish()
    task.write("system-outputs/en-de/New.txt", [*OUTPUTS["Fair"][:2], REFERENCE[2]])
    same = "its own scores are the same"
    assert changes(task) == (
        ["New was added."],
        [["Fair", "2", "3 ↓", same], ["Poor", "3", "4 ↓", same]],
    )
    assert "Since v1, 2 places moved, in 1 ranking:\n  New was added." in task.run().stderr
    assert broken_links(task.root / "site") == set()
    page = visit(task, "changes.html", viewport=PHONE)
    assert (overflows(page), serious_findings(page)) == (False, [])


@pytest.mark.parametrize(
    ("change", "cause", "moved"),
    [
        (
            {"exclude": {"Good": "It cheated."}},
            "Good was withdrawn. Excluded by the organizers: It cheated.",
            2,
        ),
        (("system-outputs/en-de/Poor.txt", REFERENCE), "Poor: its file was replaced.", 3),
        (("references/en-de.refA.txt", OUTPUTS["Fair"]), "A reference was corrected.", 2),
        (("references/en-de.refB.txt", OUTPUTS["Good"]), "A reference was added.", 0),
        (("sources/en-de.txt", ["A.", "B.", "C."]), "The source was corrected.", 0),
        (("systems.csv", "system,primary\nGood,no"), "Good: it no longer has a place.", 2),
        (
            ("human/a.csv", "system,score\nGood,1\nFair,1.5\nPoor,0"),
            "People's scores were added.",
            0,
        ),
        ({"metrics": ["bleu"]}, "It is ranked by bleu in place of chrf++.", 0),
        (
            {"define": {"chrf++": {"lowercase": True}}},
            "The metric chrf++ changed from case:mixed to case:lc.",
            0,
        ),
        ({"ranking": "wmt24"}, "The setting ranking changed from wmt25 to wmt24.", 0),
        ({"status": "final"}, "The result became final.", 0),
    ],
)
def test_each_kind_of_change_is_named(task, publish, change, cause, moved):
    publish()
    task.configure(**change) if isinstance(change, dict) else task.write(*change)
    causes, moves = changes(task)
    assert (causes[0], len(moves)) == (cause, moved)


def test_corrected_scores_and_the_overall_ranking(task, publish):
    def score(good):
        rows = [
            f"{pair},{s},{x}" for pair in ("en-fr", "en-it") for s, x in (("A", good), ("B", 0.5))
        ]
        task.write("scores/a.csv", ["pair,system,comet-22", *rows])

    shutil.rmtree(task.root / "data")
    task.configure(metrics=["comet-22"])
    score(0.9)
    publish()
    score(0.1)
    causes, moves = changes(task)
    assert causes == ["A: its scores changed."] * 2
    assert moves[0] == ["B", "2", "1 ↑", "by the mean over the pairs"]


def test_pages_and_the_citation_name_their_version(task, publish, call):
    def version():
        task.run_stages()
        name = json.loads((task.root / "site/downloads/leaderboard.json").read_bytes())["version"]
        for path in [*task.root.glob("site/**/*.html"), task.root / "site/downloads/citation.bib"]:
            assert f"Version {name}" in task.text(path.relative_to(task.root / "site"))
        return name

    unnamed = version()
    publish("v1", "--note", "<i>First</i> results.")
    assert version() == "v1"
    task.remove("system-outputs/en-de/Poor.txt")
    task.configure(site={"note": "Poor left."})
    assert "changed since en-de was ranked" in call("snapshot", "v2", task.root)[1]
    assert version().startswith("v1+")
    assert version() != f"v1+{unnamed}"
    publish("v2")
    assert version() == "v2"
    assert all(note in task.text("changes.html") for note in ("<i>First</i>", "Poor left."))
    assert changes(task, "v2") == ([], [])
    assert "none is overwritten" in call("snapshot", "V2", task.root)[1]
    assert "A label has" in call("snapshot", "../v3", task.root)[1]


@pytest.mark.parametrize(
    ("then", "now"), [(["Nightjar"], []), ([], ["Nightjar"]), ([], True), (["Corvids"], [])]
)
def test_a_name_stays_secret_after_its_system_has_left(task, publish, then, now):
    task.write("system-outputs/en-de/Nightjar.txt", REFERENCE)
    task.write("systems.csv", "system,display_name,team\nNightjar,Caprimulgus,Corvids\n")
    task.configure(site={"anonymous": then})
    publish("v1", "--note", "Nightjar was late.")
    for name in ("system-outputs/en-de/Nightjar.txt", "systems.csv"):
        task.remove(name)
    task.configure(site={"anonymous": now, "note": "Caprimulgus has left."})
    [cause], moves = changes(task)
    assert (cause.startswith("Anonymous"), len(moves)) == (True, 3)
    assert [
        name for name in (b"ightjar", b"aprimulgus", b"orvids") if name in whole_site(task)
    ] == []


@pytest.mark.parametrize("hidden", [True, ["Corvids"], ["Fair", "Poor"]])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_team_that_has_left_stays_secret_too(task, publish, hidden, is_deleted):
    task.add_pair("en-nl")
    task.write("systems.csv", "system,team\nFair,Corvids\nPoor,Corvids\n")
    task.configure(runs="best")
    publish()
    for path in [*task.root.glob("data/**/[FP][ao]*.txt"), "systems.csv"] * is_deleted:
        task.remove(path)
    task.configure(site={"anonymous": hidden}, exclude=[] if is_deleted else ["Fair", "Poor"])
    assert any(cause.startswith("Anonymous team") for cause in changes(task)[0])
    assert b"orvids" not in whole_site(task)


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": 2}', "later version"), ('{"format": 1}', "no snapshot"), ("[", "no snapshot")],
)
def test_a_snapshot_that_cannot_be_read_stops_the_build(task, publish, content, cause):
    publish()
    (task.root / "snapshots/v1.json").write_text(content)
    assert cause in task.error().cause
