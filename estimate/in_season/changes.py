"""How one morning's projections and league differ from the preseason's.

The regression says how players differ from one another. The league's level is set apart from it,
so that the starting lineups, playing whole games, score what the league has lately.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baseout.data.store.players import Kind, season_lines
from baseout.data.store.seasons import season_runs
from baseout.data.store.slopes import update_slopes
from baseout.estimate.in_season.record import Outings
from baseout.estimate.in_season.so_far import SeasonSoFar
from baseout.estimate.seasons import season
from baseout.estimate.shrinkage import league_shares
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.players import RUN_VALUES, as_shares

_RECENT_GAMES = 200
# Runs beyond those of the batting line vary by 1.9 a game from luck, and by 0.09 between seasons.
_RUNS_PRIOR_GAMES = 450
_REACHES = RUN_VALUES > 0


@dataclass(frozen=True, eq=False)
class Changes:
    """Factors are on the odds of each outcome. `player` and `team` are rows of `so_far`."""

    so_far: SeasonSoFar

    def batting(self, player: Ints, team: Ints, kind: Ints) -> Floats:
        """Each batter's factors. A pitcher at bat moves only with the league."""
        return self._own_batting(player, team, kind) * self._batting_level

    def pitching(self, player: Ints, team: Ints, real: Bools) -> tuple[Floats, Floats]:
        """Each pitcher's factors, and the change in his stamina.

        A pool or a position player is not a `real` pitcher, and moves only with his team. In a
        matchup a pitcher's odds are taken over the league's, so they move with those.
        """
        change = self._own_pitching(player, team, real)
        return np.exp(change[:, :-1]) * self._pitching_level * self.league, change[:, -1]

    @cached_property
    def league(self) -> Floats:
        """The factors on the league of the season before."""
        record, usual = self.so_far.record, league_shares(season(self._season - 1))
        shares = as_shares(usual * record.shares[self._day] / self._last_line * self._extra_runs)
        return np.asarray(shares / usual)

    @property
    def relief_platoon(self) -> Floats:
        """The factors on a bullpen, which as one pitcher has no hand."""
        return np.asarray(self.so_far.record.relief_platoon[self._day])

    @cached_property
    def bench_allowance(self) -> Floats:
        """The part of each batter's factors that stands for the substitutes in his slot."""
        recent, lines = self._recent_batting
        return as_shares(recent.pa @ lines) / as_shares(recent.turns @ lines)

    @cached_property
    def _batting_level(self) -> Floats:
        recent, lines = self._recent_batting
        balance = as_shares(recent.expected.sum(axis=0)) / as_shares(recent.turns @ lines)
        return np.asarray(self.so_far.record.level[self._day] * balance * self._extra_runs)

    @cached_property
    def _recent_batting(self) -> tuple[Outings, Floats]:
        """The latest outings, and the line that would now be expected of each."""
        recent = self.so_far.record.batting.of_games(*self._recent)
        factors = self._own_batting(recent.player, recent.team, recent.kind)
        return recent, as_shares(recent.expected * factors)

    @cached_property
    def _pitching_level(self) -> Floats:
        recent = self.so_far.record.pitching.of_games(*self._recent)
        real = ~self.so_far.position_players[recent.player]
        change = self._own_pitching(recent.player, recent.team, real)
        changed = recent.expected * np.exp(change[:, :-1])
        return as_shares(recent.expected.sum(axis=0)) / as_shares(recent.pa @ as_shares(changed))

    @cached_property
    def _extra_runs(self) -> Floats:
        """Factors for the runs that a batting line brings beyond last season, as from steals."""
        games, record = self.so_far.games, self.so_far.record
        counts, last = record.batting.of_games(0, games).seen.sum(axis=0), self._last_line
        per_pa = season_runs(self._season - 1) / self._last_counts.sum()
        # Each outcome's runs above average, and the usual runs for each out that was used up.
        values = RUN_VALUES - last @ RUN_VALUES + ~_REACHES * per_pa / (last @ ~_REACHES)
        extra = (record.log.runs[:games].sum() - counts @ values) / counts.sum()
        slope = (last * _REACHES) @ (values - last @ values)
        return np.asarray(np.exp(_REACHES * extra / slope * games / (games + _RUNS_PRIOR_GAMES)))

    def _own_batting(self, player: Ints, team: Ints, kind: Ints) -> Floats:
        terms = np.hstack([self.so_far.batting_terms[player], self.so_far.team_terms[0][team]])
        return np.asarray(np.exp(terms @ update_slopes().batting * (kind == Kind.BATTER)[:, None]))

    def _own_pitching(self, player: Ints, team: Ints, real: Bools) -> Floats:
        own = self.so_far.pitching_terms[player] * real[:, None]
        return np.hstack([own, self.so_far.team_terms[1][team]]) @ update_slopes().pitching

    @property
    def _last_counts(self) -> Floats:
        """The plate appearances of the season before, in all innings, unlike its table's."""
        return np.asarray(season_lines(self._season - 1).of_kind(Kind.PITCHER).counts.sum(axis=0))

    @cached_property
    def _last_line(self) -> Floats:
        return as_shares(self._last_counts + 1)

    @property
    def _season(self) -> int:
        return self.so_far.record.log.season

    @property
    def _day(self) -> int:
        return int(self.so_far.record.day[self.so_far.games - 1])

    @property
    def _recent(self) -> tuple[int, int]:
        return self.so_far.games - _RECENT_GAMES, self.so_far.games
