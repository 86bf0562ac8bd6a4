"""Plays from any source, each recognised by its content."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import jiter
import pandas as pd
import pyarrow as pa

from baseout.data.archives import Member, Sources, members, showing_progress
from baseout.data.files import decode
from baseout.data.plays import formats
from baseout.data.plays.cells import BadCells, Cells
from baseout.data.plays.complete import completed, typed
from baseout.data.plays.cwevent import read_cwevent
from baseout.data.plays.feed.game import LINEUPS
from baseout.data.plays.feed.moves import Json
from baseout.data.plays.feed.replay import read_feed
from baseout.data.plays.formats import TableFormat
from baseout.data.plays.play_table import read_play_table
from baseout.data.plays.plays_csv import read_plays_csv
from baseout.data.plays.repeats import joined, once_each
from baseout.data.plays.schema import STOPPED
from baseout.data.plays.selection import Selection
from baseout.data.plays.statcast.plays import read_statcast
from baseout.data.plays.statcast.row_limit import refuse_truncated
from baseout.data.plays.storage import FormattedCells, frame_table, read_table
from baseout.data.plays.text_columns import lookup
from baseout.data.plays.under_way import UNDER_WAY
from baseout.data.retrosheet.read import is_event_file, is_retrosheet, read_seasons
from baseout.data.retrosheet.season import Season
from baseout.model.errors import BaseoutError, logger

Source = Sources | pd.DataFrame
NamedPlays = tuple[str, pd.DataFrame]

# The key in `attrs` of the games whose feeds have no plays yet, each a dict of its own columns.
NOT_STARTED = "not_started"

_READERS = {formats.PLAYS_CSV: read_plays_csv, formats.CWEVENT: read_cwevent}
_KNOWN = (
    "a Retrosheet event file or plays.csv, cwevent or BEVENT output, a Statcast export, "
    "a Stats API game feed (feed/live) or a baseout play table"
)
_PLAY_BY_PLAY = (
    "is from the Stats API's playByPlay, which does not say what game it is or whether it is over: "
    "save /api/v1.1/game/{game_pk}/feed/live instead"
)
_FRAME = "the data frame"
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte order marks and space


def read_plays(
    source: Source, *, games: str | None = None, skip_bad_games: bool = False
) -> pd.DataFrame:
    """One table of plays, from Retrosheet's files, Statcast exports, game feeds or tables of plays.

    A game that repeats counts once. docs/formats.md describes the formats.

    Parameters
    ----------
    source : path, list of paths or DataFrame
        A file, a folder or an archive, several of them, or a frame in one of the formats.
    games : {"regular", "postseason", "exhibition", "all"}, optional
        Which games to keep. By default, exhibitions are left out when there are other games.
    skip_bad_games : bool, default False
        Whether a damaged game is dropped with a warning. Otherwise it is an error that names the
        file and the row.

    Returns
    -------
    DataFrame
        The play table: a row for each play, with `game`, `inning`, `half`, `outs`, `bases`,
        `event`, `outs_after`, `bases_after`, `runs` and the other columns in docs/formats.md.

    Examples
    --------
    >>> import baseout as bo
    >>> bo.simulate_plays(2024, games=2, seed=1).to_csv("plays.csv", index=False)
    >>> bo.read_plays("plays.csv")["game"].nunique()
    2
    """
    frames = list(iter_plays(source, games=games, skip_bad_games=skip_bad_games))
    plays = joined(frames).reset_index(drop=True)
    for key in (NOT_STARTED, UNDER_WAY, LINEUPS):
        if waiting := [game for frame in frames for game in frame.attrs.get(key, ())]:
            plays.attrs[key] = waiting
    return plays


def iter_plays(
    source: Source, *, games: str | None = None, skip_bad_games: bool = False
) -> Iterator[pd.DataFrame]:
    """The same plays a file or a season at a time, for more than memory should hold at once."""
    reading, found = _SourceReader(Selection(games, skip_bad_games)), False
    named = reading.frame(source) if isinstance(source, pd.DataFrame) else reading.files(source)
    for plays in reading.selection.across(once_each(named)):
        if len(plays) or NOT_STARTED in plays.attrs:
            found = True
            if reading.under_way:
                plays.attrs[UNDER_WAY], reading.under_way = reading.under_way, []
            if reading.unfinished:
                plays.attrs[LINEUPS], reading.unfinished = reading.unfinished, []
            yield plays
    if not found:
        kind = "" if games in (None, "all") else f" of {games} games"
        left = ", once damaged games are skipped" if skip_bad_games else ""
        raise BaseoutError(f"there are no plays{kind} in what was given{left}")


def read_each(source: Source, skip_bad_games: bool) -> Iterator[Season | pd.DataFrame]:
    """Each year of event files, and the plays of each other table, with games of every type.

    A game that is in two of them is in both, so that the caller can choose between its copies.
    """
    reading = _SourceReader(Selection("all", skip_bad_games))
    found = reading.frame(source) if isinstance(source, pd.DataFrame) else reading.contents(source)
    return (read if isinstance(read, Season) else read[1] for read in found)


@dataclass
class _SourceReader:
    """`unknown` are the files of a folder or an archive that hold no plays."""

    selection: Selection
    unknown: list[str] = field(default_factory=list)
    not_started: list[Json] = field(default_factory=list)
    under_way: list[Json] = field(default_factory=list)
    unfinished: list[Json] = field(default_factory=list)

    def frame(self, frame: pd.DataFrame) -> Iterator[NamedPlays]:
        if not (table := frame_table(_FRAME, frame)):
            raise BaseoutError(f"{_FRAME} does not have the columns of {_KNOWN}")
        if frame.empty:
            raise BaseoutError(f"{_FRAME} has no rows")
        return self.tables([table])

    def files(self, sources: Sources) -> Iterator[NamedPlays]:
        for read in self.contents(sources):
            yield (read.name, self.selection.of(read.plays)) if isinstance(read, Season) else read

    def contents(self, sources: Sources) -> Iterator[Season | NamedPlays]:
        with showing_progress(members(sources)) as files:
            yield from self._contents(files)

    def _contents(self, files: list[Member]) -> Iterator[Season | NamedPlays]:
        has_events = any(map(is_event_file, files))
        if has_events:
            yield from read_seasons(filter(is_retrosheet, files), self.selection.skip_bad_games)
        others = [member for member in files if not (has_events and is_retrosheet(member))]
        yield from self.tables(filter(None, map(self._table, others)))
        if len(self.unknown) == len(files):
            raise BaseoutError(f"neither {files[0].name} nor any file with it is {_KNOWN}")
        if self.unknown:
            logger.warning(
                "files with no plays: %d, such as %s", len(self.unknown), self.unknown[0]
            )
        if self.not_started:
            nothing = typed(pd.DataFrame())
            nothing.attrs[NOT_STARTED] = self.not_started
            yield "", nothing

    def tables(self, tables: Iterable[FormattedCells]) -> Iterator[NamedPlays]:
        """Exports are read together, as a game may be in several. So are feeds, for speed."""
        held: dict[TableFormat, list[Cells]] = {formats.STATCAST: [], formats.FEED: []}
        for form, read in tables:
            cells = self._without(read, read.damaged) if read.damaged else read
            if form in held:
                held[form].append(cells)
            else:
                yield from self._plays(form, cells)
        refuse_truncated(held[formats.STATCAST])
        for form in [form for form, parts in held.items() if parts]:
            yield from self._plays(form, Cells.join(held.pop(form)))

    def _plays(self, form: TableFormat, cells: Cells) -> Iterator[NamedPlays]:
        """The table's plays. After a bad cell, it is read again without that cell's game."""
        pa.default_memory_pool().release_unused()  # numpy cannot reuse what Arrow has freed
        while len(cells):
            try:
                if form == formats.STATCAST:
                    raw = read_statcast(cells, self.selection)
                else:
                    raw = _READERS.get(form, read_play_table)(cells)
            except BadCells as error:
                cells = self._without(cells, error.faults)
            else:
                yield cells.file, completed(raw, self.selection)
                return

    def _without(self, cells: Cells, faults: Mapping[str, str]) -> Cells:
        bad = set(self.selection.reject(faults))
        return cells.take(~lookup(cells.games, bad.__contains__, bool))

    def _table(self, member: Member) -> FormattedCells | None:
        if not member.head:
            return self._refuse(member, "is empty")
        if not member.head.lstrip(_BEFORE_JSON).startswith((b"{", b"[")):
            table = read_table(member)
        else:
            try:
                if isinstance(content := _json(member), dict) and "liveData" in content:
                    return self._feed(member, content)
            except BaseoutError as error:  # a feed holds one game, so the whole file is skipped
                self.selection.reject({member.name: str(error)})
                return None
            if isinstance(content, dict) and "allPlays" in content:
                return self._refuse(member, _PLAY_BY_PLAY)
            is_rows = isinstance(content, list) and all(isinstance(row, dict) for row in content)
            table = frame_table(member.name, pd.DataFrame(content)) if is_rows else None
        if table is None:
            return self._refuse(member, f"is not {_KNOWN}")
        return table if len(table[1]) else self._refuse(member, "has a header and no plays")

    def _feed(self, member: Member, feed: Json) -> FormattedCells | None:
        cells, game, under_way = read_feed(member.name, feed)
        self.under_way += under_way
        if game["status"] in STOPPED:
            logger.warning("game %s was %s, so it has no result", game["game"], game["status"])
        elif not len(cells):
            logger.warning("%s: game %s has no plays yet", member.name, game["game"])
        if len(cells):
            self.unfinished += [game] * (LINEUPS in game)
            return formats.FEED, cells
        self.not_started.append(game)
        return None

    def _refuse(self, member: Member, cause: str) -> FormattedCells | None:
        if member.named:
            raise BaseoutError(f"{member.name} {cause}")
        self.unknown.append(member.name)
        return None


def _json(member: Member) -> Any:
    text = decode(member.read(), member.name)
    try:
        return jiter.from_json(text.encode())  # in half the time of the standard library
    except ValueError as error:
        raise BaseoutError(f"{member.name} is damaged JSON, or is cut short: {error}") from error
