"""A small table that someone saved or typed, as numbered rows of text cells.

The caller supplies a function that scores how much a row looks like its header. The separator and
the header row are those with the best score, so titles above the header do no harm.
"""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from baseout.data.files import PathLike, Upload, decode, read_bytes
from baseout.data.numerals import Numerals, cell_text, is_numeral
from baseout.model.errors import BaseoutError
from baseout.model.progress import with_progress

if TYPE_CHECKING:
    import pandas as pd

# How much a row's cells look like the header: a count of known names, or just true or false.
Likeness = Callable[[list[str]], int]

MOST_TITLE_ROWS = 100

_SEPARATORS = ",\t;|"
_SAMPLED_ROWS = 200
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx or ods, and xls
_DECLARED_SEPARATOR = re.compile(r'\ufeff?"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)
_BOOK_AND_TAB = re.compile(r"(.*?\.(?:xls[xm]?|ods))#(.+)", re.IGNORECASE)
_UNCLOSED_QUOTE = "a quotation mark is not closed, so the cells after it run together"


class Row(NamedTuple):
    """`number` is the line or spreadsheet row, from 1. Cells have no space around them."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """The header, and the rows that are not empty above and below it.

    Rows are as long as they were saved. `separator` is empty for a workbook.
    """

    source: str
    above: list[Row]
    header: Row
    rows: list[Row]
    separator: str = ""

    @property
    def all_rows(self) -> list[Row]:
        return [*self.above, self.header, *self.rows]

    def fault(self, row: Row, cause: str) -> BaseoutError:
        return row_fault(self.source, row.number, cause)

    def numerals(self, counts: Collection[str]) -> Numerals:
        """How to read these cells, which are the table's counts."""
        others = (cell for row in self.rows[:_SAMPLED_ROWS] for cell in row.cells)
        return Numerals.of(counts, others, self.separator)

    def aligned(self, header: Row, rows: list[Row], last_count: int) -> list[list[str]]:
        """Each row's cells, one for each heading. `last_count` is the last count's position.

        A short row may have lost a cell anywhere. It is accepted only if it has a number in the
        last column of numbers, which shows that nothing has shifted.
        """
        width = len(header.cells)
        lengths = Counter(len(row.cells) for row in rows)
        if lengths.keys() <= {width}:
            return [row.cells for row in rows]
        headed = max(at for at, heading in enumerate(header.cells) if heading) + 1
        usual = max(headed, lengths.most_common(1)[0][0])
        last = max(
            [last_count]
            + [
                at
                for row in rows
                for at, cell in enumerate(row.cells[last_count:headed], last_count)
                if is_numeral(cell)
            ]
        )
        for row in rows:
            found = len(row.cells)
            if any(row.cells[width:]):
                cause = "remove the extra cell, or put quotes around one that has a comma"
            elif found < usual and not (found > last and is_numeral(row.cells[last])):
                cause = "fill in what is missing, with 0 for none"
            else:
                continue
            expected = headed if found != headed else usual
            raise self.fault(row, f"it has {found} cells, where {expected} are expected; {cause}")
        return [(row.cells + [""] * width)[:width] for row in rows]


def row_fault(source: str, row: int, cause: str) -> BaseoutError:
    return BaseoutError(f"{source}, row {row}: {cause}")


def column_letters(position: int) -> str:
    """A spreadsheet's name for the column at this position from 0."""
    rest, letter = divmod(position, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + letter)


def split_tab(path: PathLike) -> tuple[str, str | None]:
    """The file and the tab of `book.xlsx#Season`. A file whose own name has a # comes first."""
    text = os.fspath(path)
    for end in [len(text), *(at for at in reversed(range(len(text))) if text[at] == "#")]:
        if os.path.isfile(text[:end]):  # noqa: PTH113 (pathlib raises on a name that is too long)
            return text[:end], text[end + 1 :] or None
    return text, None


def read_grid(
    path: PathLike | Upload,
    likeness: Likeness,
    fits: Callable[[Grid], bool] | None = None,
    spaced: bool = False,
) -> Grid:
    """A text table or one tab of a workbook. Without a likely header, the first row stands for it.

    `fits` says whether a tab holds what the caller needs. By default the likeliest tabs do.
    With `spaced`, spaces may separate the cells, which is safe only where they hold no names.
    """
    if isinstance(path, Upload):
        named = _BOOK_AND_TAB.fullmatch(path.name)
        file, tab, content = named[1] if named else path.name, named and named[2], path.content
    else:
        file, tab = split_tab(path)
        content = read_bytes(file)
    if is_workbook(content):
        return _workbook_grid(content, file, likeness, fits, tab)
    if tab:
        raise BaseoutError(f"{file} is not a workbook, so it has no tab {tab!r}")
    text = decode(content, file)
    separator, _ = find_header(text, likeness, _SEPARATORS + " " * spaced)
    rows = with_progress(_text_rows(text, separator, file), text.count("\n") + 1, "rows to read")
    grid = grid_of(file, list(rows), likeness, separator)
    if '"' in text:
        _require_closed_quotes(grid)
    return grid


def frame_grid(frame: "pd.DataFrame", likeness: Likeness, index_name: str = "index") -> Grid:
    """The frame as if it had been saved. Its rows count from 1, below the header."""
    from pandas.api.types import is_string_dtype

    if any(frame.index.names) or is_string_dtype(frame.index):
        names = [name or index_name for name in frame.index.names]
        frame = frame.rename_axis(names).reset_index(allow_duplicates=True)
    headers = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
    body = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = (list(map(cell_text, row)) for row in (*headers, *body))
    return grid_of("the data frame", numbered(rows, 1 - len(headers)), likeness)


def grid_of(source: str, rows: list[Row], likeness: Likeness, separator: str = "") -> Grid:
    """Rows split at the one that is most like the header."""
    if not rows:
        raise BaseoutError(f"{source} is empty")
    at = rows.index(_likeliest(rows, likeness)[1])
    return Grid(source, rows[:at], rows[at], rows[at + 1 :], separator)


def find_header(
    text: str, likeness: Likeness, separators: str = _SEPARATORS
) -> tuple[str, Row | None]:
    """The separator and the header, if there is one, from a text table or just its start."""
    declared = _DECLARED_SEPARATOR.match(text)
    best: tuple[int, str, Row | None] = (0, _SEPARATORS[0], None)
    for separator in declared[1] if declared else separators:
        try:
            score, row = _likeliest(_text_rows(text, separator), likeness)
        except (BaseoutError, ValueError):  # not a table with this separator
            continue
        if score > best[0]:
            best = (score, separator, row)
    return best[1:]


def is_workbook(content: bytes) -> bool:
    """Whether a file's first bytes could be a workbook's. A zip archive's are the same."""
    return content.startswith(_WORKBOOK_STARTS)


def workbook_rows(content: bytes, source: str, likeness: Likeness) -> list[Row]:
    """The rows of the one visible tab with the likeliest header."""
    return _workbook_grid(content, source, likeness).all_rows


def numbered(rows: Iterable[list[str]], first: int = 1) -> list[Row]:
    """The rows that are not empty, with their numbers."""
    return [Row(number, cells) for number, cells in enumerate(rows, first) if any(cells)]


def _workbook_grid(
    content: bytes,
    file: str,
    likeness: Likeness,
    fits: Callable[[Grid], bool] | None = None,
    tab: str | None = None,
) -> Grid:
    from baseout.data.workbooks import read_tabs  # text files need not load its library

    tabs = read_tabs(content, file, tab)
    several = len(tabs.read) + len(tabs.others) > 1
    grids = {
        name: grid_of(f"{file}#{name}" if several else file, rows, likeness)
        for name, values in tabs.read.items()
        if (rows := numbered(values))
    }
    scores = {name: likeness(grid.header.cells) for name, grid in grids.items()}
    best = max(scores.values(), default=0)
    fitting = [
        name
        for name, grid in grids.items()
        if grid.rows and (fits(grid) if fits else scores[name] == best > 0)
    ]
    if len(fitting) > 1:
        raise BaseoutError(
            f"{file} has several tabs that fit ({', '.join(fitting)}): keep one, or name it "
            f"for a stat sheet or a model, as in {file}#{fitting[-1]}"
        )
    if tabs.others and not (fitting or tab):
        raise BaseoutError(
            f"{file} has no visible tab that fits, and these are hidden: {', '.join(tabs.others)}"
        )
    if not grids:
        raise BaseoutError(f"{file}{f'#{tab}' if tab else ''} is empty")
    return grids[fitting[0] if fitting else max(scores, key=scores.__getitem__)]


def _text_rows(text: str, separator: str, source: str = "") -> Iterator[Row]:
    lines = io.StringIO(text.removeprefix("\ufeff"), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield Row(number, stripped)
            number = reader.line_num + 1
    except csv.Error as error:
        raise row_fault(source, number, f"{error}; is a quotation mark not closed?") from error


def _require_closed_quotes(grid: Grid) -> None:
    """Refuse a quoted cell that has swallowed other cells. A note of several lines is fine."""
    for row in grid.all_rows:
        if grid.separator not in "".join(row.cells):
            continue
        for cell in row.cells:
            lines = cell.splitlines()
            if len(lines) > 1 or len(row.cells) < len(grid.header.cells):
                for line in lines:
                    parts = [part.strip(' "') for part in line.split(grid.separator)]
                    if len(parts) > 3 and sum(map(is_numeral, parts)) > 1:
                        raise grid.fault(row, _UNCLOSED_QUOTE)


def _likeliest(rows: Iterable[Row], likeness: Likeness) -> tuple[int, Row]:
    scored = ((likeness(row.cells), row) for row in islice(rows, MOST_TITLE_ROWS + 1))
    return max(scored, key=lambda pair: pair[0], default=(0, Row(0, [])))
