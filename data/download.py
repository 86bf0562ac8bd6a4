"""A game by its id, downloaded once into the user's cache.

The settings are environment variables: `BASEOUT_CACHE`, `BASEOUT_RETROSHEET_URL` and
`BASEOUT_STATSAPI_URL`.
"""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

from baseout.data.plays.complete import ALL_STARS, RETROSHEET_ID
from baseout.data.plays.read import NOT_STARTED, read_plays
from baseout.data.writing import written_whole
from baseout.model.errors import BaseoutError, logger
from baseout.model.folders import cache_folder

RETROSHEET_URL = "https://www.retrosheet.org"
STATSAPI_URL = "https://statsapi.mlb.com"

_GAME_PK = re.compile(r"[1-9][0-9]{0,7}")
_FIRST_POSTSEASON_MONTH = "09"
TIMEOUT_SECONDS = 30


class RemoteFile(NamedTuple):
    """`feed_of` is the game that a feed must be of. A season's archive has none."""

    url: str
    path: Path
    feed_of: str | None = None


def is_game_id(text: str) -> bool:
    return bool(RETROSHEET_ID.fullmatch(text.upper()) or _GAME_PK.fullmatch(text))


def download_game(game: str | int, *, skip_bad_games: bool = False) -> pd.DataFrame:
    """The plays of a real game, downloaded unless they are in the cache.

    A Retrosheet id fetches its whole season. A game that is not finished is fetched anew each time.

    Parameters
    ----------
    game : str or int
        A Retrosheet id, such as `"NYA202404050"`, or a Stats API number, such as 747175.
    skip_bad_games : bool, default False
        Whether a damaged game is dropped with a warning. Otherwise it is an error that names the
        file and the row.

    Returns
    -------
    DataFrame
        The play table, as `read_plays` gives it.

    Examples
    --------
    `bo.download_game(747175)` needs a network. Anything that is not a game's id is refused first:

    >>> import baseout as bo
    >>> try:
    ...     bo.download_game("Yankees")
    ... except bo.BaseoutError as error:
    ...     print(error)
    YANKEES is not a game id such as NYA202404050, ...
    """
    wanted, failures = str(game).strip().upper(), []
    files = sorted(_files_for(wanted), key=lambda file: not file.path.exists())
    for file in files:
        try:
            plays = _cached(file, skip_bad_games) if file.path.exists() else None
            if plays is None or not _is_final(file, plays):
                plays = _fetched(file, skip_bad_games)
        except BaseoutError as error:
            failures.append(error)
            continue
        if (found := plays["game"] == wanted).any() or NOT_STARTED in plays.attrs:
            return plays[found].reset_index(drop=True)
    if failures:
        raise failures[0]
    raise BaseoutError(f"there is no game {wanted} in {' or '.join(str(f.path) for f in files)}")


def _files_for(game: str) -> list[RemoteFile]:
    if _GAME_PK.fullmatch(game):
        return [feed_file(game)]
    if not (parts := RETROSHEET_ID.fullmatch(game)):
        raise BaseoutError(f"{game} is not a game id such as NYA202404050, or a Stats API number")
    year, month = parts[2][:4], parts[2][4:6]
    kinds: tuple[str, ...] = ("eve", "post") if month >= _FIRST_POSTSEASON_MONTH else ("eve",)
    if parts[1] in ALL_STARS:
        kinds = ("as",)
    return [archive_file(int(year), kind) for kind in kinds]


def archive_file(year: int, kind: str) -> RemoteFile:
    """One of Retrosheet's archives: `eve` for the regular season, `post` or `as`."""
    name = f"{year:04}{kind}.zip"
    return RemoteFile(f"{_base('RETROSHEET', RETROSHEET_URL)}/events/{name}", cache_folder() / name)


def feed_file(game: str) -> RemoteFile:
    url = f"{statsapi_url()}/api/v1.1/game/{game}/feed/live"
    return RemoteFile(url, cache_folder() / f"{game}.json", feed_of=game)


def statsapi_url() -> str:
    return _base("STATSAPI", STATSAPI_URL)


def _base(source: str, default: str) -> str:
    return (os.environ.get(f"BASEOUT_{source}_URL") or default).rstrip("/")


def _cached(file: RemoteFile, skip_bad_games: bool) -> pd.DataFrame:
    try:
        return read_plays(file.path, games="all", skip_bad_games=skip_bad_games)
    except BaseoutError as error:
        raise BaseoutError(f"{error}. Delete {file.path} to download it again") from error


def _fetched(file: RemoteFile, skip_bad_games: bool) -> pd.DataFrame:
    """Only a file that has been read without fault enters the cache."""
    import requests

    logger.info("downloading %s", file.url)
    with TemporaryDirectory() as folder:
        scratch = Path(folder, file.path.name)
        try:
            response = requests.get(file.url, timeout=TIMEOUT_SECONDS)
            response.raise_for_status()
            scratch.write_bytes(response.content)
            plays = read_plays(scratch, games="all", skip_bad_games=skip_bad_games)
            if file.feed_of and (sent := _games(plays)) != {file.feed_of}:
                raise BaseoutError(f"the server sent game {', '.join(sorted(sent))} instead")
        except (OSError, ValueError) as error:  # which include requests' errors, and ours
            cause = failure_cause(error).replace(str(scratch), scratch.name)
            raise BaseoutError(
                f"could not download {file.url} ({cause}). Fetch it by hand, and save it as "
                f"{file.path} or give its path"
            ) from error
        if _is_final(file, plays):
            _keep(scratch, file.path)
    return plays


def _games(plays: pd.DataFrame) -> set[str]:
    return {*plays["game"].unique(), *(game["game"] for game in plays.attrs.get(NOT_STARTED, ()))}


def _is_final(file: RemoteFile, plays: pd.DataFrame) -> bool:
    """Whether the file will never change. A feed may, until MLB makes its result official."""
    return not file.feed_of or bool(
        ((plays["game"] == file.feed_of) & (plays["status"] == "final")).any()
    )


def failure_cause(error: Exception) -> str:
    if isinstance(error, BaseoutError):
        return str(error)
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}"
    return f"no complete answer: {type(error).__name__}"


def _keep(scratch: Path, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path) as copy:
            shutil.copyfile(scratch, copy)
    except (OSError, BaseoutError) as error:
        logger.warning("the download is not kept (%s); BASEOUT_CACHE names another folder", error)
