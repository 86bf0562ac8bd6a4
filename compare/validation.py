"""`validate`: the simulator against the solver, then the basic model against real earned runs.

The seed also picks the situations, and every third has a count. A check's share of the false alarms
is split equally among its comparisons. Only box scores use a normal approximation, so they are
compared only where 500 events are expected.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeGuard

import numpy as np

from baseout.compare.box_lines import box_comparison
from baseout.compare.cases import (
    random_situations,
    random_staffs,
    real_matchups,
    rule_variants,
    with_rules,
)
from baseout.compare.engines import Comparison, EngineComparer
from baseout.compare.estimators import basic_earned_runs
from baseout.compare.sparse_chain import sparse_chain_checks
from baseout.compare.verdict import Check, Validation
from baseout.data.store.seasons import bundled_seasons, totals_by_season
from baseout.estimate.seasons import season
from baseout.exact.win import win_probability
from baseout.matchup.batting_orders import box_spec
from baseout.matchup.game import Game
from baseout.model.checks import MOST_SEED, number
from baseout.model.errors import BaseoutError
from baseout.model.game_spec import GameSpec
from baseout.model.league import League
from baseout.model.situation import Situation
from baseout.sim.run import Job, checked_seed
from baseout.sim.simulate import simulate, simulate_half_innings
from baseout.sim.split import thread_count

# The chance that a correct build fails. It is shared equally among the checks.
FALSE_ALARM = 1 / 10_000

# A shift of 1% in the home-run rate moves a state's runs by about 0.002, or 5 standard errors of
# this many half-innings.
HALF_INNINGS = 10_000_000
COUNT_HALF_INNINGS = 150_000  # from each of eight states at each count
WIN_GAMES, SCORE_GAMES = 100_000, 500_000  # from each situation
BOX_GAMES, _LEAST_BOX_GAMES = 100_000, 5_000
SITUATIONS, CASE_SITUATIONS = 200, 40  # for the game itself, and for each other case
SCORED_SITUATIONS = 4  # of those, the number at which final scores are compared too
# If a pilot run averages more plays than these, proportionally fewer games are simulated.
_PILOT_GAMES, _GAME_PLAYS, _HALF_INNING_PLAYS = 1000, 100, 6
_OWN_CHECKS = 4  # of the game itself; each other case has one, and so have the count and form
_SPREAD = 0.25  # of form, where none has been fitted

GRADED_SEASONS, MOST_EARNED_RUN_ERROR = (2000, 2012), 0.01
_ERAS = (1950, 1975, GRADED_SEASONS[0], GRADED_SEASONS[1] + 1, 2020)  # first seasons


def validate(
    game: GameSpec | League | None = None,
    *,
    seed: int | None = None,
    threads: int | None = None,
    effort: float = 1.0,
    matchups: bool = True,
    progress: Callable[[float], object] | None = None,
) -> Validation:
    """Check the solver against the simulator and the sparse chain, under each kind of rule.

    It also checks the basic model against real earned runs.

    Parameters
    ----------
    game : Game, League or int, optional
        The game. By default, one between average teams of the latest season.
    seed : int, optional
        The seed of the simulations. By default a fresh one, which the result records.
    threads : int, optional
        The threads to use, by default every core. The result does not depend on them.
    effort : float, default 1.0
        A multiple, from 0.001 to 1000, of the usual number of simulated games. More effort finds
        smaller faults. False alarms are as rare at any effort.
    matchups : bool, default True
        Whether to check games between real teams and random staffs too, if `game` has no starters.
    progress : callable, optional
        Called after each simulated check with its share of the work.

    Returns
    -------
    Validation
        `passed`, the `checks`, the `seed` and `to_frame()`. It prints as a table of verdicts.

    Examples
    --------
    >>> import baseout as bo
    >>> result = bo.validate(2024, seed=1, effort=0.001, matchups=False)
    >>> result.passed, result.checks[0].name
    (True, 'run expectancy')
    """
    if not isinstance(game, GameSpec):
        game = Game(game or season())
    seed, effort = checked_seed(seed), number("effort", effort, 0.001, 1000)
    engines = EngineComparer(np.random.default_rng(seed), thread_count(threads))
    win_probability(game)  # refuses a game that may never end, before any time is spent on it
    cases, unplayable = _cases(game)
    exact = sparse_chain_checks(game)
    if matchups and not game.has_starters:
        cases.update(real_matchups())
        cases["random staffs"] = random_staffs(engines.rng)
    has_form = any(isinstance(spec, Game) for spec in (game, *cases.values()))
    boxed = next(filter(_has_box_score, (game, *cases.values())), None)
    count = _OWN_CHECKS + bool(game.pitches) + has_form + bool(boxed) + len(cases)
    checks, comparisons = [], _comparisons(game, cases, engines, effort)
    for comparison in chain(comparisons, _box_scores(boxed, engines, effort)):
        checks.append(comparison.judged(FALSE_ALARM / count))
        if progress is not None:
            progress(1 / count)
    scaled = "" if effort == 1 else f"{effort:g} times the usual number of games is enough"
    about = game.about.assuming(scaled)
    return Validation((*checks, *exact, *unplayable, *_earned_runs()), seed, FALSE_ALARM, about)


def _cases(game: GameSpec) -> tuple[dict[str, GameSpec], list[Check]]:
    """The game's tables under each rule, and an ungraded check for each unplayable rule."""
    cases, unplayable = {}, []
    for name, rules in rule_variants(game.rules.innings):
        try:
            variant = with_rules(game, rules)
            win_probability(variant)
        except BaseoutError as error:
            unplayable.append(Check(name, True, f"does not apply: {error}", graded=False))
        else:
            cases[name] = variant
    return cases, unplayable


