"""A team's rotation and bullpen from a sheet of pitchers."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from baseout.data.sheets.pitching import PitchingSheet, read_pitching
from baseout.data.sheets.sheet import SheetSource
from baseout.data.store.register import player_id
from baseout.data.store.seasons import latest_season, nearest_season
from baseout.data.team_codes import find_roster
from baseout.estimate.shrinkage import among_peers, league_shares
from baseout.model.arrays import Bools, Floats
from baseout.model.errors import BaseoutError, logger
from baseout.model.names import first_few
from baseout.model.roles import START_BATTERS, Role, Usage, depth_chart, runs_allowed
from baseout.model.teams import ROTATION_SIZE, Team, unshrunk_players

MOST_PITCHERS = 60  # no team has used more in a season
_START_LENGTH = 5.0  # in relief outings
# Where starts are unknown, a pitcher who faces this many batters a game is a starter.
_LONG_OUTING = 12.0
# Where games are unknown too, so is one who faces this many in all, which is about 95 innings.
_STARTERS_SEASON = 400
# A pitcher is in the rotation, or the bullpen, if it has at least this share of his work.
_LEAST_SHARE = 0.15
_SAVE_WORTH = 2.0  # in holds, as a sign of a manager's trust
_MOST_NAMED = 12


def with_staff(
    team: Team, sheet: SheetSource, *, club: str | None = None, regressed: bool = False
) -> Team:
    """The team with the pitchers of a stat sheet or of a projection export.

    The starters share the games by their starts (GS). The relievers share the rest by their
    innings, and those with the most saves and holds, or else the best, get the closest ones. A
    sheet of only starters or only relievers leaves the other part of the staff as it is. Amateurs
    all share every inning by the batters that they faced, until one is named to start.

    Parameters
    ----------
    team : Team
        The team.
    sheet : str, path, DataFrame, Sheet or list
        One or more sheets with BF, AB or IP, and H, HR and BB.
    club : str, optional
        Of a sheet with several teams' pitchers, the one to take, as in its Team column. By default
        the team's own, if it is a major-league team.
    regressed : bool, default False
        Whether to take the lines as they are, without shrinking. Use it for projections.

    Returns
    -------
    Team
        A copy with these pitchers.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> sheet = pd.DataFrame(columns=["Name", "G", "GS", "SV", "IP", "H", "HR", "BB", "SO"])
    >>> sheet.loc[0] = "Ace", 32, 32, 0, 190, 160, 20, 50, 200
    >>> sheet.loc[1] = "Stopper", 60, 0, 35, 62, 45, 5, 20, 80
    >>> team = bo.with_staff(bo.team("NYY", 2024), sheet, regressed=True)
    >>> team.rotation[0].name, team.relievers[0].name
    ('Ace', 'Stopper')
    """
    pitching = rated_pitching(team, sheet, regressed)
    return staffed(team, pitching, rows_of_club(team, pitching, club))


def rated_pitching(team: Team, sheet: SheetSource, regressed: bool) -> PitchingSheet:
    """A sheet's pitchers, each with the role that his line came from and a prior for his level."""
    pitching = read_pitching(sheet)
    pitchers = tuple(
        replace(pitcher, starting=None if team.amateur else share, register=player_id)
        for pitcher, share in zip(pitching.pitchers, _starting(pitching.use).tolist(), strict=True)
    )
    if team.league and team.amateur:
        pitchers = among_peers(pitchers, pitchers, league_shares(team.league))
    return replace(pitching, pitchers=unshrunk_players(pitchers) if regressed else pitchers)


