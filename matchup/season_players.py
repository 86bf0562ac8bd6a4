"""A season's major leaguers by id: as they played, as projected, or as known on one morning."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.game_logs import game_log
from baseout.data.store.players import (
    BATTING_KINDS,
    Kind,
    Lines,
    kind_counts,
    people,
    season_effects,
    season_lines,
    season_parks,
    season_rosters,
)
from baseout.data.store.register import unbundled_names
from baseout.data.store.seasons import (
    added_seasons,
    is_whole,
    latest_season,
    name_seasons,
    season_span,
    seasons,
    seasons_before,
)
from baseout.data.store.staffs import season_work
from baseout.data.team_codes import code_in
from baseout.estimate.in_season.outlook import Outlook, Wanted
from baseout.estimate.in_season.preseason import batting_kinds, persons
from baseout.estimate.pitcher_use import filled_bullpen, main_relievers, recent_work, relief_usage
from baseout.estimate.player_history import HISTORY_SEASONS, player_history
from baseout.estimate.position_players import position_player_factors, position_players
from baseout.estimate.projection import is_projectable, require_projectable, rookie_lines
from baseout.estimate.seasons import season as season_league
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.habits import Habit, HabitRecord
from baseout.model.league import League
from baseout.model.players import BATS, THROWS, Batter, ByPAResult, Line, Pitcher, Prior, as_shares
from baseout.model.positions import position_bits, positions_named
from baseout.model.teams import ROTATION_SIZE, Team

_POOL_NAMES: dict[int, str] = {Kind.ROTATION: "starters", Kind.BULLPEN: "bullpen"}
_HITTERS = (Kind.BATTER, Kind.PITCHER_BATTING)


class SeasonPlayers(ABC):
    """Players are asked for by our id, and teams by Retrosheet's code.

    Anyone without a record gets a rookie's line. `team` is the one that the players play for, by
    default each one's latest, and `fielders` are those behind a pitcher, by default the team's
    usual ones. Only projections depend on these two.
    """

    season: int
    date: np.datetime64 | None = None
    projected = False

    @property
    @abstractmethod
    def league(self) -> League:
        """The league that the lines belong to."""

    @abstractmethod
    def teams(self, pitchers: bool) -> Mapping[str, str]:
        """By id, the team of each batter, or of each pitcher, who has a record."""

    @abstractmethod
    def park(self, park: str) -> ByPAResult | None:
        """The factors of the park with this id of Retrosheet's, if they are known."""

    def batters(self, ids: Sequence[str], team: str = "", pitching: str = "") -> list[Batter]:
        """`pitching` is the id of the team's pitcher, whose turn at bat tells what he is."""
        kind = np.where(self._bats_as_pitcher(ids, pitching), Kind.PITCHER_BATTING, Kind.BATTER)
        lines = self._lines(kind, ids, team, ())
        return [self._batter(lines, row, id_) for row, id_ in enumerate(ids)]

    def pitchers(
        self, ids: Sequence[str], team: str = "", fielders: Sequence[str] = ()
    ) -> list[Pitcher]:
        lines = self._lines(np.full(len(ids), Kind.PITCHER), ids, team, fielders)
        return [self._pitcher(lines, row, id_) for row, id_ in enumerate(ids)]

    def pool(self, kind: Kind, team: str, fielders: Sequence[str] = ()) -> Pitcher:
        """A team's `ROTATION` or its `BULLPEN`, as one pitcher."""
        return self._pitcher(self._lines(np.array([kind]), [team], team, fielders), 0, team)

    def work(self, team: str) -> Mapping[str, Floats]:
        """By id, how a team uses its pitchers: their work in each role, then their starts."""
        work = season_work(self.season).get(team, {})
        fielders = {people().ids[person] for person in position_players(self.season)}
        return {id_: own for id_, own in work.items() if id_ not in fielders}

    def with_bullpen(self, team: Team, code: str, fielders: Sequence[str] = ()) -> Team:
        """A team with the relievers of the club with this code, in their roles."""
        work, pool = self.work(code), self.pool(Kind.BULLPEN, code, fielders)
        relievers = tuple(self.pitchers(main_relievers(work), code, fielders) if work else ())
        usage = relief_usage(relievers, work, pool)
        return replace(team, relievers=relievers, bullpen=pool, relief_usage=usage)

    def pitcher_at_bat(self) -> Batter:
        """The league's pitchers as one batter."""
        counts = np.sum([kind_counts(year)[Kind.PITCHER_BATTING] for year in self._years], axis=0)
        lines = [season_lines(year).of_kind(Kind.PITCHER_BATTING) for year in self._years]
        bunts, pa = np.sum([(own.sacrifices.sum(), own.pa.sum()) for own in lines], axis=0)
        line = Line.of(counts, bunts / max(pa, 1) * counts.sum())
        record = self.record(Kind.PITCHER_BATTING, np.zeros(0))
        return Batter(
            "Pitcher", line, regressed=True, pitcher=True, record=record, positions=("P",)
        )

    @property
    @abstractmethod
    def _years(self) -> list[int]:
        """The whole seasons that the lines come from."""

    @abstractmethod
    def _lines(self, kind: Ints, ids: Sequence[str], team: str, fielders: Sequence[str]) -> Lines:
        """A line for each id, which for a pool is its team's code."""

    @abstractmethod
    def _bats_as_pitcher(self, ids: Sequence[str], pitching: str) -> Sequence[bool]: ...

    def _prior(self, lines: Lines, row: int, id_: str) -> Prior | None:
        """What a line is shrunk toward, or None if it is an estimate already."""
        return None

    @property
    def _bench_allowance(self) -> ByPAResult | None:
        return None

    @abstractmethod
    def _all_tallies(self, kind: Kind) -> Floats:
        """The sum of the `Lines.tallies` of all position players, or of all pitchers at bat."""

    def record(self, kind: int, tallies: Floats) -> HabitRecord:
        """A pitcher has the record of all pitchers, since he bats too seldom to show his own."""
        times, chances = (
            self._pitchers_tallies if kind == Kind.PITCHER_BATTING else tallies
        ).tolist()
        return HabitRecord(tuple(times), tuple(chances), self._usual)

    @cached_property
    def _pitchers_tallies(self) -> Floats:
        return self._all_tallies(Kind.PITCHER_BATTING)

    @cached_property
    def _usual(self) -> tuple[float, ...]:
        """One time is added, in one chance or for a rate of success in two."""
        times, chances = self._all_tallies(Kind.BATTER) + 1
        return tuple((times / (chances + (np.arange(len(Habit)) >= Habit.BUNTING))).tolist())

    def _batter(self, lines: Lines, row: int, id_: str) -> Batter:
        prior, kind = self._prior(lines, row, id_), int(lines.kind[row])
        pitches = kind == Kind.PITCHER_BATTING
        return Batter(
            player_name(id_),
            Line.of(lines.counts[row].tolist(), lines.sacrifices[row]),
            id=id_,
            regressed=prior is None,
            projected=self.projected,
            prior=prior,
            conditions=tuple(lines.conditions[row].tolist()),
            major_leaguer=True,
            bats=(*BATS, None)[lines.hand[row]],
            pitcher=pitches,
            steals=float(lines.steals[row]),
            caught=float(lines.caught[row]),
            record=self.record(kind, lines.tallies[row]),
            positions=("P",) if pitches else positions_named(int(lines.positions[row])),
            bench_allowance=self._bench_allowance,
        )

    def _pitcher(self, lines: Lines, row: int, id_: str) -> Pitcher:
        line, pool = Line.of(lines.counts[row].tolist()), _POOL_NAMES.get(int(lines.kind[row]))
        prior = self._prior(lines, row, id_)
        return Pitcher(
            f"{id_} {pool}" if pool else player_name(id_),
            line,
            id="" if pool else id_,
            regressed=prior is None,
            projected=self.projected,
            prior=prior,
            conditions=tuple(lines.conditions[row].tolist()),
            major_leaguer=True,
            throws=(*THROWS, None)[lines.hand[row]],
            starting=min(float(lines.started[row] / line.pa), 1.0),
            pooled=bool(pool),
            stamina=float(lines.stamina[row]),
        )


