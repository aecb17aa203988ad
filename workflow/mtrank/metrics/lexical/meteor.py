"""METEOR, as NLTK computes it."""

import shlex
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

from mtrank.metrics.base import Measurement
from mtrank.metrics.lexical.base import Lexical, Tokenizer, usual_tokenizer
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem
from mtrank.runtime import extras


@dataclass(frozen=True, kw_only=True)
class Meteor(Lexical):
    decimals: int = 3
    tokenize: Tokenizer | None = None

    bounds = (0.0, 1.0)
    extra = "meteor"

    def settings(self) -> dict[str, object]:
        chosen = {"tok": self.tokenize} if self.tokenize else {}
        fixed = {
            **self.text_settings(),
            "case": "lc",
            "alpha": 0.9,
            "beta": 3,
            "gamma": 0.5,
            "stem": "porter",
        }
        return {**chosen, **fixed, **extras.versions("meteor")}

    def check_installed(self) -> None:
        extras.require("meteor", self.id)
        _wordnet()

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        self.check_installed()
        from sacrebleu.metrics.bleu import BLEU

        from mtrank.metrics.lexical.bleu_counts import tokenizer_signature

        corpus = self.prepared(corpus)
        nltk = import_module("nltk")
        meteor_score = import_module("nltk.translate.meteor_score").meteor_score
        tokenizer = self.tokenize or usual_tokenizer(corpus)
        split = BLEU(tokenize=tokenizer).tokenizer
        # NLTK spends most of its time on looking the same words up again.
        lookups = {
            "stemmer": SimpleNamespace(stem=cache(nltk.PorterStemmer().stem)),
            "wordnet": SimpleNamespace(synsets=cache(_wordnet().synsets)),
        }
        values = np.empty((len(corpus.translations), corpus.segment_count))
        for at in range(corpus.segment_count):
            references = [split(texts[at]).split() for texts in corpus.references.values()]
            own = [texts[at] for texts in corpus.translations.values()]
            scores = {t: meteor_score(references, split(t).split(), **lookups) for t in set(own)}
            values[:, at] = [scores[text] for text in own]
            job.advance(len(own))
        signature = self.signature(
            tok=tokenizer_signature(tokenizer),
            wordnet=_wordnet().get_version(),
            nrefs=len(corpus.references),
        )
        return Measurement(values, signature)


def _wordnet() -> Any:
    wordnet = import_module("nltk.corpus").wordnet
    try:
        wordnet.ensure_loaded()
    except LookupError:
        command = shlex.join([sys.executable, "-m", "nltk.downloader", "wordnet"])
        cure = f"Run: {command} (or set NLTK_DATA to a folder that has corpora/wordnet)"
        cause = "METEOR needs WordNet, and NLTK does not find it."
        raise MtrankError(Problem("missing-data", cause, cure)) from None
    return wordnet


METRICS = [Meteor(id="meteor", label="METEOR")]
