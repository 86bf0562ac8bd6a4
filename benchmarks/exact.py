"""The exact solver on leagues and long sequences of tables."""

from dataclasses import replace

import numpy as np
import pandas as pd
import yardsticks
from harness import Row

import baseout as bo
from baseout.model.states import BASES, HALVES
from baseout.model.table import Transitions


def unsolved(league):
    """A copy with nothing worked out yet."""
    plays = Transitions.from_keys(league.table.transitions.keys)
    return replace(league, table=bo.Table(plays, league.table.probability.copy()))


def solve_seconds(league):
    return yardsticks.best_time(lambda: bo.win_table(bo.Game(unsolved(league))), 30)


def measure():
    for name, league in (("counts file", bo.load(yardsticks.COUNTS)), ("2024", bo.season(2024))):
        # The two take turns for a few seconds, so that a slow spell of the machine spoils neither.
        turns = [(solve_seconds(league), yardsticks.storm_win_table_seconds()) for _ in range(20)]
        seconds, storm = np.min(turns, axis=0)
        yield Row(f"`win_table` with leverage, new league ({name})", seconds, "Storm", storm, 6)

    tables = bo.Table.stack([league.table] * 100)
    tilts = np.exp(np.random.default_rng(1).normal(0, 0.2, (2, *tables.probability.shape)))
    away, home = map(tables.scaled, tilts)
    seconds = yardsticks.best_time(
        lambda: bo.win_probability(bo.Game(league, away=away, home=home))
    )
    plain = 1_000_000 / yardsticks.plain_games_per_second()
    yield Row("`win_probability`, 100 tables a side", seconds, "1,000,000 plain games", plain)

    frame = random_situations(1_000_000)
    for context in ("neutral", "observed"):
        seconds = yardsticks.best_time(
            lambda c=context: bo.win_probabilities(bo.Game(league, context=c), frame)
        )
        job = f"`win_probabilities`, a million situations in the {context} context"
        yield Row(job, seconds, "250,000 plain games", plain / 4, 1)

    seconds = yardsticks.best_time(lambda: bo.game_chain(bo.Game(league)).expected_plays)
    yield Row("`game_chain`, built and solved", seconds, "1,000,000 plain games", plain)


def random_situations(count):
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "inning": rng.integers(1, 9, count),
            "half": rng.choice(HALVES, count),
            "outs": rng.integers(3, size=count),
            "bases": rng.choice(BASES, count),
            "away_score": rng.integers(16, size=count),
            "home_score": rng.integers(16, size=count),
        }
    )
