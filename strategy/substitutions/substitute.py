"""Whom to bring in: each change priced by the exact value of the game that follows it."""

from collections.abc import Sequence
from dataclasses import replace

from baseout.data.store.seasons import last_season
from baseout.matchup.game import Game
from baseout.matchup.offenses import average_team
from baseout.matchup.rosters import batter_for, pitcher_for
from baseout.model.checks import choice, whole_number
from baseout.model.errors import BaseoutError
from baseout.model.game_states import HOME, SIDE_NAMES
from baseout.model.league import League
from baseout.model.names import without_extensions
from baseout.model.players import Batter, Pitcher, PlayerT
from baseout.model.roles import identity
from baseout.model.situation import MOST_SCORE, Situation
from baseout.model.starters import rough_faced
from baseout.model.teams import Team
from baseout.strategy.substitutions.changes import (
    PINCH_HITTER,
    REGULAR,
    Change,
    Position,
    least_batters_in,
)
from baseout.strategy.substitutions.errors import value_errors
from baseout.strategy.substitutions.pricing import PricedChanges, Prices
from baseout.strategy.substitutions.result import Candidate, Substitution, ranked

SIDES = ("batting", "fielding")
Names = Sequence[str | int] | None

_EARLY_INNINGS = 4  # a starter who leaves by this inning leaves the bullpen an unusual load
ASSUMED = {
    "batting": "a substitute keeps his slot, and fields as well as the player whom he replaces",
    "fielding": "a reliever finishes this half-inning, and is not available later",
}
AMONG_AMATEURS = "a reliever finishes this half-inning, and later ones are shared as usual"


def substitute(
    game: Game,
    situation: Situation | None = None,
    side: str = "fielding",
    *,
    available: Sequence[str | int] | None = None,
    faced: int | None = None,
    least_batters: int | None = None,
) -> Substitution:
    """Rank making no change against each reliever, or against each pinch hitter and runner.

    A reliever finishes the half-inning, and the later innings then fall to the rest of the bullpen.
    An amateur staff shares them as usual, whoever comes in.
    A pinch hitter or runner keeps his slot. Only this game counts.

    Parameters
    ----------
    game : Game
        A game in which the side that decides is a team.
    situation : Situation, optional
        The moment of the change. Its `pitcher` is the one who is on the mound now.
    side : {"fielding", "batting"}, default "fielding"
        The side that decides.
    available : list of str, optional
        Who may come in. By default the team's bench, or its available relievers, without any
        closer in the first four innings.
    faced : int, optional
        The batters that the situation's reliever has faced. By default, enough to leave.
    least_batters : int, optional
        The batters that a pitcher must face, unless he ends an inning first. By default 3 in the
        major leagues from 2020 on, and otherwise 1.

    Returns
    -------
    Substitution
        The table of `options`, best first, the name of the `best`, its `gain` and whether it is a
        `toss_up`. `result[name]` is one option.

    Examples
    --------
    >>> import baseout as bo
    >>> game = bo.Game(away=bo.team("NYY", 2024), home=bo.team("CLE", 2024))
    >>> ninth = bo.Situation(inning=9, home_score=1, away_up=2)
    >>> bo.substitute(game, ninth, available=["Clase", "Avila"]).best
    'Emmanuel Clase'
    """
    spot, side = situation or Situation(), choice("side", side, SIDES)
    position, spec = position_of(game, spot), game.at(spot)[0]
    if side == "fielding":
        changes, staying, notes = _in_the_field(position, spot, available, faced, least_batters)
    else:
        if (faced, least_batters) != (None, None):
            raise BaseoutError("faced and least_batters are for the fielding side")
        changes, staying, notes = _at_bat(position, spot, available)
    prices = PricedChanges(position, changes).prices(changes)
    candidates = priced_candidates(position, changes, prices, side)
    if regular := next((each for each in candidates if each.kind == REGULAR), None):
        notes.insert(
            0,
            "No batter is named, so no_change gives the bench its usual share of the slot. With "
            f"{regular.name} himself it is {regular.value:.2%}: name him to compare with that.",
        )
        if not _regular_matters(candidates, regular):
            changes = [change for change in changes if change.kind != REGULAR]
            prices = replace(prices, values=prices.values[:-1])
            candidates = priced_candidates(position, changes, prices, side)
    starter = position.game_state.starter_in[0, position.side] and not position.reliever
    early = side == "fielding" and bool(starter) and position.inning <= _EARLY_INNINGS
    team = game.teams[1 - position.side]
    amateurs = side == "fielding" and team and team.shares_every_inning
    assumed = AMONG_AMATEURS if amateurs else ASSUMED[side]
    about = spec.about_at(position.game_state, spot).assuming(assumed)
    notes = [*_starter_taken_out(position, spot), *notes]
    where, ties = position.game_state.describe(), game.rules.last_inning is not None
    team = game.teams[position.side if side == "batting" else 1 - position.side]
    name = without_extensions(team.name) if team else ""
    return Substitution(where, side, name, staying, candidates, tuple(notes), early, ties, about)


