"""When to pull a starter: what replacing him gains, by inning, workload and lead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from baseout.exact.half_inning.lineup import HalfInning
from baseout.matchup.game import Game
from baseout.model.errors import BaseoutError, SituationError
from baseout.model.game_spec import Phase
from baseout.model.game_states import SIDE_NAMES
from baseout.model.hook import DURING, ENDED
from baseout.model.players import Pitcher
from baseout.model.progress import with_progress
from baseout.model.situation import Situation
from baseout.model.staff import BULLPEN
from baseout.model.states import ACCOUNTED, HALVES
from baseout.strategy.decisions.decision import within_error
from baseout.strategy.substitutions.changes import NO_CHANGE, Change, Position
from baseout.strategy.substitutions.pricing import PricedChanges
from baseout.strategy.substitutions.substitute import (
    AMONG_AMATEURS,
    position_of,
    priced_candidates,
    relievers_of,
)

_LEGEND = (
    "Points of win probability gained by going to the bullpen; below 0, leave him in.\n"
    "{}\n"
    "Left in, he faces the next batter and is then pulled as usual, so late gains are small.\n"
    "? is a toss-up. Columns are his team's lead. The next games and pitch counts are left out."
)
_COVER = "An early exit is covered by the weakest relievers, and a usual one by the best."
_AMATEUR_COVER = "The best reliever pitches that inning. Usually pulled is in the major leagues."
_ASSUMED = "a reliever who comes in is not available later"
_LEADS = range(-4, 5)
# The runners that an easy, a usual and a hard start put on, against the usual number.
_WORKLOADS = (5 / 13, 1, 20 / 13)
_RARE = 0.02  # a start that few would be left to make has no row
_FIXED = ("half", "outs", "bases", "count")


class _Pace(NamedTuple):
    """The outs, the runners and the runs of a starter's usual inning."""

    outs: float
    runners: float
    runs: float


_MAJOR_LEAGUE_PACE = _Pace(3, 1.3, 0.455)


