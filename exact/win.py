"""Win probability for one situation."""

from dataclasses import dataclass
from functools import cached_property

from baseout.exact.game.solution import solve
from baseout.model.about import About
from baseout.model.blas import one_blas_thread
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates
from baseout.model.situation import Situation


@dataclass(frozen=True, eq=False, repr=False)
class WinProbability:
    """The chances from one situation. The leverages are worked out when first read."""

    home_win: float
    away_win: float
    tie: float
    about: About
    _spec: GameSpec
    _game_state: GameStates
    _change: float | None = None  # the next play's expected change, if it came with the chances

    @cached_property
    @one_blas_thread()
    def leverage(self) -> float:
        """The leverage index of the next play, where 1 is that of an average play."""
        if self._change is not None:
            return self._change * solve(self._spec).leverage_per_change
        return float(solve(self._spec).leverage(self._game_state)[0])

    @cached_property
    @one_blas_thread()
    def pitch_leverage(self) -> float:
        """The leverage index of the next pitch, where 1 is that of an average pitch."""
        return float(solve(self._spec).pitch_leverage(self._game_state)[0])

    def __repr__(self) -> str:
        pitch = (
            f", and {self.pitch_leverage:.2f} for the pitch" if self._game_state.count[0] else ""
        )
        tie = f"  Tie       {self.tie:6.1%}\n" if self._spec.schedule.last_inning else ""
        where = self._game_state.describe()
        return (
            f"{where[0].upper()}{where[1:]}\n  Home win  {self.home_win:6.1%}\n"
            f"  Away win  {self.away_win:6.1%}\n{tie}  Leverage  {self.leverage:6.2f}{pitch}"
        )


def win_probability(game: GameSpec, situation: Situation | None = None) -> WinProbability:
    """The exact chances of a home win, an away win and a tie, and the leverage of the next play.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    situation : Situation, optional
        Where the game stands. By default, before the first pitch.

    Returns
    -------
    WinProbability
        `home_win`, `away_win`, `tie`, `leverage`, `pitch_leverage` and `about`.

    Examples
    --------
    >>> import baseout as bo
    >>> spot = bo.Situation(inning=9, half="bottom", outs=1, bases="_2_", away_score=1)
    >>> bo.win_probability(2024, spot)
    Bottom of inning 9, 1 out, bases _2_, away 1, home 0
      Home win   28.4%
      Away win   71.6%
      Leverage    4.97
    """
    spec, game_state = game.at(situation)
    solution, change = solve(spec), None
    if solution.looks_ahead_freely(game_state):
        chances, changes = solution.looking_ahead(game_state)
        change = float(changes[0])
    else:
        chances = solution.win_probabilities(game_state)
    home_win, tie = chances[0].tolist()
    away_win, about = max(1 - home_win - tie, 0.0), spec.about_at(game_state, situation)
    return WinProbability(home_win, away_win, tie, about, spec, game_state, change)
