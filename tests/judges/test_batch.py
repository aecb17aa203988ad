import copy

import pytest

from llm_server import Fault, by_length
from mtrank import MtrankError
from mtrank.llm import batch

TEXTS = ["x" * length for length in range(1, 11)]
SCORES = [list(range(1, 11))]


def sizes(server):
    return [len(rows) for _, _, rows, _ in server.batches.values()]


def test_esa_takes_two_rounds_at_half_price(judge, server):
    measured = judge(TEXTS * 2, kind="gemba-esa", batch=True, input_price=10, output_price=100)
    assert measured.values.tolist() == [SCORES[0] * 2]
    assert sizes(server) == [10, 10]
    assert measured.cost_usd == pytest.approx(20 * 0.005 / 2)
    assert server.paths == []


@pytest.mark.parametrize(("limit", "value"), [("MAX_REQUESTS", 4), ("MAX_BYTES", 6000)])
def test_size_limits(judge, server, monkeypatch, limit, value):
    monkeypatch.setattr(batch, limit, value)
    assert judge(TEXTS, batch=True).values.tolist() == SCORES
    assert sizes(server) == [4, 4, 2]


def test_expired_and_failed_rows_are_redone(judge, server):
    plans = iter([(["in_progress", "expired"], 6), (["completed"], None), (["completed"], None)])
    server.batch_plan = lambda _: next(plans)
    server.script = lambda body: Fault(500) if len(server.requests) == 8 else by_length(body)
    assert judge(TEXTS, batch=True).values.tolist() == SCORES
    assert sizes(server) == [10, 4, 1]


def test_a_full_queue_makes_the_batches_smaller(judge, server):
    full, fine = (["failed"], "token_limit_exceeded"), (["completed"], None)
    server.batch_plan = lambda rows: copy.deepcopy(full if len(rows) > 5 else fine)
    assert judge(TEXTS, batch=True).values.tolist() == SCORES
    assert sizes(server) == [10, 5, 5]


@pytest.mark.parametrize(
    ("states", "done", "said", "batches"),
    [(["failed"], "invalid_model", "invalid_model", 1), (["expired"], 0, "batch_expired", 3)],
)
def test_batches_that_get_nowhere_stop_the_run(judge, server, states, done, said, batches):
    server.batch_plan = lambda _: (list(states), done)
    with pytest.raises(MtrankError, match=said):
        judge(TEXTS, batch=True)
    assert len(server.batches) == batches


def test_a_cancelled_batch_keeps_its_finished_rows(judge, server):
    server.batch_plan = lambda _: (["cancelling", "cancelled"], 7)
    with pytest.raises(MtrankError, match="cancelled"):
        judge(TEXTS, batch=True)
    assert judge(TEXTS).values.tolist() == SCORES
    assert len(server.requests) == 10


def test_a_creation_whose_answer_is_lost_is_not_repeated(judge, server):
    server.after_creation = lambda: Fault(0)
    assert judge(TEXTS, batch=True).values.tolist() == SCORES
    assert sizes(server) == [10]


@pytest.fixture
def open_batch(judge, monkeypatch):
    async def die(*_):
        raise SystemError

    with monkeypatch.context() as patch:
        patch.setattr(batch.BatchRun, "_find", die)
        with pytest.raises(SystemError):
            judge(TEXTS, batch=True)


@pytest.mark.parametrize("still_batch", [True, False])
def test_a_restart_submits_nothing_again(judge, server, open_batch, still_batch):
    assert judge(TEXTS, batch=still_batch).values.tolist() == SCORES
    assert (sizes(server), len(server.requests)) == ([10], 10)


@pytest.mark.parametrize("line", [0, 1])
def test_a_damaged_line_of_the_journal_loses_no_batch(judge, server, open_batch, tmp_path, line):
    [journal] = tmp_path.glob("cache/**/batches-*/*.log")
    lines = journal.read_bytes().splitlines(keepends=True)
    lines[line] = b"?" + lines[line]
    journal.write_bytes(b"".join(lines))
    assert judge(TEXTS, batch=True).values.tolist() == SCORES
    assert sizes(server) == [10]


def test_an_open_batch_is_not_bought_again_at_another_address(judge, server, open_batch):
    with pytest.raises(MtrankError, match="another 'base_url'"):
        judge(TEXTS, batch=True, base_url=server.url.replace("127.0.0.1", "localhost"))
    assert sizes(server) == [10]


def test_rows_that_are_torn_or_no_completions_are_redone(judge, server, monkeypatch):
    server.script = lambda body: {"error": "busy"} if len(server.requests) == 5 else by_length(body)
    keep = server._keep
    monkeypatch.setattr(
        server, "_keep", lambda rows: keep(rows[:-5] if b'"busy"' in rows else rows)
    )
    assert judge(TEXTS, batch=True, attempts=1).values.tolist() == SCORES
    assert sizes(server) == [10, 2]


def test_a_batch_that_is_listed_late_is_not_bought_twice(judge, server):
    def hide_for_a_while():
        hidden, server.batches = server.batches, {}
        server.loop.call_later(0.3, server.batches.update, hidden)
        return Fault(504)

    server.after_creation = hide_for_a_while
    assert judge(TEXTS, batch=True).values.tolist() == SCORES
    assert len([content for content in server.files.values() if b'"messages"' in content]) == 1
