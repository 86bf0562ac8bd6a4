"""The compiled sweep of a half-inning in which the starter may be pulled.

It is the substitution of `HalfInning` with two vectors in place of one: the chance of each
state with the starter still in, and with the bullpen in. Mass moves from the first to the second
at the hook, whose chance depends on the runs allowed and hence on the state.
"""

import numpy as np

from baseout.exact.half_inning.starts import Start, Starts
from baseout.exact.half_inning.step_kernels import step, times_matrix
from baseout.exact.half_inning.steps import ONWARD
from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import compiled
from baseout.model.hook import DURING, ENDED
from baseout.model.states import ACCOUNTED, LIVE, STATES

_BULLPEN, _STARTER = range(2)


@compiled()
def sweep(
    closure: Floats,
    onward: Floats,
    table: Ints,
    pull: Floats,
    starts: Starts,
    negligible: Floats,
    steps: int,
    shape: tuple[int, int, int],
    nodes: Floats,
    plays: Floats,
) -> None:
    """Play out each row of `starts`, until less than `negligible[row]` of it is live.

    `closure` and `onward` are `Steps`, among which `table` numbers the one of each [stage, slot].
    `pull` is [moment, faced, allowed] for this inning.

    Adds where the half-inning ends to `nodes[row]`, whose `shape` is the bullpen's runs and
    slots and the starter's batters faced (0 if he cannot stay). Fills `plays` [row, pitcher,
    batters, state] unless it is empty.
    """
    stages, slots = table.shape
    mass, visits = np.empty((2, ONWARD)), np.empty(LIVE)
    for row in range(len(starts)):
        start: Start = starts[row]
        ends = (nodes[row], shape, pull, start)
        mass[:] = 0.0
        mass[start.starter_in, start.state] = 1.0
        pitchers, slot = 1 + start.starter_in, start.slot % slots
        for batters in range(steps):
            for pitcher in range(pitchers):
                _take_ended(mass[pitcher], ends, pitcher, batters, slot)
            if pitchers > 1 and (batters or start.hook_due):
                pitchers -= _hook(mass, pull, start, batters) == 0.0
            if _live(mass) <= negligible[row]:
                break
            for pitcher in range(pitchers):
                stage = min(1 + (start.faced + batters) // slots, stages - 1) if pitcher else 0
                own = table[stage, slot]
                times_matrix(mass[pitcher], closure[own], visits)
                _take_capped(visits, onward[own], ends, pitcher, batters, slot)
                if plays.size:
                    for state in range(LIVE):
                        plays[row, pitcher, batters, state] = visits[state]
                times_matrix(visits, onward[own], mass[pitcher])
                _take_run_out(mass[pitcher], ends, pitcher, batters, slot)
            slot = slot + 1 if slot + 1 < slots else 0


_Ends = tuple[Floats, tuple[int, int, int], Floats, Start]  # a row's nodes, `shape`, `pull`, start


@step
def _live(mass: Floats) -> float:
    total = 0.0
    for state in range(LIVE):
        total += mass[_BULLPEN, state] + mass[_STARTER, state]
    return total


@step
def _hook(mass: Floats, pull: Floats, start: Start, batters: int) -> float:
    """Move the chance that the starter is pulled now to the bullpen, and return what is left."""
    kept, entered = 0.0, start.allowed + batters + ACCOUNTED[start.state]
    for state in range(LIVE):
        chance = mass[_STARTER, state]
        share = stays(pull, DURING, start.faced + batters, max(entered - ACCOUNTED[state], 0))
        mass[_STARTER, state] = chance * share
        mass[_BULLPEN, state] += chance * (1.0 - share)
        kept += chance * share
    return kept


@step
def _take_ended(mass: Floats, ends: _Ends, pitcher: int, batters: int, slot: int) -> None:
    """Remove the innings that the last batter ended, by a third out or by reaching the cap."""
    entered, runs_to_cap = batters + ACCOUNTED[ends[3].state], ends[3].runs_to_cap
    for state in range(0 if entered >= runs_to_cap else LIVE, STATES):
        runs = entered - ACCOUNTED[state]
        if mass[state] != 0.0 and (state >= LIVE or runs >= runs_to_cap):
            _end(ends, pitcher, batters, slot, runs, mass[state])
            mass[state] = 0.0


@step
def _take_capped(
    visits: Floats, onward: Floats, ends: _Ends, pitcher: int, batters: int, slot: int
) -> None:
    """Remove the innings in which a running play has reached the cap."""
    entered, runs_to_cap = batters + ACCOUNTED[ends[3].state], ends[3].runs_to_cap
    for state in range(LIVE if entered >= runs_to_cap else 0):
        if visits[state] != 0.0 and entered - ACCOUNTED[state] >= runs_to_cap:
            last = 0.0  # the chance that no further running play would have followed
            for after in range(ONWARD):
                last += onward[state, after]
            _end(ends, pitcher, batters, slot, runs_to_cap, visits[state] * last)
            visits[state] = 0.0


@step
def _take_run_out(mass: Floats, ends: _Ends, pitcher: int, batters: int, slot: int) -> None:
    """Count the innings that a third out on the bases ended, with the same batter up."""
    entered = batters + ACCOUNTED[ends[3].state]
    for left in range(ONWARD - STATES):
        if mass[STATES + left] != 0.0:
            runs = entered - ACCOUNTED[LIVE + left]
            _end(ends, pitcher, batters, slot, runs, mass[STATES + left])


@step
def _end(ends: _Ends, pitcher: int, batters: int, slot: int, runs: int, chance: float) -> None:
    nodes, (most_runs, slots, most_faced), pull, start = ends
    runs = min(runs, start.runs_to_cap)
    if pitcher == _STARTER and most_faced:
        faced, allowed = start.faced + batters, start.allowed + runs
        kept = stays(pull, ENDED, faced, allowed)
        if kept > 0.0:
            nodes[most_runs * slots + allowed * most_faced + faced] += chance * kept
            chance *= 1.0 - kept
    nodes[min(start.runs + runs, most_runs - 1) * slots + slot] += chance


@step
def stays(pull: Floats, moment: int, faced: int, allowed: int) -> float:
    if faced >= pull.shape[1] or allowed >= pull.shape[2]:
        return 0.0
    return float(1.0 - pull[moment, faced, allowed])
