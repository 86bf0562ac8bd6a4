"""Reading the batters of one stat sheet, or of several that are added up."""

import io
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd

from baseout.data.files import upload_of
from baseout.data.grid import Grid, frame_grid, read_grid
from baseout.data.sheets.adding import MOST_SHEETS, Part, added_up
from baseout.data.sheets.columns import Role, likeness
from baseout.data.sheets.people import labelled, one_line_each
from baseout.data.sheets.rows import completed, first_columns, has_lines, read_rows, tables_in
from baseout.data.sheets.sheet import (
    STATS,
    Sheet,
    SheetFile,
    SheetSource,
    Skipped,
    TablePlace,
    skipped_lines,
)
from baseout.data.sheets.totals import warn_above_total
from baseout.model.errors import BaseoutError, logger

_DESCRIBED_BY = (
    "label",
    "id",
    "name",
    "jersey",
    "team",
    "season",
    "bats",
    "positions",
    "groups",
    "row",
)


def read_sheet(source: SheetSource, name: str | None = None) -> Sheet:
    """Read the batting lines of a stat sheet, or add up several by player.

    The headings that it knows are listed in docs/sheets.md. Rows of totals are left out, a game log
    is added up by player, and a sheet that can be read in two ways is refused.

    Parameters
    ----------
    source : str, path, DataFrame, bytes, binary file, Sheet or list
        A CSV, TSV or Excel file, one tab of a workbook as `book.xlsx#Season`, a data frame, or a
        file's content. A list of these is added up.
    name : str, optional
        What to call bytes or an open file. It may name a tab, as a path does.

    Returns
    -------
    Sheet
        The `lines`, the rows `skipped`, a `summary` of both, and the `batters()`.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> stats = {"Name": ["Ann", "Bo"], "AB": [400, 420], "H": [120, 95], "2B": [25, 18]}
    >>> stats = pd.DataFrame(stats | {"3B": [3, 1], "HR": [20, 9], "BB": [45, 30]})
    >>> bo.read_sheet(stats).summary
    'Read 2 batters from the data frame: Ann, Bo.'
    >>> fall = b"Name,AB,H,2B,3B,HR,BB\\nBo,80,25,4,0,1,9"
    >>> bo.read_sheet([stats, fall]).lines.ab.tolist()
    [400.0, 500.0]
    """
    if isinstance(source, Sheet):
        return source
    files = sheet_files(source, name)
    skipped: list[Skipped] = []
    parts, tables, gamechanger = [], [], False
    for number, file in enumerate(files):
        (grid, *others), own = _tabs(file, "batting"), list[Skipped]()
        tables += [
            TablePlace(role, number, tab.source, row)
            for tab in (grid, *others)
            for role, row in tables_in(tab)
        ]
        rows, columns = completed(read_rows(grid, "batting", own)), first_columns(grid, "batting")
        parts.append(Part(grid.source, one_line_each(grid, rows, own)))
        warn_above_total(rows, parts[-1].lines, columns, grid.source)
        skipped += own
        gamechanger |= columns.gamechanger
    everyone = added_up(parts, "batting")
    has = frozenset(stat for stat in STATS if everyone[stat].notna().any())
    everyone = everyone.fillna(dict.fromkeys(STATS, 0.0))
    batted = everyone.pa > 0
    skipped += skipped_lines(everyone[~batted], "no plate appearance")
    lines, idle = (
        labelled(part.reset_index(drop=True)).rename(columns={"hand": "bats"})
        for part in (everyone[batted], everyone[~batted & (everyone["name"] != "")])
    )
    sheet = Sheet(
        joined_sources(parts),
        lines[[*_DESCRIBED_BY, *STATS]],
        {stat: float(everyone[stat].sum()) for stat in STATS},
        has,
        gamechanger,
        tuple(sorted(skipped)),
        idle[[*_DESCRIBED_BY, *STATS]],
        files,
        tuple(tables),
    )
    logger.info(sheet.summary)
    return sheet


def sheet_files(source: SheetSource, name: str | None = None) -> tuple[SheetFile, ...]:
    """The files of a source, each in a form that can be read again."""
    if isinstance(source, Sheet):
        return source.files
    if isinstance(source, bytes | io.IOBase):
        return (upload_of(source, name),)
    if name is not None:
        raise BaseoutError("name is only for one sheet that is given as bytes or an open file")
    if isinstance(source, str) or not isinstance(source, Sequence):
        return (source,)
    if not 1 <= len(source) <= MOST_SHEETS:
        raise BaseoutError(f"give 1 to {MOST_SHEETS} sheets to add up, not {len(source):,}")
    listed: Sequence[Any] = source
    return tuple(file for each in listed for file in sheet_files(each))


def joined_sources(parts: Sequence[Part]) -> str:
    """What to call some sheets together."""
    if len(parts) == 1:
        return parts[0].source
    return " + ".join(PurePath(part.source).name for part in parts)


def sheet_grid(source: SheetFile, role: Role) -> Grid:
    """The cells of a sheet. Of a workbook's tabs, it is the one with lines of this role."""
    return _tabs(source, role)[0]


def _tabs(source: SheetFile, role: Role) -> list[Grid]:
    """The `sheet_grid`, and then any other tabs that were read in looking for it."""
    if isinstance(source, pd.DataFrame):
        return [frame_grid(source, likeness, "batter")]
    seen = []

    def fits(tab: Grid) -> bool:
        seen.append(tab)
        return has_lines(tab, role)

    grid = read_grid(source, likeness, fits)
    return [grid, *(tab for tab in seen if tab is not grid)]
