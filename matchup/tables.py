"""Tables for batters, alone or against a pitcher.

A matchup follows the odds ratio: an outcome's odds are the batter's, times the pitcher's, over the
league's. The platoon effect, the park and the time through the order scale them further. The
league's table is then reweighted to that line, with the batter's own tactics and his runners.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from baseout.data.store.players import season_effects
from baseout.data.store.seasons import last_season
from baseout.estimate.habits import Habits, habits
from baseout.estimate.reweight import reweight
from baseout.estimate.shrinkage import league_shares, player_shares
from baseout.exact.groups import groups
from baseout.matchup.running import among, batters_before, behind
from baseout.matchup.tactics import own_tactics
from baseout.model.arrays import Floats, Ints
from baseout.model.habits import Habit
from baseout.model.league import League
from baseout.model.players import BATS, PA_RESULT_GROUPS, THROWS, Batter, Pitcher
from baseout.model.reserves import Reserves
from baseout.model.staff import BULLPEN
from baseout.model.table import Table, unchecked_table

_LINES_A_BATCH = 600  # more would not fit in the processor's cache
_BATS = {hand: row for row, hand in enumerate((*BATS, None))}
_THROWS = {hand: row for row, hand in enumerate((*THROWS, None))}


def batter_tables(
    league: League, batters: Sequence[Batter], against: Pitcher | None = None
) -> Table:
    """A table of transitions for each batter, with his own bunts and intentional walks.

    The batters are in no order, so any of them is as likely as another to be a runner.

    Parameters
    ----------
    league : League or int
        The league, or a season's year.
    batters : list of Batter
        The batters. Each is shrunk toward an average unless he is `regressed`.
    against : Pitcher, optional
        A starter whom they face, as he pitches on average over a start.

    Returns
    -------
    Table
        An array of tables, with one for each batter. It can be a side of a `Game`.

    Examples
    --------
    >>> import baseout as bo
    >>> tables = bo.batter_tables(2024, bo.team("NYY", 2024).lineup)
    >>> tables.shape
    (9,)
    >>> round(bo.win_probability(bo.Game(2024, home=tables)).home_win, 1)
    0.6
    """
    lines = lines_against(league, batters, against)
    return unordered_tables(league, batters, lines, np.arange(len(batters))[None])


def lines_against(league: League, batters: Sequence[Batter], starter: Pitcher | None) -> Floats:
    """Odds [batter, outcome] over a whole start, or with no starter as the batters are rated."""
    if starter is None:
        return player_shares(league, batters)
    factors = pitcher_factors(league, [starter], starts=True)
    return np.asarray(matchup_lines(league, batters, factors, [starter])[0])


def unordered_tables(
    league: League, batters: Sequence[Batter], lines: Floats, runners: Ints
) -> Table:
    """Tables for batters' `lines`, with `runners` [1 or batter, runner] as those on base."""
    own = habits(league, batters)
    return among(league, own_tables(league, own, np.arange(len(batters)), lines), own, runners)


class LineupLines(NamedTuple):
    """A batting order's `lines` [row, slot, outcome] in a league.

    With `reserves`, the lines end with the bench's, which takes its share of each slot.
    """

    league: League
    lineup: Sequence[Batter]
    lines: Floats
    reserves: Reserves | None = None

    @property
    def batters(self) -> Sequence[Batter]:
        return [*self.lineup, self.reserves.batter] if self.reserves else self.lineup


