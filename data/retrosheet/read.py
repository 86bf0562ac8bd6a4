"""Reading Retrosheet's event files, a season at a time.

A file that a spreadsheet saved again, with its own separators, quotes and dates, reads the same,
and a lineup may have more than nine slots. Skipping bad games drops both of two conflicting copies
of a game, if they are among one season's files.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from baseout.data.archives import Member
from baseout.data.files import decode
from baseout.data.plays.selection import SKIP_HINT
from baseout.data.retrosheet.records import FIELDS, DamagedLines, EventLines, refuse
from baseout.data.retrosheet.rosters import is_roster, is_team_list, read_rosters, read_teams
from baseout.data.retrosheet.season import Season, read_season
from baseout.model.errors import BaseoutError, logger

_EVENT_SUFFIX = re.compile(r"\.E[VD]\w$", re.IGNORECASE)
_BOX_SCORE_SUFFIX = re.compile(r"\.EB\w$", re.IGNORECASE)
_OPENING = re.compile(rb"^\W*id,[^,\n]+,*\s*^(?:version|info|com|start|play),", re.MULTILINE)
_FIRST_ID = re.compile(r'^"?id"?([,;\t]) ?', re.MULTILINE)
_YEAR = re.compile(r"^\d{4}|\d{4}(?!\d)")  # 2024ATL.EVN, or NY11950.ROS
_MOST_SHOWN = 120  # characters of a damaged line


def is_event_file(member: Member) -> bool:
    if _BOX_SCORE_SUFFIX.search(member.file_name):  # the same records, with totals for plays
        return False
    head = member.head.replace(b"\0", b"").replace(b"\r", b"\n")
    return bool(_EVENT_SUFFIX.search(member.file_name) or _OPENING.search(head))


def is_retrosheet(member: Member) -> bool:
    """Whether `read_seasons` has a use for the file."""
    return is_roster(member) or is_team_list(member) or is_event_file(member)


def read_seasons(files: Iterable[Member], skip_bad_games: bool = False) -> Iterator[Season]:
    """The event files among `files`, with their rosters, grouped by the year in their names."""
    years: defaultdict[str, list[Member]] = defaultdict(list)
    for member in files:
        if is_retrosheet(member):
            year = _YEAR.search(member.file_name)
            years[year[0] if year else ""].append(member)
        elif member.named:
            raise BaseoutError(f"{member.name} is not a Retrosheet event file")
    seasons = [group for group in years.values() if any(map(is_event_file, group))]
    if not seasons:
        raise BaseoutError("there is no Retrosheet event file among the files given")
    for group in seasons:
        # An event file with no year in its name may use any roster.
        rosters = chain.from_iterable(years.values()) if group is years.get("") else group
        if season := _read_group(group, read_rosters(rosters), skip_bad_games):
            yield season


def _read_group(files: list[Member], rosters: pd.DataFrame, skip_bad_games: bool) -> Season | None:
    """The season, or None if every game in it was skipped."""
    events = [member for member in files if is_event_file(member)]
    text = EventLines([member.name for member in events], [_content(member) for member in events])
    teams = read_teams(files)
    # After damaged games are dropped, every stage runs again, so none sees invalid input.
    while True:
        try:
            text.check_lines()
            _check_openings(text)
            _drop_repeats(text, skip_bad_games)
            return read_season(events[0].name, text, rosters, teams)
        except DamagedLines as damage:
            if not skip_bad_games:
                fault = _describe(text, damage, damage.lines[0])
                raise BaseoutError(f"{fault} {SKIP_HINT}") from None
            _drop_games(text, damage)
            if not len(text.lines(*FIELDS)):
                return None


def _content(member: Member) -> bytes:
    if not member.head:
        raise BaseoutError(f"{member.name} is empty")
    text = decode(member.read(), member.name)
    text = text if "\n" in text else text.replace("\r", "\n")
    if (first := _FIRST_ID.search(text)) and first[0] != "id,":  # saved again as a table
        rows = csv.reader(text.splitlines(), delimiter=first[1], skipinitialspace=True)
        try:
            csv.writer(plain := io.StringIO()).writerows(rows)
        except csv.Error as error:
            raise BaseoutError(f"{member.name}, line {rows.line_num}: {error}") from error
        text = plain.getvalue()
    return text.encode()


def _check_openings(text: EventLines) -> None:
    """A file's first record must be an `id`, or its plays would join the game before."""
    records = text.lines(*FIELDS)
    if not len(records):
        raise BaseoutError(f"{text.names[0]} has no game that can be read")
    firsts = np.searchsorted(records, text.file_lines)
    opening = records[firsts[firsts < len(records)]]
    refuse(opening, ~np.isin(opening, text.lines("id")), "this record comes before any game's id")


def _drop_repeats(text: EventLines, skip_bad_games: bool) -> None:
    ids = text.records("id")
    games = ids.texts("game")
    first_lines: dict[str, int] = {}
    repeats: list[int] = []
    for game, line in zip(games, ids.lines.tolist(), strict=True):
        first = first_lines.setdefault(game, line)
        if first == line:
            continue
        if _comparable_records(text, first) != _comparable_records(text, line):
            if skip_bad_games:
                raise DamagedLines(np.array([first, line]), lambda _: "it has conflicting copies")
            raise BaseoutError(
                f"game {game} has conflicting copies: {text.place(first)} and {text.place(line)}"
            )
        text.kept[text.section(line)] = False
        repeats.append(line)
    if repeats:
        logger.warning(
            "%d game(s) are repeated exactly and count once; the first repeat is at %s",
            len(repeats),
            text.place(repeats[0]),
        )


def _comparable_records(text: EventLines, line: int) -> list[str]:
    """A game's records without the comments, blank lines and line endings."""
    records = (record.rstrip(",\x1a") for record in text.texts(text.section(line)))
    return [record for record in records if record and not record.startswith("com,")]


def _drop_games(text: EventLines, damage: DamagedLines) -> None:
    for line in damage.lines.tolist():
        if text.kept[line]:
            section = text.section(line)
            text.kept[section] = False
            opening = text.texts(section[:1])[0]
            dropped = f"game {opening[3:]}" if opening.startswith("id,") else "a game with no id"
            logger.warning("skipped %s: %s", dropped, _describe(text, damage, line))


def _describe(text: EventLines, damage: DamagedLines, line: int) -> str:
    shown = text.texts(np.array([line]))[0][:_MOST_SHOWN]
    return f"{text.place(line)}: {damage.reason(line)[:_MOST_SHOWN]}: {shown!r}"
