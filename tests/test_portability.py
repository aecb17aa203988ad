"""What must hold on other machines than this one."""

import ast
import errno
import io
import os
import re
import subprocess
import sys
import tarfile
import tomllib
from importlib.metadata import packages_distributions

import pytest

from llm_server import Server
from mtrank import MtrankError
from mtrank.files.archives import unpack
from mtrank.runtime.package import PACKAGE
from support import REPOSITORY


@pytest.mark.parametrize("command", ["check", "score"])
def test_participants_commands_need_no_fcntl(task, command):
    program = "import sys; sys.modules['fcntl'] = None; from mtrank.cli import main; exit(main())"
    options = ["-m", "chrf++", "-r", "data/references/en-de.refA.txt"] * (command == "score")
    arguments = [command, "--pair=en-de", *options, "data/system-outputs/en-de/Good.txt"]
    result = subprocess.run(
        [sys.executable, "-c", program, *arguments], cwd=task.root, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "Good" in result.stdout


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_judge_runs_on_a_filesystem_without_locks(task, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", refuse)
    with Server() as server:
        judge = {"kind": "gemba-da", "model": "m", "base_url": server.url}
        task.configure(metrics=["judge"], define={"judge": judge})
        assert len(task.run_stages()) == 3
    assert len(server.requests) == 9


def test_every_imported_package_is_declared():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [lines for name, lines in project["optional-dependencies"].items() if name != "dev"]
    declared = {
        re.match(r"[\w-]+", x)[0] for own in (project["dependencies"], *extras) for x in own
    }
    imported = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add(getattr(node, "module", node.names[0].name).partition(".")[0])
    assert "fcntl" not in imported
    providers = packages_distributions() | {"comet": ["unbabel-comet"]}
    for name in imported - sys.stdlib_module_names - {"mtrank"}:
        assert providers.get(name, [name])[0].lower().replace("_", "-") in declared


@pytest.mark.parametrize("name", ["../outside.txt", "a/../../outside.txt"])
def test_an_archive_stays_in_its_folder(tmp_path, name):
    with tarfile.open(tmp_path / "release.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    with pytest.raises(MtrankError, match="outside its folder"):
        unpack(tmp_path / "release.tar", tmp_path / "folder")
    assert not (tmp_path / "outside.txt").exists()
