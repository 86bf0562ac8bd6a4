"""How a team's pitchers share its work: relievers by role, and starters by their starts.

The two sides of a game can be solved apart only while nothing depends on the lead. So a role is
chosen by the inning alone before the last one, and from then on also by whether the game is close.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import compress

import numpy as np

from baseout.model.arrays import Bools, Floats
from baseout.model.checks import choice
from baseout.model.players import RUN_VALUES, Line, Pitcher, as_shares, counts_of, name_letters


class Role(IntEnum):
    """When a reliever pitches."""

    MIDDLE = 0  # until the inning before the last
    SETUP = 1  # that inning
    CLOSER = 2  # the last inning, with a tie or a lead that makes a save
    MOP_UP = 3  # the last inning otherwise
    EXTRAS = 4


ROLE_NAMES = ("middle", "setup", "closer", "mop-up", "extras")

# The batters faced in each role [role, rank], of 1,000 that a team's eight busiest relievers face.
# They are ranked by their use in close late innings one month, and counted in the next (2023-2025).
DEPTH_CHART = np.array(
    [
        [12, 45, 68, 72, 72, 75, 74, 76],
        [24, 64, 41, 34, 29, 29, 27, 27],
        [60, 15, 7, 5, 5, 3, 3, 3],
        [19, 10, 9, 11, 12, 12, 13, 13],
        [7, 4, 4, 3, 3, 3, 4, 4],
    ],
    float,
)
START_BATTERS = 23.0  # faced in a typical start
_DEEPER = 0.5  # each reliever past the chart pitches this much of what the one before him does
_FITTING_ROUNDS = 30
# The batters faced at his peers' rate that steady a line, where it has no prior of its own.
_PRIOR_BATTERS = 250


@dataclass(frozen=True, eq=False)
class Usage:
    """The `work` [role, pitcher] of some pitchers, all of it positive. Starters have one role.

    `pool` is one line for all of that work, if there is one. It is a larger sample than any
    pitcher's own, and so tells better how good they are together.
    """

    pitchers: tuple[Pitcher, ...]
    work: Floats
    pool: Pitcher | None = None

    @cached_property
    def _columns(self) -> dict[Hashable, int]:
        return {identity(pitcher): column for column, pitcher in enumerate(self.pitchers)}

    def has(self, pitcher: Pitcher) -> bool:
        return identity(pitcher) in self._columns

    def work_of(self, pitchers: Sequence[Pitcher]) -> Floats | None:
        """[role, pitcher], or None unless all of them are here."""
        columns = [self._columns.get(identity(pitcher), -1) for pitcher in pitchers]
        return None if -1 in columns else self.work[:, columns]

    def is_mostly(self, pitchers: Sequence[Pitcher]) -> bool:
        """Whether these pitchers did most of the work."""
        columns = list({self._columns[identity(p)] for p in pitchers if self.has(p)})
        return bool(2 * self.work[:, columns].sum() > self.work.sum())


@dataclass(frozen=True, eq=False)
class Shares:
    """Pitchers, and the share that each has of each role: `shares` [role, pitcher].

    `usage` is the record of the staff that they mostly come from, if it has a pooled line.
    """

    pitchers: tuple[Pitcher, ...]
    shares: Floats
    usage: Usage | None = None

    def main_roles(self) -> list[str]:
        """The name of each reliever's usual role. One is the closer, and at most two set him up."""
        middle, setup, close, lopsided, _ = self.shares
        roles = np.where(lopsided > middle + setup, Role.MOP_UP, Role.MIDDLE)
        late = np.where(setup + close > middle, setup + close, 0.0)
        late[close.argmax()] = 0.0
        trusted = np.argsort(-late, kind="stable")[:2]
        roles[trusted[late[trusted] > 0]] = Role.SETUP
        roles[close.argmax()] = Role.CLOSER
        return [ROLE_NAMES[role] for role in roles]

    def given_roles(self, stated: Mapping[Role, Sequence[Pitcher]]) -> list[str | None]:
        """The name of the most trusted role that each was given, or None if he has none."""
        order = (Role.MOP_UP, Role.MIDDLE, Role.EXTRAS, Role.SETUP, Role.CLOSER)
        given = {identity(p): ROLE_NAMES[role] for role in order for p in stated.get(role, ())}
        return [given.get(identity(pitcher)) for pitcher in self.pitchers]


def identity(pitcher: Pitcher) -> Hashable:
    """What stays the same when a pitcher is given another season's line, or is left unshrunk."""
    return pitcher.label if pitcher.id else (pitcher.name, pitcher.line)


