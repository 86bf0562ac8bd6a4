"""A whole game as tables to look up, for a page that has neither the solver nor the rules.

A table of every situation would not fit on a page, so values are kept as two factors. The value of
a situation is the dot product of a kernel, the distribution of where its half-inning ends, with
`end_values`, the win probabilities at those ends. The schedule is written out as data.
"""

from functools import cache

import numpy as np

from baseout.exact.game.solution import solve
from baseout.exact.half_inning.lineup import HalfInning
from baseout.matchup.game import Game
from baseout.model.errors import BaseoutError
from baseout.model.game_states import SIDES
from baseout.model.options import PRICED_GAMBLES
from baseout.model.rules import Rules
from baseout.model.schedule import NO_LIMIT, runs_left_by_runs_in
from baseout.model.situation import MOST_SLOTS
from baseout.model.spots import spot_of
from baseout.model.states import LIVE
from baseout.strategy.decisions.bunts import AMATEUR_RATE
from baseout.strategy.decisions.decision import EQUAL
from baseout.strategy.decisions.options import Rates
from baseout.strategy.decisions.uncertainty import TOSS_UP_ERRORS
from baseout.web.tabulation import Json
from baseout.web.tabulation.count import count_tables
from baseout.web.tabulation.offense import offense_tables
from baseout.web.tabulation.plays import PLAYS
from baseout.web.tabulation.rounded import FULL, WITH_STARTERS, Precision, Rounded
from baseout.web.tabulation.runs import run_summary
from baseout.web.tabulation.starters import MOST_SCORE, starter_tables

_MOST_SCORE_WITH_BULLPENS = 99
_LEAST_LAST_INNING = 30  # a game with no last inning is tabulated at least this far
# Larger games never fit on a page, so they are refused before their slow tables are computed.
_MOST_SLOT_PAIRS = 900
_MOST_SLOT_PAIRS_WITH_STARTERS = 500
_MOST_KERNEL_CELLS = 5_000_000


def tabulate(game: Game, *, success: Rates = None, bullpens: bool = False) -> Json:
    """`success` is as for `decide`. With `bullpens`, both starters are out in every situation."""
    with_starters = game.has_starters and not bullpens
    _require_small_enough(game, with_starters)
    precision = WITH_STARTERS if with_starters else FULL
    starters = dict(starter_tables(game)) if with_starters else {}
    used = [np.zeros(side.tables.shape[:2], bool) for side in game.sides]
    for (inning, half, close), tables in starters.items():
        used[half][game.phase(half, inning, close), tables["stage"].steps] = True
    return {
        "about": game.about.parts(),
        "innings": game.rules.innings,
        "rules": _rules_in_words(game.rules),
        "most_score": MOST_SCORE if with_starters else _MOST_SCORE_WITH_BULLPENS,
        "coarsenings": precision.coarsenings,
        "most_slots": MOST_SLOTS,
        "runs_matter": game.inning_runs_matter,
        "close": game.close,
        "leverage_per_change": solve(game).leverage_per_change,
        "equal_within": EQUAL,
        "toss_up_errors": TOSS_UP_ERRORS,
        "amateur_bunt_rate": AMATEUR_RATE,
        "bullpens": game.has_starters and bullpens,
        "play_names": list(PLAYS),
        "gambles": PRICED_GAMBLES,
        "count": count_tables(game.pitch_model),
        "offenses": [offense_tables(game, s, success, used[s], precision.chance) for s in SIDES],
        "halves": _half_innings(game, starters, precision),
    }


def _rules_in_words(rules: Rules) -> list[str]:
    """One phrase for each rule, so that the page can say in which its games differ."""
    last, placed, cap = rules.last_inning, rules.runner_from_inning, rules.run_cap
    runners = " and ".join(f"{base}B" for base in rules.runner_bases.replace("_", ""))
    mercy = " or ".join(f"{lead} runs from inning {after}" for after, lead in rules.mercy)
    lifted = f" before inning {rules.open_from_inning}" if rules.open_from_inning else ""
    return [
        f"{rules.innings}-inning games",
        f"a tie stands after inning {last}" if last else "no ties",
        f"an automatic runner on {runners} from inning {placed}"
        if placed and runners
        else "no automatic runner",
        f"a mercy rule at {mercy}" if mercy else "no mercy rule",
        f"a {cap}-run cap{lifted}" if cap else "no run cap",
    ]


