"""`baseout substitute`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

import baseout as bo
from baseout.cli.game_options import GameOptions
from baseout.cli.options import Format, FormatOption, PlotOption
from baseout.cli.output import save_figure, show_frame, show_record, table_text
from baseout.cli.situation_options import SituationOptions
from baseout.model.errors import BaseoutError
from baseout.model.names import parse_names

if TYPE_CHECKING:
    import pandas as pd

    from baseout.strategy.substitutions.result import Substitution

OPTION_FORMATS = {"value": ".2%", "gain": "+.2%", "gain_se": ".2%"}


class SideName(StrEnum):
    FIELDING = "fielding"
    BATTING = "batting"


def command(
    game_options: GameOptions,
    situation_options: SituationOptions,
    side: Annotated[
        SideName,
        Option(case_sensitive=False, help="Who decides: on a reliever, or on a hitter or runner."),
    ] = SideName.FIELDING,
    available: Annotated[
        str | None,
        Option(metavar="A,B,...", help="Who may come in. Default: the relievers, or the bench."),
    ] = None,
    faced: Annotated[
        int | None, Option(metavar="N", help="Batters faced by the reliever named in --pitcher.")
    ] = None,
    least_batters: Annotated[
        int | None,
        Option(metavar="N", help="Batters a pitcher must face. Default: 3 from 2020 on, or 1."),
    ] = None,
    chart: Annotated[
        bool, Option("--chart", help="When to pull the starter, by inning, workload and lead.")
    ] = False,
    plot: PlotOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Rank making no change against each reliever, or each pinch hitter and pinch runner."""
    from baseout.strategy.substitutions.chart import pull_chart
    from baseout.strategy.substitutions.substitute import substitute

    names = None if available is None else parse_names(available)
    situation = situation_options.situation()
    if plot and not chart:
        raise BaseoutError("--plot goes with --chart")
    if chart and (side, faced, least_batters) != (SideName.FIELDING, None, None):
        raise BaseoutError(
            "--chart is for pulling a starter: give no --side batting, --faced or --least-batters"
        )
    game = game_options.game(
        names_players=situation_options.names_players or bool(names),
        side=situation_options.own_side(at_bat=side is SideName.BATTING),
    )
    if not chart:
        _show(
            substitute(
                game, situation, side, available=names, faced=faced, least_batters=least_batters
            ),
            form,
        )
        return
    frame = pull_chart(game, situation, available=names)
    show_frame(frame, form, text=_chart_text(frame))
    if plot:
        save_figure(bo.plot_pull_chart(frame), plot)


def _show(result: "Substitution", form: Format) -> None:
    if form is Format.CSV:
        show_frame(result.options, form)
        return
    record = {
        n: getattr(result, n) for n in ("best", "gain", "toss_up", "side", "advice", "options")
    }
    shown = result.options[["name", "hand", "value", "gain", "gain_se"]]
    shown = shown.assign(toss_up=result.options["toss_up"].map({True: "yes", False: ""}))
    table = table_text(shown.rename(columns={"name": "option"}), OPTION_FORMATS)
    show_record(record, form, "\n\n".join([result.heading, table, result.advice]), result.about)


def _chart_text(chart: "pd.DataFrame") -> str:
    from baseout.strategy.substitutions.chart import chart_grids, usually_pulled, who_comes_in

    labels = chart_grids(chart)[1].map(lambda label: label.rjust(6))
    grid = labels.rename(columns=lambda lead: f"{lead:+d} ".rjust(6))
    grid["usually_pulled"] = usually_pulled(chart)
    table = table_text(grid.reset_index(), {"usually_pulled": ".0%"})
    who = "\n".join(["Who comes in", *who_comes_in(chart)])
    return f"{chart.attrs['title']}\n{chart.attrs['legend']}\n\n{table}\n\n{who}"
