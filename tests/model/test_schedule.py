"""Which situations a game can be in."""

import re
from itertools import product

import numpy as np
import pytest
import rule_book
from command_line import json_output, refusal
from hypothesis import given
from tables import random_table, rules

import baseout as bo

LEAGUE = bo.League(random_table(1), "random")


@pytest.mark.parametrize(
    ("preset", "spot"),
    [
        ("mlb", {"inning": 10, "home_score": 1}),
        ("mlb", {"inning": 14, "away_score": 3, "home_score": 4}),
        ("mlb", {"inning": 10, "away_score": 2, "home_score": 2, "inning_runs": 1}),
        ("mlb", {"inning": 10, "away_score": 5, "home_score": 2, "inning_runs": 1}),
        ("mlb", {"inning": 9, "half": "bottom", "home_score": 1}),
        ("npb", {"inning": 13}),
        ("little-league", {"inning": 5, "home_score": 12}),
        ("little-league", {"inning": 6, "home_score": 8}),
    ],
)
def test_a_finished_game_has_no_answer(preset, spot):
    for question in (bo.win_probability, bo.decide, bo.final_scores):
        with pytest.raises(bo.BaseoutError, match="the game is over"):
            question(bo.Game(LEAGUE, preset), bo.Situation(**spot))


@pytest.mark.parametrize(
    ("preset", "spot"),
    [
        ("mlb", {"inning": 9, "home_score": 5}),
        ("mlb", {"inning": 10, "away_score": 2}),  # scored in this half
        ("little-league", {"inning": 5, "home_score": 9}),  # eight runs end it only after the top
        ("little-league", {"inning": 5, "away_score": 12}),
    ],
)
def test_a_game_that_can_still_be_on_has_one(preset, spot):
    assert 0 < bo.win_probability(bo.Game(LEAGUE, preset), bo.Situation(**spot)).home_win < 1


def test_the_runs_of_an_inning_are_part_of_the_score():
    line = ("wp", "--inning", 3, "--away-score", 1, "--home-score", 5, "--inning-runs", 2)
    assert "inning_runs is 2" in refusal(*line)
    assert json_output(*line, "--half", "bottom")["home_win"] > 0.8


@pytest.mark.parametrize(
    ("inning", "half", "away", "home", "runs"),
    [
        (1, "top", 4, 0, 4),
        (1, "bottom", 5, 3, 3),
        (2, "top", 8, 5, 3),
        (2, "top", 5, 0, 0),
        (3, "bottom", 0, 11, 1),
        (1, "top", 7, 0, 0),  # which no game under the cap can reach
    ],
)
def test_runs_that_earlier_caps_had_no_room_for_count_toward_this_one(
    inning, half, away, home, runs
):
    game = bo.Game(LEAGUE, bo.Rules(innings=4, run_cap=5))
    spot = {"inning": inning, "half": half, "away_score": away, "home_score": home}
    assert game.at(bo.Situation(**spot))[1].inning_runs == runs
    if not away * home:
        row = bo.win_table(game).set_index(["inning", "half", "home_lead", "outs", "bases"])
        row = row.loc[(inning, half, home - away, 0, "___")]
        told = bo.win_probability(game, bo.Situation(**spot, inning_runs=runs))
        assert (row.home_win, row.leverage) == pytest.approx((told.home_win, told.leverage))


@given(rules(most_innings=3))
def test_exactly_the_situations_that_the_rules_allow_are_taken(played):
    game = bo.Game(LEAGUE, played)
    table = bo.win_table(game)
    tabled = set(zip(table["inning"], table["half"], table["home_lead"], strict=True))
    for spot in product(range(1, 7), ("top", "bottom"), (0, 1, 4, 9), (0, 1, 9), range(3)):
        names = ("inning", "half", "away_score", "home_score", "inning_runs")
        try:
            game.at(bo.Situation(**dict(zip(names, spot, strict=True))))
        except bo.BaseoutError:
            assert not rule_book.is_live(played, *spot), spot
        else:
            assert rule_book.is_live(played, *spot), spot
        inning, half, away, home, runs = spot
        if inning <= game.steady_inning and not runs:
            assert ((inning, half, home - away) in tabled) == rule_book.is_live(played, *spot)


