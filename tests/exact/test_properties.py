"""What must hold for any legal tables and rules."""

from dataclasses import replace

import numpy as np
import play_by_play
import pytest
import rule_book
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import chains, random_hook, random_table, rules, seeds, situations, tables

import baseout as bo
from baseout.exact.game import routes
from baseout.exact.game.backward import worked_back
from baseout.exact.game.solution import next_moves, solve
from baseout.model.game_spec import GameSpec, Offense
from baseout.model.game_states import GameStates
from baseout.model.staff import Staff
from baseout.model.states import ACCOUNTED, BASES


def exactly(expected, within=1e-11):
    return pytest.approx(expected, abs=within, rel=0)


@st.composite
def games(draw, **options):
    chain = draw(chains(**options))
    return chain, draw(situations(chain))


@given(tables())
def test_a_table_conserves_runners_and_sums_to_one(table):
    plays = table.transitions
    batters = plays.kind > 0
    assert (ACCOUNTED[plays.state] + batters == ACCOUNTED[plays.after] + plays.runs).all()
    assert table.moves.sum(axis=(0, 2)) == exactly(np.ones(24))


@given(tables())
def test_the_fast_inning_equals_the_plain_sparse_solve(table):
    league = bo.League(table, "random")
    plain, fast = bo.absorption(league), bo.run_expectancy(league)
    for name in ("expected_runs", "expected_batters", "expected_left_on_base"):
        assert fast[name].to_numpy() == exactly(getattr(plain, name).to_numpy())
    assert (plain.expected_plays >= plain.expected_batters).all()
    assert plain.A.sum(axis=1).to_numpy() == exactly(np.ones(24))
    spread = bo.run_distribution(league).groupby(["outs", "bases"], observed=True)["probability"]
    assert spread.sum().to_numpy() == exactly(np.ones(24), 1e-12)


@settings(max_examples=20)
@given(games(most_slots=2, most_innings=2))
def test_results_and_scores_equal_carrying_every_state_forward(game):
    chain, spot = game
    chain = replace(
        chain, rules=replace(chain.rules, last_inning=max(spot.inning, chain.rules.innings + 1))
    )
    expected = play_by_play.final_scores(*chain.at(spot), dropped=1e-8)
    lost = 1 - expected.sum()
    assert lost < 5e-3
    found = bo.final_scores(chain, spot).probability[:120, :120]
    # The plain solver drops unlikely states, so it can only fall short.
    assert (found - expected[: len(found), : len(found)]).min() > -1e-12
    chances = bo.win_probability(chain, spot)
    assert -1e-12 < chances.home_win - np.triu(expected, 1).sum() < lost + 1e-12
    assert -1e-12 < chances.tie - np.trace(expected) < lost + 1e-12


@given(games())
def test_final_scores_sum_to_one_and_give_the_win_probability(game):
    scores, chances = bo.final_scores(*game), bo.win_probability(*game)
    assert scores.probability.min() >= 0
    assert scores.probability.sum() == exactly(1)
    for name in ("home_win", "away_win", "tie"):
        assert getattr(scores, name) == exactly(getattr(chances, name))


@settings(max_examples=60)
@given(games())
def test_win_probability_and_runs_are_the_mean_of_their_successors(game):
    chain, position = game[0].at(game[1])
    _, kind, state, chance = next_moves(chain, position)
    after = position.after(kind, state)
    assert chance @ solve(chain).win_probabilities(after) == exactly(
        solve(chain).win_probabilities(position)[0]
    )

    def mean_runs(positions):
        chances = solve(chain).inning_runs(positions)
        return chances @ np.arange(chances.shape[1])

    counted = np.minimum(after.inning_runs, rule_book.cap(chain.rules, game[1].inning) or 99)
    total = counted - position.inning_runs + mean_runs(after)
    assert chance @ total == exactly(mean_runs(position)[0])


@given(games())
def test_forward_and_backward_routes_agree(game):
    chain, position = game[0].at(game[1])
    position = GameStates.join([position, position.after(*next_moves(chain, position)[1:3])])
    solution, position = solve(chain).induction, routes.with_spent_starters_out(chain, position)
    expected = solve(chain).win_probabilities(position)[:, : solution.results]
    assert worked_back(solution, position) == exactly(expected)
    if routes.sides_are_apart(chain, position):
        assert routes.carried_forward(solution, position) == exactly(expected)


