"""All that has been solved for a game, and the questions that can be asked of it.

The leverage index of a game state is the expected absolute change that its next play makes to the
home side's chance, with a tie as half, over the mean of that for a game's plays. That of a pitch is
the same for the next pitch and a game's pitches.
"""

from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from baseout.exact.game.all_counts import AllCounts
from baseout.exact.game.count_table import CountTable
from baseout.exact.game.induction import Induction
from baseout.exact.game.mid_count import mid_count, plate_appearance_ends
from baseout.exact.game.routes import by_cheapest_route, sides_are_apart, with_spent_starters_out
from baseout.exact.game.side_chain import rest_of_half
from baseout.exact.game.wp_changes import RESULT_WORTH, WPChanges, cells_of, wp_changes
from baseout.exact.groups import distinct, groups
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates
from baseout.model.progress import progress_over
from baseout.model.situation_grid import TABLE_LEAD
from baseout.model.states import LIVE, MOVE_SHAPE

_NO_CHANGE = 1e-13  # a mean change below this is rounding error: the result was never in doubt
_LEVERAGE_BATCH = 50_000  # game states, each of which has some thirty successors


class Solution:
    """A game's exact answers, each part worked out when it is first needed. Threads may share it.

    Game states may come straight from `GameStates.after`, except where they must be live.
    """

    def __init__(self, spec: GameSpec) -> None:
        # A copy, since a reference to the game itself would keep it and its solution alive.
        self.spec = GameSpec(spec.rules, spec.sides, spec.close, pitches=spec.pitches)
        self.induction = Induction(self.spec)

    def win_probabilities(self, game_states: GameStates) -> Floats:
        """[game state, (home win, tie)]."""
        if not (mid := mid_count(self.spec, game_states)).any():
            return by_cheapest_route(self.induction, game_states)
        found, counted = np.empty((len(game_states), 2)), game_states[mid]
        found[~mid] = by_cheapest_route(self.induction, game_states[~mid])
        first, place = self.alike(counted, with_count=False)
        found[mid] = AllCounts(self.induction, counted[first]).chances()[place, counted.count]
        return found

    def home_value(self, game_states: GameStates) -> Floats:
        """The home side's chance to win, with a tie as half."""
        return np.asarray(self.win_probabilities(game_states) @ RESULT_WORTH)

    def leverage(self, game_states: GameStates) -> Floats:
        """For live game states."""
        spec, change = self.spec, np.zeros(len(game_states))
        if (mid := game_states.count > 0).any():
            change[~mid] = self.leverage(game_states[~mid])
            change[mid] = self._changes_at_counts(game_states[mid])[0] * self.leverage_per_change
            return change
        tabled = np.zeros(len(game_states), bool)
        if not spec.has_lineups:  # finding the mean change has then valued most situations
            inning, lead = np.minimum(game_states.inning, spec.steady_inning), game_states.lead
            tabled = np.abs(lead) <= TABLE_LEAD
            if spec.inning_runs_matter:
                usual = spec.schedule.at(inning, game_states.half).runs_in(lead)
                tabled &= game_states.inning_runs == usual
            cells = cells_of(replace(game_states, inning=inning))
            change[tabled] = self.wp_changes.change[tuple(axis[tabled] for axis in cells)]
        if not tabled.all():
            change[~tabled] = self.expected_change(game_states[~tabled])
        return change * self.leverage_per_change

    def with_leverage(self, game_states: GameStates) -> tuple[Floats, Floats]:
        """`win_probabilities` and `leverage` of live game states, from one solution if it can."""
        if not self.spec.has_lineups or game_states.count.any():
            return self.win_probabilities(game_states), self.leverage(game_states)
        chances, change = self.looking_ahead(game_states)
        return chances, change * self.leverage_per_change

    def pitch_leverage(self, game_states: GameStates) -> Floats:
        """For live game states, the leverage of the next pitch among a game's pitches."""
        return np.asarray(self._changes_at_counts(game_states)[1] * self.leverage_per_pitch_change)

    def _changes_at_counts(self, game_states: GameStates) -> Floats:
        first, place = self.alike(game_states, with_count=False)
        return AllCounts(self.induction, game_states[first]).changes[:, place, game_states.count]

    @cached_property
    def count_table(self) -> CountTable:
        return CountTable(self.induction)

    @cached_property
    def leverage_per_pitch_change(self) -> float:
        table = CountTable(self._averaged) if self.spec.has_lineups else self.count_table
        mean = table.mean_pitch_change(self.wp_changes)
        return 1 / mean if mean > _NO_CHANGE else 0.0

    def expected_change(self, game_states: GameStates) -> Floats:
        """The expected absolute change in `home_value`, from that of each play that can come."""
        return self.looking_ahead(game_states)[1]

    def looks_ahead_freely(self, game_states: GameStates) -> bool:
        """Whether these take a pass over both sides, which values their next plays as well."""
        started = game_states.starter_in.any() and not game_states.count.any()
        return bool(started) and not sides_are_apart(self.spec, game_states)

    def looking_ahead(self, game_states: GameStates) -> tuple[Floats, Floats]:
        """The `win_probabilities` and the `expected_change`."""
        first, place = self.alike(game_states)
        chances, change = np.empty((len(first), 2)), np.empty(len(first))
        batches = range(0, len(first), _LEVERAGE_BATCH)
        with progress_over(len(batches), "the situations", counted=False) as advance:
            for start in batches:
                at = slice(start, start + _LEVERAGE_BATCH)
                before = game_states[first[at]]
                origin, kind, state, chance = next_moves(self.spec, before)
                both = GameStates.join([before, before[origin].after(kind, state)])
                found = self.win_probabilities(both)
                now, then = np.split(found @ RESULT_WORTH, [len(before)])
                chances[at] = found[: len(before)]
                change[at] = np.bincount(origin, chance * np.abs(then - now[origin]), len(before))
                advance(1)
        return chances[place], change[place]

    @cached_property
    def wp_changes(self) -> WPChanges:
        """With lineups, those of the game in which each side's tables are averaged."""
        return wp_changes(self._averaged)

    @cached_property
    def _averaged(self) -> Induction:
        return Induction(self.spec.averaged()) if self.spec.has_lineups else self.induction

    @property
    def leverage_per_change(self) -> float:
        return 1 / self.wp_changes.mean if self.wp_changes.mean > _NO_CHANGE else 0.0

    def inning_runs(self, game_states: GameStates) -> Floats:
        """The chances [game state, further runs in the half-inning], ignoring any walk-off."""
        if mid_count(self.spec, game_states).any():
            ends = plate_appearance_ends(self.spec, game_states)
            return ends.with_runs(self.inning_runs(ends.after))
        spec, game_states = self.spec, with_spent_starters_out(self.spec, game_states)
        left, close = spec.runs_to_cap(game_states), spec.began_close(game_states)
        live, parts = np.flatnonzero((game_states.state < LIVE) & (left > 0)), []
        for (_, half, _), rows in groups(
            game_states.inning[live], game_states.half[live], close[live]
        ):
            at = live[rows]
            batch = game_states[at]
            starter = (1, batch.hook_due, batch.faced[:, half], batch.allowed[:, half])
            pitching = (batch.starter_in[:, half] * part for part in starter)
            slot = batch.slot[:, half] % spec.sides[half].slots
            first, place = distinct(batch.state, slot, left[at], *pitching)
            parts.append((at, rest_of_half(self.induction, batch[first]).runs()[place, 0]))
        chances = np.zeros((len(game_states), max((part.shape[1] for _, part in parts), default=1)))
        chances[:, 0] = 1.0
        for at, part in parts:
            chances[at, : part.shape[1]] = part
        return chances

    def alike(self, game_states: GameStates, with_count: bool = True) -> tuple[Ints, Ints]:
        """`distinct` for live game states, which are alike if they have the same future."""
        spec, columns = self.spec, [game_states.half, game_states.state, game_states.lead]
        columns.append(
            np.minimum(game_states.inning, max(spec.steady_inning, spec.last_starter_inning + 1))
        )
        columns += [spec.runs_to_cap(game_states), spec.began_close(game_states).astype(int)]
        columns += [game_states.count] * with_count
        for side, offense in enumerate(spec.sides):
            if offense.slots > 1:
                columns.append(game_states.slot[:, side] % offense.slots)
            if offense.stages > 1:
                starter = (1, game_states.faced[:, side], game_states.allowed[:, side])
                columns += [game_states.starter_in[:, side] * part for part in starter]
        return distinct(*columns)


