"""Which of the runners who moved between two pitches were very likely stealing.

No export says. The others moved on a wild pitch, a passed ball, a balk or a throw to a base, or
were ignored. Each case here was an attempt at least five times in six in Retrosheet's 2020 and
2023, so a steal on a pitch that may have got away is missed rather than a wild pitch graded.

A runner who leaves first with second open, or a lone runner who is out from second, counts on any
pitch that was surely caught or was unblocked and near the zone. One who takes third counts only on
a called strike. No run may score. A safe runner does not count where the defense may have ignored
him: five or more behind or, from the ninth inning on, two behind or with the winning run on third.
"""

import re

import numpy as np
import pandas as pd

from baseout.data.plays.cells import Cells
from baseout.data.plays.raw import USUAL_INNINGS
from baseout.data.plays.statcast.pitches import Pitches
from baseout.data.plays.text_columns import labels
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.states import BASES

# Changes of the bases, by whether a runner was out. With a runner on second, a pitch that gets away
# is far likelier beside a steal than with one on first, so it takes a called strike to rule it out.
_ON_ANY_CAUGHT_PITCH = {
    False: ["1__ _2_", "1__ __3", "1_3 _23"],
    True: ["1__ ___", "1_3 __3", "_2_ ___"],
}
_ON_A_CALLED_STRIKE = ["_2_ __3", "12_ 1_3", "12_ _23"]

_CAUGHT = ("called_strike", "foul_tip", "pitchout", "swinging_pitchout")
_CAUGHT_IF_NEAR = ("ball", "swinging_strike")
_LOWEST, _HIGHEST, _WIDEST = 0.8, 4.5, 1.8  # feet from the ground, and from the plate's middle
_NEGATIVE = re.compile("^[(\N{MINUS SIGN}]([0-9.]+)[)]?$|^([0-9.]+)-$")
_SAFE_LEAD, _SAFE_LEAD_AT_THE_END = 5, 2  # at which the defense lets a runner go


def likely_steals(pitches: Pitches, moves: pd.DataFrame) -> Ints:
    """The rows on which a runner went. `moves` are unnamed running plays, by their pitches."""
    moves = moves[moves["score_after"] == moves["score"]]
    rows = moves.index.to_numpy()
    cells, out = pitches.cells.take(rows), moves["outs_after"].to_numpy() > pitches.outs[rows]
    bases = np.array(BASES, object)
    change = bases[pitches.bases[rows]] + " " + bases[moves["bases_after"]]
    call = labels(cells["description"], str.lower)

    height, side = _feet(cells, "plate_z"), _feet(cells, "plate_x")
    near = (height > _LOWEST) & (height < _HIGHEST) & (abs(side) < _WIDEST)
    caught = call.isin(_CAUGHT) | (call.isin(_CAUGHT_IF_NEAR) & near)
    went = caught & np.where(
        out, *(np.isin(change, _ON_ANY_CAUGHT_PITCH[o]) for o in (True, False))
    )
    went |= (call == "called_strike") & ~out & np.isin(change, _ON_A_CALLED_STRIKE)
    return np.unique(rows[went & (out | ~_ignored(pitches, rows))])


def _feet(cells: Cells, name: str) -> Floats:
    """As a spreadsheet may write it, such as (1,5) for -1.5. An untracked pitch has no place."""
    texts = (cell.strip().replace(",", ".") for cell in cells[name].to_pylist())
    signed = np.array([_NEGATIVE.sub(r"-\1\2", text) for text in texts], object)
    return np.asarray(pd.to_numeric(signed, errors="coerce"), float)


def _ignored(pitches: Pitches, rows: Ints) -> Bools:
    """Whether the runner's run would mean nothing, as when the winning run is on third."""
    half, late = pitches.half[rows], pitches.inning[rows] >= USUAL_INNINGS
    behind = pitches.scores[1 - half, rows] - pitches.score[rows]
    walk_off = (half == 1) & (behind == 0) & (pitches.bases[rows] == BASES.index("1_3"))
    return np.asarray(
        (behind >= _SAFE_LEAD) | late & (walk_off | (behind >= _SAFE_LEAD_AT_THE_END))
    )
