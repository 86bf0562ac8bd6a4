"""What the text of one play says, whatever the situation.

A play is `basic/modifier/modifier.advance;advance`, as in `S8/L.2-H;1X3(85)`. The basic part gives
the event and implies where the batter, and sometimes a runner, ends up. An advance says where one
runner ends up, and overrides what was implied. A runner who is not mentioned stays where he is.
The notation is described at https://www.retrosheet.org/eventfile.htm.

Old scorers' slips are read where they have one meaning: in `CS2(25).1-2`, with no error, the runner
is out.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from baseout.model.events import Event

# Where a runner ends up: one of these, or a base from 1 to 3.
STAYS, SCORES, OUT = 0, 4, 5
BATTER = 0

_FROM = {"B": BATTER, "1": 1, "2": 2, "3": 3}
_TO = {"1": 1, "2": 2, "3": 3, "H": SCORES}

# Some old files close a bad throw twice, as in `PO1(E1)/TH)`.
_NOTES = r"(?:\([^()]*\)|/TH[123H]?\))*"
# Marks for a doubtful or an outstanding play carry no information about its result.
_REMARKS = re.compile(r"[#!?\s]")
_PARTS = re.compile(r"((?:[^/.()]++|\([^()]*+\)(?:/TH[123H]?\))?)*+)(/[^.]*+)?(?:\.(.*))?")
_ADVANCE = re.compile(r"([B123])([-X])([123H])((?:\([^()]*\)|/\w*)*)")
_RUNNING = re.compile(rf"(SB|CS|POCS|PO)([123H])({_NOTES})")
_FIELDED = re.compile(r"((?:\d+\([B123]\))*)(\d*)(E\d*)?")
_THROW = re.compile(r"(?<=\d)-(?=\d)")  # as a scorebook has it, in `5-3`
_FORCED = re.compile(r"\((.)\)")
_JOINT = re.compile(r"[;+]")
_ERROR = re.compile(r"\(\d*E\d*[/)]")
_PUTOUT = re.compile(r"\(\d[^E()/]*[/)]")
_MODIFIERS = re.compile(r"[A-Z0-9/()+-]*")
_BUNT = re.compile(r"/(?:SH|B(?:[GPLF](?:[DT]P)?)?)(?![A-Z])")
_SACRIFICE = re.compile(r"/S[HF](?![A-Z])")

# A code, which fielders' numbers may follow, with its event and where it puts the batter.
_CODES = {
    "K": (Event.STRIKEOUT, OUT),
    "W": (Event.WALK, 1),
    "I": (Event.INTENTIONAL_WALK, 1),
    "IW": (Event.INTENTIONAL_WALK, 1),
    "HP": (Event.HIT_BATTER, 1),
    "C": (Event.INTERFERENCE, 1),
    "S": (Event.SINGLE, 1),
    "D": (Event.DOUBLE, 2),
    "DGR": (Event.DOUBLE, 2),
    "T": (Event.TRIPLE, 3),
    "H": (Event.HOME_RUN, SCORES),
    "HR": (Event.HOME_RUN, SCORES),
    "FC": (Event.FIELDERS_CHOICE, 1),
    "WP": (Event.WILD_PITCH, STAYS),
    "PB": (Event.PASSED_BALL, STAYS),
    "BK": (Event.BALK, STAYS),
    "DI": (Event.INDIFFERENCE, STAYS),
    "OA": (Event.OTHER_ADVANCE, STAYS),
    "FLE": (Event.FOUL_ERROR, STAYS),
}
_DROPPED_STRIKE = re.compile(r"K\d*E\d*")


class UnreadablePlay(ValueError):
    """A play's text breaks the grammar."""


class ParsedPlay(NamedTuple):
    """The meaning of a play. `stole` and `caught` are the runners' bases before it, as bits."""

    event: int
    batter_to: int
    first_to: int
    second_to: int
    third_to: int
    stole: int
    caught: int
    team_unearned: int
    bunt: bool
    sacrifice: bool


class _BasicPlay(NamedTuple):
    event: int
    moves: dict[int, int]
    stole: int = 0
    caught: int = 0


