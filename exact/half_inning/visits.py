"""Everything about a half-inning, from its expected visits to each batter count and state.

By the conservation law, the runs that are in follow from the batters so far and the state. So the
visits need no run axis, and as runs never fall, a run cap only removes the visits beyond it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from baseout.model.arrays import Floats, Ints
from baseout.model.states import ACCOUNTED, BATTED, HOMER, LIVE, MOVE_RUNS, RUNNERS, RUNNING

MOST_PLAY_RUNS = 4

# The ways to end an inning: by a running play or a batter's, with 0 to 3 runners left.
_END_BATTED, _END_LEFT = np.divmod(np.arange(8), 4)
_BY_RUNNERS = np.eye(4)[RUNNERS[:LIVE]]


@dataclass(frozen=True, eq=False)
class ExpectedVisits:
    """`plays` [row, step, start, state] is the expected number of plays made from each state.

    At a step, `batters[step]` plate appearances are complete and the table in use is
    `moves[table[row, step]]`. `start` [row, start] is the state that the inning began from, and
    `runs_to_cap` [row] the runs that a cap still allows. Either may have one row that serves all.
    """

    moves: Floats
    plays: Floats
    table: Ints
    batters: Ints
    start: Ints
    runs_to_cap: Ints | None = None

    @cached_property
    def _entered(self) -> Ints:
        """Those who are out, on base or home: [row, step, start, 1]."""
        entered: Ints = self.batters[:, None, None] + ACCOUNTED[self.start][:, None, :, None]
        return entered

    @cached_property
    def _runs_in(self) -> Ints:
        runs: Ints = self._entered - ACCOUNTED[:LIVE]
        return runs

    def capped(self, runs_to_cap: Ints) -> "ExpectedVisits":
        """The same half-innings, each ending once `runs_to_cap[row]` more runs are in."""
        unreached = self.batters.max() + ACCOUNTED.max() + 1
        if runs_to_cap.min() >= unreached:
            return self
        # The run axis is as long as the largest cap, and a row with none has a huge one.
        runs_to_cap = np.minimum(runs_to_cap, unreached + MOST_PLAY_RUNS)
        within = self._runs_in < runs_to_cap[:, None, None, None]
        return replace(self, plays=self.plays * within, runs_to_cap=runs_to_cap)

    def ends(self, leadoff: Ints, slots: int) -> Floats:
        """The chances [row, start, runs, next leadoff], where `leadoff[row]` batted first."""
        chances, runs = self._endings()
        following = leadoff[:, None, None, None] + self.batters[:, None, None] + _END_BATTED
        return _spread(np.concatenate(chances, axis=1), runs, following % slots, slots)

    def runs(self) -> Floats:
        """The chances [row, start, runs]."""
        return self.ends(np.zeros(len(self.plays), np.intp), 1)[..., 0]

    def left_on_base(self) -> Floats:
        """The expected runners on base when the half-inning ends: [row, start]."""
        return np.asarray((np.sum(self._endings()[0], axis=0) @ _END_LEFT).sum(axis=1))

    def expected_batters(self) -> Floats:
        """The expected plate appearances: [row, start]."""
        completed = self.moves[:, BATTED:].sum(axis=(1, 3))
        batters: Floats = np.einsum("rkts,rks->rt", self.plays, completed[self.table])
        return batters

    def homers(self) -> Floats:
        """The expected home runs [row, start, runs in before it, runs that count - 1]."""
        hit = self.plays * self.moves[:, HOMER].sum(axis=-1)[self.table][:, :, None]
        extra = RUNNERS[:LIVE]
        if self.runs_to_cap is not None:
            extra = np.clip(self.runs_to_cap[:, None, None, None] - self._runs_in - 1, 0, extra)
        return _spread(hit, [self._runs_in], extra, MOST_PLAY_RUNS)

    def _endings(self) -> tuple[list[Floats], list[Ints]]:
        """The chances [row, step, start, way to end] and runs of a third out, and of the cap."""
        third_out = self.plays @ self._by_way(self.moves[..., LIVE:])
        runs = self._entered + (_END_BATTED - 3 - _END_LEFT)
        if self.runs_to_cap is None:
            return [third_out], [runs]
        runs_to_cap = self.runs_to_cap[:, None, None, None]
        at_cap = np.zeros_like(third_out)
        for needed in range(1, MOST_PLAY_RUNS + 1):
            enough = (self.moves * (needed <= MOVE_RUNS))[..., :LIVE] @ _BY_RUNNERS
            at_cap += (self.plays * (runs_to_cap - self._runs_in == needed)) @ self._by_way(enough)
        return [third_out, at_cap], [
            np.minimum(runs, runs_to_cap),
            np.broadcast_to(runs_to_cap, runs.shape),
        ]

    def _by_way(self, chances: Floats) -> Floats:
        """[table, kind, state, runners left] as [row, step, state, way to end]."""
        ways = np.concatenate([chances[:, RUNNING], chances[:, BATTED] + chances[:, HOMER]], axis=2)
        return ways[self.table]


def _spread(amounts: Floats, runs: list[Ints], last: Ints, width: int) -> Floats:
    """Amounts [row, step, start, any] summed into [row, start, runs, last].

    Each entry of `runs` covers the same steps, and `amounts` has them one after another.
    """
    rows, _, starts, _ = amounts.shape
    # Negative runs belong to visits that cannot happen, whose amounts are zero.
    cells = np.concatenate([np.maximum(part, 0) * width + last for part in runs], axis=1)
    size = (int(cells.max()) // width + 1) * width
    cells = cells + size * np.arange(rows * starts).reshape(rows, 1, starts, 1)
    sums = np.bincount(cells.ravel(), amounts.ravel(), rows * starts * size)
    return np.asarray(sums, float).reshape(rows, starts, -1, width)
