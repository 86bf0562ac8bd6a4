"""The expected lines of a box score over one half-inning, by following each runner.

A *spot* is a base-out state with a place in it: the plate or a base that is taken. The sweep
carries the chance that each slot's man is in each spot, and the
chance that the man there is the starter's responsibility. Each moves by its own matrix, and all are
linear, so no joint distribution of runners is needed.

The sweep goes batter by batter. By the conservation law, the runs in, and so the starter's runs
allowed and the runs left until play stops, follow from the batters so far and the state. Starts for
which those agree share a row. Every level of form is swept at once, along the first axis.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from baseout.exact.groups import distinct
from baseout.exact.half_inning.lineup import ENDLESS, MOST_BATTERS
from baseout.model.arrays import Floats, Ints
from baseout.model.box import OTHER_LINES, RELIEVERS, STARTER, Stat, play_credits
from baseout.model.errors import BaseoutError
from baseout.model.habits import STEALING_BASE
from baseout.model.hook import DURING, Hook
from baseout.model.runners import BATTER, GONE, PLACES, SCORES, scored_plays
from baseout.model.schedule import NO_LIMIT
from baseout.model.staff import BULLPEN
from baseout.model.states import ACCOUNTED, HOMER, LIVE, RUNNING
from baseout.model.table import Table

NEGLIGIBLE = 1e-12

_TAKEN = (np.arange(LIVE) << 1 | 1) >> np.arange(PLACES)[:, None] & 1 > 0  # [place, state]
_SPOT = np.cumsum(_TAKEN).reshape(_TAKEN.shape) - 1  # the plate's spots come first, as the states
_SPOTS, _STATE_OF_SPOT = int(_TAKEN.sum()), np.nonzero(_TAKEN)[1]
_EACH_SPOT, _ACCOUNTED = np.arange(_SPOTS), ACCOUNTED[_STATE_OF_SPOT]
_RUNNERS_ON = np.flatnonzero(_TAKEN[1:].any(axis=0))
_STEALING_SPOTS = _SPOT[1 + STEALING_BASE[_RUNNERS_ON], _RUNNERS_ON]
_STARTER, _UNLIMITED = 1, NO_LIMIT // 2
_RUN = np.arange(1, PLACES + 1)  # a play's first run, its second, and so on


class Openings(NamedTuple):
    """Parallel arrays: the `chance` of each way in which the half-inning may begin.

    `batters` is those that the starter has faced, or against the bullpen the slot that leads off.
    `needed` is the runs that win the game, if any do.
    """

    chance: Floats
    level: Ints
    starter_in: Ints
    batters: Ints
    allowed: Ints
    needed: Ints


class RunnerChain:
    """How one pitcher's tables [level, slot] move and credit the men in each spot.

    `stealers` are as in `BoxSpec`.
    """

    def __init__(self, tables: Table, stealers: Floats | None) -> None:
        self._stealers = stealers
        self.levels, self.slots = tables.shape
        self.transitions, self.plays = tables.transitions, scored_plays(tables.transitions)
        made = self.plays.transition
        self._chances = tables.probability[..., made] * self.plays.share
        self._state, self._after = self.transitions.state[made], self.transitions.after[made]
        self._kind = self.transitions.kind[made]

    @cached_property
    def closure(self) -> Floats:
        """Expected plays [level, slot, from spot, spot] until the batter is done."""
        running = self._moves(self.plays.ends, running=True)
        try:
            return np.asarray(np.linalg.inv(np.eye(_SPOTS) - running), float)
        except np.linalg.LinAlgError as singular:
            raise BaseoutError(ENDLESS) from singular

    @cached_property
    def onward(self) -> Floats:
        """Where the batter's play takes a man: [level, slot, spot, spot]."""
        return self._moves(self.plays.ends, running=False)

    @cached_property
    def charged_onward(self) -> Floats:
        return self._moves(self.plays.charged, running=False)

    @cached_property
    def next_states(self) -> Floats:
        """The chances [level, slot, state, state] that the next batter comes up."""
        (play,) = np.nonzero((self._kind != RUNNING) & (self._after < LIVE))
        return self._summed(play, (self._state[play], self._after[play]), (LIVE, LIVE))

    @cached_property
    def credits(self) -> Floats:
        """A play's expected credits: [level, slot, batter or pitcher, state, stat]."""
        amounts = np.hstack(play_credits(self.transitions))
        play, column = np.nonzero(amounts)
        shape = LIVE, amounts.shape[1]
        sums = self._summed(play, (self._state[play], column), shape, amounts[play, column])
        return sums.reshape(*sums.shape[:-1], 2, len(Stat)).swapaxes(2, 3)

    def stolen(self, slot: int, visits: Floats) -> Floats:
        """Each slot's expected steals, from the `visits` [level, man, spot] with one slot up."""
        steals = np.einsum("lms,ls->ms", visits, self._steals[:, slot])
        if self._stealers is None:
            return np.asarray(steals.sum(axis=1))
        shared = steals[:, _STEALING_SPOTS].sum(axis=0) @ self._stealers[slot, _RUNNERS_ON]
        steals[:, _STEALING_SPOTS] = 0.0
        return np.asarray(steals.sum(axis=1) + shared)

    @cached_property
    def _steals(self) -> Floats:
        """The chances [level, slot, spot] that a play is a steal by the man there."""
        play, place = np.nonzero(self.plays.stole[:, None] << 1 >> np.arange(PLACES) & 1)
        return self._summed(play, (_SPOT[place, self._state[play]],), (_SPOTS,))

    @cached_property
    def scoring(self) -> Floats:
        """A play's expected credits [level, slot, credit, home run or not, runs that count, spot].

        The credits are a run that the man there scores, a run that is charged for him, and a run
        that he bats in.
        """
        rbi = np.zeros((len(self.plays), PLACES, PLACES), bool)
        rbi[:, BATTER] = self.plays.rbi[:, None] >= _RUN
        runs = np.stack([_runs(self.plays.ends), _runs(self.plays.charged), rbi])
        credit, play, place, run = np.nonzero(runs)
        cells = credit, self._kind[play] == HOMER, run + 1, _SPOT[place, self._state[play]]
        return self._summed(play, cells, (len(runs), 2, PLACES + 1, _SPOTS)).cumsum(axis=-2)

    def _moves(self, ends: Ints, running: bool) -> Floats:
        goes_on = ((self._kind == RUNNING) == running) & (self._after < LIVE)
        stays = (ends != GONE) & (ends != SCORES)
        stays[:, BATTER] |= running  # he is still at the plate, which is also numbered 0
        play, place = np.nonzero(stays & goes_on[:, None])
        cells = _SPOT[place, self._state[play]], _SPOT[ends[play, place], self._after[play]]
        return self._summed(play, cells, (_SPOTS, _SPOTS))

    def _summed(
        self, play: Ints, cells: tuple[Ints, ...], shape: tuple[int, ...], times: Ints | int = 1
    ) -> Floats:
        """The chances of some plays, added into their cells of each table's array."""
        flat, size = np.ravel_multi_index(cells, shape), int(np.prod(shape))
        rows = (self._chances[..., play] * times).reshape(self.levels * self.slots, len(play))
        sums = [np.bincount(flat, row, size) for row in rows]
        return np.reshape(sums, (self.levels, self.slots, *shape)).astype(float)


