"""How good an amateur staff is, in a game that may have no league to measure it against.

The odds ratio divides a pitcher's line by his league's. A game of amateurs often knows only the
teams' own sheets, and takes the home team's batting for its league, which is no measure of
pitching. So the average is, in this order:

- a league that was given;
- between two sheets, the mean of their batting and pitching lines;
- against an opponent with no sheet, the staff's own line. Such an opponent is described by how it
  scores, so only the choice among the pitchers matters.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from baseout.estimate.shrinkage import league_shares, recorded_counts
from baseout.model.arrays import Floats
from baseout.model.league import League
from baseout.model.players import Pitcher, as_shares
from baseout.model.teams import Team

_TRACE = 1e-9  # so that an outcome that never happened still has odds


def measured(team: Team, league: League, teams: Sequence[Team]) -> Team:
    """The team with its pitchers' lines put on the scale of the league, if they are amateurs."""
    if not (team.shares_every_inning and team.relief_usage):
        return team
    usual, sheets = league_shares(league) + _TRACE, _sheets(league, teams)
    batting = [league_shares(sheet.league) for sheet in sheets if sheet.league] or [usual]
    split = np.mean(batting, axis=0)
    own = _allowed(team, split)
    if len(sheets) == 1:
        average = own
    else:
        pitching = [_allowed(sheet, split) for sheet in sheets if sheet.shares_every_inning]
        average = np.mean([*batting, *pitching], axis=0) + _TRACE
    on_scale = as_shares(usual * own / average)
    conditions = tuple((_allowed(team, usual) / on_scale).tolist())

    def scaled(pitcher: Pitcher) -> Pitcher:
        prior = pitcher.prior and replace(pitcher.prior, shares=tuple(on_scale.tolist()))
        return replace(pitcher, conditions=conditions, prior=prior)

    return team._with_lines({p: scaled(p) for p in (*team.pitchers, *team.relief_usage.pitchers)})


def pitches_as_usual(team: Team, league: League, teams: Sequence[Team]) -> bool:
    """Whether an amateur staff is its own measure and all there, and so changes nothing."""
    if not (team.shares_every_inning and team.relief_usage) or team.starter or team.roles:
        return False
    whole = set(team.relief_usage.pitchers) == set(team.relievers)
    return whole and len(_sheets(league, teams)) == 1


def _sheets(league: League, teams: Sequence[Team]) -> list[Team]:
    """The different amateur teams, unless the game has a league that is none of theirs."""
    by_table = {id(team.league.table): team for team in teams if team.league and team.amateur}
    return list(by_table.values()) if id(league.table) in by_table else []


def _allowed(team: Team, split: Floats) -> Floats:
    """A staff's whole line. What its sheet does not record apart is divided as in `split`."""
    assert team.relief_usage is not None
    return as_shares(recorded_counts(team.relief_usage.pitchers, split).sum(axis=0)) + _TRACE
