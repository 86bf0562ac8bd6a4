from itertools import product

import numpy as np
import pandas as pd
import pytest
from command_line import csv_output, json_output, output, refusal, run
from scipy.stats import binom

import baseout as bo

LEAGUE = bo.season(2024)


def home_win(game):
    return bo.final_scores(game, form=True).home_win


def test_totals_and_margins_are_those_of_the_final_scores():
    game = bo.Game(LEAGUE, "npb", "observed", away=bo.season(1968))
    result = bo.forecast(game, form=False)
    totals, margins = result.totals, result.margins.set_index("home_margin")
    assert result.home_win == pytest.approx(bo.win_probability(game).home_win, abs=1e-10)
    assert totals.runs @ totals.probability == pytest.approx(
        result.away_score_mean + result.home_score_mean
    )
    assert margins.loc[0].tolist() == pytest.approx([result.tie, result.home_win])
    assert totals.over.to_numpy() == pytest.approx(1 - totals.probability.cumsum(), abs=1e-10)


@pytest.mark.parametrize("games", [1, 3, 7, 99])
def test_without_a_home_edge_a_series_is_binomial_and_ties_are_replayed(games):
    game = bo.Game(LEAGUE, "regulation", away=bo.season(1968))
    single = bo.win_probability(game)
    decided = single.home_win / (single.home_win + single.away_win)
    assert bo.series_win(game, games, form=False) == pytest.approx(
        binom.sf(games // 2, games, decided)
    )


def test_a_series_changes_parks_and_goes_through_the_rotations():
    hosts, visitors = bo.team("LAD", 2024), bo.team("NYY", 2024)

    def game(number, at_home):
        sides = visitors.with_starter(visitors.rotation[number + 1]), hosts
        return bo.Game(LEAGUE, None, "observed", *sides[:: 1 if at_home else -1])

    chances = [home_win(game(0, True)), 1 - home_win(game(1, False)), home_win(game(2, True))]
    expected = sum(
        np.prod(np.where(won, chances, np.subtract(1, chances)))
        for won in product([0, 1], repeat=3)
        if sum(won) >= 2
    )
    assert bo.series_win(game(0, True), "HAH") == pytest.approx(expected, abs=1e-10)


def test_the_command_has_the_home_edge_by_default(tmp_path):
    observed, neutral = (json_output("forecast", *more) for more in ((), ("--context", "neutral")))
    assert {"away_win", "tie", "away_score_mean", "home_score_mean"} < observed.keys()
    assert neutral["home_win"] == pytest.approx(0.5) == neutral["series_win"]
    assert 0.5 < observed["series_win"] < observed["home_win"] < 0.56
    text = output("forecast", "--series", 5, "--plot", tmp_path / "scores.svg")
    assert "best of 5" in text
    assert "Margins" in (tmp_path / "scores.svg").read_text()


def test_amateurs_have_no_major_league_home_edge():
    result = json_output("forecast", "--rules", "little-league", "--runs-per-game", 8)
    assert result["about"]["context"] == "neutral"


@pytest.mark.parametrize(
    ("series", "parks"),
    [
        (3, "HHH"),
        (5, "HHAAH"),
        (7, "HHAAAHH"),
        (9, "HAHAHAHAH"),
        ("1-2", "HAA"),
        ("0-2-3", "AAHHH"),
        ("hh-aa-h", "HHAAH"),
        ("A", "A"),
    ],
)
def test_a_series_is_played_in_its_parks(series, parks):
    result = json_output("forecast", "--series", series)
    assert (result["series_games"], result["series_parks"]) == (len(parks), parks)
    edge = result["home_win"]  # between equal teams, for whichever is at home
    chances = [edge if park == "H" else 1 - edge for park in parks]
    expected = sum(
        np.prod(np.where(won, chances, np.subtract(1, chances)))
        for won in product([0, 1], repeat=len(parks))
        if 2 * sum(won) > len(parks)
    )
    assert result["series_win"] == pytest.approx(expected)
    assert bo.series_win(bo.Game(context="observed"), series) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("games", "cause"),
    [
        (4, "odd"),
        ("2-2", "odd"),
        ("HA", "odd"),
        (0, "1 to 99"),
        ("99-2", "1 to 99"),
        ("HXH", "HAH"),
    ],
)
def test_a_series_that_cannot_be_won_is_refused(games, cause):
    assert cause in refusal("forecast", "--series", games)


def test_form_is_the_default_and_results_say_so():
    varied, known = json_output("forecast"), json_output("forecast", "--no-form")
    assert "form" in varied["about"]["assumed"]
    assert "assumed" not in known["about"]
    assert varied["away_totals"][0]["probability"] > known["away_totals"][0]["probability"] + 0.005
    amateur = json_output("forecast", "--rules", "little-league", "--runs-per-game", 8)
    assert "assumed" not in amateur["about"]


