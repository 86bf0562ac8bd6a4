from dataclasses import replace

import numpy as np
import pytest
from command_line import csv_output, json_output, output, refusal

import baseout as bo
from baseout.model.players import Prior

S = bo.Situation
JAM = S(inning=6, outs=1, bases="12_", away_up=3, home_score=1, home_starter_faced=20)


@pytest.fixture(scope="module")
def yankees():
    return bo.team("NYY", 2024).with_starter("Gerrit Cole")


@pytest.fixture(scope="module")
def guardians():
    team = bo.team("CLE", 2024).with_starter("Lively")
    return team.with_relievers(["Clase", "Gaddis", "Herrin", "Avila"])


@pytest.fixture(scope="module")
def game(yankees, guardians):
    return bo.Game(away=yankees, home=guardians)


def chance(game, spot, home):
    found = bo.win_probability(game, spot)
    return (found.home_win if home else found.away_win) + found.tie / 2


@pytest.mark.parametrize(
    ("rules", "context", "spot"),
    [
        ("mlb", "neutral", JAM),
        ("mlb", "observed", replace(JAM, count="3-1")),
        ("npb", "observed", S(inning=11, outs=1, bases="_2_", home_starter_out=True)),
        (bo.Rules(innings=7, mercy=[(5, 8)], run_cap=5), "neutral", replace(JAM, home_score=7)),
    ],
)
def test_each_reliever_equals_the_game_solved_afresh(yankees, guardians, rules, context, spot):
    game = bo.Game(rules=rules, context=context, away=yankees, home=guardians)
    result = bo.substitute(game, spot)
    assert len(result.candidates) == 5
    for option in result.candidates:
        afresh = chance(game, replace(spot, pitcher=option.id), home=True)
        assert option.value == pytest.approx(afresh, abs=1e-10)
        assert option.gain == pytest.approx(afresh - chance(game, spot, home=True), abs=1e-10)
    assert result.options["value"].is_monotonic_decreasing
    assert result.best == result.options["name"][0]


def test_a_reliever_who_is_replaced_does_not_come_back(game, yankees, guardians):
    spot = S(inning=7, outs=1, bases="1__", home_score=1, pitcher="Clase")
    result = bo.substitute(game, spot)
    assert "Emmanuel Clase" not in result.options["name"].tolist()
    assert result["no_change"].value == pytest.approx(chance(game, spot, True), abs=1e-10)
    spent = game.between(yankees, guardians.without_relievers(["Clase"]))
    afresh = chance(spent, replace(spot, pitcher="Avila"), True)
    assert result["Avila"].value == pytest.approx(afresh, abs=1e-10)
    assert afresh < chance(game, replace(spot, pitcher="Avila"), True) - 0.005


@pytest.mark.parametrize("opponent", [True, False])
def test_each_hitter_and_runner_equals_the_game_solved_afresh(yankees, guardians, opponent):
    team = replace(yankees, bench=yankees.bench[:2])
    game = bo.Game(context="observed", away=team, home=guardians if opponent else None)
    spot = S(inning=7, bases="1__", away_up=8, count="1-0", pitcher="Tim Herrin")
    result = bo.substitute(game, spot, "batting")
    assert result.options["kind"].value_counts().to_dict() == {
        "pinch_hitter": 2,
        "pinch_runner": 2,
        "no_change": 1,
    }
    for option in result.candidates:
        hitter = option.id if option.kind == "pinch_hitter" else None
        own = team.with_batter(6, team.batter(option.id)) if option.kind == "pinch_runner" else team
        afresh = chance(game.between(own, game.teams[1]), replace(spot, batter=hitter), home=False)
        assert option.value == pytest.approx(afresh, abs=1e-10)


def test_no_change_at_bat_is_the_win_probability_with_the_same_arguments():
    """Judge missed a third of 2023, so until he is named the bench has that share of his slot."""
    game = bo.Game(away=bo.team("BOS", 2023), home=bo.team("NYY", 2023))
    spot = S(inning=9, half="bottom", outs=2, bases="12_", away_score=1, home_up=2)
    usual, own = (chance(game, replace(spot, batter=name), True) for name in (None, "Judge"))
    assert own > usual + 0.01
    result = bo.substitute(game, spot, "batting", available=["Trevino"])
    assert result["no_change"].value == pytest.approx(usual, abs=1e-10)
    assert "regular" not in result.options["kind"].tolist()
    assert f"{own:.2%}" in result.advice
    named = bo.substitute(game, replace(spot, batter="Judge"), "batting", available=["Trevino"])
    assert named["no_change"].value == pytest.approx(own, abs=1e-10)

    # One who beats the shared slot, and not Judge, must not be advised to hit for him.
    result = bo.substitute(game, spot, "batting", available=["Bryce Harper"])
    assert usual < result["Bryce Harper"].value < own
    assert result.best == "Aaron Judge"
    assert result["Aaron Judge"].value == pytest.approx(own, abs=1e-10)
    assert result.advice.startswith("Let Aaron Judge bat.")


