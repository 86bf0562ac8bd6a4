"""The compiled making of `Steps`, and their products with a vector.

Outs are never taken back, so each product leaves out the blocks that would lower them.
"""

import numpy as np
from numpy.typing import NDArray

from baseout.exact.half_inning.steps import ONWARD
from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import (
    WIDTH,
    add_products,
    add_times,
    aligned_empty,
    compiled,
    inlined,
    lane_sum,
    load,
    store,
    zeros,
)
from baseout.model.states import LIVE

step = inlined(fastmath=True)


@compiled()
def fill_steps(
    chances: Floats,
    source: Ints,
    factors: Floats,
    cell: NDArray[np.uint32],
    places: NDArray[np.uint32],
    closure: Floats,
    onward: Floats,
) -> bool:
    """Fill in the steps from the parts of `Factored` tables, and each play's place.

    That is in a flat array [state, `ONWARD` and then the next state by a running play]. Returns
    False if some table's running plays may never end.
    """
    sums = aligned_empty((LIVE, ONWARD + LIVE))
    flat = sums.reshape(-1)
    for table in range(len(source)):
        own, system = chances[source[table]], closure[table]
        flat[:] = 0.0
        for play in range(len(own)):
            flat[places[play]] += own[play] * factors[table, cell[play]] if len(cell) else own[play]
        for state in range(LIVE):
            for column in range(0, ONWARD, WIDTH):
                store(onward[table, :, column:], (state,), load(sums[:, column:], (state,)))
            for column in range(0, LIVE, WIDTH):
                running = load(sums[:, ONWARD + column :], (state,))
                store(system[:, column:], (state,), add_times(zeros(), -1.0, running))
            system[state, state] += 1.0
        if not _invert(system):
            return False
    return True


@step
def _invert(system: Floats) -> bool:
    """Gauss-Jordan in place. The rows of I - Q are diagonally dominant, so none need be swapped."""
    for pivot in range(LIVE):
        if system[pivot, pivot] <= 0.0:
            return False
        scale, system[pivot, pivot] = 1.0 / system[pivot, pivot], 1.0
        for block in range(0, LIVE, WIDTH):
            part = system[:, block:]
            store(part, (pivot,), add_times(zeros(), scale, load(part, (pivot,))))
        for row in range(LIVE):
            if row != pivot and system[row, pivot] != 0.0:
                factor, system[row, pivot] = -system[row, pivot], 0.0
                for block in range(0, LIVE, WIDTH):
                    part = system[:, block:]
                    store(part, (row,), add_times(load(part, (row,)), factor, load(part, (pivot,))))
    return True


@step
def times_matrix(vector: Floats, matrix: Floats, out: Floats) -> None:
    """`out = vector[:LIVE] @ matrix`, for a closure or an onward matrix."""
    a = b = c = d = zeros()
    wide = matrix.shape[1] > LIVE
    for state in range(LIVE):
        if state < WIDTH:
            a = add_times(a, vector[state], load(matrix[:, :WIDTH], (state,)))
        if state < 2 * WIDTH:
            b = add_times(b, vector[state], load(matrix[:, WIDTH:], (state,)))
        c = add_times(c, vector[state], load(matrix[:, 2 * WIDTH :], (state,)))
        if wide:
            d = add_times(d, vector[state], load(matrix[:, LIVE:], (state,)))
    store(out, (), a)
    store(out[WIDTH:], (), b)
    store(out[2 * WIDTH :], (), c)
    if wide:
        store(out[LIVE:], (), d)


@step
def matrix_times(matrix: Floats, vector: Floats, out: Floats, columns: int) -> None:
    """`out[:LIVE] = matrix @ vector`. The number of `columns` is a constant, so loops unroll."""
    _rows_times(matrix, vector, out, 0, columns)
    _rows_times(matrix, vector, out, WIDTH, columns)
    _rows_times(matrix, vector, out, 2 * WIDTH, columns)


@step
def _rows_times(matrix: Floats, vector: Floats, out: Floats, first: int, columns: int) -> None:
    for state in range(first, first + WIDTH):
        total = zeros()
        for column in range(first, columns, WIDTH):
            part = load(matrix[:, column:], (state,))
            total = add_products(total, part, load(vector[column:], ()))
        out[state] = lane_sum(total)
