"""Projected standings against how the seasons ended."""

import pandas as pd
import pytest
from manual import assert_row

from baseout.compare.standings import against_final_wins, score_standings
from baseout.data.store.standings import saved_standings


def test_the_scores_of_a_few_teams():
    """In 2024 the White Sox won 41 and the Dodgers 98."""
    table = pd.DataFrame({"team": ["CHA", "LAN"], "expected_wins": [44.0, 94.0]})
    table = table.assign(wins_low=[42, 90], wins_high=[50, 98])
    scores = score_standings(against_final_wins(table, "2024-07-01")).set_index("day")
    assert scores.loc["July 1", ["error", "covered"]].tolist() == pytest.approx([12.5**0.5, 0.5])


def test_the_saved_projections_beat_run_differential_and_cover_their_share():
    scores = score_standings(saved_standings()).set_index("day")
    assert scores.teams.to_dict() == {"May 1": 90, "July 1": 90, "All": 180}
    # These were worked out separately, from Retrosheet's games.
    assert scores.simple_error[:2].tolist() == pytest.approx([7.39, 6.00], abs=0.02)
    assert scores.error["All"] < scores.simple_error["All"]
    assert 0.72 <= scores.covered["All"] <= 0.88
    for day, row in scores.iterrows():
        assert_row("validation", day, row.error, row.simple_error, row.covered)