def lineup_tables(orders: Sequence[LineupLines]) -> list[Table]:
    """Each order's tables [row, slot], behind the batters before.

    Several are fitted together, which takes half as long as one at a time.
    """
    alike = defaultdict[tuple[League, bool], list[int]](list)
    for number, order in enumerate(orders):
        # A line with none of some outcome needs further plays, which the others' should not get.
        alike[order.league, bool(order.lines.all())].append(number)
    made: dict[int, Table] = {}
    for (league, _), numbers in alike.items():
        sizes = np.cumsum([orders[k].lines[..., 0].size for k in numbers])
        for _, batch in groups(sizes // _LINES_A_BATCH):
            chosen = [numbers[k] for k in batch]
            made |= zip(chosen, _together(league, [orders[k] for k in chosen]), strict=True)
    return [made[number] for number in range(len(orders))]


def _together(league: League, orders: Sequence[LineupLines]) -> Iterator[Table]:
    """A slot that several orders share, as when one has a pinch hitter, is fitted once."""
    everyone = habits(league, [batter for order in orders for batter in order.batters])
    everyone = everyone._replace(factors=everyone.factors.copy())
    start, count, seen = 0, 0, dict[tuple[int, bytes, bytes], Ints]()
    batters, lines, places = [], [], []
    for _, lineup, own, reserves in orders:
        slots, start = np.arange(start, start + len(lineup)), start + own.shape[1]
        if reserves:
            everyone.factors[slots] = reserves.mixed(lineup, everyone.factors[slots[0] : start])
            own = reserves.mixed(lineup, own)
        keys = [
            (id(batter), everyone.factors[slots[k]].tobytes(), own[:, k].tobytes())
            for k, batter in enumerate(lineup)
        ]
        new = [k for k, key in enumerate(keys) if key not in seen]
        numbers = count + np.arange(len(own) * len(new)).reshape(len(own), len(new))
        seen |= zip([keys[k] for k in new], numbers.T, strict=True)
        count += numbers.size
        batters.append(np.broadcast_to(slots[new], numbers.shape))
        lines.append(own[:, new].reshape(-1, own.shape[2]))
        places.append((slots, np.transpose([seen[key] for key in keys]).copy()))
    tables = own_tables(league, everyone, np.concatenate(batters, axis=None), np.vstack(lines))
    for slots, place in places:
        theirs = Habits._make(field[slots] for field in everyone)
        yield behind(league, tables[place], theirs, batters_before(np.arange(len(slots))))


def own_tables(league: League, own: Habits, batter: Ints, lines: Floats) -> Table:
    """`line_tables` with the tactics of the `batter` of each line, and the league's runners.

    A batter with no record of tactics has the league's, which scale with the rest of his line.
    """
    shape, flat = lines.shape[:-1], lines.reshape(-1, lines.shape[-1])
    batter = np.broadcast_to(batter, shape).ravel()
    if not (known := own.known[batter, : Habit.STEALS].any(axis=1)).any():
        return line_tables(league, lines)
    tables = reweight(
        league.table,
        PA_RESULT_GROUPS,
        flat[known],
        partial(own_tactics, own.factors, batter[known]),
    )
    if not known.all():
        others, rank = line_tables(league, flat[~known]), np.cumsum([~known, known], axis=1) - 1
        source = enumerate(np.where(known, 1, 0))
        tables = Table.stack([(others, tables)[k][rank[k, row]] for row, k in source])
    return unchecked_table(tables.transitions, tables.probability.reshape(*shape, -1))


def line_tables(league: League, lines: Floats) -> Table:
    """The league's table, reweighted to give back each line [..., outcome] when played out."""
    return reweight(league.table, PA_RESULT_GROUPS, lines)


def matchup_lines(
    league: League, batters: Sequence[Batter], factors: Floats, pitchers: Sequence[Pitcher]
) -> Floats:
    """Odds [stage, batter, outcome], given each stage's pitcher and its `factors` on outcomes."""
    platoon = season_effects(last_season(league)).platoon[[_BATS[b.bats] for b in batters]]
    hands = platoon[:, [_THROWS[pitcher.throws] for pitcher in pitchers]].swapaxes(0, 1)
    odds: Floats = player_shares(league, batters, neutral=True) * hands * factors[:, None]
    # All odds are zero if, say, a batter who only homers meets a pitcher who never allows one.
    odds[~odds.any(axis=-1)] = league_shares(league)
    return odds


def pitcher_factors(league: League, pitchers: Sequence[Pitcher], starts: bool) -> Floats:
    """How pitchers scale the odds [pitcher, outcome], over a whole start or in relief.

    Pitchers do better in relief, so a line is converted from the mix of roles that produced it.
    If `pitcher.starting` is unknown, the line is taken to come from the role that he has now.
    """
    own, average = player_shares(league, pitchers, neutral=True), league_shares(league)
    factors: Floats = np.divide(own, average, out=np.ones_like(own), where=average > 0)
    starting = np.array([[starts if p.starting is None else p.starting] for p in pitchers], float)
    relief = season_effects(last_season(league)).stage[BULLPEN]
    factors *= (1.0 if starts else relief) / (relief + starting * (1 - relief))
    return factors


def times_through(league: League) -> Floats:
    """Factors on a starter's odds each time through the order: [time, outcome]."""
    return season_effects(last_season(league)).stage[BULLPEN + 1 :]
