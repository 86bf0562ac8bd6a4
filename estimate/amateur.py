"""An amateur run environment, fitted to a stat sheet.

Amateur games turn on errors, steals and wild pitches, so a major-league table scores far too
little from the same batting line. Here only the kinds of advance that a batted ball can bring come
from a parent table. Its running plays are replaced, and the rest is scaled until the table, played
out, gives back the sheet's batting line and its rates of steals, times caught, pickoffs and double
plays. No sheet counts the wild pitches and loose throws that a team ran on, so one more number,
the *looseness* of the defence, scales both until the runs per out are the sheet's.

The table is played out under the sheet's own run cap, which has cut runs and outs off its innings.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from baseout.data.files import PathLike
from baseout.data.rules import load_rules
from baseout.data.sheets.sheet import Sheet
from baseout.estimate.reweight import play_frequencies, require_events, reweight, with_plays
from baseout.estimate.seasons import season
from baseout.exact.half_inning.lineup import HalfInning
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.errors import BaseoutError, logger
from baseout.model.events import Event, Tactic
from baseout.model.league import League
from baseout.model.players import COUNTED_IN, PA_RESULT_EVENTS, Line
from baseout.model.rules import Rules
from baseout.model.schedule import NO_LIMIT, schedule_of
from baseout.model.states import LIVE, OUTS, RUNNERS, RUNNING, outs_and_bases
from baseout.model.table import Table, Transitions

# The opening state and the run cap of each half-inning of a game, or of one that stands for all.
Innings = tuple[tuple[int, int], ...]
_PLAIN: Innings = ((0, NO_LIMIT),)

# Assumed: how readily a runner on first, second and third tries for an open base.
_STEAL_READINESS = (1.0, 0.4, 0.05)
# Wild pitches, passed balls and balks for each major-league plate appearance with a runner on.
_WILD_PITCHES = 0.025
# A looseness of x scales wild pitches by e^x, and each extra base on a batted ball by e^(x/4).
_EXTRA_BASE_SHARE = 0.25
_LOG_LIMIT = 10.0  # on every fitted scale; past it the table hardly changes
_TRACE = 1e-12  # of an outcome that the sheet never saw, so that another team's batters can have it
_NEVER_CAUGHT = 1e-9  # for each steal
_CLOSE_ENOUGH = 0.01
_COUNTED_EVENTS = {
    "steal": Event.STEAL,
    "caught_stealing": Event.CAUGHT_STEALING,
    "pickoff": Event.PICKOFF,
}
_NOUNS = {
    "steal": "steals",
    "caught_stealing": "runners caught stealing",
    "pickoff": "runners picked off",
    "double_play": "double plays",
    "runs_per_out": "runs",
}
# The numbers of the occupied bases, summed: how far the runners of each state have come.
_PROGRESS = np.array([sum(b + 1 for b in range(3) if s >> b & 1) for s in range(LIVE)] + [0] * 4)


@dataclass(frozen=True)
class RunningGame:
    """What a table plays out to. All but the first are per plate appearance."""

    runs_per_out: float
    reached_on_error: float
    steal: float
    caught_stealing: float
    pickoff: float
    double_play: float
    wild_pitch: float

    def __str__(self) -> str:
        return (
            f"{self.runs_per_out:.3f} runs per out; per 100 plate appearances, "
            f"{100 * self.reached_on_error:.1f} reach on an error, {100 * self.steal:.1f} steals, "
            f"{100 * self.caught_stealing:.1f} caught, {100 * self.pickoff:.1f} picked off, "
            f"{100 * self.double_play:.1f} double plays, "
            f"{100 * self.wild_pitch:.1f} wild pitches and the like"
        )


def running_game(league: League | Table) -> RunningGame:
    """The scoring and the running plays of a league, as its innings play out with no run cap.

    Parameters
    ----------
    league : League, Table or int
        A league, its table, or a year for its season.

    Returns
    -------
    RunningGame
        `runs_per_out`, and per plate appearance `reached_on_error`, `steal`, `caught_stealing`,
        `pickoff`, `double_play` and `wild_pitch`.

    Examples
    --------
    >>> import baseout as bo
    >>> round(bo.running_game(2024).runs_per_out, 2)
    0.16
    """
    return _running_game(league.table if isinstance(league, League) else league, _PLAIN)


def _played_out(table: Table, innings: Innings) -> tuple[Floats, float]:
    """The times that each play happens in an average half-inning, and the runs that count."""
    plays = table.transitions
    if innings == _PLAIN:
        per_inning = play_frequencies(table)
        return per_inning, float(per_inning @ plays.runs)
    half, per_state, runs = HalfInning(table.moves[None]), np.zeros(LIVE), 0.0
    for (opening, cap), times in Counter(innings).items():
        visits = half.visits(np.array([0]), np.array([[opening]])).capped(np.array([cap]))
        chances, share = visits.runs()[0, 0], times / len(innings)
        per_state += share * visits.plays.sum(axis=(0, 1, 2))
        runs += share * float(chances @ np.arange(len(chances)))
    return per_state[plays.state] * table.probability, runs


def _running_game(table: Table, innings: Innings) -> RunningGame:
    plays, (per_inning, runs) = table.transitions, _played_out(table, innings)
    per_batter = per_inning / per_inning[plays.kind != RUNNING].sum()
    events = np.bincount(plays.event, per_batter, len(Event)).tolist()
    return RunningGame(
        runs_per_out=runs / float(per_inning @ _outs_made(plays)),
        reached_on_error=events[Event.ERROR],
        double_play=float(per_batter[_double_plays(plays)].sum()),
        wild_pitch=events[Event.WILD_PITCH],
        **{stat: events[event] for stat, event in _COUNTED_EVENTS.items()},
    )


def amateur_league(
    sheet: Sheet,
    advancement: League | None = None,
    *,
    steals: bool = True,
    rules: Rules | PathLike | None = None,
) -> League:
    """An amateur run environment, with errors, steals and extra bases fitted to a stat sheet.

    docs/method-players.md has the method.

    Parameters
    ----------
    sheet : Sheet
        A team's or a league's batting, from `read_sheet`.
    advancement : League or int, optional
        The league whose plays the fit starts from. By default, the latest season.
    steals : bool, default True
        Whether runners may steal. If not, the fit is the same and the steals are then taken out,
        with the runs that they brought.
    rules : Rules, str or path, optional
        The rules that the sheet was played under, whose run cap has taken runs from it. By default,
        those of each game that the league is put in.

    Returns
    -------
    League
        A league with no rules of its own, so a game in it must name them.

    Examples
    --------
    >>> import baseout as bo
    >>> import pandas as pd
    >>> line = {"Name": "Owls", "AB": 900, "H": 300, "2B": 50, "3B": 12, "HR": 6, "BB": 160}
    >>> sheet = bo.read_sheet(pd.DataFrame([line | {"R": 270, "SB": 120, "CS": 10}]))
    >>> league = bo.amateur_league(sheet, 2024)
    >>> print(round(bo.run_expectancy(league)["expected_runs"][0], 1))
    1.3
    """
    parent = advancement or season()
    require_events(parent.table)
    if not _outs(sheet):
        raise BaseoutError(f"{sheet.source} has no outs, so an inning would never end")
    if rules is not None:
        return _fitted(sheet, parent, steals, _innings_of(load_rules(rules)))
    league = _fitted(sheet, parent, steals, _PLAIN)
    return replace(league, refit=_Refit(sheet, parent, steals, {_PLAIN: league}))


@dataclass(frozen=True, eq=False)
class _Refit:
    """Fits a sheet again under a game's rules, once for each kind of innings."""

    sheet: Sheet
    parent: League
    steals: bool
    fitted: dict[Innings, League]

    def __call__(self, rules: Rules) -> League:
        if (innings := _innings_of(rules)) not in self.fitted:
            self.fitted[innings] = _fitted(self.sheet, self.parent, self.steals, innings)
        return self.fitted[innings]


