"""Plays from pitches. Nearly every play runs from one row's state to the next row's.

So two running plays between the same pitches are one, and a play that changes nothing is lost.
Older exports have no row for an automatic ball or strike, and the count shows where one was called.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from baseout.data.plays.cells import Cells
from baseout.data.plays.mlb import NOBODY, scored_event
from baseout.data.plays.raw import MOST_SCORE, RUNNER_COLUMNS, RawPlays, count, hands, tactics
from baseout.data.plays.rows import bits, ends, starts
from baseout.data.plays.schema import GAME_TYPE, MISSING, play_frame
from baseout.data.plays.selection import Selection
from baseout.data.plays.statcast.descriptions import batter_named, described_steals, names_batter
from baseout.data.plays.statcast.fielders import fielding_substitutes
from baseout.data.plays.statcast.gaps import GapFiller, InferredPlay, MissingPlays
from baseout.data.plays.statcast.pitches import Pitches, read_pitches
from baseout.data.plays.statcast.sequences import sequences
from baseout.data.plays.text_columns import contains, labels, lookup, text_column
from baseout.data.team_codes import meanings
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import logger
from baseout.model.events import Event
from baseout.model.game_states import SIDE_NAMES

# The fields of an inferred play. Its other columns come from its `row` of the pitches.
_FIELDS = (
    *("row", "outs", *RUNNER_COLUMNS, "score", "outs_after", "bases_after", "score_after"),
    *("event", "batter", "described"),
)
_ONE_OUT = ("field_out", "force_out", "strikeout", "sac_fly", "sac_bunt", "fielders_choice_out")
_OUTS = dict.fromkeys(_ONE_OUT, 1) | {"grounded_into_double_play": 2, "double_play": 2}
# Retrosheet's codes for the teams since pitches were first tracked, and the two All-Star teams.
_MAJOR_TEAMS = (
    "ANA ARI ATH ATL BAL BOS CHA CHN CIN CLE COL DET HOU KCA LAN MIA MIL MIN NYA NYN OAK PHI PIT "
    "SDN SEA SFN SLN TBA TEX TOR WAS AL NL"
)
_SHARED = "COL"  # by Colorado and Triple-A Columbus
_OTHER_LEVEL = "teams outside the major leagues"


def read_statcast(cells: Cells, selection: Selection) -> RawPlays:
    pitches = read_pitches(cells, selection)
    dates, names = pitches.cells.dates("game_date"), _batter_names(pitches)
    plain, unclear = _plain_plays(pitches)
    last_score = pitches.cells.numbers("post_bat_score", 0, MOST_SCORE, 0)
    gaps = GapFiller(pitches, last_score, dates)
    faults: dict[int, str] = {}
    openings = _inferred(pitches, _odd_openings(pitches), gaps.opening, faults)
    others = _inferred(pitches, unclear, gaps.following, faults)
    steps = pd.concat([openings, plain, others], ignore_index=True)
    steps = steps.assign(opening=steps.index < len(openings)).sort_values("row", kind="stable")
    steps = steps[~np.isin(pitches.game[steps["row"]], selection.reject(faults))]
    plays = _table(pitches, steps.set_index("row"), names, dates)
    if unknown := int((plays["event"] == "batter_play").sum()):
        logger.warning("plate appearances whose result the export lacks: %d", unknown)
    return RawPlays(plays, pitches.cells.place, whole=True)


def _plain_plays(pitches: Pitches) -> tuple[pd.DataFrame, Bools]:
    """The plays whose result is the next row's state, and the rows left for `GapFiller`."""
    game_ends = ends(starts(pitches.game))
    half_ends = game_ends | ends(starts(pitches.inning, pitches.half))
    at_bat_ends = half_ends | ends(starts(pitches.at_bat))
    bases, score = pitches.bases, pitches.score
    outs_after = np.where(half_ends, 3, np.roll(pitches.outs, -1))
    bases_after = np.roll(bases, -1) * ~half_ends
    score_after = np.where(pitches.half, *np.roll(pitches.scores, -1, axis=1)[::-1])

    batted = at_bat_ends & (pitches.event < Event.STEAL)
    skips = np.roll(pitches.at_bat, -1) > pitches.at_bat + 1
    unclear = game_ends | (at_bat_ends & (skips | ~batted))
    rows = np.flatnonzero(batted & ~half_ends)
    unclear[rows] |= _more_than_described(pitches, rows, score_after[rows] - score[rows])

    moved = (outs_after != pitches.outs) | (bases_after != bases) | (score_after != score)
    rows = np.flatnonzero(~unclear & (batted | moved))
    event = np.where(batted, pitches.event, Event.RUNNING_PLAY)
    fields = (pitches.outs, *pitches.runners, score, outs_after, bases_after, score_after)
    columns = [rows, *(field[rows] for field in (*fields, event, pitches.batter, batted))]
    return pd.DataFrame(dict(zip(_FIELDS, columns, strict=True)), dtype=np.int32), unclear


