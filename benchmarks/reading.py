"""Reading unzipped seasons of event files, and game feeds."""

import gzip
import json
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import yardsticks
from harness import Row

import baseout as bo

# A small season with little detail, a middling one, and a large one with every pitch.
SEASONS = (1955, 1985, 2024)
MOST_CSV_PASSES = 2.5
COPIES = 30  # of each of six feeds, which makes about two weeks of games


def measure() -> Iterator[Row]:
    for year in SEASONS:
        with tempfile.TemporaryDirectory() as folder:
            with zipfile.ZipFile(yardsticks.DATA / f"retrosheet/{year}eve.zip") as archive:
                archive.extractall(folder)
            yield Row(
                f"`read_plays`, the {year} season unzipped",
                yardsticks.best_time(lambda: bo.read_plays(folder)),
                "one pass of the CSV reader",
                yardsticks.csv_pass_seconds(Path(folder).glob("*.E[VD]?")),
                target=1 / MOST_CSV_PASSES,
            )
    with tempfile.TemporaryDirectory() as folder:
        feeds = _write_feeds(Path(folder))
        yield Row(
            f"`read_plays`, {len(feeds)} gzipped game feeds",
            yardsticks.best_time(lambda: bo.read_plays(folder), repeats=1),
            "`json.loads`",
            yardsticks.best_time(lambda: _parse(feeds), repeats=1),
        )


def _write_feeds(folder: Path) -> list[Path]:
    """Real feeds again and again, as new games."""
    for path in (yardsticks.DATA / "2026/feeds").iterdir():
        game, text = path.name.partition(".")[0], gzip.decompress(path.read_bytes()).decode()
        for copy in range(COPIES):
            moved = text.replace(game, f"{game}{copy:02}").encode()
            (folder / f"{game}{copy:02}.json.gz").write_bytes(gzip.compress(moved, 1))
    return list(folder.iterdir())


def _parse(feeds: list[Path]) -> None:
    for path in feeds:
        json.loads(gzip.decompress(path.read_bytes()))