def _starter_taken_out(position: Position, spot: Situation) -> list[str]:
    """A note if the situation does not say that a named starter has left, but he is taken to."""
    now, side, own = position.game_state, position.side, SIDE_NAMES[1 - position.side]
    team, staff = position.pitching_to(side), position.setting.sides[side].staff
    said = spot.pitcher or getattr(spot, f"{own}_starter_out") is not None
    if said or now.starter_in[0, side] or not (team and team.starter) or team.starter.pooled:
        return []
    name, faced, allowed = team.starter.name, now.faced[0, side], now.allowed[0, side]
    may_stay = staff.may_stay(position.inning, faced, allowed)
    option = f"--{own}-starter-in" if may_stay else f'--pitcher "{name}"'
    return [
        f"{name} is taken to have left the game already, as most starters would have by now. "
        f"If not, give {option}."
    ]


def _regular_matters(candidates: Sequence[Candidate], regular: Candidate) -> bool:
    """Whether some pinch hitter gains only because the bench shares the regular's slot."""
    return any(each.kind == PINCH_HITTER and 0 < each.gain < regular.gain for each in candidates)


def priced_candidates(
    position: Position, changes: Sequence[Change], prices: Prices, side: str
) -> tuple[Candidate, ...]:
    values = prices.values if side == "batting" else 1 - prices.values
    return ranked(changes, values, value_errors(position, changes, prices))


def position_of(game: Game, spot: Situation) -> Position:
    spec, game_state = game.at(spot)
    batting, side = list(game.batting), int(game_state.half[0])
    if spot.batter and (batter := game.batter_at(spot)):
        team = _as_team(batting[side])
        slot = int(game_state.slot[0, side]) % len(team.lineup)
        batting[side] = team.with_batter(slot, batter)
    staff = spec.sides[side].staff
    reliever = staff.pitchers[-1] if staff.hook and not staff.has_starter else None
    return Position(game, (batting[0], batting[1]), game_state, reliever)


def least_batters_of(game: Game, team: Team | None, given: int | None = None) -> int:
    """The batters that a pitcher must face, unless he ends an inning first."""
    if given is not None:
        return whole_number("least_batters", given, 1, MOST_SCORE)
    if game.rules.amateur or game.league.amateur or (team and team.amateur):
        return 1
    return least_batters_in((team and team.season) or last_season(game.league))


def relievers_of(position: Position, available: Names) -> list[Pitcher]:
    game, own = position.setting, 1 - position.side
    team = game.teams[own]
    if available is None:
        pitchers = list(team.relievers) if team else []
    else:
        pitchers = _distinct([game._named(pitcher_for, team, str(name)) for name in available])
    busy = {identity(p) for p in (position.reliever, team and team.starter) if p}
    if available is not None and (again := [p for p in pitchers if identity(p) in busy]):
        raise BaseoutError(f"{again[0].name} has pitched in this game, so he cannot come in")
    resting = set(map(identity, team.unavailable if team else ()))
    if both := [pitcher for pitcher in pitchers if identity(pitcher) in resting]:
        raise BaseoutError(f"{both[0].name} is named as both available and unavailable")
    if not (pitchers := [pitcher for pitcher in pitchers if identity(pitcher) not in busy]):
        raise BaseoutError(_nobody(position, own, "relievers"))
    return pitchers


