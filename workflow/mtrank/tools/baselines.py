"""The organizers' baselines: an LLM's translations of the test set, written as a submission."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mtrank.collect.folder import Folder, read_folder
from mtrank.collect.formats.inputs import Testset
from mtrank.collect.sets import choose_set, files_by_set
from mtrank.config.task import Config
from mtrank.files import layout
from mtrank.files.textfiles import write_whole
from mtrank.llm.budget import dollars, over_budget
from mtrank.llm.dialogue import Dialogue, Request, answer_of
from mtrank.llm.endpoint import Translator
from mtrank.llm.estimates import estimate
from mtrank.llm.languages import language_names
from mtrank.llm.prompts import Prompt, load_prompt
from mtrank.llm.replies import Archive, Replies
from mtrank.llm.run import fetch
from mtrank.model.board import Board
from mtrank.model.work import Job, UncachedWork
from mtrank.problems import MtrankError, Problem, count, stop_on_errors, suggest
from mtrank.runtime.progress import meter
from mtrank.scoring.running import reporting_to

_BLANK_LINES = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class _Translation:
    translator: Translator
    prompt: Prompt
    testsets: list[Testset]

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[list[str]]]]]:
        for testset in self.testsets:
            yield testset.pair, (self._document(testset, at) for at in _documents(testset))

    def is_usable(self, outcome: list[str]) -> bool:
        return any(outcome)

    def harmless(self) -> Dialogue[str]:
        return self._ask("en-de", "Good morning.")

    def too_dear(self, needed: UncachedWork, left_usd: float) -> Problem:
        return over_budget(needed.usd, left_usd, None)

    def read(self, testset: Testset, archive: Archive) -> list[str]:
        replies, texts = Replies(archive, testset.pair), [""] * len(testset.sources)
        for positions in _documents(testset):
            translated = replies.outcome(self._document(testset, positions))
            for position, text in zip(positions, translated, strict=True):
                texts[position] = text
        return texts

    def _document(self, testset: Testset, positions: list[int]) -> Dialogue[list[str]]:
        """Translate the whole document, or else paragraph by paragraph, as WMT25 did."""
        sources = [testset.sources[position] for position in positions]
        if len(sources) > 1:
            whole = yield from self._ask(testset.pair, "\n\n".join(sources))
            if len(paragraphs := _BLANK_LINES.split(whole)) == len(sources):
                return paragraphs
        paragraphs = []
        for source in sources:
            text = yield from self._ask(testset.pair, source)
            paragraphs.append(_BLANK_LINES.sub("\n", text))
        return paragraphs

    def _ask(self, pair: str, source: str) -> Dialogue[str]:
        messages = self.prompt.fill("translate", language_names(Board(pair)), source=source)
        reply = yield Request(messages, self.translator.token_limit, typical_reply=source)
        return answer_of(reply.text) if reply.status == "complete" else ""


def _documents(testset: Testset) -> list[list[int]]:
    """List the positions in each document that have a source to translate."""
    kept = ([at for at in own if testset.sources[at].strip()] for own in testset.segments.groups())
    return list(filter(None, kept))


def collect_baseline(
    config: Config,
    system: str,
    pairs: Collection[str],
    overwrite: bool,
    test_set: str | None = None,
) -> Iterator[str]:
    """Translate the test sets, write the submission, and yield the lines of a report."""
    translator, cache = config.baseline(system), config.cache.expanduser()
    sets = files_by_set(layout.DATA, config, [])
    name = choose_set(test_set, sets)
    folder = read_folder(sets[name], config.of_set(name), name)
    testsets = _choose_testsets(folder, pairs)
    prompt = load_prompt(translator.prompt, "translate", ("translate",))
    work, archive = _Translation(translator, prompt, testsets), Archive(cache, translator)
    for testset in testsets:
        path = _output_file(testset.pair, system, name)
        _refuse_namesakes(folder, testset.pair, system, path)
        own = replace(work, testsets=[testset])
        if path.exists() and not overwrite and estimate(archive, own).calls:
            raise _is_taken(path)
    with meter(sum(len(t.segments.groups()) for t in testsets), system, " documents") as bar:
        job = reporting_to(bar, Job(cache=cache, budget_usd=config.budget_usd))
        spent = fetch(archive, work, job)
    yield f"Spent {dollars(spent)}."
    for testset in testsets:
        texts = work.read(testset, archive)
        empty = texts.count("")
        if empty > config.max_missing_share * len(texts):
            cause = f"{empty} of {count(len(texts), 'segment')} were refused or cut off."
            cure = "Suit 'max_tokens' to the model's context, or raise 'max_missing_share'."
            raise MtrankError(Problem("untranslated", cause, cure, pair=testset.pair))
        # Line-aligned text suits a test set of any format. Metrics treat a newline as a space.
        lines = [testset.canary or ""] + [""] * (testset.line_count - 1)
        for line, text in zip(testset.lines, texts, strict=True):
            lines[line - 1] = re.sub(r"\s*\n\s*", " ", text.strip())
        path = _output_file(testset.pair, system, name)
        content = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        if path.exists() and path.read_bytes() != content and not overwrite:
            raise _is_taken(path)
        write_whole(path, content)
        gaps = f"; {count(empty, 'segment')} refused or cut off, and left empty" if empty else ""
        yield f"Wrote {path}{gaps}."


def _choose_testsets(folder: Folder, pairs: Collection[str]) -> list[Testset]:
    testsets = {pair: own for pair, own in folder.texts.testsets.items() if own.has_sources}
    stop_on_errors([problem for problem in folder.problems if not problem.system])
    for pair in pairs or ([] if testsets else ["any pair"]):
        if pair not in testsets:
            cause = f"There is no source text for {pair}."
            raise MtrankError(Problem("unknown-pair", cause, suggest(pair, testsets)))
    return [testsets[pair] for pair in dict.fromkeys(pairs or testsets)]


def _output_file(pair: str, system: str, test_set: str) -> Path:
    return (
        layout.DATA / (test_set and f"sets/{test_set}") / "system-outputs" / pair / f"{system}.txt"
    )


def _refuse_namesakes(folder: Folder, pair: str, system: str, path: Path) -> None:
    for sent in folder.texts.submissions:
        if (sent.pair, sent.system) == (pair, system) and sent.file != path:
            cause, cure = f"It has a system named '{system}'.", "Remove it, or rename the baseline."
            raise MtrankError(Problem("repeated-system", cause, cure, sent.file, pair=pair))


def _is_taken(path: Path) -> MtrankError:
    cure = "Pass --overwrite to replace it, or give the baseline another name."
    return MtrankError(Problem("file-exists", "It holds other translations.", cure, path))
