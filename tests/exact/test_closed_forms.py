"""Games of nothing but home runs and strikeouts, whose answers can be worked out by hand."""

import numpy as np
import pytest
from scipy.stats import nbinom
from scripted import scripted

import baseout as bo
from baseout.model.events import Event

NOTHING_ELSE = {"walks": 0, "singles": 0, "doubles": 0, "triples": 0, "advancement": "basic"}


def sluggers(chance):
    return bo.from_totals(home_runs=chance, outs=1 - chance, **NOTHING_ELSE)


def last_chance(**fields):
    return bo.Situation(inning=9, half="bottom", outs=2, **fields)


@pytest.mark.parametrize("chance", [0.1, 0.9])
def test_runs_are_negative_binomial_however_many_there_are(chance):
    spread = bo.run_distribution(sluggers(chance)).query("outs == 0 and bases == '___'")
    expected = nbinom.pmf(spread["runs"], 3, 1 - chance)
    assert spread["probability"].to_numpy() == pytest.approx(expected, abs=1e-14)
    assert 1 - expected.sum() < 1e-12


def test_a_high_scoring_game_matches_its_two_score_distributions():
    game = bo.Game(sluggers(0.8), rules="regulation", home=sluggers(0.82))
    runs = np.arange(2000)
    away, home = nbinom(27, 0.2), nbinom(27, 0.18)
    chances = bo.win_probability(game)
    assert chances.home_win == pytest.approx(away.pmf(runs) @ home.sf(runs), abs=1e-12)
    assert chances.tie == pytest.approx(away.pmf(runs) @ home.pmf(runs), abs=1e-12)


@pytest.mark.parametrize("chance", [0.9, 0.97])
def test_equal_sides_are_equal_even_with_a_hundred_runs_an_inning(chance):
    chances = bo.win_probability(bo.Game(sluggers(chance), bo.Rules(innings=1, last_inning=1)))
    tie = (nbinom.pmf(np.arange(5000), 3, 1 - chance) ** 2).sum()
    assert (chances.home_win, chances.tie) == pytest.approx(((1 - tie) / 2, tie), abs=1e-12)


def test_extra_innings_go_to_the_side_that_wins_an_inning_first():
    game = bo.Game(sluggers(0.1), rules="mlb-classic", home=sluggers(0.2))
    runs = np.arange(200)
    away, home = nbinom(3, 0.9), nbinom(3, 0.8)
    won, lost = away.pmf(runs) @ home.sf(runs), home.pmf(runs) @ away.sf(runs)
    chances = bo.win_probability(game, bo.Situation(inning=47))
    assert (chances.home_win, chances.tie) == pytest.approx((won / (won + lost), 0), abs=1e-13)


def test_a_walk_off_home_run_counts_in_full_and_any_other_play_only_as_needed():
    spot = last_chance(bases="123", away_score=3, home_score=3)
    assert bo.final_scores(bo.Game(sluggers(0.1)), spot).probability[3, 7] == pytest.approx(0.1)
    line = {**NOTHING_ELSE, "triples": 1, "home_runs": 0, "outs": 9}
    scores = bo.final_scores(bo.Game(bo.from_totals(**line), rules="regulation"), spot)
    assert scores.probability[3, 3:5] == pytest.approx([0.9, 0.1])


def test_a_cap_cuts_even_a_home_run():
    game = bo.Game(sluggers(0.1), rules=bo.load_rules("regulation", run_cap=5))
    spot = last_chance(bases="123", away_score=6, home_score=4, inning_runs=3)
    assert bo.win_probability(game, spot).tie == pytest.approx(0.1)
    assert bo.win_probability(game, spot).home_win == 0
    assert bo.run_expectancy(game, spot)["expected_runs"].iloc[-1] == pytest.approx(0.2)


def test_the_visitors_must_hold_a_mercy_lead_to_the_end_of_the_inning():
    game = bo.Game(sluggers(0.1), rules=bo.Rules(mercy=((5, 10),)))
    spot = bo.Situation(inning=5, half="bottom", outs=2, away_score=10)
    assert bo.final_scores(game, spot).probability[10, 0] == pytest.approx(0.9)


def test_an_inning_starts_with_its_automatic_runner():
    game = bo.Game(sluggers(0.1), rules=bo.load_rules("mlb", last_inning=10))
    scores = bo.final_scores(game, bo.Situation(inning=10, half="bottom"))
    assert scores.probability[0, 1:3] == pytest.approx([0, 1 - 0.9**3])


def test_leverage_is_the_swing_over_the_mean_swing_of_a_game():
    """One inning, at most one run a side, and ties stand: twelve situations to add up."""
    game = bo.Game(sluggers(0.2), rules=bo.Rules(innings=1, last_inning=1, run_cap=1))
    reached, scores = 0.8 ** np.arange(3), 1 - 0.8 ** np.arange(3, 0, -1)
    swing = 2 * 0.2 * (1 - scores) / 2  # a run is worth half a win to either side
    mean = reached @ swing / reached.sum()
    for outs in range(3):
        found = bo.win_probability(game, bo.Situation(outs=outs)).leverage
        assert found == pytest.approx(swing[outs] / mean)


def test_running_plays_are_plays_but_not_batters():
    state = np.arange(24)
    after = np.where(state < 16, state + 8, 24 + np.array([(s % 8).bit_count() for s in range(24)]))
    events = [[Event.STRIKEOUT], [Event.FOUL_ERROR]]
    table = bo.Table.from_weights(state, events, 0, [after, state], 0, [[3], [1]])
    chain = bo.absorption(bo.League(table, "test"))
    assert (chain.expected_batters.iloc[0], chain.expected_plays.iloc[0]) == pytest.approx((3, 4))


def test_what_may_never_end_is_refused():
    with pytest.raises(bo.BaseoutError, match="an inning may never end"):
        bo.run_expectancy(sluggers(0.9999))
    with pytest.raises(bo.BaseoutError, match="the game may never end"):
        bo.win_probability(bo.Game(sluggers(0)))
    assert bo.win_probability(bo.Game(sluggers(0), rules="npb")).tie == 1


def test_one_batter_who_is_never_out_does_not_stop_a_lineup():
    sure = bo.Table.stack([sluggers(0.5).table, sluggers(0).table])
    always = sure[0].scaled(sure.transitions.event == Event.HOME_RUN)
    game = bo.Game(sluggers(0), rules="regulation", away=[always, sluggers(0)])
    assert bo.final_scores(game).probability[27, 0] == pytest.approx(1)


def test_long_lineups_that_never_score_are_refused():
    outs = bo.Table.stack([scripted("O", "O").sides[0].tables[0, 0, 0]] * 25)
    with pytest.raises(bo.BaseoutError, match="may never end"):
        bo.win_probability(bo.Game(2024, "mlb-classic", away=outs, home=outs))
