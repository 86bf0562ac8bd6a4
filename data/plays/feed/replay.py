"""Replays a feed's at-bats into the rows of the play table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from baseout.data.plays.cells import Cells
from baseout.data.plays.feed.game import (
    LINEUPS,
    game_columns,
    id_text,
    missing_plays,
    posted_lineups,
    reserves,
)
from baseout.data.plays.feed.moves import FeedPlay, Json, code_of, plays_of, scoring
from baseout.data.plays.feed.sequences import is_call, leaves_it_going, pitch_columns
from baseout.data.plays.mlb import NOBODY, InningState, third_out
from baseout.data.plays.substitutes import (
    FIELDER,
    HITTER,
    PITCHER,
    RUNNER,
    Substitute,
    entries_text,
)
from baseout.data.plays.text_columns import cleaned, text_column
from baseout.model.errors import BaseoutError
from baseout.model.events import EVENTS, Event
from baseout.model.game_states import SIDE_NAMES
from baseout.model.states import BASES, HALVES

_LEFT_ON = ("postOnFirst", "postOnSecond", "postOnThird")
_PINCH_RUNNER = "12"
_SUBSTITUTIONS = ("pitching_substitution", "offensive_substitution", "defensive_substitution")


def read_feed(name: str, feed: Json) -> tuple[Cells, Json, list[Json]]:
    """The plays so far, as the cells of a play table, and the columns that describe the game.

    Those of an unfinished game have its `LINEUPS` too. Last comes the plate appearance that is
    under way, if any, as a play that changes nothing.
    """
    rows: list[Json] = []
    under_way: list[Json] = []
    where = name
    try:
        game, replay = game_columns(feed), _FeedReplay(feed)
        for number, at_bat in enumerate(feed["liveData"]["plays"].get("allPlays", []), 1):
            where = f"{name}, at-bat {number}"
            rows += [{**game, **play, "source_id": number} for play in replay.plays(at_bat)]
            waiting = () if game["game_over"] else replay.under_way(at_bat)
            under_way = [{**game, **play, "source_id": number} for play in waiting]
        where = name
        for row in rows[:1]:
            row["reserves"] = entries_text(reserves(feed))
        fault = missing_plays(feed, game, rows)
        game |= {} if game["game_over"] else {LINEUPS: posted_lineups(feed)}
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{error} is missing or wrong" if isinstance(error, KeyError) else error
        raise BaseoutError(f"{where}: not a valid game feed: {cause}") from error
    if fault:
        raise BaseoutError(f"{name}: game {game['game']} {fault}")
    for row in rows[:-1]:
        row["game_over"] = False
    return cells_of(name, rows), game, under_way


def cells_of(name: str, rows: list[Json]) -> Cells:
    at_bats, columns = np.array([row["source_id"] for row in rows], int), {}
    for column in rows[0] if rows else ():
        texts: dict[str, int] = {}
        codes = [texts.setdefault(str(row[column]), len(texts)) for row in rows]
        columns[column] = text_column(np.array(codes), list(map(cleaned, texts)))
    return replace(Cells.of(name, columns, at_bats), unit="at-bat")


class _FeedReplay:
    """The state of the game, carried from one at-bat to the next."""

    def __init__(self, feed: Json) -> None:
        self.players: Json = feed["gameData"].get("players", {})
        self.half: tuple[int, int] | None = None
        self.now = third_out(0)
        self.scores = [0, 0]
        self.pitchers: dict[int, int] = {}  # by the half in which they pitch
        self.entered: list[Substitute] = []  # since the last play

    def plays(self, at_bat: Json) -> Iterator[Json]:
        half = HALVES.index(at_bat["about"]["halfInning"])
        if self.half != (at_bat["about"]["inning"], half):
            self.half = at_bat["about"]["inning"], half
            self.now = InningState(0, (NOBODY,) * 3, self.scores[half])
        events, plays = at_bat.get("playEvents", []), plays_of(at_bat)
        if not any(code_of(event) == "pitching_substitution" for event in events):
            self.pitchers[half] = at_bat["matchup"]["pitcher"]["id"]
        done = 0
        for play in plays:
            for event in events[done : (done := play.cause["index"] + 1)]:
                self._substitute(event, half)
            before, self.now = self.now, self._after(play, at_bat, play is plays[-1])
            self.scores[half] = self.now.score
            yield self._row(play, at_bat, before, half)
            self.entered = []
        for event in events[done:]:
            self._substitute(event, half)

    def under_way(self, at_bat: Json) -> Iterator[Json]:
        """After `plays`, a row for an at-bat that has had a pitch and has no result yet."""
        events = list(takewhile(leaves_it_going, at_bat.get("playEvents", [])))
        over = at_bat["about"].get("isComplete") or any(play.batted for play in plays_of(at_bat))
        if any(map(is_call, events)) and not over and self.now.outs < 3:
            waiting = {**at_bat, "playEvents": [*events, {"type": "no_pitch"}]}
            half = HALVES.index(at_bat["about"]["halfInning"])
            row = self._row(FeedPlay({"index": len(events)}), waiting, self.now, half)
            yield row | {"event": EVENTS[Event.RUNNING_PLAY]}

    def _substitute(self, event: Json, half: int) -> None:
        if not ((code := code_of(event)) or "position" in event):  # as on nearly every pitch
            return
        runners = list(self.now.runners)
        if code in _SUBSTITUTIONS and "player" in event:
            self.entered.append(_substitute(event, half))
        if code == "pitching_substitution":
            self.pitchers[half] = event["player"]["id"]
        elif code == "runner_placed":
            runners[event.get("base", 2) - 1] = event["player"]["id"]
        elif _runs(event):
            leaves = event.get("replacedPlayer", {}).get("id")
            runners = [event["player"]["id"] if player == leaves else player for player in runners]
        self.now = self.now._replace(runners=tuple(runners))

    def _after(self, play: FeedPlay, at_bat: Json, is_last: bool) -> InningState:
        """The state after a play. After an at-bat's last, the feed's stated outs and runs win."""
        matchup = at_bat["matchup"]
        after = self.now.after(play.ends, matchup["batter"]["id"])
        if not (is_last and at_bat["about"].get("isComplete")):
            return after
        side = SIDE_NAMES[HALVES.index(at_bat["about"]["halfInning"])]
        outs, score = at_bat["count"]["outs"], at_bat["result"].get(f"{side}Score", after.score)
        if outs >= 3:
            return third_out(score)
        stated = InningState(
            outs, tuple(matchup.get(k, {}).get("id", NOBODY) for k in _LEFT_ON), score
        )
        return stated if stated.batted == after.batted else stated._replace(runners=after.runners)

    def _row(self, play: FeedPlay, at_bat: Json, before: InningState, half: int) -> Json:
        matchup, after = at_bat["matchup"], self.now
        pitcher = self.pitchers.get(half, matchup["pitcher"]["id"])
        faced = pitcher == matchup["pitcher"]["id"]
        person = matchup["pitcher"]
        person = person if faced else self.players.get(f"ID{id_text(pitcher)}", person)
        events = at_bat.get("playEvents", [])
        count = _count_before(events[: play.cause["index"] + 1])
        return {
            "inning": at_bat["about"]["inning"],
            "half": HALVES[half],
            "outs": before.outs,
            "bases": BASES[before.bases],
            f"{SIDE_NAMES[half]}_score": before.score,
            f"{SIDE_NAMES[1 - half]}_score": self.scores[1 - half],
            "batter": matchup["batter"]["id"],
            "pitcher": pitcher,
            "outs_after": after.outs,
            "bases_after": BASES[after.bases],
            "runs": after.score - before.score,
            "balls": min(count["balls"], 3),
            "strikes": min(count["strikes"], 2),
            "batter_name": matchup["batter"].get("fullName"),
            "pitcher_name": person.get("fullName"),
            "batter_hand": _hand(matchup.get("batSide")),
            "pitcher_hand": _hand(matchup.get("pitchHand")) if faced else None,
            **{f"runner_{base}": player or None for base, player in enumerate(before.runners, 1)},
            **scoring(play, at_bat, after.outs - before.outs),
            **pitch_columns(at_bat, len(events) if play.batted else play.cause["index"] + 1),
            "substitutes": entries_text(self.entered),
            "reserves": "",
        }


def _substitute(event: Json, half: int) -> Substitute:
    """Slot 3's first substitute has the `battingOrder` 301."""
    code, order = code_of(event), id_text(event.get("battingOrder"))
    side, role = 1 - half, PITCHER if code == "pitching_substitution" else FIELDER
    if code == "offensive_substitution":
        side, role = half, RUNNER if _runs(event) else HITTER
    return Substitute(side, role, int(order or 0) // 100, id_text(event["player"]["id"]))


def _runs(event: Json) -> bool:
    return bool(event.get("position", {}).get("code") == _PINCH_RUNNER)


def _count_before(events: list[Json]) -> Json:
    """The count before the last pitch or throw. Each event records the count after itself."""
    counts = [event.get("count", {}) for event in events if event.get("type") != "action"]
    given = (count for count in reversed(counts[:-1]) if "balls" in count)  # a throw may have none
    return next(given, {"balls": 0, "strikes": 0})


def _hand(side: Json | None) -> str | None:
    return side["code"] if side and side.get("code") in ("R", "L") else None
