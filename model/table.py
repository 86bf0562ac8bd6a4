"""The transition table: the chance of each play from each base-out state."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.events import EVENTS, TACTICS, Event, Tactic
from baseout.model.states import (
    BATTED,
    HOMER,
    LIVE,
    MOVE_RUNS,
    MOVE_SHAPE,
    OUTS,
    RUNNERS,
    RUNNING,
    STATES,
    state_label,
)

_KEY_SHAPE = (LIVE, len(Event), len(Tactic), STATES)
_SUM_TOLERANCE = 1e-9


def _move_kinds() -> Ints:
    """`RUNNING`, `BATTED` or `HOMER`, by [state, event, next state].

    Without the scorer's result, a batter who clears the bases and scores is taken to have homered.
    A home run on which a runner is put out is a play like any other.
    """
    state, event, after = np.ogrid[:LIVE, : len(Event), :STATES]
    cleared = (event == Event.BATTER_PLAY) & (after < LIVE) & (RUNNERS[after] == 0)
    homer = ((event == Event.HOME_RUN) | cleared) & (OUTS[after] <= OUTS[state])
    return np.where(event >= Event.STEAL, RUNNING, np.where(homer, HOMER, BATTED))


_MOVE_KINDS = _move_kinds()


@dataclass(frozen=True, eq=False)
class Transitions:
    """The plays that a table can make: parallel arrays, distinct and sorted by state."""

    state: Ints
    event: Ints
    tactic: Ints
    after: Ints

    @classmethod
    def from_keys(cls, keys: Ints) -> Self:
        return cls(*np.unravel_index(keys, _KEY_SHAPE))

    def __len__(self) -> int:
        return len(self.state)

    @cached_property
    def keys(self) -> Ints:
        """One increasing number for each transition, the same in every table."""
        return np.ravel_multi_index((self.state, self.event, self.tactic, self.after), _KEY_SHAPE)

    @cached_property
    def kind(self) -> Ints:
        kind: Ints = _MOVE_KINDS[self.state, self.event, self.after]
        return kind

    @cached_property
    def runs(self) -> Ints:
        runs: Ints = MOVE_RUNS[self.kind, self.state, self.after]
        return runs

    @cached_property
    def known(self) -> Bools:
        """For each live state, whether it has any plays."""
        return np.bincount(self.state, minlength=LIVE) > 0

    @cached_property
    def has_events(self) -> bool:
        return not (self.event == Event.BATTER_PLAY).any()

    @cached_property
    def firsts(self) -> Ints:
        """The first play of each `known` state."""
        return self.state.searchsorted(self.known.nonzero()[0])

    def state_sums(self, values: Floats) -> Floats:
        """Values on the last axis (transition) summed by state: [..., state]."""
        sums = np.zeros((*values.shape[:-1], LIVE))
        sums[..., self.known] = np.add.reduceat(values, self.firsts, axis=-1)
        return sums


@dataclass(frozen=True, eq=False)
class Table:
    """The chance of each play from each base-out state, or an array of such tables.

    A league's table is `league.table`. An array of tables, such as one for each batting slot, can
    stand for a side of a `Game`, and `table[slot]` picks from it.

    Parameters
    ----------
    transitions : Transitions
        The plays, as the parallel arrays `state`, `event`, `tactic`, `after` and `runs`. Take them
        from another table.
    probability : array_like
        The chance of each transition, on the last axis. Any axes before it make an array of tables.
        The chances from each state must sum to 1.

    Examples
    --------
    >>> import baseout as bo
    >>> table = bo.season(2024).table
    >>> livelier = table.scaled(1 + (table.transitions.runs > 0))
    >>> round(bo.win_probability(bo.Game(2024, home=livelier)).home_win, 2)
    0.74
    """

    transitions: Transitions
    probability: Floats

    def __post_init__(self) -> None:
        probability = np.array(self.probability, float, order="C")
        _check_length(self.transitions, probability)
        _check_rows(self.transitions, probability)
        object.__setattr__(self, "probability", _read_only(probability))

    @classmethod
    def proportional(cls, transitions: Transitions, weights: Floats) -> "Table":
        """A table whose chances from each state are in proportion to some weights.

        Parameters
        ----------
        transitions : Transitions
            The plays.
        weights : ndarray
            A weight, such as a count, for each transition on the last axis.

        Returns
        -------
        Table
            The table, or an array of them.
        """
        return unchecked_table(transitions, np.ones(len(transitions))).scaled(weights)

    @classmethod
    def from_weights(
        cls,
        state: ArrayLike,
        event: ArrayLike,
        tactic: ArrayLike,
        after: ArrayLike,
        runs: ArrayLike,
        weight: ArrayLike,
    ) -> "Table":
        """A checked table from parallel arrays of plays. Repeated plays add up.

        A state with no plays is an error if an inning can reach it, and is otherwise unknown.

        Parameters
        ----------
        state : array_like
            The state before each play: 8 times the outs, plus 1, 2 and 4 for the bases taken.
        event, tactic : array_like
            The numbers of the scorer's result and of the manager's tactic, as in `model.events`.
        after : array_like
            The state after it. A third out is 24 plus the runners left on base.
        runs : array_like
            The runs that scored, which must obey the conservation law.
        weight : array_like
            How often it happened.

        Returns
        -------
        Table
            The table.
        """
        *columns, weights = np.broadcast_arrays(state, event, tactic, after, runs, weight)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise BaseoutError("counts of plays must be finite and not negative")
        *fields, scored = (column[weights > 0].astype(np.intp) for column in columns)
        plays = Transitions(*fields)
        _check_conservation(plays, scored)
        kept = _known_states(plays)[plays.state]
        keys, index = np.unique(plays.keys[kept], return_inverse=True)
        counts = np.bincount(index, weights[weights > 0][kept]).astype(float)
        return cls.proportional(Transitions.from_keys(keys), counts)

    @classmethod
    def stack(cls, tables: Sequence["Table"]) -> "Table":
        """Several tables as one array of them.

        Parameters
        ----------
        tables : sequence of Table
            Tables of one shape. They need not have the same transitions.

        Returns
        -------
        Table
            An array with a new first axis.
        """
        first = tables[0].transitions
        if all(table.transitions is first for table in tables):
            return unchecked_table(first, np.stack([table.probability for table in tables]))
        keys = np.unique(np.concatenate([table.transitions.keys for table in tables]))
        probability = np.zeros((len(tables), *tables[0].shape, len(keys)))
        for row, table in zip(probability, tables, strict=True):
            row[..., np.searchsorted(keys, table.transitions.keys)] = table.probability
        return unchecked_table(Transitions.from_keys(keys), probability)

    @property
    def shape(self) -> tuple[int, ...]:
        """The axes of an array of tables; `()` for a single table."""
        return self.probability.shape[:-1]

    def __getitem__(self, index: Any) -> "Table":
        picked = (*np.index_exp[index], slice(None))  # the transitions are never picked from
        return unchecked_table(self.transitions, self.probability[picked])

    def __repr__(self) -> str:
        return f"Table(shape={self.shape}, transitions={len(self.transitions)})"

    @property
    def has_events(self) -> bool:
        """Whether plays carry the scorer's result, which reweighting needs."""
        return self.transitions.has_events

    @cached_property
    def known(self) -> Bools:
        """For each live state, whether every table of the array has plays from it."""
        plays, firsts = self.transitions, self.transitions.firsts  # these nearly always settle it
        if plays.known.all() and (not self.shape or self.probability[..., firsts].all()):
            return plays.known
        filled = self.transitions.state_sums(self.probability).reshape(-1, LIVE) > 0
        return np.asarray(filled.all(axis=0))

    @cached_property
    def moves(self) -> Floats:
        """All that the engines need: chances with axes [..., kind, state, next state]."""
        plays = self.transitions
        cells = (plays.kind * LIVE + plays.state) * STATES + plays.after
        rows = self.probability.reshape(-1, len(plays))
        moves = np.empty((len(rows), MOVE_RUNS.size))
        for summed, row in zip(moves, rows, strict=True):
            summed[:] = np.bincount(cells, row, MOVE_RUNS.size)
        return _read_only(moves.reshape(*self.shape, *MOVE_SHAPE))

    def scaled(self, factors: ArrayLike) -> "Table":
        """The table with each chance multiplied by a factor, and each state then summed to 1.

        Parameters
        ----------
        factors : array_like
            A factor for each transition, on the last axis. Further axes make an array of tables.

        Returns
        -------
        Table
            The new table.
        """
        plays, factors = self.transitions, np.asarray(factors, float)
        _check_length(plays, factors, (), (1,))
        weights = np.multiply(self.probability, factors, order="C")
        sums = np.abs(plays.state_sums(weights))
        sums[sums == 0] = 1.0
        weights /= sums.repeat(np.bincount(plays.state, minlength=LIVE), axis=-1)
        if not 0 < factors.min() <= factors.max() < np.inf:  # only then can a row be spoilt
            _check_rows(plays, weights)
        return unchecked_table(plays, weights)

    def mean(self, axis: int | tuple[int, ...] = 0) -> "Table":
        """The average of an array of tables.

        Parameters
        ----------
        axis : int or tuple of int, default 0
            The axes of the array to average over.

        Returns
        -------
        Table
            The average.
        """
        return Table(self.transitions, self.probability.mean(axis=axis))