@dataclass(frozen=True, eq=False)
class PlayersAsPlayed(SeasonPlayers):
    """Each has his line of the whole season, shrunk toward the mean of his kind."""

    season: int

    @property
    def league(self) -> League:
        return season_league(self.season)

    def teams(self, pitchers: bool) -> Mapping[str, str]:
        return _teams_of(self.season, pitchers)

    def park(self, park: str) -> ByPAResult | None:
        return season_parks(self.season).get(park)

    @property
    def _years(self) -> list[int]:
        return [self.season]

    @cached_property
    def _rows(self) -> dict[tuple[int, str], int]:
        lines, ids = season_lines(self.season), people().ids
        keys = zip(lines.kind.tolist(), (ids[k] for k in lines.person.tolist()), strict=True)
        return {key: row for row, key in enumerate(keys)}

    @cached_property
    def _priors(self) -> list[Prior]:
        totals, strength = kind_counts(self.season), season_effects(self.season).strength
        return [
            Prior(tuple(own.tolist()), tuple(as_shares(total).tolist()) if total.any() else None)
            for own, total in zip(strength, totals, strict=True)
        ]

    def _lines(self, kind: Ints, ids: Sequence[str], team: str, fielders: Sequence[str]) -> Lines:
        keys = zip(kind.tolist(), ids, strict=True)
        rows = np.array([self._rows.get(key, -1) for key in keys], np.intp)
        lines = season_lines(self.season)[rows]
        if (unknown := rows < 0).any():
            _fill(lines, unknown, rookie_lines(self.season, kind[unknown]))
        if self.season in added_seasons() and is_projectable(self.season):
            # Some sources name no fielders, and then a player keeps his earlier positions.
            earlier = player_history(self.season, Kind.BATTER).positions[persons(ids)]
            lines.positions[:] |= np.where(lines.positions & ~position_bits(["DH"]), 0, earlier)
        if self._earlier_tallies is not None:
            lines.tallies[:] += self._earlier_tallies[persons(ids)]
        return lines

    def _all_tallies(self, kind: Kind) -> Floats:
        lines = season_lines(self.season)
        tallies: Floats = lines.tallies[lines.kind == kind].sum(axis=0)
        if kind == Kind.BATTER and self._earlier_tallies is not None:
            tallies += self._earlier_tallies.sum(axis=0)
        return tallies

    @cached_property
    def _earlier_tallies(self) -> Floats | None:
        """By person, for part of a season, which is too short to show that a batter never bunts."""
        if is_whole(self.season) or not is_projectable(self.season):
            return None
        return player_history(self.season, Kind.BATTER).tallies

    def _bats_as_pitcher(self, ids: Sequence[str], pitching: str) -> Sequence[bool]:
        rows = self._rows
        return [
            (Kind.BATTER, id_) not in rows
            and (
                id_ == pitching
                or bool({(Kind.PITCHER_BATTING, id_), (Kind.PITCHER, id_)} & rows.keys())
            )
            for id_ in ids
        ]

    def _prior(self, lines: Lines, row: int, id_: str) -> Prior | None:
        kind = int(lines.kind[row])
        prior = self._priors[kind] if (kind, id_) in self._rows else None
        if prior and kind == Kind.PITCHER and lines.person[row] in position_players(self.season):
            shares = as_shares(position_player_factors(self.season) * np.array(prior.shares))
            return Prior(prior.strength, tuple(shares.tolist()))
        return prior


