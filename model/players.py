"""Batters and pitchers: their lines of plate appearances, and finding them by name."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from operator import attrgetter
from typing import Self, TypeVar

import numpy as np

from baseout.model.arrays import Floats
from baseout.model.checks import instance, number
from baseout.model.errors import BaseoutError
from baseout.model.events import Event
from baseout.model.habits import HabitRecord
from baseout.model.names import first_few
from baseout.model.positions import POSITIONS

# How a plate appearance can end, and the events that each outcome covers.
PA_RESULT_EVENTS: dict[str, tuple[Event, ...]] = {
    "walks": (Event.WALK, Event.INTENTIONAL_WALK),
    "singles": (Event.SINGLE,),
    "doubles": (Event.DOUBLE,),
    "triples": (Event.TRIPLE,),
    "home_runs": (Event.HOME_RUN,),
    "outs": (Event.OUT_IN_PLAY, Event.FIELDERS_CHOICE),
    "strikeouts": (Event.STRIKEOUT,),
    "hit_batters": (Event.HIT_BATTER, Event.INTERFERENCE),
    "errors": (Event.ERROR,),
}
PA_RESULTS = tuple(PA_RESULT_EVENTS)
PA_RESULT_GROUPS = tuple(PA_RESULT_EVENTS.values())
# Approximate runs above an out. They reduce a player to one regression term, and value no play.
RUN_VALUES = np.array([0.58, 0.73, 1.04, 1.32, 1.67, 0.0, 0.0, 0.6, 0.74])
# 1 for each outcome that puts the batter on first base.
ON_FIRST = np.isin(PA_RESULTS, ("walks", "singles", "hit_batters", "errors")) * 1.0
# For a line that does not record an outcome separately, the outcome that includes it.
COUNTED_IN = {
    "doubles": "singles",
    "triples": "singles",
    "strikeouts": "outs",
    "hit_batters": "walks",
    "errors": "outs",
}
BATS = ("R", "L", "B")
THROWS = ("R", "L")

ByPAResult = tuple[float, ...]
# Gives one id for all that a player has at different sources, or None for an unknown one.
Register = Callable[[str], str | None]

_MOST_LISTED = 12
_MOST_STAMINA = 50
_RESULTS_OF = attrgetter(*PA_RESULTS)


def counts_of(players: Sequence["Player"]) -> Floats:
    """The `Line.counts` of some players: [player, outcome]."""
    return np.array([_RESULTS_OF(p.line) for p in players], float).reshape(-1, len(PA_RESULTS))


def as_shares(counts: Floats) -> Floats:
    """Counts or odds [..., outcome] as shares of their sum."""
    shares: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return shares


@dataclass(frozen=True, kw_only=True)
class Line:
    """Plate appearances by outcome. Each is counted once, so the outcomes add up to `pa`.

    An outcome that is None was not recorded separately. It is split off at the league's rate from
    the outcome that includes it: doubles and triples from `singles`, strikeouts and errors from
    `outs`, and hit batters from `walks`.

    Parameters
    ----------
    walks : float
        Walks, intentional or not.
    singles, doubles, triples, home_runs : float
        Hits of each kind. `doubles` and `triples` are None by default.
    outs : float
        Outs on balls in play, with fielder's choices.
    strikeouts, hit_batters, errors : float, optional
        Strikeouts, times hit by a pitch or given first on interference, and times safe on an error.
    sacrifices : float or None, default 0
        How many of the outs are sacrifices. If None, the outs exclude them, and the league's usual
        number is added.

    Examples
    --------
    >>> import baseout as bo
    >>> bo.Line(walks=60, singles=130, home_runs=25, outs=385).pa
    600.0
    """

    walks: float
    singles: float
    doubles: float | None = None
    triples: float | None = None
    home_runs: float
    outs: float
    strikeouts: float | None = None
    hit_batters: float | None = None
    errors: float | None = None
    sacrifices: float | None = 0.0

    def __post_init__(self) -> None:
        for name, count in vars(self).items():
            valid = type(count) is float and 0 <= count <= 1e15
            if not (valid or (count is None and name in (*COUNTED_IN, "sacrifices"))):
                number(name, count, most=1e15)
        if (self.sacrifices or 0) > self.outs:
            raise BaseoutError("there are more sacrifices than outs in play")

    @classmethod
    def of(cls, counts: Iterable[float], sacrifices: float = 0.0) -> Self:
        """A line from the counts of all nine outcomes.

        Parameters
        ----------
        counts : iterable of float
            The counts, in the order of the class's parameters from `walks` to `errors`.
        sacrifices : float, default 0
            The sacrifices, of which no more than the outs are kept.

        Returns
        -------
        Line
            The line.
        """
        named = dict(zip(PA_RESULTS, map(float, counts), strict=True))
        # A sacrifice on which the batter reached by an error is no out.
        return cls(**named, sacrifices=min(float(sacrifices), named["outs"]))

    @property
    def counts(self) -> Floats:
        """The nine counts from `walks` to `errors`, with NaN for any not recorded separately."""
        return np.array(_RESULTS_OF(self), float)

    @property
    def pa(self) -> float:
        """The plate appearances."""
        return float(sum(filter(None, _RESULTS_OF(self))))


@dataclass(frozen=True)
class Prior:
    """What a line is shrunk toward: for each outcome, `strength` plate appearances at `shares`.

    `shares` defaults to those of the player's league. His steals are shrunk by `steal_attempts`,
    by default as many as a major leaguer's are.
    """

    strength: ByPAResult
    shares: ByPAResult | None = None
    steal_attempts: float | None = None


@dataclass(frozen=True)
class Player:
    """What a batter and a pitcher share. `Batter` describes the fields."""

    name: str
    line: Line = field(repr=False)
    id: str = field(default="", kw_only=True)
    jersey: str = field(default="", kw_only=True, repr=False)
    regressed: bool = field(default=False, kw_only=True, repr=False)
    projected: bool = field(default=False, kw_only=True, repr=False)
    prior: Prior | None = field(default=None, kw_only=True, repr=False)
    conditions: ByPAResult | None = field(default=None, kw_only=True, repr=False)
    newcomer: bool = field(default=False, kw_only=True, repr=False, compare=False)
    major_leaguer: bool = field(default=False, kw_only=True, repr=False, compare=False)
    register: Register | None = field(default=None, kw_only=True, repr=False, compare=False)

    def __post_init__(self) -> None:
        instance("line", self.line, Line, "a Line")
        instance("jersey", self.jersey, str, "a string")
        if self.regressed and not self.line.pa:
            raise BaseoutError(f"{self.name} has no plate appearances to take as they are")

    @property
    def label(self) -> str:
        """The name, with the id if there is one."""
        return f"{self.name} ({self.id})" if self.id else self.name


@dataclass(frozen=True, kw_only=True)
class Batter(Player):
    """A batter and his line. `bo.batter` finds a major leaguer.

    Parameters
    ----------
    name : str
        His name.
    line : Line
        His plate appearances. Their number is the size of the sample.
    id : str, optional
        An id, such as Retrosheet's, by which he can also be found.
    jersey : str, optional
        The number on his shirt, by which he can be found too.
    regressed : bool, default False
        Whether to take the line as it is, without shrinking it. Use it for a projection.
    projected : bool, default False
        Whether the line is baseout's own projection, as results will then say.
    prior : Prior, optional
        What the line is shrunk toward. By default the league, with major-league strengths.
    conditions : tuple of float, optional
        How much his parks and opponents scaled each outcome. Bundled players have this.
    newcomer : bool, default False
        Whether he has a rookie's line for want of a record, as results will then say.
    major_leaguer : bool, default False
        Whether he comes from the stored seasons, which keeps him out of a game of amateurs.
    register : callable, optional
        Set for major leaguers and the players of sheets, so that any source's id finds him.
    bats : {"R", "L", "B"}, optional
        The side that he bats from, where B is both.
    pitcher : bool, default False
        Whether this is the batting line of a pitcher.
    steals, caught : float, default 0
        His stolen bases and times caught stealing.
    record : HabitRecord, optional
        His bunts, intentional walks and running, as major leaguers and the players of sheets have
        them. Without it, `steals` and `caught` say how he runs, unless both are 0.
    positions : tuple of str, optional
        Where he can play, from `P C 1B 2B 3B SS LF CF RF DH`.
    groups : dict of str to str, optional
        His value in each other column of his sheet that has few values, as in `{"Sex": "F"}`.
    bench_allowance : tuple of float, optional
        Set for a date in a season: how much each outcome has been scaled, so that a lineup that
        plays the whole game hits as one with substitutes does. A box score takes it out.

    Examples
    --------
    >>> import baseout as bo
    >>> ann = bo.Batter("Ann", bo.Line(walks=60, singles=130, home_runs=25, outs=385), bats="L")
    >>> round(bo.rate(2024, [ann]).runs_per_game.item())
    6
    """

    bats: str | None = None
    pitcher: bool = field(default=False, repr=False)
    steals: float = field(default=0.0, repr=False)
    caught: float = field(default=0.0, repr=False)
    record: HabitRecord | None = field(default=None, repr=False, hash=False)
    positions: tuple[str, ...] = field(default=(), repr=False)
    groups: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    bench_allowance: ByPAResult | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_hand(self.name, "bats", self.bats, BATS)
        number(f"{self.name}'s steals", self.steals)
        number(f"{self.name}'s times caught stealing", self.caught)
        if isinstance(self.positions, str) or not set(self.positions) <= set(POSITIONS):
            raise BaseoutError(
                f"{self.name}'s positions must be a list from {', '.join(POSITIONS)}, "
                f"not {self.positions!r}"
            )
        object.__setattr__(self, "positions", tuple(self.positions))


@dataclass(frozen=True, kw_only=True)
class Pitcher(Player):
    """A pitcher and the line of the batters that he faced. `bo.pitcher` finds a major leaguer.

    Parameters
    ----------
    name : str
        His name.
    line : Line
        The plate appearances against him. Their number is the size of the sample.
    id : str, optional
        An id, such as Retrosheet's, by which he can also be found.
    jersey : str, optional
        The number on his shirt, by which he can be found too.
    regressed : bool, default False
        Whether to take the line as it is, without shrinking it. Use it for a projection.
    projected : bool, default False
        Whether the line is baseout's own projection, as results will then say.
    prior : Prior, optional
        What the line is shrunk toward. By default the league, with major-league strengths.
    conditions : tuple of float, optional
        How much his parks and opponents scaled each outcome. Bundled players have this.
    newcomer : bool, default False
        Whether he has a rookie's line for want of a record, as results will then say.
    major_leaguer : bool, default False
        Whether he comes from the stored seasons, which keeps him out of a game of amateurs.
    register : callable, optional
        Set for major leaguers and the players of sheets, so that any source's id finds him.
    throws : {"R", "L"}, optional
        His pitching hand.
    starting : float, optional
        The share of those batters that he faced as a starter. By default, the line is taken to come
        from the role in which he is used.
    stamina : float, default 0
        How many more batters he faces in a start than the league's starters do, from -50 to 50.
    pooled : bool, default False
        Whether he stands for all of a team's starters or relievers.

    Examples
    --------
    >>> import baseout as bo
    >>> ace = bo.Pitcher("Ace", bo.Line(walks=45, singles=140, home_runs=15, outs=550), throws="R")
    >>> round(bo.rate(2024, [ace]).runs_per_game.item())
    3
    """

    throws: str | None = None
    starting: float | None = field(default=None, repr=False)
    stamina: float = field(default=0.0, repr=False)
    pooled: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_hand(self.name, "throws", self.throws, THROWS)
        number(f"{self.name}'s stamina", self.stamina, -_MOST_STAMINA, _MOST_STAMINA)
        if self.starting is not None:
            number(f"{self.name}'s share of batters faced as a starter", self.starting, most=1)


def _require_hand(name: str, verb: str, hand: str | None, hands: tuple[str, ...]) -> None:
    if hand is not None and hand not in hands:
        raise BaseoutError(f"{name} {verb} {hand!r}, which is not one of {', '.join(hands)}")


PlayerT = TypeVar("PlayerT", bound=Player)


def find_player(players: Sequence[PlayerT], wanted: str, among: str) -> PlayerT:
    """The one player with this id, number or name. `among` describes them, for messages."""
    if len(found := matching(players, wanted)) == 1:
        return found[0]
    if _wearing(players, str(wanted)):
        listed = first_few([player.label for player in found], _MOST_LISTED)
        raise BaseoutError(f"{wanted!r} is ambiguous among {among}: {listed}")
    return players[find_name([p.name for p in players], [p.id for p in players], wanted, among)]


def matching(players: Sequence[PlayerT], wanted: str) -> list[PlayerT]:
    """The players with this id, number or name, or else with this id at another source."""
    typed = str(wanted).strip()
    if wearing := _wearing(players, typed):
        # A bare number that is also another player's id or whole name could mean either.
        return wearing + [p for p in players if typed in (p.id, p.name) and p not in wearing]
    if found := matches([p.name for p in players], [p.id for p in players], wanted):
        return [players[k] for k in found]
    # Every source's ids have a digit, so a name never costs the reading of the register.
    listed = players if any(map(str.isdigit, typed)) else ()
    return [p for p in listed if p.register and (p.register(typed) or typed) == p.register(p.id)]


def _wearing(players: Sequence[PlayerT], typed: str) -> list[PlayerT]:
    """Those whose jersey is `7` or `#7`. It may be written 07, but 0 and 00 are two numbers."""
    if not (digits := typed.strip().removeprefix("#").strip()).isdecimal():
        return []
    return [p for p in players if p.jersey == digits] or [
        p for p in players if p.jersey.lstrip("0") == digits.lstrip("0") != ""
    ]


def find_each(names: Iterable[str], find: Callable[[str], PlayerT]) -> tuple[PlayerT, ...]:
    """The player of each name. One may be listed twice only by the same name.

    Two names for one player are usually the halves of `Last, First`, split at the comma.
    """
    first_named: dict[PlayerT, str] = {}
    players = []
    for name in names:
        players.append(player := find(name))
        if name_words(first := first_named.setdefault(player, name)) != name_words(name):
            raise BaseoutError(
                f"{first!r} and {name!r} are both {player.name}: name each player once, and "
                "put semicolons between names that have commas"
            )
    return tuple(players)


def find_name(names: Sequence[str], ids: Sequence[str], wanted: str, among: str) -> int:
    """The index of the one match: an id, else a whole name, else some whole words of a name."""
    found = matches(names, ids, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        listed = [f"{names[k]} ({ids[k]})" if ids[k] else names[k] for k in found]
        raise BaseoutError(
            f"{wanted!r} is ambiguous among {among}: {first_few(listed, _MOST_LISTED)}"
        )
    near = get_close_matches(str(wanted).title(), names, n=1)
    hint = f"; the nearest is {near[0]}" if near else ""
    raise BaseoutError(f"there is no {wanted!r} among {among}{hint}")


def matches(names: Sequence[str], ids: Sequence[str], wanted: str) -> list[int]:
    """The indices of the best matches, ignoring case, accents, punctuation and word order."""
    typed = str(wanted).strip().casefold()
    if not (words := name_words(typed)):
        return []
    everyone = range(len(names))
    unsuffixed = words - {"jr", "sr", "ii", "iii"}  # rosters often leave these off
    return (
        [k for k in everyone if ids[k].casefold() == typed]
        or [k for k in everyone if names[k].casefold() == typed]
        or [k for k in everyone if name_words(names[k]) == words]
        or [k for k in everyone if name_words(f"{names[k]} {ids[k]}") >= words]
        or [k for k in everyone if unsuffixed and name_words(names[k]) >= unsuffixed]
        # Rosters write some surnames without their space, such as Van Slyke.
        or [
            k
            for k in everyone
            if len(words) > 1 and name_letters(names[k]).endswith(name_letters(typed))
        ]
    )


def name_letters(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


@lru_cache(maxsize=2**15)
def name_words(name: str) -> frozenset[str]:
    """The words of a name, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("-", " ").replace(",", " "))
    return frozenset("".join(c for c in letters if c.isalnum() or c.isspace()).split())