def _comparisons(
    game: GameSpec, cases: dict[str, GameSpec], engines: EngineComparer, effort: float
) -> Iterator[Comparison]:
    def share_of(spec: GameSpec) -> float:
        return effort * min(1, _GAME_PLAYS / simulate(spec, _PILOT_GAMES, seed=0).plays_mean)

    def with_form(spec: GameSpec) -> Iterator[Comparison]:
        """The whole game and its first half, from the first pitch."""
        form, games = bool(spec.form()) or _SPREAD, math.ceil(share_of(spec) * SCORE_GAMES)
        for through in (None, (spec.rules.innings + 1) // 2):
            yield engines.scores(spec, [Situation()], games, form, through)

    def wins_and_scores(spec: GameSpec, count: int) -> tuple[Comparison, Comparison]:
        starts, share = random_situations(spec, count, engines.rng), share_of(spec)
        return (
            engines.wins(spec, starts, math.ceil(share * WIN_GAMES)),
            engines.scores(spec, starts[:SCORED_SITUATIONS], math.ceil(share * SCORE_GAMES)),
        )

    plays = simulate_half_innings(game, _PILOT_GAMES, seed=0).plays_mean
    share = effort * min(1, _HALF_INNING_PLAYS / plays)
    yield from engines.innings(game, math.ceil(share * HALF_INNINGS))
    yield from wins_and_scores(game, SITUATIONS)
    if with_leagues := [spec for spec in (game, *cases.values()) if isinstance(spec, Game)]:
        yield Comparison.joined("form", [own for spec in with_leagues for own in with_form(spec)])
    if game.pitches:
        yield engines.counts(game, math.ceil(share * COUNT_HALF_INNINGS))
    for name, spec in cases.items():
        yield Comparison.joined(name, wins_and_scores(spec, CASE_SITUATIONS))


def _has_box_score(game: GameSpec) -> TypeGuard[Game]:
    """Whether a game has players of its own, and plays that say what they did."""
    return (
        isinstance(game, Game) and any(game.teams) and all(s.tables.has_events for s in game.sides)
    )


def _box_scores(game: Game | None, engines: EngineComparer, effort: float) -> Iterator[Comparison]:
    """Form is left out, since it is checked apart and takes the solver several times as long."""
    if game:
        games = max(math.ceil(effort * BOX_GAMES), _LEAST_BOX_GAMES)
        job = Job.of(games, int(engines.rng.integers(MOST_SEED, dtype=np.uint64)), engines.threads)
        yield box_comparison(box_spec(game, form=False), job)


def _earned_runs() -> Iterator[Check]:
    """The basic model's error in each era. Only the era of its published figures is graded."""
    totals = totals_by_season(bundled_seasons())
    seasons = totals.assign(error=basic_earned_runs(totals) / totals["earned_runs"] - 1)
    for _, era in seasons.groupby(np.searchsorted(_ERAS, seasons["season"], "right")):
        first, last = era["season"].min(), era["season"].max()
        error, graded = era["error"].abs().mean(), (first, last) == GRADED_SEASONS
        detail = f"mean absolute error {error:.2%}, " + (
            f"limit {MOST_EARNED_RUN_ERROR:.0%}" if graded else f"mean {era['error'].mean():+.2%}"
        )
        passed = bool(error < MOST_EARNED_RUN_ERROR) or not graded
        yield Check(f"earned runs {first}-{last}", passed, detail, graded=graded)
