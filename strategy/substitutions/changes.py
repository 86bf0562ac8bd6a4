"""The changes that a manager may make at one moment, each as the game that would follow it.

Each change stands for a game that can be solved afresh. A reliever is the situation's `pitcher`,
and if he replaces another the team is `without_relievers` that one, unless they are amateurs. A
pinch hitter is its `batter`, and a pinch runner is `team.with_batter(slot, runner)`. A reliever for
one batter, or a hitter for the pitcher, is the mean over the ways that the turn can end of the game
with that pitcher out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from baseout.matchup.game import Game
from baseout.matchup.staffs import RatedStaff, relieved, relieved_through, staff_of
from baseout.model.game_spec import CLOSE
from baseout.model.game_states import HOME, SIDES, GameStates
from baseout.model.league import League
from baseout.model.players import Batter, ByPAResult, Pitcher, Player
from baseout.model.roles import Role, Shares, identity, runs_allowed
from baseout.model.table import Table
from baseout.model.teams import Team

NO_CHANGE, RELIEVER, PINCH_HITTER, PINCH_RUNNER = (
    "no_change",
    "reliever",
    "pinch_hitter",
    "pinch_runner",
)
REGULAR = "regular"
_THREE_BATTER_SEASON = 2020
# Later innings never use a bullpen up, so with fewer left than this a specialist would seem free.
_DEEP_BULLPEN = 3
_LONG_OUTING = 2  # innings

Batters = Team | League | Table


@dataclass(frozen=True, eq=False)
class Change:
    """One option: who bats from now on, against which `staff`, from which game state.

    A player who is in for one plate appearance changes only that one. It is played by the lineup
    `once`, and the game then goes on with `batting`, and with the pitcher out if he `leaves`.
    In long relief, the player is the first of some `long_men`.
    """

    name: str
    kind: str
    player: Player | None
    batting: Batters
    staff: RatedStaff | None
    game_state: GameStates
    replaces: Player | None = None
    once: Batters | None = None
    leaves: bool = False
    long_men: Shares | None = None


@dataclass(frozen=True, eq=False)
class Position:
    """A game as it stands, in the league, rules and context of `setting`.

    `batting` and `used` are by side: its batters, and the relievers who have pitched to it.
    `reliever` is on the mound, if one is named, and stands in the game state as a starter does.
    """

    setting: Game
    batting: tuple[Batters, Batters]
    game_state: GameStates
    reliever: Pitcher | None = None
    used: tuple[tuple[Pitcher, ...], tuple[Pitcher, ...]] = ((), ())

    @property
    def side(self) -> int:
        """The side at bat."""
        return int(self.game_state.half[0])

    @property
    def inning(self) -> int:
        return int(self.game_state.inning[0])

    def pitching_to(self, side: int) -> Team | None:
        team = self.batting[1 - side]
        return team if isinstance(team, Team) and team.has_pitchers else None

    def staff(self, side: int) -> RatedStaff | None:
        """Those who will pitch to a side if nothing is changed."""
        if side == self.side and self.reliever:
            return self._relieved_by(self.reliever, self.used[side])
        team, setting = self.pitching_to(side), self.setting
        innings = setting.rules.innings
        if team is None:
            return None
        return staff_of(setting.league, team, self._park, innings, self.used[side])

    def unchanged(self) -> Change:
        batting, staff = self.batting[self.side], self.staff(self.side)
        return Change(NO_CHANGE, NO_CHANGE, None, batting, staff, self.game_state)

    def after(self, change: Change) -> GameStates:
        """The game state here, for a reliever or for no change that was made at another lead."""
        relieves = change.kind == RELIEVER
        return with_pitcher(self.game_state, self.side, True) if relieves else self.game_state

    def with_closer_kept(self, pitchers: Sequence[Pitcher]) -> list[Pitcher]:
        """The pitchers without the closer, unless it is one of the last two innings and close."""
        team, lead = self.pitching_to(self.side), int(self.game_state.lead[0])
        late = self.inning >= self.setting.schedule.innings - 1 and abs(lead) <= -CLOSE[0]
        if late or not (relief := team and team.relief):
            return list(pitchers)
        if team and team.shares_every_inning:  # nobody inherits the role of one who is away
            closers = team.roles.get(Role.CLOSER, ())
        else:
            closers = (relief.pitchers[relief.shares[Role.CLOSER].argmax()],)
        kept = set(map(identity, closers))
        return [pitcher for pitcher in pitchers if identity(pitcher) not in kept]

    def relievers(self, pitchers: Sequence[Pitcher], least_batters: int) -> Iterator[Change]:
        """Each to finish the half-inning, which any minimum allows.

        Where one batter is enough, he may also face just this one, if they have the same hand.
        """
        batting, batter = self.batting[self.side], self._batter
        game_state = with_pitcher(self.game_state, self.side, True)
        used = (*self.used[self.side], *filter(None, [self.reliever]))
        for pitcher in pitchers:
            staff = self._relieved_by(pitcher, used)
            change = Change(pitcher.name, RELIEVER, pitcher, batting, staff, game_state)
            yield change
            matched = batter and batter.bats and batter.bats == pitcher.throws
            deep = staff.relief is None or len(staff.relief.pitchers) >= _DEEP_BULLPEN
            if least_batters == 1 and matched and deep:
                name = f"{pitcher.name} for one batter"
                yield replace(change, name=name, once=batting, leaves=True)

    def long_relief(self, pitchers: Sequence[Pitcher], through: int) -> Change:
        """The weakest of the pitchers cover the innings `through` that one, two innings each.

        The better ones already pitch as often as they can, so added innings do not fall to them.
        If the pitchers are too few, the weakest of the team's other relievers follow, and if
        they too run out, its bullpen takes over sooner.
        """
        team, named = self.pitching_to(self.side), set(map(identity, pitchers))
        bullpen = team.relief.pitchers if team and team.relief else ()
        others = [p for p in self.with_closer_kept(bullpen) if identity(p) not in named]
        everyone = [*pitchers, *others]
        order = np.lexsort((-runs_allowed(everyone), np.arange(len(everyone)) >= len(pitchers)))
        turns = order.repeat(_LONG_OUTING)[: through + 1 - self.inning].tolist()
        chosen, last = list(dict.fromkeys(turns)), self.inning + len(turns) - 1
        shares = np.array([[turns.count(k) / len(turns) for k in chosen]])
        men = Shares(tuple(everyone[k] for k in chosen), shares)
        staff = relieved_through(self.setting.league, team, men, self._park, last)
        first, game_state = men.pitchers[0], with_pitcher(self.game_state, self.side, True)
        batting = self.batting[self.side]
        return Change(first.name, RELIEVER, first, batting, staff, game_state, long_men=men)

    def pinch_hitters(self, standing: Change, batters: Sequence[Batter]) -> Iterator[Change]:
        """Each keeps the slot, unless it is the pitcher's.

        Then he bats once and the pitcher leaves. The slot's later turns stay as they are without
        him, since another would bat for the next pitcher whatever is done now.
        """
        team = standing.batting
        assert isinstance(team, Team)
        slot = int(self.game_state.slot[0, self.side]) % len(team.lineup)
        for batter in batters:
            with_him = team.with_batter(slot, batter)
            change = replace(
                standing,
                name=batter.name,
                kind=PINCH_HITTER,
                player=batter,
                replaces=team.lineup[slot],
            )
            if team.lineup[slot].pitcher:
                game_state = with_pitcher(self.game_state, 1 - self.side, False)
                yield replace(change, once=with_him, game_state=game_state)
            else:
                yield replace(change, batting=with_him)

    def regular(self, standing: Change) -> Change | None:
        """The batter who is due, for all his slot's turns, if the bench has a share of them."""
        team, due = standing.batting, self._batter
        assert isinstance(team, Team) and due
        if not (team.reserves and team.reserves.shares_of([due])[0]):
            return None
        batting = team.with_batter(team.lineup.index(due), due)
        return replace(standing, name=due.name, kind=REGULAR, player=due, batting=batting)

    def pinch_runners(
        self, standing: Change, batters: Sequence[Batter], slots: Sequence[int]
    ) -> Iterator[Change]:
        """Each for the runner from each of these slots, which he then keeps."""
        team = standing.batting
        assert isinstance(team, Team)
        for slot in slots:
            for batter in batters:
                yield replace(
                    standing,
                    name=f"{batter.name} runs for {team.lineup[slot].name}",
                    kind=PINCH_RUNNER,
                    player=batter,
                    replaces=team.lineup[slot],
                    batting=team.with_batter(slot, batter),
                )

    @property
    def _batter(self) -> Batter | None:
        team, slot = self.batting[self.side], int(self.game_state.slot[0, self.side])
        return team.lineup[slot % len(team.lineup)] if isinstance(team, Team) else None

    @property
    def _park(self) -> ByPAResult | None:
        return home.park if isinstance(home := self.batting[HOME], Team) else None

    def _relieved_by(self, pitcher: Pitcher, used: Sequence[Pitcher]) -> RatedStaff:
        team = self.pitching_to(self.side)
        park = self._park if team else None
        return relieved(self.setting.league, team, pitcher, park, self.inning, used)


def with_pitcher(game_states: GameStates, side: int, fresh: bool) -> GameStates:
    """The game states with a `fresh` reliever facing a side, or else with the bullpen."""
    own = np.array(SIDES) == side
    return replace(
        game_states,
        starter_in=np.where(own, int(fresh), game_states.starter_in),
        faced=np.where(own, 0, game_states.faced),
        allowed=np.where(own, 0, game_states.allowed),
    )


def least_batters_in(season: int) -> int:
    """The batters that a major-league pitcher must face, unless he ends an inning first."""
    return 3 if season >= _THREE_BATTER_SEASON else 1
