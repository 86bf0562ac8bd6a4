"""Games played pitch by pitch, in which each side challenges calls by a policy that is handed in.

Each call draws where the pitch really was and where the player saw it. The rules are applied here
afresh, so that agreement with the solver is evidence.
"""

from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import compiled, inlined
from baseout.model.count import COUNTS
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES
from baseout.model.pitch_steps import CALL_NODE, CALL_RUNS, NO_CALL, THIRD_OUT, PitchSteps
from baseout.model.progress import with_progress
from baseout.model.states import BASES
from baseout.model.umpire import BALL, DISTANCES, STEP, STRIKE, Umpire

# From the inning, the half and the batting side's leads as it begins: groups of those games, each
# with the lead at which its table starts and the table of the confidence needed, whose axes are
# [lead, node, call, batting side's challenges left, fielding side's]. The games of a group must all
# be close or all not, where the context tells them apart.
Policy = Callable[[int, int, Ints], Iterable[tuple[Ints, int, Floats]]]

_UNLIMITED = 2**30
_MOST_INNINGS = 10_000
_COUNTS = len(COUNTS)
_SEEN = np.arange(-60, 60, STEP)  # inches; further off, a player is as sure as at these


class Games(NamedTuple):
    """`score` and `left` are [game, side]. `made` is [side, call, whether it was overturned]."""

    score: Ints
    left: Ints
    made: Ints


class _Eyes(NamedTuple):
    """By call: the noise, the distances' cumulative chances, and the confidence by what is seen."""

    noise: Floats
    cumulative: Floats
    confidence: Floats


def play_challenges(
    spec: GameSpec,
    pitches: Callable[[int, int, bool], PitchSteps],
    umpire: Umpire,
    noise: Floats,
    policy: Policy,
    left: tuple[int, int],
    games: int,
    seed: int,
    in_full: bool = False,
) -> Games:
    """`pitches` gives the steps of a half and an inning, by whether it began close.

    With `in_full`, every scheduled inning is played out whatever the score, and no other.
    """
    rules, random, eyes = spec.rules, np.random.default_rng(seed), _eyes(umpire, noise)
    played = Games(np.zeros((games, 2), int), np.tile(left, (games, 1)), np.zeros((2, 2, 2), int))
    live = np.arange(games)
    for inning in with_progress(count(1), rules.innings, "innings"):
        if not len(live) or inning > (rules.innings if in_full else rules.last_inning or inning):
            break
        if inning > _MOST_INNINGS:
            raise BaseoutError(f"a game was still tied after {_MOST_INNINGS:,} innings")
        if inning > rules.innings and rules.challenges:
            played.left[live] = np.maximum(played.left[live], 1)
        enough = [lead for after, lead in rules.mercy if inning >= after]
        decides = (
            _UNLIMITED if in_full else 1 if inning >= rules.innings else min(enough or [_UNLIMITED])
        )
        placed = inning >= (rules.runner_from_inning or _UNLIMITED)
        opening = placed * BASES.index(rules.runner_bases) * _COUNTS
        capped = inning < (rules.open_from_inning or _UNLIMITED)
        cap = (capped and rules.run_cap) or _UNLIMITED
        for half in SIDES:
            lead = played.score[live, half] - played.score[live, 1 - half]
            for rows, least, bars in policy(inning, half, lead):
                close = inning >= rules.innings and bool(spec.is_close(lead[rows[0]]))
                steps = pitches(half, inning, close)
                limits = opening, cap, decides if half == HOME else _UNLIMITED
                _play(steps, eyes, bars, least, half, limits, live[rows], played, random)
            home_lead = played.score[live, HOME] - played.score[live, AWAY]
            live = live[(np.abs(home_lead) if half == HOME else home_lead) < decides]
    return played


def _eyes(umpire: Umpire, noise: Floats) -> _Eyes:
    confidence = []
    for call in (BALL, STRIKE):
        seen, _, sure = umpire.sightings(call, noise[call])
        confidence.append([np.interp(_SEEN, seen, row) for row in sure])
    cumulative = np.array([umpire.distances(call).cumsum(axis=1) for call in (BALL, STRIKE)])
    return _Eyes(np.array(noise, float), cumulative, np.array(confidence))


@compiled()
def _play(
    steps: PitchSteps,
    eyes: _Eyes,
    bars: Floats,
    least: int,
    half: int,
    limits: tuple[int, int, int],
    games: Ints,
    played: Games,
    random: np.random.Generator,
) -> None:
    """One half-inning of each of these games."""
    opening, cap, wins_at = limits
    for game in games:
        score, left = played.score[game], played.left[game]
        began, runs, node = score[half] - score[1 - half], 0, opening
        while node != THIRD_OUT and runs < cap and began + runs < wins_at:
            step, draw = steps.first[node], random.random()
            while draw >= steps.chance[step] and step + 1 < steps.first[node + 1]:
                draw -= steps.chance[step]
                step += 1
            call, after, scored = steps.call[step], steps.node[step], steps.runs[step]
            side = half if call == STRIKE else 1 - half
            if call != NO_CALL and left[side]:
                place = _first_above(eyes.cumulative[call, node % _COUNTS], random.random())
                seen = DISTANCES[place] + eyes.noise[call] * random.standard_normal()
                index = min(max(int((seen - _SEEN[0]) / STEP + 0.5), 0), len(_SEEN) - 1)
                lead = min(max(began + runs - least, 0), len(bars) - 1)
                needed = bars[lead, node, call, left[half], left[1 - half]]
                if eyes.confidence[call, node % _COUNTS, index] > needed:
                    wrong = (DISTANCES[place] > 0) == (call == STRIKE)
                    played.made[side, call, int(wrong)] += 1
                    if wrong:
                        after, scored = CALL_NODE[1 - call, node], CALL_RUNS[1 - call, node]
                    else:
                        left[side] -= 1
            node, runs = after, runs + scored
        score[half] += min(runs, cap)


@inlined()
def _first_above(cumulative: Floats, draw: float) -> int:
    low, high = 0, len(cumulative) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if cumulative[middle] > draw else (middle + 1, high)
    return low
