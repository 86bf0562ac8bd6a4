"""Some options' whole charts, with every number of runs in the inning, valued all at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from baseout.exact.game.solution import next_moves
from baseout.exact.groups import groups
from baseout.matchup.game import Game
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import HOME, SIDES, GameStates
from baseout.model.options import LEGAL_BASES
from baseout.model.situation import Situation
from baseout.model.states import BASES, HALVES, MOVE_SHAPE, state_of
from baseout.strategy.decisions.chart import WIDEST_LEAD, chart_cells
from baseout.strategy.decisions.objectives import OBJECTIVES, move_values
from baseout.strategy.decisions.options import option_set, without_tactics

_MOST_RUNS_IN = 9  # under a higher cap, innings with more runs than this are left out
_RUNS_IN_WEIGHT = 0.6  # each run that is in makes a spot about this much rarer
_LAST_INNING_WEIGHT = 2  # it is where a coach most wants advice, and where the usual advice fails


def chart_spots(game: Game, names: Sequence[str], side: int) -> list[pd.DataFrame]:
    """For each bunt or steal, the spots in which `side` could try it from its commonest bases.

    Beside a chart's columns are `inning_runs`, `state`, `runs_to_cap`, `innings_left`, a `weight`,
    and the side's chance to win if it swings away, `stay`, and `if_success` and `if_failure`.
    """
    charts, parts = zip(*(_spots(game, name, side) for name in names), strict=True)
    states, sizes = GameStates.join(parts), list(map(len, charts))
    chances = np.zeros((3, len(states), MOVE_SHAPE[0], MOVE_SHAPE[2]))
    away, home = (
        replace(game.sides[s], tables=without_tactics(game.sides[s].tables)) for s in SIDES
    )
    origin, kind, after, chance = next_moves(GameSpec(game.rules, (away, home), game.close), states)
    chances[0, origin, kind, after] = chance
    offered = option_set(game, side)
    for (number, state), at in groups(np.repeat(range(len(names)), sizes), states.state):
        options = offered.options_with(state, None, [None])
        option = next(each for each in options if each.name == names[number])
        chances[1, at] = option.success.moves
        chances[2, at] = (option.failure or option.success).moves
    values = move_values(game, [states], chances.sum(axis=0) > 0, OBJECTIVES["win"])
    means = np.split((chances * values).sum(axis=(2, 3)), np.cumsum(sizes[:-1], dtype=int), axis=1)
    return [
        chart.assign(stay=stay, if_success=won, if_failure=lost)
        for chart, (stay, won, lost) in zip(charts, means, strict=True)
    ]


def _spots(game: Game, name: str, side: int) -> tuple[pd.DataFrame, GameStates]:
    bases, cap = LEGAL_BASES[name][0], game.rules.run_cap or 1
    likes = (
        Situation(bases=bases, inning_runs=runs, away_score=runs)
        for runs in range(min(cap, _MOST_RUNS_IN + 1))
    )
    spots = pd.concat(
        chart_cells(game, name, like, WIDEST_LEAD).assign(inning_runs=like.inning_runs)
        for like in likes
    )
    spots = spots[spots["half"] == HALVES[side]].reset_index(drop=True)
    inning, outs, lead, runs = spots[["inning", "outs", "lead", "inning_runs"]].to_numpy(int).T
    half, state = np.full(len(spots), side), state_of(outs, BASES.index(bases))
    home_lead = lead if side == HOME else -lead
    states = game.completed(GameStates.with_lead(inning, half, state, home_lead, runs))
    return spots.assign(
        state=states.state,
        runs_to_cap=game.runs_to_cap(states),
        innings_left=game.rules.innings - inning,
        weight=_RUNS_IN_WEIGHT**runs
        * np.where(inning < game.rules.innings, 1, _LAST_INNING_WEIGHT),
    ), states
