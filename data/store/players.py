"""Each season's players, teams and parks, and the effects that a matchup needs."""

from contextlib import suppress
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baseout.data.store.added import UnreadableSeason, added_people
from baseout.data.store.bundle import (
    AUXILIARY_STEPS,
    LOG_STEPS,
    ROOT_STEPS,
    STAMINA_STEPS,
    Arrays,
    bundled,
)
from baseout.data.store.caching import store_cache
from baseout.data.store.parts import by_season, part_of
from baseout.data.store.register import unbundled_names
from baseout.data.store.seasons import (
    added_seasons,
    borrowed_games,
    bundled_seasons,
    lending_seasons,
    season_span,
    seasons_before,
)
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.habits import Habit
from baseout.model.players import BATS, PA_RESULTS, THROWS, ByPAResult


class Kind(IntEnum):
    """Whose line it is. From `OFFENSE` on, it pools a team's players and has the team's code."""

    BATTER = 0
    PITCHER_BATTING = 1
    PITCHER = 2
    OFFENSE = 3  # without its pitchers
    ROTATION = 4
    BULLPEN = 5


class AuxiliaryStat(IntEnum):
    """Statistics beyond a player's line, for projections. From `RANGE` on they are of fielding."""

    FLIES = 0  # his share of fly balls
    BALLS = 1  # balls in the count, per plate appearance
    TREND = 2  # how much more batters did late in the season than early
    RANGE = 3  # balls that he fielded for outs, against his position's mean
    HITS_ALLOWED = 4  # on balls in play while he was in the field
    FRAMING = 5  # walks less strikeouts while he caught


_PA_A_GAME = 76
BATTING_KINDS = (Kind.BATTER, Kind.PITCHER_BATTING, Kind.OFFENSE)


@dataclass(frozen=True, eq=False)
class People:
    """Every player and team that has a line."""

    ids: list[str]
    names: list[str]

    def who(self, person: int) -> tuple[str, str]:
        """An id and a name. Person -1 has no line in any season."""
        return (self.ids[person], self.names[person]) if person >= 0 else ("", "newcomer")

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each id's index."""
        return {id_: person for person, id_ in enumerate(self.ids)}


@dataclass(frozen=True, eq=False)
class Lines:
    """Parallel arrays with one entry a line; `counts` and `conditions` are [line, outcome].

    `person` indexes `People`, and `team` is the person who is his main team. `started` is the
    batters that a pitcher faced in his `starts`; the other fields are those of `Batter` and
    `Pitcher`. `experience` is the seasons since his first. `hand` indexes `BATS` for a batter and
    `THROWS` for a pitcher, and is -1 if unknown. `auxiliary` is [line, `AuxiliaryStat`].
    `positions` has bits, and `tallies` is [line, times or chances, `Habit`], as in `HabitRecord`.
    """

    kind: Ints
    person: Ints
    team: Ints
    experience: Ints
    hand: Ints
    counts: Floats
    conditions: Floats
    auxiliary: Floats
    positions: Ints
    tallies: Floats
    sacrifices: Floats
    steals: Floats
    caught: Floats
    starts: Floats
    started: Floats
    stamina: Floats

    def __len__(self) -> int:
        return len(self.person)

    def __getitem__(self, index: Any) -> "Lines":
        return Lines(*(column[index] for column in vars(self).values()))

    @classmethod
    def blank(cls, kind: Ints, person: Ints, team: Ints, hand: Ints) -> "Lines":
        """Lines with nothing in them yet."""
        counts, nothing = np.zeros((len(kind), len(PA_RESULTS))), np.zeros(len(kind))
        stats = np.zeros((len(kind), len(AuxiliaryStat)))
        tallies, rest = np.zeros((len(kind), 2, len(Habit))), [nothing] * 6
        return cls(
            kind, person, team, 0 * kind, hand, counts, counts + 1, stats, 0 * kind, tallies, *rest
        )

    def of_kind(self, *kinds: Kind) -> "Lines":
        # Taking rows by number is several times as fast as masking each field.
        rows = np.flatnonzero(np.logical_or.reduce([self.kind == int(kind) for kind in kinds]))
        return Lines(*(column.take(rows, axis=0) for column in vars(self).values()))

    @property
    def pa(self) -> Floats:
        pa: Floats = self.counts.sum(axis=1)
        return pa


