"""This copy of mtrank: its version, its files, and the command that starts one of its jobs."""

from pathlib import Path

VERSION = "0.1.0"
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow and the demo inside the package; a checkout has them at its root.
BUNDLE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]


def launch_command(python: str) -> list[str]:
    return [python, "-P", str(PACKAGE / "workflow/launch.py")]
