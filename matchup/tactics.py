"""Tables in which each batter bunts and is walked as often as he really is.

His line already counts his bunts and intentional walks. So their chances in each state are set
first, and the other plays are then reweighted to make up the rest of the line.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from baseout.estimate.reweight import SetPlays, event_groups, play_frequencies
from baseout.exact.groups import distinct
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.habits import Habit, batter_habits, bunt_worked
from baseout.model.players import PA_RESULT_GROUPS, PA_RESULTS
from baseout.model.states import LIVE, RUNNING
from baseout.model.table import Table

# Tactics may make up this much of a state's plate appearances, and of an outcome in a line.
_MOST_OF_STATE, _MOST_OF_OUTCOME = 0.9, 0.7
_ROUNDS = 4
# A calibration of the league's total, which was 3% to 10% short in 1985, 2019, 2022 and 2024. The
# missing walks belong to the last and extra innings, but this adds them to all innings alike.
_MORE_WALKS = 1.07


class _Tactics(NamedTuple):
    """A table's bunts and intentional walks, which are its `rows`, in kinds that are scaled alike.

    `kind` and `usual` are each row's kind and chance, and the arrays from `habit` to `rate` are by
    kind. The last four are [kind, state], [kind, habit], [kind, outcome] and [state].
    """

    rows: Ints
    kind: Ints
    usual: Floats
    habit: Ints
    worked: Bools
    outcome: Ints
    state: Ints
    rate: Floats  # at which the sacrifices of its state work
    by_state: Floats
    by_habit: Floats
    by_outcome: Floats
    room: Floats


@lru_cache(maxsize=16)
def _tactics(table: Table) -> _Tactics:
    plays, chance = table.transitions, table.probability
    habit, outcome = batter_habits(plays), event_groups(plays, PA_RESULT_GROUPS).group
    # A table of few plays may have nothing else in some state, or for some outcome.
    plain = (habit < 0) & (plays.kind != RUNNING) & (chance > 0)
    usable = np.isin(plays.state, plays.state[plain]) & np.isin(outcome, outcome[plain])
    rows = np.flatnonzero((habit >= 0) & usable)
    worked = bunt_worked(plays.state, plays.after)
    first, kind = distinct(*(own[rows] for own in (plays.state, habit, worked, outcome)))
    bunts = chance * (habit == Habit.SACRIFICES)
    tried, good = (plays.state_sums(each) for each in (bunts, bunts * worked))
    rate = np.divide(good, tried, out=good, where=tried > 0)
    one = rows[first]
    habit, worked, outcome, state = habit[one], worked[one], outcome[one], plays.state[one]
    often = play_frequencies(table)
    per_pa = np.bincount(kind, often[rows])[:, None] / (often @ (plays.kind != RUNNING))
    by_state = np.bincount(kind, chance[rows])[:, None] * np.eye(LIVE)[state]
    batted = plays.state_sums(chance * (plays.kind != RUNNING))
    return _Tactics(
        rows,
        kind,
        chance[rows],
        habit,
        worked,
        outcome,
        state,
        rate[state],
        by_state,
        per_pa * np.eye(Habit.STEALS)[habit],
        per_pa * np.eye(len(PA_RESULTS))[outcome],
        np.maximum(_MOST_OF_STATE * batted, by_state.sum(axis=0)),
    )


def own_tactics(factors: Floats, batter: Ints, table: Table, shares: Floats) -> SetPlays:
    """The chances of the tactics in some lines [line, outcome].

    `batter` is each line's row in `factors`, which are as `Habits` has them.
    """
    own = _tactics(table)
    odds = np.where(own.habit == Habit.SACRIFICES, factors[:, Habit.BUNTING, None], 1.0)
    scale = factors[:, own.habit] * np.where(own.worked, odds, 1) / (own.rate * (odds - 1) + 1)
    scale *= np.where(own.habit == Habit.WALKED, _MORE_WALKS, 1.0)
    wanted = scale @ own.by_habit
    for _ in range(_ROUNDS):  # what one state has no room for goes to the others
        if (cut := _cut(scale @ own.by_state, own.room)).min(initial=1) == 1:
            break
        scale *= cut[:, own.state]
        scale *= (wanted / np.maximum(scale @ own.by_habit, np.finfo(float).tiny))[:, own.habit]
    scale = (scale * _cut(scale @ own.by_state, own.room)[:, own.state])[batter]
    scale *= _cut(scale @ own.by_outcome, _MOST_OF_OUTCOME * shares).take(own.outcome, axis=1)
    return SetPlays(own.rows, scale.take(own.kind, axis=1) * own.usual)


def _cut(amount: Floats, most: Floats) -> Floats:
    """The factor that brings each amount down to the most that it may be."""
    return np.divide(most, amount, out=np.ones_like(amount), where=amount > most)
