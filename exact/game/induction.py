"""A game with no starter in it, by backward induction over half-innings.

Values have the axes [lead, batting slot, fielding slot, result]. The lead is the batting side's,
from -`width` to `width`: a lead that the other side cannot make up, so that wider ones are alike.
The results are a home win and, where the rules allow one, a tie.
"""

from functools import cached_property, lru_cache, reduce
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from baseout.exact.game.batting import Batting
from baseout.exact.game.convolution import step_back
from baseout.exact.game.extras import ExtraInning
from baseout.exact.game.forward import SidesApart
from baseout.exact.game.size import require_room
from baseout.exact.groups import groups
from baseout.exact.half_inning.lineup import HalfInning
from baseout.exact.half_inning.one_table import OneTableInning
from baseout.exact.half_inning.starter import StarterInning
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import GameSpec, Offense
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.progress import progress_bar, progress_over
from baseout.model.schedule import HalfInningRules
from baseout.model.staff import BULLPEN
from baseout.model.states import LIVE

TIE = 1  # among the results, after a home win
_BEYOND_REACH = 1e-14
_TILTS = np.geomspace(0.002, 4, 24)  # Chernoff's bound is the best over these exponents
_LARGEST_EXPONENT = 700.0  # short of overflow
# By phase. They are kept with the side, so games that differ only in the other side share them.
_HALF_INNINGS: WeakKeyDictionary[Offense, dict[int, HalfInning]] = WeakKeyDictionary()


class Played(NamedTuple):
    """A half-inning against the bullpen. It has a second table, and kernel, if it may be close."""

    rules: HalfInningRules[int]
    tables: tuple[HalfInning, ...]
    kernels: tuple[Floats, ...]


