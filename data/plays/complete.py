"""Checks a reader's raw plays and infers the columns that its source lacks."""

import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from baseout.data.plays import raw
from baseout.data.plays.check import OFFICIAL_INNING, faults
from baseout.data.plays.repeats import SeenGames, copy_starts
from baseout.data.plays.rows import codes, ends, from_first, played_out, starts, total_before
from baseout.data.plays.schema import COLUMNS, GAME_TYPE, MISSING, TACTIC, coded, optional
from baseout.data.plays.selection import EXHIBITION, POSTSEASON, REGULAR, Selection
from baseout.data.plays.text_columns import labels, lookup, text_column
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import logger
from baseout.model.events import Event

# The home team, the date, and 0 for a single game or the game's number in a doubleheader.
RETROSHEET_ID = re.compile(r"([A-Z][A-Z0-9]{2})(\d{8})([0-3])")

_LINEUP_SIZES = (9, *range(10, 21), 8, 7)  # the likeliest first
ALL_STARS = ("ALS", "NLS")
# The last day of each regular season whose extra innings differ from its postseason's.
_SEASON_ENDS = pd.to_datetime(
    ["2020-09-27", "2021-10-03", "2022-10-05", "2023-10-01", "2024-09-30", "2025-09-28"]
)


def completed(read: raw.RawPlays, selection: Selection) -> pd.DataFrame:
    """The play table of the selected games, without damaged or repeated ones."""
    plays = selection.of(_with_game_facts(read.plays))
    if "home_bats_first" not in plays:
        plays = plays.assign(home_bats_first=_home_bats_first(plays))
    if bad := selection.reject(faults(plays, copy_starts(plays), read.place, read.whole)):
        plays = plays[~np.isin(codes(plays, "game"), bad)]
    plays = SeenGames().new(plays, read.place).reset_index(drop=True)
    first = starts(codes(plays, "game"))
    stated = plays.get("scheduled_innings", MISSING)
    plays["scheduled_innings"] = np.where(stated > 0, stated, _scheduled_innings(plays, first))
    if "game_over" not in plays:
        plays["game_over"] = _game_over(plays, first, read.whole)
    if "slot" not in plays:
        plays["slot"] = optional(inferred_slots(plays, first))
    event = codes(plays, "event")
    steal = np.isin(event, (Event.STEAL, Event.CAUGHT_STEALING))
    plays = _filled(plays, "tactic", coded(raw.tactics(event, np.zeros_like(steal), steal), TACTIC))
    return typed(plays)


def typed(plays: pd.DataFrame) -> pd.DataFrame:
    """Exactly the play table's columns and types. Those that are absent are missing or false."""
    columns = {
        name: plays[name].array.astype(dtype, copy=False).copy()
        if name in plays
        else _missing(name, min(len(plays), 1)).repeat(len(plays))
        for name, dtype in COLUMNS.items()
    }
    return pd.DataFrame(columns, plays.index, copy=False)


