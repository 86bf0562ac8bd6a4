"""The files that `simulate --plays` writes: CSV, gzipped CSV or Parquet."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from baseout.cli.output import csv_bytes
from baseout.data.files import PathLike
from baseout.data.writing import FileKind, written_whole

if TYPE_CHECKING:
    import pandas as pd

_HEAD_BYTES = 8192
_GZIP_LEVEL = 3


def _is_simulated(path: Path) -> bool:
    """Whether a file is a play table of simulated games. One of real games is not replaced."""
    import pyarrow.parquet as pq

    from baseout.data.plays.schema import COLUMNS, SIMULATED_ID

    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    try:
        if head.startswith(b"PAR1"):
            with pq.ParquetFile(path) as table:
                (first,) = next(table.iter_batches(1)).to_pylist()
        else:
            if head.startswith(b"\x1f\x8b"):
                head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, _HEAD_BYTES)
            header, row = head.decode(errors="replace").splitlines()[:2]
            first = dict(zip(header.split(","), row.split(","), strict=False))
    except (ValueError, OSError, StopIteration, zlib.error):
        return False
    simulated = re.fullmatch(f'"?{SIMULATED_ID}"?', str(first.get("game")))
    return bool(simulated) and "event" in first and first.keys() <= {*COLUMNS, "scored"}


PLAY_LOG = FileKind("a log of simulated plays", (".csv", ".csv.gz", ".parquet", ""), _is_simulated)


def save_play_log(parts: Iterable["pd.DataFrame"], path: PathLike) -> None:
    """Write the parts of a play table as they come, in the format that the name asks for."""
    suffix = PLAY_LOG.suffix_of(path)
    with written_whole(path, PLAY_LOG) as scratch, scratch.open("wb") as file:
        if suffix == ".parquet":
            _write_parquet(iter(parts), file)
            return
        packed = suffix == ".csv.gz"
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) if packed else file as stream:
            for number, plays in enumerate(parts):
                text = csv_bytes(plays)
                stream.write(memoryview(text)[text.index(b"\n") + 1 if number else 0 :])


def _write_parquet(parts: Iterator["pd.DataFrame"], file: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    first = next(parts)
    found = pa.Schema.from_pandas(first, preserve_index=False)
    # pandas picks the width of a category's codes by the categories that each part has.
    wide = pa.dictionary(pa.int32(), pa.string())
    fields = [f.with_type(wide) if pa.types.is_dictionary(f.type) else f for f in found]
    schema = pa.schema(fields, found.metadata)
    # Statistics take half of the writer's time, and only the game's tell one part from another.
    with pq.ParquetWriter(file, schema, write_statistics=["game"]) as writer:
        for plays in chain([first], parts):
            writer.write_table(
                pa.Table.from_pandas(plays, schema, preserve_index=False, nthreads=1)
            )
