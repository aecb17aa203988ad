"""How a prompt names a pair's languages."""

from mtrank.languages import parse_pair

_SCRIPTS = {"Hans": "Simplified Chinese", "Hant": "Traditional Chinese"}


def language_names(pair: str) -> tuple[str, str]:
    """The target's name has its script too, so that a reply in another counts as wrong."""
    source, target = parse_pair(pair)
    script = _SCRIPTS.get(target.script) or target.script_name
    return source.name, f"{target.name}, in {script} script"
