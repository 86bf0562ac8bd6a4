import mlb_files
import pandas as pd
import pytest
import sample_games
from event_files import QUIET, WINNING, game
from sample_games import BUSY, ending, rows

import baseout as bo

VINTAGES = pytest.mark.parametrize("old", [False, True])


def batter_events(plays):
    return [event for event in plays.event if event in mlb_files.BATTER_PLAYS]


def assert_same_game(plays, old):
    read = bo.read_plays(mlb_files.statcast(plays, old))
    assert rows(read) == rows(plays)
    assert batter_events(read) == batter_events(plays)
    assert read.game_over.tolist() == plays.game_over.tolist()
    return read


@pytest.fixture(scope="module")
def pitches():
    return mlb_files.statcast(sample_games.plays(*BUSY))


@VINTAGES
@pytest.mark.parametrize(
    "halves",
    [
        pytest.param(BUSY, id="runners move between pitches"),
        pytest.param([["S8", "BK.1-2", "HR.2-H", *QUIET]], id="balk before a first pitch"),
        pytest.param([["S8", "PO1(13)", "HR", "K", "K"]], id="pickoff before a first pitch"),
        pytest.param([["HR", "K", "K", "S8", "PO1(13)"]], id="pickoff ends the inning"),
        pytest.param([["T9", "IW", "IW.1-2", "HR.3-H;2-H;1-H", *QUIET]], id="two walks"),
        pytest.param([["HR", "K", "K", "D7", "IW", "PO2(14)"]], id="walk, then the third out"),
        pytest.param([["HR", "D7", "IW", "PO2(14)", "K", "K"]], id="walk, then a pickoff"),
        pytest.param([["HR", "K+WP.B-1", "PO1(13)", "K", "K"]], id="safe on a strikeout, then out"),
        pytest.param([["HR", "S8", "SB2", "IW", *QUIET]], id="steal, then a walk"),
        pytest.param([["K", "K", "D7", "S8.2-H;BX2(84)"]], id="run on the third out"),
    ],
)
def test_pitches_give_back_the_game(halves, old):
    assert_same_game(sample_games.plays(*halves), old)


@VINTAGES
@pytest.mark.parametrize(
    "halves",
    [
        pytest.param([QUIET, ["W", "HR.1-H"]], id="home run"),
        pytest.param([QUIET, ["D7", "S8.2-H"]], id="single"),
        pytest.param([QUIET, ["T9", "WP.3-H"]], id="wild pitch"),
        pytest.param([QUIET, ["T9", "W", "BK.3-H;1-2"]], id="balk with no pitch"),
        pytest.param([WINNING, ["K", "K", "W", "PO1(13)"]], id="pickoff with no pitch"),
        pytest.param([WINNING, ["K", "W", "64(1)3/GDP"]], id="double play"),
        pytest.param(
            [QUIET, QUIET, ["radj,away9,2", *QUIET], ["radj,home9,2", "IW", "S8.2-H;1-2"]],
            id="a walk opens an extra inning",
        ),
        pytest.param(
            [QUIET, QUIET, QUIET, ["radj,home9,2", "IW", "BK.2-3;1-2", "S8.3-H"]],
            id="a walk and a balk open an extra inning",
        ),
    ],
)
def test_the_last_play_gives_the_final_score(halves, old):
    assert_same_game(ending(*halves), old)


def test_names_come_from_descriptions_and_the_search(pitches):
    first = bo.read_plays(pitches).iloc[0]
    assert (first.batter_name, first.pitcher_name) == ("Player Awayb", "Player Homea")
    by_batter = pitches.assign(player_name=pitches.batter.astype(str))
    assert bo.read_plays(by_batter).pitcher_name.isna().all()


def test_a_truncated_turn_is_no_plate_appearance(pitches):
    turn = pitches.index[(pitches.inning == 2) & (pitches.inning_topbot == "Top")][0]
    told = pitches.copy()
    told.loc[turn, ["events", "des"]] = "truncated_pa", "Runner One caught stealing 2nd base."
    read = bo.read_plays(told)
    play = read[(read.inning == 2) & (read.half == "top")].iloc[-1]
    assert (play.event, play.tactic, play.caught) == ("caught_stealing", "steal", "1__")


def test_a_strikeout_by_the_pitch_clock_has_no_code(pitches):
    untold = pitches.assign(
        events=pitches.events.mask(pitches.inning.eq(5) & pitches.events.eq("strikeout"))
    )
    assert batter_events(bo.read_plays(untold)) == batter_events(bo.read_plays(pitches))


def test_a_pinch_runner_is_no_play(pitches):
    runner = mlb_files.number("home1")
    later = (pitches.inning == 1) & (pitches.on_2b == runner)
    changed = pitches.assign(on_2b=pitches.on_2b.mask(later, 77))
    assert rows(bo.read_plays(changed)) == rows(bo.read_plays(pitches))


