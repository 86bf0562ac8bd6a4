"""How well half of a season's games predict the run expectancy of the other half."""

import itertools

import numpy as np
import pandas as pd

import baseout as bo
from baseout.data.store.seasons import counted_seasons
from baseout.estimate.counting import count_plays
from baseout.estimate.seasons import smoothed


def half_season_errors(shared_data, runs):
    """The root mean square errors of 2023-2025, as counted and as smoothed, in `runs(table)`."""
    gaps = []
    for year in (2023, 2024, 2025):
        plays = bo.read_plays(shared_data / f"retrosheet/{year}eve.zip", games="regular")
        odd = pd.factorize(plays.game)[0] % 2 == 1
        earlier = counted_seasons(range(year - 8, year))
        for seen, unseen in itertools.permutations([count_plays(plays, r) for r in (odd, ~odd)]):
            gaps.append([runs(seen.table()), runs(smoothed(seen, earlier))] - runs(unseen.table()))
    return np.sqrt(np.mean(np.square(gaps), axis=(0, 2)))
