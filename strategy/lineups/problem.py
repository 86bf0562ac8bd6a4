"""A question about batting orders: who may bat, under what rules and limits, and against whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baseout.data.files import PathLike
from baseout.data.store.seasons import last_season
from baseout.estimate.habits import Habits, habits
from baseout.estimate.shrinkage import shrinkage_of
from baseout.exact.groups import distinct
from baseout.exact.half_inning.one_batter import runs_per_inning
from baseout.exact.lineups.rating import OrderRater
from baseout.matchup.defence import FIELDERS, Defence
from baseout.matchup.game import Game
from baseout.matchup.rosters import pitcher_for
from baseout.matchup.running import among
from baseout.matchup.tables import batter_tables, lines_against, own_tables
from baseout.model.about import About
from baseout.model.arrays import Ints
from baseout.model.checks import MOST_SEED, whole_number
from baseout.model.errors import BaseoutError
from baseout.model.habits import Habit
from baseout.model.league import League
from baseout.model.names import first_few
from baseout.model.players import Batter, Pitcher
from baseout.model.rules import Rules
from baseout.model.table import Table
from baseout.model.teams import Team
from baseout.strategy.lineups.limits import Limits
from baseout.strategy.lineups.search import RatedOrders, Search, every_order

MOST_BATTERS = 20
MOST_ENUMERATED = 9
_CANDIDATES_PER_SLOT, _USUAL_LEADERS = 3, 10
_LEAST_PLAYING_TIME = 0.1  # of the most that anyone on the team had
_MOST_CHOICES, _MOST_NAMED = 30, 5


class SearchResult(NamedTuple):
    """The orders that were rated, and whether every possible order is among them."""

    rated: RatedOrders
    exhaustive: bool


@dataclass(frozen=True, eq=False)
class LineupProblem:
    """Orders are arrays of indices into `batters`, which begin with the team's own lineup."""

    league: League
    rules: Rules
    team: Team
    batters: tuple[Batter, ...]
    limits: Limits
    against: Pitcher | None

    @classmethod
    def of(
        cls,
        league: League | None,
        team: Team,
        rules: Rules | PathLike | None = None,
        against: Pitcher | str | None = None,
        fix: Mapping[str, int] | None = None,
        max_lefties: int | None = None,
        choose: int | None = None,
        alternate: str | None = None,
    ) -> "LineupProblem":
        game = Game(league, rules, away=replace(team, starter=None, rotation=(), bullpen=None))
        team = game.teams[0] or team
        if isinstance(against, str):
            if team.amateur:
                raise BaseoutError(f"an amateur team cannot face {against!r} of the major leagues")
            against = pitcher_for(
                team, against, last_season(game.league), team.projected, game.league.date
            )
        batters, slots = team.lineup, len(team.lineup)
        if choose is not None:
            slots = whole_number("the batters to choose", choose, 1, len(team.batters))
            batters = team.lineup if len(team.lineup) > slots else team.batters
        limits = Limits.of(batters, slots, fix or {}, max_lefties, alternate)
        if len(batters) > slots:
            pitcher_bats = team.amateur or any(batter.pitcher for batter in team.lineup)
            limits = replace(limits, defence=Defence.of(batters, slots, pitcher_bats))
        return cls(game.league, game.rules, team, batters, limits, against)

    @cached_property
    def tables(self) -> Table:
        return self.tables_of(self.batters)

    def tables_of(self, batters: Sequence[Batter]) -> Table:
        return batter_tables(self.team.league or self.league, batters, self.against)

    @cached_property
    def rater(self) -> OrderRater:
        return OrderRater(self.tables.moves, self.rules)

    def tables_for(self, chosen: Ints) -> Table:
        """Every batter's table, with only the `chosen` as runners."""
        if len(chosen) == len(self.batters) or not self._speeds_differ:
            return self.tables
        league = self.team.league or self.league
        return among(league, self._own_tables, self._habits, np.sort(chosen)[None])

    def rater_for(self, chosen: Ints) -> OrderRater:
        tables = self.tables_for(chosen)
        return self.rater if tables is self.tables else OrderRater(tables.moves, self.rules)

    @cached_property
    def _habits(self) -> Habits:
        return habits(self.team.league or self.league, self.batters)

    @cached_property
    def _own_tables(self) -> Table:
        league = self.team.league or self.league
        lines = lines_against(league, self.batters, self.against)
        return own_tables(league, self._habits, np.arange(len(self.batters)), lines)

    @property
    def _speeds_differ(self) -> bool:
        return bool(self._habits.known[:, Habit.STEALS].any())

    @cached_property
    def low_playing_time(self) -> frozenset[int]:
        """Batters with too few plate appearances to be chosen, unless the user named them.

        Shrinking rates them as average, which would put a pitcher ahead of a weak regular.
        """
        pa = np.array([batter.line.pa for batter in self.batters])
        shrunk = np.array([not batter.regressed for batter in self.batters])
        least = min(_LEAST_PLAYING_TIME * (pa * shrunk).max(), np.sort(pa)[-self.limits.slots])
        named = {*self.limits.fixed.values(), *range(len(self.team.lineup) * self.team.ordered)}
        low = {*np.flatnonzero(shrunk & (pa < least)).tolist()} - {
            *named,
            *self._needed_to_alternate,
        }
        if defence := self.limits.defence:
            most_played = sorted(low, key=lambda at: -pa[at])
            low -= {*defence.completed({*range(len(pa))} - low, most_played)}
        return frozenset(low)

    @property
    def _needed_to_alternate(self) -> list[int]:
        most_played = sorted(self.limits.minority, key=lambda at: -self.batters[at].line.pa)
        return most_played[: self.limits.slots // 2]

    @cached_property
    def candidates(self) -> Ints:
        """The batters to search, best first: the best, and the best whom a limit may call for."""
        slots = self.limits.slots
        ranked = np.argsort(-runs_per_inning(self.tables.moves), kind="stable").tolist()
        ranked = [batter for batter in ranked if batter not in self.low_playing_time]
        others = [batter for batter in ranked if batter not in self.limits.lefties]
        kept = {
            *self.limits.fixed.values(),
            *ranked[: _CANDIDATES_PER_SLOT * slots],
            *others[:slots],
            *[batter for batter in ranked if batter in self.limits.minority][:slots],
            *[batter for batter in ranked if batter not in self.limits.minority][:slots],
        }
        if defence := self.limits.defence:
            for able in defence.can_play.T:
                kept.update([batter for batter in ranked if able[batter]][:_CANDIDATES_PER_SLOT])
            kept.update(defence.completed(kept, ranked))
        return np.array([batter for batter in ranked if batter in kept])

    def solved(self, leaders: int, threads: int | None, seed: int = 0) -> SearchResult:
        """All orders, where there are few enough, or else those that a search tries."""
        whole_number("seed", seed, 0, MOST_SEED)
        if (slots := self.limits.slots) > MOST_BATTERS:
            raise BaseoutError(
                f"{self.team.name} has {slots} batters, but an order is found for at most "
                f"{MOST_BATTERS}: name today's with --players, or the others with --absent, "
                "or let lineup --choose 9 pick the best"
            )
        if len(self.batters) == slots <= MOST_ENUMERATED:
            rated = every_order(self.rater, range(slots), self.limits, threads)
            return SearchResult(self._require_any(rated), exhaustive=True)
        search = Search(self.rater, self.candidates, self.limits, threads)
        rated = self._require_any(search.run(leaders, seed))
        if len(self.batters) > slots and self._speeds_differ:
            rated = self._with_own_runners(rated)
        if slots <= MOST_ENUMERATED:
            best = rated.top(1)[0][0]
            chosen = every_order(self.rater_for(best), best.tolist(), self.limits, threads)
            rated = RatedOrders.merged([rated, chosen])
        return SearchResult(rated, exhaustive=False)

    def _with_own_runners(self, rated: RatedOrders) -> RatedOrders:
        """The orders of the leading choices of batters, rated again with only them as runners."""
        first, choice = distinct(*np.sort(rated.cycles, axis=1).T)
        best = np.full(len(first), -np.inf)
        np.fmax.at(best, choice, np.fmax.reduce(rated.runs, axis=1))
        parts = []
        for own in np.argsort(-best, kind="stable")[: min(np.isfinite(best).sum(), _MOST_CHOICES)]:
            cycles = rated.cycles[choice == own]
            runs = self.rater_for(cycles[0]).rotations(cycles)
            parts.append(RatedOrders.within(self.limits, cycles, runs))
        return RatedOrders.merged(parts)

    def best(self, threads: int | None = None, seed: int = 0) -> Ints:
        """The order that comes first in `best_orders`, with its usual length of list."""
        order: Ints = self.solved(_USUAL_LEADERS, threads, seed).rated.top(1)[0][0]
        return order

    def runs(self, order: Ints) -> float:
        return float(self.rater_for(order).rotations(order[None])[0, 0])

    def in_order(self, order: Ints) -> Team:
        return self.team.with_lineup([self.batters[batter] for batter in order])

    def names(self, orders: Ints) -> list[list[str]]:
        """The batters' names for `orders` [order, slot]."""
        names: list[list[str]] = np.array([b.name for b in self.batters], object)[orders].tolist()
        return names

    def about(self, found: SearchResult | None = None) -> About:
        own = self.team.league or self.league
        notes = [f"{self.against.name} pitches throughout"] if self.against else []
        if passed_over := len(self.low_playing_time):
            notes.append(f"{passed_over} of the roster batted too seldom to be chosen")
        if self._speeds_differ:
            notes.append("runners have the lineup's average speed, whatever the order")
        if found:
            notes += self._defence_notes(found.rated.top(1)[0][0])
            count = f"{found.rated.count:,} orders"
            if self.limits.restricts:
                count += " within the limits"
            notes.append(
                f"all {count} were rated exactly"
                if found.exhaustive
                else f"this is a search: {count} were rated exactly, and a better one may exist"
            )
        data = own.about.data if self.team.league else f"{own.about.data}; {self.team.label}"
        shrinkage = shrinkage_of(own, [*self.batters, *filter(None, [self.against])])
        return About(data, self.rules.name, "neutral", shrinkage, "; ".join(notes))

    def _defence_notes(self, best: Ints) -> list[str]:
        if not (defence := self.limits.defence):
            unknown = len(self.batters) > len(best) >= len(FIELDERS)
            return ["no fielding positions are known, so they are not considered"] * unknown
        placed = {name: self.batters[k].name for name, k in defence.assigned(best).items()}
        notes = ["the best can field " + ", ".join(f"{at} {who}" for at, who in placed.items())]
        if empty := [name for name in defence.positions if name not in placed]:
            notes.append(f"nobody is left who is known to play {' or '.join(empty)}")
        if unplaced := [
            self.batters[k].name for k in self.candidates if not self.batters[k].positions
        ]:
            notes.append(f"no position is known for {first_few(unplaced, _MOST_NAMED)}")
        return notes

    def _require_any(self, rated: RatedOrders) -> RatedOrders:
        if not rated.count and self.limits.defence:
            raise BaseoutError(
                "no choice of these batters fills the positions in the field within the other "
                "limits: fix fewer of them, or name the batters to use"
            )
        if not rated.count and self.limits.minority:
            raise BaseoutError(
                "no order of these batters alternates within the other limits; with one batter "
                "over, the larger group bats first and last"
            )
        if not rated.count:
            raise BaseoutError(
                f"no order of these batters keeps left-handers to {self.limits.max_lefties} in a "
                f"row{' with those fixed slots' if self.limits.fixed else ''} "
                "(the first batter follows the last)"
            )
        return rated
