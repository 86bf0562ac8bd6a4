"""One side's own Markov chain from inning to inning, whose states are called nodes.

A *node* is where a side stands between innings. Against the bullpen that is its runs and its
leadoff batter. Against the starter it is the runs allowed and the batters faced, which fix the
other two. Its runs are counted from an *origin*, the runs that were not scored off the starter.
"""

import numpy as np

from baseout.exact.game.induction import Induction
from baseout.exact.half_inning.starts import Starts, starts_of
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS, ExpectedVisits
from baseout.model.arrays import Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates


def anchor(spec: GameSpec, side: int, game_states: GameStates) -> tuple[Ints, Ints]:
    """Each game state's origin for a side, and the slot of the starter's first batter."""
    score, offense = game_states.score[:, side], spec.sides[side]
    if offense.staff.hook is None:
        # One origin serves all. It is low enough to take off the runs of a play that passed a cap.
        origin = (score - game_states.inning_runs.clip(0, MOST_PLAY_RUNS)).min()
        return np.full_like(score, origin), np.zeros_like(score)
    first_slot = (game_states.slot[:, side] - game_states.faced[:, side]) % offense.slots
    return score - game_states.allowed[:, side], first_slot


def batting_starts(spec: GameSpec, game_states: GameStates, origin: int = 0) -> Starts:
    """The starts of the side at bat, for game states that share a half."""
    side = int(game_states.half[0])
    return starts_of(
        len(game_states),
        state=game_states.state,
        slot=game_states.slot[:, side] % spec.sides[side].slots,
        starter_in=game_states.starter_in[:, side],
        faced=game_states.faced[:, side],
        allowed=game_states.allowed[:, side],
        runs=game_states.score[:, side] - origin,
        runs_to_cap=spec.runs_to_cap(game_states),
        hook_due=game_states.hook_due,
    )


def rest_of_half(induction: Induction, game_states: GameStates) -> ExpectedVisits:
    """The rest of the half-inning, for live game states that share it and its phase."""
    side, inning = int(game_states.half[0]), int(game_states.inning[0])
    close = bool(induction.spec.began_close(game_states)[0])
    return visits_from(induction, side, inning, close, batting_starts(induction.spec, game_states))


def visits_from(
    induction: Induction, side: int, inning: int, close: bool, starts: Starts
) -> ExpectedVisits:
    """The same from live starts."""
    if starts["starter_in"].any() and inning <= induction.spec.sides[side].staff.starter_innings:
        return induction.starter_inning(side, inning, close).visits(inning, starts)
    half = induction.half_inning(side, inning, close)
    return half.visits(starts["slot"], starts["state"][:, None]).capped(starts["runs_to_cap"])
