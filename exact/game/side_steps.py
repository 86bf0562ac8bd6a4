"""One side's half-innings as sparse matrices, among only the nodes that it is likely to reach.

Nodes are those of `side_chain`. Here they are numbered by their runs, then by the leadoff slot
against the bullpen, and then by the batters faced against the starter.
"""

from dataclasses import dataclass

import numpy as np

from baseout.exact.game.batting import Turn, run_widths
from baseout.exact.game.induction import Induction
from baseout.exact.game.pair_kernels import UNLIKELY, Lists, Reached, Rows, listed, spread
from baseout.exact.game.side_chain import anchor, batting_starts
from baseout.exact.groups import distinct
from baseout.exact.half_inning.starter import Nodes
from baseout.exact.half_inning.starts import Starts, starts_of
from baseout.model.arrays import Floats, Ints
from baseout.model.game_states import GameStates
from baseout.model.schedule import NO_LIMIT

_MOST_DENSE_CELLS = 100_000  # of the ends that are swept together, so that they stay in the cache
_COARSEST = 1e-6  # however unlikely a start is, its ends are kept down to this chance


@dataclass(frozen=True, eq=False)
class Step:
    """Where a half-inning ends from some starts, a row each."""

    lists: Lists
    rows: Rows


class SideSteps:
    """A side, from game states that share its `anchor`."""

    def __init__(self, induction: Induction, side: int, game_states: GameStates) -> None:
        self.spec, self.side = induction.spec, side
        self.batting = induction.sides_apart.sides[side]
        self.origin, self.first_slot = (int(x[0]) for x in anchor(self.spec, side, game_states))
        self.slots = self.batting.slots
        # A starter who leaves as the half-inning under way ends needs no nodes.
        turns = game_states.inning + (game_states.half >= side)
        turn = int(turns.min(where=game_states.starter_in[:, side] > 0, initial=NO_LIMIT))
        self.allowed, self.faced = self.batting.starter_nodes(turn).shape
        self.per_run = self.slots + self.faced

    def node(self, game_states: GameStates) -> Ints:
        """Where this side stands while it is in the field."""
        score, slot, starter_in, faced = (
            getattr(game_states, name)[:, self.side]
            for name in ("score", "slot", "starter_in", "faced")
        )
        within = np.where(starter_in, self.slots + faced, slot % self.slots)
        return np.asarray((score - self.origin) * self.per_run + within)

    def score(self, nodes: Ints) -> Ints:
        return np.asarray(nodes // self.per_run + self.origin)

    def slot(self, nodes: Ints) -> Ints:
        within = nodes % self.per_run
        return np.asarray((within + self.first_slot * (within >= self.slots)) % self.slots)

    def batters_faced(self, nodes: Ints) -> Ints:
        """By the starter, or -1 against the bullpen."""
        return np.asarray(np.maximum(nodes % self.per_run - self.slots, -1))

    def rest_of_half(self, game_states: GameStates, chance: Floats | float = 1.0) -> Step:
        """From game states that share a half-inning and its phase."""
        inning, close = int(game_states.inning[0]), bool(self.spec.began_close(game_states)[0])
        starts = batting_starts(self.spec, game_states, self.origin)
        return self._step(inning, close, starts, np.full(len(starts), chance))

    def whole_half(self, inning: int, close: bool, reached: Reached) -> Step:
        (nodes, _, weight), rules = reached, self.spec.schedule[inning, self.side]
        runs, faced = nodes // self.per_run, self.batters_faced(nodes)
        starts = starts_of(
            len(nodes),
            state=rules.opening,
            slot=self.slot(nodes),
            starter_in=faced >= 0,
            faced=faced,
            allowed=runs,
            runs=runs,
            runs_to_cap=rules.cap,
        )
        return self._step(inning, close, starts, weight)

    def reached(self, whole: list[Step], rests: list[Step], nodes: Ints) -> Reached:
        """The nodes after `whole` halves or the `rests` of them, and some more `nodes`.

        The chance of each is a bound that holds from every game state that was asked about.
        """
        ends = [int(step.lists[1].max()) + int(step.rows[1].max()) for step in (*whole, *rests)]
        weight = np.zeros(max(ends, default=0) + int(nodes.max(initial=0)) + 1)
        for steps, exclusive in ((whole, True), (rests, False)):
            for step in steps:
                spread(step.lists, step.rows, exclusive, weight)
        weight[nodes] = 1.0
        kept = np.flatnonzero(weight)
        return kept, self.score(kept), np.minimum(weight[kept], 1.0)

    def further_runs(self, step: Step, score: Ints) -> Floats:
        """The chances [row, runs] of the runs past each row's `score`."""
        (first, node, chance), (own, shift, _) = step.lists, step.rows
        start = np.repeat(np.arange(len(first) - 1), np.diff(first))
        before = np.empty(len(first) - 1, int)
        before[own] = score - shift // self.per_run
        runs = self.score(node.astype(int)) - before[start]
        width = int(runs.max()) + 1
        sums = np.bincount(start * width + runs, chance, len(before) * width)
        return np.asarray(sums, float).reshape(-1, width)[own]

    def _step(self, inning: int, close: bool, starts: Starts, weight: Floats) -> Step:
        facing = starts["starter_in"]
        # Runs past a cap are taken off as the half-inning ends, so they stay with the start.
        shift = (starts["runs"] + np.minimum(starts["runs_to_cap"], 0)) * (1 - facing)
        starts["runs"] -= shift
        for name in ("faced", "allowed", "hook_due"):
            starts[name] *= facing
        first, own = distinct(*(starts[name] for name in starts.dtype.names or ()))
        most = np.zeros(len(first))
        np.maximum.at(most, own, weight)
        phase = self.spec.phase(self.side, inning, close)
        turn = Turn(inning, phase, self.spec.schedule[inning, self.side], self.first_slot)
        lists = self._lists(turn, starts[first], np.minimum(UNLIKELY / most, _COARSEST))
        return Step(lists, (own, shift * self.per_run, weight))

    def _lists(self, turn: Turn, starts: Starts, least: Floats) -> Lists:
        widths, parts, done = run_widths(), list[Lists](), 0
        stays = self.batting.starter_nodes(turn.inning + 1).size > 0
        nodes, columns, numbers = self._layout(next(widths), stays)
        while done < len(starts):
            some = slice(done, done + max(_MOST_DENSE_CELLS // len(columns), 1))
            ends = self.batting.ends(turn, nodes, starts[some], least[some])
            if ends[:, (nodes.runs - 1) * self.slots : nodes.runs * self.slots].any():
                nodes, columns, numbers = self._layout(next(widths), stays)
                continue
            parts.append(listed(ends, columns, numbers, least[some]))
            done = some.stop
        first, node, chance = zip(*parts, strict=True)
        counts = np.concatenate([[0], *map(np.diff, first)])
        return counts.cumsum(), np.concatenate(node), np.concatenate(chance)

    def _layout(self, runs: int, stays: bool) -> tuple[Nodes, Ints, Ints]:
        """The nodes of a sweep with this run axis, and their columns and numbers, in order.

        It has the starter's only if he `stays` for another inning.
        """
        nodes = Nodes(runs, self.slots, self.allowed * stays, self.faced * stays)
        bullpen = np.arange(runs)[:, None] * self.per_run + np.arange(self.slots)
        his = np.arange(nodes.allowed)[:, None] * self.per_run + self.slots + np.arange(nodes.faced)
        numbers = np.concatenate([bullpen.ravel(), his.ravel()])
        columns = np.argsort(numbers, kind="stable")
        return nodes, columns, numbers[columns]
