import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lines import average_line, line, lines, lineup, shares
from tables import rules

import baseout as bo
from baseout.data.store.players import season_rosters
from baseout.estimate.hooks import season_hook
from baseout.matchup.game import games_between
from baseout.model.game_states import AWAY
from baseout.model.hook import DURING, ENDED
from baseout.model.players import PA_RESULTS

LEAGUE = bo.season(2023)
BRAVES, YANKEES = bo.team("ATL", 2023).with_starter("Strider"), bo.team("NYY", 2023)
GAME = bo.Game(LEAGUE, away=BRAVES, home=YANKEES)
NAMED = GAME.between(BRAVES, YANKEES.with_lineup(YANKEES.lineup))
LATE = bo.Situation(inning=9, half="bottom", outs=1, bases="_2_", away_score=4, home_score=3)
HOME_RUNS, STRIKEOUTS = map(PA_RESULTS.index, ("home_runs", "strikeouts"))


def home_win(game, spot=None):
    return bo.win_probability(game, spot).home_win


@pytest.mark.parametrize("context", ["neutral", "observed"])
@pytest.mark.parametrize("regress", [True, False])
def test_nine_average_batters_are_the_league(context, regress):
    team = bo.Team("Average", [bo.Batter("One", average_line(LEAGUE))] * 9)
    game = bo.Game(LEAGUE, context=context, away=team, home=team, regress=regress)
    plain = bo.Game(LEAGUE, context=context)
    for spot in (None, LATE):
        assert home_win(game, spot) == pytest.approx(home_win(plain, spot), abs=1e-10)
    runs = [bo.run_expectancy(g).expected_runs.to_numpy() for g in (game, plain)]
    assert runs[0] == pytest.approx(runs[1], abs=1e-10)


def test_the_sides_may_have_any_numbers_of_tables():
    game = bo.Game(LEAGUE, away=[LEAGUE.table] * 100, home=[LEAGUE] * 7)
    assert [side.slots for side in game.sides] == [100, 7]
    assert home_win(game) == pytest.approx(0.5, abs=1e-10)


@pytest.mark.parametrize("side", [[], [LEAGUE] * 101, "ATL", 3.5, [3.5]])
def test_anything_else_is_no_side(side):
    with pytest.raises(bo.BaseoutError, match="a side"):
        bo.Game(LEAGUE, away=side)


def with_usual_runners(team):
    """A slot's table then depends on no other batter, and gives back its line exactly."""
    plain = [replace(batter, record=None, steals=0, caught=0) for batter in team.lineup]
    return replace(team, lineup=plain)


def test_against_no_pitchers_batters_hit_as_rated():
    away = with_usual_runners(BRAVES.with_lineup(BRAVES.lineup)).with_pitchers_of(None)
    side = bo.Game(LEAGUE, away=away, home=lineup(park=(2.0,) + (1.0,) * 8)).sides[AWAY]
    assert side.staff.hook is None
    assert side.tables.moves[0, 0] == pytest.approx(bo.batter_tables(LEAGUE, away.lineup).moves)


def test_the_home_park_counts_for_both_sides():
    park = tuple(1.5 if name == "home_runs" else 1.0 for name in PA_RESULTS)
    away, home = (
        with_usual_runners(replace(t, relievers=(), start_usage=None, reserves=None))
        for t in (BRAVES, YANKEES)
    )
    games = (bo.Game(LEAGUE, away=away, home=replace(home, park=p)) for p in (None, park))
    flat, short = (np.array([shares(side.tables) for side in game.sides]) for game in games)
    odds = (short / flat)[..., HOME_RUNS] / (short / flat)[..., STRIKEOUTS]
    assert odds == pytest.approx(1.5)


@pytest.mark.parametrize("batting", [None, LEAGUE.table, lineup()])
def test_a_starter_fades_each_time_through_the_order(batting):
    side = bo.Game(LEAGUE, away=batting, home=BRAVES).sides[AWAY]
    first, second, third = shares(side.tables)[0, 1:, 0, STRIKEOUTS]
    assert side.slots == 9
    assert first > second > third > shares(LEAGUE.table)[STRIKEOUTS]