@dataclass(frozen=True, eq=False)
class Roster:
    """One team in one season. Players are indices into the season's `Lines`.

    `lineup` is the usual batting order, with -1 where the pitcher bats. The bench is in order of
    plate appearances, the rotation of starts, and the other pitchers of batters faced. Those in
    `other_pitchers` are spare starters and position players. A `final` roster has only the players
    who ended the season with the team, and stands for it until the next one begins.
    """

    code: str
    name: str
    park: str
    lineup: Ints
    bench: Ints
    rotation: Ints
    relievers: Ints
    other_pitchers: Ints
    final: bool = False

    @property
    def pitchers(self) -> Ints:
        return np.concatenate([self.rotation, self.relievers, self.other_pitchers])


ROSTER_GROUPS = ("lineup", "bench", "rotation", "relievers", "other_pitchers")


@dataclass(frozen=True, eq=False)
class Effects:
    """Factors on the odds of each outcome, and the plate appearances that a prior is worth.

    `platoon` is [bats, throws, outcome], in the order of `BATS` and `THROWS` with an unknown hand
    last. It averages 1 for each hand against the league's mix of opponents. `stage` is [stage,
    outcome]: a pitcher in relief, then each time through the order, against his average start.
    `strength` is [`Kind`, outcome], and `steal_strength` is in attempts.
    """

    platoon: Floats
    stage: Floats
    strength: Floats
    steal_strength: Floats


class SeasonFactors(NamedTuple):
    """What one season alone says of parks and `Effects`, which later seasons pool with their own.

    `park_counts` [park, outcome] is what each of `parks` would have had with average players. The
    spreads are those from which the strengths are made, and are NaN where nothing was seen.
    """

    parks: NDArray[np.str_]
    park_counts: Floats
    platoon: Floats
    stage: Floats
    spreads: Floats
    steal_spread: Floats


@store_cache()
def people() -> People:
    """The bundled people, whose numbers never change, and then those of added seasons alone."""
    cells = _people_cells(bundled("players"))
    if not added_seasons():
        return People(ids=cells[::2], names=cells[1::2])
    names = dict(zip(cells[::2], cells[1::2], strict=True))
    for year in added_seasons():
        with suppress(UnreadableSeason):  # it is reported when that season is asked for
            for id_, name in added_people(year).items():
                if names.get(id_, id_) == id_:
                    names[id_] = name or unbundled_names().get(id_, id_)
    return People(list(names), list(names.values()))


@store_cache()
def season_lines(season: int) -> Lines:
    part, rows = _rows("line_season", season)
    whole = ("kind", "person", "team", "experience", "hand", "positions")
    stored: dict[str, NDArray[Any]] = {
        name: np.ascontiguousarray(part[name][..., rows].T, np.intp if name in whole else float)
        for name in (field.name for field in fields(Lines))
    }
    stored["conditions"] = np.exp(stored["conditions"] / LOG_STEPS)
    stored["auxiliary"] /= AUXILIARY_STEPS
    stored["stamina"] /= STAMINA_STEPS
    times, chances = stored["tallies"].swapaxes(0, 1)
    chances[:, : Habit.BUNTING] = (chances[:, : Habit.BUNTING] / ROOT_STEPS) ** 2
    times[:, Habit.STEALS] = chances[:, Habit.STEALING] = stored["steals"] + stored["caught"]
    times[:, Habit.STEALING] = stored["steals"]
    if season in added_seasons():
        _join_careers(stored, _people_cells(part)[::2], season)
    return Lines(**stored)


def line_columns(season: int, *names: str) -> list[NDArray[Any]]:
    """A few whole-number fields of `season_lines`, at a fraction of its cost.

    The numbers of people are then comparable only within the season.
    """
    part, rows = _rows("line_season", season)
    return [part[name][..., rows].T.astype(np.intp) for name in names]


