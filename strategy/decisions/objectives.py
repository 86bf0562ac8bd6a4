"""The value of a play to the batting side, under each objective."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from baseout.exact.game.solution import solve
from baseout.model.arrays import Bools, Floats
from baseout.model.checks import choice
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import HOME, GameStates


class Objective(NamedTuple):
    """What a decision maximises. A difference is multiplied by `units` and shown in `unit`."""

    name: str
    meaning: str
    number_format: str
    units: int
    unit: str

    def difference(self, gap: float) -> str:
        return f"{gap * self.units:.{3 if self.units == 1 else 2}f} {self.unit}"


OBJECTIVES = {
    objective.name: objective
    for objective in (
        Objective("win", "chance to win", ".2%", 100, "points of win chance"),
        Objective("runs", "expected runs in the inning", ".3f", 1, "runs"),
        Objective("score", "chance to score in the inning", ".1%", 100, "points of scoring chance"),
    )
}


def objective_named(name: str, ties: bool = False) -> Objective:
    """Where the rules allow `ties`, the meaning of winning says how they count."""
    objective = OBJECTIVES[choice("objective", name, OBJECTIVES)]
    if ties and objective.name == "win":
        return objective._replace(meaning=f"{objective.meaning}, with a tie as half a win")
    return objective


def value_after(
    spec: GameSpec, before: GameStates, after: GameStates, objective: Objective
) -> Floats:
    """The batting side's value of each game state `after`, reached within `before`'s half-inning.

    A tie is half a win. Runs count from `before` to the third out or the cap.
    """
    if objective.name == "win":
        home = solve(spec).home_value(after)
        return np.where(before.half == HOME, home, 1 - home)
    scored = np.minimum(after.inning_runs - before.inning_runs, spec.runs_to_cap(before))
    further = solve(spec).inning_runs(after)
    if objective.name == "runs":
        return np.asarray(scored + further @ np.arange(further.shape[1]))
    return np.where(scored > 0, 1.0, further[:, 1:].sum(axis=1))


def move_values(
    spec: GameSpec, game_states: Sequence[GameStates], wanted: Bools, objective: Objective
) -> Floats:
    """Values [game state, kind, next state] of the moves that are `wanted`, and 0 for the rest."""
    which, kind, state = wanted.nonzero()
    before = GameStates.join(game_states)[which]
    values = np.zeros(wanted.shape)
    values[which, kind, state] = value_after(spec, before, before.after(kind, state), objective)
    return values
