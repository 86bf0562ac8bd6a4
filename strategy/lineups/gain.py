"""What the best batting order gains over a team's own, and how far that can be trusted.

The best order is picked on the same lines that rate it, so part of its gain is their luck. To
measure that part, each batter's plate appearances are drawn again from his own line, an order is
picked on the new lines, and it is rated on the real ones.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from baseout.exact.groups import groups
from baseout.exact.lineups.rating import OrderRater
from baseout.exact.win import win_probability
from baseout.model.arrays import Ints
from baseout.model.checks import whole_number
from baseout.model.game_spec import GameSpec, Offense
from baseout.model.league import League
from baseout.model.players import PA_RESULTS, Batter
from baseout.model.progress import with_progress
from baseout.sim.split import in_order
from baseout.strategy.lineups.problem import LineupProblem
from baseout.strategy.lineups.search import Search

RESAMPLES = 100
_MOST_GAMES = 10_000
_SEASON_GAMES, _AMATEUR_SEASON_GAMES = 162, 20
_NO_GAIN = 1e-9


@dataclass(frozen=True)
class Gain:
    """What the best order gains over the given one.

    Attributes
    ----------
    runs_per_game : float
        The gain in runs. It is negative if the given order is ahead by breaking the limits.
    wins : float
        The gain in wins over `season_games`.
    season_games : int
        The length of the season, or by default 1 against a named pitcher.
    surviving : float
        The mean gain in runs a game of orders picked on resampled lines and rated on the real ones.
    """

    runs_per_game: float
    wins: float
    season_games: int
    surviving: float

    def __str__(self) -> str:
        gain, games = self.runs_per_game, self.season_games
        if abs(gain) < _NO_GAIN:
            return "The given order is as good as the best."
        text = (
            f"Gain over the given order: {gain:+.3f} runs a game, or {gain * games:+.1f} runs and "
            f"{self.wins:+.2f} wins in {games} games."
        )
        if games == 1:
            chance = f"{100 * self.wins:+.2f} points of win chance"
            text = f"Gain over the given order: {gain:+.3f} runs and {chance} in this one game."
        if gain < 0:
            return f"{text}\nThe given order is ahead because it breaks the limits."
        kept = f"{self.surviving:+.3f} runs a game"
        if self.surviving <= 0:
            return f"{text}\nNone of it survives resampling the players' lines ({kept})."
        share = self.surviving / gain
        return f"{text}\nOf that, {kept} ({share:.0%}) survives resampling the players' lines."


def season_length(problem: LineupProblem, games: int | None = None) -> int:
    """The games to count a gain over. An order against one pitcher is for one game."""
    usual = _AMATEUR_SEASON_GAMES if problem.team.amateur else _SEASON_GAMES
    usual = 1 if problem.against else usual
    return whole_number("season_games", usual if games is None else games, 1, _MOST_GAMES)


def gain_of(problem: LineupProblem, best: Ints, opponent: League | None, games: int) -> Gain:
    """The gain over the team's own order, without the slow part: `surviving` is NaN."""
    own = np.arange(len(best))
    wins = _win_chance(problem, best, opponent) - _win_chance(problem, own, opponent)
    return Gain(problem.runs(best) - problem.runs(own), wins * games, games, math.nan)


def _win_chance(problem: LineupProblem, order: Ints, opponent: League | None) -> float:
    """The mean of a game away and one at home, with a tie as half a win."""
    league = problem.league
    other = opponent or (league if league.amateur else problem.team.league or league)
    sides = Offense.of(problem.tables_for(order)[order]), Offense.of(other.table)
    away = win_probability(GameSpec(problem.rules, sides))
    home = win_probability(GameSpec(problem.rules, (sides[1], sides[0])))
    return (away.away_win + home.home_win + (away.tie + home.tie) / 2) / 2


def surviving_gain(
    problem: LineupProblem, resamples: int = RESAMPLES, threads: int | None = None, seed: int = 0
) -> float:
    """`Gain.surviving`. For each resample, the order is found by climbing from the given one."""
    given = np.arange(len(problem.team.lineup))
    roster = np.array([*given, *(batter for batter in problem.candidates if batter not in given)])

    def picked(rng: np.random.Generator) -> Ints:
        tables = problem.tables_of([_resampled(batter, rng) for batter in problem.batters])
        rater = OrderRater(tables.moves, problem.rules)
        return Search(rater, roster, problem.limits, threads=1).climb()[: len(given)]

    orders = in_order(picked, np.random.default_rng(seed).spawn(resamples), threads=threads)
    rated = np.array([given, *with_progress(orders, resamples, "resampled lineups")])
    runs = np.empty(len(rated))
    for chosen, rows in groups(*np.sort(rated, axis=1).T):
        runs[rows] = problem.rater_for(np.array(chosen)).rotations(rated[rows])[:, 0]
    return float(runs[1:].mean() - runs[0])


def _resampled(batter: Batter, rng: np.random.Generator) -> Batter:
    """The batter with as many plate appearances drawn at random from his own."""
    line = batter.line
    if not (draws := round(line.pa)):
        return batter
    counts = rng.multinomial(draws, np.nan_to_num(line.counts) / line.pa) * (line.pa / draws)
    drawn = zip(PA_RESULTS, counts.tolist(), strict=True)
    recorded = {name: count for name, count in drawn if getattr(line, name) is not None}
    if line.sacrifices:
        recorded["sacrifices"] = recorded["outs"] * (line.sacrifices / line.outs)
    return replace(batter, line=replace(line, **recorded))