def test_a_game_may_have_the_most_innings_under_any_preset_that_plays_on():
    for preset in ("mlb", "mlb-classic", "regulation"):
        found = json_output("wp", "--rules", preset, "--rule", "innings=50")
        assert found["home_win"] == pytest.approx(found["away_win"])
    game = bo.Game(2024, bo.load_rules("mlb", innings=50))
    plays = bo.simulate_plays(game, seed=1, start=bo.Situation(inning=50, outs=2, half="bottom"))
    assert plays["inning"].max() > 50
    assert plays[plays["inning"] == 51]["bases"].iloc[0] == "_2_"


@pytest.fixture(scope="module")
def starters():
    away, home = (bo.team(code, 2023) for code in ("ATL", "NYY"))
    return bo.Game(away=away.with_starter("Strider"), home=home.with_starter("Gerrit Cole"))


def test_a_starter_has_faced_everyone_who_is_out_on_base_or_home(starters):
    counted = 0
    for inning, outs, bases, runs, up in product(
        range(1, 6), range(3), ("___", "12_"), range(3), range(1, 10)
    ):
        spot = bo.Situation(inning=inning, outs=outs, bases=bases, away_score=runs, away_up=up)
        said = starters.about_at(starters.at(spot)[1]).assumed
        least = 3 * (inning - 1) + outs + runs + (bases == "12_") * 2
        possible = [n for n in range(least, least + 3 * (inning - 1) + 1) if n % 9 == up - 1]
        if found := re.search(r"home starter has faced (\d+)", said):
            counted += 1
            assert int(found[1]) in possible, spot
        elif found := re.search(r"home starter has faced about (\d+)(.*)", said):
            assert not possible and least <= int(found[1]) <= least + 3 * (inning - 1), spot
            assert "--away-up" in found[2] and "--home-starter-faced" in found[2]
            assert ("cannot be due" in found[2]) == (up > 1), spot
    assert counted > 400


def test_nine_outs_and_a_run_take_more_than_nine_batters(starters):
    about = bo.win_probability(starters, bo.Situation(inning=4, away_score=1)).about
    assert "home starter has faced 18 and allowed 1" in about.assumed


@pytest.mark.parametrize(
    ("run_cap", "context"), [(5, "neutral"), (None, "observed"), (5, "observed")]
)
def test_a_lead_in_the_top_of_an_extra_inning_was_scored_in_it(run_cap, context):
    game = bo.Game(2024, bo.Rules(innings=6, run_cap=run_cap, runner_from_inning=7), context)
    table = bo.win_table(game).set_index(["inning", "half", "outs", "bases", "home_lead"])
    for lead in range(1, 5):
        told = bo.win_probability(game, bo.Situation(inning=7, away_score=lead, inning_runs=lead))
        left_out = bo.win_probability(game, bo.Situation(inning=7, away_score=lead))
        row = table.loc[7, "top", 0, "_2_", -lead]
        for found in (left_out, row):
            assert (found.home_win, found.leverage) == pytest.approx((told.home_win, told.leverage))
        assert f"{lead} of the runs came in this half-inning" in left_out.about.assumed


@pytest.mark.parametrize("seven", [7.0, np.int64(7)])
def test_any_whole_number_is_as_good_as_an_int(seven):
    shortened = bo.load_rules("regulation").changed({"innings": seven})
    assert shortened == bo.Rules(innings=7, last_inning=7)
    assert repr(bo.Situation(inning=seven)) == "Situation(inning=7)"


def test_a_result_says_that_no_runs_count_toward_the_cap_unless_they_are_given():
    game = bo.Game(2024, bo.Rules(run_cap=5))
    left_out, told = (bo.Situation(inning=2, away_score=4, inning_runs=runs) for runs in (None, 4))
    assert "none of the runs count toward" in bo.win_probability(game, left_out).about.assumed
    assert not bo.win_probability(game, told).about.assumed
