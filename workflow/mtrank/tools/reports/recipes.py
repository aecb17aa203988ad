"""The command that gives a system's lexical scores again."""

import shlex
from dataclasses import dataclass

import yaml

from mtrank.collect.formats.subsets import Subsets
from mtrank.collect.sets import files_by_set
from mtrank.config.task import Config
from mtrank.files import layout
from mtrank.languages import pair_key
from mtrank.metrics.lexical.base import Lexical
from mtrank.render.site import BoardView


@dataclass(frozen=True)
class Recipe:
    command: str
    settings: str  # the task's own options of these metrics, as YAML


class Recipes:
    def __init__(self, config: Config) -> None:
        self._config, self._sets = config, files_by_set(layout.DATA, config, [])

    def of(self, view: BoardView, system: str) -> Recipe | None:
        """Score the files where they are line-aligned and scored whole, or else preview them."""
        board, config = view.plan.board, self._config.at(view.plan.board)
        if not (ids := [name for name, own in view.metrics.items() if isinstance(own, Lexical)]):
            return None
        files = [
            (role, path.as_posix())
            for role, path in self._sets.get(board.test_set, [])
            if pair_key(role.pair) in ("", pair_key(board.pair))
        ]
        sent = [path for role, path in files if role.name == system and "scores" not in role.kind]
        references = [
            path
            for role, path in files
            if (role.kind == "reference" and role.name not in config.ranked_references(board.pair))
        ] or [p for r, p in files if r.kind == "text" and r.name == board.languages[1].code]
        defined = {name: config.define[name] for name in ids if name in config.define}
        options = [word for name in ids for word in ("-m", name)] + ["--pair", board.pair]
        in_task = ["--task", ".", *["--set", board.test_set] * bool(board.test_set)]
        is_whole = not Subsets(config).is_narrowed(board.pair) and not any(
            own.use_references for own in view.metrics.values()
        )
        is_plain = any(role.kind == "output" and role.name == system for role, _ in files)
        if (references and is_plain and is_whole) or not sent:
            words = ["score", *options, *in_task * bool(defined)]
            words += ["--unicode", "keep"] * (config.unicode == "keep")
            words += [word for path in references or ["REFERENCE.txt"] for word in ("-r", path)]
            words += sent[:1] or ["TRANSLATIONS.txt"]
        else:
            words = ["preview", sent[0], *options, *in_task]
        settings = yaml.safe_dump({"define": defined}, allow_unicode=True) if defined else ""
        return Recipe(shlex.join(["mtrank", *words]), settings)
