"""Win probability for many situations, as data frames."""

from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from baseout.exact.game.solution import solve
from baseout.exact.game.wp_changes import cells_of
from baseout.exact.groups import distinct
from baseout.model.about import About
from baseout.model.arrays import Floats, Ints
from baseout.model.count import BALLS, COUNTS, STRIKES
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDES
from baseout.model.labels import half_column, state_columns
from baseout.model.situation_frame import SituationFrame
from baseout.model.situation_grid import TABLE_LEAD, SituationGrid, situation_grid
from baseout.model.states import LIVE


def win_probabilities(game: GameSpec, situations: pd.DataFrame) -> pd.DataFrame:
    """The chances and the leverage for many situations at once.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    situations : DataFrame
        A row for each situation, in columns named as the fields of `Situation`. A field with no
        column takes its default, and `home_lead` may stand for the two scores, as may `balls`
        and `strikes` for `count`. Other columns are kept. A bad row is refused by its index label.

    Returns
    -------
    DataFrame
        A copy of `situations`, with `home_win`, `away_win`, `tie` and `leverage`. If it has a
        count, `pitch_leverage` follows.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> spots = pd.DataFrame({"inning": [1, 5, 9], "home_lead": 1})
    >>> bo.win_probabilities(2024, spots).round(2)
       inning  home_lead  home_win  away_win  tie  leverage
    0       1          1      0.60      0.40  0.0      0.89
    1       5          1      0.64      0.36  0.0      1.25
    2       9          1      0.84      0.16  0.0      2.82
    """
    given = SituationFrame(situations, game)
    first, place = distinct(*given.codes(with_slots=game.has_lineups))
    values = np.empty((3 + given.has_count, len(first)))
    for spec, members, game_states in given.by_game(first):
        solution = solve(spec)
        alike, among = solution.alike(game_states)
        chances, leverage = solution.with_leverage(game_states[alike])
        values[:2, members], values[2, members] = chances.T[:, among], leverage[among]
        if given.has_count:
            values[3, members] = solution.pitch_leverage(game_states[alike])[among]
    frame = situations.assign(**_result_columns(*values.take(place, axis=1)))
    return game.about.assuming(*given.assumed).noted_on(frame)


def win_table(game: GameSpec) -> pd.DataFrame:
    """The chances and the leverage in every situation with a lead of up to 15.

    The table goes through the last inning, or else the first from which all are alike, and leaves
    out finished games. The leadoff batters are due up, and the inning's runs are the fewest that
    the lead allows. Where it matters to a starter's hook, the side that trails has not scored.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.

    Returns
    -------
    DataFrame
        The columns `inning`, `half`, `outs`, `bases`, `home_lead`, `home_win`, `away_win`, `tie`
        and `leverage`.

    Examples
    --------
    >>> import baseout as bo
    >>> table = bo.win_table(2024)
    >>> ninth = table.query("inning == 9")
    >>> ninth.nlargest(1, "leverage").iloc[:, :5].reset_index(drop=True)
       inning    half  outs bases  home_lead
    0       9  bottom     2   123         -1
    """
    solution, grid = solve(game), situation_grid(game, game.steady_inning)
    if game.has_lineups:
        both, leverage = solution.with_leverage(game.completed(grid.game_states()))
        chances = list(both.T)
    else:
        solved, cells = solution.wp_changes, _cells(grid)
        chances = [result.take(cells).clip(0, 1) for result in solved.values]
        chances.append(np.zeros(len(cells)))
        leverage = solved.change.take(cells) * solution.leverage_per_change
    situations = {name: column.copy() for name, column in _situation_columns(grid).items()}
    results = _result_columns(chances[0], chances[1], leverage)
    return _about_table(game).noted_on(_frame({**situations, **results}))


def win_table_by_count(game: GameSpec, *, leverage: bool = False) -> pd.DataFrame:
    """The chances in each situation of `win_table`, at each of the twelve counts.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    leverage : bool, default False
        Whether to add the leverage of the next play and of the next pitch, which takes longer than
        all the rest.

    Returns
    -------
    DataFrame
        The columns `inning`, `half`, `outs`, `bases`, `home_lead`, `balls`, `strikes`, `home_win`,
        `away_win` and `tie`, and if asked for `leverage` and `pitch_leverage`.

    Examples
    --------
    >>> import baseout as bo
    >>> table = bo.win_table_by_count(2024, leverage=True).query("inning == 9")
    >>> table.nlargest(1, "pitch_leverage").iloc[:, :7].reset_index(drop=True)
       inning    half  outs bases  home_lead  balls  strikes
    0       9  bottom     2   123         -1      3        2
    """
    solution, grid = solve(game), situation_grid(game, game.steady_inning)
    results = list(solution.count_table.chances().transpose(2, 0, 1).reshape(2, -1))
    if leverage:
        play, pitch = solution.count_table.changes.reshape(2, -1)
        results += [play * solution.leverage_per_change, pitch * solution.leverage_per_pitch_change]
    columns = {
        **{name: column.repeat(len(COUNTS)) for name, column in _situation_columns(grid).items()},
        # As small as in a table of pitches, since filling fresh memory is much of the work.
        "balls": np.tile(BALLS.astype(np.int8), len(grid.state)),
        "strikes": np.tile(STRIKES.astype(np.int8), len(grid.state)),
        **_result_columns(*results),
    }
    return _about_table(game).assuming(game.pitch_model.note).noted_on(_frame(columns))


def _about_table(game: GameSpec) -> About:
    if any(side.slots > 1 for side in game.sides):
        return game.about.assuming("the leadoff batters are due up in every row")
    return game.about


def _result_columns(home_win: Floats, tie: Floats, *leverages: Floats) -> dict[str, Floats]:
    away_win = 1 - home_win
    away_win -= tie
    chances = {"home_win": home_win, "away_win": away_win.clip(min=0, out=away_win), "tie": tie}
    return chances | dict(zip(("leverage", "pitch_leverage"), leverages, strict=False))


@lru_cache(maxsize=8)
def _situation_columns(grid: SituationGrid) -> dict[str, Ints | pd.Categorical]:
    """Games with the same rules share them, so copy any that a result keeps."""
    labels = {"half": half_column(grid.half), **state_columns(grid.state)}
    return {"inning": grid.inning, **labels, "home_lead": grid.home_lead}


@lru_cache(maxsize=8)
def _cells(grid: SituationGrid) -> Ints:
    """The place of each situation in the flattened arrays of `WPChanges`."""
    states = grid.game_states()
    shape = LIVE, 2 * TABLE_LEAD + 1, len(SIDES) * int(states.inning[-1])
    return np.ravel_multi_index(cells_of(states), shape)


def _frame(columns: Mapping[str, Floats | Ints | pd.Categorical]) -> pd.DataFrame:
    """pandas is slow to index names, so the columns are numbered first and named afterwards."""
    rows = pd.RangeIndex(len(columns["inning"]))
    frame = pd.DataFrame(dict(enumerate(columns.values())), rows, copy=False)
    frame.columns = _names(*columns).copy()
    return frame


@cache
def _names(*names: str) -> "pd.Index[str]":
    return pd.Index(names)
