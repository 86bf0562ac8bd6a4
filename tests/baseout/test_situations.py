"""Many situations at once, from a data frame or a file."""

import numpy as np
import pandas as pd
import pytest
from command_line import csv_output, json_output, refusal

import baseout as bo
from baseout.model import situation_frame

RESULTS = ["home_win", "away_win", "tie", "leverage"]
SPOTS = [
    {"inning": 9, "half": "bottom", "outs": 1, "bases": "_2_", "away_score": 4, "home_score": 3},
    {"inning": 10, "half": "top", "outs": 0, "bases": None, "away_score": 2, "home_score": 2},
    {"inning": 3, "half": "top", "outs": 2, "bases": "1_3", "away_score": 25, "home_score": 0},
    {"inning": 15, "half": "bottom", "outs": 0, "bases": "___", "away_score": 9, "home_score": 7},
    {"inning": 9, "half": "bottom", "outs": 1, "bases": "_2_", "away_score": 4, "home_score": 3},
]


def singly(game, spots):
    found = (bo.win_probability(game, bo.Situation(**spot)) for spot in spots)
    return np.array([[getattr(each, name) for name in RESULTS] for each in found])


def teams():
    away, home = bo.team("ATL", 2023), bo.team("NYY", 2023)
    return bo.Game(away=away.with_starter("Strider"), home=home.with_starter("Gerrit Cole"))


@pytest.mark.parametrize(
    "game",
    [
        lambda: bo.Game(2024),
        lambda: bo.Game(2024, context="observed"),
        lambda: bo.Game(2024, bo.Rules(run_cap=4, last_inning=15)),
        teams,
    ],
)
def test_each_row_is_its_own_situation(game):
    game = game()
    spots = [spot | {"inning_runs": int(k == 0), "home_up": k + 1} for k, spot in enumerate(SPOTS)]
    frame = pd.DataFrame(spots, index=[7, 7, 3, 1, 0]).assign(note=list("abcde"))
    before, found = frame.copy(), bo.win_probabilities(game, frame)
    assert list(found) == [*frame, *RESULTS]
    assert found[list(frame)].equals(before) and frame.equals(before)
    assert found[RESULTS].to_numpy() == pytest.approx(singly(game, spots), abs=1e-12)


def test_rows_may_name_players_and_starters():
    spots = [
        {"inning": 7, "pitcher": "Holmes"},
        {"inning": 4, "home_starter_faced": 14, "home_starter_out": False},
        {
            "inning": 8,
            "half": "bottom",
            "batter": "Judge",
            "bases": "12",
            "runners": ("Rizzo", "Volpe"),
        },
        {"inning": 7, "pitcher": "Holmes"},
    ]
    frame = pd.DataFrame(spots).fillna({"half": "top"})
    found = bo.win_probabilities(game := teams(), frame)
    assert found[RESULTS].to_numpy() == pytest.approx(singly(game, spots), abs=1e-12)


def test_a_win_table_values_itself():
    table = bo.win_table(2024)
    found = bo.win_probabilities(2024, table.drop(columns=RESULTS))
    assert found[RESULTS].to_numpy() == pytest.approx(table[RESULTS].to_numpy(), abs=1e-11)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"outs": 3}, "row 12: outs must be a whole number from 0 to 2, not 3"),
        ({"outs": 1.5}, "row 12: outs must be"),
        ({"inning": None}, "row 12: inning is empty"),
        ({"half": "middle"}, "row 12: half must be"),
        ({"bases": 5}, "row 12: bases '5'"),
        ({"inning": 10, "home_score": 26}, "row 12: the game is over"),
        ({"inning_runs": 26}, "row 12: inning_runs is 26"),
        ({"pitcher": "Nobody Atall"}, "row 12: .*Nobody Atall.*drop the columns"),
    ],
)
def test_a_bad_row_is_named(change, cause):
    frame = pd.DataFrame([*SPOTS[:2], SPOTS[2] | change, *SPOTS[3:]], index=range(10, 15))
    for question in (bo.win_probabilities, bo.decisions):
        with pytest.raises(bo.BaseoutError, match=cause):
            question(2024, frame)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (["innings", "outs"], "should the column innings be inning"),
        (["inning", "Inning"], "two columns for inning"),
        (["a", "b"], "none of the columns"),
        (["home_lead", "away_score"], "row 0: home_lead is not home_score less away_score"),
        (["inning", "lead"], "should the column lead be"),
        (["inning", "Home"], "should the column Home be away_score, home_score or home_lead"),
        (["inning", "inning_topbot"], "inning_topbot be half"),
        (["inning", "outs_when_up"], "outs_when_up be outs"),
        (["inning", "on_1b"], "on_1b be bases"),
        (["home_score", "visitor score"], "visitor score be away_score"),
        (["inning", "inning_run"], "be inning_runs"),
    ],
)
def test_columns_that_would_be_misread_are_refused(columns, cause):
    with pytest.raises(bo.BaseoutError, match=cause):
        bo.win_probabilities(2024, pd.DataFrame([[1, 1]], columns=columns))


