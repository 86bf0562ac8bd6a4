"""The rows of a stat sheet as lines of counts, before totals are removed or rows are added up."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from statistics import median_low
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from baseout.data.grid import MOST_TITLE_ROWS, Grid, Row, column_letters
from baseout.data.numerals import is_numeral
from baseout.data.sheets.columns import (
    COUNTS,
    LOG_COLUMNS,
    NEEDS,
    Columns,
    Role,
    block_titles,
    find_columns,
    likeness,
    misspelt_headings,
)
from baseout.data.sheets.sheet import OF_PITCHERS, Skipped
from baseout.data.sheets.totals import SUMMARY_TITLE
from baseout.model.arrays import Floats
from baseout.model.errors import BaseoutError, logger
from baseout.model.positions import parse_positions, position_bits

_MOST_COUNT = 1e9
_MOST_NAME_LETTERS = 200
_LEAST_HEADINGS = 3
_ROLES: tuple[Role, ...] = ("batting", "pitching")
_MOST_GROUPS, _MOST_GROUPED_ROWS = 8, 5000

_Cells = NDArray[np.object_]  # text [column, row], or one column of it

_EMPTY = re.compile(r"[-\u2013\u2014\u2212. ]*|n/?a|nan|null|none", re.IGNORECASE)
_ERROR = re.compile(r"#(n/a|nv|[a-z_/0]+[!?]|getting_data|#+)|err:\d+", re.IGNORECASE)
_NO_ID = re.compile(
    rf"-\d+|\?+|unknown|tb[ad]|missing|{_EMPTY.pattern}|{_ERROR.pattern}", re.IGNORECASE
)
_STEALS_OF_ATTEMPTS = re.compile(r"(\d+) ?- ?(\d+)")  # college sheets have one column, SB-ATT
_RUN_OF_NUMBERS = re.compile(r"(?:\b\d{1,9}[,;|\s]+){4}\d")
# Baseball-Reference marks the hand, then may add honours, a roster status or the id.
_NAME = re.compile(
    r"(?P<name>.*?)(?P<mark>[*#?+]*)(\sHOF)?(\s\((40-man|\d+-day[^()]*)\))?(\\(?P<id>\S*))?"
)
# A name starts with a letter, and is not a position, a venue or a result.
_LIKE_A_NAME = re.compile(r"(?!(home|away|vs|at|win|loss|[lcr]f|ss|dh|of|if|ut)\W*$)[^\W\d]", re.I)
_NOT_NAMES = re.compile(
    "pos|positions?|lg|lgid|league|level|yr|class|result|rslt|inngs|site|location|venue|field|"
    "h/a|home/?away|notes?"
)
_HANDS = {"L": "L", "R": "R", "S": "B", "B": "B"}


class Block(NamedTuple):
    """One header of a sheet, and the rows of counts below it."""

    header: Row
    columns: Columns
    rows: list[Row]


def first_columns(grid: Grid, role: Role) -> Columns:
    """The columns of the first header that has a whole line, or else of the likeliest."""
    titles: list[str] = []
    for row in grid.all_rows[: MOST_TITLE_ROWS + 1]:
        if not (columns := find_columns(row.cells, titles, role)).missing:
            return columns
        titles = row.cells
    return find_columns(grid.header.cells, grid.above[-1].cells if grid.above else (), role)


def tables_in(grid: Grid) -> Iterator[tuple[Role, int]]:
    """The role and the header's row of each table that is more than a form awaiting its counts.

    One header may be of both roles, as GameChanger's is.
    """
    is_count = cache(_is_count)
    header, titles = grid.header, list[str]()
    current, empty = list[Columns](), list[Columns]()
    for row in grid.all_rows:
        if any(_has_count(row, columns, is_count) for columns in current):
            for columns in [each for each in empty if _has_count(row, each, _is_above_zero)]:
                empty.remove(columns)
                yield columns.role, header.number
        elif likeness(row.cells) >= _LEAST_HEADINGS:
            found = (find_columns(row.cells, titles, role) for role in _ROLES)
            current = [columns for columns in found if not columns.missing]
            header, empty = row, current.copy()
        titles = row.cells


def has_lines(grid: Grid, role: Role) -> bool:
    return any(own == role for own, _ in tables_in(grid))


def read_rows(grid: Grid, role: Role, skipped: list[Skipped]) -> pd.DataFrame:
    """A line for each row of counts. A count is NaN where it is empty or has no column."""
    blocks = [block for block in _blocks(grid, role, skipped) if block.rows]
    if blocks:
        return pd.concat([_lines(grid, block) for block in blocks], ignore_index=True)
    if missing := first_columns(grid, role).missing:
        raise _incomplete_header(grid, grid.header, role, missing)
    raise BaseoutError(f"{grid.source} has no row with a plate appearance")


def _incomplete_header(grid: Grid, header: Row, role: Role, missing: list[str]) -> BaseoutError:
    pitchers = role == "batting" and "AB" in missing and "AB" in map(str.upper, header.cells)
    if role == "batting" and not pitchers and has_lines(grid, "pitching"):
        hint = (
            "; this looks like a sheet of pitchers, which goes in --pitching, --away-pitching or "
            "--home-pitching (with_staff in Python), or below the batters in their file"
        )
    else:
        hint = ""
    return grid.fault(
        header,
        f"no {role} line: the header lacks {', '.join(missing)} for {role} "
        f"(it needs {NEEDS[role]}, as counts{', before any IP or ERA' * pitchers}){hint}",
    )


def _blocks(grid: Grid, role: Role, skipped: list[Skipped]) -> list[Block]:
    """The tables of this role. A sheet may hold several, each below its own header."""
    is_count = cache(_is_count)
    blocks: list[Block] = []
    current: Block | None = None
    seen_header = among_pitchers = False
    titles: list[str] = []
    for row in grid.all_rows:
        if current and _has_count(row, current.columns, is_count):
            current.rows.append(row)
        elif likeness(row.cells) >= _LEAST_HEADINGS:
            columns = find_columns(row.cells, titles, role)
            current = None if columns.missing else Block(row, columns, [])
            if (
                role == "batting"
                and 0 < len(columns.missing) < 3
                and {"ab", "h"} <= {*columns.counts}
            ):
                raise _incomplete_header(grid, row, role, columns.missing)
            among_pitchers = (
                role == "batting"
                and not current
                and not find_columns(row.cells, titles, "pitching").missing
            )
            if among_pitchers:
                skipped.append(Skipped(row.number, OF_PITCHERS))
            elif blocks or not current:
                skipped.append(Skipped(row.number, "header"))
            blocks += [current] if current else []
            seen_header = True
        else:
            if current and any(map(_RUN_OF_NUMBERS.search, row.cells)):
                raise grid.fault(row, "its counts are in one cell; separate them as the header is")
            if not seen_header and _is_stray_line(row, grid.header):
                raise grid.fault(row, "these counts are above the header; move the header up")
            if current and _opens_another_table(row, current.columns):
                current = None
            name = _name_in(row, current.columns) if current else ""
            why = OF_PITCHERS if among_pitchers else f"no {role} line"
            skipped.append(Skipped(row.number, why, name))
        titles = row.cells
    return blocks


def _is_count(cell: str) -> bool:
    """Whether a cell is meant as a count, even one that will be refused, such as '38."""
    return is_numeral(cell.strip("'\"=")) or bool(_ERROR.fullmatch(cell))


