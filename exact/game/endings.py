"""How games end, for their final scores: walk-offs and extra innings.

Each bottom half is first played to its end. Where the home side got more than it needed, the
excess is then taken off, except for the games that a home run ended.

A *leadoff* here is whatever a side carries from one inning to the next besides its runs: the slot
that is due up and, with form, its level.
"""

from bisect import bisect_left
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from baseout.exact.game.extras import ENDLESS_GAME, MOST_EXTRA_INNINGS
from baseout.exact.half_inning.lineup import HalfInning
from baseout.exact.half_inning.steps import NEGLIGIBLE
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Floats
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME
from baseout.model.schedule import HalfInningRules


class WholeHalf(NamedTuple):
    """A half-inning played to its end, from each of some starts.

    `ends` has the chances [start, runs, next leadoff], and `homers` the home runs expected
    [start, runs before it, runs on it - 1]. Both have the same length of runs.
    """

    ends: Floats
    homers: Floats

    @classmethod
    def of(cls, half: HalfInning, rules: HalfInningRules[int]) -> "WholeHalf":
        """From each slot, against the bullpen."""
        slots = np.arange(half.slots)
        visits = half.visits(slots, np.full((half.slots, 1), rules.opening))
        visits = visits.capped(np.full(half.slots, rules.cap))
        ends, homers = visits.ends(slots, half.slots)[:, 0], visits.homers()[:, 0]
        runs = max(ends.shape[1], homers.shape[1])
        return cls(with_runs(ends, runs), with_runs(homers, runs))


# The half-inning of a side, in an inning, that starts close or not.
Halves = Callable[[int, int, bool], WholeHalf]


class Finals:
    """The chances [away, home] of the games that have ended so far.

    Whoever adds to them may drop any way for the game to go whose chance is `negligible`.
    """

    def __init__(self, negligible: float = NEGLIGIBLE) -> None:
        self.chances, self.negligible = np.zeros((1, 1)), negligible

    def add(self, block: Floats, origins: tuple[int, int] = (0, 0)) -> None:
        """`block` counts each side's runs from its origin. It is zero below a score of 0."""
        block = block[max(-origins[0], 0) :, max(-origins[1], 0) :]
        away, home = max(origins[0], 0), max(origins[1], 0)
        needed, size = max(away + block.shape[0], home + block.shape[1]), len(self.chances)
        if needed > size:
            self.chances, old = np.zeros((needed, needed)), self.chances
            self.chances[:size, :size] = old
        self.chances[away : away + block.shape[0], home : home + block.shape[1]] += block

    def trimmed(self) -> Floats:
        either = self.chances.sum(axis=0) + self.chances.sum(axis=1)
        size = int((either[::-1].cumsum() > self.negligible).sum())
        return self.chances[:size, :size].copy()


def with_runs(chances: Floats, runs: int) -> Floats:
    """An array [any, runs, ...] with its second axis cut or filled out to this length."""
    if chances.shape[1] >= runs:
        return chances[:, :runs]
    longer = np.zeros((len(chances), runs, *chances.shape[2:]))
    longer[:, : chances.shape[1]] = chances
    return longer


def ended(runs: Floats, homers: Floats, gap: int, rules: HalfInningRules[int]) -> Floats:
    """The chances [..., away, home] of the games that end in a bottom half with these `rules`.

    `runs` [..., away, home] are the chances had it been played out, and `homers` [..., away, home
    before it, runs on it - 1] the home runs expected in it. The first cell's home lead is `gap`.
    """
    (aways, homes), lead = runs.shape[-2:], rules.wins_at
    margin = gap + np.arange(homes) - np.arange(aways)[:, None]
    over = np.zeros((*runs.shape[:-1], homes + MOST_PLAY_RUNS))
    np.multiply(runs, margin <= rules.loses_at, out=over[..., :homes])
    walk_offs = np.einsum("...ah,ah->...a", runs, (margin >= lead) * 1.0)
    for needed in range(1, MOST_PLAY_RUNS):
        behind = lead - needed - gap  # the diagonal on which it needs so many
        first = max(-behind, 0)
        beyond = homers[..., needed:].diagonal(behind, -3, -2)  # [..., runs, away]
        away = np.arange(first, first + beyond.shape[-1])
        scores = away + behind + np.arange(needed + 1, MOST_PLAY_RUNS + 1)[:, None]
        over[..., away, scores] += beyond
        walk_offs[..., first : first + len(away)] -= beyond.sum(axis=-2)
    away, home = np.nonzero(margin == lead)
    over[..., away, home] += np.maximum(walk_offs[..., away], 0.0)
    return over


