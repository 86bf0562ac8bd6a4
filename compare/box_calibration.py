"""Forecast box scores against real ones, from what was known each morning."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd
from scipy.stats import binom

from baseout.compare.calibration import Forecasts
from baseout.data.store.box_calibration import BoxCalibration
from baseout.data.store.caching import with_this_store
from baseout.data.store.game_logs import GameLog, game_log
from baseout.data.store.games import ScheduledGame, season_games
from baseout.data.store.seasons import latest_season
from baseout.estimate.bundle.build import Part
from baseout.matchup.batting_orders import box_spec
from baseout.matchup.pregame import pregames
from baseout.model.about import About
from baseout.model.arrays import Floats, Ints
from baseout.model.blas import one_blas_thread
from baseout.model.box import STARTER, STATS, Stat
from baseout.model.checks import whole_number
from baseout.model.errors import BaseoutError
from baseout.model.players import PA_RESULTS
from baseout.model.progress import with_progress
from baseout.model.teams import SLOTS
from baseout.sim.box import box_counts
from baseout.sim.run import Job
from baseout.sim.split import in_order

GAMES = 10_000

_RESULTS = {
    Stat.PA: PA_RESULTS,
    Stat.HITS: ("singles", "doubles", "triples", "home_runs"),
    Stat.HOME_RUNS: ("home_runs",),
    Stat.WALKS: ("walks",),
    Stat.STRIKEOUTS: ("strikeouts",),
}
_SCORED = {"batter": [*list(_RESULTS)[1:], Stat.STEALS], "pitcher": list(_RESULTS)[1:]}
_ROLES = {"batter": slice(SLOTS), "pitcher": slice(SLOTS, None)}
_NUMBERS = np.arange(32)  # the last holds that many or more
# The baseline takes the best of these in hindsight: the starts that the league's average counts
# for, and the weight of the season before.
_SHRINKS, _CARRIED = (5, 10, 20, 40, 80, 160, 320), (0.5, 1.0)
_EDGES = np.arange(0.05, 1, 0.05)
_LINES = {("batter", Stat.HITS): 1, ("batter", Stat.HOME_RUNS): 1, ("pitcher", Stat.STRIKEOUTS): 5}


def box_calibration(
    season: int | None = None,
    *,
    every: int = 1,
    games: int = GAMES,
    threads: int | None = 1,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Score each morning's forecasts of the starters' lines against their own shrunk averages.

    The baseline gives a player his average a start in this season and the last, shrunk toward the
    league's by the amount that proved best. Its counts are binomial, over the plate appearances
    that starters really had. A whole season takes minutes on one core.

    Parameters
    ----------
    season : int, optional
        A season that is kept day by day. By default the latest.
    every : int, default 1
        Score only one day in so many.
    games : int, default 10,000
        The games to simulate for each real one. Fewer make the log loss a little worse.
    threads : int or None, default 1
        The threads to use, or None for every core.
    executor : concurrent.futures.Executor, optional
        Workers to use in place of threads.

    Returns
    -------
    DataFrame
        A row for each `role` and `stat`: the `starts`, the mean `forecast` and `real` number, the
        `log_loss` of the real number, the `baseline`'s, and the `gain` over it with its `gain_se`.

    Examples
    --------
    >>> import baseout as bo
    >>> opener = bo.box_calibration(2025, every=200, games=500)  # the season's first day alone
    >>> opener.loc[0, ["role", "stat"]].tolist()
    ['batter', 'hits']
    """
    return _calibrated(season or latest_season(), every, games, threads, executor).scores


BOX_CALIBRATION_PART = Part(lambda _: None, lambda years: {max(years): _calibrated(max(years))})


def _calibrated(
    year: int,
    every: int = 1,
    games: int = GAMES,
    threads: int | None = 1,
    executor: Executor | None = None,
) -> BoxCalibration:
    if (log := game_log(year)) is None:
        raise BaseoutError(f"the games of {year} are not kept day by day: add that season")
    listed = {game.game: game for game in season_games([year]).scheduled}
    by_day = groupby(enumerate(log.game), lambda row: log.date[row[0]])
    days = [[(row, listed[game]) for row, game in own] for _, own in by_day]
    days = days[:: whole_number("every", every, 1, len(log))]
    rows = [row for day in days for row, _ in day]
    work = with_this_store(partial(_chances, games=games))
    done = in_order(work, days, threads=threads, executor=executor)
    chances = np.concatenate(list(with_progress(done, len(days), "days")))
    real, scores, bins = _real_lines(log), [], []
    for role, lines in _ROLES.items():
        for stat in _SCORED[role]:
            own, seen = chances[:, :, lines, stat], real[rows, :, lines, stat]
            loss = _log_loss(own, seen, least=0.5 / games)
            baseline = min(_baseline_losses(log, lines, stat, rows), key=np.mean)
            gain = (baseline - loss).mean(axis=(1, 2))  # by game, as its lines are related
            means = (own @ _NUMBERS, seen, loss, baseline, gain)
            error = gain.std() / np.sqrt(len(gain))
            scores.append((role, STATS[stat], seen.size, *(x.mean() for x in means), error))
            if least := _LINES.get((role, stat)):
                forecasts = Forecasts.of(own[..., least:].sum(-1).ravel(), 1, seen.ravel() >= least)
                bins.append(
                    forecasts.binned(_EDGES).assign(role=role, stat=STATS[stat], least=least)
                )
    columns = "role stat starts forecast real log_loss baseline gain gain_se"
    about = About(
        f"{len(rows):,} games of {year}, from what was known each morning", context="observed"
    )
    frame = about.noted_on(pd.DataFrame(scores, columns=columns.split()))
    return BoxCalibration(year, frame, pd.concat(bins))