@dataclass(frozen=True, eq=False)
class Bullpen:
    """Some relievers, whose roles are as `stated`, else as in their `usage`, else by quality."""

    relievers: tuple[Pitcher, ...]
    usage: Usage | None
    stated: Mapping[Role, Sequence[Pitcher]]

    def without(self, missing: Collection[Pitcher]) -> Shares:
        """The roles of those who are left.

        The work of one who is missing passes to those who are no better than he is. The better ones
        already pitch as often as they can, so losing a reliever does not improve a bullpen. If all
        are missing the worst pitches, since someone must.
        """
        runs, usual, shares = self._roles
        gone = {identity(pitcher) for pitcher in missing}
        here = np.array([own not in gone for own in self._identities])
        here[runs.argmax()] |= not here.any()
        for absent in np.flatnonzero(~here):
            heirs = usual * (here & (runs >= min(runs[absent], runs[here].max())))
            shares = shares + shares[:, absent, None] * as_shares(heirs)
        return Shares(tuple(compress(self.relievers, here)), shares[:, here], self._pooled_usage)

    @cached_property
    def _roles(self) -> tuple[Floats, Floats, Floats]:
        """Their `runs_allowed`, and their shares before and after any roles are stated."""
        runs = runs_allowed(self.relievers)
        usual = _usual_shares(self.relievers, runs, self.usage)
        if not self.stated:
            return runs, usual, usual
        return runs, usual, as_shares(_as_stated(usual, self.relievers, self.stated))

    @cached_property
    def _identities(self) -> list[Hashable]:
        return list(map(identity, self.relievers))

    @cached_property
    def _pooled_usage(self) -> Usage | None:
        usage = self.usage
        return usage if usage and usage.pool and usage.is_mostly(self.relievers) else None


def role_named(name: str) -> Role:
    """The role that a user has typed, in any case and with or without its hyphen."""
    spelled = {name_letters(role): role for role in ROLE_NAMES}.get(name_letters(str(name)), name)
    return Role(ROLE_NAMES.index(choice("a role", spelled, ROLE_NAMES)))


def _usual_shares(relievers: Sequence[Pitcher], runs: Floats, usage: Usage | None) -> Floats:
    """A newcomer has the roles that his quality earns, and a bullpen's own share the rest as ever.

    To rank them all afresh would credit him with a better use of the others.
    """
    if usage and (everyone := usage.work_of(relievers)) is not None:
        return as_shares(everyone)
    shares = as_shares(depth_chart(runs))
    own = np.array([bool(usage and usage.has(pitcher)) for pitcher in relievers])
    work = usage.work_of(list(compress(relievers, own))) if usage and own.any() else None
    if work is not None:
        shares[:, own] = as_shares(work) * (1 - shares[:, ~own].sum(axis=1, keepdims=True))
    return shares


def depth_chart(order: Floats, batters: Floats | None = None) -> Floats:
    """The work [role, reliever] of relievers who are trusted in this order, the least first.

    With the `batters` that each faces, the roles keep their sizes and each has his own workload.
    """
    rank, deepest = np.argsort(np.argsort(order, kind="stable")), DEPTH_CHART.shape[1] - 1
    work: Floats = DEPTH_CHART[:, np.minimum(rank, deepest)]
    if batters is None:
        return np.asarray(work * _DEEPER ** (rank - deepest).clip(0, 100))
    for _ in range(_FITTING_ROUNDS):
        work = as_shares(work) * DEPTH_CHART.sum(axis=1, keepdims=True)
        work *= batters / work.sum(axis=0)
    return work


def runs_allowed(pitchers: Sequence[Pitcher]) -> Floats:
    """Each one's rough runs per batter faced, shrunk. It serves only to rank them."""
    counts = np.fmax(counts_of(pitchers), 0.0)
    faced, ones = counts.sum(axis=1, keepdims=True), np.ones(len(RUN_VALUES))
    counts /= np.array([pitcher.conditions or ones for pitcher in pitchers])
    toward = as_shares(counts.sum(axis=0) + 1e-9) + np.zeros_like(counts)
    strength = np.full_like(counts, _PRIOR_BATTERS)
    for row, pitcher in enumerate(pitchers):
        if pitcher.regressed:
            strength[row] = 0
        elif pitcher.prior:
            strength[row], toward[row] = pitcher.prior.strength, pitcher.prior.shares or toward[row]
    return np.asarray(as_shares((counts + strength * toward) / (faced + strength)) @ RUN_VALUES)


def pooled(name: str, pitchers: Sequence[Pitcher], work: Floats) -> Pitcher:
    """One pitcher who stands for several, with their lines added up and their mean stamina."""
    counts = np.nansum(counts_of(pitchers), axis=0)
    stamina = float(np.average([pitcher.stamina for pitcher in pitchers], weights=work))
    regressed = all(pitcher.regressed for pitcher in pitchers)
    return Pitcher(name, Line.of(counts), regressed=regressed, stamina=stamina, pooled=True)


def with_lines(usage: Usage | None, changed: Mapping[Pitcher, Pitcher]) -> Usage | None:
    """A record of use in which some pitchers have other lines."""
    return usage and replace(
        usage,
        pitchers=tuple(changed.get(pitcher, pitcher) for pitcher in usage.pitchers),
        pool=usage.pool and changed.get(usage.pool, usage.pool),
    )


def _as_stated(
    usual: Floats, relievers: Sequence[Pitcher], stated: Mapping[Role, Sequence[Pitcher]]
) -> Floats:
    """Those who are given a role share it equally, and the rest share the other roles."""
    work, named = usual.copy(), np.zeros(usual.shape, bool)
    for role, pitchers in stated.items():
        named[role] = _among(relievers, pitchers)
    free = ~named.any(axis=0)
    for role in Role:
        if named[role].any():
            work[role] = named[role]
        elif free.any() and role != Role.EXTRAS:
            work[role] *= free
    return work


def _among(relievers: Sequence[Pitcher], some: Sequence[Pitcher]) -> Bools:
    wanted = set(map(identity, some))
    return np.array([identity(pitcher) in wanted for pitcher in relievers])
