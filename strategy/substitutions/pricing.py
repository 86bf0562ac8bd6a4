"""The exact value of each change, from tables that are made in one batch.

They are the tables that `Game` makes, without those of the innings that are over. A change alters
only the side at bat, so the side in the field is solved once for all of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from more_itertools import flatten, map_reduce, partition

from baseout.estimate.context import Covariates, covariates_of, observed_context
from baseout.exact.game.batting import Batting
from baseout.exact.game.forward import Carried, SidesApart
from baseout.exact.game.solution import solve
from baseout.exact.game.wp_changes import RESULT_WORTH
from baseout.exact.half_inning.lineup import running_closure
from baseout.exact.half_inning.steps import steps_of
from baseout.matchup.game import Game
from baseout.matchup.offenses import Facing, tables_against
from baseout.matchup.phases import phased
from baseout.matchup.staffs import Mound, RatedStaff
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.game_spec import CLOSE, GameSpec, Offense, Phase
from baseout.model.game_states import HOME, GameStates
from baseout.model.progress import with_progress
from baseout.model.staff import BULLPEN, Staff
from baseout.model.states import LIVE, RUNNING
from baseout.model.table import Table
from baseout.strategy.substitutions.changes import Batters, Change, Position, with_pitcher


@dataclass(frozen=True)
class Prices:
    """The batting side's chance to win after each change, with a tie as half.

    With the first change, `per_run` is what one more run would add to it, and `swing` is the
    standard deviation of what the next play will.
    """

    values: Floats
    per_run: float
    swing: float


@dataclass(frozen=True, eq=False)
class _Side:
    """A side's `batting`, whose `rows` [phase, stage] pick among some `tables` [row, slot]."""

    tables: Table
    rows: Ints
    staff: Staff
    batting: Batting

    @cached_property
    def offense(self) -> Offense:
        return Offense(self.tables[self.rows], self.staff)


@dataclass(frozen=True, eq=False)
class _Question:
    """The `game_states` to value for a side at bat, and the `chances` of any that come next."""

    at_bat: _Side
    game_states: GameStates
    chances: Floats


