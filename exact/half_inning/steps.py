"""Tables as the compiled sweeps take them: a batter's running plays, and then his own."""

from typing import NamedTuple

import numpy as np

from baseout.exact.half_inning.lineup import ENDLESS
from baseout.model.arrays import Floats
from baseout.model.errors import BaseoutError
from baseout.model.play_groups import Factored
from baseout.model.states import LIVE, RUNNING, STATES
from baseout.model.table import Table, Transitions

ONWARD = STATES + 4  # the next states, then the third outs by a running play
NEGLIGIBLE = 1e-16


class Steps(NamedTuple):
    """`closure` is [table, state, state], as `running_closure`.

    `onward` is [table, state, `ONWARD`]: where the batter's play leads, and then the four third
    outs by a running play.
    """

    closure: Floats
    onward: Floats


def steps_of(tables: Table) -> Steps:
    """The steps of an array of tables, numbered as if it were flat."""
    return factored_steps(tables.transitions, Factored.of(tables))


def factored_steps(plays: Transitions, tables: Factored) -> Steps:
    from baseout.exact.half_inning.step_kernels import fill_steps
    from baseout.model.compiling import aligned_empty

    # A running play that leaves the inning live has a column past the `ONWARD` ones.
    running = np.where(plays.after < LIVE, ONWARD, STATES - LIVE) * (plays.kind == RUNNING)
    places = plays.state * (ONWARD + LIVE) + plays.after + running
    steps = Steps(*(aligned_empty((len(tables.source), LIVE, width)) for width in (LIVE, ONWARD)))
    if not fill_steps(*tables, places.astype(np.uint32), *steps):
        raise BaseoutError(ENDLESS)
    return steps
