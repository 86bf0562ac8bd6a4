"""What the best policy leads to, from games that play it.

docs/validation.md compares these games with a public study, whose gain in runs is higher because
its stakes are. At its noise both win 1.3 challenges a game, worth 0.198 runs each here and 0.227
there. At half an inch both win 3.8, worth 0.145 and 0.163.

Within 1.5 inches of the zone's edge the chain's mean stake is 0.135 runs. The real means give 0.139
for 2021-2025, and 0.137, 0.135 and 0.144 for 2023, 2024 and 2025 alone, whose noise adds 3%, 0% and
7% to the gain in 75 independent calls. With all of 2026 the study's gain is 0.277, a gap of 9%, and
noise like that of 2025 explains about two thirds of it. The rest may be 2026's own run values.
"""

import numpy as np
import pandas as pd

from baseout.data.store.umpire import bundled_umpire
from baseout.model.checks import whole_number
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDE_NAMES
from baseout.model.umpire import BALL, STRIKE
from baseout.sim.challenges import play_challenges
from baseout.sim.run import checked_seed
from baseout.strategy.challenges.pricing import pricing

_MOST_GAMES = 10_000_000


def simulate_challenges(
    game: GameSpec,
    games: int = 100_000,
    *,
    away_challenges: int | None = None,
    home_challenges: int | None = None,
    objective: str = "win",
    batter_noise: float | None = None,
    fielder_noise: float | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Play whole games pitch by pitch, with both sides challenging as well as can be.

    It shows how often the policy challenges and wins, and checks the solver. Named teams have their
    lineups averaged, and their starters go as far as they usually do.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between two of its average teams.
    games : int, default 100,000
        How many to play, from 2 to 10 million.
    away_challenges, home_challenges : int, optional
        The challenges that each team starts with. By default, all that the rules give it.
    objective : {"win", "runs"}, default "win"
        As for `challenge`.
    batter_noise, fielder_noise : float, optional
        As for `challenge`.
    seed : int, optional
        The same seed gives the same result. By default a fresh one, which `about` gives.

    Returns
    -------
    DataFrame
        A row for each `team`, with the challenges that it `starts_with`, those that it makes in a
        game `batting` and `fielding`, and the share `overturned`. `simulated`, with `simulated_se`,
        and `exact` are its chance to win with a tie as half, or its lead in runs. `gain` is how
        much of `exact` it would lose by starting with no challenge.

    Examples
    --------
    >>> import baseout as bo
    >>> played = bo.simulate_challenges(2024, 2000, seed=1)
    >>> played[["team", "exact", "gain"]].round(2).values.tolist()
    [['away', 0.5, 0.02], ['home', 0.5, 0.02]]
    """
    games, seed = whole_number("games", games, 2, _MOST_GAMES), checked_seed(seed)
    priced = pricing(game, objective, batter_noise, fielder_noise)
    away = priced.left("away_challenges", away_challenges)
    home = priced.left("home_challenges", home_challenges)
    solution, noise = priced.solution, np.array(priced.noise)
    values, even = solution.at_start(), 0.0 if priced.in_runs else 0.5
    played = play_challenges(
        solution.spec,
        solution.steps,
        bundled_umpire()[0],
        noise,
        solution.policy,
        (away, home),
        games,
        seed,
        priced.in_runs,
    )
    lead = played.score[:, AWAY] - played.score[:, HOME]
    result, signs = lead if priced.in_runs else np.sign(lead) / 2, np.array([1, -1])
    made = played.made.sum(axis=2)
    columns = {
        "team": SIDE_NAMES,
        "starts_with": (away, home),
        "batting": made[:, STRIKE] / games,
        "fielding": made[:, BALL] / games,
        "overturned": played.made[..., 1].sum(axis=1) / pd.Series(made.sum(axis=1)),
        "simulated": even + signs * result.mean(),
        "simulated_se": result.std(ddof=1) / np.sqrt(games),
        "exact": even + signs * values[away, home],
        "gain": (values[away, home] - values[0, home], values[away, 0] - values[away, home]),
    }
    about = priced.about(game.about).assuming(f"{games:,} games with the seed {seed}")
    return about.noted_on(pd.DataFrame(columns))
