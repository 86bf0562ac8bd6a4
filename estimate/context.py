"""The observed context: the home edge, and how a game's parts differ from one another.

For each side and `Phase`, a group of plays has a weight: how often it happened there, over how
often the season's one table would have made it happen from the same base-out states. A table
takes on the context by scaling its plays by these weights, so it need not be the table that they
were measured on.

One season holds too few late innings to measure them, so earlier seasons count too, with fading
weights. Later seasons do not, which keeps forecasts clean, unless an added season has none before
it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import lru_cache

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.seasons import (
    bundled_seasons,
    context_plays,
    latest_season,
    lending_seasons,
    name_seasons,
    seasons,
    stored_season,
)
from baseout.estimate.reweight import require_events
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.errors import BaseoutError
from baseout.model.events import Event, Tactic
from baseout.model.game_spec import Phase
from baseout.model.league import League
from baseout.model.play_groups import PlayGroups, WeightedRows
from baseout.model.table import PickedTables, Table, Transitions

# The set-up inning, which is the last `Phase`, is measured together with the middle ones.
FITTED_PHASES = int(Phase.SETUP)
_FITTED_AS = np.array([*range(FITTED_PHASES), Phase.MIDDLE])
_IS_LAST = np.isin(list(Phase), [Phase.LAST, Phase.LAST_CLOSE])
# Forecasts of the next season hardly change for a fade of 0.7 to 0.9 or a prior of 5 to 100.
FADE = 0.8
PRIOR_PLAYS = 50

_EVENT_GROUPS = (
    (Event.STRIKEOUT,),
    (Event.WALK, Event.HIT_BATTER, Event.INTERFERENCE),
    (Event.INTENTIONAL_WALK,),
    (Event.SINGLE,),
    (Event.DOUBLE, Event.TRIPLE),
    (Event.HOME_RUN,),
    (Event.ERROR,),
    (Event.OUT_IN_PLAY, Event.FIELDERS_CHOICE),
    (Event.STEAL,),
    (Event.CAUGHT_STEALING, Event.PICKOFF),
    (Event.INDIFFERENCE,),
)
_OTHER, _BUNT = len(_EVENT_GROUPS), len(_EVENT_GROUPS) + 1
GROUPS = _BUNT + 1
_GROUP_OF_EVENT = np.array(
    [next((k for k, group in enumerate(_EVENT_GROUPS) if e in group), _OTHER) for e in Event]
)
# The groups that a pitcher's line speaks for. The rest are the managers' and the runners' choices.
_PITCHED = np.isin(
    np.arange(GROUPS), np.delete(_GROUP_OF_EVENT[: Event.STEAL], Event.INTENTIONAL_WALK)
)


class Covariates(IntFlag):
    """What a side's tables already vary by, whose effect the context must not add again.

    The first inning scores most partly because the top of the order bats in it, and the last
    scores least partly because relievers pitch in it.
    """

    LINEUP = 1
    PITCHERS = 2


@dataclass(frozen=True, eq=False)
class Context:
    """`weights` has the axes [covariates, side, phase, group]."""

    weights: Floats
    seasons: Sequence[int]
    shrunk_toward: str

    def __str__(self) -> str:
        others = self.shrunk_toward and f", shrunk toward {self.shrunk_toward} seasons"
        years = name_seasons(self.seasons)
        return f"observed (home edge and inning effects of MLB {years}{others})"

    def apply(self, tables: Table, side: int, rated: Bools | bool = False) -> Table:
        """A side's tables [phase, stage, slot] in each phase. One phase may stand for all.

        `rated` [stage] is as for `in_phase`.
        """
        picked = PickedTables.of(tables if len(tables.shape) == 3 else tables[None], 2)
        source, sizes = picked.source, (picked.source.shape[0], FITTED_PHASES, 2)
        cells = np.ravel_multi_index((picked.rows, _FITTED_AS[:, None], np.asarray(rated)), sizes)
        different, place = np.unique(cells, return_inverse=True)
        row, phase, own = np.unravel_index(different, sizes)
        covariates = covariates_of(picked)
        made = self.in_phase(source, covariates, side, phase[:, None], own[:, None] > 0, row)
        return PickedTables(made, place.reshape(cells.shape))

    def in_phase(
        self,
        tables: Table,
        covariates: Ints | int,
        side: int,
        phase: Ints,
        rated: Bools,
        rows: Ints | None = None,
    ) -> Table:
        """Each table in one phase, and `rated` if it is against relievers with lines of their own.

        Batters do worse in a close last inning because closers pitch it, and better in any other
        because mop-up men do. Their lines already say so, and therefore batters hit against them as
        in the middle innings. The arrays broadcast to the tables, which are `tables[rows]` if
        those are given.
        """
        require_events(tables)
        own_line = (rated & _IS_LAST[phase])[..., None] & _PITCHED
        middle, weights = (self.weights[covariates, side, p] for p in (Phase.MIDDLE, phase))
        weights = np.where(own_line, middle, weights)
        rows = np.arange(tables.shape[0]) if rows is None else rows
        return WeightedRows(_grouped(tables.transitions), tables, rows, weights)


def has_context(league: League) -> bool:
    """Whether `observed_context` applies to a league."""
    return league.table.has_events and not league.amateur


def observed_context(league: League) -> Context:
    """The context of a league's seasons, or of the nearest season in the store."""
    if not has_context(league):
        cause = "an amateur league" if league.amateur else "a matrix or a counts file"
        raise BaseoutError(
            f"the observed context weights major-league events, so it cannot apply to {cause}; "
            "use the neutral context"
        )
    return _context_of(*map(stored_season, league.seasons or (latest_season(),) * 2))


