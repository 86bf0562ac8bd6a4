"""Where each starter stands in a situation that does not say, inferred from the rest of it.

A number of batters is possible if it leaves none to three on base in each inning. Early in a game
none may be, as with one out in the first and the leadoff batter up. The output and the three-batter
rule then go by the outs, runs and runners alone. The game is still solved for the nearest number
that brings up the slot, unless the order is longer than nine and that is over four batters off.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baseout.model.arrays import Bools, Ints
from baseout.model.errors import SituationError
from baseout.model.game_states import AWAY, HOME, SIDE_NAMES, SIDES, GameStates
from baseout.model.situation import NOT_GIVEN, Situation
from baseout.model.staff import Staff
from baseout.model.states import ACCOUNTED, OUTS, RUNNERS

if TYPE_CHECKING:
    from baseout.model.game_spec import GameSpec

_LEFT_ON_BASE = 0.75  # in a typical major-league half-inning
_MOST_ALLOWED = 30  # beyond any hook, so that a huge score does not widen the solver's run axis
_MOST_ROUNDED = 4  # batters
LONGEST_USUAL_ORDER = 9


class Faced(NamedTuple):
    """The batters that a starter has faced, where they are not given.

    `by_slot` brings up the slot due, but early in a game no such number may be `possible`, as often
    when no slot was given. `usual` goes by the inning, outs, runners and runs alone.
    """

    by_slot: Ints
    possible: Bools
    usual: Ints
    slots: int

    @property
    def valued(self) -> Ints:
        """The number to solve for. All that are `by_slot` share one solution, so it is preferred.

        Only in a long order is it given up, where it could be innings away from the truth.
        """
        if self.slots <= LONGEST_USUAL_ORDER:
            return self.by_slot
        near = np.abs(self.by_slot - self.usual) <= _MOST_ROUNDED
        return np.where(self.possible | near, self.by_slot, self.usual)


def with_starters(
    spec: "GameSpec",
    game_states: GameStates,
    given: Mapping[str, ArrayLike] | None = None,
    *,
    by_slot: bool = False,
) -> GameStates:
    """The game states with each starter filled in. `given` is as `Situation.numbers`.

    Unless it says otherwise, he has allowed all of the side's runs, has faced the batters of
    `Faced.valued`, or else `by_slot`, and is in if most starters would still be.
    """
    if not spec.has_starters:
        return game_states
    starters = np.zeros((3, len(game_states), len(SIDES)), np.intp)
    for side in (side for side in SIDES if spec.sides[side].staff.hook):
        staff, team = spec.sides[side].staff, SIDE_NAMES[1 - side]
        out, faced, allowed = (
            np.asarray((given or {}).get(f"{team}_starter_{part}", NOT_GIVEN))
            for part in ("out", "faced", "allowed")
        )
        described = (faced != NOT_GIVEN) | (allowed != NOT_GIVEN)
        runs = np.minimum(game_states.score[:, side], _MOST_ALLOWED)
        allowed = np.where(allowed == NOT_GIVEN, runs, allowed)
        likely = likely_faced(spec, game_states, side, allowed)
        faced = np.where(faced == NOT_GIVEN, likely.by_slot if by_slot else likely.valued, faced)
        if (spent := (out == 0) & ~staff.may_stay(game_states.inning, faced, allowed)).any():
            raise SituationError(_cannot_be_in(team, staff), int(spent.argmax()))
        inning, state = _next_turn(game_states, side)
        usual = described | staff.usually_stays(inning, OUTS[state], faced, allowed)
        stays = np.where(out == NOT_GIVEN, usual, out == 0) & staff.may_stay(inning, faced, allowed)
        starters[..., side] = stays, faced, allowed
    return replace(game_states, starter_in=starters[0], faced=starters[1], allowed=starters[2])


def _cannot_be_in(team: str, staff: Staff) -> str:
    assert staff.hook is not None
    innings, faced, allowed = staff.hook.pull.shape[1:]
    return (
        f"the {team} starter cannot be in: no starter is kept past inning {innings}, {faced - 1} "
        f"batters or {allowed - 1} runs; name him as the pitcher to have him finish a half-inning"
    )


def describe_starters(
    spec: "GameSpec", game_state: GameStates, situation: Situation | None
) -> list[str]:
    """What is taken to be true of each starter in the one game state of a situation."""
    told = []
    for side in (side for side in (HOME, AWAY) if spec.sides[side].staff.has_starter):
        faced, allowed = game_state.faced[0, side], game_state.allowed[0, side]
        team, status = SIDE_NAMES[1 - side], f"has faced {faced} and allowed {allowed}"
        if not game_state.starter_in[0, side]:
            status = "is out"
        elif (about := rough_faced(spec, game_state, side, situation)) is not None:
            slot, option = game_state.slot[0, side], f"--{SIDE_NAMES[side]}-up"
            remedy = f"slot {slot + 1} cannot be due now: check" if slot else "to be exact, give"
            status = (
                f"has faced about {about} and allowed {allowed} "
                f"({remedy} {option} or {'give ' * bool(slot)}--{team}-starter-faced)"
            )
        told.append(f"{team} starter {status}")
    return told


def rough_faced(
    spec: "GameSpec", game_state: GameStates, side: int, situation: Situation | None
) -> int | None:
    """A starter's usual batters faced, if neither the situation nor the slot due tells them."""
    if situation and getattr(situation, f"{SIDE_NAMES[1 - side]}_starter_faced") is not None:
        return None
    likely = likely_faced(spec, game_state, side, game_state.allowed[:, side])
    inferred = likely.valued[0] == game_state.faced[0, side]
    return int(likely.usual[0]) if inferred and not likely.possible[0] else None


def _next_turn(game_states: GameStates, side: int) -> tuple[Ints, Ints]:
    """The inning in which a side is batting or bats next, and how far that has got."""
    state = np.where(game_states.half == side, game_states.state, 0)
    return game_states.inning + (game_states.half > side), state


def likely_faced(spec: "GameSpec", game_states: GameStates, side: int, runs: Ints) -> Faced:
    """The likeliest batters faced by a starter who has allowed these runs.

    Every batter is out, has scored, is on base or was left on, so the outs, runs and runners give
    the least number and three left on in each inning the most. If no number between them brings up
    the slot, the nearest one that does is taken.
    """
    schedule, slots = spec.schedule, spec.sides[side].slots
    inning, state = _next_turn(game_states, side)
    each = schedule.at(np.arange(1, inning.max() + 1), np.array(side))
    placed = np.cumsum([0, *RUNNERS[each.opening]])[inning - (game_states.half != side)]
    so_far = ACCOUNTED[state] + runs
    cut_short = np.minimum(runs // each.cap.min(), inning - 1)  # innings that a cap may have ended
    least = so_far - placed + 3 * (inning - 1 - cut_short)
    most = so_far - placed + 6 * (inning - 1)
    typical = so_far + (3 + _LEFT_ON_BASE) * (inning - 1)

    slot = game_states.slot[:, side] % slots
    nearest = slot + slots * np.maximum(np.rint((typical - slot) / slots), 0).astype(np.intp)
    first, last = least + (slot - least) % slots, most - (most - slot) % slots
    possible = (first <= last) & (last >= 0)
    usual = np.rint(typical).astype(np.intp).clip(least, most).clip(0)
    return Faced(np.where(possible, nearest.clip(first, last), nearest), possible, usual, slots)
