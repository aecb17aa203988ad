"""What stops a run before any metric starts. None of it needs PyTorch."""

import errno
import sys
import venv

import httpx2
import pytest
from huggingface_hub.errors import GatedRepoError, LocalEntryNotFoundError

from mtrank import MtrankError
from mtrank.metrics.trained import hub
from mtrank.runtime import extras
from support import mtrank


def test_every_missing_extra_and_key_is_reported_with_its_command(task, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    venv.create(tmp_path / "bare")
    python = str(tmp_path / "bare/bin/python")
    (tmp_path / "model").mkdir()
    (tmp_path / "model/hparams.yaml").write_text("class_identifier: xcomet_metric")
    task.configure(
        metrics=["chrf++", "xcomet-xl", "gemba-esa-gpt-4.1"],
        define={"xcomet-xl": {"python": python, "model": str(tmp_path / "model")}},
    )
    result = mtrank("run", task.root)
    assert result.returncode == 1
    assert f"Run: {python} -m pip install --editable" in result.stderr
    assert "Run: export OPENAI_API_KEY=" in result.stderr
    assert "Traceback" not in result.stderr
    assert not (task.root / "results/scores").exists()


def test_transformers_5_is_refused(monkeypatch):
    monkeypatch.setattr(extras, "package_version", lambda *_: "5.1.0")
    with pytest.raises(MtrankError, match=r"transformers 5\.1\.0 is too new") as caught:
        extras.require("neural", "metricx-23-xl")
    assert sys.executable in str(caught.value)


def wrapped(inner):
    error = LocalEntryNotFoundError("check your connection")
    error.__cause__ = inner
    return error


REFUSAL = httpx2.Response(403, request=httpx2.Request("GET", "http://127.0.0.1/"))


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (wrapped(OSError(errno.ENOSPC, "full")), "No space left on device"),
        (GatedRepoError("gated", response=REFUSAL), "licence at https://huggingface.co/a/b"),
        (wrapped(ConnectionError("Name or service not known")), "Name or service not known"),
    ],
)
def test_a_failed_download_gives_the_real_cause(monkeypatch, error, said):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(MtrankError, match=said):
        hub.fetch_file("a/b", "config.json", None)


def test_bleurt_asks_for_a_checkpoint(task):
    task.configure(metrics=["bleurt"])
    assert "define: {bleurt: {model: ...}}" in task.error().message
