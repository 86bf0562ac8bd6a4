"""From a sheet's rows to its players: one line each for a season, and names that differ.

Rows are one player's if they share an id or, in a game log, a name. Where the rows could as well
be different players, or a repeat as well as another game, the sheet is refused.

In a log, equal lines are different games, but one game number twice is refused, and an id that is
new on every row is ignored. A game is taken as pasted twice if three or more players, and over
three quarters of those who are twice on a date, repeat their lines. One name with two teams or
numbers is one player if one follows the other, and two if they share a date. With no id, name or
number, a log is one player's. Without an id, a traded player's team rows must add up to his total.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from itertools import accumulate, groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from baseout.data.grid import Grid, row_fault
from baseout.data.sheets.checks import checked
from baseout.data.sheets.sheet import ADDED, STATS, SUMMED, Skipped
from baseout.data.sheets.totals import (
    ADDED_UP,
    MOST_CHANCE_AT_BATS,
    MOST_GAME_AT_BATS,
    SUMMARY_TITLE,
    sums_the_others,
    without_totals,
)
from baseout.model.arrays import Bools, Floats
from baseout.model.errors import BaseoutError
from baseout.model.players import name_letters, name_words

_SEVERAL_TEAMS = re.compile(r"tot(al)?|\d+ ?(tms?|teams)|- ?- ?-|multiple", re.IGNORECASE)
# A date, a game or a stint has a number in it. A month's year, as in May 2024, does not count.
_NUMBERED = re.compile(r"(?![^\W\d]+\W+(19|20)\d\d\W*$).*\d")
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_ADDED_UP = [STATS.index(stat) for stat in ADDED_UP]
_PA, _AB = STATS.index("pa"), STATS.index("ab")
_FEWEST_TO_TELL = 7
_IN_TOTAL = "in the player's total"


def one_line_each(grid: Grid, rows: pd.DataFrame, skipped: list[Skipped]) -> pd.DataFrame:
    """A possible line for each player and season, whether or not he batted."""
    # Totals go first, since a row of ranks among them is not a possible line.
    lines = checked(without_totals(rows, grid.source, skipped), grid.source)
    if not (lines.pa > 0).any():
        raise BaseoutError(f"{grid.source} has no player with a plate appearance")
    merger = _Merger(grid, lines)
    merger.merge()
    skipped += [
        Skipped(merger.row[at], why, merger.name[at] or merger.id[at])
        for at, why in merger.merged.items()
    ]
    lines = lines.assign(id=merger.id, jersey=merger.jersey, year=merger.year)
    lines[list(SUMMED)] = merger.counts
    lines["positions"] = _all_positions(lines) if merger.merged else lines.positions
    lines = lines.drop(lines.index[list(merger.merged)])
    # A log's team row for each game shows as a total only once the games are added up.
    if lines.in_log.any():
        lines = without_totals(lines.assign(in_log=False), grid.source, skipped)
    return lines.assign(season=lines.year)


def _all_positions(lines: pd.DataFrame) -> list[int]:
    """For each row, the positions on any row of the same player and season."""
    players = list(
        zip(lines.id, lines["name"].str.casefold(), lines.jersey, lines.year, strict=True)
    )
    bits = defaultdict[Hashable, int](int)
    for player, own in zip(players, lines.positions, strict=True):
        bits[player] |= own
    return [bits[player] for player in players]


def labelled(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines with a `label`: the name, and as much more as it takes to be the only one."""
    lines = lines.astype(dict.fromkeys(("name", "id", "jersey", "team", "hand"), str))
    jersey = ("#" + lines.jersey).where(lines.jersey != "", "")
    name, season = lines["name"], lines.season.astype(str).where(lines.season > 0, "")
    club = (lines.team + " " + season).str.strip() if season.nunique() > 1 else lines.team
    for stand_in in (lines.id, jersey, club, "Row " + lines.row.astype(str)):
        name = name.where(name != "", stand_in)
    label, extra = name, pd.Series("", lines.index)
    for part in (season, lines.id, jersey, lines.team, "row " + lines.row.astype(str)):
        if label.is_unique:
            break
        distinguishes = (part.groupby(label).transform("nunique") > 1) & (part != "")
        extra = extra.where(~distinguishes, (extra + " " + part).str.strip())
        label = name.where(extra == "", name + " (" + extra + ")")
    return lines.assign(name=name, label=label)


