"""The arguments of public functions: converted where the meaning is plain, and then checked.

This is done at the top of the package because the solver and the simulator may not import the
layers that turn a year into a league and a league into a game. Calls within the package skip it.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, wraps
from types import EllipsisType, NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from baseout.model.blas import one_blas_thread
from baseout.model.checks import is_list, with_article, wrong_type
from baseout.model.game_spec import GameSpec
from baseout.model.league import League

_LISTS = (Iterable, Sequence, tuple)
_NOUNS = {"int": "whole number", "float": "number", "str": "string", "GameSpec": "Game"}
_NOUNS |= {"PathLike": "path", "Callable": "function"}


def public(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` as the package exports it, with a signature that shows all that it takes."""
    try:
        hints = get_type_hints(function)
    except NameError:  # its module imports pandas only when it is needed
        import pandas as pd

        from baseout.data.sheets.sheet import SheetSource

        hints = get_type_hints(function, localns={"pd": pd, "SheetSource": SheetSource})
    signature = inspect.signature(function)
    names = list(signature.parameters)

    @wraps(function)
    @one_blas_thread()
    def call(*args: Any, **kwargs: Any) -> Any:
        # A surplus or unknown argument is passed on, for Python to report.
        given = [_accepted(n, v, hints[n]) for n, v in zip(names, args, strict=False)]
        named = {n: _accepted(n, v, hints[n]) if n in names else v for n, v in kwargs.items()}
        return function(*given, *args[len(given) :], **named)

    shown = [p.replace(annotation=_widened(hints[p.name])) for p in signature.parameters.values()]
    vars(call)["__signature__"] = signature.replace(parameters=shown)
    call.__module__ = "baseout"  # where pickle looks for it
    return call


def _accepted(name: str, value: Any, hint: Any) -> Any:
    if isinstance(converted := _converted(value, hint), _classes(hint)):
        return converted
    if isinstance(converted, tuple | dict):
        # Imported late, as it takes longer to load than most questions take to answer.
        from typeguard import CollectionCheckStrategy, TypeCheckError, check_type

        every = CollectionCheckStrategy.ALL_ITEMS
        # typeguard does not look inside an Iterable, so the items are checked as a Sequence.
        listed = (Sequence[held] for kind, held in _options(hint) if kind is Iterable)  # type: ignore[valid-type]
        with suppress(TypeCheckError):
            return check_type(converted, next(listed, hint), collection_check_strategy=every)
    raise wrong_type(name, value, " or ".join(map(with_article, _nouns(hint))))


def _converted(value: Any, hint: Any) -> Any:
    """What a value stands for under this annotation, or else the value itself."""
    if isinstance(value, _classes(hint)):
        return value
    if hasattr(value, "tolist"):  # numpy's numbers and arrays, and pandas' columns
        return _converted(value.tolist(), hint)
    if isinstance(value, float) and value.is_integer():
        return _converted(int(value), hint)
    if type(value) is int and value in (0, 1) and bool in _classes(hint):
        return bool(value)
    if type(value) is int and League in _classes(_widened(hint)):
        from baseout.estimate.seasons import season

        return _converted(season(value), hint)
    if isinstance(value, League) and League in _classes(_widened(hint)):
        from baseout.matchup.game import Game

        return Game(value)
    for kind, held in _options(hint):
        if kind is Mapping and isinstance(value, Mapping):
            return {key: _converted(item, held[1]) for key, item in value.items()}
        if kind in _LISTS and is_list(value):
            return tuple(_converted(item, held[0]) for item in value)
    return value


def _widened(hint: Any) -> Any:
    """The annotation with its stand-ins: a league for a game, and a year for a league."""
    has_stand_ins = any(issubclass(kind, GameSpec | League) for kind in _classes(hint))
    return hint | League | int if has_stand_ins else hint


def _options(hint: Any) -> list[tuple[Any, tuple[Any, ...]]]:
    """Each class in a union, with its type arguments."""
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return [(get_origin(member) or member, get_args(member)) for member in members]


@cache
def _classes(hint: Any) -> tuple[type, ...]:
    """The classes whose instances fit as they are, which leaves out collections."""
    kinds = [kind for kind, _ in _options(hint) if kind not in (*_LISTS, Mapping)]
    return (*(object if kind is Any else kind for kind in kinds), *[int] * (float in kinds))


def _nouns(hint: Any) -> list[str]:
    return [
        f"{'dict' if kind is Mapping else 'list'} of {_nouns(held[kind is Mapping])[0]}s"
        if kind in (*_LISTS, Mapping)
        else _NOUNS.get(kind.__name__, kind.__name__)
        for kind, held in _options(hint)
        if kind not in (NoneType, EllipsisType)
    ]
