"""A half-inning of a lineup, reduced to the kernel P(runs, next leadoff | leadoff, state).

Ordered by the batters so far, I - Q is block triangular. The diagonal blocks hold the running
plays and are inverted; substitution then goes down the blocks. Each further block adds a run to
the run axis, which is widened until the mass beyond it is under `LOST_MASS`.
"""

from functools import cached_property
from itertools import cycle, islice

import numpy as np

from baseout.exact.half_inning.visits import ExpectedVisits
from baseout.model.arrays import Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.rules import Rules
from baseout.model.schedule import NO_LIMIT, schedule_of
from baseout.model.states import BATTED, HOMER, LIVE, RUNNING

LOST_MASS = 1e-15
MOST_BATTERS = 2000
ENDLESS = "an inning may never end: these batters make too few outs"

_STEPS_UNCHECKED = 6


def running_closure(moves: Floats) -> Floats:
    """Expected plays [..., from state, state] until the batter is done or the inning is."""
    running = moves[..., RUNNING, :, :LIVE]
    by_outs = running.reshape(*running.shape[:-2], 3, 8, 3, 8)
    try:
        within = np.linalg.inv(np.eye(8) - np.einsum("...oaob->...oab", by_outs))
    except np.linalg.LinAlgError as singular:
        raise BaseoutError(ENDLESS) from singular
    closure = np.zeros(running.shape)
    for outs in (2, 1, 0):  # a running play never lowers the outs, so solve from two outs down
        now, later = slice(8 * outs, 8 * outs + 8), slice(8 * outs + 8, LIVE)
        closure[..., now, now] = block = within[..., outs, :, :]
        closure[..., now, later] = block @ running[..., now, later] @ closure[..., later, later]
    return closure


class HalfInning:
    """A half-inning of the lineup whose `moves` have the axes [slot, kind, state, next state]."""

    def __init__(self, moves: Floats) -> None:
        self.moves = moves
        self.slots = len(moves)
        self._kernels: dict[int, Floats] = {}
        self._openings: dict[tuple[int, int], Floats] = {}
        self.closure = running_closure(moves)
        batted = moves[:, BATTED, :, :LIVE] + moves[:, HOMER, :, :LIVE]
        self._step = batted @ np.concatenate([self.closure[1:], self.closure[:1]])

    def kernel(self, runs_to_cap: int = NO_LIMIT) -> Floats:
        """The chances [leadoff, state, runs, next leadoff]."""
        if runs_to_cap not in self._kernels:
            self._kernels[runs_to_cap] = self._ends(self._plays, np.arange(LIVE), runs_to_cap)
        return self._kernels[runs_to_cap]

    def opening(self, state: int, runs_to_cap: int = NO_LIMIT) -> Floats:
        """The kernel from one state: [leadoff, runs, next leadoff]."""
        if (key := (state, runs_to_cap)) not in self._openings:
            start = np.array([state])
            self._openings[key] = self._ends(self._substitute(start), start, runs_to_cap)[:, 0]
        return self._openings[key]

    def visits(self, leadoff: Ints, start: Ints) -> ExpectedVisits:
        """For rows with the batters `leadoff` [row], from the states `start` [row, start]."""
        return self._visits(self._plays[leadoff[:, None], :, start].swapaxes(1, 2), leadoff, start)

    @cached_property
    def _plays(self) -> Floats:
        return self._substitute(np.arange(LIVE))

    def _substitute(self, start: Ints) -> Floats:
        """Expected plays [leadoff, batters so far, start, state]."""
        twice = np.concatenate([self._step, self._step])
        turns = cycle([twice[turn : turn + self.slots] for turn in range(self.slots)])
        blocks = [self.closure[:, start]]
        while blocks[-1].sum(axis=-1).max() > LOST_MASS:
            if len(blocks) > MOST_BATTERS:
                raise BaseoutError(ENDLESS)
            for step in islice(turns, _STEPS_UNCHECKED):
                blocks.append(blocks[-1] @ step)
        return np.array(blocks).swapaxes(0, 1)

    def _visits(self, plays: Floats, leadoff: Ints, start: Ints) -> ExpectedVisits:
        batters = np.arange(plays.shape[1])
        return ExpectedVisits(
            self.moves, plays, (leadoff[:, None] + batters) % self.slots, batters, start
        )

    def _ends(self, plays: Floats, start: Ints, runs_to_cap: int) -> Floats:
        leadoff = np.arange(self.slots)
        visits = self._visits(plays, leadoff, start[None]).capped(np.array([runs_to_cap]))
        return visits.ends(leadoff, self.slots)


def scheduled_runs(moves: Floats, rules: Rules) -> float:
    """The expected runs of a lineup [slot, ...] in all scheduled innings, with no opponent."""
    half = HalfInning(moves)
    leadoff, total = np.eye(half.slots)[0], 0.0
    for opening, cap in schedule_of(rules).scheduled():
        ends = np.tensordot(leadoff, half.opening(opening, cap), 1)
        total += float(np.arange(len(ends)) @ ends.sum(axis=1))
        leadoff = ends.sum(axis=0)
    return total
