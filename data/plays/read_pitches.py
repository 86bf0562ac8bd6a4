"""Pitches from any source, each with the situation in which it was thrown."""

import numpy as np
import pandas as pd

from baseout.data.plays.pitches import pitch_table
from baseout.data.plays.read import Source, read_plays
from baseout.data.plays.rows import codes
from baseout.data.plays.schema import EVENT, MISSING, coded
from baseout.data.plays.under_way import with_under_way
from baseout.model.arrays import Bools

_SITUATION = ("game", "inning", "half", "outs", "bases")
_OF_THE_PITCH = (
    "balls",
    "strikes",
    "pitch",
    "bunt",
    "runner_going",
    "balls_after",
    "strikes_after",
)
_CONTEXT = ("away_score", "home_score", "batter", "pitcher", "batter_name", "pitcher_name")


def read_pitches(
    source: Source, *, games: str | None = None, skip_bad_games: bool = False
) -> pd.DataFrame:
    """One table of pitches, from anything that `read_plays` reads.

    A play that came without a pitch, such as a balk, has a row whose `pitch` is `none`. Where a
    plate appearance's pitches are missing or cannot be right, each of its plays has one row, whose
    `pitch` is `unknown`.

    Parameters
    ----------
    source : path, list of paths or DataFrame
        A file, a folder or an archive, several of them, or a frame such as a play table.
    games : {"regular", "postseason", "exhibition", "all"}, optional
        Which games to keep. By default, exhibitions are left out when there are other games.
    skip_bad_games : bool, default False
        Whether a damaged game is dropped with a warning. Otherwise it is an error.

    Returns
    -------
    DataFrame
        A row for each pitch, with `game`, `inning`, `half`, `outs`, `bases`, `balls` and `strikes`
        as they were before it, the kind of `pitch`, the `event` that came of it, and the other
        columns that docs/formats.md lists.

    Examples
    --------
    >>> import baseout as bo
    >>> plays = bo.simulate_plays(2024, seed=1).head(1).assign(pitches="BCFX")
    >>> bo.read_pitches(plays)[["balls", "strikes", "pitch"]].values.tolist()
    [[0, 0, 'ball'], [1, 0, 'called_strike'], [1, 1, 'foul'], [1, 2, 'in_play']]
    """
    plays, waiting = with_under_way(read_plays(source, games=games, skip_bad_games=skip_bad_games))
    return in_context(pitch_table(plays), plays, waiting)


def in_context(pitches: pd.DataFrame, plays: pd.DataFrame, waiting: Bools) -> pd.DataFrame:
    """`pitch_table` as users get it, with any columns that were added to it.

    The `waiting` plays only hold the pitches of a plate appearance that is under way.
    """
    if waiting.any():
        stands_in = waiting[pitches["play"]] & pitches["ends_play"]
        pitches = pitches[~stands_in].reset_index(drop=True)
    play, ends_play = pitches["play"].to_numpy(), pitches["ends_play"].to_numpy()
    columns = {
        **{name: plays[name].array.take(play) for name in _SITUATION},
        **{name: pitches[name] for name in _OF_THE_PITCH},
        "event": coded(np.where(ends_play, codes(plays, "event")[play], MISSING), EVENT),
        "runs": plays["runs"].to_numpy()[play] * ends_play,
        "play": pd.arrays.IntegerArray((np.cumsum(~waiting) - 1)[play], waiting[play]),
        **{name: plays[name].array.take(play) for name in _CONTEXT},
    }
    others = {name: pitches[name] for name in pitches if name not in (*columns, "ends_play")}
    return pd.DataFrame(columns | others, copy=False)
