"""The optional extras: what each needs, and how to install it."""

import json
import shlex
import sys

from mtrank.problems import MtrankError, Problem
from mtrank.runtime.machine import package_version
from mtrank.runtime.package import BUNDLE

# The packages whose versions can move a score. pyproject.toml has their ranges.
PACKAGES = {
    "comet": ("unbabel-comet", "transformers", "torch"),
    "neural": ("transformers", "torch"),
    "embedding": ("sentence-transformers", "transformers", "torch"),
    "meteor": ("nltk",),
}
_TOO_NEW = {
    "transformers": 5,  # it breaks COMET, and ties MetricX's output layer, which changes scores
    "setuptools": 82,  # it lacks pkg_resources, which COMET's torchmetrics imports
}


def versions(extra: str, python: str | None = None) -> dict[str, object]:
    found = {package: package_version(package, python) for package in PACKAGES[extra]}
    return {package: str(version).partition("+")[0] for package, version in found.items()}


def require(extra: str, needed_by: str, python: str | None = None) -> None:
    faults = []
    for package in ["pydantic", *PACKAGES[extra], *(["setuptools"] if extra == "comet" else [])]:
        version = package_version(package, python)
        if version is None:
            faults.append(f"{package} is not installed")
        elif package in _TOO_NEW and int(version.partition(".")[0]) >= _TOO_NEW[package]:
            faults.append(f"{package} {version} is too new")
    if faults:
        command = [python or sys.executable, "-m", "pip", "install", *_install_arguments(extra)]
        cause = f"{needed_by} needs the '{extra}' extra: {', '.join(faults)}."
        raise MtrankError(Problem("missing-extra", cause, f"Run: {shlex.join(command)}"))


def _install_arguments(extra: str) -> list[str]:
    """Name where this mtrank came from: on a package index, its name may be a stranger's."""
    if (BUNDLE / "pyproject.toml").exists():
        return ["--editable", f"{BUNDLE}[{extra}]"]
    from importlib.metadata import distribution

    origin = json.loads(distribution("mtrank").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return [f"mtrank[{extra}]"]
    if vcs := origin.get("vcs_info"):
        return [f"mtrank[{extra}] @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"]
    return [f"mtrank[{extra}] @ {origin['url']}"]
