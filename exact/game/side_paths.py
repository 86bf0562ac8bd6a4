"""One side carried forward alone through a game, at every level of its form.

Its nodes are those of `side_chain`, for one level after another. A side with few of them, and no
starter to face, needs only numpy. Any other takes the compiled steps of `side_steps`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from baseout.exact.game.batting import reach
from baseout.exact.game.convolution import step_forward
from baseout.exact.game.induction import Induction
from baseout.exact.game.side_chain import anchor, batting_starts, rest_of_half, visits_from
from baseout.exact.groups import distinct, groups
from baseout.exact.half_inning.starts import starts_of
from baseout.exact.half_inning.steps import NEGLIGIBLE
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Floats, Ints
from baseout.model.game_states import GameStates
from baseout.model.states import LIVE

# Past either of these, as measured, the compiled steps repay loading them.
_MOST_SLOTS, _MOST_NODES = 20, 1000

# Writes where mass [node, column] ends, into an array [column, next node] from some node on.
_Move = Callable[[Floats, Floats, int], None]


class Standing(NamedTuple):
    """Parallel arrays over nodes. `faced` is negative against the bullpen.

    `chance` is given the level. Once the score has chosen a half-inning's tables, it is a bound.
    """

    level: Ints
    runs: Ints
    slot: Ints
    faced: Ints
    chance: Floats

    def by_runs(self) -> Floats:
        """The matrix [runs, node] that sums over the nodes with the same runs."""
        return np.asarray(np.arange(self.runs.max() + 1)[:, None] == self.runs, float)


# A level's `Standing` without its first field, and the move that led there for each closeness.
_Turns = Iterator[tuple[tuple[Ints, Ints, Ints, Floats], list[_Move]]]


class SidePath:
    """From some game states that have each a `chance`, through the side's half of inning `last`.

    The game states differ only in the half-inning under way. `levels` has the game at each level.
    """

    def __init__(
        self,
        levels: Sequence[Induction],
        side: int,
        game_states: GameStates,
        chance: Floats,
        last: int,
    ) -> None:
        self.levels, self.side, spec = levels, side, levels[0].spec
        self.origin = int(anchor(spec, side, game_states)[0][0])
        self.slots = spec.sides[side].slots
        self.first = int(game_states.inning[0] + (game_states.half[0] >= side))
        few_nodes = (
            spec.sides[side].staff.hook is None
            and self.slots <= _MOST_SLOTS
            and len(levels) * self.slots * levels[0].width <= _MOST_NODES
        )
        carried = self._by_kernels if few_nodes else self._by_steps
        innings = range(self.first, last + 1)
        self._turns = list(
            zip(*(carried(own, game_states, chance, innings) for own in levels), strict=True)
        )
        self.standing: dict[int, Standing] = {}  # as each inning's half begins
        for inning, turn in enumerate(self._turns, self.first):
            level = np.repeat(np.arange(len(levels)), [len(nodes[0]) for nodes, _ in turn])
            parts = zip(*(nodes for nodes, _ in turn), strict=True)
            self.standing[inning] = Standing(level, *map(np.concatenate, parts))

    def moved(self, inning: int, close: bool, mass: Floats) -> Floats:
        """Where mass [node, column] is after a whole half-inning: [column, node]."""
        before, after = self.standing[inning].level, self.standing[inning + 1].level
        moved = np.empty((mass.shape[1], len(after)))
        for level, (_, moves) in enumerate(self._turns[inning + 1 - self.first]):
            rows = slice(*np.searchsorted(before, [level, level + 1]))
            moves[close](mass[rows], moved, int(np.searchsorted(after, level)))
        return moved

    def homers(self, inning: int, close: bool, mass: Floats) -> Floats:
        """For mass [column, node], expected home runs [column, runs before it, runs on it - 1]."""
        nodes, rules = self.standing[inning], self.levels[0].schedule[inning, self.side]
        most = int(self.standing[inning + 1].runs.max(initial=nodes.runs.max())) + 1
        hits = np.zeros((len(mass), most, MOST_PLAY_RUNS))
        live = np.flatnonzero(mass.sum(axis=0) > NEGLIGIBLE)
        for (level, facing), among in groups(nodes.level[live], nodes.faced[live] >= 0):
            at = live[among]
            first, place = distinct(nodes.slot[at], nodes.faced[at], facing * nodes.runs[at])
            starts = starts_of(
                len(first),
                state=rules.opening,
                slot=nodes.slot[at[first]],
                starter_in=facing,
                faced=nodes.faced[at[first]],
                allowed=nodes.runs[at[first]],
                runs_to_cap=rules.cap,
            )
            each = visits_from(self.levels[level], self.side, inning, close, starts).homers()[:, 0]
            for (runs,), own in groups(nodes.runs[at]):
                added = np.tensordot(mass[:, at[own]], each[place[own], : most - runs], 1)
                hits[:, runs : runs + added.shape[1]] += added
        return hits

    def _by_steps(
        self, induction: Induction, game_states: GameStates, chance: Floats, innings: range
    ) -> _Turns:
        from baseout.exact.game.pair_kernels import move_rows  # late, as these import numba
        from baseout.exact.game.side_steps import SideSteps

        side, none = SideSteps(induction, self.side, game_states), np.zeros(0, int)
        if game_states.half[0] == self.side:
            reached = side.reached([side.rest_of_half(game_states, chance)], [], none)
        else:
            reached = side.reached([], [], side.node(game_states))
        moves: list[_Move] = []
        for inning in (*innings, None):
            nodes, score, weight = reached
            yield (score - self.origin, side.slot(nodes), side.batters_faced(nodes), weight), moves
            if inning:
                kinds = induction.spec.closeness(self.side, inning)
                steps = [side.whole_half(inning, close, reached) for close in kinds]
                reached = side.reached(steps, [], none)
                moves = [partial(move_rows, step.lists, step.rows, reached[0]) for step in steps]

    def _by_kernels(
        self, induction: Induction, game_states: GameStates, chance: Floats, innings: range
    ) -> _Turns:
        mass, moves = self._finished(induction, game_states, chance), list[_Move]()
        for inning in (*innings, None):
            runs, slot = np.indices(mass.shape).reshape(2, -1)
            yield (runs, slot, np.full(len(runs), -1), mass.ravel()), moves
            if inning:
                kinds = induction.spec.closeness(self.side, inning)
                kernels = [induction.kernel(self.side, inning, close) for close in kinds]
                most = len(mass) + max(kernel.shape[1] for kernel in kernels)
                mass = np.sum([step_forward(own, mass[..., None], most) for own in kernels], 0)
                mass = mass[: reach(mass.sum(axis=(1, 2))), :, 0]
                moves = [partial(_convolve, kernel, len(mass)) for kernel in kernels]

    def _finished(self, induction: Induction, game_states: GameStates, chance: Floats) -> Floats:
        """The chances [runs, slot] against the bullpen, as the half-inning under way ends."""
        runs, slot = game_states.score[:, self.side] - self.origin, game_states.slot[:, self.side]
        ends = np.eye(self.slots)[slot % self.slots, None]
        if game_states.half[0] == self.side:
            starts = batting_starts(induction.spec, game_states)
            runs = runs + np.minimum(starts["runs_to_cap"], 0)
            if (live := (starts["state"] < LIVE) & (starts["runs_to_cap"] > 0)).any():
                visits = rest_of_half(induction, game_states[live])
                rest = visits.ends(starts["slot"][live], self.slots)[:, 0]
                ends = np.pad(ends, ((0, 0), (0, rest.shape[1] - 1), (0, 0)))
                ends[live] = rest
        mass = np.zeros((runs.max() + ends.shape[1], self.slots))
        np.add.at(mass, runs[:, None] + np.arange(ends.shape[1]), chance[:, None, None] * ends)
        return mass


def _convolve(kernel: Floats, runs: int, mass: Floats, moved: Floats, first: int) -> None:
    after = step_forward(kernel, mass.reshape(-1, len(kernel), mass.shape[1]), runs)
    moved[:, first : first + runs * len(kernel)] = after.reshape(-1, mass.shape[1]).T
