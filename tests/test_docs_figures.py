"""The figures in the manual's prose and tables that the bundled data can give."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from explorer_pages import explored, little_league
from manual import assert_row, assert_says, stated

import baseout as bo
from baseout.compare import run_prediction
from baseout.compare.backtest import bundled_backtest
from baseout.compare.history import relative_errors, team_errors
from baseout.compare.scoring import runs_in_games, spread
from baseout.compare.validation import HALF_INNINGS
from baseout.data.store.players import Kind, season_effects
from baseout.data.store.seasons import counted_seasons, seasons
from baseout.estimate import habits, running_plays
from baseout.model.events import Event, Tactic
from baseout.model.players import PA_RESULTS
from baseout.model.states import BASES, OUTS

CAP_AND_TIES = "--rule run_cap=5 --rule open_from_inning=6 --rule last_inning=8"


def state(outs, bases):
    return 8 * outs + BASES.index(bases)


def mean_error(frame, first, last, runs="runs"):
    return relative_errors(frame[frame.season.between(first, last)], runs).abs().mean()


@cache
def history():
    return bo.history(1955, 2025)


@cache
def saved_backtest(in_season=False):
    """The bundled forecasts, which tests/compare/test_backtest.py holds to the code's."""
    return bo.backtest_summary(bundled_backtest(in_season)).set_index("season")


def test_the_headline_figures():
    assert_says("README", "within {} on average", mean_error(history(), 1955, 2025))
    gain = saved_backtest(in_season=True).gain
    phrase = "forecasts of {}-{}, from what was known that morning | log loss {} to {} below"
    assert_says("README", phrase, *gain.index[[0, -1]], gain.min(), gain.max())
    game = bo.Game(2024, away=bo.team("ATL", 2024), home=bo.team("LAN", 2024))
    assert_says("README", "over {} states", bo.optimal_play(game).states)


def test_the_bundled_seasons():
    assert_says("README", "season since {}.", seasons()[0])
    assert_says("data", "Every season from {} to {} ships", seasons()[0], seasons()[-1])


def test_a_seasons_samples_and_what_smoothing_does():
    sample = bo.season(2025).sample
    assert_says("method", "2025 has {} plays with nobody on", sample[state(0, "___")])
    assert_says("method", "only {} with a lone runner on third", sample[state(0, "__3")])
    spots = [bo.Situation(inning=9, half="bottom", away_score=2, bases=b) for b in ("_2_", "__3")]
    counted, smoothed = (
        [bo.win_probability(bo.season(2025, shrink=shrink), spot).home_win for spot in spots]
        for shrink in (0, None)
    )
    assert_says("method", "on second ({}) than on third ({})", *counted)
    assert_says("method", "those chances are {} and {}.", *smoothed)


def test_the_reversals():
    league = bo.season(1950, 2025)
    plays, chances = league.table.transitions, league.table.probability
    more = 1 - bo.run_distribution(league).probability.to_numpy().reshape(24, -1).cumsum(axis=1)
    for outs, *pair in (0, "1_3", "_23"), (1, "__3", "1_3"), (1, "_23", "123"), (2, "1_3", "_23"):
        phrase = f"| {outs} | `{pair[0]}` {{}} | `{pair[1]}` {{}} |"
        assert_says("method", phrase, *(more[state(outs, bases), 0] for bases in pair))
    two_runs = more[state(2, "__3"), 1], more[state(2, "_2_"), 1]
    assert_says("method", "from `__3` ({}) than from `_2_` ({})", *two_runs)

    double_play = OUTS[plays.after] - OUTS[plays.state] == 2
    strikeout, intentional = plays.event == Event.STRIKEOUT, plays.event == Event.INTENTIONAL_WALK
    walk = intentional | (plays.event == Event.WALK)
    for phrase, chosen, outs, *all_bases in (
        ("which {} of plays from `1_3` are", double_play, 0, "1_3"),
        ("strikeout ({} against {})", strikeout, 0, "_23", "1_3"),
        ("on {} of plays against {}.", double_play, 1, "1_3", "__3"),
        ("why {} of plays from `_23`", intentional, 1, "_23"),
        ("pitched around ({} of plays against {})", walk, 2, "_23", "1_3"),
    ):
        shares = plays.state_sums(chances * chosen)
        assert_says("method", phrase, *(shares[state(outs, bases)] for bases in all_bases))


