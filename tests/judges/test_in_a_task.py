import gzip
import json
import random
import subprocess
import sys
import time
from collections import Counter

import pytest

import mtrank
from llm_server import Fault, by_length, completion, translation_in
from mtrank.cli import main
from support import OUTPUTS, SOURCES, column, lines_of


def configure(task, server, settings=(), **options):
    judge = {"kind": "gemba-esa", "model": "m", "base_url": server.url} | options
    task.configure(metrics=["judge"], define={"judge": judge}, **dict(settings))


def test_a_judge_ranks_through_snakemake_and_its_key_stays_out(task, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "top-secret")
    configure(task, server, api_key_env="MY_KEY", input_price=1, output_price=1)
    result = task.run()
    lengths = {system: sum(map(len, texts)) / 3 for system, texts in OUTPUTS.items()}
    assert {s: float(x) for s, x in column(task.leaderboard(), "judge").items()} == lengths
    assert server.headers[0]["authorization"] == "Bearer top-secret"
    files = [path.read_bytes() for path in task.root.rglob("*") if path.is_file()]
    assert b"top-secret" not in b"".join([*files, result.stderr.encode()])
    scores = json.loads((task.root / "results/scores/judge/en-de.json").read_text())
    assert scores["cost_usd"] == pytest.approx(18 * 410e-6)

    monkeypatch.delenv("MY_KEY")
    task.run("--forceall")
    assert len(server.requests) == 18


def test_refusals_cannot_lift_a_system(task, server):
    refusal = completion(None, refusal="No.")
    server.script = lambda body: refusal if translation_in(body) == "Regen." else by_length(body)
    configure(task, server)
    error = task.error()
    assert (error.code, error.system) == ("missing-scores", "Poor")


def test_the_budget_is_for_all_judges_together(task, server):
    judge = {"kind": "gemba-da", "base_url": server.url, "input_price": 200, "output_price": 0}
    define = {name: judge | {"model": name} for name in ("a", "b")}
    task.configure(metrics=["a", "b"], define=define)
    assert (task.error().code, server.requests) == ("over-budget", [])
    task.configure(metrics=["a"], define=define)
    task.run_stages()


def test_plan_counts_what_is_not_cached_and_sends_nothing(task, server, capsys):
    def plan():
        assert main(["plan", str(task.root)]) == 0
        return capsys.readouterr().out.splitlines()[1].split()

    configure(task, server, input_price=2, output_price=8)
    _, segments, uncached, calls, tokens, *_ = plan()
    assert (segments, uncached, calls, server.requests) == ("9", "9", "18", [])
    task.run_stages()
    characters = sum(len(m["content"]) for body in server.requests for m in body["messages"])
    assert characters / 5 < int(tokens.replace(",", "")) < characters / 2
    task.write("system-outputs/en-de/Late.txt", ["Neu.", *OUTPUTS["Good"][1:]])
    assert plan()[:4] == ["judge", "12", "1", "2"]


def test_kill_9_costs_only_the_requests_in_flight(task, server):
    texts = [f"Satz {'x' * n}" for n in range(90)]
    task.write("long.txt", texts)
    configure(task, server, concurrency=4)
    server.latency = 0.02
    command = [sys.executable, "-m", "mtrank", "score", "--task=.", "--pair=en-de", "-m", "judge"]
    command += ["--json", "-s", "data/long.txt", "data/long.txt"]
    kills = sorted(random.Random(1).sample(range(5, 150), 4))
    for requests in kills:
        with subprocess.Popen(command, cwd=task.root, stdout=subprocess.DEVNULL) as process:
            while len(server.requests) < requests and process.poll() is None:
                time.sleep(0.001)
            process.kill()
    scores = json.loads(subprocess.check_output(command, cwd=task.root))
    assert scores["data/long.txt"]["judge"] == sum(map(len, texts)) / 90
    sent = Counter(json.dumps(body) for body in server.requests)
    assert len(sent) == 180
    assert sent.total() - 180 <= 4 * len(kills)


