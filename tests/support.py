"""Task folders for tests."""

import contextlib
import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup

from mtrank import MtrankError
from mtrank.config.task import Config, load_config
from mtrank.files import layout
from mtrank.model.work import Job
from mtrank.tools.freshness import OVERRIDES, Freshness
from mtrank.workflow.jobs import run_job
from mtrank.workflow.manifests import update_manifests

REPOSITORY = Path(__file__).parents[1]

SOURCES = ["The cat sleeps on the warm roof.", "It will rain tomorrow.", "We bought seven apples."]
REFERENCE = [
    "Die Katze schläft auf dem warmen Dach.",
    "Morgen wird es regnen.",
    "Wir haben sieben Äpfel gekauft.",
]
OUTPUTS = {
    "Good": [
        "Die Katze schläft auf dem warmen Dach.",
        "Es wird morgen regnen.",
        "Wir haben sieben Äpfel gekauft!",
    ],
    "Fair": ["Die Katze schläft auf einem Dach.", "Es regnet morgen.", "Wir kauften sieben Äpfel."],
    "Poor": ["Der Hund ist im Haus.", "Regen.", "Sieben Birnen."],
}


def mtrank(*arguments, **options):
    command = [sys.executable, "-m", "mtrank", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def follow(guide, folder):
    """Run a guide's `sh` blocks. Each must print the lines of the `text` block that follows it."""
    blocks = re.findall(r"```sh\n(.*?)```\n(?:```text\n(.*?)```)?", guide, re.DOTALL)
    assert blocks
    for commands, shown in blocks:
        shell = ["bash", "-ec", f'mtrank() {{ "$0" -m mtrank "$@"; }}\n{commands}', sys.executable]
        result = subprocess.run(shell, cwd=folder, capture_output=True, text=True)
        said = result.stdout + result.stderr
        assert result.returncode == 0, said
        assert [line for line in shown.splitlines() if line not in said] == [], said


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def lines_of(path):
    return path.read_bytes().decode().removesuffix("\n").split("\n")


class Task:
    def __init__(self, root):
        self.root = root

    @classmethod
    def empty(cls, root, **settings):
        task = cls(root)
        task.configure(**settings)
        return task

    @classmethod
    def small(cls, root):
        task = cls.empty(root)
        task.add_pair("en-de")
        return task

    def add_pair(self, pair, references=True):
        self.write(f"sources/{pair}.txt", SOURCES)
        if references:
            self.write(f"references/{pair}.refA.txt", REFERENCE)
        for system, lines in OUTPUTS.items():
            self.write(f"system-outputs/{pair}/{system}.txt", lines)

    def configure(self, text=None, **settings):
        path = self.root / layout.CONFIG
        path.parent.mkdir(parents=True, exist_ok=True)
        settings = {"name": "Test task", "metrics": ["chrf++"]} | settings
        path.write_text(yaml.safe_dump(settings) if text is None else text, encoding="utf-8")

    def write(self, name, content):
        """Bytes, text, or a list of lines, in which a dict is a line of JSON."""
        if isinstance(content, list):
            lines = [json.dumps(line) if isinstance(line, dict) else line for line in content]
            content = "".join(f"{line}\n" for line in lines)
        path = self.root / layout.DATA / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def remove(self, name):
        path = self.root / layout.DATA / name
        shutil.rmtree(path) if path.is_dir() else path.unlink()

    def config(self):
        with contextlib.chdir(self.root):
            return load_config(layout.CONFIG)

    def run_stages(self):
        """The stages in this process: much quicker than through Snakemake."""
        with contextlib.chdir(self.root):
            freshness = Freshness(load_config(layout.CONFIG))
            for stale in (layout.COLLECTED, layout.SCORES):
                shutil.rmtree(stale, ignore_errors=True)
            update_manifests(freshness)
            OVERRIDES.write_text("{}")
            run_job("collect")
            if freshness.imports_scores or any(
                m.needs_preflight for m in freshness.metrics.values()
            ):
                run_job("preflight")
            for job in (jobs := freshness.score_jobs()):
                run_job(job, threads=2)
            run_job("rank", [job.partition("/")[2] for job in jobs])
            run_job("render")
        return self.leaderboard()

    def errors(self):
        with pytest.raises(MtrankError) as caught:
            self.run_stages()
        return [problem for problem in caught.value.problems if problem.severity == "error"]

    def error(self):
        [only] = self.errors()
        return only

    def run(self, *options):
        """The real thing: `mtrank run`."""
        result = mtrank("run", self.root, *options)
        assert result.returncode == 0, result.stderr
        return result

    def leaderboard(self):
        return read_tsv(self.root / layout.LEADERBOARD)

    def problems(self, code=None):
        return [row for row in read_tsv(self.root / layout.PROBLEMS) if code in (None, row["code"])]

    def page(self, name="pairs/en-de.html"):
        return BeautifulSoup((self.root / layout.SITE / name).read_text("utf-8"), "html.parser")

    def text(self, name="pairs/en-de.html"):
        return " ".join(self.page(name).get_text().split())

    def table(self, pair="en-de"):
        """The ranking on a pair's page: a dict a row, by column heading."""
        header, *rows = self.page(f"pairs/{pair}.html").select("#ranking tr")

        def cells(row):
            return [" ".join(cell.get_text().split()) for cell in row.select("th, td")]

        return [
            dict(zip(cells(header), cells(row), strict=True))
            | {"grey": "unconstrained" in row.get("class", [])}
            for row in rows
        ]

    def outputs(self):
        """Every file that a run leaves, apart from its logs and the marks of when it ran."""
        marks = {"logs", "manifests", ".snakemake_timestamp"}
        return {
            path.relative_to(self.root): path.read_bytes()
            for folder in (layout.RESULTS, layout.SITE)
            for path in (self.root / folder).rglob("*")
            if path.is_file() and marks.isdisjoint(path.relative_to(self.root).parts)
        }


def column(rows, name):
    return {row["system"]: row[name] for row in rows}


def defined(**options):
    """A metric, as `define:` would make it."""
    return Config(name="Test", metrics=["mine"], define={"mine": options}).metric("mine")


def measure(metric, corpus, cache, **job):
    [measured] = metric.measure_all([corpus], Job(threads=2, cache=cache, **job))
    return measured
