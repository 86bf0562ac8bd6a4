import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import event_files
import numpy as np
import pandas as pd
import pytest
from command_line import csv_output, output, refusal, run

import baseout as bo
from baseout.compare.backtest import bundled_backtest, forecast_games
from baseout.compare.backtest_games import BacktestGames, games_to_forecast
from baseout.data.store import bundle
from baseout.data.store.seasons import seasons
from baseout.matchup.pregame import pregame_forecasts, pregames

SEASON = 2024
EVERY = 300
FINISHED = games_to_forecast(SEASON, None)
FEW = BacktestGames(FINISHED.scheduled[::EVERY], FINISHED.results[::EVERY].reset_index(drop=True))

FORECAST_FROM_FOLDER = f"""
import json, pathlib, sys
from baseout.data.store import bundle
bundle.FOLDER = pathlib.Path(sys.argv[1])
from baseout.compare.backtest import pregame_forecasts, games_to_forecast
games = games_to_forecast({SEASON}, None).scheduled[::{EVERY}]
print(json.dumps([scores.home_win for scores in pregame_forecasts(games)]))
"""


def forecasts_with_results_scrambled(scrambled, folder, spared=()):
    """In a new process, whose bundle has other numbers for all that happened in these seasons."""
    by_season = np.array(seasons())
    records = ("counts", "conditions", "steals", "caught", "starts", "started", "stamina")
    results = {
        "counts": {"counts": by_season, "events": by_season},
        "context": {"observed": by_season, "expected": by_season},
        "form": dict.fromkeys(("fits", "products", "pairs", "scoring"), by_season),
        "hooks": {"slopes": by_season},
        "players": {
            **dict.fromkeys(("platoon", "stage", "strength", "steal_strength"), by_season),
            **dict.fromkeys(
                (*records, "auxiliary", "sacrifices", "experience", "team"), "line_season"
            ),
            "park_factors": "park_season",
        },
        "staffs": {},
        "attempts": {},
        "games": {},
        "register": {},
        "projections": {},
    }
    for part, columns in results.items():  # the other parts are not there to be read
        arrays = {name: array.copy() for name, array in bundle.bundled(part).items()}
        for name, years in columns.items():
            if name in spared:
                continue
            rows = np.isin(arrays[years] if isinstance(years, str) else years, scrambled)
            values = arrays[name].T if len(arrays[name]) != len(rows) else arrays[name]
            others = np.random.default_rng(1).choice(np.flatnonzero(~rows), rows.sum())
            values[rows] = values[others]
        if part == "games":
            arrays["home_score"], arrays["away_score"] = arrays["away_score"], arrays["home_score"]
        if part == "projections":  # so that the slopes are fitted afresh
            arrays["season"] *= 0
        np.savez(folder / part, **arrays)
    done = subprocess.run(
        [sys.executable, "-c", FORECAST_FROM_FOLDER, folder], capture_output=True, check=True
    )
    return np.array(json.loads(done.stdout))


def test_nothing_that_happened_in_the_season_or_after_it_enters(tmp_path):
    honest = np.array([scores.home_win for scores in pregame_forecasts(FEW.scheduled)])
    later = forecasts_with_results_scrambled(range(SEASON, seasons()[-1] + 1), tmp_path)
    assert later == pytest.approx(honest, abs=1e-12)
    earlier = forecasts_with_results_scrambled([SEASON - 1], tmp_path, spared=["team"])
    assert np.abs(earlier - honest).mean() > 0.005


@pytest.mark.parametrize("in_season", [False, True])
def test_the_bundled_forecasts_are_still_those_of_the_code(in_season):
    fresh = forecast_games(replace(FEW, in_season=in_season)).set_index("game")
    kept = bundled_backtest(in_season).set_index("game").loc[fresh.index]
    pd.testing.assert_frame_equal(fresh[kept.columns], kept, atol=1e-4)