@one_blas_thread()
def _chances(day: list[tuple[int, ScheduledGame]], games: int) -> Floats:
    """One day's chances [game, batting side, each slot and then the starter, stat, number]."""
    chances, starters = [], [*range(SLOTS), STARTER]
    seeds, scheduled = zip(*day, strict=True)
    for seed, game in zip(seeds, pregames(scheduled, in_season=True), strict=True):
        counts = np.array(box_counts(box_spec(game), Job.of(games, seed, threads=1)))
        chances.append(
            np.add.reduceat(counts[:, starters, : Stat.STEALS + 1], _NUMBERS, -1) / games
        )
    return np.array(chances)


def _starters(log: GameLog) -> Ints:
    """Who started [game, batting side, each slot and then the opposing starter]."""
    return np.concatenate([log.lineups, log.starters[:, ::-1, None]], axis=2)


def _real_lines(log: GameLog) -> Ints:
    """What they did: [game, batting side, line, stat]."""
    made, who = log.appearances, _starters(log)
    people = np.column_stack([*[made.batter] * SLOTS, made.pitcher])
    row, line = np.nonzero(people == who[made.game, made.side])
    counts = np.array([np.isin(PA_RESULTS, results) for results in _RESULTS.values()], int).T
    lines = np.zeros((*who.shape, len(Stat)), np.intp)
    at = made.game[row], made.side[row], line
    np.add.at(lines[..., : len(_RESULTS)], at, counts[made.outcome[row]])
    game, runner, safe = log.steals
    row, side, slot = np.nonzero(log.lineups[game] == runner[:, None, None])
    np.add.at(lines[..., Stat.STEALS], (game[row], side, slot), safe[row])
    return lines


def _baseline_losses(log: GameLog, lines: slice, stat: Stat, rows: list[int]) -> Iterator[Floats]:
    """The log losses [game, side, line] of the shrunk averages, for each amount of shrinking."""
    real, who = _real_lines(log)[:, :, lines], _starters(log)[:, :, lines]
    day = np.unique(log.date, return_inverse=True)[1][:, None, None]
    # Each player's total and his starts, on each morning and in the season before.
    so_far, before = np.zeros((day.max() + 2, len(log.ids), 2)), np.zeros((len(log.ids) + 1, 2))
    np.add.at(so_far, (day + 1, who), _with_starts(real[..., stat]))
    if earlier := game_log(log.season - 1):
        same = pd.Index(log.ids).get_indexer(pd.Index(earlier.ids))
        done = _real_lines(earlier)[:, :, lines, stat]
        np.add.at(before, same[_starters(earlier)[:, :, lines]], _with_starts(done))
    so_far, before = so_far.cumsum(axis=0)[day[rows], who[rows]], before[who[rows]]
    turns, times = np.unique(real[..., Stat.PA], return_counts=True)
    seen, league = real[rows, ..., stat], real[..., stat].mean()
    for shrink in _SHRINKS:
        for carried in _CARRIED:
            total, starts = np.moveaxis(so_far + carried * before, -1, 0)
            rate = (total + shrink * league) / (starts + shrink) / real[..., Stat.PA].mean()
            yield -np.log(binom.pmf(seen[..., None], turns, rate[..., None]) @ times / times.sum())


def _with_starts(numbers: Ints) -> Ints:
    return np.stack([numbers, np.ones_like(numbers)], axis=-1)


def _log_loss(chances: Floats, seen: Ints, least: float) -> Floats:
    """A number that no simulated game reached is given the `least` chance."""
    own = np.take_along_axis(chances, seen[..., None].clip(max=_NUMBERS[-1]), -1)[..., 0]
    return np.asarray(-np.log(np.maximum(own, least)))
