"""The seasons that a user has added: one zip file each, in the data folder.

docs/formats.md describes the format. This module reads only the file's description, so that a
question about a league need not import pandas.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import NamedTuple

from baseout.data.store.caching import listing, season_path, store_cache
from baseout.data.store.register import current_ids
from baseout.model.errors import BaseoutError

FORMAT, VERSION = "baseout season", 1
DESCRIPTION, PEOPLE = "season.json", "people.json"
# From the poorest to the richest. Only Retrosheet says who fielded a ball, and Statcast does not
# say why a runner advanced between pitches.
SOURCES = PLAY_TABLE, STATCAST, STATS_API, RETROSHEET = (
    "a table of plays",
    "Statcast",
    "MLB Stats API",
    "Retrosheet",
)


class AddedSeason(NamedTuple):
    """A season file's description. `checksum` changes whenever its content does."""

    season: int
    games: int
    first_date: date
    last_date: date
    source: str
    whole: bool
    checksum: int = 0


class UnreadableSeason(BaseoutError):
    """A season's file is damaged, or is in a later version of the format."""


@contextmanager
def opened(year: int) -> Iterator[zipfile.ZipFile]:
    """A season's file. Whatever goes wrong in reading it is reported as damage."""
    path = season_path(year)
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except UnreadableSeason:
        raise
    except (
        *(OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError),
        *(ValueError, LookupError, TypeError, AttributeError),
    ) as error:
        raise UnreadableSeason(
            f"{path} is damaged or cannot be read ({error}): run `baseout seasons remove {year}` "
            "and add the season again"
        ) from error


def description_in(archive: zipfile.ZipFile, year: int) -> AddedSeason:
    saved = json.loads(archive.read(DESCRIPTION))
    if saved["format"] != FORMAT:
        raise ValueError("it is not a season that baseout wrote")
    if saved["version"] > VERSION:
        raise UnreadableSeason(
            f"{archive.filename} is in format version {saved['version']}, and this baseout reads "
            f"up to version {VERSION}: upgrade baseout"
        )
    if saved["season"] != year:
        raise ValueError(f"it holds the season {saved['season']}")
    return AddedSeason(
        year,
        int(saved["games"]),
        date.fromisoformat(saved["first_date"]),
        date.fromisoformat(saved["last_date"]),
        str(saved["source"]),
        saved["whole"] is True,
        zlib.crc32(str([member.CRC for member in archive.infolist()]).encode()),
    )


@store_cache()
def season_files() -> dict[int, AddedSeason | str]:
    """Each file's description, or else why it cannot be read, in order of year."""
    found: dict[int, AddedSeason | str] = {}
    for year in sorted(listing().files):
        try:
            with opened(year) as archive:
                found[year] = description_in(archive, year)
        except UnreadableSeason as error:
            found[year] = str(error)
    return found


@store_cache()
def added_people(year: int) -> dict[str, str]:
    """The name of each player and team of an added season, by the id that he has today."""
    with opened(year) as archive:
        names = {id_: str(name) for id_, name in json.loads(archive.read(PEOPLE)).items()}
    ids = current_ids(names)
    return {ids.get(id_, id_): name for id_, name in names.items()}
