"""The teams of a real game as they looked before it began."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from more_itertools import chunked

from baseout.data.store.game_logs import GameLog, game_log
from baseout.data.store.games import ScheduledGame
from baseout.estimate.in_season.outlook import Outlook
from baseout.estimate.projection import require_projectable
from baseout.exact.game.pregame import ROUGHLY, pregame_scores
from baseout.exact.scores import FinalScores
from baseout.matchup.game import Game, games_between
from baseout.matchup.season_players import ProjectedPlayers, SeasonPlayers
from baseout.model.game_states import AWAY, HOME
from baseout.model.rules import PRESETS, Rules, season_rules
from baseout.model.teams import Team

_GAMES_TOGETHER = 4


def pregames(
    scheduled: Sequence[ScheduledGame],
    in_season: bool = False,
    log: GameLog | None = None,
    context: str = "observed",
) -> Iterator[Game]:
    """Each game as it looked from earlier seasons.

    The context, the hook and the park are as of the season before. Of a game's own season this
    reads only the rules, its starting lineups, and which hand each player bats or throws with.

    If `in_season`, they also use what was known that morning. The games are then of one season, in
    order of date, and its `log` is by default the store's.
    """
    for (year, date), group in groupby(scheduled, lambda game: (game.season, game.date)):
        require_projectable(year)
        day, games = np.datetime64(date, "D") if in_season else None, list(group)
        outlook = Outlook(year, log or game_log(year), day) if in_season else Outlook(year)
        players = ProjectedPlayers(year, outlook, day)
        players.expect(
            side
            for game in games
            for side in zip(game.teams, game.batters, game.starters, strict=True)
        )
        for some in chunked(games, _GAMES_TOGETHER):
            matchups = [(_rules(g), _team(g, AWAY, players), _team(g, HOME, players)) for g in some]
            yield from games_between(players.league, context, matchups)


def pregame_forecasts(
    scheduled: Sequence[ScheduledGame],
    in_season: bool = False,
    log: GameLog | None = None,
    context: str = "observed",
    form: bool | float = True,
) -> Iterator[FinalScores]:
    """The chances of the final scores of each of the `pregames`, to about 1e-7."""
    for played in pregames(scheduled, in_season, log, context):
        finals = pregame_scores(played, played.form(form), negligible=ROUGHLY)
        yield FinalScores(finals.trimmed(), played.about)


def _rules(game: ScheduledGame) -> Rules:
    rules = PRESETS["mlb-classic"] if game.postseason else season_rules(game.season)
    return rules if game.innings == rules.innings else rules.changed({"innings": game.innings})


def _team(game: ScheduledGame, side: int, players: SeasonPlayers) -> Team:
    code, starter = game.teams[side], game.starters[side]
    lineup = players.batters(game.batters[side], code, starter)
    fielders = [batter.id for batter in lineup if not batter.pitcher]
    team = Team(
        code,
        tuple(lineup),
        starter=players.pitchers([starter], code, fielders)[0],
        park=players.park(game.park),
    )
    return players.with_bullpen(team, code, fielders)
