"""A team's pitchers as factors on the odds of each outcome, for each phase and stage of a game.

A role is a mixture: each batter meets one of its relievers, drawn by their shares. So are the
starts of a team whose starter has not been chosen. The engines therefore need no state beyond the
phase, and take a staff of any size at the cost of one pitcher for each role.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.seasons import last_season
from baseout.estimate.hooks import season_hook
from baseout.estimate.shrinkage import league_shares
from baseout.matchup.tables import matchup_lines, pitcher_factors, times_through
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.game_spec import ROLE_OF_PHASE
from baseout.model.hook import Hook
from baseout.model.league import League
from baseout.model.players import PA_RESULTS, Batter, ByPAResult, Line, Pitcher, as_shares
from baseout.model.roles import START_BATTERS, Shares, Usage
from baseout.model.staff import BULLPEN, Staff
from baseout.model.teams import Team

# With no plate appearances of his own, a player is shrunk all the way to the league.
AVERAGE_PITCHER = Pitcher("league average", Line.of(np.zeros(len(PA_RESULTS))))
# Long relief ends early at this many batters or runs, which also keeps the game's states few.
_LONG_RELIEF_BATTERS, _LONG_RELIEF_RUNS = 32, 10


@dataclass(frozen=True, eq=False)
class Mound:
    """Rows of mixtures [row, pitcher] of some pitchers, who have `factors` [pitcher, outcome]."""

    pitchers: tuple[Pitcher, ...]
    factors: Floats
    mixtures: Floats

    @classmethod
    def joined(cls, mounds: Sequence["Mound"]) -> "Mound":
        """One with the rows of all, in order."""
        ends = np.cumsum([(0, 0), *(mound.mixtures.shape for mound in mounds)], axis=0)
        mixtures = np.zeros(ends[-1])
        for mound, start, end in zip(mounds, ends, ends[1:], strict=False):
            mixtures[start[0] : end[0], start[1] : end[1]] = mound.mixtures
        pitchers = tuple(pitcher for mound in mounds for pitcher in mound.pitchers)
        return cls(pitchers, np.vstack([mound.factors for mound in mounds]), mixtures)

    def __len__(self) -> int:
        return len(self.mixtures)

    @property
    def mean_factors(self) -> Floats:
        """[row, outcome], for batters whose lines and hands are not known."""
        return self.mixtures @ self.factors

    def scaled(self, factors: Floats | ByPAResult | None) -> "Mound":
        return self if factors is None else replace(self, factors=self.factors * factors)

    def lines(self, league: League, batters: Sequence[Batter], odds: Floats | float = 1) -> Floats:
        """Each batter's chances [row, batter, outcome], with all `odds` scaled further."""
        each = as_shares(matchup_lines(league, batters, self.factors * odds, self.pitchers))
        return (self.mixtures @ each.reshape(len(each), -1)).reshape(len(self), *each.shape[1:])


@dataclass(frozen=True, eq=False, kw_only=True)
class RatedStaff(Staff):
    """A staff, with the row of its `mound` that pitches in each [phase, stage], park and all.

    `rated` [stage] is whether relievers with lines of their own pitch it. `era` is the season or
    date whose league the lines were made in, if they are bundled.
    """

    mound: Mound
    rows: Ints
    rated: Bools
    era: int | datetime.date | None


def staff_of(
    league: League,
    team: Team | None,
    park: ByPAResult | None,
    innings: int,
    used: Sequence[Pitcher] = (),
) -> RatedStaff:
    """A team's starter if it has one, and then its bullpen, without any who have been `used`."""
    bullpen = _bullpen(league, team, park, used)
    if team is None or team.starter is None:
        return bullpen
    usage, rotation = team.start_usage, None
    if team.starter.pooled and usage and usage.pool in (None, team.starter):
        rotation = team.starts
    start = _mound(league, rotation or team.starter, starts=True).scaled(park)
    turns = [start.scaled(factors) for factors in times_through(league)]
    hook = season_hook(last_season(league), team.starter.stamina, innings)
    return replace(_before(bullpen, team.starter, turns, hook, rated=False), rotation=rotation)


