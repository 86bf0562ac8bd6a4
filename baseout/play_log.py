"""Simulated games as a table of plays."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from more_itertools import chunked

from baseout.cli.play_logs import save_play_log
from baseout.data.files import PathLike
from baseout.data.plays.complete import typed
from baseout.data.plays.rows import ends, starts
from baseout.data.plays.schema import EVENT, TACTIC, coded
from baseout.data.plays.text_columns import labels, text_column
from baseout.exact.groups import distinct
from baseout.matchup.batting_orders import teams_of, with_batting_orders
from baseout.matchup.game import Game
from baseout.matchup.player_finder import PlayerFinder
from baseout.model.arrays import Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, SIDE_NAMES, SIDES, GameStates
from baseout.model.labels import BASE_SET, half_column, state_columns
from baseout.model.players import Player
from baseout.model.situation import Situation
from baseout.model.staff import BULLPEN, Staff
from baseout.model.states import LIVE, OUTS
from baseout.model.teams import Team
from baseout.sim.log import PlayLog, play_logs
from baseout.sim.replay import FIRST_RUNNER
from baseout.sim.replay_kernel import NOBODY
from baseout.sim.run import checked_seed

_Person = tuple[str, str]
_ID, _NAME = range(2)
_RUNNERS = ("runner_1", "runner_2", "runner_3")
_BLOCKS_A_FRAME = 3  # about 150,000 plays


def simulate_plays(
    game: GameSpec, games: int = 1, *, seed: int | None = None, start: Situation | None = None
) -> pd.DataFrame:
    """Every play of simulated games, as a table like that of `read_plays`.

    They are the games that `simulate` plays with the same seed. A player who is not a real one is
    named for his side and his slot or role, such as `away 4` or `home bullpen`.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between average teams.
    games : int, default 1
        The number of games, up to 100,000.
    seed : int, optional
        From 0 to 2**64 - 1. By default one is drawn. It is kept in `.attrs["seed"]`.
    start : Situation, optional
        Where play starts. The default is the first pitch.

    Returns
    -------
    pandas.DataFrame
        A row for each play, with the columns of `read_plays`, such as `game, inning, half, outs,
        bases, batter, runner_1, event, runs`. `runs` leaves out any stopped by a cap or a walk-off.
        A last column, `scored`, has the ids of those who made them, separated by "; ".

    Examples
    --------
    >>> import baseout as bo
    >>> plays = bo.simulate_plays(2024, games=2, seed=1)
    >>> plays["game"].unique().tolist(), int(plays["game_over"].sum())
    (['sim1', 'sim2'], 2)
    """
    (plays,) = _frames(game, games, checked_seed(seed), start, blocks_a_frame=None)
    return plays


def write_simulated_plays(
    game: GameSpec,
    path: PathLike,
    games: int = 1,
    *,
    seed: int | None = None,
    start: Situation | None = None,
) -> int:
    """Write the table of `simulate_plays` to a file, in memory that does not grow with the games.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between average teams.
    path : str or path
        The file, whose name ends in `.csv`, `.csv.gz` or `.parquet`.
    games : int, default 1
        The number of games, up to 100,000.
    seed : int, optional
        From 0 to 2**64 - 1. By default one is drawn.
    start : Situation, optional
        Where play starts. The default is the first pitch.

    Returns
    -------
    int
        The seed.

    Examples
    --------
    >>> import baseout as bo
    >>> bo.write_simulated_plays(2024, "simulated.parquet", games=50, seed=1)
    1
    >>> bo.read_plays("simulated.parquet")["game"].nunique()
    50
    """
    seed = checked_seed(seed)
    save_play_log(_frames(game, games, seed, start, _BLOCKS_A_FRAME), path)
    return seed


def _frames(
    game: GameSpec, games: int, seed: int, start: Situation | None, blocks_a_frame: int | None
) -> Iterator[pd.DataFrame]:
    """The play table in parts, each of whole games."""
    spec, game_state = game.at(start)
    about, spec = spec.about_at(game_state, start), with_batting_orders(spec, teams_of(game))
    batters = [_batters(game, spec, start or Situation(), game_state, side) for side in SIDES]
    pitchers = [_pitchers(spec.sides[side].staff, SIDE_NAMES[1 - side]) for side in SIDES]
    codes, day = [_code(team) for team in teams_of(game)], _day(game)
    logs = play_logs(spec, game_state, games, seed, named=bool(start and start.runners))
    for blocks in chunked(logs, blocks_a_frame):
        log = PlayLog(*map(np.concatenate, zip(*blocks, strict=True)))
        blocks.clear()
        side, first = log.half & 1, int(log.game[0])
        ids = [f"sim{k + 1:0{len(str(games))}}" for k in range(first, log.game[-1] + 1)]
        columns = {
            "game": coded(log.game - first, pd.CategoricalDtype(ids)),
            "inning": log.half // 2 + 1,
            "half": half_column(side),
            **state_columns(log.state),
            "away_score": log.away_score,
            "home_score": log.home_score,
            "batter": _people(batters, side, log.slot),
            "batter_name": _people(batters, side, log.slot, _NAME),
            "pitcher": _people(pitchers, side, log.stage != BULLPEN),
            "pitcher_name": _people(pitchers, side, log.stage != BULLPEN, _NAME),
            "event": coded(log.event, EVENT),
            "outs_after": OUTS.astype(np.int8).take(log.after),
            "bases_after": state_columns(log.after * (log.after < LIVE))["bases"],
            "runs": log.runs,
            "tactic": coded(log.tactic, TACTIC),
            "scheduled_innings": spec.rules.innings,
            "game_over": ends(starts(log.game)),
            "date": np.full(len(side), day),
            **{
                f"{name}_team": labels(text_column(np.zeros_like(side), [code]))
                for name, code in zip(SIDE_NAMES, codes, strict=True)
            },
            "slot": log.slot + 1,
            **{name: _people(batters, side, getattr(log, name)) for name in _RUNNERS},
            "stole": coded(log.stole, BASE_SET),
            "caught": coded(log.caught, BASE_SET),
        }
        plays = typed(pd.DataFrame(columns, copy=False))
        plays["scored"] = _scored(batters, log)
        plays.attrs["seed"] = seed
        yield about.noted_on(plays)


def _code(team: Team | None) -> str:
    """A major-league club's code, or any other team's name."""
    return (team.season and PlayerFinder.of_team(team).team) or team.name if team else ""


def _day(game: GameSpec) -> np.datetime64:
    """The morning as of which the game is known, if there is just one."""
    parts = (game.league, *game.teams) if isinstance(game, Game) else ()
    days = {part.date for part in parts if part and part.date}
    return np.datetime64(days.pop() if len(days) == 1 else "NaT", "s")


def _scored(batters: list[list[_Person]], log: PlayLog) -> pd.Categorical:
    """The ids of those who scored on each play, the lead runner first."""
    at = np.flatnonzero(log.scored)
    places = enumerate([log.slot, log.runner_1, log.runner_2, log.runner_3])
    men = [np.where(log.scored[at] >> k & 1, who[at].astype(int), NOBODY) for k, who in places]
    rows = np.array([log.half[at] & 1, *reversed(men)])
    first, kind = distinct(*rows)
    texts = [
        "; ".join(batters[side][man][_ID] for man in own if man != NOBODY)
        for side, *own in rows.T[first].tolist()
    ]
    numbers = np.zeros(len(log.game), np.int32)
    numbers[at] = kind + 1
    return labels(text_column(numbers, ["", *texts]))


def _batters(
    game: GameSpec, spec: GameSpec, start: Situation, game_state: GameStates, side: int
) -> list[_Person]:
    """A side's batters and runners, as a `PlayLog` numbers them."""
    team, slots, due = teams_of(game)[side], spec.sides[side].slots, int(game_state.slot[0, side])
    players: dict[int, Player | None] = dict(enumerate(team.lineup if team else ()))
    runners: tuple[Player | None, ...] = ()
    if isinstance(game, Game) and side == game_state.half[0]:
        players[due % slots] = game.batter_at(start)
        runners = game.runners_at(start) if start.runners else ()
    people = [_person(players.get(k), f"{SIDE_NAMES[side]} {k + 1}") for k in range(FIRST_RUNNER)]
    people += [_person(runner, "") for runner in runners]
    return people + [_person(None, "")] * (NOBODY + 1 - len(people))


def _pitchers(staff: Staff, team: str) -> list[_Person]:
    """The bullpen and the starter."""
    first = staff.pitchers[-1] if staff.hook and staff.pitchers else None
    last = f"{team} {'bullpen' if staff.hook else 'pitcher'}"
    return [_person(None, last), _person(first, f"{team} starter")]


def _person(player: Player | None, role: str) -> _Person:
    return (player.id or player.name, player.name) if player else (role, role)


def _people(sides: list[list[_Person]], side: Ints, who: Ints, part: int = _ID) -> pd.Categorical:
    texts = [person[part] for people in sides for person in people]
    return labels(text_column(side * len(sides[AWAY]) + who, texts))
