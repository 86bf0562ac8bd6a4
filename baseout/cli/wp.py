"""`baseout wp`."""

from functools import partial
from typing import Annotated

from typer import Option

import baseout as bo
from baseout.cli.game_options import GameOptions
from baseout.cli.options import Format, FormatOption, PlotOption
from baseout.cli.output import save_figure, show_frame, show_record
from baseout.cli.situation_options import SituationOptions, SituationsOption
from baseout.model.errors import BaseoutError

_FORMATS = {"leverage": ".2f", "pitch_leverage": ".2f"}


def command(
    game_options: GameOptions,
    situation_options: SituationOptions,
    table: Annotated[
        bool, Option("--table", help="Every situation with a lead of up to 15.")
    ] = False,
    counts: Annotated[
        bool, Option("--counts", help="With --table, a row for each of the 12 counts.")
    ] = False,
    situations: SituationsOption = None,
    observed: Annotated[
        bool, Option("--observed", help="Add how often home teams really won from there.")
    ] = False,
    plot: PlotOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """The exact chances of a win, a loss and a tie, and the leverage of the next play.

    With --count, it adds the leverage of the next pitch.
    """
    if counts and not table:
        raise BaseoutError("--counts goes with --table; for one count, give --count 3-1")
    if situations is not None and (table or plot):
        raise BaseoutError(f"--situations does not go with {'--table' if table else '--plot'}")
    if table and situation_options != SituationOptions():
        raise BaseoutError(
            "--table covers every situation, so it takes no situation options "
            "(--counts adds the counts)"
        )
    if table or situations is not None:
        from baseout.compare.observed import with_observed
        from baseout.exact.win_tables import win_probabilities, win_table, win_table_by_count

        game = game_options.game(names_players=not table)
        if situations is not None:
            frame = situation_options.each_in(situations, partial(win_probabilities, game))
        else:
            frame = win_table_by_count(game, leverage=True) if counts else win_table(game)
        frame = with_observed(frame, game) if observed else frame
        if plot:
            save_figure(bo.plot_win_table(frame), plot)
        show_frame(frame, form, _FORMATS)
        return
    game = game_options.game(
        names_players=situation_options.names_players, side=situation_options.own_side()
    )
    situation = situation_options.situation()
    chances = bo.win_probability(game, situation)
    real = bo.observed_wins(game, situation) if observed else None
    if plot:
        save_figure(bo.plot_win_probability(game, situation), plot)
    record = {name: getattr(chances, name) for name in ("home_win", "away_win", "tie", "leverage")}
    if situation.count != SituationOptions.count:
        record["pitch_leverage"] = chances.pitch_leverage
    text, about = str(chances), chances.about
    if real:
        record |= {"observed_home_win": real.home_win, "observed_games": real.games}
        text, about = f"{text}\n\n{real}", about.assuming(real.about.assumed)
    show_record(record, form, text, about)
