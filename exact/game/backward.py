"""Win probability by backward induction over both sides' nodes at once.

It serves any rules and any number of game states. Each side is first carried forward alone, to find
the nodes that it may reach and how likely they are. Pairs of those nodes are then valued back from
the last inning, each half-inning being followed only as far as the pair's chance calls for.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from baseout.exact.game.induction import Induction
from baseout.exact.game.pair_kernels import Reached, value_rows
from baseout.exact.game.side_steps import SideSteps, Step
from baseout.exact.game.size import has_long_lineups, is_near_the_end, require_room
from baseout.exact.groups import distinct, groups
from baseout.model.arrays import Floats, Ints
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.progress import progress_bar
from baseout.model.schedule import NO_LIMIT

_FEWER_SCORES = "ask about a narrower range of scores at a time"


class Question(NamedTuple):
    """Each batting side of some game states with each fielding side of others.

    All of them are in one half-inning, and the `batting` ones share its phase.
    """

    batting: GameStates
    fielding: GameStates


@dataclass(frozen=True, eq=False)
class Answer:
    """The `values` [result, fielding, batting] for the question with this `number`.

    `step` has where its batting game states end, among the nodes of `side`.
    """

    number: int
    values: Floats
    side: SideSteps
    step: Step


@dataclass(frozen=True, eq=False)
class _Half:
    """A half-inning: its steps from the nodes `before` it, and the sides' nodes as it ends."""

    inning: int
    side: int
    whole: list[Step]  # for each closeness
    rests: dict[int, Step]  # by the number of the question
    before: Reached
    batting: Reached
    fielding: Reached


def worked_back(induction: Induction, game_states: GameStates) -> Floats:
    """Win probabilities [game state, result], for game states that share each side's `anchor`."""
    spec, found = induction.spec, np.empty((len(game_states), induction.results))
    questions, cells = [], []
    left, close = spec.runs_to_cap(game_states), spec.began_close(game_states)
    parts = game_states.score, game_states.slot, game_states.starter_in, game_states.faced
    for (_, half, _), at in groups(game_states.inning, game_states.half, close):
        now = (column[at] for column in (game_states.state, game_states.hook_due, left))
        batting, row = distinct(*(part[at, half] for part in parts), *now)
        fielding, column = distinct(*(part[at, 1 - half] for part in parts))
        questions.append(Question(game_states[at[batting]], game_states[at[fielding]]))
        cells.append((at, column, row))
    for answer in answers(induction, questions):
        at, column, row = cells[answer.number]
        found[at] = answer.values[:, column, row].T
    return found


def answers(induction: Induction, questions: Sequence[Question]) -> Generator[Answer, None, None]:
    """From the latest half-inning back, for questions that share each side's `anchor`."""
    spec, sides = induction.spec, [_side(induction, side, questions) for side in SIDES]
    halves = _halves(sides, questions)
    pairs = [len(half.batting[0]) * len(half.fielding[0]) for half in halves]
    require_room(
        spec, (1 + 2 * induction.results) * max(pairs), _FEWER_SCORES * (len(questions) > 1)
    )
    values = _last_values(induction, sides, halves[-1])
    with progress_bar(len(halves), "half-innings") as advance:
        for half in reversed(halves):
            for number, step in half.rests.items():
                nodes = sides[1 - half.side].node(questions[number].fielding)
                found = _look_up(induction, half, step, nodes, values)
                yield Answer(number, found, sides[half.side], step)
            if half.whole:
                values = _step_back(induction, half, values)
            advance(1)


def _look_up(induction: Induction, half: _Half, step: Step, nodes: Ints, values: Floats) -> Floats:
    """An `Answer`'s values for some fielding `nodes`, from the `values` as the half-inning ends."""
    columns = np.searchsorted(half.fielding[0], nodes)
    fielding = nodes, half.fielding[1][columns], np.ones(len(nodes))
    found = np.empty((len(values), len(nodes), len(step.rows[0])))
    scores, leads = np.zeros(found.shape[2], int), (-NO_LIMIT, NO_LIMIT)
    _value(induction, half, step, scores, leads, fielding, values.take(columns, axis=2), found)
    return found


