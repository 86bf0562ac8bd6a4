"""A real game as the lineups and pitchers that were in it on each play.

A substitute counts from his first play at bat, on base, in the field or on the mound, and never
before it.

A pinch runner waits for his first turn at bat if the plays leave any doubt whose slot it is, and so
does a fielder whose slot the source does not give. Where a game's lineups are not stored with its
season, the first batter seen in a slot is taken to have started there.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from baseout.data.plays.substitutes import FIELDER, Substitute
from baseout.matchup.game import Game
from baseout.matchup.phases import phased
from baseout.matchup.staffs import RatedStaff, staff_of
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDE_NAMES, SIDES, GameStates
from baseout.model.hook import ENDED
from baseout.model.players import Batter, Pitcher
from baseout.model.roles import identity
from baseout.model.situation import Situation
from baseout.model.staff import Staff
from baseout.model.states import BASES, HALVES, outs_and_bases
from baseout.model.teams import SLOTS, Team
from baseout.strategy.reviews.player_resolver import Club, PlayerResolver

Card = tuple[Sequence[str], str | None]  # a team's starting order and starter, as far as known
Lineup = tuple[Batter, ...]


class Play(NamedTuple):
    """A row of the play table in the model's terms. `scores` are in the order of batting.

    `batter` is empty where a source does not say, and then nobody has taken over the slot. The
    `side` of each of the `substitutes` is the half in which his team bats.
    """

    inning: int
    half: int
    state: int
    inning_runs: int
    scores: Sequence[int]
    slot: int
    batter: str
    pitcher: str
    runners: Sequence[str]
    batted: bool
    runs: int
    kind: int
    after: int
    substitutes: Sequence[Substitute]


class Heading(NamedTuple):
    """The teams' codes and `cards` by the half that each bats in, the home team, and the park."""

    teams: Sequence[str]
    cards: Sequence[Card] | None
    home: str
    park: str


@dataclass(frozen=True, eq=False)
class Stint:
    """Consecutive plays of one half-inning with the same players. `plays` index its game's.

    `reliever` is on the mound unless the starter is. `stays` is the chance that the batting team's
    own starter, who threw its last pitch, comes out for another inning. `used` has, for each side,
    the relievers who have pitched to it so far, and so cannot come in again.
    """

    plays: list[int]
    lineups: tuple[Lineup, Lineup]
    reliever: Pitcher | None
    stays: float
    used: tuple[tuple[Pitcher, ...], tuple[Pitcher, ...]]


@dataclass
class _Side:
    """One side at bat. `faced` and `allowed` are the batters and runs of the other's starter."""

    lineup: Lineup
    slot: int = 0
    starter_in: bool = True
    faced: int = 0
    allowed: int = 0
    used: tuple[Pitcher, ...] = ()

    def enter(self, by_slot: Mapping[int, Batter]) -> None:
        if by_slot:
            self.lineup = tuple(by_slot.get(slot, own) for slot, own in enumerate(self.lineup))


@dataclass(frozen=True, eq=False)
class PlayedGame:
    """A game's `clubs` in the order that they bat, and the game state before each of its plays.

    `staffs` are those whom each side faces. A reliever stands in a game state as a starter does,
    with his batters and runs counted from the first play of the stint.
    """

    resolver: PlayerResolver
    plays: Sequence[Play]
    clubs: tuple[Club, Club]
    staffs: tuple[RatedStaff, RatedStaff]
    stints: list[Stint]
    game_states: GameStates
    _games: dict[tuple[int, ...], Game] = field(default_factory=dict, init=False)

    @property
    def setting(self) -> Game:
        return self.resolver.setting

    @cached_property
    def phased(self) -> GameSpec:
        """The setting with every phase told apart, as the bullpens' roles need."""
        return phased(self.setting)

    @cached_property
    def close(self) -> list[bool]:
        """Whether each play's half-inning began close, where that chooses its tables."""
        return [bool(close) for close in self.phased.began_close(self.game_states)]

    def game(self, stint: Stint) -> Game:
        """The game between the lineups as they stood, and the relievers who were left."""
        if (key := (*map(id, stint.lineups), *map(len, stint.used))) not in self._games:
            teams = (
                _having_used(club.team.with_lineup(own), used)
                for club, own, used in zip(self.clubs, stint.lineups, stint.used[::-1], strict=True)
            )
            self._games[key] = self.setting.between(*teams)
        return self._games[key]

    def situation(self, stint: Stint, row: int) -> Situation:
        """The situation before a play. A starter who may not stay is in if he probably does."""
        play, now = self.plays[row], self.game_states[row : row + 1]
        fields: dict[str, Any] = {}
        for side, (team, other) in enumerate(zip(SIDE_NAMES, SIDE_NAMES[::-1], strict=True)):
            gone = stint.reliever is not None if side == play.half else stint.stays < 0.5
            fields |= {f"{team}_score": now.score[0, side], f"{team}_up": now.slot[0, side] + 1}
            fields[f"{other}_starter_out"] = gone
            if not gone:
                fields[f"{other}_starter_faced"] = now.faced[0, side]
                fields[f"{other}_starter_allowed"] = now.allowed[0, side]
        outs, bases = outs_and_bases(play.state)
        runners = [runner for base, runner in enumerate(play.runners) if bases >> base & 1]
        batters = self.clubs[play.half].batters
        return Situation(
            inning=play.inning,
            half=HALVES[play.half],
            outs=outs,
            bases=BASES[bases],
            inning_runs=play.inning_runs,
            pitcher=stint.reliever.id if stint.reliever else None,
            runners=tuple(batters[runner].id for runner in runners) if all(runners) else (),
            **{k: v.item() if isinstance(v, np.generic) else v for k, v in fields.items()},
        )

    def placed(self, stint: Stint) -> tuple[GameSpec, GameStates]:
        """A stint as `Game.at` has it, with the game state before each play."""
        spec = self.game(stint).at(self.situation(stint, stint.plays[0]))[0]
        return spec, with_own_starter(self.game_states[stint.plays], stint.stays >= 0.5)


