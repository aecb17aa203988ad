"""What must stay out of the site: test text, and anonymous systems' names."""

import subprocess
import unicodedata
import zipfile

import pytest

from support import OUTPUTS, REFERENCE, SOURCES, Task, column, mtrank, read_tsv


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
        site={
            "anonymous": sorted([name, other]),
            "publish_text": True,
            "publish_warnings": ["duplicate"],
        },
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


def test_an_anonymous_reference_is_nameless_in_every_pair(task):
    task.add_pair("en-nl")
    for pair in ("en-de", "en-nl"):
        task.write(f"references/{pair}.AcmeAgency.txt", OUTPUTS["Good"])
    site = {"anonymous": ["AcmeAgency"], "publish_text": True}
    task.configure(pairs={"en-de": {"rank_references": ["AcmeAgency"]}}, site=site)
    task.write("human/en-nl.csv", ["system,score", "AcmeAgency,3", "Good,2"])
    task.run_stages()
    assert "acme" not in everything(task).lower()


def test_variants_of_a_name_are_withheld(task):
    variants = (
        "Kestrels KestrelMT mykestrel Ｋｅｓｔｒｅｌ Kest\u00adrel Késtrel Online X onlinex.com"
    )
    variants += " ONLINE_x WrenMT wrens"
    for name in ("Kestrel", "Online-X", "Wren"):
        task.write(f"system-outputs/en-de/{name}.txt", [variants, name, "eins"])
    task.write(
        "systems.csv", ["system,description", f"Good,{variants}; Lawrence's online xylophone"]
    )
    task.configure(site={"anonymous": ["Kestrel", "Online-X", "Wren"], "publish_text": True})
    task.run_stages()
    site = unicodedata.normalize("NFKC", everything(task)).lower()
    assert [part for part in ("kest", "kést", "wrenm", "wrens", "online_x") if part in site] == []
    assert "[withheld] [withheld].com" in task.text("systems/good.html")
    assert "; Lawrence's" in task.text("systems/good.html")


@pytest.mark.parametrize("name", ["System", "Table", "test", "news", "A", "1", "BLEU", "German"])
def test_a_name_that_is_a_common_word_stops_and_spoils_nothing(task, name):
    task.write(f"system-outputs/en-de/{name}.txt", REFERENCE)
    task.write("documents/en-de.docs", ["news\ta", "news\ta", "chat\tb"])
    task.write("systems.csv", ["system,description", "Good,We built a system with one table."])
    task.configure(metrics=["bleu"], site={"anonymous": [name], "publish_text": True})
    task.run_stages()
    assert task.table()[0]["System"] == "Anonymous 1"
    assert "We built a system with one table." in task.text("systems/good.html")


def test_a_name_anywhere_else_stops_the_build_and_keeps_the_old_site(task):
    task.write("system-outputs/en-de/Kestrel.txt", REFERENCE)
    task.configure(site={"anonymous": ["Kestrel"]})
    task.run_stages()
    old = everything(task)
    task.configure(name="Kestrels cup", site={"anonymous": ["Kestrel"]})
    assert all("gives away 'Kestrel'" in error.cause for error in task.errors())
    assert everything(task) == old
    task.configure(name="Kestrels cup", site={"anonymous": "Kestrel", "harmless": "Kestrels cup"})
    task.run_stages()
    assert "Kestrels cup" in task.text("index.html")


def test_suspicions_go_to_the_organizer_who_can_dismiss_any_warning(task):
    texts = [f"{REFERENCE[0]} ({n})" for n in range(12)]
    task.remove("system-outputs")
    task.write("sources/en-de.txt", SOURCES * 4)
    task.write("references/en-de.refA.txt", texts)
    for name, lines in (("A", texts), ("B", texts), ("C", ["", *texts[:-1]])):
        task.write(f"system-outputs/en-de/{name}.txt", lines)
    task.run_stages()
    assert {row["code"] for row in task.problems()} == {"near-reference", "duplicate", "empty"}
    assert [words for words in ("seen the ref", "duplicate") if words in everything(task)] == []
    assert "is empty" in task.text("systems/c.html")
    task.configure(
        dismiss=["near-reference"], pairs={"en-de": {"dismiss": {"empty": "C", "duplicate": "A"}}}
    )
    task.run_stages()
    assert [(row["code"], row["system"]) for row in task.problems()] == [("duplicate", "B")]
    assert "is empty" not in task.text("systems/c.html")


def test_git_stages_no_text_of_a_new_task(tmp_path):
    (tmp_path / ".gitignore").write_text("notes")
    (tmp_path / "notes").touch()
    assert mtrank("init", tmp_path).returncode == 0
    Task(tmp_path).run()
    command = "git init -q && git add -A && git ls-files"
    staged = subprocess.check_output(command, shell=True, cwd=tmp_path, text=True).split()
    assert {name.partition("/")[0] for name in staged} == {".gitignore", "config"}


def test_the_stem_of_a_name_is_withheld(task):
    task.write("system-outputs/en-de/KestrelMT-v2.txt", REFERENCE)
    rows = ["KestrelMT-v2,Blue Falcon (contrastive),", "Good,,From Kestrel: a.org/Blue%20Falcon"]
    task.write("systems.csv", ["system,display_name,description", *rows])
    task.configure(site={"anonymous": ["KestrelMT-v2"]})
    task.run_stages()
    assert "From [withheld]: a.org/[withheld]" in task.text("systems/good.html")
