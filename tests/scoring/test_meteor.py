import os
import shutil
from pathlib import Path

import pytest

from mtrank.metrics.catalog import find_metric
from mtrank.model.corpus import Corpus
from support import measure, mtrank

nltk = pytest.importorskip("nltk")
DEBIAN_WORDNET = Path("/usr/share/wordnet")


@pytest.fixture
def wordnet(tmp_path, monkeypatch):
    """Debian's WordNet 3.0, laid out as NLTK's. METEOR does not use the names that it lacks."""
    if not (DEBIAN_WORDNET / "index.sense").exists():
        pytest.skip("wordnet-base and wordnet-sense-index are not installed")
    folder = shutil.copytree(DEBIAN_WORDNET, tmp_path / "corpora/wordnet")
    (folder / "lexnames").write_text("".join(f"{n:02} file.{n} 1\n" for n in range(45)))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))


def test_scores_equal_nltks(wordnet, tmp_path):
    from nltk.translate.meteor_score import meteor_score

    references = {"a": ["The cats want cars.", "Rain."], "b": ["A cat sleeps.", "It rains."]}
    translations = {
        "one": ["The cat wish cars.", ""],
        "two": ["The tiny cat sleep.", "It rained."],
    }
    measured = measure(
        find_metric("meteor"), Corpus.loose("de-en", None, references, translations), tmp_path
    )

    def words(text):
        return text.replace(".", " .").split()

    assert measured.values.tolist() == [
        [
            meteor_score([words(r[at]) for r in references.values()], words(t))
            for at, t in enumerate(own)
        ]
        for own in translations.values()
    ]
    # A synonym and a stem make all five tokens match, in one chunk.
    assert measured.values[0, 0] == pytest.approx(1 - 0.5 * (1 / 5) ** 3)
    assert "wordnet:3.0" in measured.signature


def test_missing_wordnet_gives_the_curing_command(tmp_path):
    text = tmp_path / "text.txt"
    text.write_text("A cat.\n")
    environment = os.environ | {"NLTK_DATA": str(tmp_path), "HOME": str(tmp_path)}
    result = mtrank(
        "score", "-m", "meteor", "--pair", "de-en", "-r", text, "--", text, env=environment
    )
    assert result.returncode == 1
    assert "-m nltk.downloader wordnet" in result.stderr
    assert "Traceback" not in result.stderr
