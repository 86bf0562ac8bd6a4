"""What the starting pitchers add to a game between the bullpens, in every situation.

Each starter is where `with_starters` puts him, which depends on the score of the side that
he faces and not only on the lead. That makes millions of situations. But for one half-inning and
one batting score, the difference that the starters make is a smooth matrix, with the batting side's
game states as rows and the fielding side's as columns, so a few dozen singular vectors describe it.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from baseout.exact.game.convolution import step_back
from baseout.exact.game.induction import Induction
from baseout.exact.game.routes import with_spent_starters_out
from baseout.exact.game.solution import next_moves, solve
from baseout.exact.groups import distinct
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDES, GameStates
from baseout.model.hook import DURING
from baseout.model.starters import LONGEST_USUAL_ORDER, likely_faced, with_starters
from baseout.model.states import LIVE, STATES
from baseout.web.tabulation import Json
from baseout.web.tabulation.rounded import Factors, Rounded, factored
from baseout.web.tabulation.runs import BARS, run_summary

if TYPE_CHECKING:
    from baseout.exact.game.backward import Answer

MOST_SCORE = 20
_SCORES = MOST_SCORE + 1 + MOST_PLAY_RUNS
_STEP = 2.0**-16  # in runs, or as a share of the range of a column's values


class _Half(NamedTuple):
    """A half-inning, with each side's game states from `_inferred`.

    `started` has the `live` ones in which the starter is in, and those one play later. Each is as
    `kept[place]` if he `stays`, and otherwise as against the bullpen.
    """

    inning: int
    side: int
    close: bool
    live: GameStates
    fielding: GameStates
    started: GameStates
    kept: GameStates
    place: Ints
    stays: Floats


def starter_tables(spec: GameSpec) -> Iterator[tuple[tuple[int, int, bool], Json]]:
    """The tables by (inning, half, began close), wherever a starter would usually be in."""
    from baseout.exact.game.backward import Question, answers  # late, as it imports numba

    induction, halves = solve(spec).induction, list(_halves(spec))
    questions, asked = [], []
    for number, half in enumerate(halves):
        facing = half.fielding[half.fielding.starter_in.any(axis=1)]
        pairs = (_against_bullpen(spec, half), facing), (half.kept, half.fielding)
        for part, (batting, fielding) in enumerate(pairs):
            if len(batting) and len(fielding):
                questions.append(Question(batting, fielding))
                asked.append((number, part))
    with closing(answers(induction, questions)) as answered:
        for number, own in groupby(answered, lambda found: asked[found.number][0]):
            parts, half = {asked[found.number][1]: found for found in own}, halves[number]
            yield half[:3], _half_inning(induction, half, parts.get(0), parts.get(1))


def _halves(spec: GameSpec) -> Iterator[_Half]:
    for inning, side in product(range(1, spec.last_starter_inning + 1), SIDES):
        batting, fielding = (_inferred(spec, inning, side, own) for own in (side, 1 - side))
        if batting.starter_in.any() or fielding.starter_in.any():
            for close in spec.closeness(side, inning):
                live = _with_closeness(spec, batting, close)
                started = _with_next(spec, live[live.starter_in[:, side] > 0])
                started = _with_closeness(spec, with_spent_starters_out(spec, started), close)
                yield _Half(
                    inning, side, close, live, fielding, started, *_kept(spec, side, started)
                )


def _kept(spec: GameSpec, side: int, started: GameStates) -> tuple[GameStates, Ints, Floats]:
    """The different game states once the manager has left the starter in, as in `_Half`."""
    faced, allowed, stays = started.faced[:, side], started.allowed[:, side], np.ones(len(started))
    due = (started.hook_due * started.starter_in[:, side] > 0) & (started.state < LIVE)
    if hook := spec.sides[side].staff.hook:
        stays[due] -= hook.pull[DURING, started.inning[due] - 1, faced[due], allowed[due]]
    first, place = distinct(allowed, faced, started.state, started.starter_in[:, side])
    return replace(started[first], hook_due=0 * first), place, stays


def _inferred(spec: GameSpec, inning: int, half: int, side: int) -> GameStates:
    """One side's game states [score, slot, state], with only the starter whom it faces."""
    shape = (MOST_SCORE + 1, spec.sides[side].slots, LIVE if side == half else 1)
    score, slot, state = np.indices(shape)
    own = np.equal(SIDES, side)
    scores = [score * is_own for is_own in own]
    game_states = GameStates.of(inning, half, state, score=scores, slot=(slot, slot))
    game_states = with_starters(spec, game_states, by_slot=True)  # so one solution serves them all
    return replace(game_states, starter_in=game_states.starter_in * own)


