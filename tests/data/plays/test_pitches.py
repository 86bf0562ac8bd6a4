"""The table of pitches: sequences counted by the rules, and the sources against each other."""

import gzip
import json
from functools import cache

import mlb_files
import pandas as pd
import pytest
import sample_games
from event_files import QUIET, WINNING

import baseout as bo


def told(pitches):
    """Each row as `1-2 foul`, with the event that came of it."""
    rows = pitches[["balls", "strikes", "pitch", "event"]].astype(object).fillna("")
    return [f"{b}-{s} {pitch} {event}".strip("- ") for b, s, pitch, event in rows.to_numpy()]


def opening(*plays):
    """The rows of these plays, which start a game and leave nobody out but the last batter."""
    pitches = bo.read_pitches(sample_games.plays([*plays, "K", "K"], WINNING))
    return pitches[pitches.play < sum(",NP" not in text and "sub," not in text for text in plays)]


def test_a_foul_is_a_strike_until_there_are_two():
    assert told(opening("12,F*BFFT,K")) == [
        "0-0 foul",
        "0-1 ball",
        "1-1 foul",
        "1-2 foul",
        "1-2 swinging_strike strikeout",
    ]


def test_a_foul_bunt_can_be_strike_three():
    pitches = opening("02,MCL,K")
    assert pitches.bunt.tolist() == [True, False, True]
    assert pitches.strikes_after.tolist() == [1, 2, 3]


def test_the_count_stands_through_running_plays_and_substitutions():
    pitches = opening(
        "00,H,HP",
        "01,C1>B,SB2",
        "11,C1>B,NP",
        'sub,pinch,"Pinch Hitter",0,2,11',
        "12,C1>B..SN,BK.2-3",
        "12,C1>B..SN.+3X,13/BG",
    )
    assert told(pitches)[1:] == [
        "0-0 called_strike",
        "0-1 ball steal",
        "1-1 swinging_strike",
        "1-2 none balk",
        "1-2 in_play out_in_play",
    ]
    assert pitches.bases.tolist() == ["___", "1__", "1__", "_2_", "_2_", "__3"]
    assert pitches.runner_going.tolist() == [False, False, True, False, False, False]
    assert pitches.bunt.iloc[-1]


def test_the_next_inning_starts_afresh_after_a_third_out_on_the_bases():
    top = ["K", "K", "W", "10,B>B,CS2(26)"]
    pitches = bo.read_pitches(sample_games.plays(top, WINNING, ["00,X,63", *QUIET[1:]]))
    assert told(pitches[pitches.pitch != "unknown"]) == [
        "0-0 ball",
        "1-0 ball caught_stealing",
        "0-0 in_play out_in_play",
    ]


def test_a_scorers_doubt_is_no_challenge():
    pitches = opening("22,C?S!*BBX,63")
    assert len(pitches) == 5
    assert pitches.challenge.isna().all()


def test_the_pitch_clock_calls_balls_and_strikes():
    assert told(opening("12,VCSA,K"))[::3] == [
        "0-0 automatic_ball",
        "1-2 automatic_strike strikeout",
    ]


@pytest.mark.parametrize(
    "play",
    [
        "??,,63",
        "32,BBBBCCX,63",
        "02,CSSX,63",
        "01,CS,K",
        "00,XX,63",
        "10,UBX,63",
        "32,X,63",
        "00,H,K",
    ],
)
def test_a_missing_or_impossible_sequence_is_unknown(play):
    (row,) = opening(play).itertuples()
    assert row.pitch == "unknown"
    assert pd.isna(row.balls)


@pytest.mark.parametrize("last", ["01,S.X,63", "00,X,63", "??,,63"])
def test_sequences_that_do_not_go_on_from_one_another_are_unknown(last):
    assert opening("00,H,HP", "00,B,SB2", last).pitch.tolist()[1:] == ["unknown"] * 2


