"""Smoothing a season toward earlier ones. docs/validation.md quotes these figures."""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from command_line import csv_output, json_output, refusal, run
from half_seasons import half_season_errors

import baseout as bo
from baseout.data.store.seasons import counted_seasons, seasons
from baseout.estimate.leagues import without_steals
from baseout.estimate.resampling import resampled_tables, shrunk_covariance
from baseout.estimate.seasons import smoothed
from baseout.model.counts import Counts
from baseout.model.events import Event, Tactic
from baseout.model.states import state_label

# Pairs of states of which the second has all the runners of the first, as far along or further.
AHEAD = [
    (8 * outs + worse, 8 * outs + better)
    for outs, worse, better in itertools.product(range(3), range(8), range(8))
    if worse != better
    and all((better >> base).bit_count() >= (worse >> base).bit_count() for base in range(3))
]


def fundamental_matrix(table):
    onward = np.zeros((24, 28))
    np.add.at(onward, (table.transitions.state, table.transitions.after), table.probability)
    return np.linalg.inv(np.eye(24) - onward[:, :24])


def expected_runs(table):
    plays = table.transitions
    return fundamental_matrix(table) @ np.bincount(plays.state, table.probability * plays.runs)


def per_inning(table, column):
    plays = table.transitions
    times = fundamental_matrix(table)[0, plays.state] * table.probability
    return np.bincount(getattr(plays, column), times, len(Event))


def reversals(values):
    return {(state_label(a), state_label(b)) for a, b in AHEAD if values[a] > values[b]}


def test_every_season_keeps_its_runs_events_and_tactics():
    for year in seasons():
        smooth, counted = bo.season(year).table, bo.season(year, shrink=0).table
        assert expected_runs(smooth)[0] == pytest.approx(expected_runs(counted)[0], rel=1e-8)
        for column in ("event", "tactic"):
            wanted = per_inning(counted, column)
            np.testing.assert_allclose(per_inning(smooth, column), wanted, rtol=1e-8)


def test_no_season_has_a_state_without_triples_or_errors_or_a_reversal_in_runs():
    for year in seasons():
        table = bo.season(year).table
        for event in (Event.TRIPLE, Event.ERROR):
            assert len(set(table.transitions.state[table.transitions.event == event])) == 24, year
        assert not reversals(expected_runs(table)), year


@pytest.mark.parametrize(("shrink", "third_is_better"), [(None, True), (0, False)])
def test_a_runner_on_third_when_two_runs_down_in_2025(shrink, third_is_better):
    game = bo.Game(bo.season(2025, shrink=shrink))
    spot = {"inning": 9, "half": "bottom", "away_score": 2}
    second, third = (
        bo.win_probability(game, bo.Situation(**spot, bases=bases)).home_win
        for bases in ("_2_", "__3")
    )
    assert (third > second) == third_is_better


def test_the_reversals_that_survive_every_season_pooled():
    frame = bo.run_distribution(bo.season(1950, 2025))
    fewer = frame.probability.to_numpy().reshape(24, -1).cumsum(axis=1)
    assert reversals(1 - fewer[:, 0]) == {
        ("0 out 1_3", "0 out _23"),
        ("1 out __3", "1 out 1_3"),
        ("1 out _23", "1 out 123"),
        ("2 out 1_3", "2 out _23"),
    }
    assert reversals(1 - fewer[:, 1]) == {("2 out _2_", "2 out __3")}


def test_smoothing_predicts_the_other_half_of_a_season_better(shared_data):
    counted, smooth = half_season_errors(shared_data, expected_runs)
    assert counted == pytest.approx(0.045, abs=0.0005)
    assert smooth <= 0.037


@pytest.mark.parametrize(
    ("years", "told"),
    [
        ((2025,), "MLB 2025 smoothed toward 2017-2024 by 10000 plays a state"),
        ((2021, 2024), "MLB 2021-2024 smoothed toward 2013-2020 by 10000 plays a state"),
        ((1952,), "MLB 1952 smoothed toward 1950-1951 by 2500 plays a state"),
        ((1950,), "none"),
        ((1950, 1960), "none"),
    ],
)
def test_only_earlier_seasons_are_used_and_results_say_which(years, told):
    league = bo.season(*years)
    assert bo.run_expectancy(league).attrs["about"]["shrinkage"] == told
    known = counted_seasons(range(1950, years[-1] + 1)).transitions.keys
    assert np.isin(league.table.transitions.keys, known).all()


