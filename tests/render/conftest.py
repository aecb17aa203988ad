import shutil

import pytest

from mtrank.files import layout
from render.chromium import Visitor
from support import REPOSITORY, Task, mtrank


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo task, with its text published."""
    task = Task(tmp_path_factory.mktemp("demo"))
    shutil.copytree(REPOSITORY / layout.DATA, task.root / layout.DATA)
    task.configure((REPOSITORY / layout.CONFIG).read_text() + "site: {publish_text: true}\n")
    task.run_stages()
    return task


@pytest.fixture(scope="session")
def wmt25(public_data, tmp_path_factory):
    task = Task(tmp_path_factory.mktemp("wmt25"))
    result = mtrank("import", "wmt25", task.root, "--source", public_data)
    assert result.returncode == 0, result.stderr
    task.run_stages()
    return task


# Playwright keeps an event loop running, which must not outlive the module.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page. A console message, or a failed or outside request, fails the test."""
    visitor = Visitor(browser)
    yield visitor.open
    assert visitor.leave() == []
