"""The games of any source that belong in a season, by year, with our ids and team codes.

A Statcast game that stops early gives way to any longer copy. The steals that are estimated for
Statcast's running plays go first to those that `data/plays/statcast/steals.py` marks as likely.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from baseout.data.plays.check import OFFICIAL_INNING
from baseout.data.plays.complete import RETROSHEET_ID
from baseout.data.plays.read import Source, read_each
from baseout.data.plays.rows import (
    codes,
    ends,
    home_bats,
    played_out,
    player_names,
    scores_after,
    starts,
)
from baseout.data.plays.schema import SIMULATED_ID
from baseout.data.retrosheet.season import Season
from baseout.data.store.added import PLAY_TABLE, RETROSHEET, STATCAST, STATS_API
from baseout.data.store.register import current_ids
from baseout.data.store.season_files import ROLES, TEAMS, SeasonTables, laid_out
from baseout.data.store.seasons import bundled_seasons, name_seasons, nearest_bundled
from baseout.data.team_codes import code_in
from baseout.model.errors import BaseoutError, logger
from baseout.model.teams import SLOTS

# The days of the year on which a game may be of either the regular season or the postseason.
_EARLIEST_POSTSEASON_DAY, _LATEST_REGULAR_DAY = "09-28", "10-15"
_OF_EVENT_FILES = ("entries", "rosters", "teams")


class NothingToAdd(BaseoutError):
    """Every game of a source was left out."""


def games_by_year(source: Source, skip_bad_games: bool) -> dict[int, list[SeasonTables]]:
    """Each year's games, in a piece for each table. A warning counts those that are left out."""
    pieces: defaultdict[int, list[SeasonTables]] = defaultdict(list)
    left_out: defaultdict[str, list[str]] = defaultdict(list)
    bundled: set[int] = set()
    for read in read_each(source, skip_bad_games):
        if not len(plays := read.plays if isinstance(read, Season) else read):
            continue
        tables = _of_events(read) if isinstance(read, Season) else _of_plays(plays)
        kept, years = np.ones(len(tables.games), bool), tables.games.date.dt.year
        for reason, unfit in _unfit(tables):
            left_out[reason] += tables.games.game[kept & unfit].tolist()
            kept &= ~np.asarray(unfit)
        for year in map(int, years[kept].unique()):
            if year in bundled_seasons():
                bundled.add(year)
            else:
                pieces[year].append(_with_our_ids(tables.only(kept & (years == year)), year))
    reasons = [f"{why}: {len(ids):,}, such as {ids[0]}" for why, ids in left_out.items() if ids]
    if bundled:
        reasons.append(f"games of {name_seasons(bundled)}, as a bundled season is never replaced")
    if not pieces:
        cause = f"; left out {'; '.join(reasons)}" if reasons else ""
        raise NothingToAdd(f"there is no finished regular-season game to add{cause}")
    for reason in reasons:
        logger.warning("left out %s", reason)
    return dict(sorted(pieces.items()))


def _unfit(tables: SeasonTables) -> Iterator[tuple[str, "pd.Series[bool]"]]:
    """Each reason that a game has no place in a major-league season, and the games that have it."""
    games, plays = tables.games, tables.plays

    def have(rows: "pd.Series[bool]") -> "pd.Series[bool]":
        return games.game.isin(plays.game[rows].unique())

    day, untyped = games.date.dt.strftime("%m-%d"), have(plays.game_type.isna())
    late, early = untyped & (day > _LATEST_REGULAR_DAY), day < _EARLIEST_POSTSEASON_DAY
    either = untyped & games.date.notna() & ~early & ~late
    # A table that begins on those days is most likely of the postseason alone.
    alone = either & ~games.date.dt.year.isin(games.date[early].dt.year)
    if len(doubtful := games.game[either & ~alone]):
        logger.warning(
            "autumn games of no stated type, taken to be of the regular season: %d, such as %s",
            len(doubtful),
            doubtful.iloc[0],
        )
    yield "simulated games", games.game.astype(str).str.fullmatch(SIMULATED_ID)
    yield "postseason games", have(plays.game_type == "postseason") | late
    yield "autumn games of no stated type, with no earlier game in their table", alone
    yield "spring or exhibition games", have(plays.game_type == "exhibition")
    yield "games outside the major leagues", have(plays.level.notna() | (plays.slot > SLOTS))
    yield "games with no date", games.date.isna()
    nameless = ~have(plays.batter.notna() & plays.pitcher.notna())
    yield "games that lack their teams or players", games[list(TEAMS)].isna().any(axis=1) | nameless
    # A game that seems to stop early counts only if it would stand, had rain stopped it there.
    stands = have(plays.inning >= OFFICIAL_INNING) & (games.away_score != games.home_score)
    yield "unfinished games", ~have(plays.game_over) | ~(games.surely_over | stands)
    yield "games that lack their first plays", ~have((plays.inning == 1) & (plays.half == "top"))


def _of_events(season: Season) -> SeasonTables:
    games = season.games.assign(source=RETROSHEET, surely_over=season.games.game_over)
    named = season.entries.drop_duplicates("player", keep="last").dropna(subset="name")
    entries, rosters, teams = (laid_out(name, getattr(season, name)) for name in _OF_EVENT_FILES)
    names = dict(zip(named.player, named["name"], strict=True))
    return SeasonTables(season.plays, laid_out("games", games), entries, rosters, teams, names, {})


def _of_plays(plays: pd.DataFrame) -> SeasonTables:
    first = starts(codes(plays, "game"))
    games, last = plays[first].reset_index(drop=True), plays[ends(first)]
    ids = games.game.astype(str)
    numbered, stated = ids.str.isdecimal(), games.status.notna()
    of_retrosheet = ids.str.fullmatch(RETROSHEET_ID.pattern)
    pitchers = plays.groupby([np.cumsum(first) - 1, home_bats(plays)]).pitcher.first().unstack()
    away_starter, home_starter = pitchers.reindex(columns=[True, False]).to_numpy(object).T
    away_score, home_score = scores_after(last)
    games = games.assign(
        game_pk=ids.where(numbered),
        source=np.select(
            [of_retrosheet, stated, numbered], [RETROSHEET, STATS_API, STATCAST], PLAY_TABLE
        ),
        surely_over=played_out(last) | stated | of_retrosheet,
        away_score=away_score,
        home_score=home_score,
        away_starter=away_starter,
        home_starter=home_starter,
    )
    entries, rosters, teams = map(laid_out, _OF_EVENT_FILES)
    names = player_names(plays)
    return SeasonTables(plays, laid_out("games", games), entries, rosters, teams, names, {})


def _with_our_ids(tables: SeasonTables, year: int) -> SeasonTables:
    names, games = names_of(tables, tables.names), tables.games
    foreign = set(games.loc[games.source != RETROSHEET, list(TEAMS)].to_numpy().ravel())
    ours = {code: code_in(code.upper(), nearest_bundled(year)) or code for code in foreign}
    return replace(tables, names=names).renamed(ours | current_ids(names))


def names_of(tables: SeasonTables, known: Mapping[str, str]) -> dict[str, str]:
    """By id, the name of everyone who is in the games. A team's name is its code."""
    columns = [*(tables.plays[role] for role in ROLES), tables.entries.player]
    players = sorted({id_ for column in columns for id_ in column.dropna().unique()})
    teams = sorted(set(tables.games[list(TEAMS)].to_numpy().ravel()))
    return {id_: known.get(id_, "") for id_ in players} | dict(zip(teams, teams, strict=True))
