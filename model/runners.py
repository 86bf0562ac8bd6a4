"""What becomes of each runner on a play, and what the scorer credits for it.

A transition gives the bases, outs and runs, but not who is where. Runners cannot pass each other,
so once it is known who was put out, the rest follows: the leaders score, and the others take the
bases in order. Who was put out is inferred from the event.

A *place* is where someone stands before the play: 0 for the batter, or else his base.

No run is batted in on a force double play, a strikeout or a running play. On a walk only a forced
run is, and on an out or an error only one from third with fewer than two out.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from baseout.model.arrays import Floats, Ints
from baseout.model.events import Event, Tactic
from baseout.model.states import BASES, LIVE, OUTS, outs_and_bases
from baseout.model.table import Transitions

PLACES = 4
BATTER, THIRD = 0, 3
# Where someone ends a play, if not on a base. `GONE` is put out, left on base or not there at all.
GONE, SCORES = 0, 4

# One out in play that leaves first base taken is either the batter's or a force out. These are the
# shares of force outs in the major leagues of 2021-2024, by the bases before and after.
FORCE_OUTS = {
    ("1__", "1__"): 0.22,
    ("12_", "12_"): 0.04,
    ("12_", "1_3"): 0.58,
    ("1_3", "1__"): 0.32,
    ("123", "123"): 0.26,
    ("123", "12_"): 0.06,
    ("123", "1_3"): 0.49,
}

_BATTER_OUT = (Event.STRIKEOUT, Event.OUT_IN_PLAY, Event.BATTER_PLAY)
_FIELDED = (Event.OUT_IN_PLAY, Event.FIELDERS_CHOICE, Event.BATTER_PLAY)
_AWARDED_FIRST = (Event.WALK, Event.INTENTIONAL_WALK, Event.HIT_BATTER, Event.INTERFERENCE)
_FULL = BASES.index("123")

_Ends = tuple[int, ...]  # by place


@dataclass(frozen=True, eq=False)
class ScoredPlays:
    """Parallel arrays: a play for each transition, and then one for each that may be a force out.

    `share` is the play's part of its `transition`. `ends` [play, place] is where each man ends up.
    `charged` is the same for the pitchers' responsibility for them. `stole` and `caught` are the
    runners' bases as bits, and `rbi` the runs batted in if every run counts.
    """

    transition: Ints
    share: Floats
    ends: Ints
    charged: Ints
    stole: Ints
    caught: Ints
    rbi: Ints

    def __len__(self) -> int:
        return len(self.transition)


class _Play(NamedTuple):
    state: int
    event: int
    tactic: int
    after: int
    runs: int

    @property
    def places(self) -> list[int]:
        """Everyone who takes part, the lead runner first."""
        return _taken(self.state) + [BATTER] * (self.event < Event.STEAL)

    @property
    def outs(self) -> int:
        return int(OUTS[self.after] - OUTS[self.state])


@lru_cache(maxsize=16)
def scored_plays(transitions: Transitions) -> ScoredPlays:
    """The ways in which each of a table's transitions can be scored."""
    fields = (getattr(transitions, name).tolist() for name in _Play._fields)
    ways = [_ways(_Play(*play)) for play in zip(*fields, strict=True)]
    rows = [(k, *own[way]) for way in (0, 1) for k, own in enumerate(ways) if way < len(own)]
    return ScoredPlays(*map(np.array, zip(*rows, strict=True)))


@cache
def _ways(play: _Play) -> list[tuple[float, _Ends, _Ends, int, int, int]]:
    """The fields of `ScoredPlays` for the usual reading of a play, and for any force out."""
    choices = list(combinations(play.places, play.outs))
    usual = min(choices, key=lambda out: _unlikeliness(play, out))
    ways = [(1.0, usual)]
    if play.event == Event.OUT_IN_PLAY and usual == (BATTER,) and play.after < LIVE:
        bases = BASES[outs_and_bases(play.state)[1]], BASES[outs_and_bases(play.after)[1]]
        forced = [out for out in choices if _all_advance(_ends(play, out), play.places, out)]
        if bases in FORCE_OUTS and forced:
            ways = [(1 - FORCE_OUTS[bases], usual), (FORCE_OUTS[bases], forced[-1])]
    return [
        (share, _ends(play, out), _charged(play, out), *_steals(play, out), _rbi(play, out))
        for share, out in ways
    ]


