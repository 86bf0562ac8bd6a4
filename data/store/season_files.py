"""Reading, writing and removing the tables of an added season. docs/formats.md has the format."""

import io
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from baseout.data.plays.complete import typed
from baseout.data.plays.schema import COLUMNS, coded
from baseout.data.store.added import DESCRIPTION, FORMAT, PEOPLE, VERSION, description_in, opened
from baseout.data.store.built import built_path
from baseout.data.store.caching import listing, season_path
from baseout.data.store.register import current_ids
from baseout.data.writing import written_whole
from baseout.model.errors import BaseoutError, logger
from baseout.model.folders import data_folder

ROLES = ("batter", "pitcher", "runner_1", "runner_2", "runner_3")
TEAMS = ("away_team", "home_team")
STARTERS = ("away_starter", "home_starter")
OPEN_CATEGORIES = [
    name for name, dtype in COLUMNS.items() if dtype == "category" and isinstance(dtype, str)
]

# The columns of the tables beside the plays. Only event files fill the last three tables.
LAYOUT: dict[str, dict[str, Any]] = {
    "games": {
        **dict.fromkeys(("game", "game_pk", "source"), object),
        "date": "datetime64[s]",
        **dict.fromkeys((*TEAMS, "park", *STARTERS), object),
        **dict.fromkeys(("scheduled_innings", "away_score", "home_score"), "int64"),
        **dict.fromkeys(("away_earned_runs", "home_earned_runs"), "Int16"),
        **dict.fromkeys(("home_bats_first", "surely_over"), bool),
    },
    "entries": {
        **dict.fromkeys(("game", "player"), object),
        **dict.fromkeys(("slot", "position"), "int8"),
        **dict.fromkeys(("home", "starts"), bool),
    },
    "rosters": dict.fromkeys(("player", "bats", "throws", "team"), object),
    "teams": dict.fromkeys(("team", "league", "city", "nickname"), object),
}
_ALIASES = "aliases.json"
_LOCK = "baseout-seasons.lock"


@dataclass(frozen=True, eq=False)
class SeasonTables:
    """Finished games of one regular season, as their sources gave them but with our ids and codes.

    `plays` is the play table, and the other tables are those of `LAYOUT`. `names` has every
    player's and team's name, or an empty text. `aliases` gives our id for the other id of a new
    player or team that two sources name differently.
    """

    plays: pd.DataFrame
    games: pd.DataFrame
    entries: pd.DataFrame
    rosters: pd.DataFrame
    teams: pd.DataFrame
    names: Mapping[str, str]
    aliases: Mapping[str, str]

    def only(self, chosen: "pd.Series[bool]") -> Self:
        """With just the chosen rows of `games`."""
        ids = self.games.game[chosen]
        kept = {name: getattr(self, name) for name in ("plays", "games", "entries")}
        return replace(self, **{name: table[table.game.isin(ids)] for name, table in kept.items()})

    def renamed(self, ids: Mapping[str, str]) -> Self:
        """With some players' ids or teams' codes replaced by others."""
        if not ids:
            return self

        def within(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
            return table.assign(**{c: table[c].map(dict(ids)).fillna(table[c]) for c in columns})

        names: dict[str, str] = {}
        for id_, name in self.names.items():
            names[ids.get(id_, id_)] = names.get(ids.get(id_, id_)) or name
        return replace(
            self,
            plays=self.plays.assign(**{c: recoded(self.plays[c], ids) for c in (*ROLES, *TEAMS)}),
            games=within(self.games, *TEAMS, *STARTERS),
            entries=within(self.entries, "player"),
            rosters=within(self.rosters, "player"),
            names=names,
            aliases={alias: ids.get(id_, id_) for alias, id_ in self.aliases.items()},
        )


_TABLES = [field.name for field in fields(SeasonTables)][:5]


def laid_out(name: str, table: pd.DataFrame | None = None) -> pd.DataFrame:
    """Exactly the columns and types of one of the tables, which by default is empty."""
    table = pd.DataFrame() if table is None else table
    return table.reindex(columns=list(LAYOUT[name])).astype(LAYOUT[name]).reset_index(drop=True)


def recoded(column: "pd.Series[Any]", texts: Mapping[str, str]) -> pd.Categorical:
    """A categorical with some of its texts replaced, which may make two of them one."""
    new = pd.Index([texts.get(text, text) for text in column.cat.categories], dtype=str)
    distinct = new.unique()
    rows = np.append(distinct.get_indexer(new), -1)[column.cat.codes]
    return coded(rows, pd.CategoricalDtype(distinct))


def read_tables(year: int) -> SeasonTables:
    """A season's tables, with the columns and ids that this release has."""
    with opened(year) as archive:
        description_in(archive, year)
        plays, *others = (
            pd.read_parquet(io.BytesIO(archive.read(f"{n}.parquet"))) for n in _TABLES
        )
        for name, dtype in COLUMNS.items():
            if name in plays and isinstance(dtype, pd.CategoricalDtype):
                plays[name] = plays[name].astype("category").cat.set_categories(dtype.categories)
            elif name in plays and name in OPEN_CATEGORIES:
                plays[name] = recoded(plays[name].astype("category"), {})
        games, entries, rosters, teams = map(laid_out, _TABLES[1:], others)
        names, aliases = (json.loads(archive.read(member)) for member in (PEOPLE, _ALIASES))
        tables = SeasonTables(typed(plays), games, entries, rosters, teams, names, aliases)
        return tables.renamed(current_ids(names))


def read_aliases(year: int) -> dict[str, str]:
    with opened(year) as archive:
        return dict(json.loads(archive.read(_ALIASES)))


def write_tables(year: int, tables: SeasonTables, whole: bool) -> None:
    """Replace a season's file in one step. The caller holds the lock."""
    games = tables.games
    description = {
        "format": FORMAT,
        "version": VERSION,
        "season": year,
        "games": len(games),
        "first_date": str(games.date.min().date()),
        "last_date": str(games.date.max().date()),
        "source": ", ".join(games.source.value_counts().index),
        "whole": whole,
    }
    texts = {DESCRIPTION: description, PEOPLE: tables.names, _ALIASES: tables.aliases}
    with written_whole(season_path(year)) as scratch, scratch.open("wb") as file:
        with zipfile.ZipFile(file, "w") as archive:
            for member, content in texts.items():
                archive.writestr(member, json.dumps(content, indent=1), zipfile.ZIP_DEFLATED)
            for name in _TABLES:
                archive.writestr(f"{name}.parquet", getattr(tables, name).to_parquet(index=False))
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place
    listing(fresh=True)


def remove_files(year: int) -> None:
    """The caller holds the lock."""
    for path in (season_path(year), built_path(year)):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise BaseoutError(f"cannot remove {path}: {error.strerror}") from error
    listing(fresh=True)


@contextmanager
def locked(name: str = _LOCK) -> Iterator[None]:
    """Keep other threads and processes from changing the seasons. Readers need not wait."""
    folder = data_folder()
    lock = FileLock(folder / name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("waiting for another change to the seasons in %s", folder)
            lock.acquire()
    except OSError as error:
        raise BaseoutError(
            f"cannot write in {folder}: {error.strerror}; BASEOUT_DATA names another folder"
        ) from error
    try:
        listing(fresh=True)
        yield
    finally:
        lock.release()