def _more_than_described(pitches: Pitches, rows: Ints, runs: Ints) -> Bools:
    """Whether the next batter's state shows an out, a run or an advance that goes unmentioned."""
    cells, event = pitches.cells.take(rows), pitches.event[rows]
    text, outs = cells["des"], lookup(cells["events"], lambda code: _OUTS.get(code, 0))
    more = pitches.outs[rows + 1] - pitches.outs[rows] != outs
    scored = np.flatnonzero(runs)
    scorers = pc.count_substring(text.take(scored).dictionary_decode(), " scores").to_numpy()
    more[scored] |= runs[scored] != scorers + (event[scored] == Event.HOME_RUN)
    more |= contains(text, "to 1st", event == Event.STRIKEOUT)
    for base, words, hit in ((1, "to 2nd", Event.DOUBLE), (2, "to 3rd", Event.TRIPLE)):
        before, after = pitches.runners[base, rows], pitches.runners[base, rows + 1]
        arrived = (after != NOBODY) & (after != before) & (event != hit)
        more |= arrived & ~contains(text, words, arrived)
    return np.asarray(more)


def _odd_openings(pitches: Pitches) -> Bools:
    """The first pitches of half-innings that have a runner, an out or a run already."""
    game_starts = starts(pitches.game)
    earlier = np.where(pitches.half, *np.roll(pitches.scores, 1, axis=1)[::-1]) * ~game_starts
    odd = (pitches.outs > 0) | (pitches.bases > 0) | (pitches.score != earlier)
    return np.asarray(odd & starts(pitches.game, pitches.inning, pitches.half))


def _inferred(
    pitches: Pitches,
    rows: Bools,
    steps_at: Callable[[int], list[InferredPlay]],
    faults: dict[int, str],
) -> pd.DataFrame:
    """The plays at some rows. Where they cannot be worked out, the game is added to `faults`."""
    records = []
    for row in np.flatnonzero(rows).tolist():
        try:
            records += [_record(row, step) for step in steps_at(row)]
        except MissingPlays:
            cause = f"lacks plays around at-bat {pitches.at_bat[row]}"
            faults.setdefault(int(pitches.game[row]), pitches.fault(row, cause))
    return pd.DataFrame(records, columns=_FIELDS, dtype=np.int32)


def _record(row: int, step: InferredPlay) -> tuple[int, ...]:
    (outs, runners, score), after = step.before, step.after.state
    return (row, outs, *runners, score, *after, step.event, step.batter, step.described)


def _table(
    pitches: Pitches, steps: pd.DataFrame, names: dict[int, str], dates: np.ndarray
) -> pd.DataFrame:
    rows, step = steps.index.to_numpy(), {name: steps[name].to_numpy() for name in steps.columns}
    cells, half = pitches.cells.take(rows), pitches.half[rows]
    same_batter = step["batter"] == pitches.batter[rows]
    runners = np.array([step[name] for name in RUNNER_COLUMNS])
    batter, pitcher = _id_column(step["batter"]), _id_column(pitches.pitcher[rows])
    pitcher_names, scoring = _pitcher_names(pitches), _scoring(cells, step)
    of_batter = count(cells["balls"], cells["strikes"]) | {"batter_hand": hands(cells["stand"])}
    columns = {
        "game": labels(_id_column(pitches.game[rows])),
        "inning": pitches.inning[rows],
        "half": half,
        "outs": step["outs"],
        "bases": bits(runners != NOBODY),
        "away_score": np.where(half, pitches.scores[0, rows], step["score"]),
        "home_score": np.where(half, step["score"], pitches.scores[1, rows]),
        "batter": labels(batter),
        "pitcher": labels(pitcher),
        "outs_after": step["outs_after"],
        "bases_after": step["bases_after"],
        "runs": step["score_after"] - step["score"],
        "date": dates[rows],
        "away_team": cells.labels("away_team"),
        "home_team": cells.labels("home_team"),
        **{name: np.where(same_batter, known, MISSING) for name, known in of_batter.items()},
        "game_type": pitches.game_type[rows],
        "home_bats_first": False,
        "level": _level(cells, pitches.game_type[rows]),
        "batter_name": labels(batter, lambda player: names.get(int(player or 0), "")),
        "pitcher_name": labels(pitcher, lambda player: pitcher_names.get(int(player), "")),
        "pitcher_hand": hands(cells["p_throws"]),
        **{name: labels(_id_column(step[name])) for name in RUNNER_COLUMNS},
        "source_id": labels(_id_column(pitches.at_bat[rows] * same_batter)),
        **scoring,
        "pitches": sequences(pitches, dates, steps, scoring["event"]),
        "substitutes": fielding_substitutes(pitches, rows),
    }
    return play_frame(columns, rows)


