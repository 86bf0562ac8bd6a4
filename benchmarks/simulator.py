"""The simulator against a plain compiled loop."""

from collections.abc import Iterator

import yardsticks
from harness import Row

import baseout as bo

GAMES, FEW_GAMES = 5_000_000, 1_000
PLAIN = "as many plain games"


def measure() -> Iterator[Row]:
    league = bo.Game(bo.season(2024))
    away, home = (bo.team(code, 2024) for code in ("NYA", "LAN"))
    starters = {"away": away.with_starter("Gerrit Cole"), "home": home.with_starter("Flaherty")}
    teams = bo.Game(**starters)
    observed = bo.Game(context="observed", **starters)
    plain = 1 / yardsticks.plain_games_per_second()

    def seconds(game: bo.Game, games: int, threads: int = 1) -> float:
        return yardsticks.best_time(lambda: bo.simulate(game, games, seed=1, threads=threads))

    one, two = seconds(league, GAMES), seconds(league, GAMES, threads=2)
    yield Row(f"simulate {GAMES:,} league games", one, PLAIN, GAMES * plain, 17)
    yield Row("the same on two threads", two, "one thread", one, 1.8)
    for name, game in (("with hooks and bullpens", teams), ("in the observed context", observed)):
        job = f"simulate {GAMES:,} games of real teams {name}"
        yield Row(job, seconds(game, GAMES), PLAIN, GAMES * plain, 6)
    job = f"simulate {FEW_GAMES:,} league games"
    yield Row(job, seconds(league, FEW_GAMES), PLAIN, FEW_GAMES * plain)
    validation = yardsticks.best_time(lambda: bo.validate(seed=1, threads=1), repeats=1)
    yield Row("validate", validation, "the time allowed", 20.0, 1)
