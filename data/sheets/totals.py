"""The rows of a stat sheet that sum up other rows, and so are not players.

- A named row that adds up all the others, or the group above it, is left out if it has more than
  `MOST_CHANCE_AT_BATS`. A smaller one may match by chance, so it is a player if it has at most
  `MOST_GAME_AT_BATS` or another player has as many. Any other is left out if it adds up five rows
  or more. If it adds up fewer, it is refused unless it has an id or a number.
- A row with no name, and more at-bats than any player, is left out if it totals all the others and
  is otherwise refused.
- A log's row with no date, such as April, is left out if it adds up the games above it.
- If the batters add up to more than a row called Total, a warning gives the column.
"""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from baseout.data.grid import row_fault
from baseout.data.sheets.columns import Columns
from baseout.data.sheets.sheet import STATS, Skipped, skipped_lines
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.errors import logger

SUMMARY_TITLE = re.compile(
    r"(.*\W)?(sub)?totals?:?|totals?\W.*|opp(onent)?s?:?|career|summary|per game"
    r"|rank in .*|.*\b\d+ (yrs?|seasons)\)?"
    r"|(team|all|overall|combined|season|everyone)( (players|batters|pitchers|games|stats))?:?"
    r"|((league|lg|mlb|al|nl|team|season|player|overall|162 game) ?)?"
    r"(sums?|averages?|avg|mean|median|maximum|minimum|std? ?dev)\.?( per .*| \(.*\))?:?",
    re.IGNORECASE,
)
_WHOLE_TITLE = re.compile(r"((grand|team|season) )?(totals?|sums?)\W*|team\W*", re.IGNORECASE)
# The counts that every line has, at-bats first. A total is recognized by these.
ADDED_UP = ["ab", "h", "double", "triple", "home_run", "walk"]
_ADDITIVE = [stat for stat in STATS if stat != "games"]  # teammates play in the same games
# One player's game, or a doubleheader, has no more at-bats than this.
MOST_GAME_AT_BATS = 10
# A line with no more at-bats than this can equal the sum of a few other lines by chance.
MOST_CHANCE_AT_BATS = 30
_MOST_CHANCE_PARTS = 4

_EXTREMES = {"max": np.max, "high": np.max, "min": np.min, "low": np.min}


def without_totals(lines: pd.DataFrame, source: str, skipped: list[Skipped]) -> pd.DataFrame:
    """The lines that are not totals or averages, by their title or by their counts."""
    if lines.empty:
        return lines
    titles = _titles(lines)
    summary: Bools = titles != ""
    if summary.all():  # a sheet of totals alone is read as its first one
        if len(set(titles)) > 2:
            raise row_fault(source, lines.row.iloc[0], "every row is a total; keep only one")
        summary = titles != titles[0]
    else:
        summary[~summary] = _untitled_totals(lines[~summary], source)
        _require_players_after_totals(lines, summary, source)
        _require_no_near_total(lines, summary, source)
    left_out = lines[summary]
    names = np.where(left_out["name"] != "", left_out["name"], titles[summary])
    skipped += skipped_lines(left_out.assign(name=names), "totals")
    return lines[~summary]


def warn_above_total(
    rows: pd.DataFrame, lines: pd.DataFrame, columns: Columns, source: str
) -> None:
    """Warn if the players' lines exceed the total. They fall short if some were left off."""
    totals = rows[np.fromiter(map(_WHOLE_TITLE.fullmatch, _titles(rows)), bool) & (rows.ab > 0)]
    if totals["name"].isin({*lines["name"]} - {""}).all():  # these are players' own totals
        lines = lines[lines["name"].isin(totals["name"])]
    if lines.empty or (lines.row.min() < totals.row.min() and totals.row.max() < lines.row.max()):
        return  # a total in the middle is only that of the rows above it
    for stat in filter(_ADDITIVE.__contains__, columns.counts):
        added, total = lines[stat].sum(), totals[stat].sum(skipna=False)
        if 0 <= total < added - 0.5:
            where = f"{source}, row {', '.join(map(str, totals.row))}"
            cause = f"{columns.heading(stat)} adds up to {added:g}, but the total says {total:g}"
            logger.warning("%s: %s; check that column for a typo.", where, cause)


def sums_the_others(counts: Floats) -> Bools:
    """For counts [row, stat], whether each row is the sum of all the rest."""
    return np.asarray((np.abs(2 * counts - counts.sum(axis=0)) < 1e-6).all(axis=1))


def _require_players_after_totals(lines: pd.DataFrame, summary: Bools, source: str) -> None:
    """Refuse a line of a team's size just below a total, where the opponents' usually stands."""
    at_bats = lines.ab.fillna(0.0).to_numpy()
    follows = ~summary & np.append(False, summary[:-1]) & ~lines.in_log.to_numpy(bool)
    most = at_bats[~summary & ~follows].max(initial=0.0)
    if (
        most
        and (large := follows & (at_bats > 1.5 * most) & (2 * at_bats > np.roll(at_bats, 1))).any()
    ):
        cause = "it may be a player or a total; move it above the total, or call it Opponents"
        raise row_fault(source, lines.row.iloc[int(large.argmax())], cause)


