"""A game's league, rules and sides, from the many forms in which they may be given."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from baseout.data.files import PathLike
from baseout.data.rules import load_rules
from baseout.estimate.seasons import season
from baseout.matchup.player_finder import PlayerFinder
from baseout.model.checks import instance, is_list, wrong_type
from baseout.model.errors import BaseoutError
from baseout.model.league import League
from baseout.model.players import Player
from baseout.model.rules import Rules
from baseout.model.situation import MOST_SLOTS
from baseout.model.table import Table
from baseout.model.teams import Team

Batters = Team | League | int | Table | Sequence[League | int | Table] | None
AtBat = Team | League | Table


def setting_of(
    league: League | None, rules: Rules | PathLike | None, teams: list[Team]
) -> tuple[League, Rules]:
    """The league and the rules. Amateurs are never left to a major-league season or its rules."""
    own = (PlayerFinder.of_team(team).league for team in teams if team.season)
    chosen = league or next(own, None) or season()
    named = rules or (None if any(team.amateur for team in teams) else chosen.rules)
    if named is None:
        raise BaseoutError("an amateur league or team needs its rules, such as little-league")
    played = load_rules(named)
    playing = [team.under(played) for team in teams]
    if playing and all(team.amateur for team in playing) and chosen.is_season:
        chosen = playing[0].league or chosen
    return chosen.under(played), played


def require_one_level(sides: Sequence[AtBat], newcomers: Sequence[Player] = ()) -> None:
    """Refuse major leaguers in a game of amateurs, where they would seem like the rest."""
    known = [side for side in sides if not isinstance(side, Table)]
    # A league that has only been set to a scoring level has no amateurs' totals behind it.
    if not any(side.amateur and (isinstance(side, Team) or side.totals) for side in known):
        return
    teams = [side for side in known if isinstance(side, Team)]
    players = [*newcomers, *(p for t in teams for p in (*t.batters, *t.pitchers, *t.in_play))]
    majors = [player.name for player in players if player.major_leaguer]
    majors += [s.source for s in known if isinstance(s, League) and s.is_season and not s.amateur]
    if majors:
        raise BaseoutError(
            f"{majors[0]} is of the major leagues, and this is a game of amateurs: a line does "
            "not say how a player would do at the other level"
        )


def batting_of(side: Batters, league: League, rules: Rules, regress: bool) -> AtBat:
    if isinstance(side, Team):
        return side.under(rules) if regress else side.under(rules).unshrunk()
    if (side := for_year(side)) is None or isinstance(side, League):
        return side.under(rules) if side else league
    return _tables(side)


def for_year(value: Any) -> Any:
    """The season's league if the value is a whole number, and otherwise the value itself."""
    is_year = isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer()
    return season(int(value)) if is_year else value


def _tables(side: Any) -> Table:
    if isinstance(side, League | Table):
        return side.table if isinstance(side, League) else side
    if not is_list(side):
        raise wrong_type("a side", side, "a Team, a League, a Table or a list of the last two")
    side = [instance("a side", for_year(x), League | Table, "a League") for x in side]
    if not 1 <= len(side) <= MOST_SLOTS:
        raise BaseoutError(f"a side takes 1 to {MOST_SLOTS} tables, not {len(side)}")
    return Table.stack([_tables(entry) for entry in side])