class PickedTables(Table):
    """`source[rows]`, whose chances are copied out only if they are asked for.

    The many phases and stages of a game share a few rows, and the engines need only those.
    """

    source: Table
    rows: Ints

    def __init__(self, source: Table, rows: Ints) -> None:
        vars(self).update(transitions=source.transitions, source=source, rows=rows)

    @classmethod
    def of(cls, tables: Table, axes: int) -> "PickedTables":
        """Any tables, with their first few `axes` as the rows."""
        if isinstance(tables, cls) and tables.rows.ndim == axes:
            return tables
        flat = tables.probability.reshape(-1, *tables.probability.shape[axes:])
        rows = np.arange(len(flat)).reshape(tables.shape[:axes])
        return cls(unchecked_table(tables.transitions, flat), rows)

    @cached_property
    def probability(self) -> Floats:
        return self.source[self.rows].probability

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape + self.source.shape[1:]

    def __getitem__(self, index: Any) -> Table:
        parts = np.index_exp[index]
        if all(np.asarray(part).dtype.kind == "i" for part in parts):
            rows, rest = self.rows[parts[: self.rows.ndim]], parts[self.rows.ndim :]
            return self.source[(rows, *rest) if rest else rows]
        return super().__getitem__(index)

    @cached_property
    def known(self) -> Bools:
        """`rows` must leave out none of the source."""
        return self.source.known


