"""The 24 live base-out states, the four that end an inning, and the moves between them.

A live state is `outs * 8 + bases`, with bases as bits (first 1, second 2, third 4). State
`24 + n` is the third out with `n` runners left on base.

Every play obeys runners + batter = runners after + outs + runs. So a *move*, which is a kind of
play, a state and a next state, fixes the runs: see `MOVE_RUNS`.
"""

import numpy as np

from baseout.model.arrays import Bools, Ints, Number
from baseout.model.errors import BaseoutError

LIVE = 24
STATES = 28
BASES = ("___", "1__", "_2_", "12_", "__3", "1_3", "_23", "123")
HALVES = ("top", "bottom")

OUTS = np.array([state // 8 if state < LIVE else 3 for state in range(STATES)])
RUNNERS = np.array([(s % 8).bit_count() if s < LIVE else s - LIVE for s in range(STATES)])
# Batters of this inning who are out or on base. Everyone else who has batted has scored.
ACCOUNTED = OUTS + RUNNERS
MOST_ACCOUNTED = int(ACCOUNTED.max())

# The kinds of move. A home run stands apart because all its runs count on a walk-off.
RUNNING, BATTED, HOMER = KINDS = range(3)

# Axes: kind, state, next state. Negative where the move would need a runner who is not there.
MOVE_RUNS = np.array([0, 1, 1])[:, None, None] + ACCOUNTED[:LIVE, None] - ACCOUNTED
MOVE_SHAPE = MOVE_RUNS.shape


def state_of(outs: Number, bases: Number) -> Number:
    """The live state with these outs and bases."""
    return outs * len(BASES) + bases


def outs_and_bases(state: Number) -> tuple[Number, Number]:
    """The outs and the bases of a live state."""
    return state // len(BASES), state % len(BASES)


def parse_bases(text: str | int) -> int:
    """Bases as bits, from `1_3`, `13` or `0`."""
    typed = str(text).strip()
    if typed in BASES:
        return BASES.index(typed)
    if typed == "0":
        return 0
    if typed and set(typed) <= set("123") and len(set(typed)) == len(typed):
        return sum(1 << int(base) - 1 for base in typed)
    raise BaseoutError(
        f"bases {typed!r} is not one of {' '.join(BASES)}, or digits such as 13 or 0"
    )


def state_label(state: int) -> str:
    """`1 out 1_3`, or `3 out 2 left` for a state that ends the inning."""
    if state >= LIVE:
        return f"3 out {state - LIVE} left"
    outs, bases = outs_and_bases(state)
    return f"{outs} out {BASES[bases]}"


def next_states(state: Ints, batted: Bools, outs: Ints, bases: Ints, runs: Ints) -> Ints:
    """The states that plays lead to, given the outs and bases after them and their runs.

    After a third out the law says how many are left on base. The caller checks that it holds.
    """
    left_on_base = ACCOUNTED[state] + batted - outs - runs
    return np.where(outs == 3, LIVE + left_on_base.clip(0, 3), state_of(outs, bases))
