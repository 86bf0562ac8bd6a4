"""Reading a team from a TOML file, a stat sheet or a data frame."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

import numpy as np

from baseout.data.files import PathLike
from baseout.data.team_file import TeamFile, read_team_file
from baseout.matchup import rosters
from baseout.matchup.attendance import with_roster
from baseout.matchup.player_finder import PlayerFinder, dated_day
from baseout.model.dates import Day
from baseout.model.errors import BaseoutError, located
from baseout.model.league import League
from baseout.model.players import Batter, Pitcher, find_each, find_player
from baseout.model.rules import Rules
from baseout.model.teams import Team

if TYPE_CHECKING:
    from baseout.data.sheets.sheet import SheetSource


def read_team(
    source: "SheetSource",
    players: Sequence[str | int] = (),
    *,
    absent: Sequence[str | int] = (),
    newcomers: Sequence[str | int] = (),
    regressed: bool = False,
    level: str | None = None,
    steals: bool = True,
    toward: League | None = None,
    like: League | None = None,
    sheet_rules: Rules | PathLike | None = None,
    season: int | None = None,
    projected: bool = False,
    date: Day | None = None,
) -> Team:
    """A team from a TOML file, or from a stat sheet whose rows bat in order.

    Parameters
    ----------
    source : str, path, DataFrame, Sheet or list
        A team file that ends in .toml, or one or more stat sheets as for `read_sheet`.
    players : list of str, optional
        The names, ids or numbers of the batters, in batting order. The others go to the bench.
    absent, newcomers : list of str, optional
        Those to leave out, and those to add as average batters, as for `with_roster`.
    regressed : bool, default False
        Whether to take the lines as they are, without shrinking. Use it for projections.
    level : {"mlb", "amateur"}, optional
        The level of a sheet. By default it is amateur under amateur rules, if it is GameChanger's,
        or if its line is far beyond any major-league team's.
    steals : bool, default True
        Whether runners may steal, for an amateur team.
    toward : League or int, optional
        The league toward which amateurs are shrunk. By default, their own team's average.
    like : League or int, optional
        The league whose plays an amateur team's table starts from. By default, the latest season.
    sheet_rules : Rules, str or path, optional
        The rules that an amateur sheet was played under. By default, those of each game.
    season : int, optional
        The season in which to look up the players of a TOML file that names none.
    projected : bool, default False
        Whether those players' lines are projections for that season, by default the coming one.
    date : str, date or Timestamp, optional
        The morning as of which to look them up, unless the file has a date or another season.

    Returns
    -------
    Team
        The team. One from a stat sheet has no pitchers.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> stats = {"Name": ["Ann", "Bo"], "AB": [400, 420], "H": [120, 95], "2B": [25, 18]}
    >>> stats = pd.DataFrame(stats | {"3B": [3, 1], "HR": [20, 9], "BB": [45, 30]})
    >>> [batter.name for batter in bo.read_team(stats, ["Bo", "Ann"]).lineup]
    ['Bo', 'Ann']
    """
    reading = regressed, level, steals, toward, like, sheet_rules, season, projected, date
    team = whole_team(source, bool(players), *reading)
    team = with_roster(team, players, absent=absent, newcomers=newcomers)
    return team.unshrunk() if regressed else team


def whole_team(
    source: "SheetSource",
    to_pick_from: bool,
    regressed: bool,
    level: str | None,
    steals: bool,
    toward: League | None,
    like: League | None,
    sheet_rules: Rules | PathLike | None,
    season: int | None,
    projected: bool,
    date: Day | None,
) -> Team:
    """`read_team` before today's players are chosen. A sheet `to_pick_from` may be of any size."""
    if isinstance(source, list | tuple) and any(map(_is_team_file, source)):
        if len(source) > 1:
            raise BaseoutError("only stat sheets can be added up, and not a team file")
        source = source[0]
    if _is_team_file(source):
        file = read_team_file(source)
        if file.level == "amateur" and not (file.sheet or file.team or toward):
            raise BaseoutError(f"{source}: the amateur level needs a sheet, or an amateur league")
        day = None if date is None else dated_day(date, season)
        file = replace(
            file,
            level=level or file.level,
            season=file.season or (None if file.date else season),
            projected=file.projected or projected,
            date=file.date or (day if day and file.season in (None, day.year) else None),
        )
        with located(source):
            return _from_file(file, Path(source), steals, toward, like, sheet_rules)
    # Imported here because they load pandas, which a team of bundled players does not need.
    from baseout.data.sheets.read import read_sheet
    from baseout.matchup.sheet_teams import sheet_team

    sheet = read_sheet(source)
    return sheet_team(sheet, to_pick_from, level, steals, toward, like, sheet_rules, not regressed)


def changed_team(
    team: Team,
    path: PathLike,
    steals: bool = True,
    toward: League | None = None,
    sheet_rules: Rules | PathLike | None = None,
) -> Team:
    """The team with a team file's keys applied, unless the file starts from another.

    The other arguments are those of `read_team`, for a file that names a sheet.
    """
    if not _is_team_file(path):
        raise BaseoutError(f"a change is a team file that ends in .toml, not {path}")
    file = read_team_file(path)
    with located(path):
        if team.date and (file.date or file.season or team.date) not in (team.date, team.date.year):
            raise BaseoutError(f"a change is as of {team.date}: leave out its date and season")
        file = replace(
            file,
            date=file.date or team.date,
            season=file.season or (None if file.date else team.season),
            projected=file.projected or team.projected,
            level=file.level or ("amateur" if team.amateur and file.sheet else None),
        )
        start = None if file.sheet else team
        return _from_file(file, Path(path), steals, toward, None, sheet_rules, start)


