"""Playing a range of numbered games, and sharing many games among workers."""

import math
import secrets
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from typing import Protocol, Self, TypeVar

import numpy as np
from more_itertools import sliced

from baseout.model.checks import MOST_SEED, whole_number
from baseout.model.errors import BaseoutError
from baseout.sim import kernel
from baseout.sim.layout import KernelInput, KernelOutput
from baseout.sim.split import in_order, thread_count

MOST_GAMES = 10**12
MOST_INNINGS_PLAYED = 10_000

# Games per call of the kernel. It takes milliseconds, so Ctrl-C is prompt and memory is bounded.
_BATCH = 2**17
_LEAST_BATCH = 2**13  # fewer are not worth starting a thread
# An executor's tasks are larger, as each carries the tables. A long run aims for `_TASKS` of them.
_TASKS, _LEAST_TASK, _MOST_TASK = 64, 2**19, 2**25

Progress = Callable[[int], object]


class _Additive(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Sum = TypeVar("Sum", bound=_Additive)


@dataclass(frozen=True)
class Job:
    """How many games to play, with what seed, and on which threads or executor."""

    games: int
    seed: int
    threads: int
    executor: Executor | None
    progress: Progress | None

    @classmethod
    def of(
        cls,
        games: int,
        seed: int | None,
        threads: int | None = None,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> Self:
        games = whole_number("games", games, 1, MOST_GAMES)
        return cls(games, checked_seed(seed), thread_count(threads), executor, progress)

    def total(self, summarise: Callable[[int, range], Sum]) -> Sum:
        """The sum of `summarise(seed, numbers)` over batches that cover the games' numbers."""
        size = self._task_size()
        tasks = sliced(range(self.games), size)
        work = partial(_task, summarise, self.seed)
        threads = self.threads if self.games > size else 1
        with closing(in_order(work, tasks, threads=threads, executor=self.executor)) as parts:
            return reduce(add, map(self._reported, parts))

    def _task_size(self) -> int:
        if self.executor is not None:
            return min(max(self.games // _TASKS, _LEAST_TASK), _MOST_TASK)
        # An equal number of batches for each thread, so that they finish together.
        rounds = math.ceil(self.games / (self.threads * _BATCH))
        return max(math.ceil(self.games / (self.threads * rounds)), _LEAST_BATCH)

    def _reported(self, part: tuple[int, Sum]) -> Sum:
        games, summary = part
        if self.progress is not None:
            self.progress(games)
        return summary


def checked_seed(seed: int | None) -> int:
    """`seed`, or else a fresh one that is short enough to type again."""
    return secrets.randbits(32) if seed is None else whole_number("seed", seed, 0, MOST_SEED)


def _task(summarise: Callable[[int, range], Sum], seed: int, numbers: range) -> tuple[int, Sum]:
    return len(numbers), reduce(add, (summarise(seed, batch) for batch in sliced(numbers, _BATCH)))


def play(setup: KernelInput, seed: int, numbers: range, log_rows: int = 0) -> KernelOutput:
    """Play the games with these numbers."""
    halves = setup.stop_half - setup.first_half if setup.stop_half else 2 * MOST_INNINGS_PLAYED
    output = KernelOutput(
        scores=np.empty((2, len(numbers)), np.int64),
        halves=np.zeros((halves, kernel.PLAYS + 1), np.int64),
        log=np.empty((log_rows, kernel.LOG_COLUMNS), np.int64),
        logged=np.zeros(1, np.int64),
    )
    key = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
    status = kernel.play(setup, key, numbers.start, output)
    if status == kernel.ENDLESS_HALF:
        raise BaseoutError(
            f"a half-inning may never end: one was still going after {kernel.MOST_PLAYS:,} plays"
        )
    if status == kernel.ENDLESS_GAME:
        raise BaseoutError(
            f"the game may never end: one was still tied after {MOST_INNINGS_PLAYED:,} innings"
        )
    reached = np.count_nonzero(output.halves[:, kernel.PLAYED])
    return output._replace(halves=output.halves[:reached])
