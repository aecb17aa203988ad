"""Checking the names in the config and in systems.csv against data/, over all its sets."""

from collections import defaultdict
from dataclasses import dataclass, field

from mtrank.collect.admission import Admission
from mtrank.collect.folder import Folder
from mtrank.config.base import unknown_names
from mtrank.config.collect import CollectSettings, Unscored
from mtrank.files import layout
from mtrank.languages import is_pair, parse_pair
from mtrank.problems import Problem, suggest


@dataclass
class KnownNames:
    """The names that data/ has, by their kind and their pair, or "" for any pair."""

    names: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, folder: Folder, admission: Admission, judged: set[str]) -> None:
        for pair, entrants in admission.entrants.items():
            self.names["pair", ""] |= {pair} - {""}
            for scope in ("", pair):
                self.names["entrant", scope] |= entrants
                self.names["system", scope] |= entrants | judged
                self.names["reference", scope] |= folder.references.get(pair, set())
        for (scope, kind), seen in folder.texts.subsets.seen.items():
            self.names[kind, scope] |= seen

    def check(self, config: CollectSettings) -> list[Problem]:
        """Report each name that the task lacks: misspelt, a setting would have no effect."""
        pairs = self.names["pair", ""]
        problems = unknown_names("pairs", "pair", config.pairs, pairs)
        codes = {
            code for p in pairs if is_pair(p) for own in parse_pair(p) for code in own.spellings
        }
        problems += map(
            Problem.as_warning, unknown_names("languages", "language", config.languages, codes)
        )
        for scope in ("", *sorted(config.pairs.keys() & pairs)):
            settings, key = config.pairs.get(scope, config), scope and f"pairs.{scope}."
            systems, references = self.names["system", scope], self.names["reference", scope]
            problems += unknown_names(f"{key}exclude", "system", settings.exclude, systems)
            for name in set(settings.rank_references) - references:
                cause = f"{key}rank_references: there is no '{name}'."
                cure = suggest(name, references, "Name a reference, such as refA.")
                problems.append(Problem("unknown-reference", cause, cure, layout.CONFIG))
            for kind in Unscored.model_fields:
                for name in sorted({*getattr(settings.unscored, kind)} - self.names[kind, scope]):
                    cause = f"{key}unscored.{kind}: the test set has no '{name}'."
                    cure = suggest(name, self.names[kind, scope], "Remove it from the config.")
                    problems.append(Problem("unknown-subset", cause, cure, layout.CONFIG))
        return problems
