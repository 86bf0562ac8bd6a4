"""Tables for a batting line: new chances of each event, with the same advancement.

A table factors into P(event | state) and P(next state, runs | state, event). Reweighting scales
the first factor by one weight for each group of events and keeps the second, so double plays and
extra bases come along. A good batter meets other states than a poor one, so the weights are
adjusted until the table, played out, gives back the line. Plays in no group, such as steals, keep
their chance in every state.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baseout.estimate.line_weights import Lines, line_weights
from baseout.exact.half_inning.one_batter import expected_visits
from baseout.model.arrays import Floats, Ints
from baseout.model.basic import advance
from baseout.model.errors import BaseoutError
from baseout.model.events import EVENTS, Event, Tactic
from baseout.model.play_groups import PlayGroups
from baseout.model.states import LIVE, STATES
from baseout.model.table import Table, Transitions, unchecked_table

Groups = Sequence[Sequence[Event]]

_TRACE = 1e-30


class SetPlays(NamedTuple):
    """Transitions whose `chances` [line, row] are set for each line, and are not reweighted."""

    rows: Ints
    chances: Floats


def play_frequencies(table: Table) -> Floats:
    """Expected times that each play happens in an inning: [..., transition]."""
    visits = expected_visits(table.moves[..., :LIVE].sum(axis=-3))
    return visits[..., table.transitions.state] * table.probability


def played_line(table: Table) -> Floats:
    """Expected times that each event happens in an inning: [..., event]."""
    return play_frequencies(table) @ np.eye(len(Event))[table.transitions.event]


def played_shares(table: Table, groups: Groups) -> Floats:
    """Each group's share of the plays in any group, as the table plays out: [..., group]."""
    line = played_line(table)
    counts = np.stack([line[..., list(events)].sum(axis=-1) for events in groups], axis=-1)
    shares: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return shares


def reweight(
    table: Table,
    groups: Groups,
    counts: Floats,
    setting: Callable[[Table, Floats], SetPlays] | None = None,
) -> Table:
    """One table for each line of `counts` [..., group], whose played shares are that line's.

    Some plays of the groups may have their chances set: `setting` gives those for a table and the
    shares [line, group]. They count toward each line.
    """
    require_events(table)
    shares = (counts / counts.sum(axis=-1, keepdims=True)).reshape(-1, len(groups))
    if (shares == 0).any():
        table = _with_every_group(table, groups)
    plays, by_event = table.transitions, event_groups(table.transitions, groups)
    rows, chances = setting(table, shares) if setting else (np.zeros(0, int), shares[:1, :0])
    rest = table.probability.copy()
    rest[rows] = 0.0
    cells, size = by_event.cell * STATES + plays.after, LIVE * (len(groups) + 1) * STATES
    onward = np.asarray(np.bincount(cells, rest, size), float).reshape(LIVE, -1, STATES)
    grouped = onward[:, :-1].sum(axis=-1)
    if (missing := (grouped.sum(axis=0) == 0) & shares.any(axis=0)).any():
        raise BaseoutError(f"the model has no {EVENTS[groups[missing.argmax()][0]]} to reweight")

    fixed = _set_chances(by_event, rows, chances)
    made = fixed @ (np.arange(fixed.shape[-1]) >= LIVE)
    room = plays.state_sums(table.probability * (by_event.group < len(groups))) - made
    fixed[..., :LIVE] += onward[:, -1, :LIVE]
    lines = Lines(shares, np.broadcast_to(room, (len(shares), LIVE)), fixed)
    total = grouped.sum(axis=1)
    factors = by_event.factors(
        grouped, line_weights(onward[:, :-1], lines), room / np.where(total > 0, total, 1.0)
    )
    # The set plays are picked up from further columns, which is quicker than to put them in.
    column = by_event.cell.copy()
    column[rows], rest[rows] = factors.shape[1] + np.arange(len(rows)), 1.0
    probability = (np.hstack([factors, chances]) if setting else factors).take(column, axis=1)
    probability *= rest
    return unchecked_table(plays, probability.reshape(*counts.shape[:-1], len(plays)))


def _set_chances(by_event: PlayGroups, rows: Ints, chances: Floats) -> Floats:
    """Those of `SetPlays`, laid out as `Lines.fixed`."""
    plays, width = by_event.plays, LIVE + by_event.count
    live = np.flatnonzero(plays.after[rows] < LIVE)
    cells = plays.state[rows] * width
    cells = np.append((cells + plays.after[rows])[live], cells + LIVE + by_event.group[rows])
    places = np.arange(len(chances))[:, None] * (LIVE * width) + cells
    both = chances.take(np.append(live, np.arange(len(rows))), axis=1)
    sums = np.bincount(places.ravel(), both.ravel(), len(chances) * LIVE * width)
    return np.asarray(sums, float).reshape(len(chances), LIVE, width)


def weighted(table: Table, groups: Groups, weights: Floats) -> Table:
    """The table with each group's chances scaled by its weight [..., group].

    The table may itself be an array, whose axes broadcast against those of the weights.
    """
    return event_groups(table.transitions, groups).weighted(table, weights)


def event_groups(plays: Transitions, groups: Groups) -> PlayGroups:
    """The plays by the groups of their events."""
    return _event_groups(plays, tuple(map(tuple, groups)))


@lru_cache(maxsize=16)
def _event_groups(plays: Transitions, groups: tuple[tuple[Event, ...], ...]) -> PlayGroups:
    group = np.full(len(Event), len(groups))
    for index, events in enumerate(groups):
        group[list(events)] = index
    return PlayGroups(plays, group[plays.event], len(groups))


def require_events(table: Table) -> None:
    if not table.has_events:
        raise BaseoutError(
            "a matrix or a counts file has no events, so it cannot be reweighted for players, "
            "teams or a scoring level; use a season or a fitted model"
        )


def _with_every_group(table: Table, groups: Groups) -> Table:
    """The table with a tiny chance of each group's basic advancement in every state.

    A batter who has only ever tripled then has a play even where the league never saw a triple.
    """
    traces = [
        (state, events[0], Tactic.NONE, after, runs, _TRACE * chance)
        for state in np.flatnonzero(table.transitions.known).tolist()
        for events in groups
        if events[0] < Event.STEAL
        for after, runs, chance in advance(state, events[0])
    ]
    return with_plays(table.transitions, table.probability, zip(*traces, strict=True))


def with_plays(plays: Transitions, weights: Floats | Ints, added: Iterable[ArrayLike]) -> Table:
    """A table of these plays and `added` ones, given as the columns of `Table.from_weights`."""
    own = (plays.state, plays.event, plays.tactic, plays.after, plays.runs, weights)
    return Table.from_weights(*map(np.concatenate, zip(own, added, strict=True)))