def test_two_teams_score_as_in_their_own_season_whatever_the_league():
    teams = {"away": bo.team("DET", 1968), "home": bo.team("STL", 1968)}
    own, other = (bo.final_scores(bo.Game(bo.season(y), **teams)) for y in (1968, 2000))
    assert other.away_score_mean == pytest.approx(own.away_score_mean, rel=0.05)


def test_a_better_starter_wins_more():
    worse = GAME.between(BRAVES.with_starter("Dylan Dodd"), YANKEES)
    assert home_win(worse) > home_win(GAME) + 0.05


def test_once_the_starter_is_out_it_no_longer_matters_who_he_was():
    spot = bo.Situation(inning=3, away_starter_out=True)
    other = GAME.between(BRAVES.with_starter("Dylan Dodd"), YANKEES)
    assert home_win(other, spot) == pytest.approx(home_win(GAME, spot), abs=1e-10)


def test_a_reliever_pitches_only_the_rest_of_his_half_inning():
    ace = bo.Pitcher("Reliever One", line(strikeouts=400), regressed=True)
    twin = replace(BRAVES.bullpen, name="Reliever Two")
    game = GAME.between(replace(BRAVES, relievers=(), other_pitchers=(ace, twin)), YANKEES)
    spot = bo.Situation(inning=6, half="bottom", away_starter_out=True)
    pool, named = home_win(game, spot), home_win(game, replace(spot, pitcher="Reliever One"))
    to_the_end = home_win(GAME.between(replace(BRAVES, bullpen=ace), YANKEES), spot)
    assert home_win(game, replace(spot, pitcher="Reliever Two")) == pytest.approx(pool, abs=1e-10)
    assert to_the_end + 0.05 < named < pool - 0.02


def test_naming_the_starter_says_that_he_is_still_in():
    named = home_win(GAME, replace(LATE, pitcher="strider"))
    assert named == home_win(GAME, replace(LATE, away_starter_out=False)) != home_win(GAME, LATE)


def test_a_starter_named_in_extra_innings_finishes_the_half_inning():
    result = bo.win_probability(GAME, bo.Situation(inning=10, half="bottom", pitcher="Strider"))
    assert "Spencer Strider finishes" in result.about.assumed


def test_a_pinch_hitter_takes_the_slot_that_is_due():
    bench = YANKEES.bench[0]
    spot = replace(LATE, home_up=8)
    changed = YANKEES.with_lineup([*YANKEES.lineup[:7], bench, YANKEES.lineup[8]])
    result = bo.win_probability(NAMED, replace(spot, batter=bench.name))
    assert result.home_win == pytest.approx(
        home_win(GAME.between(BRAVES, changed), spot), abs=1e-12
    )
    assert bench.name in result.about.assumed


def test_a_batter_in_the_lineup_is_up_in_his_own_slot():
    slot = YANKEES.lineup.index(YANKEES.batter("Judge")) + 1
    named = replace(LATE, batter="Judge")
    assert home_win(NAMED, named) == home_win(NAMED, replace(LATE, home_up=slot))
    # He missed a third of 2023, and until he is named the bench has that share of his slot.
    assert home_win(GAME, named) > home_win(GAME, replace(LATE, home_up=slot)) + 0.005
    with pytest.raises(bo.BaseoutError, match=f"bats in slot {slot}, but home_up is 9"):
        home_win(GAME, replace(named, home_up=9))


def test_players_can_be_named_without_teams():
    game = bo.Game(LEAGUE)
    slugger, closer = (
        home_win(game, replace(LATE, **who))
        for who in ({"batter": "Judge"}, {"pitcher": "Felix Bautista"})
    )
    assert slugger > home_win(game, LATE) > closer


def test_the_runners_are_the_batters_before_unless_they_are_named():
    spot = bo.Situation(bases="1_3", away_up=2)
    assert GAME.runners_at(spot) == (BRAVES.lineup[0], BRAVES.lineup[8])
    assert GAME.runners_at(replace(spot, runners=("Olson", "Riley")))[1].name == "Austin Riley"
    with pytest.raises(bo.BaseoutError, match="bases 1_3 hold 2"):
        home_win(GAME, replace(spot, runners=("Olson",)))


