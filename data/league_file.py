"""The TOML file that describes a league: its teams, divisions, tiebreaks, playoffs and files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baseout.data.files import PathLike
from baseout.data.toml import read_toml
from baseout.model.checks import choice, instance, list_of, whole_number
from baseout.model.competition import MOST_TEAMS, Competition, Tiebreak, playoff_rounds
from baseout.model.errors import BaseoutError, located
from baseout.model.rules import PRESETS
from baseout.model.series import series_parks

_KEYS = (
    "name",
    "schedule",
    "rules",
    "teams",
    "divisions",
    "conferences",
    "playoffs",
    "series",
    "tiebreaks",
    "sheets",
)
_TIEBREAKS = {tiebreak.name.lower().replace("_", "-"): tiebreak for tiebreak in Tiebreak}


@dataclass(frozen=True)
class LeagueFile:
    """`sheets` has the stat sheet or team file of any team that has one."""

    name: str
    competition: Competition
    schedule: tuple[Path, ...]
    rules: PathLike | None
    sheets: Mapping[str, Path]


def read_league_file(path: PathLike) -> LeagueFile:
    """docs/formats.md describes the keys. Files are named from the league file's folder."""
    keys, folder = {key.lower(): value for key, value in read_toml(path).items()}, Path(path).parent
    with located(path):
        if unknown := [key for key in keys if key not in _KEYS]:
            raise BaseoutError(f"unknown key {unknown[0]!r}: the keys are {', '.join(_KEYS)}")
        name = _text("name", keys.get("name", Path(path).stem))
        schedule = _texts("schedule", keys.get("schedule", []))
        rules = _text("rules", keys.get("rules", "")) or None
        sheets = _table("sheets", keys).items()
        return LeagueFile(
            name,
            _competition(name, keys),
            tuple(folder / file for file in schedule),
            rules if rules is None or rules.lower() in PRESETS else folder / rules,
            {team: folder / _text(f"the sheet of {team}", file) for team, file in sheets},
        )


def _competition(name: str, keys: dict[str, Any]) -> Competition:
    if ("teams" in keys) == ("divisions" in keys):
        raise BaseoutError("give either a list of teams or a table of divisions")
    listed = _table("divisions", keys) or {name: keys.get("teams", [])}
    divisions = {division: _texts(division, teams) for division, teams in listed.items()}
    grouped = _table("conferences", keys)
    conferences = tuple(_texts(*own) for own in grouped.items()) or (tuple(divisions),)
    if not all([*divisions.values(), *conferences]):
        raise BaseoutError("every division needs a team, and every conference a division")
    playoffs = keys.get("playoffs", max(map(len, conferences)))
    playoffs = whole_number("playoffs", playoffs, 1, MOST_TEAMS)
    series = keys.get("series", 1)
    if not isinstance(series, list):
        series = [series] * playoff_rounds(playoffs, len(conferences))
    wanted = _texts("tiebreaks", keys.get("tiebreaks", ["head-to-head"]))
    words = ("-".join(word.replace("_", " ").split()) for word in wanted)
    tiebreaks = tuple(_TIEBREAKS[choice("a tiebreak", word, _TIEBREAKS)] for word in words)
    return Competition(
        divisions, conferences, playoffs, tuple(map(series_parks, series)), tiebreaks
    )


def _text(key: str, value: Any) -> str:
    return str(instance(key, value, str, "text in quotes")).strip()


def _texts(key: str, value: Any) -> tuple[str, ...]:
    values = list_of(key, [value] if isinstance(value, str) else value, str, "texts in quotes")
    return tuple(text.strip() for text in values)


def _table(key: str, keys: dict[str, Any]) -> dict[str, Any]:
    table: dict[str, Any] = instance(key, keys.get(key, {}), dict, f"a table, under [{key}]")
    if stray := [name for name in table if name in _KEYS]:
        raise BaseoutError(f"{stray[0]} must come before the first [table]")
    return table
