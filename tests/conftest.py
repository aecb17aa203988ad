import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from hypothesis import settings

from mtrank.cli import main
from mtrank.files import archives
from support import Task

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture
def task(tmp_path):
    """A small valid task: one pair, one reference, and the systems Good, Fair and Poor."""
    return Task.small(tmp_path / "task")


@pytest.fixture
def call(capsys):
    """Runs a command in this process, and gives its status and all that it printed."""

    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, "".join(capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def public_data():
    if not (folder := os.environ.get("MTRANK_TEST_DATA")):
        pytest.skip("MTRANK_TEST_DATA does not name the folder of public WMT data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def unpacked(public_data, tmp_path_factory):
    """Gives the folder of a release, by the name of its archive."""
    folder = tmp_path_factory.mktemp("releases")

    def unpack(name):
        if not (folder / name).exists():
            archives.unpack(public_data / f"{name}.tar.xz", folder)
        return folder / name

    return unpack


@pytest.fixture
def file_server():
    """Serves a folder on loopback, and gives its address."""
    servers = []

    def serve(folder):
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
