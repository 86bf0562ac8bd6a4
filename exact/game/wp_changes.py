"""Every situation of a game between two single tables: its value, and how much a play changes it.

A situation's *change* is the expected absolute change that the next play makes to the home side's
chance, with a tie as half. Weighted by how often a game meets each situation, it gives the mean
change that leverage is measured in. Half-innings are numbered from 0 in the order played, and leads
are the batting side's.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from baseout.exact.game.convolution import windows
from baseout.exact.game.induction import Induction
from baseout.exact.half_inning.lineup import HalfInning
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDES
from baseout.model.schedule import NO_LIMIT, runs_left_by_runs_in
from baseout.model.situation_grid import TABLE_LEAD
from baseout.model.states import LIVE, MOVE_RUNS

RESULT_WORTH = np.array([1.0, 0.5])  # what a home win and a tie are worth

_NEGLIGIBLE = 1e-13  # of a game's total change, which is about 3
# Moves that lead to the same value: a cell for each state, runs and next state or third out.
_CELLS = (LIVE, MOST_PLAY_RUNS + 1, LIVE + 1)
_, _STATE, _AFTER = np.indices(MOVE_RUNS.shape)
_CELL = np.ravel_multi_index((_STATE, MOVE_RUNS, _AFTER), _CELLS, mode="clip").ravel()
_CELL_PARTS = np.indices(_CELLS).reshape(len(_CELLS), -1)


@dataclass(frozen=True, eq=False)
class WPChanges:
    """`values` [result, half-inning, state, lead] and `change` [half-inning, state, lead].

    They are for leads to `TABLE_LEAD` each way, with the fewest runs in that each lead needs.
    """

    values: Floats
    change: Floats
    mean: float
    _met: list[tuple[list[int], Floats]]

    def plays(self) -> Floats:
        """How often a game meets each situation, with any runs in: the axes are `change`'s."""
        plays = np.zeros(self.change.shape)
        for rows, met in self._met:
            plays[rows] += met.sum(axis=0).swapaxes(0, 1)
        return plays


def wp_changes(induction: Induction) -> WPChanges:
    """For a game with one table a side in each phase, and no starter."""
    spec, leads, worth = induction.spec, induction.leads, RESULT_WORTH[: induction.results]
    halves = [(inning, half) for inning in range(1, spec.steady_inning + 1) for half in SIDES]
    ended = np.array([induction.ended(*half)[:, 0, 0] for half in halves]).transpose(2, 0, 1)
    rules = spec.schedule.at(*np.transpose(halves)[..., None])
    started = _starts(induction, halves)

    # Wider leads are too rare, and too nearly decided, to add to the mean change.
    before = (worth @ ended.swapaxes(0, 1))[:-1, ::-1]
    in_doubt = (started[1:] * np.minimum(before, 1 - before)).max(axis=0) > _NEGLIGIBLE
    reach = int(np.abs(leads[in_doubt]).max(initial=TABLE_LEAD)) + 1
    near = np.arange(-reach, reach + 1 + MOST_PLAY_RUNS)
    shown = slice(reach - TABLE_LEAD, reach + TABLE_LEAD + 1)

    needed = rules.runs_in(near[shown])

    # The results and then the change, by [state, half-inning, lead].
    table = np.empty((induction.results + 1, LIVE, len(halves), 2 * TABLE_LEAD + 1))
    total, plays, frequencies = 0.0, 0.0, []
    for (half, cap, kind), rows in _alike(induction, halves).items():
        by_runs = _plays_by_runs(half, rules.opening[rows, 0].tolist(), cap)
        starts = started[rows] * _applies(spec, kind, leads)
        plays += np.vdot(starts, _plays_before(by_runs, rules.wins_at[rows] - leads))
        by_result = values_by_lead(half, cap, ended[:, rows], near + induction.width)
        results = by_result[0] if len(by_result) == 1 else np.tensordot(worth, by_result, 1)
        met = _frequencies(by_runs, starts, near + induction.width, cap < NO_LIMIT)
        met *= (near < rules.wins_at[rows]) & (near <= reach)
        frequencies.append((rows, met[..., shown]))
        # The ordinary table is solved first. The close-game table then overwrites the leads at
        # which the half-inning began close.
        played = _applies(spec, kind or None, near[shown] - needed[rows])
        for runs_in in range(len(met)):
            changes = _changes(half, cap, results, runs_in)
            total += np.vdot(met[runs_in], changes)
            wanted = played & (np.minimum(needed[rows], len(met) - 1) == runs_in)
            for own, found in zip(table, [*by_result[:, runs_in, :LIVE], changes], strict=True):
                kept = found[..., shown]
                own[:, rows] = kept if wanted.all() else np.where(wanted, kept, own[:, rows])
    by_half = table.swapaxes(1, 2)
    return WPChanges(by_half[:-1], by_half[-1], float(total / plays), frequencies)


def _alike(
    induction: Induction, halves: list[tuple[int, int]]
) -> dict[tuple[HalfInning, int, bool | None], list[int]]:
    """The half-innings by their table, cap and closeness (None where that makes no difference)."""
    alike: dict[tuple[HalfInning, int, bool | None], list[int]] = defaultdict(list)
    for row, (inning, half) in enumerate(halves):
        kinds, cap = induction.spec.closeness(half, inning), induction.schedule[inning, half].cap
        for kind in kinds:
            alike[
                induction.half_inning(half, inning, kind), cap, kind if kinds[1:] else None
            ].append(row)
    return alike


def _applies(spec: GameSpec, close: bool | None, leads: Ints) -> Bools:
    return np.ones(leads.shape, bool) if close is None else spec.is_close(leads) == close


