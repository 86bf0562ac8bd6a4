"""The compiled sweep of whole half-innings with no run cap, at every level of form at once.

The cells are those of `node_kernels`: [entered, slot] against the bullpen, and [path, entered]
against the starter. A level only scales the batter's plays that make no out against those that do,
and those lie in different blocks of `Steps.onward`. So the levels share each table, which is read
from memory once for all of them.

Mass is a pair of arrays: the bullpen's [row, runs, slot, level], and the starter's [row, allowed,
faced, level], which is empty once he is out. His first batter was the first slot.
"""

import numpy as np

from baseout.exact.half_inning.step_kernels import step, times_matrix
from baseout.exact.half_inning.steps import ONWARD
from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import (
    WIDTH,
    add_products,
    add_times,
    aligned_empty,
    compiled,
    lane_sum,
    load,
    store,
    zeros,
)
from baseout.model.hook import DURING, ENDED
from baseout.model.states import ACCOUNTED, LIVE, MOST_ACCOUNTED, RUNNERS, STATES

Mass = tuple[Floats, Floats]
# `Steps`, the chance of a home run [table, state], `out_scales`, and the table of [stage, slot].
Batting = tuple[Floats, Floats, Floats, Floats, Ints]

_THIRD_OUTS = STATES - LIVE
_VISITS, _OUTS, _ENDS, _STAYS = range(4)  # the first axis of `work` [part, level, state]


