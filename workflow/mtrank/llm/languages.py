"""How a prompt names a board's languages."""

from mtrank.languages import ANY_SCRIPT
from mtrank.model.board import Board

_SCRIPTS = {"Hans": "Simplified Chinese", "Hant": "Traditional Chinese"}


def language_names(board: Board) -> tuple[str, str]:
    """Name both languages, the target with its script, so that another script counts as wrong."""
    source, target = board.languages
    if target.script == ANY_SCRIPT:
        return source.name, target.name
    script = _SCRIPTS.get(target.script) or target.script_name
    return source.name, f"{target.name}, in {script} script"