def as_play_table(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The frame with its types restored (`concat` loses them), or None if not a play table."""
    coded_alike = (
        list(getattr(frame[name].dtype, "categories", ())) == list(dtype.categories)
        for name, dtype in COLUMNS.items()
        if isinstance(dtype, pd.CategoricalDtype)
    )
    if not (set(COLUMNS) <= set(frame) and all(coded_alike)):
        return None
    # `DataFrame.astype` would copy the columns one by one, even those that are right already.
    types = frame.dtypes.to_dict()
    lost = {name: own for name, own in COLUMNS.items() if types[name] != own}
    return frame.assign(**{name: frame[name].astype(own) for name, own in lost.items()})


@cache
def _missing(name: str, rows: int) -> Any:
    """An absent column. Converting one cell and repeating it is faster than converting all."""
    dtype = COLUMNS[name]
    if isinstance(dtype, str) and dtype == "category":
        dtype = pd.CategoricalDtype(pd.Index([], dtype=str))
    return pd.Series([None] * rows, dtype=object).astype(dtype).array


def _filled(plays: pd.DataFrame, name: str, values: np.ndarray | pd.Categorical) -> pd.DataFrame:
    inferred = pd.Series(values, plays.index)
    return plays.assign(**{name: plays[name].fillna(inferred) if name in plays else inferred})


def _id_part(plays: pd.DataFrame, part: int) -> pa.DictionaryArray:
    """One part of each game's id, where the id is Retrosheet's."""
    matches = map(RETROSHEET_ID.fullmatch, plays["game"].cat.categories.tolist())
    return text_column(codes(plays, "game") + 1, ["", *(m[part] if m else "" for m in matches)])


def _with_game_facts(plays: pd.DataFrame) -> pd.DataFrame:
    """The home team, the date and the type of game, as far as a Retrosheet id tells them."""
    if "home_team" not in plays:
        plays = plays.assign(home_team=labels(_id_part(plays, 1)))
    day = _id_part(plays, 2)
    rows, days = day.indices.to_numpy(), day.dictionary.to_pylist()
    dates = pd.to_datetime(days, format="%Y%m%d", errors="coerce").as_unit("s")
    plays = _filled(plays, "date", id_date := dates.to_numpy()[rows])
    # A spreadsheet may have cut the year to two digits, and then only the id has the century.
    years_off = plays["date"].to_numpy().astype("M8[Y]") - id_date.astype("M8[Y]")
    plays["date"] = plays["date"].mask(years_off == np.timedelta64(100, "Y"), id_date)
    season_end = pd.Series(_SEASON_ENDS, _SEASON_ENDS.year).reindex(dates.year).to_numpy()
    by_date = np.select([dates > season_end, dates <= season_end], [POSTSEASON, REGULAR], MISSING)
    kind = by_date[rows]
    kind[plays["home_team"].isin(ALL_STARS)] = EXHIBITION
    return _filled(plays, "game_type", coded(kind, GAME_TYPE))


def _home_bats_first(plays: pd.DataFrame) -> Bools:
    """Inferred from which team's score rises on the first scoring play of each game."""
    game = codes(plays, "game")
    scoring = np.flatnonzero((plays["runs"].to_numpy() > 0) & ~ends(starts(game)))
    home = plays["home_score"].to_numpy()
    unusual = (home[scoring + 1] > home[scoring]) != (codes(plays, "half")[scoring] == 1)
    games, firsts = np.unique(game[scoring], return_index=True)
    return np.isin(game, games[unusual[firsts]])


def _scheduled_innings(plays: pd.DataFrame, first: Bools) -> Ints:
    """Seven if the eighth starts with a runner, or if a short doubleheader's game ends sooner."""
    game, inning = np.cumsum(first) - 1, plays["inning"].to_numpy()
    placed = starts(game, inning) & (inning == raw.SHORT_INNINGS + 1) & (codes(plays, "bases") > 0)
    number = _id_part(plays, 3)
    single, twin_bill = lookup(number, "0".__eq__, bool), lookup(number, bool, bool)
    could_be_short = plays["date"].dt.year.isin(raw.SHORT_DOUBLEHEADER_SEASONS).to_numpy() & ~single
    ended = (inning == raw.SHORT_INNINGS) | (twin_bill & (inning < raw.SHORT_INNINGS))
    short = (placed & ~first) | (ends(first) & ended & could_be_short)
    return np.where(np.isin(game, game[short]), raw.SHORT_INNINGS, raw.USUAL_INNINGS)


def _game_over(plays: pd.DataFrame, first: Bools, whole: bool) -> Bools:
    """Each finished game's last play. An early stop counts as called unless it could be live."""
    last = plays[ends(first)]
    finished = played_out(last)
    past = lookup(_id_part(last, 1), bool, bool) | (len(last) > 1)
    called = ~finished & (whole | (past & (last["inning"].to_numpy() >= OFFICIAL_INNING)))
    if called.any():
        logger.warning(
            "games that stop before their last out, taken as called there: %d, such as %s",
            called.sum(),
            last["game"][called].iloc[0],
        )
    return np.asarray(ends(first) & (finished | called)[np.cumsum(first) - 1])


def inferred_slots(plays: pd.DataFrame, first: Bools) -> Ints:
    """Places in the order, counted from the first inning."""
    half, batted = codes(plays, "half"), codes(plays, "event") < Event.STEAL
    top, bottom = (total_before(batted & (half == side), first) for side in (0, 1))
    team = 2 * (np.cumsum(first) - 1) + half
    size = _lineup_sizes(team[batted], codes(plays, "batter")[batted], 2 * int(first.sum()))[team]
    from_the_start = from_first((plays["inning"].to_numpy() == 1) & (half == 0), first)
    return np.where(from_the_start, np.where(half, bottom, top) % size + 1, MISSING)


def _lineup_sizes(team: Ints, batter: Ints, teams: int) -> Ints:
    """For each team in each game, the interval at which its batters most often come up again."""
    order = np.argsort(team, kind="stable")
    team, batter = team[order], batter[order]
    player = team * (batter.max(initial=0) + 2) + batter
    repeats = [
        np.bincount(team[n:][player[n:] == player[:-n]], minlength=teams) for n in _LINEUP_SIZES
    ]
    return np.asarray(np.take(_LINEUP_SIZES, np.argmax(repeats, axis=0)))
