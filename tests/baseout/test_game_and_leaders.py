import json
import re

import mlb_files
import pytest
import sample_games
from command_line import csv_output, json_output, output, refusal
from event_files import QUIET, WINNING, game, write
from sample_games import BUSY

import baseout as bo

ADDED = ["home_win_before", "home_win_after", "wpa", "leverage", "re24"]


@pytest.fixture
def one(tmp_path):
    return write(tmp_path, game(*BUSY))


@pytest.fixture
def two(tmp_path):
    playoff = game(QUIET, WINNING, game_id="HOM202410250", info=["gametype,lcs"])
    return write(tmp_path, game(*BUSY), playoff, name="2024TWO.EVN")


def feed_file(folder, count, state):
    feed = mlb_files.feed(sample_games.plays(*BUSY)[:9], state)
    del feed["liveData"]["plays"]["allPlays"][count:]
    (folder / "feed.json").write_text(json.dumps(feed))
    return folder / "feed.json"


def test_the_columns_are_the_play_tables_and_five_more(one):
    assert list(csv_output("game", one).columns) == [*bo.read_plays(one).columns, *ADDED]


def test_the_terminal_tells_the_game(one):
    text = output("game", one, "--decisions")
    for part in ("AWY 2, HOM 1, 2024-04-01", "Biggest plays", "sacrifice fly, 1 run", "Rules: mlb"):
        assert part in text
    assert "double steal" in text.split("Decisions")[1]


def test_options_replace_only_what_they_name(one):
    text = output("game", one, "--rule", "runner_from_inning=12")
    assert "MLB 2024" in text
    assert "mlb with runner_from_inning=12" in text
    assert "Rules: mlb\n" in output("game", one, "--season", "1968")
    assert json_output("game", one, "--context", "observed")[0]["home_win_before"] > 0.51
    assert "amateur rules" in refusal("game", one, "--rules", "little-league")


def test_a_file_of_several_games_lists_them(two, tmp_path):
    assert "HOM202410250" in output("game", two)
    assert set(csv_output("game", two, "--game", "HOM202410250").game) == {"HOM202410250"}
    assert "choose with --game from HOM202404010" in refusal("game", two, "--game", "other")
    assert "one game of the 2" in refusal("game", two, "--plot", tmp_path / "game.png")


def test_a_game_in_progress_ends_with_the_current_chance(tmp_path):
    now = bo.win_probability(bo.Game(bo.season(2024)), bo.Situation(bases="12_")).home_win
    assert f"HOM {now:.1%}" in output("game", feed_file(tmp_path, 2, "Live")).split("Now:")[1]


def test_a_game_that_has_not_started_is_even(tmp_path):
    path = feed_file(tmp_path, 0, "Preview")
    assert "Now: AWY 50.0%, HOM 50.0%" in output("game", path, "--decisions", "--informed")
    assert list(csv_output("game", path).columns)[-5:] == ADDED
    assert "no plays" in refusal("leaders", path)


def test_the_chart_shows_the_game(one, tmp_path):
    review = bo.add_win_probability(one)
    chances, leverage = bo.plot_game(review).axes
    assert chances.lines[0].get_ydata()[1::2].tolist() == review.home_win_after.tolist()
    assert [bar.get_height() for bar in leverage.patches] == review.leverage.tolist()
    assert [label.get_text() for label in leverage.get_xticklabels()] == list("123456789")
    output("game", one, "--plot", tmp_path / "game.svg")
    assert "bot 1: Home4, Jr. error, 1 run (HOM +" in (tmp_path / "game.svg").read_text()


def test_leaders_are_of_the_regular_season_unless_asked(two):
    def appearances(*options):
        return csv_output("leaders", two, *options).query("role == 'pitcher'").pa.sum()

    assert appearances("--games", "all") == appearances() + 55
    assert csv_output("leaders", two, "--top", 1).role.tolist() == ["batter", "pitcher"]
    assert "--top" in refusal("leaders", two, "--top", 0)


def test_leaders_add_up_over_seasons(one):
    older = write(one.parent, game(*BUSY, game_id="HOM201904010"), name="2019HOM.EVN")
    apart = [csv_output("leaders", path).set_index(["role", "id"]) for path in (one, older)]
    both = csv_output("leaders", one.parent).set_index(["role", "id"])
    assert both.wpa.to_dict() == pytest.approx((apart[0].wpa + apart[1].wpa).to_dict())
    assert "Rules: mlb-classic, mlb\n" in output("leaders", one.parent)


def test_a_steal_on_a_strikeout_is_the_runners_decision(tmp_path):
    path = write(tmp_path, game(["S8", "K+SB2", "HR.2-H", "K", "K"]))
    lines = output("game", path, "--decisions").splitlines()
    (line,) = [line for line in lines if "steal second" in line]
    assert "Away1" in line


@pytest.mark.parametrize(
    ("play", "outs", "words"),
    [
        ("K+SB2", 2, "strikeout and steal"),
        ("K+CS2(26)/DP", 1, "strikeout and caught stealing"),
        ("K+PO1(23)/DP", 1, "strikeout and runner out"),
        ("K", 2, "strikeout"),
    ],
)
def test_a_strikeout_says_what_became_of_the_runner(tmp_path, play, outs, words):
    top = ["S8", play, *["8"] * outs]
    shown = output("game", write(tmp_path, game(top, WINNING)))
    assert re.search(rf"top 1 +0 +1__ .*  {words}  ", shown)
