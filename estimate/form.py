"""How uncertain a side's level on the day is: the spread of its form, and its correlation.

A league's are the likeliest for its seasons' real final scores. They take in every difference
between teams, starters and parks, so a game in which some of those are known has that much less.

The part that teams and starters explain is measured from the products of scores in different games
of one team or starter.
"""

from collections.abc import Collection
from enum import IntEnum

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.form import form_evidence
from baseout.data.store.seasons import latest_season, lending_seasons, seasons, stored_season
from baseout.model.arrays import Floats
from baseout.model.league import League

# Variances and covariances of log runs, between which the log likelihood is taken as quadratic.
TRIALS = np.array([(0.02, 0), (0.05, 0), (0.08, 0), (0.05, -0.03), (0.05, 0.03), (0.03, 0.02)])
MOST_SPREAD = 0.6

# One season leaves the variance unsure by 0.012, so those before it make up this many games.
_LEAST_GAMES = 10_000
# The share of the differences between teams and starters that players' lines reveal.
_REVEALED = 0.8


class Known(IntEnum):
    """What may be known of a game. A starter includes the team behind him.

    The first three explain some of a side's variance, and the last two some of the covariance.
    """

    BATTING_TEAM, FIELDING_TEAM, STARTER, AWAY_TEAM, HOME_TEAM = range(5)


def fitted_form(
    league: League, away: Collection[Known], home: Collection[Known], both: Collection[Known]
) -> tuple[tuple[float, float], float]:
    """Each side's spread and their correlation, in a league's seasons or the nearest."""
    variance, covariance, parts = _moments(
        *map(stored_season, league.seasons or (latest_season(),) * 2)
    )
    explained = _REVEALED * np.array([parts[list(known)].sum() for known in (away, home, both)])
    first, second = np.sqrt((variance - explained[:2]).clip(0, MOST_SPREAD**2)).tolist()
    correlation = (covariance - explained[2]) / (first * second) if first * second else 0.0
    return (first, second), float(np.clip(correlation, -1, 1))


@store_cache(128)
def _moments(first: int, last: int) -> tuple[float, float, Floats]:
    """The league's variance and covariance, and the part that is due to each thing `Known`."""
    own = [year for year in seasons() if first <= year <= last]
    lenders = [year for year in lending_seasons(first)[::-1] if year not in own]
    evidence = form_evidence([*own, *lenders])
    games, runs = evidence.scoring.T
    taken = max(len(own), int(np.searchsorted(games.cumsum(), _LEAST_GAMES)) + 1)
    fits, products, pairs, _ = (array[:taken].sum(axis=0) for array in evidence)
    v, c = TRIALS.T
    terms = np.linalg.solve(np.column_stack([v**2 / 2, v * c, c**2 / 2, v, c, v**0]), fits)
    peak = np.linalg.solve([terms[:2], terms[1:3]], -terms[3:5])
    # Pooled seasons also differ from one another in their level, for both sides alike.
    if len(played := np.flatnonzero(runs[: len(own)])) > 1:
        peak += np.cov(np.log(runs[played] / games[played]), aweights=games[played], ddof=0)
    return float(peak[0]), float(peak[1]), products / pairs