def test_a_game_goes_to_another_process_whole():
    assert home_win(pickle.loads(pickle.dumps(GAME)), LATE) == home_win(GAME, LATE)


@st.composite
def teams(draw):
    hands = st.sampled_from(["R", "L", None])
    batters = draw(
        st.lists(st.builds(bo.Batter, st.just("One"), lines(), bats=hands), min_size=1, max_size=10)
    )
    pitchers = st.none() | st.builds(
        bo.Pitcher, st.just("Two"), lines(), throws=hands, stamina=st.integers(-15, 5)
    )
    return bo.Team("Team", batters, starter=draw(pitchers), bullpen=draw(pitchers))


@settings(max_examples=8)
@given(
    teams(),
    teams(),
    rules(),
    st.sampled_from([1975, 2024]),
    st.sampled_from(["neutral", "observed"]),
)
def test_the_simulator_agrees_with_the_solver(away, home, played, season, context):
    game, games = bo.Game(bo.season(season), played, context, away, home), 200_000
    exact, simulated = bo.final_scores(game), bo.simulate(game, games, seed=1, threads=1)
    assert abs(simulated.home_win - exact.home_win) < 4.5 * np.sqrt(0.25 / games)
    assert abs(simulated.away_score_mean - exact.away_score_mean) <= 4.5 * simulated.away_score_se


def test_the_hook_comes_sooner_with_runs_batters_and_the_years():
    modern, old = season_hook(2024).pull, season_hook(1975).pull
    assert modern[ENDED, 4, 21, 4] > modern[ENDED, 4, 21, 0] > old[ENDED, 4, 21, 0]
    assert modern[DURING, 4, 25, 3] > modern[DURING, 4, 18, 3]
    assert season_hook(2024, stamina=-12).pull[ENDED, 1, 8, 0] > 0.2 > modern[ENDED, 1, 8, 0]


def innings_a_start(plays):
    sides = [plays.game, plays.half]
    starter = plays.pitcher == plays.pitcher.groupby(sides, observed=True).transform("first")
    return ((plays.outs_after - plays.outs) * starter).groupby(
        sides, observed=True
    ).sum().mean() / 3


@pytest.mark.parametrize("season", [1975, 2000, 2024])
def test_simulated_starters_last_as_long_as_real_ones(shared_data, season):
    league, clubs = bo.season(season), [bo.team(r.code, season) for r in season_rosters(season)]
    games = (bo.Game(league, away=a, home=h) for a, h in zip(clubs[::2], clubs[1::2], strict=True))
    simulated = pd.Series(innings_a_start(bo.simulate_plays(game, 300, seed=1)) for game in games)
    real = innings_a_start(bo.read_plays(shared_data / f"retrosheet/{season}eve.zip"))
    assert simulated.mean() == pytest.approx(real, abs=0.25)


def test_an_extreme_park_favours_neither_side_against_an_average_opponent():
    rockies = bo.team("COL", 2025)
    at_home = bo.win_probability(bo.Game(2025, home=rockies)).home_win
    assert at_home == pytest.approx(
        bo.win_probability(bo.Game(2025, away=rockies)).away_win, abs=0.01
    )


def test_games_made_together_are_those_made_alone():
    """The second differs from the first in one batter, and the third has a line with no triples."""
    line = bo.Line(walks=50, singles=100, doubles=20, triples=0, home_runs=20, outs=400)
    slow = bo.Batter("Slow", line, regressed=True)
    visitors = [BRAVES, BRAVES.with_batter(2, BRAVES.bench[0]), BRAVES.with_batter(2, slow)]
    matchups = [(GAME.rules, team, YANKEES) for team in visitors]
    together = games_between(GAME.league, "observed", matchups)
    for game, team in zip(together, visitors, strict=True):
        alone = bo.Game(GAME.league, GAME.rules, "observed", team, YANKEES)
        assert game.about == alone.about
        for own, expected in zip(game.sides, alone.sides, strict=True):
            assert len(own.tables.transitions) == len(expected.tables.transitions)
            assert abs(own.tables[0].moves - expected.tables[0].moves).max() < 1e-11
