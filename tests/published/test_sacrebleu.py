"""The four lexical metrics against sacreBLEU, on all 244 outputs of WMT24."""

import numpy as np
import pytest
from sacrebleu import BLEU, CHRF

import mtrank
from support import lines_of

SYSTEMS = {
    "cs-uk": 20,
    "en-cs": 26,
    "en-de": 26,
    "en-es": 23,
    "en-hi": 19,
    "en-is": 20,
    "en-ja": 23,
    "en-ru": 24,
    "en-uk": 20,
    "en-zh": 21,
    "ja-zh": 22,
}


@pytest.mark.parametrize("pair", SYSTEMS)
def test_every_output_scores_as_in_sacrebleu(unpacked, pair):
    texts = unpacked("wmt24-news-systems") / "txt"
    references = [lines_of(path)[1:] for path in sorted(texts.glob(f"references/{pair}.*"))]
    outputs = {path.stem: lines_of(path)[1:] for path in texts.glob(f"system-outputs/{pair}/*")}
    assert len(outputs) == SYSTEMS[pair]
    metrics = ["chrf++", "corpus-chrf", "corpus-chrf++", "bleu"]
    ours = mtrank.score(outputs, references, pair=pair, metrics=metrics)
    segments = mtrank.score(outputs, references, pair=pair, by_segment=True)

    plus = CHRF(word_order=2, references=references)
    plain = CHRF(references=references)
    bleu = BLEU(trg_lang=pair[3:], references=references)
    for system, output in outputs.items():
        # sentence_score and corpus_score both start from these statistics; once is enough.
        statistics = plus._extract_corpus_statistics(output, None)
        by_segment = [plus._aggregate_and_compute([row]).score for row in statistics]
        # chrF's statistics begin chrF++'s, unless each may choose another reference.
        characters = [row[:18] for row in statistics]
        if references[1:]:
            characters = plain._extract_corpus_statistics(output, None)
        expected = [
            np.mean(by_segment),
            plain._aggregate_and_compute(characters).score,
            plus._aggregate_and_compute(statistics).score,
            bleu.corpus_score(output, None).score,
        ]
        np.testing.assert_allclose(ours.loc[system], expected, rtol=0, atol=1e-9)
        np.testing.assert_allclose(segments.loc[system]["chrf++"], by_segment, rtol=0, atol=1e-9)