def _having_used(team: Team, used: Sequence[Pitcher]) -> Team:
    gone = set(map(identity, used))
    left = tuple(pitcher for pitcher in team.relievers if identity(pitcher) not in gone)
    spent = (pitcher for pitcher in team.relievers if identity(pitcher) in gone)
    return replace(team, relievers=left, unavailable=(*team.unavailable, *spent))


def with_own_starter(game_states: GameStates, stays: bool) -> GameStates:
    """The game states with the batting team's own starter in, or out."""
    batting = game_states.half[:, None] == np.array(SIDES)
    return replace(game_states, starter_in=np.where(batting, game_states.starter_in, int(stays)))


def starting_clubs(
    resolver: PlayerResolver, heading: Heading, plays: Sequence[Play]
) -> tuple[Club, Club]:
    """In the order that they bat. Where there are no cards, the plays show who started."""
    park = resolver.conditions(heading.park, heading.home)

    def club(half: int) -> Club:
        at_bat = [play for play in plays if play.half == half]
        pitchers = [play.pitcher for play in plays if play.half != half]
        posted, starter = heading.cards[half] if heading.cards else ((), None)
        first = {play.slot: play.batter or None for play in at_bat}
        first |= {play.slot: play.batter for play in reversed(at_bat) if play.batter}
        first |= dict(enumerate(posted))
        order = list(map(first.get, range(max([SLOTS - 1, *first]) + 1)))
        runners = {runner for play in at_bat for runner in play.runners if runner}
        batters = [*(play.batter for play in at_bat if play.batter), *sorted(runners)]
        batters += [own.id for play in plays if play.half != half for own in _fielders(play)]
        starter = starter or next(iter(pitchers), None)
        return resolver.club(heading.teams[half], order, batters, starter, pitchers, park)

    return club(AWAY), club(HOME)


def played_game(resolver: PlayerResolver, heading: Heading, plays: Sequence[Play]) -> PlayedGame:
    setting, (away, home) = resolver.setting, starting_clubs(resolver, heading, plays)
    park = home.team.park
    innings = setting.rules.innings
    facing = (staff_of(setting.league, club.team, park, innings) for club in (home, away))
    staffs = next(facing), next(facing)
    stints, columns = _stints(plays, (away, home), staffs)
    inning, half, state, runs, *pairs = np.array(columns).T
    score, slot, starter_in, faced, allowed = zip(pairs[:5], pairs[5:], strict=True)
    game_states = GameStates.of(
        *(inning, half, state),
        inning_runs=runs,
        score=score,
        slot=slot,
        starter_in=starter_in,
        faced=faced,
        allowed=allowed,
    )
    game_states = phased(setting).completed(game_states)
    return PlayedGame(resolver, plays, (away, home), staffs, stints, game_states)


