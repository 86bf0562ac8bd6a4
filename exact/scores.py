"""The joint distribution of the final score, or of the score after some innings."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from baseout.exact.game.joint_scores import joint_scores
from baseout.exact.game.pregame import pregame_scores, solves_apart
from baseout.model.about import About
from baseout.model.arrays import Floats
from baseout.model.game_spec import GameSpec
from baseout.model.part_games import PartGame
from baseout.model.situation import Situation

_LEAST_CHANCE = 1e-8


@dataclass(frozen=True, eq=False)
class FinalScores:
    """`probability[away, home]` is the chance of that final score."""

    probability: Floats = field(repr=False)
    about: About = field(repr=False)

    @property
    def away(self) -> Floats:
        """The distribution of the visitors' final score."""
        return np.asarray(self.probability.sum(axis=1))

    @property
    def home(self) -> Floats:
        """The distribution of the home team's final score."""
        return np.asarray(self.probability.sum(axis=0))

    @property
    def away_score_mean(self) -> float:
        """The visitors' expected final score."""
        return float(self.away @ np.arange(len(self.away)))

    @property
    def home_score_mean(self) -> float:
        """The home team's expected final score."""
        return float(self.home @ np.arange(len(self.home)))

    @property
    def home_win(self) -> float:
        """The chance that the home team wins."""
        return float(np.triu(self.probability, 1).sum())

    @property
    def away_win(self) -> float:
        """The chance that the visitors win."""
        return float(np.tril(self.probability, -1).sum())

    @property
    def tie(self) -> float:
        """The chance that the game ends tied."""
        return float(np.trace(self.probability))

    def chance_of(self, away: ArrayLike, home: ArrayLike) -> Floats:
        """The chance of each of some scores. It is never below 1e-8, so that it has a log."""
        last = len(self.probability) - 1
        chances = self.probability[np.minimum(away, last), np.minimum(home, last)]
        return np.asarray(np.maximum(chances * (np.maximum(away, home) <= last), _LEAST_CHANCE))

    def to_frame(self) -> pd.DataFrame:
        """A row for each possible score: `away_score`, `home_score`, `probability`."""
        away, home = np.nonzero(self.probability)
        chance = self.probability[away, home]
        frame = pd.DataFrame({"away_score": away, "home_score": home, "probability": chance})
        return self.about.noted_on(frame)

    def __repr__(self) -> str:
        away, home = np.unravel_index(self.probability.argmax(), self.probability.shape)
        return (
            f"FinalScores(mean {self.away_score_mean:.2f}-{self.home_score_mean:.2f}, "
            f"likeliest {away}-{home}, home_win={self.home_win:.4f}, tie={self.tie:.4f})"
        )


def final_scores(
    game: GameSpec,
    situation: Situation | None = None,
    *,
    form: bool | float = False,
    through: int | None = None,
) -> FinalScores:
    """The exact chance of every final score.

    A walk-off counts only the runs that were needed, unless it is a home run.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    situation : Situation, optional
        Where the game stands. By default, before the first pitch.
    form : bool or float, default False
        Whether each side's level on the day is uncertain, by the fitted amount or by this standard
        deviation of its log runs. It applies only before the first pitch.
    through : int, optional
        Give the score after this many full innings of the game, or its final score if it is over.

    Returns
    -------
    FinalScores
        `probability[away, home]`, each side's distribution as `away` and `home`, `away_score_mean`,
        `home_score_mean`, `home_win`, `away_win`, `tie`, `about` and `to_frame()`.

    Examples
    --------
    >>> import baseout as bo
    >>> scores = bo.final_scores(2024)
    >>> print(f"{scores.probability[2, 3]:.3f} {scores.away_score_mean:.1f}")
    0.033 4.6
    """
    part = PartGame.of(game, situation, form, through)
    spec, stop = part.spec, part.stop
    if stop is not None and stop >= spec.rules.innings:  # the game ends by then, as if ties stood
        spec = GameSpec(
            replace(spec.rules, last_inning=stop), spec.sides, spec.close, pitches=spec.pitches
        )
        stop = None
    if part.from_first_pitch and solves_apart(spec):
        finals = pregame_scores(spec, part.form, stop)
    else:
        finals = joint_scores(spec, part.start, stop, part.form)
    return FinalScores(finals.trimmed(), part.about)