def _half_innings(
    game: Game, starters: dict[tuple[int, int, bool], Json], precision: Precision
) -> list[list[Json]]:
    """The fields of `HalfInningRules` and the tables, for each [inning - 1][half].

    `end_values` is [lead + width, next leadoff, fielding slot, result], as in `Induction.ended`.
    `stage` is that of the game, as in `spot_of`.
    `phases` has a second entry if a half-inning that began close has other tables. The last entry
    of `by_runs_in` serves for all greater runs. Equal arrays are cached, so a page holds each once.
    """
    induction, rest_of_inning = solve(game).induction, cache(_rest_of_inning)

    @cache
    def end_values(inning: int, half: int) -> Rounded:
        return Rounded(induction.ended(inning, half), precision.value, elastic=True)

    def phase(inning: int, half: int, close: bool) -> Json:
        played = induction.half_inning(half, inning, close)
        runs_to_cap = runs_left_by_runs_in(game.schedule[inning, half].cap)
        return {
            "index": game.phase(half, inning, close),
            "by_runs_in": [rest_of_inning(played, left, precision) for left in runs_to_cap],
            "starters": starters.get((inning, half, close)),
        }

    def half_inning(inning: int, half: int) -> Json:
        rules = game.schedule[inning, half]
        return vars(rules) | {
            "stage": int(spot_of(*np.array([game.rules.innings - inning, half, 0]))[0]),
            "capped": rules.cap < NO_LIMIT,
            "end_values": end_values(min(inning, game.steady_inning), half),
            "phases": [phase(inning, half, close) for close in game.closeness(half, inning)],
        }

    last = game.schedule.last_inning or max(game.steady_inning + 1, _LEAST_LAST_INNING)
    return [[half_inning(inning, half) for half in SIDES] for inning in range(1, last + 1)]


def _rest_of_inning(played: HalfInning, runs_to_cap: int, precision: Precision) -> Json:
    """The kernel [slot, state, runs, next leadoff] and its `run_summary`, against the bullpen.

    The kernel is kept as square `roots`, which save space and still hold the rare big innings.
    """
    kernel = played.kernel(runs_to_cap)
    # Runs so rare that every root rounds to zero are left off.
    most = np.flatnonzero(kernel.max(axis=(0, 1, 3)) >= (precision.root / 2) ** 2).max()
    roots = np.sqrt(kernel[:, :, : most + 1].clip(min=0))
    return {
        "roots": Rounded(roots, precision.root, elastic=True),
        "runs": Rounded(run_summary(kernel.sum(axis=-1)), precision.chance, elastic=True),
    }


def _require_small_enough(game: Game, with_starters: bool) -> None:
    (away, home), cap = (side.slots for side in game.sides), game.rules.run_cap
    if away * home > _MOST_SLOT_PAIRS:
        raise BaseoutError(
            f"lineups of {away} and {home} batters are too long for a page: "
            "pick the batters with --players, --away-players or --home-players"
        )
    if with_starters and away * home > _MOST_SLOT_PAIRS_WITH_STARTERS:
        raise BaseoutError(
            f"a page has no room for starting pitchers with lineups of {away} and {home} batters: "
            "--bullpens takes both as out"
        )
    if cap and max(away, home) ** 2 * LIVE * cap**2 / 2 > _MOST_KERNEL_CELLS:
        raise BaseoutError(f"a run cap of {cap} is too high for a page with these lineups")
    if cap and with_starters:
        raise BaseoutError(
            "a page has no room for starting pitchers under a run cap: --bullpens takes both as out"
        )