def _starts(induction: Induction, halves: list[tuple[int, int]]) -> Floats:
    """How often a game starts each half-inning with each lead: [half-inning, lead]."""
    leads, level = induction.leads, induction.width
    started, close = np.zeros((len(halves) + 1, len(leads))), induction.spec.is_close(leads)
    started[0, level] = 1.0
    for (inning, half), (mass, following) in zip(halves, pairwise(started), strict=True):
        kinds = induction.spec.closeness(half, inning)
        for kind in kinds:
            part = mass * (close == kind) if kinds[1:] else mass
            runs = induction.kernel(half, inning, kind)[0, :, 0]
            # Reversed, since the other side's lead is the opposite.
            following += np.correlate(part[::-1], runs, "full")[len(runs) - 1 :]
        if inning >= induction.schedule.first_deciding_inning:
            following *= induction.schedule[inning, half].goes_on(-leads)
    if induction.schedule.last_inning is None:
        # Each further extra inning is another start of the steady inning from a tie.
        extra = induction.steady_extra_inning
        repeats, behind = started[-1, level] * extra.expected_repeats, extra.away[0, : level + 1, 0]
        started[-3, level] += repeats
        started[-2, level + 1 - len(behind) : level + 1] += repeats * behind[::-1]
    return started[:-1]


def _plays_by_runs(half: HalfInning, opening: list[int], cap: int) -> Floats:
    """Expected plays [half-inning, runs in, state], from each one's opening state."""
    states = sorted(set(opening))
    plays = half.visits(np.zeros(1, np.intp), np.array([states])).by_runs()
    return plays[0, [states.index(state) for state in opening], :cap]


def _plays_before(by_runs: Floats, needed: Ints) -> Floats:
    """Expected plays until `needed` [half-inning, lead] runs are in."""
    so_far = (by_runs @ np.ones(LIVE)).cumsum(axis=1)
    last = np.maximum(np.minimum(needed, so_far.shape[1]) - 1, 0)
    return np.asarray(so_far.take(last + so_far.shape[1] * np.arange(len(so_far))[:, None]))


def values_by_lead(half: HalfInning, cap: int, ended: Floats, index: Ints) -> Floats:
    """The value of each state, given the values `ended` [result, half-inning, lead] at the end.

    The axes are [result, runs in, state, half-inning, lead at `index`], and state `LIVE` is the
    third out. Without a cap the runs in do not matter, and have one entry.
    """
    kernels = [half.kernel(left)[0, :, :, 0] for left in runs_left_by_runs_in(cap)]
    most = max(kernel.shape[1] for kernel in kernels)
    padded = ended.take(np.arange(index[0], index[-1] + most), axis=2, mode="clip")
    shifted = windows(padded, len(index)).swapaxes(1, 2).reshape(len(ended), most, -1)
    values = np.empty((len(ended), len(kernels), LIVE + 1, shifted.shape[2]))
    values[:, :, LIVE] = shifted[:, :1]
    for runs_in, kernel in enumerate(kernels):
        np.matmul(kernel, shifted[:, : kernel.shape[1]], out=values[:, runs_in, :LIVE])
    return values.reshape(*values.shape[:3], -1, len(index))


def _frequencies(by_runs: Floats, started: Floats, index: Ints, capped: bool) -> Floats:
    """A game's expected plays [runs in, state, half-inning, lead at `index`].

    `started` [half-inning, lead] is how often each half-inning starts with each lead.
    """
    wanted = np.arange(index[0] - by_runs.shape[1] + 1, index[-1] + 1)
    padded = started.take(wanted, axis=1, mode="clip") * (
        (wanted >= 0) & (wanted < started.shape[1])
    )
    shifted = windows(padded, len(index))[:, ::-1]
    if capped:
        return np.asarray(np.einsum("hrs,hrl->rshl", by_runs, shifted))
    met = np.empty((1, LIVE, len(started), len(index)))
    np.matmul(by_runs.swapaxes(1, 2), np.ascontiguousarray(shifted), out=met[0].swapaxes(0, 1))
    return met


def _changes(half: HalfInning, cap: int, results: Floats, runs_in: int) -> Floats:
    """From `results` [runs in, state, half-inning, lead], the changes [state, half-inning, lead].

    Those of the last `MOST_PLAY_RUNS` leads mean nothing, as a play may lead past the end.
    """
    chances = np.bincount(_CELL, half.moves.ravel())
    possible = np.flatnonzero(chances > 0)
    state, runs, after = _CELL_PARTS.take(possible, axis=1)
    chance, runs_then = chances[possible], runs_in + runs
    if cap < NO_LIMIT:
        after, runs = np.where(runs_then < cap, after, LIVE), np.minimum(runs, cap - runs_in)
    # A run scored is a shift by one lead, so each move's values are one slice of the whole.
    size = results[0, 0].size
    rows = windows(results.ravel(), size - MOST_PLAY_RUNS)
    offset = (np.minimum(runs_then, len(results) - 1) * (LIVE + 1) + after) * size + runs
    now = results[runs_in, :LIVE].reshape(LIVE, size)
    higher, bounds = now.copy(), pairwise(np.searchsorted(state, np.arange(LIVE + 1)).tolist())
    # One state at a time, so that its moves' values stay in the processor's cache.
    for own, (first, stop) in zip(higher[:, :-MOST_PLAY_RUNS], bounds, strict=True):
        reached = rows[offset[first:stop]]
        np.dot(chance[first:stop], np.maximum(reached, own, out=reached), out=own)
    # A value is the mean of those that follow it, so the expected rise equals the expected fall.
    higher -= now
    higher *= 2
    return np.maximum(higher, 0, out=higher).reshape(LIVE, *results.shape[2:])
