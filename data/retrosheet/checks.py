"""Whether replayed games could have happened, and whether they are all there.

Two cases get only a warning: a file that is cut among a game's earned runs, and a game that stops
between innings in files that claim no results, whose `game_over` stays false.
"""

import numpy as np
import pandas as pd

from baseout.data.plays.rows import bits, played_out
from baseout.data.plays.schema import MISSING
from baseout.data.retrosheet.grammar import STAYS
from baseout.data.retrosheet.plays import PlayRecords
from baseout.data.retrosheet.records import EventLines, latest, refuse
from baseout.data.retrosheet.replay import Replay
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import logger
from baseout.model.events import Event
from baseout.model.states import RUNNERS


def check_plays(plays: PlayRecords, replay: Replay) -> None:
    lines = plays.lines
    refuse(lines, replay.outs_after > 3, "this play makes more than three outs in the inning")
    refuse(lines, replay.outs == 3, "this play comes after the third out")
    absent = bits(plays.ends[1:] != STAYS) & ~replay.bases
    refuse(lines, absent > 0, "this play moves a runner from an empty base")

    came = RUNNERS.take(replay.bases) + (plays.event < Event.STEAL)
    went = RUNNERS.take(replay.bases_after) + replay.runs + replay.outs_after - replay.outs
    live = replay.outs_after < 3
    refuse(lines, live & (came != went), "this play leaves two runners on one base")
    stranded = live & (plays.event == Event.HOME_RUN) & (replay.bases_after > 0)
    refuse(lines, stranded, "this home run leaves a runner on base")
    _check_innings(plays, replay)


def _check_innings(plays: PlayRecords, replay: Replay) -> None:
    starts = replay.half_starts
    number = 2 * (plays.inning[starts] - 1) + replay.half[starts]
    opens_game = np.isin(starts, replay.game_starts, kind="table")
    expected = np.where(opens_game, 0, np.roll(number, 1) + 1)
    lines = plays.lines[starts]
    refuse(lines, number != expected, "this half-inning is out of order, or one is missing")
    unfinished = ~opens_game & (replay.outs_after[starts - 1] < 3)
    refuse(lines, unfinished, "the half-inning before this play has fewer than three outs")


def check_endings(
    text: EventLines,
    plays: PlayRecords,
    replay: Replay,
    games: pd.DataFrame,
    last_plays: pd.DataFrame,
) -> Bools:
    """Which games are known to be finished. A game that has lost its end is refused.

    Rain may end a game on any play, so the plays alone cannot tell. But earned runs are recorded
    after the last play of a game, and its winning pitcher before the first.
    """
    last = replay.game_ends
    closing = np.bincount(latest(text.lines("id"), text.lines("data")), minlength=len(last))
    over = (closing > 0) | played_out(last_plays)
    claims_result = games.winning_pitcher.notna().to_numpy() | closing.any()
    cut_short = ~over & (claims_result | (replay.outs_after[last] < 3))
    refuse(plays.lines[last], cut_short, "the game stops here unfinished, so the file is cut short")
    if not over.all():
        first = games.game[~over].iloc[0]
        logger.warning("%d game(s) stop between innings, unfinished; first %s", sum(~over), first)
    if claims_result.any():
        _note_lost_earned_runs(text, plays, replay, closing)
    return np.asarray(over)


def _note_lost_earned_runs(
    text: EventLines, plays: PlayRecords, replay: Replay, closing: Ints
) -> None:
    """A file that stops among a game's earned runs has whole plays, but may have lost games."""
    files = text.files(plays.lines[replay.game_starts])
    for game in np.flatnonzero(np.diff(files, append=-1)):
        pitchers = replay.pitcher[replay.game_starts[game] : replay.game_ends[game] + 1]
        if closing[game] < len(set(pitchers.tolist()) - {MISSING}):
            name = text.names[files[game]]
            logger.warning("%s may be cut short: its last game lacks some earned runs", name)
