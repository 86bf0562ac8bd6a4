import subprocess
import sys

import pandas as pd
import pytest
from command_line import csv_output, json_output, output, refusal

import baseout as bo
from baseout.cli.main import COMMANDS
from baseout.cli.output import csv_bytes, table_text

TOTALS = "walks=16203,singles=27941,doubles=8261,triples=927,home_runs=4934,outs=123188"
BASIC = ("--totals", TOTALS, "--advancement", "basic")


def python(code):
    return [sys.executable, "-P", "-c", f"import sys; from baseout.cli.main import main; {code}"]


def test_run_expectancy_has_its_columns_at_full_precision():
    table = csv_output("re", *BASIC)
    names = "outs bases expected_runs p_score expected_batters expected_left_on_base"
    assert list(table) == names.split()
    assert table["expected_runs"][0] == pytest.approx(0.439618, abs=5e-7)
    assert list(csv_output("re", "--distribution")) == ["outs", "bases", "runs", "probability"]


@pytest.mark.parametrize(
    ("name", "shape"), [("P", (28, 28)), ("q", (24, 24)), ("S", (24, 4)), ("A", (24, 4))]
)
def test_a_matrix_is_labelled_in_either_layout(name, shape):
    assert csv_output("matrix", name, *BASIC).set_index("from").shape == shape
    assert csv_output("matrix", name, "--layout", "columns").set_index("to").shape == shape[::-1]


def test_win_probability_matches_python_and_says_what_it_used():
    spot = ("--inning", 9, "--half", "bottom", "--outs", 1, "--bases", 2, "--away-score", 1)
    found = json_output("wp", "--season", "2021-2024", *spot)
    situation = bo.Situation(inning=9, half="bottom", outs=1, bases="_2_", away_score=1)
    expected = bo.win_probability(bo.Game(bo.season(2021, 2024)), situation)
    assert (found["home_win"], found["leverage"]) == (expected.home_win, expected.leverage)
    text = output("wp", "--season", 2019)
    for part in ("Data: MLB 2019", "Rules: mlb-classic", "Context: neutral", "toward 2011-2018"):
        assert part in text


@pytest.mark.parametrize(("rules", "innings"), [("mlb", 10), ("mlb-classic", 9), ("npb", 12)])
def test_the_table_runs_through_the_last_inning_that_differs(rules, innings):
    table = csv_output("wp", "--table", "--rules", rules)
    assert ",".join(table) == "inning,half,outs,bases,home_lead,home_win,away_win,tie,leverage"
    # The home team cannot lead in the bottom of the ninth, or in either half of a later inning.
    assert len(table) == 24 * (31 * 2 * innings - 15 * (1 + 2 * (innings - 9)))


def test_rules_can_be_changed_one_key_at_a_time():
    changes = (
        "--rule",
        "innings=7",
        "--rule",
        "runner_from_inning=none",
        "--rule",
        "last_inning=7",
    )
    expected = bo.win_probability(bo.Game(bo.season(), bo.Rules(innings=7, last_inning=7)))
    assert json_output("wp", *changes)["tie"] == expected.tie


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("wp --inning 9 --half bottom --home-score 1", "the game is over"),
        ("wp --inning 10 --rules regulation", "the game is over"),
        ("wp --rule run_cap=5 --inning-runs 5", "the half-inning is over"),
        ("wp --outs 3", "outs must be"),
        ("wp --away-score -1", "away_score must be"),
        ("wp --half middle", "half must be one of top, bottom"),
        ("wp --bases 4", "bases '4'"),
        ("wp --outs one", "--outs"),
        ("wp --rules cricket", "unknown rules 'cricket'"),
        ("wp --rules little-league", "amateur rules"),
        ("wp --rule innings", "KEY=VALUE"),
        ("wp --table --inning 3", "takes no situation"),
        ("wp --runs-per-game nan", "runs per game must be"),
        ("re --format xml", "--format"),
        ("re --season 1871", "1871"),
        ("re --season last", "--season"),
        ("re --model nowhere.json", "cannot read nowhere.json"),
        ("re --totals walks=1", "lack singles"),
        ("re --totals walks=many", "name=number"),
        (f"re --totals {TOTALS.replace('123188', '0')}", "never ends"),
        (f"re --totals {TOTALS.replace('927', '-927')}", "triples must be"),
        ("re --second-scores 0.5", "--advancement basic"),
        ("matrix X", "is not one of"),
        ("nonesuch", "No such command"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(arguments, cause):
    assert cause in refusal(*arguments.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert f"Usage: baseout {name}" in output(name, "--help")


def test_text_stays_text_in_a_spreadsheet_and_a_terminal():
    names = pd.DataFrame({"player": ["=1+1", "@x", "-2", 'A, "B"', "\x1b[2J"], "runs": -1.5})
    lines = csv_bytes(names).decode().splitlines()[1:5]
    assert lines == ['"\'=1+1",-1.5', '"\'@x",-1.5', '"\'-2",-1.5', '"A, ""B""",-1.5']
    assert "\x1b" not in table_text(names)


def test_a_closed_pipe_is_not_an_error():
    command = python("sys.exit(main(['wp', '--table']))")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("commands", "unwanted"),
    [
        ([["--help"], *([name, "--help"] for name in COMMANDS)], {"numpy"}),
        ([["re"], ["wp"], ["decide", "--bases", "1"]], {"numba", "scipy", "matplotlib"}),
        ([["wp", "--away", "ATL", "--home", "NYY"]], {"pandas", "matplotlib"}),
    ],
)
def test_simple_questions_import_only_what_they_need(commands, unwanted):
    code = f"[main(c) for c in {commands}]; sys.exit(str({unwanted} & set(sys.modules)))"
    assert subprocess.run(python(code), capture_output=True).stderr.endswith(b"set()\n")
