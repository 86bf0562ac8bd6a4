"""The half-inning of one table, against the solver of lineups and against answers known by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import nbinom
from tables import tables

import baseout as bo
from baseout.exact.half_inning.lineup import HalfInning
from baseout.exact.half_inning.one_table import OneTableInning
from baseout.model.schedule import NO_LIMIT
from baseout.model.states import LIVE, RUNNERS


def homers_or_outs(chance):
    others = {"walks": 1e-30, "singles": 0, "doubles": 0, "triples": 0, "advancement": "basic"}
    return bo.from_totals(home_runs=chance, outs=1 - chance, **others).table.moves[None]


def padded(chances, runs=1000):
    return np.pad(chances, ((0, 0), (0, runs - chances.shape[1])))


@given(tables(), st.sampled_from([1, 2, 5, 40, NO_LIMIT]))
def test_its_runs_are_those_of_a_lineup_of_one(table, cap):
    found, wanted = (
        padded(solver(table.moves[None]).kernel(cap)[0, :, :, 0])
        for solver in (OneTableInning, HalfInning)
    )
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-14)


@given(tables(), st.integers(0, LIVE - 1))
def test_its_plays_add_up_to_the_fundamental_matrix(table, start):
    wanted = np.linalg.inv(np.eye(LIVE) - table.moves[..., :LIVE].sum(axis=0))[start]
    found = OneTableInning(table.moves[None]).plays_by_runs(start)
    np.testing.assert_allclose(found.sum(axis=0), wanted, rtol=0, atol=1e-12)


@pytest.mark.parametrize("chance", [1e-9, 0.03, 0.9])
def test_a_first_home_run_also_brings_in_the_runners(chance):
    chances = padded(OneTableInning(homers_or_outs(chance)).kernel()[0, :, :, 0])
    loaded = 7
    homers = nbinom.pmf(np.arange(900), 3, 1 - chance)
    wanted = np.concatenate([homers[:1], np.zeros(RUNNERS[loaded]), homers[1:]])
    np.testing.assert_allclose(chances[loaded, : len(wanted)], wanted, rtol=0, atol=1e-14)


def test_rows_with_and_without_a_cap_share_a_short_run_axis():
    moves, leadoff = homers_or_outs(0.3), np.zeros(2, np.intp)
    visits = HalfInning(moves).visits(leadoff, leadoff[:, None]).capped(np.array([2, 100_000]))
    capped, uncapped = visits.runs()[:, 0]
    assert len(uncapped) < 200
    np.testing.assert_allclose(uncapped, nbinom.pmf(np.arange(len(uncapped)), 3, 0.7), atol=1e-14)
    assert capped[2] == pytest.approx(nbinom.sf(1, 3, 0.7))


def test_an_inning_that_hardly_ends_is_refused():
    with pytest.raises(bo.BaseoutError, match="may never end"):
        OneTableInning(homers_or_outs(0.995)).kernel()
