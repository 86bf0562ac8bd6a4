"""Chosen columns of a text table, streamed so that a large file is never held whole."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any
from unicodedata import is_normalized

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from baseout.data.files import encoding_of
from baseout.data.plays.text_columns import LONGEST_VALUE, cleaned, text_column
from baseout.model.errors import BaseoutError

_BLOCK_BYTES = 2**20
_MOST_RAGGED_ROWS = 100  # with more, the damage is the whole file's and not a game's


def read_columns(
    stream: IO[bytes],
    name: str,
    separator: str,
    fields: int,
    wanted: list[int],
    measured: Collection[int],
    skip: int,
) -> tuple[list[pa.Array], dict[int, str]]:
    """The columns at the positions `wanted`, below the first `skip` rows, and the rows left out.

    Those have other than `fields` fields. Each has its number and, unless it is empty, its fault.
    The `measured` columns are plain text, and the others are as `text_column` makes them.
    """
    included = list(map(str, wanted))
    ragged: dict[int, str] = {}
    faults: list[str] = []

    def on_ragged(row: Any) -> str:
        ragged[row.number] = ""
        if re.search(r"\w", row.text):
            ragged[row.number] = (
                f"{name}, row {row.number}: it has {row.actual_columns} fields instead of "
                f"{fields}, so the file is damaged or cut short"
            )
            faults.append(ragged[row.number])
        return "error" if len(faults) > _MOST_RAGGED_ROWS else "skip"

    def read(careful: bool) -> pa.Table:
        stream.seek(0)
        return csv.read_csv(
            stream,
            csv.ReadOptions(
                column_names=list(map(str, range(fields))),
                skip_rows_after_names=skip,
                block_size=_BLOCK_BYTES,
                use_threads=not careful and pa.cpu_count() > 1,
            ),
            csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=careful,
                ignore_empty_lines=False,  # so that rows keep their numbers
                invalid_row_handler=on_ragged if careful else None,
            ),
            csv.ConvertOptions(
                include_columns=included, column_types=dict.fromkeys(included, pa.binary())
            ),
        )

    try:
        try:
            table = read(careful=False)
        except pa.ArrowInvalid:  # only on one thread can Arrow number rows and follow quotes fast
            table = read(careful=True)
    except pa.ArrowException as error:
        cause = faults[0] if faults else f"{name} is not a table that can be read: {error}"
        raise BaseoutError(cause) from error
    plain = dict(zip(wanted, table.columns, strict=True))
    del table  # so that each column is freed once it is coded
    repeating = [at for at in wanted if at not in measured]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        # Arrow's reader could code them itself, but takes longer over it.
        coded = list(
            pool.map(lambda at: plain.pop(at).dictionary_encode().combine_chunks(), repeating)
        )
    distinct = pa.concat_arrays([column.dictionary for column in coded])
    plain = {at: column.combine_chunks() for at, column in plain.items()}

    # These are all of the file's text that is used and is not ASCII, so they settle its encoding.
    foreign = {at: _not_ascii(column) for at, column in plain.items()}
    cells = pa.concat_arrays([distinct, *(plain[at].filter(odd) for at, odd in foreign.items())])
    encoding = encoding_of(_joined(cells), name)
    columns = {at: _decoded(plain[at], odd, encoding) for at, odd in foreign.items()}
    texts = pc.ascii_trim_whitespace(_decoded(distinct, _unclean(distinct, encoding), encoding))
    for at, column in zip(repeating, coded, strict=True):
        size = len(column.dictionary)
        # A copy, since `if_else` misreads a slice of text in Arrow 17.
        own, texts = pa.concat_arrays([texts[:size]]), texts[size:]
        columns[at] = text_column(column.indices.to_numpy(), own)
    return [columns[at] for at in wanted], ragged


def _joined(cells: pa.BinaryArray) -> bytes:
    lines = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), b"\n")
    return bytes(lines[0].as_py() + b"\n")


def _not_ascii(cells: pa.BinaryArray) -> pa.BooleanArray:
    return pc.invert(pc.string_is_ascii(cells.view(pa.string())))


def _unclean(cells: pa.BinaryArray, encoding: str) -> pa.BooleanArray:
    """The cells that decoding or cleaning may change. Ids and descriptions seldom are."""
    short = pc.less_equal(pc.binary_length(cells), LONGEST_VALUE)
    words = pc.and_not(short, pc.ascii_is_decimal(cells.view(pa.string())))
    foreign = _not_ascii(cells)
    if encoding == "utf_8" and is_normalized("NFKC", _joined(cells.filter(foreign)).decode()):
        return words
    return pc.or_(words, foreign)


def _decoded(cells: pa.BinaryArray, odd: pa.BooleanArray, encoding: str) -> pa.StringArray:
    """The cells as text. Only the `odd` ones leave Arrow, to be decoded and cleaned."""
    texts = cells.view(pa.string())
    decoded = [cleaned(cell.decode(encoding)) for cell in cells.filter(odd).to_pylist()]
    return pc.replace_with_mask(texts, odd, pa.array(decoded, pa.string())) if decoded else texts
