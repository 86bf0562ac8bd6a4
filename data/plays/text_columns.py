"""Columns of text as Arrow dictionary arrays, so that each distinct cell is converted only once."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike

from baseout.model.arrays import Bools, Ints

LONGEST_VALUE = 24  # a longer text is a description, of which a season has 180,000
_BLANKS = frozenset(["", "null", "NULL", "NA", "N/A", "#N/A", "nan", "NaN", "None", "<NA>", "NaT"])
_WHOLE = re.compile(r"(\d+|\d{1,3}(?:[,. ]\d{3})+)(?:\.0+|,00?)?")


def text_column(codes: Ints, texts: Iterable[str]) -> pa.DictionaryArray:
    """A column whose row `i` holds `texts[codes[i]]`. A blank is the empty string."""
    indices = codes.astype(np.int32, copy=False)
    return pa.DictionaryArray.from_arrays(indices, pa.array(texts, pa.string()), safe=False)


def cleaned(cell: str) -> str:
    """A cell with one spelling for each accent, each whole number (1,234.0) and a blank (NA)."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if len(text) > LONGEST_VALUE or text.isdigit():
        return text
    if text[:1].isdigit() and (whole := _WHOLE.fullmatch(text)):
        return re.sub(r"\D", "", whole[1])
    return "" if text in _BLANKS else text


def lookup(
    column: pa.DictionaryArray, convert: Callable[[str], object], dtype: DTypeLike = np.int32
) -> np.ndarray:
    """`convert` applied to every row."""
    return spread(column, map(convert, column.dictionary.to_pylist()), dtype)


def spread(
    column: pa.DictionaryArray, values: Iterable[object], dtype: DTypeLike = np.int32
) -> np.ndarray:
    """A value for every row, from one for each text of the column's dictionary."""
    return np.fromiter(values, dtype).take(np.asarray(column.indices), mode="clip")


def contains(column: pa.DictionaryArray, words: str, rows: Bools) -> Bools:
    """Which of these rows have the words. It searches them or the distinct texts, if fewer."""
    if np.count_nonzero(rows) > len(column.dictionary):
        matches = np.asarray(pc.match_substring_regex(column.dictionary, words))
        return np.asarray(rows & matches.take(column.indices))
    found = rows.copy()
    found[rows] = pc.match_substring_regex(column.filter(rows).dictionary_decode(), words)
    return found


def taken(column: pa.Array, rows: Ints) -> pa.Array:
    """`column.take(rows)`, which numpy does faster for a dictionary's codes."""
    if not isinstance(column, pa.DictionaryArray):
        return column.take(rows)
    return text_column(column.indices.to_numpy().take(rows), column.dictionary)


def end_to_end(columns: Sequence[pa.Array]) -> pa.Array:
    """Several columns as one, which is plain text if any of them is."""
    if not all(isinstance(column, pa.DictionaryArray) for column in columns):
        return pa.concat_arrays([column.cast(pa.string()) for column in columns])
    return pa.concat_arrays(columns)


def distinct(column: pa.DictionaryArray) -> pa.DictionaryArray:
    """The column with no unused or repeated texts in its dictionary."""
    used = column.indices.dictionary_encode()
    return column.dictionary.take(used.dictionary).dictionary_encode().take(used.indices)


def labels(column: pa.DictionaryArray, convert: Callable[[str], str] = str) -> pd.Categorical:
    """The texts that are in use as sorted categories, with blanks missing."""
    codes = column.indices.to_numpy()
    used = np.zeros(len(column.dictionary), bool)
    used[codes] = True
    texts = list(map(convert, column.dictionary.filter(used).to_pylist()))
    categories = sorted(set(texts) - {""})
    place = {text: number for number, text in enumerate(categories)}
    places = np.zeros(len(used), np.int32)
    places[used] = [place.get(text, -1) for text in texts]
    dtype = pd.CategoricalDtype(pd.Index(categories, dtype=str))
    return pd.Categorical.from_codes(places.take(codes), dtype=dtype, validate=False)


def unsorted_labels(column: pa.DictionaryArray) -> pd.Categorical:
    """Like `labels`, but faster for a column of many distinct texts, as it stays in Arrow."""
    texts = pc.if_else(pc.equal(column.dictionary, ""), None, column.dictionary)
    used = texts.take(column.indices).dictionary_encode()
    categories = pd.Index(used.dictionary.to_pandas(), dtype=str)
    return pd.Categorical.from_codes(used.indices.fill_null(-1).to_numpy(), categories)
