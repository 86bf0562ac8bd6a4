"""Ranking substitutes in a game not solved before, and grading real ones, in plain games."""

from pathlib import Path

import yardsticks
from harness import Row

import baseout as bo

SCHOOL_TEAM = Path(__file__).parents[1] / "examples/school_team.csv"
SPOT = bo.Situation(inning=6, outs=1, bases="12_", away_up=3, home_score=1, home_starter_faced=20)


def measure():
    away, home = bo.team("ATL", 2024), bo.team("LAN", 2024).with_starter("Glasnow")
    home = home.with_relievers(home.relievers[:8])
    bench = [batter.id for batter in away.bench[:4]]

    def game():
        return bo.Game(away=away, home=home)

    youth = bo.read_team(SCHOOL_TEAM, level="amateur")

    def youth_game():
        return bo.Game(rules="little-league", home=youth.with_starter(youth.pitchers[0]))

    jobs = [
        ("`substitute`, eight relievers", 1, lambda: bo.substitute(game(), SPOT)),
        (
            "`substitute`, four pinch hitters and eight ways to run",
            None,
            lambda: bo.substitute(game(), SPOT, "batting", available=bench),
        ),
        ("`pull_chart`, eight relievers", None, lambda: bo.pull_chart(game())),
        ("The same for a youth team under a mercy rule", None, lambda: bo.pull_chart(youth_game())),
    ]
    baseline = 150_000 / yardsticks.plain_games_per_second()
    for job, target, work in jobs:
        yield Row(job, yardsticks.best_time(work, 5), "150,000 plain games", baseline, target)

    # Each run grades another day's games, so that its morning has to be worked out afresh.
    plays = bo.read_plays(yardsticks.DATA / "retrosheet/2024eve.zip")
    days = iter(list(plays.groupby("date"))[80:])
    games = []

    def rank():
        day = next(days)[1]
        games.append(day["game"].nunique())
        bo.rank_managers(day)

    seconds = yardsticks.best_time(rank, 1) / games[-1]
    yield Row("`leaders --decisions`, a game", seconds, "150,000 plain games", baseline)