def play_reader() -> Callable[[str], ParsedPlay]:
    """A function from a play's text to its meaning, which interprets each distinct part once."""
    basic, modifiers, advance = cache(_basic), cache(_modifiers), cache(_advance)

    @cache
    def result(basic_text: str, advances: str | None) -> tuple[int, ...]:
        event, implied, stole, caught = basic(basic_text)
        ends = [STAYS] * 4
        for runner, end in implied.items():
            ends[runner] = end
        unearned = basic_text.count("(TUR)")
        if advances:
            stated = [advance(text) for text in advances.split(";") if text]
            if len(dict(stated)) < len(set(stated)):
                raise UnreadablePlay("it sends one runner to two places")
            if ends[BATTER] == STAYS and BATTER in dict(stated):
                raise UnreadablePlay("it moves the batter, who has not finished batting")
            for runner, end in stated:
                if not _is_attempt_only(runner, end, caught, basic_text + advances):
                    ends[runner] = end
            unearned += advances.count("(TUR)")
        return (int(event), *ends, stole, caught, unearned)

    def read(text: str) -> ParsedPlay:
        parts = _PARTS.fullmatch(_REMARKS.sub("", text).upper())
        if parts is None:
            raise UnreadablePlay("its parentheses do not match")
        return ParsedPlay._make(result(parts[1], parts[3]) + modifiers(parts[2] or ""))

    return read


def _basic(text: str) -> _BasicPlay:
    """One event, or several joined as in `K+SB2` and `SB3;SB2`. The first names the play."""
    first, *others = _JOINT.split(text.rstrip("+-"))
    event, moves, stole, caught = _event(first)
    for other in others:
        more = _event(other)
        if more.event == Event.ERROR:  # as in `K+E2`: its advances are always stated
            continue
        if more.event < Event.STEAL:
            raise UnreadablePlay(f"{other} cannot follow {first}")
        moves, stole, caught = moves | more.moves, stole | more.stole, caught | more.caught
    return _BasicPlay(event, moves, stole, caught)


def _event(text: str) -> _BasicPlay:
    if code := _CODES.get(text.rstrip("0123456789")):
        return _BasicPlay(code[0], {} if code[1] == STAYS else {BATTER: code[1]})
    if text and (fielded := _FIELDED.fullmatch(_THROW.sub("", text))):
        return _fielded(*fielded.groups())
    if running := _RUNNING.fullmatch(text):
        return _running(running[1], _TO[running[2]], running[3])
    if _DROPPED_STRIKE.fullmatch(text):
        return _BasicPlay(Event.STRIKEOUT, {BATTER: 1})
    raise UnreadablePlay(f"{text or 'nothing'} is not an event")


def _fielded(forces: str, fielders: str, error: str | None) -> _BasicPlay:
    """`63`, `64(1)`, `64(1)3` or `6E3`: a last fielder with no runner named retires the batter."""
    moves = {BATTER: OUT if fielders and not error else 1}
    moves |= {_FROM[runner]: OUT for runner in _FORCED.findall(forces)}
    # A muffed throw still earns the assist, and the standard tables list it with the outs.
    return _BasicPlay(
        Event.ERROR if error and not (forces or fielders) else Event.OUT_IN_PLAY, moves
    )


def _running(code: str, base: int, notes: str) -> _BasicPlay:
    """A pickoff names the runner's base. The others name the base that he tries for."""
    if code == "PO" and base != SCORES:
        return _BasicPlay(Event.PICKOFF, {base: base if _saved_by_error(notes) else OUT})
    if code == "PO" or base == 1:
        raise UnreadablePlay(f"{code} cannot happen at that base")
    runner = base - 1
    bit = 1 << runner - 1
    if code == "SB":
        return _BasicPlay(Event.STEAL, {runner: base}, stole=bit)
    event = Event.CAUGHT_STEALING if code == "CS" else Event.PICKOFF
    return _BasicPlay(event, {runner: base if _saved_by_error(notes) else OUT}, caught=bit)


def _advance(text: str) -> tuple[int, int]:
    """Who moves, and where he ends up."""
    advance = _ADVANCE.fullmatch(text)
    if advance is None:
        raise UnreadablePlay(f"{text or 'nothing'} is not an advance")
    runner, mark, base, notes = advance.groups()
    return _FROM[runner], _TO[base] if mark == "-" or _saved_by_error(notes) else OUT


def _is_attempt_only(runner: int, end: int, caught: int, text: str) -> bool:
    """In `CS2(25).1-2` the runner is out all the same, as it takes an error to save him."""
    return bool(caught << 1 >> runner & 1) and end == runner + 1 and "E" not in text


def _saved_by_error(notes: str) -> bool:
    """`(2E4)` undoes an out. In `(E9)(95)` the runner moves on the error and is then put out."""
    return bool(_ERROR.search(notes)) and not _PUTOUT.search(notes)


def _modifiers(text: str) -> tuple[bool, bool]:
    """Whether the play is a bunt and whether it is a sacrifice. No modifier moves a runner."""
    if not _MODIFIERS.fullmatch(text):
        raise UnreadablePlay(f"{text} is not a list of modifiers")
    return bool(_BUNT.search(text)), bool(_SACRIFICE.search(text))