def _with_closeness(spec: GameSpec, game_states: GameStates, close: bool) -> GameStates:
    """The game states in a half-inning that began close, or did not."""
    return replace(game_states, inning_runs=game_states.lead - spec.close[0] + (not close))


def _half_inning(
    induction: Induction, half: _Half, relieved: "Answer | None", started: "Answer | None"
) -> Json:
    """One half-inning, from its values against the bullpen and against the starter, if he is in.

    `faced` and `stage` are by [batting score, slot, state], and so are the two parts of `runs`:
    its value, and what to add just after a plate appearance, when the starter may be pulled.
    `other_faced` is by [fielding score, fielding slot]. `due` and `other_due` are from `_due`.
    `added` is by batting score, with the rows [part, slot, next state] and the columns [fielding
    score, fielding slot, result]. Its three parts add up: the other side's starter, then this one,
    then the chance that he is pulled after the latest plate appearance.
    """
    spec, side, rows = induction.spec, half.side, half.started
    offense, starter_in = spec.sides[side], half.live.starter_in[:, side]
    runs = np.zeros((2, _SCORES, offense.slots, STATES, 1 + BARS))
    if started:
        slot, kernel = rows.slot[:, side] % offense.slots, _bullpen_kernel(induction, half)
        his = run_summary(started.side.further_runs(started.step, half.kept.score[:, side]))
        relief = run_summary(kernel.sum(axis=-1))[slot, np.minimum(rows.state, LIVE - 1)]
        summary = relief + half.stays[:, None] * (his[half.place] - relief)
        runs[rows.hook_due, rows.score[:, side], slot, rows.state] = summary
    runs[1] -= runs[0] * runs[1].any(axis=-1, keepdims=True)
    shape = -1, offense.slots, LIVE
    other_faced = _faced(spec, half.fielding, 1 - side)
    return {
        "faced": Rounded(_faced(spec, half.live, side).reshape(*shape, 2)),
        "stage": Rounded(offense.stage(starter_in, half.live.faced[:, side]).reshape(shape)),
        "runs": Rounded(runs[..., :LIVE, :], _STEP, elastic=True),
        "other_faced": Rounded(other_faced.reshape(MOST_SCORE + 1, -1, 2)),
        "due": Rounded(_due(spec, half.live, side)),
        "other_due": Rounded(_due(spec, half.fielding, 1 - side)),
        "added": list(_added(induction, half, _by_row(relieved), _by_row(started))),
    }


def _added(
    induction: Induction, half: _Half, relieved: Floats, started: Floats
) -> Iterator[Factors]:
    """`added` for each score, from the values [row, column] that `starter_tables` asked for.

    Its first part is zero unless the other side's starter is in, and the rest unless this one is.
    """
    side, slots = half.side, induction.spec.sides[half.side].slots
    cells, bullpens = slots * STATES, _between_bullpens(induction, half)
    ranges, width = np.ptp(bullpens, axis=0), len(half.fielding) * induction.results
    per_score = width // (MOST_SCORE + 1)
    facing = np.flatnonzero(half.fielding.starter_in.any(axis=1).repeat(induction.results))
    relieved = relieved.reshape(_SCORES, cells, len(facing))
    rows = half.started
    row_cell, row_due = rows.slot[:, side] % slots * STATES + rows.state, rows.hook_due > 0
    for score in range(_SCORES):
        first = (_SCORES - 1 - score) * per_score
        usual, scale = bullpens[:, first : first + width], ranges[first : first + width]
        other = relieved[score] - usual[:, facing]
        own = np.flatnonzero(rows.score[:, side] == score)
        if not len(own):
            yield factored(other, np.arange(cells), facing, 3 * cells, scale, _STEP)
            continue
        cell, due, usual = row_cell[own], row_due[own], usual.copy()
        parts = np.zeros((cells + len(own), width))
        parts[:cells, facing], usual[:, facing] = other, relieved[score]
        his = parts[cells:]
        his[:] = half.stays[own, None] * (started[half.place[own]] - usual[cell])
        # The third part is what the hook adds to the second.
        second = np.zeros_like(usual)
        second[cell[~due]] = his[~due]
        his[due] -= second[cell[due]]
        used = np.concatenate([np.arange(cells), (1 + due) * cells + cell])
        yield factored(parts, used, np.arange(width), 3 * cells, scale, _STEP)


