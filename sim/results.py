"""The results of simulations."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from baseout.model.about import About
from baseout.model.arrays import Bools, Ints
from baseout.model.labels import half_column
from baseout.sim.kernel import PLAYED, PLAYS
from baseout.sim.tally import Tally


class Estimate(NamedTuple):
    """A sample's mean and its standard error, which is NaN for a sample of one."""

    mean: float
    se: float

    @classmethod
    def of_sums(cls, count: int, total: int, squares: int) -> "Estimate":
        spread = count * squares - total**2  # in integers, to avoid cancellation
        se = math.sqrt(spread / (count - 1)) / count if count > 1 else math.nan
        return cls(total / count, se)

    @classmethod
    def of_counts(cls, values: Ints | Bools, counts: Ints) -> "Estimate":
        if values.dtype == bool:
            total = int(counts[values].sum())
            return cls.of_sums(int(counts.sum()), total, total)
        exact = values.astype(object)
        return cls.of_sums(int(counts.sum()), exact @ counts, exact**2 @ counts)


@dataclass(frozen=True)
class Simulation:
    """The results of many simulated games from one start.

    Attributes
    ----------
    games, seed : int
        The number of games, and the seed that reproduces them.
    home_win, away_win, tie : float
        Shares of the games.
    away_score_mean, home_score_mean : float
        Mean final scores, including the runs that were in at the start.
    home_win_se, away_win_se, tie_se, away_score_se, home_score_se : float
        The standard errors of those five.
    innings_mean : float
        The mean number of the last inning played.
    plays_mean : float
        The mean number of plays after the start, including running plays.
    about : About
        The data, rules and assumptions behind the result.
    """

    games: int
    seed: int
    home_win: float
    away_win: float
    tie: float
    home_win_se: float
    away_win_se: float
    tie_se: float
    away_score_mean: float
    home_score_mean: float
    away_score_se: float
    home_score_se: float
    innings_mean: float
    plays_mean: float
    about: About = field(repr=False)
    through: int | None = field(repr=False)  # the inning after which play stopped, if any
    first_half: int = field(repr=False)  # counted from the top of the first, as 0
    tally: Tally = field(repr=False, compare=False)

    @classmethod
    def of(
        cls, tally: Tally, first_half: int, seed: int, about: About, through: int | None
    ) -> "Simulation":
        """Summarise a tally of games that began in half-inning `first_half`."""
        away, home, games = tally.away, tally.home, int(tally.counts.sum())
        home_win, away_win, tie, away_score, home_score = (
            Estimate.of_counts(measure, tally.counts)
            for measure in (home > away, away > home, away == home, away, home)
        )
        innings = (first_half + np.arange(len(tally.halves))) // 2 + 1
        return cls(
            games=games,
            seed=seed,
            home_win=home_win.mean,
            away_win=away_win.mean,
            tie=tie.mean,
            home_win_se=home_win.se,
            away_win_se=away_win.se,
            tie_se=tie.se,
            away_score_mean=away_score.mean,
            home_score_mean=home_score.mean,
            away_score_se=away_score.se,
            home_score_se=home_score.se,
            innings_mean=float(innings @ _ended(tally) / games),
            plays_mean=float(tally.halves[:, PLAYS].sum() / games),
            about=about,
            through=through,
            first_half=first_half,
            tally=tally,
        )

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each final score that came up: `away_score, home_score, games, probability`."""
        tally = self.tally
        return _frame(
            self.about,
            away_score=tally.away,
            home_score=tally.home,
            games=tally.counts,
            probability=tally.counts / self.games,
        )

    @cached_property
    def innings(self) -> pd.DataFrame:
        """One row a half-inning: `inning, half, played, runs, ended`.

        `played` and `ended` are the shares of games that played it and that ended with it, and
        `runs` is the mean of those that played it.
        """
        played, runs, _ = self.tally.halves.T
        halves = self.first_half + np.arange(len(played))
        return _frame(
            self.about,
            inning=halves // 2 + 1,
            half=half_column(halves % 2),
            played=played / self.games,
            runs=runs / played,
            ended=_ended(self.tally) / self.games,
        )

    def __str__(self) -> str:
        won, tally = "lead" if self.through else "win", self.tally
        chances = [
            (f"Home {won}", self.home_win, self.home_win_se),
            (f"Away {won}", self.away_win, self.away_win_se),
            *([("Tie", self.tie, self.tie_se)] if self.tie else []),
        ]
        if self.through:
            scoreless = Estimate.of_counts(tally.away + tally.home == 0, tally.counts)
            chances.append(("Scoreless", *scoreless))
        scores = [
            ("Home score", self.home_score_mean, self.home_score_se),
            ("Away score", self.away_score_mean, self.away_score_se),
        ]
        return "\n".join(
            [
                f"{self.games:,} games, seed {self.seed}; +/- is one standard error",
                *(f"{name:<11}{mean:8.2%} +/- {se:.3%}" for name, mean, se in chances),
                *(f"{name:<11}{mean:8.3f} +/- {se:.4f}" for name, mean, se in scores),
                f"{'Innings':<11}{self.innings_mean:8.3f}",
                f"{'Plays':<11}{self.plays_mean:8.3f}",
            ]
        )

    __repr__ = __str__


@dataclass(frozen=True)
class HalfInnings:
    """The results of many simulated half-innings from one start.

    Attributes
    ----------
    half_innings, seed : int
        The number of half-innings, and the seed that reproduces them.
    runs_mean, runs_se : float
        The mean runs after the start, and its standard error.
    p_score, p_score_se : float
        The share of half-innings with any such run, and its standard error.
    plays_mean : float
        The mean number of plays, including running plays.
    about : About
        The data, rules and assumptions behind the result.
    counts : numpy.ndarray
        How many half-innings had 0, 1, 2, ... such runs.
    """

    half_innings: int
    seed: int
    runs_mean: float
    runs_se: float
    p_score: float
    p_score_se: float
    plays_mean: float
    about: About = field(repr=False)
    counts: Ints = field(repr=False, compare=False)

    @classmethod
    def of(cls, tally: Tally, runs_before: int, seed: int, about: About) -> "HalfInnings":
        """Summarise a tally of half-innings whose scores began at a total of `runs_before`."""
        runs = tally.away + tally.home - runs_before
        counts = np.zeros(runs.max() + 1, np.int64)
        counts[runs] = tally.counts
        played, _, plays = tally.halves[0].tolist()
        return cls(
            played,
            seed,
            *Estimate.of_counts(runs, tally.counts),
            *Estimate.of_counts(runs > 0, tally.counts),
            plays_mean=plays / played,
            about=about,
            counts=counts,
        )

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The distribution of further runs: `runs, half_innings, probability`."""
        return _frame(
            self.about,
            runs=np.arange(len(self.counts)),
            half_innings=self.counts,
            probability=self.counts / self.half_innings,
        )

    def __str__(self) -> str:
        return (
            f"{self.half_innings:,} half-innings, seed {self.seed}; +/- is one standard error\n"
            f"{'Runs':<11}{self.runs_mean:8.4f} +/- {self.runs_se:.4f}\n"
            f"{'Any run':<11}{self.p_score:8.2%} +/- {self.p_score_se:.3%}\n"
            f"{'Plays':<11}{self.plays_mean:8.3f}"
        )

    __repr__ = __str__


def _ended(tally: Tally) -> Ints:
    """The games that ended with each half-inning."""
    return -np.diff(tally.halves[:, PLAYED], append=0)


def _frame(about: About, **columns: Any) -> pd.DataFrame:
    return about.noted_on(pd.DataFrame(columns))
