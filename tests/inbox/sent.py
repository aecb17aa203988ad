"""Looking at what `mtrank add` did."""

from support import lines_of, read_tsv


def ledger(task):
    return read_tsv(task.root / "received/ledger.tsv")


def placed(task, system, pair="en-de"):
    return lines_of(task.root / f"data/system-outputs/{pair}/{system}.txt")


def everything(task):
    paths = (path for path in task.root.rglob("*") if ".snakemake" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}
