import pytest

from support import Task


@pytest.fixture
def inbox(tmp_path):
    """Writes files outside the task, as `Task.write` does."""
    return Task(tmp_path / "inbox").write


@pytest.fixture
def add(call, task):
    return lambda *arguments: call("add", *arguments, "--task", task.root)
