"""A batch as a table, and as a campaign for Pearmut."""

import random
import re

from mtrank.collect.human.pearmut import guard
from mtrank.config.task import Config
from mtrank.files.tsv import as_text
from mtrank.model.segments import deal
from mtrank.render.slugs import slugs
from mtrank.tools.export.batches import Batch, Options

COLUMNS = (
    *("pair", "system", "segment", "domain", "document", "source", "translation"),
    *("score", "post_edit"),
)
# Pearmut puts a model's name into HTML as it is, and refuses one of digits alone.
_SAFE_NAME = re.compile(r"(?!\d+$)[\w .+-]+")


def table_rows(batch: Batch, scale: str) -> list[list[object]]:
    """List the rows. With a `scale`, each has one more cell, which states it."""
    labels = batch.plan.segments
    rows: list[list[object]] = []
    if batch.canary:
        rows.append([*[""] * COLUMNS.index("source"), batch.canary, "", "", ""])
    for document in batch.documents:
        for system, texts in batch.texts.items():
            for at in batch.segments(system, document):
                words = (labels.domains[at], labels.documents[at], batch.sources[at], texts[at])
                key = [batch.plan.board.pair, as_text(system), batch.plan.lines[at]]
                rows.append([*key, *map(as_text, words), "", ""])
    return [[*row, as_text(scale)] for row in rows] if scale else rows


def campaign(batch: Batch, config: Config, options: Options) -> dict[str, object]:
    """Build a campaign. An annotator sees all versions of a document, which favours none."""
    pair, stand_ins = batch.plan.board.pair, slugs(batch.texts)
    models = {n: n if _SAFE_NAME.fullmatch(n) else f"[{stand_ins[n]}]" for n in batch.texts}

    def item(system: str, at: int) -> dict[str, object]:
        return {
            "item_id": f"{pair}:{batch.plan.lines[at]}",
            "src": guard(batch.sources[at]),
            "tgt": {models[system]: guard(batch.texts[system][at])},
            "pair": pair,
            "segment": batch.plan.lines[at],
            "system": system,
            **({"post_edit": True} if options.post_edit else {}),
        }

    shares = deal(batch.documents, min(options.annotators, len(batch.documents)))
    tasks = [
        [
            [item(system, at) for at in positions]
            for document in share
            for system in batch.texts
            if (positions := batch.segments(system, document))
        ]
        for share in shares
    ]
    chance = random.Random(config.bootstrap.seed)
    for task in tasks:
        chance.shuffle(task)
    # No "seed": Pearmut would derive the annotators' and the dashboard's secrets from it.
    info = {"assignment": "task-based", "protocol": "ESA"}
    return {
        "campaign_id": f"{slugs([config.name])[config.name]}_{batch.plan.board.id}",
        "info": info | ({"textfield": "prefilled"} if options.post_edit else {}),
        **({"canary": batch.canary} if batch.canary else {}),
        "data": tasks,
    }
