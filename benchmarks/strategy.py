"""Decisions and optimal play, each on a game not solved before, in plain simulated games."""

import yardsticks
from harness import Row

import baseout as bo
from exact import random_situations

SPOT = bo.Situation(inning=3, outs=1, bases="12_", away_up=4)


def league_game():
    return bo.Game(bo.season(2024))


def team_game():
    return bo.Game(bo.season(2024), away=bo.team("ATL", 2024), home=bo.team("LAN", 2024))


def measure():
    states = bo.optimal_play(team_game(), threads=1).states
    jobs = [
        ("`decide`, league average", 7_500, lambda: bo.decide(league_game(), SPOT)),
        ("`decide`, real teams", 100_000, lambda: bo.decide(team_game(), SPOT)),
        (
            f"`optimal_play`, real teams, {states / 1e6:.1f} million states",
            200_000,
            lambda: bo.optimal_play(team_game(), threads=1),
        ),
    ]
    games_per_second = yardsticks.plain_games_per_second()
    for job, games, work in jobs:
        seconds = yardsticks.best_time(work, 7)
        yield Row(job, seconds, f"{games:,} plain games", games / games_per_second, 1)

    frame = random_situations(10_000)
    for job, work in {
        "`decisions`, 10,000 situations": lambda: bo.decisions(league_game(), frame),
        "`decision_chart`, real teams": lambda: bo.decision_chart(team_game(), "steal_second"),
        "`dugout_card`, real teams": lambda: bo.dugout_card(team_game()),
        "`expected_box`, real teams": lambda: bo.expected_box(team_game()),
    }.items():
        seconds = yardsticks.best_time(work, 1)
        yield Row(job, seconds, "1,000,000 plain games", 1_000_000 / games_per_second)