@compiled(fastmath=True)
def out_scales(onward: Floats, odds: Floats) -> Floats:
    """`model.form.out_scale` for each [table, level, state]."""
    scales: Floats = aligned_empty((len(onward), len(odds), LIVE))
    for table in range(len(onward)):
        for state in range(LIVE):
            batted = 0.0
            for after in range(STATES):
                batted += onward[table, state, after]
            safe = lane_sum(load(onward[table, state, state // WIDTH * WIDTH :], ()))
            for level in range(len(odds)):
                total = batted + (odds[level] - 1) * safe
                scales[table, level, state] = batted / total if batted > 0 else 1.0
    return scales


@compiled(fastmath=True)
def play_halves(
    batting: Batting,
    odds: Floats,
    negligible: float,
    stays: Floats,
    opening: int,
    before: Mass,
    after: Mass,
    homers: Floats,
) -> int:
    """Add to `after` where the mass `before` ends. `stays` is 1 less this inning's `Hook.pull`.

    Adds the home runs to `homers` [row, runs before it, runs on it - 1, level], unless it is empty.
    Returns the length of the run axis that was used, or 0 if `after` has too little room.
    """
    runs, slots, levels = after[0].shape[1:]
    cells, work = aligned_empty((runs, slots, levels, LIVE)), aligned_empty((4, levels, ONWARD))
    mass, reached = aligned_empty((levels, LIVE)), 1
    hits = np.zeros((levels, runs if homers.size else 0, LIVE))  # home runs, by `entered`
    clean = 0  # the cells before this are empty, and the rest have not been touched
    for row in range(len(before[0])):
        ends = after[0][row], after[1][row], hits
        bullpen, starter, placed = before[0][row], before[1][row], ACCOUNTED[opening]
        filled = placed + len(bullpen)
        clean = _cleaned(cells, clean, max(filled, len(starter) + MOST_ACCOUNTED + 1))
        cells[placed:filled, :, :, opening] = bullpen
        for path in range(1 - len(starter) - placed, starter.shape[1] - placed):
            last = _starter(
                batting, odds, negligible, stays, opening, path, starter, cells, ends, mass, work
            )
            filled = max(filled, last)
        entered = _bullpen(batting, odds, negligible, filled, clean, cells, ends, work)
        if entered < 0:
            return 0
        reached, clean = max(reached, entered), max(clean, entered + 1)
        for level in range(levels if homers.size else 0):
            for state in range(LIVE):
                for scored in range(entered - ACCOUNTED[state]):
                    cell = level, scored + ACCOUNTED[state], state
                    homers[row, scored, RUNNERS[state], level] += hits[cell]
        hits[:, :entered] = 0.0
    return reached


@step
def _starter(
    batting: Batting,
    odds: Floats,
    negligible: float,
    stays: Floats,
    opening: int,
    path: int,
    starter: Floats,
    cells: Floats,
    ends: tuple[Floats, Floats, Floats],
    mass: Floats,
    work: Floats,
) -> int:
    """Follow one path until he is pulled. Returns how many of the bullpen's `cells` are filled."""
    table, placed, live, filled = batting[4], ACCOUNTED[opening], 0.0, 0
    stages, slots = table.shape
    for entered in range(max(placed, -path), len(starter) + MOST_ACCOUNTED):
        faced = path + entered
        if faced >= starter.shape[1]:
            break
        if live == 0.0:
            for level in range(len(odds)):
                _empty(mass, level)
        for level in range(len(odds) if entered - placed < len(starter) else 0):
            mass[level, opening] += starter[entered - placed, faced, level]
            live += starter[entered - placed, faced, level]
        if live <= negligible:
            live = 0.0
            continue
        slot, following = faced % slots, (faced + 1) % slots
        own = table[min(1 + faced // slots, stages - 1), slot]
        chances = work[_STAYS, 0]
        for state in range(LIVE):
            allowed = max(entered + 1 - ACCOUNTED[state], 0)
            chances[state] = _chance(stays, DURING, faced + 1, allowed)
        _bat(batting, own, odds, entered, mass, ends[2], work)
        kept, filled = zeros(), entered + 2
        for level in range(len(odds)):
            here, relief = mass[level], cells[entered + 1, following, level]
            for block in range(0, LIVE, WIDTH):
                whole = load(here[block:], ())
                his = add_products(zeros(), whole, load(chances[block:], ()))
                pulled = add_times(add_times(load(relief[block:], ()), 1.0, whole), -1.0, his)
                store(relief[block:], (), pulled)
                store(here[block:], (), his)
                kept = add_times(kept, 1.0, his)
        live = lane_sum(kept)
        for way in range(2 * _THIRD_OUTS):
            batted = way < _THIRD_OUTS
            runs = entered + batted - 3 - way % _THIRD_OUTS
            if runs >= 0:
                share = _chance(stays, ENDED, faced + batted, runs) if ends[1].size else 0.0
                for level in range(len(odds)):
                    chance = _ending(work, level, way)
                    if share > 0.0:
                        ends[1][runs, faced + batted, level] += chance * share
                    ends[0][runs, following if batted else slot, level] += chance * (1.0 - share)
    return filled


@step
def _bullpen(
    batting: Batting,
    odds: Floats,
    negligible: float,
    filled: int,
    clean: int,
    cells: Floats,
    ends: tuple[Floats, Floats, Floats],
    work: Floats,
) -> int:
    """Play out and empty the `cells`. Returns how many were used, or -1 if there are too few."""
    slots = cells.shape[1]
    for entered in range(len(cells) - 1):
        if entered >= filled:
            return entered
        clean = _cleaned(cells, clean, entered + 2)
        for slot in range(slots):
            following, own = slot + 1 if slot + 1 < slots else 0, batting[4][0, slot]
            cell, then, live = cells[entered, slot], cells[entered + 1, following], False
            for level in range(len(odds)):
                total = add_times(load(cell, (level,)), 1.0, load(cell[:, WIDTH:], (level,)))
                total = add_times(total, 1.0, load(cell[:, 2 * WIDTH :], (level,)))
                if lane_sum(total) > negligible:
                    live = True
                else:
                    _empty(cell, level)
            if not live:
                continue
            filled = max(filled, entered + 2)
            _bat(batting, own, odds, entered, cell, ends[2], work)
            for level in range(len(odds)):
                for block in range(0, LIVE, WIDTH):
                    moved = load(cell[:, block:], (level,))
                    total = add_times(load(then[:, block:], (level,)), 1.0, moved)
                    store(then[:, block:], (level,), total)
                _empty(cell, level)
                for left in range(min(_THIRD_OUTS, entered - 1)):
                    ends[0][entered - 2 - left, following, level] += _ending(work, level, left)
                for left in range(min(_THIRD_OUTS, entered - 2)):
                    chance = _ending(work, level, _THIRD_OUTS + left)
                    ends[0][entered - 3 - left, slot, level] += chance
    return -1


@step
def _bat(
    batting: Batting,
    table: int,
    odds: Floats,
    entered: int,
    mass: Floats,
    hits: Floats,
    work: Floats,
) -> None:
    """Move `mass` [level, state] on by one batter, and leave its third outs for `_ending`.

    Each product is taken at every level before the next, so that none waits for the one before.
    """
    onward, visits, outs = batting[1][table], work[_VISITS], work[_OUTS]
    for level in range(len(odds)):
        times_matrix(mass[level], batting[0][table], visits[level])
        for block in range(0, LIVE, WIDTH):
            scale = load(batting[3][table, :, block:], (level,))
            scaled = add_products(zeros(), load(visits[:, block:], (level,)), scale)
            store(outs[:, block:], (level,), scaled)
    for level in range(len(odds)):
        out, safe0, safe1, safe2 = outs[level], zeros(), zeros(), zeros()
        one = two = late_two = third = late_third = running = late_running = zeros()
        for bases in range(WIDTH):
            s0, s1, s2 = bases, WIDTH + bases, 2 * WIDTH + bases
            safe0 = add_times(safe0, out[s0], load(onward, (s0,)))
            safe1 = add_times(safe1, out[s1], load(onward[:, WIDTH:], (s1,)))
            safe2 = add_times(safe2, out[s2], load(onward[:, 2 * WIDTH :], (s2,)))
            one = add_times(one, out[s0], load(onward[:, WIDTH:], (s0,)))
            two = add_times(two, out[s0], load(onward[:, 2 * WIDTH :], (s0,)))
            late_two = add_times(late_two, out[s1], load(onward[:, 2 * WIDTH :], (s1,)))
            for state in (s0, s1):
                last = load(onward[:, LIVE:], (state,))
                third = add_times(third, out[state], last)
                running = add_times(running, visits[level, state], last)
            last = load(onward[:, LIVE:], (s2,))
            late_third = add_times(late_third, out[s2], last)
            late_running = add_times(late_running, visits[level, s2], last)
        two = add_times(two, 1.0, late_two)
        store(mass, (level,), add_times(zeros(), odds[level], safe0))
        store(mass[:, WIDTH:], (level,), add_times(one, odds[level], safe1))
        store(mass[:, 2 * WIDTH :], (level,), add_times(two, odds[level], safe2))
        store(work[_ENDS], (level,), add_times(third, 1.0, late_third))
        store(work[_ENDS, :, WIDTH:], (level,), add_times(running, 1.0, late_running))
        for block in range(0, LIVE if hits.shape[1] else 0, WIDTH):
            hit = add_products(
                zeros(), load(out[block:], ()), load(batting[2][:, block:], (table,))
            )
            total = add_times(load(hits[:, :, block:], (level, entered)), odds[level], hit)
            store(hits[:, :, block:], (level, entered), total)


@step
def _ending(work: Floats, level: int, way: int) -> float:
    """The chance of a way to make the third out, numbered as the last columns of `onward`."""
    return float(work[_ENDS, level, way if way < _THIRD_OUTS else WIDTH + way])


@step
def _cleaned(cells: Floats, clean: int, needed: int) -> int:
    """Empty further cells until so many are, and return how many are."""
    for entered in range(clean, min(needed, len(cells))):
        for slot in range(cells.shape[1]):
            for level in range(cells.shape[2]):
                _empty(cells[entered, slot], level)
    return max(clean, needed)


@step
def _empty(mass: Floats, level: int) -> None:
    for block in range(0, LIVE, WIDTH):
        store(mass[:, block:], (level,), zeros())


@step
def _chance(stays: Floats, moment: int, faced: int, allowed: int) -> float:
    within = faced < stays.shape[1] and allowed < stays.shape[2]
    return float(stays[moment, faced, allowed]) if within else 0.0
