"""One side at bat: who its players are, its plays, and what each player can be told to try."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np

from baseout.matchup.game import Game
from baseout.model.arrays import Bools
from baseout.model.names import without_extensions
from baseout.model.options import BUNT_HIT, STEAL_HOME, STEALS, MoveDistribution, Option
from baseout.model.players import Batter
from baseout.model.spots import LEAD_EDGES
from baseout.model.staff import BULLPEN
from baseout.model.states import LIVE, RUNNERS
from baseout.model.teams import Team
from baseout.strategy.decisions.options import OptionSet, Rates, option_set
from baseout.strategy.decisions.steals import lead_runner
from baseout.strategy.decisions.uncertainty import league_errors, record_variance
from baseout.strategy.decisions.untried import LEAST_TRIED, RARE_HABIT
from baseout.web.tabulation import Json
from baseout.web.tabulation.plays import listed_moves, play_tables
from baseout.web.tabulation.rounded import FULL, Rounded

_Numbers = defaultdict[tuple[int, MoveDistribution], int]  # of the outcomes from each state


def offense_tables(game: Game, side: int, success: Rates, stages: Bools, step: float) -> Json:
    """`players` are the lineup's `slots` and then the bench. `errors` is as `LeagueErrors`.

    `rows` has the row of the plays' chances for each [phase, stage], as `Offense.distinct`.
    Chances are rounded to `step`. To save space, those against the starter are zero except in
    the `stages` [phase, stage] that the page can reach.
    The players have the same few `outcomes` of their options, so they refer to them by number.
    """
    offense, offered = game.sides[side], option_set(game, side, success)
    team, fielding = game.teams[side], game.teams[1 - side]
    types = game.pitch_model.types(offense.tables.transitions)
    used = stages | (np.arange(offense.stages) == BULLPEN)
    tables, row = offense.distinct
    errors = vars(league_errors(offered.league))
    numbers: _Numbers = defaultdict(count().__next__)
    players = [_player(offered, player, numbers) for player in (team.batters if team else [None])]
    return {
        "team": team_name(team),
        "slots": offense.slots,
        "players": players if team else players * offense.slots,
        "outcomes": [_distribution(*each) for each in numbers],
        "opposing_starter": fielding.starter.name if fielding and fielding.starter else None,
        "amateur": offered.amateur,
        "bunt_hit": offered.rates.get(BUNT_HIT, 0),
        "untried": None if offered.amateur else _untried(offered),
        "rows": Rounded(row),
        "plays": play_tables(tables, types, np.isin(np.arange(row.max() + 1), row[used]), step),
        "errors": {name: Rounded(values, FULL.value) for name, values in errors.items()},
    }


def team_name(team: Team | None) -> str:
    return without_extensions(team.name) if team else ""


def _untried(offered: OptionSet) -> Json:
    """What `is_untried` needs. The axes of `shares` are those of `SPOT_SHAPE`."""
    return {
        "shares": Rounded(offered.tried, FULL.chance),
        "lead_edges": LEAD_EDGES,
        "least_tried": LEAST_TRIED,
        "rare_habit": RARE_HABIT,
    }


def _player(offered: OptionSet, player: Batter | None, numbers: _Numbers) -> Json:
    """`options` has each state's bunts, steals and intentional walk, as if he did them all.

    Each option depends on one player, so the page takes it from whoever bats or runs.
    """
    unrated = replace(offered, rates={})

    def in_state(state: int) -> list[Json]:
        runners = [player] * RUNNERS[state]
        given = offered.priced_with(state, player, runners)
        own = unrated.priced_with(state, player, runners) if offered.rates else given
        return [_option(state, *pair, numbers) for pair in zip(given, own, strict=True)]

    return {
        "name": player.name if player else "",
        "jersey": player.jersey if player else "",
        "record_variance": record_variance(player) if player else 0,
        "options": [in_state(state) if offered.known[state] else [] for state in range(LIVE)],
    }


def _option(state: int, option: Option, own: Option, numbers: _Numbers) -> Json:
    """As `Option`. `own_rate` is the model's, where the user has given another.

    A steal's `runner` counts among those on base, from first.
    """
    runner = (
        int(RUNNERS[state]) - 1 if option.name == STEAL_HOME else lead_runner(option.name, state)
    )
    return {
        "name": option.name,
        "runner": runner if option.name in STEALS else None,
        "success": numbers[state, option.success],
        "failure": option.failure and numbers[state, option.failure],
        "ways": [numbers[state, way] for way in option.ways],
        "rate": option.success_rate,
        "own_rate": own.success_rate,
        "full_count_rate": option.full_count_rate,
        "habit": option.habit,
        "rate_given": option.rate_given,
        "assumed": option.assumed,
        "attempts": option.attempts if np.isfinite(option.attempts) else None,
    }


def _distribution(state: int, moves: MoveDistribution) -> Json:
    return {"moves": listed_moves(state, moves.kind, moves.state), "chance": moves.chance.tolist()}
