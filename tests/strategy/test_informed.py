import json
import re
from dataclasses import replace

import event_files
import numpy as np
import pandas as pd
import pytest
import sample_games
from command_line import csv_output, output
from event_files import QUIET
from sample_games import BUSY

import baseout as bo
from baseout.exact.game.solution import solve
from baseout.matchup.season_players import players_on
from baseout.strategy.reviews.informed_games import InformedGames
from baseout.strategy.reviews.setting import unstarted_game

DAY = "2024-07-12"
STARTERS = {"away": "coleg001", "home": "skubt001"}
ORDERS = {
    "away": "torrg001 sotoj001 judga001 wella002 stanm004 chisj001 rizza001 volpa001 verda001",
    "home": "meadp001 carpk001 greer003 vierm001 keitc001 torks001 mckiz001 rogej004 baezj001",
}
PLAYERS = {side: [STARTERS[side], *order.split()] for side, order in ORDERS.items()}
CLOSER, MOP_UP, PINCH_HITTER = "clase001", "kopem001", "ohtas001"


def sub(player, team, slot):
    return f'sub,{player},"{player}",{team},{slot},{11 if slot else 1}'


# Each starter leaves, one between innings and one within, and the game goes to the tenth.
LONG = (
    *BUSY,
    *[QUIET] * 5,
    ["K", "W", sub(MOP_UP, 1, 0), "D7.1-H", "K", "K"],
    [sub(CLOSER, 0, 0), "HR", "HR", sub(PINCH_HITTER, 1, 8), *QUIET],
    *[QUIET] * 8,
    ["radj,away7,2", "S8.2-H", *QUIET],
    ["radj,home6,2", "K", "W", "K", "K"],
)


def written(*halves, **settings):
    """The text of a game between the Yankees' and the Tigers' players."""
    text = event_files.game(*halves, **{"game_id": "DET202407129", **settings})
    for side, ids in PLAYERS.items():
        for slot, player in enumerate(ids):
            text = text.replace(f",{side}{slot},", f",{player},")
    return text.replace("AWY", "NYA").replace("DET01", "DEN02")


def informed(plays, league=None, **options):
    return bo.add_win_probability(
        plays, league, informed=True, **{"context": "observed", **options}
    )


@pytest.fixture(scope="module")
def plays():
    return sample_games.table(written(*LONG))


@pytest.fixture(scope="module")
def review(plays):
    return informed(plays)


def for_the_home_team(review, *columns):
    bats = (review.half == "bottom") != review.home_bats_first
    return review[list(columns)].sum(axis=1) * np.where(bats, 1, -1)


def test_it_equals_a_game_put_together_by_hand(review):
    players, teams = players_on(np.datetime64(DAY)), {}
    for (side, (starter, *order)), code in zip(PLAYERS.items(), ("NYA", "DET"), strict=True):
        starter, reliever = players.pitchers([starter, MOP_UP], code, order)
        team = bo.Team(
            code,
            players.batters(order, code),
            starter=starter,
            other_pitchers=[reliever],
            park=players.park("DEN02"),
        )
        teams[side] = players.with_bullpen(team, code, order)
    game = bo.Game(players.league, "mlb", "observed", **teams)
    assert review.home_win_before[0] == pytest.approx(bo.win_probability(game).home_win, abs=1e-11)

    # The visitors' starter has faced 14 in four innings, and may or may not begin the fifth.
    relieved = review[review.pitcher == MOP_UP].iloc[0]
    spot = bo.Situation(inning=5, outs=1, bases="1__", away_score=2, home_score=1, pitcher=MOP_UP)
    spot = replace(
        spot, away_up=relieved.slot, home_up=6, away_starter_faced=14, away_starter_allowed=1
    )
    stays, leaves = (
        bo.win_probability(game, own).home_win
        for own in (
            spot,
            replace(
                spot, away_starter_out=True, away_starter_faced=None, away_starter_allowed=None
            ),
        )
    )
    pulled = game.sides[1].staff.hook.pull[1, 3, 14, 1]
    assert 0.01 < pulled < 0.5
    expected = pulled * leaves + (1 - pulled) * stays
    assert relieved.home_win_before == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    ("halves", "settings", "context", "rules"),
    [
        (LONG, {}, "observed", {}),
        (LONG, {}, "neutral", {"last_inning": 11, "runner_from_inning": 10}),
        (LONG[:10], {"innings": 0}, "observed", {"innings": 7, "run_cap": 3}),
        (BUSY[:2], {"innings": 0}, "neutral", {"innings": 2, "mercy": [(1, 4)]}),
        (BUSY, {"innings": 0, "first": 1, "info": ["htbf,true"]}, "observed", {}),
        (BUSY, {"innings": 0, "slots": 8}, "neutral", {"innings": 4}),
    ],
)
def test_it_equals_each_situation_solved_afresh(halves, settings, context, rules):
    plays, rules = sample_games.table(written(*halves, **settings)), rules and bo.Rules(**rules)
    plays = plays.assign(game_over=False)
    review = informed(plays, context=context, rules=rules or None)

    def setup(season, own, usual=None):
        return bo.Game(usual or season, rules or "mlb", context)

    ((_, played),) = InformedGames(plays, setup(2024, None), setup)
    unit, certain = solve(setup(2024, None)).leverage_per_change, 0
    first = settings.get("first", 0)
    for stint in played.stints[:: 1 if len(played.stints) < 6 else 3]:
        row, game = stint.plays[-1], played.game(stint)
        spot, play = played.situation(stint, row), played.plays[row]
        own, found = ("away", "home")[play.half], np.zeros(2)
        faced, allowed = (
            int(getattr(played.game_states, n)[row, 1 - play.half]) for n in ("faced", "allowed")
        )
        for chance, told in (
            (stint.stays, (False, faced, allowed)),
            (1 - stint.stays, (True, None, None)),
        ):
            if chance:
                parts = (f"{own}_starter_{part}" for part in ("out", "faced", "allowed"))
                spec, now = game.at(replace(spot, **dict(zip(parts, told, strict=True))))
                then = now.after(np.array([play.kind]), np.array([play.after]))
                found += chance * np.concatenate([solve(spec).home_value(s) for s in (now, then)])
        chances = review.loc[row, ["home_win_before", "home_win_after"]].tolist()
        assert chances == pytest.approx(abs(first - found), abs=1e-11)
        if stint.stays in (0, 1):
            certain += 1
            change = solve(spec).expected_change(now)[0]
            assert review.leverage[row] == pytest.approx(change * unit, abs=1e-9)
    assert certain


