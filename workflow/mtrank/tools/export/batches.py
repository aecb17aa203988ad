"""What people are to judge: the systems and the documents of each pair."""

import random
from collections import defaultdict
from dataclasses import dataclass

from mtrank.collect.sets import choose_set
from mtrank.config.task import Config
from mtrank.languages import find_pair
from mtrank.model import records
from mtrank.model.corpus import Corpus
from mtrank.model.plan import BoardPlan
from mtrank.model.ranking import BoardRanking, Ranking
from mtrank.problems import MtrankError, Problem, suggest
from mtrank.tools.freshness import current_ranking


@dataclass(frozen=True)
class Options:
    annotators: int = 1
    documents: int | None = None  # of each domain
    references: bool = False
    post_edit: bool = False


@dataclass(frozen=True)
class Batch:
    """What people will judge in one pair."""

    plan: BoardPlan
    sources: list[str]
    texts: dict[str, list[str]]  # by system
    documents: list[list[int]]
    canary: str | None

    def segments(self, system: str, document: list[int]) -> list[int]:
        """List a document's segments, less those for which a reference is absent."""
        return [
            at for at in document if system in self.plan.systems or self.texts[system][at].strip()
        ]


def load_batches(
    pairs: list[str], test_set: str | None, options: Options
) -> tuple[Config, list[Batch]]:
    """Load what is to be judged, by the settings of the run that ranked the task."""
    config, ranking = current_ranking()
    return config, [_batch(board, config, options) for board in _choose(ranking, pairs, test_set)]


def _choose(ranking: Ranking, asked: list[str], test_set: str | None) -> list[BoardRanking]:
    """Choose the pairs asked for, or else those that select systems, or else all."""
    boards = ranking.boards
    if test_set:
        test_set = choose_set(test_set, {board.plan.board.test_set for board in boards})
        boards = [board for board in boards if board.plan.board.test_set == test_set]
    known = dict.fromkeys(board.plan.board.pair for board in boards)
    for name in asked:
        if find_pair(name, known) not in known:
            cure = suggest(name, known, f"The pairs are {', '.join(known)}.")
            raise MtrankError(Problem("unknown-pair", f"The task has no pair '{name}'.", cure))
    chosen = [b for name in asked for b in boards if b.plan.board.pair == find_pair(name, known)]
    return chosen or [board for board in boards if board.standings[0].humeval is not None] or boards


def _batch(ranking: BoardRanking, config: Config, options: Options) -> Batch:
    plan, path = ranking.plan, records.corpus_file(ranking.plan.board)
    corpus = records.load(Corpus, path) if path.exists() else None
    selected = sorted(row.system for row in ranking.standings if row.humeval is not False)
    textless = [name for name in selected if not corpus or name not in corpus.translations]
    if textless or not (corpus and selected):
        cause = f"'{textless[0]}' has no submission." if textless else "No system is selected."
        cure = "Add the texts to data/, or name other pairs with --pair."
        raise MtrankError(
            Problem("no-translation", f"Nothing to judge: {cause}", cure, pair=plan.board.pair)
        )
    texts = {name: corpus.translations[name] for name in selected}
    if options.references:
        for name in texts.keys() & corpus.references.keys():
            if texts[name] != corpus.references[name]:
                cause = f"'{name}' is both a system and a reference."
                raise MtrankError(
                    Problem("repeated-system", cause, "Rename one.", pair=plan.board.pair)
                )
        ranked = {n: corpus.translations[n] for n, i in plan.systems.items() if i.is_reference}
        texts |= corpus.references | ranked
    documents = _documents(plan, options.documents, random.Random(config.bootstrap.seed))
    return Batch(
        plan, corpus.sources or [""] * corpus.segment_count, texts, documents, corpus.canary
    )


def _documents(plan: BoardPlan, limit: int | None, chance: random.Random) -> list[list[int]]:
    """Draw up to `limit` documents from each domain."""
    by_domain: dict[str, list[list[int]]] = defaultdict(list)
    for positions in plan.segments.groups():
        by_domain[plan.segments.domains[positions[0]]].append(positions)
    samples = (chance.sample(of, min(limit or len(of), len(of))) for of in by_domain.values())
    return sorted(document for sample in samples for document in sample)
