"""Every situation of a game between two single tables: its value, and how much a play changes it.

A situation's *change* is the expected absolute change that the next play makes to the home side's
chance, with a tie as half. Weighted by how often a game meets each situation, it gives the mean
change that leverage is measured in. Half-innings are numbered from 0 in the order played, and leads
are the batting side's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TypeVar

import numpy as np

from baseout.exact.game.convolution import step_back, windows
from baseout.exact.game.induction import Induction
from baseout.exact.half_inning.lineup import HalfInning
from baseout.exact.half_inning.one_table import OneTableInning
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.schedule import NO_LIMIT, runs_left_by_runs_in
from baseout.model.situation_grid import TABLE_LEAD
from baseout.model.states import LIVE, MOVE_RUNS

Item = TypeVar("Item")

RESULT_WORTH = np.array([1.0, 0.5])  # what a home win and a tie are worth

_NEGLIGIBLE = 1e-10  # of a game's total change, which is about 3
# Moves that lead to the same value: a cell for each state, runs and next state or third out.
_CELLS = (LIVE, MOST_PLAY_RUNS + 1, LIVE + 1)
_, _STATE, _AFTER = np.indices(MOVE_RUNS.shape)
_CELL = np.ravel_multi_index((_STATE, MOVE_RUNS, _AFTER), _CELLS, mode="clip").ravel()
_STATES = np.arange(LIVE + 1)
_CELL_PARTS = np.indices(_CELLS).reshape(len(_CELLS), -1)


@dataclass(frozen=True, eq=False)
class WPChanges:
    """`values` [result, state, lead, half-inning] and `change` [state, lead, half-inning].

    They are for leads to `TABLE_LEAD` each way, with the fewest runs in that each lead needs.
    """

    values: Floats
    change: Floats
    mean: float
    _met: list[tuple[slice, Floats]]

    def plays(self) -> Floats:
        """How often a game meets each live situation, with any runs in, on `change`'s axes."""
        plays = np.zeros(self.change.shape)
        for halves, met in self._met:
            plays[..., halves] += met.sum(axis=0)
        return plays


def cells_of(game_states: GameStates) -> tuple[Ints, Ints, Ints]:
    """Where situations of the grid lie on the axes of `WPChanges.change`."""
    number = len(SIDES) * (game_states.inning - 1) + game_states.half
    return game_states.state, game_states.lead + TABLE_LEAD, number


def wp_changes(induction: Induction) -> WPChanges:
    """For a game with one table a side in each phase, and no starter."""
    spec, worth = induction.spec, RESULT_WORTH[: induction.results]
    leads = induction.leads[:, None]
    ended, started = np.concatenate(induction.all_ended(), axis=1)[:, :, 0], _starts(induction)

    # Wider leads are too rare, and too nearly decided, to add to the mean change.
    before = np.einsum("lhr,r->lh", ended, worth)[::-1, :-1]
    in_doubt = (started[:, 1:] * np.minimum(before, 1 - before) > _NEGLIGIBLE).nonzero()[0]
    reach = int(np.abs(in_doubt - induction.width).max(initial=TABLE_LEAD - 1)) + 1
    index = range(induction.width - reach, induction.width + reach + 1)
    shown = slice(reach - TABLE_LEAD, reach + TABLE_LEAD + 1)

    # The results and then the change, by [state, lead, half-inning].
    table = np.empty((induction.results + 1, LIVE, 2 * TABLE_LEAD + 1, len(induction.played)))
    total, plays, frequencies = 0.0, 0.0, []
    for half, cap, close, at in _alike(induction):
        rules, starts = [played.rules for played in induction.played[at]], started[:, at]
        if close is not None:
            starts = starts * (spec.is_close(leads) == close)
        to_win = np.array([own.wins_at for own in rules]) - leads
        met = np.empty((len(runs_left_by_runs_in(cap)), LIVE, len(index), len(rules)))
        for opening, own in _stretches([own.opening for own in rules]):
            by_runs = half.plays_by_runs(opening)[:cap]
            plays += np.vdot(starts[:, own], _plays_before(by_runs, to_win[:, own]))
            _write_frequencies(met[..., own], by_runs, starts[:, own], index)
        frequencies.append((at, met[:, :, shown]))
        reached = range(index.start, index.stop + MOST_PLAY_RUNS)
        by_result = values_by_lead(half, cap, ended[:, at], reached)
        results = by_result[0] if len(by_result) == 1 else np.tensordot(worth, by_result, 1)
        for runs_in, wanted in enumerate(_tabled(spec, cap, bool(close), at)):
            # Nothing changes after a walk-off, so it does no harm that `met` plays on.
            changes = _changes(half, cap, results, runs_in)
            total += np.vdot(met[runs_in], changes)
            for part, found in zip(table, [*by_result[:, runs_in, :LIVE], changes], strict=True):
                np.copyto(part[..., at], found[:, shown], where=wanted)
    return WPChanges(table[:-1], table[-1], float(total / plays), frequencies)


def _tabled(spec: GameSpec, cap: int, close: bool, at: slice) -> Sequence[Bools | bool]:
    """For each number of runs in, the cells [lead, half-inning] of the table that have so many.

    The ordinary table is solved first. The close-game table then overwrites only the leads at which
    the half-inning began close.
    """
    if cap == NO_LIMIT and not close:
        return [True]
    inning, side = np.divmod(np.arange(len(SIDES) * spec.steady_inning)[at], len(SIDES))
    leads = np.arange(-TABLE_LEAD, TABLE_LEAD + 1)[:, None]
    needed = spec.schedule.at(inning + 1, side).runs_in(leads)
    played, entries = spec.is_close(leads - needed) | (not close), len(runs_left_by_runs_in(cap))
    return [played & (np.minimum(needed, entries - 1) == runs_in) for runs_in in range(entries)]


