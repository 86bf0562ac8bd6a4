"""Infers the plays that fall in the gaps between an export's rows.

Some plays need no pitch and so have no row: an intentional walk, a pitch clock violation, and a
pickoff or a balk before a batter's first pitch. Nor does any row follow a game's last play. The
description of the play and the conservation law say what must have happened.

- A balk or a pickoff before a batter's first pitch: the last play ends where its description says,
  and a `running_play` follows.
- A walk or a violation with no row: the conservation law shows the missing batter, but not his
  count or hand. If the walk alone would leave the same bases, a balk or a pickoff before it is
  lost.
- A turn whose last pitch is missing is a walk or a strikeout, where the count and the runners allow
  one. Otherwise the description gives the result, or it is a `batter_play`, with a note.
- A last inning that stops a run or an out short of a result gets the `running_play` that must have
  ended it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from baseout.data.plays.mlb import HOME_PLATE, NOBODY, UNNAMED, InningState, third_out
from baseout.data.plays.raw import SHORT_DOUBLEHEADER_SEASONS, SHORT_INNINGS, USUAL_INNINGS
from baseout.data.plays.selection import EXHIBITION
from baseout.data.plays.statcast import descriptions
from baseout.data.plays.statcast.pitches import Pitches
from baseout.model.arrays import Ints
from baseout.model.events import Event

_WALKS = (Event.WALK, Event.INTENTIONAL_WALK)
_MOST_PITCHES_AGO = 200  # since a runner last batted


class InferredPlay(NamedTuple):
    """A play. `described` says that the row's description refers to it."""

    before: InningState
    after: InningState
    event: int
    batter: int
    described: bool = False


class MissingPlays(Exception):
    """More happened between two rows than the plays that need no pitch can explain."""


