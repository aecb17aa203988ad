"""What real providers do: models that reason, faults about one text, and full queues."""

import copy
import itertools
import math
import re

import pytest

from llm_server import Fault, by_length, completion, translation_in
from mtrank import MtrankError
from mtrank.files.cache import Store, digest
from mtrank.llm.probe import PROBE
from mtrank.metrics.catalog import find_metric
from support import defined

TEXTS = ["x" * length for length in range(1, 101)]
SCORES = [list(range(1, 101))]
PRICES = {"input_price": 10, "output_price": 100}
both_ways = pytest.mark.parametrize("batch", [False, True], ids=["live", "batch"])


def test_prices_are_the_providers_unless_they_are_set():
    assert find_metric("gemba-esa-gpt-4.1").prices[:3] == (2, 0.5, 8)
    assert find_metric("gemba-esa-command-a").prices[:3] == (2.5, 2.5, 10)
    assert find_metric("gemba-esa-gpt-6.2-sol").prices.output > 0
    assert defined(kind="gemba-da", model="gpt-4.1", **PRICES).prices[:3] == (10, 10, 100)
    for options in ({"model": "unheard-of"}, {"model": "gpt-4.1", "base_url": "https://a.example"}):
        with pytest.raises(MtrankError, match="Set both 'input_price'"):
            defined(kind="gemba-da", **options).cost(1, 1)


def test_a_model_that_reasons_gets_room_and_no_temperature(judge, server):
    options = {"top_p": 0.9, "chat_template_kwargs": {"thinking": False}, "verbosity": "low"}
    measured = judge(["a"], reasoning_effort="low", request_options=options)
    judge(["a"], model="gpt-6.1-terra")
    first, second = ({k: v for k, v in body.items() if k != "messages"} for body in server.requests)
    assert first == {"model": "m", "reasoning_effort": "low", "max_tokens": 8704} | options
    assert second == {"model": "gpt-6.1-terra", "max_tokens": 8704}
    assert "|reasoning_effort:low|options:" in measured.signature
    judge(["a"], model="gpt-6.1-terra", temperature=0)  # as it was cached before
    assert len(server.requests) == 2


@both_ways
def test_a_probe_stops_a_model_that_reasons_past_the_limit(judge, server, batch):
    server.script = lambda body: completion(None, "length", tokens=(400, body["max_tokens"]))
    with pytest.raises(MtrankError, match="raise 'max_tokens'"):
        judge(TEXTS, budget_usd=100, batch=batch, **PRICES)
    assert [body["max_tokens"] for body in server.requests] == [512] * PROBE + [1024, 2048]


def test_it_says_so_too_where_the_budget_allows_no_longer_attempt(judge, server):
    server.script = lambda body: completion(None, "length", tokens=(1, body["max_tokens"]))
    with pytest.raises(MtrankError, match="raise 'max_tokens'"):
        judge(TEXTS, budget_usd=0.7, input_price=0, output_price=100)


@both_ways
def test_a_probe_lets_a_model_pass_that_needs_a_second_attempt(judge, server, batch):
    server.script = lambda body: (
        completion(None, "length") if body["max_tokens"] == 512 else by_length(body)
    )
    assert judge(TEXTS, batch=batch).values.tolist() == SCORES
    assert len(server.requests) == 200
    assert judge(TEXTS, max_tokens=9000).values.tolist() == SCORES  # the second attempts stand
    assert len(server.requests) == 200


@both_ways
@pytest.mark.parametrize("answer", [completion("", "abort"), Fault(422)], ids=["abort", "422"])
def test_a_probe_stops_a_server_that_fails_on_every_real_text(judge, server, answer, batch):
    server.script = lambda body: answer if "x" in translation_in(body) else "90"
    with pytest.raises(MtrankError, match="declined them or broke them off"):
        judge(TEXTS, batch=batch)
    assert len({translation_in(body) for body in server.requests}) == PROBE + 1


def test_request_options_keep_the_types_that_were_written(task, server):
    task.configure(f"""
name: Test
metrics: [j]
define:
  j:
    kind: gemba-da
    model: m
    base_url: {server.url}
    request_options: {{top_p: .9, user: "2027", stop: ["1", no, 2], a: {{b: False, c: null}}}}
""")
    task.run_stages()
    expected = {"top_p": 0.9, "user": "2027", "stop": ["1", "no", 2], "a": {"b": False, "c": None}}
    assert {key: server.requests[0][key] for key in expected} == expected


@both_ways
def test_a_probe_shows_the_real_price_before_the_budget_is_spent(judge, server, batch):
    """Each reply costs $0.10, or half of that in a batch: twenty times the estimate."""
    server.script = lambda body: completion(by_length(body), tokens=(9000, 100))
    real = (100 - PROBE) * 0.1 / (1 + batch)
    with pytest.raises(MtrankError, match=r"A probe has shown .*'sample: 0") as stop:
        judge(TEXTS, budget_usd=2, batch=batch, **PRICES)
    assert float(re.search(r"about \$([\d.]+)", str(stop.value))[1]) == pytest.approx(real, 0.02)
    assert len(server.requests) == PROBE
    assert judge(TEXTS, budget_usd=real * 1.2, batch=batch, **PRICES).values.tolist() == SCORES
    assert len(server.requests) == 100


