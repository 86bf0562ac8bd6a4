"""The cells of a table of plays, whether it is stored as text, Parquet, a workbook or a frame."""

import io
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from baseout.data.archives import Member
from baseout.data.files import decode
from baseout.data.grid import find_header, grid_of, is_workbook, workbook_rows
from baseout.data.plays.cells import Cells
from baseout.data.plays.delimited import read_columns
from baseout.data.plays.formats import TableFormat, layout, likeness
from baseout.data.plays.text_columns import cleaned, text_column
from baseout.model.errors import BaseoutError

_PARQUET = b"PAR1"
_HEADER_WITHIN = 2**15  # bytes

FormattedCells = tuple[TableFormat, Cells]


def read_table(member: Member) -> FormattedCells | None:
    """A file's format and the columns that it uses, or None if it is in no known format."""
    if member.head.startswith(_PARQUET):
        return _parquet(member)
    if is_workbook(member.head):
        return _workbook(member)
    if b"\0\0" in member.head:  # no encoding of text has these
        return None
    if b"\0" in member.head:  # Arrow cannot split UTF-16 into fields
        return _text(member.name, io.BytesIO(decode(member.read(), member.name).encode()))
    with member.open() as stream:
        return _text(member.name, stream)


def frame_table(name: str, frame: pd.DataFrame) -> FormattedCells | None:
    """Like `read_table`, for a data frame."""
    if not (found := layout(name, list(map(str, frame.columns)))):
        return None
    columns = {
        key: _column(frame.iloc[:, at], key in found.format.measured)
        for key, at in found.places.items()
    }
    return found.format, Cells.of(name, columns, np.arange(len(frame)) + 1)


def _column(values: "pd.Series[Any]", measured: bool) -> pa.Array:
    if measured:
        cells = (values if values.dtype == float else values.astype(str)).to_numpy()
        return pa.array(cells, from_pandas=True).cast(pa.string()).fill_null("")
    try:
        codes, distinct = values.factorize()
    except TypeError:  # lists or dicts in the cells, which are then refused as text
        codes, distinct = values.astype(str).factorize()
    return text_column(codes + 1, ["", *map(cleaned, map(str, distinct.tolist()))])


def _parquet(member: Member) -> FormattedCells | None:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(member.read()))
        names = file.schema_arrow.names
        if not (found := layout(member.name, names)):
            return None
        table = file.read([names[at] for at in found.places.values()])
        return frame_table(member.name, table.to_pandas(ignore_metadata=True))
    except (pa.ArrowException, OSError) as error:
        raise BaseoutError(f"{member.name} is a damaged Parquet file, or is cut short") from error


def _workbook(member: Member) -> FormattedCells | None:
    rows = workbook_rows(member.read(), member.name, likeness)
    grid = grid_of(member.name, rows, likeness)
    if not (found := layout(member.name, grid.header.cells)):
        return None
    rows = grid.rows if found.has_header else [grid.header, *grid.rows]
    measured = found.format.measured
    columns = {
        key: _column(pd.Series([row.cells[at] for row in rows], dtype=object), key in measured)
        for key, at in found.places.items()
    }
    numbers = np.array([row.number for row in rows], int)
    return found.format, Cells.of(member.name, columns, numbers)


def _text(name: str, stream: IO[bytes]) -> FormattedCells | None:
    start = stream.read(_HEADER_WITHIN)
    # Headings are ASCII. The cells below them are decoded once they have all been read.
    opening = start.decode("ascii", "ignore")
    # The search below the first line costs more than reading a day's pitches does.
    for lines in (opening.partition("\n")[0], opening):
        separator, header = find_header(lines, likeness)
        if header and (found := layout(name, header.cells)):
            break
    else:
        return None
    above = header.number - (not found.has_header)
    wanted = list(found.places.values())
    if len(start) < _HEADER_WITHIN:  # Arrow cannot skip a last row that has no line break
        stream = io.BytesIO(start + b"\n")
    measured = [at for key, at in found.places.items() if key in found.format.measured]
    fields = len(header.cells)
    columns, ragged = read_columns(stream, name, separator, fields, wanted, measured, above)
    rows = np.arange(len(columns[0]) + len(ragged)) + above + 1
    if ragged:
        rows = rows[~np.isin(rows, list(ragged))][: len(columns[0])]
    cells = Cells.of(name, dict(zip(found.places, columns, strict=True)), rows)
    damaged: dict[str, str] = {}
    for row, fault in ragged.items():
        if fault and not len(cells):
            raise BaseoutError(fault)
        if fault:  # its own cells cannot be trusted, so it is taken for the game of the row above
            damaged.setdefault(cells.games[max(cells.rows.searchsorted(row) - 1, 0)].as_py(), fault)
    return found.format, replace(cells, damaged=damaged)
