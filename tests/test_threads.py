"""Games, leagues and teams may be shared between threads."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import baseout as bo
from baseout.exact.game.solution import Solution
from baseout.model import play_groups

THREADS = 4


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def league_game():
    return bo.Game(bo.season(2024), context="observed")


def team_game():
    away, home = bo.team("ATL", 2023), bo.team("NYY", 2023)
    return bo.Game(away=away.with_starter("Strider"), home=home.with_starter("Gerrit Cole"))


def answers(game, thread):
    """Each thread starts with another question, so that they solve different parts at once."""
    spot = bo.Situation(inning=2 + 2 * thread, bases="1__", home_score=1)
    questions = [
        lambda: bo.win_probability(game, spot).home_win,
        lambda: bo.decide(game, spot).gain,
        lambda: bo.final_scores(game, spot).home_score_mean,
        lambda: bo.win_probability(game, spot).leverage,
        lambda: bo.run_expectancy(game, spot)["expected_runs"].sum(),
        lambda: bo.simulate(game, 2000, seed=thread, threads=1, start=spot).home_win,
    ]
    if game.teams[0]:
        relief = bo.Situation(inning=7, pitcher="Holmes", away_up=1 + thread % 2)
        questions.append(lambda: bo.win_probability(game, relief).home_win)
    return [question() for question in questions[thread:] + questions[:thread]]


@pytest.mark.parametrize(("fresh", "tries"), [(league_game, 10), (team_game, 2)])
def test_threads_that_share_a_fresh_game_get_the_answers_of_one(fresh, tries):
    expected = [answers(fresh(), thread) for thread in range(THREADS)]
    for _ in range(tries):
        game, together = fresh(), Barrier(THREADS)

        def ask(thread, game=game, together=together):
            together.wait()
            return answers(game, thread)

        with ThreadPoolExecutor(THREADS) as pool:
            np.testing.assert_allclose(list(pool.map(ask, range(THREADS))), expected, atol=1e-12)
        np.testing.assert_allclose(answers(game, 0), expected[0], atol=1e-12)


def strategy_answers(game, play, thread):
    spot = bo.Situation(inning=7, bases="12_", outs=thread % 2)
    questions = [
        lambda: play.home_win,
        lambda: bo.simulate(game, 2000, seed=1, threads=1, policy=play.policy).home_win,
        lambda: play.table()["value"].sum(),
        lambda: bo.experiment(game, play, games=0, threads=1).wins,
        lambda: bo.decide(game, spot).options["gain_se"].sum(),
        lambda: bo.simulate_plays(game, 5, seed=1)["runs"].sum(),
    ]
    return [question() for question in questions[thread:] + questions[:thread]]


def test_threads_may_share_a_solved_optimal_play():
    def fresh():
        game = bo.Game(bo.with_scoring(2024, 5), context="observed")
        return game, bo.optimal_play(game)

    expected = [strategy_answers(*fresh(), thread) for thread in range(THREADS)]
    shared, together = fresh(), Barrier(THREADS)

    def ask(thread):
        together.wait()
        return strategy_answers(*shared, thread)

    with ThreadPoolExecutor(THREADS) as pool:
        np.testing.assert_allclose(list(pool.map(ask, range(THREADS))), expected, atol=1e-12)


@pytest.mark.parametrize("name", ["league", "rules", "teams", "batting", "context", "home"])
def test_a_game_cannot_be_changed(name):
    game = bo.Game(2024)
    with pytest.raises(AttributeError, match=name):
        setattr(game, name, bo.season(1968))
    with pytest.raises(AttributeError, match=name):
        delattr(game, name)


def test_what_was_solved_is_not_pickled_with_a_game():
    game = league_game()
    size, expected = len(pickle.dumps(game)), bo.win_probability(game).home_win
    assert len(pickle.dumps(game)) < 1.5 * size
    assert bo.win_probability(pickle.loads(pickle.dumps(game))).home_win == expected


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def two_blas_threads():
    bo.simulate(2024, 10, seed=1)  # so that any BLAS that it loads is among those set
    with threadpool_limits(2, "blas"):
        if blas_threads() != {2}:
            pytest.skip("this numpy's BLAS has no threads to set")
        yield


def test_blas_has_one_thread_during_a_call_and_the_callers_own_afterwards(two_blas_threads):
    seen = []
    bo.simulate(2024, 10, progress=lambda _: seen.append(blas_threads()))
    assert seen == [{1}]
    with pytest.raises(bo.BaseoutError):
        bo.season(1800)
    assert blas_threads() == {2}


def test_a_leverage_that_is_read_later_has_one_blas_thread_too(two_blas_threads, monkeypatch):
    chances, seen = bo.win_probability(2024), []
    for name in ("leverage", "pitch_leverage"):
        monkeypatch.setattr(Solution, name, lambda *_: seen.append(blas_threads()) or [1.0])
        getattr(chances, name)
    assert seen == [{1}, {1}]


def test_a_call_that_outlasts_the_one_before_it_leaves_blas_as_it_was(two_blas_threads):
    second_began, first_ended = Event(), Event()

    def outlast(_):
        second_began.set()
        first_ended.wait()

    def start_the_second(_):
        pool.submit(bo.simulate, 2024, 10, progress=outlast)
        second_began.wait()

    with ThreadPoolExecutor(1) as pool:
        bo.simulate(2024, 10, progress=start_the_second)
        first_ended.set()
    assert blas_threads() == {2}


@pytest.mark.parametrize("rows", [np.int64(1), np.array([2, 0])])
def test_rows_are_picked_rightly_while_another_thread_makes_them_all(monkeypatch, rows):
    tables = bo.Game(2024, context="observed").sides[0].tables.source
    of_rows = play_groups.WeightedRows._of_rows

    def interrupted(shared, picked):
        assert shared.moves.size
        return of_rows(shared, picked)

    monkeypatch.setattr(play_groups.WeightedRows, "_of_rows", interrupted)
    picked = tables[rows]
    assert "probability" in vars(tables)
    np.testing.assert_array_equal(picked.probability, tables.probability[rows])
    np.testing.assert_array_equal(picked.moves, tables.moves[rows])
