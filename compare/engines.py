"""The simulator compared with the solver, on one game at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from baseout.compare.differences import (
    cell_differences,
    count_differences,
    count_limit,
    mean_difference,
    mean_limit,
)
from baseout.compare.verdict import Check
from baseout.exact.game.solution import solve
from baseout.exact.scores import final_scores
from baseout.matchup.expectancy import run_distribution
from baseout.model.arrays import Floats, Ints
from baseout.model.checks import MOST_SEED
from baseout.model.count import COUNTS
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates
from baseout.model.labels import states_of
from baseout.model.situation import Situation
from baseout.model.states import BASES, outs_and_bases, state_label
from baseout.sim.simulate import simulate, simulate_half_innings
from baseout.sim.split import in_order

Result = TypeVar("Result")

# Only the main thread receives Ctrl-C, so a simulation of more games than this runs from there.
_SHORT = 1_000_000
_STATE_STEP = 3  # it does not divide 8, so each count meets every kind of bases


@dataclass(frozen=True, eq=False)
class Comparison:
    """The z-scores of simulated values, their labels, and the function that gives their limit."""

    name: str
    differences: Floats
    labels: list[str]
    limit: Callable[[float, int], float] = count_limit

    @classmethod
    def joined(cls, name: str, parts: Sequence["Comparison"]) -> "Comparison":
        """Several comparisons of counts, concatenated."""
        labels = [label for part in parts for label in part.labels]
        return cls(name, np.concatenate([part.differences for part in parts]), labels)

    def judged(self, false_alarm: float) -> Check:
        """The check that two correct engines fail with a chance of at most `false_alarm`."""
        limit = self.limit(false_alarm, len(self.differences))
        worst = int(np.abs(self.differences).argmax())
        passed = bool(abs(self.differences[worst]) <= limit)
        detail = (
            f"{len(self.differences):,} compared; worst z {self.differences[worst]:+.2f}, "
            f"limit {limit:.2f}"
        )
        detail += "" if passed else f" ({self.labels[worst]})"
        return Check(self.name, passed, detail, self.differences, tuple(self.labels), limit)


@dataclass(frozen=True)
class EngineComparer:
    """Runs both engines. Every simulation takes its own seed from `rng`, so all are independent."""

    rng: np.random.Generator
    threads: int = 1

    def innings(
        self, game: GameSpec, half_innings: int, count: int = 0
    ) -> tuple[Comparison, Comparison]:
        """Mean runs and their distribution, from each state in the top of the first.

        The means are also pooled, to detect a small bias that is common to all states. With a
        count, only some of the states are taken, and the next count takes others.
        """
        # Unless the starter is said to be fresh, runners would imply batters faced.
        first_pitch = Situation(count=COUNTS[count], home_starter_faced=0)
        exact = run_distribution(game, first_pitch)
        states = np.unique(states_of(exact)).tolist()
        chances = exact["probability"].to_numpy().reshape(len(states), -1)
        if count:
            taken = slice(count % min(_STATE_STEP, len(states)), None, _STATE_STEP)
            states, chances = states[taken], chances[taken]
        pairs = map(outs_and_bases, states)
        starts = [replace(first_pitch, outs=outs, bases=BASES[bases]) for outs, bases in pairs]
        played = self._simulate_each(simulate_half_innings, game, half_innings, starts)
        totals = [int(result.counts @ np.arange(len(result.counts))) for result in played]
        means = [
            mean_difference(total, half_innings, row[None])
            for total, row in zip(totals, chances, strict=True)
        ]
        means.append(mean_difference(sum(totals), half_innings, chances))
        at = f" at {COUNTS[count]}" if count else ""
        labels = [state_label(state) + at for state in states]
        cells = [
            _cells(f"{label}: runs", result.counts, row)
            for label, result, row in zip(labels, played, chances, strict=True)
        ]
        pooled = [*labels, f"all states{at}"]
        return (
            Comparison("run expectancy", np.array(means), pooled, mean_limit),
            Comparison.joined("run distribution", cells),
        )

    def counts(self, game: GameSpec, half_innings: int) -> Comparison:
        """Mean runs from each count but 0-0, which `innings` covers."""
        parts = [self.innings(game, half_innings, count)[0] for count in range(1, len(COUNTS))]
        return replace(Comparison.joined("counts", parts), limit=mean_limit)

    def wins(self, game: GameSpec, starts: Sequence[Situation], games: int) -> Comparison:
        """Home wins from each start, and ties where the rules have them."""
        game_states = [game.at(start)[1] for start in starts]
        exact = solve(game).win_probabilities(GameStates.join(game_states))
        played = self._simulate_each(simulate, game, games, starts)
        counts = np.rint([(games * result.home_win, games * result.tie) for result in played])
        compared = ["home win", "tie"] if exact[:, 1].any() or counts[:, 1].any() else ["home win"]
        found = count_differences(counts, games, exact)[:, : len(compared)]
        labels = [f"{at.describe()}: {what}" for at in game_states for what in compared]
        return Comparison("win probability", found.ravel(), labels)

    def scores(
        self,
        game: GameSpec,
        starts: Sequence[Situation],
        games: int,
        form: bool | float = False,
        through: int | None = None,
    ) -> Comparison:
        """The joint distribution of the final score from each start."""
        exact = [final_scores(game, at, form=form, through=through).probability for at in starts]
        play, when = (
            partial(simulate, form=form, through=through),
            f" after {through}" * bool(through),
        )
        played, parts = self._simulate_each(play, game, games, starts), []
        for start, chances, result in zip(starts, exact, played, strict=True):
            tally = result.tally
            counts = np.zeros((tally.away.max() + 1, tally.home.max() + 1), np.int64)
            counts[tally.away, tally.home] = tally.counts
            parts.append(
                _cells(f"{game.at(start)[1].describe()}: final score{when}", counts, chances)
            )
        return Comparison.joined("final scores", parts)

    def _simulate_each(
        self, play: Callable[..., Result], game: GameSpec, count: int, starts: Sequence[Situation]
    ) -> list[Result]:
        seeds = self.rng.integers(MOST_SEED, size=len(starts), dtype=np.uint64).tolist()
        # Many short simulations run side by side. Otherwise each in turn uses every thread.
        short = len(starts) > self.threads and count <= _SHORT
        outer, inner = (self.threads, 1) if short else (1, self.threads)

        def from_start(k: int) -> Result:
            return play(game, count, seed=seeds[k], threads=inner, start=starts[k])

        return list(in_order(from_start, range(len(starts)), threads=outer))


def _cells(name: str, counts: Ints, chances: Floats) -> Comparison:
    found, cells = cell_differences(counts, chances)
    return Comparison(name, found, [f"{name} {cell}" for cell in cells])
