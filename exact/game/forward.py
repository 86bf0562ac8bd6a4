"""Win probability by taking each side alone, up to the inning that decides the game.

With no mercy rule the two sides' scores are independent until then. Only that inning compares them,
to find the winner and, in the observed context, whether each half starts close.

The side in the field stays at one node all through a half-inning, and its mass is carried forward
from there. That gives a value to each node of the side at bat, which is carried back into the
half-inning under way. So one pass serves any number of that half-inning's game states.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from baseout.exact.game.batting import NO_STARTER, USUAL_RUNS, Batting, ByNode, Turn
from baseout.exact.game.extras import ExtraInning
from baseout.exact.half_inning.starts import Starts, starts_of
from baseout.exact.half_inning.steps import NEGLIGIBLE
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Floats
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, GameStates
from baseout.model.schedule import NO_LIMIT
from baseout.model.states import ACCOUNTED, MOST_ACCOUNTED


class Carried(NamedTuple):
    """The fielding side in the last inning, with the score that its runs count from.

    Its `chances` have the axes [close, runs before its half, runs in it, next leadoff]. `most` is
    the greatest score that it may reach.
    """

    origin: int
    chances: Floats
    most: int


@dataclass(frozen=True, eq=False)
class SidesApart:
    """Two sides under the rules and the phases of `spec`, whose own tables are not used."""

    spec: GameSpec
    sides: tuple[Batting, Batting]
    _tied: dict[int, Floats] = field(default_factory=dict, init=False)

    def values(
        self,
        game_states: GameStates,
        reliever: Batting | None = None,
        carried: Carried | None = None,
    ) -> Floats:
        """Win probabilities [game state, result].

        The game states share their half-inning, its phase, the fielding side's node and each
        starter's `anchor`. With a `reliever`, the side bats as that for the rest of the
        half-inning, as if he were a starter who then leaves. The fielding side may come already
        `carried`.
        """
        from baseout.exact.game.deciding_kernels import home_values, visitors_values

        spec, inning, side = self.spec, int(game_states.inning[0]), int(game_states.half[0])
        last, batting = max(spec.schedule.innings, inning), self.sides[side]
        starts, origin, first_slot = self._starts(game_states)
        their_origin, theirs, most = carried or self.carried(game_states)

        own_kernel = batting.kernel(self._turn(side, last, False, first_slot))
        reach = (last + 1 - inning) * max(own_kernel.shape[1], USUAL_RUNS)
        scored, facing = int(starts["runs"].max()), starts["starter_in"] > 0
        paths = self._paths(side, inning, last, starts[facing if reliever is None else slice(0)])
        allowed = len(batting.starter_nodes(inning + 1)) if paths[inning + 1] else 0
        # More runs than the other side ever has are all worth the same.
        runs = max(int(min(most - origin + 1, scored + reach)), scored, allowed) + 1
        kernels = self._kernels(side, last, first_slot, paths[last]) if inning < last else None

        now = self._turn(side, inning, bool(spec.began_close(game_states)[0]), first_slot)
        gap = origin - their_origin if side == HOME else their_origin - origin
        decide = home_values if side == HOME else visitors_values
        found = np.empty((len(starts), self.results))
        least = max(int((starts["runs"] + np.minimum(starts["runs_to_cap"], 0)).min()), 0)
        for result, tied in enumerate(self.after_tie(last)):
            worth = np.zeros((2, runs, kernels.runs if kernels else 1, batting.slots))
            decide(theirs, gap, spec.close, float(result == 0), tied, worth)
            values = kernels.values(worth) if kernels else (worth.sum(axis=(0, 2)), NO_STARTER)
            for later in range(last - 1, inning, -1):
                turn = self._turn(side, later, False, first_slot)
                values = batting.backward(turn, values, least, paths[later])
            found[:, result] = (reliever or batting).within(now, values, starts)
        return found

    def carried(self, game_states: GameStates, stays: float = 1.0) -> Carried:
        """The fielding side of some game states, which is the same against any side at bat.

        If the batting team's own starter is in, `stays` is the chance that he begins his next
        inning.
        """
        last = max(self.spec.schedule.innings, int(game_states.inning[0]))
        origin, chances = self._last_chances(game_states, last, stays)
        runs = np.add(*np.nonzero(chances.sum(axis=(0, 3)) > NEGLIGIBLE))
        return Carried(origin, chances, origin + int(runs.max()))

    @property
    def results(self) -> int:
        """A home win and, where the rules allow one, a tie."""
        return 1 if self.spec.schedule.last_inning is None else 2

    def _turn(self, side: int, inning: int, close: bool, first_slot: int = 0) -> Turn:
        phase = int(self.spec.phase(side, inning, close))
        return Turn(inning, phase, self.spec.schedule[inning, side], first_slot)

    def _starts(self, game_states: GameStates) -> tuple[Starts, int, int]:
        """The batting side's, the score that they count runs from, and the starter's first slot."""
        side, left = int(game_states.half[0]), self.spec.runs_to_cap(game_states)
        score, slot = game_states.score[:, side], game_states.slot[:, side] % self.sides[side].slots
        faced, facing = game_states.faced[:, side], game_states.starter_in[:, side]
        origin, first_slot = int((score + np.minimum(left, 0)).min()), 0
        if facing.any():
            row = facing.argmax()
            origin = int(score[row] - game_states.allowed[row, side])
            first_slot = int(slot[row] - faced[row]) % self.sides[side].slots
        starts = starts_of(
            len(game_states),
            state=game_states.state,
            slot=slot,
            starter_in=facing,
            faced=faced,
            runs=score - origin,
            runs_to_cap=left,
            hook_due=game_states.hook_due,
        )
        return starts, origin, first_slot

    def _paths(self, side: int, inning: int, last: int, starts: Starts) -> dict[int, range]:
        """What the starter's batters faced less runs allowed may be as later innings start."""
        paths = dict.fromkeys(range(inning + 1, last + 2), range(0))
        if len(starts):
            runs = starts["runs"] + np.minimum(starts["runs_to_cap"], 0)
            path = starts["faced"] - runs - ACCOUNTED[starts["state"]]
            least, most = int(path.min()), int(path.max())
            for later in range(inning + 1, last + 1):
                capped = self.spec.schedule[later - 1, side].cap < NO_LIMIT
                least += 0 if capped else 3
                most += MOST_ACCOUNTED + capped * MOST_PLAY_RUNS
                paths[later] = range(least, most + 1)
                placed = int(ACCOUNTED[self.spec.schedule[later, side].opening])
                least, most = least - placed, most - placed
        return paths

    def _last_chances(self, game_states: GameStates, last: int, stays: float) -> tuple[int, Floats]:
        """The `origin` and the `chances` of `Carried`."""
        side = 1 - int(game_states.half[0])
        batting, first = self.sides[side], int(game_states.inning[0]) + (side == AWAY)
        score, slot, facing, faced, allowed = (
            int(getattr(game_states, name)[0, side])
            for name in ("score", "slot", "starter_in", "faced", "allowed")
        )
        starter, first_slot = batting.starter_nodes(first), slot - faced
        if facing and first <= last and allowed < len(starter) and faced < starter.shape[1]:
            starter[allowed, faced] = stays
        else:
            starter, allowed, stays = NO_STARTER, 0, 0.0
        bullpen, origin = np.zeros((allowed + 1, batting.slots)), score - allowed
        bullpen[allowed, slot % batting.slots] = 1 - stays
        if first > last:
            return origin, bullpen[None, :, None]
        mass, first_slot = (bullpen, starter), first_slot % batting.slots
        for inning in range(first, last):
            mass = batting.forward(self._turn(side, inning, False, first_slot), mass)
        met = np.argwhere(mass[1]) @ [-1, 1]
        paths = range(int(met.min()), NO_LIMIT) if len(met) else range(0)
        return origin, self._kernels(side, last, first_slot, paths).chances(mass)

    def _kernels(self, side: int, last: int, first_slot: int, paths: range) -> "_LastHalf":
        batting = self.sides[side]
        turns = [self._turn(side, last, c, first_slot) for c in self.spec.closeness(side, last)]
        nodes = batting.starter_nodes(last) if paths else NO_STARTER
        # Three outs an inning is the usual least, so that one kernel serves a whole game's passes.
        least = min(paths.start, 3 * (last - 1))
        starter = [batting.starter_kernel(turn, least) for turn in turns if nodes.size]
        return _LastHalf([batting.kernel(turn) for turn in turns], starter, nodes.shape)

    def after_tie(self, inning: int) -> Floats:
        """The values [result, home slot, away slot] if this inning ends tied."""
        schedule = self.spec.schedule
        steady = schedule.last_inning or max(schedule.steady_inning, schedule.innings + 1) - 1
        for tied in range(steady, min(inning, steady) - 1, -1):
            if tied in self._tied:
                continue
            if tied == schedule.last_inning:
                values = np.zeros((2, self.sides[AWAY].slots, self.sides[HOME].slots))
                values[1] = 1.0
            elif tied == steady:
                values = self._extra_inning(tied + 1).home_win()[None]
            else:
                values = self._extra_inning(tied + 1).before(self._tied[tied + 1].swapaxes(1, 2))
            self._tied[tied] = values.swapaxes(1, 2).copy()
        return self._tied[min(inning, steady)]

    def _extra_inning(self, inning: int) -> ExtraInning:
        def kernel(side: int, inning: int, close: bool) -> Floats:
            return self.sides[side].kernel(self._turn(side, inning, close))

        return ExtraInning.of(self.spec, inning, kernel)