def pull_chart(
    game: Game, situation: Situation | None = None, *, available: Sequence[str | int] | None = None
) -> pd.DataFrame:
    """When to pull a starter: what it gains in each inning, at three workloads and nine leads.

    From the last inning that he usually pitches, a cell is the best reliever of `substitute`.
    Before it, the weakest relievers cover the innings through that one, two innings each. The
    closer is kept for the last two innings of a close game.

    Parameters
    ----------
    game : Game
        A game in which the side in the field is a team with a starter and relievers.
    situation : Situation, optional
        Only its `half`, `outs`, `bases` and `count`. By default the home starter, as an inning
        begins. The bottom half is the visiting starter's.
    available : list of str, optional
        Who may come in. By default the team's available relievers.

    Returns
    -------
    DataFrame
        `inning, faced, time_through, allowed, lead` (his team's), then the `reliever`, his
        `gain` over keeping the starter, `gain_se` and `toss_up`, and `usually_pulled`, the chance
        that a real manager would pull him. In long relief the reliever is `followed_by` others,
        `through` a later inning. The columns after those complete the row's `Situation`.

    Examples
    --------
    >>> import baseout as bo
    >>> tigers = bo.team("DET", 2024).with_starter("Skubal")
    >>> chart = bo.pull_chart(bo.Game(home=tigers), available=["Vest"])
    >>> bool((chart.query("inning == 3").gain < 0).all())
    True
    """
    spot = situation or Situation()
    if spot != Situation(**{name: getattr(spot, name) for name in _FIXED}):
        raise BaseoutError(
            "the chart covers every inning, workload and lead, so of the situation it takes only "
            "the half, the outs, the bases and the count"
        )
    side = HALVES.index(spot.half)
    team, hook = game.teams[1 - side], game.sides[side].staff.hook
    if not (team and team.starter and hook):
        raise BaseoutError(
            f"the chart is for the {SIDE_NAMES[1 - side]} starter, who pitches the {spot.half} "
            "half: give that side a team with pitchers, or choose the other half"
        )
    pitchers, rows = relievers_of(position_of(game, spot), available), []
    usual_last = int(game.sides[side].staff.usual_starter(game.schedule.innings)[0].sum())
    innings = range(2, min(hook.innings, game.schedule.innings) + 1)
    for inning in with_progress(innings, len(innings), "innings"):
        pace = _pace_before(game, side, inning) if team.amateur else _MAJOR_LEAGUE_PACE
        cells = list(_cells(game, replace(spot, inning=inning), pace))
        if not cells:
            continue
        # The tables must have the other starter in them if he is still pitching in any cell.
        widest = max(
            (position for _, position in cells), key=lambda p: p.game_state.starter_in.sum()
        )
        through, followers = inning, ""
        if inning < usual_last and not team.shares_every_inning:
            cover = widest.long_relief(widest.with_closer_kept(pitchers) or pitchers, usual_last)
            assert cover.long_men and cover.staff
            through = cover.staff.starter_innings
            followers = ", ".join(pitcher.name for pitcher in cover.long_men.pitchers[1:])
            changes = [widest.unchanged(), cover]
        else:
            changes = [widest.unchanged(), *widest.relievers(pitchers, least_batters=3)]
        offered = [_offered(position, changes, pitchers) for _, position in cells]
        priced = PricedChanges(widest, changes).prices_at_each(offered)
        for (row, position), here, prices in zip(cells, offered, priced, strict=True):
            ranking = priced_candidates(position, here, prices, "fielding")
            best = next(each for each in ranking if each.kind != NO_CHANGE)
            found = {"reliever": best.name, "gain": best.gain, "gain_se": best.gain_se}
            found |= {"followed_by": followers, "through": through}
            rows.append(row | found | {"toss_up": within_error(best.gain, best.gain_se)})
    if not rows:
        raise BaseoutError(f"{team.starter.name} seldom pitches past the first inning")
    frame = pd.DataFrame(rows)
    first = ["inning", "faced", "time_through", "allowed", "lead", "reliever", "gain", "gain_se"]
    first += ["toss_up", "usually_pulled", "followed_by", "through"]
    assumed = AMONG_AMATEURS if team.shares_every_inning else _ASSUMED
    frame = game.about.assuming(assumed).noted_on(frame[[*dict.fromkeys([*first, *frame])]])
    who = f"a starter of {team.name}" if team.starter.pooled else team.starter.name
    frame.attrs["title"] = f"When to pull {who}: {spot.outs} out, bases {spot.bases or '___'}"
    frame.attrs["legend"] = _LEGEND.format(_AMATEUR_COVER if team.shares_every_inning else _COVER)
    if game.rules.last_inning:
        frame.attrs["title"] += " (a tie counts half)"
    return frame


