import gzip
import json
import zipfile

import mlb_files
import numpy as np
import pandas as pd
import pytest
import sample_games
from command_line import output
from event_files import QUIET, WINNING, game, write
from hypothesis import given
from hypothesis import strategies as st
from sample_games import BUSY, STATES, rows

import baseout as bo

SECOND = "HOM202404020"


@pytest.fixture(scope="module")
def plays():
    return sample_games.table(game(*BUSY), game(QUIET, WINNING, game_id=SECOND))


@pytest.fixture(scope="module")
def text(plays):
    return plays.to_csv(index=False)


def assert_same(read, plays):
    assert rows(read, list(plays.columns)) == rows(plays, list(plays.columns))
    assert list(map(str, read.dtypes)) == list(map(str, plays.dtypes))


def read_text(folder, text, encoding="utf-8", **options):
    (folder / "plays").write_text(text, encoding)
    return bo.read_plays(folder / "plays", **options)


def test_any_cell_of_the_plays_can_be_edited(text, tmp_path):
    read = read_text(tmp_path, text)
    for name in read:
        read.loc[0, name] = read.loc[5, name]
    assert rows(read[:1], list(read)) == rows(read[5:6], list(read))


@pytest.mark.parametrize("form", ["csv", "json"])
def test_the_commands_own_output_reads_back(form, tmp_path):
    events = write(tmp_path, game(*BUSY).replace("Away1, Jr.", "=Away1"))
    read = read_text(tmp_path, output("plays", events, "--format", form))
    assert_same(read, bo.read_plays(events))
    assert read.batter_name[0] == "=Away1"


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: frame.to_parquet(path),
        lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
        lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16"),
        lambda frame, path: frame.rename(columns=str.upper).to_csv(
            path, sep=";", date_format="%d.%m.%Y"
        ),
        lambda frame, path: path.write_bytes(gzip.compress(frame.to_csv().encode())),
        lambda frame, path: path.write_text("Our games\n\n" + frame.to_csv().replace("\n", "\n\n")),
    ],
)
def test_a_table_saved_again_reads_back(plays, save, tmp_path):
    save(plays, tmp_path / "plays.xlsx")
    assert_same(bo.read_plays(tmp_path / "plays.xlsx"), plays)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_accents_and_quoted_line_breaks_survive_in_a_large_file(plays, tmp_path, encoding):
    one = plays[plays.game == SECOND].assign(note="a long\nnote " * 100)
    many = pd.concat(one.assign(game=f"g{n}", batter_name="Plain") for n in range(60))
    many.iloc[-1, many.columns.get_loc("batter_name")] = "Javier\nBáez"
    read = read_text(tmp_path, many.to_csv(index=False), encoding)
    assert (tmp_path / "plays").stat().st_size > 4e6
    assert read.batter_name.tolist() == many.batter_name.tolist()


@pytest.mark.parametrize(
    ("game_id", "written", "day"),
    [
        ("g", "10/18/56", "1956-10-18"),
        ("g", "18-Oct-56", "1956-10-18"),
        ("g", "10/18/20", "2020-10-18"),
        ("HOM192010180", "10/18/20", "1920-10-18"),
    ],
)
def test_a_two_digit_year_is_in_the_past(plays, game_id, written, day):
    dated = plays[plays.game == SECOND].assign(game=game_id, date=written)
    assert set(bo.read_plays(dated).date) == {pd.Timestamp(day)}


def only_bad_games(plays):
    one = plays[plays.game != SECOND]
    feed = mlb_files.feed(one)
    del feed["liveData"]["plays"]["allPlays"][3]["matchup"]
    pitches = mlb_files.statcast(one)
    return {
        "2023HOM.EVN": game(["S8.3-H"], game_id="HOM202304010"),
        "gap.csv": one.drop(index=1).to_csv(),
        "cell.csv": one.assign(outs="x").to_csv(),
        "pitches.csv": pitches[:20].to_csv(),
        "pitch_cell.csv": pitches.assign(inning="x").to_csv(),
        "feed.json": json.dumps(feed),
        "cut.json": json.dumps(feed)[:-50],
    }