def _is_team_file(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml"


def _from_file(
    file: TeamFile,
    path: Path,
    steals: bool,
    toward: League | None,
    like: League | None,
    sheet_rules: Rules | PathLike | None = None,
    start: Team | None = None,
) -> Team:
    """The file's `team` or `sheet`, or else `start`, with its other keys applied."""
    if file.date:
        dated_day(file.date, file.season)
    club = _club(file, file.team) if file.team else start
    base = club
    if file.sheet:
        names = [entry for entry in file.lineup if isinstance(entry, str)]
        sheet = path.parent / file.sheet
        base = read_team(
            sheet,
            names,
            level=file.level,
            steals=steals,
            toward=toward,
            like=like,
            sheet_rules=sheet_rules,
            regressed=file.regressed,
        )
    elif file.level == "amateur" and club and not club.amateur:
        raise BaseoutError("a major-league team cannot play at the amateur level")

    def batter(entry: Batter | str) -> Batter:
        if isinstance(entry, Batter):
            return entry
        return rosters.batter_for(base, entry, file.season, file.projected, file.date)

    lineup = tuple(map(batter, file.lineup))
    if base is None and not lineup:
        raise BaseoutError("a team needs a lineup, a sheet or a major-league team to start from")
    if base is None and any(isinstance(entry, str) for entry in file.lineup):
        team = PlayerFinder.of(file.season, file.projected, file.date).team_of(path.stem, lineup)
    elif base is None:
        year = file.date.year if file.date else file.season
        team = Team(
            path.stem,
            lineup,
            season=year,
            projected=file.projected or bool(file.date),
            date=file.date,
        )
    else:
        team = base.with_lineup(lineup) if lineup else base
    name = file.name or (club.name if club else path.stem)
    team = replace(
        _with_pitchers(replace(team, name=name), club, file, path.parent),
        bench=tuple(map(batter, file.bench)) or team.bench,
        as_of=club.as_of if club else f"as known on {team.date}" * bool(team.date),
    )
    team = with_roster(team, absent=file.absent)
    return team.unshrunk() if file.regressed else team


def _with_pitchers(team: Team, club: Team | None, file: TeamFile, folder: Path) -> Team:
    """The team with the file's pitchers and park. Those of `club` are the defaults."""
    if club and file.sheet:
        team = replace(team.with_pitchers_of(club), park=club.park)
    if file.park:
        team = replace(team, park=_club(file, file.park).park)
    if isinstance(file.bullpen, str):
        team = team.with_pitchers_of(_club(file, file.bullpen), starters=False)
    elif file.bullpen:
        team = replace(team, bullpen=file.bullpen, relief_usage=None)
        team = replace(team, relievers=(), other_pitchers=team.relievers + team.other_pitchers)

    find: Callable[[str], Pitcher] = partial(
        rosters.pitcher_for,
        team if team.amateur else club,
        season=file.season,
        projected=file.projected,
        date=file.date,
    )
    if file.pitching:
        team, find = _with_sheet_staff(team, file, folder / file.pitching)

    def pitchers(entries: Sequence[Pitcher | str]) -> tuple[Pitcher, ...]:
        named = iter(find_each((entry for entry in entries if isinstance(entry, str)), find))
        return tuple(next(named) if isinstance(entry, str) else entry for entry in entries)

    if file.starts is not None:
        team = team.with_rotation(pitchers(file.rotation) or team.rotation, file.starts)
    elif rotation := pitchers(file.rotation):
        team = replace(team, starter=rotation[0], rotation=rotation, start_usage=None)
    if file.relievers:
        spare = (p for p in team.other_pitchers if team.starts and p in team.starts.pitchers)
        team = replace(team.with_relievers(pitchers(file.relievers)), other_pitchers=tuple(spare))
    if file.starter:
        team = team.with_starter(pitchers([file.starter])[0])
    return team.with_relievers(roles=file.roles).without_relievers(file.unavailable)


def _with_sheet_staff(
    team: Team, file: TeamFile, path: Path
) -> tuple[Team, Callable[[str], Pitcher]]:
    """The team with the staff of the file's `pitching`, and what finds the others in that sheet."""
    from baseout.matchup.sheet_staffs import rated_pitching, rows_of_club, staffed

    pitching = rated_pitching(team, path, file.regressed)
    find = partial(find_player, pitching.pitchers, among=f"the pitchers of {path.name}")
    entries = (file.starter, *file.rotation, *file.relievers)
    named = {find(entry) for entry in entries if isinstance(entry, str)}
    rows = np.array([pitcher in named for pitcher in pitching.pitchers])
    if not (file.relievers and (file.rotation or file.starter)):
        rows |= rows_of_club(team, pitching)
    return staffed(team, pitching, rows), find


def _club(file: TeamFile, code: str) -> Team:
    return rosters.team(code, file.season, projected=file.projected, date=file.date)
