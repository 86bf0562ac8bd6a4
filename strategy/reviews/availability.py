"""Who was on a team's bench and in its bullpen for a real game, and who was rested.

A feed lists the roster. Elsewhere it is those who have played for the team lately, by the store's
log and the plays at hand. Rest always comes from the games of the days before.

A reliever also rests if he pitched on both of the last two days. With no games nearby, the roster
is the season's.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from baseout.data.plays.rows import codes, home_bats, texts
from baseout.data.plays.substitutes import HITTER, PITCHER, Reserve
from baseout.data.store.caching import store_cache
from baseout.data.store.game_logs import game_log
from baseout.data.store.players import Kind, people, season_lines
from baseout.data.store.seasons import nearest_season, seasons
from baseout.matchup.player_finder import PlayerFinder
from baseout.matchup.squads import find_club
from baseout.model.errors import BaseoutError
from baseout.model.events import Event
from baseout.model.teams import OPENER_BATTERS
from baseout.strategy.reviews.player_resolver import PlayerResolver

# A player is on the roster if he was in one of the team's last games, within this many days.
_RECENT_GAMES, _RECENT_DAYS = 7, 14
_JOB_DAYS = 30  # an outing further away than this says nothing of whether he starts
_OUTINGS, _REGULARS_TURNS = 3, 3
_FEWEST_GAMES = 3  # with fewer behind it, the games just ahead show the roster too
# A pitcher is resting if he faced this many batters one, two or three days ago.
_TIRING = (7, 10, 14)

FROM_FEED, FROM_GAMES, FROM_SEASON, FROM_NOTHING = (
    "the feed's rosters",
    "the team's nearest games",
    "the season's rosters, where no nearby games are known",
    "the game alone, where no roster is known",
)


class Outing(NamedTuple):
    """A player's day. `faced` is 0 if he did not pitch."""

    day: int
    team: str
    batted: int
    faced: int
    started: bool


@dataclass(frozen=True)
class Roster:
    """By id: the `hitters`, the relievers who are `rested` or `tired`, and how that is known."""

    hitters: Sequence[str]
    rested: Sequence[str]
    tired: Sequence[str]
    source: str


class RecentGames:
    """The outings around a span of `days` of one season, which count from 1970.

    They come from the store's log and, for the days that it lacks, from some plays.
    """

    def __init__(
        self, year: int, days: tuple[int, int], plays: pd.DataFrame, resolver: PlayerResolver
    ) -> None:
        self._year, span = year, (days[0] - _JOB_DAYS, days[1] + _JOB_DAYS)
        logged = _logged_outings(year)
        logged = logged[logged["day"].between(*span)]
        day = pd.Series(plays["date"].to_numpy("M8[D]").astype(int), plays.index)
        own = _played_outings(plays[day.between(*span) & (plays["date"].dt.year == year)], resolver)
        keys = ["day", "team"]
        own = own[~own.set_index(keys).index.isin(logged.set_index(keys).index)]
        both = pd.concat([logged, own]).groupby(["day", "team", "player"], as_index=False).sum()
        self._outings: dict[str, list[Outing]] = defaultdict(list)
        self._players: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for day, team, player, batted, faced, started in both.to_numpy().tolist():
            self._outings[player].append(Outing(day, team, batted, faced, started > 0))
            self._players[team][day].append(player)

    def roster(
        self, team: str, day: int, listed: Sequence[Reserve], resolver: PlayerResolver
    ) -> Roster:
        """`day` counts from 1970, and `listed` is the team's part of a feed's `reserves`."""
        if listed:
            hitters, pitchers = (
                [*resolver.ids([r.id for r in listed if r.role == role], role == PITCHER).values()]
                for role in (HITTER, PITCHER)
            )
            source = FROM_FEED
        elif days := self._near(team, day):
            seen = dict.fromkeys(player for own in days for player in self._players[team][own])
            here = [player for player in seen if self._nearest(player, day).team == team]
            lately = {p: [o for o in self._outings[p] if o.day in days] for p in here}
            # A position player who has pitched is still a hitter.
            hitters = [p for p in here if any(o.batted and not o.faced for o in lately[p])]
            pitchers, source = [p for p in here if p not in hitters], FROM_GAMES
            hitters = [p for p in hitters if not _seems_hurt(lately[p], days, day)]
        else:
            hitters, pitchers = self._of_the_season(team, resolver)
            source = FROM_SEASON if hitters else FROM_NOTHING
        relievers = [player for player in pitchers if not self._is_starter(player, day)]
        tired = [player for player in relievers if self._is_tired(player, day)]
        return Roster(hitters, [p for p in relievers if p not in tired], tired, source)

    def _near(self, team: str, day: int) -> list[int]:
        days = [own for own in self._players.get(team, ()) if 0 < abs(own - day) <= _RECENT_DAYS]
        before = [own for own in days if own < day][-_RECENT_GAMES:]
        near = before if len(before) >= _FEWEST_GAMES else days[:_RECENT_GAMES]
        return near if len(near) >= _FEWEST_GAMES else []

    def _before(self, player: str, day: int) -> list[Outing]:
        own = self._outings.get(player, [])
        return own[: bisect_left(own, day, key=lambda outing: outing.day)]

    def _nearest(self, player: str, day: int) -> Outing:
        before = [o for o in self._before(player, day) if o.day >= day - _RECENT_DAYS]
        return before[-1] if before else next(o for o in self._outings[player] if o.day > day)

    def _is_starter(self, player: str, day: int) -> bool:
        """By his nearest outings, which for an opener are all short, or else by his season."""
        own = self._outings.get(player, ())
        pitched = [o for o in own if o.faced and 0 < abs(o.day - day) <= _JOB_DAYS]
        if nearest := [o for o in pitched if o.day < day][::-1][:_OUTINGS] or pitched[:1]:
            return nearest[0].started and any(o.faced > OPENER_BATTERS for o in nearest)
        lines = season_lines(nearest_season(self._year)).of_kind(Kind.PITCHER)
        his = lines.person == people().numbers.get(player, -1)
        return bool(2 * lines.started[his].sum() > lines.pa[his].sum())

    def _is_tired(self, player: str, day: int) -> bool:
        faced = {day - outing.day: outing.faced for outing in self._before(player, day)[-3:]}
        twice_running = faced.get(1) and faced.get(2)
        long = (faced.get(ago, 0) >= batters for ago, batters in enumerate(_TIRING, 1))
        return bool(twice_running) or any(long)

    def _of_the_season(self, team: str, resolver: PlayerResolver) -> tuple[list[str], list[str]]:
        players = resolver.players
        if team and self._year == players.season and self._year in seasons():
            date = None if players.date is None else players.date.astype(object)
            with suppress(BaseoutError):
                squad = find_club(team, PlayerFinder(players.season, players.projected, date)).squad
                return [*filter(None, squad.lineup), *squad.bench], list(squad.relievers)
        return [], []


