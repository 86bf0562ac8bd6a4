"""A player's line for a season, projected from the three before it.

His earlier lines, with parks and opponents taken out, are weighted toward the latest and shrunk
toward the league. A regression then corrects each outcome for what else was known: his other
rates and auxiliary statistics, his age, playing time and experience, and his team's record and
fielders. So a rookie comes out below average, and good fielders help their pitchers. The regression
is fitted to earlier seasons only, each projected from the three before it in turn.
"""

from dataclasses import replace

import numpy as np

from baseout.data.store.caching import store_cache
from baseout.data.store.players import (
    BATTING_KINDS,
    AuxiliaryStat,
    Kind,
    Lines,
    people,
    season_effects,
)
from baseout.data.store.register import birth_years
from baseout.data.store.seasons import (
    bundled_seasons,
    is_whole,
    name_seasons,
    seasons,
    seasons_before,
)
from baseout.data.store.slopes import saved_projection_slopes
from baseout.data.team_codes import code_in
from baseout.estimate.player_history import average_shares, neutral_lines, player_history
from baseout.estimate.position_players import (
    are_position_players,
    position_player_factors,
    position_players,
)
from baseout.estimate.shrinkage import neutralised
from baseout.model.arrays import Bools, Floats, Ints
from baseout.model.checks import whole_number
from baseout.model.errors import BaseoutError
from baseout.model.players import PA_RESULTS, as_shares

# Chosen on forecasts of 1996-2022, which hardly change for a ridge of 30 to 400.
_FITTED_SEASONS, _FADE, _RIDGE = 30, 0.96, 150.0
_POOLS = (Kind.OFFENSE, Kind.ROTATION, Kind.BULLPEN)
# These put the terms on like scales, so that one ridge suits them all.
_REGULAR_PA, _PRIME_SEASONS, _BATTERS_A_TURN, _STEALS_PER_PA = 600, 5, 9, 0.03
_AUXILIARY_SCALE = 2
_DEBUT_AGE, _PEAK_AGE = 24.5, 28  # the first stands in where a birth date is not known
_SHORTEST_START = 18  # a position player who started would face this many fewer batters than most
_STEAL_PRIOR_PA = 200  # added to the sample behind a rate of steals


def projected_lines(
    season: int,
    wanted: Lines,
    fielding: Floats,
    born: Floats | None = None,
    mopping: Bools | None = None,
) -> Lines:
    """Projections for the `kind`, `person` and `team` of each line; its record is not read.

    A person of -1 has never played. `fielding` is the mean `fielding_traits` of the team, for all
    lines or for each. `born` has years of birth, and `mopping` marks position players on the
    mound. By default both follow from the persons.

    The counts are free of parks and opponents, and a pitcher's are as a starter. They sum to
    the player's weighted plate appearances plus those of the prior.
    """
    require_projectable(season)
    fielding = np.broadcast_to(fielding, (len(wanted), fielding.shape[-1]))
    born = _births()[wanted.person] if born is None else born
    mopping = pitch_as_position_players(season, wanted.person) if mopping is None else mopping
    counts = np.zeros((len(wanted), len(PA_RESULTS)))
    steals, caught, stamina, zeros = np.zeros((4, len(wanted)))
    positions, tallies = np.zeros_like(wanted.positions), np.zeros_like(wanted.tallies)
    for kind in map(Kind, set(wanted.kind.tolist())):
        rows, history = wanted.kind == kind, player_history(season, kind)
        person = wanted.person[rows]
        terms = _terms(season, kind, person, wanted.team[rows], fielding[rows], born[rows])
        change = terms @ _slopes(season)[kind]
        if kind == Kind.PITCHER and mopping[rows].any():
            change[mopping[rows]] = [*np.log(position_player_factors(season - 1)), -_SHORTEST_START]
        odds = average_shares(season - 1, kind) * np.exp(history.edge[person] + change[:, :-1])
        sample = history.sample[person] + season_effects(season - 1).strength[kind].min()
        counts[rows] = as_shares(odds) * sample[:, None]
        steals[rows], caught[rows] = history.steals[person], history.caught[person]
        positions[rows], tallies[rows] = history.positions[person], history.tallies[person]
        stamina[rows] = change[:, -1]
    return replace(
        wanted,
        counts=counts,
        conditions=np.ones_like(counts),
        positions=positions,
        tallies=tallies,
        sacrifices=zeros,
        steals=steals,
        caught=caught,
        starts=zeros,
        started=counts.sum(axis=1),
        stamina=stamina,
    )