def _taken(state: int) -> list[int]:
    """The bases that a live state has runners on, from third to first."""
    return [base for base in (3, 2, 1) if outs_and_bases(state)[1] >> base - 1 & 1]


def _ends(play: _Play, out: tuple[int, ...]) -> _Ends:
    safe = [place for place in play.places if place not in out]
    reached = [SCORES] * play.runs + (_taken(play.after) if play.after < LIVE else [])
    ends = dict(zip(safe, reached, strict=False))
    return tuple(ends.get(place, GONE) for place in range(PLACES))


def _all_advance(ends: _Ends, places: list[int], out: tuple[int, ...]) -> bool:
    """Whether the batter is safe, and each runner who is not out has gained a base."""
    return BATTER not in out and all(ends[p] > p for p in places if p not in out)


def _unlikeliness(play: _Play, out: tuple[int, ...]) -> tuple[int, ...]:
    """A key by which the likeliest of those who may have been put out come first."""
    ends, runners = _ends(play, out), [place for place in out if place != BATTER]
    gains = [end - place for place, end in enumerate(ends) if end != GONE]
    backward = min(gains, default=0) < 0
    wrong_batter = (BATTER in out) != (play.event in _BATTER_OUT)
    if play.event >= Event.STEAL or play.event == Event.STRIKEOUT:
        # The lead runner draws the throw, but few try to steal home.
        far, home = max(gains, default=0) > 1, THIRD in out and play.after >= LIVE
        return backward, wrong_batter, far, home, -sum(runners)
    # A double play takes the runner from first, and a throw on any other play goes for the leader.
    return backward, wrong_batter, sum(runners) * (1 if play.event in _BATTER_OUT else -1)


def _charged(play: _Play, out: tuple[int, ...]) -> _Ends:
    """A batter who reaches as a runner is put out takes that runner's place (rule 9.16(g))."""
    if play.event in _FIELDED and out and BATTER not in out:
        out = (*out[:-1], BATTER)
    return _ends(play, out)


def _steals(play: _Play, out: tuple[int, ...]) -> tuple[int, int]:
    """Who stole and who was caught. Nobody steals as another is caught (rule 9.07(d))."""
    if play.tactic != Tactic.STEAL and play.event not in (Event.STEAL, Event.CAUGHT_STEALING):
        return 0, 0
    caught = [place for place in out if place != BATTER]
    ends = _ends(play, out)
    moved = [place for place in _taken(play.state) if ends[place] > place]
    if play.event in _AWARDED_FIRST:
        forced = [base for base in (1, 2, 3) if {*range(1, base)} <= {*play.places}]
        moved = [place for place in moved if place not in forced]
    if len(moved) > 1 and THIRD in moved and max(ends[p] - p for p in moved) > 1:
        moved.remove(THIRD)  # he came home on the wild throw that gave the other an extra base
    if play.event == Event.STEAL:
        return _bits(moved or caught), 0  # one who is out was safe first, and then overran
    if play.event in (Event.CAUGHT_STEALING, Event.PICKOFF):
        return 0, _bits(caught or moved[:1])  # one who is safe was spared by an error
    return (0, _bits(caught)) if caught else (_bits(moved), 0)


def _bits(bases: list[int]) -> int:
    return sum(1 << base - 1 for base in bases)


def _rbi(play: _Play, out: tuple[int, ...]) -> int:
    """The runs batted in, by rule 9.04.

    A table does not mark the errors within a play, so a run is put down to one if the runner came
    further than the batter's play usually brings him.
    """
    scored = [place for place, end in enumerate(_ends(play, out)) if end == SCORES]
    outs, bases = outs_and_bases(play.state)
    if play.event in _AWARDED_FIRST:
        return min(len(scored), bases == _FULL)
    if play.event in (*_FIELDED, Event.ERROR):
        force_double_play = play.outs > 1 and 1 in out
        return int(THIRD in scored and outs < 2 and not force_double_play)
    farthest = {Event.SINGLE: 2, Event.DOUBLE: 1, Event.TRIPLE: 1, Event.HOME_RUN: BATTER}
    return sum(place >= farthest.get(Event(play.event), PLACES) for place in scored)
