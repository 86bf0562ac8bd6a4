"""The zero-sum game between two managers, by backward induction over half-innings.

A value is the batting side's chance to win, with a tie as half. Each half-inning is solved only
over the leads at which the value is further than `NEGLIGIBLE` from both 0 and 1. With unlimited
extra innings, the value of a tie is the fixed point of playing one more inning.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from baseout.exact.game.extras import ENDLESS_GAME, fixed_point
from baseout.exact.groups import groups
from baseout.exact.optimal.grids import (
    ENDLESS,
    FIRST_RUN_BOUND,
    MOST_RUN_BOUND,
    NEGLIGIBLE,
    MarkovGame,
    by_padded_slots,
    by_slots,
    require_small,
    seen_by_other_side,
)
from baseout.exact.optimal.kernels import OVER, HalfInningGrid, choose_backward
from baseout.model.arrays import Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.playbook import ActionTable
from baseout.model.progress import progress_bar
from baseout.model.states import LIVE

_RUN_MARGIN = 3  # added to the runs that a half-inning needed, to bound the side's next one
_LANES_PER_THREAD = 128  # with fewer, a thread costs more than it saves


@dataclass(frozen=True, eq=False)
class _ValuesByLead:
    """Values [lead - `least`, slot, other slot]. A lead out of range takes the nearest one's."""

    least: int
    values: Floats

    @property
    def leads(self) -> range:
        return range(self.least, self.least + len(self.values))

    def over(self, leads: range) -> Floats:
        return np.asarray(self.values.take(np.array(leads) - self.least, axis=0, mode="clip"))

    def for_other_side(self) -> "_ValuesByLead":
        return _ValuesByLead(-self.leads[-1], 1 - seen_by_other_side(self.values))

    def trimmed(self) -> "_ValuesByLead":
        """Cut to the undecided leads, with one certain loss below and one certain win above."""
        start = max(int((self.values.max(axis=(1, 2)) > NEGLIGIBLE).argmax()) - 1, 0)
        won = int((self.values.min(axis=(1, 2)) < 1 - NEGLIGIBLE)[::-1].argmax())
        values = self.values[start : len(self.values) - won + 1].copy()
        values[0], values[-1] = 0.0, 1.0
        return _ValuesByLead(self.least + start, values)


@dataclass(frozen=True, eq=False)
class _SolvedHalf:
    """A half-inning over `leads`. A second grid is for a close start, where its tables differ."""

    leads: range
    grids: list[HalfInningGrid]


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """The value and the best actions in every game state. `solved` is by inning and side."""

    game: MarkovGame
    solved: dict[tuple[int, int], _SolvedHalf]

    @property
    def states(self) -> int:
        """The number of game states that were solved."""
        grids = (grid for solved in self.solved.values() for grid in solved.grids)
        rows = sum(len(grid.cells) * grid.winning_row for grid in grids)
        return rows * LIVE * math.prod(self.game.slots(AWAY))

    def look_up(self, game_states: GameStates) -> tuple[Floats, Ints, Ints]:
        """The value, the call and the defence in each live game state."""
        game, count = self.game, len(game_states)
        values, calls, defences = np.empty(count), np.empty(count, int), np.empty(count, int)
        innings = np.minimum(game_states.inning, game.steady_inning)
        closes = game.spec.began_close(game_states)
        for (inning, side, close), rows in groups(innings, game_states.half, closes):
            solved, here = self.solved[inning, side], game_states[rows]
            grid, (others, slots) = solved.grids[-close], game.slots(side)
            lane = here.slot[:, 1 - side] % others * (slots + 1) + here.slot[:, side] % slots
            lead = (here.lead - solved.leads.start).clip(0, grid.winning_row)
            at = (here.inning_runs * (grid.cap > 0), lead, here.state, lane)
            values[rows], calls[rows] = grid.cells[at], grid.calls[at]
            defences[rows] = grid.defences[at]
        return values.clip(0, 1), calls, defences

    @cached_property
    def with_best_actions(self) -> MarkovGame:
        """The same game with every free action fixed at the best one."""
        game = self.game
        calls, defences = (
            (
                given[AWAY] or self._best_actions(AWAY, name),
                given[HOME] or self._best_actions(HOME, name),
            )
            for name, given in (("calls", game.calls), ("defences", game.defences))
        )
        return MarkovGame(game.spec, game.playbooks, calls, defences)

    def _best_actions(self, side: int, name: str) -> ActionTable:
        innings = [self.solved[n + 1, side] for n in range(self.game.steady_inning)]
        leads = np.arange(min(s.leads.start for s in innings), max(s.leads.stop for s in innings))
        others, slots = self.game.slots(side)
        closes = max(len(s.grids) for s in innings)
        runs = max(len(s.grids[0].cells) for s in innings)
        choice = np.empty((len(innings), closes, runs, len(leads), LIVE, slots, others), np.uint8)
        for inning, close in np.ndindex(choice.shape[:2]):
            solved = innings[inning]
            chosen = by_slots(getattr(solved.grids[-close], name), slots)[:, :, :LIVE]
            choice[inning, close] = chosen.take(leads - solved.leads.start, axis=1, mode="clip")
        return ActionTable(choice, int(leads[0]))


def solve_equilibrium(game: MarkovGame, threads: int = 1) -> Equilibrium:
    """Choose the best actions wherever they are free, and value every game state."""
    with ThreadPoolExecutor(threads) as pool:
        return _Induction(game, threads, pool).solution()


