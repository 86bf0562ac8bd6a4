"""Teams and leagues from stat sheets, at the major-league or the amateur level."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from baseout.data.files import PathLike
from baseout.data.sheets.read import read_sheet, sheet_files, sheet_grid
from baseout.data.sheets.rows import first_columns
from baseout.data.sheets.sheet import Sheet, SheetSource
from baseout.data.store.register import player_id
from baseout.estimate.amateur import amateur_league
from baseout.estimate.leagues import with_usual_sacrifices, without_steals
from baseout.estimate.seasons import season
from baseout.estimate.shrinkage import among_peers, league_shares, table_counts
from baseout.matchup.levels import is_amateur
from baseout.matchup.sheet_staffs import rated_pitching, rows_of_club, staffed
from baseout.matchup.tables import line_tables
from baseout.model.checks import choice
from baseout.model.errors import BaseoutError, collected_notes, logger
from baseout.model.league import League
from baseout.model.players import Batter
from baseout.model.rules import Rules
from baseout.model.situation import MOST_SLOTS
from baseout.model.teams import LEVELS, Team

_MOST_OF_ONE_TEAM = 60  # batters; players who are picked from more come from a league's sheet


def sheet_team(
    sheet: Sheet,
    to_pick_from: bool = False,
    level: str | None = None,
    steals: bool = True,
    toward: League | None = None,
    like: League | None = None,
    sheet_rules: Rules | PathLike | None = None,
    shrunk: bool = True,
) -> Team:
    """A sheet's batters in the order of its rows. One that is `to_pick_from` may be of any size."""
    batters = tuple(replace(batter, register=player_id) for batter in sheet.batters())
    # In a league's table, those who never batted would only make the others' names ambiguous.
    idle = sheet.batters(idle=True) if len(batters) <= MOST_SLOTS else ()
    if not to_pick_from and len(batters) > MOST_SLOTS:
        raise BaseoutError(
            f"{sheet.source} has {len(batters):,} batters, and a lineup takes at most "
            f"{MOST_SLOTS}: name the players to use"
        )
    lineup, bench = batters[:MOST_SLOTS], batters[MOST_SLOTS:] + idle
    team = Team(Path(sheet.source).name, lineup, bench, ordered=False)
    fit = cache(partial(amateur_league, sheet, like, steals=steals, rules=sheet_rules))
    of_one_team = not to_pick_from or len(batters) <= _MOST_OF_ONE_TEAM
    to_amateur = partial(_as_amateurs, sheet, fit, toward, of_one_team)
    if is_amateur(sheet, level, shrunk):
        return to_amateur(team)
    if sheet.pitching_files:
        logger.info(
            "Outside amateur games, the pitchers of %s play only if it is given as the staff too, "
            "with --pitching, --away-pitching or --home-pitching (with_staff in Python).",
            team.name,
        )
    return replace(team, to_amateur=to_amateur if level is None else None)


def read_league(
    source: SheetSource,
    *,
    level: str | None = None,
    steals: bool = True,
    like: League | None = None,
    sheet_rules: Rules | PathLike | None = None,
) -> League:
    """A league from the totals of a stat sheet.

    At the amateur level, errors, steals and extra bases are fitted to the sheet too.

    Parameters
    ----------
    source : str, path, DataFrame or list
        The stat sheet, as for `read_sheet`.
    level : {"mlb", "amateur"}, optional
        The level of a sheet. By default it is amateur if it is GameChanger's, or if its line is
        far beyond any major-league team's.
    steals : bool, default True
        Whether runners may steal.
    like : League or int, optional
        The league whose runners' advancement is used. By default the latest season.
    sheet_rules : Rules, str or path, optional
        The rules that an amateur sheet was played under. By default, those of each game.

    Returns
    -------
    League
        A league whose average batter has the sheet's total line.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> stats = {"Name": ["Ann", "Bo"], "AB": [400, 420], "H": [120, 95], "2B": [25, 18]}
    >>> stats = pd.DataFrame(stats | {"3B": [3, 1], "HR": [20, 9], "BB": [45, 30]})
    >>> league = bo.read_league(stats, like=2024)
    >>> round(bo.run_expectancy(league).expected_runs[0].item(), 1)
    0.5
    """
    sheet, like = read_sheet(source), like or season()
    if is_amateur(sheet, level):
        league = amateur_league(sheet, like, steals=steals, rules=sheet_rules)
        return league if level or sheet.gamechanger else replace(league, rules=like.rules)
    line, totals = sheet.line(), sheet.totals()
    if line.sacrifices is None:
        totals = with_usual_sacrifices(totals, like)
    league = League(
        line_tables(like, table_counts(like, [Batter(sheet.source, line)])[0]),
        f"the totals of {Path(sheet.source).name}, with the advancement of {like.source}",
        shrinkage=like.shrinkage,
        seasons=like.seasons,
        totals=totals,
        rules=like.rules,
    )
    return league if steals else without_steals(league)


def pitchers_league(
    source: SheetSource, level: str | None, steals: bool = True, rules: Rules | None = None
) -> League | None:
    """The league fitted to the batting on a sheet of amateur pitchers, or None for others."""
    files = sheet_files(source)
    columns = (first_columns(sheet_grid(file, "pitching"), "pitching") for file in files)
    if level is None and not any(each.gamechanger for each in columns):
        return None
    if level is not None and choice("level", level, LEVELS) != "amateur":
        return None
    if any(first_columns(sheet_grid(file, "batting"), "batting").missing for file in files):
        raise BaseoutError("amateur pitchers need an amateur league to be rated in")
    return amateur_league(read_sheet(files), steals=steals, rules=rules)


def _as_amateurs(
    sheet: Sheet, fit: Callable[[], League], toward: League | None, of_one_team: bool, team: Team
) -> Team:
    own = fit()
    peers, average = sheet.batters(), league_shares(toward or own)
    lineup, bench = (among_peers(part, peers, average) for part in (team.lineup, team.bench))
    team = replace(team, lineup=lineup, bench=bench, league=own, to_amateur=None)
    return team if team.pitchers else _with_own_staff(team, sheet, of_one_team)


def _with_own_staff(team: Team, sheet: Sheet, of_one_team: bool) -> Team:
    """The team with any pitchers of its sheet. A fault among them does not cost it its batters."""
    if not (files := sheet.pitching_files):
        return team
    if not of_one_team:
        logger.info(
            "%s is taken for a league's sheet, so its pitchers are not this team's. Give those "
            "with --pitching, --away-pitching or --home-pitching (with_staff in Python).",
            team.name,
        )
        return team
    try:
        # The reader's summary would list every child who never pitched as left out.
        with collected_notes() as notes:
            pitching = rated_pitching(team, files, regressed=False)
        rows = rows_of_club(team, pitching)
    except BaseoutError as error:
        logger.warning("The sheet's pitchers are left out: %s.", error)
        return team
    for note in notes:
        if note.warning:
            logger.warning("%s", note.text)
    # A doubt about who is absent is no fault of the sheet's pitchers, so it is not caught.
    team = staffed(team, pitching, rows)
    if names := [pitcher.name for pitcher in team.pitchers]:
        logger.info("The pitchers of %s: %s.", team.name, ", ".join(names))
    return team