_SOLUTIONS: WeakKeyDictionary[GameSpec, Solution] = WeakKeyDictionary()


def solve(spec: GameSpec) -> Solution:
    """The game's one solution, which is kept for as long as the game is."""
    return _SOLUTIONS.get(spec) or _SOLUTIONS.setdefault(spec, Solution(spec))


def next_moves(spec: GameSpec, game_states: GameStates) -> tuple[Ints, Ints, Ints, Floats]:
    """Each move that can come next: its game state's index, its kind, next state and chance."""
    parts = []
    inning = np.minimum(game_states.inning, spec.schedule.innings + 1)
    for (side, i, close), at in groups(game_states.half, inning, spec.began_close(game_states)):
        offense = spec.sides[side]
        stage = offense.stage(game_states.starter_in[at, side], game_states.faced[at, side])
        slot = game_states.slot[at, side] % offense.slots
        first, table = distinct(stage, slot)
        moves = offense.tables[spec.phase(side, i, bool(close)), stage[first], slot[first]].moves
        chances = moves[table, :, game_states.state[at]].reshape(len(at), -1)
        row, move = np.nonzero(chances)
        parts.append((at[row], *np.divmod(move, MOVE_SHAPE[2]), chances[row, move]))
    origin, kind, state, chance = map(np.concatenate, zip(*parts, strict=True))
    return origin, kind, state, chance