def test_nobody_hits_for_judge_and_the_earlier_the_worse(game):
    def loss(inning):
        spot = S(inning=inning, away_up=3, home_starter_out=True)
        return bo.substitute(game, spot, "batting", available=["Grisham"])["Grisham"]

    early, late = loss(3), loss(8)
    assert early.gain < late.gain < 0
    assert not early.toss_up


def test_an_ace_is_not_pulled_for_the_closer_in_the_first(yankees, guardians):
    game = bo.Game(away=yankees, home=guardians.with_starter("Skubal"))
    result = bo.substitute(game, S(outs=1, bases="12_", away_up=4), available=["Clase", "Gaddis"])
    assert result.best == "no_change"
    assert result["Clase"].gain < -0.02


def test_a_poor_starter_is_not_told_to_leave_in_the_first_nor_the_closer_offered(game):
    result = bo.substitute(game, S(outs=1, bases="12_", away_up=4))
    assert set(result.options["player"].dropna()) == {"Hunter Gaddis", "Tim Herrin", "Pedro Avila"}
    assert result.advice.startswith("For this game alone")
    assert "Emmanuel Clase, is kept for later" in result.advice


def test_the_closer_is_worth_less_when_he_would_be_missed_later(game, yankees, guardians):
    """His twin from outside the team pitches as well, and leaves him for the ninth."""
    twin = replace(guardians.pitcher("Clase"), name="Twin", id="twin")
    usual = replace(guardians, relief_usage=None, other_pitchers=(twin,))
    game = game.between(yankees, usual)

    def cost(spot):
        result = bo.substitute(game, spot, available=["Clase", "Twin"])
        return result["Twin"].value - result["Clase"].value

    assert cost(JAM) > 0.005
    assert cost(S(inning=9, home_score=2)) < cost(JAM) / 3


def test_hands_and_times_through_the_order_count(yankees):
    lefties = bo.Team("L", [replace(yankees.batter("Soto"), id="", name=f"{k}") for k in range(9)])
    line = bo.pitcher("Tim Herrin", 2024).line
    arms = [bo.Pitcher(f"{hand}HP", line, throws=hand) for hand in "LR"]
    home = replace(lefties, starter=bo.Pitcher("Starter", line, throws="R"), relievers=arms)
    game = bo.Game(2024, away=lefties, home=home)
    gains = [
        bo.substitute(game, S(inning=9, outs=2, bases="123", home_score=1, home_starter_faced=n))
        for n in (9, 27)
    ]
    assert gains[0]["LHP"].gain > gains[0]["RHP"].gain
    assert gains[1]["RHP"].gain > gains[0]["RHP"].gain > 0


def test_the_three_batter_minimum_holds_from_2020(game):
    spot = S(inning=7, outs=1, bases="1__", away_up=2, pitcher="Gaddis")
    stuck = bo.substitute(game, spot, faced=2)
    assert stuck.options["name"].tolist() == ["no_change"]
    assert "must face 3 batters" in stuck.advice
    assert len(bo.substitute(game, spot, faced=3).candidates) == 4
    assert len(bo.substitute(game, S(inning=8, pitcher="Gaddis"), faced=1).candidates) == 4
    assert len(bo.substitute(game, S(outs=1, away_up=2)).candidates) == 1

    old = bo.Game(away=bo.team("BOS", 2019), home=bo.team("NYY", 2019))
    spot = S(inning=7, outs=1, bases="1__", pitcher="Ottavino", batter="Devers")
    result = bo.substitute(old, spot, available=["Britton", "Kahnle"], faced=1)
    assert set(result.options["name"]) == {
        "no_change",
        "Zack Britton",
        "Zack Britton for one batter",
        "Tommy Kahnle",
    }


