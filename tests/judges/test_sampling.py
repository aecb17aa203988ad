"""`sample`: which segments are bought, and what the results say of it."""

import json
import re

import numpy as np
import pytest

from llm_server import completion, translation_in
from mtrank.metrics.sampling import unsampled
from mtrank.metrics.summary import sharpen, summarize
from mtrank.model.board import Board
from mtrank.model.segments import Segments
from rank.fields import by_name, documents, rank
from support import Task, column, defined, read_tsv

SIZE = 40


def chosen(segments, sources=None, **options):
    metric = defined(kind="comet-22", **options)
    return sorted({*range(len(segments))} - {*unsampled(metric, "en-de", segments, sources)})


def test_samples_are_nested_even_and_fair_to_every_segment():
    segments, counts = documents([32, 16, 8, 8], ["news", "talk"]), np.zeros(64)
    for seed in range(400):
        tenth, quarter = (chosen(segments, sample=share, sample_seed=seed) for share in (0.1, 0.25))
        assert {*tenth} < {*quarter}
        assert np.histogram(quarter, [0, 32, 48, 56, 64])[0].tolist() == [8, 4, 2, 2]
        counts[tenth] += 1
    assert counts / 400 == pytest.approx(7 / 64, abs=0.055)


def test_without_documents_they_are_spread_over_lengths():
    sources = ["x" * (500 if at % 4 == 0 else 10) for at in range(64)]
    assert sum(at % 4 == 0 for at in chosen(Segments.unlabelled(64), sources, sample=0.25)) == 4


def test_offsets_keep_two_judges_apart():
    one, other = (chosen(documents([5] * 20), sample=0.25, sample_offset=at) for at in (0, 0.5))
    assert not {*one} & {*other}


@pytest.mark.parametrize(
    "options", [{"kind": "bleu", "sample": 0.5}, {"kind": "comet-22", "sample": 25}]
)
def test_what_cannot_be_sampled_is_refused(options):
    with pytest.raises(ValueError, match="'sample'"):
        defined(**options)


def simulate(sizes, seed, quality):
    """The judge sees true quality. The trained metric does too, but s02 was tuned on it."""
    normal = np.random.default_rng(seed).normal
    by_document = quality[:, None] + normal(size=len(sizes)) + normal(0, 0.5, (6, len(sizes)))
    truth = np.repeat(by_document, sizes, axis=1) + normal(size=(6, sum(sizes)))
    trained = truth + normal(0, 0.5, truth.shape) + 2 * (np.arange(6) == 2)[:, None]
    scores = {"comet-22": trained, "bleurt": truth + normal(size=truth.shape)}
    define = {"bleurt": {"sample": 0.125, "sample_seed": seed}}
    return by_name(rank(scores, documents(sizes), define=define))


@pytest.mark.parametrize(
    "sizes", [[4] * 100, [43, 42] + [7] * 14 + [10] * 9 + [1] * 62], ids=["even", "WMT25"]
)
def test_estimates_are_unbiased_and_their_intervals_cover(sizes):
    """`-s` prints the rates."""
    quality = np.array([3, 2, 0.5, 1.5, 1.5, -1])
    tasks = [simulate(sizes, seed, quality) for seed in range(400)]
    gaps = [rows[2].scores["bleurt"] - rows[1].scores["bleurt"] for rows in tasks]
    assert np.mean(gaps) == pytest.approx(-1.5, abs=3 * np.std(gaps) / 20)

    def coverage(intervals, truth):
        return np.mean((intervals[..., 0] <= truth) & (truth <= intervals[..., 1]))

    truth = [
        row.autorank
        for row in by_name(
            rank({"comet-22": quality + 2 * (np.arange(6) == 2), "bleurt": quality}, documents([1]))
        )
    ]
    ranks = coverage(
        np.array([[r.certainty.interval for r in t[1:-1]] for t in tasks]), np.array(truth[1:-1])
    )
    scores = coverage(
        np.array([[r.by_metric["bleurt"].interval for r in t] for t in tasks]), quality
    )
    false = np.mean(["s04" in t[3].certainty.beats or "s03" in t[4].certainty.beats for t in tasks])
    print(f"\nAutoRank {ranks:.1%}, the sampled metric {scores:.1%}, false wins {false:.1%}")
    assert 0.93 < min(ranks, scores) <= max(ranks, scores) < 0.985
    assert false < 0.05 + 2 * (0.05 * 0.95 / 400) ** 0.5


