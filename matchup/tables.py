"""Tables for batters, alone or against a pitcher.

A matchup follows the odds ratio: an outcome's odds are the batter's, times the pitcher's, over the
league's. The platoon effect, the park and the time through the order scale them further. The
league's table is then reweighted to that line, with the batter's own tactics and his runners.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from baseout.data.store.players import season_effects
from baseout.data.store.seasons import last_season
from baseout.estimate.habits import Habits, habits
from baseout.estimate.reweight import reweight
from baseout.estimate.shrinkage import league_shares, player_shares
from baseout.matchup.running import among, batters_before, behind
from baseout.matchup.tactics import own_tactics
from baseout.model.arrays import Floats, Ints
from baseout.model.habits import Habit
from baseout.model.league import League
from baseout.model.players import BATS, PA_RESULT_GROUPS, THROWS, Batter, Pitcher
from baseout.model.reserves import Reserves
from baseout.model.staff import BULLPEN
from baseout.model.table import Table, unchecked_table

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


def lineup_tables(
    league: League, lineup: Sequence[Batter], lines: Floats, reserves: Reserves | None = None
) -> Table:
    """Tables for a batting order's `lines` [..., slot, outcome], each behind the batters before.

    With `reserves`, the lines end with the bench's, which takes its share of each slot.
    """
    own = habits(league, [*lineup, reserves.batter] if reserves else lineup)
    if reserves:
        lines = reserves.mixed(lineup, lines)
        own = Habits(reserves.mixed(lineup, own.factors), own.known[:-1], own.samples[:-1])
    order = np.arange(len(lineup))
    return behind(league, own_tables(league, own, order, lines), own, batters_before(order))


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
