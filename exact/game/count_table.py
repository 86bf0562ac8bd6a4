"""Every situation of a game at every count, and the mean change that a pitch makes."""

import numpy as np

from baseout.exact.game.all_counts import AllCounts
from baseout.exact.game.induction import Induction
from baseout.exact.game.mid_count import chains
from baseout.exact.game.wp_changes import WPChanges, cells_of
from baseout.model.count import COUNTS
from baseout.model.situation_grid import situation_grid


class CountTable(AllCounts):
    """The game states of the situation grid, in its order."""

    def __init__(self, induction: Induction) -> None:
        grid = situation_grid(induction.spec, induction.spec.steady_inning)
        self._game_states = induction.spec.completed(grid.game_states())
        super().__init__(induction, self._game_states)

    def mean_pitch_change(self, by_play: WPChanges) -> float:
        """For a game between two single tables, whose plays' changes are `by_play`."""
        states, visits = self._game_states, np.empty((len(self._game_states), len(COUNTS)))
        for chain, rows in chains(self._spec, states):
            visits[rows] = chain.visits[:, 0].take(states.state[rows], axis=0)
        plays = by_play.plays()[cells_of(states)]
        # The grid lacks the widest leads, so it gives only a pitch's change as a share of a play's.
        of_pitches = (plays @ (visits * self.changes[1])).sum() / (plays @ visits).sum()
        of_plays = plays @ self.changes[0, :, 0] / plays.sum()
        return float(by_play.mean * of_pitches / of_plays) if of_plays else 0.0
