"""The rest of a half-inning, played out: a cap stops it, and a walk-off does not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from baseout.exact.game.mid_count import plate_appearance_ends
from baseout.exact.game.side_chain import rest_of_half
from baseout.exact.game.solution import solve
from baseout.exact.groups import distinct
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates
from baseout.model.states import RUNNERS, RUNNING


class RestOfInning(NamedTuple):
    """For each start: the chance of each number of `runs`, and two expected numbers."""

    runs: Floats
    batters: Floats
    left_on_base: Floats


def rest_of_inning(
    spec: GameSpec, game_state: GameStates, state: Ints, count: Ints
) -> RestOfInning:
    """From one game state, with each of these base-out states and counts in place of its own."""
    starts = replace(game_state[np.zeros_like(state)], state=state, count=count + 0 * state)
    ends = plate_appearance_ends(spec, starts)
    batted, live = ends.kind != RUNNING, ends.live(spec)
    batters, left_on_base = batted.astype(float), RUNNERS[ends.after.state].astype(float)
    further = np.ones((len(batted), 1))
    if live.size:
        first, place = distinct(batted[live], ends.runs[live], ends.after.state[live])
        after = ends.after[live[first]]
        visits = rest_of_half(solve(spec).induction, after)
        runs = visits.runs()[place, 0]
        further = np.pad(further, ((0, 0), (0, runs.shape[1] - 1)))
        further[live] = runs
        batters[live] += visits.expected_batters()[place, 0]
        left_on_base[live] = visits.left_on_base()[place, 0]
    return RestOfInning(ends.with_runs(further), ends.mean(batters), ends.mean(left_on_base))
