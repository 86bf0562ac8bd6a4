"""The chances of the first pitch, tilted so that 0-0 is worth the mean of what follows it.

0-0 is worth what the table says, and the table starts a batter afresh after a running play. A chain
that leaves the count standing cannot end in just the same way: after a steal it has too many
strikeouts, and the table may have no play without the steal from which to take them. So the first
pitch is changed as little as will do, by least squares, to give the table's runs. No other count
depends on it.

What is matched is the mean of `1 + d + d**2 + ...`, with a term for each run, for three discounts
`d`. At 0 this is the chance to score, and at 1 the expected runs. Any other worth of the runs, such
as a chance to win, is very nearly a blend of the three.

In 2024 the tilt changes none of the first pitch's chances by more than 5% of itself.
"""

import numpy as np

from baseout.model.arrays import Floats
from baseout.model.count import NEXT_COUNT
from baseout.model.play_types import PLAY_TYPES, PlayType
from baseout.model.states import LIVE, MOVE_RUNS, RUNNING, STATES

# The last falls just short of 1, so that there is a worth even for a batter who is never out.
_DISCOUNTS = np.array([0.0, 0.6, 1 - 1e-12])
_MOST_CUT = 0.9  # of a pitch's chance, so that none becomes impossible
_RIDGE = 1e-14  # for a state in which nothing that the first pitch does can matter

# Axes: state, kind, next state, discount. A move's own runs, and the weight of those after it.
_RUNS = MOVE_RUNS.swapaxes(0, 1).clip(min=0)[..., None]
_OWN = sum((run < _RUNS) * _DISCOUNTS**run for run in range(_RUNS.max()))
_LATER = _DISCOUNTS**_RUNS


def evened_first_pitch(chances: Floats, moves: Floats, ends: Floats) -> Floats:
    """New `chances` [state, call, play type] at 0-0. The rest are as in `PitchChain`."""
    of_move = _worth_of_moves(ends[:, 0])
    of_count = np.zeros((STATES, ends.shape[1], len(_DISCOUNTS)))
    by_move = of_move.reshape(LIVE, -1, len(_DISCOUNTS))
    of_count[:LIVE] = ends.reshape(*ends.shape[:2], -1) @ by_move
    then = of_count[:, NEXT_COUNT[0]]  # [state, call, discount]

    worth = np.empty((*chances.shape, len(_DISCOUNTS)))
    worth[:, :, :PLAY_TYPES] = (moves.reshape(LIVE, PLAY_TYPES, -1) @ by_move)[:, None]
    worth[:, :, PlayType.NO_PLAY] = then[:LIVE]
    running = slice(PlayType.STEAL, PLAY_TYPES)
    count_stands = _LATER[:, RUNNING, :, None] * (then - of_count[:, :1])
    added = moves[:, running, RUNNING] @ count_stands.reshape(LIVE, STATES, -1)
    worth[:, :, running] += added.reshape(LIVE, -1, *then.shape[1:]).swapaxes(1, 2)

    usual, worth = chances.reshape(LIVE, 1, -1), worth.reshape(LIVE, -1, len(_DISCOUNTS))
    mean = usual @ worth
    apart = worth - mean
    covariance = usual * apart.swapaxes(1, 2) @ apart
    covariance += _RIDGE * (1 + covariance) * np.eye(len(_DISCOUNTS))
    tilt = apart @ np.linalg.solve(covariance, (of_count[:LIVE, :1] - mean).swapaxes(1, 2))
    tilt = tilt.reshape(chances.shape) * (chances > 0)
    tilt *= _MOST_CUT / np.maximum(-tilt.min(axis=(1, 2), keepdims=True), _MOST_CUT)
    return np.asarray(chances * (1 + tilt))


def _worth_of_moves(table: Floats) -> Floats:
    """From a table's chances [state, kind, next state], the runs from each move on, by discount."""
    onward = np.einsum("ska,skad->dsa", table, _LATER)[..., :LIVE]
    own = np.einsum("ska,skad->ds", table, _OWN)[..., None]
    of_state = np.zeros((STATES, len(_DISCOUNTS)))
    of_state[:LIVE] = np.linalg.solve(np.eye(LIVE) - onward, own)[..., 0].T
    return np.asarray(_OWN + _LATER * of_state)