@store_cache(8)
def _context_of(first: int, last: int) -> Context:
    own = [year for year in seasons() if first <= year <= last]
    lenders = lending_seasons(first)
    later = [year for year in lenders if year > last]
    others = later or sorted(year for year in {*bundled_seasons(), *lenders} if year < first)
    share = np.append(FADE ** np.arange(len(others), 0, -1), np.ones(len(own)))
    observed, expected = (np.tensordot(share, a, 1) for a in context_plays([*others, *own]))
    toward = "later" if later else "earlier" if others else ""
    weights = _shrunk_ratios(observed, expected)
    # Relievers give more intentional walks because they pitch late, which no table of theirs says.
    walked, lineup = (
        _GROUP_OF_EVENT[Event.INTENTIONAL_WALK],
        np.arange(len(weights)) & Covariates.LINEUP,
    )
    weights[..., walked] = weights[lineup, ..., walked]
    return Context(weights[:, :, _FITTED_AS], own, toward)


def play_groups(plays: Transitions) -> Ints:
    """The group of each play. A bunt is in the group of bunts, whatever came of it."""
    return np.where(plays.tactic == Tactic.BUNT, _BUNT, _GROUP_OF_EVENT[plays.event])


@lru_cache(maxsize=8)
def _grouped(plays: Transitions) -> PlayGroups:
    return PlayGroups(plays, play_groups(plays), GROUPS)


def _shrunk_ratios(observed: Floats, expected: Floats) -> Floats:
    """Extra innings are shrunk toward the last scheduled one, and the rest toward no effect."""
    ratios = (observed + PRIOR_PLAYS) / (expected + PRIOR_PLAYS)
    last, extra = [Phase.LAST, Phase.LAST_CLOSE], [Phase.EXTRA, Phase.EXTRA_CLOSE]
    prior = PRIOR_PLAYS * ratios[..., last, :]
    ratios[..., extra, :] = (observed[:, extra] + prior) / (expected[..., extra, :] + PRIOR_PLAYS)
    return ratios


def covariates_of(tables: Table) -> Covariates:
    """Identical slots do not count as a lineup, so that they play as a single table does."""
    slots = tables[(-1,) * (len(tables.shape) - 1)].probability
    alike = all(np.abs(slot - slots[0]).max() <= 1e-9 for slot in slots[1:])
    return Covariates(
        Covariates.LINEUP * (not alike) + Covariates.PITCHERS * (tables.shape[-2] > 1)
    )