def _innings_of(rules: Rules) -> Innings:
    innings = tuple((int(state), int(cap)) for state, cap in schedule_of(rules).scheduled())
    return innings[:1] if len(set(innings)) == 1 else innings


def _fitted(sheet: Sheet, parent: League, steals: bool, innings: Innings) -> League:
    start, line, wanted = _with_running_plays(parent.table), sheet.line(), _wanted(sheet)
    scales = _fitted_scales(start, line, wanted, innings)
    if "caught_stealing" in sheet.has:  # never being caught is a record, unlike a missing column
        scales["caught_stealing"] = max(scales["caught_stealing"], _NEVER_CAUGHT * scales["steal"])
    table = _scaled(start, line, scales)
    _report(sheet, wanted, _running_game(table, innings), innings)
    source = f"{Path(sheet.source).name}, with its own running game"
    if not steals:
        table = _scaled(start, line, scales | {"steal": 0.0, "caught_stealing": 0.0})
        source += " but no steals"
        logger.info("Without steals: %s.", _running_game(table, innings))
    plays, per_inning = table.transitions, _played_out(table, innings)[0]
    return League(
        table,
        source,
        shrinkage=parent.shrinkage,
        seasons=parent.seasons,
        totals=sheet.totals(),
        sample=plays.state_sums(per_inning) * _outs(sheet) / (per_inning @ _outs_made(plays)),
        rules=None,
        amateur=True,
        steals=steals,
    )


