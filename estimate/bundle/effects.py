"""Separating a season's batters, pitchers, parks, platoon and times through the order.

The odds of each outcome of a plate appearance are the league's times one factor for each of those.
The factors are fitted together, each in turn scaled until its plate appearances add up to what
happened, so that a park is not credited with its team's sluggers nor the third time through the
order with the good pitchers who get that far.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from baseout.data.plays.rows import home_bats
from baseout.data.retrosheet.season import Season
from baseout.estimate.bundle.hooks import STAGES, pitching_stages
from baseout.exact.groups import sums_by
from baseout.model.arrays import Floats, Ints
from baseout.model.events import Event
from baseout.model.players import BATS, PA_RESULT_GROUPS, PA_RESULTS, THROWS, as_shares
from baseout.model.staff import BULLPEN

_HANDS = (len(BATS) + 1, len(THROWS) + 1)
_KEPT = ("event", "date", "balls", "sacrifice", "source_id")
_ROUNDS = 8
# Enough to keep a factor finite for a player with a handful of plate appearances, and no more.
_PRIOR_PA = 20
_LEAST_SHARE = 1e-5  # for an outcome that a few games never had

PA_RESULT_OF_EVENT = np.full(len(Event), -1)
for _outcome, _events in enumerate(PA_RESULT_GROUPS):
    PA_RESULT_OF_EVENT[list(_events)] = _outcome


@dataclass(frozen=True, eq=False)
class FittedFactors:
    """One season's factors. The last axis of each array is the outcome.

    `platoon` and `stage` are as in `Effects`. `parks` has the counts that each park would have had
    with average players in it. `met_by_batter` and `met_by_pitcher` are, for each plate appearance,
    the factor that the opponent and the platoon put on that player's line.
    """

    platoon: Floats
    stage: Floats
    parks: pd.DataFrame
    met_by_batter: Floats
    met_by_pitcher: Floats


def plate_appearances(season: Season) -> pd.DataFrame:
    """The plays that end a plate appearance, with `outcome`, `stage`, teams and hands."""
    plays = season.plays
    outcome = PA_RESULT_OF_EVENT[plays.event.cat.codes]
    home = home_bats(plays)
    away_team, home_team = plays.away_team.astype(str), plays.home_team.astype(str)
    frame = plays[["game", "inning", "half", "batter", "pitcher", *_KEPT]].assign(
        outcome=outcome,
        home_fields=~home,
        batting=home_team.where(home, away_team),
        fielding=away_team.where(home, home_team),
        park=plays.park.astype(object).fillna(home_team),
    )[(outcome >= 0) & plays.batter.notna() & plays.pitcher.notna()]
    hands = season.rosters.drop_duplicates("player").set_index("player")
    return frame.assign(
        stage=pitching_stages(frame),
        bats=_hand_codes(frame.batter, hands.bats, BATS),
        throws=_hand_codes(frame.pitcher, hands.throws, THROWS),
    ).reset_index(drop=True)


def fit_factors(appearances: pd.DataFrame) -> FittedFactors:
    """Fit the factors to the frame of `plate_appearances`."""
    happened = np.eye(len(PA_RESULTS))[appearances.outcome]
    league, stage = np.maximum(happened.mean(axis=0), _LEAST_SHARE), appearances.stage.to_numpy()
    park, parks = pd.factorize(appearances.park)
    pitcher = pd.factorize(appearances.pitcher)[0]
    levels = {
        "batter": pd.factorize(appearances.batter)[0],
        "pitcher": pitcher * 2 + (stage == BULLPEN),  # as two pitchers if he has both roles
        "park": park,
        "platoon": np.ravel_multi_index((appearances.bats, appearances.throws), _HANDS),
        "stage": stage,
    }
    sizes = {"pitcher": 2 * (pitcher.max() + 1), "platoon": _HANDS[0] * _HANDS[1], "stage": STAGES}
    adders = {name: sums_by(level, sizes.get(name, 0)) for name, level in levels.items()}
    seen = {name: add(happened) for name, add in adders.items()}
    factors = {name: np.ones_like(counts) for name, counts in seen.items()}

    odds, prior = np.tile(league, (len(happened), 1)), _PRIOR_PA * league + 1e-9
    for _ in range(_ROUNDS):
        for name, level in levels.items():
            old = factors[name]
            new = (seen[name] + prior) / (adders[name](as_shares(odds)) / old + prior)
            factors[name] = _centred(name, new, seen[name].sum(axis=1))
            odds *= (factors[name] / old)[level]

    def met(*names: str) -> Floats:
        shares = as_shares(league * np.prod([factors[n][levels[n]] for n in names], axis=0))
        ratio: Floats = shares / shares.mean(axis=0)
        return ratio

    stages = factors["stage"]
    expected = adders["pitcher"](as_shares(odds / factors["pitcher"][levels["pitcher"]]))
    stages[BULLPEN] = _relief_effect(seen["pitcher"], expected)
    neutral = as_shares(league * factors["park"]) * seen["park"].sum(axis=1, keepdims=True)
    return FittedFactors(
        factors["platoon"].reshape(*_HANDS, -1),
        stages,
        pd.DataFrame(neutral, parks),
        met("pitcher", "stage", "platoon"),
        met("batter", "platoon"),
    )


def _hand_codes(players: "pd.Series[str]", hands: "pd.Series[str]", known: tuple[str, ...]) -> Ints:
    codes = pd.Index(known).get_indexer(pd.Index(hands.reindex(players.cat.categories)))
    return np.where(codes < 0, len(known), codes)[players.cat.codes]


def _centred(name: str, factors: Floats, pa: Floats) -> Floats:
    """Factors [level, outcome] scaled to average 1, which leaves the overall level to players."""
    pa = pa + 1e-9
    if name == "stage":
        factors /= np.average(factors[BULLPEN + 1 :], axis=0, weights=pa[BULLPEN + 1 :])
        factors[BULLPEN] = 1.0
    elif name == "park":
        factors /= np.average(factors, axis=0, weights=pa)
    elif name == "platoon":
        grid, weights = factors.reshape(*_HANDS, -1), pa.reshape(*_HANDS, 1)[:-1, :-1]
        grid[-1] = grid[:, -1] = 1.0
        known = grid[:-1, :-1]
        for axis in (0, 1, 0, 1):
            known /= (known * weights).sum(axis, keepdims=True) / weights.sum(axis, keepdims=True)
    return factors


def _relief_effect(seen: Floats, expected: Floats) -> Floats:
    """The Mantel-Haenszel ratio of relief to starts among pitchers who did both: [outcome]."""
    both = np.maximum(expected[::2] + expected[1::2], 1e-12)
    relief, starts = seen[1::2] * expected[::2] / both, seen[::2] * expected[1::2] / both
    ratio: Floats = (relief.sum(axis=0) + 1) / (starts.sum(axis=0) + 1)
    return ratio