def _is_above_zero(cell: str) -> bool:
    return _is_count(cell.strip("0."))


def _opens_another_table(row: Row, columns: Columns) -> bool:
    """Whether a row with no counts is a title or a header, and not a remark such as DNP."""
    if sum(map(bool, row.cells)) == 1:
        return bool({*block_titles(row.cells).values()} - {columns.role})
    cells = (row.cells[at] for at, *_ in columns.counts.values() if at < len(row.cells))
    words = {cell for cell in cells if not _EMPTY.fullmatch(cell)}
    name = _name_in(row, columns)
    is_header = not name or likeness([name]) > 0 or not any(map(str.islower, words))
    return len(words) >= _LEAST_HEADINGS and is_header


def _has_count(row: Row, columns: Columns, is_count: Callable[[str], bool]) -> bool:
    for places in columns.counts.values():
        if places[0] < len(row.cells) and is_count(row.cells[places[0]]):
            return True
    return False


def _is_stray_line(row: Row, header: Row) -> bool:
    """Whether a row above the header is a player's, as after sorting the header with the rest."""
    if likeness(header.cells) < _LEAST_HEADINGS or len(row.cells) != len(header.cells):
        return False
    words = [cell for cell in row.cells if cell and not is_numeral(cell)]
    numbers = sum(map(is_numeral, row.cells))
    full = numbers > len(header.cells) / 2 and row.cells[-1] != ""
    return full and bool(words) and not any(map(SUMMARY_TITLE.fullmatch, words))


