import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import event_files
import pandas as pd
import pytest
import sample_games
from command_line import csv_output, output, run
from event_files import QUIET

import baseout as bo
from baseout.data.plays.substitutes import reserves_in, substitutes_in
from baseout.strategy.reviews import managers

ORDERS = {
    "away": "coleg001 torrg001 sotoj001 judga001 wella002 ricee001 lemad001 grist001 volpa001 "
    "verda001",
    "home": "skubt001 meadp001 canhm001 greer003 vierm001 keitc001 urshg001 mckiz001 rogej004 "
    "baezj001",
}
FIELDER, HITTER, FIRST, SECOND = "cabro002", "ibana001", "vestw001", "holtt002"


def sub(player, team, slot, position):
    return f'sub,{player},"{player}",{team},{slot},{position}'


# A fielder enters and later bats. A pinch hitter is announced, and answered with a reliever.
HALVES = [
    *[QUIET] * 11,
    [sub(FIELDER, 0, 2, 9), *QUIET],
    ["S8", sub(FIRST, 1, 0, 1), *QUIET],
    ["S8", sub(HITTER, 1, 2, 11), sub("hillt002", 0, 0, 1), "HR.1-H", *QUIET],
    [sub(SECOND, 1, 0, 1), *QUIET],
    QUIET,
    QUIET,
    [],
]


def written(halves):
    text = event_files.game(*halves, game_id="DET202407129")
    for side, order in ORDERS.items():
        for slot, player in enumerate(order.split()):
            text = text.replace(f",{side}{slot},", f",{player},")
    return text.replace("AWY", "NYA")


@pytest.fixture(scope="module")
def plays():
    return sample_games.table(written(HALVES))


@pytest.fixture(scope="module")
def grades(plays):
    return bo.grade_substitutions(plays)


def test_each_change_is_graded_once_and_a_fielder_is_no_pinch_hitter(grades):
    assert grades[["team", "decision", "player", "replaced", "against"]].values.tolist() == [
        ["DET", "pitching_change", "Will Vest", "Tarik Skubal", "no_change"],
        ["DET", "pinch_hitter", "Andy Ibanez", "Mark Canha", "no_change"],
        ["NYA", "pitching_change", "Tim Hill", "Gerrit Cole", "no_change"],
        ["DET", "pitching_change", "Tyler Holton", "Will Vest", "average_substitute"],
    ]
    assert (grades["missed"] >= -grades["gain"]).all()
    assert grades["best"].iloc[3] != "Will Vest"


def test_a_grade_is_what_substitute_says_with_those_who_were_available(plays):
    """With a roster that is given, the same game can be set up by hand."""
    arms = {"away": ["hillt002"], "home": [FIRST, SECOND, "folej001"]}
    roster = "; ".join(f"{side}:pitcher:{id_}:" for side in arms for id_ in arms[side])
    listed = plays.assign(reserves=pd.Categorical([roster] + [None] * (len(plays) - 1)))
    grade = bo.grade_substitutions(listed).iloc[0]
    ((_, played),) = managers.InformedGames(
        plays, bo.Game(2024), managers.game_factory(None, None, "neutral")
    )
    away, home = (club.team for club in played.clubs)
    away = away.with_lineup([*away.lineup[:1], away.batter(FIELDER), *away.lineup[2:]])
    teams = [away.with_relievers(arms["away"]), home.with_relievers(arms["home"])]
    rested = [p.id for p in teams[1].relievers if p.id != "folej001"]
    spot = bo.Situation(
        inning=7, bases="1__", away_up=2, home_starter_faced=19, away_starter_faced=18
    )
    result = bo.substitute(played.setting.between(*teams), spot, available=rested)
    assert grade["value"] == pytest.approx(result[FIRST].value, abs=1e-10)
    assert grade["gain"] == pytest.approx(result[FIRST].gain, abs=1e-10)


def test_nothing_later_bears_on_a_grade(plays, grades):
    other = [*HALVES[:14], ["HR", "HR", "HR", sub("folej001", 1, 0, 1), *QUIET], *[QUIET] * 3]
    changed = bo.grade_substitutions(sample_games.table(written(other)))
    pd.testing.assert_frame_equal(changed[:3], grades[:3])


def test_a_fielder_counts_from_when_he_enters(plays):
    review = bo.add_win_probability(plays, informed=True)
    without = plays.assign(substitutes=plays["substitutes"].where(plays["inning"] != 6))
    change = (
        review["substitution_wpa"]
        - bo.add_win_probability(without, informed=True)["substitution_wpa"]
    )
    entered = plays["substitutes"].first_valid_index()
    assert change[entered] > 0.002  # the batting side gains, as Juan Soto has left the other
    assert change[:entered].abs().max() < 1e-12


