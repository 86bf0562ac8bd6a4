"""Both sides' nodes together, carried forward from one game state.

Until the score matters the sides are independent, given their levels of form, so each is carried
alone. From then on the chance of every pair of nodes is kept.
"""

from collections.abc import Callable

import numpy as np

from baseout.exact.game.induction import Induction
from baseout.exact.game.side_paths import SidePath, Standing
from baseout.exact.game.size import require_room
from baseout.exact.game.solution import solve
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.form import Form
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates

_COPIES = 4  # of the pairs' chances, held at once while a half-inning is played


class Joint:
    """The chances of every pair of nodes, at first as the half-inning under way ends.

    The `game_states` are the ways in which it may stand, each with its `chance`. Play may go on
    through inning `last`.
    """

    def __init__(
        self, spec: GameSpec, form: Form | None, game_states: GameStates, chance: Floats, last: int
    ) -> None:
        self.spec, self._together = spec, form.chances if form else np.ones((1, 1))
        levels = [
            Induction(form.spec(spec, level, level)) if form else solve(spec).induction
            for level in range(len(self._together))
        ]
        self.sides = [SidePath(levels, side, game_states, chance, last) for side in SIDES]
        if last >= spec.schedule.first_deciding_inning:
            away, home = (max(len(own.runs) for own in s.standing.values()) for s in self.sides)
            require_room(spec, _COPIES * away * home, "leave out form" if form else "")
        self._innings = [side.first for side in self.sides]  # that in which each side bats next
        self._batting = 1 - int(game_states.half[0])
        self._pairs: Floats | None = None  # [node of the side that bats next, the other's node]

    def standing(self, side: int) -> Standing:
        return self.sides[side].standing[self._innings[side]]

    def play(self) -> None:
        """Play the next half-inning."""
        side, inning = self._batting, self._innings[self._batting]
        if len(self.spec.closeness(side, inning)) > 1:
            pairs = self._paired()
            close = pairs * self._where(self.spec.is_close)
            pairs -= close
            self._pairs = self.sides[side].moved(inning, False, pairs)
            self._pairs += self.sides[side].moved(inning, True, close)
        elif self._pairs is not None:
            self._pairs = self.sides[side].moved(inning, False, self._pairs)
        self._innings[side] += 1
        self._batting = 1 - side

    def keep_undecided(self) -> None:
        """Drop the games that the last half-inning ended."""
        rules = self.spec.schedule[self._innings[1 - self._batting] - 1, 1 - self._batting]
        pairs = self._paired()
        pairs *= self._where(lambda lead: rules.goes_on(-lead))

    def by_other_runs(self) -> tuple[Floats, Ints]:
        """The chances [the other side's runs, node of the side that bats next], and its leads."""
        side = self._batting
        own, other = self.standing(side), self.standing(1 - side)
        if self._pairs is None:
            levels = self._together.T if side == AWAY else self._together
            chances = (other.by_runs() * other.chance) @ levels[other.level]
            chances = chances[:, own.level] * own.chance
        else:
            chances = other.by_runs() @ self._pairs.T
        return chances, own.runs + self._gap - np.arange(len(chances))[:, None]

    def runs(self) -> Floats:
        """The chances [away runs, home runs]."""
        runs = self.by_other_runs()[0] @ self.standing(self._batting).by_runs().T
        return runs if self._batting == HOME else runs.T

    def ties(self) -> tuple[int, Floats]:
        """After an inning: the lowest score that may be tied, and the chances of a tie.

        Those have the axes [score above it, away leadoff, home leadoff], as in `endings`.
        """
        away, home = map(self.standing, SIDES)
        least, levels = max(side.origin for side in self.sides), len(self._together)
        row, column = self._where(lambda lead: lead == 0).nonzero()
        score = away.runs[row] + self.sides[AWAY].origin - least
        aways, homes = (side.slots for side in self.sides)
        tied = np.zeros((score.max(initial=-1) + 1, levels * aways, levels * homes))
        leadoffs = (away.level * aways + away.slot)[row], (home.level * homes + home.slot)[column]
        np.add.at(tied, (score, *leadoffs), self._paired()[row, column])
        return least, tied

    @property
    def _gap(self) -> int:
        """The lead of the side that bats next, if neither has runs past its origin."""
        return self.sides[self._batting].origin - self.sides[1 - self._batting].origin

    def _paired(self) -> Floats:
        if self._pairs is None:
            own, other = self.standing(self._batting), self.standing(1 - self._batting)
            levels = self._together if self._batting == AWAY else self._together.T
            self._pairs = (levels[:, other.level] * other.chance)[own.level] * own.chance[:, None]
        return self._pairs

    def _where(self, test: Callable[[Ints], Bools]) -> Bools:
        """The pairs in which the lead of the side that bats next passes a test."""
        own, other = self.standing(self._batting).runs, self.standing(1 - self._batting).runs
        return test(np.arange(own.max() + 1)[:, None] + self._gap - other)[own]