@dataclass(frozen=True, eq=False)
class _LastHalf:
    """A side's `kernel` and any `starter_kernel` for each closeness, and the shape of his nodes."""

    bullpen: list[Floats]
    starter: list[Floats]
    nodes: tuple[int, ...]

    @property
    def runs(self) -> int:
        return max(int(kernel.shape[-2]) for kernel in (*self.bullpen, *self.starter))

    def chances(self, mass: ByNode) -> Floats:
        """Where mass ends: [close, runs before, runs in the half-inning, next leadoff]."""
        (runs, slots), allowed = mass[0].shape, len(mass[1]) * bool(self.starter)
        ends = np.zeros((len(self.bullpen), max(runs, allowed), self.runs * slots))
        for own, kernel in zip(ends, self.bullpen, strict=True):
            own[:runs, : kernel[0].size] = mass[0] @ kernel.reshape(slots, -1)
        for own, kernel in zip(ends, self.starter, strict=False):
            flat = _flat(kernel)
            faced = mass[1][:, None, self.nodes[1] - flat.shape[1] :]
            own[:allowed, : flat.shape[2]] += (faced @ flat)[:, 0]
        return ends.reshape(*ends.shape[:2], -1, slots)

    def values(self, worth: Floats) -> ByNode:
        """The value of each node, from the `worth` of each end, whose axes are as `chances`."""
        slots = worth.shape[3]
        worth = worth.reshape(*worth.shape[:2], -1)
        if len(self.bullpen) == 1:
            worth = worth.sum(axis=0, keepdims=True)
        bullpen, starter = np.zeros((worth.shape[1], slots)), np.zeros(self.nodes)
        for own, kernel in zip(worth, self.bullpen, strict=True):
            bullpen += own[:, : kernel[0].size] @ kernel.reshape(slots, -1).T
        for own, kernel in zip(worth, self.starter, strict=False):
            flat = _flat(kernel)
            ends = own[: len(flat), : flat.shape[2], None]
            starter[:, self.nodes[1] - flat.shape[1] :] += (flat @ ends)[..., 0]
        return bullpen, starter


def _flat(starter_kernel: Floats) -> Floats:
    allowed, faced, runs, slots = starter_kernel.shape
    return starter_kernel.reshape(allowed, faced, runs * slots)