def _stints(
    plays: Sequence[Play], clubs: Sequence[Club], staffs: Sequence[Staff]
) -> tuple[list[Stint], list[tuple[int, ...]]]:
    """The stints, and for each play the numbers of its game state, with each side's last."""
    stints: list[Stint] = []
    columns: list[tuple[int, ...]] = []
    sides, relief = [_Side(club.team.lineup) for club in clubs], _Side(())
    for row, play in enumerate(plays):
        half, batting, waiting = play.half, sides[play.half], sides[1 - play.half]
        lineup, batters = batting.lineup, clubs[half].batters
        entered = _pinch_runners(plays, row, lineup, batters)
        if play.batter and batters[play.batter] is not lineup[play.slot]:
            entered[play.slot] = batters[play.batter]
        batting.enter(entered)
        fielders = {own.slot - 1: clubs[1 - half].batters[own.id] for own in _fielders(play)}
        waiting.enter(fielders)
        on_mound = clubs[1 - half].pitchers[play.pitcher]
        batting.starter_in = on_mound is clubs[1 - half].team.starter
        # A starter who has outlasted his hook is expected to finish the inning, as a reliever is.
        hooked = batting.starter_in and staffs[half].may_stay(
            play.inning, batting.faced, batting.allowed
        )
        reliever = None if hooked else on_mound
        same = row > 0 and plays[row - 1].half == half and play.slot == batting.slot
        if fielders or not (same and batting.lineup is lineup and reliever is stints[-1].reliever):
            lineups = sides[AWAY].lineup, sides[HOME].lineup
            stays = _stays(staffs[1 - half], waiting, play.inning + half)
            if not (batting.starter_in or on_mound in batting.used):
                batting.used += (on_mound,)
            used = sides[AWAY].used, sides[HOME].used
            stints.append(Stint([], lineups, reliever, stays, used))
            relief = _Side(())
        stints[-1].plays.append(row)

        batting.slot, pitcher = play.slot, relief if reliever else batting
        own = play.scores[half], play.slot, 1, pitcher.faced, pitcher.allowed
        other = (
            play.scores[1 - half],
            waiting.slot,
            stints[-1].stays > 0,
            waiting.faced,
            waiting.allowed,
        )
        both = (*own, *other) if half == AWAY else (*other, *own)
        columns.append((play.inning, half, play.state, play.inning_runs, *both))
        batting.slot = (play.slot + play.batted) % len(lineup)
        for counted in (relief, batting) if batting.starter_in else (relief,):
            counted.faced, counted.allowed = (
                counted.faced + play.batted,
                counted.allowed + play.runs,
            )
    return stints, columns


def _fielders(play: Play) -> list[Substitute]:
    """Those who have just taken the field, where the source says in whose slot."""
    return [s for s in play.substitutes if s.role == FIELDER and s.slot and s.side != play.half]


def _pinch_runners(
    plays: Sequence[Play], row: int, lineup: Lineup, batters: Mapping[str, Batter]
) -> dict[int, Batter]:
    """The runners on a play who are not in the lineup yet, by slot, where the slot is certain."""
    play = plays[row]
    if not any(play.runners):
        return {}
    slots = {id(batter): slot for slot, batter in enumerate(lineup)}
    now = _on_base(play, batters)
    if not now or all(id(runner) in slots for _, runner in now):
        return {}
    if row and (last := plays[row - 1]).half == play.half:
        before, runs = _on_base(last, batters), last.runs
        if before is None:
            return {}
        before += [(0, lineup[last.slot])] * last.batted
    elif any(batter.pitcher for batter in lineup):
        return {}  # the automatic runner may be from the slot before the pitcher's
    else:
        before, runs = [(2, lineup[play.slot - 1])], 0

    # Runners keep their order and never go back, and those who scored were ahead of the rest.
    # Only a newcomer can stand where another should be. An out may leave several ways to fit.
    were_on = {id(runner) for _, runner in before}
    fits = [
        stayed
        for stayed in combinations(before[runs:], len(now))
        if all(
            start <= base and (old is new or not (id(new) in slots or id(new) in were_on))
            for (start, old), (base, new) in zip(stayed, now, strict=True)
        )
    ]
    # One who bats again had only a courtesy runner, as all at the game knew.
    return_to_bat = {id(batters[p.batter]) for p in plays[row:] if p.half == play.half and p.batter}
    found = {}
    for place, (_, new) in enumerate(now):
        whose = {id(stayed[place][1]) for stayed in fits}
        old = whose.pop() if len(whose) == 1 else None
        if old in slots and old != id(new) and old not in return_to_bat:
            found[slots[old]] = new
    return found


def _on_base(play: Play, batters: Mapping[str, Batter]) -> list[tuple[int, Batter]] | None:
    """The bases and their runners, the leading one first, or None if any is not named."""
    bases = outs_and_bases(play.state)[1]
    ids = [(base + 1, play.runners[base]) for base in (2, 1, 0) if bases >> base & 1]
    return [(base, batters[id_]) for base, id_ in ids] if all(id_ for _, id_ in ids) else None


def _stays(staff: Staff, side: _Side, inning: int) -> float:
    """The chance that the starter whom a side last faced begins this inning."""
    assert staff.hook is not None
    if not (side.starter_in and staff.may_stay(inning, side.faced, side.allowed)):
        return 0.0
    return (
        1.0
        if inning == 1
        else 1 - float(staff.hook.pull[ENDED, inning - 2, side.faced, side.allowed])
    )