def test_one_batter_is_the_whole_job_when_he_decides_the_game():
    """With the bases full in a tied last half and two out, no second batter can come up."""
    game = bo.Game(away=bo.team("NYY", 2019), home=bo.team("BOS", 2019))
    spot = S(inning=9, half="bottom", outs=2, bases="123", batter="Devers")
    result = bo.substitute(game, spot, available=["Britton"])
    afresh = chance(game, replace(spot, pitcher="Britton"), home=False)
    assert result["Zack Britton for one batter"].value == pytest.approx(afresh, abs=1e-10)


def test_hitting_for_the_pitcher_costs_the_pitcher():
    mets = bo.team("NYM", 2018).with_starter("deGrom")
    game = bo.Game(away=mets, home=bo.team("MIA", 2018))

    def gain(**spot):
        return bo.substitute(game, S(away_up=9, **spot), "batting", available=["Bautista"])[
            "Bautista"
        ]

    assert gain(inning=3).gain < -0.02
    late = {"inning": 8, "outs": 2, "bases": "123", "home_score": 1, "away_starter_faced": 26}
    assert gain(**late).gain > 0.03


@pytest.mark.parametrize("side", ["fielding", "batting"])
def test_the_error_is_the_spread_over_resampled_lines(side):
    random, shares = np.random.default_rng(0), np.array([8, 14, 4.5, 0.5, 3, 45, 23, 1, 1]) / 100
    unshrunk = {"prior": Prior((1e-6,) * 9)}
    team = bo.team("NYY", 2024)

    def option(draw):
        one, two = (bo.Line.of(draw()) for _ in range(2))
        if side == "fielding":
            starter, reliever = bo.Pitcher("A", one, **unshrunk), bo.Pitcher("B", two, **unshrunk)
            own = replace(team, starter=starter, other_pitchers=(reliever,))
            return bo.substitute(bo.Game(home=own), JAM, available=["B"])["B"]
        lineup = [*team.lineup[:2], bo.Batter("A", one, **unshrunk), *team.lineup[3:]]
        own = replace(team, lineup=lineup, bench=(bo.Batter("B", two, **unshrunk),))
        return bo.substitute(bo.Game(away=own), replace(JAM, bases="0"), side)["B"]

    spread = np.std([option(lambda: random.multinomial(400, shares)).gain for _ in range(24)])
    even = option(lambda: 400 * shares)
    assert even.gain_se == pytest.approx(spread, rel=0.3)
    assert even.toss_up


def test_the_best_closer_is_clearly_better_than_the_average():
    assert not bo.substitute(2024, S(inning=8), available=["Clase"]).toss_up


def test_the_chart_is_substitute_from_the_starters_usual_last_inning(game):
    chart = bo.pull_chart(game, available=["Clase", "Gaddis"])
    fields = ["inning", *chart.columns[chart.columns.get_loc("half") :]]
    for row in chart.query("inning >= 5").iloc[::19].to_dict("records"):
        option = bo.substitute(game, S(**{k: row[k] for k in fields}))[row["reliever"]]
        assert (row["gain"], row["gain_se"]) == pytest.approx((option.gain, option.gain_se))
    assert set(chart.query("inning < 8")["reliever"]) == {"Hunter Gaddis"}
    pulled = chart.groupby("inning")["usually_pulled"].mean()
    assert pulled[3] < 0.05 < 0.5 < pulled[8]


def test_an_early_exit_falls_to_the_weakest_relievers():
    home = bo.team("NYY", date="2025-08-22").with_starter("Warren")
    names = ["Bednar", "Weaver", "Loaisiga", "Brubaker"]
    chart = bo.pull_chart(bo.Game(home=home), available=names)
    second, sixth = (chart.query(f"inning == {inning}") for inning in (2, 6))
    assert second["gain"].max() < 0 < sixth["gain"].min()
    first = second.iloc[0]
    assert {first.reliever, first.followed_by} == {"Jonathan Loaisiga", "JT Brubaker"}
    assert first.through == 5
    assert set(sixth["reliever"]) == {"Luke Weaver"}


def test_a_lone_reliever_pitches_two_innings(yankees):
    home = bo.Team("No bullpen", yankees.lineup, starter=yankees.starter)
    chart = bo.pull_chart(bo.Game(2024, home=home), available=["Clase"])
    assert set(chart.query("inning == 2")["through"]) == {3}


