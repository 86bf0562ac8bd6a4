"""One side's half-innings for the forward route, from all of its nodes at once."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from baseout.exact.half_inning.lineup import ENDLESS, MOST_BATTERS
from baseout.exact.half_inning.starter import Nodes, swept
from baseout.exact.half_inning.starts import Starts, starts_of
from baseout.exact.half_inning.steps import NEGLIGIBLE, Steps, steps_of
from baseout.model.arrays import Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import Offense
from baseout.model.hook import Hook
from baseout.model.schedule import NO_LIMIT, HalfInningRules
from baseout.model.states import ACCOUNTED, MOST_ACCOUNTED

if TYPE_CHECKING:
    from baseout.exact.half_inning.node_kernels import Half

# Mass or values: against the bullpen [runs, slot], and against the starter [allowed, faced].
ByNode = tuple[Floats, Floats]

NO_STARTER = np.zeros((0, 0))
USUAL_RUNS = 64  # a run axis starts this long, and doubles while mass reaches its end

_NO_HOOK = np.zeros((2, 0, 0))


@dataclass(frozen=True)
class Turn:
    """A side's half of an inning, and the slot that the starter faced first."""

    inning: int
    phase: int
    rules: HalfInningRules[int]
    first_slot: int


@dataclass(frozen=True, eq=False)
class Batting:
    """An `Offense` whose `table` [phase, stage, slot] numbers its tables among some `steps`.

    Many may share their steps, as the lineups of one real game do. Threads may share it.
    """

    steps: Steps
    table: Ints
    hook: Hook | None
    _kernels: dict[object, Floats] = field(default_factory=dict, init=False)
    _pulls: dict[int, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, offense: Offense) -> "Batting":
        """It is kept with the side, so games that differ only in the other side share it."""
        if offense not in _OF_OFFENSE:
            tables, row = offense.distinct
            table = row[..., None] * offense.slots + np.arange(offense.slots)
            _OF_OFFENSE.setdefault(offense, cls(steps_of(tables), table, offense.staff.hook))
        return _OF_OFFENSE[offense]

    @property
    def slots(self) -> int:
        return int(self.table.shape[2])

    def starter_nodes(self, inning: int) -> Floats:
        """Zeros for the starter's nodes as this inning starts."""
        if self.hook is None or inning > self.hook.innings:
            return NO_STARTER
        return np.zeros(self.hook.pull.shape[:1:-1])

    def forward(self, turn: Turn, mass: ByNode) -> ByNode:
        """The mass after a whole half-inning. The run axis is as long as it needs to be."""
        from baseout.exact.half_inning.node_kernels import move_mass

        runs = max(len(mass[0]), len(mass[1]))
        for room in run_widths():
            starter = self.starter_nodes(turn.inning + 1) if mass[1].size else NO_STARTER
            after = np.zeros((runs + min(room, turn.rules.cap + 1), self.slots)), starter
            for span, limit in _spans(turn.rules.cap, 0, runs, len(after[0]) - 1):
                move_mass(self._half(turn), turn.rules.opening, span, limit, mass, after)
            if not after[0][-1].any():
                break
        return after[0][: reach(after[0].sum(axis=1))], after[1]

    def backward(self, turn: Turn, values: ByNode, least: int, paths: range) -> ByNode:
        """The values before a whole half-inning, for nodes with at least `least` runs.

        Of the starter's nodes it gives those whose batters faced less runs allowed are in `paths`.
        More runs than `values` has are worth as much as its last.
        """
        from baseout.exact.half_inning.node_kernels import move_values

        starter = self.starter_nodes(turn.inning) if paths else NO_STARTER
        before, opening = (np.zeros_like(values[0]), starter), turn.rules.opening
        first = paths.start - int(ACCOUNTED[opening])
        count = max(min(len(paths), starter.shape[1] - paths.start), 0) if starter.size else 0
        own = first, count, len(starter) + MOST_ACCOUNTED
        for span, limit in _spans(turn.rules.cap, least, len(values[0]), len(values[0]) - 1):
            move_values(self._half(turn), opening, span, limit, own, values, before)
        return before

    def within(self, turn: Turn, values: ByNode, starts: Starts) -> Floats:
        """The values of `starts` in a half-inning, from the `values` as it ends."""
        from baseout.exact.half_inning.node_kernels import move_values

        found, state = np.empty(len(starts)), starts["state"]
        limits = np.minimum(starts["runs"] + starts["runs_to_cap"], len(values[0]) - 1)
        runs = np.minimum(starts["runs"], limits)
        entered = runs + ACCOUNTED[state]
        path, facing = starts["faced"] - entered, starts["starter_in"] > 0
        for limit in set(limits.tolist()):
            at = limits == limit
            his = at & facing
            own = (0, 0, 0)
            if his.any():
                first, most = int(path[his].min()), int(entered[his].max())
                most = max(most, self._pull(turn.inning).shape[2] + MOST_ACCOUNTED)
                own = first, int(path[his].max()) + 1 - first, most
            span = (int(runs[at].min()), 0)  # no opening is asked for
            bullpen, starter = move_values(self._half(turn), 0, span, limit, own, values, values)
            found[at] = bullpen[entered[at], starts["slot"][at], state[at]]
            due = starts["hook_due"][his]
            found[his] = starter[due, path[his] - own[0], entered[his], state[his]]
        return found

    def kernel(self, turn: Turn) -> Floats:
        """A whole half-inning against the bullpen: [leadoff, runs, next leadoff]."""
        if (key := (turn.phase, turn.rules.opening, turn.rules.cap)) not in self._kernels:
            self._kernels[key] = self._ends(turn, slot=np.arange(self.slots)).copy()
        return self._kernels[key]

    def starter_kernel(self, turn: Turn, least_path: int) -> Floats:
        """His last half-inning: [allowed, faced from `least_path` on, runs, next leadoff]."""
        if (key := (turn, least_path)) not in self._kernels:
            nodes = self.starter_nodes(turn.inning)[:, max(least_path, 0) :]
            cells = np.indices(nodes.shape)
            allowed, faced = cells[0], cells[1] + max(least_path, 0)
            met = faced - allowed >= least_path
            slot = (turn.first_slot + faced[met]) % self.slots
            ends = self._ends(turn, slot, starter_in=1, faced=faced[met], allowed=allowed[met])
            kernel = np.zeros((*nodes.shape, *ends.shape[1:]))
            kernel[met] = ends
            self._kernels[key] = kernel
        return self._kernels[key]

    def ends(self, turn: Turn, nodes: Nodes, starts: Starts, negligible: Floats) -> Floats:
        """The chances [start, node], each start being followed until `negligible` of it is live."""
        table, pull = self.table[turn.phase], self._pull(turn.inning)
        return swept(self.steps, table, pull, nodes, starts, negligible)[0]

    def _ends(self, turn: Turn, slot: Ints, **starter: Ints | int) -> Floats:
        rules, table, pull = turn.rules, self.table[turn.phase], self._pull(turn.inning)
        starts = starts_of(
            len(slot), state=rules.opening, slot=slot, runs_to_cap=rules.cap, **starter
        )
        for runs in run_widths():
            ends = swept(self.steps, table, pull, Nodes(runs, self.slots, 0, 0), starts)[0]
            ends = ends.reshape(len(slot), runs, self.slots)
            if not ends[:, -1].any():
                break
        return ends[:, : reach(ends.max(axis=0, initial=0.0).max(axis=1))]

    def _half(self, turn: Turn) -> "Half":
        return *self.steps, self.table[turn.phase], self._pull(turn.inning), turn.first_slot

    def _pull(self, inning: int) -> Floats:
        if self.hook is None or inning > self.hook.innings:
            return _NO_HOOK
        if inning not in self._pulls:
            self._pulls[inning] = np.array(self.hook.pull[:, inning - 1], float)
        return self._pulls[inning]


_OF_OFFENSE: WeakKeyDictionary[Offense, Batting] = WeakKeyDictionary()


def run_widths() -> Iterator[int]:
    runs = USUAL_RUNS
    while runs < 2 * MOST_BATTERS:
        yield runs
        runs *= 2
    raise BaseoutError(ENDLESS)


def _spans(cap: int, least: int, stop: int, limit: int) -> list[tuple[tuple[int, int], int]]:
    """The ranges of runs that can share a sweep, each with the runs at which it ends early."""
    if cap == NO_LIMIT:
        return [((least, stop), limit)]
    return [((runs, runs + 1), min(runs + cap, limit)) for runs in range(least, stop)]


def reach(chances: Floats) -> int:
    """The length of a run axis without its negligible end."""
    return int(np.flatnonzero(chances > NEGLIGIBLE).max(initial=0)) + 1
