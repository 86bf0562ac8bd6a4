"""A pregame forecast of each real game of a season, from only what was known before it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd
from more_itertools import chunked

from baseout.compare.backtest_games import BacktestGames, games_to_forecast
from baseout.compare.calibration import Forecasts
from baseout.data.archives import Sources
from baseout.data.store.caching import with_this_store
from baseout.data.store.game_logs import GameLog
from baseout.data.store.games import FinishedGames, ScheduledGame, saved_forecasts
from baseout.data.store.seasons import name_seasons
from baseout.estimate.bundle.build import Part
from baseout.estimate.bundle.games import finished_games
from baseout.matchup.pregame import pregame_forecasts
from baseout.model.about import About
from baseout.model.arrays import Floats, Ints
from baseout.model.blas import one_blas_thread
from baseout.model.checks import choice, require_column
from baseout.model.progress import progress_bar
from baseout.sim.split import in_order

_GAMES_PER_TASK, _SAVED_SEASONS = 100, 3
_MEANS = ("away_score_mean", "home_score_mean")
_COLUMNS = ("home_win", *_MEANS, "score_probability")


def backtest(
    season: int | tuple[int, int] | None = None,
    files: Sources | None = None,
    *,
    in_season: bool = False,
    context: str = "observed",
    form: bool | float = True,
    threads: int | None = 1,
    executor: Executor | None = None,
    progress: Callable[[int], None] | None = None,
) -> pd.DataFrame:
    r"""Forecast real games from their starting lineups, using only what was known before.

    Games that ended in a tie are left out. A whole season takes about half a minute on one core.

    Parameters
    ----------
    season : int or (int, int), optional
        A season, or the first and the last. By default the latest, or all that `files` hold.
    files : path or list of paths, optional
        Retrosheet event files, for games whose lineups are not bundled.
    in_season : bool, default False
        Whether to use the season's games up to each morning, as well as earlier seasons.
    context : {"observed", "neutral"}, default "observed"
        Whether to add the home edge and the effects of the inning.
    form : bool or float, default True
        Whether each side's level on the day is uncertain, as for `forecast`.
    threads : int or None, default 1
        The threads to use, or None for every core. An `executor` of processes is faster.
    executor : concurrent.futures.Executor, optional
        Workers to use in place of threads.
    progress : callable, optional
        Called with the number of games in each finished batch, in place of the progress bar.

    Returns
    -------
    DataFrame
        A row for each game: `game`, the forecast `home_win`, `home_won` (1 or 0), `date`,
        `away_team`, `home_team`, `away_score` and `home_score`. It ends with the forecast
        `away_score_mean` and `home_score_mean`, and the `score_probability` of the real score.

    Examples
    --------
    >>> import baseout as bo
    >>> games = bo.backtest(2024)  # doctest: +SKIP

    The same for an event file, here of one made-up game that a home run ends in the first inning:

    >>> from pathlib import Path
    >>> rows = ["id,NYA202404050", "info,visteam,TOR", "info,hometeam,NYA", "info,innings,1"]
    >>> rows += ["info,date,2024/04/05", "info,site,NYC21"]
    >>> away, home = bo.team("TOR", 2024), bo.team("NYA", 2024)
    >>> for side, team in enumerate([away, home]):
    ...     for slot, player in enumerate([team.rotation[0], *team.lineup]):
    ...         rows += [f"start,{player.id},{player.name},{side},{slot},{slot + 1}"]
    >>> rows += [f"play,1,0,{batter.id},??,,K" for batter in away.lineup[:3]]
    >>> rows += [f"play,1,1,{home.lineup[0].id},??,,HR"]
    >>> rows += [f"data,er,{away.rotation[0].id},1", f"data,er,{home.rotation[0].id},0"]
    >>> _ = Path("2024NYA.EVA").write_text("\n".join(rows))
    >>> bo.backtest(files="2024NYA.EVA")[["game", "home_win", "home_won"]].round(1)
               game  home_win  home_won
    0  NYA202404050       0.5         1
    """
    games = games_to_forecast(season, files, in_season)
    return forecast_games(games, context, threads, executor, progress, form)


def forecast_games(
    games: BacktestGames,
    context: str = "observed",
    threads: int | None = 1,
    executor: Executor | None = None,
    progress: Callable[[int], None] | None = None,
    form: bool | float = True,
) -> pd.DataFrame:
    """The frame of `backtest`. No result of a game's day or a later one reaches its forecast."""
    context, scheduled = choice("context", context, ("neutral", "observed")), games.scheduled
    order = sorted(range(len(scheduled)), key=lambda row: scheduled[row].date)
    scores = games.results[["away_score", "home_score"]].to_numpy(np.intp)
    tasks = (
        ([scheduled[row] for row in rows], scores[rows], games.logs.get(year))
        for year, own in groupby(order, lambda row: scheduled[row].season)
        for rows in chunked(own, _GAMES_PER_TASK)
    )
    work = with_this_store(
        partial(_forecasts, in_season=games.in_season, context=context, form=form)
    )
    forecasts: list[Sequence[float]] = []
    with nullcontext(progress) if progress else progress_bar(len(order), "games") as advance:
        for done in in_order(work, tasks, threads=threads, executor=executor):
            forecasts += done
            advance(len(done))
    frame = _with_forecasts(games.results, np.array(forecasts)[np.argsort(order)])
    known = "what was known that morning" if games.in_season else "earlier seasons"
    about = About(
        data=f"the starting lineups of {name_seasons(game.season for game in scheduled)} "
        f"({games.source}), and all else from {known}",
        rules="each game's own",
        context=context,
        shrinkage="players projected from their three earlier seasons"
        + " and the season so far" * games.in_season,
        assumed="each side's form on the day varies" * bool(form),
    )
    return about.noted_on(frame)


