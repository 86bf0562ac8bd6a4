"""Scaling groups of a table's plays against one another, within each state."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.states import LIVE
from baseout.model.table import Table, Transitions, unchecked_table

_TINY = np.finfo(float).tiny


@dataclass(frozen=True, eq=False)
class PlayGroups:
    """The `group` of each of some `plays`. Those in none of the `count` groups have that number."""

    plays: Transitions
    group: Ints
    count: int

    @cached_property
    def cell(self) -> Ints:
        """Each play's place in a flat array [state, group], where no group comes last."""
        return self.plays.state * (self.count + 1) + self.group

    def chances(self, probability: Floats) -> Floats:
        """The chance of each group [..., state, group], from those of the plays."""
        flat = probability.reshape(-1, len(self.plays))
        sums = np.empty((len(flat), LIVE, self.count))
        for state, (plays, members) in enumerate(self._by_state):
            np.matmul(flat[:, plays], members, out=sums[:, state])
        return sums.reshape(*probability.shape[:-1], LIVE, self.count)

    def factors(self, chances: Floats, weights: Floats, left: Floats | int = 1) -> Floats:
        """Factors [..., `cell`] that give the groups these `weights` [..., group].

        The groups together keep the share `left` of their `chances` in each state.
        """
        scale = left * (chances @ np.ones(self.count))
        total = (chances @ weights[..., None])[..., 0] if chances.ndim > 2 else weights @ chances.T
        scale = scale / np.maximum(total, _TINY)
        factors = np.einsum("...s,...g->...sg", scale, weights @ self._widened)
        factors[..., -1] = 1.0
        return np.asarray(factors.reshape(*scale.shape[:-1], LIVE * (self.count + 1)))

    def weighted(self, table: Table, weights: Floats) -> Table:
        """The table with its groups scaled. Its axes broadcast against those of the weights."""
        factors = self.factors(self.chances(table.probability), weights)
        probability = factors.take(self.cell, axis=-1)
        probability *= table.probability
        return unchecked_table(self.plays, probability)

    @cached_property
    def _widened(self) -> Floats:
        return np.eye(self.count, self.count + 1)

    @cached_property
    def _by_state(self) -> list[tuple[slice, Floats]]:
        members = self._widened.T[self.group]
        edges = np.searchsorted(self.plays.state, np.arange(LIVE + 1)).tolist()
        return [(slice(start, stop), members[start:stop]) for start, stop in pairwise(edges)]


class WeightedRows(Table):
    """`groups.weighted(source[rows], weights)`, of which only the rows that are asked for are made.

    A game has a row for every phase and stage, but most questions never meet nearly half of them.
    The weights must be positive.
    """

    groups: PlayGroups
    source: Table
    rows: Ints
    weights: Floats

    def __init__(self, groups: PlayGroups, source: Table, rows: Ints, weights: Floats) -> None:
        vars(self).update(
            transitions=source.transitions, groups=groups, source=source, rows=rows, weights=weights
        )

    @cached_property
    def probability(self) -> Floats:
        return self._made(np.arange(len(self.rows))).probability

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape + self.source.shape[1:]

    @cached_property
    def known(self) -> Bools:
        return self.source.known

    def __getitem__(self, index: Any) -> Table:
        if "probability" in vars(self) or not isinstance(index, np.integer | np.ndarray):
            return super().__getitem__(index)
        picked = np.arange(len(self.rows))[index]
        if picked.size >= len(self.rows):
            return super().__getitem__(index)
        made = self._made(picked.ravel()).probability
        return unchecked_table(self.transitions, made.reshape(picked.shape + made.shape[1:]))

    @cached_property
    def _chances(self) -> Floats:
        return self.groups.chances(self.source.probability)

    def _made(self, picked: Ints) -> Table:
        rows, source = self.rows[picked], self.source.probability
        factors = self.groups.factors(self._chances[rows], self.weights[picked])
        probability = factors.take(self.groups.cell, axis=-1)
        for own, row in zip(probability, rows.tolist(), strict=True):
            own *= source[row]
        return unchecked_table(self.transitions, probability)
