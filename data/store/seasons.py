"""Which seasons there are, and what each says of the league as a whole."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from baseout.data.store.added import RETROSHEET, STATCAST, AddedSeason, season_files
from baseout.data.store.built import BORROWED_SEASONS
from baseout.data.store.bundle import bundled
from baseout.data.store.bundle import bundled_seasons as bundled_seasons
from baseout.data.store.caching import store_cache
from baseout.data.store.parts import by_season, part_of
from baseout.model.arrays import Floats, Ints
from baseout.model.checks import whole_number
from baseout.model.counts import Counts
from baseout.model.errors import BaseoutError, logger
from baseout.model.league import League
from baseout.model.table import Transitions

if TYPE_CHECKING:
    import pandas as pd


# The shortest bundled season has 898 games. A smaller sample leans on other seasons.
_SELF_SUFFICIENT_GAMES = 800
# Scoring moves by about 4% from one season to the next, which is the luck of this many games.
_BORROWED_GAMES = 150


class ContextPlays(NamedTuple):
    """Plays `observed` [side, phase, group] and `expected` [covariates, side, phase, group]."""

    observed: Floats
    expected: Floats


class Bunts(NamedTuple):
    """`counts` [by a pitcher, state, next state], and `steals_of_home` [caught or safe, state]."""

    counts: Ints
    steals_of_home: Ints


class Scoring(NamedTuple):
    """How many complete half-innings 1 to 8, and how many final scores, had each number of runs."""

    runs_in_innings: Ints
    runs_in_games: Ints


@store_cache()
def added_seasons() -> dict[int, AddedSeason]:
    """The added seasons that can be used. A bundled season is never replaced by one."""
    return {
        year: found
        for year, found in season_files().items()
        if isinstance(found, AddedSeason) and year not in bundled_seasons()
    }


@store_cache()
def seasons() -> tuple[int, ...]:
    """The seasons in the store, in order. There may be gaps, and some may not be whole."""
    return tuple(sorted((*bundled_seasons(), *added_seasons())))


def is_whole(year: int) -> bool:
    """Whether the store has all of a season, as opposed to some of its games or none."""
    added = added_seasons().get(year)
    return added.whole if added else year in bundled_seasons()


@store_cache()
def latest_season() -> int:
    """The latest whole season, which is the default wherever none is asked for."""
    latest = max(filter(is_whole, seasons()))
    for year, found in season_files().items():
        if year > latest and isinstance(found, str):
            logger.warning("%s", found)
    return latest


@store_cache()
def seasons_before(year: int) -> tuple[int, ...]:
    """The earlier seasons that may inform this one. No added season informs a bundled one."""
    known = bundled_seasons() if year in bundled_seasons() else seasons()
    return tuple(other for other in known if other < year)


@store_cache()
def lending_seasons(year: int) -> tuple[int, ...]:
    """The whole seasons, nearest last, that make up for what a season's own sample lacks.

    They are those just before it. An added season that has none takes the nearest bundled ones.
    """
    near = range(year - BORROWED_SEASONS, year)
    earlier = [other for other in seasons_before(year) if other in near and is_whole(other)]
    if earlier or year in bundled_seasons():
        return tuple(earlier)
    return tuple(sorted(bundled_seasons(), key=lambda other: -abs(other - year))[-len(near) :])


def sample_share(games: int) -> float:
    """How far a season of so many games can stand alone, from 0 to 1."""
    return min(games / _SELF_SUFFICIENT_GAMES, 1.0)


def season_share(year: int) -> float:
    """The `sample_share` of a season of the store."""
    return sample_share(added.games) if (added := added_seasons().get(year)) else 1.0


def borrowed_games(*years: int) -> int:
    """The games at the nearest lender's rates that go with some seasons' own, if those are few."""
    return max(round(_BORROWED_GAMES * (1 - sum(map(season_share, years)))), 0)


def season_span(first: int | None = None, last: int | None = None) -> range:
    """The seasons from `first` to `last`, checked. By default just `first`, or the latest."""
    first = latest_season() if first is None else first
    last = first if last is None else last
    span = range(
        whole_number("a season", first, 0, 9999), whole_number("a season", last, 0, 9999) + 1
    )
    known = seasons()
    if missing := [y for y in (first, last) if y not in known] or [
        y for y in span if y not in known
    ]:
        if isinstance(fault := season_files().get(missing[0]), str):
            raise BaseoutError(fault)
        raise BaseoutError(
            f"season {missing[0]} is not bundled or added: the seasons are {name_seasons(known)}, "
            f"and `baseout seasons add {missing[0]}` adds it"
        )
    if not span:
        raise BaseoutError(f"the seasons {first}-{last} run backwards")
    return span


@store_cache()
def nearest_season(year: int) -> int:
    """The whole season that stands for this one."""
    return min(filter(is_whole, seasons()), key=lambda known: abs(known - year))


def nearest_bundled(year: int) -> int:
    return min(bundled_seasons(), key=lambda known: abs(known - year))


def stored_season(year: int) -> int:
    """The season itself if the store has any of it, and otherwise the nearest."""
    return year if year in seasons() else nearest_season(year)


def last_season(league: League) -> int:
    """The season whose players, effects and hook go with a league."""
    return stored_season(league.seasons[1]) if league.seasons else latest_season()


def season_sources(years: Iterable[int]) -> str:
    """Where some seasons' plays are from: `Retrosheet`, or `Statcast; 190 games of 2026, ...`."""
    added = [added_seasons().get(year) for year in sorted(set(years))]
    sources = (name for own in added for name in (own.source if own else RETROSHEET).split(", "))
    partial = (
        f"{own.games:,} game{'s' * (own.games != 1)} of {own.season}, through {own.last_date}"
        for own in added
        if own and not own.whole
    )
    names = list(dict.fromkeys(sources))
    guessed = ["steals estimated"] * (STATCAST in names)
    return "; ".join([", ".join(names), *partial, *guessed])


