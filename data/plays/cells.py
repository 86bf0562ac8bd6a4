"""A table's columns as text, read out as numbers, choices, names or dates.

A cell that cannot be converted is traced back to its file and row.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from baseout.data.plays.text_columns import end_to_end, labels, lookup, spread, taken, text_column
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import BaseoutError, logger

_FLAGS = dict.fromkeys(["1", "t", "true", "yes"], 1) | dict.fromkeys(["0", "f", "false", "no"], 0)
_TIME_OF_DAY = re.compile(r"[T ]\d{1,2}:\d\d.*")
_YEAR_FIRST = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_MONTH_FIRST, _DAY_FIRST = ("%m %d %Y", "%m %d %y"), ("%d %m %Y", "%d %m %y")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_BASEBALL_MONTHS = range(2, 12)


class BadCells(BaseoutError):
    """Cells that cannot be converted. `faults` has a message for each game that holds one."""

    def __init__(self, faults: dict[str, str]) -> None:
        super().__init__(next(iter(faults.values())))
        self.faults = faults


class _SomeRows(Mapping[str, pa.Array]):
    """Chosen rows of some columns. Those of each column are taken when it is first used."""

    def __init__(self, columns: Mapping[str, pa.Array], rows: Ints) -> None:
        if isinstance(columns, _SomeRows):
            rows, columns = columns.rows[rows], columns.whole
        self.whole: Mapping[str, pa.Array] = columns
        self.rows: Ints = rows
        self._taken: dict[str, pa.Array] = {}

    def __getitem__(self, name: str) -> pa.Array:
        if name not in self._taken:
            self._taken[name] = taken(self.whole[name], self.rows)
        return self._taken[name]

    def __contains__(self, name: object) -> bool:
        return name in self.whole

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole)

    def __len__(self) -> int:
        return len(self.whole)


@dataclass(frozen=True)
class Cells:
    """Columns by lower-case name. One that the table lacks reads as blank.

    Each is a `text_column`, apart from a column of measurements, which is plain text.

    `files` and `rows` say where each row came from, and `unit` is what `rows` count. `damaged`
    has the fault of each game that lost a row when the file was split into cells.
    """

    columns: Mapping[str, pa.DictionaryArray]
    files: pa.DictionaryArray
    rows: Ints
    unit: str = "row"
    damaged: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, file: str, columns: Mapping[str, pa.DictionaryArray], rows: Ints) -> "Cells":
        """The rows of one file, without those that are empty.

        Measurements do not count, since their blanks are still spelled as in the file (NA).
        """
        cells = cls(columns, text_column(np.zeros_like(rows), [file]), rows)
        filled = np.zeros(len(rows), bool)
        for column in columns.values():
            if isinstance(column, pa.DictionaryArray):
                filled |= np.asarray(pc.not_equal(column, ""))
            if filled.all():
                return cells
        return cells.take(filled)

    @classmethod
    def join(cls, parts: Sequence["Cells"]) -> "Cells":
        if len(parts) == 1:
            return parts[0]
        names = {name for part in parts for name in part.columns}
        return cls(
            {name: end_to_end([part[name] for part in parts]) for name in names},
            end_to_end([part.files for part in parts]),
            np.concatenate([part.rows for part in parts]),
            parts[0].unit,
        )

    @property
    def file(self) -> str:
        return str(self.files.dictionary[0])

    @cached_property
    def games(self) -> pa.DictionaryArray:
        return self.first_of("game", "game_pk", "gid", "game_id")

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> pa.DictionaryArray:
        return self.columns[name] if name in self else text_column(np.zeros_like(self.rows), [""])

    def first_of(self, *names: str) -> pa.DictionaryArray:
        """A column that goes by one of several names."""
        return self[next((name for name in names if name in self), names[0])]

    def labels(self, *names: str) -> pd.Categorical:
        return labels(self.first_of(*names))

    def take(self, rows: Ints | Bools) -> "Cells":
        at = np.flatnonzero(rows) if rows.dtype == bool else cast(Ints, rows)
        return Cells(_SomeRows(self.columns, at), self.files.take(at), self.rows[at], self.unit)

    def text(self, name: str, row: int) -> str:
        if name not in self._unpacked:
            self._unpacked[name] = self[name].indices.to_numpy(), self[name].dictionary
        codes, texts = self._unpacked[name]
        return str(texts[codes.item(row)].as_py())

    @cached_property
    def _unpacked(self) -> dict[str, tuple[Ints, pa.StringArray]]:
        """Columns as codes and texts, from which one cell is read several times as fast."""
        return {}

    def place(self, row: int) -> str:
        return f"{self.files[row]}, {self.unit} {self.rows[row]}"

    def parsed(
        self, name: str, parse: Callable[[str], int | None], wanted: str, blank: int | None = None
    ) -> Ints:
        """Each cell through `parse`, which gives None for one that is not what is `wanted`."""
        column = self[name]
        known = [parse(text) if text else blank for text in column.dictionary.to_pylist()]
        if None in known and (bad := spread(column, [n is None for n in known], bool)).any():
            faults: dict[str, str] = {}
            for row in np.flatnonzero(bad).tolist():
                if (game := self.games[row].as_py()) not in faults:
                    found = repr(text[:40]) if (text := self.text(name, row)) else "blank"
                    faults[game] = f"{self.place(row)}: {name} is {found}, not {wanted}"
            raise BadCells(faults)
        return spread(column, [number or 0 for number in known])

    def numbers(self, name: str, least: int, most: int, blank: int | None = None) -> Ints:
        def parse(text: str) -> int | None:
            is_number = text.isascii() and text.isdecimal() and len(text) < 20
            return int(text) if is_number and least <= int(text) <= most else None

        return self.parsed(name, parse, f"a whole number from {least} to {most}", blank)

    def choices(
        self, name: str, meanings: Mapping[str, int] | Iterable[str], blank: int | None = None
    ) -> Ints:
        """Each cell's number in a mapping of words, or its position in a list. Case is ignored."""
        if not isinstance(meanings, Mapping):
            meanings = {word.lower(): number for number, word in enumerate(meanings)}
        wanted = f"one of {', '.join(meanings)}"
        return self.parsed(name, lambda text: meanings.get(text.lower()), wanted, blank)

    def flags(self, name: str) -> Bools:
        return self.parsed(name, lambda text: _FLAGS.get(text.lower()), "true or false", 0) > 0

    def dates(self, name: str) -> np.ndarray:
        """Dates in the usual spellings. The whole column settles whether day or month is first."""
        texts = set(self[name].dictionary.to_pylist()) - {""}
        by_month, by_day = (
            {text: _date(text, order) for text in texts} for order in (_MONTH_FIRST, _DAY_FIRST)
        )
        month_fit, day_fit = _fit(by_month.values()), _fit(by_day.values())
        dotted = any("." in text for text in texts)
        days = by_day if day_fit > month_fit or (day_fit == month_fit and dotted) else by_month
        if day_fit == month_fit and by_month != by_day and not dotted:
            example = min(text for text in texts if by_month[text] != by_day[text])
            logger.warning("%s: read %s with the month first", self.file, example)
        if None in days.values():
            self.parsed(name, lambda text: 0 if days[text] else None, "a date", 0)
        return lookup(self[name], days.get, "datetime64[s]")


def _date(text: str, order: tuple[str, ...]) -> date | None:
    if re.fullmatch("[0-9]{5}", text):
        return _SPREADSHEET_EPOCH + timedelta(int(text))
    words = " ".join(re.findall(r"[^\W_]+", _TIME_OF_DAY.sub("", text)))
    for spelling in (*order, *_YEAR_FIRST):
        with suppress(ValueError):
            day = datetime.strptime(words, spelling).date()
            # Games are in the past, so a two-digit year that seems not to be is last century's.
            is_future = "%y" in spelling and day.year > date.today().year
            return day.replace(year=day.year - 100) if is_future else day
    return None


def _fit(days: Iterable[date | None]) -> int:
    """Scores one reading of a column: a point for each date, and another if it is in season."""
    return sum(1 + (day.month in _BASEBALL_MONTHS) for day in days if day)
