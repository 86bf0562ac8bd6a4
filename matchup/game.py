"""A game between leagues, sequences of tables or teams, put together for the engines."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from baseout.data.files import PathLike
from baseout.data.store.seasons import last_season
from baseout.estimate.context import Context, observed_context
from baseout.estimate.pitches import pitch_model
from baseout.estimate.shrinkage import shrinkage_of
from baseout.matchup.amateur_staffs import measured, pitches_as_usual
from baseout.matchup.form import game_form
from baseout.matchup.offenses import Facing, average_team, offense_of, tables_against
from baseout.matchup.rosters import batter_for, pitcher_for
from baseout.matchup.setting import (
    AtBat,
    Batters,
    batting_of,
    for_year,
    require_one_level,
    setting_of,
)
from baseout.matchup.staffs import RatedStaff, relieved, staff_of
from baseout.matchup.team_text import who_plays
from baseout.model.about import About
from baseout.model.blas import one_blas_thread
from baseout.model.checks import choice, instance
from baseout.model.errors import BaseoutError, SituationError
from baseout.model.form import Form
from baseout.model.game_spec import CLOSE, GameSpec, Offense
from baseout.model.game_states import AWAY, HOME, SIDE_NAMES, SIDES, GameStates
from baseout.model.league import League
from baseout.model.players import Batter, ByPAResult, Pitcher, Player, PlayerT, find_each
from baseout.model.rules import Rules
from baseout.model.situation import Situation
from baseout.model.states import BASES, HALVES
from baseout.model.table import Table
from baseout.model.teams import Team, shared_starter, unshrunk_players

_AMATEUR_HOOK = "a starter is pulled as in the major leagues, with no pitch limit"


@dataclass(frozen=True)
class _Change:
    """Who has come in while `side` bats: a pinch hitter in `slot`, or a reliever in `inning`."""

    side: int
    slot: int
    batter: Batter | None
    inning: int
    reliever: Pitcher | None


@dataclass(frozen=True, eq=False, init=False, repr=False, kw_only=True)
class Game(GameSpec):
    """A game between two sides in a league, under some rules. It cannot be changed once made.

    Parameters
    ----------
    league : League or int, optional
        The run environment, or a year for its season. By default, the teams' own or else the
        latest season.
    rules : Rules, str or path, optional
        The rules, a preset's name or a rules file. By default, the league's.
    context : {"neutral", "observed"}, default "neutral"
        `"observed"` adds the home edge and the effects of the inning.
    away, home : Team, League, Table or sequence, optional
        Each side: a team, a league or a year, or a sequence of tables or leagues with one for each
        plate appearance, which is cycled. By default, the league's average.
    regress : bool, default True
        Whether players' rates are shrunk toward their league.

    Attributes
    ----------
    league : League
        The run environment.
    rules : Rules
        The rules.
    teams : tuple
        The away and the home team, with None for a side that is not a team.
    about : About
        What the game was made from.

    Examples
    --------
    >>> import baseout as bo
    >>> game = bo.Game(away=bo.team("CHW", 2024), home=bo.team("LAD", 2024))
    >>> round(bo.win_probability(game).home_win, 2)
    0.7
    """

    league: League
    teams: tuple[Team | None, Team | None]
    batting: tuple[AtBat, AtBat]
    _context: Context | None
    _regress: bool

    @one_blas_thread()
    def __init__(
        self,
        league: League | int | None = None,
        rules: Rules | PathLike | None = None,
        context: str = "neutral",
        away: Batters = None,
        home: Batters = None,
        *,
        regress: bool = True,
    ) -> None:
        _completed([(self, self._set_up(league, rules, context, away, home, regress))])

    def _set_up(
        self,
        league: League | int | None,
        rules: Rules | PathLike | None,
        context: str,
        away: Batters,
        home: Batters,
        regress: bool = True,
    ) -> list[Facing]:
        """All but the tables. Returns the sides for which those are needed."""
        named = instance("a game's first argument", for_year(league), League | None, "a League")
        instance("a game's rules", rules, Rules | str | os.PathLike | None, "Rules or a name")
        given = [side for side in (home, away) if isinstance(side, Team)]
        if shared := shared_starter(away, home):
            raise BaseoutError(f"{shared.name} cannot start for both sides")
        league, played = setting_of(named, rules, given)
        batting = tuple(batting_of(side, league, played, regress) for side in (away, home))
        teams = [side for side in batting if isinstance(side, Team)]
        require_one_level(batting)
        batting = tuple(measured(s, league, teams) if isinstance(s, Team) else s for s in batting)
        observed = choice("context", context, ("neutral", "observed")) == "observed"
        vars(self).update(
            league=league,
            teams=tuple(side if isinstance(side, Team) else None for side in batting),
            rules=played,
            batting=batting,
            _context=observed_context(league) if observed else None,
            _regress=regress,
        )
        return [Facing(league, batting[side], self._staff(side)) for side in SIDES]

    def __repr__(self) -> str:
        return f"Game({self.about})"

    @property
    def observed(self) -> bool:
        """Whether it is played in the observed context."""
        return self._context is not None

    def between(self, away: Batters, home: Batters) -> "Game":
        """Another game in this league, under these rules and in this context.

        Parameters
        ----------
        away, home : Team, League, Table or sequence
            The sides, as for `Game`.

        Returns
        -------
        Game
            The new game.
        """
        context = "observed" if self.observed else "neutral"
        return Game(self.league, self.rules, context, away, home, regress=self._regress)

    def form(self, spread: bool | float = True) -> Form | None:
        """How much each side's level on the day varies.

        Parameters
        ----------
        spread : bool or float, default True
            True for the amount fitted to the league's seasons and to what is known of the teams,
            or the standard deviation of each side's log runs, up to 0.6.

        Returns
        -------
        Form or None
            Each side's `spreads`, and its `odds` of making no out at each level. It is None if
            `spread` is false, and if it is True for amateurs, for whom nothing has been fitted.
        """
        return game_form(self, self.league, self.teams, spread)

    def at(self, situation: Situation | None = None) -> tuple[GameSpec, GameStates]:
        """The game as it goes on from a situation, with any reliever or pinch hitter in it.

        A named batter who is in the lineup is up in his own slot. Any other keeps the slot that is
        due for the rest of the game.

        Parameters
        ----------
        situation : Situation, optional
            Where the game stands.

        Returns
        -------
        GameSpec
            The tables and rules that the engines take.
        GameStates
            The situation as numbers.
        """
        spot = situation or Situation()
        if spot.runners:
            self.runners_at(spot)
        if not (spot.pitcher or spot.batter):
            return super().at(spot)
        side = HALVES.index(spot.half)
        slot, batter = self._due(spot)
        spot = _told(replace(spot, batter=None), side, up=slot + 1)
        spot, reliever = self._on_the_mound(spot)
        if not (batter or reliever):
            return super().at(spot)
        change = _Change(side, slot if batter else 0, batter, spot.inning, reliever)
        return _changed_spec(self, change).at(spot)

    def batter_at(self, situation: Situation) -> Batter | None:
        """Who is at the plate.

        Parameters
        ----------
        situation : Situation
            Where the game stands.

        Returns
        -------
        Batter or None
            The batter, if he is known.
        """
        slot, pinch_hitter = self._due(situation)
        team = self.teams[HALVES.index(situation.half)]
        return pinch_hitter or (team.lineup[slot % len(team.lineup)] if team else None)

    def runners_at(self, situation: Situation) -> tuple[Batter | None, ...]:
        """Who is on base: those whom the situation names, or else the batters before.

        Parameters
        ----------
        situation : Situation
            Where the game stands.

        Returns
        -------
        tuple of Batter or None
            The runners from first base to third, with None for one who is not known.
        """
        bases = situation.bases or BASES[self.schedule[situation.inning, AWAY].opening]
        count, team = len(bases.replace("_", "")), self.teams[HALVES.index(situation.half)]
        if situation.runners:
            if len(situation.runners) != count:
                raise BaseoutError(
                    f"runners names {len(situation.runners)}, but the bases {bases} hold {count}"
                )
            return find_each(situation.runners, lambda name: self._named(batter_for, team, name))
        slot = self._due(situation)[0]
        order = team.lineup if team else (None,)
        return tuple(order[(slot - 1 - k) % len(order)] for k in range(count))

    def _named(self, find: Callable[..., PlayerT], team: Team | None, name: str) -> PlayerT:
        """A side with no season of its own takes the other side's projections, or their date."""
        projected = next((t.season for t in self.teams if t and t.projected), None)
        date = self.league.date or next((t.date for t in self.teams if t and t.date), None)
        player = find(team, name, projected or last_season(self.league), bool(projected), date)
        require_one_level(self.batting, [player])
        if team:
            team._require_present(player)
        return player if self._regress else unshrunk_players([player])[0]

    @property
    def _park(self) -> ByPAResult | None:
        return home.park if (home := self.teams[HOME]) else None

    def _staff(self, side: int) -> RatedStaff | None:
        """Those who pitch to a side."""
        batting, fielding = self.teams[side], self.teams[1 - side]
        if fielding is None or not fielding.has_pitchers:
            # A club's pitchers are moved out of their own park and into the game's, so its batters
            # must be too. They then face the league's average.
            club = batting is not None and batting.has_pitchers and batting.park is not None
            return staff_of(self.league, None, self._park, self.rules.innings) if club else None
        if pitches_as_usual(fielding, self.league, [team for team in self.teams if team]):
            return None
        return staff_of(self.league, fielding, self._park, self.rules.innings)

    def _offense(self, side: int, tables: Table, staff: RatedStaff | None) -> Offense:
        return offense_of(tables, staff, self._context, side)

    def _due(self, spot: Situation) -> tuple[int, Batter | None]:
        """The slot that is up, from 0, and the named batter if he changes its tables."""
        side = HALVES.index(spot.half)
        slot, team = (spot.away_up, spot.home_up)[side] - 1, self.teams[side]
        if not spot.batter:
            return slot, None
        batter = self._named(batter_for, team, spot.batter)
        if team is None or batter not in team.lineup:
            return slot, batter
        # He is known to be in the game, so the bench no longer takes a share of his turns.
        entering = batter if team.reserves and team.reserves.shares_of([batter])[0] else None
        if team.lineup[slot % len(team.lineup)] == batter:
            return slot, entering
        own = team.lineup.index(batter)
        if slot:
            raise BaseoutError(
                f"{batter.name} bats in slot {own + 1}, but {SIDE_NAMES[side]}_up is {slot + 1}"
            )
        return own, entering

    def _on_the_mound(self, spot: Situation) -> tuple[Situation, Pitcher | None]:
        """The situation with its named pitcher in, and that pitcher unless he is the starter.

        A starter who is named past the end of his hook finishes the half-inning, as a reliever.
        """
        if not spot.pitcher:
            return spot, None
        side = HALVES.index(spot.half)
        fielding = self.teams[1 - side]
        pitcher = self._named(pitcher_for, fielding, spot.pitcher)
        spot = _told(replace(spot, pitcher=None), 1 - side, starter_out=False)
        if fielding and pitcher == fielding.starter:
            with suppress(SituationError):
                if super().at(spot)[1].starter_in[0, side]:
                    return spot, None
        return _told(spot, 1 - side, starter_faced=0, starter_allowed=0), pitcher

    def _about(self) -> About:
        data = [self.league.about.data]
        for name, side in zip(SIDE_NAMES, self.batting, strict=True):
            if isinstance(side, Team):
                starter = f", {side.starter.name} pitching" if side.starter else ""
                data.append(f"{name}: {side.label}{starter}")
            elif isinstance(side, League) and side is not self.league:
                data.append(f"{name}: {side.source.removeprefix(self.league.source + ', ')}")
        context = str(self._context or "neutral")
        rosters = {
            f"{side}_{part}": text
            for side, team in zip(SIDE_NAMES, self.teams, strict=True)
            for part, text in (who_plays(team) if team else {}).items()
        }
        hooked = any(t and t.starter and (t.amateur or self.rules.amateur) for t in self.teams)
        assumed, shrinkage = _AMATEUR_HOOK * hooked, self._shrinkage()
        return About("; ".join(data), self.rules.name, context, shrinkage, assumed, **rosters)

    def _shrinkage(self, *others: Player) -> str:
        playing = [player for team in self.teams if team for player in team.in_play]
        dated = any(team and team.date for team in self.teams)
        return shrinkage_of(self.league, [*playing, *others], dated)


