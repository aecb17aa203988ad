import pytest

from llm_server import Server
from mtrank.llm import batch, live
from mtrank.model.corpus import Corpus
from support import defined, measure


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(live, "FIRST_BACKOFF_S", 0.001)
    monkeypatch.setattr(batch, "FIRST_POLL_S", 0.001)
    with Server() as running:
        yield running


@pytest.fixture
def judge(server, tmp_path):
    """Judges some translations, with gemba-da by default."""

    def run(translations, budget_usd=1.0, pair="en-de", **options):
        metric = defined(**{"kind": "gemba-da", "model": "m", "base_url": server.url} | options)
        corpus = Corpus.loose(
            pair, ["The source."] * len(translations), {}, {"S": list(translations)}
        )
        return measure(metric, corpus, tmp_path / "cache", budget_usd=budget_usd)

    return run
