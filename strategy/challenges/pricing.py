"""The stake and the cost of a challenge, in any game and for many calls at once.

The challenges are solved with each lineup averaged and each starter's last inning fixed,
since a state with both lineups' slots and both starters would be thousands of times as large. A
value is then the game's own without challenges, plus what the challenges left add to it in that
simpler game.

There a starter who is in stays through the last inning that he usually reaches, and at least for
his next half-inning.

A second challenge raises the break-even only in a tied bottom half that an extra inning may follow.
In 2025 it does so for a third of the calls in such a half, by 19 points at most.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baseout.data.store.umpire import bundled_umpire
from baseout.exact.game.by_count import call_values
from baseout.exact.game.challenges import (
    ChallengeSolution,
    stake_and_cost,
    starters_until,
    usual_starters_until,
)
from baseout.exact.groups import groups
from baseout.model.about import About
from baseout.model.arrays import Floats, Ints
from baseout.model.checks import choice, number, whole_number
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import HOME, GameStates
from baseout.model.umpire import BALL, CALLS, LEAST_NOISE, MOST_NOISE, STRIKE

OBJECTIVES = ("win", "runs")


@dataclass(frozen=True)
class Pricing:
    """A game's challenges. `noise` is by call: the fielders' and then the batters'."""

    game: GameSpec
    noise: tuple[float, float]
    in_runs: bool

    @property
    def solution(self) -> ChallengeSolution:
        """From the first pitch, with the starters going as far as they usually do."""
        return _solved(self, usual_starters_until(self.game))

    def left(self, name: str, given: int | None) -> int:
        """A side's challenges: those `given`, or else all that the rules allow."""
        most = self.game.rules.challenges
        return most if given is None else whole_number(name, given, 0, most)

    def values_after_calls(self, game_states: GameStates) -> Floats:
        """As `ChallengeSolution` gives them, but for the players who are up and pitching."""
        if not self.game.has_lineups:
            return self.solution.values_after_calls(game_states)
        levels = self.game.rules.challenges + 1
        after = np.empty((len(game_states), len(CALLS), levels, levels))
        for (away, home), rows in groups(*starters_until(self.game, game_states).T):
            solution, own = _solved(self, (away, home)), game_states[rows]
            after[rows] = solution.values_after_calls(own)
            if not self.in_runs:
                without = solution.without_challenges.values_after_calls(own)
                after[rows] += _batting_values(self.game, own)[..., None, None] - without
        return after

    def about(self, about: About, own_players: bool = False) -> About:
        """`own_players` says that the stakes came from `values_after_calls`."""
        told = [
            f"batters judge a pitch to {self.noise[STRIKE]:g} inches and fielders to "
            f"{self.noise[BALL]:g}, and both sides challenge as well as can be",
            self.game.pitch_model.note,
        ]
        if self.game.has_lineups:
            own = own_players and not self.in_runs
            what = "the worth of a challenge in hand is" if own else "all is"
            told.append(f"{what} solved with each lineup averaged")
        return about.assuming(*told)


def pricing(
    game: GameSpec,
    objective: str = "win",
    batter_noise: float | None = None,
    fielder_noise: float | None = None,
) -> Pricing:
    """From a user's arguments, which it checks."""
    if not game.rules.challenges:
        raise BaseoutError(
            f"the rules {game.rules.name} have no challenges: change the rule, as with "
            "--rule challenges=2"
        )
    given = {"fielder_noise": fielder_noise, "batter_noise": batter_noise}
    fielders, batters = (
        float(fitted) if noise is None else number(name, noise, LEAST_NOISE, MOST_NOISE)
        for (name, noise), fitted in zip(given.items(), bundled_umpire()[1], strict=True)
    )
    return Pricing(game, (fielders, batters), choice("objective", objective, OBJECTIVES) == "runs")


def prices(
    after: Floats, game_states: GameStates, call: Ints, left: Ints
) -> tuple[Floats, Floats, Floats]:
    """For each call: the batting side's value if it is let go, the stake and the cost.

    `after` has the values after each call, and `left` the axes [game state, side].
    """
    rows = np.arange(len(game_states))
    cell = rows, game_states.batting(left), game_states.fielding(left)
    by_call = np.array([[part[cell] for part in stake_and_cost(after, c)] for c in (BALL, STRIKE)])
    stake, cost = by_call[call, :, rows].T
    return after[rows, call][cell], stake, cost


@lru_cache(maxsize=8)
def _solved(priced: Pricing, until: tuple[int, int]) -> ChallengeSolution:
    return ChallengeSolution(priced.game, _confidences(priced.noise), priced.in_runs, until)


@lru_cache(maxsize=8)
def _confidences(noise: tuple[float, float]) -> Floats:
    return np.array([bundled_umpire()[0].confidences(*pair) for pair in enumerate(noise)])


def _batting_values(spec: GameSpec, game_states: GameStates) -> Floats:
    """The batting side's chance less a half, without challenges: [game state, call made]."""
    by_count = np.array(call_values(spec, game_states)[1:])
    home = by_count[:, range(len(game_states)), game_states.count]
    return np.asarray(np.where(game_states.half == HOME, home - 0.5, 0.5 - home).T)
