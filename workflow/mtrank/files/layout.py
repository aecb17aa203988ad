"""Where things are in a task folder. Jobs run inside it, so the paths are relative."""

from pathlib import Path

CONFIG = Path("config/config.yaml")
DATA = Path("data")
RESULTS = Path("results")
SITE = Path("site")

COLLECTED = RESULTS / "collected"
PLAN = COLLECTED / "plan.json"
SCORES = RESULTS / "scores"
ALLOWANCES = RESULTS / "allowances.json"
PARTS = RESULTS / "parts"
RANKING = RESULTS / "ranking.json"
LEADERBOARD = RESULTS / "leaderboard.tsv"
PROBLEMS = RESULTS / "problems.tsv"
RECEIPT = RESULTS / ".receipt"
ALIASES = RESULTS / "anonymous.tsv"
LOGS = RESULTS / "logs"
STOP_REPORT = LOGS / "stopped.txt"
EXPORT = RESULTS / "export"
INDEX = SITE / "index.html"

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow and the demo inside the package; a checkout has them at its root.
BUNDLE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]


def launch_command(python: str) -> list[str]:
    return [python, "-P", str(PACKAGE / "workflow/launch.py")]


def corpus_file(pair: str) -> Path:
    return COLLECTED / "texts" / f"{pair}.json"


def imported_file(metric: str, pair: str) -> Path:
    return COLLECTED / "imported" / metric / f"{pair}.json"


def judgments_file(pair: str) -> Path:
    """It exists only for a pair that people judged."""
    return COLLECTED / "human" / f"{pair}.json"


def human_spans_file(pair: str) -> Path:
    """It exists only if people marked errors, and the text is published."""
    return COLLECTED / "human" / f"{pair}.spans.json"


def scores_file(metric: str, pair: str) -> Path:
    return SCORES / metric / f"{pair}.json"


def spans_file(metric: str, pair: str) -> Path:
    """It exists only for a metric that marks errors."""
    return SCORES / metric / f"{pair}.spans.json"


def files_under(folder: Path) -> list[Path]:
    """Every file, through links, without what editors and file managers leave behind."""
    found = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if not _is_litter(path.name):
            found += files_under(path) if path.is_dir() else [path]
    return found


def _is_litter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name[0] == name[-1] == "#"
        or name in {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
    )