def _outs_made(plays: Transitions) -> Ints:
    return np.asarray(OUTS[plays.after] - OUTS[plays.state], np.intp)


def _outs(sheet: Sheet) -> float:
    count = sheet.pooled
    at_the_plate = count["ab"] - count["h"] - count["reached_on_error"]
    others = ("sac_fly", "sac_bunt", "caught_stealing", "pickoff", "double_play")
    return at_the_plate + sum(count[stat] for stat in others)


def _wanted(sheet: Sheet) -> dict[str, float]:
    """The fields of `RunningGame` that the sheet fixes. An unlisted running play counts as 0."""
    counted = [*_COUNTED_EVENTS, *sheet.has & {"double_play"}]
    wanted = {stat: sheet.pooled[stat] / sheet.line().pa for stat in counted}
    if sheet.pooled["runs"]:
        wanted["runs_per_out"] = sheet.pooled["runs"] / _outs(sheet)
    return wanted


def _fitted_scales(
    start: Table, line: Line, wanted: dict[str, float], innings: Innings
) -> dict[str, float]:
    """A scale for each wanted rate. The scale for runs per out is exp(looseness)."""
    from scipy.optimize import least_squares

    free = [stat for stat, rate in wanted.items() if rate > 0]

    def scales(logs: Floats) -> dict[str, float]:
        return dict.fromkeys(wanted, 0.0) | dict(zip(free, np.exp(logs).tolist(), strict=True))

    def misses(logs: Floats) -> Floats:
        played = asdict(_running_game(_scaled(start, line, scales(logs)), innings))
        return np.log([max(played[stat], _TRACE) / wanted[stat] for stat in free])

    logs = np.log([wanted[stat] if stat in _COUNTED_EVENTS else 1.0 for stat in free])
    if free:
        guess = logs.clip(-_LOG_LIMIT, _LOG_LIMIT)
        logs = least_squares(misses, guess, bounds=(-_LOG_LIMIT, _LOG_LIMIT), max_nfev=50).x
    return scales(logs)


def _scaled(start: Table, line: Line, scales: dict[str, float]) -> Table:
    """The table with these scales on its plays, reweighted to the batting line."""
    plays = start.transitions
    looseness = scales.get("runs_per_out", 1.0)
    by_event = np.ones(len(Event))
    by_event[list(_COUNTED_EVENTS.values())] = [scales[stat] for stat in _COUNTED_EVENTS]
    by_event[Event.WILD_PITCH] = looseness
    turned = np.where(_double_plays(plays), max(scales.get("double_play", 1.0), _TRACE), 1.0)
    advanced = looseness ** (_EXTRA_BASE_SHARE * (_PROGRESS[plays.after] + 4 * plays.runs))
    # Double plays trade only with the same event, and extra bases only with the same outs too.
    same_event = plays.state * len(Event) + plays.event
    weights = _rescaled_within(start.probability, turned, same_event)
    weights = _rescaled_within(weights, advanced, same_event * 4 + OUTS[plays.after])
    return _with_line(Table.proportional(plays, weights * by_event[plays.event]), line)