class GapFiller:
    """`last_score` is the export's score after each pitch, which older ones leave as before it."""

    def __init__(self, pitches: Pitches, last_score: Ints, dates: np.ndarray) -> None:
        self.pitches, self.last_score, self.dates = pitches, last_score, dates
        self._named = pitches.batter * descriptions.names_batter(pitches.event)

    def opening(self, row: int) -> list[InferredPlay]:
        """The plays before the first pitch of a half-inning."""
        pitches, target = self.pitches, self.pitches.before_pitch(row)
        starts_game = row == 0 or pitches.game[row - 1] != pitches.game[row]
        score = 0 if starts_game else int(pitches.scores[pitches.half[row], row - 1])
        walks = _opening_walks(target, score)
        placed = target.batted - score - walks
        skipped = pitches.at_bat[row] - 1 if starts_game else self._skipped(row - 1)
        if not 0 <= placed <= (pitches.inning[row] > SHORT_INNINGS) or walks > skipped:
            raise MissingPlays
        runner = (target.runners[1] or target.runners[2] or UNNAMED) if placed else NOBODY
        return self._walks(InningState(0, (NOBODY, runner, NOBODY), score), row, walks)

    def following(self, row: int) -> list[InferredPlay]:
        """The play on a batter's last pitch, and any that follow before the next pitch."""
        pitches = self.pitches
        if row + 1 == len(pitches) or pitches.game[row + 1] != pitches.game[row]:
            return self._game_end(row)
        halves = {(pitches.inning[at], pitches.half[at]) for at in (row, row + 1)}
        return self._next_batter(row) if len(halves) == 1 else self._half_end(row)

    def _next_batter(self, row: int) -> list[InferredPlay]:
        """From a batter's last pitch to the next batter's first."""
        before, target = self.pitches.before_pitch(row), self.pitches.before_pitch(row + 1)
        batters, batter = target.batted - before.batted, int(self.pitches.batter[row])
        skipped, event = self._skipped(row), self._event(row)
        if event >= Event.STEAL and batters > skipped:
            event = self._unrecorded(row, target)
        if not 0 <= batters - (event < Event.STEAL) <= skipped:
            raise MissingPlays
        if event >= Event.STEAL:
            return self._walks(before, row + 1, batters)
        if event in _WALKS and self.pitches.event[row] != event:
            return _late_walk(before, target, event, [batter, *[UNNAMED] * (batters - 1)])
        after = self._described_state(row, event)
        is_described = event != Event.BATTER_PLAY and descriptions.batter_named(self._text(row))
        if batters == 1 and not (is_described and _leads_to(after, target)):
            after = target
        walks = self._walks(after, row + 1, batters - 1)
        return [InferredPlay(before, after, event, batter, True), *walks]

    def _unrecorded(self, row: int, target: InningState) -> int:
        """The event of an at-bat with no last row: a pitchless one if possible, else unknown."""
        before, batter = self.pitches.before_pitch(row), int(self.pitches.batter[row])
        balls, strikes = (self.pitches.cells.text(name, row) for name in ("balls", "strikes"))
        if descriptions.batter_named(self._text(row)):  # `scored_event` will read it from there
            return Event.BATTER_PLAY
        if batter not in target.runners and target.outs > before.outs:
            return Event.BATTER_PLAY if strikes == "0" else Event.STRIKEOUT
        if not target.bases:
            return Event.BATTER_PLAY
        # With nobody on, a walk is far more likely the pitch clock's than the manager's.
        if before.bases or not balls:
            return Event.INTENTIONAL_WALK
        return Event.WALK if target.runners[0] and balls in ("2", "3") else Event.BATTER_PLAY

    def _half_end(self, row: int) -> list[InferredPlay]:
        """From the last pitch of a half-inning to its third out."""
        pitches, event = self.pitches, self._event(row)
        before, batter = pitches.before_pitch(row), int(pitches.batter[row])
        end = third_out(int(pitches.scores[pitches.half[row], row + 1]))
        others = int(pitches.scores[1 - pitches.half[row], row])
        skipped = self._skipped(row) - _opening_walks(pitches.before_pitch(row + 1), others)
        after = self._described_state(row, event)
        if skipped <= 0 or event >= Event.STEAL or after.outs == 3:
            if skipped > 0 and pitches.game_type[row] != EXHIBITION:
                raise MissingPlays
            return [InferredPlay(before, end, event, batter, True)]
        walks = [UNNAMED] * (skipped - 1)
        if after.outs + after.bases.bit_count() < 3 or any(after.runners[: len(walks)]):
            raise MissingPlays
        rest = _walk_or_run_first(after, end, walks, UNNAMED)
        return [InferredPlay(before, after, event, batter, True), *rest]

    def _game_end(self, row: int) -> list[InferredPlay]:
        """From the last pitch of a game to its result."""
        before, batter = self.pitches.before_pitch(row), int(self.pitches.batter[row])
        event = self._event(row)
        after = self._described_state(row, event)
        if after.outs == 3:
            after = third_out(max(after.score, int(self.last_score[row])))
        else:
            after = _scoring(after, int(self.last_score[row]) - after.score)
        end = self._finish(row, after, on_pitch=event >= Event.STEAL)
        if event >= Event.STEAL:
            return [InferredPlay(before, end, event, batter, True)] * (end.state != before.state)
        return [InferredPlay(before, after, event, batter, True), *_running(after, end, UNNAMED)]

    def _finish(self, row: int, now: InningState, on_pitch: bool) -> InningState:
        """A game that stops a run or an out short of its result had a last play on the bases."""
        pitches = self.pitches
        if not now.bases:
            return now
        short = (day := self.dates.item(row)) and day.year in SHORT_DOUBLEHEADER_SEASONS
        if pitches.inning[row] < (SHORT_INNINGS if short else USUAL_INNINGS):
            return now
        lead = now.score - pitches.scores[1 - pitches.half[row], row]
        if lead == 0 and pitches.half[row] and pitches.game_type[row] != EXHIBITION:
            balk = now.after({base: base + 1 for base in (1, 2, 3)})
            return balk if now.runners[2] and not on_pitch else _scoring(now, 1)
        return third_out(now.score) if lead <= 0 and now.outs == 2 else now

    def _walks(self, now: InningState, row: int, count: int) -> list[InferredPlay]:
        """The plays that lead to a row's state, given `count` intentional walks with no row."""
        target = self.pitches.before_pitch(row)
        arrived = set(target.runners) - {NOBODY, *now.runners}
        # With nobody on, a walk can do nothing but put a runner on first.
        plausible = now.bases or (target.runners[0] and target.outs == now.outs)
        if count and not (arrived and plausible):
            raise MissingPlays
        batters = [runner or UNNAMED for runner in reversed(target.runners[:count])]
        return _walk_or_run_first(now, target, batters, int(self.pitches.batter[row]))

    def _skipped(self, row: int) -> int:
        return int(self.pitches.at_bat[row + 1] - self.pitches.at_bat[row]) - 1

    def _text(self, row: int) -> str:
        return self.pitches.cells.text("des", row)

    def _event(self, row: int) -> int:
        event = int(self.pitches.event[row])
        return (
            descriptions.described_event(self._text(row)) if event == Event.RUNNING_PLAY else event
        )

    def _described_state(self, row: int, event: int) -> InningState:
        before, batter = self.pitches.before_pitch(row), int(self.pitches.batter[row])
        name = partial(self._name, row)
        return descriptions.state_after(before, batter, event, self._text(row), name)

    def _name(self, row: int, player: int) -> str:
        """A player's name in his latest plate appearance, since spellings change in a season."""
        start = max(row - _MOST_PITCHES_AGO, 0)
        found = (self._named[start : row + 1] == player).nonzero()[0]
        return descriptions.batter_named(self._text(start + int(found[-1]))) if len(found) else ""


