"""`baseout forecast`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import baseout as bo
from baseout.cli.box import BoxOptions
from baseout.cli.game_options import ContextName, GameOptions
from baseout.cli.options import Format, FormatOption, NoFormOption, PlotOption, ThroughOption
from baseout.cli.output import save_figure, show_frame, show_record, table_text
from baseout.model.errors import BaseoutError, logger

if TYPE_CHECKING:
    import pandas as pd

    from baseout.strategy.forecast import Forecast

_SCORES_SHOWN, _SHORTEST_REAL_GAME = 5, 7
_TAIL = 0.1  # the terminal shows the totals and margins with at least this chance on either side


def command(
    game_options: GameOptions,
    box_options: BoxOptions,
    series: Annotated[
        str | None,
        Option(metavar="N|PARKS", help="A best of N, or its parks such as 2-3-2. Default: 7."),
    ] = None,
    through: ThroughOption = None,
    no_form: NoFormOption = False,
    schedule: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="With --date and no teams, the schedule to take games from."),
    ] = None,
    plot: PlotOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """A matchup's exact win chance, scores, totals and margins, and the chance to win a series.

    With --date and no teams, a row for each of that day's games. The context is observed unless
    you choose neutral or the league is amateur.
    """
    game, day = game_options.game(ContextName.OBSERVED), game_options.league.day
    if game.observed and game.rules.innings < _SHORTEST_REAL_GAME:
        logger.warning(
            "These rules play inning %d as a game's last. For the start of a real game, "
            "give --through instead.",
            game.rules.innings,
        )
    if box_options.wanted():
        if series or plot or schedule:
            raise BaseoutError("--series, --plot and --schedule do not go with --box")
        if day and not any(game.teams):
            raise BaseoutError("--box is for one game: give --away and --home")
        box_options.show(game, not no_form, through, form)
        return
    if day and all(side is game.league for side in game.batting):
        from baseout.strategy.day_forecasts import day_forecasts

        if series or plot:
            raise BaseoutError("--series and --plot are for one game: give --away and --home")
        games = day_forecasts(game, day, schedule, not no_form, through)
        show_frame(games, form, text=_day_text(games, through))
        return
    if schedule:
        raise BaseoutError("--schedule lists a day's games: give --date, and no teams")
    if series and through:
        raise BaseoutError("a series is of whole games: give --series or --through, not both")
    result = bo.forecast(game, series, form=not no_form, through=through)
    text = _text(result) if form is Format.TABLE else ""
    show_record({} if text else _record(result, form), form, text, result.about)
    if plot is not None:
        save_figure(bo.plot_forecast(result), plot)


def _record(result: "Forecast", form: Format) -> dict[str, object]:
    from baseout.strategy.forecast import RESULTS, over_lines

    names = [*RESULTS, "series_games", "series_parks", "series_win"]
    names += ["through"] * bool(result.through)
    record = {name: getattr(result, name) for name in names}
    if form is Format.CSV:
        return record | {str(name): p for name, p in over_lines([result]).iloc[0].items()}
    tables = ("series", "totals", "margins", "away_totals", "home_totals")
    record |= {name: getattr(result, name) for name in tables}
    return record | {"scores": result.scores.to_frame()}


def likely_tables(result: "Forecast") -> "tuple[tuple[pd.DataFrame, ...], dict[str, str]]":
    """The likeliest scores, totals, margins and each team's own runs, with their formats."""

    def likely(frame: "pd.DataFrame") -> "pd.DataFrame":
        return frame[(frame.over + frame.probability >= _TAIL) & (frame.over <= 1 - _TAIL)]

    away, home = (frame.set_index("runs") for frame in (result.away_totals, result.home_totals))
    most = likely(away).index.union(likely(home).index).max()
    own = away.add_prefix("away_").join(home.add_prefix("home_"), how="outer").fillna(0.0)
    frames = (
        result.scores.to_frame().nlargest(_SCORES_SHOWN, "probability"),
        likely(result.totals.rename(columns={"runs": "total_runs"})),
        likely(result.margins),
        own.loc[:most].rename_axis("own_runs").reset_index(),
    )
    return frames, dict.fromkeys(["probability", "over", *own.columns], ".1%")


def _text(result: "Forecast") -> str:
    frames, percent = likely_tables(result)
    tables = (table_text(frame, percent) for frame in frames)
    return "\n\n".join([str(result), *_series_text(result), *tables])


def _series_text(result: "Forecast") -> list[str]:
    """Pooled starters are the same in every game, and then there is nobody to name."""
    starters = ["away_starter", "home_starter"]
    if not result._prints_series or result.series[starters].nunique().max() <= 1:
        return []
    games = result.series.rename(columns={"win": "home_team_wins"})
    return [table_text(games, {"home_team_wins": ".1%"})]


def _day_text(games: "pd.DataFrame", through: int | None) -> str:
    from baseout.data.team_codes import with_usual_code

    # A rotation that pitches as one is named by its team's code.
    coded = ["away_team", "home_team", "away_starter", "home_starter"]
    games = games.assign(**{c: games[c].map(with_usual_code, na_action="ignore") for c in coded})
    names = {"away_team": "away", "home_team": "home"}
    names |= {name: name for name in ("away_starter", "home_starter", "home_win")}
    names |= {"home_win": "home_lead"} if through else {}
    names |= {"tie": "tie"} if games.tie.any() else {}
    if through:
        games = games.assign(scoreless=1 - games["total_over_0.5"])
        names |= {"scoreless": "scoreless"}
    names |= {"away_score_mean": "away_score", "home_score_mean": "home_score"}
    shown = games[list(names)].rename(columns=names)
    formats = dict.fromkeys(["home_win", "home_lead", "tie", "scoreless"], ".1%")
    formats |= dict.fromkeys(["away_score", "home_score"], ".2f")
    return table_text(shown, formats)
