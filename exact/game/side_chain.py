"""One side's own Markov chain from inning to inning, whose states are called nodes.

A *node* is where a side stands between innings. Against the bullpen that is its runs and its
leadoff batter. Against the starter it is the runs allowed and the batters faced, which fix the
other two. Arrays over nodes have them on the first axis, the bullpen's first.
"""

from functools import cached_property

import numpy as np

from baseout.exact.game.convolution import step_forward
from baseout.exact.game.induction import Induction
from baseout.exact.groups import groups
from baseout.exact.half_inning.starter import Nodes, StarterInning
from baseout.exact.half_inning.starts import Starts, starts_of
from baseout.exact.half_inning.steps import NEGLIGIBLE
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS, ExpectedVisits
from baseout.model.arrays import Floats, Ints
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, SIDES, GameStates
from baseout.model.states import LIVE


class SideChain:
    """The nodes that one side can reach from some game states, and the steps between them.

    A node's runs are counted from `origin`, the runs that were not scored off the starter. The
    starter's first batter was in `first_slot`. All the game states must agree on those two.
    """

    def __init__(self, induction: Induction, side: int, game_states: GameStates) -> None:
        self.induction, self.spec, self.side = induction, induction.spec, side
        self.offense = self.spec.sides[side]
        self.slots = self.offense.slots
        hook = self.offense.staff.hook if game_states.starter_in[:, side].any() else None
        self.starter_innings = hook.innings if hook else 0
        self.origin, self.first_slot = (int(x[0]) for x in anchor(self.spec, side, game_states))
        self.faced, self.allowed = hook.pull.shape[2:] if hook else (0, 0)
        most = max(int(game_states.score[:, side].max()) - self.origin, self.allowed)
        # The run axis must hold the starter's last play, the one under way and the bullpen's runs.
        self.most_runs = most + 2 * MOST_PLAY_RUNS + induction.width
        if self.starter_innings <= game_states.inning.min() and (game_states.half == side).all():
            self.faced = self.allowed = 0  # he leaves as this half-inning ends, so needs no nodes
        self.bullpen_nodes = self.most_runs * self.slots
        self._nodes = Nodes(self.most_runs, self.slots, self.allowed, self.faced)

    @cached_property
    def runs(self) -> Ints:
        """The runs of each node, past `origin`."""
        bullpen = np.repeat(np.arange(self.most_runs), self.slots)
        return np.concatenate([bullpen, np.repeat(np.arange(self.allowed), self.faced)])

    @cached_property
    def slot(self) -> Ints:
        """The leadoff slot of each node."""
        starter = np.tile(self.first_slot + np.arange(self.faced), self.allowed)
        slots: Ints = np.concatenate([np.arange(self.bullpen_nodes), starter]) % self.slots
        return slots

    @property
    def score(self) -> Ints:
        score: Ints = self.runs + self.origin
        return score

    def node(self, game_states: GameStates) -> Ints:
        """Where this side stands while it is in the field."""
        runs = game_states.score[:, self.side] - self.origin
        bullpen = runs * self.slots + game_states.slot[:, self.side] % self.slots
        starter = self.bullpen_nodes + runs * self.faced + game_states.faced[:, self.side]
        return np.where(game_states.starter_in[:, self.side], starter, bullpen)

    def merged(self, mass: Floats) -> Floats:
        """Chances by [node, ...] summed by [runs, slot, ...], whoever is pitching."""
        merged = mass[: self.bullpen_nodes].reshape(self.most_runs, self.slots, *mass.shape[1:])
        if mass[self.bullpen_nodes :].any():
            merged, starter = merged.copy(), slice(self.bullpen_nodes, None)
            np.add.at(merged, (self.runs[starter], self.slot[starter]), mass[starter])
        return merged

    def by_runs(self, mass: Floats) -> Floats:
        """Chances by [node, ...] summed by [runs, ...]."""
        return np.asarray(self.merged(mass).sum(axis=1))

    def finish(self, game_states: GameStates) -> Floats:
        """Where the half-inning under way ends: [game state, node]."""
        ends = np.zeros((len(game_states), len(self.runs)))
        starts = self._starts(game_states)
        for (inning, close), at in groups(game_states.inning, self.spec.began_close(game_states)):
            if starter := self._starter(inning, bool(close)):
                ends[at] = starter.ends(inning, self._nodes, starts[at])
            else:
                ends[at, : self.bullpen_nodes] = self._finish_against_bullpen(
                    inning, bool(close), starts[at]
                )
        return ends

    def forward(self, inning: int, close: bool, mass: Floats) -> Floats:
        """The mass [node, column] after a whole half-inning."""
        nodes, starter = self._live_starter_nodes(mass), self._starter(inning, close)
        if starter and nodes.size:
            moved = starter.carry(inning, self._nodes, self._openings(inning, nodes), mass[nodes])
        else:
            moved = np.zeros_like(mass)
        bullpen = mass[: self.bullpen_nodes].reshape(self.most_runs, self.slots, -1)
        ahead = step_forward(self.induction.kernel(self.side, inning, close), bullpen)
        moved[: self.bullpen_nodes] += ahead.reshape(self.bullpen_nodes, -1)
        return moved

    def homers(self, inning: int, close: bool, mass: Floats) -> Floats:
        """For mass [node, column], expected home runs [column, runs before it, runs on it - 1]."""

        def from_nodes(nodes: Ints) -> Floats:
            return self._visits(inning, close, self._openings(inning, nodes)).homers()[:, 0]

        bullpen: Ints = np.flatnonzero(mass[: self.bullpen_nodes].any(axis=1))
        parts = [(bullpen, from_nodes(np.arange(self.slots))[self.slot[bullpen]])]
        if (live := self._live_starter_nodes(mass)).size:
            parts.append((live, from_nodes(live)))
        hits = np.zeros((mass.shape[1], self.most_runs, MOST_PLAY_RUNS))
        for nodes, by_node in parts:
            for (runs,), at in groups(self.runs[nodes]):
                added = np.tensordot(mass[nodes[at]].T, by_node[at, : self.most_runs - runs], 1)
                hits[:, runs : runs + added.shape[1]] += added
        return hits

    def visits(self, game_states: GameStates) -> ExpectedVisits:
        """The rest of the half-inning, for live game states that share an inning and a phase."""
        close = bool(self.spec.began_close(game_states)[0])
        return self._visits(int(game_states.inning[0]), close, self._starts(game_states))

    def _starter(self, inning: int, close: bool) -> StarterInning | None:
        if inning > self.starter_innings:
            return None
        return self.induction.starter_inning(self.side, inning, close)

    def _live_starter_nodes(self, mass: Floats) -> Ints:
        return self.bullpen_nodes + np.flatnonzero(
            mass[self.bullpen_nodes :].max(axis=1) > NEGLIGIBLE
        )

    def _starts(self, game_states: GameStates) -> Starts:
        return batting_starts(self.spec, self.side, game_states, self.origin)

    def _openings(self, inning: int, nodes: Ints) -> Starts:
        """The starts of whole half-innings from these nodes."""
        return starts_of(
            len(nodes),
            state=self.spec.schedule[inning, self.side].opening,
            slot=self.slot[nodes],
            starter_in=nodes >= self.bullpen_nodes,
            faced=(nodes - self.bullpen_nodes) % max(self.faced, 1),
            allowed=self.runs[nodes],
            runs=self.runs[nodes],
            runs_to_cap=self.spec.schedule[inning, self.side].cap,
        )

    def _finish_against_bullpen(self, inning: int, close: bool, starts: Starts) -> Floats:
        slot, runs, left = starts["slot"], starts["runs"], starts["runs_to_cap"]
        ends = np.zeros((len(starts), self.most_runs, self.slots))
        over = (starts["state"] >= LIVE) | (left <= 0)
        ends[over, (runs + np.minimum(left, 0))[over], slot[over]] = 1.0
        if (live := np.flatnonzero(~over)).size:
            rest = self._visits(inning, close, starts[live]).ends(slot[live], self.slots)[:, 0]
            for (scored,), at in groups(runs[live]):
                added = rest[at, : self.most_runs - scored]
                ends[live[at], scored : scored + added.shape[1]] = added
        return ends.reshape(len(starts), -1)

    def _visits(self, inning: int, close: bool, starts: Starts) -> ExpectedVisits:
        if starts["starter_in"].any() and (starter := self._starter(inning, close)):
            return starter.visits(inning, self._nodes, starts)
        half = self.induction.half_inning(self.side, inning, close)
        return half.visits(starts["slot"], starts["state"][:, None]).capped(starts["runs_to_cap"])