def chart_grids(chart: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The gains in points, and the same as labels: a row for each workload, a column a lead."""
    points = 100 * chart["gain"]
    labels = points.map("{:+.1f}".format) + chart["toss_up"].map({True: "?", False: " "})
    cells = chart.assign(points=points, labels=labels)
    cells = cells.set_index(["inning", "faced", "time_through", "lead"])
    return cells["points"].unstack(), cells["labels"].unstack(fill_value="")


def usually_pulled(chart: pd.DataFrame) -> "pd.Series[float]":
    """How often managers pull a starter, for each row of the grids."""
    return chart.groupby(["inning", "faced", "time_through"])["usually_pulled"].median()


def who_comes_in(chart: pd.DataFrame) -> list[str]:
    """A line for each inning. Where the best reliever depends on the cell, it names each."""
    lines = []
    for inning, cells in chart.groupby("inning"):
        who, first = " or ".join(cells["reliever"].value_counts().index), cells.iloc[0]
        then = f", then {first.followed_by}" if first.followed_by else ""
        through = f", through inning {first.through}" if first.through != inning else ""
        lines.append(f"Inning {inning}: {who}{then}{through}")
    return lines


def _offered(
    position: Position, changes: Sequence[Change], pitchers: Sequence[Pitcher]
) -> list[Change]:
    """Those of an inning's changes that may be made in one cell, with its game state."""
    free = position.with_closer_kept(pitchers) or pitchers
    return [
        replace(change, game_state=position.after(change))
        for change in changes
        if change.player is None or change.long_men or change.player in free
    ]


def _pace_before(game: Game, side: int, inning: int) -> _Pace:
    """That of a side's average batter. A run cap ends some innings short of three outs."""
    half = HalfInning(game.sides[side].averaged.tables[Phase.MIDDLE, BULLPEN].moves)
    caps = np.array(_caps_before(game, side, inning))
    leadoff = np.zeros(len(caps), np.intp)
    visits = half.visits(leadoff, leadoff[:, None]).capped(caps)
    chances = visits.runs().mean(axis=(0, 1))
    runs = float(chances @ np.arange(len(chances)))
    runners = runs + float(visits.left_on_base().mean())
    return _Pace(float(visits.expected_batters().mean()) - runners, runners, runs)


def _caps_before(game: Game, side: int, inning: int) -> list[int]:
    return [game.schedule[earlier, side].cap for earlier in range(1, inning)]


def _workloads(game: Game, side: int, inning: int, pace: _Pace) -> dict[int, tuple[int, int]]:
    """By the batters faced before an inning, how many of them reached and how many scored."""
    done, caps, workloads = inning - 1, np.cumsum(_caps_before(game, side, inning)), {}
    for reached in (round(load * pace.runners * done) for load in _WORKLOADS):
        scored = min(round(reached * pace.runs / pace.runners), int(caps[-1])) if reached else 0
        # Only an inning that reached its cap can have had fewer than three outs.
        outs = max(round(pace.outs * done), 3 * int((caps > scored).sum()))
        workloads[outs + reached] = reached, scored
    return dict(sorted(workloads.items()))


def _cells(game: Game, spot: Situation, pace: _Pace) -> Iterator[tuple[dict[str, Any], Position]]:
    """An inning's possible cells: the start of each one's row, and its position."""
    side, done = HALVES.index(spot.half), spot.inning - 1
    staff, slots = game.sides[side].staff, game.sides[side].slots
    batting, fielding = SIDE_NAMES[side], SIDE_NAMES[1 - side]
    state = int(game.at(replace(spot, inning=1))[1].state[0])
    assert staff.hook is not None
    rules = game.schedule[spot.inning, side]
    for finished, (reached, usual) in _workloads(game, side, spot.inning, pace).items():
        faced = finished + int(ACCOUNTED[state])
        for lead in _LEADS:
            allowed = max(usual, -lead)
            if allowed > rules.most_before or allowed + lead > rules.most_before + side * rules.cap:
                continue
            if allowed > reached or not staff.may_stay(spot.inning, faced, allowed):
                continue
            if staff.hook.chance_lasted(spot.inning, spot.outs, faced - 1, allowed) < _RARE:
                continue
            turns = round((pace.outs + pace.runners) * (done + side))
            fields: dict[str, Any] = {
                f"{batting}_score": allowed,
                f"{fielding}_score": allowed + lead,
                f"{batting}_up": faced % slots + 1,
                f"{fielding}_up": turns % game.sides[1 - side].slots + 1,
                f"{fielding}_starter_faced": faced,
                f"{fielding}_starter_allowed": allowed,
            }
            try:
                position = position_of(game, replace(spot, **fields))
            except SituationError:  # the game is over at that lead
                continue
            moment = (DURING, done) if state else (ENDED, done - 1)
            row = {"inning": spot.inning, "faced": faced, "time_through": faced // slots + 1}
            row |= {"allowed": allowed, "lead": lead}
            pulled = {"usually_pulled": float(staff.hook.pull[(*moment, faced, allowed)])}
            yield row | pulled | {n: getattr(spot, n) for n in _FIXED} | fields, position
