"""The league of a major-league season, smoothed toward the seasons before it.

One season has only a few hundred plays from its rarest states, too few to rank them or to see a
triple from each. Smoothing lends those states the plays of earlier seasons, and then restores the
season's own runs and rate of every type of play. Later seasons are never used, so a forecast that
is made from a season's league has seen nothing of what followed. The exception is an added season
with none before it, such as 1927.

A few weeks' rates are mostly luck, so a small season's are first blended with the nearest season's.

Eight earlier seasons predict the other half of a season slightly better than five, 12 or 16.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.seasons import (
    borrowed_games,
    counted_seasons,
    lending_seasons,
    name_seasons,
    season_sources,
    season_span,
)
from baseout.estimate.smoothing import MOST_SHRINK, shrunk, with_rates_of
from baseout.model.checks import number
from baseout.model.counts import Counts
from baseout.model.league import League
from baseout.model.rules import season_rules
from baseout.model.table import Table

# Chosen on half-seasons of 1990-2022; docs/validation.md has the errors.
SEASON_SHRINK, EARLIER_SEASONS = 10_000.0, 8
_PLAYS_A_GAME = 70  # in the innings that are counted


def season(
    first: int | None = None, last: int | None = None, *, shrink: float | None = None
) -> League:
    """The major leagues in one regular season, or in several pooled.

    The table is smoothed toward the eight seasons before, and keeps its runs and its events per
    inning.

    Parameters
    ----------
    first : int, optional
        The season, or the first of a range. By default, the latest whole one.
    last : int, optional
        The last season of a range.
    shrink : float, optional
        The plays from earlier seasons that are added to each state: by default 10,000, or fewer
        before 1958. With 0, the table is exactly as counted.

    Returns
    -------
    League
        The league, with the rules of its last season.

    Examples
    --------
    >>> import baseout as bo
    >>> print(bo.season(2021, 2024).source)
    MLB 2021-2024 (Retrosheet)
    >>> print(round(bo.run_expectancy(bo.season(1968))["expected_runs"][0], 2))
    0.38
    """
    return pooled(season_span(first, last), shrink)


def pooled(years: Iterable[int], shrink: float | None = None) -> League:
    """The major leagues in any seasons of the store, which need not be consecutive."""
    amount = None if shrink is None else number("shrink", shrink, most=MOST_SHRINK)
    return _league(tuple(sorted(set(years))), amount)


@store_cache(128)
def _league(chosen: tuple[int, ...], shrink: float | None) -> League:
    lenders = [year for year in lending_seasons(chosen[0]) if year not in chosen]
    if shrink is None or not lenders:
        shrink = SEASON_SHRINK * len(lenders) / EARLIER_SEASONS
    counted, before = counted_seasons(chosen), counted_seasons(lenders)
    name, rates = f"MLB {name_seasons(chosen)}", counted
    smoothing = f"{name} smoothed toward {name_seasons(lenders)} by {shrink:g} plays a state"
    if shrink and (games := borrowed_games(*chosen)):
        rates = _blended(counted, counted_seasons(lenders[-1:]), games * _PLAYS_A_GAME)
        smoothing += f", with {games} games at the rates of {lenders[-1]}"
    return League(
        smoothed(rates, before, shrink) if shrink else counted.table(),
        source=f"{name} ({season_sources(chosen)})",
        shrinkage=smoothing if shrink else "none",
        seasons=(chosen[0], chosen[-1]),
        totals=counted.totals(),
        sample=counted.sample,
        followed=counted.followed,
        # The added plays cannot be worth more than the sample that they were taken from.
        shrink=min(shrink, float(before.sample.min())),
        unsmoothed=counted.table() if shrink else None,
        is_season=True,
        rules=season_rules(chosen[-1]),
    )


def smoothed(counted: Counts, earlier: Counts, shrink: float = SEASON_SHRINK) -> Table:
    """The table of some counted plays, smoothed toward earlier ones but scoring as they did."""
    return with_rates_of(shrunk(counted, earlier.table(), shrink), counted, shrink)


def _blended(counted: Counts, other: Counts, plays: float) -> Counts:
    """Counts with so many plays added at another's rates. They need not be whole numbers."""
    both = counted + other
    counts = np.zeros(len(both.counts))
    for part, weight in ((counted, 1.0), (other, plays / other.counts.sum())):
        counts[np.searchsorted(both.transitions.keys, part.transitions.keys)] += (
            weight * part.counts
        )
    return replace(both, counts=counts)  # type: ignore[arg-type]
