"""The limits, defaults and constants that the manual quotes are those of the code."""

import math
from pkgutil import resolve_name

import pytest
from manual import assert_says

import baseout as bo
from baseout.compare.validation import FALSE_ALARM
from baseout.estimate import amateur
from baseout.estimate.hooks import HOOK_SHAPE
from baseout.estimate.seasons import EARLIER_SEASONS, SEASON_SHRINK
from baseout.web.explorer import MOST_BYTES

# A page, a phrase of it, and a module with the constants that fill the phrase.
QUOTED = [
    ("method", "Each state gets {} more plays", "estimate.seasons:SEASON_SHRINK"),
    ("method", "less than {} lies beyond", "exact.half_inning.lineup:LOST_MASS"),
    ("method", "may pass {} batters", "exact.half_inning.lineup:MOST_BATTERS"),
    ("method", "a chance of {}, by Chernoff's", "exact.game.induction:_BEYOND_REACH"),
    ("method", "less than {} is still tied", "exact.game.extras:UNDECIDED"),
    ("validation", "within {} over 2000-2012", "compare.validation:MOST_EARNED_RUN_ERROR"),
    ("validation", "agree within {} ", "compare.sparse_chain:TOLERANCE"),
    ("method", "with {} plays added", "estimate.context:PRIOR_PLAYS"),
    ("method", "counts {} of the next", "estimate.context:FADE"),
    ("getting-started", "a {} interval", "compare.expectancy:LEVEL"),
    ("method", "middle of {} tables", "compare.expectancy:_DRAWS"),
    ("matrices", "score with chance {}.", "model.basic:SECOND_SCORES"),
    ("method-players", "plus {} left on base", "model.starters:_LEFT_ON_BASE"),
    ("method-players", "up to {} earlier seasons", "estimate.projection:_FITTED_SEASONS"),
    ("method-players", "halves in {} days", "estimate.in_season.record:_LEVEL_HALF_LIFE_DAYS"),
    ("lineups", "those with {} plate appearances", "strategy.ratings:SEASON_MIN_PA"),
    ("forecasts", "odd number, up to {}.", "model.series:MOST_SERIES_GAMES"),
    ("teams", "1 to {} tables", "model.situation:MOST_SLOTS"),
    ("method-decisions", "up to {} attempts", "strategy.decisions.bunts:_PRIOR_ATTEMPTS"),
    ("method-decisions", "all seasons from {}.", "strategy.decisions.bunts:FIRST_FULL_RECORD"),
    ("method-decisions", "had {} of the odds", "strategy.decisions.steals:SENT_ODDS"),
    (
        "method-decisions",
        "within {} standard errors",
        "strategy.decisions.uncertainty:TOSS_UP_ERRORS",
    ),
    ("strategy", "lead up to {},", "strategy.decisions.chart:WIDEST_LEAD"),
    ("method-decisions", "certain to within {},", "exact.optimal.grids:NEGLIGIBLE"),
    ("reference", "An estimated {} GB", "exact.game.size:MOST_GIGABYTES"),
    ("reference", "Optimal play | {} states", "exact.optimal.grids:MOST_STATES"),
    ("reference", "Challenges | {} cases", "exact.game.challenges:MOST_CASES"),
    ("reference", "`game_chain` | {} states", "exact.sparse:MOST_STATES"),
    ("reference", "page | {} pairs of batters", "web.tabulation.game:_MOST_SLOT_PAIRS"),
    ("reference", "or {} with starters", "web.tabulation.game:_MOST_SLOT_PAIRS_WITH_STARTERS"),
    ("strategy", "per {} games", "strategy.managers.experiment:SEASON_GAMES"),
    ("lineups", "| Up to {} | Every order", "strategy.lineups.problem:MOST_ENUMERATED"),
    ("lineups", "| 10 to {}, or any", "strategy.lineups.problem:MOST_BATTERS"),
    ("lineups", "the orders within {} runs", "strategy.lineups.study:NEAR"),
    ("method-decisions", "own line {} times", "strategy.lineups.study:RESAMPLES"),
    ("formats", "at most {} other rows", "data.grid:MOST_TITLE_ROWS"),
    ("method-players", "reach within {}.", "estimate.amateur:_CLOSE_ENOUGH"),
    (
        "formats",
        "newest {} rows of a search ({} or {} ",
        "data.plays.statcast.row_limit:_ROW_LIMITS",
    ),
    ("reference", "log | {} and {} |", "sim.log:MOST_LOGGED_GAMES,MOST_LOGGED_PLAYS"),
    ("reference", "Plays in a half-inning | {} |", "sim.kernel:MOST_PLAYS"),
    ("reference", "Innings in a game | {} |", "sim.run:MOST_INNINGS_PLAYED"),
    ("validation", "| {} half-innings a state", "compare.validation:HALF_INNINGS"),
    ("validation", "ties from {} situations | {} ", "compare.validation:SITUATIONS,WIN_GAMES"),
    (
        "validation",
        "score from {} situations | {} ",
        "compare.validation:SCORED_SITUATIONS,SCORE_GAMES",
    ),
    (
        "validation",
        "scores, from {} and {} ",
        "compare.validation:CASE_SITUATIONS,SCORED_SITUATIONS",
    ),
    ("explorer", "up to {} games", "web.explorer:MOST_GAMES"),
    ("explorer", "or to {} with starting", "web.tabulation.starters:MOST_SCORE"),
    ("data", "`--shrink {}` |", "estimate.fitting:SHRINK"),
    ("method", "(observed + {}) / (expected + {})", "estimate.smoothing:TILT_PLAYS,TILT_PLAYS"),
    ("formats", "or {} plays in a half-inning", "data.retrosheet.replay:MOST_PLAYS_IN_A_HALF"),
    ("formats", "within {} of 1 ({} if", "model.matrix:_ROUNDING,_COARSE_ROUNDING"),
    ("reference", "a lead of up to {},", "model.situation_grid:TABLE_LEAD"),
]


