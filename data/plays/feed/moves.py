"""The plays within one at-bat.

An at-bat has its `playEvents` (pitches, throws and other actions) and its `runners`: every movement
of the batter or a runner, tied to one of those events by `playIndex`.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from baseout.data.plays.mlb import HOME_PLATE, OUT, event_of, scored_event
from baseout.data.plays.raw import tactics
from baseout.model.events import EVENTS, TACTICS, Event
from baseout.model.states import BASES

Json = dict[str, Any]

_ENDS = {"1B": 1, "2B": 2, "3B": 3, "4B": HOME_PLATE, "score": HOME_PLATE}
_ARRIVALS = ("runner_placed", "offensive_substitution")


@dataclass
class FeedPlay:
    """The movements that make one play, and the event that starts it."""

    cause: Json
    moves: list[Json] = field(default_factory=list)

    @property
    def batted(self) -> bool:
        return any(map(_from_the_plate, self.moves))

    @property
    def ends(self) -> dict[int, int]:
        """Each runner's last base by his first (0 for the batter). A feed may list stages."""
        stages: dict[int, list[Json]] = {}
        for move in filter(_moves, self.moves):
            stages.setdefault(move["details"]["runner"]["id"], []).append(move["movement"])
        return {
            min(_ENDS.get(stage["start"], 0) for stage in own): max(map(_end, own))
            for own in stages.values()
        }


def plays_of(at_bat: Json) -> list[FeedPlay]:
    """Groups movements into plays. Those on one pitch or throw, as in a double steal, are one."""
    events = at_bat.get("playEvents") or [{}]
    by_event: dict[int, list[Json]] = {}
    for move in _movements(at_bat):
        by_event.setdefault(_play_index(move, len(events)), []).append(move)
    plays: list[FeedPlay] = []
    fresh = True
    for index, event in enumerate(events):
        own = by_event.get(index, [])
        fresh |= event.get("type") != "action" or event_of(code_of(event)) == Event.BALK
        if not (own or _is_foul_error(event)):
            continue
        if not plays or (not plays[-1].batted and (fresh or any(map(_from_the_plate, own)))):
            plays.append(FeedPlay({**event, "index": index}))
        plays[-1].moves += own
        fresh = False
    return [play for play in plays if _is_foul_error(play.cause) or any(map(_moves, play.moves))]


def _movements(at_bat: Json) -> list[Json]:
    """The movements other than substitutions. Adds the batter's, which a third out may omit."""
    moves = [m for m in at_bat.get("runners", []) if m["details"].get("eventType") not in _ARRIVALS]
    batted = event_of(at_bat["result"].get("eventType", "")) < Event.STEAL
    if batted and at_bat["about"].get("isComplete") and not any(map(_from_the_plate, moves)):
        batter = {"runner": at_bat["matchup"]["batter"]}
        moves.append({"movement": {"start": None, "end": "1B"}, "details": batter})
    return moves


def scoring(play: FeedPlay, at_bat: Json, outs_made: int) -> Json:
    """The event and the tactic, with the steals and sacrifices."""
    result = at_bat["result"] if play.batted else {}
    code, text = result.get("eventType", ""), result.get("description", "")
    event = scored_event(code, text, outs_made) if play.batted else _running_event(play)
    stole, caught = (_runners_with(play, word) for word in ("stolen_base", "caught_stealing"))
    pitch = play.cause.get("details", {}).get("description", "")
    bunt = " bunt" in text or "Bunt" in pitch
    return {
        "event": EVENTS[event],
        "tactic": _tactic(event, bunt, stole + caught > 0),
        "stole": BASES[stole],
        "caught": BASES[caught],
        "sacrifice": code.startswith("sac_"),
    }


@cache
def _tactic(event: Event, bunt: bool, steal: bool) -> str:
    (tactic,) = tactics(np.array([event]), np.array([bunt]), np.array([steal]))
    return str(TACTICS[tactic])


def _running_event(play: FeedPlay) -> Event:
    """The first reason given names the play: a steal with a throwing error is a steal."""
    if not play.moves:
        return Event.FOUL_ERROR
    codes = [code_of(play.cause), *(move["details"].get("eventType") or "" for move in play.moves)]
    named = [e for e in map(event_of, codes) if Event.STEAL <= e < Event.OTHER_ADVANCE]
    if Event.CAUGHT_STEALING in named:  # the other runner of a failed double steal has not stolen
        return Event.CAUGHT_STEALING
    return next(iter(named), Event.OTHER_ADVANCE)


def _runners_with(play: FeedPlay, reason: str) -> int:
    """Where the runners stood, as bits, whose move has this reason."""
    starts = {
        _ENDS[move["movement"]["start"]]
        for move in play.moves
        if move["movement"]["start"] and reason in (move["details"].get("movementReason") or "")
    }
    return sum(1 << base - 1 for base in starts)


def code_of(event: Json) -> str:
    return str(event.get("details", {}).get("eventType") or "")


def _play_index(move: Json, events: int) -> int:
    index = move["details"].get("playIndex", -1)
    return index if 0 <= index < events else events - 1


def _moves(move: Json) -> bool:
    movement = move["movement"]
    return bool(movement.get("isOut") or movement["end"] not in (None, movement["start"]))


def _from_the_plate(move: Json) -> bool:
    return move["movement"]["start"] is None and _moves(move)


def _is_foul_error(event: Json) -> bool:
    return code_of(event) == "error" and "foul" in event["details"].get("description", "").lower()


def _end(movement: Json) -> int:
    return OUT if movement.get("isOut") else _ENDS[movement["end"]]
