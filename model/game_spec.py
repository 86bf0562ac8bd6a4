"""A whole game as both engines take it: the rules, and each side's tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from baseout.model.about import About
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import BaseoutError, SituationError
from baseout.model.game_states import AWAY, HOME, SIDE_NAMES, GameStates
from baseout.model.pitch_chain import PitchModel
from baseout.model.roles import Role
from baseout.model.rules import Rules
from baseout.model.schedule import NO_LIMIT, Schedule, schedule_of
from baseout.model.situation import FIRST_PITCH, MOST_SLOTS, NOT_GIVEN, Situation
from baseout.model.staff import BULLPEN, Staff
from baseout.model.starters import describe_starters, with_starters
from baseout.model.states import HALVES, state_label, state_of
from baseout.model.table import PickedTables, Table, unchecked_table

if TYPE_CHECKING:
    from baseout.model.form import Form


class Phase(IntEnum):
    """The parts of a game that the observed context, or the roles of a bullpen, tell apart.

    A half of the last scheduled inning or a later one is close or not by the lead at its start.
    """

    MIDDLE = 0
    FIRST = 1
    LAST = 2
    LAST_CLOSE = 3
    EXTRA = 4
    EXTRA_CLOSE = 5
    SETUP = 6  # the inning before the last, unless that is the first


ROLE_OF_PHASE = np.array(
    [Role.MIDDLE, Role.MIDDLE, Role.MOP_UP, Role.CLOSER, Role.EXTRAS, Role.EXTRAS, Role.SETUP]
)
# The batting side's leads that bring on the best relievers: a save situation, or a tie.
CLOSE = (-3, 0)


@dataclass(frozen=True, eq=False)
class Offense:
    """One side's plate appearances against a `staff`. `tables` has the axes [phase, stage, slot].

    The phase axis has one entry, or one for each `Phase`. The last stage serves for all later
    times through the order.
    """

    tables: Table
    staff: Staff = field(default_factory=Staff)

    def __post_init__(self) -> None:
        shape = self.tables.shape
        if len(shape) != 3 or shape[0] not in (1, len(Phase)):
            raise BaseoutError(f"tables need the axes phase, stage and slot, not the shape {shape}")
        if not 1 <= self.slots <= MOST_SLOTS:
            raise BaseoutError(f"a side takes 1 to {MOST_SLOTS} tables, not {self.slots}")
        if (self.staff.hook is None) != (self.stages == 1):
            raise BaseoutError("a side has tables against a starter if, and only if, it has a hook")

    @classmethod
    def of(cls, tables: Table) -> "Offense":
        """A side that cycles through one table, or an array of them, in every inning."""
        return cls(tables[None, None] if tables.shape else tables[None, None, None])

    @cached_property
    def phases(self) -> int:
        return self.tables.shape[0]

    @cached_property
    def stages(self) -> int:
        return self.tables.shape[1]

    @cached_property
    def slots(self) -> int:
        return self.tables.shape[2]

    @cached_property
    def distinct(self) -> tuple[Table, Ints]:
        """The different rows of tables [row, slot], and the row of each [phase, stage].

        In the neutral context a starter's are the same in every phase.
        """
        picked = PickedTables.of(self.tables, 2)
        tables, row = picked.source, picked.rows
        twins, first, seen = [], list[int](), dict[bytes, int]()
        for number, chances in enumerate(tables.probability):
            # A sample of the chances finds the only candidate, which is then compared in full.
            twin = seen.setdefault(chances[0, :16].tobytes(), len(first))
            if twin == len(first) or not np.array_equal(chances, tables.probability[first[twin]]):
                twin = len(first)
                first.append(number)
            twins.append(twin)
        return (tables, row) if len(first) == len(twins) else (tables[first], np.array(twins)[row])

    @cached_property
    def averaged(self) -> "Offense":
        """With its slots and stages averaged into one table a phase."""
        picked = PickedTables.of(self.tables, 2)
        means = picked.source.probability.mean(axis=1)[picked.rows].mean(axis=1)
        return Offense(unchecked_table(picked.transitions, means[:, None, None]))

    def stage(self, starter_in: Ints | Bools, faced: Ints) -> Ints:
        return np.where(starter_in, np.minimum(1 + faced // self.slots, self.stages - 1), BULLPEN)


@dataclass(frozen=True, eq=False)
class GameSpec:
    """A game. `close` is the least and the greatest lead of the batting side that is close.

    `pitches` gives the model of the count. It is a function, as most questions never need it.
    """

    rules: Rules
    sides: tuple[Offense, Offense]  # away, home
    close: tuple[int, int] = (-3, 3)
    about: About = field(default_factory=About)
    pitches: Callable[[], PitchModel] | None = None

    def __post_init__(self) -> None:
        opening = self.schedule[self.steady_inning, AWAY].opening
        if not self.known[opening]:
            raise BaseoutError(f"{_unknown(opening)}, where these rules start an inning")

    @cached_property
    def schedule(self) -> Schedule:
        return schedule_of(self.rules)

    @cached_property
    def pitch_model(self) -> PitchModel:
        if self.pitches is None:
            raise BaseoutError("this game was made without a league, so it cannot follow the count")
        return self.pitches()

    @cached_property
    def known(self) -> Bools:
        """For each live base-out state, whether both sides have plays from it."""
        return self.sides[AWAY].tables.known & self.sides[HOME].tables.known

    @cached_property
    def has_phases(self) -> bool:
        return any(side.phases > 1 for side in self.sides)

    @property
    def inning_runs_matter(self) -> bool:
        return self.has_phases or self.rules.run_cap is not None

    @property
    def has_starters(self) -> bool:
        return self.last_starter_inning > 0

    @cached_property
    def has_lineups(self) -> bool:
        """Whether it matters who is up or who is pitching."""
        return any(side.slots > 1 or side.stages > 1 for side in self.sides)

    @cached_property
    def last_starter_inning(self) -> int:
        """The last inning in which a starter may pitch."""
        innings = max(side.staff.starter_innings for side in self.sides)
        return min(innings, self.schedule.last_inning or innings)

    @cached_property
    def steady_inning(self) -> int:
        """The schedule's, or the first extra inning if its tables differ from those before."""
        differ = (self.has_phases or self.has_starters) and self.schedule.last_inning is None
        return max(self.schedule.steady_inning, self.schedule.innings + differ)

    def form(self, spread: bool | float = True) -> "Form | None":
        """The levels of each side's form. A `Game` overrides this, as its league says how much."""
        if spread:
            raise BaseoutError("this game was made without a league, so it has no form")
        return None

    def averaged(self) -> "GameSpec":
        """The game with each side's slots and stages averaged into one table a phase."""
        if not self.has_lineups:
            return self
        away, home = (side.averaged for side in self.sides)
        return GameSpec(self.rules, (away, home), self.close, pitches=self.pitches)

    def is_close(self, lead: Ints) -> Bools:
        return (lead >= self.close[0]) & (lead <= self.close[1])

    def closeness(self, side: int, inning: int) -> tuple[bool, ...]:
        """The values of `close` that choose different tables in this half-inning."""
        differ = self.sides[side].phases > 1 and inning >= self.schedule.innings
        return (False, True) if differ else (False,)

    def began_close(self, game_states: GameStates) -> Bools:
        """Whether each half-inning began close, where that chooses its tables."""
        if not self.has_phases:
            return np.zeros(len(game_states), bool)
        late = game_states.inning >= self.schedule.innings
        return late & self.is_close(game_states.lead - game_states.inning_runs)

    def runs_to_cap(self, game_states: GameStates) -> Ints:
        """The runs that the cap still allows. They are 0 or less once it has been reached."""
        if self.rules.run_cap is None:
            return np.full(len(game_states), NO_LIMIT)
        cap = self.schedule.at(game_states.inning, game_states.half).cap
        return np.where(cap < NO_LIMIT, cap - game_states.inning_runs, NO_LIMIT)

    def phase(self, side: int, inning: int, close: bool) -> int:
        """The index on a side's phase axis."""
        if self.sides[side].phases == 1:
            return 0
        if inning < self.schedule.innings:
            later = Phase.SETUP if inning + 1 == self.schedule.innings else Phase.MIDDLE
            return Phase.FIRST if inning == 1 else later
        return (Phase.LAST if inning == self.schedule.innings else Phase.EXTRA) + close

    def table_at(self, game_state: GameStates) -> Table:
        """The table of the plate appearance under way in one game state."""
        side, inning = int(game_state.half[0]), int(game_state.inning[0])
        offense = self.sides[side]
        phase = self.phase(side, inning, self.began_close(game_state)[0])
        stage = offense.stage(game_state.starter_in[0, side], game_state.faced[0, side])
        return offense.tables[phase, int(stage), game_state.slot[0, side] % offense.slots]

    def at(self, situation: Situation | None = None) -> tuple["GameSpec", GameStates]:
        """The game as it goes on from a situation, and the game state in it.

        A game of named players overrides this, as a reliever or a pinch hitter changes its tables.
        """
        if situation is None or situation == FIRST_PITCH:
            return self, self._first_pitch
        if situation.pitcher or situation.batter:
            raise BaseoutError("naming a pitcher or a batter needs a game between teams")
        return self, self.game_states(situation.numbers())

    def game_states(self, numbers: Mapping[str, Any]) -> GameStates:
        """Checked game states, from a number or an array for each of `Situation.numbers`."""
        inning, half, bases = numbers["inning"], numbers["half"], numbers["bases"]
        bases = np.where(bases == NOT_GIVEN, self.schedule.at(inning, half).opening, bases)
        game_states = GameStates.of(
            inning,
            half,
            state_of(numbers["outs"], bases),
            inning_runs=np.maximum(numbers["inning_runs"], 0),
            count=numbers["count"],
            score=(numbers["away_score"], numbers["home_score"]),
            slot=(numbers["away_up"] - 1, numbers["home_up"] - 1),
        )
        faults = [(int(bad.argmax()), why) for bad, why in self._faults(game_states) if bad.any()]
        if faults:
            row, why = min(faults, key=lambda fault: fault[0])
            raise SituationError(why(row), row)
        return self.completed(game_states, numbers)

    def completed(
        self, game_states: GameStates, given: Mapping[str, Any] | None = None
    ) -> GameStates:
        """The game states with the inning's runs that their scores need, and their starters."""
        if self.inning_runs_matter:
            rules = self.schedule.at(game_states.inning, game_states.half)
            score = game_states.batting(game_states.score)
            runs = rules.runs_in(game_states.lead, game_states.inning_runs, score)
            if given is not None:  # a stated 0 stands, unless the game would then be over
                fewest = np.maximum(game_states.lead - rules.most_start, 0)
                runs = np.where(given["inning_runs"] == 0, fewest, runs)
            game_states = replace(game_states, inning_runs=runs)
        return with_starters(self, game_states, given)

    def about_at(self, game_state: GameStates, situation: Situation | None = None) -> About:
        """`about`, with what is taken to be true of the inning's runs and of the starters."""
        rules = self.schedule[int(game_state.inning[0]), int(game_state.half[0])]
        runs, told = int(game_state.inning_runs[0]), []
        score = game_state.batting(game_state.score)
        if 0 < runs == rules.runs_in(game_state.lead, 0, score)[0] and self.inning_runs_matter:
            told.append(f"{runs} of the runs came in this half-inning")
        elif not runs and rules.cap < NO_LIMIT and score[0]:
            told.append("none of the runs count toward this half-inning's cap (see inning_runs)")
        if (game_state.inning[0], game_state.half[0], game_state.state[0]) != (1, AWAY, 0):
            told += describe_starters(self, game_state, situation)
        return self.about.assuming(
            ", ".join(told), self.pitch_model.note if game_state.count[0] else ""
        )

    @cached_property
    def _first_pitch(self) -> GameStates:
        return self.game_states(FIRST_PITCH.numbers())

    def _faults(self, states: GameStates) -> Iterator[tuple[Bools, Callable[[int], str]]]:
        """For each fault: which game states have it, and a message for one of them."""
        rules, runs = self.schedule.at(states.inning, states.half), states.inning_runs
        if last := self.schedule.last_inning:
            yield states.inning > last, lambda _: f"the game is over: it ends after inning {last}"
        yield (
            runs >= rules.cap,
            lambda k: f"the half-inning is over: inning_runs has reached the cap of {rules.cap[k]}",
        )
        yield (
            runs > states.batting(states.score),
            lambda k: f"inning_runs is {runs[k]}, but the batting side's score must include them",
        )
        yield ~rules.is_live(states.lead, runs), lambda k: _over(states[k : k + 1])
        for name, slot, side in zip(SIDE_NAMES, states.slot.T, self.sides, strict=True):
            if side.slots > 1:
                yield slot >= side.slots, partial(_no_such_slot, name, slot, side.slots)
        yield ~self.known[states.state], lambda k: _unknown(states.state[k])


def _over(game_state: GameStates) -> str:
    (away, home), runs = game_state.score[0], game_state.inning_runs[0]
    leader = "the home team leads" if home > away else "the visitors lead"
    score = f"{leader} by {abs(home - away)}" if home != away else "it is tied"
    return (
        f"the game is over: {score} in the {HALVES[game_state.half[0]]} of inning "
        f"{game_state.inning[0]}{f', with {runs} of the runs scored in it' if runs else ''}"
    )


def _no_such_slot(name: str, slot: Ints, slots: int, row: int) -> str:
    return f"{name}_up is {slot[row] + 1}, but that side has {slots} batters"


def _unknown(state: int) -> str:
    return f"the model has no plays from state {state_label(state)}"
