import itertools
import socket

import pytest

from llm_server import Fault, by_length, completion
from mtrank import MtrankError

TEXTS = ["x" * length for length in range(1, 41)]
SCORES = [list(range(1, 41))]
PRICES = {"input_price": 10, "output_price": 100}


def test_identical_requests_go_once_and_stay_bought(judge, server):
    server.latency = 0.02
    for _ in range(2):
        assert judge(TEXTS * 2, concurrency=5).values.tolist() == [SCORES[0] * 2]
        assert len(server.requests) == 40
    assert 1 < server.peak <= 5


@pytest.mark.parametrize(
    "fault", [Fault(429), Fault(500), Fault(503), Fault(0), {"not": "a reply"}]
)
def test_passing_faults_cost_no_score(judge, server, fault):
    faults = itertools.cycle([False] * 9 + [True])
    server.script = lambda body: fault if next(faults) else by_length(body)
    assert judge(TEXTS).values.tolist() == SCORES
    assert len(server.requests) == 44


def test_retry_after_is_obeyed(judge, server):
    answers = iter([Fault(429, headers={"retry-after-ms": "400"}), "50"])
    server.script = lambda _: next(answers)
    judge(["a"])
    assert server.times[1] - server.times[0] >= 0.4


@pytest.mark.parametrize("limit", [{"requests_per_minute": 3000}, {"tokens_per_minute": 1_230_000}])
def test_limits_space_the_requests(judge, server, limit):
    """Both limits allow 50 a second, at 410 tokens a request."""
    judge(TEXTS, concurrency=2, **limit)
    assert server.times[-1] - server.times[0] >= 35 / 50


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (Fault(401, {"message": "Wrong key: secret-key, or sec*****key"}), "bad-key"),
        (Fault(404, {"code": "model_not_found"}), "unknown-model"),
        (Fault(429, {"type": "insufficient_quota"}), "no-funds"),
        (Fault(429, {"code": "project_spend_limit_exceeded"}), "no-funds"),
        (Fault(400, {"message": "Unsupported value: temperature"}), "bad-request"),
    ],
)
def test_a_lasting_fault_stops_at_once(judge, server, monkeypatch, fault, code):
    monkeypatch.setenv("MY_KEY", "secret-key\n")
    server.script = lambda _: fault
    with pytest.raises(MtrankError) as caught:
        judge(TEXTS, api_key_env="MY_KEY", **PRICES)
    assert [problem.code for problem in caught.value.problems] == [code]
    assert "sec" not in str(caught.value)
    assert len(server.requests) == 1


def test_replies_under_way_are_kept_when_a_run_stops(judge, server):
    server.latency = 0.1
    server.script = lambda body: Fault(401) if len(server.requests) == 20 else by_length(body)
    with pytest.raises(MtrankError):
        judge(TEXTS, concurrency=8)
    assert judge(TEXTS).values.tolist() == SCORES
    assert len(server.requests) == 41


def test_an_absent_server_is_named(judge):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(MtrankError, match="Check 'base_url'"):
            judge(["a"], base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")


def test_openais_key_goes_to_no_other_server(judge, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret")
    judge(["a"])
    assert "secret" not in str(server.headers)


def test_azure(judge, server, monkeypatch):
    monkeypatch.setenv("AZURE_KEY", "secret")
    judge(["a"], base_url=server.url.removesuffix("/v1"), api_version="1", api_key_env="AZURE_KEY")
    assert server.paths == ["/openai/deployments/m/chat/completions?api-version=1"]
    assert server.headers[0]["api-key"] == "secret"


def test_a_run_above_its_budget_does_not_start(judge, server):
    with pytest.raises(MtrankError, match="raise 'budget_usd'"):
        judge(TEXTS, budget_usd=0.01, **PRICES)
    assert server.requests == []


def test_real_spending_stops_within_the_budget_and_nothing_is_lost(judge, server):
    """Each reply costs $0.10, far above the estimate, so not even the probe fits."""
    server.script = lambda body: completion(by_length(body), tokens=(9000, 100))
    with pytest.raises(MtrankError, match=r"has spent \$1\.00 of its \$1\.05"):
        judge(TEXTS, budget_usd=1.05, **PRICES)
    assert len(server.requests) == 10
    measured = judge(TEXTS, budget_usd=3.5, **PRICES)
    assert (measured.cost_usd, len(server.requests)) == (4.0, 40)


def test_cached_input_is_billed_at_its_own_price(judge, server):
    reply = completion("1", tokens=(1000, 0))
    reply["usage"]["prompt_tokens_details"] = {"cached_tokens": 600}
    server.script = lambda _: reply
    assert judge(["a"], cached_input_price=1, **PRICES).cost_usd == pytest.approx(0.0046)


def test_timeouts_count_against_the_budget(judge, server):
    """A request could cost $0.06, so the budget has room for two."""
    server.latency = 0.5
    with pytest.raises(MtrankError, match="has spent"):
        judge(["a"], budget_usd=0.15, timeout_s=0.1, **PRICES)
    assert len(server.requests) == 2


def test_a_wait_of_a_day_stops_the_run(judge, server):
    server.script = lambda _: Fault(503, headers={"retry-after": "86400"})
    with pytest.raises(MtrankError, match="Run again later"):
        judge(["a"])
