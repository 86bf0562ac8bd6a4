"""Compiled half-innings from all of a side's nodes at once: their mass forward, their values back.

A batter's play adds one to the runs and to those who are out or on base, taken together, and a
running play leaves that sum, `entered`, as it is. So nodes that differ in their runs share cells:
[entered, slot] against the bullpen, and [path, entered] against the starter, whose *path* is his
batters faced less `entered` and stays the same all through a half-inning.

Nodes come as a pair of arrays, the bullpen's [runs, slot] and the starter's [allowed, faced]. The
second is empty if he is out. The half-inning ends early once the runs reach `limit`.
"""

import numpy as np

from baseout.exact.half_inning.starter_kernel import stays
from baseout.exact.half_inning.step_kernels import matrix_times, step, times_matrix
from baseout.exact.half_inning.steps import NEGLIGIBLE, ONWARD
from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import compiled
from baseout.model.hook import DURING, ENDED
from baseout.model.states import ACCOUNTED, LIVE, MOST_ACCOUNTED, STATES

Nodes = tuple[Floats, Floats]
# `Steps`, the table of each [stage, slot], the hook's [moment, faced, allowed] for this inning,
# and the slot of the starter's first batter.
Half = tuple[Floats, Floats, Ints, Floats, int]


@compiled()
def move_mass(
    half: Half, opening: int, runs: tuple[int, int], limit: int, before: Nodes, after: Nodes
) -> None:
    """Add to `after` where the mass `before` ends, for the nodes in a range of `runs`."""
    closure, onward, table, pull, first_slot = half
    (bullpen, starter), slots, placed = before, table.shape[1], ACCOUNTED[opening]
    cells = np.zeros((limit + MOST_ACCOUNTED + 2, slots, ONWARD))
    mass, visits = np.zeros(ONWARD), np.zeros(ONWARD)
    for scored in range(runs[0], min(runs[1], len(bullpen))):
        for slot in range(slots):
            cells[scored + placed, slot, opening] = bullpen[scored, slot]

    last = min(runs[1], len(starter))  # his nodes join a path until this many runs
    for path in range(1 - last - placed, starter.shape[1] if last > runs[0] else -last - placed):
        mass[:] = 0.0
        for entered in range(max(runs[0] + placed, -path), len(cells) - 1):
            faced, slot = path + entered, (first_slot + path + entered) % slots
            if entered - placed < last and faced < starter.shape[1]:
                mass[opening] += starter[entered - placed, faced]
            if _live(mass) <= NEGLIGIBLE:
                if entered - placed >= last:
                    break
                continue
            own = table[min(1 + faced // slots, len(table) - 1), slot]
            _bat(closure[own], onward[own], entered, limit, mass, visits)
            following = (slot + 1) % slots
            for state in range(STATES):
                _starter_ends(after, pull, faced, slot, entered, limit, state, visits[state])
                scored = max(entered + 1 - ACCOUNTED[state], 0)
                if state >= LIVE or scored >= limit:
                    chance, mass[state] = mass[state], 0.0
                    _starter_ends(
                        after, pull, faced + 1, following, entered + 1, limit, state, chance
                    )
                else:
                    kept = mass[state] * stays(pull, DURING, faced + 1, scored)
                    cells[entered + 1, following, state] += mass[state] - kept
                    mass[state] = kept

    for entered in range(runs[0] + placed, len(cells) - 1):
        for slot in range(slots):
            cell, own, following = cells[entered, slot], table[0, slot], (slot + 1) % slots
            if _live(cell) > NEGLIGIBLE:
                _bat(closure[own], onward[own], entered, limit, cell, visits)
                for state in range(LIVE):
                    cells[entered + 1, following, state] += cell[state]
                for state in range(LIVE if entered + 1 < limit else 0, STATES):
                    scored = max(entered - ACCOUNTED[state], 0)
                    after[0][min(scored, limit), slot] += visits[state]
                    scored = max(entered + 1 - ACCOUNTED[state], 0)
                    if state >= LIVE or scored >= limit:
                        after[0][min(scored, limit), following] += cell[state]
                        cells[entered + 1, following, state] = 0.0


@step
def _live(mass: Floats) -> float:
    total = 0.0
    for state in range(LIVE):
        total += mass[state]
    return total


@step
def _bat(
    closure: Floats, onward: Floats, entered: int, limit: int, mass: Floats, ended: Floats
) -> None:
    """Move `mass` on by one batter. What ends with him still up goes to `ended` [state]."""
    times_matrix(mass, closure, ended)
    capped = 0.0
    for state in range(LIVE if entered >= limit else 0):
        if entered - ACCOUNTED[state] >= limit:
            capped += ended[state] * _last(onward, state)
            ended[state] = 0.0
    times_matrix(ended, onward, mass)
    for state in range(STATES):
        ended[state] = 0.0 if state < LIVE else mass[state + ONWARD - STATES]
    ended[0] = capped  # with nobody out or on, all who have entered have scored


@step
def _last(onward: Floats, state: int) -> float:
    """The chance that no further running play comes before the batter's or the third out."""
    total = 0.0
    for after in range(ONWARD):
        total += onward[state, after]
    return total


@step
def _starter_ends(
    nodes: Nodes,
    pull: Floats,
    faced: int,
    slot: int,
    entered: int,
    limit: int,
    state: int,
    chance: float,
) -> None:
    if chance > 0.0:
        runs = min(entered - ACCOUNTED[state], limit)
        kept = chance * stays(pull, ENDED, faced, runs) if nodes[1].size else 0.0
        if kept > 0.0:
            nodes[1][runs, faced] += kept
        nodes[0][runs, slot] += chance - kept


@compiled()
def move_values(
    half: Half,
    opening: int,
    runs: tuple[int, int],
    limit: int,
    paths: tuple[int, int, int],
    after: Nodes,
    before: Nodes,
) -> tuple[Floats, Floats]:
    """From the values `after` a half-inning, write those `before` it for a range of `runs`.

    `paths` has the first of the starter's paths, their number, and the most `entered` on them.
    Returns the values within it: the bullpen's [entered, slot, state], and the starter's [whether
    the hook is due, path, entered, state]. Those of a half-inning that has just ended are included.
    """
    closure, onward, table, pull, first_slot = half
    slots, placed, top = table.shape[1], ACCOUNTED[opening], limit + MOST_ACCOUNTED
    bullpen = np.zeros((top + 2, slots, STATES))
    starter = np.zeros((2, paths[1], min(paths[2], top) + 2, STATES))
    following, played = np.zeros(ONWARD), np.zeros(LIVE)
    for entered in range(top + 1, runs[0] - 1, -1):
        for slot in range(slots):
            here, own = bullpen[entered, slot], table[0, slot]
            for state in range(LIVE if entered < limit else 0, STATES):
                here[state] = after[0][min(max(entered - ACCOUNTED[state], 0), limit), slot]
            if entered < top:
                then = bullpen[entered + 1, (slot + 1) % slots]
                _back(closure[own], onward[own], entered, limit, then, here, following, played)
            if runs[0] <= entered - placed < runs[1]:
                before[0][entered - placed, slot] = here[opening]

    most = starter.shape[2] - 1
    for row in range(paths[1]):
        path = paths[0] + row
        for entered in range(most, max(runs[0], -path) - 1, -1):
            faced, slot = path + entered, (first_slot + path + entered) % slots
            here, due = starter[0, row, entered], starter[1, row, entered]
            relief = bullpen[entered, slot]
            for state in range(STATES):
                here[state] = due[state] = relief[state]
            if entered < most and faced < pull.shape[1]:
                _stays_on(after[1], pull, faced, entered, limit, here)
                own = table[min(1 + faced // slots, len(table) - 1), slot]
                then = starter[1, row, entered + 1]
                _back(closure[own], onward[own], entered, limit, then, here, following, played)
                _decide(pull, faced, entered, limit, here, due)
                if runs[0] <= entered - placed < min(runs[1], len(before[1])):
                    before[1][entered - placed, faced] = here[opening]
    return bullpen, starter


@step
def _stays_on(
    his: Floats, pull: Floats, faced: int, entered: int, limit: int, here: Floats
) -> None:
    """Mix the values of `his` nodes into the bullpen's `here`, where the half-inning has ended."""
    for state in range(LIVE if entered < limit else 0, STATES):
        runs = min(max(entered - ACCOUNTED[state], 0), limit)
        if runs < len(his):
            here[state] += stays(pull, ENDED, faced, runs) * (his[runs, faced] - here[state])


@step
def _decide(pull: Floats, faced: int, entered: int, limit: int, here: Floats, due: Floats) -> None:
    """Mix the starter's values `here` into the bullpen's in `due`, by the chance that he stays."""
    for state in range(STATES):
        runs = max(entered - ACCOUNTED[state], 0)
        if state < LIVE and runs < limit:
            due[state] += stays(pull, DURING, faced, runs) * (here[state] - due[state])
        else:
            due[state] = here[state]


@step
def _back(
    closure: Floats,
    onward: Floats,
    entered: int,
    limit: int,
    then: Floats,
    here: Floats,
    following: Floats,
    played: Floats,
) -> None:
    """The live values `here`, from its ended ones and those with the next batter up, `then`."""
    for state in range(STATES):
        following[state] = then[state]
    for left in range(ONWARD - STATES):
        following[STATES + left] = here[LIVE + left]
    matrix_times(onward, following, played, ONWARD)
    for state in range(LIVE if entered >= limit else 0):
        if entered - ACCOUNTED[state] >= limit:
            played[state] = here[state] * _last(onward, state)
    matrix_times(closure, played, here, LIVE)
