"""The options that set up a game."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

import baseout as bo
from baseout.cli.league_options import LeagueOptions
from baseout.cli.output import note_ignored
from baseout.cli.team_options import TeamOptions, listed_names, players_option, team_option
from baseout.model.errors import BaseoutError, logger


class ContextName(StrEnum):
    NEUTRAL = "neutral"
    OBSERVED = "observed"


_PITCHER_OPTIONS = ("starter", "pitching", "unavailable")


def _starter_option(whose: str) -> Any:
    return Option(
        metavar="NAME",
        help=f"{whose} starting pitcher. Default: all as one, or by --date who is due.",
    )


def _pitching_option(whose: str) -> Any:
    return Option(metavar="SHEET", help=f"{whose} staff, from a sheet of pitchers or projections.")


def _unavailable_option(whose: str) -> Any:
    return Option(metavar="A,B,...", help=f"{whose} relievers who cannot pitch today.")


@dataclass(frozen=True)
class GameOptions:
    single: TeamOptions
    away: Annotated[list[str] | None, team_option("The visitors")] = None
    home: Annotated[list[str] | None, team_option("The home team")] = None
    away_players: Annotated[str | None, players_option("--away")] = None
    home_players: Annotated[str | None, players_option("--home")] = None
    away_starter: Annotated[str | None, _starter_option("The visiting team's")] = None
    home_starter: Annotated[str | None, _starter_option("The home team's")] = None
    away_unavailable: Annotated[list[str] | None, _unavailable_option("The visitors'")] = None
    home_unavailable: Annotated[list[str] | None, _unavailable_option("The home team's")] = None
    away_pitching: Annotated[list[str] | None, _pitching_option("The visitors'")] = None
    home_pitching: Annotated[list[str] | None, _pitching_option("The home team's")] = None
    context: Annotated[
        ContextName | None,
        Option(case_sensitive=False, help="observed adds the home edge and inning effects."),
    ] = None
    away_runs_per_game: Annotated[
        float | None, Option(metavar="X", help="Visitors of whom only the scoring is known.")
    ] = None
    home_runs_per_game: Annotated[
        float | None, Option(metavar="X", help="A home team of which only the scoring is known.")
    ] = None
    last_inning: Annotated[
        int | None,
        Option(metavar="N", help="A time limit makes this inning the last, and a tie stands."),
    ] = None

    @property
    def league(self) -> LeagueOptions:
        return self.single.reading.league

    @property
    def team_side(self) -> str | None:
        return self.side_of_team("home")

    @property
    def plays_itself(self) -> bool:
        """Whether `--team` is the only description of either side."""
        return all(self.side_of_team(side) == side for side in ("away", "home"))

    def names_pitchers(self, side: str) -> bool:
        """Whether any option says who pitches for a side."""
        return any(getattr(self, f"{side}_{part}") for part in _PITCHER_OPTIONS)

    def side_of_team(self, side: str) -> str | None:
        """The side that `--team` plays: this one, unless another option describes it."""
        if not (self.single.team or self.single.players):
            return None
        given = (getattr(self, side + part) for part in ("", "_players", "_runs_per_game"))
        if all(each in (None, []) for each in given):
            return side
        return "away" if side == "home" else "home"

    def game(
        self,
        context: ContextName = ContextName.NEUTRAL,
        *,
        names_players: bool = False,
        side: str = "home",
    ) -> "bo.Game":
        """The game, in `context` unless the user chose one or it cannot apply.

        `names_players` says that its situations may name a batter, a pitcher or runners.
        `side` is that of an amateur `--team` when the average of `--league` is its opponent.
        """
        from baseout.estimate.context import has_context

        scoring, teams = (self.away_runs_per_game, self.home_runs_per_game), self._teams(side)
        projected = self.single.reading.projected and self.league.date is None
        if projected and names_players and not any(t and t.projected and t.season for t in teams):
            raise BaseoutError(
                "--projected reaches the players named in a situation only if one side is a "
                "bundled team: give --away or --home"
            )
        if not any(teams):
            reason = "it applies to the players of --away, --home, --team or --players"
            note_ignored(reason, {"--projected": projected})
        known = all(x or (team and team.season) for team, x in zip(teams, scoring, strict=True))
        league, rules = self.single.reading.load([team for team in teams[::-1] if team], known)
        away, home = (
            team if runs is None else bo.with_scoring(league, runs, rules)
            for team, runs in zip(teams, scoring, strict=True)
        )
        if rules.amateur or not has_context(league) or any(t and t.amateur for t in teams):
            context = ContextName.NEUTRAL
        regress = not self.single.reading.no_regress
        if self.last_inning is not None:
            rules = rules.ending_in(self.last_inning)
        return bo.Game(league, rules, self.context or context, away, home, regress=regress)

    def _teams(self, own_side: str) -> "list[bo.Team | None]":
        """Away and home. `--team` plays on each side for which no other option is given."""
        from baseout.matchup.attendance import has_player, warn_of_shared_jerseys

        given = [side for side in ("away", "home") if getattr(self, side)]
        ours = "team" if self.single.team or not given else given[0] if len(given) == 1 else None
        if self.single.newcomer and ours is None:
            raise BaseoutError(
                "--newcomer could join either side: give his team as --team, "
                "and the other as --away or --home"
            )
        plain = replace(self.single, absent=None, newcomer=None)
        options = {side: self._side(side, plain) for side in ("away", "home")} | {"team": plain}
        joining = ours if self.single.newcomer else None
        sides = {k: own.whole() if k == joining else own.chosen() for k, own in options.items()}
        single = sides.pop("team")
        free = self._sides_for(single, sides, own_side) if single else []
        sides |= dict.fromkeys(free, single)
        teams = {side: team for side, team in sides.items() if team}
        # A major-league team that plays itself brings no pitchers, though they may be absent.
        bare = len(free) == len(sides) and single and not single.amateur
        sheets = {side: getattr(self, f"{side}_pitching") for side in teams}
        for side in filter(sheets.get, teams):  # first, as one of its pitchers may be absent
            team = teams[side].with_pitchers_of(None) if bare else teams[side]
            teams[side] = self.single.reading.staffed(team, sheets[side])
        names = listed_names(self.single.absent)
        placed = set[str]()
        for side in (side for side in teams if joining == ("team" if side in free else side)):
            # In one step, as a newcomer may take an absent player's place or number.
            own = replace(options[joining or side], newcomer=self.single.newcomer)
            leaving = [name for name in names if has_player(teams[side], name)]
            teams[side] = own.today(teams[side], leaving)
            placed.update(leaving)
        absent = _absent_from(teams, free, [name for name in names if name not in placed])
        for side, team in teams.items():
            if absent[side]:
                teams[side] = bo.with_roster(team, absent=absent[side])
            if side not in free[1:]:
                warn_of_shared_jerseys(teams[side])
            if bare and not sheets[side]:
                teams[side] = teams[side].with_pitchers_of(None)
        return [self._with_pitchers(side, teams.get(side)) for side in sides]

    def _sides_for(
        self, single: "bo.Team", sides: "dict[str, bo.Team | None]", own_side: str
    ) -> list[str]:
        """The sides that `--team` plays."""
        free = [
            side
            for side, team in sides.items()
            if team is None and getattr(self, f"{side}_runs_per_game") is None
        ]
        if not free:
            raise BaseoutError("both sides are described, so --team has none to play")
        if len(free) == len(sides) and single.amateur and self.league.league:
            logger.info("%s is the %s team, against the league's average.", single.name, own_side)
            return [own_side]
        if len(free) == len(sides):
            logger.info(
                "%s plays a copy of itself; --away or --home gives it an opponent.", single.name
            )
        return free

    def _side(self, side: str, options: TeamOptions) -> TeamOptions:
        given, players = getattr(self, side), getattr(self, f"{side}_players")
        if getattr(self, f"{side}_runs_per_game") is not None and (given, players) != (None, None):
            raise BaseoutError(f"give a team or --{side}-runs-per-game for that side, not both")
        return replace(options, team=given, players=players)

    def _with_pitchers(self, side: str, team: "bo.Team | None") -> "bo.Team | None":
        reading, parts = self.single.reading, _PITCHER_OPTIONS
        starter, _, resting = given = [getattr(self, f"{side}_{part}") for part in parts]
        if team is None:
            if starter is not None:
                raise BaseoutError(
                    f"--{side}-starter needs a team for him to start for: give --{side}"
                )
            if part := next((p for p, own in zip(parts, given, strict=True) if own), None):
                raise BaseoutError(f"--{side}-{part} changes a team: give --{side}")
            return None
        if starter is not None:
            team = reading.with_starter(team, starter)
        return team.without_relievers(listed_names(resting))


def _absent_from(
    teams: "dict[str, bo.Team]", ours: list[str], names: list[str]
) -> dict[str, list[str]]:
    """The names that each side is without. One is sought on `ours` first, and then on both."""
    from baseout.matchup.attendance import has_player

    absent: dict[str, list[str]] = {side: [] for side in teams}
    for name in names:
        if not teams:
            raise BaseoutError("--absent changes a team: give --team, --away or --home")
        holders = [side for side, team in teams.items() if has_player(team, name)]
        if own := [side for side in holders if side in ours]:
            holders = own
        elif len(holders) > 1:
            raise BaseoutError(
                f"both teams have a {name!r}: give more of the name, or his team as --team"
            )
        elif not holders and len(teams) > max(len(ours), 1):
            both = " or ".join(team.name for team in teams.values())
            raise BaseoutError(f"there is no {name!r} among the players of {both}")
        for side in holders or teams:  # a lone team's own error suggests the nearest names
            absent[side].append(name)
    return absent