def test_a_saved_table_keeps_its_pitches_and_an_older_one_opens(tmp_path):
    plays = sample_games.plays(["00,H,HP", "00,>B,SB2", "10,>B.X,63", "K", "K"], WINNING)
    plays.to_csv(new := tmp_path / "new.csv", index=False)
    plays.drop(columns=["pitches", "challengers"]).to_csv(old := tmp_path / "old.csv", index=False)
    assert told(bo.read_pitches(new))[1:3] == ["0-0 ball steal", "1-0 in_play out_in_play"]
    assert bo.read_pitches(old).pitch.tolist() == ["unknown"] * len(plays)


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([("B", 1, 0), ("AC", 1, 1)], ["0-0 ball", "1-0 automatic_strike"]),
        ([("C", 0, 1), ("X", 0, 1)], ["0-0 called_strike"]),
        ([], []),
    ],
)
@pytest.mark.parametrize("finished", [0, 4])
def test_a_live_feed_ends_with_the_pitches_under_way(tmp_path, finished, calls, expected):
    feed = mlb_files.under_way(sample_games.plays(*sample_games.BUSY), finished, calls)
    (path := tmp_path / "live.json").write_text(json.dumps(feed))
    pitches = bo.read_pitches(path)
    assert told(pitches[pitches.play.isna()]) == expected
    assert pitches.play.nunique() == len(bo.read_plays(path))


@cache
def event_files_of(folder, year):
    return bo.read_plays(folder / f"retrosheet/{year}eve.zip")


def same_games(folder, name):
    """The plays of each game in a file, and Retrosheet's of that game."""

    def by_course(plays):
        course = ["inning", "outs", "outs_after", "runs"]
        return {g[course].to_numpy().tobytes(): g for _, g in plays.groupby("game", observed=True)}

    plays = bo.read_plays(folder / name)
    season = event_files_of(folder, plays.date[0].year)
    theirs = by_course(season[season.date.isin(plays.date)])
    ours = by_course(plays)
    return plays, pd.concat(
        [theirs[course] for course in sorted(ours, key=lambda c: ours[c].index[0])]
    )


@pytest.mark.parametrize(
    "name",
    [
        "statcast/2023-08-30_savant_data.csv",  # which has no rows for automatic calls
        "statcast/2024-04-01_statcast_sample.parquet",
        "statsapi/feed_2024-07-01.json",
        "statsapi/liveGameV1_747175.json",
        "tables/plays_sample.csv",
    ],
)
def test_every_pitch_agrees_with_the_event_files(shared_data, name):
    ours, theirs = map(bo.read_pitches, same_games(shared_data, name))
    columns = ["inning", "outs", "bases", "balls", "strikes", "pitch", "bunt"]
    assert not ours.pitch.eq("unknown").any()
    ours, theirs = (sample_games.rows(p[p.pitch != "none"], columns) for p in (ours, theirs))
    assert ours == theirs


def test_the_runners_whom_statcast_seems_to_send_were_going(shared_data):
    sent, went = [], []
    for name in ("2023-08-30_savant_data.csv", "2024-04-01_statcast_sample.parquet"):
        ours, theirs = same_games(shared_data, f"statcast/{name}")
        unnamed = (ours.event == "running_play").to_numpy()
        sent += ours.pitches.str.contains(">")[unnamed].tolist()
        went += (theirs.tactic == "steal")[unnamed].tolist()
    sent, went = pd.Series(sent), pd.Series(went)
    assert went[sent].mean() > 0.85
    assert sent[went].mean() > 2 / 3


ON_FIRST, ON_SECOND = ["W"], ["D7"]


