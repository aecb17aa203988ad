"""Reading users' YAML files."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from mtrank.files.textfiles import read_text
from mtrank.problems import MtrankError, Problem

_NULLS = ("~", "null", "Null", "NULL")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII)


class _VerbatimLoader(yaml.SafeLoader):
    """Leaves scalars as text, so that systems named 007, 4.10 or No keep their names.

    Only a key's bare null is not text: like an empty value, it leaves the key unset. Options
    that go to a server as they are keep their types, as a text of JSON.
    """

    yaml_implicit_resolvers = {"<": yaml.SafeLoader.yaml_implicit_resolvers["<"]}  # merge keys
    yaml_constructors = {}  # with none, a node is built by its shape, whatever its tag

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        keys = [key.value for key, _ in node.value]
        for index, (key, value) in enumerate(node.value):
            if value.value in _NULLS and not value.style:
                value.value = ""
            if key.value == "request_options" and isinstance(value, yaml.MappingNode):
                node.value[index] = key, yaml.ScalarNode(key.tag, json.dumps(_typed(value)))
            if key.value in keys[:index]:
                fault = f"the key '{key.value}' appears twice"
                raise yaml.MarkedYAMLError(problem=fault, problem_mark=key.start_mark)
        return node


def _typed(node: yaml.Node) -> object:
    """Give bare numbers, booleans and nulls their types, and no other words such as `no`."""
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _typed(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return list(map(_typed, node.value))
    if isinstance(node, yaml.ScalarNode) and not node.style:
        if (word := node.value.lower()) in _WORDS:
            return _WORDS[word]
        if _NUMBER.fullmatch(word):
            return int(word) if word.lstrip("+-").isdecimal() else float(word)
    return node.value


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(read_text(path), _VerbatimLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"This is not valid YAML: {getattr(error, 'problem', error)}."
        cure = "Check the indentation (spaces only) and the quotes."
        raise MtrankError(Problem("config", cause, cure, path, mark and mark.line + 1)) from None
    if not isinstance(content, dict):
        cause = "The file holds no settings."
        raise MtrankError(Problem("config", cause, "Write lines of the form 'key: value'.", path))
    return content