def pitch_as_position_players(season: int, person: Ints, so_far: Floats | int = 0) -> Bools:
    """Who would pitch as a position player. `so_far` adds to `are_position_players`' arguments."""
    batting, pitching = (player_history(season, kind) for kind in (Kind.BATTER, Kind.PITCHER))
    record = np.array([batting.sample[person], pitching.sample[person], pitching.started[person]])
    return are_position_players(*(record + so_far))


def rookie_lines(season: int, kind: Ints) -> Lines:
    """The lines of players with no record, against the averages of a season that was played."""
    year = season if is_projectable(season) else bundled_seasons()[2]
    nobody = np.full(len(kind), -1)
    batters = neutral_lines(year - 1, Kind.BATTER)
    fielding = np.average(fielding_traits(year, batters.person), axis=0, weights=batters.pa)
    lines = projected_lines(year, Lines.blank(kind, nobody, nobody, nobody), fielding)
    eras = [average_shares(year - 1, own) / average_shares(season, own) for own in map(Kind, kind)]
    return replace(lines, counts=neutralised(lines.counts, np.array(eras)))


def fielding_traits(season: int, batters: Ints) -> Floats:
    """Predictors of a player's fielding: [batter, trait], near 0 for a typical regular.

    Speed, playing time and youth add to the fielding statistics, which are noisy.
    """
    return _fielding_traits(season)[batters]


@store_cache(4)
def _fielding_traits(season: int) -> Floats:
    history = player_history(season, Kind.BATTER)
    return np.column_stack(
        [
            _speed(season, np.arange(len(history.sample))),
            np.sqrt(history.pa[:, 0] / _REGULAR_PA) - 1,
            history.experience / _PRIME_SEASONS - 1,
            history.auxiliary[:, AuxiliaryStat.RANGE :] / _AUXILIARY_SCALE,
        ]
    )


def require_projectable(season: int) -> None:
    if not is_projectable(whole_number("a season", season, 0, 9999)):
        covered = name_seasons(year + 1 for year in seasons() if is_projectable(year + 1))
        raise BaseoutError(
            f"a projection needs earlier seasons, so it covers {covered}, not {season}"
        )


def is_projectable(season: int) -> bool:
    return bool(_fitted_seasons(season)) and season - 1 in seasons_before(season)


def team_fielding(season: int, batters: Lines, teams: Ints) -> Floats:
    """Each team's mean `fielding_traits`, weighted by plate appearances: [team, trait]."""
    distinct, index = np.unique(teams, return_inverse=True)
    shares = as_shares((distinct[:, None] == batters.team) * batters.pa)
    fielding: Floats = (shares @ fielding_traits(season, batters.person))[index]
    return fielding


def _speed(season: int, batters: Ints) -> Floats:
    """How often each batter stole and was caught: [batter, 2]."""
    history = player_history(season, Kind.BATTER)
    chances = (history.sample[batters] + _STEAL_PRIOR_PA) * _STEALS_PER_PA
    return np.column_stack([history.steals[batters], history.caught[batters]]) / chances[:, None]


