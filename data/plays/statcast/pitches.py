"""An export's pitches in the order thrown, each once, if they make up whole games.

The columns are described at baseballsavant.mlb.com/csv-docs. A row gives the state before its
pitch, and `at_bat_number` counts both teams' turns at bat through the game.
"""

import numpy as np

from baseout.data.plays.cells import Cells
from baseout.data.plays.check import OFFICIAL_INNING
from baseout.data.plays.mlb import GAME_TYPES, NOBODY, InningState, event_of
from baseout.data.plays.raw import MOST_INNINGS, MOST_SCORE
from baseout.data.plays.rows import bits, ends, starts
from baseout.data.plays.schema import MISSING
from baseout.data.plays.selection import Selection
from baseout.data.plays.text_columns import lookup
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import BaseoutError, logger
from baseout.model.events import Event
from baseout.model.game_states import SIDE_NAMES

_RUNNERS = ("on_1b", "on_2b", "on_3b")
FIELDERS = tuple(f"fielder_{position}" for position in range(2, 10))
REQUIRED = (
    *("game_pk", "at_bat_number", "pitch_number", "inning", "inning_topbot", "outs_when_up"),
    *("home_score", "away_score", "batter", "pitcher", "events", *_RUNNERS),
)
OPTIONAL = (
    *("des", "description", "post_bat_score", "game_date", "game_type", "home_team", "away_team"),
    *("balls", "strikes", "stand", "p_throws", "player_name", *FIELDERS),
)
MEASURED = ("plate_x", "plate_z")

_MOST_ID = 2**31 - 1
_MOST_COUNTED = 999
# Whole games lack only intentional walks, pitch clock violations and plays before a first pitch.
_MOST_MISSING = 0.15
_CALLED_INNINGS = {5, 6, 8}  # in which an official game ends only if it is called


class Pitches:
    """Arrays by pitch. `runners` has the axes base, pitch, and `scores` the axes half, pitch.

    `score` is the batting team's. `event` is `RUNNING_PLAY` wherever the export gives none.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.game = cells.numbers("game_pk", 1, _MOST_ID)
        self.at_bat = cells.numbers("at_bat_number", 1, _MOST_COUNTED)
        self.inning = cells.numbers("inning", 1, MOST_INNINGS)
        self.half = cells.choices("inning_topbot", {"top": 0, "bot": 1, "bottom": 1})
        self.outs = cells.numbers("outs_when_up", 0, 2)
        self.runners = np.array([cells.numbers(name, 0, _MOST_ID, NOBODY) for name in _RUNNERS])
        self.bases = bits(self.runners != NOBODY)
        self.scores = np.array([cells.numbers(f"{s}_score", 0, MOST_SCORE) for s in SIDE_NAMES])
        self.score = np.where(self.half, self.scores[1], self.scores[0])
        self.batter = cells.numbers("batter", 1, _MOST_ID)
        self.pitcher = cells.numbers("pitcher", 1, _MOST_ID)
        self.event = lookup(cells["events"], event_of)
        self.game_type = cells.choices("game_type", GAME_TYPES, MISSING)

    def __len__(self) -> int:
        return len(self.game)

    def before_pitch(self, row: int) -> InningState:
        runners = tuple(self.runners[:, row].tolist())
        return InningState(self.outs.item(row), runners, self.score.item(row))

    def fault(self, row: int, cause: str) -> str:
        return (
            f"{self.cells.place(row)}: game {self.game[row]} {cause}. Whole games are needed, "
            "not a search that is filtered by player, team, pitch or situation, or cut short by "
            "Baseball Savant's row limit"
        )


def read_pitches(cells: Cells, selection: Selection) -> Pitches:
    game = cells.numbers("game_pk", 1, _MOST_ID)
    at_bat, pitch = (cells.numbers(f"{n}_number", 1, _MOST_COUNTED) for n in ("at_bat", "pitch"))
    key = (game.astype(np.int64) << 20) + (at_bat << 10) + pitch
    order: Ints = np.argsort(key, kind="stable")
    order = order[selection.wanted(game, cells.choices("game_type", GAME_TYPES, MISSING))[order]]
    order = _once(cells, order, key[order])
    pitches = Pitches(cells.take(order))
    if bad := selection.reject(_partial_games(pitches, pitch[order])):
        return Pitches(pitches.cells.take(~np.isin(pitches.game, bad)))
    return pitches


def _once(cells: Cells, order: Ints, key: Ints) -> Ints:
    """`order` without the pitches that overlapping exports repeat."""
    first = starts(key)
    if not len(repeats := np.flatnonzero(~first)):
        return order
    one, other = (Pitches(cells.take(order[rows])) for rows in (repeats - 1, repeats))
    differs = (_fingerprint(one) != _fingerprint(other)).any(axis=0)
    if differs.any():
        row = int(differs.argmax())
        raise BaseoutError(
            f"game {one.game[row]} has conflicting copies of a pitch: "
            f"{one.cells.place(row)} and {other.cells.place(row)}"
        )
    logger.warning("identical repeats of pitches count once: %d", len(repeats))
    return order[first]


def _fingerprint(pitches: Pitches) -> Ints:
    """Axes: field, pitch. Exports of different years name running plays differently."""
    event = pitches.event.clip(max=Event.STEAL)
    return np.vstack([pitches.inning, pitches.outs, pitches.bases, pitches.scores, event])


def _partial_games(pitches: Pitches, number: Ints) -> dict[int, str]:
    """The games that lack too many turns at bat, too many pitches, or their later innings."""
    first, up = starts(pitches.game), starts(pitches.game, pitches.at_bat)
    rows, last = np.flatnonzero(first), ends(first)

    def by_game(values: Ints | Bools) -> Ints:
        return np.add.reduceat(values.astype(int), rows)

    counts = {
        "turns at bat": (by_game(up), pitches.at_bat[last]),
        "pitches": (by_game(np.ones_like(up)), by_game(number * ends(up))),
    }
    found: dict[int, str] = {}
    for things, (present, played) in counts.items():
        for game in np.flatnonzero(present < (1 - _MOST_MISSING) * played).tolist():
            found.setdefault(game, f"has only {present[game]} of at least {played[game]} {things}")
    innings = set(pitches.inning[last].tolist())
    # Rain does not stop one game after another in the same inning.
    filtered = len(rows) > 2 and len(innings) == 1 and innings < _CALLED_INNINGS
    for game in np.flatnonzero((pitches.inning[last] < OFFICIAL_INNING) | filtered).tolist():
        found.setdefault(game, f"stops in inning {pitches.inning[last][game]}")
    return {int(pitches.game[rows[g]]): pitches.fault(rows[g], cause) for g, cause in found.items()}
