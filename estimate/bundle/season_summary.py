"""One season's event files, summarised as lines, rosters and effects."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from baseout.data.retrosheet.season import Season
from baseout.data.store.packing import PlayerRecords
from baseout.data.store.players import BATTING_KINDS, AuxiliaryStat, Kind
from baseout.estimate.bundle.auxiliary_stats import fielding_stats, own_stats
from baseout.estimate.bundle.effects import FittedFactors, fit_factors, plate_appearances
from baseout.estimate.bundle.habits import fielded_positions, habit_tallies
from baseout.estimate.bundle.hooks import stamina_of, starts_of
from baseout.estimate.bundle.rosters import rosters_of
from baseout.exact.groups import sums_by
from baseout.model.arrays import Bools, Floats
from baseout.model.players import BATS, PA_RESULTS, THROWS
from baseout.model.staff import BULLPEN


class SeasonSummary:
    """A season's records, and the parts of its `FittedFactors` that are pooled over seasons.

    `opponents` [line, outcome] is the factor that a line's opponents put on its odds, and `visits`
    [line, park] is the share of its plate appearances in each park.
    """

    def __init__(self, season: Season) -> None:
        appearances = plate_appearances(season)
        fitted = fit_factors(appearances)
        self.parks, self.platoon, self.stage = fitted.parks, fitted.platoon, fitted.stage
        by_kind = (_lines(appearances, fitted, *owner) for owner in _owners(appearances))
        frames, *sums = zip(*by_kind, strict=True)
        lines = _with_records(pd.concat(frames, ignore_index=True), season)
        counts, opponents, visits = map(np.concatenate, sums)
        pa = counts.sum(axis=1, keepdims=True)
        self.opponents, self.visits = opponents / pa, visits / pa
        auxiliary, people = _auxiliary_stats(season, appearances, lines), _people(season, lines)
        rosters = list(rosters_of(season, appearances, lines))
        bats = lines.kind.isin([Kind.BATTER, Kind.PITCHER_BATTING]).to_numpy()
        lines["positions"] = fielded_positions(season, lines.id) * (lines.kind == Kind.BATTER)
        tallies = habit_tallies(season.plays, lines.id) * bats[:, None, None]
        self.records = PlayerRecords(lines, counts, auxiliary, people, rosters, tallies)


def _owners(appearances: pd.DataFrame) -> Iterator[tuple[Kind, str, Bools]]:
    """For each kind of line, the column that says whose it is, and the rows that count.

    A batter is a pitcher if most of his plate appearances came in games that he pitched.
    """
    batters = pd.MultiIndex.from_frame(appearances[["game", "batter"]])
    pitched = pd.Series(batters.isin(pd.MultiIndex.from_frame(appearances[["game", "pitcher"]])))
    pitcher = pitched.groupby(appearances.batter, observed=True).transform("mean").to_numpy() > 0.5
    relief = (appearances.stage == BULLPEN).to_numpy()
    owners = (
        (Kind.BATTER, "batter", ~pitcher),
        (Kind.PITCHER_BATTING, "batter", pitcher),
        (Kind.PITCHER, "pitcher", np.ones_like(relief)),
        (Kind.OFFENSE, "batting", ~pitcher),
        (Kind.ROTATION, "fielding", ~relief),
        (Kind.BULLPEN, "fielding", relief),
    )
    return (owner for owner in owners if owner[-1].any())


def _lines(
    appearances: pd.DataFrame, fitted: FittedFactors, kind: Kind, owner: str, rows: Bools
) -> tuple[pd.DataFrame, Floats, Floats, Floats]:
    """The lines of one kind, and the sums behind their `counts`, `opponents` and `visits`."""
    own, batting = appearances[rows], kind in BATTING_KINDS
    line, ids = pd.factorize(own[owner].astype(str))
    add, parks = sums_by(line), fitted.parks.index
    teams = pd.crosstab(line, own["batting" if batting else "fielding"].to_numpy())
    columns = {
        "kind": kind,
        "id": ids,
        "team": teams.idxmax(axis=1).to_numpy(),
        "sacrifices": add(own.sacrifice.to_numpy(float)),
        "started": add(np.asarray((own.stage != BULLPEN) & (not batting), float)),
    }
    return (
        pd.DataFrame(columns),
        add(np.eye(len(PA_RESULTS))[own.outcome]),
        add((fitted.met_by_batter if batting else fitted.met_by_pitcher)[rows]),
        add(np.eye(len(parks))[parks.get_indexer(pd.Index(own.park))]),
    )


def _with_records(lines: pd.DataFrame, season: Season) -> pd.DataFrame:
    """The lines with batters' steals, and pitchers' starts and stamina."""
    plays, starts = season.plays, starts_of(season.plays)

    def times(column: str) -> Any:
        from_base = [plays[column].cat.codes & (1 << base) > 0 for base in range(3)]
        runners = [plays[f"runner_{base}"][rows] for base, rows in enumerate(from_base, 1)]
        return pd.concat(runners).astype(str).value_counts()

    def of(values: "pd.Series[Any]", *kinds: Kind) -> "pd.Series[float]":
        return lines.id.map(values).where(lines.kind.isin(kinds)).fillna(0.0)

    return lines.assign(
        steals=of(times("stole"), *BATTING_KINDS),
        caught=of(times("caught"), *BATTING_KINDS),
        starts=of(starts.pitcher.value_counts(), Kind.PITCHER),
        stamina=of(stamina_of(plays, starts), Kind.PITCHER),
    )


def _auxiliary_stats(season: Season, appearances: pd.DataFrame, lines: pd.DataFrame) -> Floats:
    batters = own_stats(appearances, "batter").join(fielding_stats(season, appearances))
    pitchers, stats = own_stats(appearances, "pitcher"), np.zeros((len(lines), len(AuxiliaryStat)))
    for kind, known in ((Kind.BATTER, batters), (Kind.PITCHER, pitchers)):
        rows = (lines.kind == kind).to_numpy()
        stats[rows] = known.reindex(index=lines.id[rows], columns=list(AuxiliaryStat)).fillna(0.0)
    return stats


def _people(season: Season, lines: pd.DataFrame) -> pd.DataFrame:
    """A team's code is its name."""
    ids = pd.Index(lines.id.unique())
    names = season.entries.drop_duplicates("player", keep="last")[["player", "name"]].astype(str)
    hands = season.rosters.drop_duplicates("player").set_index("player").reindex(ids)
    return pd.DataFrame(
        {
            "name": names.set_index("player")["name"].reindex(ids).fillna(ids.to_series()),
            "bats": hands.bats.where(hands.bats.isin(BATS)),
            "throws": hands.throws.where(hands.throws.isin(THROWS)),
        }
    )