def games_between(
    league: League, context: str, matchups: Sequence[tuple[Rules, Team, Team]]
) -> list[Game]:
    """A game for each of some rules, visitors and home teams, sooner than one at a time."""
    games = [object.__new__(Game) for _ in matchups]
    pairs = zip(games, matchups, strict=True)
    _completed([(game, game._set_up(league, own[0], context, *own[1:])) for game, own in pairs])
    return games


def _completed(games: Sequence[tuple[Game, list[Facing]]]) -> None:
    """Give games that have been set up their tables, which are fitted together."""
    tables = iter(tables_against([side for _, sides in games for side in sides]))
    for game, sides in games:
        away, home = (game._offense(side, next(tables), sides[side].staff) for side in SIDES)
        pitches = partial(pitch_model, game.league)
        GameSpec.__init__(game, game.rules, (away, home), CLOSE, game._about(), pitches)


@lru_cache(maxsize=32)
def _changed_spec(game: Game, change: _Change) -> GameSpec:
    """The game with a pinch hitter or a reliever in it. The latest few are kept, as solved."""
    side, told = change.side, []
    batting, staff = game.batting[side], game._staff(side)
    if change.batter:
        batting = _with_pinch_hitter(batting, change.slot, change.batter)
        told.append(f"{change.batter.name} bats in slot {change.slot + 1} from now on")
    if change.reliever:
        park = game._park if staff else None
        fielding = game.teams[1 - side] if staff else None
        staff = relieved(game.league, fielding, change.reliever, park, change.inning)
        told.append(f"{change.reliever.name} finishes this half-inning")
    offense = game._offense(side, tables_against([Facing(game.league, batting, staff)])[0], staff)
    sides = (offense, game.sides[HOME]) if side == AWAY else (game.sides[AWAY], offense)
    shrinkage = game._shrinkage(*filter(None, [change.batter, change.reliever]))
    about = replace(game.about, shrinkage=shrinkage).assuming(", ".join(told))
    return GameSpec(game.rules, sides, game.close, about, game.pitches)


def _told(spot: Situation, team: int, **fields: Any) -> Situation:
    """The situation with some of one team's fields replaced, such as `up` for `away_up`."""
    return replace(spot, **{f"{SIDE_NAMES[team]}_{name}": v for name, v in fields.items()})


def _with_pinch_hitter(batting: AtBat, slot: int, batter: Batter) -> Team:
    if isinstance(batting, Table):
        raise BaseoutError("a pinch hitter needs a team or a league at bat, not bare tables")
    team = average_team(batting) if isinstance(batting, League) else batting
    return team.with_batter(slot % len(team.lineup), batter)
