"""Compiled steps over pairs of both sides' nodes, with half-innings as sparse matrices.

A `Lists` has, for each start of a half-inning, the nodes at which it may end, in order of their
runs. A `Rows` picks among those lists: against the bullpen, starts that differ only in their runs
share one, and each row shifts its nodes by its own runs.

A list is followed only until the rest of it is too unlikely to matter, given how likely the game is
to come to its row at all. The rest is then counted with the last node that was followed, so that
no chance is lost, and a game that is all but decided keeps its precision.
"""

import numpy as np
from numpy.typing import NDArray

from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import (
    WIDTH,
    add_times,
    aligned_empty,
    compiled,
    lane_sum,
    load,
    store,
    zeros,
)

# Where each list begins, and the node and the chance of each entry.
Lists = tuple[Ints, NDArray[np.uint32], Floats]
# The list of each row, what is added to its nodes, and a bound on the chance of coming to the row.
Rows = tuple[Ints, Ints, Floats]
# Some nodes of one side: their numbers, their scores, and a bound on the chance of coming to each.
Reached = tuple[Ints, Ints, Floats]

UNLIKELY = 1e-17
_BLOCK = 4 * WIDTH  # the fielding nodes that are valued together


@compiled()
def listed(ends: Floats, columns: Ints, nodes: Ints, least: Floats) -> Lists:
    """The chances `ends` [start, column] that are over `least[start]`, scaled to sum to 1.

    `columns` are in the order wanted, and `nodes` has the node of each.
    """
    first, count = np.zeros(len(ends) + 1, np.int64), 0
    for start in range(len(ends)):
        own, floor = ends[start], least[start]
        for column in range(len(own)):
            count += own[column] > floor
        first[start + 1] = count
    node, chance = np.empty(count, np.uint32), np.empty(count)
    for start in range(len(ends)):
        entry, own, floor = np.uint64(first[start]), ends[start], least[start]
        stop = np.uint64(first[start + 1])
        for place in range(len(columns)):
            if entry == stop:
                break
            share = own[np.uint64(columns[place])]
            node[entry], chance[entry] = nodes[place], share
            entry += np.uint64(share > floor)
        kept, total = chance[first[start] : first[start + 1]], 0.0
        for share in kept:
            total += share
        for place in range(len(kept)):
            kept[place] /= total
    return first, node, chance


@compiled()
def spread(lists: Lists, rows: Rows, exclusive: bool, reached: Floats) -> None:
    """Raise the bounds `reached` [node] by the rows: by their sum if they are `exclusive`."""
    first, node, chance = lists
    for row in range(len(rows[0])):
        own, shift, weight, rest = rows[0][row], rows[1][row], rows[2][row], 1.0
        for entry in range(first[own], first[own + 1]):
            share, end = chance[entry], node[entry] + shift
            last = rest - share < UNLIKELY / weight
            # A node that is followed must be valued, even if its chance underflows.
            added = max(weight * (max(rest, share) if last else share), UNLIKELY**2)
            reached[end] = reached[end] + added if exclusive else max(reached[end], added)
            rest -= share
            if last:
                break


