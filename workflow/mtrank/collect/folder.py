"""Everything that data/ has for one test set."""

from dataclasses import dataclass

from mtrank.collect.formats.inputs import Submission, named_like_a_reference
from mtrank.collect.formats.subsets import Subsets
from mtrank.collect.imported.reading import ImportedScores
from mtrank.collect.metadata import Metadata, read_metadata
from mtrank.collect.names import Files
from mtrank.collect.texts import TextReader
from mtrank.config.collect import CollectSettings
from mtrank.files import layout, limits
from mtrank.metrics.catalog import built_in
from mtrank.problems import Problem, count, gather
from mtrank.runtime.progress import progress


@dataclass
class Folder:
    texts: TextReader
    scores: ImportedScores
    metadata: Metadata
    problems: list[Problem]  # apart from the submissions' own faults
    has_faulty_scores: bool
    human_files: Files
    references: dict[str, set[str]]  # by pair, the ranked ones too


def read_folder(files: Files, config: CollectSettings, test_set: str) -> Folder:
    problems: list[Problem] = []
    human = [(role, path) for role, path in files if role.kind.startswith("human")]
    files = [(role, path) for role, path in files if not role.kind.startswith("human")]
    limits.check_systems(
        len({role.name for role, _ in files if role.kind not in ("reference", "text")} - {""})
    )
    texts = TextReader(config, Subsets(config), problems)
    texts.read(files)
    references = {pair: set(testset.references) for pair, testset in texts.testsets.items()}
    _move_references(texts, config)
    texts.submissions = _one_per_system(texts.submissions)

    defined = [own.metric(name) for own in config.scopes().values() for name in own.define]
    metrics = [*built_in(), *defined, *config.active_metrics().values()]
    scores = ImportedScores(metrics, texts.testsets, problems)
    metadata = Metadata()
    for role, path in progress(files, "Reading scores"):
        with gather(problems):
            if role.kind == "metadata":
                read_metadata(path, metadata, problems)
            elif role.kind == "jsonl scores":
                scores.read_json_lines(path, role.name)
            elif role.kind == "score table":
                scores.read_table(path, test_set)
    score_files = {path for role, path in files if role.kind in ("jsonl scores", "score table")}
    faulty = any(p.file in score_files and p.severity == "error" for p in problems)
    return Folder(texts, scores, metadata, problems, faulty, human, references)


def _move_references(texts: TextReader, config: CollectSettings) -> None:
    """Turn the references that are ranked into submissions: nothing is scored against itself."""
    for pair, testset in texts.testsets.items():
        for name in config.ranked_references(pair) & testset.references.keys():
            found = testset.references.pop(name)
            if blank := sum(not text.strip() for text in found):
                cause = f"rank_references: '{name}' is absent for {count(blank, 'segment')}."
                cure = "Complete it, list those documents under 'unscored', or do not rank it."
                where = (layout.CONFIG, None, pair)
                texts.problems.append(Problem("empty-reference", cause, cure, *where))
            entry = Submission(
                pair, name, testset.file, found, [], testset.lines, is_reference=True
            )
            texts.submissions.append(entry)


def _one_per_system(submissions: list[Submission]) -> list[Submission]:
    first: dict[tuple[str, str], Submission] = {}
    for submission in submissions:
        earlier = first.setdefault((submission.pair, submission.system), submission)
        if earlier is submission:
            continue
        if submission.is_reference:
            earlier.faults.append(named_like_a_reference(earlier))
        elif submission.pair:
            cause = f"{submission.file} has this system's translations for the pair too."
            where = (earlier.file, None, earlier.pair, earlier.system)
            earlier.faults.append(Problem("repeated-system", cause, "Keep one.", *where))
        earlier.faults.extend(submission.faults)
    return list(first.values())
