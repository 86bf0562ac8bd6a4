"""Sums over the runs of a half-inning, as matrix products with sliding windows."""

import numpy as np

from baseout.model.arrays import Floats


def windows(values: Floats, length: int) -> Floats:
    """`sliding_window_view` of the last axis, less its checks, which outlast a small product."""
    values = np.ascontiguousarray(values)
    shape = (*values.shape[:-1], values.shape[-1] - length + 1, length)
    strides = (*values.strides[:-1], values.itemsize, values.itemsize)
    return np.ndarray(shape, values.dtype, values, strides=strides)


def step_back(kernel: Floats, values: Floats, first: int, count: int) -> Floats:
    """The sum over runs and slots of kernel[row, runs, slot] * values[index + runs, slot, ...].

    Returns [index, row, ...] for `count` indices from `first`. Indices past either end of `values`
    take the value at that end.
    """
    rows, runs, slots = kernel.shape
    span = values.take(np.arange(first, first + count + runs - 1), axis=0, mode="clip")
    if span[0].size == rows == 1:
        sums = np.correlate(span.ravel(), kernel.ravel())
    else:
        # The values that one index needs lie next to each other, so a window holds them.
        needed = windows(span.ravel(), runs * span[0].size)[:: span[0].size]
        if span[0, 0].size == 1:
            sums = np.ascontiguousarray(needed) @ kernel.reshape(rows, -1).T
        else:
            sums = kernel.reshape(rows, -1) @ needed.reshape(count, runs * slots, -1)
    return sums.reshape(count, rows, *values.shape[2:])


def step_forward(kernel: Floats, mass: Floats, runs: int = 0) -> Floats:
    """Where `mass` [runs, slot, column] goes under kernel[slot, runs, next slot].

    The result has so many `runs`, or by default as many as the mass.
    """
    none = np.zeros_like(mass[:1])  # below no runs, and past the end
    padded = np.concatenate([none, mass, none])
    return step_back(
        kernel[:, ::-1].transpose(2, 1, 0), padded, 2 - kernel.shape[1], runs or len(mass)
    )
