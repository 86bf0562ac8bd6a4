"""One side alone from the first pitch, at every level of its form at once.

Arrays have the level on their first axis. This side faces no starter, so it needs only numpy.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from baseout.exact.game.batting import reach
from baseout.exact.game.convolution import step_forward
from baseout.exact.game.endings import WholeHalf, with_runs
from baseout.exact.half_inning.lineup import HalfInning
from baseout.model.arrays import Floats
from baseout.model.form import LEVEL_CHANCES, Form, at_levels
from baseout.model.game_spec import GameSpec
from baseout.model.staff import BULLPEN


class LevelHalves(NamedTuple):
    """The arrays of a `WholeHalf` for each level: [level, start, runs, ...]."""

    ends: Floats
    homers: Floats


class LastHalf(NamedTuple):
    """A side's half of the last scheduled inning, played whatever the score.

    It faces the bullpen with the chances `mass` [level, score, slot], and then plays `half`. The
    rest of the time it faces the `starter`, whose starts are scores and whose runs include them.
    Each array that it gives has the axes [level, score before, score after, ...].
    """

    mass: Floats
    half: LevelHalves
    starter: LevelHalves | None = None

    def scores(self, after: int) -> Floats:
        """The chances of so many scores."""
        summed = self._spread(lambda own: own.ends @ np.ones((self.mass.shape[2], 1)), after)
        return summed[..., 0]

    def leadoffs(self, scores: int) -> Floats:
        """The chances by the next leadoff, for so many scores both before and after."""
        return self._spread(lambda own: own.ends, scores)

    def homers(self, after: int) -> Floats:
        """The home runs expected, by the score before each and the runs on it - 1."""
        return self._spread(lambda own: own.homers, after)

    @property
    def most(self) -> int:
        """The length of an axis that holds every score."""
        his = self.starter.ends.shape[2] if self.starter else 0
        return max(self.mass.shape[1] + self.half.ends.shape[2], his)

    def _spread(self, part: Callable[[LevelHalves], Floats], scores: int) -> Floats:
        spread = _by_score(self.mass[:, :scores], part(self.half)[:, :, :scores], scores)
        if self.starter:
            his = part(self.starter)[:, :scores, :scores]
            spread[:, : his.shape[1], : his.shape[2]] += his
        return spread


class Side:
    def __init__(self, spec: GameSpec, side: int, form: Form | None, negligible: float) -> None:
        self.spec, self.side, self.offense = spec, side, spec.sides[side]
        self.odds: Floats = form.odds[side] if form else np.ones(1)
        self.chances: Floats = LEVEL_CHANCES if form else np.ones(1)
        self.levels, self.slots, self.negligible = len(self.odds), self.offense.slots, negligible
        self._halves: dict[tuple[int, int, int], LevelHalves] = {}

    def runs_after(self, innings: int) -> Floats:
        """The chances [level, score] after some innings before the last scheduled one."""
        return np.asarray(self._after(innings).sum(axis=2))

    def last_half(self) -> list[LastHalf]:
        """One for each `closeness`."""
        last = self.spec.schedule.innings
        mass = self._after(last - 1)
        closeness = self.spec.closeness(self.side, last)
        return [LastHalf(mass, self._half(last, close)) for close in closeness]

    def whole_half(self, inning: int, close: bool) -> WholeHalf:
        """Against the bullpen, from each leadoff. Those are numbered by level and then by slot."""
        ends, homers = self._half(inning, close)
        apart, level = np.zeros((*ends.shape[:3], *ends.shape[:2])), np.arange(self.levels)
        apart[level, :, :, level] = ends
        shape = self.levels * self.slots, ends.shape[2], -1
        return WholeHalf(apart.reshape(shape), homers.reshape(shape))

    def _after(self, innings: int) -> Floats:
        """The chances [level, score, slot]."""
        mass: Floats = self.chances[:, None, None] * np.eye(1, self.slots)
        for inning in range(1, innings + 1):
            kernels = self._half(inning, False).ends
            mass = with_runs(mass, mass.shape[1] + kernels.shape[2])
            mass = np.array(list(map(step_forward, kernels, mass[..., None])))[..., 0]
            mass = mass[:, : reach(mass.sum(axis=(0, 2)))]
        return mass

    def _half(self, inning: int, close: bool) -> LevelHalves:
        """Against the bullpen, from each slot."""
        rules = self.spec.schedule[inning, self.side]
        key = self.spec.phase(self.side, inning, close), rules.opening, rules.cap
        if key not in self._halves:
            self._halves[key] = self._from_each_slot(inning, key[0])
        return self._halves[key]

    def _from_each_slot(self, inning: int, phase: int) -> LevelHalves:
        levels = at_levels(self.offense.tables[phase, BULLPEN], self.odds).moves
        rules = self.spec.schedule[inning, self.side]
        halves = [WholeHalf.of(HalfInning(moves), rules) for moves in levels]
        runs = max(reach(half.ends.sum(axis=2).max(axis=0)) for half in halves)
        parts = zip(*halves, strict=True)
        return LevelHalves(*(np.array([with_runs(own, runs) for own in part]) for part in parts))


def _by_score(mass: Floats, amounts: Floats, scores: int) -> Floats:
    """The mass [level, score, slot] times amounts [level, slot, runs, any], by the new score.

    Returns [level, score before, score after, any], with so many `scores` after.
    """
    (levels, before, slots), each = mass.shape, amounts.shape[3]
    width = max(before + amounts.shape[2], scores)
    # Rows that are written one score longer than they are read move along by a score each.
    rows = np.zeros((levels, before, (width + 1) * each))
    np.matmul(mass, amounts.reshape(levels, slots, -1), out=rows[..., : amounts[0, 0].size])
    moved = rows.reshape(levels, -1)[:, : before * width * each]
    return moved.reshape(levels, before, width, each)[:, :, :scores]
