"""A team, and the changes that can be made to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from baseout.model.checks import as_name, instance, is_list, list_of, number
from baseout.model.errors import BaseoutError
from baseout.model.players import (
    Batter,
    Pitcher,
    Player,
    PlayerT,
    find_player,
    matching,
    name_letters,
)
from baseout.model.roles import (
    Usage,
    identity,
    pooled,
    role_named,
    with_lines,
)
from baseout.model.rules import Rules
from baseout.model.team_members import GROUPS, Finder, TeamMembers

if TYPE_CHECKING:
    import pandas as pd

LEVELS = ("mlb", "amateur")
SLOTS = 9  # in a major-league batting order
ROTATION_SIZE = 5
# A starter who usually faces no more batters than this is an opener, and belongs to the bullpen.
OPENER_BATTERS = 10
# A starting pitcher who bats earlier than this is in the lineup as a hitter, as Shohei Ohtani is.
EARLIEST_PITCHERS_SLOT = 8
_STARTERS = ("starter", "rotation", "start_usage", "other_pitchers")
_BULLPEN = ("relievers", "unavailable", "bullpen", "roles", "relief_usage")
_Named = str | int | Pitcher


@dataclass(frozen=True, eq=False)
class Team(TeamMembers):
    """A lineup in batting order, with an optional bench, pitchers and park.

    `bo.team` gives a major-league team, and `bo.read_team` reads one from a file.

    Parameters
    ----------
    name : str
        Its name in results.
    lineup : list of Batter
        From 1 to 100 batters, in batting order.
    bench : list of Batter, optional
        The other batters who can be named.
    starter : Pitcher, optional
        The starting pitcher. By default the first of `rotation`.
    rotation, relievers : list of Pitcher, optional
        The starters in turn, and the relievers who are available. The best is the closer, unless
        `with_relievers` or a real team's use says otherwise.
    bullpen : Pitcher, optional
        All of its relief as one pitcher, who pitches if there are no `relievers`.
    park : tuple of float, optional
        How its home park scales each outcome.
    ordered : bool, default True
        Whether someone chose the batting order. The order of a sheet's rows does not count.
    league : League, optional
        An amateur team's own run environment, from which its batters' tables are made.
    season : int, optional
        The major-league season of its bundled players, in which other names are looked up.
    projected : bool, default False
        Whether their lines are projections for that season.
    to_amateur : callable, optional
        Set by `read_team` for a sheet with no level, to convert the team under amateur rules.
    other_pitchers : list of Pitcher, optional
        The rest who can be named, such as spare starters and position players who pitched.
    date : date, optional
        The morning as of which its players are known.
    as_of : str, optional
        How fresh its roster is, in words, as results will say.
    finder : object, optional
        Set for a major-league team, so that `with_lineup` and `with_starter` take anyone's name.
    unavailable : list of Pitcher, optional
        The relievers who cannot pitch today. `without_relievers` moves them here.
    roles : dict, optional
        Set by `with_relievers`: who has been given which role.
    start_usage, relief_usage : object, optional
        Set for a major-league team or a sheet's: how its pitchers have shared the work.
    reserves : object, optional
        Set for a major-league team's usual lineup: the bench's share of its plate appearances. With
        none, as after `with_lineup`, the lineup plays every inning.
    absent : tuple of Batter or Pitcher, optional
        Set by `with_roster`: those who are away. They do not pitch, whatever staff it is given.

    Examples
    --------
    >>> import baseout as bo
    >>> team = bo.Team("Two", [bo.batter("Aaron Judge", 2024), bo.batter("Juan Soto", 2024)])
    >>> [batter.name for batter in team.with_lineup(["Soto", "Judge"]).lineup]
    ['Juan Soto', 'Aaron Judge']
    """

    def by_starter(self) -> list[tuple[float, "Team"]]:
        """The team on each starter's day.

        Returns
        -------
        list of tuple
            Each one's share of the starts, and the team with him as its starter.
        """
        if self.starts is None:
            return [(1.0, self)]
        shares = zip(self.starts.shares[0].tolist(), self.starts.pitchers, strict=True)
        return [(share, replace(self, starter=pitcher)) for share, pitcher in shares]

    def roster(self) -> "pd.DataFrame":
        """Its players, group by group.

        Returns
        -------
        DataFrame
            `role`, `order`, `player`, `hand`, `id` and `jersey`. The role is `lineup`, `bench`,
            `starter`, `rotation`, `reliever`, `unavailable` or `other pitcher`, and the order
            counts from 1 within it. A reliever's usual job is in `relief_role`. `starts` is a
            pitcher's share of the starts, and `middle`, `setup`, `closer`, `mop_up` and `extras`
            are his shares of those roles.
        """
        from baseout.model.roster_table import roster_table  # it loads pandas

        return roster_table(self)

    def under(self, rules: Rules) -> "Team":
        """The team at the level that some rules imply.

        Parameters
        ----------
        rules : Rules
            The rules of its game.

        Returns
        -------
        Team
            Amateurs if the rules are amateur and its sheet was read with no level. An amateur
            team's league is fitted under these rules, unless its sheet's own were given.
        """
        team = self.to_amateur(self) if rules.amateur and self.to_amateur else self
        league = team.league and team.league.under(rules)
        return team if league is team.league else replace(team, league=league)

    def with_lineup(self, batters: Sequence[str | int | Batter]) -> "Team":
        """The team with another batting order.

        Parameters
        ----------
        batters : list of str or Batter
            The batters in order: names or ids, or any `Batter`. A major-league team may name
            anyone of its season, and any other team only its own.

        Returns
        -------
        Team
            A copy with this lineup, who play every inning, and its other batters on the bench.
        """
        lineup = tuple(
            self._holding(b, self.batters).batter(b) if isinstance(b, str) else b
            for b in map(as_name, batters)
        )
        playing = {b.label for b in list_of("lineup", lineup, Batter, "Batters") if b.id}
        bench = tuple(b for b in self.batters if b not in lineup and b.label not in playing)
        return replace(self, lineup=lineup, bench=bench, ordered=True, reserves=None)

    def with_batter(self, slot: int, batter: Batter) -> "Team":
        """The team with a batter in one slot for the rest of a game, and the others as they were.

        Parameters
        ----------
        slot : int
            The slot, from 0.
        batter : Batter
            A substitute, or the batter who is there already. He gives the bench none of his turns.

        Returns
        -------
        Team
            A copy with this batter.
        """
        team = self.with_lineup([*self.lineup[:slot], batter, *self.lineup[slot + 1 :]])
        return replace(team, reserves=self.reserves and self.reserves.without(batter))

    def with_starter(self, pitcher: str | int | Pitcher) -> "Team":
        """The team with another starting pitcher.

        Parameters
        ----------
        pitcher : str or Pitcher
            A name or id, found as in `with_lineup`, or any `Pitcher`.

        Returns
        -------
        Team
            A copy with this starter.
        """
        starter = self._found("starter", pitcher)
        self._require_present(starter)
        # He may be on the staff already, with a line of another season or date.
        same = {p: starter for p in self.pitchers if p.id and p.label == starter.label}
        return replace(self._with_lines(same), starter=starter)

    def with_rotation(
        self, pitchers: Sequence[str | int | Pitcher], starts: Sequence[float] | None = None
    ) -> "Team":
        """The team with other starters, who share a game until `with_starter` chooses one.

        Parameters
        ----------
        pitchers : list of str or Pitcher
            The starters, found as in `with_starter`.
        starts : list of float, optional
            How many games each starts, or his share of them. By default they are equal.

        Returns
        -------
        Team
            A copy with this rotation.
        """
        rotation = self._each("rotation", pitchers)
        counts = [number("starts", n) for n in ([1] * len(rotation) if starts is None else starts)]
        if len(counts) != len(rotation) or not all(counts):
            raise BaseoutError(
                f"starts needs a number above 0 for each of the {len(rotation)} in the rotation"
            )
        return replace(
            self,
            starter=pooled(f"{self.name} starters", rotation, np.array(counts, float)),
            rotation=rotation,
            start_usage=Usage(rotation, np.array([counts], float)),
        )

    def with_relievers(
        self,
        pitchers: Sequence[str | int | Pitcher] | None = None,
        roles: Mapping[str, Any] | None = None,
    ) -> "Team":
        """The team with another bullpen, or with other roles in it.

        Parameters
        ----------
        pitchers : list of str or Pitcher, optional
            The relievers, found as in `with_starter`. Its own keep their roles, and the better a
            newcomer is, the closer his innings. By default, those that it has.
        roles : dict, optional
            For any of `middle`, `setup`, `closer`, `mop-up` and `extras`, the reliever who pitches
            all of it, or a list of those who share it. The others share the other roles.

        Returns
        -------
        Team
            A copy with this bullpen.

        Examples
        --------
        >>> import baseout as bo
        >>> team = bo.team("NYY", 2024).with_relievers(roles={"closer": "Luke Weaver"})
        >>> team.roster().query("closer > 0").player.tolist()
        ['Luke Weaver']
        """
        team, usage = self, self.relief_usage
        if pitchers is not None:
            relievers = self._each("relievers", pitchers)
            bullpen = usage.pool if usage else None
            team = replace(self, relievers=relievers, unavailable=(), roles={}, bullpen=bullpen)
        given = {
            role_named(role): tuple(map(team._reliever, names if is_list(names) else [names]))
            for role, names in (roles or {}).items()
        }
        return replace(team, roles={**team.roles, **given}) if given else team

    def without_relievers(self, pitchers: Sequence[str | int | Pitcher]) -> "Team":
        """The team on a day when some relievers cannot pitch.

        Each one's work passes to those who are no better than he is, or among amateurs to all.

        Parameters
        ----------
        pitchers : list of str or Pitcher
            Some of its relievers, by name or id.

        Returns
        -------
        Team
            A copy in which they are `unavailable`.

        Examples
        --------
        >>> import baseout as bo
        >>> team = bo.team("CLE", 2024).without_relievers(["Clase"])
        >>> [pitcher.name for pitcher in team.unavailable]
        ['Emmanuel Clase']
        """
        if isinstance(pitchers, str):
            raise BaseoutError(f"the relievers must be a list, not the one text {pitchers!r}")
        if not (gone := {identity(self._reliever(pitcher)) for pitcher in pitchers}):
            return self
        left = tuple(p for p in self.relievers if identity(p) not in gone)
        if not left:
            raise BaseoutError(f"{self.name} would have no reliever left")
        resting = (p for p in self.relievers if identity(p) in gone)
        return replace(self, relievers=left, unavailable=(*self.unavailable, *resting))

    def with_pitchers_of(self, other: "Team | None", starters: bool = True) -> "Team":
        """The team with another's pitchers, in the roles that they have there.

        Parameters
        ----------
        other : Team or None
            The other team, or None for no pitchers. Both teams must be amateur, or neither.
        starters : bool, default True
            Whether to take its starters too, and not only its bullpen.

        Returns
        -------
        Team
            A copy with those pitchers.
        """
        source = other or Team(self.name, self.lineup)
        if source.has_pitchers and self.amateur != source.amateur:
            ours, theirs = ("amateurs" if t.amateur else "major leaguers" for t in (self, source))
            raise BaseoutError(
                f"a team of {ours} cannot take the pitchers of {source.name}, who are rated as "
                f"{theirs}: a line does not say how a pitcher would do at the other level. If a "
                'sheet has been taken for the wrong level, give its level, "amateur" or "mlb"'
            )
        parts = _BULLPEN + _STARTERS * starters
        team = replace(self, **{part: getattr(source, part) for part in parts})
        return team._never_amateur_with(source.pitchers) if source.has_pitchers else team

    def _never_amateur_with(self, staff: Sequence[Pitcher]) -> "Team":
        """The team, to be refused if rules make it amateur while it has any of these pitchers."""
        refusing = self.to_amateur and partial(_as_amateurs_without, staff, self.to_amateur)
        return replace(self, to_amateur=refusing)

    def unshrunk(self) -> "Team":
        """The team with no player's rates shrunk toward an average.

        Returns
        -------
        Team
            A copy in which every player who has a plate appearance is `regressed`.
        """
        pitchers = [*self.pitchers, *filter(None, [self.bullpen])]
        for usage in filter(None, [self.start_usage, self.relief_usage]):
            pitchers += [*usage.pitchers, *filter(None, [usage.pool])]
        team = self._with_lines(dict(zip(pitchers, unshrunk_players(pitchers), strict=True)))
        if rest := self.reserves:
            team = replace(team, reserves=replace(rest, batter=unshrunk_players([rest.batter])[0]))
        return replace(
            team, lineup=unshrunk_players(self.lineup), bench=unshrunk_players(self.bench)
        )

    def _with_lines(self, changed: Mapping[Pitcher, Pitcher]) -> "Team":
        """The team with some of its pitchers replaced wherever they stand."""

        def swapped(group: Sequence[Pitcher]) -> tuple[Pitcher, ...]:
            return tuple(changed.get(pitcher, pitcher) for pitcher in group)

        groups: dict[str, Any] = {name: swapped(getattr(self, name)) for name in GROUPS[2:]}
        return replace(
            self,
            starter=self.starter and changed.get(self.starter, self.starter),
            bullpen=self.bullpen and changed.get(self.bullpen, self.bullpen),
            roles={role: swapped(own) for role, own in self.roles.items()},
            start_usage=with_lines(self.start_usage, changed),
            relief_usage=with_lines(self.relief_usage, changed),
            **groups,
        )

    def _found(self, what: str, pitcher: _Named) -> Pitcher:
        if isinstance(pitcher := as_name(pitcher), str):
            return self._holding(pitcher, self.pitchers).pitcher(pitcher)
        given: Pitcher = instance(what, pitcher, Pitcher, "a Pitcher")
        return given

    def _each(self, what: str, pitchers: Sequence[_Named]) -> tuple[Pitcher, ...]:
        if not is_list(pitchers) or not len(pitchers):
            raise BaseoutError(f"{what} must be a list of one or more pitchers, not {pitchers!r}")
        return tuple(self._found(what, pitcher) for pitcher in pitchers)

    def _reliever(self, pitcher: _Named) -> Pitcher:
        """One of its relievers, whether or not he is available."""
        if not self.relief:
            raise BaseoutError(f"{self.name} has no named relievers")
        wanted = pitcher.id or pitcher.name if isinstance(pitcher, Pitcher) else as_name(pitcher)
        everyone = [*dict.fromkeys(self.relievers + self.unavailable)]
        if isinstance(pitcher, Pitcher) and pitcher in everyone:
            return pitcher
        return find_player(everyone, str(wanted), f"the relievers of {self.name}")

    def _holding(self, name: str, own: Sequence[Player]) -> Finder:
        """Where a name is to be found: among its own players if it can be, or else its season's."""
        return self.finder if self.finder and not matching(own, name) else self


