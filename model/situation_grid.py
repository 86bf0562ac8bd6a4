"""The grid of every live situation, which tables and charts have a row or a cell for."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baseout.model.arrays import Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDES, GameStates
from baseout.model.schedule import Schedule
from baseout.model.states import LIVE

TABLE_LEAD = 15


@dataclass(frozen=True, eq=False)
class SituationGrid:
    """Situations in order of inning, half, base-out state and home lead."""

    inning: Ints
    half: Ints
    state: Ints
    home_lead: Ints

    def game_states(self) -> GameStates:
        return GameStates.with_lead(self.inning, self.half, self.state, self.home_lead)


def situation_grid(spec: GameSpec, innings: int, widest_lead: int = TABLE_LEAD) -> SituationGrid:
    """Every half-inning, known base-out state and lead at which the game can still be on.

    Games with the same rules share the arrays, so copy any that a result keeps.
    """
    return _grid(spec.schedule, spec.known.tobytes(), innings, widest_lead)


@lru_cache(maxsize=8)
def _grid(schedule: Schedule, known_states: bytes, innings: int, widest_lead: int) -> SituationGrid:
    known, leads = np.frombuffer(known_states, bool), np.arange(-widest_lead, widest_lead + 1)
    inning, half, state, home_lead = np.ix_(
        np.arange(innings) + 1, np.array(SIDES), np.arange(LIVE), leads
    )
    live = schedule.at(inning, half).is_live((2 * half - 1) * home_lead) & known[state]
    counts = live.sum(axis=-1).ravel()
    inning, half, state = np.indices(live.shape[:3]).reshape(3, -1).repeat(counts, axis=1)
    return SituationGrid(inning + 1, half, state, np.broadcast_to(leads, live.shape)[live])