def _level(cells: Cells, game_type: Ints) -> pd.Categorical:
    """An export does not name its level, but the teams show whether it is the major leagues.

    A club that is new, or has moved, is known by meeting a major-league one in a game that counts.
    """
    away, home = (cells[f"{side}_team"] for side in SIDE_NAMES)
    counts, new = game_type != GAME_TYPE.categories.get_loc("exhibition"), set()
    for own, other in ((away, home), (home, away)):
        met = counts & lookup(other, lambda t: _is_major(t) and t not in ("", _SHARED), bool)
        new |= set(labels(own.filter(met)).categories)
    major = [lookup(side, lambda t: t in new or _is_major(t), bool) for side in (away, home)]
    return labels(text_column(np.all(major, axis=0).astype(int), [_OTHER_LEVEL, ""]))


def _is_major(team: str) -> bool:
    return not team or any(code in _MAJOR_TEAMS.split() for code in meanings(team.upper()))


def _scoring(cells: Cells, step: dict[str, Ints]) -> dict[str, np.ndarray]:
    """The event and the tactic, with the steals and sacrifices that the description adds."""
    text, event, described = cells["des"], step["event"].copy(), step["described"] > 0
    outs_made = step["outs_after"] - step["outs"]
    sacrifice = described & lookup(cells["events"], lambda code: code[:4].lower() == "sac_", bool)
    doubtful = sacrifice | np.isin(event, (Event.ERROR, Event.BATTER_PLAY))
    for row in np.flatnonzero(doubtful).tolist():
        description = cells.text("des", row) if described[row] else ""
        event[row] = scored_event(cells.text("events", row).lower(), description, outs_made[row])
    steals = np.zeros((2, len(event)), np.int8)
    for row in np.flatnonzero(contains(text, "steal", described)).tolist():
        steals[:, row] = described_steals(cells.text("des", row))
    bunt = contains(text, " bunt", contains(text, "bunt", described))  # a space is slow to seek
    bunt |= contains(cells["description"], "bunt", event == Event.STRIKEOUT)
    steal = steals.any(axis=0) | np.isin(event, (Event.STEAL, Event.CAUGHT_STEALING))
    return {
        "event": event,
        "tactic": tactics(event, bunt, steal),
        "stole": steals[0],
        "caught": steals[1],
        "sacrifice": sacrifice,
    }


def _id_column(ids: Ints) -> pa.DictionaryArray:
    rows, distinct = pd.factorize(ids)
    return text_column(rows, [str(player) if player > 0 else "" for player in distinct.tolist()])


def _batter_names(pitches: Pitches) -> dict[int, str]:
    """From the description of each batter's last plate appearance."""
    rows = np.flatnonzero(names_batter(pitches.event))
    last = _last_rows(pitches.batter, rows)
    return {batter: batter_named(pitches.cells.text("des", row)) for batter, row in last.items()}


def _last_rows(players: Ints, rows: Ints) -> dict[int, int]:
    """The last of these rows for each player."""
    rows = rows[~pd.Index(players[rows]).duplicated(keep="last")]
    return dict(zip(players[rows].tolist(), rows.tolist(), strict=True))


def _pitcher_names(pitches: Pitches) -> dict[int, str]:
    """`player_name` is the pitcher's only in games where it does not change with the batter."""
    names = labels(pitches.cells["player_name"])
    stays = starts(pitches.batter) & ~starts(pitches.pitcher)
    batters = np.isin(pitches.game, pitches.game[stays & starts(names.codes)])
    rows = np.flatnonzero(~batters & starts(pitches.pitcher) & pd.notna(names))
    return {
        player: " ".join(reversed(pitches.cells.text("player_name", row).split(", ", 1)))
        for player, row in _last_rows(pitches.pitcher, rows).items()
    }
