"""MLB's codes, which Statcast and the Stats API share, and the state of play with its runners."""

import re
from functools import lru_cache
from typing import NamedTuple

from baseout.data.plays.selection import EXHIBITION, POSTSEASON, REGULAR
from baseout.model.events import Event

GAME_TYPES = {
    "r": REGULAR,
    **dict.fromkeys("fdlwcp", POSTSEASON),  # wild card to World Series, and the minors' playoffs
    **dict.fromkeys("seain", EXHIBITION),  # spring, exhibition, All-Star, intrasquad, other
}

_CODES = {
    Event.STRIKEOUT: "strikeout strike_out strikeout_double_play strikeout_triple_play",
    Event.WALK: "walk",
    Event.INTENTIONAL_WALK: "intent_walk",
    Event.HIT_BATTER: "hit_by_pitch",
    Event.INTERFERENCE: "catcher_interf",
    Event.SINGLE: "single",
    Event.DOUBLE: "double",
    Event.TRIPLE: "triple",
    Event.HOME_RUN: "home_run",
    Event.ERROR: "field_error",
    Event.FIELDERS_CHOICE: "fielders_choice fielders_choice_out",
    Event.OUT_IN_PLAY: "field_out force_out double_play triple_play grounded_into_double_play "
    "grounded_into_triple_play sac_fly sac_bunt sac_fly_double_play sac_bunt_double_play "
    "batter_interference",
    Event.BATTER_PLAY: "fan_interference os_ruling_pending_primary",
    Event.STEAL: "stolen_base",
    Event.CAUGHT_STEALING: "caught_stealing cs_double_play",
    Event.PICKOFF: "pickoff pickoff_error pickoff_caught_stealing",
    Event.WILD_PITCH: "wild_pitch",
    Event.PASSED_BALL: "passed_ball",
    Event.BALK: "balk forced_balk",
    Event.INDIFFERENCE: "defensive_indiff",
    Event.OTHER_ADVANCE: "other_advance other_out runner_double_play error",
}
_EVENTS = {code: event for event, codes in _CODES.items() for code in codes.split()}
_RESULTS = {
    " singles": Event.SINGLE,
    " doubles": Event.DOUBLE,
    " triples": Event.TRIPLE,
    " homers": Event.HOME_RUN,
    " reaches on fan interference": Event.INTERFERENCE,
}
_BASE_SUFFIX = re.compile(r"_([123]b|home)$")
_MUFFED = re.compile(r"missed catch error by .*, assist to")

NOBODY, UNNAMED = 0, -1  # the ids of an empty base and of an unknown player
HOME_PLATE, OUT = 4, 5  # where a runner can end up, besides the bases from 1 to 3


@lru_cache(maxsize=2**10)
def event_of(code: str) -> Event:
    """The event of one of MLB's codes. A blank or unknown code gives `RUNNING_PLAY`."""
    return _EVENTS.get(_BASE_SUFFIX.sub("", code.lower()), Event.RUNNING_PLAY)


def scored_event(code: str, description: str, outs_made: int) -> Event:
    """A plate appearance's event as Retrosheet counts it, which the code alone may not tell.

    A sacrifice has one code whatever came of it. A muffed throw that earns an assist is listed
    with the outs in play. Where the code gives no result, the description may.
    """
    event, text = event_of(code), description.lower()
    if code.startswith("sac_") and not outs_made:
        event = Event.ERROR if "error" in text and "choice" not in text else Event.FIELDERS_CHOICE
    if event == Event.ERROR and _MUFFED.search(text):
        return Event.OUT_IN_PLAY
    if event < Event.BATTER_PLAY:
        return event
    unknown = Event.OUT_IN_PLAY if outs_made else Event.BATTER_PLAY
    return next((result for words, result in _RESULTS.items() if words in text), unknown)


class InningState(NamedTuple):
    """The outs, the ids of the runners on first, second and third, and the batting team's runs."""

    outs: int
    runners: tuple[int, ...]
    score: int

    @property
    def bases(self) -> int:
        first, second, third = self.runners
        return bool(first) + 2 * bool(second) + 4 * bool(third)

    @property
    def state(self) -> tuple[int, int, int]:
        """The outs, bases and runs, without the runners' ids, which a pinch runner changes."""
        return self.outs, self.bases, self.score

    @property
    def batted(self) -> int:
        """Outs + runners + runs, which rises by one with each batter of a half-inning."""
        return self.outs + self.bases.bit_count() + self.score

    def after(self, ends: dict[int, int], batter: int = UNNAMED) -> "InningState":
        """The state after a play. `ends` maps a base (0 for the batter) to its runner's end.

        A runner who is not in `ends` stays, unless he is forced on.
        """
        runners, outs, score, taken = [NOBODY] * 3, self.outs, self.score, 0
        for base, player in enumerate((batter if 0 in ends else NOBODY, *self.runners)):
            if not player:
                continue
            end = ends.get(base, max(base, taken + 1))
            if end < HOME_PLATE:
                runners[end - 1], taken = player, end
            outs, score = outs + (end == OUT), score + (end == HOME_PLATE)
        return InningState(outs, tuple(runners), score) if outs < 3 else third_out(score)


def third_out(score: int) -> InningState:
    return InningState(3, (NOBODY,) * 3, score)
