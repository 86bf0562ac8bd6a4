"""Each team's lineup, bench and pitching staff: over its season, and as it ended it.

Where the plays give no positions, as Statcast's do not, a lineup's nine are those of the team's
most typical real lineup.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from baseout.data.retrosheet.season import Season
from baseout.data.store.game_logs import Appearances
from baseout.data.store.players import Kind, Roster
from baseout.estimate.bundle.usual_lineups import usual_lineup
from baseout.estimate.pitcher_use import starters_turns
from baseout.estimate.typical_lineups import typical_lineup
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.staff import BULLPEN
from baseout.model.teams import EARLIEST_PITCHERS_SLOT, OPENER_BATTERS, ROTATION_SIZE, SLOTS

_PITCHER, _DESIGNATED_HITTER = 1, 10
# A fifth starter needs this share of the first's starts, or else the rotation is of four.
_FIFTH_STARTER = 0.15
# In a final roster, a player who came from another team keeps the role that the new one gave him.
# It is scaled up to his whole season's playing time, but by no more than this.
_MOST_SCALING = 3.0


def rosters_of(season: Season, appearances: pd.DataFrame, lines: pd.DataFrame) -> Iterator[Roster]:
    """Two rosters a team: that of its season, and the final one of those who played for it last."""
    names = {row.team: f"{row.city} {row.nickname}" for row in season.teams.itertuples()}
    home = appearances[appearances.home_fields]
    # In a season of a few games, a team may not have played at home yet.
    parks = {row.team: getattr(row, "park", "") for row in season.teams.fillna("").itertuples()}
    parks |= {code: own.mode()[0] for code, own in home.groupby("fielding", observed=True).park}
    usage = _Usage(season, appearances, lines)
    for team, code in enumerate(usage.codes):
        for final in (False, True):
            groups = *usage.batters(team, final), *usage.pitchers(team, final)
            yield Roster(code, names.get(code, code), parks.get(code, ""), *groups, final=final)


@dataclass(frozen=True, eq=False)
class _Games:
    """Parallel arrays with an entry for each player in each game, all as numbers.

    `pa` is the plate appearances that he had or faced, and `started` says whether a pitcher did.
    In a starting lineup he has a `slot` from 0, and a `position`, which is 0 if it is not known.
    """

    game: Ints
    team: Ints
    player: Ints
    pa: Ints
    started: Bools
    slot: Ints
    position: Ints

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "_Games":
        frame = frame[frame.player >= 0].reindex(columns=list(cls.__annotations__), fill_value=0)
        return cls(*(frame[name].to_numpy(bool if name == "started" else int) for name in frame))

    def __getitem__(self, rows: Bools) -> "_Games":
        return _Games(*(column[rows] for column in vars(self).values()))

    @property
    def keys(self) -> Ints:
        """One number for each pair of a game and a player."""
        return self.game << 32 | self.player


class _Usage:
    """How a season's players were used. They are numbered, and the last number is "the pitcher"."""

    def __init__(self, season: Season, appearances: pd.DataFrame, lines: pd.DataFrame) -> None:
        ids = pd.Index(lines.id[lines.kind <= Kind.PITCHER].unique())
        self.the_pitcher, self.size = len(ids), len(ids) + 1
        self.codes = pd.Index(sorted(map(str, appearances.batting.unique())))
        games = season.games.sort_values(["date", "game"])
        in_order = pd.Index(games.game.astype(str))

        number, stage = _numbers(in_order, appearances.game), appearances.stage.to_numpy()

        def by_game(role: str, team: str, started: Bools = stage != BULLPEN) -> _Games:
            rows = {
                "game": number,
                "team": _numbers(self.codes, appearances[team]),
                "player": _numbers(ids, appearances[role]),
                "started": started,
            }
            grouped = pd.DataFrame(rows).groupby(["game", "team", "player"]).started
            return _Games.of(grouped.agg(pa="size", started="any").reset_index())

        def line_rows(*kinds: Kind) -> Ints:
            rows, own = np.full(self.size, -1), lines[lines.kind.isin(kinds)]
            rows[ids.get_indexer(pd.Index(own.id))] = own.index
            return rows

        self.batted, self.pitched = by_game("batter", "batting"), by_game("pitcher", "fielding")
        side, inning = (appearances[name].to_numpy(np.intp) for name in ("home_fields", "inning"))
        pitcher, unused = _numbers(ids, appearances.pitcher), np.zeros_like(side)
        turns = Appearances(number, side, inning, unused, unused, pitcher, stage, unused)
        # In these outings the bulk pitcher behind an opener has started, and the opener has not.
        self.worked = by_game("pitcher", "fielding", starters_turns(turns))
        self.batting_row = line_rows(Kind.BATTER, Kind.PITCHER_BATTING)
        self.pitching_row, self.is_hitter = line_rows(Kind.PITCHER), line_rows(Kind.BATTER) >= 0
        entries = season.entries[season.entries.starts & (season.entries.slot > 0)]
        game = _numbers(in_order, entries.game)
        teams = np.array([_numbers(self.codes, games[side]) for side in ("away_team", "home_team")])
        starts = {
            "game": game,
            "team": teams[entries.home.to_numpy(int), game],
            "player": _numbers(ids, entries.player),
            "slot": entries.slot.to_numpy(int) - 1,
            "position": entries.position.fillna(0).to_numpy(int).clip(0),
        }
        own = _Games.of(pd.DataFrame(starts).query(f"slot < {SLOTS}"))
        pitches = np.isin(own.keys, self.pitched[self.pitched.started].keys)
        must_bat = (own.position == _PITCHER) & ~self.is_hitter[own.player]
        # With no other positions given, a pitcher high in the order is also the designated hitter.
        must_bat &= np.isin(own.game, own.game[own.position > _PITCHER])
        as_pitcher = must_bat | pitches & (own.slot + 1 >= EARLIEST_PITCHERS_SLOT)
        self.starts = replace(own, player=np.where(as_pitcher, self.the_pitcher, own.player))

        last = np.zeros(self.size, int)
        for played in (self.batted, self.pitched):
            np.maximum.at(last, played.player, played.game * len(self.codes) + played.team)
        self.last_team = last % len(self.codes)
        # Someone who hit in as many games as he pitched in is no reliever.
        batted = self.batted[~np.isin(self.batted.keys, self.pitched.keys)]
        hit = np.maximum(self._sums(batted), self._sums(self.starts))
        self.is_fielder = hit >= self._sums(self.pitched)

    def batters(self, team: int, final: bool) -> tuple[Ints, Ints]:
        """The lineup and the bench."""
        own, scale = self._own(self.batted, team, final)
        pa = self._sums(own, own.pa) * scale
        # In a season of a few games, a team may be left with fewer than a lineup.
        if final and np.count_nonzero(pa * self.is_hitter) < SLOTS:
            return self.batters(team, False)
        lineup = self._lineup(self.starts[self.starts.team == team], pa, scale)
        bench = _by_most(pa * self.is_hitter)
        return self.batting_row[lineup], self.batting_row[bench[~np.isin(bench, lineup)]]

    def pitchers(self, team: int, final: bool) -> tuple[Ints, Ints, Ints]:
        """The rotation, the relievers and the other pitchers."""
        own, scale = self._own(self.worked, team, final)
        started = own[own.started]
        starts, faced = self._sums(started) * scale, self._sums(own, own.pa) * scale
        opener = 2 * self._sums(started[started.pa <= OPENER_BATTERS]) * scale > starts
        starters = _by_most((starts + faced / (faced.max() + 1)) * (starts > 0) * ~opener)
        mostly_started = 2 * self._sums(started, started.pa) * scale >= faced
        regular = mostly_started & (starts >= _FIFTH_STARTER * starts.max())
        first, rest = np.split(starters, [ROTATION_SIZE - 1])
        rotation = np.concatenate([first, rest[regular[rest]][:1]])
        others = _by_most(faced)
        others = others[~np.isin(others, rotation)]
        relieves = (((self._sums(own) * scale > 2 * starts) | opener) & ~self.is_fielder)[others]
        rows = self.pitching_row
        return rows[rotation], rows[others[relieves]], rows[others[~relieves]]

    def _lineup(self, starts: _Games, pa: Floats, scale: Floats) -> Ints:
        games, game = np.unique(starts.game, return_inverse=True)
        with_positions = len(np.unique(starts.game[starts.position > _PITCHER]))
        pitcher_bats = 2 * np.count_nonzero(starts.player == self.the_pitcher) > len(games)
        available = (pa > 0) & (self.is_hitter | (self._sums(starts) > 0))
        available[self.the_pitcher] = pitcher_bats

        def shares(column: Ints, width: int, of: int) -> Floats:
            table = np.zeros((self.size, width))
            np.add.at(table, (starts.player, column), scale[starts.player] / max(of, 1))
            return table

        if 2 * with_positions > len(games):
            at_position = shares(starts.position, _DESIGNATED_HITTER + 1, with_positions)
            # Any hitter can be the designated one, though it is better if he has been.
            at_position[: self.the_pitcher, _DESIGNATED_HITTER] += 1 / with_positions
            unused = [0, _DESIGNATED_HITTER if pitcher_bats else _PITCHER]
            at_position = np.delete(at_position, unused, axis=1)
        else:
            at_position, cards = np.ones((self.size, SLOTS)), np.full((len(games), SLOTS), -1)
            cards[game, starts.slot] = starts.player
            if len(whole := cards[(cards >= 0).all(axis=1)]):
                chosen = typical_lineup(whole, np.ones(len(whole)), available)
                available = np.isin(np.arange(self.size), chosen)
        if len(players := np.flatnonzero(available)) < SLOTS:
            return players
        in_slot = shares(starts.slot, SLOTS, len(games))
        return players[usual_lineup(pa[players], at_position[players], in_slot[players])]

    def _own(self, played: _Games, team: int, final: bool) -> tuple[_Games, Floats]:
        """A team's part of the games, and the weight of each player's."""
        own, scale = played[played.team == team], np.ones(self.size)
        if final:
            whole = self._sums(played, played.pa) / np.maximum(self._sums(own, own.pa), 1)
            scale[:-1] = (whole.clip(1, _MOST_SCALING) * (self.last_team == team))[:-1]
        return own, scale

    def _sums(self, games: _Games, values: Ints | None = None) -> Floats:
        """By player, the sum of some values or else the number of games."""
        return np.bincount(games.player, values, self.size).astype(float)


def _numbers(index: pd.Index, column: "pd.Series[Any]") -> Ints:
    """Where each value stands in the index, or -1."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    return index.get_indexer(pd.Index(distinct).astype(str))[codes]


def _by_most(amounts: Floats) -> Ints:
    """The players who have any, most first."""
    return np.argsort(-amounts, kind="stable")[: np.count_nonzero(amounts)]