def test_whole_metrics_sharpen_the_estimate():
    normal, errors = np.random.default_rng(0).normal, {True: [], False: []}
    for seed in range(30):
        truth = normal(size=(6, 200))
        for is_guided in errors:
            guide = truth + normal(0, 0.3, truth.shape) if is_guided else truth.mean(axis=1)
            define = {"bleurt": {"sample": 0.1, "sample_seed": seed}}
            rows = by_name(
                rank({"comet-22": guide, "bleurt": truth}, documents([1] * 200), define=define)
            )
            errors[is_guided] += list([row.scores["bleurt"] for row in rows] - truth.mean(axis=1))
    assert np.std(errors[True]) < 0.5 * np.std(errors[False])


@pytest.fixture
def judged(tmp_path, server):
    task = Task(tmp_path / "task")
    task.write("sources/en-de.txt", [f"Sentence {at}." for at in range(SIZE)])
    task.write("references/en-de.txt", [f"Satz {at}." for at in range(SIZE)])
    task.write("documents/en-de.docs", [f"{'ab'[at < 20]}\t{at // 4}" for at in range(SIZE)])
    for length, name in enumerate(["A", "B", "C"], 1):
        task.write(
            f"system-outputs/en-de/{name}.txt", [f"{at:02} {'Satz' * length}" for at in range(SIZE)]
        )

    def configure(share, **settings):
        judge = {"kind": "gemba-da", "model": "m", "base_url": server.url, "sample": share}
        prices = {"input_price": 10, "output_price": 0}
        task.configure(metrics=["chrf++", "j"], define={"j": judge | prices}, **settings)
        return task

    return configure


def test_a_larger_share_and_a_late_system_buy_only_what_is_new(judged, server, call):
    def bought():
        numbers = [translation_in(body)[:2] for body in server.requests]
        server.requests.clear()
        return len(numbers), set(numbers)

    judged(0.25).run_stages()
    count, quarter = bought()
    assert (count, len(quarter)) == (30, 10)
    task = judged(0.5)
    task.run_stages()
    count, more = bought()
    assert (count, quarter & more) == (30, set())
    late = task.write("../Late.txt", [f"{at:02} neu" for at in range(SIZE)])
    assert re.search(r"would rank.*\n.*j \(est\.\)", call("preview", late, "--task", task.root)[1])
    assert bought() == (20, quarter | more)
    task.write("system-outputs/en-de/Late.txt", late.read_bytes())
    task.run_stages()
    assert bought()[0] == 0


def test_estimates_are_marked_and_nothing_is_missing(judged):
    task = judged(0.25, site={"publish_text": True})
    rows = [
        f"{name},{at},{30 + at + 9 * n}"
        for n, name in enumerate("ABC")
        for at in range(1, SIZE + 1)
    ]
    task.write("human/a.csv", ["system,segment,score", *rows])
    rows = task.run_stages()
    assert {s: float(x) for s, x in column(rows, "j").items()} == pytest.approx(
        {"A": 7, "B": 11, "C": 15}
    )
    assert ({row["estimated"] for row in rows}, task.problems("missing-scores")) == ({"j"}, [])
    assert "j (est.) ↑" in task.table()[0]
    assert "Estimated from 10 of the 40 segments" in task.text()
    assert "(est.)" in (task.root / "site/downloads/en-de.tex").read_text()
    pair = json.loads((task.root / "site/downloads/leaderboard.json").read_text())["pairs"]["en-de"]
    assert pair["signatures"]["j"].endswith("|estimate:10/40|sample:0.25|seed:1")
    assert "Estimates" in task.text("method.html")
    for path in ("results/overall.tsv", "site/downloads/overall.tsv"):
        assert {row["estimated"] for row in read_tsv(task.root / path)} == {"j"}


