"""Bunt, steal, walk or swing away: each option priced by the exact value of what it leads to.

Only this one play is decided. After it both sides play as the game's tables say, which hold the
tactics that the league usually tries.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from more_itertools import chunked, map_reduce

from baseout.exact.groups import distinct
from baseout.matchup.game import Game
from baseout.model.arrays import Floats
from baseout.model.options import (
    BUNTS,
    INTENTIONAL_WALK,
    PITCH,
    PRICED_GAMBLES,
    STEAL_HOME,
    STEALS,
    SWING_AWAY,
    MoveDistribution,
    Option,
)
from baseout.model.progress import progress_over
from baseout.model.situation import Situation
from baseout.model.situation_frame import SituationFrame
from baseout.model.spots import spot_of
from baseout.model.states import MOVE_SHAPE
from baseout.strategy.decisions.at_count import is_free
from baseout.strategy.decisions.break_even import break_even_rate, where_it_pays
from baseout.strategy.decisions.bunts import AMATEUR_RATE
from baseout.strategy.decisions.decision import EQUAL, FREE, Advice, Choice, Decision, within_error
from baseout.strategy.decisions.objectives import Objective, move_values, objective_named
from baseout.strategy.decisions.options import Rates
from baseout.strategy.decisions.questions import Placed, Question, questions
from baseout.strategy.decisions.uncertainty import DecisionErrors
from baseout.strategy.decisions.untried import is_untried

_BATCH = 5000  # situations that are valued together
# The columns that `decisions` adds: the advice, with its types, and then numbers.
_ADVICE = {"best": "string", "gain": "float", "toss_up": "bool", "best_fielding": "string"}
_NUMBERS = [f"{name}_value" for name in (SWING_AWAY, *PRICED_GAMBLES, INTENTIONAL_WALK)]
_NUMBERS += [f"{name}_break_even" for name in PRICED_GAMBLES]
_NUMBERS += [f"{name}_hit_break_even" for name in BUNTS]


def decide(
    game: Game, situation: Situation | None = None, *, objective: str = "win", success: Rates = None
) -> Decision:
    """Price swinging away, each legal bunt and steal, and the intentional walk.

    Only this play is decided. After it both sides play as the game's tables say. With a count, a
    runner goes with the next pitch, and a bunter may foul one off, walk or strike out.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between average teams.
    situation : Situation, optional
        The moment before the play. The default is the first pitch.
    objective : {"win", "runs", "score"}, default "win"
        What the batting side maximises: its chance to win (a tie counts half), its expected runs
        in the rest of the inning, or its chance to score in it.
    success : dict of str to float, optional
        Success rates of bunts and steals that replace the model's, as in `{"steal_second": 0.7}`.
        `bunt_hit` is the share of an amateur's bunts that become hits or errors.

    Returns
    -------
    Decision
        The table of `options`, each side's advice in `best` and `best_fielding`, the `gain` of
        the best option and whether it is a `toss_up`. `decision[name]` is one option.

    Examples
    --------
    >>> import baseout as bo
    >>> decision = bo.decide(2024, bo.Situation(bases="1__"), success={"steal_second": 0.9})
    >>> decision.best, decision.best_fielding
    ('steal_second', 'pitch')
    >>> round(decision["steal_second"].break_even, 2)
    0.73
    """
    return decide_each(game, [situation or Situation()], objective=objective, success=success)[0]


def decisions(
    game: Game, situations: pd.DataFrame, *, objective: str = "win", success: Rates = None
) -> pd.DataFrame:
    """The advice of `decide` for every row of a data frame.

    Parameters
    ----------
    game : Game, League or int
        The game. A league or a year stands for a game between average teams.
    situations : pandas.DataFrame
        A situation in each row, with columns named as the fields of `Situation`. `home_lead` may
        replace the two scores. A row that cannot be valued is named in the error.
    objective : {"win", "runs", "score"}, default "win"
        What the batting side maximises: its chance to win (a tie counts half), its expected runs
        in the rest of the inning, or its chance to score in it.
    success : dict of str to float, optional
        Success rates of bunts and steals that replace the model's, as in `{"steal_second": 0.7}`.
        `bunt_hit` is the share of an amateur's bunts that become hits or errors.

    Returns
    -------
    pandas.DataFrame
        The given columns, then `best, gain, toss_up, best_fielding`, then each option's value,
        such as `swing_away_value`, and each bunt's and steal's break-even rate, such as
        `sacrifice_break_even`. Those of an option that is not legal are missing.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> situations = pd.DataFrame({"outs": [0, 1, 2], "bases": "1__"})
    >>> bo.decisions(2024, situations)["steal_second_break_even"].round(2).tolist()
    [0.73, 0.74, 0.69]
    """
    given = SituationFrame(situations, game)
    first, place = distinct(*given.codes())
    rows, notes = [dict[str, object]()] * len(first), [""] * len(first)
    for spec, members, game_states in given.by_game(first):
        batches = list(chunked(enumerate(members.tolist()), _BATCH))
        with progress_over(len(batches), "the situations", counted=False) as advance:
            for batch in batches:
                spots = [given.situation(first[member]) for _, member in batch]
                placed = [(spec, game_states[k : k + 1]) for k, _ in batch]
                decided = _decided(game, spots, placed, objective, success)
                for (_, member), decision in zip(batch, decided, strict=True):
                    rows[member] = _row(decision)
                    notes[member] = "" if game.has_lineups else decision.about.assumed
                advance(1)
    types = _ADVICE | dict.fromkeys(_NUMBERS, "float")
    found = pd.DataFrame(rows, columns=list(types)).astype(types).iloc[place]
    frame = situations.assign(**{str(name): column.array for name, column in found.items()})
    return game.about.assuming(*dict.fromkeys([*given.assumed, *notes])).noted_on(frame)


def _row(decision: Decision) -> dict[str, object]:
    row = {name: getattr(decision, name) for name in _ADVICE}
    for choice in decision.choices:
        row |= {
            f"{choice.name}_value": choice.value,
            f"{choice.name}_break_even": choice.break_even,
            f"{choice.name}_hit_break_even": choice.hit_break_even,
        }
    return row


def decide_each(
    game: Game, spots: Sequence[Situation], *, objective: str = "win", success: Rates = None
) -> list[Decision]:
    """`decide` for many situations, which share one solution."""
    return _decided(game, spots, [game.at(spot) for spot in spots], objective, success)


def _decided(
    game: Game, spots: Sequence[Situation], placed: Sequence[Placed], objective: str, success: Rates
) -> list[Decision]:
    goal = objective_named(objective, ties=game.rules.last_inning is not None)
    asked = questions(game, spots, placed, success)
    values = np.empty((len(asked), MOVE_SHAPE[0], MOVE_SHAPE[2]))
    for spec, rows in map_reduce(range(len(asked)), lambda row: asked[row].spec).items():
        wanted = np.array([asked[row].legal.possible for row in rows])
        values[rows] = move_values(spec, [asked[row].game_state for row in rows], wanted, goal)
    return [_decision(question, own, goal) for question, own in zip(asked, values, strict=True)]


def _decision(asked: Question, values: Floats, objective: Objective) -> Decision:
    legal = asked.legal
    swing, state, plain = legal.options[0], legal.state, {each.name: each for each in legal.plain}
    errors = DecisionErrors(legal.shared_variance, plain[SWING_AWAY], values)

    def error(one: Option, other: Option) -> float:
        tried = [0.0 if each is swing else each.tried for each in (one, other)]
        return errors.between(plain[one.name], plain[other.name], tried)

    batting = {option.name: option for option in legal.options if option.side == "batting"}
    free = {name for name in batting if is_free(batting[name], state, asked.game_state.count[0])}
    at_bat = [
        _free_choice(option, values)
        if name in free
        else _batting_choice(option, swing, values, error)
        for name, option in batting.items()
    ]
    at_bat = [_vouched_for(choice, batting[choice.name], asked) for choice in at_bat]
    contested = [choice for choice in at_bat if choice.name not in free]
    advice = _advice(contested, lambda one, other: error(batting[one], batting[other]))

    # The fielding side decides first, so pitching is worth the batting side's best option.
    pitched_to = next(choice for choice in at_bat if choice.name == advice.best)
    in_field = [Choice(PITCH, "fielding", pitched_to.value, gain=0.0, gain_se=0.0)]
    if (walk := legal.options[-1]).name == INTENTIONAL_WALK:
        value, se = _value(walk.success, values), error(walk, batting[advice.best])
        gain = (pitched_to.value or 0.0) - value
        in_field.append(Choice(walk.name, walk.side, value, gain=gain, gain_se=se))
    fielding = _advice(in_field, lambda *_: in_field[-1].gain_se or 0.0)

    gambles = [each for each in legal.options if each.failure is not None and each.name not in free]
    rated = any(gamble.success_rate is not None for gamble in gambles)
    unrated = legal.offered.amateur and not rated and any(g.name != STEAL_HOME for g in gambles)
    about = asked.spec.about_at(asked.game_state, asked.situation)
    return Decision(
        asked.game_state.describe(),
        objective,
        (*at_bat, *in_field),
        batting=None if unrated else advice,
        fielding=None if unrated else fielding,
        about=about.assuming(*(option.assumed for option in legal.options)),
    )


def _batting_choice(
    option: Option, swing: Option, values: Floats, error: Callable[[Option, Option], float]
) -> Choice:
    stay, won = (_value(each.success, values) for each in (swing, option))
    if option.failure is None:
        return Choice(option.name, option.side, won, gain=0.0, gain_se=0.0)
    lost, rate = _value(option.failure, values), option.success_rate
    even = break_even_rate(stay, won, lost)
    value = None if rate is None else rate * won + (1 - rate) * lost
    return Choice(
        option.name,
        option.side,
        value,
        if_success=won,
        if_failure=lost,
        success_rate=rate,
        break_even=None if np.isnan(even) else even,
        pays=where_it_pays(stay, won, lost),
        gain=None if value is None else value - stay,
        gain_se=None if value is None else error(option, swing),
        **_by_hits(option, stay, lost, values),
    )


def _vouched_for(choice: Choice, option: Option, asked: Question) -> Choice:
    """The choice, without its rate if that would make it pay where it is untried."""
    if option.habit is None or (choice.gain or 0.0) <= EQUAL:
        return choice
    now = asked.game_state
    spot = spot_of(asked.spec.rules.innings - now.inning, now.half, now.lead)
    share = asked.legal.offered.tried[int(option.name in STEALS), now.state, *spot].item()
    if not is_untried(share, option.habit):
        return choice
    return replace(choice, value=None, success_rate=None, gain=None, gain_se=None, untried=True)


def _by_hits(bunt: Option, stay: float, lost: float, values: Floats) -> dict[str, Any]:
    """An amateur bunt's value as a hit, and the hits at which it equals swinging away."""
    if not bunt.ways:
        return {}
    out, safe = (_value(way, values) for way in bunt.ways)
    works = AMATEUR_RATE if bunt.success_rate is None else bunt.success_rate
    with_no_hits = works * out + (1 - works) * lost
    even = break_even_rate(stay, with_no_hits + safe - out, with_no_hits)
    return {"if_hit": safe, "hit_break_even": even if safe - out > EQUAL else None}


def _free_choice(option: Option, values: Floats) -> Choice:
    value = _value(option.success, values)
    return Choice(option.name, option.side, value, pays=FREE, gain=0.0, gain_se=0.0)


def _advice(choices: Sequence[Choice], error: Callable[[str, str], float]) -> Advice:
    """The best of one side's choices. The first is doing nothing, which wins a tie."""
    gains = {choice.name: choice.gain for choice in choices if choice.gain is not None}
    best = next(name for name, gain in gains.items() if gain >= max(gains.values()) - EQUAL)
    others = sorted((name for name in gains if name != best), key=lambda name: -gains[name])
    if not others:
        return Advice(best, None, 0.0, None)
    alternative = others[0] if best == choices[0].name else choices[0].name
    rivals = (name for name in others if within_error(gains[best] - gains[name], error(best, name)))
    return Advice(best, alternative, max(gains[best] - gains[alternative], 0.0), next(rivals, None))


def _value(outcomes: MoveDistribution, values: Floats) -> float:
    return float(np.vdot(outcomes.moves, values))