def test_batches_stay_within_a_budget_that_the_probe_would_pass(judge, server):
    server.script = lambda body: completion(by_length(body), tokens=(9000, 100))
    with pytest.raises(MtrankError, match="has spent"):
        judge(TEXTS, budget_usd=0.32, batch=True, **PRICES)
    assert 0 < 0.05 * len(server.requests) <= 0.32


@both_ways
@pytest.mark.parametrize("status", [498, 422, 500, 400, 403, 413])
def test_one_texts_lasting_error_is_a_missing_score_in_every_run(judge, server, status, batch):
    server.script = lambda body: (
        Fault(status) if len(translation_in(body)) > 85 else by_length(body)
    )
    for _ in range(2):  # the second probe has nothing but those texts
        values = judge(TEXTS, batch=batch).values[0].tolist()
        assert (values[:85], all(map(math.isnan, values[85:]))) == (SCORES[0][:85], True)
    server.script = by_length
    assert judge(TEXTS, batch=batch).values.tolist() == SCORES


def test_such_a_text_is_not_sent_once_more_for_each_attempt(judge, server):
    server.script = lambda body: Fault(422) if translation_in(body) == "x" else "90"
    judge(TEXTS[:3], batch=True)
    assert [translation_in(body) for body in server.requests].count("x") == 2


def test_so_is_an_error_that_a_gateway_sends_as_a_success(judge, server):
    error = {"error": {"code": 403, "message": "flagged"}}
    server.script = lambda body: error if translation_in(body) == "x" else "90"
    assert judge(TEXTS[:2]).values[0].tolist() == pytest.approx([math.nan, 90], nan_ok=True)


def test_the_next_run_asks_for_what_was_broken_off_to_the_end(task, server):
    own = {"kind": "gemba-da", "model": "m", "base_url": server.url}
    task.configure(metrics=["j"], define={"j": own}, max_missing_share=0.5)
    server.script = lambda b: completion("", "abort") if translation_in(b) == "Regen." else "90"
    task.run()
    assert len(task.problems("missing-scores")) == 1
    server.script = lambda _: "90"
    task.run()
    assert task.problems("missing-scores") == []
    assert not list(task.root.rglob("*.unsettled"))


@both_ways
@pytest.mark.parametrize("status", [400, 403, 422, 500])
@pytest.mark.parametrize("size", [1, 100])
def test_the_same_error_for_every_text_stops_the_run(judge, server, status, size, batch):
    server.script = lambda _: Fault(status, {"message": "all is lost"})
    with pytest.raises(MtrankError, match="all is lost"):
        judge(TEXTS[:size], batch=batch)


def test_an_outage_that_passes_costs_no_score(judge, server):
    server.script = lambda body: Fault(500) if 20 < len(server.requests) < 60 else by_length(body)
    assert judge(TEXTS, concurrency=2, attempts=1).values.tolist() == SCORES


@both_ways
@pytest.mark.parametrize("reason", ["abort", "error"])
def test_a_reply_that_was_broken_off_is_asked_for_again(judge, server, reason, batch):
    answers = iter([completion("Sco", reason), "70"])
    server.script = lambda _: next(answers)
    assert judge(["a"], attempts=1, batch=batch).values.item() == 70


@pytest.mark.parametrize(("later", "score", "requests"), [([], 1, 1), (["55"], 55, 0)])
def test_so_is_one_in_an_older_cache(judge, server, tmp_path, later, score, requests):
    judge(["a"])
    [log], messages = tmp_path.glob("cache/**/*.log"), server.requests.pop()["messages"]
    log.unlink()
    with Store(log.parent) as store:
        for attempt, reply in enumerate([completion("", "abort"), *map(completion, later)]):
            key = digest({"model": "m", "temperature": 0.0}, messages, attempt)
            store.put(key, {"response": reply, "max_tokens": 512, "usd": 0})
    assert (judge(["a"]).values.item(), len(server.requests)) == (score, requests)


@both_ways
@pytest.mark.parametrize(
    "usage",
    [
        "none",
        [1],
        {"prompt_tokens": "9", "completion_tokens": -5},
        {"prompt_tokens_details": 3},
        {"prompt_tokens": 0, "completion_tokens": 0},
    ],
)
def test_malformed_usage_loses_no_reply(judge, server, usage, batch):
    server.script = lambda _: completion("70") | {"usage": usage}
    for _ in range(2):
        measured = judge(["a"], batch=batch, **PRICES)
        assert (measured.values.item(), measured.cost_usd > 0, len(server.requests)) == (
            70,
            True,
            1,
        )


@pytest.mark.parametrize("at_once", [False, True], ids=["OpenAI", "Azure"])
def test_a_queue_that_was_full_for_a_while_is_used_whole_again(judge, server, at_once):
    """It refuses nine batches, down to a single request."""
    is_full = itertools.chain([False] + [True] * 9, itertools.repeat(False))
    full, fine = (["failed"], "token_limit_exceeded"), (["completed"], None)
    if at_once:
        fault = Fault(400, {"code": "token_limit_exceeded"})
        server.before_creation = lambda _: fault if next(is_full) else None
    else:
        server.batch_plan = lambda _: copy.deepcopy(full if next(is_full) else fine)
    texts = [f"{number:03}" for number in range(504)]
    assert judge(texts, batch=True).values.tolist() == [[3] * 504]
    assert sum(batch["status"] == "completed" for batch, *_ in server.batches.values()) <= 6
    assert server.deleted == set(server.files)
