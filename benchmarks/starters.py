"""Games with starters in which both sides must be followed: whole tables, and mercy rules."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice

import yardsticks
from harness import Row

import baseout as bo

MERCY = bo.load_rules("mlb").changed({"mercy": [(3, 15), (5, 10)]})


def measure() -> Iterator[Row]:
    per_game = 1 / yardsticks.plain_games_per_second()
    teams = bo.team("ATL", 2024), bo.team("LAN", 2024)

    def row(job: str, work: Callable[[], object], games: int, target: float | None = 1) -> Row:
        seconds = yardsticks.best_time(work)
        return Row(job, seconds, f"{games:,} plain games", games * per_game, target)

    def game(rules: bo.Rules | str, batters: int = 9) -> bo.Game:
        away, home = (
            team.with_lineup(list(islice(cycle(team.lineup), batters))) if batters != 9 else team
            for team in teams
        )
        return bo.Game(rules=rules, away=away, home=home)

    yield row("`win_table`, real teams with starters", lambda: bo.win_table(game("mlb")), 292_000)
    for batters, games, target in ((9, 146_000, 1), (30, 1_460_000, 1), (100, 1_460_000, None)):
        yield row(
            f"`wp` with its leverage, starters under a mercy rule, {batters} batters a side",
            lambda batters=batters: repr(bo.win_probability(game(MERCY, batters))),
            games,
            target,
        )
    job = "Forecast real teams under a mercy rule, with form"
    yield row(job, lambda: bo.forecast(game(MERCY)), 730_000, None)