def test_the_season_so_far_brings_the_forecasts_near_the_betting_markets():
    """The money lines of 2025 have a log loss of 0.6763."""
    games = bundled_backtest(in_season=True)
    by_season = games.groupby(games.date.dt.year)
    loss = -np.log(games.home_win.where(games.home_won == 1, 1 - games.home_win))
    assert loss.groupby(games.date.dt.year).mean().mean() <= 0.6780
    means = by_season[["away_score", "home_score", "away_score_mean", "home_score_mean"]].mean()
    assert len(means) == 3
    assert np.abs(means.to_numpy() @ [1, 1, -1, -1]).max() < 0.15


@pytest.mark.parametrize("season", [2023, 2024, 2025])
def test_the_forecasts_beat_a_constant_home_edge(season):
    games = bundled_backtest()
    games = games[games.date.dt.year == season]
    won, edge = games.home_won, games.home_won.mean()
    loss = -np.log(games.home_win.where(won == 1, 1 - games.home_win)).mean()
    constant = -(edge * np.log(edge) + (1 - edge) * np.log(1 - edge))
    assert len(games) >= 2429
    assert constant - loss >= 0.006
    assert bo.backtest_summary(games).gain[0] == pytest.approx(constant - loss)


def test_the_bundled_lineups_are_those_of_the_event_files(shared_data):
    read = games_to_forecast(None, shared_data / f"retrosheet/{SEASON}eve.zip")
    assert read.scheduled == FINISHED.scheduled
    pd.testing.assert_frame_equal(read.results, FINISHED.results)


def test_other_processes_give_the_same_forecasts():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(forecast_games(FEW, executor=pool), forecast_games(FEW))


def test_a_game_is_played_under_its_own_rules_with_its_own_pitcher_at_bat():
    def pregame(game):
        return next(pregames([game]))

    scheduled = games_to_forecast(2021, None).scheduled
    short = pregame(
        next(game for game in scheduled if game.innings == 7 and game.teams[1] == "ATL")
    )
    assert (short.rules.innings, short.rules.runner_from_inning) == (7, 8)
    assert sum(batter.pitcher for batter in short.teams[1].lineup) == 1
    both_ways = next(c for c in scheduled if c.starters[1] == "ohtas001" in c.batters[1])
    assert not any(batter.pitcher for batter in pregame(both_ways).teams[1].lineup)
    assert pregame(replace(both_ways, postseason=True)).rules.runner_from_inning is None


def test_the_season_after_the_bundle_is_forecast_from_event_files_of_unknown_players(tmp_path):
    year = seasons()[-1] + 1
    halves = ([event_files.WINNING], [], [event_files.WINNING])
    games = [event_files.game(*h, game_id=f"HOM{year}040{k + 1}0") for k, h in enumerate(halves)]
    path = event_files.write(tmp_path, *games, name=f"{year}HOM.EVN")
    frame = csv_output("backtest", path)
    assert list(frame.columns[:3]) == ["game", "home_win", "home_won"]
    assert frame.home_won.tolist() == [0, 0]
    assert frame.home_win.between(0.51, 0.56).all()
    assert f"tie: HOM{year}04020" in run("backtest", path).err
    assert "constant home edge" in output("backtest", path, "--season", year)
    dated = csv_output("backtest", path, "--in-season")
    assert list(dated.columns) == list(frame.columns)
    assert list(frame.columns[-3:]) == ["away_score_mean", "home_score_mean", "score_probability"]
    assert dated.away_score_mean.between(3, 5.5).all()
    assert dated.home_win[0] == pytest.approx(frame.home_win[0])
    assert dated.home_win[1] < frame.home_win[1]  # the visitors had won the first game
    assert "2019eve.zip" in refusal("backtest", "--season", 2019, "--in-season")
    assert "no finished game of 2020" in refusal("backtest", path, "--season", 2020)


@pytest.mark.parametrize(
    ("season", "cause"), [(2010, "such as 2010eve.zip"), ("2024-2023", "backwards")]
)
def test_a_season_without_lineups_is_refused(season, cause):
    assert cause in refusal("backtest", "--season", season)