@dataclass(frozen=True, eq=False)
class ProjectedPlayers(SeasonPlayers):
    """Each is projected from the three seasons before, and on a `date` from the season so far."""

    season: int
    outlook: Outlook
    date: np.datetime64 | None = None
    projected = True

    @property
    def league(self) -> League:
        return self.outlook.league

    def teams(self, pitchers: bool) -> Mapping[str, str]:
        return self._teams[pitchers]

    def park(self, park: str) -> ByPAResult | None:
        return season_parks(self.season - 1).get(park)

    def work(self, team: str) -> Mapping[str, Floats]:
        """That of its last few weeks, or before its first game that which ended the last season.

        In its first games, last season's relievers make up the number until its own have been seen.
        """
        outlook = self.outlook
        active = outlook.staff(Kind.BULLPEN, team) | outlook.staff(Kind.ROTATION, team)
        work = {id_: self._recent_work[id_] for id_ in active}
        if work and outlook.log and (outlook.log.teams == team).sum() >= ROTATION_SIZE:
            return work
        ended = _final_work(team, self.season - 1)
        ended = {id_: own for id_, own in ended.items() if outlook.teams.get(id_, team) == team}
        return filled_bullpen(work, ended) if work else ended

    def pool(self, kind: Kind, team: str, fielders: Sequence[str] = ()) -> Pitcher:
        return self._pitcher(self.outlook.pool(kind, team, fielders), 0, team)

    def expect(self, teams: Iterable[tuple[str, Sequence[str], str]]) -> None:
        """Project at once all who will play for some teams: each a code, a lineup and a starter."""
        wanted = []
        for code, lineup, starter in teams:
            slots = list(zip(lineup, self._bats_as_pitcher(lineup, starter), strict=True))
            fielders = tuple(id_ for id_, pitcher in slots if not pitcher)
            staff = (
                starter,
                *self.outlook.staff(Kind.BULLPEN, code),
                *main_relievers(self.work(code)),
            )
            wanted += [
                Wanted(Kind.PITCHER_BATTING if p else Kind.BATTER, id_, code) for id_, p in slots
            ]
            wanted += [Wanted(Kind.PITCHER, id_, code, fielders) for id_ in staff]
            wanted.append(Wanted(Kind.BULLPEN, code, code, fielders))
        self.outlook.project_ahead(wanted)

    @property
    def _years(self) -> list[int]:
        return [y for y in seasons_before(self.season) if y >= self.season - HISTORY_SEASONS]

    @property
    def _bench_allowance(self) -> ByPAResult | None:
        return self.outlook.bench_allowance

    @cached_property
    def _recent_work(self) -> dict[str, Floats]:
        assert self.outlook.whole_log and self.outlook.log
        return recent_work(self.outlook.whole_log, len(self.outlook.log))

    @cached_property
    def _teams(self) -> list[dict[str, str]]:
        teams: list[dict[str, str]] = [{}, {}]
        for pitchers, known in enumerate(teams):
            for year in self._years:
                known |= _teams_of(year, bool(pitchers))
            named = {*known, *self.outlook.plate_appearances(bool(pitchers))}
            known |= {id_: team for id_, team in self.outlook.teams.items() if id_ in named}
        return teams

    def _lines(self, kind: Ints, ids: Sequence[str], team: str, fielders: Sequence[str]) -> Lines:
        keys = zip(ids, kind.tolist(), strict=True)
        teams = [team or self._team_of(id_, own) for id_, own in keys]
        return self.outlook.lines(kind, ids, teams, fielders)

    def _all_tallies(self, kind: Kind) -> Floats:
        earlier = player_history(self.season, kind).tallies.sum(axis=0)
        return np.asarray(earlier + (kind == Kind.BATTER) * self.outlook.tallies)

    def _team_of(self, id_: str, kind: int) -> str:
        """With no date, a whole season says whom he played for in it."""
        pitchers = kind not in BATTING_KINDS
        played = self.date is None and is_whole(self.season)
        listed = _teams_of(self.season, pitchers) if played else {}
        return listed.get(id_) or self.teams(pitchers).get(id_, "")

    def _bats_as_pitcher(self, ids: Sequence[str], pitching: str) -> Sequence[bool]:
        kinds = batting_kinds(self.season, persons(ids), np.array(ids) == pitching)
        return [kind == Kind.PITCHER_BATTING for kind in kinds.tolist()]