def _name_in(row: Row, columns: Columns) -> str:
    cells, text = dict(enumerate(row.cells)), columns.text
    parts = ("first", "last") if "last" in text else ("name",)
    return " ".join(cells.get(text.get(part, -1), "") for part in parts).strip()[:40]


def _lines(grid: Grid, block: Block) -> pd.DataFrame:
    last_count = max(map(max, block.columns.counts.values()))
    cells = np.array(grid.aligned(block.header, block.rows, last_count), object).T
    _require_no_extra_cell(grid, block)
    for heading, usual in misspelt_headings(block.header.cells, block.columns).items():
        logger.warning(
            "%s: the column %s is ignored. If it is meant for %s, head it so.",
            grid.source,
            heading,
            usual,
        )
    described = _descriptions(grid, block, cells)
    titles = np.where(described["name"] != "", described["name"], described["opening"])
    counts = _counts(grid, block, cells, titles)
    numbers = [row.number for row in block.rows]
    text = {part: pd.Series(column, dtype=object) for part, column in described.items()}
    return pd.DataFrame({"row": numbers, "in_log": block.columns.is_log, **text, **counts})


def _require_no_extra_cell(grid: Grid, block: Block) -> None:
    """Refuse a row whose last count seems pushed into a cell that the other rows leave empty."""

    def filled(row: Row) -> int:
        return next(end for end in range(len(row.cells), 0, -1) if row.cells[end - 1])

    width = max(len(block.header.cells), median_low(len(row.cells) for row in block.rows))
    headed = filled(block.header)
    ends = list(map(filled, block.rows))
    pairs = list(zip(block.rows, ends, strict=True))
    shortest = min(end for row, end in pairs if len(row.cells) <= width)
    rarely_used = 2 * sum(end > headed for end in ends) <= len(ends)
    for row, end in pairs:
        overflows = (len(row.cells) > width and end > shortest) or (
            rarely_used and end == headed + 1
        )
        if overflows and row.cells[end - 1].isdigit():
            cause = "it seems to have a cell too many; remove it, or give its column a heading"
            raise _cell_fault(grid, row, end - 1, cause)


