"""The count in the exact engine, against values worked out one pitch at a time."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import chains, situations

import baseout as bo
from baseout.estimate.pitches import pitch_model
from baseout.exact.game.by_count import call_values
from baseout.exact.game.solution import solve
from baseout.model.count import COUNTS, ENDED, NEXT_COUNT, Call
from baseout.model.events import Event
from baseout.model.game_states import GameStates
from baseout.model.situation_grid import situation_grid
from baseout.model.states import BASES, RUNNING

LEAGUE = bo.season(2024)
CAPPED = bo.Rules(innings=3, last_inning=4, run_cap=2)


def with_pitches(game):
    return replace(game, pitches=partial(pitch_model, LEAGUE))


def next_pitch(spec, before):
    """The chance of each game state after one pitch, and whether a play came of it."""
    chain, state, count = (
        spec.pitch_model.chain(spec.table_at(before)),
        before.state[0],
        before.count[0],
    )
    call, kind, after = chain.plays[state, count].nonzero()
    standing = np.where(kind == RUNNING, NEXT_COUNT[count, call], 0)
    played = replace(before.after(kind, after), count=standing)
    (calls,) = chain.quiet[state, count].nonzero()
    quiet = replace(before[0 * calls], count=NEXT_COUNT[count, calls])
    chances = np.append(
        chain.plays[state, count, call, kind, after], chain.quiet[state, count, calls]
    )
    return chances, GameStates.join([played, quiet]), np.arange(len(chances)) < len(call)


@settings(max_examples=12)
@given(chains(most_slots=3, most_innings=3), st.sampled_from(COUNTS[1:]), st.data())
def test_a_count_is_worth_the_mean_of_its_successors(game, count, data):
    spec, before = with_pitches(game).at(replace(data.draw(situations(game)), count=count))
    chances, after, _ = next_pitch(spec, before)
    solution = solve(spec)
    assert chances.sum() == pytest.approx(1, abs=1e-12)
    now, then = np.split(solution.win_probabilities(GameStates.join([before, after])), [1])
    assert chances @ then == pytest.approx(now[0], abs=1e-11)
    scored = np.minimum(after.inning_runs - before.inning_runs, spec.runs_to_cap(before))
    now, then = (
        runs @ np.arange(runs.shape[1]) for runs in map(solution.inning_runs, (before, after))
    )
    assert chances @ (scored + then) == pytest.approx(now[0], abs=1e-10)


@settings(max_examples=8)
@given(st.floats(0.1, 6), st.floats(0.5, 2.5), st.floats(0.5, 2), st.sampled_from([1968, 2024]))
def test_0_0_is_worth_the_mean_of_its_successors_too(running, walks, strikeouts, year):
    table = bo.season(year).table
    plays = table.transitions
    kinds = [plays.kind == RUNNING, plays.event == Event.WALK, plays.event == Event.STRIKEOUT]
    scaled = table.scaled(np.select(kinds, [running, walks, strikeouts], 1.0))
    game = bo.Game(replace(bo.season(year), table=scaled))
    solution = solve(game)
    for outs, bases in np.ndindex(3, 8):
        spot = bo.Situation(inning=9, outs=outs, bases=BASES[bases], home_score=1)
        before = game.at(spot)[1]
        chances, after, _ = next_pitch(game, before)
        assert chances.sum() == pytest.approx(1, abs=1e-12) and chances.min() > 0
        (now,), then = map(solution.inning_runs, (before, after))
        runs = after.inning_runs[:, None] + np.arange(then.shape[1])
        assert chances @ (then * runs).sum(axis=1) == pytest.approx(now @ range(len(now)), abs=1e-9)
        assert chances @ (then * (runs == 0)).sum(axis=1) == pytest.approx(now[0], abs=1e-9)
        wins = chances @ solution.home_value(after)
        assert wins == pytest.approx(solution.home_value(before)[0], abs=5e-5)


@pytest.mark.parametrize(
    "game",
    [
        bo.Game(LEAGUE),
        bo.Game(LEAGUE, CAPPED, "observed"),
        bo.Game(LEAGUE, CAPPED, home=[1968, 2000]),
    ],
    ids=["league", "capped", "lineup"],
)
def test_the_leverages_are_the_expected_changes(game):
    spot = bo.Situation(inning=3, half="bottom", outs=1, bases="1_3", away_score=2, home_score=1)
    solution, changes = solve(game), {}
    for count in ("3-2", "2-2", "0-0"):
        before = game.at(replace(spot, count=count, inning_runs=1))[1]
        chances, after, played = next_pitch(game, before)
        change = chances @ np.abs(solution.home_value(after) - solution.home_value(before))
        expected = change * solution.leverage_per_pitch_change
        assert solution.pitch_leverage(before)[0] == pytest.approx(expected, rel=1e-9)
        changes[count] = chances[played], solution.home_value(after[played]), before
    chances, values, before = changes["3-2"]  # every other pitch is a foul, which changes nothing
    change = chances @ np.abs(values - solution.home_value(before)) / chances.sum()
    assert solution.leverage(before)[0] == pytest.approx(change * solution.leverage_per_change)


@pytest.mark.parametrize("rules", ["mlb", CAPPED], ids=["mlb", "capped"])
def test_the_table_by_count_has_the_plain_table_at_0_0_and_agrees_with_single_answers(rules):
    game = bo.Game(LEAGUE, rules, "observed")
    table, plain = bo.win_table_by_count(game, leverage=True), bo.win_table(game)
    first = table.query("balls == 0 and strikes == 0").reset_index(drop=True)
    results = ["home_win", "away_win", "tie", "leverage", "pitch_leverage"]
    assert first.iloc[:, :5].equals(plain.iloc[:, :5])
    np.testing.assert_allclose(first[results[:4]], plain[results[:4]], atol=1e-11)
    some = table.sample(300, random_state=1)
    # Two equal tables a side take the solver's general route.
    again = bo.win_probabilities(game.between([LEAGUE] * 2, None), some.drop(columns=results))
    np.testing.assert_allclose(again[results], some[results], atol=1e-10)


def test_an_average_pitch_has_a_leverage_of_1():
    """Plays are met as the simulator meets them, and counts as the chain does."""
    game = bo.Game(LEAGUE)
    plays = bo.simulate_plays(game, 3000, seed=1)
    plays = plays.assign(home_lead=(plays.home_score - plays.away_score).clip(-15, 15))
    plays = plays.assign(inning=plays.inning.clip(upper=10))
    keys = ["inning", "half", "outs", "bases", "home_lead"]
    met = plays.groupby(keys, observed=True).size().rename("plays").reset_index()
    table = bo.win_table_by_count(game, leverage=True).merge(met)
    visits = game.pitch_model.chain(LEAGUE.table).visits[:, 0]
    pitches = (
        table.plays
        * visits[8 * table.outs + table.bases.cat.codes, 3 * table.balls + table.strikes]
    )
    assert np.average(table.pitch_leverage, weights=pitches) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("years", [(1990,), (2010,), (2023,), (2021, 2025)], ids=str)
def test_a_ball_hurts_the_batter_only_where_he_would_rather_hit_than_walk(years):
    game = bo.Game(bo.season(*years))
    runs = bo.run_expectancy_by_count(game).expected_runs.to_numpy().reshape(24, 4, 3)
    assert (np.diff(runs, axis=1) > 0).all() and (np.diff(runs, axis=2) < 0).all()
    states = situation_grid(game, 10).game_states()
    now, ball, _ = (values * (2 * states.half[:, None] - 1) for values in call_values(game, states))
    assert NEXT_COUNT[-1, Call.CALLED_BALL] == ENDED
    hurts, walk_gains = ball < now - 1e-12, ball[:, -1:] - now
    assert hurts.any() and not hurts[np.isin(states.state % 8, (0, 1, 3, 7))].any()  # all forced
    # Batters swing at 2-0 and take 3-0, so that ball may also hurt where a walk gains very little.
    assert {COUNTS[count] for count in (hurts & (walk_gains > 0)).nonzero()[1]} <= {"2-0"}
    assert walk_gains[hurts].max() < 0.003


def test_ball_four_and_strike_three_are_a_plain_walk_and_strikeout():
    spot = bo.Situation(inning=9, half="bottom", outs=1, bases="_2_", away_score=1)
    _, ball, strike = call_values(*bo.Game(LEAGUE).at(spot))
    for value, after in ((ball, replace(spot, bases="12_")), (strike, replace(spot, outs=2))):
        assert value[0, -1] == pytest.approx(bo.win_probability(LEAGUE, after).home_win)


@settings(max_examples=8)
@given(chains(most_slots=2, most_innings=3), st.sampled_from(COUNTS[1:]), st.data())
def test_final_scores_agree_with_the_win_probability(game, count, data):
    spot = replace(data.draw(situations(game)), count=count)
    game = with_pitches(game)
    scores, chances = bo.final_scores(game, spot), bo.win_probability(game, spot)
    assert scores.probability.sum() == pytest.approx(1, abs=1e-10)
    assert (scores.home_win, scores.tie) == pytest.approx(
        (chances.home_win, chances.tie), abs=1e-10
    )


def test_a_batter_who_only_walks_or_strikes_out_has_the_runs_of_a_closed_form():
    plays = LEAGUE.table.transitions
    plain = (
        (plays.event == Event.STRIKEOUT) & (plays.after % 8 == plays.state % 8) & (plays.state < 16)
    )
    plain |= (
        (plays.event == Event.STRIKEOUT)
        & (plays.state >= 16)
        & (plays.after >= 24)
        & (plays.runs == 0)
    )
    walks = (
        (plays.event == Event.WALK)
        & (plays.runs == (plays.state % 8 == 7))
        & (plays.after // 8 == plays.state // 8)
    )
    league = bo.League(LEAGUE.table.scaled(plain | walks), "walks and strikeouts")
    walk = league.table.probability[walks & (plays.state == 23)].sum()
    at_full_count = pitch_model(league).chain(league.table).reach[23, -1, 2]
    frame = bo.run_expectancy(league, bo.Situation(count="3-2")).iloc[-1]
    assert frame.p_score == pytest.approx(at_full_count) and at_full_count > walk
    assert frame.expected_runs == pytest.approx(at_full_count / (1 - walk))
    assert frame.expected_batters == pytest.approx(1 + at_full_count / (1 - walk))
    assert frame.expected_left_on_base == pytest.approx(3)
