"""All that a later ranking is compared with: the results, and what they were made from."""

from mtrank.config.render import RenderSettings
from mtrank.files.cache import digest, texts_digest
from mtrank.model import records
from mtrank.model.corpus import Corpus
from mtrank.model.plan import SystemInfo
from mtrank.model.ranking import BoardRanking, Ranking, Standing
from mtrank.model.snapshot import BoardRecord, OverallRecord, RunRecord, State
from mtrank.render.anonymity import Disguise


def state_of(config: RenderSettings, private: Ranking, disguise: Disguise) -> State:
    boards = {own.plan.board.id: _board(config.at(own.plan.board), own) for own in private.boards}
    overall = {
        own.test_set: OverallRecord(
            {"overall.by": own.by, "overall.missing": config.of_set(own.test_set).overall.missing},
            {row.system: row.among_all.place for row in own.rows if row.among_all},
        )
        for own in private.overall
        if len(own.boards) > 1
    }
    return State(boards, overall, private.display_names, disguise.aliases, private.teams)


def _board(config: RenderSettings, ranking: BoardRanking) -> BoardRecord:
    plan, board = ranking.plan, ranking.plan.board
    path = records.corpus_file(board)
    corpus = records.load(Corpus, path) if path.exists() else None
    judged, runs = ranking.human.results if ranking.human else {}, {}
    for row in ranking.runs:
        texts, human = corpus and corpus.translations.get(row.system), judged.get(row.system)
        runs[row.system] = RunRecord(
            row.place if isinstance(row, Standing) else None,
            row.autorank,
            row.scores,
            texts_digest(texts) if texts else "",
            _track(row.info),
            row.humeval if isinstance(row, Standing) else None,
            human.place if human else None,
            human.score if human else None,
        )
    quotas, weights = config.quotas_of(board), config.weights
    settings = {
        "ranking": config.ranking,
        "weights": ", ".join(f"{n} {weights[n]:g}" for n in plan.metrics.ranked if n in weights),
        "missing_scores": config.missing_scores,
        "runs": config.runs,
        "scale_to": str(config.scale_of(board) or ""),
        "bootstrap": f"{config.bootstrap.resamples} resamples, seed {config.bootstrap.seed}",
        "humeval": f"{quotas.constrained} constrained of {quotas.total}" if quotas else "",
    }
    if ranking.human:
        settings["human.test"] = ranking.human.test
        settings["human.standardize"] = str(ranking.human.is_standardized).lower()
    return BoardRecord(
        board.test_set,
        board.pair,
        " → ".join(map(config.name_of, board.languages)),
        "final" if config.is_final(board) else "preliminary",
        len(plan.segments),
        texts_digest(corpus.sources) if corpus and corpus.sources else "",
        digest(plan.segments.domains, plan.segments.documents),
        sorted(map(texts_digest, corpus.references.values())) if corpus else [],
        plan.metrics.ranked,
        ranking.signatures,
        settings,
        runs,
    )


def _track(info: SystemInfo) -> str:
    kinds = {True: "constrained", False: "unconstrained", None: "unknown"}
    return info.track or kinds[info.constrained]