def half_inning_finished(
    induction: Induction, game_states: GameStates
) -> tuple[list[SideChain], list[Floats]]:
    """Both sides, and their mass [node, game state] as the half-inning under way ends.

    The game states share the fielding side's node, so it has one column.
    """
    sides, batting = (
        [SideChain(induction, side, game_states) for side in SIDES],
        int(game_states.half[0]),
    )
    waiting = np.zeros((len(sides[1 - batting].runs), 1))
    waiting[sides[1 - batting].node(game_states)[0]] = 1.0
    batted = sides[batting].finish(game_states).T
    return sides, [batted, waiting] if batting == AWAY else [waiting, batted]


def batting_starts(spec: GameSpec, side: int, game_states: GameStates, origin: int) -> Starts:
    """The starts of a side that is at bat, with its runs counted from `origin`."""
    return starts_of(
        len(game_states),
        state=game_states.state,
        slot=game_states.slot[:, side] % spec.sides[side].slots,
        starter_in=game_states.starter_in[:, side],
        faced=game_states.faced[:, side],
        allowed=game_states.allowed[:, side],
        runs=game_states.score[:, side] - origin,
        runs_to_cap=spec.runs_to_cap(game_states),
        hook_due=game_states.hook_due,
    )


def anchor(spec: GameSpec, side: int, game_states: GameStates) -> tuple[Ints, Ints]:
    """Each game state's `origin` and `first_slot` for a side."""
    score, offense = game_states.score[:, side], spec.sides[side]
    if offense.staff.hook is None:
        # One origin serves all. It is low enough to take off the runs of a play that passed a cap.
        origin = (score - game_states.inning_runs.clip(0, MOST_PLAY_RUNS)).min()
        return np.full_like(score, origin), np.zeros_like(score)
    first_slot = (game_states.slot[:, side] - game_states.faced[:, side]) % offense.slots
    return score - game_states.allowed[:, side], first_slot