def test_the_errors_of_predicted_seasons():
    totals = bo.season_totals().query("season >= 1955")
    no_outs = totals.assign(predicted_runs=run_prediction.predicted_runs(totals, match_outs=False))
    for label, frame, runs in (
        ("All runs", history(), "runs"),
        ("All runs, without the outs recorded", no_outs, "runs"),
        ("The basic model, on earned runs", history(), "earned_runs"),
    ):
        errors = mean_error(frame, 2000, 2012, runs), mean_error(frame, 1955, 2025, runs)
        assert_row("validation", label, *errors)


def test_the_error_hardly_depends_on_the_weights_of_other_seasons(monkeypatch):
    (recent, _), _ = stated("validation", "| All runs | {} | {} |")
    for fade, _ in stated("validation", "any factor from {} to {} gives the same error"):
        monkeypatch.setattr(run_prediction, "FADE", fade)
        assert_row("validation", "All runs", recent, mean_error(bo.history(1955, 2025), 1955, 2025))


def test_the_errors_of_predicted_teams():
    teams = bo.history(2000, 2025, teams=True)
    assert_says("validation", "error, {} team-seasons of 2000-2025", len(teams))
    for row in team_errors(teams).itertuples():
        assert_row("validation", row.estimator, row.error, row.scaled_error)


def test_the_calibration():
    scored = bo.calibration()
    sample = scored.fitted[0], scored.fitted[-1], scored.neutral.times.sum(), scored.season
    assert_says(
        "validation", "fitted to {}-{} and scored before each of the {} plays of {} ", *sample
    )
    for label, forecasts in (
        ("Observed context", scored.observed),
        ("Neutral context", scored.neutral),
        ("Nine-inning model, with a tie and all of extra innings called even", scored.nine_inning),
    ):
        assert_row("validation", label, forecasts.log_loss, forecasts.brier)
    for row in scored.landmarks.itertuples():
        assert_row("validation", row.moment, row.happened, row.observed, row.neutral)


def test_the_spread_of_scores():
    scores = runs_in_games(range(2021, 2026))
    spreads = spread(scores, "happened"), spread(scores, "chain")
    assert_says("validation", "deviation of {}, against {} in", *spreads)


def test_the_strengths_of_shrinkage():
    strength, result = season_effects(2024).strength, PA_RESULTS.index
    assert_says(
        "method-players",
        "in 2024, {} for a batter's strikeouts, {} for his home runs and {} for a pitcher's",
        strength[Kind.BATTER, result("strikeouts")],
        strength[Kind.BATTER, result("home_runs")],
        strength[Kind.PITCHER, result("home_runs")],
    )


def test_the_backtest():
    summary = saved_backtest(in_season=True)
    for row, before in zip(summary.itertuples(), saved_backtest().log_loss, strict=True):
        losses = row.constant, before, row.log_loss
        assert_row("validation", row.Index, row.games, *losses, row.forecast_runs, row.runs)
    assert_says("validation", "error of {} to {}.", summary.gain_se.min(), summary.gain_se.max())


def test_how_often_third_base_is_tried():
    counted = counted_seasons(range(2009, 2026))
    plays = counted.transitions
    tried = plays.state_sums(counted.counts * (plays.tactic == Tactic.STEAL))
    second, third = (
        tried[base::8].sum() / counted.sample[base::8].sum()
        for base in (state(0, "1__"), state(0, "_2_"))
    )
    assert_says("method-decisions", "tries for third {} times as often", third / second)
    seldom = (habits.RARE / habits.USUAL) ** habits.POWER
    assert_says("method-decisions", "have {} of the league's odds", seldom)


