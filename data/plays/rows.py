"""The play table as arrays, and its groups of consecutive rows, such as games or half-innings."""

from typing import Any, cast

import numpy as np
import pandas as pd

from baseout.model.arrays import Bools, Ints
from baseout.model.rules import Rules
from baseout.model.schedule import HalfInningRules, schedule_of
from baseout.model.states import state_of


def codes(plays: pd.DataFrame, name: str) -> Ints:
    """A categorical column as numbers: for bases, events and tactics, the model's own."""
    return _categorical(plays, name).codes.astype(np.intp)


def texts(plays: pd.DataFrame, name: str) -> np.ndarray:
    """A categorical column as strings, which are empty where it is missing."""
    column = _categorical(plays, name)
    return np.asarray(np.append(column.categories.to_numpy(object), "")[column.codes])


def _categorical(plays: pd.DataFrame, name: str) -> "pd.Categorical[Any]":
    return cast("pd.Categorical[Any]", plays[name].array)


def states(plays: pd.DataFrame, when: str = "") -> Ints:
    """The base-out state before each play, or `_after` it. Every third out is state 24."""
    return state_of(plays[f"outs{when}"].to_numpy(np.intp), codes(plays, f"bases{when}"))


def bits(occupied: Bools) -> Ints:
    """Bases as bits, from an array with axes base, play."""
    first, second, third = occupied.view(np.int8)
    return np.asarray(first + 2 * second + 4 * third)


def starts(*keys: np.ndarray) -> Bools:
    """The rows at which any of the keys changes, and the first."""
    changed = np.zeros(len(keys[0]), bool)
    changed[:1] = True
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return changed


def ends(first: Bools) -> Bools:
    """The last row of each group, from the first rows."""
    return np.roll(first, -1)


def from_first(values: np.ndarray, first: Bools) -> np.ndarray:
    """For each row, the value at the start of its group."""
    rows = np.flatnonzero(first)
    return values[rows].repeat(np.diff(rows, append=len(first)))


def total_before(values: Ints | Bools, first: Bools) -> Ints:
    """For each row, the sum over the earlier rows of its group."""
    before = np.cumsum(values, dtype=np.intp) - values
    return np.asarray(before - from_first(before, first))


def scores_after(plays: pd.DataFrame) -> tuple[Ints, Ints]:
    """The visitors' and the home team's runs after each play."""
    runs, home = plays["runs"].to_numpy(), home_bats(plays)
    away_score, home_score = plays["away_score"].to_numpy(), plays["home_score"].to_numpy()
    return away_score + runs * ~home, home_score + runs * home


def home_bats(plays: pd.DataFrame) -> Bools:
    return np.asarray((codes(plays, "half") == 1) != plays["home_bats_first"].to_numpy())


def half_inning(plays: pd.DataFrame) -> Ints:
    """The number of each play's half-inning in its game, from 0."""
    return np.asarray(2 * (plays["inning"].to_numpy(np.intp) - 1) + codes(plays, "half"))


def opens_half(plays: pd.DataFrame) -> Bools:
    """The first play of each half-inning."""
    return starts(codes(plays, "game"), half_inning(plays))


def goes_on(plays: pd.DataFrame) -> Bools:
    """The plays whose next row is the next play, which in a filtered table it may not be."""
    game, half, outs = codes(plays, "game"), half_inning(plays), plays["outs_after"].to_numpy()
    away, home = scores_after(plays)
    pairs = (
        (game, game),
        (half, half + (outs == 3)),
        (plays["outs"].to_numpy(), outs % 3),
        (plays["away_score"].to_numpy(), away),
        (plays["home_score"].to_numpy(), home),
    )
    follows = np.zeros(len(plays), bool)
    follows[:-1] = (outs[:-1] == 3) | (
        codes(plays, "bases")[1:] == codes(plays, "bases_after")[:-1]
    )
    for found, expected in pairs:
        follows[:-1] &= found[1:] == expected[:-1]
    return follows


def last_bat_lead(plays: pd.DataFrame) -> Ints:
    """The lead, after each play, of the team that bats in the bottom half."""
    away, home = scores_after(plays)
    return np.where(plays["home_bats_first"], away - home, home - away).astype(np.intp)


def ends_game(plays: pd.DataFrame, played: HalfInningRules[Ints]) -> Bools:
    """The plays after which a game is over, given the rules of each one's half-inning."""
    lead = (2 * codes(plays, "half") - 1) * last_bat_lead(plays)
    third_out = plays["outs_after"].to_numpy() == 3
    return np.asarray((lead >= played.wins_at) | (third_out & ~played.goes_on(lead)))


def played_out(plays: pd.DataFrame) -> Bools:
    """The plays that end a game under the usual rules, moved to fit its `scheduled_innings`."""
    usual = schedule_of(Rules())
    to_come = (plays["scheduled_innings"] - plays["inning"]).to_numpy(np.intp)
    return ends_game(plays, usual.at((usual.innings - to_come).clip(min=1), codes(plays, "half")))


def player_names(plays: pd.DataFrame) -> dict[str, str]:
    """Batters' and pitchers' names by id."""
    names: dict[str, str] = {}
    for role in ("pitcher", "batter"):
        player, name = (pd.Categorical(plays[column]) for column in (role, f"{role}_name"))
        both = np.flatnonzero((player.codes >= 0) & (name.codes >= 0))
        last = np.full(len(player.categories), -1)
        last[player.codes[both]] = both
        rows = last[last >= 0]
        names |= zip(player[rows].tolist(), name[rows].tolist(), strict=True)
    return names