def test_a_source_that_hides_substitutes_grades_no_pinch_hitter(plays, caplog):
    found = bo.grade_substitutions(plays.drop(columns="substitutes"))
    assert found["decision"].tolist() == ["pitching_change"] * 3
    assert "do not say who pinch-hit: 2" in caplog.text


def test_the_commands_list_and_total_the_grades(tmp_path, grades):
    path = event_files.write(tmp_path, written(HALVES), name="2024DET.EVA")
    rows = csv_output("game", path, "--decisions")
    assert rows["pitching_change"].dropna().tolist() == ["Will Vest", "Tim Hill", "Tyler Holton"]
    assert rows["pinch_hitter_gain"].dropna().tolist() == pytest.approx([grades["gain"][1]])
    assert rows["decision"].dropna().tolist() == ["pitching_change"] * 3
    text = output("game", path, "--decisions", "--pitches")
    assert "Will Vest *" in text
    assert "Each manager's decisions" in text

    teams = csv_output("leaders", path, "--decisions").set_index("team")
    assert teams["gain"].to_dict() == pytest.approx(grades.groupby("team")["gain"].sum().to_dict())
    assert teams["gain"].is_monotonic_decreasing
    assert teams.loc["DET", ["games", "pitching_changes", "pinch_hitters"]].tolist() == [1, 2, 1]


def test_plays_without_players_keep_their_other_grades(tmp_path, plays):
    nameless = plays.drop(columns=["batter_name", "pitcher_name"]).assign(batter="", pitcher="")
    nameless.to_csv(path := tmp_path / "plays.csv", index=False)
    result = run("game", path, "--decisions")
    assert result.status == 0
    assert "pitching changes and pinch hitters are not graded" in result.err


@pytest.mark.parametrize("text", ["home:coach:1:x", "home:hitter:x", "home:hitter:first:x"])
def test_a_damaged_substitute_is_refused(text):
    with pytest.raises(bo.BaseoutError, match="substitutes"):
        substitutes_in(text)


def test_a_feed_has_every_change_of_its_box_score_and_only_its_own_players(shared_data):
    path = shared_data / "statsapi/feed_2023_WS_G1_11inn.json"
    feed, grades = json.loads(path.read_text("utf-8")), bo.grade_substitutions(path)
    for box in feed["liveData"]["boxscore"]["teams"].values():
        names = [bo.pitcher(id_, 2023).name for id_ in box["pitchers"]]
        own = grades[grades["replaced"].isin(names)]
        assert own["player"].tolist() == names[1:]
        for number, best in enumerate(own["best"]):
            assert best not in names[: number + 1]
    assert "pinch_hitter" not in grades["decision"].tolist()  # Hedges and Rivera came in to field
    assert not {"Max Scherzer", "Merrill Kelly", "Jordan Montgomery"} & set(grades["best"])
    assert len(reserves_in(bo.read_plays(path)["reserves"][0])) == 52


def test_statcast_and_retrosheet_give_the_same_grades(shared_data):
    """Statcast does not say where a fielder bats, so its values may differ slightly."""
    sources = "statcast/2025-05-01_statcast_data.csv", "retrosheet/2025eve.zip"
    tables = (bo.read_plays(shared_data / name) for name in sources)
    one, other = (
        bo.grade_substitutions(t[(t["home_team"] == "CLE") & (t["date"] == "2025-05-01")])
        .sort_values("player")
        .reset_index()
        for t in tables
    )
    columns = ["decision", "player", "against"]
    assert one[columns].equals(other[columns])
    assert (one["decision"] == "pinch_hitter").sum() == 5
    assert (one["gain"] - other["gain"]).abs().median() < 1e-4


def test_processes_share_the_games_and_change_nothing(plays, grades, monkeypatch):
    monkeypatch.setattr(managers, "_GAMES_A_PROCESS", 1)
    monkeypatch.setattr(managers, "ProcessPoolExecutor", lambda n, _: ThreadPoolExecutor(n))
    first = plays[plays["inning"] <= 7]
    later = first.assign(game="later", date=first["date"] + pd.Timedelta(days=1))
    both = pd.concat([first, later], ignore_index=True)
    shared = bo.grade_substitutions(both, processes=2)
    pd.testing.assert_frame_equal(shared[:3], grades[:3])
    assert shared["play"][3:].tolist() == (grades["play"][:3] + len(first)).tolist()
    assert shared.attrs["about"] == bo.grade_substitutions(both).attrs["about"]
    pickle.dumps(managers.game_factory(bo.season(2024), "mlb", "observed"))
