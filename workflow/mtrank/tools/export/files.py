"""Writing the export, and never over what people have filled in or changed."""

import hashlib
import json
from pathlib import Path

from mtrank.config.human import Human
from mtrank.files.textfiles import write_whole
from mtrank.files.tsv import table_bytes
from mtrank.problems import Problem, count, stop_on_errors
from mtrank.runtime.progress import progress
from mtrank.tools.export.batches import Options, load_batches
from mtrank.tools.export.formats import COLUMNS, campaign, table_rows

_WRITTEN = ".mtrank-export"  # the hash of each file that was ever exported to the folder


def export(pairs: list[str], test_set: str | None, options: Options, folder: Path) -> list[str]:
    """Write the files, and return a line of report for each pair."""
    config, batches = load_batches(pairs, test_set, options)
    files, report = {}, []
    for batch in progress(batches, "Exporting", " pairs"):
        name = batch.plan.board.id
        scale = _describe_scale(config.at(batch.plan.board).human_of(batch.plan.board.pair))
        columns = (*COLUMNS, "scale") if scale else COLUMNS
        files[folder / f"{name}.tsv"] = table_bytes(columns, table_rows(batch, scale))
        text = json.dumps(campaign(batch, config, options), ensure_ascii=False, indent=1)
        files[folder / f"{name}.pearmut.json"] = f"{text}\n".encode()
        segments = count(sum(map(len, batch.documents)), "segment")
        extent = f"{segments} in {count(len(batch.documents), 'document')}"
        extent += f"; the table's scores run from {scale}" * bool(scale)
        report.append(f"{name}: {count(len(batch.texts), 'system')}, {extent}")
    _write(folder, files)
    return report


def _describe_scale(human: Human) -> str:
    if not human.scale:
        return ""
    better = "lower" if human.higher_is_better is False else "higher"
    return f"{human.scale[0]:g} to {human.scale[1]:g}, {better} is better"


def _write(folder: Path, files: dict[Path, bytes]) -> None:
    record = folder / _WRITTEN
    ours = {*(record.read_text().split() if record.exists() else []), *map(_hash, files.values())}
    cause = "It was changed after its export, or is no export."
    cure = "Move it away, or choose another folder with --out."
    edited = [path for path in files if path.exists() and _hash(path.read_bytes()) not in ours]
    stop_on_errors([Problem("file-exists", cause, cure, path) for path in edited])
    write_whole(record, "".join(f"{found}\n" for found in sorted(ours)).encode())
    for path, content in files.items():
        write_whole(path, content)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
