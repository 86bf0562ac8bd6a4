"""Unlimited extra innings.

From a tie, an inning is won, lost, or tied again with new leadoff batters. So the values of a tie
are a fixed point of one inning, x = decided + T x, where T is an inning that ends tied. A pass
forward through the game instead plays inning after inning, until too little is left to matter.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np

from baseout.model.arrays import Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME
from baseout.model.schedule import Schedule

ENDLESS_GAME = "the game may never end: extra innings almost never break the tie; set last_inning"
MOST_EXTRA_INNINGS = 10_000
UNDECIDED = 1e-13  # extra innings are followed until less than this is still tied

_NEVER_DECIDED = 1e-9  # more than this is no rounding error, but games that never end
_NEGLIGIBLE = 1e-18
_MIXED_STEPS = 12  # how many earlier results a guess at the fixed point draws on
_MOST_FACTORED = 400  # pairs of leadoff batters, up to which a linear solve beats iterating


@dataclass(frozen=True, eq=False)
class ExtraInning:
    """An inning that starts tied.

    `away` is the visitors' kernel [leadoff, runs, next leadoff]. `answer` has, for each number of
    those runs, which of the home side's kernels `homes` is played.
    """

    away: Floats
    homes: Floats
    answer: Ints

    @classmethod
    def of(cls, spec: GameSpec, inning: int, kernel: Callable[[int, int, bool], Floats]) -> Self:
        """From a `kernel` for a side, an inning and whether its half is close."""
        away = kernel(AWAY, inning, bool(spec.is_close(np.array(0))))
        answers = [kernel(HOME, inning, close) for close in spec.closeness(HOME, inning)]
        runs = max(answer.shape[1] for answer in answers)
        padded = np.zeros((len(answers), len(answers[0]), runs, len(answers[0])))
        for own, answer in zip(padded, answers, strict=True):
            own[:, : answer.shape[1]] = answer
        return cls(away, padded, spec.is_close(-np.arange(away.shape[1])) * (len(answers) - 1))

    @cached_property
    def ties(self) -> tuple[Floats, Floats]:
        """Each side's chances [runs, leadoff, next leadoff], for the runs that both may score."""
        runs = np.arange(min(self.away.shape[1], self.homes.shape[2]))
        away, home = self.away.swapaxes(0, 1)[runs], self.homes[self.answer[runs], :, runs]
        matters = _any_leadoff(away).max(axis=1) * _any_leadoff(home).max(axis=1) > _NEGLIGIBLE
        kept = int(runs[matters].max(initial=0)) + 1
        return away[:kept], home[:kept]

    @cached_property
    def decided(self) -> Floats:
        """The chances that it decides the game: [home win or loss, away leadoff, home leadoff]."""
        margin = np.arange(self.homes.shape[2]) - np.arange(self.away.shape[1])[:, None]
        signs = np.array([margin > 0, margin < 0], float)
        beats = signs[:, None] @ _any_leadoff(self.homes).swapaxes(1, 2)
        return np.asarray(_any_leadoff(self.away) @ beats[:, self.answer, np.arange(len(margin))])

    @property
    def expected_repeats(self) -> float:
        """How many times it is played before the game is decided, with one table a side."""
        return 1 / float(self.decided.sum())

    def before(self, tied: Floats) -> Floats:
        """The values [result, away leadoff, home leadoff] as it starts, from those of a tie."""
        away, home = self.ties
        values: Floats = (away @ tied[:, None] @ home.swapaxes(1, 2)).sum(axis=1)
        values[0] += self.decided[0]
        return values

    def home_win(self) -> Floats:
        """The home side's chance if it repeats until decided: [away leadoff, home leadoff]."""
        decided = self.decided
        if (pairs := decided[0].size) == 1:  # every repeat is alike, so ties change nothing
            if not (either := decided[0] + decided[1]).item() > _NEVER_DECIDED:
                raise BaseoutError(ENDLESS_GAME)
            return np.asarray(decided[0] / either)
        away, home = self.ties
        if pairs <= _MOST_FACTORED:
            again = np.tensordot(away, home, (0, 0)).swapaxes(1, 2)
            system = np.eye(pairs) - again.reshape(pairs, pairs)
            try:
                ends = np.linalg.solve(system, decided.reshape(2, -1).T).T.reshape(decided.shape)
            except np.linalg.LinAlgError as singular:
                raise BaseoutError(ENDLESS_GAME) from singular
        else:
            home = home.swapaxes(1, 2)
            ends = fixed_point(
                lambda x: decided + (away @ x[:, None] @ home).sum(axis=1), decided, 0
            )
        won, lost = ends
        if not np.abs(won + lost - 1).max() < _NEVER_DECIDED:
            raise BaseoutError(ENDLESS_GAME)
        return np.asarray(won / (won + lost))


def _any_leadoff(kernel: Floats) -> Floats:
    """The sum over the next leadoff, which as a product is several times as quick."""
    return kernel @ np.ones(kernel.shape[-1])


def fixed_point(
    step: Callable[[Floats], Floats], guess: Floats, mixed: int = _MIXED_STEPS
) -> Floats:
    """The values of a tie, which `step`, one more inning, leaves as they are.

    Each guess is the mixture of the last `mixed` results whose changes most nearly cancel
    (Anderson's acceleration). That pays only where a step is costly.
    """
    results: list[Floats] = []
    changes: list[Floats] = []
    for _ in range(MOST_EXTRA_INNINGS):
        result = step(guess)
        change = (result - guess).ravel()
        if np.abs(change).max() < UNDECIDED:
            return result
        # Plain steps always converge, so start afresh whenever mixing has made things worse.
        kept = mixed if changes and change @ change < changes[0] @ changes[0] else 0
        guess, results, changes = result, [result, *results[:kept]], [change, *changes[:kept]]
        if kept:
            weights = np.linalg.lstsq((change - changes).T, change)[0]
            guess = (result - np.tensordot(weights, result - results, 1)).clip(0, 1)
    raise BaseoutError(ENDLESS_GAME)


def innings_from(first: int, schedule: Schedule) -> Iterator[int]:
    """The innings that a forward pass may play. It stops once little enough is `UNDECIDED`."""
    for inning in count(first):
        if inning > (schedule.last_inning or inning):
            return
        if inning > first + MOST_EXTRA_INNINGS:
            raise BaseoutError(ENDLESS_GAME)
        yield inning
