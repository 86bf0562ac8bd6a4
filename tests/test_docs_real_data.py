"""The figures in the manual that need the reference data: real games and published tables."""

import json

import numpy as np
import pandas as pd
import pytest
from half_seasons import half_season_errors
from manual import assert_row, assert_says
from published import WOBA_COLUMNS

import baseout as bo
from baseout.data.store.players import season_rosters


def test_the_error_of_a_smoothed_half_season(shared_data):
    def runs(table):
        return bo.run_expectancy(bo.League(table, source="half")).expected_runs.to_numpy()

    errors = half_season_errors(shared_data, runs)
    assert_says("validation", "| 2023-2025 | {} | | | {} | |", *errors)


@pytest.mark.parametrize("era", ["1950-1968", "1969-1992", "1993-2010", "2010-2015"])
def test_the_gaps_to_tangos_run_expectancy(shared_data, era):
    tables = pd.read_csv(shared_data / "published/tango_re24_by_era.csv")
    table = tables[tables.table == era].set_index("bases")
    ours = bo.run_expectancy(bo.season(*map(int, era.split("-")), shrink=0))
    published = [table.loc[row.bases, f"outs{row.outs}"] for row in ours.itertuples()]
    gaps = (ours.expected_runs - published).abs()
    assert_row("validation", era, gaps.mean(), gaps.max())


def test_the_gaps_to_tangos_leverage(shared_data):
    table = pd.read_csv(shared_data / "published/tango_leverage_index.csv")
    cells = table.melt(["Inning", "Top", "Runners", "Outs"])
    published = cells.assign(
        inning=cells.Inning,
        half=np.where(cells.Top, "top", "bottom"),
        bases=cells.Runners,
        outs=cells.Outs,
        home_lead=cells.variable.astype(int),
        published=pd.to_numeric(cells.value, errors="coerce"),
    ).dropna()
    both = bo.win_table(bo.season(1999, 2002, shrink=0)).merge(published)
    assert_says(
        "validation",
        "leverage is {} from Tango's index on average over its {} situations, or {} once",
        (both.leverage - both.published).abs().mean(),
        len(both),
        (both.leverage.round(1) - both.published).abs().mean(),
    )
    peaks = both.leverage.max(), both.published.max()
    assert_says("validation", "peaks at {}, against his {}.", *peaks)
    assert_says("validation", "about {} lower", 1 - both.leverage.sum() / both.published.sum())


def test_the_gaps_to_fangraphs_weights(shared_data):
    guts = pd.read_csv(shared_data / "published/fangraphs_guts.csv").set_index("Season")
    ours = []
    for season in range(2000, 2026):
        weights = bo.event_weights(bo.season(season, shrink=0)).set_index("event")
        league = weights.attrs["woba"], weights.attrs["woba_scale"]
        ours.append([*weights.woba_weight[list(WOBA_COLUMNS)], *league])
    gaps = (
        np.array(ours) - guts.loc[range(2000, 2026), [*WOBA_COLUMNS.values(), "wOBA", "wOBAScale"]]
    )
    *largest, woba, scale = gaps.abs().max()
    assert_row("validation", "Mean", *gaps.mean().iloc[:6])
    assert_row("validation", "Largest, either way", *largest)
    assert_says("validation", "wOBA is within {<} of theirs", woba)
    assert_says("validation", "wOBA scale within {<}.", scale)


def test_the_gaps_to_lahmans_totals(shared_data):
    lahman = pd.read_csv(shared_data / "published/lahman_teams.csv").groupby("yearID")
    ours = bo.season_totals().set_index("season")
    ours = ours.eval("H = single + double + triple + home_run\nBB = walk + intentional_walk")
    ours = ours.rename(columns={"outs": "IPouts", "earned_runs": "ER"})
    for phrase, columns in (
        ("hits and outs are within {<},", ["H", "IPouts"]),
        ("walks and earned runs within {<}.", ["BB", "ER"]),
    ):
        gaps = (ours[columns] / lahman[columns].sum() - 1).abs()
        assert_says("validation", phrase, gaps.max().max())


def test_the_innings_of_a_start(shared_data):
    def innings(plays):
        sides = [plays.game, plays.half]
        starter = plays.pitcher == plays.pitcher.groupby(sides, observed=True).transform("first")
        outs = (plays.outs_after - plays.outs) * starter
        return outs.groupby(sides, observed=True).sum().mean() / 3

    cells = []
    for season in (1975, 2000, 2024):
        teams = [bo.team(roster.code, season) for roster in season_rosters(season)]
        pairs = zip(teams[::2], teams[1::2], strict=True)
        games = (bo.Game(season, away=away, home=home) for away, home in pairs)
        simulated = np.mean([innings(bo.simulate_plays(game, 300, seed=1)) for game in games])
        real = innings(bo.read_plays(shared_data / f"retrosheet/{season}eve.zip"))
        cells += [season, simulated, real]
    assert_says(
        "validation", "| simulated | real | |---|--:|--:|" + " | {} | {} | {} |" * 3, *cells
    )


@pytest.mark.parametrize(
    ("label", "names"),
    [
        (
            "Statcast, one day each of 2020, 2023, 2024 and 2025",
            [
                f"statcast/{day}_*"
                for day in ("2020-09-03", "2023-08-30", "2024-04-01", "2025-05-01")
            ],
        ),
        ("Stats API feeds of 2024 and 2025", ["statsapi/feed_202[45]-0[67]-01*", "*/liveGameV1*"]),
        ("`cwevent`, Atlanta's home games of 2023", ["tables/cwevent_2023ATL_all.csv.gz"]),
        ("`plays.csv`, 2023", ["tables/plays_sample.csv"]),
    ],
)
def test_the_games_and_plays_of_each_source(shared_data, label, names):
    """tests/data/plays/test_real_sources.py compares the plays themselves."""
    plays = bo.read_plays([path for name in names for path in shared_data.glob(name)])
    assert_row("validation", label, plays.game.nunique(), len(plays))


def test_the_gaps_to_mlbs_win_probability(shared_data):
    gaps = {}
    for name in ("2024-04-01_statcast_sample.parquet", "2025-05-01_statcast_data.csv"):
        read = pd.read_parquet if name.endswith("parquet") else pd.read_csv
        pitches = read(shared_data / "statcast" / name)
        theirs = pitches[pitches.pitch_number == 1].astype({"game_pk": str, "at_bat_number": str})
        theirs = theirs.set_index(["game_pk", "at_bat_number"]).home_win_exp
        ours = bo.add_win_probability(pitches).drop_duplicates(["game", "source_id"])
        keys = list(zip(ours.game, ours.source_id, strict=True))
        gaps[f"Statcast, {name[:10]}"] = (theirs.loc[keys] - ours.home_win_before.to_numpy()).abs()
    turns = json.loads((shared_data / "statsapi/getWinProbability_747175.json").read_bytes())
    review = bo.add_win_probability(shared_data / "statsapi/liveGameV1_747175.json")
    ours = review.drop_duplicates("source_id", keep="last").home_win_after
    theirs = [turn["homeTeamWinProbability"] / 100 for turn in turns]
    gaps["Stats API, game 747175"] = (ours - theirs).abs()
    for label, gap in gaps.items():
        assert_row("validation", label, len(gap), gap.mean())
    assert_says("validation", "largest differences, about {},", max(map(max, gaps.values())))
