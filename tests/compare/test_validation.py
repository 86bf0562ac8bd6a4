"""Validation passes a correct build, and fails one with a fault planted in the simulator."""

from dataclasses import replace

import numpy as np
import pytest
from scripted import scripted
from tables import random_table

import baseout as bo
from baseout.compare import validation
from baseout.compare.sparse_chain import sparse_chain_checks
from baseout.exact.game import induction
from baseout.model import game_spec
from baseout.model.events import Event
from baseout.model.schedule import Schedule
from baseout.model.states import LIVE
from baseout.sim import alias, kernel, setup


def failures(**options):
    result = bo.validate(seed=1, threads=1, **{"effort": 0.05, "matchups": False, **options})
    failed = {check.name for check in result.checks if not check.passed}
    assert result.passed == (not failed)
    return failed


def plant(monkeypatch, module, name, fault):
    """Pass what a function of the simulator is given through `fault`."""
    sound = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: sound(*fault(*given)))


@pytest.fixture
def few_games(monkeypatch):
    """Saves time where only the half-innings matter; they stay as many as usual."""
    monkeypatch.setattr(validation, "WIN_GAMES", 100)
    monkeypatch.setattr(validation, "SCORE_GAMES", 100)


def test_a_correct_build_passes_on_every_kind_of_check():
    shares = []
    result = bo.validate(seed=1, effort=0.05, progress=shares.append)
    assert result.passed, result
    assert sum(shares) == pytest.approx(1)
    checks = {check.name: check for check in result.checks}
    assert len(checks["run expectancy"].differences) == LIVE + 1
    assert {"automatic runner", "ties", "mercy rule", "run cap", "NYA at LAN, 2024"} < set(checks)
    assert "0.78%" in checks["earned runs 2000-2012"].detail
    assert not checks["earned runs 2020-2025"].graded
    labels = [label for check in result.checks for label in check.labels]
    assert sum(label.endswith("home win") for label in labels) > 400
    # Differences that were all but zero, or far too wide, would show that nothing was measured.
    assert 0.9 < np.concatenate([check.differences for check in result.checks]).std() < 1.05


def test_a_seed_gives_one_verdict_on_any_thread_count():
    one, other = (bo.validate(seed=2, effort=0.002, matchups=False, threads=n) for n in (1, 3))
    assert one.to_frame().equals(other.to_frame())


def test_a_home_run_rate_that_is_off_by_one_percent_fails(monkeypatch, few_games):
    def shifted(tables):
        return (tables.scaled(np.where(tables.transitions.event == Event.HOME_RUN, 1.01, 1)),)

    plant(monkeypatch, alias, "of_tables", shifted)
    assert "run expectancy" in failures(effort=1)


def test_a_missing_automatic_runner_fails(monkeypatch):
    plant(monkeypatch, setup, "_schedule", lambda r: (r.changed({"runner_from_inning": None}),))
    failed = failures()
    assert "automatic runner" in failed
    assert not failed & {"run expectancy", "unlimited extra innings"}


def test_dropping_the_runs_on_a_third_out_fails(monkeypatch, few_games):
    def dropped(slots, kind, after, runs):
        return slots, kind, after, runs * (after < LIVE)

    plant(monkeypatch, alias, "outcomes_of", dropped)
    assert {"run expectancy", "run distribution"} <= failures(effort=1)


@pytest.mark.parametrize(
    ("change", "check"),
    [({"mercy": ()}, "mercy rule"), ({"open_from_inning": None}, "run cap")],
)
def test_a_forgotten_rule_fails_its_own_check(monkeypatch, change, check):
    plant(monkeypatch, setup, "_schedule", lambda rules: (rules.changed(change),))
    assert failures() == {check}


def test_a_walk_off_home_run_that_is_cut_short_fails(monkeypatch):
    sound = alias.outcomes_of
    monkeypatch.setattr(alias, "outcomes_of", lambda *given: sound(*given) & ~(1 << kernel.HOMER))
    failed = failures()
    assert "final scores" in failed
    assert "win probability" not in failed


def test_a_starter_who_is_never_pulled_fails_the_real_matchups(monkeypatch):
    plant(monkeypatch, setup, "_pull", lambda hook: (hook and type(hook)(0 * hook.pull),))
    failed = failures(effort=0.2, matchups=True)
    assert failed
    assert failed <= {"form", "box scores", "random staffs", "NYA at LAN, 2024", "PIT at CIN, 1975"}


def test_a_simulator_that_leaves_out_form_fails(monkeypatch):
    plant(monkeypatch, setup, "_side", lambda own, levels: (own, levels[[1, 1, 1]]))
    engines = validation.EngineComparer(np.random.default_rng(1))
    compared = engines.scores(bo.Game(2024), [bo.Situation()], 100_000, form=True)
    assert not compared.judged(validation.FALSE_ALARM).passed


def test_earned_runs_that_are_off_fail(monkeypatch):
    sound = validation.basic_earned_runs
    monkeypatch.setattr(validation, "basic_earned_runs", lambda totals: 1.02 * sound(totals))
    assert failures(effort=0.001) == {"earned runs 2000-2012"}


def test_any_model_and_rules():
    league = bo.League(random_table(1), "random")
    rules = bo.Rules(innings=1, last_inning=2, run_cap=2, runner_from_inning=1, mercy=[(1, 1)])
    assert not failures(game=bo.Game(league, rules, away=[random_table(2), random_table(3)]))


def test_rules_that_a_model_cannot_be_played_by_are_shown_ungraded():
    result = bo.validate(scripted("O", "O", last_inning=9), seed=1, effort=0.001, matchups=False)
    checks = {check.name: check for check in result.checks}
    assert result.passed
    assert checks["ties"].graded
    assert checks["unlimited extra innings"].verdict == "ungraded"


@pytest.mark.parametrize(
    ("misread", "caught"),
    [
        (lambda rules: {"mercy": [(n, lead + 1) for n, lead in rules.mercy]}, {"mercy rule"}),
        (lambda rules: {"run_cap": rules.run_cap and rules.run_cap + 1}, {"run cap"}),
        (lambda rules: {"runner_bases": "1__"}, {"this game", "automatic runner"}),
        (lambda rules: {"last_inning": rules.last_inning and rules.last_inning + 1}, {"ties"}),
    ],
)
def test_the_sparse_chain_catches_a_rule_that_the_schedule_misreads(monkeypatch, misread, caught):
    monkeypatch.setattr(game_spec, "schedule_of", lambda r: Schedule(replace(r, **misread(r))))
    checks = sparse_chain_checks(bo.Game(2024))
    assert {check.name for check in checks if not check.passed} == {
        f"sparse chain: {name}" for name in caught
    }


def test_a_fault_far_too_small_for_the_simulator_fails_the_sparse_chain(monkeypatch):
    plant(monkeypatch, induction, "step_back", lambda kernel, *rest: (kernel * (1 - 1e-8), *rest))
    failed = failures(effort=0.002)
    assert len(failed) == 6
    assert all(name.startswith("sparse chain") for name in failed)


def test_a_result_keeps_what_its_game_assumed(monkeypatch):
    monkeypatch.setattr(validation, "_comparisons", lambda *_: ())
    plain = bo.Game(rules=bo.Rules(innings=1))
    about = plain.about.assuming("starters tire")
    game = game_spec.GameSpec(plain.rules, plain.sides, plain.close, about)
    usual, less = (bo.validate(game, effort=x, matchups=False).about.assumed for x in (1, 0.5))
    assert usual == "starters tire"
    assert less == "starters tire; 0.5 times the usual number of games is enough"
