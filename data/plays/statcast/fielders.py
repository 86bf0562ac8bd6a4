"""Who came in to pitch or to field, from the nine whom an export lists at each pitch."""

import numpy as np
import pandas as pd

from baseout.data.plays.rows import starts
from baseout.data.plays.statcast.pitches import FIELDERS, Pitches
from baseout.data.plays.substitutes import substitutes_column
from baseout.data.plays.text_columns import lookup, text_column
from baseout.model.arrays import Ints


def fielding_substitutes(pitches: Pitches, rows: Ints) -> pd.Categorical:
    """The play table's `substitutes`, for the plays at these pitches.

    An export does not say whose slot one took. Without its fielders, it shows no substitute at all.
    """
    by_team = np.lexsort((pitches.half[rows], pitches.game[rows]))
    cells = pitches.cells.take(at := rows[by_team])
    fielders = [lookup(cells[name], _id) for name in FIELDERS]
    nine = np.array([pitches.pitcher[at], *fielders])
    same_team = ~starts(pitches.game[at], pitches.half[at]) & nine.all(axis=0)
    position, play = np.nonzero((nine != np.roll(nine, 1, axis=1)) & same_team)
    player = nine[position, play]
    # A fielder who moves to another position is no substitute, unless it is to pitch.
    new = (position == 0) | (nine[:, play - 1] != player).all(axis=0)
    order = np.flatnonzero(new)[np.argsort(by_team[play[new]], kind="stable")]
    ids, number = np.unique(player[order], return_inverse=True)
    return substitutes_column(
        len(rows),
        by_team[play[order]],
        1 - pitches.half[at[play[order]]],
        position[order] + 1,
        np.zeros_like(order),
        text_column(number, list(map(str, ids.tolist()))),
    )


def _id(text: str) -> int:
    """0 for a blank, and for anything else that is no id: the plays do not depend on it."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
