"""The example in docs/plugins.md is installed, and used."""

import os
import re
import subprocess
import sys

import pytest

from support import OUTPUTS, REFERENCE, REPOSITORY, column, mtrank


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    project, target = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("packages")
    manual = (REPOSITORY / "docs/plugins.md").read_text("utf-8")
    for name, content in re.findall(r"`(\S+)`:\n\n```(?:toml|python)\n(.*?)```", manual, re.DOTALL):
        (project / name).write_text(content, "utf-8")
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "-t", target, project], check=True
    )
    return target


def offer(folder, package, entry_points):
    (record := folder / f"{package}-1.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[mtrank.metrics]\n{entry_points}\n")


def environment(*folders):
    paths = [*map(str, folders), *filter(None, [os.environ.get("PYTHONPATH")])]
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def test_the_example_ranks_a_task_and_takes_options(task, installed):
    variant = {"cased": {"kind": "word-recall", "lowercase": False}}
    task.configure(metrics=["word-recall"], extra_metrics=["cased"], define=variant)
    result = mtrank("run", task.root, env=environment(installed))
    assert result.returncode == 0, result.stderr
    for name, fold in (("word-recall", str.lower), ("cased", str)):
        pairs = zip(map(fold, OUTPUTS["Poor"]), map(fold, REFERENCE), strict=True)
        shares = [sum(w in t.split() for w in r.split()) / len(r.split()) for t, r in pairs]
        assert float(column(task.leaderboard(), name)["Poor"]) == pytest.approx(
            100 * sum(shares) / 3
        )
    assert "cased|lowercase:False|version:1.0" in task.text()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("word-recal", "Did you mean 'word-recall'?"),
        ("broken", "'broken' of faulty cannot be loaded: ModuleNotFoundError"),
        ("odd", "is no instance of Metric"),
    ],
)
def test_a_fault_is_explained(task, installed, tmp_path, name, words):
    offer(tmp_path, "faulty", "broken = absent:X\nodd = os:sep")
    task.configure(metrics=[name])
    result = mtrank("plan", task.root, env=environment(installed, tmp_path))
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_autorank_knows_the_direction_of_another_package_s_metric(tmp_path):
    offer(tmp_path, "errors", "errors = errors:METRIC")
    (tmp_path / "errors.py").write_text(
        "from mtrank.metrics.lexical.ter import Ter\nMETRIC = Ter(id='errors', label='Errors')\n"
    )
    program = "import mtrank, pandas\n"
    program += "print(*mtrank.autorank(pandas.DataFrame({'errors': {'many': 9, 'few': 1}})).index)"
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment(tmp_path))
    assert printed.split() == [b"few", b"many"]


def test_a_plugin_scores_whole_documents_in_every_job(task, tmp_path):
    (tmp_path / "sizes.py").write_text(
        "import numpy as np\n"
        "from mtrank.metrics.base import Measurement, Metric\n"
        "class Sizes(Metric):\n"
        "    def settings(self): return {}\n"
        "    def job_count(self): return 2\n"
        "    def measure(self, corpus, job):\n"
        "        names = corpus.segments.documents\n"
        "        print(*corpus.segments.domains, *names, file=open('seen.txt', 'a'))\n"
        "        sizes = [float(names.count(name)) for name in names]\n"
        "        return Measurement(np.array([sizes] * len(corpus.translations)), 'sizes')\n"
        "METRIC = Sizes(id='sizes', label='Sizes')\n"
    )
    offer(tmp_path, "sizes", "sizes = sizes:METRIC")
    task.write("documents/en-de.docs", ["news\ta", "social\tb", "news\ta"])
    task.configure(metrics=["sizes"])
    result = mtrank("run", task.root, env=environment(tmp_path))
    assert result.returncode == 0, result.stderr
    seen = sorted((task.root / "seen.txt").read_text().splitlines())
    assert seen == ["news news a a", "news social news a b a", "social b"]
    assert float(task.leaderboard()[0]["sizes"]) == pytest.approx(5 / 3)