def play_extras(
    spec: GameSpec, halves: Halves, played: int, least: int, tied: Floats, finals: Finals
) -> None:
    """Play on from the ties [score - least, away leadoff, home leadoff] after inning `played`."""
    for inning in count(played + 1):
        if not (live := np.flatnonzero(tied.sum(axis=(1, 2)) > finals.negligible)).size:
            return
        tied = tied[: live[-1] + 1]
        if inning > (spec.schedule.last_inning or inning):
            finals.add(np.diag(tied.sum(axis=(1, 2))), (least, least))
            return
        extra = _ExtraInning(spec, halves, inning, finals.negligible)
        if spec.schedule.last_inning is None and inning >= spec.steady_inning:
            finals.add(extra.decided(extra.expected_starts(tied)), (least, least))
            return
        finals.add(extra.decided(tied), (least, least))
        tied = extra.tied_again(tied)


class _ExtraInning:
    """An inning that starts tied. Ties have the axes [score, away leadoff, home leadoff]."""

    def __init__(self, spec: GameSpec, halves: Halves, inning: int, negligible: float) -> None:
        self._negligible = negligible
        away = halves(AWAY, inning, bool(spec.is_close(np.array(0)))).ends
        homes = [halves(HOME, inning, close) for close in spec.closeness(HOME, inning)]
        runs = max(home.ends.shape[1] for home in homes)
        # Which of the home side's half-innings answers each number of the visitors' runs.
        answer = spec.is_close(-np.arange(away.shape[1])) * (len(homes) - 1)
        scored = np.array([with_runs(home.ends.sum(axis=2), runs) for home in homes])[answer]
        homers = np.array([with_runs(home.homers, runs) for home in homes])[answer]
        self._scored = away.sum(axis=2)
        rules = spec.schedule[inning, HOME]
        self._ended = ended(scored.swapaxes(0, 1), homers.swapaxes(0, 1), 0, rules).swapaxes(0, 1)

        both = np.arange(min(away.shape[1], runs))
        ties = self._scored.max(axis=0)[both] * scored[both, :, both].max(axis=1)
        both = both[: np.flatnonzero(ties > negligible).max(initial=0) + 1]
        self._ties = np.maximum.accumulate(ties[both][::-1])[::-1]  # a bound for so many or more
        # Each side's chances of the runs that tie it again: [runs, leadoff, next leadoff].
        self._away = away.swapaxes(0, 1)[both]
        self._home = np.array([with_runs(homes[answer[r]].ends, r + 1)[:, r] for r in both])

    def decided(self, tied: Floats) -> Floats:
        """The chances [away, home] of the games that it decides, from the lowest tied score."""
        blocks = ((self._scored.T @ tied).swapaxes(0, 1) @ self._ended).swapaxes(0, 1)
        scores, aways, homes = blocks.shape
        finals = np.zeros((scores + aways, scores + homes))
        for score, block in enumerate(blocks):
            finals[score : score + aways, score : score + homes] += block
        return finals

    def tied_again(self, tied: Floats) -> Floats:
        again = np.zeros((len(tied) + len(self._away), *tied.shape[1:]))
        for runs, (away, home) in enumerate(zip(self._away, self._home, strict=True)):
            again[runs : runs + len(tied)] += away.T @ tied @ home
        return again

    def expected_starts(self, tied: Floats) -> Floats:
        """How often it starts from each tie, if it is played until the game is decided.

        A score is tied after the regular innings, or reached from a lower tie, and then stays so
        through any scoreless innings. So the scores are worked out in turn, from the lowest.
        """
        scoreless, (aways, homes) = self._scoreless(), tied.shape[1:]
        # The visitors' steps for 1, 2, ... runs are stacked, so that one product takes them all.
        away_steps = self._away[1:].swapaxes(1, 2).reshape(-1, aways)
        least = (self._negligible / self._ties[1:]).tolist()  # the mass for which each counts
        starts, score, reached = tied.copy(), 0, len(tied)
        while score < reached:
            mass = starts[score]
            total = float(mass.sum())
            for away, home, chance in scoreless:
                if chance * total > self._negligible:
                    mass += np.dot(np.dot(away, mass), home)
            if runs := bisect_left(least, total):
                if (reached := max(reached, score + 1 + runs)) > len(starts):
                    starts = with_runs(starts[None], 2 * reached)[0]
                scored = np.dot(away_steps[: runs * aways], mass).reshape(runs, aways, homes)
                starts[score + 1 : score + 1 + runs] += scored @ self._home[1 : runs + 1]
            if (score := score + 1) > len(tied) + MOST_EXTRA_INNINGS:
                raise BaseoutError(ENDLESS_GAME)
        return starts[:reached]

    def _scoreless(self) -> list[tuple[Floats, Floats, float]]:
        """The steps of 1, 2, 4, ... scoreless innings, each with a bound on its chance.

        Any number of them is a sum of these, since 1 / (1 - x) = (1 + x)(1 + x^2)(1 + x^4)...
        """
        away, home = self._away[0], self._home[0]
        steps: list[tuple[Floats, Floats, float]] = []
        while (chance := float(away.sum(axis=1).max() * home.sum(axis=1).max())) > self._negligible:
            if 2 ** len(steps) > MOST_EXTRA_INNINGS:
                raise BaseoutError(ENDLESS_GAME)
            steps.append((away.T.copy(), home, chance))
            away, home = away @ away, home @ home
        return steps