def _alike(induction: Induction) -> Iterator[tuple[OneTableInning, int, bool | None, slice]]:
    """Each table, cap and closeness (None where that makes no difference), and its half-innings."""
    keys = [(played.rules.cap, played.tables) for played in induction.played]
    step = 1 if keys[AWAY] == keys[HOME] else len(SIDES)
    for side in range(step):
        for (cap, tables), at in _stretches(keys[side::step]):
            for close, table in enumerate(tables):
                assert isinstance(table, OneTableInning)
                own = slice(side + step * at.start, step * at.stop, step)
                yield table, cap, bool(close) if tables[1:] else None, own


def _stretches(items: list[Item]) -> Iterator[tuple[Item, slice]]:
    """Each stretch of equal items, and where it lies."""
    stop = 0
    for item, equals in groupby(items):
        yield item, slice(stop, stop := stop + len(list(equals)))


def _starts(induction: Induction) -> Floats:
    """How often a game starts each half-inning with each lead: [lead, half-inning]."""
    leads, level = induction.leads, induction.width
    started = np.zeros((len(induction.played) + 1, len(leads)))
    started[0, level] = 1.0
    for (rules, _, kernels), (mass, following) in zip(
        induction.played, pairwise(started), strict=True
    ):
        for close, kernel in enumerate(kernels):
            part = mass * (induction.spec.is_close(leads) == close) if kernels[1:] else mass
            runs = kernel.ravel()
            # Reversed, since the other side's lead is the opposite.
            following += np.correlate(part[::-1], runs, "full")[len(runs) - 1 :]
        if rules.loses_at > -NO_LIMIT:
            following *= rules.goes_on(-leads)
    if induction.schedule.last_inning is None:
        # Each further extra inning is another start of the steady inning from a tie.
        extra = induction.steady_extra_inning
        repeats, behind = started[-1, level] * extra.expected_repeats, extra.away[0, : level + 1, 0]
        started[-3, level] += repeats
        started[-2, level + 1 - len(behind) : level + 1] += repeats * behind[::-1]
    return started[:-1].T


def _plays_before(by_runs: Floats, needed: Ints) -> Floats:
    """From the expected plays [runs in, state], those until `needed` runs are in."""
    return np.asarray(by_runs.sum(axis=1).cumsum().take(needed - 1, mode="clip"))


def values_by_lead(half: HalfInning, cap: int, ended: Floats, index: range) -> Floats:
    """The value of each state, given the values `ended` [lead, half-inning, result] at the end.

    The axes are [result, runs in, state, lead at `index`, half-inning], and state `LIVE` is the
    third out. Without a cap the runs in do not matter, and have one entry.
    """
    runs_left = runs_left_by_runs_in(cap)
    values = np.empty((ended.shape[2], len(runs_left), LIVE + 1, len(index), ended.shape[1]))
    values[:, :, LIVE] = ended.take(index, axis=0, mode="clip").transpose(2, 0, 1)[:, None]
    for runs_in, left in enumerate(runs_left):
        found = step_back(half.kernel(left)[0], ended[:, None], index.start, len(index))
        values[:, runs_in, :LIVE] = found.transpose(3, 1, 0, 2)
    return values


def _write_frequencies(met: Floats, by_runs: Floats, started: Floats, index: range) -> None:
    """Fill `met` [runs in, state, lead at `index`, half-inning] with a game's expected plays.

    `started` [lead, half-inning] is how often each half-inning starts with each lead. If `met` has
    one entry for the runs in, it takes the plays with any.
    """
    if len(met) == 1:
        kernel, first = by_runs[::-1].T[..., None], index.start + 1 - len(by_runs)
        met[0] = step_back(kernel.copy(), started[:, None], first, len(index)).swapaxes(0, 1)
    else:
        began = started.take(index - np.arange(len(by_runs))[:, None], axis=0, mode="clip")
        np.multiply(by_runs[..., None, None], began[:, None], out=met[: len(by_runs)])
        met[len(by_runs) :] = 0.0


def _changes(half: HalfInning, cap: int, results: Floats, runs_in: int) -> Floats:
    """From `results` [runs in, state, lead, half-inning], the changes [state, lead, half-inning].

    They lack the last `MOST_PLAY_RUNS` leads, from which a play may lead past the end.
    """
    chances = np.bincount(_CELL, half.moves.ravel())
    possible = (chances > 0).nonzero()[0]
    state, runs, after = _CELL_PARTS.take(possible, axis=1)
    chance, runs_then = chances[possible], runs_in + runs
    if cap < NO_LIMIT:
        after, runs = np.where(runs_then < cap, after, LIVE), np.minimum(runs, cap - runs_in)
    # A run scored is a shift by one lead, so each move's values are one slice of the whole.
    size, lead = results[0, 0].size, results.shape[-1]
    rows = windows(results.ravel(), size - MOST_PLAY_RUNS * lead)
    offset = (np.minimum(runs_then, len(results) - 1) * (LIVE + 1) + after) * size + runs * lead
    now = rows[runs_in * (LIVE + 1) * size :: size][:LIVE]
    higher, bounds = np.empty(now.shape), pairwise(state.searchsorted(_STATES).tolist())
    # One state at a time, so that its moves' values stay in the processor's cache.
    for own, mean, (first, stop) in zip(now, higher, bounds, strict=True):
        reached = rows[offset[first:stop]]
        chance[first:stop].dot(np.maximum(reached, own, out=reached), out=mean)
    # A value is the mean of those that follow it, so the expected rise equals the expected fall.
    higher -= now
    higher *= 2
    return np.maximum(higher, 0, out=higher).reshape(LIVE, -1, lead)