def unchecked_table(transitions: Transitions, probability: Floats) -> Table:
    """A table from chances that are known to be sound, such as a part of another table."""
    table = object.__new__(Table)
    vars(table).update(transitions=transitions, probability=_read_only(probability))
    return table


def _read_only(chances: Floats) -> Floats:
    chances.flags.writeable = False
    return chances


def _check_length(plays: Transitions, values: Floats, *also: tuple[int, ...]) -> None:
    if values.shape[-1:] not in ((len(plays),), *also):
        raise BaseoutError(
            f"a table needs a chance for each of its {len(plays)} transitions on the last axis, "
            f"not the shape {values.shape}"
        )


def _check_rows(plays: Transitions, probability: Floats) -> None:
    """The chances from each state sum to 1, unless it has none and no inning can reach it."""
    if not probability.min(initial=0) >= 0:
        raise BaseoutError("a table's chances must be numbers that are not negative")
    sums = plays.state_sums(probability).reshape(-1, LIVE)
    wrong = np.abs(sums - 1) > _SUM_TOLERANCE
    if wrong.any():
        entered = (probability.reshape(len(sums), -1) @ np.eye(STATES)[plays.after, :LIVE]) > 0
        wrong &= (sums > 0) | entered | (np.arange(LIVE) == 0)
    if wrong.any():
        table, state = np.argwhere(wrong)[0].tolist()
        raise BaseoutError(
            f"the chances from {state_label(state)} sum to {sums[table, state]:.12g}, not 1"
        )


def _check_conservation(plays: Transitions, runs: Ints) -> None:
    """Runners + batter = runners after + outs + runs, and outs are never taken back."""
    fields = (plays.state, plays.event, plays.tactic, plays.after)
    if any(((v < 0) | (v >= n)).any() for v, n in zip(fields, _KEY_SHAPE, strict=True)):
        raise BaseoutError("a play's state, event or tactic is out of range")
    broken = (runs != plays.runs) | (runs < 0) | (OUTS[plays.after] < OUTS[plays.state])
    if broken.any():
        k = int(broken.argmax())
        tactic = f" ({TACTICS[plays.tactic[k]]})" if plays.tactic[k] else ""
        raise BaseoutError(
            f"{EVENTS[plays.event[k]]}{tactic} from {state_label(int(plays.state[k]))} to "
            f"{state_label(int(plays.after[k]))} with {runs[k]} runs is impossible: "
            "runners + batter must equal runners after + outs + runs"
        )


def _known_states(plays: Transitions) -> Bools:
    """The states from which an inning meets neither an empty state nor endless running plays."""
    reaches = np.eye(STATES, dtype=np.float32)
    reaches[plays.state, plays.after] = 1
    for _ in range(STATES.bit_length()):
        reaches = np.sign(reaches @ reaches)
    reached = reaches[:LIVE, :LIVE] > 0
    moves_on = (plays.kind != RUNNING) | (plays.after >= LIVE)
    stalled = ~(reached @ (np.bincount(plays.state[moves_on], minlength=LIVE) > 0))
    for faulty, cause in ((~plays.known, "has no plays"), (stalled, "has only running plays")):
        if (met := faulty & reached[0]).any():
            raise BaseoutError(f"state {state_label(int(met.argmax()))} can be reached but {cause}")
    known: Bools = ~(reached @ stalled)
    return known