def test_the_first_innings_are_those_of_a_real_game():
    first = json_output("forecast", "--season", "2021-2025", "--through", 1)
    assert first["through"] == 1
    assert first["totals"][0]["probability"] == pytest.approx(0.509, abs=0.01)
    assert first["home_score_mean"] > first["away_score_mean"] + 0.05  # its half is always played
    assert "--through" in run("forecast", "--rule", "innings=1").err
    assert "whole games" in refusal("forecast", "--through", 5, "--series", 3)
    assert "home lead" in run("forecast", "--date", "2025-03-18", "--through", 5).out


def test_the_terminal_shows_shutouts_and_tells_scoreless_from_tied():
    assert output("forecast").partition("own runs")[2].splitlines()[2].split()[0] == "0"
    scoreless = json_output("forecast", "--through", 1)["totals"][0]["probability"]
    assert f"Scoreless after 1   {scoreless:.1%}" in output("forecast", "--through", 1)
    played = bo.simulate(LEAGUE, 1000, seed=1, through=1)
    share = played.scores.query("away_score + home_score == 0").probability.item()
    assert f"Scoreless    {share:.2%}" in str(played) and "win" not in str(played)


def test_no_starter_is_said_to_be_due_on_opening_day(tmp_path):
    (schedule := tmp_path / "games.csv").write_text("date,away,home\n2026-03-26,PIT,NYM\n")
    text = output("forecast", "--date", "2026-03-26", "--schedule", schedule)
    assert "PIT starters" in text and "and due starter" not in text


def test_csv_has_the_chance_over_each_line():
    row, whole = csv_output("forecast").iloc[0], json_output("forecast")
    scores = pd.DataFrame(whole["scores"])
    away, home = scores.away_score, scores.home_score
    for name, over in {
        "total_over_8.5": away + home > 8.5,
        "home_margin_over_-1.5": home - away > -1.5,
        "home_margin_over_1.5": home - away > 1.5,
        "away_over_3.5": away > 3.5,
        "home_over_0.5": home > 0.5,
    }.items():
        assert row[name] == pytest.approx(scores.probability[over].sum())
    assert "total_over_40.5" in csv_output("forecast", "--runs-per-game", 15)


def test_a_days_rows_are_its_games_one_by_one(tmp_path):
    day = csv_output("forecast", "--date", "2025-03-18", "--through", 5)
    assert day[["away_team", "home_team"]].to_numpy().tolist() == [["LAN", "CHN"]]
    teams = ("--away", "LAD", "--home", "CHC")
    one = csv_output("forecast", "--date", "2025-03-18", "--through", 5, *teams)
    for name in ("home_win", "tie", "total_over_4.5"):
        assert day[name][0] == pytest.approx(one[name][0])

    schedule = tmp_path / "games.csv"
    schedule.write_text("date,away,home\n2025-07-02,Brewers,NYM\n2025-07-02,MIL,Mets\n")
    twice = bo.forecast_day("2025-07-02", schedule)
    rotation = [pitcher.name for pitcher in bo.team("MIL", date="2025-07-02").rotation]
    assert twice.away_starter.tolist() == rotation[:2]
    assert "no game on" in refusal("forecast", "--date", "2025-07-03", "--schedule", schedule)
    assert "--schedule" in refusal("forecast", "--date", "2025-07-15")
    assert "--date" in refusal("forecast", "--schedule", schedule)
    assert "one game" in refusal("forecast", "--date", "2025-07-02", "--series", 3)


def test_amateurs_are_told_of_a_series_only_if_they_ask():
    youth = ("forecast", "--rules", "little-league", "--runs-per-game", 8)
    assert "best of" not in output(*youth)
    assert "best of 7" in output(*youth, "--series", 7)
    assert json_output(*youth)["series_games"] == 7
    assert "best of 7" in str(bo.forecast(LEAGUE, form=False))


def test_a_days_table_has_the_usual_codes_and_says_which_games_were_used():
    text = output("forecast", "--date", "2025-03-18", "--through", 1)
    assert text.splitlines()[2].split()[:4] == ["LAD", "CHC", "LAD", "starters"]
    assert "known on 2025-03-18, before the first game of 2025, so from MLB 2024" in text
    assert bo.league_on("2025-07-01").about.data == (
        "MLB as known on 2025-07-01, with hitting at the level of 2025's 1,266 games through "
        "2025-06-30 and base running from MLB 2024 (Retrosheet)"
    )
