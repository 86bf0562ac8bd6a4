"""The size of an exact solution: what it makes cheaper, and the limit that is checked first."""

import math

from baseout.model.arrays import Ints
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.teams import SLOTS

MOST_GIGABYTES = 2
_BYTES_EACH = 8
# Where valuing the nodes that can be reached gets cheaper than valuing all slots, as measured.
_MOST_SLOT_PAIRS = 900
_MOST_INNINGS_BY_NODES = 15


def has_long_lineups(spec: GameSpec) -> bool:
    return spec.sides[0].slots * spec.sides[1].slots > _MOST_SLOT_PAIRS


def is_near_the_end(spec: GameSpec, innings: Ints) -> bool:
    """Whether few enough innings are left from these that long lineups reach few of their slots."""
    last = max(spec.schedule.innings, int(innings.max(initial=0)))
    return last - int(innings.min(initial=last)) < _MOST_INNINGS_BY_NODES


def require_room(spec: GameSpec, numbers: float, other_remedy: str = "") -> None:
    """Refuse a job that would hold so many numbers at once, if they pass the limit."""
    if (gigabytes := math.ceil(numbers * _BYTES_EACH / 1e8) / 10) <= MOST_GIGABYTES:
        return
    (away, home), innings = (side.slots for side in spec.sides), spec.steady_inning
    remedies = {
        "shorten the lineups": max(away, home) > SLOTS,
        "play fewer innings": spec.schedule.innings > SLOTS or innings > spec.schedule.innings + 1,
        other_remedy: bool(other_remedy),
        "simulate the game": True,
    }
    raise BaseoutError(
        f"solving {spec.schedule.innings} innings between lineups of {away} and {home} would take "
        f"about {gigabytes:,.1f} GB, and the limit is {MOST_GIGABYTES} GB: "
        + ", or ".join(name for name, helps in remedies.items() if helps)
    )