@pytest.mark.parametrize(("page", "phrase", "constants"), QUOTED)
def test_a_quoted_constant(page, phrase, constants):
    module, names = constants.split(":")
    values = [resolve_name(f"baseout.{module}:{name}") for name in names.split(",")]
    assert_says(page, phrase, *(values[0] if isinstance(values[0], tuple) else values))


def test_figures_that_follow_from_constants():
    assert_says("method", "get {} plays for each earlier", SEASON_SHRINK / EARLIER_SEASONS)
    assert_says("validation", "at most once in {} seeds", 1 / FALSE_ALARM)
    assert_says(
        "method-players", "out after {} batters, {} runs", *(size - 1 for size in HOOK_SHAPE[2:])
    )
    assert_says(
        "method-players", "third {} times, and for home {} times", *amateur._STEAL_READINESS[1:]
    )
    assert_says("explorer", "is under {} MB", MOST_BYTES / 1e6)


def test_the_assumed_success_rates():
    line = {"walks": 9, "singles": 15, "doubles": 5, "triples": 1, "home_runs": 3, "outs": 68}
    game = bo.Game(bo.from_totals(**line, advancement="basic"))
    options = {"sacrifice": "1__", "squeeze": "__3", "steal_second": "1__", "steal_third": "_2_"}
    rates = (bo.decide(game, bo.Situation(bases=b))[o].success_rate for o, b in options.items())
    phrase = "sacrifice {}, squeeze {}, steal of second {}, other steals {}."
    assert_says("method-decisions", phrase, *rates)


def test_the_counts_of_batting_orders():
    assert_says("README", "All {} batting orders", math.factorial(9))
    assert_says("lineups", "rated: {} for nine", math.factorial(9))
    assert_says("method-decisions", "make {} cycles", math.factorial(8))
    assert_says("validation", "all {} orders of each", math.factorial(10))
