"""Tables in which the runners steal and take extra bases as particular players do.

A state does not say who is on base. But a runner is one of the batters just before, and how far
back depends only on the runners behind him and on how many of the outs came after he reached. So
each slot's table is tilted, state by state, by a mix of the four batters before it.

With two out, a lone runner on first is the last batter 60% of the time, and the one who batted
three turns ago 13%.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from baseout.estimate.habits import Habits
from baseout.exact.groups import distinct
from baseout.model.arrays import Floats, Ints
from baseout.model.events import Event, Tactic
from baseout.model.habits import OCCUPIED, STEALING_BASE, Habit, extra_bases, runner_out
from baseout.model.league import League
from baseout.model.players import as_shares
from baseout.model.states import LIVE, OUTS, RUNNING
from baseout.model.table import Table, Transitions, unchecked_table

# By base and outs, the chance that 0, 1 or 2 of those outs were made by batters who came after the
# runner, in 2022-2024. The first row is that of a lone runner, who is the likeliest to steal.
OUTS_SINCE = np.array(
    [
        [[1, 0, 0], [0.68, 0.32, 0], [0.6, 0.27, 0.13]],
        [[1, 0, 0], [0.57, 0.43, 0], [0.45, 0.35, 0.20]],
        [[1, 0, 0], [0.38, 0.62, 0], [0.24, 0.37, 0.39]],
    ]
)
BATTERS_BEFORE = 4
_ALL = slice(None)
_MOST_STEALING = 0.8  # the largest chance of a steal on the next play, unless the league's is more


def _turns_back() -> Floats:
    """The chance that each base's runner batted 1, 2, ... turns ago: [turns - 1, state, base]."""
    chances = np.zeros((BATTERS_BEFORE, LIVE, 3))
    for state, base, outs in np.ndindex(LIVE, 3, 3):
        turns = min(OCCUPIED[state, :base].sum() + outs, BATTERS_BEFORE - 1)
        chances[turns, state, base] += OUTS_SINCE[base, OUTS[state], outs]
    return chances


_TURNS_BACK = _turns_back()


def batters_before(orders: Ints) -> Ints:
    """For batting orders [..., slot], those who bat before each slot: [..., slot, turns - 1]."""
    slots = orders.shape[-1]
    return orders[..., (np.arange(slots)[:, None] - 1 - np.arange(BATTERS_BEFORE)) % slots]


def behind(league: League, tables: Table, own: Habits, before: Ints) -> Table:
    """Tables [..., table] whose runners are the batters `before` [table, turns - 1] each."""
    return _tilted(league, tables, own, before, _TURNS_BACK)


def among(league: League, tables: Table, own: Habits, runners: Ints) -> Table:
    """Tables [..., table] in which any of `runners` [table, runner] may be on any base."""
    count = runners.shape[1]
    return _tilted(league, tables, own, runners, np.full((count, LIVE, 3), 1 / count))


def stealers(league: League, own: Habits) -> Floats | None:
    """For an order's tables as `behind` tilts them, whose each steal is: [slot, state, his slot].

    It is None if all of them steal alike.
    """
    if (own.factors[:, [Habit.STEALS, Habit.STEALING]] == 1).all():
        return None
    order = np.arange(len(own.factors))
    before = batters_before(order)
    steals = _tries(league.table, own.factors[before], _TURNS_BACK)[0]
    return as_shares(steals.swapaxes(1, 2) @ (before[..., None] == order))


class _RunningPlays(NamedTuple):
    """The transitions of a table that its runners bear on.

    Plays that compete with each other make a *set*: those of one state and one batter's event.
    Those in `rows` are in sets with a steal or an extra base. `member` is [row, set], and `share`
    is each row's part of its set. `steals` are the steals between pitches. A steal's `result` is
    its place in a flat array [safe or out, state], and that of any other play is one past the end.
    """

    rows: Ints
    row_result: Ints
    member: Floats
    share: Floats
    extra: Floats  # [base, row]
    steals: Ints
    steal_result: Ints
    by_state: Floats  # [steal, state]: its chance
    safe: Floats  # [state]: the share of its steals on which no runner is out
    source: Ints  # each play's place among the states, then the `rows`, then the `steals`


