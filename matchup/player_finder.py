"""Finding major leaguers by name or id: in a season as played, as projected, or on one morning."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.game_logs import game_log
from baseout.data.store.players import people
from baseout.data.store.register import birth_years, player_id, unbundled_names
from baseout.data.store.seasons import is_whole, latest_season, nearest_season, seasons
from baseout.estimate.seasons import season as season_league
from baseout.matchup.season_players import (
    SeasonPlayers,
    player_name,
    players_on,
    season_players,
)
from baseout.model.dates import Day, parse_day
from baseout.model.errors import BaseoutError, logger
from baseout.model.league import League
from baseout.model.players import Batter, Pitcher, PlayerT, find_name, matches, name_words
from baseout.model.teams import Team

# Someone with no record is taken for a newcomer only if he could be one. Babe Ruth is not.
_YOUNGEST, _OLDEST = 17, 45
# Until a season has had this many games, many of its players have yet to appear.
_GAMES_TO_SEE_EVERYONE = 300


@dataclass(frozen=True)
class PlayerFinder:
    """Which lines players have. `team` is the code of a team whose own players a name may mean."""

    season: int
    projected: bool = False
    date: datetime.date | None = None
    team: str = ""

    @classmethod
    def of(cls, season: int | None, projected: bool = False, date: Day | None = None) -> Self:
        """From what a user gave. The default season is the latest, or projected the coming one."""
        if date is not None:
            day = dated_day(date, season)
            return cls(day.year, True, day)
        if projected and season is None:
            season = latest_season() + 1
        return cls(season_players(season, projected).season, projected)

    @classmethod
    def of_team(cls, team: Team) -> "PlayerFinder":
        if isinstance(team.finder, cls) and team.finder.season == team.season:
            return team.finder
        return cls(team.season or latest_season(), team.projected, team.date)

    @property
    def players(self) -> SeasonPlayers:
        if self.date:
            return players_on(np.datetime64(self.date, "D"))
        return season_players(self.season, self.projected)

    @property
    def league(self) -> League:
        """The league in which these players play, unless another is asked for."""
        if self.date:
            return _league_on(self.date)
        coming = self.projected and not is_whole(self.season)
        if coming or self.season not in seasons():
            return season_league(nearest_season(self.season))
        return season_league(self.season)

    def team_of(self, name: str, lineup: Sequence[Batter]) -> Team:
        """A team of these batters, in which other names are looked up here."""
        return Team(
            name,
            tuple(lineup),
            season=self.season,
            projected=self.projected,
            date=self.date,
            finder=self,
        )

    def batters(self, ids: Sequence[str], team: str = "") -> tuple[Batter, ...]:
        return self._marked(self.players.batters(ids, team) if ids else ())

    def pitchers(self, ids: Sequence[str], team: str = "") -> tuple[Pitcher, ...]:
        return self._marked(self.players.pitchers(ids, team) if ids else ())

    def batter(self, name: str | int) -> Batter:
        return self._announced(self.batters([self._id_of(str(name), pitchers=False)])[0])

    def pitcher(self, name: str | int) -> Pitcher:
        return self._announced(self.pitchers([self._id_of(str(name), pitchers=True)])[0])

    def _marked(self, found: Iterable[PlayerT]) -> tuple[PlayerT, ...]:
        players = self.players
        return tuple(
            replace(p, newcomer=is_newcomer(players, p.id), register=player_id) for p in found
        )

    def _announced(self, player: PlayerT) -> PlayerT:
        pitches = isinstance(player, Pitcher)
        if player.id not in self.players.teams(pitches):
            role, other = ("pitcher", "position player") if pitches else ("batter", "pitcher")
            kind = "rookie" if player.newcomer else other
            logger.warning(
                "%s has no recent record as a %s, so he has a %s's line.", player.name, role, kind
            )
        return player

    def _id_of(self, name: str, pitchers: bool) -> str:
        """The one player with this id or name.

        A name means first those who are playing, then those who played lately, and only if it is
        whole, anyone else. So a surname is not made ambiguous by a player who has retired.
        """
        when = f"on {self.date}" if self.date else f"of {self.season}"
        among = f"the {'pitchers' if pitchers else 'batters'} {when}"
        teams, active = self.players.teams(pitchers), self._active(pitchers)
        recent = list(dict.fromkeys([*active, *teams]))
        found = _matching(active, name) or _matching(recent, name)
        if len(found) > 1:
            own = [id_ for id_ in teams if teams[id_] == self.team]
            found = _matching(own, name) or _matching(recent, name)
        if not found and (id_ := player_id(name)) in recent:
            return str(id_)
        if not found and self.season in seasons():  # one who is yet to make his debut in it
            found = _matching(list(season_players(self.season).teams(pitchers)), name)
        if len(found := found or self._newcomers(name, among)) == 1:
            return found[0]
        ids = found or recent
        return ids[find_name(list(map(player_name, ids)), ids, name, among)]

    def _active(self, pitchers: bool) -> list[str]:
        """Those who have played in the season so far or, early in it, in the one before."""
        if not self.projected or (is_whole(self.season) and not self.date):
            return list(season_players(self.season).teams(pitchers))
        before = list(season_players(self.season - 1).teams(pitchers))
        outlook = players_on(np.datetime64(self.date, "D")).outlook if self.date else None
        if outlook is None or outlook.log is None:
            return before
        now = list(outlook.plate_appearances(pitchers))
        return now if len(outlook.log) >= _GAMES_TO_SEE_EVERYONE else list({*now, *before})

    def _newcomers(self, name: str, among: str) -> list[str]:
        """The real players of this id or whole name, who have no record and could be playing."""
        everyone, words = _everyone(), name_words(name) - {"jr", "sr"}
        id_ = name.strip() if name.strip() in everyone else player_id(name)
        real = [id_] if id_ else []
        real = real or [k for k, own in everyone.items() if name_words(own) - {"jr", "sr"} == words]
        if len(words) < 2 and not id_:
            return []
        ages = self.season - birth_years(real)
        found = [
            k for k, age in zip(real, ages, strict=True) if not (age < _YOUNGEST or age > _OLDEST)
        ]
        # A season as it was played has no place for one who played only in others.
        found = [k for k in found if self.projected or k not in people().numbers]
        if real and not found:
            hint = ": he has no record there" if len(real) == 1 else ""
            if not self.projected and ((ages >= _YOUNGEST) & (ages <= _OLDEST)).any():
                hint += ", but may be projected"
            raise BaseoutError(f"there is no {name!r} among {among}{hint}")
        return found


def league_on(date: Day) -> League:
    """The major leagues as they were known on the morning of a day.

    It is the season before, at the level of scoring that the season's games so far suggest. Players
    who are named in a game of this league have their lines of that morning.

    Parameters
    ----------
    date : str, date or Timestamp
        A day from 2023 on, such as `"2025-07-01"`, up to the end of the coming season.

    Returns
    -------
    League
        The league, with the rules of that day's season.

    Examples
    --------
    >>> import baseout as bo
    >>> print(round(bo.run_expectancy(bo.league_on("2024-07-01")).expected_runs[0], 1))
    0.5
    """
    return _league_on(dated_day(date))


def is_newcomer(players: SeasonPlayers, id_: str) -> bool:
    """Whether he has no record either at bat or on the mound, and so has a rookie's line."""
    return not any(id_ in players.teams(pitchers) for pitchers in (False, True))


