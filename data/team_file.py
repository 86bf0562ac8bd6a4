"""Reading and validating a team's TOML file. Players given by name are not looked up here."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

from baseout.data.files import PathLike
from baseout.data.store.register import player_id
from baseout.data.toml import read_toml
from baseout.model.checks import choice, number, whole_number
from baseout.model.dates import parse_day
from baseout.model.errors import BaseoutError, located
from baseout.model.habits import HabitRecord
from baseout.model.players import PA_RESULTS, Batter, Line, Pitcher
from baseout.model.positions import POSITIONS, parse_positions
from baseout.model.teams import LEVELS

_EXTRA_BASES = ("doubles", "triples", "home_runs")
_COUNT_KEYS = ("pa", "hits", *PA_RESULTS, "sacrifices")
_LINE_KEYS = ("name", "id", "regressed", *_COUNT_KEYS)
_TACTIC_KEYS = ("intentional_walks", "sacrifice_bunts", "steals", "caught")
_BATTER_KEYS = (*_LINE_KEYS, "bats", "positions", *_TACTIC_KEYS)
_PITCHER_KEYS = (*_LINE_KEYS, "throws", "stamina")


@dataclass(frozen=True)
class TeamFile:
    """The file's keys; docs/formats.md describes them."""

    name: str | None = None
    season: int | None = None
    date: datetime.date | None = None
    team: str | None = None
    sheet: str | None = None
    level: str | None = None
    projected: bool = False
    regressed: bool = False
    park: str | None = None
    lineup: tuple[Batter | str, ...] = ()
    bench: tuple[Batter | str, ...] = ()
    starter: Pitcher | str | None = None
    rotation: tuple[Pitcher | str, ...] = ()
    relievers: tuple[Pitcher | str, ...] = ()
    bullpen: Pitcher | str | None = None
    pitching: str | None = None
    starts: tuple[float, ...] | None = None
    roles: Mapping[str, tuple[str, ...]] | None = None
    unavailable: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()


def read_team_file(path: PathLike) -> TeamFile:
    keys = read_toml(path)
    with located(path):
        known = _known_keys(keys, [field.name for field in fields(TeamFile)], "the file")
        return TeamFile(**{key: _parse_value(key, value) for key, value in known.items()})


def _known_keys(table: Mapping[str, Any], keys: Collection[str], where: str) -> dict[str, Any]:
    lowered = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if unknown := [key for key in lowered if key not in keys]:
        raise BaseoutError(f"unknown key {unknown[0]!r} in {where}: the keys are {', '.join(keys)}")
    if len(lowered) < len(table):
        raise BaseoutError(f"{where} has a key twice, spelled two ways")
    return lowered


def _parse_value(key: str, value: Any) -> Any:
    if key == "season":
        return whole_number(key, value, 0, 9999)
    if key == "date":
        return parse_day(value)
    if key in ("projected", "regressed"):
        return _of_type(key, value, bool, "true or false")
    if key == "level":
        return choice(key, value, LEVELS)
    if key in ("sheet", "pitching") and str(value).lower().endswith(".toml"):
        raise BaseoutError(f"{key} must be a stat sheet, not another team file")
    if key == "starts":
        return tuple(number(key, n) for n in _of_type(key, value, list, "a list of numbers"))
    if key in ("unavailable", "absent"):
        return _parse_names(key, value)
    if key == "roles":
        roles = _of_type(key, value, dict, 'a table such as {closer = "Name"}')
        return {role: _parse_names(f"the role {role}", names) for role, names in roles.items()}
    if key in ("starter", "bullpen"):
        return _parse_player(value, key, pitches=True)
    if key in ("lineup", "bench", "rotation", "relievers"):
        entries = enumerate(_of_type(key, value, list, "a list of players"), 1)
        pitches = key in ("rotation", "relievers")
        return tuple(_parse_player(entry, f"{key} entry {row}", pitches) for row, entry in entries)
    return _of_type(key, value, str, "text in quotes")


def _of_type(key: str, value: Any, kind: Any, meaning: str) -> Any:
    if not isinstance(value, kind):
        raise BaseoutError(f"{key} must be {meaning}, not {value!r}")
    return value


def _parse_names(where: str, value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if any(type(name) not in (str, int) for name in names):
        raise BaseoutError(f"{where} must be a name or a list of names, not {value!r}")
    return tuple(map(str, names))


def _parse_player(entry: Any, where: str, pitches: bool) -> Batter | Pitcher | str:
    if type(entry) in (str, int):  # some sources' ids are numbers
        return str(entry)
    table = _of_type(where, entry, dict, "a name, or a table with a line")
    keys = _known_keys(table, _PITCHER_KEYS if pitches else _BATTER_KEYS, where)
    with located(where):
        name = _of_type("name", keys.pop("name", where), str, "text in quotes")
        line = _parse_line({key: number(key, keys.pop(key)) for key in _COUNT_KEYS if key in keys})
        keys["id"] = str(_of_type("id", keys.get("id", ""), str | int, "text in quotes"))
        _of_type("regressed", keys.get("regressed", False), bool, "true or false")
        if (hand := "throws" if pitches else "bats") in keys:
            keys[hand] = str(keys[hand]).upper()[:1].replace("S", "B")
        if counts := {key: number(key, keys.pop(key)) for key in _TACTIC_KEYS if key in keys}:
            keys |= {key: counts[key] for key in ("steals", "caught") if key in counts}
            keys["record"] = HabitRecord.of_counts(**counts)
        if "positions" in keys:
            keys["positions"] = _parse_positions(keys["positions"])
        return (Pitcher if pitches else Batter)(name, line, register=player_id, **keys)


def _parse_positions(value: Any) -> tuple[str, ...]:
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    if (positions := parse_positions(text)) is None:
        raise BaseoutError(
            f"positions must be from {', '.join(POSITIONS)}, OF and IF, not {value!r}"
        )
    return positions


def _parse_line(counts: dict[str, float]) -> Line:
    """A line in which `hits` may stand for singles, and `pa` for the outs in play."""
    for needed in (("pa", "outs"), ("hits", "singles"), ("home_runs",), ("walks",)):
        if sum(key in counts for key in needed) != 1:
            raise BaseoutError(
                f"give {' or '.join(needed)}{', not both' * all(k in counts for k in needed)}"
            )
    if "hits" in counts:
        counts["singles"] = counts.pop("hits") - sum(counts.get(hit, 0) for hit in _EXTRA_BASES)
        if counts["singles"] < 0:
            raise BaseoutError("there are more extra-base hits than hits")
    if "pa" in counts:
        counts["outs"] = counts.pop("pa") - sum(counts.get(name, 0) for name in PA_RESULTS)
        if counts["outs"] < 0:
            raise BaseoutError("the outcomes add up to more than pa")
    if "doubles" in counts:
        counts.setdefault("triples", 0.0)
    return Line(**counts)
