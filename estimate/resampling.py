"""Sampling error: the tables that a league's plays could as well have come from.

Given its state, each play is an independent draw, so each state's chances vary by a Dirichlet
distribution as concentrated as that state has plays. A league that is only a batting line varies
by the line. Neither covers what a chain leaves out, such as the differences among batters.

For a smoothed season the errors come from the delta method, with the earlier seasons' sample taken
as that of their rarest state at most, which errs on the wide side. A fitted slice is shrunk again
in each draw.
"""

import numpy as np

from baseout.estimate.reweight import played_shares, reweight
from baseout.estimate.smoothing import TILT_PLAYS, play_types, play_values
from baseout.exact.half_inning.one_batter import fundamental_matrix
from baseout.model.arrays import Floats
from baseout.model.basic import TOTAL_EVENTS
from baseout.model.errors import BaseoutError
from baseout.model.league import League
from baseout.model.states import LIVE
from baseout.model.table import Table


def resampled_tables(league: League, draws: int, seed: int = 0) -> Table:
    """Tables [draw] that vary about the league's by its sampling error."""
    random, table = np.random.default_rng(seed), league.table
    if league.sample is not None:
        own = league.sample[table.transitions.state] * table.probability
        counts = random.gamma(own, size=(draws, len(own)))
        if league.shrink:
            counts += random.gamma(league.shrink * _tilted(table, own, counts).probability)
        return Table.proportional(table.transitions, counts)
    if league.totals is None:
        raise BaseoutError(f"there is no sample behind {league.source}, so no sampling error")
    groups = list(TOTAL_EVENTS.values())
    line = played_shares(table, groups) * sum(league.totals.counts)
    return reweight(table, groups, random.gamma(line, size=(draws, len(line))))


def shrunk_covariance(league: League, surprise: Floats) -> Floats:
    """How each state's mean of `surprise` varies over `resampled_tables`: [state, state].

    This is the delta method for a shrunk league. `surprise` [transition] averages 0 in each state.
    """
    plays, chance, sample = league.table.transitions, league.table.probability, league.sample
    assert sample is not None
    own, types = sample[plays.state] * chance, play_types(plays)
    direct = np.eye(LIVE)[:, plays.state] * surprise / (sample + league.shrink)[:, None]
    imagined = league.shrink * chance
    # One more play of a type also tilts the imagined plays of every state toward that type.
    by_type = np.array([np.bincount(types, row) for row in direct * imagined])
    influence = direct + (by_type / (np.bincount(types, own) + TILT_PLAYS))[:, types]
    return (influence * own) @ influence.T + np.diag(direct**2 @ imagined)


def smoothed_errors(season: League) -> Floats:
    """The standard error of a smoothed season's expected runs from each state.

    Smoothing keeps the runs per inning, and so their whole error. What the shrinkage alone would
    take off that error is added back, to each state as far as it moves with the runs per inning.
    """
    own, counted = _runs_covariance(season), _runs_covariance(season.as_counted())
    errors: Floats = np.sqrt(own.diagonal() + (counted - own)[0, 0] * (own[0] / own[0, 0]) ** 2)
    return errors


def _runs_covariance(league: League) -> Floats:
    surprise = play_values(league.table, league.table.transitions.runs.astype(float))
    visits = fundamental_matrix(league.table.moves)
    covariance: Floats = visits @ shrunk_covariance(league, surprise) @ visits.T
    return covariance


def _tilted(table: Table, own: Floats, counts: Floats) -> Table:
    """The parent's plays in each draw, tilted toward that draw's mix as `shrunk` tilts them."""
    distinct, types = np.unique(play_types(table.transitions), return_inverse=True)
    of_type = np.eye(len(distinct))[types]
    tilt = (counts @ of_type + TILT_PLAYS) / (own @ of_type + TILT_PLAYS)
    return table.scaled(tilt[:, types])
