"""`baseout standings`."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import baseout as bo
from baseout.cli.cluster import Scheduler, cluster
from baseout.cli.game_options import ContextName
from baseout.cli.league_options import Level, changed_rules
from baseout.cli.options import (
    Format,
    FormatOption,
    PlotOption,
    SeedOption,
    ThreadsOption,
    parse_count,
)
from baseout.cli.output import save_figure, show_frame, table_text
from baseout.model.errors import BaseoutError
from baseout.model.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd

_SEASONS = 100_000
_CHANCES = ("division_title", "first_place", "playoffs", "pennant", "title")
# The terminal lists a team under the changes if one of these moves by as much.
_LEAST_CHANGES = {"wins_change": 0.25, "playoffs_change": 0.01, "title_change": 0.005}


def command(
    date: Annotated[
        str | None,
        Option(metavar="YYYY-MM-DD", help="Use only what was known that morning."),
    ] = None,
    seasons: Annotated[
        int | None,
        Option(metavar="N", parser=parse_count, help=f"Seasons to play. Default: {_SEASONS:,}."),
    ] = None,
    change: Annotated[
        list[str] | None,
        Option(metavar="CODE=FILE", help="Price a team file's trade or injury. May be repeated."),
    ] = None,
    schedule: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Retrosheet's, the Stats API's or your own. May be repeated."),
    ] = None,
    league_file: Annotated[
        Path | None,
        Option(metavar="FILE", help="Another league's teams, divisions and playoffs, as TOML."),
    ] = None,
    rules: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="A preset or a TOML file. Default: the league's rules."),
    ] = None,
    rule: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Change one rule, such as innings=7. May be repeated."),
    ] = None,
    context: Annotated[
        ContextName | None, Option(case_sensitive=False, help="neutral leaves out the home edge.")
    ] = None,
    league: Annotated[
        Path | None, Option(metavar="SHEET", help="With --league-file: the whole league's sheet.")
    ] = None,
    level: Annotated[
        Level | None, Option(case_sensitive=False, help="Of the league file's sheets.")
    ] = None,
    no_steals: Annotated[
        bool, Option("--no-steals", help="For a league file whose league bans steals.")
    ] = False,
    sheet_rules: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="The rules that its sheets were played under."),
    ] = None,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    scheduler: Scheduler = None,
    plot: PlotOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Play the rest of a season and its playoffs many times, for final wins and playoff odds."""
    if date is None and league_file is None:
        raise BaseoutError("give --date, such as 2025-07-01, or --league-file")
    seasons = _SEASONS if seasons is None else seasons
    changes, played = _changes(change or []), _rules(rules, rule or [], date, league_file)
    with cluster(scheduler) as executor, progress_bar(seasons, "seasons") as advance:
        table = bo.standings(
            date,
            seasons,
            changes=changes,
            schedule=schedule or (),
            league_file=league_file,
            rules=played,
            context=context,
            league=league,
            level=level,
            steals=not no_steals,
            sheet_rules=sheet_rules,
            seed=seed,
            threads=threads,
            executor=executor,
            progress=advance,
        )
    show_frame(table, form, text=_text(table))
    if plot is not None:
        save_figure(bo.plot_standings(table), plot)


def _changes(given: list[str]) -> dict[str, str]:
    changes: dict[str, str] = {}
    for text in given:
        team, _, file = (part.strip() for part in text.partition("="))
        if not (team and file):
            raise BaseoutError(f"--change takes CODE=FILE, such as NYY=trade.toml, not {text!r}")
        if team in changes:
            raise BaseoutError(f"{team} is changed twice: put all of its changes in one file")
        changes[team] = file
    return changes


def _rules(
    named: str | None, changes: list[str], date: str | None, league_file: Path | None
) -> "bo.Rules | str | None":
    if not changes:
        return named
    from baseout.data.league_file import read_league_file

    base: bo.Rules | str | PathLike[str] | None
    base = named or (read_league_file(league_file).rules if league_file else None)
    base = base or (bo.league_on(date).rules if date and not league_file else None)
    if base is None:
        raise BaseoutError("--rule needs rules to change: give --rules")
    return changed_rules(bo.load_rules(base), changes)


def _text(table: "pd.DataFrame") -> str:
    if undivided := table.division.nunique() == 1:
        table = table.rename(columns=lambda name: name.replace("division_title", "first_place"))
    changes = [name for name in table.columns if name.endswith("_change")]
    shown = table.loc[:, ~table.columns.str.contains("_change")]
    shown = shown.assign(division=shown.division.mask(shown.division.duplicated(), ""))
    if undivided:
        shown = shown.drop(columns="division")
    chances = [name for name in _CHANCES if name in shown]
    shown = shown.assign(
        **{name: [_percent(x).rjust(len(name)) for x in shown[name]] for name in chances}
    )
    text = table_text(shown, {"expected_wins": ".1f"})
    if not changes:
        return text
    sizes = table[list(_LEAST_CHANGES)].abs() / list(_LEAST_CHANGES.values())
    moved = table[(sizes.max(axis=1) >= 1) | (sizes.wins_change == sizes.wins_change.max())]
    moved = moved.sort_values("wins_change", key=abs, ascending=False)[["team", *changes]]
    formats = {**dict.fromkeys(changes, "+z.1%"), "wins_change": "+z.2f"}
    heading = "The table includes the changes. They move these teams most:"
    return "\n\n".join([text, heading, table_text(moved, formats)])


def _percent(chance: float) -> str:
    """Only what happened in no season, or in all, is 0.0% or 100.0%."""
    text = "<0.1%" if 0 < chance < 0.001 else ">99.9%" if 0.999 < chance < 1 else f"{chance:.1%}"
    return text.rjust(len("100.0%"))
