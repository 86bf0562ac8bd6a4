"""What a season has shown of each player and team by one morning, as the terms of a regression.

There are two kinds of evidence. One is how far his results, and his team's, have been from what was
expected, shrunk by how little there is of them. The other is how his manager uses him, which tells
what the manager knows. All of the season's results count alike, since weighting the latest most
made forecasts no better, but recent use counts most.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baseout.data.store.players import Kind, season_effects
from baseout.estimate.in_season.record import Outings, SeasonRecord
from baseout.estimate.player_history import player_history
from baseout.estimate.positions import regular_positions
from baseout.estimate.projection import pitch_as_position_players
from baseout.exact.groups import sums_by
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.habits import Habit
from baseout.model.players import ON_FIRST
from baseout.model.positions import POSITIONS
from baseout.model.teams import SLOTS

# All of these were chosen on 2008-2022. Half-lives are in days on which there were games.
_ROLE_HALF_LIFE, _RELIEF_HALF_LIFE = 35, 15
# How much a plate appearance of earlier seasons steadies a player against one of this season.
_EARLIER_WEIGHT = {Kind.BATTER: 0.4, Kind.PITCHER: 0.2}
_TEAM_PRIOR_PA, _PLAYER_PRIOR_PA = 2000, 300
_PRIOR_GAMES, _PRIOR_STARTS, _PRIOR_FACED = 5, 2, 30
# What each slot says of a batter's standing with his manager.
_STANDING = np.array([2, 3, 3, 3, 1, -1, -2, -3, -4]) / 4
# What a batter faced in relief counts, and what is added if the game is close, and if also late.
_RELIEF_WEIGHTS = np.array([0.3, 0.7, 2.0])
_FORGOTTEN_DAYS = 21  # after which a pitcher who has not appeared is no longer counted on


@dataclass(frozen=True, eq=False)
class SeasonSoFar:
    """The first `games` of a record, of which there must be one.

    Arrays by player have a row for each of the log's ids and a last one for anyone else. Those by
    team have a last row likewise.
    """

    record: SeasonRecord
    games: int

    @cached_property
    def batting_terms(self) -> Floats:
        """[player, term]."""
        log, weight = self.record.log, self._recency(_ROLE_HALF_LIFE)
        lineups = log.lineups[: self.games].ravel()
        starts = self._by_player(lineups, np.repeat(weight, 2 * SLOTS))
        standing = self._by_player(lineups, np.outer(np.repeat(weight, 2), _STANDING).ravel())
        played = np.bincount(
            self.record.team[: self.games].ravel(), np.repeat(weight, 2), self._teams
        )
        chances = played[self.latest_team] + _PRIOR_GAMES
        use = starts / chances, standing / (starts + _PRIOR_GAMES), _PRIOR_GAMES / chances
        return np.column_stack([self._results(self._batting, Kind.BATTER), *use])

    @cached_property
    def pitching_terms(self) -> Floats:
        """[player, term]."""
        own = self._pitching
        weight, started = self._recency(_ROLE_HALF_LIFE)[own.game], own.started > 0
        usual = np.average(own.started, weights=weight * started)
        relief, late, starting, starts, longer = (
            self._by_player(own.player, weight * values)
            for values in (
                own.pa - own.started,
                own.late,
                own.started,
                started,
                started * (own.started - usual - own.stamina) / SLOTS,
            )
        )
        faced = relief + starting + _PRIOR_FACED
        use = (
            relief / faced,
            starting / faced,
            late / (relief + _PRIOR_FACED),
            longer / (starts + _PRIOR_STARTS),
        )
        return np.column_stack([self._results(own, Kind.PITCHER), *use])

    @cached_property
    def team_terms(self) -> tuple[Floats, Floats]:
        """[team, term], at bat and in the field."""
        batting, pitching = self._batting, self._pitching
        real = pitching[~self.position_players[pitching.player]]
        terms = []
        for own in (batting, real):
            seen, expected = map(sums_by(own.team, self._teams), (own.seen, own.expected))
            terms.append(_surprise(seen, expected, _TEAM_PRIOR_PA))
        return terms[0], terms[1]

    @cached_property
    def position_players(self) -> Bools:
        """Who would pitch as a position player."""
        batting, pitching = self._batting, self._pitching
        hitting = batting.pa * (batting.kind == Kind.BATTER)
        record = (
            self._by_player(batting.player, hitting),
            self._by_player(pitching.player, pitching.pa),
            self._by_player(pitching.player, pitching.started),
        )
        return pitch_as_position_players(self.record.log.season, self._persons, np.array(record))

    @cached_property
    def latest_team(self) -> Ints:
        """The team for which each last batted or pitched, or -1."""
        both = self._batting, self._pitching
        game, player, team = (
            np.concatenate([getattr(own, name) for own in both])
            for name in ("game", "player", "team")
        )
        latest = np.full(len(self._persons), -1)
        np.maximum.at(latest, player, game * self._teams + team)
        return np.where(latest < 0, -1, latest % self._teams)

    @cached_property
    def workloads(self) -> dict[Kind, Floats]:
        """Each pitcher's recent batters faced in starts (`ROTATION`) and in relief (`BULLPEN`).

        Those in relief count for more when the game is close, and most when it is also late.
        """
        own, record = self._pitching, self.record
        day = record.day[own.game]
        latest = np.full(len(self._persons), -np.inf)
        np.maximum.at(latest, own.player, day)
        active = (latest > day[-1] - _FORGOTTEN_DAYS) & ~self.position_players
        weight = self._recency(_RELIEF_HALF_LIFE)[own.game]
        relief = np.column_stack([own.pa - own.started, own.close, own.late]) @ _RELIEF_WEIGHTS
        return {
            Kind.ROTATION: active * self._by_player(own.player, weight * (own.started + own.bulk)),
            Kind.BULLPEN: active * self._by_player(own.player, weight * relief * (own.bulk == 0)),
        }

    @cached_property
    def relief(self) -> Floats:
        """Each pitcher's recent batters faced in relief, whoever he is and whatever the score."""
        own = self._pitching
        weight = self._recency(_RELIEF_HALF_LIFE)[own.game]
        return self._by_player(own.player, weight * (own.pa - own.started))

    @cached_property
    def plate_appearances(self) -> Floats:
        """[at bat or on the mound, player]."""
        return np.array(
            [self._by_player(own.player, own.pa) for own in (self._batting, self._pitching)]
        )

    @cached_property
    def steals(self) -> Floats:
        """[caught or safe, player]."""
        game, runner, safe = self.record.log.steals
        return np.array(
            [self._by_player(runner, (game < self.games) * (safe == k) * 1.0) for k in (0, 1)]
        )

    @cached_property
    def tallies(self) -> Floats:
        """[player, times or chances, `Habit`].

        The log has no base-out states, so the league's bunts and intentional walks are shared out
        by plate appearances, and its steals by times on first.
        """
        game, player, habit, taken = self.record.log.habits
        cell, shape = player * len(Habit) + habit, (len(self._persons), len(Habit))
        times, chances = (
            np.bincount(cell, (game < self.games) * each, np.prod(shape)).reshape(shape) * 1.0
            for each in (taken, 1)
        )
        times[:, Habit.STEALS] = chances[:, Habit.STEALING] = self.steals.sum(axis=0)
        times[:, Habit.STEALING] = self.steals[1]
        on_first = self._by_player(self._batting.player, self._batting.seen @ ON_FIRST)
        # The last innings, which a table leaves out, are taken to add as much as they did before.
        earlier = player_history(self.record.log.season, Kind.BATTER).tallies.sum(axis=0) + 1
        expected = times.sum(axis=0) * earlier[1] / earlier[0]
        for frequency in range(Habit.BUNTING):
            share = on_first if frequency == Habit.STEALS else self.plate_appearances[0]
            chances[:, frequency] = expected[frequency] * share / max(share.sum(), 1)
        return np.stack([times, chances], axis=1)

    @cached_property
    def positions(self) -> Ints:
        """The bits of the positions at which each has regularly started, apart from pitcher."""
        log, width = self.record.log, len(POSITIONS) + 1
        cell = log.lineups[: self.games] * width + log.positions[: self.games]
        starts = np.bincount(cell.ravel(), minlength=len(self._persons) * width)
        return regular_positions(starts.reshape(-1, width)[:, 2:]) << 1

    @cached_property
    def _batting(self) -> Outings:
        return self.record.batting.of_games(0, self.games)

    @cached_property
    def _pitching(self) -> Outings:
        return self.record.pitching.of_games(0, self.games)

    @cached_property
    def _persons(self) -> Ints:
        return np.append(self.record.person, -1)

    @property
    def _teams(self) -> int:
        return len(self.record.teams) + 1

    def _recency(self, half_life: float) -> Floats:
        """The weight of each game."""
        day = self.record.day[: self.games]
        return np.asarray(0.5 ** ((day[-1] - day) / half_life))

    def _by_player(self, player: Ints, values: Floats) -> Floats:
        return np.asarray(np.bincount(player, values, len(self._persons)), float)

    def _results(self, own: Outings, kind: Kind) -> Floats:
        """A constant, each outcome's surprise, and how much of what is known of him is new."""
        season, players = self.record.log.season, len(self._persons)
        seen, expected = map(sums_by(own.player, players), (own.seen, own.expected))
        earlier = _EARLIER_WEIGHT[kind] * player_history(season, kind).sample[self._persons]
        strength, pa = season_effects(season - 1).strength[kind], seen.sum(axis=1)
        surprise = _surprise(seen, expected, earlier[:, None] + strength)
        return np.column_stack([np.ones(players), surprise, pa / (pa + earlier + _PLAYER_PRIOR_PA)])


def _surprise(seen: Floats, expected: Floats, prior_pa: Floats | float) -> Floats:
    """Counts [line, outcome] over what was expected, less 1, shrunk toward 0."""
    pa = seen.sum(axis=1, keepdims=True)
    return np.asarray((seen - expected) / np.maximum(expected, 1e-12) * pa / (pa + prior_pa))
