"""Where things are in a task folder. Jobs run inside it, so the paths are relative."""

from pathlib import Path

CONFIG = Path("config/config.yaml")
DATA = Path("data")
RESULTS = Path("results")
SITE = Path("site")
RECEIVED = Path("received")
SNAPSHOTS = Path("snapshots")

MANIFESTS = RESULTS / "manifests"
COLLECTED = RESULTS / "collected"
PLAN = COLLECTED / "plan.json"
SCORES = RESULTS / "scores"
ALLOWANCES = RESULTS / "allowances.json"
PARTS = RESULTS / "parts"
RANKING = RESULTS / "ranking.json"
LEADERBOARD = RESULTS / "leaderboard.tsv"
OVERALL = RESULTS / "overall.tsv"
PROBLEMS = RESULTS / "problems.tsv"
ALIASES = RESULTS / "anonymous.tsv"
LOGS = RESULTS / "logs"
STOP_REPORT = LOGS / "stopped.jsonl"
EXPORT = RESULTS / "export"
REPORTS = RESULTS / "reports"
SUMMARY = RESULTS / "summary.txt"
LEDGER = RECEIVED / "ledger.tsv"
INDEX = SITE / "index.html"
DOWNLOADS = SITE / "downloads"
SCORED_TEXTS = Path("cache/scored-texts.json")
RUN_LOCK = Path(".snakemake/mtrank-run.lock")
ADD_LOCK = Path(".snakemake/mtrank-add.lock")
UNDO = Path(".mtrank-undo")
JOB_LOCKS = Path(".snakemake/mtrank-jobs")


def unsettled_mark(job: str) -> Path:
    """Name the file that a job leaves if a passing fault cost it a score."""
    return MANIFESTS / f"{job}.unsettled"


def receipt(job: str) -> Path:
    return MANIFESTS / job / "receipt.json"


def files_under(folder: Path) -> list[Path]:
    """List every file, through links, less what editors and file managers leave behind."""
    found = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if not is_litter(path.name):
            found += files_under(path) if path.is_dir() else [path]
    return found


def is_litter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name[0] == name[-1] == "#"
        or name in {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
    )