def _step_back(induction: Induction, half: _Half, values: Floats) -> Floats:
    """The values as the other side's half ended, at the leads with which the game went on."""
    spec = induction.spec
    earlier = spec.schedule[half.inning - (half.side == AWAY), 1 - half.side]
    on = 1 - earlier.wins_at, -1 - earlier.loses_at
    close = max(on[0], spec.close[0]), min(on[1], spec.close[1])
    found = np.empty((len(values), len(half.fielding[0]), len(half.before[0])))
    for step, leads in zip(half.whole, (on, close), strict=False):
        _value(induction, half, step, half.before[1], leads, half.fielding, values, found)
    return found


def _side(induction: Induction, side: int, questions: Sequence[Question]) -> SideSteps:
    own = GameStates.join([bat if bat.half[0] == side else field for bat, field in questions])
    return SideSteps(induction, side, own)


def _halves(sides: list[SideSteps], questions: Sequence[Question]) -> list[_Half]:
    """Each half-inning from the first that is asked about, until no starter can be in."""
    spec, halves = sides[AWAY].spec, list[_Half]()
    order = np.array([2 * batting.inning[0] + batting.half[0] for batting, _ in questions])
    last = max(spec.last_starter_inning, int(order.max()) // 2)
    if has_long_lineups(spec) and is_near_the_end(spec, order // 2):
        last = max(last, spec.schedule.innings)

    def standing(now: int) -> Ints:
        """The nodes of the side in the field, in the questions about a half-inning."""
        asked = (questions[number].fielding for number in np.flatnonzero(order == now).tolist())
        return np.concatenate([np.zeros(0, int), *map(sides[1 - now % 2].node, asked)])

    first = int(order.min())
    before = fielding = sides[1 - first % 2].reached([], [], standing(first))
    for now in range(first, 2 * last + 2):
        inning, side = divmod(now, 2)
        own, kinds = sides[side], spec.closeness(side, inning) if halves else ()
        whole = [own.whole_half(inning, close, before) for close in kinds]
        asked = np.flatnonzero(order == now).tolist()
        rests = {number: own.rest_of_half(questions[number].batting) for number in asked}
        batting = own.reached(whole, list(rests.values()), standing(now + 1))
        halves.append(_Half(inning, side, whole, rests, before, batting, fielding))
        before, fielding = fielding, batting
    return halves


def _last_values(induction: Induction, sides: list[SideSteps], last: _Half) -> Floats:
    """The values [result, home node, away node] as the last half ends, where the game goes on."""
    (home, home_score, _), (away, away_score, _) = last.batting, last.fielding
    lead = home_score[:, None] - away_score
    row, column = induction.schedule[last.inning, HOME].goes_on(lead).nonzero()
    slots = sides[HOME].slot(home)[row], sides[AWAY].slot(away)[column]
    values = np.empty((induction.results, *lead.shape))
    if last.inning >= induction.schedule.innings:
        values[:, row, column] = induction.sides_apart.after_tie(last.inning)[:, *slots]
    else:
        index = (lead[row, column] + induction.width).clip(0, 2 * induction.width)
        values[:, row, column] = induction.ended(last.inning, HOME)[index, *slots].T
    return values


def _value(
    induction: Induction,
    half: _Half,
    step: Step,
    scores: Ints,
    leads: tuple[int, int],
    fielding: Reached,
    after: Floats,
    before: Floats,
) -> None:
    """`value_rows` for each result."""
    rules, rows = induction.schedule[half.inning, half.side], (step.lists, step.rows, scores, leads)
    for result, home_win in zip(range(len(after)), (1.0, 0.0), strict=False):
        worth = (0.0, home_win) if half.side == HOME else (home_win, 0.0)
        ending = rules.loses_at, rules.wins_at, *worth
        value_rows(*rows, half.batting, fielding, after[result], ending, before[result])
