from pathlib import Path

import pytest
from command_line import csv_output, json_output, refusal, run

CASES = Path(__file__).parents[1] / "fixtures" / "amateur"
SPRING, FALL, SLOW = (CASES / f"{name}.csv" for name in ("spring", "fall", "slowpitch"))
RULES = ("--rules", "little-league")


def test_sheets_are_added_up_as_a_team_and_for_rating():
    as_team = csv_output("rate", "--team", SPRING, "--team", FALL, *RULES)
    assert as_team.set_index("player").pa.to_dict() == {"Ann": 78, "Bea": 92, "Cal": 80, "Dee": 94}
    assert csv_output("rate", SPRING, FALL, *RULES).equals(as_team)
    assert "only stat sheets can be added up" in refusal("wp", "--home", SPRING, "--home", "NYY")


def test_the_absent_are_found_on_either_side_and_a_newcomer_needs_one():
    sides = ("wp", "--away", SLOW, "--home", SPRING, "--home", FALL, *RULES)
    about = json_output(*sides, "--absent", "Ada,Bea", "--absent", "Ivy")["about"]
    assert about["home_lineup"] == "Ann, Cal, Dee"
    assert about["away_lineup"] == "Bo, Cy, Di, Ed, Flo, Gus, Hal"
    assert "could join either side" in refusal(*sides, "--newcomer", "Zoe")
    assert "there is no 'Zoe'" in refusal(*sides, "--absent", "Zoe")


def test_a_newcomer_takes_the_place_or_the_number_of_someone_who_is_absent(tmp_path):
    about = json_output("wp", "--home", "NYY", "--absent", "Judge", "--newcomer", "Zoe")["about"]
    assert "Zoe" in about["home_lineup"] and "Judge" not in about["home_lineup"]
    sheet = tmp_path / "team.csv"
    sheet.write_text("No,Name,AB,H,2B,3B,HR,BB\n7,Ann,40,9,2,0,1,5\n9,Bo,40,8,1,0,0,3")
    today = ("--home-players", "7,Bo", "--absent", "Ann", "--newcomer", "Zoe #7")
    assert json_output("wp", "--home", sheet, *today, *RULES)["about"]["home_lineup"] == "Zoe, Bo"


def test_a_newcomer_joins_players_picked_from_a_sheet_too_long_to_bat(tmp_path):
    rows = (f"Player {number},400,100,20,2,10,40" for number in range(101))
    (sheet := tmp_path / "league.csv").write_text("\n".join(["Name,AB,H,2B,3B,HR,BB", *rows]))
    today = ("wp", "--home", sheet, "--newcomer", "Zoe", "--absent", "Player 8")
    about = json_output(*today, "--home-players", "Player 100,Zoe,Player 8")["about"]
    assert about["home_lineup"] == "Player 100, Zoe"
    assert "name the players to use" in refusal(*today)


def test_a_borrowed_player_who_is_absent_still_bats_for_his_own_club():
    order = "Juan Soto,Judge,Bellinger,Rice,Volpe,Wells,Grisham,Chisholm,Goldschmidt"
    ours = ("--team", "NYY", "--players", order, "--absent", "Juan Soto", "--newcomer", "Zoe")
    about = json_output("wp", "--season", 2025, "--away", "NYM", *ours)["about"]
    assert "Soto" in about["away_lineup"] and "Soto" not in about["home_lineup"]


def test_a_league_sheet_is_a_lone_teams_opponent():
    """The league scores 0.77 runs an out and the team 0.57, so it is the underdog."""
    against_league = json_output(
        "forecast", "--team", SPRING, "--league", SLOW, "--no-regress", *RULES
    )
    assert against_league["home_win"] < 0.4
    assert against_league["away_score_mean"] > 1.2 * against_league["home_score_mean"]


def test_the_last_inning_of_a_time_limit_is_that_of_a_shorter_game():
    spot = ("wp", "--team", SPRING, *RULES, "--inning", 4, "--home-score", 2)
    shorter = json_output(*spot, "--rule", "innings=4", "--rule", "last_inning=4")
    limited = json_output(*spot, "--last-inning", 4)
    assert (limited["home_win"], limited["tie"]) == pytest.approx(
        (shorter["home_win"], shorter["tie"])
    )
    assert limited["tie"] > 0.01


def test_advice_says_that_a_tie_counts_half_where_one_may_stand():
    decide = ("decide", "--team", SPRING, *RULES, "--bases", 1)
    assert "with a tie as half a win" in run(*decide, "--last-inning", 2).out
    assert "half a win" not in run(*decide).out
    assert "half a win" in run(*decide, "--last-inning", 2, "--chart", "steal_second").out
    bench = ("--players", "Ann,Bea,Cal", "--side", "batting", "--last-inning", 2)
    assert "with a tie as half a win" in run("substitute", *decide[1:], *bench).out


def test_against_a_league_the_team_is_the_side_that_the_question_is_about():
    lone, league = ("--team", SPRING), ("--league", SLOW, *RULES)
    assert csv_output("re", *lone, *league).equals(csv_output("re", "--away", SPRING, *league))
    for named in (("--batter", "Dee"), ("--away-up", 3)):
        as_visitors = json_output("wp", "--away", SPRING, *league, *named)
        assert json_output("wp", *lone, *league, *named)["home_win"] == as_visitors["home_win"]


def test_a_chart_has_the_slot_that_is_given_and_else_the_teams_own_rate():
    chart = ("decide", "--chart", "steal_second", *RULES)
    rates = [
        csv_output(*chart, *options).groupby("half").success_rate.mean()
        for options in (
            ("--team", SPRING, "--away-up", 3),
            ("--away", SPRING, "--home", SPRING, "--away-up", 3),
            ("--team", SPRING),
        )
    ]
    assert rates[0].tolist() == pytest.approx([rates[1]["top"]] * 2)
    assert rates[1]["bottom"] == pytest.approx(rates[2]["bottom"])
    assert rates[1]["top"] != pytest.approx(rates[2]["top"])
