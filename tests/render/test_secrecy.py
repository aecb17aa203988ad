"""What must stay out of the site: test text, and anonymous systems' names."""

import zipfile

import pytest

from support import OUTPUTS, REFERENCE, SOURCES, Task, column, read_tsv


def everything(task):
    """Every name and byte of the site, with the workbook unpacked."""
    site, parts = task.root / "site", []
    for path in sorted(site.rglob("*")):
        parts.append(path.relative_to(site).as_posix())
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                parts += [book.read(name).decode() for name in book.namelist()]
        elif path.is_file():
            parts.append(path.read_text("utf-8"))
    return "\n".join(parts)


def test_no_test_text_reaches_the_site_even_after_it_was_published(task):
    secrets = [*SOURCES, *REFERENCE, *OUTPUTS["Poor"]]
    task.write("system-outputs/en-de/Short.txt", REFERENCE[:2])
    task.configure(invalid_submissions="exclude", site={"publish_text": True})
    task.run_stages()
    assert all(text in everything(task) for text in secrets)
    task.configure(invalid_submissions="exclude")
    task.run_stages()
    site = everything(task)
    assert [text for text in [*secrets, str(task.root)] if text in site] == []


def with_secret_systems(root, name, other):
    """`name` duplicates Fair, names itself, is described and mentioned, and is invalid in en-nl."""
    task = Task.small(root)
    task.add_pair("en-nl")
    task.add_pair("en-fr")
    task.write(f"system-outputs/en-de/{name}.txt", OUTPUTS["Fair"])
    task.write(f"system-outputs/en-nl/{name}.txt", ["one line"])
    task.write(f"system-outputs/en-fr/{name}.txt", [f"Je suis {name.upper()}.", "", "x"])
    task.write(f"system-outputs/en-fr/{other}.txt", OUTPUTS["Good"])
    task.write(f"system-outputs/en-de/{other}.txt", REFERENCE)
    task.write(
        "systems.csv",
        [
            "system,display_name,params_b,description",
            f"{name},Grand {name[::-1]},4711,Built in Reykjavík",
            f"Good,,,Distilled from {name.lower()} and Grand {name[::-1]}.",
        ],
    )
    task.configure(
        invalid_submissions="exclude",
        humeval={"constrained": 0, "total": 2, "pass_over": [name]},
        pairs={"en-fr": {"exclude": {other: f"{other} was withdrawn."}}},
        site={"anonymous": sorted([name, other]), "publish_text": True},
    )
    task.run_stages()
    return task


def test_nothing_in_the_site_depends_on_an_anonymous_systems_name(tmp_path):
    task = with_secret_systems(tmp_path / "a", "Antelope", "Zebu")
    site = everything(task)
    assert site == everything(with_secret_systems(tmp_path / "b", "Zorillas", "Addax"))
    assert [
        w for w in ("antelope", "zebu", "reykjav", "4711 b", ">4711<") if w in site.lower()
    ] == []
    assert [row["System"] for row in task.table()] == [
        "Anonymous 1",
        "Good",
        "Anonymous 2",
        "Fair",
        "Poor",
    ]
    assert "It is a duplicate of 'Anonymous 2'." in task.text("systems/fair.html")
    key = read_tsv(task.root / "results/anonymous.tsv")
    assert column(key, "alias") == {"Zebu": "Anonymous 1", "Antelope": "Anonymous 2"}
    assert "Antelope" in column(task.leaderboard(), "autorank")


def test_a_system_that_becomes_anonymous_leaves_no_old_page_and_no_stray_files_name(task):
    task.run_stages()
    task.write("system-outputs/en-de/Poor (draft).txt", ["eins"])
    task.configure(site={"anonymous": {"Poor": "Online-P"}}, invalid_submissions="exclude")
    task.run_stages()
    assert "poor" not in everything(task).lower()
    assert task.table()[-1]["System"] == "Online-P"


def test_all_systems_can_be_anonymous(task):
    task.configure(site={"anonymous": True})
    task.run_stages()
    assert [row["System"] for row in task.table()] == ["Anonymous 1", "Anonymous 2", "Anonymous 3"]


def test_longer_public_names_and_the_test_sets_own_words_are_not_masked(task):
    task.write("system-outputs/en-de/Katze.txt", REFERENCE)
    task.write(
        "systems.csv", ["system,display_name,description", "Good,Katze-2,Katze-2 beats Katze."]
    )
    task.configure(site={"anonymous": "Katze", "publish_text": True})
    task.run_stages()
    assert "Katze-2 beats [withheld]." in task.text("systems/good.html")
    assert OUTPUTS["Fair"][0] in everything(task)


@pytest.mark.parametrize(
    ("anonymous", "words"),
    [
        (["Goood"], "no system 'Goood' in data/. Did you mean 'Good'?"),
        ({"Good": "fair"}, "the alias 'fair' is taken"),
        ({"Good": "X", "Fair": "X"}, "the alias 'X' is taken"),
    ],
)
def test_a_wrong_name_or_alias_publishes_nothing(task, anonymous, words):
    task.configure(site={"anonymous": anonymous})
    assert words in task.error().message
    assert not (task.root / "site/index.html").exists()


@pytest.mark.parametrize("how", [{"exclude": ["Hidden"]}, {"invalid_submissions": "exclude"}])
def test_the_names_of_an_anonymous_system_that_is_not_ranked_are_withheld(task, how):
    task.write("system-outputs/en-de/Hidden.txt", ["eins"])
    task.write(
        "systems.csv", ["system,display_name,description", "Hidden,Acme,", "Good,,Taught by Acme."]
    )
    task.write("human/scores.csv", ["system,score", "Good,3", "Fair,2", "Poor,1"])
    task.configure(site={"anonymous": ["Hidden"]}, human_caveat="Acme is to come.", **how)
    task.run_stages()
    assert "Acme" not in everything(task)
    assert "Taught by [withheld]." in task.text("systems/good.html")
    assert "[withheld] is to come." in task.text()


def test_a_translation_in_the_place_of_an_id_stays_out(task):
    doc_id = "en-fr_#_news_#_a"
    task.write("testset.jsonl", [{"doc_id": doc_id, "src_text": "One.", "refs": {"A": "Un."}}])
    task.write("systems/Good.jsonl", [{"doc_id": doc_id, "hypothesis": "Un."}])
    task.write("systems/Swap.jsonl", [{"doc_id": "Un secret.", "hypothesis": doc_id}])
    task.configure(invalid_submissions="exclude")
    task.run_stages()
    assert "Swap.jsonl, line 1" in task.text("method.html")
    assert "Un secret" not in everything(task)


def test_published_text_is_not_left_behind_when_the_sites_list_is_lost(task):
    task.configure(site={"publish_text": True})
    task.run_stages()
    (task.root / "site/.mtrank-files").unlink()
    task.configure()
    assert task.error().message.startswith("site/segments/")
