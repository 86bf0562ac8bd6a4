"""The chain beside Tom Tango's tables and FanGraphs' constants. docs/validation.md has the gaps."""

import numpy as np
import pandas as pd
import pytest
from published import WOBA_COLUMNS

import baseout as bo


@pytest.mark.parametrize("era", ["1950-1968", "1969-1992", "1993-2010", "2010-2015"])
def test_run_expectancy_is_tangos(shared_data, era):
    tables = pd.read_csv(shared_data / "published/tango_re24_by_era.csv")
    table = tables[tables.table == era].set_index("bases")
    ours = bo.observed_run_expectancy(bo.season(*map(int, era.split("-")), shrink=0))
    published = [table.loc[row.bases, f"outs{row.outs}"] for row in ours.itertuples()]
    for column in ("expected_runs", "observed_runs"):
        gaps = (ours[column] - published).abs()
        assert gaps.mean() <= 0.011
        assert gaps.max() <= 0.05


def test_leverage_is_tangos(shared_data):
    table = pd.read_csv(shared_data / "published/tango_leverage_index.csv")
    cells = table.melt(["Inning", "Top", "Runners", "Outs"])
    published = pd.DataFrame(
        {
            "inning": cells.Inning,
            "half": np.where(cells.Top, "top", "bottom"),
            "bases": cells.Runners,
            "outs": cells.Outs,
            "home_lead": cells.variable.astype(int),
            "published": pd.to_numeric(cells.value, errors="coerce"),
        }
    ).dropna()
    both = bo.win_table(bo.Game(bo.season(1999, 2002, shrink=0))).merge(published)
    assert len(both) == len(published) > 3000
    # The table has one decimal, which alone would leave a mean gap of 0.025.
    assert (both.leverage.round(1) - both.published).abs().mean() <= 0.03
    assert (both.leverage - both.published).abs().mean() <= 0.032  # unrounded, as documented
    assert both.leverage.max() == pytest.approx(10.8, abs=0.1)


def test_woba_weights_are_near_fangraphs(shared_data):
    guts = pd.read_csv(shared_data / "published/fangraphs_guts.csv").set_index("Season")
    gaps = []
    for season in range(2000, 2026):
        ours = bo.event_weights(bo.season(season, shrink=0)).set_index("event")
        weights = ours.woba_weight[list(WOBA_COLUMNS)].to_numpy()
        gaps.append(np.abs(weights - guts.loc[season, list(WOBA_COLUMNS.values())]))
        assert ours.attrs["woba"] == pytest.approx(guts.wOBA[season], abs=0.005)
        assert ours.attrs["woba_scale"] == pytest.approx(guts.wOBAScale[season], abs=0.03)
    assert np.mean(gaps, axis=0).max() <= 0.025
    assert np.max(gaps) <= 0.07
