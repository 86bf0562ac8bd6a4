"""The sampling error in the difference between two options, by the delta method.

Three samples enter: the attempts behind each gamble's outcomes and rate; the league's plays from
this state and those that follow; and the batter's record, if only one of the options lets him
hit. Later innings are common to both options, so their errors all but cancel and are left out.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baseout.estimate.resampling import shrunk_covariance
from baseout.exact.half_inning.one_batter import fundamental_matrix
from baseout.model.arrays import Floats
from baseout.model.league import League
from baseout.model.options import STEALS, SWING_AWAY, Option
from baseout.model.players import Batter
from baseout.model.states import LIVE, MOVE_RUNS, STATES
from baseout.strategy.decisions.samples import transition_counts

# A difference within this many standard errors could be of either sign, at 95% confidence.
TOSS_UP_ERRORS = 1.96
# The approximate weight of the prior in a batter's shrunk line, in plate appearances.
_PRIOR_PA = 300
_STILL_HITS = (SWING_AWAY, *STEALS)


@dataclass(frozen=True, eq=False)
class LeagueErrors:
    """A league's `expected` runs [state], and what is needed to propagate their sampling error.

    `visits` [from state, state] is the fundamental matrix. `covariance` [state, state] is that of
    the errors in the mean run value of one play from each state.
    """

    expected: Floats
    visits: Floats
    covariance: Floats

    def shared(
        self, state: int, swing: Option, batter: Batter | None, one: Option, other: Option
    ) -> float:
        """The variance of `one` less `other` that comes from the league's and the batter's samples.

        It is given as a multiple of the variance of one swing's value, so that it holds for any
        score and objective. It is NaN if a success rate is unknown.
        """
        if one.moves is None or other.moves is None:
            return np.nan
        plays = (one.moves - other.moves)[:, :LIVE].sum(axis=0) @ self.visits
        plays[state] += (one is swing) - (other is swing)
        in_runs = _variance(swing.success.moves, MOVE_RUNS[:, state] + self.expected)
        multiple = max(float(plays @ self.covariance @ plays), 0.0) / in_runs if in_runs else 0.0
        if batter is not None and (one.name in _STILL_HITS) != (other.name in _STILL_HITS):
            multiple += record_variance(batter)
        return multiple


def record_variance(batter: Batter) -> float:
    """The sampling variance of a batter's mean value, as a multiple of that of one swing."""
    return 1 / (batter.line.pa + _PRIOR_PA)


@lru_cache(maxsize=16)
def league_errors(league: League) -> LeagueErrors:
    table, plays = league.table, league.table.transitions
    visits = fundamental_matrix(table.moves)
    expected = np.zeros(STATES)
    expected[:LIVE] = visits @ plays.state_sums(table.probability * plays.runs)
    run_values = plays.runs + expected[plays.after] - expected[plays.state]
    return LeagueErrors(expected, visits, _covariance(league, run_values))


def _covariance(league: League, run_values: Floats) -> Floats:
    """The sampling covariance of each state's mean of `run_values` [transition]: [state, state]."""
    table, plays = league.table, league.table.transitions
    if league.shrink and league.sample is not None:
        return shrunk_covariance(league, run_values)
    # A table that was built from a batting line varies with the line, in all states at once.
    from_line = league.sample is None or league.amateur
    counted = plays.event if from_line else np.arange(len(plays))
    counts = np.bincount(counted, transition_counts(league))
    influence = np.zeros((LIVE, len(counts)))
    np.add.at(influence, (plays.state, counted), table.probability * run_values)
    return influence / np.where(counts > 0, counts, 1) @ influence.T


class DecisionErrors:
    """The errors in one decision, whose moves have `values` [kind, next state].

    `shared` is `LeagueErrors.shared` for two of its options.
    """

    def __init__(
        self, shared: Callable[[Option, Option], float], swing: Option, values: Floats
    ) -> None:
        self._shared, self._values = shared, values
        self._of_a_swing = _variance(swing.success.moves, values)
        self._of_attempts: dict[str, float] = {}

    def between(self, one: Option, other: Option, tried: Sequence[float]) -> float:
        """The standard error of the difference between two options, or NaN if a rate is unknown.

        `tried` is the chance that each departs from swinging away. A gamble's own attempts matter
        only as often as it comes to a bunt or a throw.
        """
        variance = max(tried) ** 2 * self._shared(one, other) * self._of_a_swing
        for option, share in zip((one, other), tried, strict=True):
            if option.name not in self._of_attempts:
                self._of_attempts[option.name] = _attempts_variance(option, self._values)
            variance += share**2 * self._of_attempts[option.name]
        return math.sqrt(variance)


def _attempts_variance(option: Option, values: Floats) -> float:
    """The variance of a gamble's value, from the sample of its own attempts."""
    success, failure, rate = option.success, option.failure, option.success_rate
    if failure is None or rate is None:
        return 0.0
    variance = rate * _variance(success.moves, values)
    variance += (1 - rate) * _variance(failure.moves, values)
    if not option.rate_given:
        stake = float(np.vdot(success.moves - failure.moves, values))
        # Half a success and half a failure keep a rate of 0 or 1 from seeming certain.
        smoothed = (rate * option.attempts + 0.5) / (option.attempts + 1)
        variance += smoothed * (1 - smoothed) * stake**2
    return variance / option.attempts


def _variance(chances: Floats, values: Floats) -> float:
    return float(np.vdot(chances, (values - np.vdot(chances, values)) ** 2))
