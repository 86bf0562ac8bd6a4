"""Leagues that users bring: saved models, tables of counts and transition matrices."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from baseout.data import counts_file, matrix_file
from baseout.data.files import PathLike, read_bytes
from baseout.data.grid import Grid, frame_grid, read_grid, split_tab
from baseout.data.models import is_saved_model, read_model
from baseout.estimate.running_plays import Split, split_of
from baseout.model.arrays import Floats
from baseout.model.errors import located
from baseout.model.events import Event, Tactic
from baseout.model.league import League
from baseout.model.matrix import arranged, origin_of, state_named
from baseout.model.states import BATTED, MOVE_RUNS, RUNNING
from baseout.model.table import Table


def load(path: PathLike | pd.DataFrame) -> League:
    """A league from a saved model, a table of counts or a transition matrix.

    Counts have the columns ``game_state, next_state, runs_scored, transition_count`` and are used
    as they are. The state ``1-0-1-0`` is the outs and then first, second and third base, and
    ``3-N`` is a third out on which N runs scored. A matrix is read as by `from_matrix`. Neither has
    events, so their leagues cannot be reweighted for players or scoring.

    Parameters
    ----------
    path : str, path or DataFrame
        A file that `save` wrote, a text table, a workbook (``book.xlsx#Tab`` names a tab), or a
        data frame of counts or of a labelled matrix.

    Returns
    -------
    League
        The league, with the file's name or the saved description as its `source`.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> plays = [
    ...     ("0-0-0-0", "0-0-0-0", 1, 10),
    ...     ("0-0-0-0", "1-0-0-0", 0, 40),
    ...     ("1-0-0-0", "2-0-0-0", 0, 40),
    ...     ("2-0-0-0", "3-0", 0, 40),
    ... ]
    >>> columns = ["game_state", "next_state", "runs_scored", "transition_count"]
    >>> league = bo.load(pd.DataFrame(plays, columns=columns))
    >>> print(bo.absorption(league).expected_runs["0 out ___"].round(2))
    0.25
    """
    if isinstance(path, pd.DataFrame):
        if any(state_named(label) is not None for label in path.columns):
            return from_matrix(path)
        return counts_file.read_counts(frame_grid(path, counts_file.likeness))
    file, tab = split_tab(path)
    if not tab and is_saved_model(content := read_bytes(file)):
        return read_model(content, file)
    grid = read_grid(path, _likeness, _fits, spaced=True)
    if not matrix_file.likeness(grid.header.cells):
        return counts_file.read_counts(grid)
    matrix, running_share = matrix_file.read_matrix(grid)
    with located(grid.source):
        return _league(matrix, running_share, f"the matrix in {Path(grid.source).name}")


def from_matrix(P: Any, running_share: Any = None) -> League:
    """A league from the transition matrix of its half-inning.

    The runs of a step follow from counting players, once it is known to be a plate appearance or a
    running play. Without `running_share`, that is known for a frame from `absorption`, a bundled
    season's matrix and a matrix with no running plays. It is estimated for one that is like the
    major leagues', and any other is refused. docs/method.md has the method.

    Parameters
    ----------
    P : array_like, sparse matrix or DataFrame
        The chance of each step, with from-states in rows or in columns. With labels such as
        ``1 out 1_3`` and ``3 out 2 left``, states may be in any order. Without, it is 28 x 28 and
        ordered as in either layout of `absorption`, or so but with ``__3`` before ``12_``. Chances
        from a state that miss 1 only by rounding are scaled.
    running_share : array_like, sparse matrix, DataFrame or 0, optional
        The share of each cell that is a running play, labelled or else arranged as `P` is. With 0,
        every step is a plate appearance.

    Returns
    -------
    League
        A league without events, whose `source` says how the running plays were found.

    Examples
    --------
    >>> import baseout as bo
    >>> chain = bo.absorption(2024)
    >>> league = bo.from_matrix(chain.P.to_numpy(), chain.running_share)
    >>> print(bo.run_expectancy(league)["expected_runs"][0].round(3))
    0.49
    """
    return _league(P, running_share, "a matrix")


def _league(matrix: Any, running_share: Any, name: str) -> League:
    given, shares = arranged(matrix, running_share)
    sums = given.sum(axis=1, keepdims=True)
    chances = given / np.where(sums > 0, sums, 1)
    _table(chances, np.zeros_like(chances))  # refuses a state that is reached but has no plays
    origin = origin_of(matrix, given)
    if shares is not None:
        split = Split(shares, f"with {'its' if shares.any() else 'no'} running plays, as given")
        split = split._replace(rules=origin[2]) if origin else split
    elif origin:
        split = Split(origin[0], f"with the running plays of {origin[1]}", origin[2])
    else:
        split = split_of(chances)
    scaled = " scaled to sum to 1" if np.abs(chances - given).max() > 1e-6 else ""
    source, rules = f"{name}{scaled}, {split.how}", split.rules
    amateur = rules is None or rules.amateur
    return League(_table(chances, split.shares), source, rules=rules, amateur=amateur)


def _table(chances: Floats, shares: Floats) -> Table:
    """The runs of each play follow from counting players, once its kind is known."""
    state, after = np.indices(chances.shape)
    event = np.array([Event.RUNNING_PLAY, Event.BATTER_PLAY])[:, None, None]
    weights = chances * np.array([shares, 1 - shares])
    runs = MOVE_RUNS[[RUNNING, BATTED]]
    return Table.from_weights(state, event, Tactic.NONE, after, runs, weights)


def _likeness(cells: list[str]) -> int:
    return counts_file.likeness(cells) + matrix_file.likeness(cells)


def _fits(tab: Grid) -> bool:
    cells = tab.header.cells
    return (
        counts_file.likeness(cells) == len(counts_file.COLUMNS) or matrix_file.likeness(cells) > 0
    )