def test_two_runs_at_once_buy_nothing_twice(task, server):
    configure(task, server)
    server.latency = 0.3
    command = [sys.executable, "-m", "mtrank", "score", "--task=.", "--pair=en-de", "-m", "judge"]
    command += ["-s", "data/sources/en-de.txt", "data/system-outputs/en-de/Good.txt"]
    runs = [subprocess.Popen(command, cwd=task.root, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("whole", "requests"),
    [(str.upper, 2), (lambda _: "merged", 4), (lambda text: completion(text, finish="length"), 4)],
)
def test_translate_falls_back_to_paragraphs(task, server, whole, requests):
    def script(body):
        text = body["messages"][-1]["content"]
        return whole(text) if "\n\n" in text else text.upper().replace(" ", "\n\n", 1)

    server.script = script
    task.write("documents/en-de.docs", ["news\ta", "news\ta", "news\tb"])
    task.configure(baselines={"Base": {"model": "m", "base_url": server.url}})
    for _ in range(2):
        assert main(["translate", "Base", "--task", str(task.root)]) == 0
    assert lines_of(task.root / "data/system-outputs/en-de/Base.txt") == list(
        map(str.upper, SOURCES)
    )
    assert len(server.requests) == requests
    assert column(task.run_stages(), "organizer")["Base"] == "true"


def test_translate_overwrites_no_submission_unasked(task, server):
    server.script = lambda _: "Text."
    task.configure(baselines={"Good": {"model": "m", "base_url": server.url}})
    assert main(["translate", "Good", "--task", str(task.root)]) == 1
    assert lines_of(task.root / "data/system-outputs/en-de/Good.txt") == OUTPUTS["Good"]
    assert server.requests == []
    assert main(["translate", "Good", "--task", str(task.root), "--overwrite"]) == 0
    assert lines_of(task.root / "data/system-outputs/en-de/Good.txt") == ["Text."] * 3


def test_translate_writes_no_empty_baseline(task, server):
    server.script = lambda _: Fault(400, {"message": "maximum context length is 4096"})
    task.configure(baselines={"Base": {"model": "m", "base_url": server.url}})
    assert main(["translate", "Base", "--task", str(task.root)]) == 1
    assert not list(task.root.rglob("Base.txt"))


def test_refusals_stop_the_python_api_too(task, server):
    server.script = lambda body: "No." if translation_in(body) == "Regen." else by_length(body)
    configure(task, server)
    with pytest.raises(mtrank.MtrankError, match="no judge score for 1 of 3"):
        mtrank.score(OUTPUTS, sources=SOURCES, pair="en-de", metrics="judge", task=task.root)


def test_a_small_judge_beside_a_large_one_has_room_for_its_requests(task, server):
    judge = {"kind": "gemba-da", "base_url": server.url, "output_price": 1}
    define = {
        "a": judge | {"model": "a", "input_price": 0},
        "b": judge | {"model": "b", "input_price": 100},
    }
    task.configure(metrics=["a", "b"], define=define)
    assert len(task.run_stages()) == 3


def test_preview_pays_for_the_new_segments_alone(task, server, capsys):
    configure(task, server, input_price=1, output_price=1)
    task.run_stages()
    new = task.write("../New.txt", ["Ganz neu.", *OUTPUTS["Good"][1:]])
    assert main(["preview", str(new), "--task", str(task.root), "--pair", "en-de"]) == 0
    assert len(server.requests) == 18 + 2
    assert "New" in capsys.readouterr().out


def test_translate_buys_nothing_for_a_name_that_another_file_has(task, server):
    task.write("system-outputs/en-de/Packed.txt.gz", gzip.compress(b"a\nb\nc\n"))
    task.configure(baselines={"Packed": {"model": "m", "base_url": server.url}})
    assert main(["translate", "Packed", "--task", str(task.root), "--overwrite"]) == 1
    assert server.requests == []