def _opening_walks(first_pitch: InningState, score: int) -> int:
    """Before a half-inning's first pitch, any runner but the automatic one was walked."""
    return max(bool(first_pitch.runners[0]), first_pitch.batted - score - 1)


def _late_walk(
    now: InningState, target: InningState, event: int, batters: list[int]
) -> list[InferredPlay]:
    """A walk whose last ball has no row, after some pitches.

    A manager who changes his mind with a runner on first has usually just seen him move up:
    146 times against 36 in Retrosheet's 2018, 2019 and 2021-2023. The rows show both alike.
    """
    steps = []
    if event == Event.INTENTIONAL_WALK and now.runners[0]:
        moved = now.after({1: 2})
        if moved.score <= target.score:
            steps, now = _running(now, moved, batters[0]), moved
    walk, *rest = _walk_or_run_first(now, target, batters, batters[0])
    if walk.event == Event.RUNNING_PLAY:  # more happened on that pitch, and it is all one play
        steps = [walk._replace(before=steps[0].before if steps else now)]
        walk, *rest = rest
    return [*steps, walk._replace(event=event, described=True), *rest]


def _walk_or_run_first(
    now: InningState, target: InningState, batters: list[int], up: int
) -> list[InferredPlay]:
    """Intentional walks and any running play, which goes first if it opens the base for them."""
    steps = []
    for batter in batters:
        before, now = now, now.after({0: 1}, batter)
        steps.append(InferredPlay(before, now, Event.INTENTIONAL_WALK, batter))
    if batters and now.state != target.state and all(target.runners[: len(batters)]):
        ahead = target.runners[len(batters) :]
        opened = target._replace(runners=(NOBODY,) * (3 - len(ahead)) + ahead)
        if opened.bases and _leads_to(steps[0].before, opened):
            run = _running(steps[0].before, opened, batters[0])
            return [*run, *_walk_or_run_first(opened, target, batters, up)]
    return [*steps, *_running(now, target, up)]


def _running(before: InningState, after: InningState, batter: int) -> list[InferredPlay]:
    return [InferredPlay(before, after, Event.RUNNING_PLAY, batter)] * (before.state != after.state)


def _leads_to(now: InningState, later: InningState) -> bool:
    """Whether a running play, or none, could turn one state into the other."""
    ahead = all(
        runner not in later.runners[:base] for base, runner in enumerate(now.runners) if runner
    )
    kept = now.batted == later.batted
    return kept and ahead and now.outs <= later.outs and now.score <= later.score


def _scoring(now: InningState, runs: int) -> InningState:
    """The leading runners come home. A walk-off stops there, so the others stay."""
    bases = [base for base, runner in enumerate(now.runners, 1) if runner][::-1]
    return now.after(dict.fromkeys(bases[: max(runs, 0)], HOME_PLATE))
