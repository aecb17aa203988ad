import shutil
from dataclasses import replace

import numpy as np
import pytest

from mtrank import MtrankError
from mtrank.metrics.base import References
from mtrank.model.corpus import Corpus
from support import defined, measure


def samples(corpus):
    references = corpus.references.get("refA")
    return [
        {"src": corpus.sources[index], "mt": text}
        | ({"ref": references[index]} if references else {})
        for texts in corpus.translations.values()
        for index, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("comet-22", {}),
        ("comet-22", {"pool": "max", "layer": 2}),
        ("referenceless", {}),
        ("cometkiwi", {}),
        ("cometkiwi", {"input_segments": ("mt", "src", "ref"), "layer_norm": False}),
    ],
)
def test_scores_equal_comets_own(seeded, comet, wmt, tmp_path, name, changed):
    folder = comet(name, **changed)
    ours = measure(defined(kind="comet", model=str(folder)), wmt, tmp_path)
    theirs = seeded.comet_predict(folder, samples(wmt)).scores
    assert np.std(theirs) > 0.05
    np.testing.assert_allclose(ours.values.ravel(), theirs, rtol=0, atol=1e-5)


@pytest.mark.parametrize("with_references", [True, False])
def test_xcomet_scores_and_spans_equal_comets_own(seeded, comet, wmt, tmp_path, with_references):
    corpus = wmt if with_references else replace(wmt, references={})
    ours = measure(defined(kind="comet", model=str(comet("xcomet"))), corpus, tmp_path)
    theirs = seeded.comet_predict(comet("xcomet"), samples(corpus))
    np.testing.assert_allclose(ours.values.ravel(), theirs.scores, rtol=0, atol=1e-5)
    spans = [[(s.start, s.end, s.severity) for s in own] for row in ours.spans for own in row]
    marked = theirs.metadata.error_spans
    assert spans == [[(s["start"], s["end"], s["severity"]) for s in own] for own in marked]
    assert np.std(theirs.scores) > 0.05
    assert len({len(own) for own in spans}) > 3


def test_the_model_says_whether_it_needs_references(comet):
    found = {
        name: defined(kind="comet", model=str(comet(name))).references
        for name in ("comet-22", "xcomet", "cometkiwi")
    }
    assert list(found.values()) == list(References)


def test_cut_segments_are_those_that_comet_truncates(comet, tmp_path):
    """Each word here is one token. A pass holds 512, with two special tokens for each text."""

    def cut(name, sizes):
        source, reference, translation = ([" ".join(["the"] * n) for n in own] for own in sizes)
        corpus = Corpus.loose("en-de", source, {"A": reference}, {"S": translation})
        return measure(defined(kind="comet", model=str(comet(name))), corpus, tmp_path).cut.tolist()

    assert cut("xcomet", [(200, 200), (106, 107), (200, 200)]) == [[False, True]]
    assert cut("cometkiwi", [(254, 255), (600, 600), (254, 254)]) == [[False, True]]
    assert cut("comet-22", [(508, 508), (508, 509), (508, 508)]) == [[False, True]]


def test_the_layer_mix_does_not_hang_on_pkg_resources(comet, wmt, tmp_path, monkeypatch):
    import pkg_resources

    def scores(cache, **options):
        metric = defined(kind="comet", model=str(comet("cometkiwi")), **options)
        return measure(metric, wmt.select(range(3)), tmp_path / cache).values

    right = scores("a")
    monkeypatch.delattr(pkg_resources, "get_distribution")
    assert (scores("b") == right).all()
    assert np.abs(scores("c", layer_mix="sparsemax") - right).max() > 1e-3


@pytest.mark.parametrize(
    ("damage", "said"), [("drop", "lacks 1 weight"), ("cut", "Fetch it again")]
)
def test_a_faulty_checkpoint_is_an_error(comet, wmt, tmp_path, damage, said):
    import torch

    folder = shutil.copytree(comet("xcomet"), tmp_path / "model")
    path = folder / "checkpoints/model.ckpt"
    stored = torch.load(path)
    del stored["state_dict"]["hidden2tag.weight"]
    torch.save(stored, path)
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(MtrankError, match=said):
        measure(defined(kind="comet", model=str(folder)), wmt, tmp_path)


@pytest.mark.parametrize("name", ["xcomet", "comet-22"])
def test_half_precision_stays_close(comet, wmt, tmp_path, name):
    full, half = (
        measure(defined(kind="comet", model=str(comet(name)), precision=precision), wmt, tmp_path)
        for precision in ("float32", "float16")
    )
    assert "precision:float16" in half.signature
    assert 0 < np.median(np.abs(full.values - half.values)) < 0.005


@pytest.mark.parametrize("name", ["xcomet", "cometkiwi", "comet-22"])
def test_damage_at_the_end_of_a_long_paragraph_shows_only_when_split(comet, wmt, tmp_path, name):
    long = wmt.select([-1])
    [whole] = long.translations["GPT-4"]
    damaged = whole[:-200] + " ".join(reversed(whole[-200:].split()))
    corpus = replace(long, translations={"whole": [whole], "damaged": [damaged]})
    cut, split = (
        measure(defined(kind="comet", model=str(comet(name)), long_segments=way), corpus, tmp_path)
        for way in ("cut", "split")
    )
    assert cut.values[0] == pytest.approx(cut.values[1], abs=1e-6)
    assert abs(split.values[0] - split.values[1]) > 1e-4
    assert (cut.cut.all(), split.cut.any()) == (True, False)
    assert "long:split" in split.signature
