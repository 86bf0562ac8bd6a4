"""How teams have used their pitchers: who starts, and who relieves in which role."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.game_logs import Appearances, GameLog
from baseout.data.store.players import Kind, people, season_lines
from baseout.data.store.seasons import seasons_before
from baseout.data.store.staffs import JOBS, STARTS, season_work
from baseout.estimate.player_history import HISTORY_SEASONS
from baseout.exact.groups import distinct
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.game_spec import CLOSE
from baseout.model.players import Pitcher
from baseout.model.roles import DEPTH_CHART, Role, Usage
from baseout.model.staff import BULLPEN
from baseout.model.teams import OPENER_BATTERS

_LAST_INNING = 9
# Whoever follows an opener by this inning, and faces this many batters, has the starter's job.
_BULK_INNING, _BULK_BATTERS = 3, 14
# Before the last inning a role does not know the score, so those who pitch when the game is close
# count for more in it. These average about 1.
_CLOSE_WEIGHT, _LOPSIDED_WEIGHT = 1.4, 0.4
_HALF_LIFE_DAYS, _LAST_SEASON = 20, 0.1
# Each role begins with this share of its usual size, spread as the relievers' other work is.
_ROLE_PRIOR = 0.1
_LEAST_WORK = 1e-3
# Someone with less than this share of a bullpen's work is not counted on in it.
_LEAST_RELIEF = 0.02
# A pitcher relieves if he has faced this many batters in relief for each of his starts.
_BATTERS_A_START = 10


class Work(NamedTuple):
    """For each plate appearance: the `job` that its pitcher was doing, and how much it counts.

    A job is a `Role` or `STARTS`. A start counts once, at its first batter.
    """

    job: Ints
    amount: Floats


@store_cache(4)
def logged_work(log: GameLog) -> Work:
    """Nothing from a later game enters an entry, so the first ones serve for any morning."""
    batted = log.appearances
    opening, half = distinct(batted.game, batted.side, batted.inning)
    lead, inning = batted.lead[opening][half], batted.inning
    close = (lead >= CLOSE[0]) & (lead <= CLOSE[1])
    role = np.select(
        [inning > _LAST_INNING, inning == _LAST_INNING, inning == _LAST_INNING - 1],
        [Role.EXTRAS, np.where(close, Role.CLOSER, Role.MOP_UP), Role.SETUP],
        Role.MIDDLE,
    )
    weight = np.where(np.abs(batted.lead) <= -CLOSE[0], _CLOSE_WEIGHT, _LOPSIDED_WEIGHT)
    starts = starters_turns(batted)
    begins = np.zeros(len(batted))
    begins[distinct(batted.game, batted.side, batted.pitcher)[0]] = 1.0
    relief = np.where(inning < _LAST_INNING, weight, 1.0)
    return Work(np.where(starts, STARTS, role), np.where(starts, begins, relief))


def starters_turns(batted: Appearances) -> Bools:
    """Whether each plate appearance was against a starter, or the bulk pitcher behind an opener.

    An opener's earlier outings were mostly short, unlike those of a starter who was knocked out.
    """
    first, outing = distinct(batted.game, batted.side, batted.pitcher)
    entered, faced = batted[first], np.bincount(outing)
    pitcher, started = entered.pitcher, entered.stage != BULLPEN
    short, order = faced <= OPENER_BATTERS, np.argsort(pitcher, kind="stable")
    votes = np.where(short, 1, -1)[order]
    earlier = np.cumsum(votes) - votes
    usually_short = np.empty(len(order), bool)
    usually_short[order] = earlier > earlier[np.searchsorted(pitcher[order], pitcher[order])]
    side, opens = distinct(entered.game, entered.side)[1], started & short & usually_short
    opened = (np.bincount(side, opens) > 0)[side]
    bulk = opened & (entered.inning <= _BULK_INNING) & (faced >= _BULK_BATTERS)
    return np.where((np.bincount(side, bulk) > 0)[side], bulk, started)[outing]


def work_by_pitcher(log: GameLog, weight: Floats) -> Floats:
    """[id, job] over the first games of a log, with the `weight` of each [game, fielding side]."""
    batted = log.appearances[: int(np.searchsorted(log.appearances.game, len(weight)))]
    job, amount = (column[: len(batted)] for column in logged_work(log))
    amount = amount * weight[batted.game, 1 - batted.side]
    sums = np.bincount(batted.pitcher * JOBS + job, amount, len(log.ids) * JOBS)
    return np.asarray(sums, float).reshape(-1, JOBS)


def recent_work(log: GameLog, games: int) -> dict[str, Floats]:
    """By id, each pitcher's work in the first `games` of a log, with the latest counting most.

    The roles in which the last season ended count too, until this one's outweigh them.
    """
    days = (log.date[games - 1] - log.date[:games]).astype(float)
    weight = 0.5 ** (days / _HALF_LIFE_DAYS)
    work = work_by_pitcher(log, np.column_stack([weight, weight]))
    work[:, :STARTS] += _LAST_SEASON * weight[0] * _last_roles(log)
    return dict(zip(log.ids.tolist(), work, strict=True))


@store_cache(4)
def _last_roles(log: GameLog) -> Floats:
    """The work [id, role] with which a log's pitchers ended the season before."""
    rows = {id_: row for row, id_ in enumerate(log.ids.tolist())}
    work = np.zeros((len(log.ids), STARTS))
    for team in season_work(log.season - 1, final=True).values():
        for id_ in team.keys() & rows.keys():
            work[rows[id_]] += team[id_][:STARTS]
    return work