@given(tables(), tables(), rules())
def test_win_probability_never_falls_as_the_lead_grows(away, home, played):
    table = bo.win_table(GameSpec(played, (Offense.of(away), Offense.of(home))))
    assert table[["home_win", "away_win", "tie"]].sum(axis=1).to_numpy() == exactly(1)
    moments = table.groupby(["inning", "half", "outs", "bases"], observed=True)
    assert moments["home_win"].diff().min() > -1e-12
    assert moments["away_win"].diff().max() < 1e-12


@given(tables(), rules())
def test_equal_teams_start_even(table, played):
    chances = bo.win_probability(bo.Game(bo.League(table, "random"), played))
    assert chances.home_win == exactly(chances.away_win)


@settings(max_examples=20)
@given(chains(most_slots=1, hooked=False), seeds)
def test_the_table_equals_single_situations(chain, seed):
    table = bo.win_table(chain).sample(200, random_state=seed)
    lead = table["home_lead"].to_numpy()
    state = table["outs"].to_numpy() * 8 + table["bases"].cat.codes.to_numpy()
    positions = GameStates.of(
        table["inning"], table["half"].cat.codes, state, score=((-lead).clip(0), lead.clip(0))
    )
    positions = chain.completed(positions)
    assert solve(chain).win_probabilities(positions) == exactly(
        table[["home_win", "tie"]].to_numpy()
    )
    solution = solve(chain)
    from_successors = solution.expected_change(positions) * solution.leverage_per_change
    for found in (solution.leverage(positions), from_successors):
        assert found == exactly(table["leverage"].to_numpy(), 1e-9)


@settings(max_examples=10)
@given(seeds, rules(), st.data())
def test_copies_of_one_table_in_any_lineup_under_any_hook_change_nothing(seed, played, data):
    table = random_table(seed)
    league = GameSpec(played, (Offense.of(table), Offense.of(table)))
    staged = bo.Table.stack([bo.Table.stack([table] * 9)] * 3)[None]
    hooked = Offense(staged, Staff(random_hook(seed, played.innings)))
    teams = GameSpec(played, (hooked, Offense.of(bo.Table.stack([table] * 4))))
    spot = data.draw(situations(teams))
    expected, found = bo.win_probability(league, spot), bo.win_probability(teams, spot)
    for name in ("home_win", "tie", "leverage"):
        assert getattr(found, name) == exactly(getattr(expected, name), 1e-10)
    numbers = [bo.run_expectancy(game, spot).iloc[:, 2:].to_numpy() for game in (league, teams)]
    assert numbers[1] == exactly(numbers[0], 1e-10)


def test_a_table_with_lineups_and_hooks_equals_single_situations():
    played = bo.Rules(innings=3, runner_from_inning=4)
    sides = (Offense(random_table(k, (7, 3, 2 + k)), Staff(random_hook(k, 3))) for k in range(2))
    chain = GameSpec(played, tuple(sides))
    for row in bo.win_table(chain).sample(12, random_state=1).itertuples():
        spot = bo.Situation(
            inning=row.inning,
            half=row.half,
            outs=row.outs,
            bases=row.bases,
            away_score=max(-row.home_lead, 0),
            home_score=max(row.home_lead, 0),
        )
        chances = bo.win_probability(chain, spot)
        assert (row.home_win, row.leverage) == exactly((chances.home_win, chances.leverage), 1e-9)
    assert set(bo.win_table(chain)["bases"]) == set(BASES)


def test_a_hundred_tables_that_repeat_equal_the_short_sequence():
    away, home = random_table(1, (4,)), random_table(2, (3,))
    played = bo.Rules(innings=3, runner_from_inning=4)
    short = GameSpec(played, (Offense.of(away), Offense.of(home)))
    long = GameSpec(
        played, (Offense.of(away[np.arange(100) % 4]), Offense.of(home[np.arange(12) % 3]))
    )
    assert bo.win_probability(long).home_win == exactly(bo.win_probability(short).home_win)