def _seems_hurt(outings: Sequence[Outing], days: Sequence[int], day: int) -> bool:
    """Whether a regular missed the last game. If he is out of the lineup again, he cannot play."""
    regular = 2 * sum(outing.batted >= _REGULARS_TURNS for outing in outings) >= len(days)
    return regular and days[-1] < day and outings[-1].day < days[-1]


@store_cache(2)
def _logged_outings(year: int) -> pd.DataFrame:
    if (log := game_log(year)) is None:
        return _outings(*np.zeros((4, 2, 0), int))
    batted = log.appearances
    sides, players = np.array([batted.side, 1 - batted.side]), [batted.batter, batted.pitcher]
    day = np.tile(log.date[batted.game].astype("M8[D]").astype(int), (2, 1))
    started = log.starters[batted.game, sides] == players
    names, teams = np.unique(log.teams, return_inverse=True)
    found = _outings(day, teams[batted.game, sides], np.array(players), started)
    return found.assign(team=names[found["team"]], player=log.ids[found["player"]])


def _played_outings(plays: pd.DataFrame, resolver: PlayerResolver) -> pd.DataFrame:
    plays = plays[(codes(plays, "event") < Event.STEAL) & plays["level"].isna()]
    away, home, at_home = texts(plays, "away_team"), texts(plays, "home_team"), home_bats(plays)
    teams = np.array([np.where(at_home, home, away), np.where(at_home, away, home)])
    players = np.array([texts(plays, "batter"), texts(plays, "pitcher")])
    first = pd.Series(players[1]).groupby([codes(plays, "game"), at_home]).transform("first")
    day = np.tile(plays["date"].to_numpy("M8[D]").astype(int), (2, 1))
    found = _outings(day, teams, players, players == first.to_numpy())
    ids: dict[str, str] = {}
    for pitchers in (False, True):
        ids |= resolver.ids(filter(None, pd.unique(players[int(pitchers)])), pitchers)
    team = found["team"].map(cache(resolver.team_code))
    return found.assign(team=team, player=found["player"].map(ids))[team != ""].dropna()


def _outings(
    day: np.ndarray, team: np.ndarray, player: np.ndarray, started: np.ndarray
) -> pd.DataFrame:
    """Each player's days, from arrays [the batter or the pitcher, plate appearance]."""
    pitches = np.repeat([0, 1], day.shape[1])
    frame = pd.DataFrame({"day": day.ravel(), "team": team.ravel(), "player": player.ravel()})
    frame = frame.assign(batted=1 - pitches, faced=pitches, started=started.ravel() * pitches)
    return frame.groupby(["day", "team", "player"], as_index=False).sum()