@lru_cache(maxsize=16)
def _running_plays(table: Table) -> _RunningPlays:
    plays, chance = table.transitions, table.probability
    steal, extra = (plays.tactic == Tactic.STEAL) & (chance > 0), extra_bases(plays)
    with_pitch = (plays.kind != RUNNING) & (plays.tactic != Tactic.BUNT) & (chance > 0)
    cell = plays.state * len(Event) + plays.event
    hit = (extra >= 0).any(axis=1) & (chance > 0)
    rows = np.flatnonzero(hit | with_pitch & np.isin(cell, cell[steal]))
    member = np.equal.outer(cell[rows], np.unique(cell[rows])) * 1.0
    share = chance[rows] / (member @ (chance[rows] @ member))
    tried, safe = (plays.state_sums(chance * k) for k in (steal, steal & ~runner_out(plays)))
    between = np.flatnonzero(steal & (plays.kind == RUNNING))
    safe = np.divide(safe, tried, out=safe, where=tried > 0)
    result = np.where(steal, runner_out(plays) * LIVE + plays.state, 2 * LIVE)
    source = plays.state.copy()
    source[np.append(rows, between)] = LIVE + np.arange(len(rows) + len(between))
    return _RunningPlays(
        rows,
        result[rows],
        member,
        share,
        extra[rows].T.clip(0) * 1.0,
        between,
        result[between],
        chance[between, None] * np.eye(LIVE)[plays.state[between]],
        safe,
        source,
    )


def _tilted(league: League, tables: Table, own: Habits, who: Ints, weights: Floats) -> Table:
    """The runner on each base is `who` [table, k] with the chance `weights` [k, state, base].

    The tables are the league's, reweighted to some lines, so each state still sums to 1.
    """
    if (own.factors[:, Habit.STEALS] == 1).all() and (own.factors[:, Habit.STEALING :] == 1).all():
        return tables
    first, place = distinct(*who.T) if len(who) > len(own.factors) else (_ALL, _ALL)
    plays, factors = tables.transitions, _factors(league.table, own.factors[who[first]], weights)
    if plays is league.table.transitions:
        return unchecked_table(plays, tables.probability * factors[place])
    return tables.scaled(_for_plays(factors, league.table.transitions, plays)[place])


def _tries(table: Table, runners: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each runner's part [table, k, state] of the factors on steals and on times caught."""
    going = runners[..., Habit.STEALS, None] * weights[:, np.arange(LIVE), STEALING_BASE]
    odds, safe = runners[..., Habit.STEALING, None], _running_plays(table).safe
    going /= safe * odds + 1 - safe
    return going * odds, going


def _factors(table: Table, runners: Floats, weights: Floats) -> Floats:
    """Factors [table, transition] that leave the mix of the batter's events in each state alone."""
    plays, parts = table.transitions, _running_plays(table)
    tries = [own.sum(axis=1) for own in _tries(table, runners, weights)]
    by_result = np.hstack([*tries, np.ones((len(runners), 1))])

    state = plays.state[parts.rows]
    extra = np.einsum("krb,br->kr", weights.take(state, axis=1), parts.extra)
    in_sets = np.exp(np.log(runners[..., Habit.ADVANCING]) @ extra)
    in_sets *= by_result.take(parts.row_result, axis=1)
    in_sets /= (in_sets * parts.share) @ parts.member @ parts.member.T

    going = by_result.take(parts.steal_result, axis=1)
    old, new = parts.by_state.sum(axis=0), going @ parts.by_state
    kept = np.minimum(new, np.maximum(old, _MOST_STEALING))
    others = (1 - kept) / (1 - old)
    going *= (kept / np.maximum(new, np.finfo(float).tiny)).take(plays.state[parts.steals], axis=1)
    every = np.hstack([others, in_sets * others.take(state, axis=1), going])
    return every.take(parts.source, axis=1)


def _for_plays(factors: Floats, given: Transitions, wanted: Transitions) -> Floats:
    """A line with none of some outcome gets a table with a few plays that the league's lacks."""
    if wanted is given:
        return factors
    at = np.searchsorted(given.keys, wanted.keys).clip(max=len(given) - 1)
    return np.where(given.keys[at] == wanted.keys, factors[:, at], 1.0)
