"""Who pitches to a side: a starter until his hook takes him out, and then the bullpen.

A *stage* numbers the tables that the batting side hits with. Stage 0 is against the bullpen, stage
1 the first time through the order against the starter, and so on. Which relievers the bullpen
stands for depends on the phase of the game: see `model.roles`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from baseout.model.arrays import Bools, Ints
from baseout.model.hook import Hook
from baseout.model.players import Pitcher
from baseout.model.roles import Shares

BULLPEN = 0

# A starter's batters faced and runs allowed in a typical major-league inning.
_USUAL_BATTERS, _USUAL_RUNS = 4.3, 0.5


@dataclass(frozen=True, eq=False)
class Staff:
    """The pitchers whom one side bats against. With no `hook`, the bullpen pitches throughout.

    `pitchers` has an entry for each stage, where they have names. If the bullpen is made of named
    relievers, `relief` has their roles. If no one starter is chosen, `rotation` has all of them.
    """

    hook: Hook | None = None
    pitchers: tuple[Pitcher, ...] = ()
    relief: Shares | None = None
    rotation: Shares | None = None

    @property
    def starter_innings(self) -> int:
        """The last inning in which the starter may pitch, or 0 if there is none."""
        return self.hook.innings if self.hook else 0

    @cached_property
    def has_starter(self) -> bool:
        """Whether the first pitcher is a starter, and not a reliever who finishes one inning."""
        return self.hook is not None and bool(self.hook.pull.any())

    def may_stay(self, inning: ArrayLike, faced: ArrayLike, allowed: ArrayLike) -> Bools:
        """Whether the starter can still be in."""
        limits = self.hook.pull.shape[1:] if self.hook else (0, 0, 0)
        within = np.less_equal(inning, limits[0]) & np.less(faced, limits[1])
        return np.asarray(within & np.less(allowed, limits[2]))

    def usually_stays(self, inning: Ints, outs: Ints, faced: Ints, allowed: Ints) -> Bools:
        """Whether most starters would still be in, had their batters and runs come evenly."""
        stays = self.may_stay(inning, faced, allowed)
        if hook := self.hook:
            columns = (np.asarray(c)[stays] for c in (inning, outs, faced, allowed))
            stays[stays] = hook.chance_lasted(*columns) >= 0.5
        return stays

    def usual_starter(self, innings: int) -> tuple[Bools, Ints]:
        """Whether the starter is usually in with one out in each inning, and his batters faced."""
        inning = np.arange(1, innings + 1)
        faced, allowed = (((inning - 0.5) * x).astype(int) for x in (_USUAL_BATTERS, _USUAL_RUNS))
        return self.usually_stays(inning, np.ones_like(inning), faced, allowed), faced
