"""Managers' substitutions in any number of games, and all of their decisions added up by team."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import repeat
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd

from baseout.data.files import PathLike
from baseout.data.plays.read import Source
from baseout.data.plays.rows import codes, home_bats, texts
from baseout.data.plays.selection import POSTSEASON
from baseout.data.plays.substitutes import reserves_in
from baseout.data.store.caching import with_this_store
from baseout.model.about import About
from baseout.model.blas import one_blas_thread
from baseout.model.checks import whole_number
from baseout.model.errors import BaseoutError, logger
from baseout.model.game_states import SIDES
from baseout.model.league import League
from baseout.model.progress import progress_bar
from baseout.model.rules import Rules
from baseout.strategy.reviews.availability import RecentGames
from baseout.strategy.reviews.decisions import graded_decisions
from baseout.strategy.reviews.informed_games import Basis, InformedGames, NotInformedError
from baseout.strategy.reviews.setting import GameFactory, games_of
from baseout.strategy.reviews.substitutions import (
    BAD,
    GOOD,
    PITCHING_CHANGE,
    TOSS_UP,
    GameGrades,
    Grade,
)
from baseout.strategy.reviews.wpa import combined_about, game_factory, play_table
from baseout.strategy.substitutions.changes import PINCH_HITTER, least_batters_in

_TYPES: dict[str, Any] = {"play": int, "game": "str", "team": "str"} | {
    name: "str" if kind is str else kind for name, kind in list(Grade.__annotations__.items())[2:]
}
_GAMES_A_PROCESS = 30  # fewer do not repay starting one
_GAMES_A_TASK = 120  # enough to repay reading the rosters of the weeks around them
_OWN_COLUMNS = ("gain", "best", "missed", "verdict")
_TACTIC = "tactic"
_KINDS = {PITCHING_CHANGE: "pitching_changes", PINCH_HITTER: "pinch_hitters", _TACTIC: "tactics"}


def grade_substitutions(
    plays: Source,
    league: League | None = None,
    *,
    rules: Rules | PathLike | None = None,
    context: str = "neutral",
    processes: int = 1,
) -> pd.DataFrame:
    """Grade real games' pitching changes and pinch hitters against those who were still available.

    Each is valued as `substitute` would have valued it then, with the players as they were known
    that morning. Before 2023 they have their whole season's lines. A feed lists who was available.
    Otherwise the teams' recent games show it.

    Parameters
    ----------
    plays : DataFrame, path or list of paths
        Whole major-league games, as a play table or anything that `read_plays` reads.
    league : League or int, optional
        The league to value the plays in. By default, each game's own season.
    rules : Rules, str or path, optional
        The rules, a preset's name or a rules file. By default, each game's own.
    context : {"neutral", "observed"}, default "neutral"
        `"observed"` adds the home edge and the effects of the inning.
    processes : int, default 1
        The most processes that may share the games. With more than one, a script needs the usual
        guard `if __name__ == "__main__"`.

    Returns
    -------
    DataFrame
        A row for each change: `play` (the row that it came before, from 0), `game, team, decision,
        player, replaced, value, against, gain, gain_se, best, missed, verdict, options`. `value`
        is the team's chance to win with the change, and `gain` is over what `against` names:
        `no_change`, or the `average_substitute` if the player had to leave. `missed` is how much
        more the `best` of the `options` would have gained.

    Examples
    --------
    >>> import baseout as bo
    >>> plays = bo.simulate_plays(bo.Game(away=bo.team("NYY", 2024), home=bo.team("BOS", 2024)))
    >>> list(bo.grade_substitutions(plays).columns[3:7])
    ['decision', 'player', 'replaced', 'value']
    """
    setup = game_factory(league, rules, context)
    return graded_substitutions(play_table(plays), setup, processes=processes)


def rank_managers(
    plays: Source,
    league: League | None = None,
    *,
    rules: Rules | PathLike | None = None,
    context: str = "neutral",
    processes: int = 1,
) -> pd.DataFrame:
    """Teams, ranked by what their managers' decisions gained before the outcomes were known.

    Parameters
    ----------
    plays : DataFrame, path or list of paths
        Whole games, as a play table or anything that `read_plays` reads.
    league : League or int, optional
        The league to value the plays in. By default, each game's own season.
    rules : Rules, str or path, optional
        The rules, a preset's name or a rules file. By default, each game's own.
    context : {"neutral", "observed"}, default "neutral"
        `"observed"` adds the home edge and the effects of the inning.
    processes : int, default 1
        The most processes that may share the games. With more than one, a script needs the usual
        guard `if __name__ == "__main__"`.

    Returns
    -------
    DataFrame
        `rank, team, games, gain`, which is in wins. Then the number of `pitching_changes`,
        `pinch_hitters` and `tactics` (steals, bunts and intentional walks), each with its part of
        the gain, such as `tactics_gain`. `missed` adds up what better substitutes would have
        gained, and `good` and `bad` count the decisions that were no toss-up.

    Examples
    --------
    >>> import baseout as bo
    >>> plays = bo.simulate_plays(bo.Game(away=bo.team("NYY", 2024), home=bo.team("BOS", 2024)))
    >>> bo.rank_managers(plays)["games"].tolist()
    [1, 1]
    """
    return manager_ranking([play_table(plays)], game_factory(league, rules, context), processes)


def manager_ranking(
    tables: Iterable[pd.DataFrame], setup: GameFactory, processes: int
) -> pd.DataFrame:
    """Like `rank_managers`, over several tables, of which only the totals are kept in memory."""
    totals, abouts = [], []
    for plays in filter(len, tables):
        changes = substitutions_if_known(plays, setup, processes=processes)
        totals.append(manager_totals(plays, graded_decisions(plays, setup, False), changes))
        own = changes.attrs["about"] or next(games_of(plays, setup))[1].about.parts()
        abouts.append(About(**own))
    if not totals:
        raise BaseoutError("there are no plays yet to rank teams by")
    teams = pd.concat(totals).groupby("team", as_index=False).sum()
    teams = teams.sort_values("gain", ascending=False, kind="stable", ignore_index=True)
    teams.insert(0, "rank", teams.index + 1)
    return combined_about(abouts).noted_on(teams)


def manager_totals(
    plays: pd.DataFrame, tactics: pd.DataFrame, changes: pd.DataFrame
) -> pd.DataFrame:
    """A row for each team, from the grades of `graded_decisions` and `graded_substitutions`."""
    teams, rows = _teams(plays), tactics.index.to_numpy(int)
    at_home = home_bats(plays)[rows] == (tactics["side"] == "batting").to_numpy()
    verdict = np.where(tactics["gain"] > 0, GOOD, BAD)
    unsure = tactics["toss_up"].fillna(True).to_numpy(bool) | tactics["gain"].isna().to_numpy()
    own = {"team": teams[at_home.astype(int), rows], "gain": tactics["gain"].to_numpy(float)}
    tried = pd.DataFrame(own | {"decision": _TACTIC, "verdict": np.where(unsure, "", verdict)})
    both = pd.concat([changes, tried], ignore_index=True)
    columns = {"gain": both["gain"]}
    for kind, name in _KINDS.items():
        columns[name] = both["decision"] == kind
        columns[f"{name}_gain"] = both["gain"] * columns[name]
    columns |= {"missed": both["missed"], **{v: both["verdict"] == v for v in (GOOD, BAD)}}
    games = pd.Series(np.tile(texts(plays, "game"), 2)).groupby(teams.ravel(), sort=False).nunique()
    totals = pd.DataFrame(columns).groupby(both["team"]).sum().reindex(games.index, fill_value=0)
    totals.insert(0, "games", games)
    return totals.rename_axis("team").reset_index()


def substitutions_if_known(
    plays: pd.DataFrame, setup: GameFactory, record: pd.DataFrame | None = None, processes: int = 1
) -> pd.DataFrame:
    """`graded_substitutions`, or none with a warning for plays that cannot show them."""
    try:
        return graded_substitutions(plays, setup, record, processes)
    except NotInformedError as error:
        logger.warning("pitching changes and pinch hitters are not graded: %s", error)
        return About().noted_on(_frame([]))


def graded_substitutions(
    plays: pd.DataFrame, setup: GameFactory, record: pd.DataFrame | None = None, processes: int = 1
) -> pd.DataFrame:
    """`record` has any further games that show who was available, such as the rest of a file."""
    numbered, known = plays.reset_index(drop=True), plays if record is None else record
    games = numbered["game"].nunique()
    workers = min(whole_number("processes", processes, 1, 10**6), games // _GAMES_A_PROCESS)
    with progress_bar(games, "games' substitutions") as advance:
        if workers > 1:
            graded = _graded_by_processes(numbered, setup, known, workers, advance)
        else:
            graded = [_graded(numbered, setup, known, advance)]
    if unsure := sum(own.unsure for own in graded):
        logger.warning(
            "new batters who are not graded, as the plays do not say who pinch-hit: %d", unsure
        )
    found = _frame([row for own in graded for row in own.rows])
    found = found.sort_values("play", kind="stable", ignore_index=True)
    return _about(graded).noted_on(found)


def with_substitutions(result: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """Plays or pitches that have the other decisions, with the grades of the substitutions.

    Each kind has columns of its own. It also fills the shared ones, if no other decision has.
    """
    rows = changes["play"].to_numpy()
    if "pitch" in result:
        first = result["play"].reset_index(drop=True).dropna().drop_duplicates()
        rows = pd.Series(first.index, first.to_numpy(int)).loc[rows].to_numpy()
    about, index = About(**result.attrs.get("about", {})), result.index
    changes, result = changes.set_axis(rows), result.reset_index(drop=True)
    for kind in (PITCHING_CHANGE, PINCH_HITTER):
        own = changes.loc[changes["decision"] == kind, ["player", *_OWN_COLUMNS]]
        own = own[~own.index.duplicated("last")].add_prefix(f"{kind}_")
        result = result.join(own.rename(columns={f"{kind}_player": kind}))
    free = changes[~changes.index.duplicated("last") & result["decision"].isna().to_numpy()[rows]]
    bats = free["decision"] == PINCH_HITTER
    instead = free["value"] - free["gain"]
    shared = free[["decision", "gain", "against"]].assign(
        side=bats.map({True: "batting", False: "fielding"}),
        value=free["value"].where(bats, 1 - free["value"]),
        alternative=instead.where(bats, 1 - instead),
        toss_up=(free["verdict"] == TOSS_UP).astype("boolean"),
    )
    for name, column in shared.items():
        result[name] = column.reindex(result.index).fillna(result[name])
    assumed = changes.attrs["about"].get("assumed", "") if len(changes) else ""
    about = about.assuming(assumed and f"substitutions are graded with {assumed}")
    return about.noted_on(result.set_axis(index))


@dataclass
class _Graded:
    rows: list[tuple[object, ...]] = field(default_factory=list)
    # Each setting's `about`, the basis of its games, and the sources of their rosters.
    settings: list[tuple[About, Basis, list[str]]] = field(default_factory=list)
    unsure: int = 0


def _graded_by_processes(
    plays: pd.DataFrame,
    setup: GameFactory,
    record: pd.DataFrame,
    workers: int,
    advance: Callable[[float], None],
) -> list[_Graded]:
    """A morning's players are worked out once, so each task takes a run of whole days."""
    tasks = workers * max(plays["game"].nunique() // (workers * _GAMES_A_TASK), 1)
    task = np.ceil(plays["date"].rank(pct=True).fillna(0) * tasks)
    parts, graded = [own for _, own in plays.groupby(task)], []
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        done = pool.map(with_this_store(_graded), parts, repeat(setup), repeat(record))
        for part, own in zip(parts, done, strict=True):
            graded.append(own)
            advance(part["game"].nunique())
    return graded


@one_blas_thread()
def _graded(
    plays: pd.DataFrame,
    setup: GameFactory,
    record: pd.DataFrame,
    advance: Callable[[float], None] = lambda _: None,
) -> _Graded:
    """The index of `plays` numbers them."""
    found, seasons = _Graded(), dict[int, RecentGames]()
    for own, setting in games_of(plays, setup):
        part = plays.iloc[own]
        teams, ids, reserves = _teams(part), texts(part, "game"), texts(part, "reserves")
        swapped, dates = part["home_bats_first"].to_numpy(), part["date"].to_numpy("M8[D]")
        postseason = codes(part, "game_type") == POSTSEASON
        games, sources = InformedGames(part, setting, setup), dict[str, None]()
        for at, game in games:
            first, resolver = at[0], game.resolver
            year = resolver.players.season if np.isnat(dates[first]) else dates[first].item().year
            if year not in seasons:
                days = plays["date"][plays["date"].dt.year == year].to_numpy("M8[D]").astype(int)
                span = (int(days.min()), int(days.max())) if len(days) else (0, 0)
                seasons[year] = RecentGames(year, span, record, resolver)
            sides = [half ^ int(swapped[first]) for half in SIDES]
            listed, day = reserves_in(reserves[first]), int(dates[first].astype(int))
            rosters = [
                seasons[year].roster(
                    club.code, day, [each for each in listed if each.side == side], resolver
                )
                for club, side in zip(game.clubs, sides, strict=True)
            ]
            sources |= dict.fromkeys(roster.source for roster in rosters)
            grades = GameGrades(game, rosters, least_batters_in(year), bool(postseason[first]))
            for grade in grades:
                team = teams[sides[grade.half], first]
                found.rows.append((part.index[at[grade.play]], ids[first], team, *grade[2:]))
            found.unsure += grades.unsure
            advance(1)
        found.settings.append((setting.about, games.basis, list(sources)))
    return found


def _about(graded: list[_Graded]) -> About:
    """For tasks in order of date, what one task with all of their games would say."""
    bases, sources = dict[About, Basis](), defaultdict[About, dict[str, None]](dict)
    for setting, basis, rosters in (each for own in graded for each in own.settings):
        bases[setting] = bases.get(setting, basis).then(basis)
        sources[setting] |= dict.fromkeys(rosters)
    return combined_about(
        [
            basis.about.assuming(f"who was available is taken from {' or '.join(sources[setting])}")
            for setting, basis in bases.items()
        ]
    )


def _frame(rows: list[tuple[object, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)


def _teams(plays: pd.DataFrame) -> np.ndarray:
    """[away or home, play]."""
    teams = np.array([texts(plays, "away_team"), texts(plays, "home_team")])
    return np.where(teams == "", np.array([["Away"], ["Home"]], object), teams)
