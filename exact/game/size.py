"""The limit on the size of an exact solution, which is checked before the work begins."""

from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.teams import SLOTS

MOST_GIGABYTES = 2
_BYTES_EACH = 8


def require_room(spec: GameSpec, numbers: float, other_remedy: str = "") -> None:
    """Refuse a job that would hold so many numbers at once, if they pass the limit."""
    if (gigabytes := numbers * _BYTES_EACH / 1e9) <= MOST_GIGABYTES:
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
