"""The options that choose teams and their players."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import baseout as bo
from baseout.cli.league_options import LeagueOptions, Level
from baseout.model.errors import BaseoutError, logger
from baseout.model.names import parse_names

if TYPE_CHECKING:
    from baseout.matchup.player_finder import PlayerFinder


def team_option(whose: str) -> Any:
    return Option(
        metavar="TEAM",
        help=f"{whose}: a team code, a team TOML file or a stat sheet. Repeat it to add up sheets.",
    )


def players_option(team: str) -> Any:
    return Option(metavar="A,B,...", help=f"Pick and order the batters of {team}.")


def listed_names(given: Sequence[str] | None) -> list[str]:
    """The names of an option that takes a list, and may be repeated."""
    return [name for text in given or () for name in parse_names(text)]


def _is_file(given: str) -> bool:
    """Whether a team is given as a file, which may be missing, rather than by code or name."""
    path = Path(given)
    exists = os.path.isfile(given)  # noqa: PTH113 (pathlib raises on a name that is too long)
    return exists or "#" in given or path.suffix[1:].isalnum() or bool(path.parent.name)


@dataclass(frozen=True)
class PlayerOptions:
    """A league, and how players are read in it."""

    league: LeagueOptions
    no_regress: Annotated[
        bool, Option("--no-regress", help="Take players' rates as they are, without shrinking.")
    ] = False
    projected: Annotated[
        bool,
        Option(
            "--projected", help="Project players from three earlier seasons; alone, the coming one."
        ),
    ] = False

    @property
    def season(self) -> int | None:
        """The season in which team codes and players' names are looked up."""
        return self.league.seasons[1] if self.league.seasons else None

    @property
    def finder(self) -> "PlayerFinder":
        from baseout.matchup.player_finder import PlayerFinder

        return PlayerFinder.of(self.season, self.projected, self.league.day)

    def team(self, given: str | Sequence[str]) -> "bo.Team":
        return self.today(self.whole(given, to_pick_from=False))

    def whole(self, given: str | Sequence[str], *, to_pick_from: bool) -> "bo.Team":
        """A team as its code or its files have it, which `today` makes ready to play."""
        from baseout.estimate.seasons import season
        from baseout.matchup import rosters
        from baseout.matchup.team_files import whole_team

        options, sources = self.league, [given] if isinstance(given, str) else given
        code = next((source for source in sources if not _is_file(source)), None)
        if code is None:
            return whole_team(
                sources,
                to_pick_from,
                level=options.sheet_level,
                steals=not options.no_steals,
                toward=options.named_league if options.league else None,
                like=None if options.shrink is None else season(shrink=options.shrink),
                sheet_rules=options.played_under,
                regressed=self.no_regress,
                season=self.season,
                projected=self.projected,
                date=options.day,
            )
        if len(sources) > 1:
            raise BaseoutError(f"only stat sheets can be added up, and not the team code {code}")
        if options.level is Level.AMATEUR:
            raise BaseoutError(f"--level amateur needs a stat sheet, not the team code {code}")
        return rosters.team(code, self.season, projected=self.projected, date=options.day)

    def today(
        self,
        team: "bo.Team",
        players: Sequence[str] = (),
        absent: Sequence[str] = (),
        newcomers: Sequence[str] = (),
    ) -> "bo.Team":
        from baseout.matchup.attendance import with_roster

        team = with_roster(team, players, absent=absent, newcomers=newcomers)
        if team.league:
            team = replace(team, league=self.league.advancing(team.league))
        return team.unshrunk() if self.no_regress else team

    def staffed(self, team: "bo.Team", sheets: list[str] | None) -> "bo.Team":
        return bo.with_staff(team, sheets, regressed=self.no_regress) if sheets else team

    def with_starter(self, team: "bo.Team", name: str) -> "bo.Team":
        from baseout.matchup.rosters import pitcher_for

        starter = pitcher_for(team, name, self.season, self.projected, self.league.day)
        team = team.with_starter(starter)
        return team.unshrunk() if self.no_regress else team

    def load(
        self, teams: "list[bo.Team]", scoring_known: bool = False
    ) -> tuple["bo.League", "bo.Rules"]:
        """The league and rules for these teams. The default league is the teams' own.

        `scoring_known` says that every side has named batters, so none bats as the league.
        """
        from baseout.data.store.seasons import is_whole, last_season
        from baseout.matchup.player_finder import PlayerFinder

        options = self.league
        if teams:
            self.note_unused(teams)
        own = next((team.league for team in teams if team.league), None)
        club = next((team for team in teams if team.season), None)
        major = scoring_known or options.sheet_level is not Level.AMATEUR
        finder = None
        if self.projected and self.season and not options.date and not is_whole(self.season):
            finder = self.finder
        elif club and major and not (own or options.names_league):
            finder = PlayerFinder.of_team(club)
        if finder and finder.date:
            options = replace(options, date=str(finder.date))
        elif finder:
            options = replace(options, season=str(last_season(finder.league)))
        league, rules = options.load(scoring_known or options.level is Level.MLB, own)
        if (rules.mercy or rules.run_cap) and any(team.to_amateur for team in teams):
            logger.warning(
                "The sheet is taken for major leaguers; if it is not, give --level amateur."
            )
        return league, rules

    def note_unused(self, teams: "list[bo.Team]") -> None:
        """Warn about options that have no effect on these teams."""
        if teams and self.league.runs_per_game is not None:
            logger.warning(
                "--runs-per-game describes the league; named batters keep their own lines."
            )
        if self.projected and not any(team.projected for team in teams):
            logger.warning(
                "--projected leaves the lines of a sheet or a team file as they are; "
                "for projections that you bring, give --no-regress."
            )


