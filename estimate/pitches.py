"""A league's model of the count, from the pitches of its own seasons or else of the nearest.

Hits and outs on which runners gain a base are types of play of their own, since runners go on 3-2.

A ball can rightly lower the chance to win. With a runner on third and one out, batters put 19% of
2-0 pitches in play and only 8% of 3-0 pitches (1988-2025), so ball three costs a good chance to
swing. Noise shows for a batter to whom the count matters little: up to 0.0004 for Luis Arraez in
2024.

The largest gap from real runs (docs/validation.md) is in 2012-2016, at 0-2 with a runner on first
and nobody out. Nine tenths of it comes after the plate appearance, since later batters did worse
than usual and the model starts each afresh. Up to its end, no state of that span is 2.5 standard
errors off. One season alone has states that were met only a few dozen times, whose standard errors
are unreliable: 2002 has one at 4.7.
"""

from dataclasses import replace

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.pitches import counted_pitches
from baseout.data.store.seasons import (
    bundled_seasons,
    is_whole,
    last_season,
    name_seasons,
    nearest_season,
    seasons,
)
from baseout.estimate.seasons import season
from baseout.model.arrays import Floats
from baseout.model.count import Call
from baseout.model.league import League
from baseout.model.pitch_chain import PitchModel, Shape
from baseout.model.play_types import PLAY_TYPES, POSSIBLE, PlayType
from baseout.model.states import BASES, LIVE, OUTS

# The shortest bundled season has 240,000. A smaller sample is filled up from other seasons.
_ENOUGH_PITCHES = 200_000
# The weights of all states in a group of like states, and of the group in one state. Less foretells
# the next season of 1993-2015 a little better, but noise can then turn a ball against the batter.
GROUP_PRIOR_PITCHES, STATE_PRIOR_PITCHES = 15_000, 5000
_UNSEEN = 1e-3  # pitches, so that a table may have any play although the sample has none
# States are alike if both or neither have two outs, and their bases are of one kind: nobody on,
# first base taken, first base open behind a runner, or nowhere to put the batter.
_GROUP = np.array([0, 1, 2, 1, 2, 1, 2, 3])[np.arange(LIVE) % len(BASES)] * 2 + (OUTS[:LIVE] == 2)


def pitch_model(league: League) -> PitchModel:
    """The model, with a note unless the league is a season that has pitches of its own."""
    last = last_season(league)
    model, own, borrowed = _fitted(
        min(league.seasons[0], last) if league.seasons else last, last, league.amateur
    )
    used = f"MLB {name_seasons((*own, *borrowed))}"
    if league.amateur:
        note = f"the count runs as in {used}, fitted to this league's own walks and strikeouts"
    elif not league.is_season:
        note = f"the count is borrowed from the pitches of {used}, fitted to this model's plays"
    elif own and borrowed:
        note = f"the count borrows the pitches of MLB {name_seasons(borrowed)}, as its own are few"
    elif borrowed:
        note = f"with no pitches of its own, the count is borrowed from {used}, the nearest season"
    elif league.seasons and own[0] > league.seasons[0]:
        note = f"the count is borrowed from the pitches of {used}, as the earlier seasons have none"
    else:
        return model
    return _noted(model, note)


@store_cache(32)
def _noted(model: PitchModel, note: str) -> PitchModel:
    return replace(model, note=note)


@store_cache(32)
def _fitted(
    first: int, last: int, amateur: bool
) -> tuple[PitchModel, tuple[int, ...], tuple[int, ...]]:
    """The model of some seasons, those of them that have pitches, and any that it borrows."""
    found = {year: counted_pitches(year) for year in seasons() if first <= year <= last}
    own = tuple(year for year, counted in found.items() if counted.any())
    total, borrowed = sum(found.values(), 0 * found[last]), []
    # As elsewhere, an added season never changes a bundled one.
    lenders = bundled_seasons() if last in bundled_seasons() else filter(is_whole, seasons())
    for year in sorted(set(lenders) - set(found), key=lambda year: (abs(year - last), year)):
        if total.sum() >= _ENOUGH_PITCHES:
            break
        if (counted := counted_pitches(year)).any():
            total += counted
            borrowed.append(year)
    like = season(nearest_season(last)).table
    shape = _shape(_running_at_any_count(total) if amateur else total)
    return PitchModel(shape, like), own, tuple(borrowed)


def _shape(counted: Floats) -> Shape:
    """Each state's pitches, shrunk toward those of like states, and these toward all states'."""
    pooled = Shape.of(counted.sum(axis=0, keepdims=True) + _UNSEEN * POSSIBLE)

    def shrunk(own: Floats, toward: Shape, pitches: int) -> Shape:
        mix = own.sum(axis=(1, 2))[:, :PLAY_TYPES] + pooled.reach[0, 0]
        return Shape.of(own + pitches * toward.given(mix / mix.sum(axis=1, keepdims=True)))

    alike = np.tensordot(_GROUP[:, None] == _GROUP, counted, 1)
    return shrunk(counted, shrunk(alike, pooled, GROUP_PRIOR_PITCHES), STATE_PRIOR_PITCHES)


def _running_at_any_count(counted: Floats) -> Floats:
    """The pitches, with each call as likely to bring a running play at one count as at another.

    Major leaguers bounce their two-strike pitches on purpose, and run on chosen counts. At an
    amateur league's rates of wild pitches and steals, that would make 0-2 better than 1-2.
    """
    chances = counted[..., PlayType.NO_PLAY].copy()
    chances[:, :, Call.NO_PITCH] = counted.sum(axis=(2, 3))
    chances /= chances.sum(axis=1, keepdims=True).clip(min=1)
    spread, running = counted.copy(), slice(PlayType.STEAL, PlayType.NO_PLAY)
    spread[..., running] = counted[..., running].sum(axis=1, keepdims=True) * chances[..., None]
    return spread