@one_blas_thread()
def _forecasts(
    task: tuple[list[ScheduledGame], Ints, GameLog | None],
    in_season: bool,
    context: str,
    form: bool | float,
) -> list[Sequence[float]]:
    """`_COLUMNS` for some games. Their real scores are only looked up in finished forecasts."""
    scheduled, scores, log = task
    forecasts = pregame_forecasts(scheduled, in_season, log, context, form)
    return [
        (own.home_win, own.away_score_mean, own.home_score_mean, float(own.chance_of(*score)))
        for own, score in zip(forecasts, scores, strict=True)
    ]


def backtest_summary(games: pd.DataFrame) -> pd.DataFrame:
    """Score each season of a backtest against a constant home edge.

    The constant is the share that home teams really won, the best that any constant can do.

    Parameters
    ----------
    games : DataFrame
        The result of `backtest`, or any frame with its `date`, `home_win` and `home_won`.

    Returns
    -------
    DataFrame
        A row for each `season`: `games`, the forecasts' `log_loss`, that of the `constant`, the
        `gain` over the constant with its standard error `gain_se`, the `brier` score, and the share
        of games that the `favourite_won`. Where the frame has them, it adds the mean
        `forecast_runs` and real `runs` in a game, and the real final scores' `score_log_loss`.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> games = pd.DataFrame({"home_win": [0.7, 0.6, 0.4, 0.55], "home_won": [1, 1, 0, 0]})
    >>> games["date"] = pd.Timestamp("2024-07-04")
    >>> bo.backtest_summary(games)[["season", "log_loss", "constant", "favourite_won"]].round(3)
       season  log_loss  constant  favourite_won
    0    2024     0.544     0.693           0.75
    """
    require_column("games", games, "home_won", made_by="backtest")
    seasons = games.groupby(games.date.dt.year.rename("season"))
    summary = pd.DataFrame([{"season": year, **_scores(rows)} for year, rows in seasons])
    summary.attrs = games.attrs
    return summary


def bundled_backtest(in_season: bool = False) -> pd.DataFrame:
    """The backtest of the latest few seasons, as saved when the bundle was built."""
    finished, forecasts = saved_forecasts()
    games = _with_forecasts(finished.results, forecasts[:, 1:] if in_season else forecasts[:, :1])
    return games[games.home_score != games.away_score].reset_index(drop=True)


def _latest_forecasts(games: dict[int, pd.DataFrame]) -> dict[int, Floats]:
    """For each game, the preseason's `home_win` and then the `_COLUMNS` of its morning."""
    saved = {}
    for year in list(games)[-_SAVED_SEASONS:]:
        finished = FinishedGames.of(games[year])
        preseason, morning = (
            forecast_games(BacktestGames(finished.scheduled, finished.results, in_season=in_season))
            for in_season in (False, True)
        )
        saved[year] = np.column_stack([preseason.home_win, morning[list(_COLUMNS)]])
    return saved


BACKTEST_PART = Part(finished_games, _latest_forecasts)


def backtest_forecasts(games: pd.DataFrame) -> Forecasts:
    return Forecasts.of(games.home_win, 1, games.home_won)


def _with_forecasts(results: pd.DataFrame, forecasts: Floats) -> pd.DataFrame:
    """`forecasts` has the first of `_COLUMNS` for each game, or all of them."""
    games = results.assign(**dict(zip(_COLUMNS[1:], forecasts.T[1:], strict=False)))
    games.insert(1, "home_win", forecasts[:, 0])
    games.insert(2, "home_won", (games.home_score > games.away_score).astype(int))
    return games


def _scores(games: pd.DataFrame) -> dict[str, float]:
    won, chance = games.home_won.to_numpy(bool), games.home_win.to_numpy()
    forecasts, constant = backtest_forecasts(games), Forecasts.of(won.mean(), 1, won)
    gains = np.log(np.where(won, chance, 1 - chance) / np.where(won, won.mean(), 1 - won.mean()))
    return {
        "games": len(games),
        "log_loss": forecasts.log_loss,
        "constant": constant.log_loss,
        "gain": constant.log_loss - forecasts.log_loss,
        "gain_se": float(gains.std() / np.sqrt(len(games))),
        "brier": forecasts.brier,
        "favourite_won": float(((chance > 0.5) == won).mean()),
    } | _totals(games)


def _totals(games: pd.DataFrame) -> dict[str, float]:
    if not {*_MEANS, "away_score", "home_score"} <= set(games.columns):
        return {}
    scored = games.get("score_probability")
    return {
        "forecast_runs": float(games[list(_MEANS)].sum(axis=1).mean()),
        "runs": float((games.away_score + games.home_score).mean()),
    } | ({} if scored is None else {"score_log_loss": float(-np.log(scored).mean())})