def test_a_file_whose_only_game_is_bad_can_be_skipped(plays, tmp_path):
    good = write(tmp_path, game(QUIET, WINNING, game_id=SECOND))
    for name, content in only_bad_games(plays).items():
        (bad := tmp_path / name).write_text(content)
        with pytest.raises(bo.BaseoutError, match=f"{name}.*--skip-bad-games"):
            bo.read_plays([bad, good])
        assert set(bo.read_plays([bad, good], skip_bad_games=True).game) == {SECOND}
        with pytest.raises(bo.BaseoutError, match=r"no plays .* damaged games are skipped"):
            bo.read_plays(bad, skip_bad_games=True)


def test_one_name_has_one_spelling(plays):
    names = np.resize(["Jose\u0301\u00a0Ruiz", "José Ruiz"], len(plays))
    assert set(bo.read_plays(plays.assign(batter_name=names)).batter_name) == {"José Ruiz"}


def test_thirteen_columns_imply_the_rest():
    plays = sample_games.table(
        game(WINNING, first=1, info=["htbf,true"]),
        game(WINNING, game_id="HOM202106012", innings=7, info=["innings,7"]),
        game(WINNING, game_id="HOM202106030", innings=6),
    )
    columns = ["date", "home_team", "home_bats_first", "scheduled_innings", "game_over", "slot"]
    assert rows(bo.read_plays(plays.iloc[:, :13]), columns) == rows(plays, columns)


def test_an_october_id_is_of_the_postseason(plays):
    first = plays[plays.game != SECOND].iloc[:, :13]
    assert set(bo.read_plays(first.assign(game="HOM202410250")).game_type) == {"postseason"}


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("runs", 1, "row 1: game HOM202404010 has a play whose runners and batter do not add up"),
        ("bases_after", "_2_", "row 2: game HOM202404010 does not go on from"),
        ("home_score", 3, "row 2: game HOM202404010 has the wrong home_score"),
        ("outs", -1, "row 1: outs is '-1', not a whole number from 0 to 2"),
        ("runs", float("inf"), "row 1: runs is 'inf'"),
        ("event", "bloop", "row 1: event is 'bloop', not one of"),
        ("date", "soon", "row 1: date is 'soon', not a date"),
    ],
)
def test_a_fault_is_named_with_its_row(plays, column, value, cause):
    damaged = plays.astype(object)
    damaged.loc[0, column] = value
    with pytest.raises(bo.BaseoutError, match=cause):
        bo.read_plays(damaged)


def test_a_missing_half_inning_is_named(plays):
    with pytest.raises(bo.BaseoutError, match="row 10: game HOM202404010 skips or repeats a half"):
        bo.read_plays(plays[(plays.inning > 1) | (plays.half == "top")])


def test_a_bad_game_can_be_skipped(plays):
    assert bo.read_plays(plays.drop(index=1), skip_bad_games=True).game.unique().tolist() == [
        SECOND
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text.splitlines()[0], "has a header and no plays"),
        (lambda text: text[:-60], r"row \d+: it has \d+ fields instead of 42"),
        (lambda text: text.replace("outs_after", "later"), "has no column outs_after"),
        (lambda text: "name,hits\nBatter One,3\n", "is not a Retrosheet event file"),
        (lambda text: '{"liveData": {', "damaged JSON"),
        (lambda text: "PAR1" + text, "damaged Parquet"),
    ],
)
def test_a_bad_file_is_refused(text, change, cause, tmp_path):
    with pytest.raises(bo.BaseoutError, match=cause):
        read_text(tmp_path, change(text))


def test_a_repeated_game_counts_once(plays, text, tmp_path):
    assert_same(bo.read_plays(pd.concat([plays, plays[plays.game == SECOND]])), plays)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("2024HOM.EVN", game(*BUSY))
        archive.writestr("plays.csv", text)
        archive.writestr("notes.txt", "Two games.")
    assert_same(bo.read_plays(tmp_path / "all.zip"), plays)


