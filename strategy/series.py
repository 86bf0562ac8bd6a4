"""A series of games between two sides, through their rotations and in both parks."""

from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np
import pandas as pd

from baseout.exact.scores import FinalScores, final_scores
from baseout.exact.win import win_probability
from baseout.matchup.game import Game
from baseout.matchup.setting import Batters
from baseout.model.game_states import AWAY, HOME
from baseout.model.series import series_parks
from baseout.model.teams import Team, shared_starter

_Side = TypeVar("_Side", bound=Batters)


def series_win(game: Game, games: int | str = 7, *, form: bool | float = True) -> float:
    """The chance that a game's home team wins a series.

    Ties are replayed. A named starter opens the series, and the rest of the rotation follows.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    games : int or str, default 7
        An odd length, up to 99. Lengths 3, 5 and 7 have the parks of the major-league postseason
        (all at home, 2-2-1 and 2-3-2), and others alternate. Or a pattern of parks: a letter for
        each game, as in "HAH" for home, away, home, or stands that begin at home, as in "2-3".
    form : bool or float, default True
        As for `forecast`. Each game has its own.

    Returns
    -------
    float
        The chance of winning more than half of the games.

    Examples
    --------
    >>> import baseout as bo
    >>> round(bo.series_win(bo.Game(2024, context="observed"), "HHH"), 2)
    0.54
    """
    return wins_most(series_games(game, series_parks(games), form).win)


def series_games(
    game: Game, parks: str, form: bool | float, solved: FinalScores | None = None
) -> pd.DataFrame:
    """Each game of a series, as `Forecast.series` describes. `game` may be `solved` already."""
    visitors, hosts = with_each_starter(game.batting[AWAY]), with_each_starter(game.batting[HOME])

    @cache
    def chance(at_home: bool, visitor: int, host: int) -> float:
        sides = with_two_starters(visitors[visitor], hosts[host])[:: 1 if at_home else -1]
        played = game if at_home and not (visitor or host) else game.between(*sides)
        result = (played is game and solved) or (
            final_scores(played, form=form) if played.form(form) else win_probability(played)
        )
        decided = result.home_win / (1 - result.tie) if result.tie < 1 else 0.5
        return float(decided if at_home else 1 - decided)

    rows = []
    for number, park in enumerate(parks):
        visitor, host = number % len(visitors), number % len(hosts)
        starters = map(_starter_name, with_two_starters(visitors[visitor], hosts[host]))
        rows.append((number + 1, park, *starters, chance(park == "H", visitor, host)))
    return pd.DataFrame(rows, columns=["game", "park", "away_starter", "home_starter", "win"])


def wins_most(chances: "pd.Series[float]") -> float:
    """The chance to win most of the games. Playing them all does not change who wins a series."""
    wins = np.ones(1)
    for won in chances:
        wins = np.convolve(wins, [1 - won, won])
    return float(wins[len(chances) // 2 + 1 :].sum())


def _starter_name(side: Batters) -> str | None:
    return side.starter.name if isinstance(side, Team) and side.starter else None


def with_two_starters(away: _Side, home: _Side) -> tuple[_Side | Team, _Side | Team]:
    """The sides, with the visitors' next starter if a traded pitcher's turn has come for both."""
    if not (isinstance(away, Team) and shared_starter(away, home)):
        return away, home
    turns = (turn for turn in with_each_starter(away) if isinstance(turn, Team))
    others = (turn for turn in turns if not shared_starter(turn, home))
    return next(others, replace(away, starter=None, rotation=())), home


def with_each_starter(side: Batters) -> list[Batters]:
    """The side once for each starter in rotation order, or just once if they are pooled."""
    if not isinstance(side, Team) or side.starter is None or side.starter.pooled:
        return [side]
    if side.starter not in side.rotation:
        return [side, *map(side.with_starter, side.rotation)]
    first = side.rotation.index(side.starter)
    return list(map(side.with_starter, side.rotation[first:] + side.rotation[:first]))