class PricedChanges:
    """Some changes, ready to be valued at their position or at another lead in its inning."""

    def __init__(self, position: Position, changes: Sequence[Change]) -> None:
        self._setting, self._side = position.setting, position.side
        side = position.side
        self._spec = phased(self._setting)
        now, inning = position.game_state, position.inning
        waiting = position.batting[1 - side], position.staff(1 - side)
        wanted = self._wanted(1 - side, waiting[1], inning, bool(now.starter_in[0, 1 - side]))
        requests = [_Request(1 - side, waiting[0], [waiting[1]], [wanted])]
        self._carried: dict[tuple[int, ...], Carried] = {}
        lineups = {id(b): b for c in changes for b in (c.batting, c.once) if b is not None}
        for batting in lineups.values():
            own = [c for c in changes if c.batting is batting or c.once is batting]
            staffs = {id(change.staff): change.staff for change in own}
            cells: dict[int, Bools] = {}
            for c in own:
                facing = bool(c.game_state.starter_in[0, side])
                finishes = facing and c.staff is not None and not (c.staff.has_starter or c.leaves)
                wanted = self._wanted(side, c.staff, inning, facing, finishes)
                cells[id(c.staff)] = wanted | cells.get(id(c.staff), wanted)
            # Where there is no staff the batters hit as they are rated, so that is made apart.
            for group in partition(lambda staff: staff is None, staffs.values()):
                if against := list(group):
                    their_cells = [cells[id(staff)] for staff in against]
                    requests.append(_Request(side, batting, against, their_cells))
        league = self._setting.league
        tables = tables_against([Facing(league, own.batting, own.everyone) for own in requests])
        (self._waiting,), *made = map(partial(_sides, self._setting), requests, tables)
        self._at_bat = {
            (id(request.batting), id(staff)): own
            for request, sides in zip(requests[1:], made, strict=True)
            for staff, own in zip(request.staffs, sides, strict=True)
        }

    def prices(self, changes: Sequence[Change]) -> Prices:
        """Of some of its changes, each of which may have been given another game state."""
        return self.prices_at_each([changes])[0]

    def prices_at_each(self, positions: Sequence[Sequence[Change]]) -> list[Prices]:
        """The `prices` of each position's changes. A change is solved once for all positions."""
        asked = [self._questions(changes) for changes in positions]
        by_side = map_reduce(dict.fromkeys(flatten(asked)), lambda own: own.at_bat)
        found: dict[_Question, Floats] = {}
        for at_bat, own in with_progress(by_side.items(), len(by_side), "options"):
            found.update(zip(own, self._values(at_bat, [q.game_states for q in own]), strict=True))
        prices = []
        for nearby, *each in asked:
            now, ahead, after = found[nearby][0], found[nearby][1], found[nearby][2:]
            values = [now if own is nearby else own.chances @ found[own] for own in each]
            swing = np.sqrt(nearby.chances @ (after - now) ** 2)
            prices.append(Prices(np.array(values), float(abs(ahead - now)), float(swing)))
        return prices

    def _questions(self, changes: Sequence[Change]) -> list[_Question]:
        """What `_nearby` asks of the first change, and then what gives each change's value."""
        first, nearby = changes[0], self._nearby(changes[0])
        # Its own game state is among those, so it need not be valued again.
        plain = not first.game_state.count[0] and first.once is None
        return [nearby, *(nearby if plain and c is first else self._value_of(c) for c in changes)]

    def _nearby(self, change: Change) -> _Question:
        """A change's game state, the same with a run more, and those after the next play."""
        now = change.game_state
        moves = self._table(change, now).moves[:, now.state[0]]
        kind, state = moves.nonzero()
        batting = np.arange(2) == self._side
        ahead = replace(
            now,
            inning_runs=now.inning_runs + 1,
            score=now.score + batting,
            allowed=now.allowed + batting,
        )
        game_states = GameStates.join([now, ahead, now.after(kind, state)])
        return _Question(self._side_after(change), game_states, moves[kind, state])

    def _value_of(self, change: Change) -> _Question:
        """The game states whose mean value, by their chances, is a change's."""
        now = change.game_state
        if not now.count[0] and change.once is None:
            return _Question(self._side_after(change), now, np.ones(1))
        ends = self._turn_ends(self._table(change, now), now)
        after = now.after(*ends.nonzero())
        after = with_pitcher(after, self._side, False) if change.leaves else after
        return _Question(self._side_after(change), after, ends[ends.nonzero()])

    def _side_after(self, change: Change) -> _Side:
        return self._at_bat[id(change.batting), id(change.staff)]

    def _turn_ends(self, table: Table, now: GameStates) -> Floats:
        """How the plate appearance ends, with any running plays before it: [kind, next state]."""
        state, count = now.state[0], now.count[0]
        if count:
            stop = int(self._spec.runs_to_cap(now)[0])
            return np.asarray(self._setting.pitch_model.chain(table).ends(stop)[state, count])
        ends: Floats = running_closure(table.moves)[state] @ table.moves
        ends[RUNNING, :LIVE] = 0.0
        return ends

    def _table(self, change: Change, now: GameStates) -> Table:
        """That of the plate appearance under way."""
        batting = change.batting if change.once is None else change.once
        own, side = self._at_bat[id(batting), id(change.staff)], self._side
        phase = self._spec.phase(side, int(now.inning[0]), bool(self._spec.began_close(now)[0]))
        slots, stages = own.tables.shape[1], own.rows.shape[1]
        stage = min(1 + now.faced[0, side] // slots, stages - 1) * now.starter_in[0, side]
        return own.tables[own.rows[phase, stage], now.slot[0, side] % slots]

    def _values(self, at_bat: _Side, batches: Sequence[GameStates]) -> list[Floats]:
        """The batting side's, for each batch. The side in the field is the same within one."""
        spec = self._spec
        away, home = (self._waiting, at_bat) if self._side == HOME else (at_bat, self._waiting)
        batches = [replace(own, count=np.zeros_like(own.count)) for own in batches]
        if spec.schedule.first_deciding_inning == spec.schedule.innings and spec.known.all():
            solver = SidesApart(spec, (away.batting, home.batting))
            chances = (solver.values(own, carried=self._fielding(solver, own)) for own in batches)
            values = [own.clip(0.0, 1.0) @ RESULT_WORTH[: solver.results] for own in chances]
        else:  # a mercy rule ties the sides together
            whole = GameSpec(spec.rules, (away.offense, home.offense), CLOSE)
            joined = solve(whole).home_value(GameStates.join(batches))
            values = np.split(joined, np.cumsum([len(own) for own in batches])[:-1])
        return values if self._side == HOME else [1 - own for own in values]

    def _fielding(self, solver: SidesApart, now: GameStates) -> Carried:
        """The side in the field, which is carried forward once for each place that it stands."""
        parts = now.score, now.slot, now.starter_in, now.faced, now.allowed
        key = tuple(int(part[0, 1 - self._side]) for part in parts)
        if key not in self._carried:
            self._carried[key] = solver.carried(now)
        return self._carried[key]

    def _wanted(
        self, side: int, staff: Staff | None, inning: int, facing: bool, finishes: bool = False
    ) -> Bools:
        """The [phase, stage] that can still be met. `finishes` is of a reliever's half-inning."""
        spec, stages = self._spec, len(staff.pitchers) if staff else 1
        wanted = np.zeros((len(Phase), stages), bool)
        for later in range(inning, max(inning, spec.schedule.innings) + 2):
            phases = [spec.phase(side, later, close) for close in spec.closeness(side, later)]
            wanted[phases, BULLPEN] |= later > inning or not finishes
            if staff and facing and later <= staff.starter_innings:
                wanted[phases, BULLPEN + 1 :] = True
        return wanted


@dataclass(frozen=True, eq=False)
class _Request:
    """One lineup against some staffs, or against none, in the cells that are `wanted` of each."""

    side: int
    batting: Batters
    staffs: Sequence[RatedStaff | None]
    wanted: Sequence[Bools]

    @cached_property
    def cells(self) -> Ints:
        """For each one: its row of the joined mounds, its phase, if rated, and if it has stages."""
        columns, start = [], 0
        for staff, cells in zip(self.staffs, self.wanted, strict=True):
            phase, stage = cells.nonzero()
            rows = np.broadcast_to(staff.rows if staff else 0, cells.shape)[cells]
            named = staff.rated[stage] if staff else stage > 0
            columns.append([start + rows, phase, named, np.full_like(phase, cells.shape[1] > 1)])
            start += len(staff.mound) if staff else 1
        return np.hstack(columns)

    @cached_property
    def rows(self) -> tuple[Ints, Ints]:
        """The rows that are used, and each cell's place among them."""
        return np.unique(self.cells[0], return_inverse=True)

    @property
    def everyone(self) -> RatedStaff | None:
        """One staff with the `rows` of all."""
        if not (rated := [staff for staff in self.staffs if staff]):
            return None
        mound = Mound.joined([staff.mound for staff in rated])
        return replace(rated[0], mound=replace(mound, mixtures=mound.mixtures[self.rows[0]]))


def _sides(setting: Game, request: _Request, tables: Table) -> list[_Side]:
    """From the tables against `everyone`. A cell that is not wanted gets its staff's first."""
    side, staffs, wanted = request.side, request.staffs, request.wanted
    (_, phase, named, staged), number = request.cells, request.rows[1]
    if setting.observed:
        covariates = covariates_of(tables[:1]) + Covariates.PITCHERS * staged[:, None]
        context = observed_context(setting.league)
        tables = context.in_phase(
            tables, covariates, side, phase[:, None], named[:, None] > 0, number
        )
        number = np.arange(len(number))
    steps, slots, made = steps_of(tables), tables.shape[1], []
    parts = np.split(number, np.cumsum([cells.sum() for cells in wanted])[:-1])
    for staff, cells, own in zip(staffs, wanted, parts, strict=True):
        rows = np.full(cells.shape, own[0])
        rows[cells] = own
        table = rows[..., None] * slots + np.arange(slots)
        made.append(
            _Side(
                tables, rows, staff or Staff(), Batting(steps, table, staff.hook if staff else None)
            )
        )
    return made