class Induction:
    """A game's half-innings, and its values between two bullpens as far back as they are asked for.

    Each remembered value depends only on its key and is never changed, so threads may share them.
    """

    def __init__(self, spec: GameSpec) -> None:
        self.spec, self.schedule = spec, spec.schedule
        self.results = 1 if self.schedule.last_inning is None else 2
        away, home = spec.sides
        offenses = away, away if _alike(away, home) else home
        self._half_innings = [(own, _HALF_INNINGS.setdefault(own, {})) for own in offenses]
        self._starter_innings: dict[tuple[int, int], StarterInning] = {}
        self._ended: dict[int, Floats] = {}  # by half-innings before the steady inning's bottom

    def half_inning(self, side: int, inning: int, close: bool) -> HalfInning:
        """Against the bullpen."""
        (offense, solved), phase = self._half_innings[side], self.spec.phase(side, inning, close)
        if phase not in solved:
            solver = OneTableInning if offense.slots == 1 else HalfInning
            solved.setdefault(phase, solver(offense.tables[phase, BULLPEN].moves))
        return solved[phase]

    def starter_inning(self, side: int, inning: int, close: bool) -> StarterInning:
        """Against the starter, and then the bullpen."""
        if (key := (side, self.spec.phase(side, inning, close))) not in self._starter_innings:
            bullpen = self.half_inning(side, inning, close)
            self._starter_innings[key] = StarterInning(self.spec.sides[side], key[1], bullpen)
        return self._starter_innings[key]

    def kernel(self, side: int, inning: int, close: bool) -> Floats:
        """A whole half-inning against the bullpen: [leadoff, runs, next leadoff]."""
        rules = self.schedule[inning, side]
        return self.half_inning(side, inning, close).opening(rules.opening, rules.cap)

    @cached_property
    def played(self) -> list[Played]:
        """The half-innings in order, through the steady inning."""
        played = []
        for inning, side in product(range(1, self.spec.steady_inning + 1), SIDES):
            rules, kinds = self.schedule[inning, side], self.spec.closeness(side, inning)
            tables = tuple([self.half_inning(side, inning, close) for close in kinds])
            kernels = tuple([table.opening(rules.opening, rules.cap) for table in tables])
            played.append(Played(rules, tables, kernels))
        return played

    @cached_property
    def width(self) -> int:
        """More runs than either side scores in a game, by Chernoff's bound."""
        known: dict[object, Floats] = {}
        logs = np.empty((len(self.played), len(_TILTS)))
        for number, (rules, tables, kernels) in enumerate(self.played):
            if (key := (tables, rules.opening, rules.cap)) not in known:
                known[key] = reduce(np.maximum, map(_log_moment, kernels))
            logs[number] = known[key]
        innings = logs.reshape(-1, len(SIDES), len(_TILTS))
        scheduled = np.maximum(innings[: self.schedule.innings].sum(axis=0), innings.max(axis=0))
        return int(((scheduled - np.log(_BEYOND_REACH)) / _TILTS).min(axis=1).max()) + 1

    @cached_property
    def leads(self) -> Ints:
        return np.arange(-self.width, self.width + 1)

    def extra_inning(self, inning: int) -> ExtraInning:
        return ExtraInning.of(self.spec, inning, self.kernel)

    @cached_property
    def sides_apart(self) -> SidesApart:
        away, home = map(Batting.of, self.spec.sides)
        return SidesApart(self.spec, (away, home))

    @cached_property
    def steady_extra_inning(self) -> ExtraInning:
        return self.extra_inning(self.spec.steady_inning)

    @cached_property
    def after_tie(self) -> Floats:
        """The values [home slot, away slot, result] if the steady inning ends tied."""
        if self.schedule.last_inning is None:
            return self.steady_extra_inning.home_win().T[..., None]
        return np.tile(
            np.eye(2)[TIE], (self.spec.sides[HOME].slots, self.spec.sides[AWAY].slots, 1)
        )

    def ended(self, inning: int, half: int) -> Floats:
        """The values once this half-inning is over, with the slots that lead off next."""
        wanted = 2 * max(self.spec.steady_inning - inning, 0) + HOME - half
        if steps := range(len(self._ended), wanted + 1):
            pairs = self.spec.sides[AWAY].slots * self.spec.sides[HOME].slots
            require_room(self.spec, steps.stop * len(self.leads) * pairs * self.results)
            with progress_bar(len(steps), "half-innings") as advance:
                for step in steps:
                    self._ended.setdefault(step, self._step_back(step))
                    advance(1)
        return self._ended[wanted]

    def all_ended(self) -> list[Floats]:
        """`ended` for each half-inning of `played`."""
        self.ended(1, AWAY)
        return [self._ended[steps] for steps in reversed(range(len(self.played)))]

    def write_results(self, values: Floats, lead: Ints, inning: int, half: int) -> None:
        """Overwrite `values` wherever the batting side's `lead` has ended the game."""
        if inning >= self.schedule.first_deciding_inning:
            rules, home_win = self.schedule[inning, half], (1.0, 0.0)[: self.results]
            values[lead <= rules.loses_at] = 0.0 if half == HOME else home_win
            values[lead >= rules.wins_at] = home_win

    def values(self, game_states: GameStates) -> Floats:
        """[game state, result]."""
        found = np.empty((len(game_states), self.results))
        left = self.spec.runs_to_cap(game_states)
        lead = game_states.lead + np.minimum(left, 0)  # runs past a cap do not count
        slot, other = game_states.batting(game_states.slot), game_states.fielding(game_states.slot)
        inning = np.minimum(game_states.inning, self.spec.steady_inning)
        close = self.spec.began_close(game_states)
        left = np.where(game_states.state < LIVE, np.maximum(left, 0), 0)
        parts = list(groups(inning, game_states.half, close, left))
        if parts:
            self.ended(*parts[0][0][:2])  # the earliest, so that its work shows its own progress
        with progress_over(len(parts), "the situations", counted=False) as advance:
            for (i, half, is_close, runs_left), at in parts:
                ended = self.ended(i, half)
                up, due = slot[at] % ended.shape[1], other[at] % ended.shape[2]
                if runs_left == 0:
                    found[at] = ended[(lead[at] + self.width).clip(0, 2 * self.width), up, due]
                    advance(1)
                    continue
                ups, up = np.unique(up, return_inverse=True)
                dues, due = np.unique(due, return_inverse=True)
                kernel = self.half_inning(half, i, bool(is_close)).kernel(runs_left)[ups]
                index = (lead[at] + self.width).clip(-kernel.shape[2], 2 * self.width)
                least, count = int(index.min()), int(np.ptp(index)) + 1
                kernel = kernel.reshape(-1, *kernel.shape[2:])
                table = step_back(kernel, ended[:, :, dues], least, count)
                found[at] = table[index - least, up * LIVE + game_states.state[at], due]
                advance(1)
        return found

    def _step_back(self, steps: int) -> Floats:
        """`ended`, so many half-innings before the bottom of the steady inning."""
        inning, half = self.spec.steady_inning - steps // 2, HOME - steps % 2
        if steps == 0:
            values = np.repeat(self.after_tie[None], len(self.leads), axis=0)
        else:
            # Solve the next half-inning for the leads at which the game goes on, with the ordinary
            # table. Then overwrite the leads that count as close with the close-game table's.
            after, width = self._ended[steps - 1], self.width
            rules, following = self.played[-1 - steps].rules, self.played[-steps]
            leads = max(1 - rules.wins_at, -width), min(-1 - rules.loses_at, width)
            values = np.empty((len(after), after.shape[2], after.shape[1], self.results))
            for close, kernel in enumerate(following.kernels):
                if close:
                    leads = max(leads[0], self.spec.close[0]), min(leads[1], self.spec.close[1])
                if (count := leads[1] + 1 - leads[0]) > 0:
                    first = leads[0] + width
                    opening = step_back(kernel, after, first, count)
                    values[::-1][first : first + count] = opening.swapaxes(1, 2)  # the other side's
        self.write_results(values, self.leads, inning, half)
        return values


def _alike(away: Offense, home: Offense) -> bool:
    """Whether they have the same tables against the bullpen."""
    one, other = away.tables, home.tables
    if one.transitions is not other.transitions or one.shape != other.shape:
        return False
    phases = range(away.phases)
    return all(
        np.array_equal(one[k, BULLPEN].probability, other[k, BULLPEN].probability) for k in phases
    )


def _log_moment(kernel: Floats) -> Floats:
    """For each tilt t, the largest log E[exp(t * runs)] over the leadoff batters."""
    chances = kernel.sum(axis=2)
    moments = chances.dot(_tilted(chances.shape[1])).max(axis=0, initial=1.0)
    # A tilt that would overflow gives no bound.
    return np.concatenate([np.log(moments), np.full(len(_TILTS) - len(moments), np.inf)])


@lru_cache(maxsize=32)
def _tilted(runs: int) -> Floats:
    """exp(t * runs) by [runs, tilt], for the tilts with which it does not overflow."""
    return np.exp(np.arange(runs)[:, None] * _TILTS[runs * _TILTS <= _LARGEST_EXPONENT])
