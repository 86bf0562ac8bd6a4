"""Game states at all twelve counts at once: their values, and how much these may change.

By the conservation law, game states that differ only in which of the inning's batters are out, on
base or home lead by the same move to the same game state. They form a *family*, which shares one
set of values after a plate appearance, and so one value for each base-out state and count.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from baseout.exact.game.induction import Induction
from baseout.exact.game.mid_count import chains
from baseout.exact.game.routes import by_cheapest_route
from baseout.exact.game.wp_changes import RESULT_WORTH, values_by_lead
from baseout.exact.groups import distinct, groups
from baseout.exact.half_inning.lineup import HalfInning
from baseout.model.arrays import Floats, Ints
from baseout.model.count import COUNTS, ENDED, NEXT_COUNT, Call
from baseout.model.events import Event
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates
from baseout.model.pitch_chain import NO_STOP, PitchChain, whole_moves
from baseout.model.play_types import plain_results
from baseout.model.schedule import NO_LIMIT
from baseout.model.states import (
    ACCOUNTED,
    BATTED,
    HOMER,
    KINDS,
    LIVE,
    MOVE_RUNS,
    RUNNING,
    STATES,
)

_COUNTS, _MOVES = len(COUNTS), len(KINDS) * STATES
_BATCH = 2048  # families, which bounds the memory


class AllCounts:
    """Some live game states, each at all twelve counts. Their own counts are not used."""

    def __init__(self, induction: Induction, game_states: GameStates) -> None:
        self._spec, self._state = induction.spec, game_states.state
        fullest, self._family = _families(self._spec, game_states)
        self._heads = game_states[fullest]
        if self._spec.has_lineups:
            after = _after_by_route(induction, self._heads, self._family, self._state)
        else:
            after = _after_by_lead(induction, self._heads)
        # Axes: result, move, family. A home run is worth what any batter's play to that state is.
        self._after = after[:, [RUNNING, BATTED, BATTED]].reshape(len(after), _MOVES, len(fullest))

    def chances(self) -> Floats:
        """[game state, count, (home win, tie)]."""
        found = np.zeros((2, len(self._state), _COUNTS))
        for _, ends, families, rows, place in self._batches():
            for result, after in zip(found, self._after, strict=False):
                values = (after[:, families].T @ ends.T).reshape(-1, _COUNTS)
                values.clip(0.0, 1.0, out=values)
                result[rows] = values.take(place * LIVE + self._state[rows], axis=0)
        return found.transpose(1, 2, 0)

    def after_calls(self) -> tuple[Floats, Floats, Floats]:
        """The home side's value [game state, count]: as it is, after a ball and after a strike.

        On ball four and strike three, no runner moves unless he is forced to.
        """
        now = self.chances() @ RESULT_WORTH

        def after(call: Call, event: Event) -> Floats:
            ended = self._worth[BATTED * STATES + plain_results()[event, self._state], self._family]
            later: Floats = now[:, NEXT_COUNT[:, call]]
            later[:, NEXT_COUNT[:, call] == ENDED] = ended[:, None]
            return later

        return now, after(Call.CALLED_BALL, Event.WALK), after(Call.CALLED_STRIKE, Event.STRIKEOUT)

    @cached_property
    def changes(self) -> Floats:
        """The expected absolute change in value: [next play or pitch, game state, count]."""
        found = np.empty((2, len(self._state), _COUNTS))
        for chain, ends, families, rows, place in self._batches():
            values = np.vstack([after := self._worth[:, families], ends @ after])
            for (state,), at in groups(self._state[rows]):
                if 2 * len(at) > len(families):  # picking the families first would cost more
                    changes = _changes(chain, state, values)[..., place[at]]
                else:
                    changes = _changes(chain, state, values[:, place[at]])
                found[:, rows[at]] = changes.transpose(1, 2, 0)
        return found

    @cached_property
    def _worth(self) -> Floats:
        return np.tensordot(RESULT_WORTH[: len(self._after)], self._after, 1)

    def _batches(self) -> Iterator[tuple[PitchChain, Floats, Ints, Ints, Ints]]:
        """Families that share a chain and a cap.

        It gives the chain, its ends [state and count, move], the families, their members, and the
        place of each member's family among them. A walk-off need not stop the plate appearance,
        since the game is won whatever follows.
        """
        entered, batch = ACCOUNTED[self._heads.state], np.zeros(len(self._heads), np.intp)
        # The runs that the cap would allow with nobody out or on, up to where none could stop it.
        allowed = np.minimum(self._spec.runs_to_cap(self._heads) - entered, NO_STOP)
        for chain, sharing in chains(self._spec, self._heads):
            for (left, _), at in groups(allowed[sharing], np.arange(len(sharing)) // _BATCH):
                families = sharing[at]
                stop = (left + ACCOUNTED[:LIVE]).clip(0, NO_STOP)
                ends = np.zeros((LIVE, _COUNTS, len(KINDS), STATES))
                for runs in set(stop.tolist()) - {0}:
                    ends[stop == runs] = chain.ends(runs)[stop == runs]
                state, count = np.nonzero((stop[:, None] == 0) | (np.arange(_COUNTS) == 0))
                ends[state, count] = 0.0
                ends[state, count, RUNNING, state] = 1.0  # the value with no count
                batch[:] = -1
                batch[families] = np.arange(len(families))
                rows = np.flatnonzero(batch[self._family] >= 0)
                yield chain, ends.reshape(-1, _MOVES), families, rows, batch[self._family[rows]]


def _families(spec: GameSpec, game_states: GameStates) -> tuple[Ints, Ints]:
    """Each family's member with the most batters out or on, and each game state's family.

    No move that another member can make takes runs away from that one.
    """
    entered, left = ACCOUNTED[game_states.state], spec.runs_to_cap(game_states)
    columns = [game_states.half, game_states.inning, game_states.lead + entered]
    columns += [np.where(left < NO_LIMIT, left - entered, 0), spec.began_close(game_states) * 1]
    for side, offense in enumerate(spec.sides):
        if offense.slots > 1:
            columns.append(game_states.slot[:, side] % offense.slots)
        if offense.stages > 1:
            allowed = game_states.allowed[:, side] + entered * (game_states.half == side)
            starter = (1, game_states.faced[:, side], allowed)
            columns += [game_states.starter_in[:, side] * part for part in starter]
    fullest, family = distinct(*columns)
    order = np.argsort(entered.astype(np.int8), kind="stable")
    fullest[family[order]] = order
    return fullest, family


def _after_by_route(induction: Induction, heads: GameStates, family: Ints, state: Ints) -> Floats:
    """The values [result, running or batted, next state, family] after the moves that can come."""
    spec, each = induction.spec, np.arange(LIVE)
    met = np.zeros((len(heads), len(spec.sides), LIVE), np.float32)
    met[family, heads.half[family], state] = 1
    possible = np.array([whole_moves(side.tables) for side in spec.sides], np.float32)
    possible[:, :, BATTED] += possible[:, :, HOMER]
    possible[:, each, RUNNING, each] = 1
    for plain in plain_results()[[Event.WALK, Event.STRIKEOUT]]:
        possible[:, each, BATTED, plain] += np.append(spec.known, [True] * (STATES - LIVE))[plain]
    head, kind, after = np.tensordot(met, possible[:, :, :HOMER], 2).nonzero()
    found = by_cheapest_route(induction, heads[head].after(kind, after))
    values = np.zeros((induction.results, HOMER, STATES, len(heads)))
    values[:, kind, after, head] = found.T[: induction.results]
    return values


def _after_by_lead(induction: Induction, heads: GameStates) -> Floats:
    """The same for every move, in a game between two single tables."""
    spec, width = induction.spec, induction.width
    values = np.empty((induction.results, HOMER, STATES, len(heads)))
    inning, close = np.minimum(heads.inning, spec.steady_inning), spec.began_close(heads)
    alike: dict[tuple[HalfInning, int], list[tuple[Floats, Ints]]] = defaultdict(list)
    for (i, half, is_close), at in groups(inning, heads.half, close):
        key = induction.half_inning(half, i, bool(is_close)), spec.schedule[i, half].cap
        alike[key].append((induction.ended(i, half)[:, 0, 0], at))
    for (half_inning, cap), parts in alike.items():
        ended, members = zip(*parts, strict=True)
        at, row = np.concatenate(members), np.repeat(np.arange(len(parts)), list(map(len, members)))
        runs, runs_in = MOVE_RUNS[:HOMER].swapaxes(1, 2)[..., heads.state[at]], np.zeros(1, np.intp)
        state = np.minimum(np.arange(STATES), LIVE)[:, None]
        if cap < NO_LIMIT:
            runs = np.minimum(runs, cap - heads.inning_runs[at])
            runs_in = heads.inning_runs[at] + runs
            state, runs_in = np.where(runs_in < cap, state, LIVE), runs_in.clip(0, cap - 1)
        index = heads.lead[at] + runs + width
        leads = range(index.min(), index.max() + 1)
        table = values_by_lead(half_inning, cap, np.stack(ended, axis=1), leads)
        cells = ((runs_in * (LIVE + 1) + state) * len(leads) + index - leads[0]) * len(parts) + row
        values[..., at] = table.reshape(len(table), -1).take(cells, axis=1)
    return values


def _changes(chain: PitchChain, state: int, values: Floats) -> Floats:
    """The changes [count, next play or pitch, family] in one base-out state.

    The rows of `values` are the moves, and then each base-out state at each count.
    """
    running = chain.running[state]
    onward = running[:, :LIVE].copy()
    onward[:, state] += chain.steps[state]
    states = np.flatnonzero(onward.any(axis=(0, 2)))
    moves = chain.batted[state].copy()
    moves[:, LIVE:STATES] = running[:, LIVE:].sum(axis=2)
    made = np.flatnonzero(moves.any(axis=0))
    # The later counts come first, so that those which a count can reach are at the front.
    pitch, play = (
        np.hstack([moves[:, made], part[:, states, ::-1].swapaxes(1, 2).reshape(_COUNTS, -1)])
        for part in (onward, running)
    )
    chances = np.stack([chain.visits[state] @ play, pitch], axis=1)
    # With no count, the next play is the table's and leaves none.
    no_count = chain.table.moves[:, state]
    chances[0, 0] = 0.0
    chances[0, 0, : len(made)] = no_count.ravel()[made]
    chances[0, 0, len(play.T) - len(states) :] = no_count[RUNNING, states]

    nodes = _MOVES + states * _COUNTS + np.arange(_COUNTS)[::-1, None]
    then, now = values[np.append(made, nodes)], values[_MOVES + state * _COUNTS :][:_COUNTS]
    higher, scratch = np.empty((_COUNTS, 2, values.shape[1])), np.empty_like(then)
    for count in range(_COUNTS):
        some = len(then) - count * len(states)
        np.maximum(then[:some], now[count], out=scratch[:some])
        np.matmul(chances[count, :, :some], scratch[:some], out=higher[count])
    # A value is the mean of those that follow it, so the expected rise equals the expected fall.
    # The first pitch's mean may be a little off, and is made good.
    higher[0, 1] += (now[0] - pitch[0] @ then) / 2
    higher -= now[:, None]
    return 2 * np.maximum(higher, 0, out=higher)
