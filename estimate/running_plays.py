"""Which of a transition matrix's steps are running plays, when the matrix does not say.

From first base to second with no out is a steal, or a double that scores a run. So each step that
is mistaken for the other kind adds or loses a run. The other cells tell them apart: the doubles
with the bases empty show how many there can be with a runner on. docs/validation.md has the errors.

An estimate is refused if it makes too many of the steps running plays, leaves too many in the wrong
cells, or misses the cells of running plays by too much. A negligible share is taken as none.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from baseout.data.store.seasons import bundled_seasons, season_transitions
from baseout.estimate.seasons import EARLIER_SEASONS, SEASON_SHRINK, season
from baseout.exact.half_inning.one_batter import expected_visits
from baseout.model.arrays import Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.league import League
from baseout.model.matrix import running_shares
from baseout.model.rules import PRESETS, Rules
from baseout.model.states import LIVE, OUTS, RUNNING, STATES, outs_and_bases, state_of
from baseout.model.table import Table

_EMPTY, _FIRST, _SECOND, _THIRD = 0, 1, 2, 4
_ROUNDED = 0.0025  # how far apart two sums of chances may be that were equal before rounding
_RARE = 1e-6
_ROUNDS = 200
# Shares of an inning's steps. The major leagues have had from 0.02 to 0.045 in running plays.
_NEGLIGIBLE, _MOST_RUNNING, _MOST_MISFIT, _MOST_RUNNING_MISFIT = 0.001, 0.06, 0.04, 0.005


class Split(NamedTuple):
    """Running `shares` [state, next state], `how` they were found, and the rules that go along."""

    shares: Floats
    how: str
    rules: Rules | None = PRESETS["mlb"]


class _Fit(NamedTuple):
    """`misfit` is the share of an inning's steps that the fitted table puts in other cells.

    `running_misfit` is how far it misses, state by state, the cells that are mostly running plays.
    """

    misfit: float
    running_misfit: float
    shares: Floats
    source: str


def split_of(chances: Floats) -> Split:
    """The running plays among these chances [state, next state], or an error if it is unsafe."""
    none = Split(np.zeros_like(chances), "with every step a plate appearance")
    if _has_one_batter(chances) or _lacks_running_cells(chances):
        return none
    nearest = _nearest_seasons(chances)
    for league in nearest:
        if np.abs(league.table.moves.sum(axis=0) - chances).max() < 1e-6:
            how = f"recognised as that of {league.source}"
            return Split(running_shares(league), how, league.rules)

    visits = expected_visits(chances[:, :LIVE])
    steps = chances * visits[:, None] / visits.sum()
    fit = min((_fitted(steps, like) for like in (nearest[0], season())), key=lambda f: f.misfit)
    running = float((fit.shares * steps).sum())
    if running < _NEGLIGIBLE:
        return none
    misfits = fit.misfit > _MOST_MISFIT or fit.running_misfit > _MOST_RUNNING_MISFIT
    if running > _MOST_RUNNING or misfits:
        raise BaseoutError(
            "the matrix seems to have steals or wild pitches, and is too unlike the major leagues "
            "to tell them from hits that score runs: give running_share (0 if there are none), "
            "or put the rows of `baseout matrix running --format csv` under it in the file"
        )
    how = f"with running plays estimated at {running:.1%} of its steps from those of {fit.source}"
    return Split(fit.shares, how)


def _has_one_batter(chances: Floats) -> bool:
    """Whether a batter reaches each base as often from every state, as in a textbook's model.

    With no out made, he is the last runner. A running play would upset this in the states it has.
    """
    bases = outs_and_bases(np.arange(LIVE))[1]
    last_runner = (bases & -bases)[:, None] == [_EMPTY, _FIRST, _SECOND, _THIRD]
    safe = chances[:, :LIVE] * (OUTS[:LIVE, None] == OUTS[:LIVE])
    return bool(np.ptp((safe @ last_runner)[chances.any(axis=1)], axis=0).max() <= _ROUNDED)


def _lacks_running_cells(chances: Floats) -> bool:
    """Whether a lone runner never takes second or is put out, and no other seems to advance.

    From second and from third, his advance shares a cell with the triple and with the home run.
    """
    empty = state_of(np.arange(4), np.array(_EMPTY))  # the last is three outs with nobody left

    def chance(before: int, after: int) -> float:
        return float(chances[empty[:3] + before, empty[:3] + after].mean())

    caught = chances[empty[:3] + _FIRST, empty[1:]]
    return not (caught.any() or chance(_FIRST, _SECOND)) and all(
        chance(before, after) <= 2 * chance(_EMPTY, after) + _ROUNDED
        for before, after in ((_SECOND, _THIRD), (_THIRD, _EMPTY))
    )


def _fitted(steps: Floats, like: League) -> _Fit:
    """The table of `like` with a factor on each event, fitted to the cells by maximum likelihood.

    This is the EM algorithm: divide each cell among its events as the table does, and then scale
    each event to the total that it was given.
    """
    table, plays = like.table, like.table.transitions
    cell, visits = plays.state * STATES + plays.after, steps.sum(axis=1)[plays.state]

    def by_cell(values: Floats) -> Floats:
        return np.bincount(cell, values, steps.size).reshape(steps.shape).astype(float)

    for _ in range(_ROUNDS):
        expected = table.probability * visits
        given = expected * _ratio(steps, by_cell(expected)).flat[cell]
        factors = _ratio(np.bincount(plays.event, given), np.bincount(plays.event, expected))
        table = Table.proportional(plays, table.probability * factors[plays.event])
    shares = _ratio(
        by_cell(table.probability * (plays.kind == RUNNING)), by_cell(table.probability)
    )
    missed = by_cell(table.probability * visits) - steps
    running_missed = np.abs((missed * (shares > 0.5)).sum(axis=1)).sum()
    return _Fit(float(np.abs(missed).sum() / 2), float(running_missed), shares, like.source)


def _nearest_seasons(chances: Floats) -> list[League]:
    """The few runs of consecutive seasons, smoothed or as counted, that are most like a matrix."""
    years, totals = bundled_seasons(), _cumulative_plays(bundled_seasons())
    first, last = np.triu_indices(len(years))
    start = np.maximum(first - EARLIER_SEASONS, 0)
    shrink = SEASON_SHRINK * (first - start)[:, None] / EARLIER_SEASONS
    distances = np.zeros((2, len(first)))
    for state, row in enumerate(chances):
        cells = np.flatnonzero(row)
        counts = totals[:, state, cells]
        own, earlier = counts[last + 1] - counts[first], counts[first] - counts[start]
        # Only the first step of smoothing is made. The rest hardly moves a cell's logarithm,
        # while rare plays, which differ manyfold between seasons, tell them apart.
        for distance, plays in zip(
            distances, (own + shrink * _row_shares(earlier), own), strict=True
        ):
            distance += (np.log((_row_shares(plays) + _RARE) / (row[cells] + _RARE)) ** 2).sum(
                axis=1
            )
    return [
        season(years[first[at]], years[last[at]], shrink=amount)
        for amount, distance, tried in zip((None, 0), distances, (3, 1), strict=True)
        for at in np.argsort(distance)[:tried]
    ]


@cache
def _cumulative_plays(years: tuple[int, ...]) -> Floats:
    """[n, state, next state]: the plays of the first n seasons."""
    plays, counts = season_transitions(years)
    totals = np.zeros((len(years) + 1, LIVE, STATES))
    for total, own in zip(totals[1:], counts, strict=True):
        total.flat = np.bincount(plays.state * STATES + plays.after, own, total.size)
    return totals.cumsum(axis=0)


def _row_shares(counts: Floats) -> Floats:
    return _ratio(counts, counts.sum(axis=-1, keepdims=True))


def _ratio(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    ratio: Floats = part / np.where(whole > 0, whole, np.inf)
    return ratio
