"""Whether to challenge one call."""

from dataclasses import dataclass

import numpy as np

from baseout.exact.game.challenges import break_even
from baseout.model.about import About
from baseout.model.checks import choice
from baseout.model.count import COUNTS, ENDED, NEXT_COUNT
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDE_NAMES, GameStates
from baseout.model.pitch_steps import CALLED
from baseout.model.situation import Situation
from baseout.model.umpire import CALLS, CHALLENGERS, STRIKE
from baseout.strategy.challenges.pricing import prices, pricing

_TEAMS = {"away": "The visitors", "home": "The home team"}
_ENDINGS = ("ball four", "strike three")


@dataclass(frozen=True, repr=False)
class Challenge:
    """A call, priced for the side that it hurts.

    Both amounts are measured from letting the call go. They are chances to win, with a tie as
    half, or else runs.

    Attributes
    ----------
    call : str
        `"ball"` or `"strike"`.
    side : str
        Who may challenge it: `"fielding"` for a ball and `"batting"` for a strike.
    team : str
        That side as `"away"` or `"home"`.
    challenges : int
        The challenges that it has left.
    stake : float
        Its gain if the call is overturned.
    cost : float or None
        Its loss if the call stands, which is the worth of the lost challenge. None if it has none.
    break_even : float or None
        The confidence above which a challenge pays: `cost / (stake + cost)`, or 1 if an overturn
        would not help. None if it has no challenge.
    objective : str
        `"win"` or `"runs"`.
    about : About
        What it was computed from.
    """

    call: str
    side: str
    team: str
    challenges: int
    stake: float
    cost: float | None
    break_even: float | None
    objective: str
    about: About
    _game_state: GameStates

    @property
    def advice(self) -> str:
        """What to do, in a sentence."""
        if self.break_even is None:
            return "The call stands: there is no challenge left to make."
        if self.break_even == 1:
            return "Do not challenge: the other call would be no better."
        if self.break_even == 0:
            return "Challenge, however unsure: there is nothing to lose."
        sure = min(max(self.break_even, 0.01), 0.99)
        return f"Challenge if at least {sure:.0%} sure that the call was wrong."

    def __repr__(self) -> str:
        count, call = int(self._game_state.count[0]), CALLS.index(self.call)
        where = self._game_state.describe()
        held = f"{self.challenges or 'no'} challenge{'s' * (self.challenges != 1)} left"
        lines = [
            f"{where[0].upper()}{where[1:]}",
            f"A {self.call} is called at {COUNTS[count]}. {_TEAMS[self.team]}, {self.side}, "
            f"{'has' if self.team == 'home' else 'have'} {held}.",
            f"  Stake       {self._amount(self.stake)} gained if it becomes "
            f"{_after(count, 1 - call)}",
        ]
        if self.cost is not None:
            lines += [
                f"  Cost        {self._amount(self.cost)} lost with the challenge if it stays "
                f"{_after(count, call)}",
                f"  Break-even  {self.break_even:7.1%}",
            ]
        return "\n".join([*lines, self.advice])

    def _amount(self, amount: float) -> str:
        if self.objective == "runs":
            return f"{amount:7.3f} runs"
        return f"{'<0.01%' if 1e-12 < amount < 1e-4 else f'{amount:z.2%}':>7} of a win"


def _after(count: int, call: int) -> str:
    later = NEXT_COUNT[count, CALLED[call]]
    return _ENDINGS[call] if later == ENDED else COUNTS[later]


def challenge(
    game: GameSpec,
    situation: Situation | None = None,
    call: str = "strike",
    *,
    away_challenges: int | None = None,
    home_challenges: int | None = None,
    objective: str = "win",
    batter_noise: float | None = None,
    fielder_noise: float | None = None,
) -> Challenge:
    """The stake and the cost of challenging a ball or a strike, and the confidence it needs.

    The cost comes from solving the rest of the game with both sides' challenges as state. With
    named players the stake is their own, and the worth of a challenge in hand is that of the game
    with each lineup averaged. For many questions, make one `Game`: it is solved only once.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    situation : Situation, optional
        Where the game stood before the pitch, with its count. By default, the first pitch.
    call : {"strike", "ball"}, default "strike"
        The umpire's call. The batting side may challenge a strike, and the fielding side a ball.
    away_challenges, home_challenges : int, optional
        Each team's challenges left. By default, all that the rules give it.
    objective : {"win", "runs"}, default "win"
        `"runs"` plays every scheduled inning for runs, blind to the score.
    batter_noise, fielder_noise : float, optional
        How well batters, and catchers and pitchers, judge a pitch's place: the standard deviation
        of their error in inches, from 0.1 to 12. By default, as fitted to 2026.

    Returns
    -------
    Challenge
        `side`, `team`, `challenges`, `stake`, `cost`, `break_even`, `advice` and `about`.

    Examples
    --------
    >>> import baseout as bo
    >>> spot = bo.Situation(inning=9, half="bottom", outs=2, away_score=1, count="3-2")
    >>> last_out = bo.challenge(2024, spot, "strike")
    >>> last_out.side, round(last_out.stake, 2), last_out.break_even
    ('batting', 0.1, 0.0)
    """
    called = CALLS.index(choice("call", call, CALLS))
    spec, game_state = game.at(situation)
    priced = pricing(spec, objective, batter_noise, fielder_noise)
    left = (
        priced.left("away_challenges", away_challenges),
        priced.left("home_challenges", home_challenges),
    )
    after = priced.values_after_calls(game_state)
    _, stake, cost = prices(after, game_state, np.array([called]), np.array([left]))
    team = int(game_state.half[0]) if called == STRIKE else 1 - int(game_state.half[0])
    about = priced.about(spec.about_at(game_state, situation), own_players=True)
    if situation and situation.runners:
        about = about.assuming("the runners' names change nothing")
    return Challenge(
        CALLS[called],
        CHALLENGERS[called],
        SIDE_NAMES[team],
        left[team],
        float(stake[0]),
        float(cost[0]) if left[team] else None,
        float(break_even(stake, cost)[0]) if left[team] else None,
        "runs" if priced.in_runs else "win",
        about,
        game_state,
    )