@dataclass(frozen=True)
class TeamOptions:
    """One team, for a command that has no game."""

    reading: PlayerOptions
    team: Annotated[list[str] | None, team_option("The team")] = None
    players: Annotated[str | None, players_option("--team")] = None
    absent: Annotated[
        list[str] | None,
        Option(metavar="A,B,...", help="Leave these players out, by name or jersey number."),
    ] = None
    newcomer: Annotated[
        list[str] | None,
        Option(metavar="A,B,...", help='Add these as average batters, as in "Zoe #14".'),
    ] = None

    def load(self) -> tuple["bo.League", "bo.Rules", "bo.Team"]:
        from baseout.matchup.attendance import warn_of_shared_jerseys

        if (team := self.chosen()) is None:
            raise BaseoutError("give --team: a team code, a team TOML file or a stat sheet")
        warn_of_shared_jerseys(team)
        return *self.reading.load([team], scoring_known=team.season is not None), team

    def chosen(self, pitching: list[str] | None = None) -> "bo.Team | None":
        """The team. `--players` without one picks from all of the season's batters.

        The staff of any `pitching` sheets joins first, since `--absent` may name one of them.
        """
        absent = listed_names(self.absent)
        if self.team or absent or listed_names(self.newcomer):
            return self.today(self.reading.staffed(self.whole(), pitching), absent)
        if self.players is None:
            return None
        from baseout.model.players import find_each

        finder = self.reading.finder
        lineup = find_each(parse_names(self.players), finder.batter)
        team = finder.team_of("the players named", lineup)
        team = self.reading.staffed(team, pitching)
        return team.unshrunk() if self.reading.no_regress else team

    def whole(self) -> "bo.Team":
        """The team before `--players`, `--absent` and `--newcomer` change it."""
        if not self.team:
            raise BaseoutError("--absent and --newcomer change a team: give --team")
        return self.reading.whole(self.team, to_pick_from=self.players is not None)

    def today(self, whole: "bo.Team", absent: Sequence[str]) -> "bo.Team":
        """The `whole` team with `--players` and `--newcomer`, and without the absent."""
        if not (order := parse_names(self.players)) and self.players is not None:
            raise BaseoutError("the list of players is empty")
        return self.reading.today(whole, order, absent, listed_names(self.newcomer))
