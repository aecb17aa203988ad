"""SentencePiece models, by which spBLEU cuts text."""

from functools import cache
from pathlib import Path
from typing import Any

from mtrank.files.cache import file_digest
from mtrank.problems import MtrankError, Problem

PUBLISHED = ("flores101", "flores200")


def is_model(tokenizer: str) -> bool:
    return tokenizer in PUBLISHED or tokenizer.endswith((".model", ".spm"))


def signature(tokenizer: str) -> str:
    """Name a model. A file goes by its content: signatures are published, and key the cache."""
    if tokenizer in PUBLISHED:
        return tokenizer
    if not (path := Path(tokenizer).expanduser()).is_file():
        cause, cure = "There is no such SentencePiece model.", "Correct the metric's 'tokenize'."
        raise MtrankError(Problem("no-model", cause, cure, path))
    return f"spm-{file_digest(path)[:12]}"


def cut(texts: list[str], tokenizer: str) -> list[str]:
    model = _load(tokenizer, signature(tokenizer))
    return list(
        map(" ".join, model.encode([t.rstrip() for t in texts], out_type=str, num_threads=1))
    )


@cache
def _load(tokenizer: str, _: str) -> Any:
    from sacrebleu.tokenizers.tokenizer_spm import TokenizerSPM
    from sentencepiece import SentencePieceProcessor

    try:
        if tokenizer in PUBLISHED:
            return TokenizerSPM(tokenizer).sp  # type: ignore[no-untyped-call]
        return SentencePieceProcessor(model_file=str(Path(tokenizer).expanduser()))
    except (OSError, RuntimeError, SystemExit) as error:
        cause = f"The SentencePiece model '{tokenizer}' cannot be loaded: {error}."
        cure = "Check the network, or fetch the model yourself and give 'tokenize' its path."
        raise MtrankError(Problem("no-model", cause, cure)) from None
