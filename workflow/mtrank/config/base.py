"""What every group of settings has in common."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, model_validator

from mtrank.problems import suggest

Kind = TypeVar("Kind")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _with_reasons(value: object) -> object:
    names = _listed(value)
    return dict.fromkeys(map(str, names), "") if isinstance(names, list) else names


Names = Annotated[list[str], BeforeValidator(_listed)]
Exclusions = Annotated[dict[str, str], BeforeValidator(_with_reasons)]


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


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: object) -> object:
        if given in ("", None):
            return {}
        if not isinstance(given, dict):
            raise ValueError("Expected lines of the form 'key: value'.")
        refuse_unknown_keys(given, list(cls.model_fields))
        return without_unset(given)


adapter: Any = cache(TypeAdapter)


def validate(kind: type[Kind], values: dict[str, Any]) -> Kind:
    """A dataclass from settings as they were written."""
    return cast(Kind, adapter(kind).validate_python(values))
