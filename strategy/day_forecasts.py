"""A forecast of each of a day's games, from what was known that morning."""

import datetime
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from baseout.data.files import PathLike
from baseout.data.schedules import games_on, read_schedule
from baseout.data.store.game_logs import game_log
from baseout.matchup.game import Game
from baseout.matchup.player_finder import PlayerFinder, dated_day
from baseout.matchup.rosters import team
from baseout.model.dates import Day
from baseout.model.errors import BaseoutError
from baseout.model.game_states import SIDE_NAMES
from baseout.model.rules import Rules
from baseout.model.teams import Team
from baseout.strategy.forecast import RESULTS, forecast, over_lines
from baseout.strategy.series import with_each_starter


def forecast_day(
    date: Day,
    schedule: PathLike | Sequence[PathLike] | None = None,
    *,
    rules: Rules | PathLike | None = None,
    context: str = "observed",
    form: bool | float = True,
    through: int | None = None,
) -> pd.DataFrame:
    """Forecast each major-league game of a day, with the teams as they were known that morning.

    The pitcher whose turn it is starts, and the next one starts a doubleheader's second game.
    Until a team has played, no turn is known, and its rotation pitches as one.

    Parameters
    ----------
    date : str, date or Timestamp
        The day, such as `"2025-07-01"`.
    schedule : path or list of paths, optional
        Schedules, as for `standings`. By default, the games that the season store has for the day.
    rules : Rules, str or path, optional
        The rules. By default, the season's.
    context : {"observed", "neutral"}, default "observed"
        Whether to add the home edge and the effects of the inning.
    form : bool or float, default True
        As for `forecast`.
    through : int, optional
        Forecast the scores after this many full innings.

    Returns
    -------
    DataFrame
        A row for each game: `date`, `away_team`, `home_team`, `away_starter`, `home_starter`,
        `home_win`, `away_win`, `tie`, `away_score_mean` and `home_score_mean`. Then come the
        chances over each line, such as `total_over_8.5`, `home_margin_over_-1.5`, `away_over_3.5`
        and `home_over_3.5`.

    Examples
    --------
    >>> import baseout as bo
    >>> games = bo.forecast_day("2025-03-18")
    >>> games[["away_team", "home_team", "home_win"]].round(1)
      away_team home_team  home_win
    0       LAN       CHN       0.5
    """
    day = dated_day(date, None)
    setting = Game(PlayerFinder.of(None, date=day).league, rules, context)
    return day_forecasts(setting, day, schedule, form, through)


def day_forecasts(
    setting: Game,
    day: datetime.date,
    schedule: PathLike | Sequence[PathLike] | None,
    form: bool | float,
    through: int | None,
) -> pd.DataFrame:
    """`forecast_day` in the league, the rules and the context of another game."""
    rows, results, played, pooled = [], [], Counter[str](), set[bool]()
    for names in _pairings(day, schedule):
        row: dict[str, object] = {"date": pd.Timestamp(day)}
        clubs = [team(name, date=day) for name in names]
        codes = [PlayerFinder.of_team(club).team for club in clubs]
        clubs = [_in_turn(club, played[code]) for club, code in zip(clubs, codes, strict=True)]
        played.update(codes)
        pooled |= {not club.starter or club.starter.pooled for club in clubs}
        row |= {f"{side}_team": code for side, code in zip(SIDE_NAMES, codes, strict=True)}
        for side, club in zip(SIDE_NAMES, clubs, strict=True):
            row[f"{side}_starter"] = club.starter and club.starter.name
        results.append(result := forecast(setting.between(*clubs), form=form, through=through))
        rows.append(row | {name: getattr(result, name) for name in RESULTS})
    starters = "" if True in pooled else " and due starter"
    about = replace(
        setting.about,
        data=f"{setting.about.data}; each team's roster{starters} as known that morning",
        shrinkage="players projected from their three earlier seasons and the season so far",
    ).assuming(
        "a team that has yet to play has no due starter, so its rotation pitches as one"
        * (True in pooled),
        "each side's form on the day varies" * bool(setting.form(form)),
        f"the score is taken after inning {through}" * bool(through),
    )
    return about.noted_on(pd.concat([pd.DataFrame(rows), over_lines(results)], axis=1))


def _pairings(
    day: datetime.date, schedule: PathLike | Sequence[PathLike] | None
) -> list[tuple[str, str]]:
    """The visitors and the home team of each game."""
    if schedule:
        files = [schedule] if isinstance(schedule, str | os.PathLike) else schedule
        if not (games := games_on(read_schedule(files), day)):
            raise BaseoutError(f"the schedule has no game on {day}")
        return [(game.away, game.home) for game in games]
    log = game_log(day.year)
    teams = [] if log is None else log.teams[log.date == np.datetime64(day)].tolist()
    if not teams:
        raise BaseoutError(
            f"no regular-season game of {day} is in the season store: give that day's --schedule, "
            "or the teams of one game"
        )
    return [(away, home) for away, home in teams]


def _in_turn(club: Team, earlier_games: int) -> Team:
    turns = with_each_starter(club) if earlier_games else [club]
    chosen = turns[earlier_games % len(turns)]
    assert isinstance(chosen, Team)
    return chosen
