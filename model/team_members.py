"""What a team consists of: who bats, who pitches, and where."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from baseout.model.checks import as_name, instance, list_of
from baseout.model.errors import BaseoutError, logger
from baseout.model.league import League
from baseout.model.namesakes import best_fits, likeness, may_be_one
from baseout.model.players import Batter, ByPAResult, Pitcher, Player, as_shares, find_player
from baseout.model.reserves import Reserves
from baseout.model.roles import Bullpen, Role, Shares, Usage, identity
from baseout.model.situation import MOST_SLOTS

GROUPS = ("lineup", "bench", "rotation", "relievers", "other_pitchers", "unavailable")


class Finder(Protocol):
    """Finds the major leaguers who are not on a team's roster."""

    def batter(self, name: str | int) -> Batter: ...

    def pitcher(self, name: str | int) -> Pitcher: ...


@dataclass(frozen=True, eq=False)
class TeamMembers:
    """The fields of a `Team`, which describes them, and what can be read from them."""

    name: str
    lineup: tuple[Batter, ...]
    bench: tuple[Batter, ...] = field(default=(), repr=False)
    starter: Pitcher | None = None
    rotation: tuple[Pitcher, ...] = field(default=(), repr=False)
    relievers: tuple[Pitcher, ...] = field(default=(), repr=False)
    bullpen: Pitcher | None = field(default=None, repr=False)
    park: ByPAResult | None = field(default=None, repr=False)
    ordered: bool = field(default=True, repr=False)
    league: League | None = field(default=None, repr=False)
    season: int | None = field(default=None, repr=False)
    projected: bool = field(default=False, repr=False)
    to_amateur: Callable[[Self], Self] | None = field(default=None, repr=False)
    other_pitchers: tuple[Pitcher, ...] = field(default=(), repr=False)
    date: datetime.date | None = field(default=None, repr=False)
    as_of: str = field(default="", repr=False)
    finder: Finder | None = field(default=None, repr=False)
    unavailable: tuple[Pitcher, ...] = field(default=(), repr=False)
    roles: Mapping[Role, tuple[Pitcher, ...]] = field(default_factory=dict, repr=False)
    start_usage: Usage | None = field(default=None, repr=False)
    relief_usage: Usage | None = field(default=None, repr=False)
    reserves: Reserves | None = field(default=None, repr=False)
    absent: tuple[Player, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        for part in GROUPS:
            kind = Batter if part in ("lineup", "bench") else Pitcher
            players = list_of(part, getattr(self, part), kind, f"{kind.__name__}s")
            object.__setattr__(self, part, players)
        instance("starter", self.starter, Pitcher | None, "a Pitcher")
        instance("bullpen", self.bullpen, Pitcher | None, "a Pitcher")
        instance("league", self.league, League | None, "a League")
        if self.absent:
            self._keep_the_absent_from_pitching()
        if self.starter is None and self.rotation:
            object.__setattr__(self, "starter", self.rotation[0])
        if not 1 <= len(self.lineup) <= MOST_SLOTS:
            raise BaseoutError(
                f"{self.name} has {len(self.lineup)} batters, but a lineup takes 1 to {MOST_SLOTS}"
            )

    def _keep_the_absent_from_pitching(self) -> None:
        """This is done for every copy, so that it holds for a staff that is given later too."""
        # Among professionals it is usual to bat and not pitch, so a shared surname means nothing.
        if self.amateur:
            self._require_no_second_name()
        playing = (self.starter, *self.rotation, *self.relievers, *self.other_pitchers)
        away = {p: who for p in playing if p and not p.pooled and (who := self._absent_as(p))}
        for pitcher, who in away.items():
            if twins := [p for p in away if away[p] == who and not likeness(p, pitcher)]:
                raise _cannot_tell(who, pitcher, twins[0])
            if likeness(pitcher, who).is_guess:
                logger.warning(
                    "The pitcher %s is taken to be %s, who is absent. If they are two people, "
                    "give them different names and numbers.",
                    *map(_with_number, (pitcher, who)),
                )
        here = {
            group: tuple(p for p in getattr(self, group) if p not in away)
            for group in ("rotation", "relievers", "other_pitchers")
        }
        resting = tuple(p for p in self.relievers if p not in here["relievers"])
        if resting and not here["relievers"]:
            if not self.amateur:
                raise BaseoutError(f"{self.name} would have no reliever left")
            logger.warning("All the pitchers of %s are absent, so average ones pitch.", self.name)
        if starter := self.starter:
            nobody = starter.pooled and self.rotation and not here["rotation"]
            starter = None if nobody or starter in away else starter
        vars(self).update(here, starter=starter, unavailable=self.unavailable + resting)

    def _require_no_second_name(self) -> None:
        """Refuse a batter and a pitcher who match nobody and may be one, if only one is absent."""
        batters = (*self.batters, *(p for p in self.absent if isinstance(p, Batter)))
        staff = (*self._whole_staff, *(p for p in self.absent if isinstance(p, Pitcher)))
        # A newcomer is known to be nobody else, and like anyone yet to bat he has no record.
        playing = [batter for batter in self.batters if batter.line.pa]
        for gone in self.absent:
            bats = isinstance(gone, Batter)
            for other in staff if bats else playing:
                batter, pitcher = (gone, other) if bats else (other, gone)
                if (
                    may_be_one(batter, pitcher)
                    and not self._absent_as(other)
                    and not best_fits(batter, staff, batters)
                    and not best_fits(pitcher, batters, staff)
                ):
                    raise BaseoutError(
                        f"the batter {_with_number(batter)} and the pitcher "
                        f"{_with_number(pitcher)} may be one player, and only {gone.name} is "
                        "absent: if so, write his name the same way in both tables or give both "
                        "names as absent; if they are two, give each a number of his own"
                    )

    @property
    def _whole_staff(self) -> tuple[Pitcher, ...]:
        """An absent starter is no longer among the `pitchers`, but his name still fits him best."""
        usages = filter(None, [self.start_usage, self.relief_usage])
        return (*self.pitchers, *(pitcher for usage in usages for pitcher in usage.pitchers))

    def _absent_as(self, player: Player) -> Player | None:
        """Which of the absent a player is, unless he is more like a batter who is here."""
        if not any(likeness(player, gone) for gone in self.absent):
            return None
        everyone = {each.label: each for each in (*self.batters, *self.absent)}
        peers = self._whole_staff if isinstance(player, Pitcher) else ()
        fits = best_fits(player, everyone.values(), peers)
        gone, here = ([p for p in fits if (p in self.absent) == away] for away in (True, False))
        if gone and here:
            raise _cannot_tell(player, gone[0], here[0])
        return gone[0] if gone else None

    def _require_present(self, player: Player) -> None:
        if player not in self.lineup and self._absent_as(player):
            raise BaseoutError(f"{player.name} is absent, so he cannot play")

    @property
    def batters(self) -> tuple[Batter, ...]:
        """The lineup, then the bench."""
        return self.lineup + self.bench

    @property
    def pitchers(self) -> tuple[Pitcher, ...]:
        """The starter, the rotation, the relievers and the others. The starter may appear twice."""
        starter = filter(None, [self.starter])
        return (*starter, *self.rotation, *self.relievers, *self.unavailable, *self.other_pitchers)

    @property
    def in_play(self) -> tuple[Player, ...]:
        """The players whose lines a game uses: the lineup, the starter and the bullpen."""
        relief = self.relief
        bullpen = relief.pitchers if relief and not relief.usage else [self.bullpen]
        return (*self.lineup, *filter(None, [self.starter, *bullpen]))

    @property
    def has_pitchers(self) -> bool:
        """Whether it has a starter or a bullpen."""
        return bool(self.starter or self.bullpen or self.relief)

    @property
    def shares_every_inning(self) -> bool:
        """Whether it has an amateur sheet's staff, whose only roles are any that were stated."""
        return self.amateur and self.relief_usage is not None

    @cached_property
    def relief(self) -> Shares | None:
        """Its available relievers and their roles, or None if its bullpen pitches as one."""
        return self.relief_after(())

    @property
    def _relief_roles(self) -> list[str | None]:
        """The usual job of each pitcher of `relief`. An amateur has only one that he was given."""
        if self.relief is None:
            return []
        if self.shares_every_inning:
            return self.relief.given_roles(self.roles)
        return [*self.relief.main_roles()]

    def relief_after(self, used: Sequence[Pitcher]) -> Shares | None:
        """`relief` later in a game.

        Parameters
        ----------
        used : list of Pitcher
            Those who have pitched in it, and so cannot come in again. An amateur with no role
            keeps his share, since he may stay in or return.

        Returns
        -------
        Shares or None
            The `pitchers` who are left, and their `shares` by role and pitcher.
        """
        if self._named_relievers is None:
            return None
        starter = tuple(filter(None, [self.starter]))
        if not self.shares_every_inning:
            return self._named_relievers.without((*self.unavailable, *used, *starter))
        # If coming in used an amateur up, it would pay to be rid of the worst one at once.
        with_role = {identity(pitcher) for own in self.roles.values() for pitcher in own}
        gone = {*map(identity, starter), *with_role.intersection(map(identity, used))}
        # The others share the innings as if the missing had never been on the sheet.
        left = tuple(p for p in self.relievers if identity(p) not in gone) or self.relievers
        return Bullpen(left, self.relief_usage, self.roles).without(()) if left else None

    @cached_property
    def _named_relievers(self) -> Bullpen | None:
        everyone, usage = self.relievers + self.unavailable, self.relief_usage
        # A real team that has been given another `bullpen`, and the same relievers, means that one.
        swapped = usage and usage.pool not in (None, self.bullpen)
        if not everyone or (usage and swapped and set(everyone) == set(usage.pitchers)):
            return None
        return Bullpen(everyone, usage, self.roles)

    @cached_property
    def starts(self) -> Shares | None:
        """Its starters and their shares of the starts, which are equal if they are not known."""
        usage = self.start_usage
        if usage and self.rotation and usage.work_of(self.rotation) is not None:
            here = {identity(p) for p in self.pitchers if not self._absent_as(p)}
            rows = [k for k, pitcher in enumerate(usage.pitchers) if identity(pitcher) in here]
            pitchers = tuple(usage.pitchers[k] for k in rows)
            return Shares(pitchers, as_shares(usage.work[:, rows]), usage if usage.pool else None)
        equal = np.ones((1, len(self.rotation)))
        return Shares(self.rotation, as_shares(equal)) if self.rotation else None

    @property
    def amateur(self) -> bool:
        """Whether it has an amateur league of its own."""
        return self.league is not None and self.league.amateur

    @property
    def era(self) -> int | datetime.date | None:
        """The season or date whose league its lines belong to. If projected, the year before."""
        return self.date or (self.season and self.season - self.projected)

    @property
    def label(self) -> str:
        """Its name in results, with how fresh its roster is if that needs saying."""
        return f"{self.name}, {self.as_of}" if self.as_of else self.name

    def batter(self, name: str | int) -> Batter:
        """Find one of its batters.

        Parameters
        ----------
        name : str or int
            An id, a name or whole words of one, in any case.

        Returns
        -------
        Batter
            The only batter who matches.
        """
        return find_player(
            [*dict.fromkeys(self.batters)], str(as_name(name)), f"the batters of {self.name}"
        )

    def pitcher(self, name: str | int) -> Pitcher:
        """Find one of its pitchers.

        Parameters
        ----------
        name : str or int
            An id, a name or whole words of one, in any case.

        Returns
        -------
        Pitcher
            The only pitcher who matches.
        """
        return find_player(
            [*dict.fromkeys(self.pitchers)], str(as_name(name)), f"the pitchers of {self.name}"
        )


def _cannot_tell(player: Player, one: Player, other: Player) -> BaseoutError:
    return BaseoutError(
        f"{player.name} could be {one.name} or {other.name}, and only one is absent: give each "
        "the same name and number among the batters and the pitchers"
    )


def _with_number(player: Player) -> str:
    shown = player.jersey and f"#{player.jersey}" not in player.name
    return f"{player.name} (#{player.jersey})" if shown else player.name
