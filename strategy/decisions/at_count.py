"""Options in the middle of a plate appearance, each as the ways in which it can then end.

- Swinging away plays the count out with no tactic.
- A runner goes with the next pitch. There is a throw only if it is a ball or a strike, and not if
  it is ball four that forces him, or the third out. The count then stands one pitch further on.
  On 3-2 a forced runner is sent whatever his jump, and is safe less often.
- A bunter takes the balls and offers at the rest, until he lays one down or walks. He gives up the
  bunt at two strikes, unless he began with two: then a foul or a miss is a strikeout.
- An intentional walk is the same at any count. What changes is the worth of pitching instead.

Only 3-2 has a success rate of its own. Steals of second were also safe less often on 2-1 and 3-1 in
2012-2019, at 69% and 63%, but not in 2023-2025, at 82% and 84%.
"""

from dataclasses import dataclass, replace

import numpy as np

from baseout.model.arrays import Floats
from baseout.model.count import (
    BALL_CALLS,
    COUNTS,
    ENDED,
    FULL,
    NEXT_COUNT,
    STRIKE_CALLS,
    STRIKES,
    Call,
)
from baseout.model.events import Event
from baseout.model.options import (
    BUNTS,
    STEAL_HOME,
    STEAL_THIRD,
    STEALS,
    SWING_AWAY,
    MoveDistribution,
    Option,
)
from baseout.model.pitch_chain import PitchChain
from baseout.model.play_types import PlayType, plain_results
from baseout.model.states import BATTED, LIVE, MOVE_RUNS, OUTS, RUNNING
from baseout.strategy.decisions.steals import SENT_ODDS

# Of the pitches that batters offered to bunt in 2008-2025: 46%, and with two strikes 42%.
FAIR_BUNTS = 0.45
USUAL_RATE = 0.75  # of fair bunts. With no rate known, it only splits the failures by kind.
NO_RISK = "with two out and a full count, forced runners go with the pitch at no risk"
UNPRICED = "staying out of the double play by running on 3-2 is not priced"
_FIRST, _LOADED = 1, 7


