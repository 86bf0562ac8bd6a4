"""The options that are legal in a situation, with their outcomes and success rates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from baseout.data.store.seasons import last_season
from baseout.estimate.habits import USUAL, Habits, habits, with_odds
from baseout.matchup.game import Game
from baseout.model.arrays import Bools, Floats
from baseout.model.basic import advance
from baseout.model.checks import choice, number
from baseout.model.errors import BaseoutError
from baseout.model.events import Event, Tactic
from baseout.model.habits import Habit, HabitRecord
from baseout.model.league import League
from baseout.model.options import (
    BUNT_HIT,
    BUNTS,
    GAMBLES,
    INTENTIONAL_WALK,
    LEGAL_BASES,
    PRICED_GAMBLES,
    SACRIFICE,
    SQUEEZE,
    STEAL_HOME,
    STEAL_SECOND,
    STEALS,
    SWING_AWAY,
    MoveDistribution,
    Option,
    state_after,
)
from baseout.model.players import Batter
from baseout.model.states import BASES, BATTED, LIVE, RUNNERS, RUNNING, outs_and_bases
from baseout.model.table import Table
from baseout.strategy.decisions.bunts import ASSUMED_ATTEMPTS, amateur_bunt, plain_bunt, real_bunt
from baseout.strategy.decisions.steals import (
    lead_runner,
    plain_steal,
    sent_with_the_pitch,
    steal_record,
)
from baseout.strategy.decisions.untried import tried_shares

Rates = Mapping[str, float] | None

# Round major-league rates for a model with no bunts or steals, counted as a small sample. A plain
# sacrifice always works, since the hits and errors of real attempts about offset their failures.
_ASSUMED_RATES = {SACRIFICE: 1.0, SQUEEZE: 0.6} | dict.fromkeys(STEALS, 0.65) | {STEAL_SECOND: 0.75}


@dataclass(frozen=True, eq=False)
class OptionSet:
    """The options while one side bats. `known` marks the states from which the model has plays."""

    league: League
    lineup: tuple[Batter, ...]  # empty where the batters have no names
    amateur: bool
    rates: Mapping[str, float]
    known: Bools

    def options(self, state: int, slot: int) -> tuple[Option, ...]:
        """The legal bunts and steals and the walk, taking the previous batters as the runners."""
        if not self.lineup:
            return self.options_with(state, None, ())
        batter, *runners = (
            self.lineup[(slot - back) % len(self.lineup)] for back in range(RUNNERS[state] + 1)
        )
        return self.options_with(state, batter, runners)

    def options_with(
        self, state: int, batter: Batter | None, runners: Sequence[Batter | None]
    ) -> tuple[Option, ...]:
        """The same for a given batter, and given runners from first base to third."""
        legal = [name for name in _legal(state) if name in BUNTS or self.league.steals]
        gambles = (
            self._bunt(name, state, batter) if name in BUNTS else self._steal(name, state, runners)
            for name in legal
        )
        return self._playable((*map(self._with_given_rate, gambles), intentional_walk(state)))

    def priced_with(
        self, state: int, batter: Batter | None, runners: Sequence[Batter | None]
    ) -> tuple[Option, ...]:
        """The same for a single play, in which a runner may also steal home."""
        options = self.options_with(state, batter, runners)
        if self.league.steals and BASES[outs_and_bases(state)[1]] in LEGAL_BASES[STEAL_HOME]:
            options += self._playable((self._with_given_rate(_steal_of_home(state)),))
        return tuple(sorted(options, key=lambda option: option.side == "fielding"))

    def _playable(self, options: tuple[Option, ...]) -> tuple[Option, ...]:
        if self.known.all():
            return options
        return tuple(o for o in options if not o.possible[:, :LIVE][:, ~self.known].any())

    def _bunt(self, name: str, state: int, batter: Batter | None) -> Option:
        if self.amateur:
            return amateur_bunt(name, state, self.rates.get(name), self.rates.get(BUNT_HIT))
        if not self._has_bunts:
            return self._unrecorded(plain_bunt(name, state), "bunts")
        bunt = real_bunt(self.league, name, state, batter is not None and batter.pitcher)
        if batter is None or batter.pitcher:
            return replace(bunt, habit=None if batter else 1.0)
        own = self._habits(batter)
        rate = with_odds(bunt.success_rate or 0.0, float(own.factors[0, Habit.BUNTING]))
        assumed = bunt.assumed
        if own.known[0, Habit.BUNTING]:
            assumed += ", allowing for the batter's shrunk record"
        habit = self._frequency(batter, Habit.SACRIFICES)
        return replace(bunt, success_rate=rate, assumed=assumed, habit=habit)

    def _steal(self, name: str, state: int, runners: Sequence[Batter | None]) -> Option:
        steal, record = plain_steal(name, state), steal_record(self.league)
        # Amateurs get a rate only from their own steals, never from a major-league table.
        their_own = self.league.amateur and self.lineup_has_steals
        if not record.exists or (self.amateur and not their_own):
            return self._unrecorded(steal, "steals")
        runner = runners[lead_runner(name, state)] if runners else None
        _, bases = outs_and_bases(state)
        if runner is None or (not self.lineup_has_steals and runner in self.lineup):
            runner, rate = None, record.rate(bases)
            assumed = "runners steal at the rate of those who went"
        else:
            factors, _, samples = (each[0].tolist() for each in self._habits(runner))
            rate = record.runner_rate(bases, factors[Habit.STEALING], samples[Habit.STEALING])
            tries = runner.steals + runner.caught
            assumed = f"{runner.name} runs, {runner.steals:.0f} for {tries:.0f} in steals, shrunk"
        sent = BASES[bases].startswith("1") and not self.amateur
        full_count_rate = sent_with_the_pitch(rate.chance) if sent else None
        habit = self._frequency(runner, Habit.STEALS) if runner else 1.0
        if name != STEAL_SECOND and not self.amateur:
            rate = record.sent_to_third(rate, habit if runner else USUAL)
        return replace(
            steal,
            success_rate=rate.chance,
            attempts=rate.attempts,
            assumed=assumed,
            full_count_rate=full_count_rate,
            habit=None if self.amateur else habit,
        )

    def _habits(self, player: Batter) -> Habits:
        """One who has no steals in a lineup that has some is taken never to run."""
        if (own := self._known_habits.get(player)) is None:
            counted = HabitRecord.of_counts(steals=player.steals, caught=player.caught)
            recorded = replace(player, record=player.record or counted)
            own = self._known_habits[player] = habits(self.league, [recorded])
        return own

    def _frequency(self, player: Batter, habit: Habit) -> float:
        """Over that of the position players of his own time."""
        usual = player.record and player.record.usual[habit]
        return float(self._habits(player).factors[0, habit] / (usual or 1.0))

    @cached_property
    def _known_habits(self) -> dict[Batter, Habits]:
        return {}

    @cached_property
    def tried(self) -> Floats:
        """The share of their chances in which managers bunt and steal, by `SPOT_SHAPE`."""
        return tried_shares(last_season(self.league))

    def _unrecorded(self, plain: Option, plays: str) -> Option:
        if self.amateur:
            return replace(plain, assumed=f"{plays} plainly succeed or fail")
        assumed = f"the model has no {plays}, so they plainly succeed or fail"
        if plain.name in self.rates:
            return replace(plain, assumed=assumed)
        rate = _ASSUMED_RATES[plain.name]
        assumed += f"; {plain.name} is taken to work {rate:.0%} of the time"
        return replace(plain, success_rate=rate, attempts=ASSUMED_ATTEMPTS, assumed=assumed)

    def _with_given_rate(self, gamble: Option) -> Option:
        if gamble.name not in self.rates:
            return gamble
        assumed = gamble.assumed if gamble.name in BUNTS else ""
        rate = self.rates[gamble.name]
        return replace(
            gamble,
            success_rate=rate,
            full_count_rate=None,
            rate_given=True,
            assumed=assumed,
            habit=None,
        )

    @cached_property
    def lineup_has_steals(self) -> bool:
        """Whether any batter tried a steal. If none did, the source is taken to omit them."""
        return any(batter.steals + batter.caught for batter in self.lineup)

    @cached_property
    def _has_bunts(self) -> bool:
        return bool((self.league.table.transitions.tactic == Tactic.BUNT).any())


def option_set(game: Game, side: int, success: Rates = None) -> OptionSet:
    """The options while `side` bats. `success` overrides the rates of bunts and steals by name."""
    if not isinstance(success, Mapping | None):
        raise BaseoutError(f"success maps options to their rates, and cannot be {success!r}")
    rates = {
        choice("an option with a success rate", name, (*PRICED_GAMBLES, BUNT_HIT)): number(
            name, rate, most=1
        )
        for name, rate in (success or {}).items()
    }
    team = game.teams[side]
    league, lineup = (team.league or game.league, team.lineup) if team else (game.league, ())
    amateur = league.amateur or game.league.amateur or game.rules.amateur
    if BUNT_HIT in rates and not (amateur or any(each and each.amateur for each in game.teams)):
        raise BaseoutError(
            f"{BUNT_HIT} is for amateurs: major-league bunts have the hits of real attempts"
        )
    if low := [name for name in BUNTS if rates.get(name, 1) < rates.get(BUNT_HIT, 0)]:
        raise BaseoutError(f"{BUNT_HIT} cannot exceed {low[0]}, whose rate includes the hits")
    return OptionSet(league, lineup, amateur, rates, game.sides[side].tables.known)


def swing_away(table: Table, state: int) -> Option:
    assumed = "" if table.has_events else "swinging away keeps the table's unmarked tactics"
    return Option(
        SWING_AWAY, MoveDistribution(without_tactics(table).moves[:, state]), assumed=assumed
    )


def without_tactics(tables: Table) -> Table:
    """The tables without their bunts, steals and intentional walks."""
    return tables.scaled(~removable(tables, tables.transitions.tactic != Tactic.NONE))


def removable(tables: Table, unwanted: Bools) -> Bools:
    """The unwanted transitions whose states keep a plate appearance without them."""
    plays = tables.transitions
    left = plays.state_sums(tables.probability * (~unwanted & (plays.kind != RUNNING))) > 0
    return np.asarray(unwanted & left[..., plays.state])


@cache
def intentional_walk(state: int) -> Option:
    ((after, _, _),) = advance(state, Event.WALK)
    return Option(INTENTIONAL_WALK, MoveDistribution.certain(BATTED, after))


@cache
def _steal_of_home(state: int) -> Option:
    """The other runners move up on the throw. No record tells how often a straight steal works."""
    outs, bases = outs_and_bases(state)
    safe, out = (
        MoveDistribution.certain(RUNNING, state_after(after, bases << 1 & 7))
        for after in (outs, outs + 1)
    )
    return Option(STEAL_HOME, safe, out)


@cache
def _legal(state: int) -> list[str]:
    outs, bases = outs_and_bases(state)
    return [g for g in GAMBLES if BASES[bases] in LEGAL_BASES[g] and (outs < 2 or g in STEALS)]
