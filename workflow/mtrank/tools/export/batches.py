"""What people are to judge: the systems and the documents of each pair."""

import random
from collections import defaultdict
from dataclasses import dataclass

from mtrank.collect.stage import Collected, collect
from mtrank.config.task import Config, load_config
from mtrank.files import layout
from mtrank.languages import find_pair
from mtrank.model import records
from mtrank.model.corpus import Corpus
from mtrank.model.plan import PairPlan, Plan
from mtrank.model.ranking import PairRanking, Ranking
from mtrank.problems import MtrankError, Problem, suggest


@dataclass(frozen=True)
class Options:
    annotators: int = 1
    documents: int | None = None  # of each domain
    references: bool = False
    post_edit: bool = False


@dataclass(frozen=True)
class Batch:
    """What people will judge in one pair."""

    plan: PairPlan
    sources: list[str]
    texts: dict[str, list[str]]  # by system
    lines: dict[int, int]  # by segment: its line in the source
    documents: list[list[int]]
    canary: str | None


def load_batches(pairs: list[str], options: Options) -> tuple[Config, list[Batch]]:
    """By the settings of the run that ranked the task."""
    try:
        ranking = records.load(Ranking, layout.RANKING)
        overrides = records.load(Plan, layout.PLAN).overrides
    except (FileNotFoundError, ValueError):
        raise _not_ranked("The task has not been ranked by this version of mtrank.") from None
    config = load_config(layout.CONFIG, overrides)
    collected = collect(config, layout.DATA)
    return config, [
        _batch(pair, ranking.config, collected, options) for pair in _choose(ranking, pairs)
    ]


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


def _batch(pair: PairRanking, ranked_by: Config, collected: Collected, options: Options) -> Batch:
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
        for name in texts.keys() & corpus.references.keys():
            if texts[name] != corpus.references[name]:
                cause = f"'{name}' is both a system and a reference."
                raise MtrankError(Problem("repeated-system", cause, "Rename one.", pair=plan.pair))
        ranked = {n: corpus.translations[n] for n, i in plan.systems.items() if i.is_reference}
        texts |= corpus.references | ranked
    units = collected.frames[plan.pair].positions.items()
    lines = {at[0]: line for line, at in units if at and isinstance(line, int)}
    documents = _documents(plan, options.documents, random.Random(config.bootstrap.seed))
    return Batch(plan, corpus.sources, texts, lines, documents, corpus.canary)


def _documents(plan: PairPlan, limit: int | None, chance: random.Random) -> list[list[int]]:
    """A segment that is in no document stands alone."""
    by_domain: dict[str, list[list[int]]] = defaultdict(list)
    for (domain, name), positions in plan.segments.by_document().items():
        by_domain[domain] += [positions] if name else [[at] for at in positions]
    samples = (chance.sample(of, min(limit or len(of), len(of))) for of in by_domain.values())
    return sorted(document for sample in samples for document in sample)


def _not_ranked(cause: str) -> MtrankError:
    return MtrankError(Problem("not-ranked", cause, "Select the systems first: mtrank run"))
