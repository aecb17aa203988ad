"""What every group of settings has in common."""

from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, Self, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from mtrank.files.layout import CONFIG
from mtrank.model.records import adapter
from mtrank.problems import Problem, suggest

Kind = TypeVar("Kind")


def _listed(value: object) -> object:
    return [value] * bool(value) if isinstance(value, str) else value


def as_mapping(value: object) -> object:
    """Let a name, or a list of them, stand for a mapping with empty values."""
    names = _listed(value)
    return dict.fromkeys(map(str, names), "") if isinstance(names, list) else names


Names = Annotated[list[str], BeforeValidator(_listed)]
Exclusions = Annotated[dict[str, str], BeforeValidator(as_mapping)]


def without_unset(given: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if value not in ("", None)}


def refuse_unknown_keys(given: Iterable[object], known: list[str]) -> None:
    known_keys = f"The keys here are {', '.join(known)}."
    faults = [
        f"Unknown key '{key}'. {suggest(str(key), known, known_keys)}"
        for key in given
        if key not in known
    ]
    if faults:
        raise ValueError(" ".join(faults))


def unknown_names(
    key: str, noun: str, names: Iterable[str], known: Collection[str]
) -> list[Problem]:
    """Report each name in a setting that the task lacks: misspelt, it would have no effect."""
    return [
        Problem(
            f"unknown-{noun}",
            f"{key}: there is no {noun} '{name}' in data/.",
            suggest(name, known, "Remove it from the config."),
            CONFIG,
        )
        for name in names
        if name not in known
    ]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: object) -> object:
        if given in ("", None):
            return {}
        if not isinstance(given, dict):
            raise ValueError("Expected lines of the form 'key: value'.")
        refuse_unknown_keys(given, list(cls.model_fields))
        return without_unset(given)

    def only(self, group: type["Settings"]) -> dict[str, Any]:
        """Give one group's settings as JSON values, less those that are at their defaults."""
        return dict(adapter(group).dump_python(self, mode="json", exclude_defaults=True))


class Layered(Settings):
    """Settings of a task that a test set may change."""

    sets: Mapping[str, Self] = {}  # each one whole: `load_config` has laid it over the task's

    def of_set(self, name: str) -> Self:
        return self.sets.get(name, self)


def merged(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Lay settings over others. Mappings are merged, and any other value is replaced."""
    both = {
        key: merged(below[key], value)
        for key, value in above.items()
        if isinstance(value, dict) and isinstance(below.get(key), dict)
    }
    return below | without_unset(above) | both


def validate(kind: type[Kind], values: dict[str, Any]) -> Kind:
    """Build a dataclass from settings as they were written."""
    return cast(Kind, adapter(kind).validate_python(values))
