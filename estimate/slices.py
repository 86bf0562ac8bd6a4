"""Choosing plays by park, team and date."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from baseout.data.plays.rows import codes, home_bats
from baseout.data.store.seasons import team_codes
from baseout.data.team_codes import meanings
from baseout.model.arrays import Bools
from baseout.model.dates import parse_day
from baseout.model.errors import BaseoutError

Names = str | Iterable[str] | None
Day = str | datetime.date | None


@dataclass(frozen=True)
class Slice:
    """The plays in any of `parks`, with any of `batting` up and any of `fielding` in the field.

    The dates are inclusive. An empty field allows any value.
    """

    parks: tuple[str, ...] = ()
    batting: tuple[str, ...] = ()
    fielding: tuple[str, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None

    @classmethod
    def of(cls, park: Names, team: Names, against: Names, since: Day, until: Day) -> "Slice":
        return cls(_names(park), _names(team), _names(against), _day(since), _day(until))

    def __str__(self) -> str:
        parts = {
            "park {}": " or ".join(self.parks),
            "{} batting": " or ".join(self.batting),
            "{} fielding": " or ".join(self.fielding),
            "from {}": self.since,
            "to {}": self.until,
        }
        return ", ".join(form.format(value) for form, value in parts.items() if value)

    def choose(self, plays: pd.DataFrame) -> Bools:
        chosen = np.ones(len(plays), bool)
        if self.parks:
            chosen &= _among(plays, "park", self.parks)
        for teams, at_home in ((self.batting, True), (self.fielding, False)):
            if teams:
                home, away = _among(plays, "home_team", teams), _among(plays, "away_team", teams)
                chosen &= np.where(home_bats(plays) == at_home, home, away)
        if self.since:
            chosen &= plays["date"].to_numpy("datetime64[D]") >= np.datetime64(self.since)
        if self.until:
            chosen &= plays["date"].to_numpy("datetime64[D]") <= np.datetime64(self.until)
        return chosen

    def check_names(self, parks: set[str], teams: set[str]) -> None:
        """Refuse a name that the plays never have, which would otherwise just match nothing."""
        for kind, asked, known in (
            ("park", self.parks, parks),
            ("team", self.batting + self.fielding, teams),
        ):
            if unknown := [name for name in asked if not any(_is(k, name) for k in known)]:
                listed = ", ".join(sorted(known)) or "not recorded"
                if kind == "park" and not known:
                    listed += "; in Python, fit the rows of read_plays that have its home_team"
                raise BaseoutError(f"no play has the {kind} {unknown[0]}: the {kind}s are {listed}")


def _among(plays: pd.DataFrame, column: str, names: tuple[str, ...]) -> Bools:
    wanted = [any(_is(code, name) for name in names) for code in plays[column].cat.categories]
    return np.array([*wanted, False])[codes(plays, column)]


def _is(code: str, name: str) -> bool:
    """Whether a code in the plays is the one asked for, as `NYA` is for `NYY`.

    Retrosheet's own codes stand for nothing else, so that `MIL` never takes in the Braves.
    """
    return str(code).upper() in ((name,) if name in team_codes() else meanings(name))


def _names(names: Names) -> tuple[str, ...]:
    listed = names.split(",") if isinstance(names, str) else names or ()
    return tuple(name.strip().upper() for name in listed if name.strip())


def _day(day: Day) -> datetime.date | None:
    return None if day is None else parse_day(day)