def starting_shares(season: int, log: GameLog | None) -> dict[str, float]:
    """By id, the share of his batters that a pitcher last faced in starts.

    That is in the `log` of a season so far, or else in the latest season before it.
    """
    ids, shares = people().ids, dict[str, float]()
    for year in seasons_before(season)[-HISTORY_SEASONS:]:
        lines = season_lines(year).of_kind(Kind.PITCHER)
        started = (lines.started / lines.pa).tolist()
        shares |= zip([ids[person] for person in lines.person], started, strict=True)
    if log:
        pitched, pitcher = np.unique(log.appearances.pitcher, return_inverse=True)
        own = np.bincount(pitcher, starters_turns(log.appearances)) / np.bincount(pitcher)
        shares |= zip(log.ids[pitched].tolist(), own.tolist(), strict=True)
    return shares


def main_relievers(work: Mapping[str, Floats]) -> list[str]:
    """The ids of those who mostly relieve, and often enough to be counted on, the busiest first."""
    relief = {
        id_: batters
        for id_, own in work.items()
        if (batters := sum(own[:STARTS].tolist())) > _BATTERS_A_START * own[STARTS]
    }
    least = _LEAST_RELIEF * sum(relief.values())
    return sorted((id_ for id_ in relief if relief[id_] >= least), key=lambda id_: -relief[id_])


def filled_bullpen(work: Mapping[str, Floats], ended: Mapping[str, Floats]) -> dict[str, Floats]:
    """A season's first `work`, with enough of those who `ended` the last to make a full bullpen."""
    waiting = [id_ for id_ in main_relievers(ended) if id_ not in work]
    room = max(DEPTH_CHART.shape[1] - len(main_relievers(work)), 0)
    return {**work, **{id_: _LAST_SEASON * ended[id_] for id_ in waiting[:room]}}


def start_usage(
    rotation: Sequence[Pitcher],
    others: Sequence[Pitcher],
    work: Mapping[str, Floats],
    pool: Pitcher,
) -> Usage | None:
    """The starts of a rotation, and of any others who made some. With no `work`, they are equal."""
    starts = {id_: float(own[STARTS]) for id_, own in work.items()}
    pitchers = (*rotation, *(pitcher for pitcher in others if starts.get(pitcher.id)))
    counts = np.array([[max(starts.get(pitcher.id, 0), 1.0) for pitcher in pitchers]])
    return Usage(pitchers, counts, pool) if rotation else None


def relief_usage(
    relievers: Sequence[Pitcher], work: Mapping[str, Floats], pool: Pitcher
) -> Usage | None:
    """The roles of some relievers, from a team's `work` by id."""
    if not relievers:
        return None
    own = np.array([work.get(pitcher.id, np.zeros(JOBS))[:STARTS] for pitcher in relievers]).T
    return Usage(tuple(relievers), _smoothed(own), pool)


def _smoothed(work: Floats) -> Floats:
    """The work [role, reliever] of one bullpen, in which everyone has some of every role.

    Extra innings are few, so they lean on who pitches the eighth inning and a close ninth.
    """
    work = work + _LEAST_WORK
    like = np.tile(work.sum(axis=0), (len(Role), 1))
    like[[Role.CLOSER, Role.EXTRAS]] = work[[Role.SETUP, Role.CLOSER]].sum(axis=0)
    size = _ROLE_PRIOR * work.sum() * DEPTH_CHART.sum(axis=1) / DEPTH_CHART.sum()
    size[Role.EXTRAS] = size[Role.SETUP]
    return np.asarray(work + like * (size / like.sum(axis=1))[:, None])
