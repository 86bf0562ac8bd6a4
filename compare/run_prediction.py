"""Runs predicted from a batting line, by a chain whose advancement comes from other seasons.

Three steps, none of which sees the season's runs, transitions or runners left on base:

1. The other seasons' table, the nearest weighing most, is reweighted to the line and played out
   for as many plate appearances. Each automatic runner starts one of those innings on second.
2. An inning cut short by a walk-off or rain has fewer runs and outs than step 1 gives it. The
   correction for each such inning is estimated from step 1's error on the other seasons.
3. The outs recorded differ from the chain's by double plays, steals and errors, which the line
   does not show. Runners are put out more or less often until the outs agree.

The unfinished innings enter only as a count, which says nothing of what was scored in them.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from baseout.data.store.seasons import bundled_seasons, season_transitions, totals_by_season
from baseout.estimate.reweight import reweight
from baseout.exact.half_inning.one_batter import expected_sums
from baseout.model.arrays import Floats
from baseout.model.events import EVENTS, Event
from baseout.model.states import BASES, OUTS
from baseout.model.table import Table

# A season's weight is multiplied by this for each year of distance. 0.4 to 0.6 predict as well.
FADE = 0.5

LINE_EVENTS = (
    (Event.WALK,),
    (Event.INTENTIONAL_WALK,),
    (Event.HIT_BATTER,),
    (Event.STRIKEOUT,),
    (Event.SINGLE,),
    (Event.DOUBLE,),
    (Event.TRIPLE,),
    (Event.HOME_RUN,),
    (Event.OUT_IN_PLAY, Event.FIELDERS_CHOICE, Event.ERROR),
)
_EMPTY, _RUNNER_ON_SECOND = BASES.index("___"), BASES.index("_2_")
_NUDGE = 1.01  # the step of a finite difference, small enough for the response to be linear
# The columns of an array of lines that follow those of `LINE_EVENTS`.
_OUTS, _AUTOMATIC_RUNNERS, _UNFINISHED = -3, -2, -1


def event_counts(totals: pd.DataFrame, groups: Iterable[Iterable[Event]]) -> Floats:
    """The count [row, group] of each group of events in rows of season or team totals."""
    sums = [totals[[EVENTS[event] for event in group]].sum(axis=1) for group in groups]
    return np.column_stack(sums).astype(float)


def predicted_runs(totals: pd.DataFrame, *, match_outs: bool = True) -> Floats:
    """The runs of each row of season or team totals. Without `match_outs`, step 3 is left out."""
    league = totals_by_season(bundled_seasons())
    league_lines, lines = _lines(league), _lines(totals)
    transitions, counts = season_transitions(league["season"])
    predicted = np.empty(len(totals))
    for season, rows in totals.groupby("season").indices.items():
        distance = np.abs(league["season"].to_numpy() - season)
        weights = FADE ** (distance - max(distance.min() - 1, 0)) * (distance > 0)
        predicted[rows] = _predict(
            Table.proportional(transitions, weights @ counts),
            weights[None] @ league_lines,
            float(weights @ league["runs"].to_numpy()),
            lines[rows],
            match_outs,
        )
    return predicted


def _lines(totals: pd.DataFrame) -> Floats:
    """The only inputs that a prediction may use, as [row, column]."""
    unfinished = totals["half_innings"] - totals["complete_half_innings"]
    others = totals["outs"], totals["automatic_runners"], unfinished
    return np.column_stack([event_counts(totals, LINE_EVENTS), *others])


def _predict(
    table: Table, others: Floats, others_runs: float, lines: Floats, match_outs: bool
) -> Floats:
    overshoot = _played_out(table, others) - [[others_runs], others[:, _OUTS]]
    unfinished = lines[:, _UNFINISHED] / others[:, _UNFINISHED]
    runs, outs = _played_out(table, lines) - overshoot * unfinished
    if not match_outs:
        return np.asarray(runs)
    return np.asarray(runs + (lines[:, _OUTS] - outs) * _runs_per_out(table, others))


def _runs_per_out(table: Table, lines: Floats) -> Floats:
    """The change in a line's runs for one more out on the bases, which is about -0.5."""
    plays = table.transitions
    nudged = table.scaled(_NUDGE ** (OUTS[plays.after] - OUTS[plays.state]))
    runs, outs = _played_out(nudged, lines) - _played_out(table, lines)
    return np.asarray(runs / outs)


def _played_out(table: Table, lines: Floats) -> Floats:
    """[(runs, outs), row] in complete innings that hold each line's plate appearances."""
    counts, placed = lines[:, : len(LINE_EVENTS)], lines[:, _AUTOMATIC_RUNNERS]
    tables = reweight(table, LINE_EVENTS, counts)
    plays = tables.transitions
    in_line = np.isin(plays.event, np.concatenate(LINE_EVENTS))
    runs, batters = expected_sums(tables, plays.runs, in_line).swapaxes(1, 2)  # each [state, row]
    plain = (counts.sum(axis=1) - placed * batters[_RUNNER_ON_SECOND]) / batters[_EMPTY]
    return np.array([plain * runs[_EMPTY] + placed * runs[_RUNNER_ON_SECOND], 3 * (plain + placed)])
