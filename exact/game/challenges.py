"""A game with both sides' challenges left as state, solved backward over its half-innings.

The league's pitches already hold the umpires' misses, so a call comes exactly as often as without
challenges. All that is added is the choice, after a call, to find out whether it was wrong. Each
side makes it as well as can be, and only one side chooses at a time, so this is plain induction.

Values are the batting side's, and the fielding side's are their negative: the chance to win less a
half, with a tie as half a win, or else the lead after the scheduled innings. Their last two axes
are the challenges left to the batting side and to the fielding side.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from baseout.exact.game.extras import fixed_point
from baseout.exact.game.solution import solve
from baseout.exact.groups import groups
from baseout.model.arrays import Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.pitch_steps import (
    CALL_NODE,
    CALL_RUNS,
    THIRD_OUT,
    PitchSteps,
    node_of,
    pitch_steps,
)
from baseout.model.progress import progress_bar
from baseout.model.schedule import NO_LIMIT, HalfInningRules
from baseout.model.staff import BULLPEN
from baseout.model.umpire import LEVELS, STRIKE

MOST_CASES = 20_000_000  # about a minute's work

_WIN = 0.5
_NOTHING = 1e-12  # a smaller stake or cost is rounding error


class ChallengeSolution:
    """The best use of challenges in a game, with each lineup averaged. Threads may share it.

    `confidences` [call, count, level] are the chances of each confidence that a call was wrong.
    With `in_runs`, the sides play every scheduled inning in full for runs, blind to the score. Each
    side bats against the starter through its inning in `starters_until`, and then the bullpen.
    """

    def __init__(
        self,
        game: GameSpec,
        confidences: Floats,
        in_runs: bool = False,
        starters_until: tuple[int, int] = (0, 0),
    ) -> None:
        self.spec, self.in_runs, self.levels = game.averaged(), in_runs, game.rules.challenges + 1
        self._game, self._confidences, self._starters_until = game, confidences, starters_until
        self.width = solve(self.spec).induction.width
        steady = max(self.spec.steady_inning, *starters_until)
        self.final_inning = game.schedule.innings if in_runs else steady
        levels = np.arange(LEVELS + 1) / LEVELS
        self._excess = confidences @ np.maximum(levels[:, None] - levels, 0)
        self._steps: dict[tuple[int, int, int], PitchSteps] = {}
        self._ended: dict[int, Floats] = {}  # by half-innings before the final inning's bottom

    @cached_property
    def without_challenges(self) -> "ChallengeSolution":
        plain = copy(self)  # so that the two share their steps
        plain.levels, plain._ended = 1, {}
        return plain

    def at_start(self) -> Floats:
        """The visitors' values before the first pitch."""
        return np.asarray(self._opening(1, AWAY, np.zeros(1, int), self.ended(1, AWAY))[0])

    def values_after_calls(self, game_states: GameStates) -> Floats:
        """[game state, call, ...], once a ball or a strike has been called at its count."""
        found = np.empty((len(game_states), len(CALL_NODE), self.levels, self.levels))
        node, runs = node_of(game_states.state, game_states.count), game_states.inning_runs
        runs = np.minimum(runs * self.spec.inning_runs_matter, self.width)
        lead = runs if self.in_runs else game_states.lead
        began = (lead - runs).clip(-self.width, self.width - 1)
        inning = np.minimum(game_states.inning, self.final_inning + (not self.in_runs))
        for (i, half), at in groups(inning, game_states.half):
            for among, least, values in self.half_innings(i, half, began[at], self.ended(i, half)):
                rows = at[among]
                lead = began[rows] + runs[rows] - least + CALL_RUNS[:, node[rows]]
                after = values[np.minimum(lead, len(values) - 1), CALL_NODE[:, node[rows]]]
                found[rows] = after.swapaxes(0, 1)
        return found

    def policy(self, inning: int, half: int, began: Ints) -> Iterator[tuple[Ints, int, Floats]]:
        """`half_innings`, with the break-evens [lead, node, call, ...] in place of the values."""
        ended, began = self.ended(inning, half), began.clip(-self.width, self.width - 1)
        for rows, least, values in self.half_innings(inning, half, began, ended):
            lead = np.arange(len(values) - 1)[:, None, None] + CALL_RUNS.T
            after = values[np.minimum(lead, len(values) - 1), CALL_NODE.T]
            bars = [break_even(*stake_and_cost(after, call)) for call in range(len(CALL_NODE))]
            yield rows, least, np.stack(bars, axis=2)

    def half_innings(
        self, inning: int, half: int, began: Ints, ended: Floats
    ) -> Iterator[tuple[Ints, int, Floats]]:
        """The half-inning for each of the leads with which it `began`, given those at its end.

        Leads with the same table and the same stop are solved together. Each group gives its
        indices into `began`, its least lead, and the values [lead from the least, node, ...].
        """
        from baseout.exact.game.challenge_kernel import solve_half_inning  # this imports numba

        rules = self._rules(inning, half)
        close = self.spec.is_close(began) & (len(self.spec.closeness(half, inning)) > 1)
        stops = np.minimum(began + rules.cap, min(rules.wins_at, self.width))
        for (is_close, stop), rows in groups(close, stops):
            least, steps = int(began[rows].min()), self.steps(half, inning, bool(is_close))
            values = np.empty((stop - least + 1, THIRD_OUT + 1, self.levels**2))
            values[:] = ended[least + self.width : stop + self.width + 1].reshape(
                len(values), 1, -1
            )
            origin = np.repeat(np.arange(THIRD_OUT), np.diff(steps.first))
            backward = bool(((steps.runs == 0) & (steps.node < origin)).any())
            solve_half_inning(steps, self._excess, self.levels, backward, values)
            yield rows, least, values.reshape(*values.shape[:2], self.levels, self.levels)

    def steps(self, half: int, inning: int, close: bool) -> PitchSteps:
        offense, stage = self._game.sides[half], BULLPEN
        if inning <= self._starters_until[half]:
            stage = int(offense.stage(np.array(True), offense.staff.usual_starter(inning)[1][-1]))
        if (key := (half, self.spec.phase(half, inning, close), stage)) not in self._steps:
            table = offense.tables[key[1:]].mean()
            self._steps.setdefault(key, pitch_steps(self.spec.pitch_model.chain(table)))
        return self._steps[key]

    def ended(self, inning: int, half: int) -> Floats:
        """The values [lead + width, ...] once this half-inning is over."""
        wanted = 2 * max(self.final_inning - inning, 0) + HOME - half
        if inning > self.final_inning and not self.in_runs:
            last = self.ended(self.final_inning, HOME)
            return self._before(self.final_inning + 1, AWAY, last) if half == AWAY else last
        if missing := range(len(self._ended), wanted + 1):
            self._require_small(missing.stop)
            with progress_bar(len(missing), "half-innings") as advance:
                for steps in missing:
                    i, side = self.final_inning - steps // 2, HOME - steps % 2
                    later = self._ended.get(steps - 1)
                    found = self._at_the_end() if later is None else self._before(i, side, later)
                    self._ended.setdefault(steps, found)
                    advance(1)
        return self._ended[wanted]

    def _require_small(self, halves: int) -> None:
        """For so many of the last half-innings. Under a cap, each lead is solved on its own."""
        cases = 0
        for steps in range(halves):
            rules = self._rules(self.final_inning - steps // 2, HOME)
            runs = min(rules.cap, self.width) if rules.cap < NO_LIMIT else 1
            cases += 2 * min(rules.wins_at, self.width) * runs * self.levels**2
        if cases > MOST_CASES:
            raise BaseoutError(
                f"the challenges would have to be valued in {cases:,} cases of inning, score and "
                f"challenges left, and the limit is {MOST_CASES:,}: use fewer innings, a lower run "
                "cap or fewer challenges"
            )

    def _rules(self, inning: int, half: int) -> HalfInningRules[int]:
        rules = self.spec.schedule[inning, half]
        return replace(rules, wins_at=NO_LIMIT, loses_at=-NO_LIMIT) if self.in_runs else rules

    def _opening(self, inning: int, half: int, began: Ints, ended: Floats) -> Floats:
        """The values [lead that it `began` with, ...] before a half-inning's first pitch."""
        found = np.empty((len(began), self.levels, self.levels))
        node = node_of(np.array(self._rules(inning, half).opening), 0)
        for rows, least, values in self.half_innings(inning, half, began, ended):
            found[rows] = values[began[rows] - least, node]
        if half == AWAY and inning > self.spec.schedule.innings:
            left = np.arange(self.levels).clip(1, None).clip(None, self.levels - 1)
            found = found[:, left][:, :, left]  # a side that has none is given one
        return found

    def _before(self, inning: int, half: int, next_ended: Floats) -> Floats:
        """`ended`, from that of the next half-inning."""
        values = self._results()
        on = self._rules(inning, half).goes_on(self._leads) & (np.abs(self._leads) < self.width)
        opening = self._opening(inning + half, 1 - half, -self._leads[on], next_ended)
        values[on] = -opening.swapaxes(1, 2)
        return values

    def _at_the_end(self) -> Floats:
        """Unless a tie stands, its values are those that one more inning leaves as they are."""
        values, inning = self._results(), self.final_inning
        if self.in_runs or self.spec.schedule.last_inning:
            return values

        def one_more(tie: Floats) -> Floats:
            values[self.width] = tie - _WIN
            top = self._before(inning + 1, AWAY, values)
            return np.asarray(self._before(inning, HOME, top)[self.width] + _WIN)

        plain = solve(self.spec).induction.after_tie.item()  # this refuses an endless game at once
        values[self.width] = fixed_point(one_more, np.full(values.shape[1:], plain)) - _WIN
        return values

    @cached_property
    def _leads(self) -> Ints:
        return np.arange(-self.width, self.width + 1)

    def _results(self) -> Floats:
        """The values if the game ended with each lead."""
        worth = self._leads if self.in_runs else _WIN * np.sign(self._leads)
        return np.tile(worth[:, None, None].astype(float), (1, self.levels, self.levels))


def usual_starters_until(game: GameSpec) -> tuple[int, int]:
    """By batting side, the last inning in which the other's starter is usually in, or 0."""
    innings = game.last_starter_inning
    away, home = (int(side.staff.usual_starter(innings)[0].sum()) for side in game.sides)
    return away, home


def starters_until(game: GameSpec, game_states: GameStates) -> Ints:
    """The same [game state, side], given who is in: he pitches at least his next half-inning."""
    next_turn = game_states.inning[:, None] + (game_states.half[:, None] > np.array(SIDES))
    until = np.maximum(next_turn, usual_starters_until(game)).clip(max=game.last_starter_inning)
    return np.where(game_states.starter_in, until, 0)


def stake_and_cost(after: Floats, call: int) -> tuple[Floats, Floats]:
    """What the side that a call hurts gains by an overturn, and loses by a failed challenge.

    `after` has the values [..., call, batting side's left, fielding side's left] after each call.
    The cost is missing where the side has no challenge.
    """
    sign, own = (1, -2) if call == STRIKE else (-1, -1)
    stands, overturned = sign * after[..., call, :, :], sign * after[..., 1 - call, :, :]
    return overturned - stands, np.maximum(np.diff(stands, axis=own, prepend=np.nan), 0)


def break_even(stake: Floats, cost: Floats) -> Floats:
    """The confidence above which a challenge pays: 1 if an overturn would not help."""
    bar = cost / np.maximum(np.maximum(stake, 0) + cost, _NOTHING)
    return np.where(cost < _NOTHING, (stake < -_NOTHING) * 1.0, bar)
