"""A game in which it does not matter who is up or who is on base, for charts."""

from dataclasses import replace

import numpy as np

from baseout.matchup.game import Game
from baseout.matchup.staffs import RatedStaff
from baseout.model.game_spec import Offense
from baseout.model.players import Batter, Line
from baseout.model.situation import Situation
from baseout.model.states import HALVES
from baseout.model.table import Table
from baseout.model.teams import Team


class AveragedGame(Game):
    """Every batter is his lineup's average, and a runner with no name has its whole record."""

    @classmethod
    def of(cls, game: Game) -> Game:
        context = "observed" if game.observed else "neutral"
        return cls(game.league, game.rules, context, *game.batting, regress=game._regress)

    def batter_at(self, situation: Situation) -> Batter | None:
        return None

    def runners_at(self, situation: Situation) -> tuple[Batter | None, ...]:
        runners, team = super().runners_at(situation), self.teams[HALVES.index(situation.half)]
        if situation.runners:
            return runners
        return (_as_one_runner(team) if team else None,) * len(runners)

    def _offense(self, side: int, tables: Table, staff: RatedStaff | None) -> Offense:
        offense = super()._offense(side, tables, staff)
        # Against a starter the slots stay, since they count his times through the order.
        slots = np.zeros(offense.slots if offense.stages > 1 else 1, int)
        return replace(offense, tables=offense.tables.mean(2)[:, :, None][:, :, slots])


def _as_one_runner(team: Team) -> Batter | None:
    """None if the team's source has no steals."""
    steals, caught = (sum(getattr(b, name) for b in team.lineup) for name in ("steals", "caught"))
    line = Line.of(np.nansum([batter.line.counts for batter in team.lineup], axis=0))
    runner = Batter(f"the lineup of {team.name}", line, steals=steals, caught=caught)
    return runner if steals + caught else None