def _runs(ends: Ints) -> Ints:
    """Whether the man from each place scores each of a play's runs: [play, place, run]."""
    scores = ends == SCORES
    order = np.cumsum(scores[:, ::-1], axis=1)[:, ::-1]
    return np.asarray((order * scores)[..., None] == _RUN)


def half_inning_lines(
    chains: Sequence[RunnerChain],
    hook: Hook | None,
    inning: int,
    state: int,
    cap: int,
    openings: Openings,
) -> Floats:
    """The expected lines [line, stat], with each slot's whole line in its starter's place.

    There is a chain for each stage.
    """
    levels, slots, first = chains[0].levels, chains[0].slots, openings.batters
    entered = first - ACCOUNTED[state]  # at step t, the runs in are t - entered - ACCOUNTED
    # A row's keys give its runs allowed, the runs until play stops, and those until the cap.
    keys = np.array(
        [
            openings.allowed - entered,
            np.minimum(entered + np.minimum(openings.needed, cap), _UNLIMITED),
            np.minimum(entered + cap, _UNLIMITED),
        ]
    )
    rows = distinct(*keys[1:]), distinct(*keys)
    relief_row = rows[BULLPEN][1][rows[_STARTER][0]]
    # For each pitcher: [level, row, each slot's man and then the starter's runner, spot].
    men = [np.zeros((levels, len(examples), slots + 1, _SPOTS)) for examples, _ in rows]
    lines, last = np.zeros((slots + OTHER_LINES, len(Stat))), first.max()
    for step in range(first.min(), last + MOST_BATTERS):
        slot, begins, idle = step % slots, np.flatnonzero(first == step), step >= last
        for pitcher, (examples, row) in enumerate(rows):
            if (new := begins[openings.starter_in[begins] == pitcher]).size:
                cell = openings.level[new] * len(examples) + row[new]
                chance = np.bincount(cell, openings.chance[new], levels * len(examples))
                for before, place in enumerate(np.flatnonzero(_TAKEN[:, state])):
                    spot = _SPOT[place, state]
                    men[pitcher][:, :, (slot - before) % slots, spot] += chance.reshape(levels, -1)
            live = men[pitcher][:, :, slot, :LIVE].sum(axis=(0, 2))
            own = np.flatnonzero(live > NEGLIGIBLE)
            now = men[pitcher].take(own, axis=1)
            men[pitcher][:, live != 0] = 0.0
            if not own.size:
                continue
            idle, key = False, keys[:, examples[own], None]
            chain = chains[min(1 + step // slots, len(chains) - 1) if pitcher else BULLPEN]
            left = key[1:] + (_ACCOUNTED - step)
            after = _plate_appearance(chain, slot, pitcher == _STARTER, now, left, lines)
            if hook and pitcher == _STARTER:
                stays = _stays(hook, inning, step + 1, key[0] + (step + 1 - _ACCOUNTED))[:, None]
                relieving, which = np.unique(relief_row[own], return_inverse=True)
                takes_over = np.eye(len(relieving))[:, which]
                pulled = takes_over @ (after * (1 - stays)).reshape(levels, len(own), -1)
                men[BULLPEN][:, relieving] += pulled.reshape(levels, -1, slots + 1, _SPOTS)
                after *= stays
            men[pitcher][:, own] = after
        if idle:
            return lines
    raise BaseoutError(ENDLESS)


def _plate_appearance(
    chain: RunnerChain, slot: int, starter: bool, men: Floats, left: Ints, lines: Floats
) -> Floats:
    """Add one batter's turn to `lines`, and return where the men are as the next one comes up.

    `left` [other play or home run, row, spot] is the runs that would still count.
    """
    slots = chain.slots
    if starter:
        men[:, :, -1] = men[:, :, slot, _STATE_OF_SPOT]
    men = _times(men, chain.closure[:, slot])
    # Runs never fall, so dropping the visits past the last run drops all that follow it too.
    if left[0].min() <= 0:
        men *= left[0, :, None] > 0
    visits = men.sum(axis=1)
    batter, pitcher = np.einsum("ls,lwsc->wc", visits[:, slot, :LIVE], chain.credits[:, slot])
    lines[slot] += batter
    lines[STARTER if starter else RELIEVERS] += pitcher
    lines[:slots, Stat.STEALS] += chain.stolen(slot, visits[:, :slots])
    scored, charged, batted_in = _scoring(chain.scoring[:, slot], men, visits, left)
    lines[:slots, Stat.RUNS] += scored[:slots]
    lines[STARTER, Stat.RUNS] += charged[-1]
    lines[RELIEVERS, Stat.RUNS] += scored[:slots].sum() - charged[-1]
    lines[slot, Stat.RBI] += batted_in[slot]
    moved = _times(men, chain.onward[:, slot])
    moved[:, :, -1] = men[:, :, -1] @ chain.charged_onward[:, slot]
    moved[:, :, (slot + 1) % slots, :LIVE] = men[:, :, slot, :LIVE] @ chain.next_states[:, slot]
    return moved


def _scoring(scoring: Floats, men: Floats, visits: Floats, left: Ints) -> Floats:
    """The credits [credit, man] of one slot's `scoring`. `visits` sums `men` over their rows."""
    if left.min() >= PLACES:  # every run counts, so the rows need not be told apart
        each = scoring[:, :, :, PLACES].sum(axis=2)
        return np.asarray((each @ visits.swapaxes(1, 2)).sum(axis=0))
    other, homer = left.clip(0, PLACES)
    each = scoring[:, :, 0, other, _EACH_SPOT] + scoring[:, :, 1, homer, _EACH_SPOT]
    return np.asarray((each.swapaxes(1, 2) @ men.swapaxes(2, 3)).sum(axis=(0, 1)))


def _times(men: Floats, matrix: Floats) -> Floats:
    """`men @ matrix` as one product for each level, which is faster than one for each row."""
    return (men.reshape(len(men), -1, _SPOTS) @ matrix).reshape(men.shape)


def _stays(hook: Hook, inning: int, faced: int, allowed: Ints) -> Floats:
    """The chance that the starter is left in during an inning."""
    pull = hook.pull[DURING, inning - 1]
    if faced >= len(pull):
        return np.zeros(allowed.shape)
    return np.asarray(np.append(1 - pull[faced], 0.0)[allowed.clip(0, pull.shape[1])])
