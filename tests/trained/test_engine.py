import json
import os
import sys
from dataclasses import replace
from threading import Thread

import numpy as np
import pytest

from mtrank.metrics.trained.comet import Comet
from mtrank.model.board import Board
from mtrank.model.work import Job
from mtrank.runtime import extras
from support import OUTPUTS, REFERENCE, column, defined, measure, mtrank


@pytest.fixture
def metric(comet):
    return defined(kind="comet", model=str(comet("xcomet")))


@pytest.fixture
def spy(monkeypatch):
    """Records loads and batches. `fail` can raise in a batch's place."""

    class Spy:
        loads, batches, fail = 0, [], staticmethod(lambda items: None)

    load = Comet.load

    def spying_load(self, revision):
        Spy.loads += 1
        scorer = load(self, revision)
        score = scorer.score

        def spying_score(items):
            Spy.fail(items)
            Spy.batches.append(items)
            return score(items)

        scorer.score = spying_score
        return scorer

    monkeypatch.setattr(Comet, "load", spying_load)
    Spy.items = staticmethod(lambda: [item for batch in Spy.batches for item in batch])
    return Spy


def test_each_input_is_scored_once_and_the_model_loads_once(metric, wmt, spy, tmp_path):
    twins = replace(wmt, translations=wmt.translations | {"Twin": wmt.translations["GPT-4"]})
    progress = []
    job = Job(cache=tmp_path, advance=progress.append)
    first, _ = metric.measure_all([twins, replace(wmt.select(range(2)), board=Board("en-nl"))], job)
    assert (spy.loads, len(spy.items()), sum(progress)) == (1, wmt.size + 4, twins.size + 4)

    assert (measure(metric, twins, tmp_path).values == first.values).all()
    assert spy.loads == 1

    late = replace(wmt, translations={"Late": ["Neu.", *wmt.translations["GPT-4"][1:]]})
    assert metric.estimate([late], tmp_path).segments == 1
    measure(metric, late, tmp_path)
    assert [item.translation for item in spy.batches[-1]] == ["Neu."]


def test_batch_size_and_order_change_no_score(metric, wmt, tmp_path):
    usual = measure(metric, wmt, tmp_path / "a").values
    for tokens in (1, 100_000):
        backwards = wmt.select(range(wmt.segment_count)[::-1])
        other = measure(replace(metric, batch_tokens=tokens), backwards, tmp_path / str(tokens))
        np.testing.assert_allclose(other.values[:, ::-1], usual, rtol=0, atol=1e-5)


def test_running_out_of_memory_shrinks_the_batch(metric, wmt, spy, tmp_path):
    import torch

    expected, failures = measure(metric, wmt, tmp_path / "a").values, []

    def fail(items):
        if len(items) > 3:
            failures.append(len(items))
            raise torch.OutOfMemoryError

    spy.fail = fail
    ours = measure(replace(metric, batch_tokens=2000), wmt, tmp_path / "b").values
    assert failures
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-5)


def test_a_crash_keeps_the_finished_batches(metric, wmt, spy, tmp_path):
    def fail(_):
        if len(spy.batches) == 3:
            raise KeyboardInterrupt

    spy.fail = fail
    with pytest.raises(KeyboardInterrupt):
        measure(metric, wmt, tmp_path)
    assert metric.estimate([wmt], tmp_path).segments == wmt.size - len(spy.items())


def test_a_new_library_or_checkpoint_retires_the_cache(metric, wmt, tmp_path, monkeypatch):
    corpus = wmt.select([0])
    measure(metric, corpus, tmp_path)
    assert metric.estimate([corpus], tmp_path).segments == 0
    with monkeypatch.context() as patch:
        patch.setattr(extras, "package_version", lambda *_: "99")
        assert metric.estimate([corpus], tmp_path).segments == 2
    os.utime(f"{metric.model}/checkpoints/model.ckpt", (1, 1))
    assert metric.estimate([corpus], tmp_path).segments == 2


def test_several_references_are_averaged(metric, wmt, tmp_path):
    corpus = wmt.select(range(3))
    references = {"A": corpus.references["refA"], "B": corpus.translations["CycleL"]}
    both, *each = (
        measure(metric, replace(corpus, references={n: references[n] for n in names}), tmp_path)
        for names in ("AB", "A", "B")
    )
    np.testing.assert_allclose(both.values, (each[0].values + each[1].values) / 2)


def test_each_job_takes_a_gpu_of_its_own(tmp_path, monkeypatch):
    from mtrank.metrics.trained.devices import wait_for_one

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (first, lock), (second, _held) = (wait_for_one(["a", "b"], Job()) for _ in range(2))
    assert (first, second) == (0, 1)
    got = []
    third = Thread(target=lambda: got.append(wait_for_one(["a", "b"], Job())[0]))
    third.start()
    third.join(0.2)
    assert got == []
    lock.release()
    third.join()
    assert got == [0]


def test_jobs_share_a_metric_under_another_interpreter(metric, task, tmp_path):
    python = tmp_path / "other python"
    python.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    options = {"kind": "comet", "model": metric.model}
    task.configure(metrics=["mine"], define={"mine": options}, cache="reference")
    expected = column(task.run_stages(), "mine")
    task.configure(metrics=["mine"], define={"mine": options | {"jobs": 2, "python": str(python)}})
    task.run()
    for system, score in column(task.leaderboard(), "mine").items():
        assert float(score) == pytest.approx(float(expected[system]), abs=1e-5)
    assert (tmp_path / "calls").read_text().count("--parts 2") == 2
    assert (task.root / "results/scores/mine/en-de.spans.json").exists()
    assert str(tmp_path) not in task.text()

    files = ["-s", "data/sources/en-de.txt", "-r", "data/references/en-de.refA.txt", "data/new.txt"]
    task.write("new.txt", [REFERENCE[1], *OUTPUTS["Good"][1:]])
    scored = mtrank(
        "score", "-m", "mine", "--pair=en-de", "--task=.", "--json", *files, cwd=task.root
    )
    assert json.loads(scored.stdout)["data/new.txt"]["mine"] != float(expected["Good"])
    assert "launch.py fill" in (tmp_path / "calls").read_text()


def test_verify_compares_with_imported_scores(seeded, comet, task, capsys):
    from mtrank.cli import main
    from support import SOURCES

    task.configure(metrics=["xcomet-xl"], define={"xcomet-xl": {"model": str(comet("xcomet"))}})
    keys = [(system, index) for system in OUTPUTS for index in range(3)]
    samples = [{"src": SOURCES[i], "mt": OUTPUTS[s][i], "ref": REFERENCE[i]} for s, i in keys]
    released = seeded.comet_predict(comet("xcomet"), samples).scores
    for error, status in ((0, 0), (0.01, 1)):
        rows = [f"en-de,{s},{i + 1},{x + error}" for (s, i), x in zip(keys, released, strict=True)]
        task.write("scores/released.csv", ["pair,system,segment,xcomet-xl", *rows])
        assert main(["verify", str(task.root), "-m", "xcomet-xl", "--sample", "5"]) == status
    assert "The scores differ in en-de" in capsys.readouterr().err
