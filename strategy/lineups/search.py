"""Finding good batting orders: by rating all of them, or by a search over their exact values.

The search is hill climbing from random orders. A step tries every swap of two batters, every move
of one batter to another slot and every swap with the bench, each with all its rotations, and takes
the best. The best order so far is then perturbed at random, and the climb is repeated.

A *cycle* is an order up to rotation; choosing its leadoff batter makes it an order.

With a choice of batters, the candidates are the best three hitters for each slot, with any who are
fixed or needed for a limit or a position. The search gives runners the whole roster's average
speed, so its leading choices are then rated again with their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import TypeVar

import numpy as np

from baseout.exact.lineups.rating import OrderRater, joined_cycles
from baseout.model.arrays import Floats, Ints
from baseout.sim.split import in_order
from baseout.strategy.lineups.limits import Limits

Rows = TypeVar("Rows", Ints, Floats)

_INDEX = np.int16
_BATCH = 512  # cycles to rate at once, so that their matrices fit in the CPU cache
_PARALLEL_CLIMBS = 4
_ROUNDS = 2
_RANDOM_STEPS = 4  # enough that one step of a climb cannot undo them
_MOST_LEADERS = 30
_MOST_PASSES = 6  # with equal batters, rounding errors would reorder the leaders forever
_LEAST_GAIN = 1e-12
_PENALTY = 1e3  # runs per violation, so that a climb satisfies the limits first


@dataclass(frozen=True, eq=False)
class RatedOrders:
    """`runs` [cycle, leadoff] of distinct `cycles` [cycle, place]; NaN if disallowed."""

    cycles: Ints
    runs: Floats

    @classmethod
    def within(cls, limits: Limits, cycles: Ints, runs: Floats) -> "RatedOrders":
        if limits.restricts:
            runs = np.where(limits.violations(cycles) > 0, np.nan, runs)
        return cls(cycles, runs)

    @classmethod
    def merged(cls, parts: Sequence["RatedOrders"]) -> "RatedOrders":
        """The parts together, with cycles that are rotations of each other kept once."""
        cycles = np.concatenate([part.cycles for part in parts])
        start = cycles.argmin(axis=1)
        cycles = rotated(cycles, start)
        _, kept = np.unique(cycles.view(f"V{cycles[0].nbytes}"), return_index=True)
        runs = np.concatenate([part.runs for part in parts])
        return cls(cycles[kept], rotated(runs[kept], start[kept]))

    @cached_property
    def count(self) -> int:
        """The orders that meet the limits."""
        return self.runs.size - int(np.isnan(self.runs).sum())

    def top(self, count: int, sign: int = 1) -> tuple[Ints, Floats]:
        """The best orders [rank, slot] and their runs; the worst, with a `sign` of -1."""
        count = min(count, self.count)
        costs = -sign * self.runs.ravel()
        picked = np.argpartition(costs, count - 1)[:count]
        cycle, leadoff = np.divmod(picked[np.lexsort((picked, costs[picked]))], self.runs.shape[1])
        return rotated(self.cycles[cycle], leadoff), self.runs[cycle, leadoff]

    def best_by_slot(self, batters: int) -> Floats:
        """The most runs of an order with each batter in each slot: [batter, slot]."""
        best = np.full((self.runs.shape[1], batters), -np.inf)
        runs = np.nan_to_num(self.runs, nan=-np.inf).ravel()
        for slot, row in enumerate(best):
            np.maximum.at(row, np.roll(self.cycles, -slot, axis=1).ravel(), runs)
        return np.where(np.isinf(best), np.nan, best).T


def rotated(rows: Rows, start: Ints) -> Rows:
    """Each row turned so that it begins at its `start`."""
    places = (start[:, None] + np.arange(rows.shape[1])) % rows.shape[1]
    return np.take_along_axis(rows, places, axis=1)


def every_order(
    rater: OrderRater, batters: Sequence[int], limits: Limits, threads: int | None
) -> RatedOrders:
    """All orders of these batters. Cycles start with the first, and are grouped by their halves."""
    leader, *others = batters
    groups = [
        (
            np.array([[(leader, *rest) for rest in permutations(half)]], _INDEX),
            np.array([list(permutations(b for b in others if b not in half))], _INDEX),
        )
        for half in combinations(others, len(others) // 2)
    ]
    runs = np.concatenate(list(in_order(lambda g: rater.joined(*g), groups, threads=threads)))
    cycles = np.concatenate([joined_cycles(*group) for group in groups])
    return RatedOrders.within(limits, cycles, runs)


class Search:
    """A search for the most runs or, with a `sign` of -1, the fewest.

    It rearranges *rosters*: arrays of a batting order followed by the bench.
    """

    def __init__(
        self, rater: OrderRater, roster: Ints, limits: Limits, threads: int | None, sign: int = 1
    ) -> None:
        self._rater, self._limits, self._threads, self._sign = (rater, limits, threads, sign)
        free = [*limits.free_slots, *range(limits.slots, len(roster))]
        self._card = np.zeros(len(roster), _INDEX)
        self._card[list(limits.fixed)] = list(limits.fixed.values())
        self._card[free] = [batter for batter in roster if batter not in limits.fixed.values()]
        self._free, self._steps = free, _steps(len(roster), limits)
        self._tried: list[RatedOrders] = []

    def run(self, leaders: int, seed: int) -> RatedOrders:
        """Every order tried, which includes all within a step of the best `leaders`."""
        rng = np.random.default_rng(seed)
        starts = np.tile(self._card, (2 * _PARALLEL_CLIMBS, 1))
        starts[1:, self._free] = rng.permuted(starts[1:, self._free], axis=1)
        rosters, scores = self._climbed(starts)
        for _ in range(_ROUNDS):
            # The first roster stays as it is, so that a round never loses the best.
            perturbed = np.tile(rosters[scores.argmax()], (1 + _PARALLEL_CLIMBS, 1))
            for step in rng.choice(self._steps, (_RANDOM_STEPS, _PARALLEL_CLIMBS)):
                perturbed[1:] = np.take_along_axis(perturbed[1:], step, axis=1)
            rosters, scores = self._climbed(perturbed)
        return self._rate_neighbours(min(leaders, _MOST_LEADERS))

    def climb(self) -> Ints:
        """The local optimum that one climb from the starting roster reaches."""
        top: Ints = self._climbed(self._card[None])[0][0]
        return top

    def _climbed(self, rosters: Ints) -> tuple[Ints, Floats]:
        """The local optimum that each of `rosters` [roster, place] climbs to, and its score."""
        rosters, scores = rosters.astype(_INDEX), np.full(len(rosters), -np.inf)
        climbing = np.arange(len(rosters))
        while climbing.size:
            found, score = self._best_steps(rosters[climbing])
            rose = score > scores[climbing] + _LEAST_GAIN
            moved = (found != rosters[climbing]).any(axis=1)
            rosters[climbing[rose]], scores[climbing[rose]] = found[rose], score[rose]
            climbing = climbing[rose & moved]
        return rosters, scores

    def _best_steps(self, rosters: Ints) -> tuple[Ints, Floats]:
        slots = self._limits.slots
        near = rosters[:, self._steps]  # [roster, step, place]
        cycles = near[..., :slots].reshape(-1, slots)
        batches = np.array_split(cycles, -(-len(cycles) // _BATCH))
        threads = self._threads if len(batches) > 1 else 1
        runs = np.concatenate(list(in_order(self._rater.rotations, batches, threads=threads)))
        self._tried.append(RatedOrders.within(self._limits, cycles, runs))
        scores = self._sign * runs - _PENALTY * self._limits.violations(cycles)
        scores = scores.reshape(len(rosters), -1)
        step, leadoff = np.divmod(scores.argmax(axis=1), slots)
        best = near[np.arange(len(rosters)), step]
        best[:, :slots] = rotated(best[:, :slots], leadoff)
        return best, scores.max(axis=1)

    def _rate_neighbours(self, leaders: int) -> RatedOrders:
        """Rate the neighbours of the best `leaders` orders, until those orders stop changing."""
        stepped: set[tuple[int, ...]] = set()
        for _ in range(_MOST_PASSES):
            self._tried = [tried := RatedOrders.merged(self._tried)]
            leading = map(tuple, tried.top(leaders, self._sign)[0].tolist())
            if not (new := [order for order in leading if order not in stepped]):
                return tried
            stepped.update(new)
            rosters = [[*order, *(b for b in self._card if b not in order)] for order in new]
            self._best_steps(np.array(rosters, _INDEX))
        return RatedOrders.merged(self._tried)


def _steps(places: int, limits: Limits) -> Ints:
    """A roster's rearrangements [step, place] that keep its fixed slots. Step 0 is no change."""
    free, same = limits.free_slots, list(range(places))
    steps = [same]
    for a, b in combinations([*free, *same[limits.slots :]], 2):
        if a < limits.slots:
            steps.append(swapped := same.copy())
            swapped[a], swapped[b] = b, a
    for a, b in permutations(range(len(free)), 2):
        if abs(a - b) > 1:
            moved = free.copy()
            moved.insert(b, moved.pop(a))
            steps.append([moved[free.index(place)] if place in free else place for place in same])
    return np.array(steps)