@store_cache()
def season_rosters(season: int, final: bool = False) -> tuple[Roster, ...]:
    part, rows = _rows("roster_season", season)
    members, bounds = part["roster_members"], part["roster_bounds"][rows].tolist()
    names = part["roster_names"][rows].tolist()
    return tuple(
        Roster(*named, *(members[a:b] for a, b in pairwise(cuts)), final=final)  # type: ignore[misc]
        for named, cuts, is_final in zip(names, bounds, part["roster_final"][rows], strict=True)
        if is_final == final
    )


@store_cache()
def season_parks(season: int) -> dict[str, ByPAResult]:
    """How each park in use scales the outcomes, from that season and earlier ones."""
    part, rows = _rows("park_season", season)
    factors = np.exp(part["park_factors"][rows] / LOG_STEPS).tolist()
    return dict(zip(part["park"][rows].tolist(), map(tuple, factors), strict=True))


@store_cache()
def season_effects(season: int | None = None) -> Effects:
    """As estimated from that season and earlier ones. By default, the latest bundled one's."""
    names = (field.name for field in fields(Effects))
    years = bundled_seasons()[-1:] if season is None else season_span(season)
    return Effects(*(rows[0] for rows in by_season("players", years, *names)))


@store_cache()
def kind_counts(season: int) -> Floats:
    """The sum of a season's lines [kind, outcome], with any games that it borrows."""
    counts = _kind_sums(season)
    if games := borrowed_games(season):
        lent = _kind_sums(lending_seasons(season)[-1])
        counts += lent * (games * _PA_A_GAME / lent[Kind.PITCHER].sum())
    counts.flags.writeable = False
    return counts


def _kind_sums(season: int) -> Floats:
    lines = season_lines(season)
    return np.array([lines.counts[lines.kind == kind].sum(axis=0) for kind in Kind])


def usual_hands() -> tuple[dict[str, str], dict[str, str]]:
    """By id, how each bundled player last batted, and how he threw."""
    part = bundled("players")
    ids, pitching = np.array(_people_cells(part)[::2]), part["kind"] == Kind.PITCHER

    def known(rows: Bools, hands: tuple[str, ...]) -> dict[str, str]:
        rows = rows & (part["hand"] >= 0)
        listed = np.take(hands, part["hand"][rows])
        return dict(zip(ids[part["person"][rows]].tolist(), listed.tolist(), strict=True))

    return known(~pitching, BATS), known(pitching, THROWS)


def season_factors(season: int) -> SeasonFactors:
    part = part_of("factors", season)
    rows = part["park_season"] == season
    pooled = by_season("factors", [season], *SeasonFactors._fields[2:])
    return SeasonFactors(part["parks"][rows], part["park_counts"][rows], *(a[0] for a in pooled))


def _rows(column: str, season: int) -> tuple[Arrays, slice]:
    part = part_of("players", season_span(season)[0])
    years = part[column]
    return part, slice(*years.searchsorted(np.array([season, season + 1], years.dtype)))


def _people_cells(part: Arrays) -> list[str]:
    return part["people"].tobytes().decode().split("\t")


def _join_careers(lines: dict[str, NDArray[Any]], ids: list[str], season: int) -> None:
    """Number an added season's people as `people` does, and count their seasons."""
    added_people(season)  # which raises if `people` had to leave them out
    numbers, known = people().numbers, bundled("players")
    renumbered = np.array([numbers[id_] for id_ in ids])
    person = lines["person"] = renumbered[lines["person"]]
    lines["team"] = renumbered[lines["team"]]

    debut = np.full(len(numbers), season)
    np.minimum.at(debut, known["person"], known["line_season"])
    for year in added_seasons().keys() & seasons_before(season):
        with suppress(UnreadableSeason):
            np.minimum.at(debut, [numbers[id_] for id_ in added_people(year)], year)
    lines["experience"] = season - debut[person]
