import signal
import subprocess
import sys

import pytest
from command_line import csv_output, json_output, output, refusal, run

import baseout as bo
from baseout.model import progress
from baseout.sim import setup

QUICK = ("--effort", 0.002, "--seed", 1)


def test_simulate_gives_what_python_does():
    spot = bo.Situation(inning=9, half="bottom", bases="_2_", away_score=1)
    expected = bo.simulate(bo.Game(bo.season(2019), "npb"), 5000, seed=7, start=spot)
    given = "simulate --season 2019 --rules npb --inning 9 --half bottom --bases 2 --away-score 1"
    line = (*given.split(), "--games", 5000, "--seed", 7)
    record, row = json_output(*line), csv_output(*line).iloc[0]
    for name in [
        "games",
        "home_win",
        "away_win",
        "tie",
        "home_win_se",
        "away_score_mean",
        "home_score_mean",
    ]:
        assert record[name] == getattr(expected, name) == pytest.approx(row[name])
    assert record["scores"] == expected.scores.to_dict("records")
    assert f"{expected.home_win:.2%}" in output(*line)
    assert "Rules: npb" in output(*line)


def test_half_innings():
    record = json_output(
        "simulate", "--half-inning", "--bases", "123", "--games", 50_000, "--seed", 1
    )
    exact = bo.run_expectancy(bo.season())["expected_runs"][7]
    assert record["runs_mean"] == pytest.approx(exact, abs=4 * record["runs_se"])
    assert sum(row["half_innings"] for row in record["runs"]) == 50_000


def test_the_plays_file_holds_the_games_of_the_summary(tmp_path):
    record = json_output(
        "simulate", "--games", 30, "--rule", "run_cap=2", "--plays", tmp_path / "p.csv"
    )
    plays = bo.read_plays(tmp_path / "p.csv")
    assert plays["game"].nunique() == 30
    assert plays["runs"].sum() == round(
        30 * (record["away_score_mean"] + record["home_score_mean"])
    )


@pytest.mark.parametrize("extra", [(), ("--half-inning",)])
def test_a_plot_is_drawn(tmp_path, extra):
    output("simulate", "--games", 500, "--plot", tmp_path / "figure.png", *extra)
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate --games 0", "games must be"),
        ("simulate --threads -1", "threads must be"),
        ("simulate --seed -3", "seed must be"),
        ("simulate --inning 9 --half bottom --home-score 1", "the game is over"),
        ("simulate --half-inning --plays p.csv", "whole games"),
        ("simulate --games 1000000000000 --plot figure.txt", "figure.txt"),
        ("simulate --games 1e12 --plot missing/figure.png", "there is no folder missing"),
        ("simulate --games 1.5", "not a whole number"),
        ("simulate --plays .", "not an ordinary file"),
        ("validate --effort 1000 --report missing/report.html", "there is no folder missing"),
        ("validate --effort nan", "effort must be"),
    ],
)
def test_bad_input_is_refused(line, cause):
    assert cause in refusal(*line.split())


@pytest.mark.parametrize("typed", ["2000", "2,000", "2_000", "2e3"])
def test_games_are_counted_as_people_type_them(typed):
    assert json_output("simulate", "--games", typed)["games"] == 2000


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space"), (">&-", "closed")])
def test_a_result_that_cannot_be_written_is_one_line(redirection, cause):
    script = "import sys; from baseout.cli.main import main; sys.exit(main(['rules', 'mlb']))"
    line = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-c", script]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    (said,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert said.startswith("baseout: cannot write the result") and cause in said


def test_progress_goes_to_standard_error(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    result = run("simulate", "--games", 300_000, "--format", "json")
    assert result.err.endswith("% of 300,000 games\n")
    assert result.out.startswith("{")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_run():
    script = (
        "import signal, sys; from baseout.cli.main import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    line = [sys.executable, "-c", script, "simulate", "--games", str(10**12), "--threads", "2"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            next(note for note in child.stderr if "% of" in note)
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (child.returncode, out) == (130, "")
    assert "Traceback" not in err


def test_validate_passes_and_writes_its_report(tmp_path):
    record = json_output("validate", *QUICK, "--report", tmp_path / "report.html")
    assert record["passed"] is True
    assert record["about"]["assumed"].startswith("0.002 times")
    assert all(check["passed"] is True for check in record["checks"])
    assert "earned runs 2020-2025" in [row["name"] for row in record["ungraded"]]
    assert "run expectancy" in (tmp_path / "report.html").read_text("utf-8").lower()


def test_validate_exits_with_1_on_a_failure(monkeypatch):
    sound = setup._schedule
    monkeypatch.setattr(setup, "_schedule", lambda rules: sound(rules.changed({"run_cap": 1})))
    result = run("validate", *QUICK)
    assert result.status == 1
    assert result.out.startswith("FAIL ")


def test_validate_takes_teams():
    line = ["validate", "--season", "2023", "--away", "ATL", "--home", "NYY", "--rule", "innings=2"]
    checks = csv_output(*line, *QUICK)
    assert checks["passed"].all()
    assert "mercy rule" in checks["name"].tolist()
