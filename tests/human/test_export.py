import json
import os
import socket
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from human.judged import as_csv, human_scores
from mtrank.cli import main
from mtrank.collect.stage import collect
from mtrank.model.board import Board
from mtrank.model.spans import Span
from render.conftest import browser  # noqa: F401
from support import OUTPUTS, SOURCES, read_tsv

HOSTILE = "<img src=x onerror=alert(1)> 😀 <b>falsch"


def export(task, *options):
    assert main(["export", str(task.root), *options]) == 0
    folder = task.root / "results/export"
    campaign = json.loads((folder / "en-de.pearmut.json").read_text("utf-8"))
    return campaign, read_tsv(folder / "en-de.tsv")


def test_only_the_selected_systems_go_out_and_a_document_has_one_annotator(task):
    task.configure(humeval={"constrained": 0, "total": 2})
    task.write("documents/en-de.docs", ["news\ta", "news\ta", "news\tb"])
    task.run_stages()
    campaign, rows = export(task, "--annotators", "2")
    expected = {(system, text) for system in ("Good", "Fair") for text in OUTPUTS[system]}
    assert {(row["system"], row["translation"]) for row in rows} == expected
    shares = [[[item["src"] for item in doc] for doc in share] for share in campaign["data"]]
    assert shares == [[SOURCES[:2]] * 2, [SOURCES[2:]] * 2]
    _, rows = export(task, "--documents", "1", "--references")
    assert {row["system"] for row in rows} == {"Good", "Fair", "refA"}
    assert len({row["document"] for row in rows}) == 1


def test_the_filled_table_comes_back_with_a_canary_and_a_formula(task):
    for path in [*task.root.glob("data/**/*.txt")]:
        path.write_text("CANARY GUID 1\n" + path.read_text("utf-8"), "utf-8")
    task.write("system-outputs/en-de/=1.txt", ["CANARY GUID 1", "=A1", "-2", "@3"])
    task.run_stages()
    campaign, (canary, *rows) = export(task)
    assert campaign["canary"] == canary["source"] == "CANARY GUID 1"
    assert (rows[0]["system"], rows[0]["translation"]) == ("'=1", "'=A1")
    filled = [(row | {"score": row["segment"]}).values() for row in rows]
    task.write("human/filled.csv", as_csv([canary, canary.values(), *filled]))
    assert human_scores(task) == dict.fromkeys([*OUTPUTS, "=1"], 3)
    assert not task.problems("other-translation")


def test_a_missing_or_stale_ranking_is_refused(task, capsys):
    assert main(["export", str(task.root)]) == 1
    assert "has not been ranked" in capsys.readouterr().err
    task.run_stages()
    task.write("system-outputs/en-de/Poor.txt", OUTPUTS["Good"])
    assert main(["export", str(task.root)]) == 1
    assert "has changed since en-de was ranked" in capsys.readouterr().err
    (task.root / "results/ranking.json").write_text("{}")
    assert main(["export", str(task.root)]) == 1


@pytest.fixture
def pearmut(tmp_path):
    """Loads a campaign into Pearmut, and serves it on loopback."""
    if not (python := os.environ.get("MTRANK_TEST_PEARMUT")):
        pytest.skip("MTRANK_TEST_PEARMUT does not name a Python that has Pearmut")
    listener, servers = socket.create_server(("127.0.0.1", 0)), []

    def serve(campaign):
        subprocess.run(
            [Path(python).with_name("pearmut"), "add", campaign], cwd=tmp_path, check=True
        )
        command = [python, "-m", "uvicorn", "pearmut.app:app", "--fd", str(listener.fileno())]
        servers.append(subprocess.Popen(command, cwd=tmp_path, pass_fds=[listener.fileno()]))
        [progress] = tmp_path.glob("data/progress/*.json")
        [user] = json.loads(progress.read_text()).values()
        return f"http://127.0.0.1:{listener.getsockname()[1]}/", user["url"]

    yield serve
    for server in servers:
        server.terminate()
        server.wait()
    listener.close()


def test_pearmut_loads_the_campaign_and_its_annotations_come_back(task, pearmut, browser):  # noqa: F811
    task.remove("system-outputs")
    task.write("system-outputs/en-de/007.txt", [HOSTILE, *OUTPUTS["Good"][1:]])
    task.configure(site={"publish_text": True})
    task.run_stages()
    campaign, _ = export(task, "--post-edit")
    base, link = pearmut(task.root / "results/export/en-de.pearmut.json")

    page = browser.new_page()
    page.route(lambda url: not url.startswith(base), lambda route: route.abort())
    page.goto(base + link)
    for [item] in campaign["data"][0]:
        candidate = page.locator(".output_candidate")
        page.wait_for_function(
            "text => document.querySelector('.output_src')?.textContent.includes(text)",
            arg=item["src"],
        )
        if item["segment"] == 1:
            assert candidate.locator("img, b").count() == 0
            letters = candidate.locator(".tgt_char:not(.special_token)")
            letters.nth(letters.count() - 6).click()
            letters.last.click()
            letters.last.hover()
            page.locator(".span_toolbox_parent").get_by_text("Major").click()
            candidate.locator("textarea").fill(HOSTILE.replace("falsch", "richtig"))
        candidate.locator("input[type=range]").fill(str(20 * item["segment"]))
        with page.expect_response("**/log-response"):
            page.locator("#button_next").click()
    page.close()

    with urlopen(f"{base}download-annotations?campaign_id={campaign['campaign_id']}") as response:
        task.write("human/annotations.json", response.read())
    assert human_scores(task) == {"007": 40}
    words = len(" ".join([HOSTILE, *OUTPUTS["Good"][1:]]).split())
    assert float(task.leaderboard()[0]["human_hter"]) == pytest.approx(100 / words)
    spans = collect(task.config(), task.root / "data").human_spans[Board("en-de")].by_system["007"]
    assert spans[0] == [Span(HOSTILE.index("falsch"), len(HOSTILE), "major")]


@pytest.mark.parametrize("name", ["en-de.tsv", "en-de.pearmut.json"])
def test_a_file_that_people_changed_is_never_overwritten(task, capsys, name):
    task.run_stages()
    export(task)
    path = task.root / "results/export" / name
    path.write_bytes(edited := path.read_bytes() + b"\n")
    assert main(["export", str(task.root)]) == 1
    assert f"{name}: It was changed" in capsys.readouterr().err
    assert path.read_bytes() == edited


def test_a_carriage_return_stays_in_its_cell(task):
    task.write("system-outputs/en-de/Poor.txt", ["a\rb", "c", "d"])
    task.run_stages()
    _, rows = export(task)
    assert [row["translation"] for row in rows if row["system"] == "Poor"] == ["a\rb", "c", "d"]


def test_a_reference_does_not_take_the_place_of_a_system(task, capsys):
    task.write("system-outputs/en-de/refA.txt", OUTPUTS["Poor"])
    task.run_stages()
    assert main(["export", str(task.root), "--references"]) == 1
    assert "'refA' is both a system and a reference" in capsys.readouterr().err
