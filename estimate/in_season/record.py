"""A season's plate appearances, each held against what the preseason projections expected of it.

What is expected of a plate appearance allows for the batter, the pitcher and his fielders, their
hands, the park, the time through the order, and the league's level up to that day. Nothing from a
later day enters it, so the rows of the first games are the same however the season went on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.game_logs import GameLog
from baseout.data.store.players import Kind, Lines, season_effects, season_parks
from baseout.estimate.in_season.preseason import batting_kinds, persons, preseason_lines
from baseout.estimate.pitcher_use import starters_turns
from baseout.estimate.projection import fielding_traits
from baseout.estimate.seasons import season
from baseout.estimate.shrinkage import league_shares
from baseout.exact.groups import distinct, sums_by
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.game_spec import CLOSE
from baseout.model.players import PA_RESULTS, as_shares
from baseout.model.staff import BULLPEN
from baseout.model.teams import SLOTS

# The league's level starts from the season before, and weighs recent days most. Both amounts were
# chosen on each next day's results in 2004-2022.
_LEVEL_HALF_LIFE_DAYS, _LEVEL_PRIOR_PA = 20, 3000
_LATE_INNING = 7


@dataclass(frozen=True, eq=False)
class Outings:
    """Parallel arrays with one entry for each player in each game, in order of game.

    `player` indexes the log's ids and `team` the record's teams, and `kind` and `stamina` are as
    projected. `seen` and `expected` are [outing, outcome]. Of the `pa`, `started` had a starter on
    the mound, `close` a reliever with the game close, and `late` one with a late lead or tie.
    `bulk` had the reliever who does a starter's job behind an opener. For a starting batter,
    `turns` is how often his slot came up.
    """

    game: Ints
    player: Ints
    team: Ints
    kind: Ints
    stamina: Floats
    seen: Floats
    expected: Floats
    pa: Floats
    started: Floats
    close: Floats
    late: Floats
    bulk: Floats
    turns: Floats

    def __getitem__(self, index: slice | Bools) -> "Outings":
        return Outings(*(column[index] for column in vars(self).values()))

    def of_games(self, first: int, end: int) -> "Outings":
        return self[slice(*np.searchsorted(self.game, [first, end]))]


@dataclass(frozen=True, eq=False)
class SeasonRecord:
    """A log, with what follows from it.

    `person` is that of each of its ids, `team` [game, side] indexes `teams`, and `day` numbers the
    days on which there were games. After each day, `shares` [day, outcome] is the league's line,
    `level` its odds over those that the projections expected, and `relief_platoon` the mean factor
    that relievers have had from being chosen for their hands.
    """

    log: GameLog
    person: Ints
    teams: list[str]
    team: Ints
    day: Ints
    batting: Outings
    pitching: Outings
    shares: Floats
    level: Floats
    relief_platoon: Floats


class _Turns(NamedTuple):
    """Each outing's game, side and player, and the outing that each plate appearance is `of`."""

    game: Ints
    side: Ints
    player: Ints
    of: Ints


