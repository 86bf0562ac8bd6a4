import numpy as np
import pytest
from manual import assert_row

import baseout as bo
from baseout.data.store.box_calibration import saved_box_calibration
from baseout.data.store.parts import by_season
from baseout.estimate.lineup_changes import staying_chances


def test_a_day_is_scored_against_its_real_lines():
    scores = bo.box_calibration(2025, every=200, games=500).set_index(["role", "stat"])
    # The season opened with one game, in which Imanaga struck out two and Yamamoto four.
    assert scores.loc[("pitcher", "strikeouts"), ["starts", "real"]].tolist() == [2, 3]
    assert scores.loc[("batter", "hits"), "starts"] == 18
    assert scores["forecast"].between(0.05, 7).all()
    assert scores["gain"].tolist() == pytest.approx(scores["baseline"] - scores["log_loss"])


def test_a_season_that_is_not_kept_day_by_day_is_refused():
    with pytest.raises(bo.BaseoutError, match="1990 are not kept day by day"):
        bo.box_calibration(1990)


@pytest.mark.parametrize("role", ["batter", "pitcher"])
@pytest.mark.parametrize("stat", ["hits", "home_runs", "strikeouts"])
def test_the_saved_season_is_within_three_percent_in_the_mean(role, stat):
    own = saved_box_calibration().scores.set_index(["role", "stat"]).loc[role, stat]
    assert own["forecast"] == pytest.approx(own["real"], rel=0.03)


def test_the_saved_season_beats_shrunk_averages_and_is_what_the_manual_says():
    for row in saved_box_calibration().scores.itertuples():
        assert row.gain > (0 if row.stat == "steals" else 4 * row.gain_se)
        label = f"{row.role.capitalize()}s' {row.stat.replace('_', ' ')}"
        means = row.forecast, row.real, row.forecast / row.real - 1
        assert_row("validation", label, *means, row.log_loss, row.baseline)


def test_starting_batters_take_the_share_of_turns_that_they_really_did():
    (counts,) = by_season("lineup_changes", [2025], "counts")
    assert counts[..., 1].sum() / counts.sum() == pytest.approx(0.96, abs=0.005)
    turns = counts[0, :9].sum(axis=-1)
    expected = np.average(staying_chances(2024, [False] * 9, 9), weights=turns)
    assert expected == pytest.approx(0.96, abs=0.005)
