"""The part of a game that a question is about: where it starts and stops, and under what form."""

from dataclasses import dataclass
from typing import Self

from baseout.model.about import About
from baseout.model.checks import whole_number
from baseout.model.errors import BaseoutError
from baseout.model.form import Form
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates
from baseout.model.rules import MOST_INNINGS
from baseout.model.situation import FIRST_PITCH, Situation


@dataclass(frozen=True, eq=False)
class PartGame:
    """A game from the state `start` to its end, or to the end of the inning `stop`."""

    spec: GameSpec
    start: GameStates
    from_first_pitch: bool
    form: Form | None
    stop: int | None
    about: About

    @classmethod
    def of(
        cls,
        game: GameSpec,
        situation: Situation | None,
        form: bool | float = False,
        through: int | None = None,
    ) -> Self:
        """From what a user gives, once it is checked."""
        spec, start = game.at(situation)
        pregame, levels = situation in (None, FIRST_PITCH), game.form(form)
        if levels and not pregame:
            raise BaseoutError(
                "form applies only before the first pitch, since the game so far would say "
                "something of it: leave out the situation or the form"
            )
        about = spec.about_at(start, situation).assuming(levels.note if levels else "")
        if through is not None:
            through = whole_number("through", through, int(start.inning[0]), MOST_INNINGS)
            about = about.assuming(f"the score is taken after inning {through}")
            through = min(through, spec.rules.last_inning or through)
        return cls(spec, start, pregame, levels, through, about)
