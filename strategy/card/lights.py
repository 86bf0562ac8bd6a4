"""Who is green, yellow or red to steal, and what each of them gains by trying."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from baseout.matchup.game import Game
from baseout.model.arrays import Floats
from baseout.model.options import STEALS, Option
from baseout.model.players import Batter
from baseout.model.spots import spot_of
from baseout.strategy.card.spots import chart_spots
from baseout.strategy.decisions.options import OptionSet, option_set
from baseout.strategy.decisions.untried import is_untried

LIGHTS = GREEN, YELLOW, RED = ("green", "yellow", "red")
# A runner is green if stealing second pays in at least this share of ordinary spots, and red if it
# pays in less than the other share. The card's rules say when to hold even a green runner. An
# amateur also needs to have tried a few times to be green.
_GREEN_SHARE, _RED_SHARE, LEAST_TRIES = 0.75, 0.1, 5
# With no record of steals, the coach colours his runners by eye, to these chances of being safe.
BY_EYE = {GREEN: 0.9, YELLOW: 0.8, RED: 0.6}


@dataclass(frozen=True, eq=False)
class Gamble:
    """One bunt or steal in all of a team's `spots`, as in `chart_spots`."""

    name: str
    spots: pd.DataFrame
    offered: OptionSet

    def rates(self, runner: Batter | None) -> Floats:
        """A runner's chance of success in each spot, or NaN if the model has none."""
        return self._by_spot(runner, "success_rate")

    def gains_at(self, rate: Floats | float) -> Floats:
        """What trying it at this success rate adds to the chance to win, in each spot."""
        stay, won, lost = self.spots[["stay", "if_success", "if_failure"]].to_numpy().T
        return np.asarray(rate * won + (1 - rate) * lost - stay)

    def gains(self, runner: Batter | None) -> Floats:
        """At his own rate. As in `decide`, there is none where it would pay but is untried."""
        gains, habit = self.gains_at(self.rates(runner)), self._by_spot(runner, "habit")
        if np.isnan(habit).all():
            return gains
        state, left, lead = self.spots[["state", "innings_left", "lead"]].to_numpy().T
        spot = spot_of(left, np.where(self.spots["half"] == "bottom", 1, 0), lead)
        share = self.offered.tried[int(self.name in STEALS), state, *spot]
        untried = is_untried(share, habit)
        return np.where(untried & (gains > 0), np.nan, gains)

    def _by_spot(self, runner: Batter | None, field: str) -> Floats:
        states = self.spots["state"]
        own = {s: getattr(self._option(s, runner), field) for s in states.unique().tolist()}
        return states.map(own).to_numpy(float)

    def _option(self, state: int, runner: Batter | None) -> Option:
        options = self.offered.options_with(state, None, [runner])
        return next(option for option in options if option.name == self.name)


def gambles_of(games: dict[int, Game], names: Sequence[str]) -> dict[str, Gamble]:
    """A team's gambles by name. `games` has its game for each side that it plays."""
    first, *_ = games
    offered = option_set(games[first], first)
    charts = [chart_spots(game, names, side) for side, game in games.items()]
    return {
        name: Gamble(name, pd.concat(parts, ignore_index=True), offered)
        for name, *parts in zip(names, *charts, strict=True)
    }


def light_of(runner: Batter, second: Gamble, amateur: bool) -> str:
    """Ordinary spots have no run in yet, and leave out the last quarter of the game."""
    spots = second.spots
    innings = spots["inning"] + spots["innings_left"]
    early = (spots["innings_left"] >= np.maximum(innings // 4, 1)) | (spots["inning"] == 1)
    ordinary = early & (spots["inning_runs"] == 0)
    gains = second.gains(runner)[np.asarray(ordinary)]
    if (gains > 0).mean() < _RED_SHARE:
        return RED
    share = (gains[~np.isnan(gains)] > 0).mean()  # spots where nobody runs are not held against him
    untested = amateur and runner.steals + runner.caught < LEAST_TRIES
    return YELLOW if share < _GREEN_SHARE or untested else GREEN
