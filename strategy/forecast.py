"""A matchup before the first pitch: who wins, by how much, and who wins a series."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from baseout.exact.scores import FinalScores, final_scores
from baseout.matchup.game import Game
from baseout.model.about import About
from baseout.model.arrays import Floats
from baseout.model.blas import one_blas_thread
from baseout.model.series import series_parks
from baseout.strategy.series import series_games, wins_most

RESULTS = ("home_win", "away_win", "tie", "away_score_mean", "home_score_mean")
# A row has the lines in these ranges, and any others that have at least this chance on each side.
_USUAL_LINES = {"total": (0, 25), "home_margin": (-12, 12), "away": (0, 15), "home": (0, 15)}
_LEAST_LINE_CHANCE = 0.01
_USUAL_SERIES = 7


@dataclass(frozen=True, eq=False)
class Forecast:
    """The result of `forecast`.

    Attributes
    ----------
    home_win, away_win, tie : float
        The chance of each result.
    away_score_mean, home_score_mean : float
        The expected final scores.
    series_games : int
        The length of the series.
    series_parks : str
        A letter for each game: H in the home team's park, A in the visitors'.
    series_win : float
        The home team's chance to win the series.
    series : DataFrame
        A row for each `game` of the series: its `park`, the `away_starter`, the `home_starter`
        and the home team's chance to `win` it. The teams keep the names that they have in `game`.
    scores : FinalScores
        The chance of each final score, as from `final_scores`.
    totals, margins : DataFrame
        The `probability` of each total of `runs` and of each `home_margin`, and the chance `over`
        of more than that.
    away_totals, home_totals : DataFrame
        The same for each team's own `runs`.
    through : int or None
        The inning after which all but the series is taken, if it is not the whole game.
    about : About
        What the result was computed from.
    """

    home_win: float
    away_win: float
    tie: float
    away_score_mean: float
    home_score_mean: float
    series_games: int
    series_parks: str
    through: int | None = field(repr=False)
    scores: FinalScores = field(repr=False)
    about: About = field(repr=False)
    _series: Callable[[], pd.DataFrame] = field(repr=False)
    _prints_series: bool = field(repr=False)

    @cached_property
    @one_blas_thread()
    def series(self) -> pd.DataFrame:
        """Its other games are solved when it is first asked for."""
        return self.about.noted_on(self._series())

    @property
    def series_win(self) -> float:
        """The home team's chance to win the series."""
        return wins_most(self.series.win)

    @cached_property
    def totals(self) -> pd.DataFrame:
        """The runs of both teams."""
        return _frame("runs", *self._distributions["total"])

    @cached_property
    def margins(self) -> pd.DataFrame:
        """The home team's runs less the visitors'."""
        return _frame("home_margin", *self._distributions["home_margin"])

    @cached_property
    def away_totals(self) -> pd.DataFrame:
        """The visitors' runs."""
        return _frame("runs", *self._distributions["away"])

    @cached_property
    def home_totals(self) -> pd.DataFrame:
        """The home team's runs."""
        return _frame("runs", *self._distributions["home"])

    @cached_property
    def _distributions(self) -> dict[str, tuple[int, Floats]]:
        """By name, the least value and the chance of each from there on."""
        chances = self.scores.probability
        away, home = np.indices(chances.shape)
        values = {"total": away + home, "home_margin": home - away, "away": away, "home": home}
        return {
            name: (
                int(own.min()),
                np.asarray(np.bincount((own - own.min()).ravel(), chances.ravel()), float),
            )
            for name, own in values.items()
        }

    def __str__(self) -> str:
        when, won = (f" after {self.through}", "lead") if self.through else ("", "win")
        results = [
            (f"Home {won}{when}", self.home_win, f"   {self.home_score_mean:5.2f} runs"),
            (f"Away {won}{when}", self.away_win, f"   {self.away_score_mean:5.2f} runs"),
            *([(f"Tie{when}", self.tie, "   at any score" * bool(when))] if self.tie else []),
        ]
        if self.through:
            results.append((f"Scoreless{when}", float(self.scores.probability[0, 0]), ""))
        lines = [f"{name:{len(results[0][0])}}  {p:6.1%}{runs}" for name, p, runs in results]
        if self._prints_series:
            lines.append(
                f"The home team wins a best of {self.series_games} {self.series_win:.1%} of the "
                f"time (its parks: {self.series_parks})."
            )
        return "\n".join(lines)


def forecast(
    game: Game,
    series: int | str | None = None,
    *,
    form: bool | float = True,
    through: int | None = None,
) -> Forecast:
    """The exact chances of each result, score, total and margin, and of a series.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    series : int or str, optional
        The length of the series or its pattern of parks, as in `series_win`. By default it is 7,
        and an amateur game's result does not print it.
    form : bool or float, default True
        Whether each side's level on the day is uncertain, by the fitted amount or by this standard
        deviation of its log runs. Nothing has been fitted for amateurs.
    through : int, optional
        Forecast the score after this many full innings of the game. A win is then a lead.

    Returns
    -------
    Forecast
        `home_win`, `away_win`, `tie`, `away_score_mean`, `home_score_mean` and `series_win`, and
        the distributions `scores`, `totals`, `margins`, `away_totals` and `home_totals`.

    Examples
    --------
    >>> import baseout as bo
    >>> game = bo.Game(context="observed", away=bo.team("CHA", 2024), home=bo.team("LAN", 2024))
    >>> result = bo.forecast(game, series=3)
    >>> round(result.home_win, 1), round(result.series_win, 1), result.series_parks
    (0.7, 0.8, 'HHH')
    >>> round(bo.forecast(game, through=5).tie, 1)
    0.1
    """
    parks = series_parks(_USUAL_SERIES if series is None else series)
    scores = final_scores(game, form=form, through=through)
    amateur = game.rules.amateur or game.league.amateur
    return Forecast(
        scores.home_win,
        scores.away_win,
        scores.tie,
        scores.away_score_mean,
        scores.home_score_mean,
        len(parks),
        parks,
        through,
        scores,
        scores.about,
        partial(series_games, game, parks, form, None if through else scores),
        not through and (series is not None or not amateur),
    )


def over_lines(forecasts: Sequence[Forecast]) -> pd.DataFrame:
    """A row a forecast, with its chance over each line: `total_over_8.5`, `home_over_3.5`, ..."""
    columns: dict[str, Floats] = {}
    for name, (low, high) in _USUAL_LINES.items():
        own = [result._distributions[name] for result in forecasts]
        for least, chances in own:
            middle = np.searchsorted(chances.cumsum(), [_LEAST_LINE_CHANCE, 1 - _LEAST_LINE_CHANCE])
            low, high = min(low, least + int(middle[0])), max(high, least + int(middle[1]))
        lines = np.arange(low, high)
        over = [_at_least(chances).take(lines + 1 - least, mode="clip") for least, chances in own]
        names = (f"{name}_over_{line + 0.5}" for line in lines.tolist())
        columns |= dict(zip(names, np.transpose(over), strict=True))
    return pd.DataFrame(columns)


def _at_least(chances: Floats) -> Floats:
    """The chance of each value or more, and then 0."""
    return np.append(chances[::-1].cumsum()[::-1], 0.0)


def _frame(name: str, least: int, chances: Floats) -> pd.DataFrame:
    kept = np.flatnonzero(chances)
    over = _at_least(chances)[kept + 1]
    return pd.DataFrame({name: kept + least, "probability": chances[kept], "over": over})
