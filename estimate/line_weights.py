"""The weights on a table's groups of plays with which, played out, it gives back a line.

The weights depend on how often each state is met, and that on the weights, so the two are improved
in turn. Correcting the visits by one fundamental matrix for all the lines costs a fraction of
solving for them. Only a line that is too unlike the table's to settle in this way is solved.
"""

from typing import NamedTuple

import numpy as np

from baseout.exact.half_inning.one_batter import expected_visits, fundamental_matrix
from baseout.model.arrays import Bools, Floats
from baseout.model.states import LIVE

_TOLERANCE = 1e-12
_QUICK_ROUNDS = 32  # a major leaguer's line needs about 12, and a pitcher's at bat 22
_MOST_ROUNDS = 500
_STEPS_PER_SOLVE = 3
_LEAST_LEFT = 0.01  # the share of a group that is left to its other plays, whatever is set
_TINY = np.finfo(float).tiny


class Lines(NamedTuple):
    """The `shares` [line, group] that are wanted.

    `room` [line, state] is the chance that the reweighted plays share. `fixed` [line or 1, state,
    next state and then group] has the chances of all the other plays that leave the inning live,
    and again of those that count toward a group.
    """

    shares: Floats
    room: Floats
    fixed: Floats

    def only(self, kept: Bools) -> "Lines":
        fixed = self.fixed[kept] if len(self.fixed) > 1 else self.fixed
        return Lines(self.shares[kept], self.room[kept], fixed)

    def fixed_plays(self, visits: Floats) -> Floats:
        """How many of them lead to each state, and count toward each group."""
        shared = len(self.fixed) == 1
        return visits @ self.fixed[0] if shared else (visits[:, None] @ self.fixed)[:, 0]


def line_weights(onward: Floats, lines: Lines) -> Floats:
    """Weights [line, group], for reweighted plays with the chances [state, group, next state]."""
    chances, live = onward.sum(axis=-1), np.ascontiguousarray(onward[..., :LIVE])
    across, by_state = np.ascontiguousarray(chances.T), live.reshape(LIVE, -1)
    each_group, each_state = np.ones((chances.shape[1], 1)), np.ones((LIVE, 1))

    def matched(weights: Floats, free: Floats, spent: Floats) -> Floats:
        """A step of proportional fitting, given how many plays are `free` in each state."""
        whole = lines.shares * (spent @ each_group + free @ each_state)
        wanted = np.maximum(whole - spent, _LEAST_LEFT * whole)
        per_weight = (free / np.maximum(weights @ across, _TINY)) @ chances
        wanted /= np.where(per_weight > 0, per_weight, np.inf)
        return np.asarray(wanted / (wanted @ each_group))

    left = lines.room.mean(axis=0) / np.maximum(chances.sum(axis=1), _TINY)
    mean = [live.sum(axis=1) * left[:, None], lines.fixed.mean(axis=0)[:, :LIVE]]
    usual = fundamental_matrix(np.array(mean))
    visits = np.tile(usual[0], (len(lines.shares), 1))
    fixed = lines.fixed_plays(visits)
    weights = matched(np.ones_like(lines.shares), visits * lines.room, fixed[:, LIVE:])
    found, unsettled = np.empty_like(weights), np.arange(len(weights))
    for round_ in range(_MOST_ROUNDS):
        old, scale = weights, lines.room / np.maximum(weights @ across, _TINY)
        if quick := round_ < _QUICK_ROUNDS:
            by_group = ((visits * scale) @ by_state).reshape(*weights.shape, LIVE)
            miss = (weights[:, None] @ by_group)[:, 0] + (fixed[:, :LIVE] - visits)
            miss[:, 0] += 1.0
            visits = np.abs(visits + miss @ usual)
        else:
            moves = (weights @ live).swapaxes(0, 1) * scale[..., None] + lines.fixed[..., :LIVE]
            visits = expected_visits(moves)
        fixed, free = lines.fixed_plays(visits), visits * lines.room
        for _ in range(1 if quick else _STEPS_PER_SOLVE):
            weights = matched(weights, free, fixed[:, LIVE:])
        going = (~(np.abs(weights - old) <= _TOLERANCE) @ each_group)[:, 0] > 0
        if not (count := np.count_nonzero(going)):
            break
        if 2 * count <= len(going):
            found[unsettled], lines = weights, lines.only(going)
            unsettled, weights = unsettled[going], weights[going]
            visits, fixed = visits[going], fixed[going]
    found[unsettled] = weights
    return found