def test_the_power_of_validation():
    league = bo.season(2025)
    homers = league.table.transitions.event == Event.HOME_RUN
    faulty = replace(league, table=league.table.scaled(1 + 0.01 * homers))
    chances = bo.run_distribution(league).probability.to_numpy().reshape(24, -1)
    runs = np.arange(chances.shape[1])
    variance = (chances @ runs**2 - (chances @ runs) ** 2).sum() / HALF_INNINGS
    shift = (bo.run_expectancy(faulty).expected_runs - chances @ runs).sum()
    assert_says("validation", "by about {} standard errors", shift / np.sqrt(variance))


def test_the_basic_model():
    totals = bo.season(2012).totals
    counts = {
        "walk or hit batter": totals.walks,
        "single": totals.singles,
        "double": totals.doubles,
        "triple": totals.triples,
        "home run": totals.home_runs,
        "out (at-bats minus hits)": totals.outs,
    }
    batters = sum(counts.values())
    for label, count in counts.items():
        assert_row("matrices", label, count, count / batters)
    names = ("walks", "singles", "doubles", "triples", "home_runs", "outs")
    line = dict(zip(names, counts.values(), strict=True))
    league = bo.from_totals(**line, advancement="basic")
    inning, year = bo.run_expectancy(league).iloc[0], history().set_index("season").loc[2012]
    entry = bo.absorption(league).P.loc["0 out 1__", "0 out 12_"]
    misprinted = bo.from_totals(**line | {"outs": 123_128}, advancement="basic")
    misprinted_runs = bo.run_expectancy(misprinted).expected_runs
    for phrase, *values in (
        ("entry is {} + {} = {}.", totals.walks / batters, totals.singles / batters, entry),
        ("**E(B) = {}**", inning.expected_batters),
        ("of {} / {} each take 3 x {} / {} ", totals.outs, batters, batters, totals.outs),
        ("**E(L) = {}**", inning.expected_left_on_base),
        ("E(L) - 3 = {}**", inning.expected_runs),
        ("Over the {} innings", year.innings),
        ("that is {} runs, against {} earned", year.predicted_earned_runs, year.earned_runs),
    ):
        assert_says("matrices", phrase, *values)
    for phrase, value in (
        ("123,128 outs | {} |", totals.outs),
        ("so starts at {}.", misprinted_runs[0]),
        ("with no outs | {} |", misprinted_runs[state(0, "_2_")]),
        ("= 0.263 | {} |", entry),
    ):
        assert_says("validation", phrase, value)


def test_the_cell_from_first_base_to_second():
    chance = bo.absorption(2024).P.loc["0 out 1__", "0 out _2_"]
    assert_says("matrices", "The {} from first base to second", chance)


@pytest.mark.parametrize("year", [1955, 1968, 1987, 2000, 2014, 2023])
def test_the_errors_of_estimated_running_plays(year, monkeypatch):
    league = bo.season(year, shrink=0)
    matrix = bo.absorption(league).P.to_numpy()
    # The season would otherwise be recognised, and nothing estimated.
    monkeypatch.setattr(running_plays, "season", lambda *_, **__: bo.season(year - 3))
    estimated, all_batters = bo.from_matrix(matrix), bo.from_matrix(matrix, 0)
    runs, runs_of_batters = (
        abs(bo.run_expectancy(other).expected_runs - bo.run_expectancy(league).expected_runs)
        for other in (estimated, all_batters)
    )
    ours, real = (bo.win_table(bo.Game(one, "mlb")).home_win for one in (estimated, league))
    errors = runs[0], runs.max(), abs(ours - real).max(), runs_of_batters[0]
    assert_row("validation", f"{year}, from {year - 3}", *errors)


@pytest.mark.parametrize(
    ("label", "youth", "options"),
    [
        ("A league", False, ""),
        ("Youth teams of 13, Little League rules", True, ""),
        ("The same with a five-run cap and ties", True, CAP_AND_TIES),
    ],
)
def test_the_sizes_of_explorer_pages(tmp_path, label, youth, options):
    """Pages with starting pitchers take too long to write here."""
    league = little_league(tmp_path, (13, 13)) if youth else ["--season", 2024]
    page = explored(tmp_path / "page.html", *league, *options.split())
    assert_says("validation", f"| {label} | {{<}} MB |", page.stat().st_size / 1e6)