def season_players(
    season: int | None = None, projected: bool = False, date: np.datetime64 | None = None
) -> SeasonPlayers:
    """A season's players, by default the latest's, or if they are projected the coming one's."""
    if date is not None:
        return players_on(date)
    if not projected:
        return _as_played(season_span(season)[0])
    season = latest_season() + 1 if season is None else season
    require_projectable(season)
    return _projected(season)


def has_dated_lines(year: int) -> bool:
    """Whether `players_on` takes a season's days: it has a game log, or has yet to be played."""
    return is_projectable(year) and (year not in seasons() or game_log(year) is not None)


@store_cache(8)
def players_on(date: np.datetime64) -> ProjectedPlayers:
    """The players as they were known on the morning of a day."""
    year = date.astype(object).year
    if not has_dated_lines(year):
        covered = name_seasons(
            y for y in range(seasons()[0], seasons()[-1] + 2) if has_dated_lines(y)
        )
        raise BaseoutError(
            f"what was known on each day is kept for {covered}, not for {year}: "
            + (
                "standings and a day's games need a date in those years, as a bundled season "
                f"cannot be added again. For one game or team, give --season {year} and no date"
                if year in seasons()
                else "`baseout seasons add` adds a season, and a projection needs the two before it"
            )
        )
    return ProjectedPlayers(year, Outlook(year, game_log(year), date), date)


def player_name(id_: str) -> str:
    """A player's name, or his id if no name is known."""
    person = (known := people()).numbers.get(id_)
    return unbundled_names().get(id_, id_ or "newcomer") if person is None else known.names[person]


@store_cache(64)
def _final_work(team: str, year: int) -> dict[str, Floats]:
    """That of the starters and the relievers with whom a team ended a season."""
    code, ids, person = code_in(team, year) or team, people().ids, season_lines(year).person
    final = (roster for roster in season_rosters(year, final=True) if roster.code == code)
    staff = (ids[person[row]] for roster in final for row in (*roster.rotation, *roster.relievers))
    work = season_work(year, final=True).get(code, {})
    return {id_: work[id_] for id_ in staff if id_ in work}


def _fill(lines: Lines, rows: Bools, others: Lines) -> None:
    for field in fields(lines):
        getattr(lines, field.name)[rows] = getattr(others, field.name)


@store_cache(8)
def _projected(season: int) -> ProjectedPlayers:
    return ProjectedPlayers(season, Outlook(season))


@store_cache(8)
def _as_played(season: int) -> PlayersAsPlayed:
    return PlayersAsPlayed(season)


@store_cache(16)
def _teams_of(season: int, pitchers: bool) -> dict[str, str]:
    lines, ids = (
        season_lines(season).of_kind(*([Kind.PITCHER] if pitchers else _HITTERS)),
        people().ids,
    )
    return {ids[person]: ids[team] for person, team in zip(lines.person, lines.team, strict=True)}
