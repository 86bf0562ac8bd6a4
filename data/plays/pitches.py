"""The table of pitches, expanded from the sequences in the play table."""

import numpy as np
import pandas as pd

from baseout.data.plays.rows import codes, ends, goes_on, starts
from baseout.data.plays.schema import MISSING, coded, optional
from baseout.data.plays.sequences import Sequences
from baseout.model.arrays import Bools, Ints
from baseout.model.events import Event, Tactic
from baseout.model.pitches import BALLS_FOR_A_WALK, PITCHES, STRIKES_FOR_AN_OUT, Pitch

PITCH = pd.CategoricalDtype(list(PITCHES))
CHALLENGE = pd.CategoricalDtype(["upheld", "overturned"])
BETWEEN_NAMES = "; "  # in the play table's `challengers`

_COUNTS = ("balls", "strikes", "balls_after", "strikes_after")


def pitch_table(plays: pd.DataFrame) -> pd.DataFrame:
    """A row for each pitch of a play table, and for each play that came without one.

    `play` is the position of the play that the row leads up to, and `ends_play` marks the one row
    on which it happened. If a plate appearance's pitches are missing or cannot be right, each of
    its plays has one row, whose `pitch` is `unknown`. docs/formats.md lists the columns.
    """
    sequences = Sequences(["", *plays["pitches"].cat.categories.tolist()])
    text, event = codes(plays, "pitches") + 1, codes(plays, "event")
    continues = np.roll(goes_on(plays) & (event >= Event.STEAL) & (plays["outs_after"] < 3), 1)
    first, last = sequences.first[text], sequences.last[text]
    # A sequence repeats the pitches of the plate appearance's earlier plays.
    earlier = np.roll(last - first, 1) * continues
    start = np.minimum(first + earlier, last)
    on_a_pitch = _on_a_pitch(sequences, text, event) & (start < last)

    fits = sequences.possible[text] & _ends_as_scored(sequences, text, event)
    fits &= _has_stated_count(sequences, last - on_a_pitch, plays) | ~(event < Event.STEAL)
    fits &= (first + earlier <= last) & ((text > 0) | ~ends(~continues))
    for count in (sequences.balls, sequences.strikes):
        fits &= ~continues | (count[start] == np.roll(count[last], 1))
    turn = np.cumsum(~continues, dtype=np.intp)
    known = np.bincount(turn, ~fits)[turn] == 0

    rows = np.where(known, last - start + ~on_a_pitch, 1)
    play = np.repeat(np.arange(len(plays)), rows)
    # The first entry is that of the blank sequence, which has no marks.
    entry = np.arange(len(play)) + (start * known - np.cumsum(rows) + rows)[play]
    known, pitch = known[play], sequences.pitch[entry]
    bunted = (codes(plays, "tactic") == Tactic.BUNT)[play] & (pitch == Pitch.IN_PLAY)
    challenge = sequences.challenge[entry]
    columns = {
        "play": play,
        "ends_play": ends(starts(play)),
        **{n: optional(np.where(known, getattr(sequences, n)[entry], MISSING)) for n in _COUNTS},
        "pitch": coded(np.where(known, pitch, Pitch.UNKNOWN), PITCH),
        "bunt": sequences.bunt[entry] | bunted,
        "runner_going": sequences.runner_going[entry],
        "challenge": coded(challenge, CHALLENGE),
        "challenger": _challengers(plays, play, turn, challenge != MISSING),
    }
    return pd.DataFrame(columns, copy=False)


def _on_a_pitch(sequences: Sequences, text: Ints, event: Ints) -> Bools:
    """Whether each play came on its sequence's last pitch, rather than some time after it."""
    final = sequences.last[text] - 1
    batted = (event < Event.BATTER_PLAY) & (event != Event.INTENTIONAL_WALK)
    # The ball is dead after a foul or an automatic call, and a balk or a pickoff is no pitch.
    dead = np.isin(
        sequences.pitch[final], (Pitch.FOUL, Pitch.AUTOMATIC_BALL, Pitch.AUTOMATIC_STRIKE)
    )
    live = (event > Event.BATTER_PLAY) & ~np.isin(event, (Event.BALK, Event.PICKOFF)) & ~dead
    may_be = live | (event == Event.FOUL_ERROR) | batted
    return np.asarray((may_be & sequences.ends_in_a_pitch[text]) | (_result(sequences, text) > 0))


def _result(sequences: Sequences, text: Ints) -> Ints:
    """How each sequence ends a plate appearance, from 1 as in `_RESULTS`, or 0 if it does not."""
    final = sequences.last - 1
    endings = [
        sequences.strikes_after[final] == STRIKES_FOR_AN_OUT,
        sequences.balls_after[final] == BALLS_FOR_A_WALK,
        sequences.pitch[final] == Pitch.HIT_BATTER,
        sequences.pitch[final] == Pitch.IN_PLAY,
    ]
    result = np.select(endings, range(1, len(endings) + 1)) * (sequences.last > sequences.first)
    return np.asarray(result[text])


# The events that can come of a sequence that is unfinished, or that ends in strike three, ball
# four, a hit batter or a ball in play.
_RESULTS = (
    (Event.INTENTIONAL_WALK, Event.INTERFERENCE, *range(Event.BATTER_PLAY, len(Event))),
    (Event.STRIKEOUT, Event.INTERFERENCE, Event.BATTER_PLAY),
    (Event.WALK, Event.INTENTIONAL_WALK, Event.BATTER_PLAY),
    (Event.HIT_BATTER, Event.BATTER_PLAY),
    range(Event.INTERFERENCE, Event.STEAL),
)
_CAN_END = np.array([np.isin(range(len(Event)), events) for events in _RESULTS])


def _ends_as_scored(sequences: Sequences, text: Ints, event: Ints) -> Bools:
    return np.asarray(_CAN_END[_result(sequences, text), event])


def _has_stated_count(sequences: Sequences, entry: Ints, plays: pd.DataFrame) -> Bools:
    """Whether the count at each play's entry is the one that its source gives, if any.

    Sources differ on the count of an intentional walk or an automatic call.
    """
    agrees = np.ones(len(plays), bool)
    for name in ("balls", "strikes"):
        stated = plays[name].to_numpy(np.intp, na_value=MISSING)
        agrees &= (stated == MISSING) | (stated == getattr(sequences, name)[entry])
    pitchless = (Pitch.AUTOMATIC_BALL, Pitch.AUTOMATIC_STRIKE, Pitch.INTENTIONAL_BALL, Pitch.NONE)
    return np.asarray(agrees | np.isin(sequences.pitch[entry], pitchless))


def _challengers(plays: pd.DataFrame, play: Ints, turn: Ints, challenged: Bools) -> pd.Categorical:
    """A play lists who made each challenge of its plate appearance so far."""
    rows = np.flatnonzero(challenged)
    turns = pd.Series(turn[play[rows]])
    listed = plays["challengers"].iloc[play[rows]].astype(object).fillna("")
    names = pd.Categorical(
        [
            dict(enumerate(text.split(BETWEEN_NAMES))).get(number) or None
            for text, number in zip(listed, turns.groupby(turns).cumcount(), strict=True)
        ]
    )
    name_codes = np.full(len(play), MISSING, np.int32)
    name_codes[rows] = names.codes
    return coded(name_codes, pd.CategoricalDtype(names.categories.astype(str)))