def _in_the_field(
    position: Position,
    spot: Situation,
    available: Names,
    faced: int | None,
    least_batters: int | None,
) -> tuple[list[Change], str, list[str]]:
    game, now, side = position.setting, position.game_state, position.side
    team, pitchers = game.teams[1 - side], relievers_of(position, available)
    least, on_mound = least_batters_of(game, team, least_batters), position.reliever
    if faced is not None:
        faced = whole_number("faced", faced, 0, MOST_SCORE)
        if on_mound is None:
            raise BaseoutError(
                "faced is for a reliever who is named as the pitcher; "
                f"a starter has {SIDE_NAMES[1 - side]}_starter_faced"
            )
    elif on_mound is None and team and now.starter_in[0, side]:
        rough = rough_faced(game, now, side, spot)
        on_mound, faced = team.starter, int(now.faced[0, side]) if rough is None else rough
    staying = "Keeping the starter" if on_mound else "Using the bullpen as usual"
    staying = f"Keeping {on_mound.name}" if on_mound and not on_mound.pooled else staying
    opening = game.schedule[position.inning, side].opening
    ended_an_inning = bool(faced) and position.inning > 1 and now.state[0] == opening
    ended_an_inning &= not (now.inning_runs[0] or now.count[0])
    if faced is not None and faced < least and not ended_an_inning:
        must = "a batter" if least == 1 else f"{least} batters"
        rule = f"He has faced {faced}, and a pitcher must face {must} or end the inning."
        return [position.unchanged()], staying, [rule]
    notes = []
    if available is None and position.inning <= _EARLY_INNINGS:
        offered = position.with_closer_kept(pitchers) or pitchers
        kept = [pitcher.name for pitcher in pitchers if pitcher not in offered]
        notes = [f"The closer, {name}, is kept for later unless you name him." for name in kept]
        pitchers = offered
    return [position.unchanged(), *position.relievers(pitchers, least)], staying, notes


def _at_bat(
    position: Position, spot: Situation, available: Names
) -> tuple[list[Change], str, list[str]]:
    game, side = position.setting, position.side
    team, first_team = _as_team(position.batting[side]), game.teams[side]
    runners = game.runners_at(spot)
    playing = [*team.lineup, *filter(None, runners), *(first_team.lineup if first_team else ())]
    if available is None:
        bench = [batter for batter in team.bench if not (batter.pitcher or batter in playing)]
    else:
        bench = _distinct([game._named(batter_for, first_team, str(name)) for name in available])
    if again := [batter for batter in bench if batter in playing]:
        raise BaseoutError(f"{again[0].name} has played in this game, so he cannot come in")
    if not bench:
        raise BaseoutError(_nobody(position, side, "bench"))
    standing = replace(position.unchanged(), batting=team)
    due: Batter = team.lineup[position.game_state.slot[0, side] % len(team.lineup)]
    changes, notes = [standing, *position.pinch_hitters(standing, bench)], []
    # Running for a pitcher is a pitching change as well, which is the larger decision.
    known = [r for r in runners if r and r in team.lineup and not r.pitcher and r != due]
    changes += position.pinch_runners(standing, bench, [team.lineup.index(r) for r in known])
    notes += [
        f"{runner.name} is not in the lineup, so no pinch runner for him can be valued. Give the "
        f"batting order with him in it (--{SIDE_NAMES[side]}-players, or with_lineup)."
        for runner in runners
        if spot.runners and runner and runner not in team.lineup
    ]
    if known and not spot.runners:
        names = " and ".join(runner.name for runner in known)
        notes.append(f"On base is taken to be whoever batted last: {names}.")
    if known:
        notes.append("A pinch runner's speed is only partly counted, least so with two out.")
    if due.pitcher:
        notes.append("A pinch hitter for the pitcher bats once, and the bullpen takes over.")
    if regular := position.regular(standing):
        return [*changes, regular], "Keeping the lineup", notes
    return changes, f"Letting {due.name} bat", notes


def _as_team(batting: object) -> Team:
    if isinstance(batting, League):
        return average_team(batting)
    if not isinstance(batting, Team):
        raise BaseoutError("a pinch hitter needs a team or a league at bat, not bare tables")
    return batting


def _distinct(players: Sequence[PlayerT]) -> list[PlayerT]:
    if not players:
        raise BaseoutError("available names nobody")
    return list(dict.fromkeys(players))


def _nobody(position: Position, own: int, group: str) -> str:
    if team := position.setting.teams[own]:
        return f"{team.name} has no {group} to choose from: name who is available"
    whose = "home team" if own == HOME else "visitors"
    return f"the decision is for the {whose}: give that side a team, or name who is available"
