"""Scaling groups of a table's plays against one another, within each state."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    """`groups.weighted(source[rows], weights)`, whose chances are made only if they are asked for.

    A game has a row for every phase and stage. Most questions never meet nearly half of them, and
    the compiled solvers take the rest as their `Factored` parts. The weights must be positive.
    """

    groups: PlayGroups
    source: Table
    rows: Ints
    weights: Floats
    group_chances: Floats  # of the source

    def __init__(self, groups: PlayGroups, source: Table, rows: Ints, weights: Floats) -> None:
        chances = groups.chances(source.probability)
        vars(self).update(transitions=groups.plays, groups=groups, source=source, rows=rows)
        vars(self).update(weights=weights, group_chances=chances)

    @cached_property
    def probability(self) -> Floats:
        probability = self.factors().take(self.groups.cell, axis=-1)
        for own, row in zip(probability, self.rows.tolist(), strict=True):
            own *= self.source.probability[row]
        return unchecked_table(self.transitions, probability).probability

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows.shape + self.source.shape[1:]

    @cached_property
    def known(self) -> Bools:
        return self.source.known

    def factors(self) -> Floats:
        """Those of `PlayGroups.factors`, for each of its tables."""
        return self.groups.factors(self.group_chances[self.rows], self.weights)

    def __getitem__(self, index: Any) -> Table:
        if "probability" in vars(self) or not isinstance(index, np.integer | np.ndarray):
            return super().__getitem__(index)
        picked = np.arange(len(self.rows))[index]
        some = self._of_rows(picked.ravel())
        if picked.ndim == 1:
            return some
        made = some.probability.reshape(picked.shape + some.probability.shape[1:])
        return unchecked_table(self.transitions, made)

    def _of_rows(self, picked: Ints) -> "WeightedRows":
        """It shares nothing that is made on demand, which another thread may be making now."""
        some = object.__new__(WeightedRows)
        vars(some).update(transitions=self.transitions, groups=self.groups, source=self.source)
        vars(some).update(group_chances=self.group_chances)
        vars(some).update(rows=self.rows[picked], weights=self.weights[picked])
        return some


class Factored(NamedTuple):
    """A flat array of tables as `chances[source] * factors[:, cell]`. There may be no factors."""

    chances: Floats
    source: Ints
    factors: Floats
    cell: NDArray[np.uint32]

    @classmethod
    def of(cls, tables: Table) -> "Factored":
        if not isinstance(tables, WeightedRows):
            chances = _flat(tables.probability)
            return cls(chances, np.arange(len(chances)), np.zeros((0, 0)), np.zeros(0, np.uint32))
        source = np.arange(math.prod(tables.source.shape)).reshape(len(tables.group_chances), -1)
        return cls(
            _flat(tables.source.probability),
            source[tables.rows].ravel(),
            _flat(tables.factors()),
            tables.groups.cell.astype(np.uint32),
        )

    def of_plays(self, plays: Ints) -> Floats:
        """The chances [table, play] of a few plays."""
        chances: Floats = self.chances.take(plays, axis=1)[self.source]
        return chances * self.factors.take(self.cell[plays], axis=1) if self.cell.size else chances


def _flat(array: Floats) -> Floats:
    return np.ascontiguousarray(array).reshape(-1, array.shape[-1])
