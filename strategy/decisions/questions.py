"""Situations with their options. Those that differ only in the inning or the score share them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from baseout.matchup.game import Game
from baseout.model.arrays import Bools
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import SIDES, GameStates
from baseout.model.options import Option
from baseout.model.players import Batter
from baseout.model.situation import Situation
from baseout.strategy.decisions.at_count import AtCount
from baseout.strategy.decisions.options import (
    OptionSet,
    Rates,
    option_set,
    swing_away,
    without_tactics,
)
from baseout.strategy.decisions.uncertainty import league_errors

Placed = tuple[GameSpec, GameStates]  # a situation as `Game.at` gives it


@dataclass(frozen=True, eq=False)
class LegalOptions:
    """The `options` in a base-out state: swinging away, each legal bunt and steal, then the walk.

    `plain` are the same options with no count, from which the sampling errors come.
    """

    offered: OptionSet
    state: int
    batter: Batter | None
    options: tuple[Option, ...]
    plain: tuple[Option, ...]

    @cached_property
    def possible(self) -> Bools:
        """The moves [kind, next state] that any of them can make."""
        return np.asarray(np.any([option.possible for option in self.options + self.plain], axis=0))

    @cached_property
    def shared_variance(self) -> Callable[[Option, Option], float]:
        """`LeagueErrors.shared` for two of the plain options."""
        errors = league_errors(self.offered.league)
        return cache(partial(errors.shared, self.state, self.plain[0], self.batter))


class Question(NamedTuple):
    situation: Situation
    spec: GameSpec
    game_state: GameStates
    legal: LegalOptions


def questions(
    game: Game, spots: Sequence[Situation], placed: Sequence[Placed], success: Rates
) -> list[Question]:
    by_side = [option_set(game, side, success) for side in SIDES]
    known: dict[object, LegalOptions] = {}
    asked = []
    for spot, (spec, game_state) in zip(spots, placed, strict=True):
        offered, table = by_side[game_state.half[0]], spec.table_at(game_state)
        state, count = int(game_state.state[0]), int(game_state.count[0])
        batter, runners = game.batter_at(spot), game.runners_at(spot)
        runs_to_cap = int(spec.runs_to_cap(game_state)[0]) if count else 0
        chances = table.transitions, table.probability.tobytes()
        key = offered, chances, state, count, batter, runners, runs_to_cap
        if (legal := known.get(key)) is None:
            swing = swing_away(table, state)
            options = plain = (swing, *offered.priced_with(state, batter, runners))
            if count:
                chain = spec.pitch_model.chain(without_tactics(table))
                at_count = AtCount(chain, state, count, runs_to_cap)
                own = (swing, *replace(offered, rates={}).priced_with(state, batter, runners))
                pairs = zip(plain, own, strict=True)
                options = tuple(at_count.option(each, usual.success_rate) for each, usual in pairs)
            legal = known[key] = LegalOptions(offered, state, batter, options, plain)
        asked.append(Question(spot, spec, game_state, legal))
    return asked
