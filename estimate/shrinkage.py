"""Players' rates, shrunk toward their league outcome by outcome.

An outcome's *strength* is the plate appearances at the league's rate that are added to a line.
It is small where players really differ, as in strikeouts, and large where most of the spread
between them is luck, as in doubles.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.players import Kind, season_effects
from baseout.data.store.seasons import last_season
from baseout.estimate.reweight import played_shares, require_events
from baseout.model.arrays import Floats
from baseout.model.league import League
from baseout.model.names import first_few
from baseout.model.players import (
    COUNTED_IN,
    PA_RESULT_GROUPS,
    PA_RESULTS,
    Batter,
    Line,
    Pitcher,
    Player,
    PlayerT,
    Prior,
    as_shares,
    counts_of,
)
from baseout.model.table import Table

_LEAST_STRENGTH, _MOST_STRENGTH = 5.0, 1e5
# Before a roster is seen, its spread is taken to be about three times the major leagues', give or
# take a factor of e. Amateurs differ in doubles and errors too, which major leaguers hardly do.
_AMATEUR_SPREAD, _MOST_EXPECTED_STRENGTH = 3.0, 1000.0
# Assumed: a line of a swing or two, all against one pitcher, deserves less than its face value.
# One of n plate appearances counts as n / (n + 2) of itself or, if that is less, as n / 10.
# That keeps one home run in one swing within a tenth of the team's average runs.
_DOUBTED_PA, _SHORT_LINE = 2.0, 10.0

_ALL_OUTS = [PA_RESULTS.index(name) for name in ("outs", "strikeouts", "errors")]
# [outcome, outcome]: 1 where the first is counted in the second when it is not recorded apart.
_PARENT = np.eye(len(PA_RESULTS))[
    [PA_RESULTS.index(COUNTED_IN.get(name, name)) for name in PA_RESULTS]
]
_MOST_NAMED = 24
_HOW_RATED = (
    "shrunk toward their league, by outcome",
    "taken as given",
    "projected from their three earlier seasons",
)


def league_shares(league: League) -> Floats:
    """The league's line as its table plays out: [outcome]."""
    return _table_shares(league.table)


def player_shares(league: League, players: Sequence[Player], neutral: bool = False) -> Floats:
    """Each player's shrunk rates: [player, outcome].

    They are `neutral` if the parks and opponents that he met are taken out. Under the basic
    advancement they are folded into its six totals.
    """
    average = league_shares(league)
    counts = table_counts(league, players)
    if neutral:
        conditions = [player.conditions or (1.0,) * len(PA_RESULTS) for player in players]
        counts = neutralised(counts, np.array(conditions))
    strength, toward = np.zeros_like(counts), average + np.zeros_like(counts)
    batted = counts.sum(axis=1).tolist()
    for row, player in enumerate(players):
        if not (player.regressed and batted[row]):
            prior = player.prior or _default_prior(last_season(league), isinstance(player, Pitcher))
            strength[row], toward[row] = prior.strength, prior.shares or average
    if league.basic:
        counts, toward = _as_six_totals(counts), _as_six_totals(toward)
    return shrink(counts, toward, strength)


def table_counts(league: League, players: Sequence[Player]) -> Floats:
    """[player, outcome], with outcomes that a line omits filled in from the league."""
    counts = recorded_counts(players, league_shares(league))
    for row, player in enumerate(players):
        if (scale := _outs_scale(league, player.line)) != 1:
            counts[row, _ALL_OUTS] *= scale
    return counts


def shrink(counts: Floats, toward: Floats, strength: Floats) -> Floats:
    """Shares [..., outcome] after `strength` plate appearances at `toward` are added."""
    pa = counts.sum(axis=-1, keepdims=True)
    return as_shares((counts + strength * toward) / (pa + strength))


