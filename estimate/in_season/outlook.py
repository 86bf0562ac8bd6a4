"""What was known of a season's players and league on one morning, or before it began."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from baseout.data.store.game_logs import GameLog
from baseout.data.store.players import BATTING_KINDS, Kind, Lines, season_effects
from baseout.data.store.seasons import is_whole
from baseout.estimate.in_season.changes import Changes
from baseout.estimate.in_season.preseason import (
    last_seasons_fielding,
    persons,
    pool_level,
    preseason_lines,
    relief_matchups,
    role_level,
)
from baseout.estimate.in_season.record import season_record
from baseout.estimate.in_season.so_far import SeasonSoFar
from baseout.estimate.projection import fielding_traits, pitch_as_position_players
from baseout.estimate.reweight import reweight
from baseout.estimate.seasons import season
from baseout.estimate.shrinkage import league_shares, neutralised
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.habits import Habit
from baseout.model.league import League, altered
from baseout.model.players import PA_RESULT_GROUPS, ByPAResult, as_shares
from baseout.model.rules import season_rules
from baseout.model.staff import BULLPEN

# A staff's own projection counts as this many batters faced, beside its pitchers' recent ones.
_POOL_PA = 60
_RECENT_GAMES = 10


class Wanted(NamedTuple):
    """One line, as `Outlook.lines` is asked for it."""

    kind: int
    id: str
    team: str
    fielders: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Outlook:
    """Of `whole_log`, only the games before `day` are used. With none, it is the preseason's."""

    season: int
    whole_log: GameLog | None = None
    day: np.datetime64 | None = None
    _ahead: list[tuple[dict[Wanted, int], Lines]] = field(default_factory=list, init=False)

    @cached_property
    def log(self) -> GameLog | None:
        """The games so far, if there are any."""
        known = self.whole_log and self.day is not None and self.whole_log.before(self.day)
        return known or None

    @cached_property
    def league(self) -> League:
        """The season before, at this one's level so far."""
        league, rules = season(self.season - 1), season_rules(self.season)
        if self.log is None:
            return league if league.rules == rules else replace(league, rules=rules)
        games = f"{len(self.log):,} game{'s' * (len(self.log) != 1)}"
        shares = league_shares(league) * self._changes.league
        return altered(
            league,
            reweight(league.table, PA_RESULT_GROUPS, shares),
            f"at the level of {self.season}'s {games} through {self.log.date[-1]}",
            unsmoothed=league.unsmoothed and reweight(league.unsmoothed, PA_RESULT_GROUPS, shares),
            totals=None,
            followed=None,
            rules=rules,
        )

    @cached_property
    def teams(self) -> dict[str, str]:
        """By id, the team for which each player last batted or pitched this season."""
        if self.log is None:
            return {}
        latest = zip(self._rows, self._so_far.latest_team.tolist(), strict=False)
        return {id_: self._so_far.record.teams[team] for id_, team in latest if team >= 0}

    def plate_appearances(self, pitching: bool) -> dict[str, int]:
        """By id, those of everyone who has batted, or pitched, this season."""
        counts = self._so_far.plate_appearances[int(pitching)].tolist() if self.log else []
        return {id_: int(pa) for id_, pa in zip(self._rows, counts, strict=False) if pa}

    @cached_property
    def tallies(self) -> Floats:
        """The sum of all batters' `Lines.tallies` in the games so far."""
        return self._so_far.tallies.sum(axis=0) if self.log else np.zeros((2, len(Habit)))

    @cached_property
    def bench_allowance(self) -> ByPAResult | None:
        """As `Batter` has it."""
        return tuple(self._changes.bench_allowance.tolist()) if self.log else None

    def staff(self, kind: Kind, team: str) -> dict[str, float]:
        """By id, the recent workload of each of a team's `ROTATION` or `BULLPEN`, largest first."""
        return self._staffs[kind].get(team, {}) if self.log else {}

    @cached_property
    def _staffs(self) -> dict[Kind, dict[str, dict[str, float]]]:
        so_far, staffs = self._so_far, {}
        for kind, work in so_far.workloads.items():
            rows = np.flatnonzero(work)
            rows = rows[np.argsort(-work[rows], kind="stable")]
            own: dict[str, dict[str, float]] = {}
            for id_, batters in zip(
                so_far.record.log.ids[rows].tolist(), work[rows].tolist(), strict=True
            ):
                own.setdefault(self.teams[id_], {})[id_] = batters
            staffs[kind] = own
        return staffs

    def lines(
        self, kind: Ints, ids: Sequence[str], teams: Sequence[str], fielders: Sequence[str]
    ) -> Lines:
        """The projections of players, or of pools, whose id is their team's code.

        Pitchers have these `fielders` behind them, or if there are none their teams' usual ones.
        """
        behind = tuple(fielders)
        wanted = [Wanted(*own, behind) for own in zip(kind.tolist(), ids, teams, strict=True)]
        for rows, lines in self._ahead:
            with suppress(KeyError):
                return lines[np.array([rows[own] for own in wanted], np.intp)]
        return self._projected(wanted)

    def project_ahead(self, wanted: Iterable[Wanted]) -> None:
        """Work out lines that will be asked for, since many together cost little more than one."""
        rows = {own: row for row, own in enumerate(dict.fromkeys(wanted))}
        self._ahead.append((rows, self._projected(list(rows))))

    def _projected(self, wanted: Sequence[Wanted]) -> Lines:
        @cache
        def traits(team: str, fielders: tuple[str, ...]) -> Floats:
            if not fielders:
                return self._usual_fielding(team)
            return np.asarray(fielding_traits(self.season, persons(fielders)).mean(axis=0))

        kind = np.array([own.kind for own in wanted], np.intp)
        ids, teams = [own.id for own in wanted], [own.team for own in wanted]
        unused = last_seasons_fielding(self.season, "")  # by batters
        rows = [
            unused if kind in BATTING_KINDS else traits("" if fielders else team, fielders)
            for kind, _, team, fielders in wanted
        ]
        fielding = np.array(rows or unused)
        mopping = self._mopping(ids)
        # With no day, the games of a season in progress play no part.
        earlier = self.day is None and not is_whole(self.season)
        lines = preseason_lines(self.season, kind, ids, teams, fielding, mopping, earlier)
        if self.log:
            return self._updated(lines, ids, teams, mopping)
        level = role_level(self.season, lines.person) ** (kind == Kind.PITCHER)[:, None]
        return replace(lines, counts=neutralised(lines.counts, 1 / level))

    def pool(self, kind: Kind, team: str, fielders: Sequence[str]) -> Lines:
        """One line for a team's `ROTATION` or `BULLPEN`, from those who are in it now."""
        work = self.staff(kind, team)
        kinds = np.array([kind, *[Kind.PITCHER] * len(work)])
        lines = self.lines(kinds, [team, *work], [team] * len(kinds), fielders)
        weights = as_shares(np.array([_POOL_PA, *work.values()]))
        pool, shares = lines[:1], as_shares(lines.counts)
        if not (self.log or fielders):
            shares = as_shares(shares * pool_level(self.season, kind))
        if not self.log and kind == Kind.BULLPEN:
            # As a line in relief, it does not depend on the edge in the league where it plays.
            edge = season_effects(self.season - 1).stage[BULLPEN]
            shares = as_shares(shares * edge * (relief_matchups(self.season) if fielders else 1))
            pool = replace(pool, started=np.zeros(1))
        if work and kind == Kind.BULLPEN:
            shares[1:] *= self._all_relief
            shares = as_shares(shares * self._changes.relief_platoon)
        stamina = weights[None] @ lines.stamina if kind == Kind.ROTATION else pool.stamina
        return replace(pool, counts=pool.pa[:, None] * (weights @ shares), stamina=stamina)

    @cached_property
    def _all_relief(self) -> Floats:
        """The odds of all the league's relief, over those of the relievers who count most.

        Bullpens differ by their best relievers, but together they must allow the league's runs.
        """
        so_far, rows = self._so_far, np.flatnonzero(self._so_far.relief)
        ids = so_far.record.log.ids[rows].tolist()
        teams = [so_far.record.teams[team] for team in so_far.latest_team[rows]]
        shares = as_shares(self.lines(np.full(len(ids), Kind.PITCHER), ids, teams, ids).counts)
        everyone, best = (
            own[rows] @ shares for own in (so_far.relief, so_far.workloads[Kind.BULLPEN])
        )
        return as_shares(everyone) / as_shares(best)

    def _updated(
        self, lines: Lines, ids: Sequence[str], teams: Sequence[str], mopping: Bools
    ) -> Lines:
        so_far = self._so_far
        player = np.array([self._rows.get(id_, -1) for id_ in ids], np.intp)
        team = np.array([self._team_rows.get(code, -1) for code in teams], np.intp)
        bats, pitches = np.isin(lines.kind, BATTING_KINDS), lines.kind == Kind.PITCHER
        pitching, stamina = self._changes.pitching(player, team, pitches & ~mopping)
        factors = np.where(bats[:, None], self._changes.batting(player, team, lines.kind), pitching)
        played = np.where(bats, *so_far.plate_appearances[:, player])
        counts = as_shares(lines.counts * factors) * (lines.pa + played)[:, None]
        return replace(
            lines,
            counts=counts,
            started=counts.sum(axis=1),
            stamina=lines.stamina + pitches * stamina,
            caught=lines.caught + bats * so_far.steals[0, player],
            steals=lines.steals + bats * so_far.steals[1, player],
            tallies=lines.tallies + bats[:, None, None] * so_far.tallies[player],
            positions=lines.positions | bats * so_far.positions[player],
        )

    def _mopping(self, ids: Sequence[str]) -> Bools:
        """Who would pitch as a position player."""
        before = pitch_as_position_players(self.season, persons(ids))
        if self.log is None:
            return before
        player = np.array([self._rows.get(id_, -1) for id_ in ids], np.intp)
        return np.where(player < 0, before, self._so_far.position_players[player])

    def _usual_fielding(self, team: str) -> Floats:
        lineups = self.log.lineups[self.log.teams == team][-_RECENT_GAMES:] if self.log else ()
        if self.log is None or not len(lineups):
            return last_seasons_fielding(self.season, team)
        starters = self.log.starters[self.log.teams == team][-_RECENT_GAMES:, None]
        fielders = self.log.ids[np.asarray(lineups)[lineups != starters]].tolist()
        traits: Floats = fielding_traits(self.season, persons(fielders)).mean(axis=0)
        return traits

    @cached_property
    def _so_far(self) -> SeasonSoFar:
        assert self.whole_log and self.log
        return SeasonSoFar(season_record(self.whole_log), len(self.log))

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Each id's index in the log."""
        return {id_: row for row, id_ in enumerate(self.log.ids.tolist() if self.log else ())}

    @cached_property
    def _team_rows(self) -> dict[str, int]:
        return {code: row for row, code in enumerate(self._so_far.record.teams)}

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._so_far)