def rows_of_club(team: Team, pitching: PitchingSheet, club: str | None = None) -> Bools:
    """Which of a sheet's pitchers are a team's: all of them, unless the sheet is a league's."""
    listed = pitching.use.team
    clubs = [name for name in listed.unique().tolist() if name]
    large = len(listed) > MOST_PITCHERS
    own = club or (getattr(team.finder, "team", "") if large and clubs else "")
    rows = np.ones(len(listed), bool)
    if own:
        year = nearest_season(team.season or latest_season())
        rows = listed.isin([c for c in clubs if _code(c, year) == _code(own, year)]).to_numpy()
        if not rows.any():
            teams = (
                f"its teams are {first_few(clubs, _MOST_NAMED)}" if clubs else "it names no team"
            )
            raise BaseoutError(f"{pitching.source} has no pitcher of {own}: {teams}")
    if rows.sum() > MOST_PITCHERS:
        raise BaseoutError(
            f"{pitching.source} has {rows.sum():,} pitchers, too many for one staff: use a "
            "major-league team with a sheet that has a Team column, or name the rotation and the "
            "relievers in a team file"
        )
    return rows


def staffed(team: Team, pitching: PitchingSheet, rows: Bools) -> Team:
    """The team with some rows of a sheet as its staff."""
    pitchers = [pitcher for pitcher, kept in zip(pitching.pitchers, rows, strict=True) if kept]
    use = pitching.use[rows]
    if team.amateur:  # they have no roles, and any of them may start
        usage = Usage(tuple(pitchers), np.tile(use.faced.to_numpy(), (len(Role), 1)))
        return replace(team.with_pitchers_of(None), relief_usage=usage).with_relievers(pitchers)
    starting = np.array([pitcher.starting for pitcher in pitchers], float)
    faced = use.faced.to_numpy()
    starts = use.starts.to_numpy() if use.starts.notna().any() else faced * starting
    starters = _most_first(np.nan_to_num(starts), starting >= _LEAST_SHARE)
    if starters:
        team = team.with_rotation([pitchers[k] for k in starters], starts[starters].tolist())
    relief = faced * (1 - starting)
    if chosen := _most_first(relief, 1 - starting >= _LEAST_SHARE):
        relievers = tuple(pitchers[k] for k in chosen)
        trust = (_SAVE_WORTH * use.saves.fillna(0) + use.holds.fillna(0)).to_numpy()[chosen]
        order = np.argsort(np.lexsort((runs_allowed(relievers), -trust)))
        usage = Usage(relievers, depth_chart(order.astype(float), relief[chosen]))
        team = replace(team, relief_usage=usage).with_relievers(relievers)
    source = Path(pitching.source).name
    logger.info("From %s: %d in the rotation, %d in relief.", source, len(starters), len(chosen))
    others = () if starters and chosen else team.other_pitchers
    return replace(team, other_pitchers=others)._never_amateur_with(pitchers)


def _starting(use: pd.DataFrame) -> Floats:
    """The share of each pitcher's batters that he faced in starts."""
    faced, games, starts = (use[column].to_numpy() for column in ("faced", "games", "starts"))
    if not np.isnan(starts).all():
        length = _START_LENGTH * (starts := np.nan_to_num(starts))
        outings = np.maximum(length + np.maximum(games - starts, 0), 1e-9)
        share = np.where(np.isnan(games), START_BATTERS * starts / faced, length / outings)
        return np.asarray(share.clip(0, 1))
    if (games > 0).any():
        return np.asarray(faced >= _LONG_OUTING * games, float)
    # With nothing but the lines, the busiest start, unless they have saves or holds to their name.
    may_start = ~(use.saves.fillna(0) + use.holds.fillna(0) > 2).to_numpy()
    busy = may_start & (2 * faced >= faced.max())
    most = min(ROTATION_SIZE, -(-len(faced) // 2)) if busy.all() else ROTATION_SIZE
    busiest = _most_first(faced, busy)[: None if len(faced) > MOST_PITCHERS else most]
    starts = np.isin(np.arange(len(faced)), busiest) | may_start & (faced >= _STARTERS_SEASON)
    return np.asarray(starts, float)


def _most_first(amounts: Floats, wanted: Bools) -> list[int]:
    return [k for k in np.argsort(-amounts, kind="stable").tolist() if wanted[k] and amounts[k] > 0]


def _code(name: str, season: int) -> str:
    """Retrosheet's code for a major-league team, and otherwise the name in any case."""
    with suppress(BaseoutError):
        return find_roster(name, season).code
    return name.casefold()