@pytest.mark.parametrize(
    ("top", "call", "place", "going"),
    [
        ([*ON_FIRST, "SB2"], "ball", ("-1.1", "2.5"), True),
        ([*ON_FIRST, "SB2"], "ball", ("-1,1", "2,5"), True),
        ([*ON_FIRST, "SB2"], "ball", ("1.125", "2.500"), True),  # not thousands
        ([*ON_FIRST, "SB2"], "ball", ("(1.1)", "2.5"), True),
        ([*ON_FIRST, "SB2"], "ball", ("\N{MINUS SIGN}1.1", "2.5"), True),
        ([*ON_FIRST, "WP.1-2"], "ball", ("0", "1.1-"), False),
        ([*ON_FIRST, "SB2"], "Called_Strike", ("", ""), True),
        ([*ON_FIRST, "SB2"], "pitchout", ("3", "5"), True),
        ([*ON_FIRST, "CS2(26)"], "swinging_strike", ("0", "2"), True),
        ([*ON_SECOND, "SB3"], "called_strike", ("0", "2"), True),
        ([*ON_FIRST, "WP.1-2"], "ball", ("0", "0.3"), False),
        ([*ON_FIRST, "WP.1-2"], "ball", ("-2.5", "2"), False),
        ([*ON_FIRST, "WP.1-2"], "ball", ("0", "5.3"), False),
        ([*ON_FIRST, "WP.1-2"], "ball", ("", ""), False),
        ([*ON_FIRST, "WP.1-2"], "swinging_strike", ("0", "0.1"), False),
        ([*ON_FIRST, "OA.1X2(24)"], "blocked_ball", ("0", "1"), False),
        ([*ON_FIRST, "BK.1-2"], "foul", ("0", "2"), False),
        ([*ON_SECOND, "PB.2-3"], "ball", ("0", "2"), False),
        (["T9", "PB.3-H"], "called_strike", ("0", "2"), False),
        (["T9", "W", "PO3(15)"], "called_strike", ("0", "2"), False),
    ],
)
def test_statcast_sends_a_runner_only_if_the_pitch_was_caught(top, call, place, going):
    rows = mlb_files.statcast(sample_games.plays([*top, *["K"] * (3 - ("(" in top[-1]))], WINNING))
    rows = rows.assign(description=call, plate_x=place[0], plate_z=place[1])
    (play,) = bo.read_plays(rows).query("event == 'running_play'").itertuples()
    assert (">" in play.pitches) == going


@pytest.mark.parametrize(
    ("inning", "behind", "bases", "going"),
    [
        (9, 1, "1__", True),
        (9, 2, "1__", False),
        (8, 2, "1__", True),
        (3, 5, "1__", False),
        (9, 0, "1__", True),
        (9, 0, "1_3", False),
        (8, 0, "1_3", True),
    ],
)
def test_statcast_sends_no_runner_whom_the_defense_would_ignore(inning, behind, bases, going):
    halves = [QUIET] * 17 + [QUIET if behind else ["HR"]]
    halves[0] = ["HR"] * behind + QUIET
    rally = ["T9"] * (bases == "1_3") + ["W", "SB2"]
    walk_off = ["HR.2-H" + ";3-H" * (bases == "1_3")]
    halves[2 * inning - 1] = rally + (walk_off if inning == 9 and not behind else QUIET)
    rows = mlb_files.statcast(sample_games.plays(*halves, innings=9))
    plays = bo.read_plays(rows.assign(description="called_strike"))
    (play,) = plays.query("event == 'running_play'").itertuples()
    assert (">" in play.pitches) == going


def test_a_runner_who_broke_on_a_throw_was_not_going_on_the_next_pitch():
    assert opening("00,H,HP", "12,>1B>*SC>S,K").runner_going.tolist() == [0, 0, 1, 0, 1]


def test_the_challenges_are_those_that_a_feed_counts(shared_data):
    for path in sorted((shared_data / "2026/feeds").iterdir())[::2]:
        stated = json.loads(gzip.decompress(path.read_bytes()))["gameData"]["absChallenges"]
        calls = bo.read_pitches(path).dropna(subset="challenge")
        overturned = calls.challenge == "overturned"
        by_batter = (calls.pitch == "ball") == overturned
        by_home = by_batter == (calls.half == "bottom")
        assert (calls.challenger.astype(str) == calls.batter_name.astype(str)).equals(by_batter)
        for side, own in (("home", by_home), ("away", ~by_home)):
            assert (own & overturned).sum() == stated[side]["usedSuccessful"]
            assert (own & ~overturned).sum() == stated[side]["usedFailed"]
