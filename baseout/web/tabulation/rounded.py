"""Arrays kept only as finely as they are needed, so that a page can carry them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from baseout.model.arrays import Floats, Ints

_CHOLESKY_SHARE = 1e-3  # of the least eigenvalue kept, below which a pivot is left out


class Precision(NamedTuple):
    """The rounding steps of win probabilities, of the roots of kernels, and of other chances.

    A page that is short of room multiplies those of its elastic arrays by one of the `coarsenings`.
    """

    value: float
    root: float
    chance: float
    coarsenings: tuple[int, ...]


# A break-even in a lopsided game is a ratio of tiny differences, so values keep nearly every bit.
FULL = Precision(2.0**-50, 2.0**-35, 2.0**-30, (1, 2**7, 2**14))
# The starters' factors are coarser than this anyway, and they need the space.
WITH_STARTERS = Precision(2.0**-40, 2.0**-24, 2.0**-20, (1, 4, 16, 32, 64))


@dataclass(frozen=True, eq=False)
class Rounded:
    """`values` to the nearest multiple of `step`, or of a larger one if `elastic` and need be."""

    values: Floats | Ints
    step: float = 1.0
    elastic: bool = False

    @property
    def steps(self) -> Ints:
        return np.asarray(np.rint(self.values / self.step), np.int64)


@dataclass(frozen=True, eq=False)
class Factors:
    """A matrix whose entry is `scale[column] * sum(left[:, row] * weight * right[:, column])`."""

    left: Rounded
    right: Rounded
    weight: list[float]
    scale: Rounded

    def coarser(self, times: float) -> "Factors":
        """The factors with a step `times` as large, dropping vectors smaller than that step."""
        step, left = self.left.step * times, self.left.values
        kept = (left**2).mean(axis=1) > step**2
        return Factors(
            Rounded(left[kept], step),
            Rounded(self.right.values[kept], step),
            np.array(self.weight)[kept].tolist(),
            self.scale,
        )


def factored(
    part: Floats, rows: Ints, columns: Ints, height: int, scale: Floats, step: float
) -> Factors:
    """A smooth matrix by its singular vectors, to about a tenth of `step * scale[column]`.

    The matrix has `height` rows, and is zero outside its `part` [row, column] at these `rows`
    and `columns`. Each vector is stored times its singular value, so that one step suits them
    all and the minor ones round to small integers, which compress well.
    """
    scale = 2.0 ** np.ceil(np.log2(np.maximum(scale, WITH_STARTERS.value / step)))
    scaled = part * (1 / scale[columns])
    singular, vectors = _major_vectors(scaled.T @ scaled, step**2 * height)
    left, right = np.zeros((len(singular), height)), np.zeros((len(singular), len(scale)))
    left[:, rows], right[:, columns] = vectors @ scaled.T, vectors * singular[:, None]
    return Factors(
        Rounded(left, step),
        Rounded(right, step),
        (1 / singular).tolist(),
        Rounded(scale, WITH_STARTERS.value),
    )


def _major_vectors(gram: Floats, least: float) -> tuple[Floats, Floats]:
    """The roots of a Gram matrix's eigenvalues that are over `least`, and their vectors as rows.

    Few are, so Cholesky's method with pivoting first finds a thin root of the matrix.
    """
    from scipy.linalg.lapack import dpstrf  # late, as only a page with starters needs it

    if not len(gram):
        return np.zeros(0), gram
    upper, pivots, rank, _ = dpstrf(gram, _CHOLESKY_SHARE * least)
    root = np.empty((rank, len(gram)))
    root[:, pivots - 1] = np.triu(upper[:rank])
    squares, vectors = np.linalg.eigh(root @ root.T)
    singular = np.sqrt(squares[kept := squares > least])
    return singular, (vectors[:, kept] / singular).T @ root
