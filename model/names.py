"""Lists of players as people type them, and as messages give them."""

import csv
import re
from collections.abc import Sequence


def parse_names(text: str | None) -> tuple[str, ...]:
    """The names of `A,B,C`.

    Names that have commas are put in double quotes, or separated by semicolons. They are also kept
    whole in `Smith, Ann,Jones, Cy`, where only the comma inside each name has a space after it.
    """
    text = " ".join((text or "").split())
    names = re.split(r",(?! )", text)
    if len(names) < 2 or '"' in text or ";" in text or not all(", " in name for name in names):
        separator = ";" if ";" in text else ","
        names = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return tuple(name.strip() for name in names if name.strip())


def without_extensions(name: str) -> str:
    """The name of a team that is named after its files, as a title: `spring + fall`."""
    return re.sub(r"(?i)\.(csv|tsv|txt|xlsx?|ods)\b", "", name)


def first_few(names: Sequence[str], most: int) -> str:
    """A list for a message, such as `A, B and 3 more`."""
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
