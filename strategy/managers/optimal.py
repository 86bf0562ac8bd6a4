"""Both managers' optimal policies, or one's best response to the other's."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from baseout.exact.optimal.forward import ExpectedResults, expected_results
from baseout.exact.optimal.grids import MarkovGame
from baseout.exact.optimal.induction import Equilibrium, solve_equilibrium
from baseout.matchup.game import Game
from baseout.model.about import About
from baseout.model.errors import BaseoutError
from baseout.model.game_states import AWAY, HOME
from baseout.model.instructions import OPTIMAL
from baseout.model.labels import half_column, state_columns
from baseout.model.playbook import CALLS, DEFENCES, ActionTable, Playbook
from baseout.model.policy import Policy
from baseout.model.situation import Situation
from baseout.model.situation_grid import situation_grid
from baseout.sim.split import thread_count
from baseout.strategy.decisions.options import Rates
from baseout.strategy.managers.playbooks import build_playbooks
from baseout.strategy.managers.policies import StatedPolicy, tabulate


@dataclass(frozen=True)
class Actions:
    """Both managers' actions in one situation.

    Attributes
    ----------
    defence : str
        The fielding side's: `pitch`, `intentional_walk` or `usual`.
    call : str
        The batting side's if the batter is pitched to: `swing_away`, a bunt, a steal or `usual`.
    value : float
        The batting side's chance to win, with a tie as half.
    """

    defence: str
    call: str
    value: float


@dataclass(frozen=True, eq=False)
class OptimalPlay:
    """A solved game between two managers.

    Attributes
    ----------
    value : float
        The home team's chance to win, with a tie as half.
    states : int
        The number of game states that were solved.
    about : About
        The data, rules and assumptions behind the result.
    """

    value: float
    states: int
    about: About = field(repr=False)
    _solution: Equilibrium = field(repr=False)

    @property
    def home_win(self) -> float:
        """The chance that the home team wins."""
        return self._results.home_win

    @property
    def tie(self) -> float:
        """The chance that the game ends in a tie."""
        return self._results.tie

    @property
    def away_win(self) -> float:
        """The chance that the visitors win."""
        return max(1 - self.home_win - self.tie, 0.0)

    @cached_property
    def policy(self) -> Policy:
        """Both managers' actions, for `simulate(game, policy=...)`."""
        solved = self._solution.with_best_actions
        return replace(solved.policy(), about=self.about, close=solved.spec.close)

    def at(self, situation: Situation | None = None) -> Actions:
        """Both managers' actions in one situation.

        Parameters
        ----------
        situation : Situation, optional
            By default the first pitch. It may name no players.

        Returns
        -------
        Actions
            The `defence`, the `call` and the batting side's `value`.
        """
        spot = situation or Situation()
        if spot.pitcher or spot.batter or spot.runners:
            raise BaseoutError(
                "optimal play is solved for the lineups as they are: name no players"
            )
        if spot.count != Situation.count:
            raise BaseoutError("optimal play chooses before each batter: for a count, use decide")
        value, call, defence = self._solution.look_up(self._solution.game.spec.at(spot)[1])
        return Actions(DEFENCES[defence[0]], CALLS[call[0]], float(value[0]))

    def table(self, away_up: int = 1, home_up: int = 1) -> pd.DataFrame:
        """The actions in every situation with a lead of up to 15 and no runs yet in the inning.

        Parameters
        ----------
        away_up, home_up : int, default 1
            The slots that are due up, from 1.

        Returns
        -------
        pandas.DataFrame
            `inning, half, outs, bases`, the batting side's `lead`, and `defence, call, value`.
        """
        game = self._solution.game.spec
        slot = game.at(Situation(away_up=away_up, home_up=home_up))[1].slot[0]
        live = situation_grid(game, self._solution.game.steady_inning).game_states()
        live = replace(live, slot=live.slot + slot)
        value, call, defence = self._solution.look_up(game.completed(live))
        frame = pd.DataFrame(
            {
                "inning": live.inning,
                "half": half_column(live.half),
                **state_columns(live.state),
                "lead": live.lead,
                "defence": pd.Categorical.from_codes(defence, pd.Index(DEFENCES)),
                "call": pd.Categorical.from_codes(call, pd.Index(CALLS)),
                "value": value,
            }
        )
        return self.about.noted_on(frame)

    @cached_property
    def _results(self) -> ExpectedResults:
        return expected_results(self._solution.with_best_actions)


AnyPolicy = StatedPolicy | OptimalPlay


def optimal_play(
    game: Game,
    *,
    away: AnyPolicy = OPTIMAL,
    home: AnyPolicy = OPTIMAL,
    success: Rates = None,
    threads: int | None = None,
) -> OptimalPlay:
    """Solve the zero-sum game between the two managers.

    Before each play the fielding side decides on a walk, and then the batting side chooses among
    the options of `decide`, apart from those that are untried there. Each starter pitches a fixed
    number of innings, which `about` states.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between average teams.
    away, home : str, Instruction, list of Instruction, callable or OptimalPlay
        Each team's policy, as in `experiment`. The default is "optimal", the best response to the
        other's.
    success : dict of str to float, optional
        Success rates of bunts and steals that replace the model's, as in `{"steal_second": 0.7}`.
    threads : int, optional
        The number of threads, by default one for each core.

    Returns
    -------
    OptimalPlay
        The game's `value`, `home_win`, `away_win` and `tie`; the actions, by `at` and `table`; and
        the `policy`, for `simulate`.

    Examples
    --------
    >>> import baseout as bo
    >>> play = bo.optimal_play(2024, success={"steal_second": 0.9})
    >>> play.at(bo.Situation(inning=9, half="bottom", outs=1, bases="1__")).call
    'steal_second'
    >>> round(bo.optimal_play(2024, away="no_tactics").value, 2)
    0.57
    """
    playbooks, about = build_playbooks(game, success)
    solution = solve_equilibrium(markov_game(game, playbooks, away, home), thread_count(threads))
    away_value = float(solution.look_up(game.at()[1])[0][0])
    return OptimalPlay(1 - away_value, solution.states, about, solution)


def markov_game(
    game: Game, playbooks: tuple[Playbook, Playbook], away: AnyPolicy, home: AnyPolicy
) -> MarkovGame:
    """The game in which each team follows its policy. The actions of `optimal` are left free."""

    def actions(policy: AnyPolicy, team: int) -> tuple[ActionTable | None, ActionTable | None]:
        if not isinstance(policy, OptimalPlay):
            return tabulate(policy, game, playbooks, team)
        solved = policy._solution.with_best_actions
        for own, other in zip(solved.playbooks, playbooks, strict=True):
            if own.slots != other.slots or (own.legal > other.legal).any():
                raise BaseoutError("that play was solved for other lineups or other options")
        return solved.calls[team], solved.defences[1 - team]

    calls, defences = zip(actions(away, AWAY), actions(home, HOME), strict=True)
    return MarkovGame(game, playbooks, calls, defences[::-1])
