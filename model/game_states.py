"""Situations as the engines see them: numbers only, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from baseout.model.arrays import Ints
from baseout.model.count import COUNTS
from baseout.model.states import BASES, HALVES, MOVE_RUNS, RUNNING, outs_and_bases

AWAY, HOME = SIDES = range(2)
SIDE_NAMES = ("away", "home")


@dataclass(frozen=True, eq=False)
class GameStates:
    """Integer arrays whose first axis is the game state.

    The last five have a second axis, the *batting* side (`AWAY`, `HOME`): `faced[:, AWAY]` is how
    many visitors the home starter has faced. `slot` counts from 0 and is taken modulo the length
    of the lineup. `faced` and `allowed` go on counting after the starter has left.

    A game state that comes from `after` may be one in which the half-inning or the game has just
    ended, and the manager may have yet to decide on the hook (`hook_due`).
    """

    inning: Ints
    half: Ints  # also the batting side
    state: Ints
    inning_runs: Ints
    hook_due: Ints
    count: Ints  # as in `model.count`
    score: Ints
    slot: Ints
    starter_in: Ints
    faced: Ints
    allowed: Ints

    @classmethod
    def of(
        cls,
        inning: ArrayLike,
        half: ArrayLike,
        state: ArrayLike,
        *,
        inning_runs: ArrayLike = 0,
        count: ArrayLike = 0,
        score: Sequence[ArrayLike] = (0, 0),
        slot: Sequence[ArrayLike] = (0, 0),
        starter_in: Sequence[ArrayLike] = (0, 0),
        faced: Sequence[ArrayLike] = (0, 0),
        allowed: Sequence[ArrayLike] = (0, 0),
    ) -> Self:
        """Game states from numbers or arrays, broadcast and flattened. Pairs are (away, home)."""
        single = (inning, half, state, inning_runs, 0, count)
        given = (*single, *score, *slot, *starter_in, *faced, *allowed)
        rows = np.empty((len(given), *np.broadcast(*given).shape), np.intp)
        for field, values in enumerate(given):
            rows[field] = values
        rows = rows.reshape(len(given), -1)
        pairs = (rows[k : k + 2].T for k in range(len(single), len(rows), 2))
        return cls(*rows[: len(single)], *pairs)

    @classmethod
    def with_lead(
        cls, inning: ArrayLike, half: Ints, state: ArrayLike, home_lead: Ints, runs: ArrayLike = 0
    ) -> Self:
        """Game states with the least scores that give these leads and `runs` in the inning."""
        return cls.of(
            inning, half, state, inning_runs=runs, score=least_scores(half, home_lead, runs)
        )

    @classmethod
    def join(cls, parts: Sequence["GameStates"]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.state)

    def __getitem__(self, index: Any) -> "GameStates":
        """The game states that a slice, a mask or an array of indices picks."""
        columns = vars(self).values()
        if not isinstance(index, np.ndarray):
            return GameStates(*(column[index] for column in columns))
        # For the fields with two sides, this is several times as fast as indexing.
        rows = np.flatnonzero(index) if index.dtype == bool else index
        return GameStates(*(column.take(rows, axis=0) for column in columns))

    def batting(self, pairs: Ints) -> Ints:
        """The batting side's part of a two-sided field, such as `score`."""
        return np.where(self.half == HOME, pairs[:, HOME], pairs[:, AWAY])

    def fielding(self, pairs: Ints) -> Ints:
        return np.where(self.half == HOME, pairs[:, AWAY], pairs[:, HOME])

    @property
    def lead(self) -> Ints:
        """The batting side's lead."""
        return self.batting(self.score) - self.fielding(self.score)

    def after(self, kind: Ints, state: Ints) -> "GameStates":
        """Where a move leads from each game state; one game state may take many moves.

        Runs past a cap or a walk-off are not taken off here: the engines apply the rules. The
        count becomes 0-0, even after a running play.
        """
        before = self[np.zeros(len(state), np.intp)] if len(self) == 1 else self
        runs, batted = MOVE_RUNS[kind, before.state, state], (kind != RUNNING).astype(np.intp)
        side = before.half[:, None] == np.array(SIDES)
        return replace(
            before,
            state=state,
            inning_runs=before.inning_runs + runs,
            hook_due=batted,
            count=np.zeros_like(batted),
            score=before.score + side * runs[:, None],
            slot=before.slot + side * batted[:, None],
            faced=before.faced + side * batted[:, None],
            allowed=before.allowed + side * runs[:, None],
        )

    def describe(self) -> str:
        """The first game state in words."""
        outs, bases = outs_and_bases(int(self.state[0]))
        away, home = self.score[0]
        count = f"count {COUNTS[self.count[0]]}, " if self.count[0] else ""
        return (
            f"{HALVES[self.half[0]]} of inning {self.inning[0]}, {outs} out, "
            f"bases {BASES[bases]}, {count}away {away}, home {home}"
        )


def least_scores(half: Ints, home_lead: Ints, inning_runs: ArrayLike) -> tuple[Ints, Ints]:
    """The away and home scores. The side that trails has only any runs of this half-inning."""
    away, home = np.maximum(-home_lead, 0), np.maximum(home_lead, 0)
    both = np.maximum(inning_runs - np.where(half == HOME, home, away), 0)
    return away + both, home + both
