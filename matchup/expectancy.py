"""Run expectancy of a league or a game, as tables by base-out state and count."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from baseout.estimate.pitches import pitch_model
from baseout.exact.expectancy import rest_of_inning
from baseout.model.about import About
from baseout.model.arrays import Floats, Ints
from baseout.model.count import BALLS, COUNTS, STRIKES
from baseout.model.game_spec import GameSpec, Offense
from baseout.model.game_states import GameStates
from baseout.model.labels import state_columns
from baseout.model.league import League
from baseout.model.rules import Rules
from baseout.model.situation import Situation

_SHOWN = 1e-14  # the run axis ends where less than this lies beyond it


def run_expectancy(source: League | GameSpec, situation: Situation | None = None) -> pd.DataFrame:
    """The runs to be expected in the rest of a half-inning, from each base-out state.

    The half-inning is played out: a run cap ends it, and a walk-off does not.

    Parameters
    ----------
    source : League, Game or int
        A league, a year for its season, or a game.
    situation : Situation, optional
        It gives the count, and for a game which side bats, who is up, who pitches and under what
        cap. Its outs and bases are not used, as every state gets an answer.

    Returns
    -------
    DataFrame
        A row for each state, with `outs`, `bases`, `expected_runs`, `p_score` (the chance of at
        least one run), `expected_batters` and `expected_left_on_base`.

    Examples
    --------
    >>> import baseout as bo
    >>> table = bo.run_expectancy(2024).set_index(["outs", "bases"])
    >>> print(table.loc[(0, "123"), ["expected_runs", "p_score"]].round(2).tolist())
    [2.33, 0.86]
    """
    spec, game_state, states = _every_state(source, situation)
    rest = rest_of_inning(spec, game_state, states, game_state.count)
    chances, about = rest.runs, spec.about_at(game_state, situation)
    frame = _frame(
        states,
        about,
        expected_runs=chances @ np.arange(chances.shape[1]),
        p_score=chances[:, 1:].sum(axis=1),
        expected_batters=rest.batters,
        expected_left_on_base=rest.left_on_base,
    )
    return _at_count(frame, game_state)


def run_distribution(source: League | GameSpec, situation: Situation | None = None) -> pd.DataFrame:
    """The chance of each number of further runs in a half-inning, from each base-out state.

    Parameters
    ----------
    source : League, Game or int
        A league, a year for its season, or a game.
    situation : Situation, optional
        It gives the count, and for a game which side bats, who is up, who pitches and under what
        cap. Its outs and bases are not used, as every state gets an answer.

    Returns
    -------
    DataFrame
        The columns `outs`, `bases`, `runs` and `probability`. The runs go up until less than 1e-14
        lies beyond them.

    Examples
    --------
    >>> import baseout as bo
    >>> bo.run_distribution(2024).head(3).round(3)
       outs bases  runs  probability
    0     0   ___     0        0.730
    1     0   ___     1        0.145
    2     0   ___     2        0.069
    """
    spec, game_state, states = _every_state(source, situation)
    rest = rest_of_inning(spec, game_state, states, game_state.count)
    chances, about = rest.runs, spec.about_at(game_state, situation)
    count = int((chances[:, ::-1].cumsum(axis=1).max(axis=0) > _SHOWN).sum())
    runs = np.tile(np.arange(count), len(states))
    frame = _frame(states.repeat(count), about, runs=runs, probability=chances[:, :count].ravel())
    return _at_count(frame, game_state)


def run_expectancy_by_count(
    source: League | GameSpec, situation: Situation | None = None
) -> pd.DataFrame:
    """The runs to be expected in the rest of a half-inning, from each base-out state and count.

    Parameters
    ----------
    source : League, Game or int
        A league, a year for its season, or a game.
    situation : Situation, optional
        For a game, it says which side bats, who is up, who pitches and under what cap. Its outs,
        bases and count are not used, as each of them gets an answer.

    Returns
    -------
    DataFrame
        The 288 rows of `outs`, `bases`, `balls`, `strikes` and `expected_runs`.
        `.attrs["pitches_per_batter"]` is the model's mean for the batter who is up.

    Examples
    --------
    >>> import baseout as bo
    >>> table = bo.run_expectancy_by_count(2024).set_index(["outs", "bases", "balls", "strikes"])
    >>> print(table.loc[[(1, "1__", 3, 0), (1, "1__", 0, 2)], "expected_runs"].round(2).tolist())
    [0.77, 0.42]
    """
    spec, game_state, states = _every_state(source, situation)
    count = np.tile(np.arange(len(COUNTS)), len(states))
    states = states.repeat(len(COUNTS))
    chances = rest_of_inning(spec, game_state, states, count).runs
    about = spec.about_at(replace(game_state, count=count[:1]), situation).assuming(
        spec.pitch_model.note
    )
    runs = chances @ np.arange(chances.shape[1])
    frame = _frame(states, about, balls=BALLS[count], strikes=STRIKES[count], expected_runs=runs)
    chain = spec.pitch_model.chain(spec.table_at(game_state))
    frame.attrs["pitches_per_batter"] = chain.pitches_per_batter()
    return frame


def _every_state(
    source: League | GameSpec, spot: Situation | None
) -> tuple[GameSpec, GameStates, Ints]:
    if isinstance(source, League):
        average, pitches = Offense.of(source.table), partial(pitch_model, source)
        source = GameSpec(Rules(), (average, average), about=source.about, pitches=pitches)
    spec, game_state = source.at(spot)
    return spec, game_state, np.flatnonzero(spec.sides[game_state.half[0]].tables.known)


def _at_count(frame: pd.DataFrame, game_state: GameStates) -> pd.DataFrame:
    """A frame for a count says so, since it has no column for it."""
    if count := game_state.count[0]:
        About(**frame.attrs["about"]).assuming(f"the count is {COUNTS[count]}").noted_on(frame)
        frame.attrs["count"] = COUNTS[count]
    return frame


def _frame(states: Ints, about: About, **columns: Floats | Ints) -> pd.DataFrame:
    return about.noted_on(pd.DataFrame({**state_columns(states), **columns}))