def _as_amateurs_without(
    staff: Sequence[Pitcher], to_amateur: Callable[[Team], Team], team: Team
) -> Team:
    """The staff was rated as major leaguers and given their roles, which would mislead."""
    if set(map(identity, staff)).isdisjoint(map(identity, team.pitchers)):
        return to_amateur(team)
    raise BaseoutError(
        f"{team.name} was given its pitchers as a major-league team, and these rules are for "
        'amateurs: read it with level="amateur" (--level amateur) before it is given a staff'
    )


def shared_starter(away: object, home: object) -> Pitcher | None:
    """The pitcher whom two sides both name as their starter, if there is one.

    A team may play itself, and a pitcher may meet himself as he was in another season.
    """
    if not (isinstance(away, Team) and isinstance(home, Team)) or away.name == home.name:
        return None
    one, other = away.starter, home.starter
    if not (one and other) or one.pooled or other.pooled:
        return None
    if away.season is not None and away.season == home.season:
        return one if _same_person(one, other) else None
    return one if one.id and one.label == other.label and one.line == other.line else None


def _same_person(one: Pitcher, other: Pitcher) -> bool:
    """They have one name and one id. A sheet's pitcher may have another source's id, or none."""
    if name_letters(one.name) != name_letters(other.name):
        return False
    ids = [p.register(p.id) if p.register and p.id else p.id for p in (one, other)]
    return ids[0] == ids[1] if all(ids) else bool(one.register or other.register)


def unshrunk_players(players: Sequence[PlayerT]) -> tuple[PlayerT, ...]:
    """The players, marked as not to be shrunk, except any who has no plate appearances."""
    return tuple(replace(player, regressed=player.line.pa > 0) for player in players)
