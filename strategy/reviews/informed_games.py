"""A table's games, each with its players as they were known that morning if they can be."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from baseout.data.plays.feed.game import LINEUPS
from baseout.data.plays.raw import RUNNER_COLUMNS
from baseout.data.plays.rows import (
    codes,
    goes_on,
    half_inning,
    opens_half,
    player_names,
    starts,
    states,
    texts,
    total_before,
)
from baseout.data.plays.substitutes import reserves_in, substitutes_in
from baseout.data.store.game_logs import game_log
from baseout.data.store.seasons import last_season, nearest_season
from baseout.estimate.shrinkage import shrinkage_of
from baseout.matchup.game import Game
from baseout.matchup.season_players import (
    ProjectedPlayers,
    SeasonPlayers,
    players_on,
    season_players,
)
from baseout.model.about import About
from baseout.model.arrays import Ints
from baseout.model.errors import BaseoutError
from baseout.model.events import Event
from baseout.model.game_states import SIDE_NAMES
from baseout.model.names import first_few
from baseout.model.states import BATTED, HOMER, RUNNING, next_states
from baseout.strategy.reviews.lineups import (
    Card,
    Heading,
    Play,
    PlayedGame,
    played_game,
    starting_clubs,
)
from baseout.strategy.reviews.player_resolver import PlayerResolver
from baseout.strategy.reviews.setting import GameFactory, unstarted_game

_MOST_NAMED = 12
_DATED = "as known on the morning"
_NOT_MAJOR_LEAGUE = "an informed review needs major-league teams, whose players are bundled"
_HEADING = ("game", "away_team", "home_team", "park")


class NotInformedError(BaseoutError):
    """The plays do not say enough of who was in the game."""


@dataclass(frozen=True)
class Basis:
    """What some games were valued from: the `last` one's setting, and the texts of them all."""

    last: About
    leagues: frozenset[str] = frozenset()
    lines: tuple[str, ...] = ()
    unknown: frozenset[str] = frozenset()

    def then(self, later: "Basis") -> "Basis":
        """That of these games and some later ones together."""
        lines = tuple(dict.fromkeys(self.lines + later.lines))
        return Basis(later.last, self.leagues | later.leagues, lines, self.unknown | later.unknown)

    @property
    def about(self) -> About:
        if not self.lines:
            return self.last
        about = self.last
        if len(self.leagues) > 1:
            about = replace(about, data=f"{about.data} for the last game")
        mornings = sum(text.startswith(_DATED) for text in self.lines)
        lines = [f"{_DATED} of each"] if mornings > 1 else self.lines
        used = f"each game's own lineups and pitchers, {' or '.join(lines)}"
        return about.assuming(used, _rookies(self.unknown))


class InformedGames:
    """Yields each game's positions in `plays`, and the game. Only one day's are held at a time.

    The plays are of one season, and `setting` is the game that `setup` made for it.
    """

    def __init__(self, plays: pd.DataFrame, setting: Game, setup: GameFactory) -> None:
        if plays["level"].notna().any():
            raise NotInformedError(_NOT_MAJOR_LEAGUE)
        if plays["slot"].isna().any() or (plays["slot"] < 1).any():
            raise NotInformedError("an informed review needs each batter's slot in the order")
        _require_unbroken(plays)
        self._plays, self._setting, self._setup = plays, setting, setup
        self._last: PlayedGame | None = None
        self._leagues: set[str] = set()
        self._lines: dict[str, None] = {}
        self._unknown: dict[str, None] = {}

    def __iter__(self) -> Iterator[tuple[Ints, PlayedGame]]:
        plays, names = self._plays, player_names(self._plays)
        columns, first = _columns(plays), np.flatnonzero(starts(codes(plays, "game")))
        heads = {name: texts(plays, name)[first] for name in _HEADING}
        days = plays["date"].to_numpy("datetime64[D]")[first]
        swapped, stops = plays["home_bats_first"].to_numpy()[first], [*first[1:], len(plays)]
        posted = {game["game"]: game[LINEUPS] for game in plays.attrs.get(LINEUPS, ())}
        names |= {id_: name for own in posted.values() for id_, name in own["names"].items()}
        listed = map(reserves_in, texts(plays, "reserves")[first])
        names = {own.id: own.name for roster in listed for own in roster if own.name} | names
        order = np.argsort(days, kind="stable")
        for game, new_day in zip(order, starts(days[order].view(np.int64)), strict=True):
            if new_day:
                setting, players = _known_on(days[game], self._setting, self._setup)
                resolver = PlayerResolver(setting, players, names, self._unknown)
                self._leagues.add(setting.about.data)
                self._lines[_lines(players)] = None
            rows = np.arange(first[game], stops[game])
            facts = {name: values[game] for name, values in heads.items()}
            cards = _posted_cards(posted.get(facts["game"])) or _logged_cards(
                facts["game"], players
            )
            heading = _heading(facts, cards, swapped[game])
            own = [Play(*row) for row in zip(*(c[rows].tolist() for c in columns), strict=True)]
            played = played_game(resolver, heading, own)
            self._last = played
            yield rows, played

    @property
    def basis(self) -> Basis:
        """That of the games so far."""
        if self._last is None:
            return Basis(self._setting.about)
        setting = self._last.setting
        playing = [player for club in self._last.clubs for player in club.team.in_play]
        dated = any(text.startswith(_DATED) for text in self._lines)
        last = replace(setting.about, shrinkage=shrinkage_of(setting.league, playing, dated))
        return Basis(last, frozenset(self._leagues), tuple(self._lines), frozenset(self._unknown))


