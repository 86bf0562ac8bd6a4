"""Published tables: the nine-inning model's win table, and FanGraphs' wOBA weights."""

import numpy as np
import pandas as pd

from baseout.model.states import BASES


def assert_is_the_published_table(ours, shared_data):
    theirs = pd.read_csv(shared_data / "published/article_win_probability.csv")
    bits = theirs["runner_1b"] + 2 * theirs["runner_2b"] + 4 * theirs["runner_3b"]
    theirs = theirs.assign(
        half=theirs["half_inning"],
        bases=np.array(BASES)[bits],
        home_lead=theirs["home_score"] - theirs["away_score"],
    ).query("not (inning == 9 and half == 'bottom' and home_lead > 0)")
    both = theirs.merge(ours, on=["inning", "half", "outs", "bases", "home_lead"])
    assert len(both) == len(theirs) > 6000
    # Their cap of 20 runs turns a few wins of each side into ties.
    for name, moved in (("home_win", 4e-6), ("away_win", 4e-6), ("tie", 8e-6)):
        assert (both[f"{name}_x"] - both[f"{name}_y"]).abs().max() < moved


# The columns of FanGraphs' table of wOBA weights.
WOBA_COLUMNS = {
    "walk": "wBB",
    "hit_batter": "wHBP",
    "single": "w1B",
    "double": "w2B",
    "triple": "w3B",
    "home_run": "wHR",
}
