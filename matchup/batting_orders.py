"""Who bats in a game, for results that name the players."""

from dataclasses import replace

import numpy as np

from baseout.data.store.seasons import last_season
from baseout.estimate.habits import habits
from baseout.estimate.lineup_changes import staying_chances
from baseout.matchup.game import Game
from baseout.matchup.running import stealers
from baseout.model.arrays import Floats
from baseout.model.box import BoxSpec
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES
from baseout.model.league import League
from baseout.model.part_games import PartGame
from baseout.model.players import Batter, Line, as_shares
from baseout.model.teams import SLOTS, Team


def teams_of(game: GameSpec) -> tuple[Team | None, Team | None]:
    """The away and the home team, with None for a side that is not a team."""
    return game.teams if isinstance(game, Game) else (None, None)


def with_batting_orders(spec: GameSpec, teams: tuple[Team | None, ...]) -> GameSpec:
    """The same game, with nine batters taking turns wherever one table stands for a whole side."""
    away, home = (
        replace(offense, tables=offense.tables[:, :, np.zeros(SLOTS, np.intp)])
        if offense.slots == offense.stages == 1 and teams[side] is None
        else offense
        for side, offense in zip(SIDES, spec.sides, strict=True)
    )
    if (away, home) == spec.sides:
        return spec
    return GameSpec(spec.rules, (away, home), spec.close, spec.about, spec.pitches)


def box_spec(game: Game, form: bool | float = True, through: int | None = None) -> BoxSpec:
    """The game as its box score is kept, with each team's lineup starting it."""
    if not all(offense.tables.has_events for offense in game.sides):
        raise BaseoutError(
            "a matrix or a counts file does not say which plays are hits or walks, so it has no "
            "box score; use a season or a fitted model"
        )
    if any(team and _has_bench_in_it(team) for team in game.teams):
        sides = zip(game.teams, game.batting, strict=True)
        game = game.between(*(_without_bench(team) if team else own for team, own in sides))
    part = PartGame.of(game, None, form, through)
    spec, staying = with_batting_orders(part.spec, game.teams), []
    for team, offense in zip(game.teams, spec.sides, strict=True):
        if game.rules.amateur or game.league.amateur or (team and team.amateur):
            staying.append(np.ones((offense.slots, 1)))
            note = "amateurs bat all game"
        else:
            season = last_season(game.league)
            pitchers = (
                [batter.pitcher for batter in team.lineup] if team else [False] * offense.slots
            )
            staying.append(staying_chances(season, pitchers, game.rules.innings))
            note = f"starting batters leave the game as often as in {season}"
        part = replace(part, spec=spec, about=part.about.assuming(note))
    away, home = (
        _stealers(team.league or game.league, team) if team else None for team in game.teams
    )
    return BoxSpec(part, (staying[AWAY], staying[HOME]), (away, home))


def _stealers(league: League, team: Team) -> Floats | None:
    return stealers(league, habits(league, team.lineup))


def _has_bench_in_it(team: Team) -> bool:
    return bool(team.reserves) or any(batter.bench_allowance for batter in team.lineup)


def _without_bench(team: Team) -> Team:
    """The team with each of its lineup hitting as he himself does."""
    return replace(team, reserves=None, lineup=tuple(map(_as_himself, team.lineup)))


def _as_himself(batter: Batter) -> Batter:
    if batter.bench_allowance is None:
        return batter
    line = batter.line
    own = Line.of(line.pa * as_shares(line.counts / batter.bench_allowance), line.sacrifices or 0)
    return replace(batter, line=own, bench_allowance=None)
