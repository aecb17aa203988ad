"""The selected systems' translations, as files for human evaluation."""

import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from mtrank import layout, records
from mtrank.collect.human.pearmut import guard
from mtrank.collect.stage import Collected, collect
from mtrank.config import Config
from mtrank.corpus import Corpus
from mtrank.languages import find_pair
from mtrank.plan import PairPlan
from mtrank.problems import MtrankError, Problem, count, suggest
from mtrank.progress import progress
from mtrank.rank.ranking import PairRanking, Ranking
from mtrank.render.slugs import slugs
from mtrank.tsv import as_text, write_table

COLUMNS = (
    *("pair", "system", "segment", "domain", "document", "source", "translation"),
    *("score", "post_edit"),
)
# Pearmut puts a model's name into HTML as it is, and refuses one of digits alone.
_SAFE_NAME = re.compile(r"(?!\d+$)[\w .+-]+")


@dataclass(frozen=True)
class Options:
    annotators: int = 1
    documents: int | None = None  # of each domain
    references: bool = False
    post_edit: bool = False


@dataclass(frozen=True)
class _Batch:
    """What people will judge in one pair."""

    plan: PairPlan
    sources: list[str]
    texts: dict[str, list[str]]  # by system
    lines: dict[int, int]  # by segment: its line in the source
    documents: list[list[int]]
    canary: str | None


def export(config: Config, pairs: list[str], options: Options, folder: Path) -> list[str]:
    """Returns a line of report for each pair."""
    try:
        ranking = records.load(Ranking, layout.RANKING)
    except (FileNotFoundError, ValueError):
        raise _not_ranked("The task has not been ranked by this version of mtrank.") from None
    collected = collect(config, layout.DATA)
    batches = [_batch(pair, ranking.config, collected, options) for pair in _choose(ranking, pairs)]
    report = []
    for batch in progress(batches, "Exporting", " pairs"):
        pair = batch.plan.pair
        write_table(folder / f"{pair}.tsv", COLUMNS, _rows(batch))
        campaign = _campaign(batch, config, options)
        text = json.dumps(campaign, ensure_ascii=False, indent=1)
        (folder / f"{pair}.pearmut.json").write_text(f"{text}\n", encoding="utf-8")
        segments = count(sum(map(len, batch.documents)), "segment")
        extent = f"{segments} in {count(len(batch.documents), 'document')}"
        report.append(f"{pair}: {count(len(batch.texts), 'system')}, {extent}")
    return report


def _choose(ranking: Ranking, asked: list[str]) -> list[PairRanking]:
    """By default the pairs that select systems or, in a task where none does, all."""
    known = {pair.plan.pair: pair for pair in ranking.pairs}
    for name in asked:
        if find_pair(name, known) not in known:
            cure = suggest(name, known, f"The pairs are {', '.join(known)}.")
            raise MtrankError(Problem("unknown-pair", f"The task has no pair '{name}'.", cure))
    chosen = [known[find_pair(name, known)] for name in asked]
    selecting = [pair for pair in ranking.pairs if pair.standings[0].humeval is not None]
    return chosen or selecting or ranking.pairs


def _batch(pair: PairRanking, ranked_by: Config, collected: Collected, options: Options) -> _Batch:
    plan, config = pair.plan, collected.plan.config
    corpus = next((corpus for corpus in collected.corpora if corpus.pair == plan.pair), None)
    stored = layout.corpus_file(plan.pair)
    if (
        plan not in collected.plan.pairs
        or config.humeval_of(plan.pair) != ranked_by.humeval_of(plan.pair)
        or corpus != (records.load(Corpus, stored) if stored.exists() else None)
        or layout.RANKING.stat().st_mtime < layout.PLAN.stat().st_mtime
    ):
        raise _not_ranked(f"The task has changed since {plan.pair} was ranked.")
    selected = sorted(row.system for row in pair.standings if row.humeval is not False)
    textless = [name for name in selected if not corpus or name not in corpus.translations]
    if textless or not (corpus and corpus.sources and selected):
        cause = f"'{textless[0]}' has no submission." if textless else "No system is selected."
        cure = "Add the texts to data/, or name other pairs with --pair."
        raise MtrankError(
            Problem("no-translation", f"Nothing to judge: {cause}", cure, pair=plan.pair)
        )
    texts = {name: corpus.translations[name] for name in selected}
    if options.references:
        ranked = {n: corpus.translations[n] for n, i in plan.systems.items() if i.is_reference}
        texts |= corpus.references | ranked
    units = collected.frames[plan.pair].positions.items()
    lines = {at[0]: line for line, at in units if at and isinstance(line, int)}
    documents = _documents(plan, options.documents, random.Random(config.bootstrap.seed))
    return _Batch(plan, corpus.sources, texts, lines, documents, corpus.canary)


def _documents(plan: PairPlan, limit: int | None, chance: random.Random) -> list[list[int]]:
    """A segment that is in no document stands alone."""
    by_domain: dict[str, list[list[int]]] = defaultdict(list)
    for (domain, name), positions in plan.segments.by_document().items():
        by_domain[domain] += [positions] if name else [[at] for at in positions]
    samples = (chance.sample(of, min(limit or len(of), len(of))) for of in by_domain.values())
    return sorted(document for sample in samples for document in sample)


def _rows(batch: _Batch) -> list[list[object]]:
    labels = batch.plan.segments
    rows: list[list[object]] = []
    if batch.canary:
        rows.append([*[""] * COLUMNS.index("source"), batch.canary, "", "", ""])
    for document in batch.documents:
        for system, texts in batch.texts.items():
            for at in document:
                words = (labels.domains[at], labels.documents[at], batch.sources[at], texts[at])
                key = [batch.plan.pair, as_text(system), batch.lines[at]]
                rows.append([*key, *map(as_text, words), "", ""])
    return rows


def _campaign(batch: _Batch, config: Config, options: Options) -> dict[str, object]:
    """One annotator sees all systems' versions of a document, so strictness favours none."""
    pair, stand_ins = batch.plan.pair, slugs(batch.texts)
    models = {n: n if _SAFE_NAME.fullmatch(n) else f"[{stand_ins[n]}]" for n in batch.texts}

    def item(system: str, at: int) -> dict[str, object]:
        return {
            "item_id": f"{pair}:{batch.lines[at]}",
            "src": guard(batch.sources[at]),
            "tgt": {models[system]: guard(batch.texts[system][at])},
            "pair": pair,
            "segment": batch.lines[at],
            "system": system,
            **({"post_edit": True} if options.post_edit else {}),
        }

    shares: list[list[list[int]]] = [[] for _ in batch.documents[: options.annotators]]
    for document in sorted(batch.documents, key=len, reverse=True):
        min(shares, key=lambda share: sum(map(len, share))).append(document)
    tasks = [
        [[item(system, at) for at in document] for document in share for system in batch.texts]
        for share in shares
    ]
    chance = random.Random(config.bootstrap.seed)
    for task in tasks:
        chance.shuffle(task)
    # No "seed": Pearmut would derive the annotators' and the dashboard's secrets from it.
    info = {"assignment": "task-based", "protocol": "ESA"}
    return {
        "campaign_id": f"{slugs([config.name])[config.name]}_{pair}",
        "info": info | ({"textfield": "prefilled"} if options.post_edit else {}),
        **({"canary": batch.canary} if batch.canary else {}),
        "data": tasks,
    }


def _not_ranked(cause: str) -> MtrankError:
    return MtrankError(Problem("not-ranked", cause, "Select the systems first: mtrank run"))