def test_plays_and_substitutions_sum_to_the_result(review):
    total = for_the_home_team(review, "wpa", "substitution_wpa").sum()
    assert review.home_win_before[0] + total == pytest.approx(0, abs=1e-11)
    gaps = review.home_win_before - review.home_win_after.shift(
        fill_value=review.home_win_before[0]
    )
    np.testing.assert_allclose(for_the_home_team(review, "substitution_wpa"), gaps, atol=1e-12)


def test_a_substitution_is_the_batting_teams_gain_on_the_substitutes_first_play(review):
    first = {
        id_: review[(review.pitcher == id_) | (review.batter == id_)]
        for id_ in (CLOSER, PINCH_HITTER)
    }
    assert first[CLOSER].substitution_wpa.iloc[0] < -0.003
    assert first[PINCH_HITTER].substitution_wpa.iloc[0] > 0.003
    assert (review[review.inning == 10].query("outs > 0").substitution_wpa == 0).all()


def test_an_inning_ending_out_earns_the_batter_nothing(review):
    outs = review.query("outs_after == 3 and runs == 0 and event in ('strikeout', 'out_in_play')")
    assert len(outs) > 15
    assert (outs.wpa < 0).all()


def test_players_are_credited_with_their_plays_alone(review):
    batters = bo.leaders(review).query("role == 'batter'")
    assert batters.wpa.sum() == pytest.approx(review.wpa.sum())
    assert "substitution_wpa" not in bo.add_win_probability(review)


def test_no_play_is_valued_with_knowledge_of_a_later_one(plays, review):
    cut = int(np.flatnonzero(plays.pitcher == MOP_UP)[0])
    columns = ["home_win_before", "home_win_after", "wpa", "leverage", "substitution_wpa"]
    np.testing.assert_allclose(informed(plays[:cut])[columns], review[columns][:cut], atol=1e-11)


def test_a_stored_games_lineups_are_known_from_its_first_play(season_2025):
    game = season_2025[season_2025.game == season_2025.game.iloc[0]]
    whole, begun = informed(game), informed(game[:1])
    assert begun.home_win_before.iloc[0] == pytest.approx(whole.home_win_before.iloc[0], abs=1e-11)


def test_a_stored_starter_is_the_same_man_by_another_id_or_by_name(season_2025, shared_data):
    """The store has Retrosheet's ids, even for an added season whose plays have MLB's."""
    game = season_2025[season_2025.game == "SFN202506080"][:12]
    expected = informed(game)[["home_win_before", "substitution_wpa"]]
    people = pd.read_csv(shared_data / "people.csv", dtype=str)
    numbers = dict(zip(people.key_retro, people.key_mlbam, strict=True))
    mlb = {role: [numbers[id_] for id_ in game[role]] for role in ("batter", "pitcher")}
    for ids in (mlb, dict.fromkeys(mlb)):
        np.testing.assert_allclose(informed(game.assign(**ids))[list(expected)], expected)


