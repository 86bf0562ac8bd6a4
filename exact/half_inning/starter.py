"""Half-innings that a starter begins: the arrays that the compiled sweep takes and gives."""

from typing import NamedTuple

import numpy as np

from baseout.exact.half_inning.lineup import MOST_BATTERS, HalfInning
from baseout.exact.half_inning.starts import Starts
from baseout.exact.half_inning.steps import NEGLIGIBLE, Steps, steps_of
from baseout.exact.half_inning.visits import ExpectedVisits
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import Offense
from baseout.model.states import LIVE, MOST_ACCOUNTED, MOVE_SHAPE


class Nodes(NamedTuple):
    """How the ends of a half-inning are numbered: by [runs, slot], then by [allowed, faced].

    The first part is for a side that will face the bullpen next, and the second the starter.
    """

    runs: int
    slots: int
    allowed: int
    faced: int


class StarterInning:
    """A half-inning of one phase against a starter with a hook, and then against the `bullpen`."""

    def __init__(self, offense: Offense, phase: int, bullpen: HalfInning) -> None:
        assert offense.staff.hook is not None
        self.offense, self.hook, self.phase = offense, offense.staff.hook, phase
        self.tables = steps_of(offense.tables[phase])
        self.table = np.arange(offense.stages * offense.slots).reshape(-1, offense.slots)
        # Batters in one inning are out, on base or home, so his runs allowed limit them too.
        his_batters = min(self.hook.pull.shape[2], self.hook.pull.shape[3] + MOST_ACCOUNTED)
        self.steps = his_batters + bullpen.opening(0).shape[1] + 2 * MOST_ACCOUNTED

    def visits(self, inning: int, starts: Starts) -> ExpectedVisits:
        state, slot, faced = starts["state"], starts["slot"], starts["faced"]
        pull, slots = np.array(self.hook.pull[:, inning - 1], float), self.offense.slots
        nowhere = Nodes(1, slots, 0, 0)
        _, plays = swept(self.tables, self.table, pull, nowhere, starts, recorded=self.steps)
        batters = np.tile(np.arange(self.steps), 2)
        stage = self.offense.stage(np.repeat([0, 1], self.steps), faced[:, None] + batters)
        table = stage * slots + (slot[:, None] + batters) % slots
        moves, plays = (
            self.offense.tables[self.phase].moves.reshape(-1, *MOVE_SHAPE),
            plays.reshape(len(starts), -1, 1, LIVE),
        )
        visits = ExpectedVisits(moves, plays, table, batters, state[:, None])
        return visits.capped(starts["runs_to_cap"])


def swept(
    steps: Steps,
    table: Ints,
    pull: Floats,
    nodes: Nodes,
    starts: Starts,
    negligible: Floats | float = NEGLIGIBLE,
    recorded: int = 0,
) -> tuple[Floats, Floats]:
    """The ends [start, node] of `sweep`, and its plays for the batters that are `recorded`."""
    from baseout.exact.half_inning.starter_kernel import sweep

    ends = np.zeros((len(starts), nodes.runs * nodes.slots + nodes.allowed * nodes.faced))
    plays = np.zeros((len(starts), 2, recorded, LIVE))
    least, shape = np.full(len(starts), negligible), (nodes.runs, nodes.slots, nodes.faced)
    sweep(*steps, table, pull, starts, least, recorded or 2 * MOST_BATTERS, shape, ends, plays)
    return ends, plays
