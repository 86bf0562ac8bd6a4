"""How well the latest bundled season's box scores were forecast, kept for the validation report.

`baseout bundle FOLDER --part box_calibration` rebuilds it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from baseout.data.store.bundle import Arrays, bundled

_FRAMES = ("scores", "bins")


class BoxCalibration(NamedTuple):
    """`scores` is the frame of `box_calibration`.

    `bins` has those of `Forecasts.binned` for the chance of at `least` so many of a role's `stat`.
    """

    season: int
    scores: pd.DataFrame
    bins: pd.DataFrame


def saved_box_calibration() -> BoxCalibration:
    part = bundled("box_calibration")
    frames = (
        pd.DataFrame({key.split(".")[1]: part[key] for key in part if key.startswith(f"{name}.")})
        for name in _FRAMES
    )
    return BoxCalibration(int(part["season"]), *frames)


def packed_box_calibration(by_year: Mapping[int, BoxCalibration]) -> Arrays:
    (own,) = by_year.values()
    columns = {
        f"{name}.{heading}": np.array(column.tolist())
        for name in _FRAMES
        for heading, column in getattr(own, name).items()
    }
    return {"season": np.array(own.season), **columns}