def test_a_play_with_no_batter_named_leaves_the_lineup_alone(plays):
    game = plays[:30]
    again = game.duplicated(["half", "slot"])
    blank = game.assign(**{name: game[name].mask(again) for name in ("batter", "batter_name")})
    assert again.sum() > 5
    np.testing.assert_allclose(informed(blank).home_win_before, informed(game).home_win_before)
    with pytest.raises(bo.BaseoutError, match="by id or name"):
        informed(game.assign(batter=None, batter_name=None))


def test_a_named_league_sets_the_scoring(plays):
    """A lead of two in the first inning is worth less where there are more runs to come."""
    leads = [
        informed(plays[:10], league).home_win_before[9]
        - informed(plays[:1], league).home_win_before[0]
        for league in (bo.with_scoring(2024, 3), bo.season(2024), bo.with_scoring(2024, 9))
    ]
    assert leads[0] < leads[1] - 0.02 < leads[2] - 0.04
    assert informed(plays[:1], 2024).attrs["about"]["data"] == "MLB 2024 (Retrosheet)"


def test_it_says_which_morning_it_knew(review):
    assert f"as known on the morning of {DAY}" in review.attrs["about"]["assumed"]
    assert "through 2024-07-11" in review.attrs["about"]["data"]
    assert "rookie" not in review.attrs["about"]["assumed"]
    assert review.attrs["about"]["shrinkage"].endswith("the season so far")


def test_ids_are_believed_before_names(plays):
    """Aaron Judge is 592450 to MLB. A number that MLB may have given is never sought by name."""

    def chance(batter, name):
        review = informed(plays[:1].assign(batter=batter, batter_name=name, away_team="AWY"))
        return review.home_win_before[0], review.attrs["about"]["assumed"]

    judge = chance("judga001", "Aaron Judge")
    assert chance("592450", "Somebody Else") == chance("99", "Aaron Judge") == judge
    rookie = chance("999999", "Aaron Judge")
    assert rookie[0] > judge[0] + 0.02
    assert rookie[1].endswith("a rookie's line for those with no record: Aaron Judge")


def test_a_feed_is_valued_with_its_posted_lineups_from_the_start(shared_data, tmp_path):
    source = shared_data / "statsapi/feed_2025-06-01.json"
    whole, feed, path = informed(source), json.loads(source.read_bytes()), tmp_path / "feed.json"
    assert "rookie" not in whole.attrs["about"]["assumed"]
    feed["gameData"]["status"] = {"abstractGameState": "Live"}
    options = ("--informed", "--context", "observed")
    del feed["liveData"]["plays"]["allPlays"][2:]
    path.write_text(json.dumps(feed))
    live = csv_output("game", path, *options)
    np.testing.assert_allclose(live.home_win_after, whole.home_win_after[:2], atol=1e-6)
    path.write_text(re.sub(r'("(?:id|pk)": \d+)', r"\1.0", json.dumps(feed)))
    assert csv_output("game", path, *options).equals(live)
    feed["liveData"]["plays"]["allPlays"].clear()
    path.write_text(json.dumps(feed))
    assert f"CHC {whole.home_win_before[0]:.1%}" in output("game", path, *options)


def test_the_chart_and_the_terminal_show_substitutions(review, tmp_path):
    line = next(line for line in bo.plot_game(review).axes[0].lines if len(line.get_xdata()) > 9)
    row = int(review.substitution_wpa.abs().argmax())
    jump = line.get_ydata()[line.get_xdata() == row]
    assert jump.tolist() == [review.home_win_after[row - 1], review.home_win_before[row]]
    text = output(
        "game", event_files.write(tmp_path, written(*LONG)), "--informed", "--context", "observed"
    )
    assert f"{review.substitution_wpa[row]:+.3f}\n" in text


@pytest.fixture(scope="module")
def season_2025(shared_data):
    return bo.read_plays(shared_data / "retrosheet/2025eve.zip")


def test_it_forecasts_a_poor_teams_games_better_than_league_average(season_2025):
    """By June the Rockies were known to be poor, so that thirty games can show the difference."""
    theirs = (season_2025.away_team == "COL") | (season_2025.home_team == "COL")
    plays = season_2025[theirs & season_2025.date.between("2025-06-01", "2025-07-06")]
    reviews = informed(plays), bo.add_win_probability(plays, context="observed")
    won = reviews[0].groupby("game", observed=True).home_win_after.transform("last")
    ours, average = (-np.log(1 - (won - review.home_win_before).abs()).mean() for review in reviews)
    assert ours < average - 0.005


