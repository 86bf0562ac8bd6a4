"""One side's tables against the other side's pitchers."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.seasons import last_season, season_share
from baseout.estimate.context import Context
from baseout.estimate.reweight import require_events, weighted
from baseout.estimate.seasons import season
from baseout.estimate.shrinkage import league_shares, player_shares
from baseout.matchup.player_finder import league_on
from baseout.matchup.staffs import RatedStaff
from baseout.matchup.tables import LineupLines, lineup_tables
from baseout.model.arrays import Floats
from baseout.model.game_spec import Offense
from baseout.model.league import League
from baseout.model.players import PA_RESULT_GROUPS, Batter, Line
from baseout.model.staff import Staff
from baseout.model.table import PickedTables, Table
from baseout.model.teams import SLOTS, Team


class Facing(NamedTuple):
    """A side in a league, and the pitchers whom it faces."""

    league: League
    batting: Team | League | Table
    staff: RatedStaff | None


def offense_of(
    tables: Table, staff: RatedStaff | None, context: Context | None, side: int
) -> Offense:
    """From `tables_against` a staff. It has one phase unless roles or context tell them apart."""
    rows, rated = (staff.rows, staff.rated) if staff else (np.zeros((1, 1), np.intp), False)
    picked = PickedTables(tables, rows)
    return Offense(context.apply(picked, side, rated) if context else picked, staff or Staff())


def tables_against(sides: Sequence[Facing]) -> list[Table]:
    """Each side's tables [row, slot], for each row of its staff's mound.

    With no staff to face there is one row, in which its batters hit as they are rated.
    """
    found = [_tables_or_lines(*side) for side in sides]
    fitted = iter(lineup_tables([own for own in found if isinstance(own, LineupLines)]))
    return [next(fitted) if isinstance(own, LineupLines) else own for own in found]


def _tables_or_lines(
    league: League, batting: Team | League | Table, staff: RatedStaff | None
) -> Table | LineupLines:
    if isinstance(batting, League):
        if staff is None:
            return batting.table[None, None]
        batting = average_team(batting)
    if isinstance(batting, Team):
        own, lineup, rest = batting.league or league, batting.lineup, batting.reserves
        batters = (*lineup, rest.batter) if rest else lineup
        if staff is None:
            lines = player_shares(own, batters)[None]
        else:
            lines = staff.mound.lines(own, batters, _between_eras(league, batting, staff))
        return LineupLines(own, lineup, lines, rest)
    tables = batting if batting.shape else batting[None]
    if staff is None:
        return tables[None]
    require_events(tables)
    # One table stands for a whole order, or each batter would count as a time through it.
    order = tables[np.zeros(SLOTS, int)] if tables.shape == (1,) else tables
    return weighted(order, PA_RESULT_GROUPS, staff.mound.mean_factors[:, None])


def average_team(league: League) -> Team:
    """Nine of a league's average batters."""
    batter = Batter("league average", Line.of(league_shares(league)), regressed=True)
    lineup = tuple(replace(batter, name=f"average batter {slot + 1}") for slot in range(SLOTS))
    dated = league.date is not None
    year = league.date.year if league.date else last_season(league)
    return Team(
        "the league's average",
        lineup,
        league=league,
        season=year,
        projected=dated,
        date=league.date,
    )


def _between_eras(league: League, batting: Team, staff: RatedStaff) -> Floats | float:
    """What makes the odds ratio divide by the two teams' own leagues, not by the game's.

    Two teams of a low-scoring season would otherwise score still less in a high-scoring league.
    """
    if batting.league or batting.era is None or staff.era is None or league.basic:
        return 1.0
    own: Floats = np.sqrt(_era_shares(batting.era) * _era_shares(staff.era))
    return league_shares(league) / own


@store_cache(256)
def _era_shares(era: int | datetime.date) -> Floats:
    """A morning's line, or a season's own unless it has too few games for that to be believed."""
    if isinstance(era, datetime.date):
        return league_shares(league_on(era))
    return league_shares(season(era, shrink=0 if season_share(era) == 1 else None))
