"""`baseout experiment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import baseout as bo
from baseout.cli.cluster import Scheduler, cluster
from baseout.cli.decide import SuccessOption
from baseout.cli.game_options import GameOptions
from baseout.cli.options import (
    Format,
    FormatOption,
    SeedOption,
    ThreadsOption,
    parse_count,
    parse_numbers,
)
from baseout.cli.output import note_ignored, show_frame, show_record, table_text
from baseout.model.progress import progress_bar


def command(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The policies to compare.")],
    game_options: GameOptions,
    success: SuccessOption = "",
    season_games: Annotated[
        int | None, Option(metavar="N", help="Report changes per so many games. Default: 162.")
    ] = None,
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            parser=parse_count,
            help="Pairs of games to simulate, or 0. Default: 2 million.",
        ),
    ] = None,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    scheduler: Scheduler = None,
    form: FormatOption = Format.TABLE,
) -> int:
    """The exact change in wins and runs from a policy, confirmed by simulation."""
    design, game = bo.read_experiment(file), game_options.game()
    rates = {**design.success, **parse_numbers("--success", success)}

    from baseout.strategy.managers.experiment import GAMES, SEASON_GAMES, experiment

    games = GAMES if games is None else games
    if games == 0:
        note_ignored("--games 0 simulates nothing", {"--seed": seed, "--scheduler": scheduler})
    with cluster(scheduler) as executor, progress_bar(games, "pairs of games") as advance:
        result = experiment(
            game,
            design.policy,
            design.against,
            baseline=design.baseline,
            team=design.team,
            success=rates,
            season_games=SEASON_GAMES if season_games is None else season_games,
            games=games,
            seed=seed,
            threads=threads,
            executor=executor,
            progress=advance,
        )
    changes = result.changes.reset_index()
    if form is Format.CSV:
        show_frame(changes, form)
    else:
        names = ("wins", "runs", "season_games", "games", "seed", "confirmed")
        record = {name: getattr(result, name) for name in names}
        record |= {"changes": changes, "orders": result.orders.to_dict()}
        table = table_text(changes.drop(columns="se").dropna(axis="columns"))
        show_record(record, form, f"{result}\n\n{table}", result.about)
    return 1 if result.confirmed is False else 0
