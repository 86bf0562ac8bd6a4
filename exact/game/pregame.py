"""Final scores from the first pitch, with each side solved alone at each level of its form.

With no mercy rule the sides at given levels are independent until the last scheduled inning, which
compares their scores. A side's level is carried beside its slot, as part of its *leadoff*. So the
mixture over both sides' levels is one pass of matrix products, and not one for each pair of levels.
"""

import numpy as np

from baseout.exact.game.endings import Finals, WholeHalf, ended, play_extras
from baseout.exact.game.pregame_sides import LastHalf, Side
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Floats, Ints
from baseout.model.form import LEVEL_CHANCES, Form
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES

# Chances that are dropped. Together they come to some hundreds of times as much.
_NEGLIGIBLE = 1e-15
_UNSEEN = 1e-4  # the scores that are left out have this share of a negligible chance
ROUGHLY = 1e-10  # for thousands of games at a time, as it takes half as long


def solves_apart(spec: GameSpec) -> bool:
    """Whether `pregame_scores` applies. Its compiled sweep of a starter knows no run cap."""
    innings = spec.schedule.innings
    apart = spec.schedule.first_deciding_inning == innings >= spec.last_starter_inning
    return apart and not (spec.has_starters and spec.rules.run_cap)


def pregame_scores(
    spec: GameSpec, form: Form | None, through: int | None = None, negligible: float = _NEGLIGIBLE
) -> Finals:
    """The scores as the game ends, or after `through`, an inning before the last scheduled."""
    kind = Side
    if spec.has_starters:
        from baseout.exact.game.pregame_starters import SideAgainstStarter

        kind = SideAgainstStarter
    sides, finals = [kind(spec, side, form, negligible) for side in SIDES], Finals(negligible)
    # Each side's chances hold those of its own levels, and this makes them the pair's.
    together = form.chances / np.outer(LEVEL_CHANCES, LEVEL_CHANCES) if form else np.ones((1, 1))
    if through:
        away, home = (side.runs_after(through) for side in sides)
        finals.add(away.T @ together @ home)
        return finals

    def whole_half(side: int, inning: int, close: bool) -> WholeHalf:
        return sides[side].whole_half(inning, close)

    tied = _last_inning(spec, sides[AWAY].last_half(), sides[HOME].last_half(), together, finals)
    play_extras(spec, whole_half, spec.schedule.innings, 0, tied, finals)
    return finals


def _last_inning(
    spec: GameSpec, away: list[LastHalf], home: list[LastHalf], together: Floats, finals: Finals
) -> Floats:
    """Add the games that it ends, and return the ties [score, away leadoff, home leadoff]."""
    away_scores, home_scores = (_scores(own, finals.negligible * _UNSEEN) for own in (away, home))
    (levels, aways_before, aways), (_, homes_before, homes) = (
        own.shape[1:] for own in (away_scores, home_scores)
    )
    # Whether each of a side's half-innings is the one played: [their score, its own before it].
    tops = _chosen(spec, len(away), np.arange(aways_before) - np.arange(homes_before)[:, None])
    lead = np.arange(homes_before) - np.arange(aways)[:, None]
    bottoms = (lead <= 0) * _chosen(spec, len(home), lead)

    # The visitors' chances at the middle of the inning, given the rest: [home level, away, home].
    middle = (tops[:, None] @ away_scores).sum(axis=0).swapaxes(1, 2)
    middle = (together.T @ middle.reshape(levels, -1)).reshape(middle.shape)
    finals.add((middle * home_scores[0].sum(axis=2)[:, None]).sum(axis=0) * (lead > 0))
    needed = (middle * bottoms[:, None]).transpose(2, 0, 1, 3).reshape(aways, -1)
    played = needed @ home_scores.reshape(-1, homes)
    homers = needed @ np.array([own.homers(homes) for own in home]).reshape(needed.shape[1], -1)
    rules = spec.schedule[spec.schedule.innings, HOME]
    finals.add(ended(played, homers.reshape(aways, homes, MOST_PLAY_RUNS), 0, rules))

    ties = int(np.flatnonzero(played.diagonal() > finals.negligible).max(initial=0)) + 1
    before = min(ties, homes_before)
    # Each is [level, home score before the inning, score, slot].
    visitors, hosts = np.zeros((levels, before, ties, 1)), np.zeros((levels, before, ties, 1))
    for top, own in zip(tops, away, strict=True):
        ends = own.leadoffs(ties)
        chosen = top[:before, : ends.shape[1]] @ ends.reshape(*ends.shape[:2], -1)
        visitors = visitors + chosen.reshape(levels, before, ties, -1)
    for bottom, own in zip(bottoms, home, strict=True):
        hosts = hosts + own.leadoffs(ties) * bottom[:ties, :before].T[..., None]
    first, second = (
        own.transpose(2, 1, 0, 3).reshape(ties, before, -1) for own in (visitors, hosts)
    )
    pairs = together.repeat(first.shape[2] // levels, 0).repeat(second.shape[2] // levels, 1)
    return np.asarray(first.swapaxes(1, 2) @ second * pairs)


def _scores(halves: list[LastHalf], least: float) -> Floats:
    """The chances [closeness, level, score before, score after], as far as they reach `least`."""
    most = max(half.most for half in halves)
    chances = np.array([half.scores(most) for half in halves])
    kept = int(np.flatnonzero(chances.reshape(-1, most).sum(axis=0) > least)[-1]) + 1
    return np.ascontiguousarray(chances[:, :, :kept, :kept])


def _chosen(spec: GameSpec, kinds: int, lead: Ints) -> Floats:
    if kinds == 1:
        return np.ones((1, *lead.shape))
    close = spec.is_close(lead)
    return np.array([~close, close], float)