def neutralised(counts: Floats, factors: Floats) -> Floats:
    """Counts [..., outcome] with their odds divided by `factors`, and their sum kept."""
    odds = counts / factors
    total = np.maximum(odds.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
    neutral: Floats = odds * (counts.sum(axis=-1, keepdims=True) / total)
    return neutral


def recorded_counts(players: Sequence[Player], average: Floats) -> Floats:
    """[player, outcome], with what a line does not record apart split as in `average`."""
    counts = counts_of(players)
    if not (missing := np.isnan(counts)).any():
        return counts
    pooled = missing | (missing @ _PARENT > 0)
    whole = (pooled * average) @ _PARENT @ _PARENT.T
    part = np.divide(
        average, whole, out=np.tile(_PARENT.diagonal(), (len(counts), 1)), where=whole > 0
    )
    return np.where(pooled, part * (np.nan_to_num(counts) @ _PARENT.T), counts)


def shrinkage_of(league: League, players: Sequence[Player], dated: bool = False) -> str:
    """What was done to the league and to these players, who may be `dated`, for `About`."""
    if not players:
        return league.shrinkage
    kinds = {2 if player.projected else int(player.regressed) for player in players}
    text = "players' rates " + " or ".join(_HOW_RATED[kind] for kind in sorted(kinds))
    if (dated or league.date) and 2 in kinds:
        text += " and from any games of the season so far"
    if new := list(dict.fromkeys(player.name for player in players if player.newcomer)):
        text += f"; a rookie's line for {first_few(new, _MOST_NAMED)}, with no recent record"
    return text if league.shrinkage == "none" else f"{league.shrinkage}; {text}"


def spread(counts: Floats) -> Floats:
    """The intraclass correlation of lines [line, outcome]: the share of each outcome's variance
    that lies between players. This method-of-moments estimate may be negative.
    """
    counts = counts[counts.any(axis=1)]
    pa = counts.sum(axis=1, keepdims=True)
    mean = counts.sum(axis=0) / pa.sum()
    scatter = ((counts - pa * mean) ** 2 / pa).sum(axis=0) / np.maximum(mean * (1 - mean), 1e-12)
    scale = pa.sum() - (pa**2).sum() / pa.sum() - (len(pa) - 1)
    between: Floats = (scatter - (len(pa) - 1)) / max(scale, 1.0)
    return between


def strength_of(between: Floats) -> Floats:
    """The strength that a `spread` implies."""
    return np.maximum(1 / np.maximum(between, 1 / _MOST_STRENGTH) - 1, _LEAST_STRENGTH)


def among_peers(
    players: Sequence[PlayerT], peers: Sequence[Player], average: Floats
) -> tuple[PlayerT, ...]:
    """Amateurs, to be shrunk toward `average` by an amount estimated from their peers' spread.

    They differ far more than major-leaguers do. A player who has a prior already keeps it.
    """
    effects = season_effects()
    major = np.minimum(effects.strength[Kind.BATTER], _MOST_EXPECTED_STRENGTH)
    strength = _peers_strength(recorded_counts(peers, average), major)
    runners = np.array([(p.steals, p.caught) for p in peers if isinstance(p, Batter)], float)
    attempts = None
    if runners.any():
        attempts = float(_peers_strength(runners, np.full(2, effects.steal_strength))[0])

    def prior(player: Player) -> Prior:
        pa = max(player.line.pa, 1.0)
        own = strength * (max(pa + _DOUBTED_PA, _SHORT_LINE) / pa)
        return Prior(tuple(own.tolist()), tuple(average.tolist()), attempts)

    return tuple(replace(player, prior=player.prior or prior(player)) for player in players)


def _peers_strength(counts: Floats, major: Floats) -> Floats:
    """Each outcome's strength, from the posterior mean of its spread among lines [line, outcome].

    The likelihood is beta-binomial, in which a line says as much about the spread as its size
    allows, and one of a single plate appearance says nothing.
    """
    from scipy.special import betaln, softmax

    pa = counts.sum(axis=1, keepdims=True)
    mean = (counts.sum(axis=0) / pa.sum()).clip(1e-9, 1 - 1e-9)
    deviations = np.linspace(-4, 3, 22)[:, None]
    strengths = major / _AMATEUR_SPREAD * np.exp(deviations)
    likelihood = [
        (betaln(counts + a, pa - counts + b) - betaln(a, b)).sum(axis=0)
        for a, b in zip(strengths * mean, strengths * (1 - mean), strict=True)
    ]
    posterior = softmax(likelihood - deviations**2 / 2, axis=0)
    return strength_of((posterior / (1 + strengths)).sum(axis=0))


@lru_cache(maxsize=16)
def _table_shares(table: Table) -> Floats:
    require_events(table)
    shares = played_shares(table, PA_RESULT_GROUPS)
    shares.flags.writeable = False
    return shares


@store_cache(128)
def _default_prior(season: int, pitching: bool) -> Prior:
    strength = season_effects(season).strength[Kind.PITCHER if pitching else Kind.BATTER]
    return Prior(tuple(strength.tolist()))


def _outs_scale(league: League, line: Line) -> float:
    """A table's outs include sacrifices, except under the basic advancement, which has none."""
    if line.sacrifices is None:
        totals = None if league.basic else league.totals
        return 1 + totals.sacrifices / totals.outs if totals and totals.outs else 1.0
    if not (league.basic and line.sacrifices):
        return 1.0
    return max(1 - line.sacrifices / (line.outs + (line.strikeouts or 0) + (line.errors or 0)), 0.0)


def _as_six_totals(counts: Floats) -> Floats:
    folded = _PARENT.copy()
    for hit in map(PA_RESULTS.index, ("doubles", "triples")):
        folded[hit] = np.eye(len(PA_RESULTS))[hit]
    return counts @ folded