def _descriptions(grid: Grid, block: Block, cells: _Cells) -> dict[str, _Cells]:
    """Whose each row is, and when. `opening` is where else a totals row may have its title."""
    places = block.columns.text
    if places.keys().isdisjoint(("name", "first", "last")):
        places = places | _unheaded_names(grid, block, cells)
    for at in (places[part] for part in ("name", "first", "last") if part in places):
        for k, cell in enumerate(cells[at]):
            if cell.startswith("#") and _ERROR.fullmatch(cell):
                raise _cell_fault(grid, block.rows[k], at, f"the name is {cell!r}")
    blank = np.full(cells.shape[1], "", object)
    text = defaultdict(lambda: blank, {part: cells[at] for part, at in places.items()})
    both = text["first"] + " " + text["last"]
    prefer_both = (both != " ") & ("last" in places or text["name"] == "")
    name, mark, id_in_name = np.array(
        list(map(cache(_name_parts), np.where(prefer_both, both, text["name"]))), object
    ).T
    identity = np.where(text["id"] != "", text["id"], id_in_name)
    no_id = np.fromiter(map(bool, map(_NO_ID.fullmatch, identity)), bool)
    is_zero = identity == "0"  # a real id only if it stands alone, or heads one player's log
    no_id |= is_zero & ((name != "") | (is_zero.sum() > 1 and not block.columns.is_log))
    opening = blank if places.get("team") == 0 else cells[0]
    return {
        "id": np.where(no_id, "", identity),
        "name": name,
        **{part: text[part] for part in ("team", "season", "stint", *LOG_COLUMNS)},
        "jersey": np.array(list(map(cache(_jersey), text["jersey"])), object),
        "hand": _hands(block, text["bats"], text["throws"]),
        "positions": _positions(text["positions"]),
        "groups": _groups(block, cells),
        "mark": mark,
        "opening": np.where((name == "") & (text["team"] != ""), text["team"], opening),
    }


def _positions(cells: _Cells) -> _Cells:
    """Each row's positions as bits, or 0 if they cannot be read.

    FanGraphs also heads a number of runs Pos, so a column with fractions or signs has none.
    """
    is_runs = any(re.fullmatch(r"-\d.*|\d*\.\d*[1-9]\d*", cell) for cell in set(cells))
    bits = {
        cell: 0 if is_runs else position_bits(parse_positions(cell) or ()) for cell in set(cells)
    }
    return np.array([bits[cell] for cell in cells], object)


def _groups(block: Block, cells: _Cells) -> _Cells:
    """Each row's cells, by heading, in the unknown columns that sort a team into a few groups."""
    unknown = block.columns.unknown if len(block.rows) <= _MOST_GROUPED_ROWS else {}
    few = [at for at, key in unknown.items() if key and len(set(cells[at])) <= _MOST_GROUPS]
    filled = [(block.header.cells[at], cells[at]) for at in few]
    rows = [
        {heading: column[k] for heading, column in filled if not _EMPTY.fullmatch(column[k])}
        for k in range(len(block.rows))
    ]
    return np.array(rows, object)


def _unheaded_names(grid: Grid, block: Block, cells: _Cells) -> dict[str, int]:
    """The column of names, in a sheet that gives it no heading or an unknown one."""
    columns, candidates = block.columns, {}
    for at, key in columns.unknown.items():
        names = [cell for cell in cells[at] if cell]
        if 2 * len(names) > len(block.rows) and not _NOT_NAMES.fullmatch(key):
            distinct = set(names)
            letter_codes = max(map(len, distinct)) == 1 and len(distinct) < len(names)
            if not letter_codes and all(map(_LIKE_A_NAME.match, distinct)):
                candidates[at] = len(distinct)
    if unheaded := [at for at in candidates if not columns.unknown[at]]:
        first = unheaded[0]
        return {"first": first, "last": first + 1} if first + 1 in unheaded else {"name": first}
    if "id" in columns.text or "jersey" in columns.text:
        return {}
    for at, different in candidates.items():
        if columns.is_log and different > 1:
            raise grid.fault(
                block.header,
                f"if column {column_letters(at)} names the players, head it Name; "
                "if the log is one player's, add a Name column",
            )
        if different == len(block.rows) and "team" not in columns.text:
            return {"name": at}
    return {}


def _hands(block: Block, bats: _Cells, throws: _Cells) -> _Cells:
    """The side that a batter bats from, or a pitcher's throwing hand. `R/L` gives both."""
    if block.columns.role == "pitching":
        at = block.columns.text.get("bats")
        only_bats = at is not None and block.header.cells[at].lower() == "bats"
        given = [cell.partition("/")[2] if only_bats else cell.split("/")[-1] for cell in bats]
        bats = np.where(throws != "", throws, np.array(given, object))
    hands = {cell: _HANDS.get(cell.strip()[:1].upper(), "") for cell in set(bats)}
    return np.array([hands[cell] for cell in bats], object)


