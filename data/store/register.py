"""One player across sources: his ids at Retrosheet, MLB, FanGraphs and Baseball-Reference.

Our id for a player is Retrosheet's, or MLB's number until Retrosheet has given him one. The four
sources' ids have different forms, so an id need not say whose it is.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from baseout.data.store.bundle import bundled
from baseout.model.arrays import Floats

SOURCES = ("retrosheet", "mlb", "fangraphs", "baseball_reference")


def player_id(given: str) -> str | None:
    """Our id for the player who has this id at any source, or None if the register lacks him."""
    row = _row(given)
    return None if row is None else str(_our_ids()[row].decode())


def current_ids(players: Iterable[str]) -> dict[str, str]:
    """Retrosheet's id for each of these that is MLB's number for a player who has one.

    A number in play-by-play is always MLB's, so it is never looked up as FanGraphs'.
    """
    if not (numbers := [id_.encode() for id_ in players if id_.isdecimal()]):
        return {}
    retrosheet, mlb = (bundled("register")[source] for source in SOURCES[:2])
    rows = np.isin(mlb, numbers) & (retrosheet != b"")
    return dict(
        zip(mlb[rows].astype(str).tolist(), retrosheet[rows].astype(str).tolist(), strict=True)
    )


def registered(players: Iterable[str]) -> set[str]:
    """Those of these that the register has as our ids."""
    known = _our_ids()
    return set(known[np.isin(known, [id_.encode() for id_ in players])].astype(str).tolist())


@cache
def unbundled_names() -> dict[str, str]:
    """By our id, the names of players whose careers lie outside the bundled seasons."""
    names = bundled("register")["names"].tobytes().decode().split("\t")
    return {
        id_.decode(): name for id_, name in zip(_our_ids().tolist(), names, strict=True) if name
    }


def birth_years(players: Sequence[str]) -> Floats:
    """When each player was born, to a tenth of a year, or NaN if it is not known."""
    known, wanted = _our_ids(), np.array([id_.encode() for id_ in players], "S")
    rows = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    tenths = bundled("register")["born"][rows]
    return np.where((known[rows] == wanted) & (tenths > 0), tenths / 10, np.nan)


@cache
def _our_ids() -> NDArray[np.bytes_]:
    """They are in alphabetical order."""
    retrosheet, mlb = (bundled("register")[source] for source in SOURCES[:2])
    return np.where(retrosheet != b"", retrosheet, mlb)


@lru_cache(maxsize=2**14)
def _row(given: str) -> int | None:
    wanted = given.strip().lower().encode(errors="replace")
    found = (np.flatnonzero(bundled("register")[source] == wanted) for source in SOURCES)
    return next((int(rows[0]) for rows in found if wanted and rows.size), None)
