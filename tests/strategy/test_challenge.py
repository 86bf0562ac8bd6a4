import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from command_line import csv_output, json_output, output, refusal

import baseout as bo

LAST_OUT = bo.Situation(inning=9, half="bottom", outs=2, away_score=1, count="3-2")
SHORT = ("--rules", "regulation", "--rule", "innings=1")


@pytest.fixture(scope="module")
def game():
    return bo.Game(2025)


@pytest.fixture(scope="module")
def by_starter():
    """The same two teams, with an ace and with a fifth starter pitching for the visitors."""
    away, home = bo.team("DET", 2024), bo.team("NYA", 2024)
    return [bo.Game(away=away.with_starter(name), home=home) for name in ("Skubal", "Maeda")]


def test_a_call_that_ends_the_game_breaks_even_at_zero(game):
    strike_three = bo.challenge(game, LAST_OUT, "strike")
    on_first = bo.win_probability(game, replace(LAST_OUT, bases="1__", count="0-0")).home_win
    assert (strike_three.side, strike_three.cost, strike_three.break_even) == ("batting", 0, 0)
    assert strike_three.stake == pytest.approx(on_first, rel=0.03)
    walk_off = bo.challenge(game, replace(LAST_OUT, bases="123", away_score=0), "ball")
    assert (walk_off.side, walk_off.team, walk_off.break_even) == ("fielding", "away", 0)
    assert walk_off.stake == pytest.approx(0.5, abs=0.01)  # strike three would bring a tenth inning
    assert bo.challenge(game, LAST_OUT, "ball").break_even > 0
    assert bo.challenge(game, replace(LAST_OUT, away_score=500)).break_even == 0


@pytest.mark.parametrize(("team", "lead"), [("home", 0), ("away", 0), ("home", -2), ("away", -4)])
def test_a_second_challenge_raises_the_bar_only_where_the_last_would_come_back(game, team, lead):
    chart = bo.challenge_chart(game, team, home_lead=lead)
    two, one = (chart[chart["challenges"] == held].reset_index() for held in (2, 1))
    raised = two[two["break_even"] > one["break_even"] + 1e-9]
    where = set(zip(raised["inning"], raised["half"], strict=True))
    assert where == (set() if lead else {(9, "bottom")})
    assert chart["break_even"].between(0, 1).all()


def test_the_last_challenge_is_free_on_the_out_before_extra_innings(game):
    tied = replace(LAST_OUT, away_score=0)
    assert bo.challenge(game, tied, home_challenges=1).cost == 0
    assert bo.challenge(game, tied, home_challenges=2).cost > 0
    spot = replace(tied, inning=10, half="top", outs=0, count="1-1")
    assert bo.challenge(game, spot).cost == pytest.approx(
        bo.challenge(game, replace(spot, inning=17)).cost
    )


def test_without_extra_innings_a_second_challenge_never_raises_the_bar():
    chart = bo.challenge_chart(bo.Game(2025, bo.load_rules("regulation", innings=3)))
    two, one = (chart.loc[chart["challenges"] == held, "break_even"].to_numpy() for held in (2, 1))
    assert (two <= one + 1e-9).all()


def test_the_chart_holds_the_single_answers(game):
    chart = bo.challenge_chart(game, "away", home_lead=-1, other_challenges=0)
    for row in chart.sample(6, random_state=0).itertuples():
        where = {name: getattr(row, name) for name in ("inning", "half", "outs", "bases")}
        spot = bo.Situation(**where, away_score=1, count=f"{row.balls}-{row.strikes}")
        one = bo.challenge(game, spot, row.call, away_challenges=row.challenges, home_challenges=0)
        assert (one.team, one.break_even) == ("away", pytest.approx(row.break_even))
    assert len(bo.plot_challenge_chart(chart.query("call == 'ball' and inning == 9")).axes) == 2


@pytest.mark.parametrize(
    ("changes", "context"),
    [({"innings": 2}, "observed"), ({"innings": 3, "run_cap": 2, "mercy": [(2, 3)]}, "neutral")],
)
def test_games_that_play_the_policy_confirm_its_gain(changes, context):
    short = bo.Game(2025, bo.load_rules("mlb", **changes), context)
    keen = {"batter_noise": 1.0, "fielder_noise": 0.5}
    home = bo.simulate_challenges(short, 120_000, away_challenges=0, seed=1, **keen).iloc[1]
    assert home["gain"] > 10 * home["simulated_se"]
    assert home["simulated"] == pytest.approx(home["exact"], abs=3.5 * home["simulated_se"])


def test_in_runs_it_lands_near_the_public_study(game):
    """That has 2.91 challenges a game, 43.3% overturned and 0.285 runs: see docs/validation.md."""
    theirs = {"objective": "runs", "batter_noise": 2.75, "fielder_noise": 1.99}
    played = bo.simulate_challenges(game, 10_000, seed=1, **theirs).mean(numeric_only=True)
    assert played["batting"] + played["fielding"] == pytest.approx(2.91, abs=0.15)
    assert played["overturned"] == pytest.approx(0.433, abs=0.02)
    assert played["gain"] == pytest.approx(0.285, rel=0.15)


