"""Counting each game once, within a table and across several."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import cast

import numpy as np
import pandas as pd

from baseout.data.plays.rows import codes, starts
from baseout.model.arrays import Bools, Ints
from baseout.model.errors import BaseoutError, logger
from baseout.model.events import Event


class SeenGames:
    """The hash of each game read so far, and a function that says where it was."""

    def __init__(self) -> None:
        self.games: dict[str, tuple[int, Callable[[], str]]] = {}

    def new(self, plays: pd.DataFrame, place: str | Callable[[int], str]) -> pd.DataFrame:
        """The plays of unseen games. `place` names the table, or each label of its index."""
        first = copy_starts(plays)
        rows, fingerprint = np.flatnonzero(first), _fingerprint(plays)
        fresh = []
        names = plays["game"].iloc[rows]
        spans = pairwise([*rows.tolist(), len(plays)])
        for (label, game), (start, stop) in zip(names.items(), spans, strict=True):
            digest = hash(fingerprint[start:stop].tobytes())
            here = place.__str__ if isinstance(place, str) else partial(place, cast(int, label))
            fresh.append(game not in self.games)
            earlier, there = self.games.setdefault(game, (digest, here))
            if earlier != digest:
                raise BaseoutError(f"game {game} has conflicting copies: {there()} and {here()}")
        if all(fresh):
            return plays
        repeat = names.iloc[fresh.index(False)]
        logger.warning("identical repeats count once: %d, such as %s", fresh.count(False), repeat)
        return plays.iloc[np.flatnonzero(np.take(fresh, np.cumsum(first) - 1))]


def copy_starts(plays: pd.DataFrame) -> Bools:
    """The rows that start a game, or start the same game over again."""
    opening = (plays["inning"].to_numpy() == 1) & (codes(plays, "half") == 0)
    return np.asarray(starts(codes(plays, "game")) | (opening & starts(opening)))


def once_each(tables: Iterable[tuple[str, pd.DataFrame]]) -> Iterator[pd.DataFrame]:
    """Named tables, each without the games of those before."""
    seen, first = SeenGames(), []
    for number, (name, plays) in enumerate(tables):
        if number == 0:  # hashing it can wait until there is a second table to compare
            first.append((plays, name))
            yield plays
            continue
        if first:
            seen.new(*first.pop())
        yield seen.new(plays, name).reset_index(drop=True)


def joined(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Play tables end to end, with their categoricals kept."""
    if len(frames) == 1:
        return frames[0]
    columns = {
        name: pd.api.types.union_categoricals([frame[name] for frame in frames])
        if isinstance(dtype, pd.CategoricalDtype)
        else pd.concat([frame[name] for frame in frames], ignore_index=True)
        for name, dtype in zip(frames[0].columns, frames[0].dtypes, strict=True)
    }
    return pd.DataFrame(columns)


def _fingerprint(plays: pd.DataFrame) -> Ints:
    """What two copies of a game must share. Axes: play, field.

    Sources differ in the names that they can give to running plays, so those all count as one.
    """
    numbers = [plays[name].to_numpy() for name in ("inning", "outs", "outs_after", "runs")]
    marks = [codes(plays, name) for name in ("half", "bases", "bases_after")]
    event = codes(plays, "event").clip(max=Event.STEAL)
    return np.stack([*numbers, *marks, event], axis=1, dtype=np.int8)