class _Induction:
    def __init__(self, game: MarkovGame, threads: int, pool: ThreadPoolExecutor) -> None:
        self.game, self.schedule = game, game.spec.schedule
        self.threads, self.pool = threads, pool
        self.run_bound = [FIRST_RUN_BOUND, FIRST_RUN_BOUND]  # by batting side

    def solution(self) -> Equilibrium:
        last = self.game.steady_inning
        # An estimate, so that a game that is far too large is refused at once.
        rows = sum(self.game.cap(n + 1) or 1 for n in range(last)) * 2 * FIRST_RUN_BOUND
        require_small(len(SIDES) * rows * LIVE * math.prod(self.game.slots(AWAY)))
        solved, states = {}, 0
        with progress_bar(last, "innings") as advance:
            following = _ValuesByLead(0, self._tie_value()[None])
            for inning in range(last, 0, -1):
                ends = self._after_inning(inning, following)
                for side in (HOME, AWAY):
                    solved[inning, side] = self._solve_half(inning, side, ends)
                    opening = self._opening_values(inning, side, solved[inning, side])
                    ends = following = opening.trimmed().for_other_side()
                    states += sum(grid.cells.size for grid in solved[inning, side].grids)
                    require_small(states)
                advance(1)
        return Equilibrium(self.game, solved)

    def _tie_value(self) -> Floats:
        """The home side's value [slot, other slot] if the steady inning ends in a tie."""
        even = np.full(self.game.slots(AWAY), 0.5)
        if self.schedule.last_inning is not None:
            return even
        tied = fixed_point(self._extra_inning, even)
        # Where a tie is never broken, every value is a fixed point.
        if np.allclose(tied, even) and not self._extra_inning(np.zeros_like(even)).any():
            raise BaseoutError(ENDLESS_GAME)
        return tied

    def _extra_inning(self, tied: Floats) -> Floats:
        """The value of a tie before the steady inning, given that of a tie after it."""
        inning = self.game.steady_inning
        bottom = self._solve_half(
            inning, HOME, self._after_inning(inning, _ValuesByLead(0, tied[None]))
        )
        ends = self._opening_values(inning, HOME, bottom).trimmed().for_other_side()
        top = self._opening_values(inning, AWAY, self._solve_from(0, inning, AWAY, ends))
        return np.asarray(1 - top.values[0].T)

    def _after_inning(self, inning: int, following: _ValuesByLead) -> _ValuesByLead:
        """The home side's values as an inning ends, given those if the game goes on."""
        if inning < self.schedule.first_deciding_inning:
            return following
        rules = self.schedule[inning, HOME]
        values = following.over(range(rules.loses_at, rules.wins_at + 1))
        values[0], values[-1] = 0.0, 1.0
        return _ValuesByLead(rules.loses_at, values)

    def _solve_half(self, inning: int, side: int, ends: _ValuesByLead) -> _SolvedHalf:
        """Solve a half-inning, widening its leads down to a deficit that is a certain loss."""
        while self.run_bound[side] <= MOST_RUN_BOUND:
            run_bound = self.game.cap(inning) or self.run_bound[side]
            solved = self._solve_from(ends.least - run_bound, inning, side, ends)
            best = [grid.cells[:, : run_bound + 1].max(axis=(0, 2, 3)) for grid in solved.grids]
            lost = np.count_nonzero(np.maximum.accumulate(np.max(best, axis=0)) <= NEGLIGIBLE)
            if lost:
                self.run_bound[side] = run_bound - int(lost) + _RUN_MARGIN
                return solved
            self.run_bound[side] *= 2
        raise BaseoutError(ENDLESS)

    def _solve_from(self, least: int, inning: int, side: int, ends: _ValuesByLead) -> _SolvedHalf:
        """Solve a half-inning for the leads from `least` up to one that is a certain win."""
        leads = range(least, max(ends.leads.stop, least + 1))
        periods = enumerate(self.game.playbooks[side].periods(inning))
        return _SolvedHalf(
            leads, [self._sweep(inning, side, *kind, leads, ends) for kind in periods]
        )

    def _opening_values(self, inning: int, side: int, solved: _SolvedHalf) -> _ValuesByLead:
        state, slots = self.schedule[inning, side].opening, self.game.playbooks[side].slots
        openings = [by_slots(grid.cells[0, :, state], slots) for grid in solved.grids]
        close = self.game.spec.is_close(np.array(solved.leads))[:, None, None]
        return _ValuesByLead(solved.leads.start, np.where(close, openings[-1], openings[0]))

    def _sweep(
        self, inning: int, side: int, close: int, period: int, leads: range, ends: _ValuesByLead
    ) -> HalfInningGrid:
        game, (others, slots) = self.game, self.game.slots(side)
        grid = game.empty_grid(inning, side, close, leads, wins_at=leads[-1])
        over = by_padded_slots(grid.cells[0, :, OVER], slots)
        over[:] = ends.over(leads).take(np.arange(slots + 1), axis=1, mode="wrap")
        grid.cells[:, -1] = 1.0
        free = (game.calls[side] is None, game.defences[side] is None)
        sweep = partial(choose_backward, game.moves[side][period], grid, *free)
        parts = min(self.threads, others, others * slots // _LANES_PER_THREAD) or 1
        bounds = [others * part // parts * (slots + 1) for part in range(parts + 1)]
        list((self.pool.map if parts > 1 else map)(sweep, bounds[:-1], bounds[1:]))
        return grid
