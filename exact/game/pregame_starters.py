"""A `Side` that faces a starter, by the compiled sweep. Its mass is as `play_halves` takes it."""

import numpy as np

from baseout.exact.game.batting import run_widths
from baseout.exact.game.endings import with_runs
from baseout.exact.game.pregame_sides import LastHalf, LevelHalves, Side
from baseout.exact.half_inning.form_kernel import Batting, Mass, out_scales, play_halves
from baseout.exact.half_inning.steps import factored_steps
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Bools, Floats
from baseout.model.form import Form
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import HOME
from baseout.model.play_groups import Factored
from baseout.model.staff import BULLPEN
from baseout.model.states import ACCOUNTED, HOMER, LIVE
from baseout.model.table import PickedTables


class SideAgainstStarter(Side):
    def __init__(self, spec: GameSpec, side: int, form: Form | None, negligible: float) -> None:
        super().__init__(spec, side, form, negligible)
        hook = self.offense.staff.hook
        self._stays = 1.0 - hook.pull.swapaxes(0, 1).copy() if hook else np.zeros((0, 2, 0, 0))
        self._batting = self._by_phase()

    def runs_after(self, innings: int) -> Floats:
        bullpen, starter = (mass[0].sum(axis=1).T for mass in self._mass_after(innings))
        runs = max(bullpen.shape[1], starter.shape[1])
        return with_runs(bullpen, runs) + with_runs(starter, runs)

    def last_half(self) -> list[LastHalf]:
        last = self.spec.schedule.innings
        bullpen, starter = self._mass_after(last - 1)
        # The starter's nodes take a row for each number of runs that he has allowed.
        rows = np.flatnonzero(starter[0].sum(axis=(1, 2)) > self.negligible).max(initial=-1) + 1
        his = np.eye(rows, starter.shape[1])[..., None, None] * starter
        mass = np.zeros((rows, 0, self.slots, self.levels)), his
        relieved = with_runs(bullpen[0].transpose(2, 0, 1), max(bullpen.shape[1], rows)).copy()
        return [
            LastHalf(
                relieved,
                self._half(last, close),
                self._last(last, self.spec.phase(self.side, last, close), mass) if rows else None,
            )
            for close in self.spec.closeness(self.side, last)
        ]

    def _mass_after(self, innings: int) -> Mass:
        bullpen = np.zeros((1, 1, self.slots, self.levels))
        starter = np.zeros((1, *self._stays.shape[:1:-1], self.levels))
        (starter if starter.size else bullpen)[0, 0, 0] = self.chances
        mass = bullpen, starter
        for inning in range(1, innings + 1):
            mass = self._play(inning, self.spec.phase(self.side, inning, False), mass)[0]
        return mass

    def _from_each_slot(self, inning: int, phase: int) -> LevelHalves:
        slots = np.eye(self.slots)[:, None, :, None].repeat(self.levels, axis=3)
        return self._last(inning, phase, (slots, np.zeros((self.slots, 0, 0, self.levels))))

    def _last(self, inning: int, phase: int, mass: Mass) -> LevelHalves:
        """A half-inning that may end the game, after which no starter is in."""
        (ends, _), homers = self._play(inning, phase, mass)
        homers = with_runs(homers, ends.shape[1])
        return LevelHalves(ends.transpose(3, 0, 1, 2).copy(), homers.transpose(3, 0, 1, 2).copy())

    def _play(self, inning: int, phase: int, mass: Mass) -> tuple[Mass, Floats]:
        """The mass after a half-inning, and its home runs if one of them may end the game."""
        (bullpen, starter), levels = mass, self.levels
        batting, rows = self._batting[phase], len(bullpen)
        stays = self._stays[inning - 1] if inning <= len(self._stays) else np.zeros((2, 0, 0))
        nodes = starter.shape[1:3] if inning < len(self._stays) else (0, 0)
        walk_offs = self.side == HOME and inning >= self.spec.schedule.innings
        half = self.odds, self.negligible, stays, self.spec.schedule[inning, self.side].opening
        for room in run_widths():
            runs = max(bullpen.shape[1], starter.shape[1]) + room
            after = np.zeros((rows, runs, self.slots, levels)), np.zeros((rows, *nodes, levels))
            homers = np.zeros((rows, runs * walk_offs, MOST_PLAY_RUNS, levels))
            if used := play_halves(batting, *half, mass, after, homers):
                break
        return (after[0][:, :used].copy(), after[1]), homers

    def _by_phase(self) -> list[Batting]:
        """The tables that can be met are made together. Any of them stands in for the rest."""
        picked, met = PickedTables.of(self.offense.tables, 2), self._met()
        rows = np.where(met, picked.rows, picked.rows[met][0])
        different, row = np.unique(rows, return_inverse=True)
        plays, tables = picked.transitions, Factored.of(picked.source[different])
        steps, homer = factored_steps(plays, tables), np.flatnonzero(plays.kind == HOMER)
        homers = tables.of_plays(homer) @ np.eye(LIVE)[plays.state[homer]]
        shared = *steps, homers, out_scales(steps.onward, self.odds)
        numbers = row.reshape(*met.shape, 1) * self.slots + np.arange(self.slots)
        return [(*shared, table) for table in numbers]

    def _met(self) -> Bools:
        """Whether each [phase, stage] can be met. Every out but a placed runner's was a batter."""
        spec, offense, faced = self.spec, self.offense, 0
        met = np.zeros((offense.phases, offense.stages), bool)
        for inning in range(1, spec.schedule.innings + 2):
            first = min(BULLPEN + 1 + faced // self.slots, offense.stages - 1)
            for close in spec.closeness(self.side, inning):
                phase = spec.phase(self.side, inning, close)
                met[phase, first:] |= inning <= len(self._stays)
                met[phase, BULLPEN] = True
            faced += max(3 - int(ACCOUNTED[spec.schedule[inning, self.side].opening]), 0)
        return met
