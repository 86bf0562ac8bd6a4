"""A half-inning in which every batter has the same table, by repeated squaring.

One matrix takes the expected plays of one batter to those of the next. Its powers therefore give
all later batters from the first, and each squaring doubles how many are known. By the conservation
law the runs follow from the batters so far and the state, so no run axis is carried along.
"""

from functools import cached_property

import numpy as np

from baseout.exact.half_inning.lineup import ENDLESS, LOST_MASS, MOST_BATTERS, HalfInning
from baseout.model.arrays import Floats
from baseout.model.errors import BaseoutError
from baseout.model.schedule import NO_LIMIT
from baseout.model.states import ACCOUNTED, KINDS, LIVE, MOST_ACCOUNTED, RUNNING

_STATE = np.arange(LIVE)
# An inning's runs are its batters so far, plus those accounted for at the start, less a surplus:
# the three outs and the runners left, apart from a batter whose own play ends the inning.
_SURPLUS = ACCOUNTED[LIVE:] - (np.array(KINDS) != RUNNING)[:, None]
_BY_SURPLUS = np.eye(MOST_ACCOUNTED + 1)[MOST_ACCOUNTED : _SURPLUS.min() - 1 : -1, _SURPLUS.ravel()]


class OneTableInning(HalfInning):
    """A `HalfInning` of one slot, for which solving every state costs no more than solving one."""

    def kernel(self, runs_to_cap: int = NO_LIMIT) -> Floats:
        chances = self._runs
        if runs_to_cap < chances.shape[1] - 1:
            at_cap = chances[:, runs_to_cap:].sum(axis=1)
            chances = np.column_stack([chances[:, :runs_to_cap], at_cap])
        return chances[None, :, :, None]

    def opening(self, state: int, runs_to_cap: int = NO_LIMIT) -> Floats:
        if (key := (state, runs_to_cap)) not in self._openings:
            self._openings[key] = self.kernel(runs_to_cap)[:, state]
        return self._openings[key]

    def plays_by_runs(self, start: int) -> Floats:
        """The expected plays [runs in, state] of an uncapped half-inning from this state."""
        plays = _by_batters(self.closure[0, start], self._powers)
        runs = np.arange(self._runs.shape[1])[:, None]
        return np.asarray(plays[runs + (ACCOUNTED[:LIVE] - ACCOUNTED[start]), _STATE])

    @cached_property
    def _powers(self) -> list[Floats]:
        """The step over 1, 2, 4, ... batters. Together they outlast all but `LOST_MASS`."""
        powers = [self._step[0]]
        while not (power := powers[-1].dot(powers[-1])).sum() <= LOST_MASS:
            if 2 ** len(powers) > MOST_BATTERS:
                raise BaseoutError(ENDLESS)
            powers.append(power)
        return powers

    @cached_property
    def _runs(self) -> Floats:
        """The chances [state, further runs]."""
        # Row n is for endings whose batters so far, less their surplus, are n - MOST_ACCOUNTED.
        ending = _BY_SURPLUS.dot(self.moves[0, :, :, LIVE:].swapaxes(1, 2).reshape(-1, LIVE))
        for row, before in zip(ending[1:], ending, strict=False):
            row += self._powers[0].dot(before)
        later = _by_batters(ending[-1], [power.T for power in self._powers])
        chances = np.concatenate([ending[:-1], later]).dot(self.closure[0].T)
        runs = np.arange(np.count_nonzero(chances.sum(axis=1)[::-1].cumsum() > LOST_MASS))
        rows = runs + (MOST_ACCOUNTED - ACCOUNTED[:LIVE, None])
        return np.asarray(chances[rows, _STATE[:, None]])


def _by_batters(first: Floats, powers: list[Floats]) -> Floats:
    """The rows `first` @ step**n, from n = 0 for as far as the `powers` of the step reach.

    Rows of zeros follow. They are read for cells that need more batters, or fewer than none.
    """
    rows = np.zeros((2 ** len(powers) + 2 * MOST_ACCOUNTED, LIVE))
    rows[0] = first
    for doubling, power in enumerate(powers):
        known = 2**doubling
        rows[:known].dot(power, out=rows[known : 2 * known])
    return rows