def informed_start(facts: Mapping[str, Any], setup: GameFactory) -> tuple[Game, About]:
    """A game with no plays yet, between the lineups and the starters that its feed has posted."""
    if facts["level"]:
        raise BaseoutError(_NOT_MAJOR_LEAGUE)
    day, posted = np.datetime64(facts["date"]), facts[LINEUPS]
    setting, players = _known_on(day, unstarted_game(facts, setup), setup)
    resolver = PlayerResolver(setting, players, posted["names"])
    away, home = starting_clubs(resolver, _heading(facts, _posted_cards(posted), False), [])
    game = setting.between(away.team, home.team)
    awaited = [
        f"{club.team.name} has posted no {part}"
        for club, side in zip((away, home), SIDE_NAMES, strict=True)
        for part, key in (("lineup", "order"), ("starter", "starter"))
        if not posted[side][key]
    ]
    used = f"the posted lineups and starters, {_lines(players)}"
    return game, game.about.assuming(used, ", ".join(awaited), _rookies(resolver.unknown))


def _require_unbroken(plays: pd.DataFrame) -> None:
    """The plays before one say who is in the game, who is due up and how tired the starters are."""
    opens = (half_inning(plays) == 0) & (plays["outs"].to_numpy() == 0)
    whole = np.where(starts(codes(plays, "game")), opens, np.roll(goes_on(plays), 1))
    if not whole.all():
        play = plays.iloc[whole.argmin()]
        raise NotInformedError(
            f"game {play['game']} lacks plays before one in the {play['half']} of inning "
            f"{play['inning']}, and an informed review needs them: choose rows after the review"
        )


def _known_on(day: np.datetime64, setting: Game, setup: GameFactory) -> tuple[Game, SeasonPlayers]:
    """The players and the setting of a day's games.

    They are that morning's where there are dated lines, unless the user named another season or
    a date of their own.
    """
    if setting.league.date:
        return setting, players_on(np.datetime64(setting.league.date, "D"))
    season = last_season(setting.league)
    if not np.isnat(day):
        year, players = day.astype(object).year, None
        if season in (year, nearest_season(year)):
            with suppress(BaseoutError):
                players = players_on(day)
        if players:
            return setup(nearest_season(year), setting.rules, players.league) or setting, players
    return setting, season_players(season)


def _lines(players: SeasonPlayers) -> str:
    if not isinstance(players, ProjectedPlayers):
        return f"with {players.season} lines"
    if players.outlook.log is None:
        return f"as projected for {players.season}, of which no earlier game is stored"
    return f"{_DATED} of {players.date}"


def _rookies(unknown: Iterable[str]) -> str:
    names = first_few(sorted(unknown), _MOST_NAMED)
    return names and f"a rookie's line for those with no record: {names}"


def _heading(facts: Mapping[str, Any], cards: Sequence[Card] | None, swapped: bool) -> Heading:
    """`cards` are the visitors' and the home team's, which bats first if they are `swapped`."""
    teams, turn = [facts[f"{side}_team"] or "" for side in ("away", "home")], -1 if swapped else 1
    return Heading(teams[::turn], cards and cards[::turn], teams[1], facts["park"] or "")


def _posted_cards(posted: Mapping[str, Any] | None) -> list[Card] | None:
    return [(posted[s]["order"], posted[s]["starter"]) for s in SIDE_NAMES] if posted else None


def _logged_cards(game: str, players: SeasonPlayers) -> list[Card] | None:
    """Who started a game of the store, which its plays do not show if he left before his turn."""
    log = game_log(players.season)
    if log is None or not (rows := np.flatnonzero(log.game == game)).size:
        return None
    lineups, starters = (log.ids[ids[rows[0]]].tolist() for ids in (log.lineups, log.starters))
    return list(zip(lineups, starters, strict=True))


def _batters_and_pitchers(plays: pd.DataFrame) -> list[np.ndarray]:
    """Each play's, by id or else by name."""
    batters, pitchers = (
        np.where(plays[role].isna(), texts(plays, f"{role}_name"), texts(plays, role))
        for role in ("batter", "pitcher")
    )
    if (batters == "").all() or (pitchers == "").any():
        raise NotInformedError(
            "an informed review needs the batters and the pitchers, by id or name"
        )
    return [batters, pitchers]


def _columns(plays: pd.DataFrame) -> list[np.ndarray]:
    """An array for each field of `Play`."""
    state, event, runs = states(plays), codes(plays, "event"), plays["runs"].to_numpy(np.intp)
    batted, outs = event < Event.STEAL, plays["outs_after"].to_numpy(np.intp)
    scores = np.column_stack([plays["away_score"], plays["home_score"]])
    return [
        plays["inning"].to_numpy(),
        codes(plays, "half"),
        state,
        total_before(runs, opens_half(plays)),
        np.where(plays["home_bats_first"].to_numpy()[:, None], scores[:, ::-1], scores),
        plays["slot"].to_numpy(np.intp) - 1,
        *_batters_and_pitchers(plays),
        np.column_stack([texts(plays, name) for name in RUNNER_COLUMNS]),
        batted,
        runs,
        np.where(event == Event.HOME_RUN, HOMER, np.where(batted, BATTED, RUNNING)),
        next_states(state, batted, outs, codes(plays, "bases_after"), runs),
        _substitutes(plays),
    ]


def _substitutes(plays: pd.DataFrame) -> np.ndarray:
    listed, swapped = texts(plays, "substitutes"), plays["home_bats_first"].to_numpy()
    found = np.empty(len(plays), object)
    found.fill(())
    for row in np.flatnonzero(listed != ""):
        entered = substitutes_in(listed[row])
        found[row] = [own._replace(side=own.side ^ int(swapped[row])) for own in entered]
    return found