def _require_no_near_total(lines: pd.DataFrame, summary: Bools, source: str) -> None:
    """Refuse a row that, but for a slip, adds up all the other players or the group above it."""
    players = ~summary & ~lines.in_log.to_numpy(bool) & (lines.ab > 0).to_numpy()
    counts = lines.loc[players, _ADDITIVE].assign(rows=1)
    unnumbered = (lines.id + lines.jersey == "")[players] & (counts.ab > MOST_GAME_AT_BATS)
    for through in (counts.sum(), counts.groupby(summary.cumsum()[players]).cumsum()):
        others = through - counts
        gap = (counts - others).abs().drop(columns="rows")
        # Small lines are often close by chance, so they are allowed less.
        far = (gap - 0.05 * others).gt((counts.ab / MOST_CHANCE_AT_BATS).clip(upper=2), axis=0)
        one_slip = ((gap[ADDED_UP] == 0).sum(axis=1) >= 5) & (counts.h > MOST_CHANCE_AT_BATS)
        near = unnumbered & (others.rows > _MOST_CHANCE_PARTS) & (one_slip | ~far.any(axis=1))
        if near.any():
            line = lines.loc[near.idxmax()]
            cause = "is nearly the sum of other rows; call it Totals or remove it"
            advice = "or give a real player a Number"
            raise row_fault(source, line.row, f"{line['name'] or 'it'} {cause}, {advice}")


def _parts(counts: Floats) -> Ints:
    """For each row, how many rows it adds up: those since the last such sum, or all the others."""
    parts = np.zeros(len(counts), int)

    def record(at: int, others: Floats) -> bool:
        batted = np.count_nonzero(others[:, 0])
        # Of three lines that are multiples of one line, the largest may be the sum by design.
        parts[at] = batted if batted > 2 or np.linalg.matrix_rank(others) > 1 else 0
        return bool(parts[at])

    start, above = 0, 0.0
    for at, at_bats in enumerate(counts[:, 0].tolist()):
        is_sum = at_bats > MOST_GAME_AT_BATS and abs(at_bats - above) < 1e-6
        above += at_bats
        if is_sum and sums_the_others(counts[start : at + 1])[-1] and record(at, counts[start:at]):
            start, above = at + 1, 0.0
    for rest in (counts, counts * (parts == 0)[:, None]):
        for at in np.flatnonzero(sums_the_others(rest) & (rest[:, 0] > MOST_GAME_AT_BATS)).tolist():
            record(at, np.delete(rest, at, axis=0))
    return parts


def _titles(lines: pd.DataFrame) -> NDArray[np.object_]:
    """The cell that calls each row a total or an average, or an empty string."""
    names = lines["name"].to_numpy(object)
    titles = np.full(len(lines), "", object)
    for column in ("opening", "season", "date", "game", "name"):
        cells = lines[column].to_numpy(object)
        if known := [cell for cell in set(cells) if SUMMARY_TITLE.fullmatch(cell.rstrip(". "))]:
            found = lines[column].isin(known).to_numpy()
            if column != "name":  # a player's only row is his line, whatever it is called
                found = found & ((names == "") | lines["name"].isin(names[~found]).to_numpy())
            titles[found] = cells[found]
    return titles


def _untitled_totals(lines: pd.DataFrame, source: str) -> Bools:
    """Which rows are totals or averages although no title that we know says so."""
    counts = lines[ADDED_UP].fillna(0.0).to_numpy()
    at_bats = counts[:, 0]
    # Rows are told apart by player, or else by team, or in one player's log by game.
    tiers = [["name", "id", "jersey"], ["date", "game", "occasion"], ["team"]]
    labels = ((lines[tier] != "").any(axis=1).to_numpy() for tier in tiers)
    labelled: Bools = next((found for found in labels if found.any()), np.ones(len(lines), bool))
    fractional: Bools = (counts % 1 > 0).any(axis=1)
    players = labelled & ~(fractional & (2 * fractional.sum() < len(lines)))
    if not players.any():
        return np.zeros(len(lines), bool)

    # The rows of a log are compared with a player's other games instead, and again once added up.
    parts = _parts(counts * (players & ~lines.in_log.to_numpy(bool))[:, None])
    largest = (parts > 0) & (at_bats > at_bats[players & (parts == 0)].max())
    summary: Bools = (parts > 0) & (at_bats > MOST_CHANCE_AT_BATS)
    summary |= largest & (parts > _MOST_CHANCE_PARTS)
    if (unclear := largest & ~summary & (lines.id + lines.jersey == "").to_numpy()).any():
        cause = "it is the sum of other rows; call it Total, or give the player a Number"
        raise row_fault(source, lines.row.iloc[int(unclear.argmax())], cause)
    if summary[-3:].any() and not summary[0]:  # what follows the last total may be an average
        players[np.flatnonzero(summary)[-1] :] = False
    for at in np.flatnonzero(lines["name"].str.lower().isin(_EXTREMES).to_numpy())[:4]:
        others = players & ~summary & (np.arange(len(lines)) != at)
        extreme = _EXTREMES[lines["name"].iloc[at].lower()]
        summary[at] |= others.sum() > 1 and (counts[at] == extreme(counts[others], axis=0)).all()
    each = counts[players & ~summary]
    total, most = each.sum(axis=0), each[:, 0].max()
    rounding = np.where(fractional, 0.05, 0.5)[:, None] + 1e-9
    is_mean = (np.abs(counts - total / len(each)) <= rounding).all(axis=1)
    summary |= ~players & is_mean & (fractional | (at_bats > MOST_GAME_AT_BATS))
    is_sum = (counts == total).all(axis=1) & (len(each) > 1 or most > MOST_GAME_AT_BATS)
    summary |= ~labelled & is_sum
    # An excerpt of a table may end with the total of the whole.
    summary[-1] |= not labelled[-1] and at_bats[-1] > max(total[0], 2 * most)
    if (unclear := ~labelled & ~summary & (at_bats > most)).any():
        cause = "it has no name, and may be a player or a total; give it a name, or call it Total"
        raise row_fault(source, lines.row.iloc[int(unclear.argmax())], cause)
    return summary
