"""Position players on the mound, who pitch so much worse that they are a kind of their own."""

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.players import Kind, line_columns, season_lines
from baseout.data.store.seasons import (
    bundled_seasons,
    seasons_before,
)
from baseout.model.arrays import Bools, Floats
from baseout.model.players import as_shares

# They seldom pitched before 2015, so many seasons are pooled, each 0.9 of the next nearer one.
_POOLED_SEASONS, _FADE, _PRIOR_PA = 30, 0.9, 20
_LEAST_AT_BAT = 5


def are_position_players(batted: Floats, faced: Floats, started: Floats) -> Bools:
    """From turns at bat on days when they did not pitch, and batters faced in all and in starts.

    A two-way player starts games, or faces more than twice as many batters as he has turns at bat.
    """
    return np.asarray((batted >= _LEAST_AT_BAT) & (faced < 2 * batted) & (started == 0))


@store_cache(128)
def position_players(season: int) -> frozenset[int]:
    """The persons who pitched in a season as position players."""
    return frozenset(season_lines(season).person[_mopping_lines(season)].tolist())


def _mopping_lines(season: int) -> Bools:
    """Whether each of a season's lines is that of a position player on the mound."""
    kind, person, counts, started = line_columns(season, "kind", "person", "counts", "started")
    pa = counts.sum(axis=1, dtype=float)
    batted = np.bincount(person, pa * (kind == Kind.BATTER))[person].astype(float)
    return np.asarray((kind == Kind.PITCHER) & are_position_players(batted, pa, started))


@store_cache(128)
def position_player_factors(season: int) -> Floats:
    """Their odds of each outcome over those of all pitchers, up to and including a season.

    The earliest seasons have too few of them, and borrow from those that follow.
    """
    known = {*bundled_seasons(), *seasons_before(season), season}
    years = sorted(known, key=lambda year: (year > season, abs(year - season)))
    weights = _FADE ** np.abs(np.array(years[:_POOLED_SEASONS]) - season)
    seen, expected = np.tensordot(weights, list(map(_seen_and_expected, years[: len(weights)])), 1)
    prior = _PRIOR_PA * as_shares(expected + 1e-9)
    factors: Floats = (seen + prior) / (expected + prior)
    return factors


@store_cache()
def _seen_and_expected(season: int) -> Floats:
    """Their counts in a season, and those of an average pitcher with as many batters."""
    kind, counts = line_columns(season, "kind", "counts")
    own, everyone = np.array([_mopping_lines(season), kind == Kind.PITCHER], float) @ counts
    return np.array([own, own.sum() * as_shares(everyone)])