@store_cache(4)
def season_record(log: GameLog) -> SeasonRecord:
    batted, person = log.appearances, persons(log.ids.tolist())
    teams, team = np.unique(log.teams, return_inverse=True)
    dates, day = np.unique(log.date, return_inverse=True)
    at_bat = _turns(batted.game, batted.side, batted.batter)
    on_mound = _turns(batted.game, 1 - batted.side, batted.pitcher)
    batters, pitchers = _batters(log, person, team, at_bat), _pitchers(log, person, on_mound)

    effects, parks = season_effects(log.season - 1), season_parks(log.season - 1)
    usual = league_shares(season(log.season - 1))
    park = np.array([parks.get(own, np.ones_like(usual)) for own in log.park.tolist()])
    matchup = batters.hand[at_bat.of], pitchers.hand[on_mound.of], batted.stage
    odds = (effects.platoon[:, :, None] * effects.stage)[matchup]
    odds *= as_shares(batters.counts)[at_bat.of]
    odds *= (as_shares(pitchers.counts) * park[on_mound.game] / usual)[on_mound.of]
    seen, expected = np.eye(len(PA_RESULTS))[batted.outcome], as_shares(odds)

    # Later days have no weight.
    ago = np.subtract.outer(dates, dates).astype(float)
    weight = np.tril(0.5 ** (ago.clip(min=0) / _LEVEL_HALF_LIFE_DAYS))
    by_day, prior = sums_by(day[batted.game], len(dates)), weight[:, :1] * _LEVEL_PRIOR_PA * usual
    happened, foreseen = (weight @ by_day(counts) + prior for counts in (seen, expected))
    level = happened / foreseen
    expected = as_shares(expected * level[day[batted.game]])

    relief, lead = batted.stage == BULLPEN, batted.lead
    close = relief & (np.abs(lead) <= -CLOSE[0])
    late = close & (lead <= CLOSE[1]) & (batted.inning >= _LATE_INNING)
    bulk = relief & starters_turns(batted)
    marks = np.column_stack([np.ones(len(batted)), ~relief, close, late, bulk, _slot_turns(log)])

    def outings(own: _Turns, lines: Lines) -> Outings:
        add = sums_by(own.of)
        who = own.game, own.player, team[own.game, own.side], lines.kind, lines.stamina
        return Outings(*who, add(seen), add(expected), *add(marks).T.copy())

    batting, pitching = outings(at_bat, batters), outings(on_mound, pitchers)
    platoon = effects.platoon[matchup[:2]][relief]
    by_day = sums_by(day[batted.game[relief]], len(dates))
    relieved = weight @ by_day(np.column_stack([platoon, np.ones(len(platoon))])) + 1
    league = as_shares(happened), level, relieved[:, :-1] / relieved[:, -1:]
    return SeasonRecord(log, person, teams.tolist(), team, day, batting, pitching, *league)


def _turns(game: Ints, side: Ints, player: Ints) -> _Turns:
    first, outing = distinct(game, side, player)
    return _Turns(game[first], side[first], player[first], outing)


def _slot_turns(log: GameLog) -> Ints:
    """For each of a side's first nine plate appearances, its slot's in the game; 0 for the rest."""
    first, side = distinct(log.appearances.game, log.appearances.side)
    number = np.arange(len(side)) - first[side]
    return np.asarray((number < SLOTS) * -((number - np.bincount(side)[side]) // SLOTS))


def _batters(log: GameLog, person: Ints, team: Ints, turns: _Turns) -> Lines:
    """Each outing's projection, which is the same in all of a batter's games for a team."""
    game, side, player, _ = turns
    kind = batting_kinds(log.season, person[player], player == log.starters[game, side])
    first, alike = distinct(kind, team[game, side], player)
    named = log.ids[player[first]].tolist(), log.teams[game, side][first].tolist()
    fielding = fielding_traits(log.season, person[:1])  # which batters do not use
    return preseason_lines(log.season, kind[first], *named, fielding)[alike]


def _pitchers(log: GameLog, person: Ints, turns: _Turns) -> Lines:
    """Each outing's projection, with that game's starting lineup behind him."""
    game, side, player, _ = turns
    starts = log.lineups == log.starters[..., None]
    fielders = batting_kinds(log.season, person[log.lineups], starts) == Kind.BATTER
    fielders |= ~fielders.any(axis=-1, keepdims=True)
    traits = fielding_traits(log.season, person)[log.lineups]
    fielding = (traits * as_shares(fielders * 1.0)[..., None]).sum(axis=2)
    named = log.ids[player].tolist(), log.teams[game, side].tolist()
    kind = np.full(len(game), Kind.PITCHER)
    return preseason_lines(log.season, kind, *named, fielding[game, side])
