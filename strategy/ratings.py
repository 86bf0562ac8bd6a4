"""A player's rating: the runs that a lineup of nothing but him would score, or that he allows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from baseout.data.files import PathLike
from baseout.data.rules import load_rules
from baseout.data.sheets.pitching import read_pitchers
from baseout.data.sheets.read import read_sheet, sheet_files
from baseout.data.sheets.sheet import Sheet, SheetFile
from baseout.data.store.caching import store_cache
from baseout.data.store.players import Kind, people, season_effects, season_lines
from baseout.data.store.seasons import added_seasons, is_whole, last_season
from baseout.estimate.amateur import amateur_league
from baseout.estimate.pitcher_use import starting_shares
from baseout.estimate.shrinkage import among_peers, league_shares, player_shares, shrinkage_of
from baseout.exact.half_inning.lineup import scheduled_runs
from baseout.exact.half_inning.one_batter import runs_per_inning
from baseout.matchup.levels import are_amateur_pitchers, is_amateur
from baseout.matchup.player_finder import PlayerFinder
from baseout.matchup.season_players import players_on
from baseout.matchup.sheet_teams import pitchers_league
from baseout.matchup.tables import unordered_tables
from baseout.model.arrays import Floats
from baseout.model.checks import number
from baseout.model.dates import Day
from baseout.model.errors import BaseoutError
from baseout.model.league import League
from baseout.model.players import PA_RESULTS, Batter, Line, Pitcher, Player
from baseout.model.progress import with_progress
from baseout.model.rules import Rules
from baseout.model.schedule import NO_LIMIT, schedule_of
from baseout.model.staff import BULLPEN
from baseout.model.teams import Team, unshrunk_players

SEASON_MIN_PA, _SEASON_GAMES = 100, 2430
_ANY_BATTER = Batter("", Line.of(np.zeros(len(PA_RESULTS))))  # who faces a pitcher
_BATCH = 128  # players whose tables are built at once, which bounds the memory used

Rated = Team | Sheet | SheetFile | Sequence[Player | Sheet | SheetFile] | None


def rate(
    league: League | None = None,
    players: Rated = None,
    *,
    pitchers: bool = False,
    rules: Rules | PathLike | None = None,
    min_pa: float | None = None,
    regress: bool = True,
    level: str | None = None,
    projected: bool = False,
    season: int | None = None,
    date: Day | None = None,
) -> pd.DataFrame:
    """Rate each batter by the runs of a lineup of only him, or each pitcher by those he allows.

    A pitcher faces average batters, in the mix of starting and relief that he has had. A game is
    the scheduled innings, under any run cap. With no cap, a batter who never makes an out may rate
    infinite.

    Parameters
    ----------
    league : League or int, optional
        The league, or a season's year. By default that of the team, the `season` or the `date`.
    players : Team, Sheet, path, DataFrame, or list of players or of sheets, optional
        Those to rate. A path or a frame is a stat sheet, and several are added up. By default, the
        players of `season`.
    pitchers : bool, default False
        Whether to rate the pitchers of a team, a sheet or a season, in place of the batters.
    rules : Rules, str or path, optional
        The rules, a preset's name or a TOML file. By default the league's. Amateurs need them.
    min_pa : float, optional
        The fewest plate appearances to be rated. By default 100 for a whole season, in proportion
        for part of one, and otherwise any. A major leaguer who is given is rated even with none.
    regress : bool, default True
        Whether to shrink the players' rates toward an average.
    level : {"mlb", "amateur"}, optional
        The level of a sheet. By default a GameChanger sheet or amateur rules imply amateur.
    projected : bool, default False
        Whether to rate a season's players by their projections or, for a list of `players`, to say
        that they are that season's projections.
    season : int, optional
        The season of those players. By default the league's last; with no league, the latest or,
        if projected, the coming one.
    date : str, date or Timestamp, optional
        Rate the players as they were known that morning. `pa` is then the season's so far.

    Returns
    -------
    DataFrame
        `player`, `pa`, `runs_per_inning`, `runs_per_game` and `id`, best first. A projected
        player's `pa` is his real ones in the season or, until it is whole, in the one before. If no
        team, date or `projected` says which season that is, it is the weight of his projection.

    Examples
    --------
    >>> import baseout as bo
    >>> bo.rate(2024)[["player", "pa", "runs_per_game"]].head(2).round()
              player   pa  runs_per_game
    0    Aaron Judge  704           10.0
    1  Shohei Ohtani  731            8.0
    """
    given_rules = load_rules(rules) if rules else None
    level = level or ("amateur" if given_rules and given_rules.amateur else None)
    assumed = ""
    known: PlayerFinder | None
    if league and date is None and season is None:
        date, season = league.date, None if league.date else last_season(league)
    if players is None:
        finder = PlayerFinder.of(season, projected, date)
        league, known = league or finder.league, finder
        real, share = _real_pa(finder, pitchers)
        everyone: Sequence[Player] = (finder.pitchers if pitchers else finder.batters)(list(real))
        pa = np.array(list(real.values()), float)
        has_line = pa > 0
        if finder.date != league.date or not (
            finder.date or league.seasons == (finder.season,) * 2
        ):
            assumed = f"the players are those of {finder.date or finder.season}"
        min_pa = round(SEASON_MIN_PA * share) if min_pa is None else min_pa
    else:
        league = league or _own_league(players, season, projected, date)
        team = players.under(given_rules) if given_rules and isinstance(players, Team) else players
        league, everyone, pa = _given_players(league, team, pitchers, level, given_rules, regress)
        # A newcomer to a team's lineup has no line, and is rated as the average that he bats at.
        batting = team.lineup if isinstance(team, Team) else ()
        has_line = (pa > 0) | np.array([player in batting for player in everyone], bool)
        known = _projections_of(everyone, team, season, projected, date)
        pa = np.array([_pa_of(p, own, known, team) for p, own in zip(everyone, pa, strict=True)])
    if (played := given_rules or league.rules) is None:
        raise BaseoutError("an amateur league or team needs its rules, such as little-league")
    league = league.under(played)
    rows = np.flatnonzero(has_line & (pa >= number("min_pa", min_pa or 0)))
    if not rows.size:
        role = "pitcher" if pitchers else "batter"
        raise BaseoutError(f"no {role} has {min_pa or 1:g} or more plate appearances to rate")
    chosen: Sequence[Player] = [everyone[row] for row in rows.tolist()]
    chosen = chosen if regress else unshrunk_players(chosen)
    lines = player_shares(league, chosen) * _role_factors(league, chosen, known)
    runs = _runs_per_game(league, chosen, lines, played)
    frame = pd.DataFrame(
        {
            "player": [player.name for player in chosen],
            "pa": pa[rows] if (pa % 1).any() else pa[rows].astype(int),
            "runs_per_inning": runs / played.innings,
            "runs_per_game": runs,
            "id": [player.id for player in chosen],
        }
    )
    fewest_first = isinstance(chosen[0], Pitcher)
    frame = frame.sort_values(
        "runs_per_game", ascending=fewest_first, kind="stable", ignore_index=True
    )
    shrinkage = shrinkage_of(league, chosen)
    about = replace(league.about, rules=played.name, shrinkage=shrinkage, assumed=assumed)
    return about.noted_on(frame)


def _role_factors(league: League, players: Sequence[Player], finder: PlayerFinder | None) -> Floats:
    """The odds [player, outcome] that put each projected pitcher in the role that he has had.

    Every pitcher is projected as a starter, and pitchers do better in relief.
    """
    factors = np.ones((len(players), len(PA_RESULTS)))
    pitchers = {k: p for k, p in enumerate(players) if isinstance(p, Pitcher) and p.projected}
    if pitchers:
        finder = finder or PlayerFinder.of(None, True, None)
        log = players_on(np.datetime64(finder.date, "D")).outlook.log if finder.date else None
        started = starting_shares(finder.season, log)
        relief = season_effects(last_season(league)).stage[BULLPEN]
        for row, pitcher in pitchers.items():
            if pitcher.starting is not None and pitcher.id in started:
                real = relief + started[pitcher.id] * (1 - relief)
                factors[row] = real / (relief + pitcher.starting * (1 - relief))
    return factors


def _runs_per_game(
    league: League, players: Sequence[Player], lines: Floats, rules: Rules
) -> Floats:
    """The runs in the scheduled innings for each player's line. A batter is his own runners."""
    plain = set(schedule_of(rules).scheduled()) == {(0, NO_LIMIT)}
    runs = []
    batches = np.array_split(np.arange(len(lines)), -(-len(lines) // _BATCH))
    for rows in with_progress(batches, len(batches), "the players", counted=False):
        batters = [p if isinstance(p := players[row], Batter) else _ANY_BATTER for row in rows]
        moves = unordered_tables(league, batters, lines[rows], (rows - rows[0])[:, None]).moves
        if plain:
            runs.append(runs_per_inning(moves) * rules.innings)
        else:
            runs.append(np.array([_scheduled_runs(each, rules) for each in moves]))
    return np.concatenate(runs)


def _scheduled_runs(moves: Floats, rules: Rules) -> float:
    try:
        return scheduled_runs(moves[None], rules)
    except BaseoutError:  # he makes so few outs that only a cap ends his innings
        return sum(np.inf if cap == NO_LIMIT else cap for _, cap in schedule_of(rules).scheduled())


@store_cache(8)
def _real_pa(finder: PlayerFinder, pitchers: bool) -> tuple[dict[str, int], float]:
    """By id, the season's plate appearances, and the share of a season that those are of.

    Until it has begun, they are those of the season before.
    """
    outlook = players_on(np.datetime64(finder.date, "D")).outlook if finder.date else None
    if outlook and outlook.log:
        pa, share = outlook.plate_appearances(pitchers), len(outlook.log) / _SEASON_GAMES
    else:
        year = finder.season - bool(
            finder.date or (finder.projected and not is_whole(finder.season))
        )
        kinds = [Kind.PITCHER] if pitchers else [Kind.BATTER, Kind.PITCHER_BATTING]
        real, ids = season_lines(year).of_kind(*kinds), people().ids
        pa = dict(zip([ids[k] for k in real.person.tolist()], real.pa.tolist(), strict=True))
        share = 1.0 if is_whole(year) else added_seasons()[year].games / _SEASON_GAMES
    return pa, min(share, 1.0)


def _projections_of(
    players: Sequence[Player], given: Rated, season: int | None, projected: bool, date: Day | None
) -> PlayerFinder | None:
    """The season or morning for which some of the players are projected, if it is known."""
    if not any(player.projected for player in players):
        return None
    if isinstance(given, Team) and given.season and (own := PlayerFinder.of_team(given)).projected:
        return own
    return PlayerFinder.of(season, projected, date) if projected or date is not None else None


def _pa_of(player: Player, in_line: float, finder: PlayerFinder | None, given: Rated) -> float:
    """His real plate appearances. Those in a projection or a rookie's line are only its weight."""
    if not (finder and player.projected):
        return 0 if player.newcomer else in_line
    real, _ = _real_pa(finder, isinstance(player, Pitcher))
    if isinstance(player, Pitcher) and player.pooled and isinstance(given, Team):
        return sum(real.get(starter.id, 0) for starter in given.rotation)
    return real.get(player.id, 0) if player.id else in_line


def _own_league(given: Rated, season: int | None, projected: bool, date: Day | None) -> League:
    if isinstance(given, Team) and given.season and season is None and date is None:
        return PlayerFinder.of_team(given).league
    return PlayerFinder.of(season, projected, date).league


def _given_players(
    league: League,
    given: Rated,
    pitchers: bool,
    level: str | None,
    rules: Rules | None,
    regress: bool,
) -> tuple[League, Sequence[Player], Floats]:
    """The league to rate the user's players in, the players, and their plate appearances."""
    players: Sequence[Player]
    if isinstance(given, Team):
        league = league if league.amateur and given.amateur else given.league or league
        players = list(dict.fromkeys(given.pitchers if pitchers else given.batters))
        return league, players, np.array([player.line.pa for player in players])
    listed = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    players = [each for each in listed if isinstance(each, Player)]
    sheets = [each for each in listed if not (each is None or isinstance(each, Player))]
    if players and sheets:
        raise BaseoutError("give a list of players or a list of sheets, and not some of each")
    if sheets and pitchers:
        files = sheet_files(sheets)
        if not league.amateur:
            league = pitchers_league(files, level, rules=rules) or league
        players = staff = read_pitchers(files)
        if league.is_season and level is None and regress and are_amateur_pitchers(staff):
            league = pitchers_league(files, "amateur", rules=rules) or league
        if league.amateur:
            players = among_peers(players, players, league_shares(league))
    elif sheets:
        sheet = read_sheet(sheets[0] if len(sheets) == 1 else sheets)
        players = sheet.batters()
        if is_amateur(sheet, level, regress):
            league = league if league.amateur else amateur_league(sheet, rules=rules)
            players = among_peers(players, players, league_shares(league))
        return league, players, sheet.lines.pa.to_numpy(float)
    return league, players, np.array([player.line.pa for player in players])