def test_conflicting_copies_are_refused(text, tmp_path):
    write(tmp_path, game(WINNING))
    (tmp_path / "plays.csv").write_text(text)
    with pytest.raises(bo.BaseoutError, match="game HOM202404010 has conflicting copies"):
        bo.read_plays(tmp_path)


@pytest.mark.parametrize(
    ("dates", "read"),
    [
        (["4/13/24"] * 2, "2024-04-13"),
        (["13/4/24", "5/4/24"], "2024-04-05"),
        (["45387"] * 2, "2024-04-05"),
    ],
)
def test_the_column_settles_the_order_of_a_date(plays, dates, read):
    dated = plays.assign(date=[dates[game == SECOND] for game in plays.game])
    assert bo.read_plays(dated).date.iloc[-1] == pd.Timestamp(read)


def cwevent_rows(plays):
    """The default fields."""
    codes = {"out_in_play": 2, "strikeout": 3, "home_run": 23}
    for play in plays.itertuples():
        home = int((play.half == "bottom") != play.home_bats_first)
        start = [play.game, "AWY", play.inning, home, play.outs, 0, 0, play.away_score]
        men = [play.home_score, play.batter, "R", play.pitcher, "L", "", "", ""]
        result = [play.source_id, "F", "F", 2, play.slot, codes[play.event], "T", "T", 0, "F", "F"]
        yield [
            *start,
            *men,
            *result,
            play.outs_after - play.outs,
            0,
            "F",
            "F",
            0,
            4 * play.runs,
            0,
            0,
            0,
        ]


def test_cwevent_with_no_header_and_the_home_team_batting_first(tmp_path):
    plays = sample_games.plays(WINNING, first=1, info=["htbf,true"])
    text = pd.DataFrame(cwevent_rows(plays)).to_csv(header=False, index=False)
    columns = [*STATES, "event", "batter", "home_bats_first", "game_over", "date"]
    assert rows(read_text(tmp_path, text), columns) == rows(plays, columns)
    with pytest.raises(bo.BaseoutError, match="cut short"):
        read_text(tmp_path, "\n".join(text.splitlines()[:10]))
    with pytest.raises(bo.BaseoutError, match="lacks its first plays"):
        read_text(tmp_path, "\n".join(text.splitlines()[1:]))


def test_the_first_edition_of_plays_csv_has_no_scores():
    plays = sample_games.plays(*BUSY)
    bottom = (plays.half == "bottom").astype(int)
    parsed = plays[["inning", "batter", "pitcher", "runs"]].assign(
        gid=plays.game, event=plays.source_id, top_bot=bottom, vis_home=bottom, count=1
    )
    parsed[["outs_pre", "outs_post"]] = plays[["outs", "outs_after"]]
    for base in "123":
        parsed[f"br{base}_pre"] = plays[f"runner_{base}"]
        parsed[f"br{base}_post"] = ["runner" * (base in bases) for bases in plays.bases_after]
    read, columns = bo.read_plays(parsed), [*STATES, "event", "tactic", "stole", "sacrifice"]
    assert rows(read, columns) == rows(plays, columns)
    assert (read.balls[0], read.strikes[0]) == (0, 1)


@pytest.fixture(scope="module")
def texts(plays, text):
    cwevent = pd.DataFrame(cwevent_rows(plays[plays.game == SECOND]))
    return [text, mlb_files.statcast(plays).to_csv(), cwevent.to_csv(header=False, index=False)]


@given(st.integers(0, 2), st.floats(0, 1), st.integers(0, 90), st.text('019-.,"\n\0é_', max_size=3))
def test_damaged_text_is_read_or_refused(texts, tmp_path, which, where, lost, added):
    at = int(where * len(texts[which]))
    try:
        read = read_text(tmp_path, texts[which][:at] + added + texts[which][at + lost :])
    except bo.BaseoutError as error:
        assert "plays" in str(error)
    else:
        assert (read.outs_after >= read.outs).all()
