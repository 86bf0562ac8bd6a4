import numpy as np
import pandas as pd
import pytest

from baseout.data.store.bundle import bundled
from baseout.data.store.register import birth_years, player_id
from baseout.estimate.bundle.register import register_arrays


@pytest.mark.parametrize("given", ["judga001", "592450", "15640", " JudgeAa01 "])
def test_each_sources_id_names_the_same_player(given):
    assert player_id(given) == "judga001"


@pytest.mark.parametrize("given", ["", "Judge", "judga999", "0", "é"])
def test_anything_else_names_nobody(given):
    assert player_id(given) is None
    assert np.isnan(birth_years([given])).all()


def test_ages_are_right_to_a_tenth_of_a_year():
    """They were born on 6 February 1895 and 25 October 1998."""
    assert birth_years(["ruthb101", "sotoj001"]) == pytest.approx([1895.1, 1998.8], abs=0.06)


def test_the_bundled_register_is_that_of_the_people_file(shared_data):
    built = register_arrays(shared_data / "people.csv", range(1950, 2026))
    assert all(np.array_equal(array, bundled("register")[name]) for name, array in built.items())
    people = pd.read_csv(shared_data / "people.csv", dtype=str).query("mlb_played_first == '2026'")
    for person in people.dropna(subset=["key_mlbam", "key_bbref"]).itertuples():
        assert player_id(person.key_bbref) == player_id(person.key_mlbam) is not None
