"""Rows that are alike, so that one calculation can serve them all."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from baseout.model.arrays import Bools, Floats, Ints

_MOST_SORTED = 20_000  # for more rows, hashing is worth the loading of pandas
# Up to these sizes, an array with a cell for every possible row is quicker than either.
_MOST_CELLS_A_ROW, _MOST_CELLS = 64, 2**24


def distinct(*columns: Ints | Bools) -> tuple[Ints, Ints]:
    """The first index of each distinct row of these columns, sorted, and each row's place."""
    key, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns if len(key) else ():
        least = int(column.min())
        if (span := int(column.max()) - least + 1) > 1:
            if size * span >= 2**62:
                key, size = np.unique(key, return_inverse=True)[1], len(key)
            key *= span
            key += column.astype(np.int64, copy=False) - least
            size *= span
    dense = size <= min(_MOST_CELLS_A_ROW * len(key), _MOST_CELLS)
    if len(key) <= _MOST_SORTED and not dense:
        return np.unique(key, return_index=True, return_inverse=True)[1:]
    if dense:
        seen, numbers = np.zeros(size, bool), np.empty(size, np.int32)
        seen[key] = True
        keys = np.flatnonzero(seen)
        numbers[keys] = np.arange(len(keys))
        place = numbers[key].astype(np.intp)
    else:
        import pandas as pd  # late, so that a question about one situation does not wait for it

        place, keys = pd.factorize(key, sort=True)
    first = np.full(len(keys), len(key))
    np.minimum.at(first, place, np.arange(len(key)))
    return first, place


def sums_by(group: Ints, groups: int = 0) -> Callable[[Floats], Floats]:
    """A function that adds up the rows of an array by their group. There are at least `groups`."""
    count = max(groups, int(group.max(initial=-1)) + 1)

    @cache
    def cells(width: int) -> Ints:
        return (group[:, None].astype(np.intp) * width + np.arange(width)).ravel()

    def sums(values: Floats) -> Floats:
        width = math.prod(values.shape[1:])
        added = np.zeros(count * width)
        np.add.at(added, cells(width), np.asarray(values, float).ravel())
        return added.reshape(count, *values.shape[1:])

    return sums


def groups(*columns: Ints | Bools) -> Iterator[tuple[list[int], Ints]]:
    """Each distinct row of these columns, with the indices at which it stands."""
    if len(columns[0]) <= 1 or all((column == column[0]).all() for column in columns):
        if len(columns[0]):
            yield [int(column[0]) for column in columns], np.arange(len(columns[0]))
        return
    first, place = distinct(*columns)
    members = np.split(np.argsort(place, kind="stable"), np.cumsum(np.bincount(place))[:-1])
    for row, indices in zip(first, members, strict=True):
        yield [int(column[row]) for column in columns], indices