def relieved(
    league: League,
    team: Team | None,
    reliever: Pitcher,
    park: ByPAResult | None,
    inning: int,
    used: Sequence[Pitcher] = (),
) -> RatedStaff:
    """A reliever who finishes this inning, and then the rest of a team's bullpen."""
    bullpen = _bullpen(league, team, park, (*used, reliever))
    own = _in_relief(league, reliever, bullpen, park)
    return _before(bullpen, reliever, [own], Hook.end_of_inning(inning), rated=True)


def relieved_through(
    league: League, team: Team | None, long_men: Shares, park: ByPAResult | None, inning: int
) -> RatedStaff:
    """Relievers who share the batters until an inning ends, and then the rest of the bullpen."""
    bullpen = _bullpen(league, team, park, long_men.pitchers)
    each = Mound.joined([_in_relief(league, p, bullpen, park) for p in long_men.pitchers])
    own = replace(each, mixtures=long_men.shares)
    hook = Hook(np.zeros((2, inning, _LONG_RELIEF_BATTERS, _LONG_RELIEF_RUNS)))
    return _before(bullpen, long_men.pitchers[0], [own], hook, rated=True)


def _in_relief(
    league: League, reliever: Pitcher, bullpen: RatedStaff, park: ByPAResult | None
) -> Mound:
    own = _mound(league, reliever, starts=False).scaled(park)
    if bullpen.relief and (usage := bullpen.relief.usage) and usage.has(reliever):
        return own.scaled(_team_effect(league, usage, starts=False))
    return own


def _bullpen(
    league: League, team: Team | None, park: ByPAResult | None, used: Sequence[Pitcher]
) -> RatedStaff:
    """A team's relievers, or else its relief as one pitcher, or else the league's."""
    relief = None if team is None else team.relief_after(used) if used else team.relief
    pool = (team and team.bullpen) or AVERAGE_PITCHER
    return RatedStaff(
        pitchers=(pool,),
        relief=relief,
        mound=_mound(league, relief or pool, starts=False).scaled(park),
        rows=ROLE_OF_PHASE[:, None] if relief else np.array([[BULLPEN]]),
        rated=np.array([bool(relief) or pool is not AVERAGE_PITCHER]),
        era=team.era if team else None,
    )


def _before(
    bullpen: RatedStaff, pitcher: Pitcher, turns: Sequence[Mound], hook: Hook, rated: bool
) -> RatedStaff:
    """A pitcher with a stage for each of his `turns` through the order, ahead of a bullpen."""
    stages = np.tile(len(bullpen.mound) + np.arange(len(turns)), (len(bullpen.rows), 1))
    return replace(
        bullpen,
        hook=hook,
        pitchers=(*bullpen.pitchers, *[pitcher] * len(turns)),
        mound=Mound.joined([bullpen.mound, *turns]),
        rows=np.hstack([bullpen.rows, stages]),
        rated=np.append(bullpen.rated, [rated] * len(turns)),
    )


def _mound(league: League, who: Shares | Pitcher, starts: bool) -> Mound:
    if isinstance(who, Pitcher):
        return Mound((who,), pitcher_factors(league, [who], starts), np.ones((1, 1)))
    shares = _of_batters(who.shares, who.pitchers, starts)
    mound = Mound(who.pitchers, pitcher_factors(league, who.pitchers, starts), shares)
    return mound.scaled(_team_effect(league, who.usage, starts) if who.usage else None)


def _of_batters(work: Floats, pitchers: Sequence[Pitcher], starts: bool) -> Floats:
    """Shares of the batters faced. A start counts for more if the pitcher lasts longer."""
    length = np.maximum([START_BATTERS + pitcher.stamina for pitcher in pitchers], 1.0)
    return as_shares(work * length if starts else work)


@store_cache(256)
def _team_effect(league: League, usage: Usage, starts: bool) -> Floats:
    """The odds by which a group's pooled line differs from the mixture of its pitchers' own.

    Shrinking each pitcher alone loses what they have in common, such as their fielders. With this
    put back, the group in its usual shares pitches as its pooled line says.
    """
    assert usage.pool is not None
    factors = pitcher_factors(league, [usage.pool, *usage.pitchers], starts)
    lines = as_shares(league_shares(league) * factors)
    mixed = _of_batters(usage.work.sum(axis=0), usage.pitchers, starts) @ lines[1:]
    effect: Floats = np.divide(lines[0], mixed, out=np.ones_like(mixed), where=mixed > 0)
    return effect
