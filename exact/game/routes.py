"""Three routes to win probability, which give the same answers at different costs.

With both starters out, the induction over leads and slots serves every game state. A few game
states with a starter in are carried forward, each side on its own. Many of them, or a mercy rule,
take an induction over both sides' nodes. Very long lineups have so many pairs of slots that a few
game states go by nodes even with no starter in.
"""

from dataclasses import replace

import numpy as np

from baseout.exact.game.induction import Induction
from baseout.exact.game.side_chain import anchor
from baseout.exact.game.size import has_long_lineups, is_near_the_end
from baseout.exact.groups import groups
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.progress import progress_over
from baseout.model.states import LIVE

# Where one route gets cheaper than another, as measured.
_MOST_FORWARD_PASSES = 40
_MOST_LONG_LINEUP_STATES = 128
_SAMPLE = 1000


def by_cheapest_route(induction: Induction, game_states: GameStates) -> Floats:
    """[game state, (home win, tie)]."""
    spec, found = induction.spec, np.zeros((len(game_states), 2))
    game_states = with_spent_starters_out(spec, game_states)
    plain = (game_states.starter_in[:, AWAY] | game_states.starter_in[:, HOME]) == 0
    if has_long_lineups(spec) and len(game_states) <= _MOST_LONG_LINEUP_STATES:
        plain &= not (
            sides_are_apart(spec, game_states) or is_near_the_end(spec, game_states.inning)
        )
    if plain.any():
        found[plain, : induction.results] = induction.values(game_states[plain])
    if (rest := np.flatnonzero(~plain)).size:
        others = game_states[rest]
        parts = list(groups(*(part for side in SIDES for part in anchor(spec, side, others))))
        with progress_over(len(parts), "the situations", counted=False) as advance:
            for _, at in parts:
                own = others[at] if parts[1:] else others
                found[rest[at], : induction.results] = _by_nodes(induction, own)
                advance(1)
    return found.clip(0.0, 1.0)


def with_spent_starters_out(spec: GameSpec, game_states: GameStates) -> GameStates:
    """The game states with no starter in where there is none, or he must have been pulled."""
    starter_in = np.zeros_like(game_states.starter_in)
    for side in SIDES if spec.has_starters else ():
        batting, left = game_states.half == side, spec.runs_to_cap(game_states)
        # Runs past a cap are not charged, and no run removes him in the middle of a batter.
        allowed = game_states.allowed[:, side] + batting * np.minimum(left, 0)
        under_way = batting & (game_states.state < LIVE) & (left > 0)
        allowed *= ~under_way | (game_states.hook_due > 0)
        inning = game_states.inning + (game_states.half > side)
        may_stay = spec.sides[side].staff.may_stay(inning, game_states.faced[:, side], allowed)
        starter_in[:, side] = (game_states.starter_in[:, side] > 0) & may_stay
    return replace(game_states, starter_in=starter_in)


def sides_are_apart(spec: GameSpec, game_states: GameStates) -> bool:
    """Whether each side can be carried forward alone until the starters are both out."""
    first = int(game_states.inning.min(initial=spec.steady_inning))
    last = max(spec.schedule.innings, first)
    return max(first, spec.schedule.first_deciding_inning) == last >= spec.last_starter_inning


def carried_forward(induction: Induction, game_states: GameStates) -> Floats:
    """For game states that share each side's `anchor`, where the sides are apart."""
    found = np.empty((len(game_states), induction.results))
    for at in _passes(induction.spec, game_states):
        found[at] = induction.sides_apart.values(game_states[at])
    return found


def _passes(spec: GameSpec, game_states: GameStates) -> list[Ints]:
    waiting = (game_states.score, game_states.slot, game_states.starter_in, game_states.faced)
    now = game_states.inning, game_states.half, spec.began_close(game_states)
    return [at for _, at in groups(*now, *map(game_states.fielding, waiting))]


def _by_nodes(induction: Induction, game_states: GameStates) -> Floats:
    from baseout.exact.game.backward import worked_back  # late, as it imports numba

    # A sample is enough to tell that a large batch has many passes.
    sample = game_states[:: max(len(game_states) // _SAMPLE, 1)]
    forward = sides_are_apart(induction.spec, game_states) and all(
        len(_passes(induction.spec, own)) <= _MOST_FORWARD_PASSES for own in (sample, game_states)
    )
    return (carried_forward if forward else worked_back)(induction, game_states)
