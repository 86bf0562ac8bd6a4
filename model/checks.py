"""Checks on the values that users give, each failing in one line that names the value."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from types import UnionType
from typing import Any

from baseout.model.errors import BaseoutError

_LONGEST_SHOWN = 80
_ADVICE = {
    "a League": "; see season, load, fit and from_matrix",
    "a Team": "; see team and read_team",
}

MOST_SEED = 2**64 - 1


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, if it is a whole number from `least` to `most`, such as 9 or 9.0."""
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and least <= value <= most and value % 1 == 0):
        raise wrong_type(name, value, f"a whole number from {least} to {most:,}")
    return int(value)


def number(name: str, value: object, least: float = 0.0, most: float = math.inf) -> float:
    """`value` as a float, if it is finite and from `least` to `most`."""
    real = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    amount = float(value) if real else math.nan  # type: ignore[arg-type]
    if not (math.isfinite(amount) and least <= amount <= most):
        span = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise wrong_type(name, value, f"a number {span}")
    return amount


def choice(name: str, value: object, choices: Collection[str]) -> str:
    """`value` in lower case, if it is one of `choices`."""
    chosen = str(value).strip().lower()
    if chosen not in choices:
        raise wrong_type(name, value, f"one of {', '.join(choices)}")
    return chosen


def instance(name: str, value: Any, kind: type | UnionType, wanted: str) -> Any:
    """`value`, if it is of this kind. `wanted` names the kind in the message."""
    if not isinstance(value, kind):
        raise wrong_type(name, value, wanted)
    return value


def list_of(name: str, values: Any, kind: type, wanted: str) -> tuple[Any, ...]:
    """`values` as a tuple, if each is of this kind."""
    items = tuple(values) if type(values) is tuple or is_list(values) else None
    if items is not None and all(isinstance(item, kind) for item in items):
        return items
    raise wrong_type(name, values, f"a list of {wanted}")


def is_list(value: object) -> bool:
    """Whether a value stands for a list of its items, as text, a dict or a data frame does not."""
    other = isinstance(value, str | bytes | Mapping) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not other


def require_column(name: str, frame: Any, column: str, made_by: str) -> None:
    """Refuse a data frame that lacks a column which the function `made_by` gives."""
    if column not in frame:
        raise BaseoutError(f"{name} has no column {column}; {made_by} gives one")


def wrong_type(name: str, value: Any, wanted: str) -> BaseoutError:
    """The error for a value that is not what is `wanted`. A long value is shown by its class."""
    plain = value.item() if getattr(value, "ndim", None) == 0 else value  # for numpy's numbers
    shown = repr(plain) if isinstance(plain, str | Real | list | tuple | dict | None) else ""
    if not (0 < len(shown) <= _LONGEST_SHOWN and shown.isprintable()):
        shown = with_article(type(plain).__name__)
    return BaseoutError(f"{name} must be {wanted}, not {shown}{_ADVICE.get(wanted, '')}")


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOUaeiou' else 'a'} {noun}"


def as_name(given: Any) -> Any:
    """A whole number as text, since some sources' ids are numbers. Anything else is unchanged.

    A column of ids with a gap in it holds them as floats.
    """
    is_id = isinstance(given, Real) and not isinstance(given, bool) and given % 1 == 0
    return str(int(given)) if is_id else given