def test_a_name_that_changes_later_does_not_matter(pitches):
    renamed = pitches.assign(game_pk=2**30, des=pitches.des.str.replace("Player A", "Player B"))
    assert rows(bo.read_plays(pd.concat([pitches, renamed]))) == rows(bo.read_plays(pitches)) * 2


def test_overlapping_files_count_each_pitch_once(pitches, tmp_path):
    pitches[:40].to_csv(tmp_path / "a.csv", index=False)
    pitches[25:].sample(frac=1, random_state=0).to_parquet(tmp_path / "b.parquet")
    pd.testing.assert_frame_equal(bo.read_plays(tmp_path), bo.read_plays(pitches))


def test_conflicting_copies_of_a_pitch_are_refused(pitches):
    with pytest.raises(bo.BaseoutError, match=r"conflicting copies.*row 1 and"):
        bo.read_plays(pd.concat([pitches, pitches[:1].assign(events="single")]))


@pytest.mark.parametrize(
    "keep",
    [
        lambda p: p.batter == p.batter[0],
        lambda p: p.pitcher == p.pitcher[0],
        lambda p: p.index % 3 == 0,
        lambda p: p.inning > 1,
        lambda p: p.inning < 3,
        lambda p: p.at_bat_number != 30,
    ],
)
def test_a_filtered_search_is_refused(pitches, keep):
    with pytest.raises(bo.BaseoutError, match="Whole games are needed"):
        bo.read_plays(pitches[keep(pitches)])


def test_games_that_all_stop_in_the_eighth_are_a_filtered_search(pitches):
    early = pitches[pitches.inning < 9]
    assert bo.read_plays(early).game_over.iloc[-1]
    with pytest.raises(bo.BaseoutError, match="stops in inning 8"):
        bo.read_plays(pd.concat([early.assign(game_pk=number) for number in (1, 2, 3)]))


def test_a_damaged_game_can_be_skipped(pitches, caplog):
    both = pd.concat([pitches, pitches[pitches.at_bat_number != 30].assign(game_pk=5)])
    assert bo.read_plays(both, skip_bad_games=True).game.nunique() == 1
    assert "game 5 lacks plays" in caplog.text


def test_spring_games_are_left_out_unless_asked_for(pitches):
    mixed = pd.concat([pitches.assign(game_pk=n, game_type=t) for n, t in enumerate("SRW", 1)])

    def kinds(**options):
        return bo.read_plays(mixed, **options).game_type.unique().tolist()

    assert kinds() == ["regular", "postseason"]
    assert kinds(games="all") == ["exhibition", "regular", "postseason"]
    assert kinds(games="exhibition") == ["exhibition"]


@pytest.mark.parametrize(("year", "innings"), [(2021, 7), (2022, 9)])
def test_seven_innings_are_a_full_game_only_in_their_seasons(year, innings):
    short = sample_games.table(game(WINNING, game_id=f"HOM{year}06011", innings=7))
    read = bo.read_plays(mlb_files.statcast(short))
    assert set(read.scheduled_innings) == {innings}
    assert read.game_over.iloc[-1]


def test_a_file_in_many_pieces_keeps_its_rows_and_their_numbers(pitches, tmp_path, monkeypatch):
    monkeypatch.setattr("baseout.data.plays.delimited._BLOCK_BYTES", 1000)
    lines, path = ["A title", *pitches.to_csv(index=False).splitlines()], tmp_path / "pitches.csv"
    path.write_text("\n".join(lines))
    pd.testing.assert_frame_equal(bo.read_plays(path), bo.read_plays(pitches))
    for row in (3, 50):
        path.write_text("\n".join([*lines[: row - 1], "cut,short", *lines[row:]]))
        with pytest.raises(bo.BaseoutError, match=f"row {row}: it has 2 fields"):
            bo.read_plays(path)


@pytest.mark.parametrize(
    ("play", "count", "des", "event"),
    [
        ("D7", 0, "", "batter_play"),
        ("D7", 0, "Batter One doubles (1) on a fly ball.", "double"),
        ("63", 0, "", "out_in_play"),
        ("K", 2, "", "strikeout"),
        ("W", 2, "", "walk"),
    ],
)
def test_a_turn_without_its_last_pitch_gets_no_made_up_result(play, count, des, event):
    rest = {"D7": ["HR.2-H", "K"], "W": ["HR.1-H", "K"]}.get(play, ["HR"])
    pitches = mlb_files.statcast(sample_games.plays([play, *rest, "K", "K"]))
    pitches = pitches.assign(balls=count, strikes=count)
    pitches.loc[pitches.index[-1], ["events", "des"]] = None, des
    read = bo.read_plays(pitches)
    assert read.event[:2].tolist() == [event, "home_run"]
    assert bo.fit(read).table.has_events