def _rescaled_within(weights: Floats, factors: Floats, cell: Ints) -> Floats:
    """The weights times the factors, with the total of each cell kept."""
    scaled = weights * factors
    return scaled * np.bincount(cell, weights)[cell] / np.bincount(cell, scaled)[cell]


def _with_line(table: Table, line: Line) -> Table:
    """An outcome that the line does not record apart keeps its share of the one that holds it."""
    groups = {name: [*PA_RESULT_EVENTS[name]] for name in PA_RESULT_EVENTS}
    for name, holder in COUNTED_IN.items():
        if getattr(line, name) is None:
            groups[holder] += groups.pop(name)
    counts = np.array([getattr(line, name) for name in groups])
    return reweight(table, list(groups.values()), counts + _TRACE * line.pa)


def _with_running_plays(parent: Table) -> Table:
    """The parent's batter plays, with its running plays replaced by `_running_plays`."""
    plays = parent.transitions
    kept = (plays.tactic != Tactic.STEAL) & (plays.event != Event.INTENTIONAL_WALK)
    batted = parent.scaled(kept & (plays.kind != RUNNING))
    added = [(state, *play) for state in range(LIVE) for play in _running_plays(state)]
    return with_plays(plays, _alike_in_every_state(batted), zip(*added, strict=True))


def _alike_in_every_state(batted: Table) -> Floats:
    """The chances of the batter plays, with each outcome as likely as with the bases empty.

    Major leaguers pitch around a batter when first base is open. At an amateur's rate of walks,
    that would make a runner on third worth more than a run.
    """
    plays, chances = batted.transitions, batted.probability.copy()
    for events in PA_RESULT_EVENTS.values():
        own = np.isin(plays.event, events) & (chances > 0)
        share = plays.state_sums(chances * own)
        chances[own] *= share[0] / share[plays.state[own]]
    return chances


def _running_plays(state: int) -> Iterator[tuple[Event, Tactic, int, int, float]]:
    """Each (event, tactic, next state, runs, weight). One runner steals at a time."""
    _, bases = outs_and_bases(state)
    for base, readiness in enumerate(_STEAL_READINESS):
        runner = 1 << base
        if not bases & runner:
            continue
        without = state - runner
        out = without + 8 if state < 16 else LIVE + int(RUNNERS[without])
        yield Event.PICKOFF, Tactic.NONE, out, 0, 1.0
        if not bases & runner * 2:
            yield Event.STEAL, Tactic.STEAL, without + runner * 2 % 8, runner // 4, readiness
            yield Event.CAUGHT_STEALING, Tactic.STEAL, out, 0, readiness
    if bases:
        moved_up = state - bases + bases * 2 % 8
        yield Event.WILD_PITCH, Tactic.NONE, moved_up, bases // 4, _WILD_PITCHES


def _double_plays(plays: Transitions) -> Bools:
    in_play = np.isin(plays.event, PA_RESULT_EVENTS["outs"])
    return np.asarray(in_play & (_outs_made(plays) > 1))


def _report(sheet: Sheet, wanted: dict[str, float], fitted: RunningGame, innings: Innings) -> None:
    cap = min(cap for _, cap in innings)
    played_under = f", as played with a cap of {cap} runs an inning" * (cap < NO_LIMIT)
    logger.info("Fitted to %s%s: %s.", sheet.source, played_under, fitted)
    for stat, rate in wanted.items():
        chances = _outs(sheet) if stat == "runs_per_out" else sheet.line().pa
        real, modelled = rate * chances, getattr(fitted, stat) * chances
        # Less than one play is no miss, since a sheet counts whole ones.
        if abs(modelled - real) > max(_CLOSE_ENOUGH * real, 1.0):
            told = f"{real:,.0f} {_NOUNS[stat]}, but the model would have {modelled:,.0f}"
            logger.warning("%s cannot be matched: it has %s.", sheet.source, told)
    lacking = {
        "runs": "R, so runners take extra bases only as often as major leaguers",
        "reached_on_error": "ROE, so batters reach on errors only as often as major leaguers",
        "steal": "SB, so no steals are modelled",
        "caught_stealing": "CS, so no runner is ever caught stealing",
    }
    for stat, effect in lacking.items():
        if stat not in sheet.has or (stat == "runs" and not sheet.pooled[stat]):
            logger.warning("%s records no %s.", sheet.source, effect)
