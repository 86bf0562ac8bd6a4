"""`baseout backtest`."""

from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from baseout.cli.cluster import Scheduler, cluster
from baseout.cli.game_options import ContextName
from baseout.cli.options import Format, FormatOption, NoFormOption, ThreadsOption, parse_seasons
from baseout.cli.output import show_frame, table_text

if TYPE_CHECKING:
    import pandas as pd

_LEAST_GAMES_PER_PROCESS = 200  # with fewer, starting a process costs more than it saves
_BIN_EDGES = (0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7)


def command(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Retrosheet event files, for a season not bundled."),
    ] = None,
    season: Annotated[
        str | None,
        Option(metavar="YEAR[-YEAR]", help="The games to forecast. Default: the latest."),
    ] = None,
    in_season: Annotated[
        bool, Option("--in-season", help="Also use the season's games up to each morning.")
    ] = False,
    context: Annotated[
        ContextName, Option(case_sensitive=False, help="neutral leaves out the home edge.")
    ] = ContextName.OBSERVED,
    no_form: NoFormOption = False,
    threads: ThreadsOption = None,
    scheduler: Scheduler = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Forecast each real game from its starting lineups and starters, and earlier seasons.

    The terminal shows how the forecasts scored; CSV and JSON have a row for each game.
    """
    from baseout.compare.backtest import forecast_games
    from baseout.compare.backtest_games import games_to_forecast
    from baseout.sim.split import thread_count

    finished = games_to_forecast(
        None if season is None else parse_seasons(season), files, in_season
    )
    workers = min(thread_count(threads), len(finished.scheduled) // _LEAST_GAMES_PER_PROCESS)
    with _processes(workers) if scheduler is None else cluster(scheduler) as executor:
        games = forecast_games(finished, context=context, executor=executor, form=not no_form)
    show_frame(games, form, text=_text(games) if form is Format.TABLE else "")


def _processes(count: int) -> AbstractContextManager[Executor | None]:
    """A process pool, since the work is Python code that holds the GIL. None for one worker."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(count, get_context("spawn")) if count > 1 else nullcontext()


def _text(games: "pd.DataFrame") -> str:
    from baseout.compare.backtest import backtest_forecasts, backtest_summary

    places = dict.fromkeys(
        ("log_loss", "constant", "gain", "gain_se", "brier", "score_log_loss"), ".4f"
    )
    places |= {"favourite_won": ".1%", "forecast_runs": ".2f", "runs": ".2f"}
    scores = table_text(backtest_summary(games), places)
    bins = backtest_forecasts(games).binned(_BIN_EDGES)
    bins.columns = ["games", "home_win", "home_won"]
    calibration = table_text(bins, {"games": ",.0f", "home_win": ".1%", "home_won": ".1%"})
    return f"{scores}\n\nThe gain is in log loss, over a constant home edge.\n\n{calibration}"
