"""How far a sample is from an exact distribution, in standard errors, and how far it may be.

Both measures are close to normal in large samples, but neither limit relies on that:

- A count is placed in its exact binomial distribution, and the tail is given as a normal quantile.
  So it passes z, either way, with a chance of at most 2 * Phi(-z).
- A mean is given as the signed root of twice its Chernoff exponent. So it passes z, either way,
  with a chance of at most 2 * exp(-z * z / 2), however skewed the distribution.

Adding up these chances bounds that of any false alarm, whether or not comparisons are independent.

The bound holds in practice. Over 500 seeds of a correct build (2025 as counted, `effort=0.01`, no
real matchups), budgets of 1/2, 1/20, 1/200, 1/2,000 and 1/10,000 gave 144, 15, 2, 1 and 0 failures.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, logsumexp, ndtri

from baseout.model.arrays import Floats, Ints

# The allowance for error in the solver's chances, since it drops tails of 1e-12.
_SOLVER_ERROR = 1e-11
_LEAST_TAIL = 1e-300  # keeps z finite, at about 37
_LEAST_EXPECTED = 5  # cells with a smaller expected count are pooled, to give the test power
# The Chernoff bound holds for any exponential tilt. This grid comes within 0.1% of the best one.
_TILTS = np.geomspace(1e-7, 50, 256)


def count_differences(counts: ArrayLike, trials: int, chances: ArrayLike) -> Floats:
    """The z-score of each count of successes in `trials`, given its chance."""
    seen, chance = np.asarray(counts, float), np.asarray(chances, float)
    return _upper_tail_z(seen, trials, chance) - _upper_tail_z(trials - seen, trials, 1 - chance)


def count_limit(false_alarm: float, comparisons: int) -> float:
    """The |z| that any of so many counts exceeds with a chance of at most `false_alarm`."""
    return -float(ndtri(false_alarm / (2 * comparisons)))


def cell_differences(counts: Ints, chances: Floats) -> tuple[Floats, list[str]]:
    """The z-scores and names of a histogram's cells, given a distribution over the same axes.

    Rare cells are tested together, and so are those that should be impossible.
    """
    shape = np.maximum(counts.shape, chances.shape)
    counts = np.pad(counts, [(0, more) for more in shape - counts.shape])
    chances = np.pad(chances, [(0, more) for more in shape - chances.shape])
    trials = int(counts.sum())
    common, impossible = chances * trials >= _LEAST_EXPECTED, chances <= 0
    pools = {"rare": ~common & ~impossible, "impossible": impossible}
    pools = {name: cells for name, cells in pools.items() if cells.any()}
    seen, expected = (
        [*values[common], *(values[cells].sum() for cells in pools.values())]
        for values in (counts, chances)
    )
    names = ["-".join(map(str, cell)) for cell in np.argwhere(common).tolist()]
    return count_differences(seen, trials, expected), [*names, *pools]


def mean_difference(total: int, trials: int, chances: Floats) -> float:
    """The z-score of the `total` of `trials` draws from each row of `chances` [row, value]."""
    chances = chances.clip(0) / chances.clip(0).sum(axis=1, keepdims=True)
    values = np.arange(chances.shape[1])
    means = chances @ values
    gap = total / trials - means.sum()
    tilts = math.copysign(1, gap) * _TILTS
    cumulants = sum(
        logsumexp(tilts[:, None] * (values[row > 0] - mean), b=row[row > 0], axis=1)
        for row, mean in zip(chances, means, strict=True)
    )
    exponent = trials * (tilts * gap - cumulants).max()
    return math.copysign(math.sqrt(2 * max(exponent, 0.0)), gap)


def mean_limit(false_alarm: float, comparisons: int) -> float:
    """The |z| that any of so many means exceeds with a chance of at most `false_alarm`."""
    return math.sqrt(2 * math.log(2 * comparisons / false_alarm))


def _upper_tail_z(count: Floats, trials: int, chance: Floats) -> Floats:
    """The normal quantile of the chance of at least `count`, or 0 if that is over a half."""
    generous = np.clip(chance + _SOLVER_ERROR, 0, 1)
    tail = np.where(count > 0, betainc(np.maximum(count, 1), trials - count + 1, generous), 1.0)
    return np.asarray(-ndtri(tail.clip(_LEAST_TAIL, 0.5)))
