"""Values real games with the lineups and pitchers that were in them on each play.

A play is valued before and after with the players of its own stint, so that one pass of the solver
serves the stint's plays and all that might have come of them.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from baseout.data.store.caching import store_cache
from baseout.estimate.context import observed_context
from baseout.exact.game.batting import Batting
from baseout.exact.game.forward import SidesApart
from baseout.exact.game.solution import next_moves, solve
from baseout.exact.game.wp_changes import RESULT_WORTH
from baseout.matchup.game import Game
from baseout.model.about import About
from baseout.model.arrays import Floats
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDES, GameStates
from baseout.model.league import League
from baseout.model.progress import with_progress
from baseout.model.rules import Rules
from baseout.model.staff import BULLPEN
from baseout.model.states import KINDS, RUNNING, STATES
from baseout.strategy.reviews.informed_games import InformedGames
from baseout.strategy.reviews.lineups import PlayedGame, with_own_starter
from baseout.strategy.reviews.matchups import side_matchups
from baseout.strategy.reviews.setting import GameFactory

# For each stint: the chances of its plays' moves [play, kind, next state], and what values its
# game states for the team that bats last.
_Valuers = Iterator[tuple[Floats, Callable[[GameStates], Floats]]]


def informed_chances(
    plays: pd.DataFrame, setting: Game, setup: GameFactory
) -> tuple[Floats, Floats, Floats, About]:
    """The chances of the team that bats last, before and after each play, and the leverage."""
    found, games = np.zeros((3, len(plays))), InformedGames(plays, setting, setup)
    for rows, game in with_progress(games, plays["game"].nunique(), "games"):
        found[:, rows] = _chances(game)
    unit = _leverage_per_change(setting.league, setting.rules, setting.observed)
    return found[0], found[1], found[2] * unit, games.basis.about


@store_cache(8)
def _leverage_per_change(league: League, rules: Rules, observed: bool) -> float:
    """That of a plain review, so that leverage can be compared between games and players."""
    return solve(Game(league, rules, "observed" if observed else "neutral")).leverage_per_change


def _chances(game: PlayedGame) -> Floats:
    """[(before, after, expected absolute change), play]."""
    schedule, found = game.setting.schedule, np.empty((3, len(game.plays)))
    apart = schedule.first_deciding_inning == schedule.innings and game.setting.known.all()
    kinds, afters = np.array([(play.kind, play.after) for play in game.plays]).T
    for stint, (moves, value) in zip(
        game.stints, (_shared if apart else _afresh)(game), strict=True
    ):
        rows = np.array(stint.plays)
        origin, kind, state = np.nonzero(moves)
        # A running play that changes nothing leads from each game state to itself.
        reached = game.game_states[np.concatenate([rows, rows, rows[origin]])].after(
            np.concatenate([np.full(len(rows), RUNNING), kinds[rows], kind]),
            np.concatenate([game.game_states.state[rows], afters[rows], state]),
        )
        values = value(reached)
        before, after, possible = np.split(values, [len(rows), 2 * len(rows)])
        change = moves[origin, kind, state] * np.abs(possible - before[origin])
        found[:, rows] = before, after, np.bincount(origin, change, len(rows))
    return found


def _shared(game: PlayedGame) -> _Valuers:
    """Each side is solved alone, and again only where a substitution has changed it."""
    setting, phased, now, solver = game.setting, game.phased, game.game_states, None
    context = observed_context(setting.league) if setting.observed else None
    away, home = matchups = [side_matchups(game, side, context) for side in SIDES]
    for number, stint in enumerate(game.stints):
        sides, first = (away.usual[number], home.usual[number]), stint.plays[0]
        if solver is None or solver.sides != sides:
            solver = SidesApart(phased, sides)
        inning, side = game.plays[first][:2]
        reliever = matchups[side].relieved[number]
        table = (reliever or sides[side]).table[phased.phase(side, inning, game.close[first])]
        faced, slot = now.faced[stint.plays, side], now.slot[stint.plays, side]
        stage = np.minimum(BULLPEN + 1 + faced // table.shape[1], len(table) - 1)
        moves = matchups[side].tables[table[stage, slot]].moves
        yield (
            moves[np.arange(len(slot)), :, now.state[stint.plays]],
            partial(_worth, solver, reliever, stint.stays),
        )


def _worth(
    solver: SidesApart, reliever: Batting | None, stays: float, game_states: GameStates
) -> Floats:
    values = solver.values(game_states, reliever, solver.carried(game_states, stays)).clip(0.0, 1.0)
    return np.asarray(values @ RESULT_WORTH[: solver.results])


def _afresh(game: PlayedGame) -> _Valuers:
    """A mercy rule ties the sides together, so that each stint is a game of its own."""
    for stint in game.stints:
        spec, now = game.placed(stint)
        origin, kind, state, chance = next_moves(spec, now)
        moves = np.zeros((len(now), len(KINDS), STATES))
        moves[origin, kind, state] = chance
        yield moves, partial(_mixed, spec, stint.stays)


def _mixed(spec: GameSpec, stays: float, game_states: GameStates) -> Floats:
    values = np.zeros(len(game_states))
    for chance, is_in in ((stays, True), (1 - stays, False)):
        if chance:
            values += chance * solve(spec).home_value(with_own_starter(game_states, is_in))
    return values