def test_an_informed_review_knows_who_played():
    plays = sample_games.plays(*BUSY)[:9]

    def informed(batter, pitcher):
        return bo.add_win_probability(plays.assign(batter=batter, pitcher=pitcher), informed=True)

    unknown, slugger, ace = (
        informed("nobody", "nobody"),
        informed("judga001", "nobody"),
        informed("nobody", "skubt001"),
    )
    assert slugger.home_win_before[0] < unknown.home_win_before[0] - 0.2
    assert ace.home_win_before[0] > unknown.home_win_before[0] + 0.05
    assert 0 < unknown.home_win_after.iloc[-1] < 0.5


@pytest.mark.parametrize(
    ("year", "league", "lines"), [(1930, None, 1950), (2024, 1955, 1955), (1954, None, 1954)]
)
def test_an_informed_review_says_what_it_used(year, league, lines):
    plays = sample_games.plays(*BUSY, game_id=f"HOM{year}04010")[:2]
    plays = plays.assign(batter="musis101", pitcher="spahw101")
    review = bo.add_win_probability(plays, league and bo.season(league), informed=True)
    assert f"with {lines} lines" in review.attrs["about"]["assumed"]
    assert "players' rates shrunk" in review.attrs["about"]["shrinkage"]


@pytest.mark.parametrize("rows", ["inning >= 9", "half == 'top'", "event != 'home_run'"])
def test_a_choice_of_rows_is_refused(plays, rows):
    """It would be valued with the wrong batters due up, and with starters who had left."""
    with pytest.raises(bo.BaseoutError, match="lacks plays before"):
        informed(plays.query(rows))


def runs_for(slot):
    return f'sub,{PINCH_HITTER},"{PINCH_HITTER}",0,{slot},12'


def slots_of_the_substitute(plays):
    """His slot in the visitors' order on each play, or 0."""

    def setup(season, own, usual=None):
        return bo.Game(usual or season, "mlb", "neutral")

    ((_, played),) = InformedGames(plays, setup(2024, None), setup)
    orders = [[b.id for b in stint.lineups[0]] for stint in played.stints for _ in stint.plays]
    return [order.index(PINCH_HITTER) + 1 if PINCH_HITTER in order else 0 for order in orders]


@pytest.mark.parametrize(
    ("half", "slots"),
    [
        (["S8", runs_for(1), "K", "K"], [0, 1, 1]),
        (["S8", "W.1-2", runs_for(1), "K"], [0, 0, 1]),
        (["S8", "W.1-2", runs_for(2), "K"], [0, 0, 2]),
        (["D7", "D7.2-H", runs_for(2), "K"], [0, 0, 2]),
        (["S8", "SB2", runs_for(1), "K"], [0, 0, 1]),
        # The play table does not say whether the batter or the runner was out.
        (["S8", "64(1)/FO.B-1", runs_for(2), "K"], [0, 0, 0]),
    ],
)
def test_a_pinch_runner_takes_his_slot_from_his_first_play_on_base(half, slots):
    plays = sample_games.table(written(half, innings=0))
    assert slots_of_the_substitute(plays) == slots
    for name in ("runner_1", "runner_2"):
        plays[name] = plays[name].cat.set_categories([])
    assert not any(slots_of_the_substitute(plays))


def test_a_pinch_runner_for_the_automatic_runner_takes_his_slot():
    plays = sample_games.table(
        written(*[QUIET] * 18, ["radj,away9,2", runs_for(9), "K"], innings=0)
    )
    assert slots_of_the_substitute(plays) == [0] * 54 + [9]


def test_a_courtesy_runner_takes_no_slot():
    plays = sample_games.table(written(["S8", *QUIET], *[QUIET] * 4, innings=0))
    plays["runner_1"] = plays.runner_1.cat.rename_categories({"torrg001": PINCH_HITTER})
    assert (plays.runner_1 == PINCH_HITTER).sum() == 3
    assert not any(slots_of_the_substitute(plays))


@pytest.mark.parametrize("added", [False, True])
def test_the_note_on_an_unfinished_season_says_what_the_whole_one_is_for(
    added, monkeypatch, caplog
):
    if added:
        monkeypatch.setattr("baseout.strategy.reviews.setting.seasons", lambda: (2025, 2026))
    facts = {"date": "2026-06-01", "game_type": "regular", "scheduled_innings": 9, "level": None}
    with caplog.at_level("INFO", "baseout"):
        unstarted_game(facts, bo.Game)
    assert "the league's baseline is 2025" in caplog.text
    assert ("updates it and the players with 2026's earlier games" in caplog.text) == added