def _terms(
    season: int, kind: Kind, person: Ints, team: Ints, fielding: Floats, born: Floats
) -> Floats:
    """What was known of each player before the season: [line, term]."""
    history = player_history(season, kind)
    before = {own: _team_last_season(season, own) for own in set(team.tolist())}
    teams = np.array([before[own] for own in team.tolist()], np.intp)
    terms = [np.ones(len(person)), history.edge[teams if kind in _POOLS else person]]
    terms += [] if kind in BATTING_KINDS else [fielding]
    terms += [player_history(season, pool).runs[teams] for pool in _POOLS]
    if kind not in _POOLS:
        played, years = np.sqrt(history.pa[person] / _REGULAR_PA), history.experience[person]
        age = np.where(np.isnan(born), _DEBUT_AGE + years, season + 0.5 - born)
        age = (age - _PEAK_AGE) / _PRIME_SEASONS
        terms += [
            played,
            years == 0,
            np.minimum(years / _PRIME_SEASONS, 1),
            np.maximum(years / _PRIME_SEASONS - 1, 0),
            age,
            np.minimum(age, 0),
            history.edge[person] * played[:, :1],
            history.auxiliary[person, : AuxiliaryStat.RANGE] / _AUXILIARY_SCALE,
        ]
    if kind == Kind.BATTER:
        terms += [_speed(season, person)]
    if kind == Kind.PITCHER:
        pa = np.maximum(history.sample[person], 1)
        terms += [history.started[person] / pa, history.stamina[person] / pa / _BATTERS_A_TURN]
    return np.column_stack(terms)


@store_cache()
def _births() -> Floats:
    """Each person's year of birth, and last a newcomer's, which is not known."""
    return birth_years([*people().ids, ""])


@store_cache(1024)
def _team_last_season(season: int, team: int) -> int:
    """The team's person number in the season before, or -1 if it is new."""
    code = code_in(people().ids[team], season - 1) if team >= 0 else None
    return people().numbers[code] if code else -1


@store_cache()
def _fitted_seasons(season: int) -> list[int]:
    """The whole seasons before this one that follow another whole one."""
    earlier = set(filter(is_whole, seasons_before(season)))
    return [year for year in range(season - _FITTED_SEASONS, season) if {year - 1, year} <= earlier]


@store_cache()
def _slopes(season: int) -> list[Floats]:
    return saved_projection_slopes(season) or projection_slopes(season)


def projection_slopes(season: int) -> list[Floats]:
    """For each kind, [term, outcome and then stamina], by ridge regression on earlier seasons."""
    years = _fitted_seasons(season)
    weights = _FADE ** (season - 1 - np.array(years))
    slopes = []
    for sums in zip(*([_normal_sums(year, kind) for kind in Kind] for year in years), strict=True):
        squares, products = (np.tensordot(weights, part, 1) for part in zip(*sums, strict=True))
        squares += _RIDGE * np.eye(squares.shape[-1])
        slopes.append(np.linalg.solve(squares, products[..., None])[..., 0].T)
    return slopes


@store_cache()
def _normal_sums(season: int, kind: Kind) -> tuple[Floats, Floats]:
    """A season's part of the normal equations: [target, term, term] and [target, term].

    An outcome's target is its count over what his history predicts, less 1, which is near the
    change in log odds. Stamina's is the batters faced a start, over the league's.
    """
    lines = neutral_lines(season, kind)
    if kind == Kind.PITCHER:
        lines = lines[~np.isin(lines.person, list(position_players(season)))]
    fielding = team_fielding(season, neutral_lines(season, Kind.BATTER), lines.team)
    terms = _terms(season, kind, lines.person, lines.team, fielding, _births()[lines.person])
    odds = average_shares(season, kind) * np.exp(player_history(season, kind).edge[lines.person])
    expected = lines.pa[:, None] * as_shares(odds)
    started = lines.started * (lines.starts > 0)
    longer = started - lines.starts * started.sum() / max(lines.starts.sum(), 1)
    weights = np.column_stack([expected, lines.starts]).T
    misses = np.column_stack([lines.counts - expected, longer]).T
    return (terms.T * weights[:, None]) @ terms, misses @ terms
