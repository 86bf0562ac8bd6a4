"""Real teams with hooks and bullpens, player ratings and the backtest."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import yardsticks
from harness import Row
from more_itertools import chunked

import baseout as bo
from baseout.data.store import bundle
from baseout.data.store.caching import clear_caches
from baseout.data.store.games import ScheduledGame, season_games
from baseout.data.store.seasons import seasons
from baseout.matchup import season_players
from baseout.matchup.pregame import pregame_forecasts

_BACKTESTED, _NAMED_ROWS = 200, 300


def measure() -> Iterator[Row]:
    per_game = 1 / yardsticks.plain_games_per_second()

    def row(job: str, seconds: float, games: int, target: float | None = 1) -> Row:
        return Row(job, seconds, f"{games:,} plain games", games * per_game, target)

    league = bo.season(2023)
    away = bo.team("ATL", 2023).with_starter("Strider")
    home = bo.team("NYY", 2023).with_starter("Gerrit Cole")

    def game(context: str = "neutral") -> bo.Game:
        return bo.Game(league, context=context, away=away, home=home)

    seconds = yardsticks.best_time(lambda: bo.win_probability(game()), repeats=20)
    yield row("Build a game of real teams and solve it", seconds, 15_000)
    seconds = yardsticks.best_time(lambda: bo.win_probability(game("observed")), repeats=20)
    yield row("The same in the observed context", seconds, 15_000)

    for count in (1_000, 10_000):
        batters = _batters(count)
        seconds = yardsticks.best_time(lambda b=batters: bo.rate(league, b))
        yield row(f"Rate {count:,} batters", seconds, 75 * count)

    yield row("Load a team from the bundle", yardsticks.best_time(_first_team), 15_000, None)
    seconds = yardsticks.best_time(lambda: bo.forecast(game("observed")), repeats=10)
    yield row("Forecast a game of real teams, with form", seconds, 44_000)
    seconds = yardsticks.best_time(lambda: bo.forecast(game("observed")).series_win)
    yield row("The same with a series of seven through both rotations", seconds, 7 * 44_000)

    rows = _named_rows(away, home)
    seconds = yardsticks.best_time(lambda: bo.win_probabilities(game("observed"), rows), 1)
    job = f"`win_probabilities`, a row of {_NAMED_ROWS} that name relievers and pinch hitters"
    yield row(job, seconds / _NAMED_ROWS, 15_000, None)

    by_date = sorted(season_games().scheduled, key=lambda game: game.date)
    for in_season, job in enumerate(("Backtest a game", "The same from its morning")):
        # Each run, and the one that warms up, goes on to games and mornings that are new.
        weeks = chunked(by_date[len(by_date) // 3 :], _BACKTESTED)
        seconds = yardsticks.best_time(partial(_backtest, weeks, bool(in_season)), 2)
        yield row(job, seconds / _BACKTESTED, 11_000)


def _backtest(weeks: Iterator[list[ScheduledGame]], in_season: bool) -> list[float]:
    return [scores.home_win for scores in pregame_forecasts(next(weeks), in_season)]


def _named_rows(away: bo.Team, home: bo.Team) -> pd.DataFrame:
    """Late innings in no order, against any of six relievers, and half with a pinch hitter."""
    pick = partial(np.random.default_rng(1).choice, size=_NAMED_ROWS)
    return pd.DataFrame(
        {
            "inning": pick([7, 8, 9]),
            "outs": pick(3),
            "home_score": pick(4),
            "away_up": 9,
            "pitcher": pick([pitcher.id for pitcher in home.relievers[:6]]),
            "batter": pick([*(batter.id for batter in away.bench[:3]), None, None, None]),
        }
    )


def _batters(count: int) -> list[bo.Batter]:
    """Real batters' seasons, from the latest back."""
    found: list[bo.Batter] = []
    for year in reversed(seasons()):
        season = season_players.season_players(year)
        found += [b for b in season.batters(list(season.teams(False))) if not b.pitcher]
        if len(found) >= count:
            break
    return found[:count]


def _first_team() -> None:
    """As in a new process, with nothing read yet."""
    bundle.bundled.cache_clear()
    clear_caches()
    bo.team("ATL", 2023)