def test_named_players_have_their_own_stake(by_starter):
    teams, spot = by_starter[0], replace(LAST_OUT, count="0-2")
    judge, volpe = (bo.challenge(teams, replace(spot, batter=name)) for name in ("Judge", "Volpe"))
    alive = bo.win_probability(teams, replace(spot, batter="Judge", count="1-2")).home_win
    assert judge.stake == pytest.approx(alive, rel=0.05)
    assert judge.stake > volpe.stake
    assert judge.break_even == 0
    assert "averaged" in judge.about.assumed


def test_a_starter_counts_only_while_he_pitches(by_starter):
    spot = bo.Situation(inning=8, half="bottom", away_score=3, count="1-1")
    gone, other = (bo.challenge(g, replace(spot, away_starter_out=True)) for g in by_starter)
    assert (gone.stake, gone.cost) == pytest.approx((other.stake, other.cost))
    # Three runs down against an ace there is less hope, so less rides on any later call.
    ace, other = (bo.challenge(g, replace(spot, away_starter_out=False)) for g in by_starter)
    assert ace.cost < 0.9 * other.cost


def test_a_charts_late_innings_are_the_bullpens(by_starter):
    chart = bo.challenge_chart(by_starter[0], home_lead=-3)
    first_pitch = chart.query("call == 'strike' and inning == 8").iloc[0]
    spot = bo.Situation(inning=8, half="bottom", away_score=3, away_starter_out=True)
    assert first_pitch["cost"] == pytest.approx(bo.challenge(by_starter[1], spot).cost)


@pytest.mark.parametrize(("inning", "objective"), [(13, "win"), (9, "runs")])
def test_a_named_reliever_is_in_the_cost_too(game, inning, objective):
    spot = bo.Situation(inning=inning, half="bottom", away_score=3, count="1-1")
    average, closer = (
        bo.challenge(game, replace(spot, pitcher=name), objective=objective)
        for name in (None, "Aroldis Chapman")
    )
    assert closer.stake < 0.9 * average.stake
    assert closer.cost < 0.9 * average.cost


def test_the_command_answers_with_no_situation_and_with_none_left():
    first = json_output("challenge", *SHORT)
    assert first["side"] == "batting"
    assert first["break_even"] == pytest.approx(first["cost"] / (first["cost"] + first["stake"]))
    spent = ("challenge", *SHORT, "--call", "ball", "--count", "3-1", "--home-challenges", 0)
    assert "no challenge left" in output(*spent)
    record = json_output(*spent)
    assert (record["cost"], record["break_even"]) == (None, None)


def test_the_card_names_its_team_and_does_not_call_loaded_bases_full():
    teams = {"away": bo.team("NYY", 2025), "home": bo.team("BOS", 2025)}
    short = bo.Game(rules=bo.load_rules("mlb", innings=2), **teams)
    for side, name in (("away", "Yankees"), ("home", "Red Sox")):
        figure = bo.plot_challenge_chart(bo.challenge_chart(short, side).query("call == 'ball'"))
        assert f"{name} 2025 ({side}), game tied" in figure.get_suptitle()
    labels = {text.get_text() for text in figure.axes[0].texts}
    assert "loaded" in labels and "full" not in labels


def test_the_card_fits_a_page():
    lines = output("challenge", "--chart", "--home-score", 1).split("\n\nData")[0].splitlines()
    assert lines[0] == "When to challenge: home team, ahead by 1"
    assert len(lines) <= 60
    assert max(map(len, lines)) <= 90


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--home-challenges 3", "home_challenges must be a whole number from 0 to 2"),
        ("--rules npb", "have no challenges"),
        ("--batter-noise 0", "batter_noise must be a number from 0.1 to 12"),
        ("--chart --inning 3", "takes only --away-score and --home-score"),
        ("--chart --home-challenges 1", "give no --home-challenges"),
        ("--chart --rule innings=1 --home-score 1 --call strike", "the game is over before"),
        ("--plot card.png", "goes with --chart"),
        ("--simulate 100 --count 1-1", "plays whole games"),
        ("--inning 10 --home-score 1", "the game is over"),
    ],
)
def test_bad_options_are_refused(options, cause):
    assert cause in refusal("challenge", *options.split())


def test_a_feeds_challenges_are_graded_with_those_left_at_the_time(shared_data, game):
    feeds = sorted((shared_data / "2026/feeds").iterdir())
    grades = bo.grade_challenges(feeds)
    grades["team"] = np.where(
        (grades["half"] == "top") == (grades["call"] == "strike"), "away", "home"
    )
    for path in feeds:
        facts = json.loads(gzip.decompress(path.read_bytes()))
        for team in ("away", "home"):
            counted = facts["gameData"]["absChallenges"][team]
            own = grades[(grades["game"] == str(facts["gamePk"])) & (grades["team"] == team)]
            assert len(own) == counted["usedSuccessful"] + counted["usedFailed"]
            for last in own.tail(1).itertuples():
                assert last.challenges - (not last.overturned) == counted["remaining"]
    row = grades.iloc[-1]  # in a tenth inning, for which the visitors had been given one
    where = {name: row[name] for name in ("inning", "half", "outs", "bases", "count")}
    spot = bo.Situation(**where, away_score=3, home_score=2)
    priced = bo.challenge(game, spot, "strike", away_challenges=1, home_challenges=1)
    assert row["gain"] == pytest.approx(0.488 * priced.stake - 0.512 * priced.cost)
    plays = csv_output("game", feeds[1], "--decisions")
    assert plays["decision"].eq("challenge").sum() == 7
