"""Models, from the Hugging Face hub or from a folder."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mtrank.files.cache import digest
from mtrank.files.layout import files_under
from mtrank.problems import MtrankError, Problem


def local_folder(model: str) -> Path | None:
    folder = Path(model).expanduser()
    return folder if model and folder.is_dir() else None


def folder_revision(folder: Path) -> str:
    """Hash the files' names, sizes and times: reading 14 GB would outlast many jobs."""
    files = [(path.relative_to(folder).as_posix(), path.stat()) for path in files_under(folder)]
    return digest([(name, stat.st_size, int(stat.st_mtime)) for name, stat in files])[:12]


def fetch_file(model: str, name: str, revision: str | None) -> Path:
    """Fetch a model's file. A copy on disk wins, so that a ranking does not move with the hub."""
    if folder := local_folder(model):
        if not (folder / name).is_file():
            cure = "Name the folder that holds the model."
            raise MtrankError(Problem("no-model", f"It has no {name}.", cure, folder))
        return folder / name
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with explaining_download(model):
        cached = try_to_load_from_cache(model, name, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(model, name, revision=revision))


@contextmanager
def explaining_download(model: str) -> Iterator[None]:
    """Report the real cause of a failed download, which the libraries wrap in their own errors."""
    try:
        yield
    except (OSError, ValueError) as error:
        chain: list[BaseException] = [error]
        while inner := chain[-1].__cause__ or chain[-1].__context__:
            chain.append(inner)
        cause, cure = _diagnose(model, chain)
        raise MtrankError(Problem("no-model", f"{model} cannot be loaded: {cause}", cure)) from None


def _diagnose(model: str, chain: list[BaseException]) -> tuple[str, str]:
    kinds = {type(error).__name__ for error in chain}
    statuses = {getattr(getattr(error, "response", None), "status_code", None) for error in chain}
    numbers = {getattr(error, "errno", None) for error in chain}
    if full := numbers & {errno.ENOSPC, errno.EDQUOT}:
        return (
            f"{os.strerror(full.pop() or 0)}.",
            "Free some space, or set HF_HOME to another disk.",
        )
    if "HFValidationError" in kinds or "RepositoryNotFoundError" in kinds:
        cure = "Check the name. For a private model, run: hf auth login"
        return "it is neither a folder nor a model on the hub.", cure
    if "GatedRepoError" in kinds or statuses & {401, 403}:
        cure = f"Accept its licence at https://huggingface.co/{model}, then run: hf auth login"
        return "the hub refuses access.", cure
    reason = str(chain[-1]).strip().partition("\n")[0]
    return reason, "Check the network and the name, or give 'model' a local folder."
