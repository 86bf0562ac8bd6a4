"""Telling the formats of play tables apart by their columns."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from baseout.data.plays import cwevent, play_table, plays_csv
from baseout.data.plays.statcast import pitches
from baseout.model.errors import BaseoutError


class TableFormat(NamedTuple):
    """Its columns. Those that are `measured` are optional too, and seldom repeat a cell."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    measured: tuple[str, ...] = ()


class ColumnLayout(NamedTuple):
    """Where a table has the columns that its format uses."""

    format: TableFormat
    places: Mapping[str, int]
    has_header: bool = True


PLAY_TABLE = TableFormat("a baseout play table", play_table.REQUIRED, play_table.OPTIONAL)
STATCAST = TableFormat("a Statcast export", pitches.REQUIRED, pitches.OPTIONAL, pitches.MEASURED)
PLAYS_CSV = TableFormat("Retrosheet's plays.csv", plays_csv.REQUIRED, plays_csv.OPTIONAL)
CWEVENT = TableFormat("cwevent output", cwevent.REQUIRED, cwevent.OPTIONAL)
FEED = PLAY_TABLE._replace(name="a Stats API game feed")  # whose reader gives the same columns
FORMATS = (PLAY_TABLE, STATCAST, PLAYS_CSV, CWEVENT)

_BETWEEN_WORDS = re.compile(r"[\s-]+")


def likeness(cells: Sequence[str]) -> int:
    """How much a row looks like the first of a table of plays."""
    return max(_likeliest(_names(cells))[0], bool(cwevent.unnamed_places(cells)))


def layout(file: str, cells: Sequence[str]) -> ColumnLayout | None:
    """What a table's first row says about it, or None if it is in no known format."""
    if places := cwevent.unnamed_places(cells):
        return ColumnLayout(CWEVENT, places, has_header=False)
    names = _names(cells)
    found, form = _likeliest(names)
    if 2 * found <= len(form.required):
        return None
    if absent := [name for name in form.required if name not in names]:
        raise BaseoutError(f"{file} looks like {form.name}, but has no column {', '.join(absent)}")
    used = (name for name in form.required + form.optional + form.measured if name in names)
    return ColumnLayout(form, {name: names.index(name) for name in used})


def _names(cells: Sequence[str]) -> list[str]:
    return [_BETWEEN_WORDS.sub("_", cell.strip().lower()) for cell in cells]


def _likeliest(names: Sequence[str]) -> tuple[int, TableFormat]:
    """The format with the largest share of its required columns here, and their number."""
    found = [(len(set(form.required).intersection(names)), form) for form in FORMATS]
    return max(found, key=lambda pair: pair[0] / len(pair[1].required))