def _groups(rows: Iterable[int], keys: Iterable[Hashable]) -> list[list[int]]:
    """The rows that share each key, in order."""
    groups = defaultdict(list)
    for at, key in zip(rows, keys, strict=True):
        groups[key].append(at)
    return list(groups.values())


class _Merger:
    """Puts each player's rows together. Rows are given by their position among the lines.

    Afterwards `counts` has each player's line at one of his rows, and `merged` says what became
    of the others.
    """

    def __init__(self, grid: Grid, lines: pd.DataFrame) -> None:
        self.grid = grid
        self.counts = lines[list(SUMMED)].to_numpy(float, copy=True)
        self.row: list[int] = lines.row.tolist()
        self.in_log: list[bool] = lines.in_log.tolist()
        text: list[list[str]] = [
            lines[column].tolist()
            for column in ("id", "name", "jersey", "team", "season", "stint", "date", "game")
        ]
        self.id, self.name, self.jersey, self.team, self.season, self.stint = text[:6]
        self.date, self.game = text[6:]
        occasion = lines.occasion.tolist()
        self.when = list(zip(self.date, self.game, occasion, strict=True))
        # A date is often typed only on the first of its rows.
        dates: Iterable[str] = accumulate(self.date, lambda above, own: own or above)
        self.played = list(zip(dates, self.game, occasion, strict=True))
        years = {season: re.search(r"\d{4}", season) for season in set(self.season)}
        self.year = [int(year[0]) if (year := years[season]) else 0 for season in self.season]
        self.merged: dict[int, str] = {}
        self._cells = {row.number: row.cells for row in grid.all_rows}

    def merge(self) -> None:
        if any(self.in_log):
            self._repair_log_ids()
        self._drop_shared_ids()
        spelling = cache(name_letters) if any(self.in_log) else str.casefold
        players = [
            (id_, "") if id_ else (spelling(name) or name, "" if name else jersey, in_log)
            for id_, name, jersey, in_log in zip(
                self.id, self.name, self.jersey, self.in_log, strict=True
            )
        ]
        namesakes, logs = [], []
        for rows in _groups(range(len(players)), zip(self.year, players, strict=True)):
            if len(rows) == 1:
                logs += [rows] if self.in_log[rows[0]] else []
            elif totals := [at for at in rows if _SEVERAL_TEAMS.fullmatch(self.team[at])]:
                self._keep_traded_total(rows, totals)
            elif self.in_log[rows[0]]:
                logs += map(self._games, self._players_in_log(rows))
            elif self.id[rows[0]]:
                self._add_stints(rows)
            elif self.name[rows[0]]:
                batted = [at for at in rows if self.counts[at, _PA]]
                marks = ((self.team[at], self.jersey[at], self.season[at]) for at in batted)
                namesakes += [same for same in _groups(batted, marks) if len(same) > 1]
        if self._are_pasted_sheets(namesakes):
            for rows in namesakes:
                self._add(rows)
        else:
            self._require_plain_namesakes(namesakes)
        self._require_no_pasted_game(logs)
        self._require_one_player_each(logs)
        for rows in logs:
            self._add(rows)

    def _fault(self, at: int, cause: str) -> BaseoutError:
        return row_fault(self.grid.source, self.row[at], cause)

    def _game_or_total(self, at: int) -> BaseoutError:
        cause = f"it may be a game or a total of {self._who(at)}; give it a date or remove it"
        return self._fault(at, cause)

    def _who(self, at: int) -> str:
        return self.name[at] or self.id[at] or "the player"

    def _repair_log_ids(self) -> None:
        """Ignore a column that only numbers the rows, and give a player his id on every row."""
        size, names = len(self.row), len(set(self.name))
        games = len(set(zip(self.name, self.played, strict=True)))
        short = bool((self.counts[:, _AB] <= MOST_CHANCE_AT_BATS).all())
        # Names that come back game after game are the same players, and not all namesakes.
        if any(self.name):
            come_back = (games > names and short) or size >= max(2 * names, 3)
        else:
            come_back = games == size > 1
        for column in (self.id, self.jersey):
            numbers_rows = any(self.name) or column == [str(k + 1) for k in range(size)]
            if come_back and numbers_rows and len(set(column)) == size:
                column[:] = [""] * size
        for rows in _groups(range(size), self.name):
            if self.name[rows[0]] and len(ids := {self.id[at] for at in rows} - {""}) == 1:
                for at in rows:
                    (self.id[at],) = ids
        known = list(map(any, zip(self.id, self.name, self.jersey, strict=True)))
        if any(known) and not all(known):
            raise self._fault(known.index(False), "it does not say whose game it is; add the name")

    def _drop_shared_ids(self) -> None:
        """An id that different names share identifies nobody."""
        if len(set(self.id)) in (len(self.id), int(not any(self.id))):
            return
        for rows in _groups(range(len(self.id)), zip(self.id, self.year, strict=True)):
            spellings = {self.name[at]: at for at in rows if self.name[at] and self.id[at]}
            if len(spellings) < 2:
                continue
            names = {name_words(name): at for name, at in spellings.items()}
            if len(names) == 2 and may_be_one_name(*names):
                first, second = names.values()
                raise self._fault(
                    second,
                    f"{self.name[second]} has the id of {self.name[first]}; "
                    "give them different ids, or spell the name one way",
                )
            if len(names) > 1:
                for at in rows:
                    self.id[at] = ""

    def _keep_traded_total(self, rows: list[int], totals: list[int]) -> None:
        """A traded player's largest total stands for his other totals and his team rows."""
        pa = self.counts[:, _PA]
        whole = max(totals, key=lambda at: pa[at])
        parts = sorted(set(rows) - set(totals), key=lambda at: (at < whole, at))
        if self.id[whole]:
            covered, fits = parts, pa[parts].sum() <= pa[whole] + 1e-6
        else:  # a row that would overfill the total is a namesake's
            covered, left = [], pa[whole]
            for at in parts:
                if pa[at] <= left + 1e-6:
                    covered.append(at)
                    left -= pa[at]
            fits = not covered or left < 1e-6
        if not fits:
            raise self._fault(
                whole,
                f"the other rows of {self._who(whole)} do not add up to this total; "
                "remove the total, or give each player an id of his own",
            )
        self.merged |= {at: _IN_TOTAL for at in totals + covered if at != whole}

    def _players_in_log(self, rows: list[int]) -> list[list[int]]:
        """A name with several teams or numbers is one player if he wore them one after another."""
        spellings = _groups(rows, (self.name[at].casefold() for at in rows))
        games = [{self.played[at] for at in own} for own in spellings]
        if not self.id[rows[0]] and sum(map(len, games)) > len(set().union(*games)):
            # Jo Ann and Joann are two players if they are in one game.
            return [player for own in spellings for player in self._players_in_log(own)]
        shirts = [(self.team[at], self.jersey[at]) for at in rows]
        by_shirt = _groups(rows, shirts)
        if self.id[rows[0]] or len(by_shirt) == 1:
            return [rows]
        days = [{self.date[at] or self.game[at] for at in own} - {""} for own in by_shirt]
        if any(days):
            if sum(map(len, days)) > len(set().union(*days)):
                return by_shirt
            if not self.name[rows[0]]:
                return [rows]
        elif len(by_shirt) == len(rows):
            return by_shirt
        orders = _in_date_order(shirts, [self.date[at] for at in rows])
        if not any(days) or all(len(list(groupby(order))) > len(by_shirt) for order in orders):
            raise self._fault(
                by_shirt[1][0],
                f"{self._who(rows[0])} has another team or number in row {self.row[rows[0]]}, "
                "and may be two players; add an ID column",
            )
        return [rows]

    def _games(self, rows: list[int]) -> list[int]:
        """A player's rows without his totals. Equal lines are different games unless numbered."""
        numbered = [at for at in rows if self.game[at] and any(map(str.isdigit, self.game[at]))]
        keys = ((self.played[at], self.team[at], self.season[at]) for at in numbered)
        for first, *again in _groups(numbered, keys):
            if again:
                raise self._fault(
                    again[0],
                    f"{self._who(first)} has this game in row {self.row[first]} too; "
                    "remove the repeat, or tell the games or the players apart",
                )
        rows = self._without_own_total(self._without_subtotals(rows))
        dated = [at for at in rows if _NUMBERED.match(self.date[at])]
        dated = dated or [at for at in rows if any(self.when[at])]
        most = max(MOST_GAME_AT_BATS, 1.5 * self.counts[dated, _AB].max(initial=0.0))
        for at in sorted({*rows} - {*dated}) if dated else ():
            if self.counts[at, _AB] > (most if any(self.when[at]) else MOST_GAME_AT_BATS):
                raise self._game_or_total(at)
        return rows

    def _without_subtotals(self, rows: list[int]) -> list[int]:
        """Leave out a row such as April, which has no date and adds up the dated rows above it."""
        run: list[int] = []
        above = 0.0
        for at in rows:
            dated = _NUMBERED.match(self.date[at] or self.game[at])
            if not dated and self.counts[at, _AB] == above > 0 and self._sums([*run, at])[-1]:
                if self.counts[at, _AB] > MOST_GAME_AT_BATS or _MONTH.match(self.date[at]):
                    self.merged[at], run, above = _IN_TOTAL, [], 0.0
                    continue
                if len(run) > 1 and self.date[at]:
                    raise self._game_or_total(at)
            if run or dated:
                run.append(at)
                above += self.counts[at, _AB]
        return [at for at in rows if at not in self.merged]

    def _require_no_pasted_game(self, logs: list[list[int]]) -> None:
        """A few lines of a doubleheader may be equal by chance, but not nearly everyone's."""
        days = defaultdict(list)
        for rows in logs:
            for own in _groups(rows, ((self.played[at], self.team[at]) for at in rows)):
                if len(own) == 2 or (len(own) > 2 and self.played[own[0]][0]):
                    lines = _groups(own, (self.counts[at].tobytes() for at in own))
                    days[self.played[own[0]], self.team[own[0]]].append(max(lines, key=len))
        for players in days.values():
            equal = [same for same in players if len(same) > 1 and self.counts[same[0], _PA]]
            if len(equal) > max(2, 0.75 * len(players)):
                first, again = ([self.row[same[k]] for same in equal] for k in (0, 1))
                raise BaseoutError(
                    f"{self.grid.source}, rows {min(again)} to {max(again)}: {len(equal)} players "
                    f"repeat their lines of rows {min(first)} to {max(first)}; remove the repeats, "
                    "or add a Game column if they are another game"
                )

    def _require_one_player_each(self, logs: list[list[int]]) -> None:
        """A name that is twice on a date when few others are may be two players' name."""
        days = [Counter((self.played[at], self.team[at]) for at in rows) for rows in logs]
        present = Counter(day for own in days for day in own)
        twice = Counter(day for own in days for day in own if own[day] > 1)
        for rows, own in zip(logs, days, strict=True):
            odd = [d for d in own if own[d] > 1 and d[0][0] and 3 * twice[d] < present[d] + 2]
            if not self.id[rows[0]] and sum(present[day] - twice[day] for day in odd) > 1:
                again = [at for at in rows if (self.played[at], self.team[at]) == odd[0]]
                raise self._fault(
                    again[1],
                    f"{self._who(again[0])} has this date in row {self.row[again[0]]} too; add a "
                    "Game column for a doubleheader, or a Number column to tell players apart",
                )

    def _add_stints(self, rows: list[int]) -> None:
        """Rows with one id are added up, but a row that is there twice counts once."""
        kept = []
        stints = ((self.team[at], self.stint[at], self.season[at]) for at in rows)
        for same in _groups(rows, stints):
            if all(self._cells[self.row[at]] == self._cells[self.row[same[0]]] for at in same):
                self.merged |= dict.fromkeys(same[1:], "repeated")
                same = same[:1]
            for first, *again in _groups(same, (self.counts[at].tobytes() for at in same)):
                if not (again and self.counts[first, _PA]):
                    continue
                # Short lines in rows that differ elsewhere are games under an unknown heading.
                differ = len({tuple(self._cells[self.row[at]]) for at in (first, *again)})
                if differ <= len(again) or self.counts[first, _AB] > MOST_GAME_AT_BATS:
                    raise self._fault(
                        again[0],
                        f"{self._who(first)} has the same line in row {self.row[first]}; "
                        "remove the repeat or, if these are games, add a Game column",
                    )
            kept += same
        self._add(self._without_own_total(sorted(kept)))

    def _sums(self, rows: list[int]) -> Bools:
        return sums_the_others(np.nan_to_num(self.counts[rows][:, _ADDED_UP]))

    def _without_own_total(self, rows: list[int]) -> list[int]:
        """If one of a player's rows is his total, only that one."""
        if len(rows) < 3 or (is_sum := self._sums(rows)).sum() != 1:
            return rows
        total = rows[is_sum.argmax()]
        teams = len({self.team[at] for at in rows}) > 1
        label, *others = (
            " ".join([*self.when[at], self.stint[at], self.team[at] * teams]).strip()
            for at in [total, *(at for at in rows if at != total)]
        )
        at_bats = self.counts[total, _AB]
        if any(map(_NUMBERED.match, [*self.when[total], self.stint[total]])):
            return rows
        if at_bats <= MOST_CHANCE_AT_BATS and not SUMMARY_TITLE.fullmatch(label):
            if label:  # it is a tournament or a team like the others
                return rows
            if at_bats <= MOST_GAME_AT_BATS or not any(others):
                raise self._game_or_total(total)
        self.merged |= {at: _IN_TOTAL for at in rows if at != total}
        return [total]

    def _add(self, rows: list[int]) -> None:
        if len(rows) == 1:
            return
        parts = self.counts[rows]
        unrecorded = np.isnan(parts).all(axis=0)
        self.counts[rows[0]] = np.where(unrecorded, np.nan, np.nansum(parts, axis=0))
        self.merged |= dict.fromkeys(rows[1:], ADDED)

    def _are_pasted_sheets(self, namesakes: list[list[int]]) -> bool:
        """Whether most names come again with other games, as when one season is below another."""
        if len(namesakes) < 3 or 2 * len(namesakes) <= len(set(self.name)):
            return False
        if any(len({self.counts[at].tobytes() for at in rows}) < len(rows) for rows in namesakes):
            return False
        if any(len(rows) > 2 and self._sums(rows).any() for rows in namesakes):
            return False
        first, last = (self.counts[[rows[k] for rows in namesakes]] for k in (0, -1))
        return not seems_to_include(first, last)

    def _require_plain_namesakes(self, namesakes: list[list[int]]) -> None:
        """Rows that nothing tells apart may be one pair of namesakes, or a lineup of copies.

        Any other repeats of a name are as likely a log, or two sheets pasted together.
        """
        if not namesakes:
            return
        rows = namesakes[0]
        equal = len({self.counts[at].tobytes() for at in rows}) == 1
        like_games = (self.counts[rows, _AB] <= MOST_GAME_AT_BATS).all()
        one_pair = (len(namesakes), len(rows)) == (1, 2) and not (equal or like_games)
        if one_pair or (equal and len(rows) == len(self.row) > 2):
            return
        raise self._fault(
            rows[1],
            f"{self.name[rows[1]]} is also in row {self.row[rows[0]]}; add a Game column to have "
            "a player's rows added up, or a Number column to tell players apart",
        )