@compiled()
def value_rows(
    lists: Lists,
    rows: Rows,
    scores: Ints,
    leads: tuple[int, int],
    batting: Reached,
    fielding: Reached,
    after: Floats,
    ending: tuple[int, int, float, float],
    before: Floats,
) -> None:
    """Write `before` [fielding node, row] from the values `after` [batting node, fielding node].

    Only rows whose `scores` give a lead in the range `leads` are written. `ending` has the leads at
    which the batting side has lost and has won, and their values, for which `after` is not read.
    """
    first, node, chance = lists
    loses_at, wins_at, lost, won = ending
    block = aligned_empty((batting[0][-1] + 1, _BLOCK // WIDTH, WIDTH))
    flat, sums = block.reshape(-1, _BLOCK), np.empty(_BLOCK)
    for left in range(0, len(fielding[0]), _BLOCK):
        theirs = fielding[1][left : left + _BLOCK]
        lowest, highest, their_weight = theirs[0], theirs[0], 0.0
        for column in range(len(theirs)):
            lowest, highest = min(lowest, theirs[column]), max(highest, theirs[column])
            their_weight = max(their_weight, fielding[2][left + column])
        for place in range(len(batting[0])):
            own, given, score = flat[batting[0][place]], after[place, left:], batting[1][place]
            for column in range(len(theirs)):
                lead, value = score - theirs[column], given[column]
                own[column] = lost if lead <= loses_at else won if lead >= wins_at else value
            for column in range(len(theirs), _BLOCK):
                own[column] = 0.0

        for row in range(len(scores)):
            if scores[row] - lowest < leads[0] or scores[row] - highest > leads[1]:
                continue
            shift, least = rows[1][row], UNLIKELY / rows[2][row] / their_weight
            entry, stop = np.uint64(first[rows[0][row]]), np.uint64(first[rows[0][row] + 1])
            a = b = c = d = zeros()
            rest, last = 1.0, False
            while not last:
                share, end = chance[entry], node[entry] + shift
                entry += np.uint64(1)
                if last := entry == stop or rest - share < least:
                    share = rest
                rest -= share
                a = add_times(a, share, load(block, (end, 0)))
                b = add_times(b, share, load(block, (end, 1)))
                c = add_times(c, share, load(block, (end, 2)))
                d = add_times(d, share, load(block, (end, 3)))
            store(sums, (), a)
            store(sums[WIDTH:], (), b)
            store(sums[2 * WIDTH :], (), c)
            store(sums[3 * WIDTH :], (), d)
            for column in range(len(theirs)):
                if leads[0] <= scores[row] - theirs[column] <= leads[1]:
                    before[np.uint64(left + column), row] = sums[column]


@compiled()
def move_rows(
    lists: Lists, rows: Rows, nodes: Ints, mass: Floats, moved: Floats, offset: int
) -> None:
    """Write where `mass` [row, column] ends among `nodes`, as `moved` [column, offset + place]."""
    first, node, chance = lists
    block = aligned_empty((nodes[-1] + 1, _BLOCK // WIDTH, WIDTH))
    flat, own = block.reshape(-1, _BLOCK), np.empty(_BLOCK)
    for left in range(0, mass.shape[1], _BLOCK):
        columns = min(mass.shape[1] - left, _BLOCK)
        for column in range(_BLOCK):
            own[column] = 0.0
        for end in nodes:
            for column in range(_BLOCK):
                flat[end, column] = 0.0

        for row in range(len(mass)):
            given = mass[row, left:]
            for column in range(columns):
                own[column] = given[column]
            a, b = load(own, ()), load(own[WIDTH:], ())
            c, d = load(own[2 * WIDTH :], ()), load(own[3 * WIDTH :], ())
            # A row is followed no further than it was to find `nodes`.
            weight = min(lane_sum(a) + lane_sum(b) + lane_sum(c) + lane_sum(d), rows[2][row])
            entry, stop = np.uint64(first[rows[0][row]]), np.uint64(first[rows[0][row] + 1])
            rest, last, shift, least = 1.0, weight == 0.0, rows[1][row], UNLIKELY / weight
            while not last:
                share, end = chance[entry], node[entry] + shift
                entry += np.uint64(1)
                if last := entry == stop or rest - share < least:
                    share = max(rest, share)
                rest -= share
                store(block, (end, 0), add_times(load(block, (end, 0)), share, a))
                store(block, (end, 1), add_times(load(block, (end, 1)), share, b))
                store(block, (end, 2), add_times(load(block, (end, 2)), share, c))
                store(block, (end, 3), add_times(load(block, (end, 3)), share, d))

        for place in range(len(nodes)):
            sums, at = flat[nodes[place]], np.uint64(offset + place)
            for column in range(columns):
                moved[np.uint64(left + column), at] = sums[column]