def test_long_relief_by_equal_relievers_is_the_bullpen(yankees):
    line = bo.pitcher("Tim Herrin", 2024).line
    arms = [bo.Pitcher(name, line, throws="R") for name in "ABCD"]
    home = bo.Team("Equal", yankees.lineup, starter=yankees.starter, relievers=arms)
    game = bo.Game(2024, away=bo.team("CLE", 2024), home=home)
    chart = bo.pull_chart(game)
    fields = ["inning", *chart.columns[chart.columns.get_loc("half") :]]
    row = chart.query("inning == 2 and lead == 0").iloc[0].to_dict()
    spot = S(**{k: row[k] for k in fields})
    gain = chance(game, replace(spot, pitcher="A"), True) - chance(game, spot, True)
    assert row["through"] > 2 and row["gain"] == pytest.approx(gain, abs=1e-10)


def test_an_unavailable_reliever_cannot_be_available(yankees, guardians):
    game = bo.Game(away=yankees, home=guardians.without_relievers(["Clase"]))
    with pytest.raises(bo.BaseoutError, match="Clase is named as both available and unavailable"):
        bo.substitute(game, JAM, available=["Clase", "Gaddis"])


def test_the_advice_on_pinch_runners():
    game = bo.Game(home=bo.team("NYY", date="2025-08-22"))
    spot = S(inning=9, half="bottom", bases="1__", home_up=4)
    result = bo.substitute(game, replace(spot, runners=["Stanton"]), "batting")
    assert "Giancarlo Stanton is not in the lineup" in result.advice
    result = bo.substitute(
        game, replace(spot, runners=["McMahon"]), "batting", available=["Caballero"]
    )
    assert "Having Jose Caballero run for Ryan McMahon gains" in result.advice


def test_the_advice_says_why_a_near_option_is_no_toss_up():
    """Two relievers with large samples differ surely, though the starter's worth is in doubt."""
    shares = np.array([8, 14, 4.5, 0.5, 3, 45, 23, 1, 1]) / 100
    wilder = shares + np.array([1, 0, 0, 0, 0, -1, 0, 0, 0]) / 100
    lines = {"Starter": 50 * shares, "A": 1e6 * shares, "B": 1e6 * wilder}
    starter, *arms = (bo.Pitcher(name, bo.Line.of(line)) for name, line in lines.items())
    home = replace(bo.team("NYY", 2024), starter=starter, other_pitchers=tuple(arms))
    result = bo.substitute(bo.Game(home=home), JAM, available=["A", "B"])
    assert result["A"].gain - result["B"].gain < result["B"].gain_se
    assert (
        "points behind the best" in result.advice
        and "enough to put the two in that order" in result.advice
    )


def test_a_starter_may_be_pulled_in_the_second_inning_though_no_slot_is_given(yankees, guardians):
    game = bo.Game(away=yankees, home=guardians.with_starter("Lively"))
    result = bo.substitute(game, S(inning=2), available=["Herrin"])
    assert len(result.options) == 2
    assert "home starter has faced about 4" in result.about.assumed
    assert "slot 1" not in result.about.assumed


def test_the_advice_says_when_a_named_starter_is_taken_to_have_left(yankees, guardians):
    game = bo.Game(away=yankees, home=guardians.with_starter("Lively"))
    late = S(inning=7, away_score=4, home_score=4)
    assert "Lively is taken to have left" in bo.substitute(game, late, available=["Herrin"]).advice
    for out in (True, False):
        told = bo.substitute(game, replace(late, home_starter_out=out), available=["Herrin"])
        assert "taken to have left" not in told.advice


def test_the_command():
    teams = ["substitute", "--away", "NYY", "--home", "CLE", "--season", "2024"]
    spot = [*teams, "--inning", "9", "--home-score", "1", "--count", "1-2"]
    found = json_output(*spot, "--side", "fielding", "--available", "Avila,Clase")
    assert found["best"] == found["options"][0]["name"] == "Emmanuel Clase"
    afresh = json_output("wp", *spot[1:], "--pitcher", "Clase")["home_win"]
    assert found["options"][0]["value"] == pytest.approx(afresh, abs=1e-10)
    hitters = csv_output(*spot, "--side", "batting", "--available", "Grisham")
    assert hitters["gain_se"].max() > 0
    assert "When to pull" in output(*teams, "--chart", "--available", "Clase")

    assert "give that side a team" in refusal("substitute", "--inning", "5")
    assert "has played in this game" in refusal(*spot, "--side", "batting", "--available", "Judge")
    assert "takes only the half" in refusal(*spot, "--chart")
    assert "named as the pitcher" in refusal(*spot, "--faced", "2")