def dated_day(date: Day, season: int | None = None) -> datetime.date:
    """The day, checked to have dated lines and to lie in the season if one is given."""
    day = parse_day(date)
    if season not in (None, day.year):
        raise BaseoutError(f"the date {day} is not in the season {season}: give only the date")
    players_on(np.datetime64(day, "D"))
    return day


@store_cache(8)
def _league_on(day: datetime.date) -> League:
    players = players_on(np.datetime64(day, "D"))
    league, earlier = players.league, season_league(day.year - 1).source
    if players.outlook.log is None:
        logged = "the first" if is_whole(day.year) and game_log(day.year) else "any known"
        used = f"before {logged} game of {day.year}, so from {earlier}"
    else:
        level = league.source.removeprefix(f"{earlier}, ")
        used = f"with hitting {level} and base running from {earlier}"
    # The day comes first, or a reader takes the earlier season for all that was used.
    return replace(league, source=f"MLB as known on {day}, {used}", date=day, is_season=False)


@store_cache(1)
def _everyone() -> dict[str, str]:
    known = people()
    # A team is listed among the people, with its code for a name.
    pairs = zip(known.ids, known.names, strict=True)
    return unbundled_names() | {id_: name for id_, name in pairs if id_ != name}


def _matching(ids: list[str], name: str) -> list[str]:
    return sorted(ids[k] for k in matches(list(map(player_name, ids)), ids, name))
