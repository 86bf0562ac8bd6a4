"""A season of Statcast against `pandas.read_csv`, and valuing a season against reading it."""

import logging
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import yardsticks
from harness import Row

import baseout as bo

ROWS, COLUMNS = 700_000, 119
MOST_MEGABYTES = 1000
MOST_PLAIN_GAMES = 75_000

# Linux's own figure, since `getrusage` would give the parent's peak if that is higher.
_PEAK = """
import logging, sys, baseout
logging.disable()
baseout.read_plays(sys.argv[1])
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024)
"""


def write_season(path: Path) -> None:
    """Four real days again and again, as new games with their own dates and descriptions."""
    files = sorted((yardsticks.DATA / "statcast").iterdir(), reverse=True)
    tables = (
        pd.read_csv(file, dtype=str) if file.suffix == ".csv" else pd.read_parquet(file)
        for file in files
    )
    days = pd.concat(table.astype("string") for table in tables).iloc[:, : COLUMNS - 1]
    days = days.assign(game_date="%", game_pk=days["game_pk"] + "@", des=days["des"] + " @")
    header, rows = days.assign(spare="").to_csv(index=False).split("\n", 1)
    with path.open("w", encoding="utf-8") as file:
        file.write(header + "\n")
        for copy, day in enumerate(pd.date_range("2025-04-01", periods=-(-ROWS // len(days)))):
            file.write(rows.replace("@", f"{copy:03}").replace("%", f"{day:%Y-%m-%d}"))


def measure() -> Iterator[Row]:
    logging.getLogger("baseout").setLevel(logging.ERROR)  # one of the games was called for rain
    events = yardsticks.DATA / "retrosheet/2024eve.zip"
    plays = bo.read_plays(events)
    yield Row(
        "win probability for a season's plays",
        yardsticks.best_time(lambda: bo.add_win_probability(plays)),
        "reading its event files",
        yardsticks.best_time(lambda: bo.read_plays(events)),
        1.0,
    )
    yield from _informed(plays)
    yield Row(
        "win probability for a season's pitches",
        yardsticks.best_time(lambda: bo.pitch_win_probability(plays)),
        "reading its event files",
        yardsticks.best_time(lambda: bo.read_plays(events)),
        1.0,
    )
    with TemporaryDirectory() as folder:
        write_season(path := Path(folder, "statcast.csv"))
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, path]))
        if peak > MOST_MEGABYTES:
            raise RuntimeError(f"reading a season of Statcast took {peak} MB")
        yield _against_pandas(path, f"all cores, in {peak} MB", 1.0)
        with _one_thread():
            yield _against_pandas(path, "one thread each", 1.5)


def _informed(plays: pd.DataFrame) -> Iterator[Row]:
    """Each single game is of another day, so that its morning has to be worked out afresh."""
    plain = MOST_PLAIN_GAMES / yardsticks.plain_games_per_second()
    days = plays["date"].drop_duplicates().sort_values()
    firsts = plays[plays["date"].isin(days[5::12])].groupby("date")["game"].first()
    singles = [plays[plays["game"] == game] for game in firsts]
    fortnight = plays[plays["date"].isin(days[80:94])]
    for job, tables in (("one game at a time", singles), ("two weeks at once", [fortnight])):
        seconds = yardsticks.best_time(partial(_review, tables), repeats=1)
        games = sum(table["game"].nunique() for table in tables)
        yield Row(
            f"an informed review in the observed context, a game: {job}",
            seconds / games,
            f"{MOST_PLAIN_GAMES:,} plain games",
            plain,
            1.0,
        )


def _review(tables: list[pd.DataFrame]) -> None:
    for plays in tables:
        bo.add_win_probability(plays, context="observed", informed=True)


def _against_pandas(path: Path, how: str, target: float) -> Row:
    return Row(
        f"a season of Statcast into plays, {how}",
        yardsticks.best_time(lambda: bo.read_plays(path)),
        "`pandas.read_csv`",
        yardsticks.best_time(lambda: pd.read_csv(path)),
        target,
    )


@contextmanager
def _one_thread() -> Iterator[None]:
    """Left alone, baseout reads a large file on several cores, as pandas does from 3.1 on."""
    cores = pa.cpu_count()
    pa.set_cpu_count(1)
    with ExitStack() as stack:
        stack.callback(pa.set_cpu_count, cores)
        with suppress(pd.errors.OptionError):
            stack.enter_context(pd.option_context("mode.max_threads", 1))
        yield