def _by_row(answer: "Answer | None") -> Floats:
    """Its values as [batting, (fielding, result)]."""
    if answer is None:
        return np.zeros((0, 0))
    return answer.values.T.reshape(answer.values.shape[2], -1)


def _between_bullpens(induction: Induction, half: _Half) -> Floats:
    """The values [(slot, state), (lead, fielding slot, result)], from the widest lead down."""
    ended, kernel = induction.ended(half.inning, half.side), _bullpen_kernel(induction, half)
    leads = induction.width + np.arange(-MOST_SCORE, _SCORES)
    live = step_back(kernel.reshape(-1, *kernel.shape[2:]), ended, leads[0], len(leads))
    values = np.empty((len(kernel), STATES, len(leads), *ended.shape[2:]))
    values[:, :LIVE] = live[::-1].swapaxes(0, 1).reshape(values[:, :LIVE].shape)
    values[:, LIVE:] = ended.take(leads[::-1], axis=0, mode="clip").swapaxes(0, 1)[:, None]
    return values.reshape(len(kernel) * STATES, -1)


def _bullpen_kernel(induction: Induction, half: _Half) -> Floats:
    return induction.half_inning(half.side, half.inning, half.close).kernel()


def _against_bullpen(spec: GameSpec, half: _Half) -> GameStates:
    """The batting side's game states [score, slot, state], against the bullpen."""
    score, slot, state = np.indices((_SCORES, spec.sides[half.side].slots, STATES))
    scores = [score * (side == half.side) for side in SIDES]
    every = GameStates.of(
        half.inning, half.side, state, score=scores, slot=(slot, slot), allowed=scores
    )
    return _with_closeness(spec, every, half.close)


def _with_next(spec: GameSpec, game_states: GameStates) -> GameStates:
    """The game states and those one play later, without duplicates."""
    if not len(game_states):
        return game_states
    origin, kind, state, _ = next_moves(spec, game_states)
    both = GameStates.join([game_states, game_states[origin].after(kind, state)])
    own = (both.batting(both.score), both.batting(both.slot))
    return both[distinct(*own, both.state, both.hook_due)[0]]


def _faced(spec: GameSpec, game_states: GameStates, side: int) -> Ints:
    """Pairs of the batters faced, or -1 if the starter is out, and whether the slot can be due."""
    faced = np.where(game_states.starter_in[:, side], game_states.faced[:, side], -1)
    possible = likely_faced(spec, game_states, side, game_states.allowed[:, side]).possible
    return np.column_stack([faced, possible])


def _due(spec: GameSpec, game_states: GameStates, side: int) -> Ints:
    """By [score, slot, state], how far down the order the page moves who is up.

    The page has room only for a starter whose first batter led off. In a long order, `wp` gives
    that up for a slot that cannot be due, so there the page goes to the likeliest slot that can.
    """
    slots = spec.sides[side].slots
    likely = likely_faced(spec, game_states, side, game_states.allowed[:, side])
    moves = np.where(likely.possible, 0, (likely.usual - game_states.slot[:, side]) % slots)
    shape = MOST_SCORE + 1, slots, -1
    # If the starter is out whoever is up, the batters that he faced no longer matter.
    matters = game_states.starter_in[:, side].reshape(shape).any(axis=1, keepdims=True)
    return np.asarray(moves.reshape(shape) * matters * (slots > LONGEST_USUAL_ORDER))