def test_the_plan_compares_shares_and_a_stopped_run_names_one_that_fits(judged, server, call):
    task = judged(1, budget_usd=0.2)
    server.script = lambda body: completion("70", tokens=(len(str(body["messages"])) // 4, 2))
    lines = call("plan", task.root)[1].partition("With 'sample' for j:\n")[2].splitlines()
    table = [line.split() for line in lines[1:6]]
    assert [row[:2] for row in table[:3]] == [["1", "120"], ["0.5", "60"], ["0.25", "30"]]
    widenings = [int(row[-1].strip("+%")) for row in table]
    assert widenings[0] == 0 < widenings[1] < widenings[2]
    share = float(re.search(r"give j 'sample: ([\d.]+)'", task.error().cure)[1])
    assert len(judged(share, budget_usd=0.2).run_stages()) == 3
    assert 30 < len(server.requests) < 120


def test_the_plan_counts_every_pair_whatever_its_own_share(judged, call):
    task = judged(1, pairs={"en-de": {"define": {"j": {"sample": 0.5}}}})
    task.add_pair("en-fr")
    whole = call("plan", task.root)[1].partition("With 'sample' for j:\n")[2].splitlines()[1]
    assert whole.split()[:2] == ["1", str(3 * SIZE + 9)]


def test_the_share_that_is_named_leaves_room_for_the_last_request(server, judged):
    own = {"kind": "gemba-da", "model": "m", "base_url": server.url, "max_tokens": 200}
    own |= {"input_price": 0, "output_price": 1000}  # $0.003 a reply, and $0.20 are held for it
    server.script = lambda _: completion("70", tokens=(9, 3))
    task = judged(1)
    task.configure(metrics=["j"], define={"j": own}, budget_usd=0.3)
    share = float(re.search(r"'sample: ([\d.]+)'", task.error().cure)[1])
    task.configure(metrics=["j"], define={"j": own | {"sample": share}}, budget_usd=0.3)
    assert len(task.run_stages()) == 3


def test_verify_scores_all_that_it_draws(judged, server, call):
    task, server.script = judged(0.25), lambda _: "70"
    rows = [f"en-de,{system},{at + 1},70" for system in "ABC" for at in range(SIZE)]
    task.write("scores/a.csv", ["pair,system,segment,j", *rows])
    status, said = call("verify", task.root, "-m", "j")
    assert (status, "nan" in said) == (0, False)


def test_no_estimate_leaves_the_metrics_range():
    random, metric = np.random.default_rng(0), defined(kind="gemba-da", model="m")
    guide = random.uniform(0, 100, (8, SIZE))
    guide[0] = [50] * 10 + [100] * 30  # far better outside the sample
    given = np.vstack([np.full(SIZE, 100.0), guide[1:]])
    scores = summarize(metric, Board("en-de"), "", [*"ABCDEFGH"], given, (), range(10, SIZE))
    found = sharpen(metric, scores, [guide])
    assert (found.by_system["A"], found.terms[0].mean()) == (100, pytest.approx(100))


def test_imported_scores_can_be_sampled_and_need_only_the_sample(judged):
    task, segments = (
        judged(1),
        Segments(["b"] * 20 + ["a"] * 20, [str(at // 4) for at in range(SIZE)]),
    )
    sources = [f"Sentence {at}." for at in range(SIZE)]
    wanted = chosen(segments, sources, sample=0.25, sample_offset=0)
    rows = [
        f"en-de,{s},{at + 1},{0.5 if at in wanted else ''}" for s in "ABC" for at in range(SIZE)
    ]
    task.write("scores/a.csv", ["pair,system,segment,comet-22", *rows])
    task.configure(metrics=["comet-22"], define={"comet-22": {"sample": 0.25, "sample_offset": 0}})
    assert {(row["comet-22"], row["estimated"]) for row in task.run_stages()} == {
        ("0.5", "comet-22")
    }