def test_no_rows_give_no_rows():
    empty = pd.DataFrame(SPOTS).head(0)
    assert list(bo.win_probabilities(2024, empty))[-4:] == RESULTS
    assert "best" in bo.decisions(2024, empty)


def test_each_rows_decision_is_its_own():
    game = bo.Game(2024)
    found = bo.decisions(game, pd.DataFrame(SPOTS), success={"steal_third": 0.95})
    for spot, (_, row) in zip(SPOTS, found.iterrows(), strict=True):
        alone = bo.decide(game, bo.Situation(**spot), success={"steal_third": 0.95})
        assert (row["best"], row["toss_up"]) == (alone.best, alone.toss_up)
        assert row["swing_away_value"] == pytest.approx(alone["swing_away"].value)
    assert found["best"][0] == "steal_third"
    assert found["steal_third_break_even"].isna().tolist() == [False, False, True, True, False]


TYPED = """Spots to look at;;;;;;

Note;Inning;Half;Outs;Bases;AwayScore;HOME-SCORE
=1+1;9;Bottom;1;2;4;3
extras;10;top;0;2;2;2

rout;3;top;2;13;25;0
"""


def test_a_typed_file_keeps_its_columns_and_gains_the_chances(tmp_path):
    (path := tmp_path / "spots.csv").write_text(TYPED)
    found = csv_output("wp", "--season", 2024, "--situations", path)
    assert list(found) == [*TYPED.splitlines()[2].split(";"), *RESULTS]
    assert found["Note"].tolist() == ["'=1+1", "extras", "rout"]
    assert found[RESULTS].to_numpy() == pytest.approx(singly(bo.Game(2024), SPOTS[:3]))
    rows = json_output("decide", "--season", 2024, "--situations", path)
    assert rows[0]["best"] == bo.decide(2024, bo.Situation(**SPOTS[0])).best
    assert rows[0]["Inning"] == 9


def test_a_files_bad_row_is_named_by_its_line(tmp_path):
    (path := tmp_path / "spots.csv").write_text(TYPED.replace("3;top;2", "3;top;7"))
    assert "spots.csv, row 7: outs must be" in refusal("wp", "--situations", path)
    assert "no situation options" in refusal("wp", "--situations", path, "--outs", 1)


def test_empty_bases_are_empty_unless_that_is_in_doubt(tmp_path):
    (path := tmp_path / "spots.csv").write_text("inning,outs,bases\n9,2,\n")
    expected = bo.win_probability(2024, bo.Situation(inning=9, outs=2, bases="0")).home_win
    found = csv_output("wp", "--season", 2024, "--situations", path)
    assert found["home_win"].tolist() == pytest.approx([expected])
    path.write_text("inning,outs,bases\n9,2,\n10,2,\n")
    assert "row 3: bases is empty in an inning that" in refusal("wp", "--situations", path)
    path.write_text("inning,note,note\n9,a,b\n")
    assert "two columns have the heading 'note'" in refusal("wp", "--situations", path)


def test_fields_may_be_in_the_index_or_in_a_file_with_spaces(tmp_path):
    expected = singly(bo.Game(2024), SPOTS[:1])
    indexed = pd.DataFrame(SPOTS[:1]).set_index(["inning", "half"])
    assert bo.win_probabilities(2024, indexed)[RESULTS].to_numpy() == pytest.approx(expected)
    (path := tmp_path / "spots.txt").write_text("inning half outs bases home_lead\n9  Bot 1 _2_ -1")
    found = csv_output("wp", "--season", 2024, "--situations", path)
    assert found[RESULTS].to_numpy() == pytest.approx(expected)


def test_rows_in_any_order_make_each_changed_game_once(monkeypatch):
    monkeypatch.setattr(situation_frame, "_MOST_HELD", 1)
    game = teams()
    relievers = [pitcher.id for pitcher in game.teams[1].relievers[:3]]
    spots = [{"inning": 9, "outs": outs, "pitcher": name} for outs in (0, 2) for name in relievers]
    frame = pd.DataFrame(spots)
    batches = situation_frame.SituationFrame(frame, game).by_game(frame.index.to_numpy())
    assert [rows.tolist() for _, rows, _ in batches] == [[0, 3], [1, 4], [2, 5]]
    found = bo.win_probabilities(game, frame)
    assert found[RESULTS].to_numpy() == pytest.approx(singly(game, spots), abs=1e-12)
    frame.loc[[2, 3], "away_up"] = 10
    with pytest.raises(bo.BaseoutError, match="row 2: away_up is 10"):
        bo.win_probabilities(game, frame)