def _in_date_order(shirts: list[tuple[str, str]], dates: list[str]) -> list[list[tuple[str, str]]]:
    """The shirts by date, read both month first and day first. Other dates keep the rows' order."""
    found = [re.match(r"(\d{1,4})[-/.](\d\d?)(?:[-/.](\d{1,4}))?", date) for date in dates]
    parts = [tuple(map(int, match.groups("0"))) for match in found if match]
    if len(parts) < len(dates):
        return [shirts]
    readings = [(0, 1, 2)] if parts[0][0] > 31 else [(2, 0, 1), (2, 1, 0)]
    return [
        [shirt for _, shirt in sorted(zip(map(itemgetter(*reading), parts), shirts, strict=True))]
        for reading in readings
    ]


def seems_to_include(one: Floats, other: Floats) -> bool:
    """Whether two sets of lines [player, count] look like one season at two dates.

    No count of the later is lower, which may be chance if the earlier is much the smaller or the
    players are few.
    """
    less, more = sorted((one, other), key=lambda lines: lines[:, _PA].sum())
    telling = len(less) >= _FEWEST_TO_TELL and 3 * less[:, _PA].sum() > more[:, _PA].sum()
    return bool(telling and not (less > more).any())


def may_be_one_name(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether two names' words could be one person's, as Mike Stone, Michael Stone and M. Stone."""
    if one <= other or other <= one:
        return True
    starts = ((a[:2], b[:2]) for a in one - other for b in other - one if not a.isdigit())
    return bool(one & other) and any(a.startswith(b) or b.startswith(a) for a, b in starts)
