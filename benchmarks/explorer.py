"""Writing explorer pages, from a game that has not been solved."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import yardsticks
from harness import Row

import baseout as bo

YOUTH = Path(__file__).parents[1] / "examples/youth_team.csv"
BATTERS = 13


def measure() -> Iterator[Row]:
    youth = bo.read_team(YOUTH)
    youth = youth.with_lineup((youth.lineup * 2)[:BATTERS])
    rival = youth.with_lineup(youth.lineup[::-1])
    capped = bo.load_rules("little-league").changed({"run_cap": 5, "open_from_inning": 6})
    away, home = bo.team("ATL", 2024), bo.team("LAN", 2024)
    games: dict[str, Callable[[], bo.Game]] = {
        "a league": lambda: bo.Game(bo.season(2024)),
        f"youth teams of {BATTERS} under a run cap": lambda: bo.Game(
            rules=capped, away=youth, home=rival
        ),
        "major-league teams with starters": lambda: bo.Game(away=away, home=home),
    }
    plain = 730_000 / yardsticks.plain_games_per_second()
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "explorer.html")
        for name, game in games.items():
            seconds = yardsticks.best_time(lambda game=game: bo.explore(game(), page), repeats=2)
            job = f"`explore`, {name} ({page.stat().st_size / 1e6:.1f} MB)"
            target = 1 if game().has_starters else None
            yield Row(job, seconds, "730,000 plain games", plain, target)