def _jersey(cell: str) -> str:
    """A jersey number as people type it, where a spreadsheet may have written 7.0 or '07."""
    if _NO_ID.fullmatch(cell):
        return ""
    return re.sub(r"^[#' ]+|[.,]0*$", "", unicodedata.normalize("NFKC", cell))


def _name_parts(cell: str) -> tuple[str, str, str]:
    """The name, the marks after it, and any id."""
    cell = " ".join(cell[:_MOST_NAME_LETTERS].split())
    if cell[-1:].isalnum() and "\\" not in cell and not cell.endswith("HOF"):
        return cell, "", ""
    parts = _NAME.fullmatch(cell)
    assert parts  # every part of the pattern is optional
    name = parts["name"].strip()
    return name if name.strip("-\u2013\u2014") else "", parts["mark"], parts["id"] or ""


def _counts(grid: Grid, block: Block, cells: _Cells, titles: _Cells) -> dict[str, Floats]:
    """Each count's column. A bad cell is refused, except in a totals row that will be left out."""
    columns, rows = block.columns, block.rows
    values = {column: np.full(len(rows), np.nan) for column in COUNTS}
    numerals = grid.numerals(set().union(*(cells[at] for at, *_ in columns.counts.values())))

    @cache
    def count(cell: str) -> float:
        """NaN for an empty cell, and -1 for one that is not a number."""
        number = math.nan if _EMPTY.fullmatch(cell) else numerals.value(cell)
        return -1.0 if number is None else number

    for column, (at, *repeats) in columns.counts.items():
        own, heading = cells[at].copy(), columns.heading(column)
        if column == "attempts":
            for k, both in enumerate(map(_STEALS_OF_ATTEMPTS.fullmatch, own)):
                if both:
                    values["steal"][k], own[k] = float(both[1]), both[2]
        values[column] = found = np.fromiter(map(count, own), float)
        for k in np.flatnonzero((found < 0) | (found > _MOST_COUNT)).tolist():
            if SUMMARY_TITLE.fullmatch(titles[k]) and not all(map(SUMMARY_TITLE.fullmatch, titles)):
                continue
            raise _cell_fault(grid, rows[k], at, f"{heading} is {numerals.complaint(own[k])}")
        for other in repeats:
            again = np.fromiter(map(count, cells[other]), float)
            if (differs := np.nan_to_num(again) != np.nan_to_num(found)).any():
                raise grid.fault(
                    rows[differs.argmax()],
                    f"columns {at + 1} and {other + 1} are both {heading} but differ; "
                    f"remove or rename the one that is not for {columns.role}",
                )
    return values


def _cell_fault(grid: Grid, row: Row, at: int, cause: str) -> BaseoutError:
    return grid.fault(row, f"{cause} (cell {column_letters(at)}{row.number})")


def completed(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines with the counts that follow from others, and the hands that marks stand for."""
    known = lines[list(COUNTS)].fillna(0.0)
    long_hits = known.double + known.triple + known.home_run
    not_at_bats = known[["walk", "hit_batter", "sac_bunt", "sac_fly", "interference"]].sum(axis=1)
    lines["h"] = lines.h.fillna(lines.single + long_hits).fillna(0.0)
    lines["single"] = lines.single.fillna(lines.h - long_hits)
    lines["ab"] = lines.ab.fillna(known.pa - not_at_bats if lines.pa.notna().any() else 0.0)
    lines["pa"] = lines.pa.fillna(lines.ab + not_at_bats)
    lines["caught_stealing"] = lines.caught_stealing.fillna(lines.pop("attempts") - known.steal)

    marks = lines.pop("mark").str[:1]
    if marks.isin(["*", "#"]).any():
        hands = marks.map({"*": "L", "#": "B", "?": ""}).fillna("R")
        lines["hand"] = lines.hand.where(lines.hand != "", hands)
    return lines
