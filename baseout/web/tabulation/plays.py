"""What can happen next in each base-out state, under the names by which a page offers it."""

import numpy as np

from baseout.exact.groups import distinct
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.events import Event, Tactic
from baseout.model.runners import BATTER, GONE, scored_plays
from baseout.model.states import (
    BASES,
    HOMER,
    LIVE,
    MOVE_RUNS,
    OUTS,
    RUNNING,
    STATES,
    outs_and_bases,
)
from baseout.model.table import Table, Transitions
from baseout.strategy.decisions.options import without_tactics
from baseout.web.tabulation import Json
from baseout.web.tabulation.rounded import Rounded

_Way = tuple[float, list[int]]

_HOME_RUN, _REACHES, _OUT, _ANY_OUT = "Home run", "Safe, no out", "Out in play", "One out"
_DOUBLE_PLAY, _SACRIFICE = "Double play", "Sacrifice bunt"
# Every event is here, so the chances sum to 1. `explorer_plays.js` knows some of these names.
PLAYS = {
    "Single": (Event.SINGLE,),
    "Strikeout": (Event.STRIKEOUT,),
    "Double": (Event.DOUBLE,),
    _OUT: (Event.OUT_IN_PLAY, Event.FIELDERS_CHOICE),
    _REACHES: (),  # this and the next are for a counts file, which has no events
    _ANY_OUT: (Event.BATTER_PLAY,),
    "Triple": (Event.TRIPLE,),
    _DOUBLE_PLAY: (),
    _HOME_RUN: (Event.HOME_RUN,),
    _SACRIFICE: (),
    "Walk": (Event.WALK, Event.INTENTIONAL_WALK, Event.HIT_BATTER, Event.INTERFERENCE),
    "Error": (Event.ERROR,),
    "Steal": (Event.STEAL,),
    "Caught stealing": (Event.CAUGHT_STEALING,),
    "Wild pitch": (Event.WILD_PITCH, Event.PASSED_BALL),
    "Other play": (
        Event.PICKOFF,
        Event.BALK,
        Event.INDIFFERENCE,
        Event.OTHER_ADVANCE,
        Event.FOUL_ERROR,
        Event.RUNNING_PLAY,
    ),
}
_PLACE = {name: place for place, name in enumerate(PLAYS)}
_PLACE_OF_EVENT = np.array(
    [next(_PLACE[name] for name, events in PLAYS.items() if event in events) for event in Event]
)


def play_tables(tables: Table, types: Floats, rows: Bools, step: float) -> list[Json | None]:
    """The plays from each known state, with those that the page cannot tell apart added up.

    `name` is each play's place in `PLAYS`, and `swing` says that it has no tactic.
    `types` has its pairs of a play type and a share, and `end` numbers its kind and next state.
    `ways` says who may have been put out.
    `chance` is [row, slot, play], rounded to `step`, and zero outside the wanted `rows`.
    """
    plays, name = tables.transitions, _names(tables.transitions)
    swing = without_tactics(tables).probability.sum(axis=(0, 1)) > 0
    mix = np.unique(types, axis=0, return_inverse=True)[1].ravel()
    ways = _ways(plays)
    scoring = np.unique(list(map(str, ways)), return_inverse=True)[1]
    first, place = distinct(plays.state, name, swing, plays.kind, plays.after, mix, scoring)
    order = np.argsort(place, kind="stable")
    starts = np.searchsorted(place[order], np.arange(len(first)))
    chance = np.add.reduceat(tables.probability[..., order], starts, axis=-1)
    # A pitch chain can raise the chance of the rarest play, but not of one rounded to nothing.
    chance = np.where(chance > 0, chance.clip(min=step), 0)

    def from_state(state: int) -> Json:
        here = plays.state[first] == state
        at = first[here]
        return {
            "moves": listed_moves(state, plays.kind[at], plays.after[at]),
            "name": name[at].tolist(),
            "ways": [ways[k] for k in at],
            "swing": swing[at].tolist(),
            "types": [[(int(k), row[k]) for k in row.nonzero()[0]] for row in types[at]],
            "end": (plays.kind[at] * STATES + plays.after[at]).tolist(),
            "chance": Rounded(chance[..., here] * rows[:, None, None], step),
        }

    return [from_state(state) if tables.known[state] else None for state in range(LIVE)]


def listed_moves(state: int, kind: Ints, after: Ints) -> list[list[int]]:
    """Each move as [next state, runs that cross the plate, plate appearances that it ends]."""
    return list(np.transpose([after, MOVE_RUNS[kind, state, after], kind != RUNNING]).tolist())


def _ways(plays: Transitions) -> list[list[_Way]]:
    """For each play, the share of each way to score it, and the places of those who are put out."""
    scored = scored_plays(plays)
    ways: list[list[_Way]] = [[] for _ in range(len(plays))]
    for play, share, ends in zip(scored.transition, scored.share, scored.ends, strict=True):
        bases = BASES[outs_and_bases(plays.state[play])[1]].replace("_", "")
        places = [BATTER] * int(plays.kind[play] != RUNNING) + [int(base) for base in bases]
        live = plays.after[play] < LIVE
        ways[play].append((share, [place for place in places if live and ends[place] == GONE]))
    return ways


def _names(plays: Transitions) -> Ints:
    """Each play's place in `PLAYS`, from its event or else from its outs and runs."""
    place, outs = _PLACE_OF_EVENT[plays.event], OUTS[plays.after] - OUTS[plays.state]
    no_event, in_play = place == _PLACE[_ANY_OUT], place == _PLACE[_OUT]
    # A sacrifice comes before two are out. It leaves first base empty, and a runner further on.
    before, after = (outs_and_bases(states)[1] for states in (plays.state, plays.after))
    moved_up = (plays.after < LIVE) & (after % 2 == 0) & ((after > before) | (plays.runs > 0))
    moved_up &= (before > 0) & (OUTS[plays.state] < 2)
    by_result = {
        _HOME_RUN: no_event & (outs == 0) & (plays.kind == HOMER),
        _REACHES: no_event & (outs == 0),
        _DOUBLE_PLAY: (no_event | in_play) & (outs > 1),
        _SACRIFICE: (plays.event == Event.OUT_IN_PLAY) & (plays.tactic == Tactic.BUNT) & moved_up,
    }
    return np.select(list(by_result.values()), [_PLACE[name] for name in by_result], place)