def name_seasons(years: Iterable[int]) -> str:
    """`2024`, `2021-2024` or `2019, 2021-2022`."""
    chosen = set(years)
    firsts = sorted(year for year in chosen if year - 1 not in chosen)
    lasts = sorted(year for year in chosen if year + 1 not in chosen)
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


def counted_seasons(years: Iterable[int]) -> Counts:
    """The counted plays of some seasons, together."""
    years = list(years)
    keys, counts = _transition_counts(years)
    arrays = by_season("counts", years, "events", "sacrifices", "followed")
    events, sacrifices, followed = (array.sum(axis=0) for array in arrays)
    return Counts.of_keys(keys, counts.sum(axis=0), events, int(sacrifices), followed)


def season_transitions(years: Iterable[int]) -> tuple[Transitions, Ints]:
    """Transitions, and how often each happened: [season, transition]."""
    keys, counts = _transition_counts(list(years))
    return Transitions.from_keys(keys), counts


def _transition_counts(years: list[int]) -> tuple[Ints, Ints]:
    """An added season has keys of its own, and may have a play that no bundled one had."""
    keys = bundled("counts")["keys"]
    if not added_seasons().keys() & years:
        return keys, by_season("counts", years, "counts")[0]
    own_keys = [part_of("counts", year)["keys"] for year in years]
    keys = np.union1d(keys, np.concatenate(own_keys))
    counts = np.zeros((len(years), len(keys)), np.int32)
    for row, year, own in zip(counts, years, own_keys, strict=True):
        row[np.searchsorted(keys, own)] = by_season("counts", [year], "counts")[0][0]
    return keys, counts


def context_plays(years: Iterable[int]) -> ContextPlays:
    """Each array has a first axis for the season."""
    return ContextPlays(*by_season("context", years, *ContextPlays._fields))


def hook_slopes(year: int) -> Floats:
    """The slopes of the log odds that a starter is pulled: [moment, term]."""
    slopes: Floats = by_season("hooks", season_span(year), "slopes")[0][0]
    return slopes


def season_runs(year: int) -> int:
    """The runs scored in all of a season's games."""
    totals = part_of("totals", year)
    return int(totals["runs"][totals["season"] == year].sum())


def pooled_bunts(years: Iterable[int]) -> Bunts:
    return Bunts(*(array.sum(axis=0) for array in by_season("bunts", years, *Bunts._fields)))


def pooled_scoring(years: Iterable[int]) -> Scoring:
    return Scoring(*(array.sum(axis=0) for array in by_season("results", years, *Scoring._fields)))


def recent_situations() -> "pd.DataFrame":
    """The `plays` from each situation in each recent `season`, and the `home_wins` that ensued."""
    import pandas as pd

    return pd.DataFrame({k: v for k, v in bundled("results").items() if k not in Scoring._fields})


@store_cache()
def team_codes() -> frozenset[str]:
    """Retrosheet's code for every team of every bundled season."""
    return frozenset(bundled("totals")["team"].tolist())


def team_totals() -> "pd.DataFrame":
    """Each major-league team's totals in each season, bundled or added.

    Returns
    -------
    DataFrame
        A row for each team and season, with `season`, `team`, `name`, `games`, `wins`, `runs`, a
        count for each event, the `first_date` and `last_date` of its games, and the other columns
        that docs/formats.md describes.

    Examples
    --------
    >>> import baseout as bo
    >>> print(bo.team_totals().set_index(["season", "team"]).loc[(2001, "SEA"), "wins"])
    116
    """
    return totals_by_team(seasons())


def season_totals() -> "pd.DataFrame":
    """The major leagues' batting totals in each season, bundled or added.

    Returns
    -------
    DataFrame
        A row for each season, with the batting columns of `team_totals` summed, and `innings`.

    Examples
    --------
    >>> import baseout as bo
    >>> print(bo.season_totals().set_index("season").loc[2012, "home_run"])
    4934
    """
    return totals_by_season(seasons())


def totals_by_team(years: Iterable[int]) -> "pd.DataFrame":
    """`team_totals` for some seasons. A count that a season's source lacks is missing."""
    import pandas as pd

    chosen = sorted(years)
    added = [part_of("totals", year) for year in chosen if year in added_seasons()]
    teams = pd.concat(pd.DataFrame(dict(part)) for part in (bundled("totals"), *added))
    return teams[teams.season.isin(chosen)].sort_values("season", kind="stable", ignore_index=True)


def totals_by_season(years: Iterable[int]) -> "pd.DataFrame":
    teams = totals_by_team(years).select_dtypes("number")
    batting = teams.drop(columns=["wins", "runs_allowed", "earned_runs_allowed", "outs_pitched"])
    totals = batting.groupby("season", as_index=False).sum()
    unknown = batting.isna().groupby(batting["season"].to_numpy()).any()
    totals = totals.mask(unknown.reset_index(drop=True))
    return totals.assign(games=totals.games // 2, innings=totals.outs / 3)
