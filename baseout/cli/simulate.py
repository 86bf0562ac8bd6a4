"""`baseout simulate`."""

from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import baseout as bo
from baseout.cli.cluster import Scheduler, cluster
from baseout.cli.game_options import GameOptions
from baseout.cli.options import (
    Format,
    FormatOption,
    PlotOption,
    SeedOption,
    ThreadsOption,
    ThroughOption,
    parse_count,
)
from baseout.cli.output import save_figure, show_record, table_text
from baseout.cli.play_logs import PLAY_LOG
from baseout.cli.situation_options import SituationOptions
from baseout.model.errors import BaseoutError
from baseout.model.progress import progress_bar

if TYPE_CHECKING:
    from baseout.sim.results import HalfInnings, Simulation

_GAMES, _LOGGED_GAMES = 1_000_000, 1_000
_LEAST_SHOWN = 0.001  # the terminal omits rows with a smaller share of the games


def command(
    game_options: GameOptions,
    situation_options: SituationOptions,
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            parser=parse_count,
            help=f"Default: {_GAMES:,}, or {_LOGGED_GAMES:,} with --plays.",
        ),
    ] = None,
    half_inning: Annotated[
        bool, Option("--half-inning", help="Play only to the end of the half-inning.")
    ] = False,
    plays: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write every play, as .csv, .csv.gz or .parquet."),
        PLAY_LOG,
    ] = None,
    with_form: Annotated[
        bool, Option("--form", help="Draw each side's level on the day, as forecast mixes over it.")
    ] = False,
    through: ThroughOption = None,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    scheduler: Scheduler = None,
    plot: PlotOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Play a game many times from any situation, drawing every play from the table."""
    from baseout.sim.run import checked_seed
    from baseout.sim.simulate import simulate, simulate_half_innings

    if plays is not None and half_inning:
        raise BaseoutError("--plays logs whole games, so it does not go with --half-inning")
    if (with_form or through is not None) and (half_inning or plays is not None):
        raise BaseoutError("--form and --through do not go with --half-inning or --plays")
    game = game_options.game(
        names_players=situation_options.names_players,
        side=situation_options.own_side(at_bat=half_inning or None),
    )
    start, seed = situation_options.situation(), checked_seed(seed)
    if games is None:
        games = _GAMES if plays is None else _LOGGED_GAMES
    if plays is not None:
        bo.write_simulated_plays(game, plays, games, seed=seed, start=start)
    whole = partial(simulate, form=with_form, through=through)
    play, unit = (simulate_half_innings, "half-innings") if half_inning else (whole, "games")
    with cluster(scheduler) as executor, progress_bar(games, unit) as advance:
        shared = partial(play, threads=threads, executor=executor, progress=advance)
        result = shared(game, games, seed=seed, start=start)
    _show(result, form)
    if plot is not None:
        save_figure(bo.plot_simulation(result), plot)


def _show(result: "Simulation | HalfInnings", form: Format) -> None:
    from baseout.sim.results import Simulation

    record = {field.name: getattr(result, field.name) for field in fields(result) if field.repr}
    if isinstance(result, Simulation):
        record |= {"innings": result.innings, "scores": result.scores}
        shown = result.innings[result.innings["played"] >= _LEAST_SHOWN]
    else:
        record["runs"] = result.runs
        shown = result.runs[result.runs["probability"] >= _LEAST_SHOWN]
    formats = {"played": ".1%", "ended": ".1%", "probability": ".2%", "half_innings": ","}
    show_record(record, form, f"{result}\n\n{table_text(shown, formats)}", result.about)
