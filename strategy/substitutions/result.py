"""The result of `substitute`: the changes in order of value, and advice in words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from baseout.model.about import About
from baseout.model.arrays import Floats
from baseout.model.errors import BaseoutError
from baseout.model.players import Batter, Pitcher, matches
from baseout.strategy.decisions.decision import EQUAL, within_error
from baseout.strategy.decisions.objectives import objective_named
from baseout.strategy.decisions.shown import ShownOptions
from baseout.strategy.substitutions.changes import (
    NO_CHANGE,
    PINCH_HITTER,
    PINCH_RUNNER,
    REGULAR,
    Change,
)


@dataclass(frozen=True)
class Candidate:
    """One option, priced for the side that chooses it.

    Attributes
    ----------
    name : str
        `no_change`, a reliever's or a pinch hitter's name, or a phrase such as `A runs for B`.
    kind : str
        `no_change`, `reliever`, `pinch_hitter`, `pinch_runner`, or `regular` for the batter who is
        due, where no change gives a season's bench a share of his turns.
    player, id, hand : str or None
        Who comes in, and the hand that he throws or bats with.
    value : float
        The side's chance to win, with a tie as half.
    gain, gain_se : float
        What that gains over making no change, and the standard error of the gain.
    toss_up : bool
        Whether it is within 1.96 standard errors of the best option. The best has it if any has.
    """

    name: str
    kind: str
    player: str | None
    id: str | None
    hand: str | None
    value: float
    gain: float
    gain_se: float
    toss_up: bool


def ranked(changes: Sequence[Change], values: Floats, errors: Floats) -> tuple[Candidate, ...]:
    """The best first. The first change is making none, and it wins a tie.

    `errors` are as `value_errors` gives them.
    """
    gains = np.where(np.abs(values - values[0]) > EQUAL, values - values[0], 0.0)
    order = np.argsort(-gains, kind="stable").tolist()
    best = order[0]
    from_best, from_none = (np.linalg.norm(errors - errors[k], axis=1) for k in (best, 0))
    close = {k for k in order[1:] if within_error(gains[best] - gains[k], from_best[k])}
    found = []
    for k in order:
        change, player = changes[k], changes[k].player
        hand = player.throws if isinstance(player, Pitcher) else None
        found.append(
            Candidate(
                change.name,
                change.kind,
                player and player.name,
                (player and player.id) or None,
                player.bats if isinstance(player, Batter) else hand,
                float(values[k]),
                float(gains[k]),
                float(from_none[k]),
                bool(close) if k == best else k in close,
            )
        )
    return tuple(found)


@dataclass(frozen=True, eq=False, repr=False)
class Substitution(ShownOptions):
    """Every change that a side may make in a situation. `result[name]` is one of them.

    Attributes
    ----------
    situation : str
        The situation in words.
    side : str
        `batting` or `fielding`.
    team : str
        Its name, or nothing if it is not a team.
    staying : str
        Making no change, in words.
    candidates : tuple of Candidate
        The options, best first. `options` has them as a data frame.
    notes : tuple of str
        Sentences on what the rules forbid here, or on what the values leave out.
    early : bool
        Whether a change would pull the starter so early that the next games would pay for it.
    ties : bool
        Whether the rules allow a tie, which counts as half a win.
    about : About
        The data, rules and assumptions behind the result.
    """

    situation: str
    side: str
    team: str
    staying: str
    candidates: tuple[Candidate, ...]
    notes: tuple[str, ...]
    early: bool
    ties: bool
    about: About = field(repr=False)

    @property
    def best(self) -> str:
        """The name of the option with the highest value."""
        return self.candidates[0].name

    @property
    def gain(self) -> float:
        """What `best` gains over making no change."""
        return self.candidates[0].gain

    @property
    def toss_up(self) -> bool:
        """Whether another option is within 1.96 standard errors of `best`."""
        return self.candidates[0].toss_up

    @cached_property
    def options(self) -> pd.DataFrame:
        """One row for each candidate, with its fields as columns."""
        return self.about.noted_on(pd.DataFrame([vars(each) for each in self.candidates]))

    def __getitem__(self, name: str) -> Candidate:
        names = [each.name for each in self.candidates]
        found = matches(names, [each.id or "" for each in self.candidates], name)
        if not found:
            raise BaseoutError(f"{name} is not an option in the {self.situation}")
        # A player's own name is shorter than any phrase that has it.
        return self.candidates[min(found, key=lambda k: len(names[k]))]

    @property
    def heading(self) -> str:
        """The situation and the meaning of the values, in two lines."""
        where = self.situation[0].upper() + self.situation[1:]
        meaning = objective_named("win", self.ties).meaning
        who = f" ({self.team})" * bool(self.team)
        return f"{where}\nValues are the {self.side} side's {meaning}{who}."

    @property
    def advice(self) -> str:
        """The best option in words, and then the `notes`."""
        return "\n".join([self._verdict, *self._ruled_out, *self.notes])

    @property
    def _ruled_out(self) -> list[str]:
        """Why an option is no toss-up, where its gain's error would suggest that it is."""
        best, *others = self.candidates
        return [
            f"{_subject(each)} is {100 * (best.gain - each.gain):.2f} points behind the best "
            "option, and the records are enough to put the two in that order. Most of the doubt "
            "in the table is about how both compare with making no change."
            for each in others
            if not each.toss_up and within_error(best.gain - each.gain, each.gain_se)
        ][:1]

    @property
    def _verdict(self) -> str:
        best, *others = self.candidates
        if not others:
            return f"{self.staying} is the only option."
        if best.kind == REGULAR:
            return f"Let {best.name} bat. No pinch hitter is better."
        rivals = [each for each in others if each.toss_up]
        may_stay = any(each.name == NO_CHANGE for each in rivals)
        doubt = "the players' samples are too small to rule out"
        if best.name == NO_CHANGE:
            edge = f"{self.staying} is {-100 * others[0].gain:.2f} points better than any change"
        else:
            stay = self.staying[0].lower() + self.staying[1:]
            stay = "making no change" if best.kind == PINCH_RUNNER else stay
            edge = f"{_subject(best)} gains {100 * best.gain:.2f} points over {stay}"
            if self.early:
                edge += f", but {doubt} making no change" * may_stay
                return (
                    f"For this game alone, {edge}. A change this early wears out the bullpen, "
                    "so make it only if the next games do not matter."
                )
        if not rivals:
            return f"{edge}."
        if may_stay or best.name == NO_CHANGE:
            other = _object(rivals[0]) if best.name == NO_CHANGE else "making no change"
            return f"A toss-up. {edge}, but {doubt} {other}."
        return f"Make a change. {edge}, and it is a toss-up with {_object(rivals[0])}."


def _object(option: Candidate) -> str:
    """An option as a noun."""
    if option.kind == PINCH_RUNNER:
        return "having " + option.name.replace(" runs for ", " run for ")
    return f"having {option.name} pinch-hit" if option.kind == PINCH_HITTER else option.name


def _subject(option: Candidate) -> str:
    noun = _object(option)
    return noun if noun == option.name else noun[0].upper() + noun[1:]
