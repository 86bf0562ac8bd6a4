"""The table of batting lines that every stat sheet is read into, and its summary."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from baseout.data.files import PathLike, Upload
from baseout.data.sheets.columns import COUNTS, USE, Role
from baseout.model.basic import Totals
from baseout.model.habits import HabitRecord
from baseout.model.names import first_few
from baseout.model.players import Batter, Line
from baseout.model.positions import positions_named

SheetFile = PathLike | Upload | pd.DataFrame

STATS = tuple(count for count in COUNTS if count not in ("attempts", *USE))
SUMMED = (*STATS, *USE)  # when rows are added up
# A column of these that is all zeros is taken not to have been kept.
_TACTICS = ("intentional_walk", "sac_bunt", "steal", "caught_stealing")
ADDED = "added to the same player's first row"
OF_PITCHERS = "in a table of pitchers"
_MOST_NAMED = 20
_MOST_ROWS_LISTED = 4


class Skipped(NamedTuple):
    """A row of the sheet that is not a player of its own, why not, and whose it is if known."""

    row: int
    why: str
    name: str = ""


class TablePlace(NamedTuple):
    """A table's `file`, counted from 0, the name of that file or its tab, and its header's row."""

    role: Role
    file: int
    source: str
    row: int


@dataclass(frozen=True, eq=False)
class Sheet:
    """Batting lines, one for each player and season, in the order of the sheet.

    Attributes
    ----------
    source : str
        What they were read from.
    lines : DataFrame
        `label` (the name, made unique), `id`, `name`, `jersey`, `team`, `season` (0 if unknown),
        `bats` (R, L, B or empty), `positions` (as bits), `groups` (as in `Batter`), `row`, and the
        counts. `walk` includes intentional walks.
    pooled : dict of str to float
        The sum of each count, with the runs and steals of runners who never batted.
    has : frozenset of str
        The counts that the sheet records. The others are 0.
    gamechanger : bool
        Whether it is a GameChanger export.
    skipped : tuple of (int, str, str)
        For each row that is no player of its own: its number, the reason and the name, if known.
    idle : DataFrame
        The players who are listed but have not batted, with the columns of `lines`.
    files : tuple
        The paths, contents or data frames that were read.
    tables : tuple of (str, int, str, int)
        For each table in any of their tabs: its `role` (batting or pitching), the index of its
        `file`, the `source` that names the file or tab, and its header's `row`.
    """

    source: str
    lines: pd.DataFrame = field(repr=False)
    pooled: Mapping[str, float] = field(repr=False)
    has: frozenset[str] = field(repr=False)
    gamechanger: bool = False
    skipped: tuple[Skipped, ...] = field(default=(), repr=False)
    idle: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    files: tuple[SheetFile, ...] = field(default=(), repr=False)
    tables: tuple[TablePlace, ...] = field(default=(), repr=False)

    @property
    def pitching_files(self) -> list[SheetFile]:
        """Those of its files that have a table of pitchers."""
        numbers = {table.file for table in self.tables if table.role == "pitching"}
        return [self.files[number] for number in sorted(numbers)]

    def batters(self, idle: bool = False) -> tuple[Batter, ...]:
        """A batter for each line, or for each `idle` player, named by its label."""
        return tuple(
            Batter(
                row["label"],
                self._line(row),
                id=row["id"],
                jersey=row["jersey"],
                bats=row["bats"] or None,
                groups=row["groups"],
                steals=row["steal"],
                caught=row["caught_stealing"],
                record=HabitRecord.of_counts(
                    *(row[stat] if self.pooled[stat] else None for stat in _TACTICS)
                ),
                positions=positions_named(row["positions"]),
            )
            for row in (self.idle if idle else self.lines).to_dict("records")
        )

    def line(self) -> Line:
        """The sum of all the batters' lines."""
        return self._line(self.pooled)

    def totals(self) -> Totals:
        """All the batters as the six totals of the basic model."""
        count = self.pooled
        return Totals(
            walks=count["walk"] + count["hit_batter"],
            singles=count["single"],
            doubles=count["double"],
            triples=count["triple"],
            home_runs=count["home_run"],
            outs=max(count["ab"] - count["h"], 0.0),
            sacrifices=count["sac_bunt"] + count["sac_fly"],
        )

    @property
    def summary(self) -> str:
        """One line that says who was read, and which rows were not."""
        return summary(self.source, "batter", self.lines.label.tolist(), self.skipped)

    def _line(self, count: Mapping[Any, Any]) -> Line:
        def recorded(stat: str, plus: float = 0.0) -> float | None:
            return count[stat] + plus if stat in self.has else None

        sacrifices = count["sac_bunt"] + count["sac_fly"]
        in_play = count["ab"] - count["h"] - count["strikeout"] - count["reached_on_error"]
        outs = max(in_play + sacrifices, 0.0)
        return Line(
            walks=count["walk"] + (0.0 if "hit_batter" in self.has else count["interference"]),
            singles=count["single"],
            doubles=count["double"],
            triples=count["triple"],
            home_runs=count["home_run"],
            outs=outs,
            strikeouts=recorded("strikeout"),
            hit_batters=recorded("hit_batter", count["interference"]),
            errors=recorded("reached_on_error"),
            sacrifices=min(sacrifices, outs) if self.has & {"sac_bunt", "sac_fly"} else None,
        )


_OneSource = SheetFile | bytes | io.IOBase | Sheet
SheetSource = _OneSource | Sequence[_OneSource]


def skipped_lines(lines: pd.DataFrame, why: str) -> list[Skipped]:
    """These lines as skipped rows, each under its name or else its id."""
    rows = zip(lines.row.tolist(), lines["name"].tolist(), lines.id.tolist(), strict=True)
    return [Skipped(row, why, name or id_) for row, name, id_ in rows]


def summary(source: str, noun: str, labels: Sequence[str], skipped: Iterable[Skipped]) -> str:
    """One line that names who was read, whose rows were added up, and who was left out."""
    text = (
        f"Read {len(labels):,} {noun}{'s' * (len(labels) != 1)} from {source}: {_listed(labels)}."
    )
    by_reason = defaultdict(list)
    for skip in skipped:
        by_reason[skip.why].append(skip)
    if added := by_reason.pop(ADDED, None):
        text += f" Added up the rows of {_listed([skip.name or f'the {noun}' for skip in added])}."
    if table := by_reason.pop(OF_PITCHERS, None):
        text += f" A table of pitchers begins in row {table[0].row}."
    left_out = "; ".join(f"{_names_and_rows(skips)} ({why})" for why, skips in by_reason.items())
    return f"{text} Left out {left_out}." if left_out else text


def _listed(names: Sequence[str]) -> str:
    return first_few(list(dict.fromkeys(names)), _MOST_NAMED)


def _names_and_rows(skips: list[Skipped]) -> str:
    rows = f"row{'s' * (len(skips) > 1)} {', '.join(str(skip.row) for skip in skips)}"
    if len(skips) > _MOST_ROWS_LISTED:
        rows = f"{len(skips):,} rows"
    if not (names := [skip.name for skip in skips if skip.name]):
        return rows
    return f"{_listed(names)}{' and others' * (len(names) < len(skips))} in {rows}"
