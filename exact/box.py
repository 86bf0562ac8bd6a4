"""The expected lines of a box score, exactly.

A pass forward through the game gives the chance of each way in which each half-inning begins. Each
is then followed runner by runner.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from baseout.exact.game.extras import UNDECIDED, ExtraInning, innings_from
from baseout.exact.game.joint import Joint
from baseout.exact.game.pregame_sides import Side
from baseout.exact.game.side_paths import Standing
from baseout.exact.groups import groups
from baseout.exact.half_inning.credits import NEGLIGIBLE, Openings, RunnerChain, half_inning_lines
from baseout.model.arrays import Floats, Ints
from baseout.model.box import OTHER_LINES, SUBSTITUTES, BoxSpec, Stat
from baseout.model.form import LEVEL_CHANCES, Form
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES
from baseout.model.schedule import NO_LIMIT

# The side that bats, the inning, whether the half-inning begins close, and the ways that it begins.
_Half = tuple[int, int, bool, Openings]


def expected_lines(box: BoxSpec) -> list[Floats]:
    """For each batting side, the expected lines [line, stat], as in `model.box`."""
    spec, form, stop = box.game.spec, box.game.form, box.game.stop
    # From this inning on, the rules, the tables and the starting batters no longer change.
    steady = max(spec.steady_inning, *(staying.shape[1] for staying in box.staying))
    halves = defaultdict(list)
    for side, inning, close, openings in _halves(spec, form):
        if stop and inning > stop:
            break
        halves[side, min(inning, steady), spec.phase(side, inning, close)].append(openings)

    @cache
    def chain(side: int, row: int) -> RunnerChain:
        tables = spec.sides[side].distinct[0][row]
        return RunnerChain(form.tables(side, tables) if form else tables[None], box.stealers[side])

    sides = [np.zeros((offense.slots + OTHER_LINES, len(Stat))) for offense in spec.sides]
    for (side, inning, phase), parts in halves.items():
        rules, staying = spec.schedule[inning, side], box.staying[side]
        openings = Openings(*map(np.concatenate, zip(*parts, strict=True)))
        hook, rows = spec.sides[side].staff.hook, spec.sides[side].distinct[1][phase]
        chains = [chain(side, row) for row in rows.tolist()]
        lines = half_inning_lines(chains, hook, inning, rules.opening, rules.cap, openings)
        replaced = lines[:-OTHER_LINES] * (1 - staying[:, [min(inning, staying.shape[1]) - 1]])
        lines[:-OTHER_LINES] -= replaced
        lines[SUBSTITUTES] = replaced.sum(axis=0)
        sides[side] += lines
    return sides


def _halves(spec: GameSpec, form: Form | None) -> Iterator[_Half]:
    """Every half-inning that may be played."""
    first_pitch, chances = spec.at(None)[1], LEVEL_CHANCES if form else np.ones(1)
    level = np.arange(len(chances))
    faced = np.full(len(level), first_pitch.starter_in[0, AWAY] - 1)
    first = Standing(level, 0 * level, 0 * level, faced, chances)
    yield from _begun(spec, AWAY, 1, first, 0 * level)
    last = max(spec.schedule.innings, spec.last_starter_inning)
    joint = Joint(spec, form, first_pitch, np.ones(1), last)
    for inning, side in list(product(range(1, last + 1), SIDES))[1:]:
        if inning - (side == AWAY) >= spec.schedule.first_deciding_inning:
            joint.keep_undecided()
        yield from _from_nodes(joint, side, inning)
        joint.play()

    def kernel(side: int, inning: int, close: bool) -> Floats:
        return bullpens[side].whole_half(inning, close).ends

    bullpens = [Side(spec, side, form, 0.0) for side in SIDES]
    tied = joint.ties()[1].sum(axis=0)  # [away leadoff, home leadoff]
    for inning in innings_from(last + 1, spec.schedule):
        if tied.sum() < UNDECIDED:
            break
        extra = ExtraInning.of(spec, inning, kernel)
        tops = tied.sum(axis=1)[None]
        for side, mass in ((AWAY, tops), (HOME, extra.away.sum(axis=2).T @ tied)):
            behind, leadoff = np.indices(mass.shape).reshape(2, -1)
            level, slot = np.divmod(leadoff, spec.sides[side].slots)
            nodes = Standing(level, 0 * slot, slot, np.full(len(slot), -1), mass.ravel())
            yield from _begun(spec, side, inning, nodes, -behind)
        away, home = extra.ties
        tied = (away.swapaxes(1, 2) @ tied @ home).sum(axis=0)


def _from_nodes(joint: Joint, side: int, inning: int) -> Iterator[_Half]:
    spec, (mass, lead) = joint.spec, joint.by_other_runs()
    if spec.schedule[inning, side].wins_at == NO_LIMIT and len(spec.closeness(side, inning)) == 1:
        mass = mass.sum(axis=0, keepdims=True)  # the lead does not matter
    runs, node = np.nonzero(mass > NEGLIGIBLE / len(mass))
    nodes = Standing._make(column[node] for column in joint.standing(side))
    return _begun(spec, side, inning, nodes._replace(chance=mass[runs, node]), lead[runs, node])


def _begun(spec: GameSpec, side: int, inning: int, nodes: Standing, lead: Ints) -> Iterator[_Half]:
    """A half-inning's openings, by whether the batting side's `lead` is close."""
    wins_at, kinds = spec.schedule[inning, side].wins_at, spec.closeness(side, inning)
    needed = wins_at - lead if wins_at < NO_LIMIT else np.full(len(lead), NO_LIMIT)
    starter_in = (nodes.faced >= 0).astype(np.intp)
    batters = np.where(starter_in, nodes.faced, nodes.slot)
    openings = Openings(nodes.chance, nodes.level, starter_in, batters, nodes.runs, needed)
    live, close = np.flatnonzero(nodes.chance > 0), spec.is_close(lead) & (len(kinds) > 1)
    for (kind,), at in groups(close[live]):
        yield side, inning, bool(kind), Openings._make(own[live[at]] for own in openings)