@pytest.mark.parametrize(
    ("des", "event"),
    [
        ("Batter One singles on a ground ball, on fan interference.", "single"),
        ("Batter One reaches on fan interference.", "interference"),
    ],
)
def test_fan_interference_is_scored_by_its_description(des, event):
    pitches = mlb_files.statcast(sample_games.plays(["S8", "HR.1-H", *QUIET]))
    pitches.loc[pitches.index[-1], ["events", "des"]] = "fan_interference", des
    assert bo.read_plays(pitches).event[0] == event


def test_an_export_at_savants_row_limit_is_refused_until_the_rest_is_given(pitches, tmp_path):
    days = pd.date_range("2024-04-01", periods=40).repeat(10)[::-1]
    search = pd.concat(pitches.assign(game_pk=n, game_date=day) for n, day in enumerate(days, 1))
    search[:25_000].to_csv(tmp_path / "newest.csv")
    with pytest.raises(bo.BaseoutError, match=r"25,000 rows.*Savant.*up to 2024-04-01"):
        bo.read_plays(tmp_path, skip_bad_games=True)
    search[search.game_date == days[-1]].to_csv(tmp_path / "oldest.csv")
    assert bo.read_plays(tmp_path).game.nunique() == 400


@pytest.mark.parametrize("header", [False, True])
def test_an_export_at_the_row_limit_is_found_when_pasted_among_others(pitches, tmp_path, header):
    days = pd.date_range("2024-04-01", periods=42).repeat(10)[::-1]
    newest_first = pitches.sort_values(["at_bat_number", "pitch_number"], ascending=False)
    games = [newest_first.assign(game_pk=n, game_date=day) for n, day in enumerate(days, 1)]
    for part in (games[0], pd.concat(games[1:])[:25_000], games[-1]):
        path = tmp_path / "all.csv"
        part.to_csv(path, mode="a", index=False, header=header or not path.exists())
    with pytest.raises(bo.BaseoutError, match=r"25,000 rows from row.*Savant"):
        bo.read_plays(path, skip_bad_games=True)


def test_a_game_that_is_cut_off_within_a_row_can_be_skipped(pitches, tmp_path):
    one, two, three = (pitches.assign(game_pk=number) for number in (1, 2, 3))
    (tmp_path / "a.csv").write_text(one.to_csv(index=False)[:-40], "utf-8")
    (tmp_path / "b.csv").write_text(pd.concat([two, three]).to_csv(index=False)[:-40], "utf-8")
    with pytest.raises(bo.BaseoutError, match=r"a\.csv, row.*cut short"):
        bo.read_plays(tmp_path)
    assert set(bo.read_plays(tmp_path, skip_bad_games=True).game) == {"2"}


def test_a_minor_league_export_needs_its_own_scoring(pitches):
    for away, home in (("AZ", "CWS"), ("ATH", "WSH"), ("AL", "NL"), ("", "")):
        assert bo.read_plays(pitches.assign(away_team=away, home_team=home)).level.isna().all()
    plays = bo.read_plays(pitches.assign(away_team="TOL", home_team="COL"))
    with pytest.raises(bo.BaseoutError, match="major-league scoring would mislead"):
        bo.add_win_probability(plays)
    assert len(bo.add_win_probability(plays, league=2024)) == len(plays)


def test_exports_with_and_without_the_pitches_places_are_read_together(pitches, tmp_path):
    placed = pitches.assign(plate_x=0.1, plate_z=2.5)
    bare = placed.drop(columns=["plate_x", "plate_z"]).assign(game_pk=placed.game_pk + 1)
    for name, export in (("a.csv", placed), ("b.csv", bare)):
        export.to_csv(tmp_path / name, index=False)
    alone = [rows(bo.read_plays(export), ["event", "pitches"]) for export in (placed, bare)]
    assert rows(bo.read_plays(tmp_path), ["event", "pitches"]) == alone[0] + alone[1]


@pytest.mark.parametrize("blank", ["NA", "null", " "])
def test_an_empty_row_is_left_out_however_its_blanks_are_spelled(pitches, blank, tmp_path):
    export = pitches.assign(plate_x=0.1, plate_z=2.5)
    padded = pd.concat([export, pd.DataFrame(blank, [0], export.columns)])
    padded.to_csv(tmp_path / "export.csv", index=False)
    for source in (padded, tmp_path / "export.csv"):
        assert rows(bo.read_plays(source)) == rows(sample_games.plays(*BUSY))


def test_a_gzipped_export_is_limited_by_its_unpacked_size(pitches, tmp_path, monkeypatch):
    monkeypatch.setattr("baseout.data.archives.MOST_ARCHIVE_BYTES", 100_000)
    pitches.assign(notes="x" * 5000).to_csv(path := tmp_path / "export.csv.gz", index=False)
    assert path.stat().st_size < 100_000
    with pytest.raises(bo.BaseoutError, match="larger than the limit"):
        bo.read_plays(path)