def test_shrink_0_gives_the_counts():
    league, counted = bo.season(2025, shrink=0), counted_seasons([2025])
    times = league.table.probability * league.sample[league.table.transitions.state]
    np.testing.assert_allclose(times, counted.counts, rtol=1e-12)
    shown = csv_output("re", "--season", 2025, "--shrink", 0).expected_runs
    np.testing.assert_allclose(shown, expected_runs(counted.table()), atol=1e-6)


def test_the_option_reaches_teams_and_totals():
    totals = "walks=500,singles=900,doubles=270,triples=25,home_runs=190,outs=4100"
    for league in (("--away", "NYA", "--home", "BOS"), ("--totals", totals)):
        assert "smoothed" in json_output("wp", *league)["about"]["shrinkage"]
        assert "smoothed" not in json_output("wp", *league, "--shrink", 0)["about"]["shrinkage"]
    basic = json_output("wp", "--advancement", "basic")
    assert basic["about"]["shrinkage"] == "none"


def test_the_option_reaches_an_amateur_team():
    sheet = Path(__file__).parents[2] / "examples/youth_team.csv"
    line = ("re", "--rules", "little-league", "--shrink", 0)
    assert "smoothed" not in run(*line, "--team", sheet).out
    assert "smoothed" in run(*line[:-2], "--team", sheet).out


def test_projected_players_are_said_to_be_projected():
    said = json_output("wp", "--away", "ATL", "--season", 2023, "--projected")["about"]["shrinkage"]
    assert said.endswith("players' rates projected from their three earlier seasons")


def test_bad_amounts_are_refused(tmp_path):
    bo.save(bo.season(), tmp_path / "model.json")
    assert "as it was saved" in refusal("re", "--model", tmp_path / "model.json", "--shrink", 0)
    for amount in ("-1", "nan"):
        assert "shrink must be" in refusal("re", "--season", 1950, "--shrink", amount)


def test_steals_and_bunts_are_judged_by_the_plays_that_the_season_had(tmp_path):
    """In 2022 pitchers stopped bunting, and in 2023 steals became easier."""
    for year in (2022, 2023):
        bo.save(bo.season(year), tmp_path / "model.json")
        leagues = bo.season(year, shrink=0), bo.season(year), bo.load(tmp_path / "model.json")
        decisions = [bo.decide(bo.Game(league), bo.Situation(bases="12_")) for league in leagues]
        for option in ("sacrifice", "double_steal"):
            counted, *others = (decision[option].success_rate for decision in decisions)
            assert others == pytest.approx([counted] * 2, rel=1e-12)


def test_a_league_without_steals_has_no_record_of_them():
    table = without_steals(bo.season()).as_counted().table
    assert per_inning(table, "tactic")[Tactic.STEAL] == 0


def test_intervals_cover_the_scatter_of_smoothed_seasons():
    """Seasons are drawn from one known table. Real ones also drift, so wider is right."""
    league, random = bo.season(2024), np.random.default_rng(0)
    plays = league.table.transitions
    usual = league.sample[plays.state] * league.table.probability

    def drawn(times):
        return Counts.of_keys(plays.keys, random.poisson(times * usual), 0, 0, 0)

    scatter = np.std([expected_runs(smoothed(drawn(1), drawn(8))) for _ in range(100)], axis=0)
    frame = bo.run_expectancy_intervals(league)
    ratio = (frame.expected_runs_high - frame.expected_runs_low) / (2 * 1.96) / scatter
    assert ratio[0] == pytest.approx(1, abs=0.15)
    assert ratio.between(0.85, 2).all(), ratio


def test_the_closed_form_for_a_shrunk_league_is_that_of_its_draws():
    league = bo.season(2024, shrink=0)
    league = replace(league, sample=league.sample / 10, shrink=1000.0)
    plays, runs = league.table.transitions, np.pad(expected_runs(league.table), (0, 4))
    surprise = plays.runs + runs[plays.after] - runs[plays.state]
    drawn = plays.state_sums(resampled_tables(league, 2000).probability * surprise)
    covariance = shrunk_covariance(league, surprise)
    np.testing.assert_allclose(covariance.diagonal(), drawn.var(axis=0), rtol=0.12)
    assert covariance.sum() == pytest.approx(drawn.sum(axis=1).var(), rel=0.1)
