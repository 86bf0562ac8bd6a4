"""Projections and the league, updated by the season so far."""

from dataclasses import replace

import numpy as np
import pytest

import baseout as bo
from baseout.data.store.game_logs import game_log
from baseout.data.store.games import season_games
from baseout.data.store.players import Kind
from baseout.estimate.in_season.outlook import Outlook
from baseout.matchup.pregame import pregame_forecasts
from baseout.matchup.season_players import ProjectedPlayers, players_on, season_players
from baseout.model.players import PA_RESULTS, as_shares

HOME_RUNS = PA_RESULTS.index("home_runs")
DAY = np.datetime64("2024-07-01")


def morning_forecasts(games, log=None):
    forecasts = pregame_forecasts(games, True, log)
    return [(own.home_win, own.away_score_mean, own.home_score_mean) for own in forecasts]


def runs_a_game(league, player):
    return bo.rate(league, [player]).runs_per_game.item()


def scrambled(log, games):
    """The log with other players, results and steals in some of its games."""
    rng, batted = np.random.default_rng(1), log.appearances

    def shuffled(values, chosen):
        values = values.copy()
        values[chosen] = rng.permutation(values[chosen])
        return values

    names = ("batter", "pitcher", "outcome", "stage", "lead")
    changed = {name: shuffled(getattr(batted, name), games[batted.game]) for name in names}
    by_game = ("runs", "lineups", "starters", "park", "teams")
    return replace(
        log,
        appearances=replace(batted, **changed),
        steals=np.vstack([log.steals[:1], shuffled(log.steals[1:].T, games[log.steals[0]]).T]),
        **{name: shuffled(getattr(log, name), games) for name in by_game},
    )


def test_a_forecast_is_unchanged_when_its_game_and_all_that_follows_are_scrambled():
    day, log = np.datetime64("2024-05-01"), game_log(2024).before(np.datetime64("2024-05-20"))
    games = [game for game in season_games([2024]).scheduled if game.date == day][:2]
    honest = np.array(morning_forecasts(games))
    later, earlier = (
        np.array(morning_forecasts(games, scrambled(log, chosen)))
        for chosen in (log.date >= day, log.date < day)
    )
    assert later == pytest.approx(honest, abs=1e-12)
    assert np.abs(earlier - honest).min() > 1e-4


def test_a_pitchers_line_does_not_tell_whether_he_will_pitch_later_in_the_season():
    """Gerrit Cole was hurt until June, so a log that had been made in May would not name him."""
    day, log = np.datetime64("2024-05-01"), game_log(2024)
    unnamed = replace(log, ids=np.where(log.ids == "coleg001", "nobody", log.ids))
    cole = np.array([Kind.PITCHER]), ["coleg001"], ["NYA"], ()
    later, never = (Outlook(2024, own, day).lines(*cole) for own in (log, unnamed))
    assert never.counts == pytest.approx(later.counts)
    assert never.stamina == pytest.approx(later.stamina)


@pytest.mark.parametrize("role", ["batter", "pitcher"])
def test_the_first_half_of_a_season_helps_to_foretell_the_second(role):
    log = game_log(2024)
    rest = log.appearances[log.date[log.appearances.game] >= DAY]
    counts = np.zeros((len(log.ids), len(PA_RESULTS)))
    np.add.at(counts, (getattr(rest, role), rest.outcome), 1)
    regulars = counts.sum(axis=1) >= 100
    ids, counts = log.ids[regulars].tolist(), counts[regulars]

    def likelihood(players):
        found = players.batters(ids) if role == "batter" else players.pitchers(ids)
        shares = as_shares(np.array([player.line.counts for player in found]))
        # Neither gets any credit for knowing the league's level.
        shares = as_shares(shares * counts.sum(axis=0) / (counts.sum(axis=1) @ shares))
        return (counts * np.log(shares)).sum()

    assert likelihood(players_on(DAY)) > likelihood(season_players(2024, projected=True)) + 50


def test_a_breakout_is_believed_in_part():
    """He hit 33 home runs in his first 368 plate appearances of 2025, and 34 in 628 in 2024."""
    lines = (bo.batter("Cal Raleigh", date=day).line for day in ("2025-03-01", "2025-07-01"))
    before, after = (line.home_runs / line.pa for line in lines)
    assert 1.15 * before < after < 0.85 * 33 / 368


def test_a_rookie_earns_his_reputation():
    spring, autumn = (players_on(np.datetime64(day)) for day in ("2024-04-01", "2024-09-30"))
    unknown, ace = (known.pitchers(["skenp001"], "PIT")[0] for known in (spring, autumn))
    assert runs_a_game(autumn.league, ace) < 3.6 < 4.5 < runs_a_game(spring.league, unknown)
    assert ace.stamina > unknown.stamina + 1


def test_one_at_bat_proves_nothing():
    log = game_log(2024).before(np.datetime64("2024-03-30"))
    player, rates = log.ids[log.appearances.batter[-1]], []
    for result in ("strikeouts", "home_runs"):
        outcome = np.append(log.appearances.outcome[:-1], PA_RESULTS.index(result))
        changed = replace(log, appearances=replace(log.appearances, outcome=outcome))
        known = ProjectedPlayers(2024, Outlook(2024, changed, DAY), DAY)
        rates.append(runs_a_game(bo.season(2023), known.batters([player])[0]))
    assert rates[0] < rates[1] < 1.05 * rates[0]


@pytest.mark.parametrize("day", ["2023-06-01", "2024-06-01", "2025-09-01"])
def test_the_league_scores_as_the_season_has_lately(day):
    """Teams scored 4.28, 4.62, 4.39 and 4.45 runs a game in 2022-2025."""
    log = game_log(int(day[:4])).before(np.datetime64(day))
    scores = bo.final_scores(bo.league_on(day))
    lately = log.runs[-600:].sum(axis=1).mean()
    assert scores.away_score_mean + scores.home_score_mean == pytest.approx(lately, abs=0.35)


def test_a_bullpen_is_those_who_are_in_it_now():
    """The Athletics traded Mason Miller to the Padres on the last day of July."""
    before, after = (players_on(np.datetime64(day)) for day in ("2025-07-25", "2025-09-01"))
    miller = bo.pitcher("Mason Miller", 2025).id
    assert miller in before.work("ATH").keys() & after.work("SDN").keys()
    assert miller not in {**before.work("SDN"), **after.work("ATH")}
    best, worst = (after.pool(Kind.BULLPEN, team) for team in ("SDN", "COL"))
    assert runs_a_game(after.league, best) < runs_a_game(after.league, worst) - 0.5


@pytest.mark.parametrize(
    "when", [{"season": 2025}, {"projected": True}, {"date": "2025-09-01"}], ids=str
)
def test_a_position_player_pitches_like_one(when):
    league = bo.season(2025)
    assert runs_a_game(league, bo.pitcher("Enrique Hernandez", **when)) > 8
    assert runs_a_game(league, bo.pitcher("Shohei Ohtani", **when)) < 4.5