@dataclass(frozen=True, eq=False)
class AtCount:
    """A plate appearance with no tactics in its `chain`, under a cap that allows `runs_to_cap`."""

    chain: PitchChain
    state: int
    count: int
    runs_to_cap: int

    def option(self, option: Option, own_rate: float | None) -> Option:
        """An option at this count. `own_rate` is the model's, where the user has given another."""
        if option.name == SWING_AWAY:
            return replace(option, success=MoveDistribution(self._ends(self.state, self.count)))
        if option.failure is None:
            return option
        outcomes, ways = (option.success, option.failure), list[Floats]()
        if option.name in STEALS:
            (success, failure), tried = self._steal(option.name, outcomes)
            rate = option.full_count_rate if is_sent(option, self.count) else option.success_rate
        else:
            own_rate = own_rate if option.rate_given else option.success_rate
            (success, failure, *ways), tried, works = self._bunt(outcomes + option.ways, own_rate)
            unchanged = option.rate_given or option.success_rate is None
            rate = option.success_rate if unchanged else works
        free = is_free(option, self.state, self.count)
        notes = [NO_RISK] if free else [option.assumed, count_assumption(option, self.count)]
        notes += [UNPRICED] * avoids_double_play(option, self.state, self.count)
        return replace(
            option,
            success=MoveDistribution(success),
            failure=MoveDistribution(failure),
            success_rate=rate,
            tried=tried,
            ways=tuple(map(MoveDistribution, ways)),
            assumed="; ".join(filter(None, notes)),
        )

    def _ends(self, state: int, count: int) -> Floats:
        """The ends from a state that a steal led to, which may have brought in a run."""
        runs_to_cap = self.runs_to_cap - int(MOVE_RUNS[RUNNING, self.state, state])
        if state >= LIVE or runs_to_cap <= 0:
            return MoveDistribution.certain(RUNNING, state).moves
        return np.asarray(self.chain.ends(runs_to_cap)[state, count])

    def _steal(
        self, name: str, outcomes: tuple[MoveDistribution, ...]
    ) -> tuple[list[Floats], float]:
        """The ends after each outcome of the throw, and the chance that there is one."""
        state, chances = self.state, self.chain.chances[self.state, self.count]
        runners = [state, *(int(outcome.state[0]) for outcome in outcomes)]
        throws = [
            (chances[call, PlayType.NO_PLAY], [self._ends(s, later) for s in runners])
            for call in (*BALL_CALLS, *STRIKE_CALLS)
            if (later := NEXT_COUNT[self.count, call]) != ENDED
        ]
        for play_type, event, matters in (
            (PlayType.STRIKEOUT, Event.STRIKEOUT, OUTS[state] < 2),
            (PlayType.WALK, Event.WALK, not _is_forced(name, state)),
        ):
            if matters:
                plain = self.chain.moves[state, play_type, BATTED, plain_results()[event, state]]
                throws.append(
                    (chances[:, play_type].sum() * plain, [_plain(event, s) for s in runners])
                )
        swing = self._ends(state, self.count)
        ends = [
            sum((chance * (after[k] - after[0]) for chance, after in throws), swing).clip(min=0)
            for k in range(1, len(runners))
        ]
        return ends, float(sum(chance for chance, _ in throws))

    def _bunt(
        self, outcomes: tuple[MoveDistribution, ...], rate: float | None
    ) -> tuple[list[Floats], float, float]:
        """The ends after each outcome, the chance of any, and the share of successes.

        The outcomes are success, failure and then any ways to succeed.
        """
        pitches = self.chain.chances[self.state, :, : Call.NO_PITCH].sum(axis=2)
        ball = pitches[:, BALL_CALLS].sum(axis=1) / pitches.sum(axis=1).clip(min=1e-300)
        met, fair, struck_out = np.eye(len(COUNTS))[self.count], 0.0, 0.0
        neither = np.zeros_like(outcomes[0].moves)
        for count in range(self.count, len(COUNTS)):
            if STRIKES[count] == STRIKES.max() > STRIKES[self.count]:
                neither += met[count] * self._ends(self.state, count)
                continue
            taken, offered = met[count] * ball[count], met[count] * (1 - ball[count])
            fair += offered * FAIR_BUNTS
            if (later := NEXT_COUNT[count, Call.CALLED_BALL]) == ENDED:
                neither += taken * _plain(Event.WALK, self.state)
            else:
                met[later] += taken
            if (later := NEXT_COUNT[count, Call.OTHER_STRIKE]) == ENDED:
                struck_out += offered * (1 - FAIR_BUNTS)
            else:
                met[later] += offered * (1 - FAIR_BUNTS)
        tried, rate = fair + struck_out, USUAL_RATE if rate is None else rate
        success, failure, *ways = (outcome.moves for outcome in outcomes)
        if struck_out:
            share = struck_out / (struck_out + fair * (1 - rate))
            failure = share * _plain(Event.STRIKEOUT, self.state) + (1 - share) * failure
        works = rate * (fair / tried) if tried else rate
        return (
            [neither + tried * end for end in (success, failure, *ways)],
            float(tried),
            float(works),
        )


def is_free(option: Option, state: int, count: int) -> bool:
    """Whether a steal can draw no throw, as ball four forces it and strike three ends the half."""
    last_pitch = option.name in STEALS and count == FULL and OUTS[state] == 2
    return bool(last_pitch and _is_forced(option.name, state))


def _is_forced(name: str, state: int) -> bool:
    """Whether ball four gives the runner the base that he is stealing."""
    behind = _LOADED if name == STEAL_HOME else _FIRST
    return state & behind == behind


def avoids_double_play(option: Option, state: int, count: int) -> bool:
    """Whether a runner would be sent on 3-2 partly to keep a ground ball from getting two."""
    from_first = option.name in STEALS and option.name not in (STEAL_THIRD, STEAL_HOME)
    return bool(from_first and count == FULL and OUTS[state] < 2)


def is_sent(option: Option, count: int) -> bool:
    """Whether the runner is sent on a full count, and so has a lower rate than his usual one."""
    return count == FULL and option.full_count_rate is not None


def count_assumption(option: Option, count: int) -> str:
    """How an option is played from a count, in words."""
    if option.name in STEALS:
        goes = "a runner goes with the next pitch, and his rate is that of beating a throw"
        if is_sent(option, count):
            odds = f"{SENT_ODDS} of his odds against a throw"
            goes = f"on 3-2 a runner goes whatever his jump, at {odds}"
        return goes
    if option.name not in BUNTS:
        return ""
    offers = f"a bunter lays down {FAIR_BUNTS:.0%} of the strikes"
    if STRIKES[count] == STRIKES.max():
        return f"{offers}, and the rest are strikeouts that count against his rate"
    return f"{offers}, and swings away once he has two"


def _plain(event: Event, state: int) -> Floats:
    """A walk or a strikeout on which only forced runners move. A walk may follow a third out."""
    after = plain_results()[event, state] if state < LIVE else state + 1
    return MoveDistribution.certain(BATTED, int(after)).moves
