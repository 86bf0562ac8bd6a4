"""Many situations, given as a data frame whose columns are named as `Situation`'s fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from baseout.model.arrays import Bools, Ints
from baseout.model.checks import whole_number
from baseout.model.count import BALLS, COUNTS, STRIKES, count_of
from baseout.model.errors import BaseoutError, SituationError, logger
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import GameStates, least_scores
from baseout.model.names import parse_names
from baseout.model.progress import progress_over
from baseout.model.situation import FIRST_PITCH, MOST_SCORE, NOT_GIVEN, PLAYER_FIELDS, Situation

FIELDS = (*(field.name for field in fields(Situation)), "home_lead", "balls", "strikes")

_BY_LETTERS = {name.replace("_", ""): name for name in FIELDS}
_SCORES = ("away_score", "home_score")
_COUNT_PARTS = {"balls": int(BALLS.max()), "strikes": int(STRIKES.max())}
_SLOTS = ("away_up", "home_up")
# The fields that say how named players change a game, with the one to sort by first at the end.
_CHANGING, _MOST_HELD = ("batter", "inning", "half", "pitcher"), 12
_MAIN_FIELDS = ("inning", "half", "outs", "bases", *_SCORES)
_NEVER_EMPTY = ("inning", "half", "outs", *_SCORES, "home_lead")
# A count that a spreadsheet took for a date, as it stores or shows one: 1-Mar, 2027-03-01, 46447.
_DATE = re.compile(
    r"jan|feb|m[aä]r|\d[-/.]\d{1,2}[-/.]\d|^\d{5}(\.0)?$|^0\d[-/.]\d\d$|^\d\d:\d\d|\d:\d\d$", re.I
)
# What other tables call each field. Such a column is not guessed at, and is not passed over either.
_OTHER_NAMES = {
    "inning": r"^inn(ing)?s?(no|num(ber)?)?$",
    "half": r"half|top.?bot|^(is)?(top|bottom)",
    "outs": r"^outs|outs$|^n?out$",
    "bases": r"^base(s|$|state|out|run|code)|bases?$|^on[123]b|^(on)?first$|^runner(s?on|1)",
    "inning_runs": r"^runs(in|this)inning$",
    "away_up": r"^away(slot|order)$",
    "home_up": r"^home(slot|order)$",
} | dict.fromkeys(_SCORES, r"score|lead$|diff|margin|^(away|home|visitors?)(runs)?$")
# Much else is counted, so these names suggest the count only if the cells do too.
_COUNT_NAMES, _BALLS_NAMES, _STRIKES_NAMES = r"count|ball.*strike|^b\W?s$", "ball|^b$", "strike|^s$"
_NUMBER = r"-?(0|[1-9]\d*)(\.\d+)?"  # with no leading zero, as 02 is a count
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "bot": "bottom"}


def field_named(heading: object) -> str:
    """A column's heading spelled as a field is: `Away Score` or `AwayScore` is `away_score`."""
    letters = re.sub(r"[\s_-]", "", str(heading).lower())
    return _BY_LETTERS.get(letters, letters)


class SituationFrame:
    """A frame's situations, with each cell checked as `Situation` checks it.

    A column has few different values, so each is kept as those and a code for each row. A column
    `home_lead` may stand for the scores, and the side that trails has then not scored. Columns
    `balls` and `strikes` may stand for the count.
    """

    def __init__(self, frame: pd.DataFrame, game: GameSpec) -> None:
        self.index, self._game = frame.index, game
        self._columns: dict[str, tuple[Ints, list[Any]]] = {}
        levels = {n: frame.index.get_level_values(k) for k, n in enumerate(frame.index.names) if n}
        columns = [*frame.items(), *(x for x in levels.items() if x[0] not in frame)]
        given = _field_columns(columns)
        self._tallied = "count" in given and _is_tally(given["count"])
        if self._tallied:
            del given["count"]
        if not given.keys() & {"count", *_COUNT_PARTS}:
            _require_no_other_count(columns)
        # A play table's balls and strikes are those of each play's last pitch, not of its start.
        is_play_table = {"event", "outs_after"} <= set(frame) and "pitch" not in frame
        self._passed_over = is_play_table and bool(given.keys() & _COUNT_PARTS.keys())
        if is_play_table:
            given = {name: column for name, column in given.items() if name not in _COUNT_PARTS}
        for name, column in given.items():
            self._add(name, column)
        lead = self._columns.pop("home_lead", None)
        if self._columns.keys() & _COUNT_PARTS.keys():
            self._use_balls_and_strikes()
        if lead:
            self._use_lead(*lead)
        self.has_count = "count" in self._columns
        self._missing = [name for name in _MAIN_FIELDS if name not in self._columns]
        if self._missing:
            logger.warning(
                "The situations have no %s: taken as at the start.", ", ".join(self._missing)
            )
        if "bases" in self._columns and None in self._columns["bases"][1]:
            self._require_plain_bases(given["bases"])

    @property
    def assumed(self) -> list[str]:
        """What is filled in where a row does not say, in words."""
        notes = {
            f"{', '.join(self._missing)} as at the start": bool(self._missing),
            "the inning's runs, unless given, are the fewest that the score needs": (
                self._game.inning_runs_matter
            ),
            "a named pitcher, batter or runner plays as himself": bool(
                self._columns.keys() & PLAYER_FIELDS
            ),
            "a play table's balls and strikes, which are of the last pitch, are not used": (
                self._passed_over
            ),
            "the column count holds numbers, so it is not read as balls and strikes": self._tallied,
            "what a row does not say of a starter is inferred": self._game.has_starters,
        }
        borrowed = [self._game.pitch_model.note] if self.has_count else []
        return [note for note, applies in notes.items() if applies] + borrowed

    def names_players(self, rows: Ints) -> Bools:
        """Whether each of these rows names a pitcher, a batter or runners."""
        named = np.zeros(len(rows), bool)
        for codes, values in map(self._columns.__getitem__, self._columns.keys() & PLAYER_FIELDS):
            named |= np.array(list(map(bool, values)), bool)[codes[rows]]
        return named

    def codes(self, with_slots: bool = True) -> list[Ints]:
        """Columns that are equal wherever two rows are the same situation.

        Without `with_slots`, who is due up is left out, unless some rows name players.
        """
        left_out = () if with_slots or self._columns.keys() & PLAYER_FIELDS else _SLOTS
        kept = [codes for name, (codes, _) in self._columns.items() if name not in left_out]
        return kept or [np.zeros(len(self.index), int)]

    def numbers(self, rows: Ints) -> dict[str, Any]:
        """As `Situation.numbers`, with an array over these rows for each field with a column."""
        numbers: dict[str, Any] = FIRST_PITCH.numbers()
        numbers["inning"] = np.full(len(rows), numbers["inning"])
        for name in self._columns.keys() - PLAYER_FIELDS:
            codes, values = self._columns[name]
            each = [Situation(**{name: value}).numbers()[name] for value in values]
            numbers[name] = np.array(each, np.int32)[codes[rows]]
        return numbers

    def situation(self, row: int) -> Situation:
        given = {name: values[codes[row]] for name, (codes, values) in self._columns.items()}
        return Situation(**given)

    def by_game(self, rows: Ints) -> Iterator[tuple[GameSpec, Ints, GameStates]]:
        """Indices into `rows` and their game states, by the game as its named players change it."""
        order = np.argsort(rows)  # so that the first bad row is the one to be named
        named = self.names_players(rows[order])
        if (plain := order[~named]).size:
            with self.blaming(rows[plain]):
                game_states = self._game.game_states(self.numbers(rows[plain]))
            yield self._game, plain, game_states
        if named.any():
            yield from self._by_named_game(rows, order[named])

    def _by_named_game(
        self, rows: Ints, indices: Ints
    ) -> Iterator[tuple[GameSpec, Ints, GameStates]]:
        """Rows with the same players come together, so each game is made once and few are held."""
        keys = [
            self._columns[name][0][rows[indices]] for name in _CHANGING if name in self._columns
        ]
        indices = indices[np.lexsort([rows[indices], *keys])]
        held: dict[GameSpec, dict[int, GameStates]] = defaultdict(dict)
        with progress_over(len(indices), "situations") as advance:

            def finished(spec: GameSpec) -> Iterator[tuple[GameSpec, Ints, GameStates]]:
                found = held.pop(spec)
                yield spec, np.array([*found]), GameStates.join([*found.values()])
                advance(len(found) / 2)

            for done, index in enumerate(indices.tolist()):
                try:
                    spec, game_state = self.placed(rows[index])
                except SituationError:
                    waiting = np.sort(rows[indices[done:]])
                    for row in waiting[waiting < rows[index]]:  # the first bad row is to be named
                        self.placed(row)
                    raise
                held[spec][index] = game_state
                advance(1 / 2)
                if len(held) > _MOST_HELD:
                    yield from finished(next(own for own in held if own is not self._game))
            for spec in list(held):
                yield from finished(spec)

    def placed(self, row: int) -> tuple[GameSpec, GameStates]:
        """`GameSpec.at` for one row."""
        with self.blaming([row]):
            try:
                return self._game.at(self.situation(row))
            except SituationError:
                raise
            except BaseoutError as unknown:
                advice = "for average players, drop the columns pitcher, batter and runners"
                raise BaseoutError(f"{unknown}; {advice}") from unknown

    @contextmanager
    def blaming(self, rows: Ints | list[int]) -> Iterator[None]:
        """Name the row, among these, that an error within the block is about."""
        try:
            yield
        except BaseoutError as error:
            row = rows[error.row if isinstance(error, SituationError) else 0]
            raise SituationError(f"row {self.index[row]}: {error}", int(row)) from error

    def _add(self, name: str, column: "pd.Series[Any] | Ints") -> None:
        if name == "runners":  # lists of names must be hashable
            column = pd.Series(column).map(lambda cell: tuple(cell) if np.ndim(cell) else cell)
        try:
            codes, cells = pd.factorize(column, use_na_sentinel=False)
        except TypeError as unhashable:
            raise BaseoutError(f"each cell of {name} must be one value") from unhashable
        values = []
        for code, cell in enumerate(cells.tolist()):
            try:
                values.append(_checked(name, cell))
            except BaseoutError:
                with self.blaming(np.flatnonzero(codes == code)):
                    raise
        self._columns[name] = codes, values

    def _use_lead(self, codes: Ints, leads: list[int]) -> None:
        """Make the scores from the lead, or check it against them."""
        lead, given = np.array(leads, int)[codes], self.numbers(np.arange(len(codes)))
        if not self._columns.keys() & _SCORES:
            scores = least_scores(given["half"], lead, np.maximum(given["inning_runs"], 0))
            for name, score in zip(_SCORES, scores, strict=True):
                self._add(name, score)
        elif (wrong := np.flatnonzero(given["home_score"] - given["away_score"] != lead)).size:
            with self.blaming(wrong):
                raise BaseoutError("home_lead is not home_score less away_score")

    def _use_balls_and_strikes(self) -> None:
        """Make the count from its parts, or check it against them."""
        if missing := _COUNT_PARTS.keys() - self._columns.keys():
            raise BaseoutError(f"the situations have half of a count: add a column {missing.pop()}")
        balls, strikes = (
            np.array(values, int)[codes] for codes, values in map(self._columns.pop, _COUNT_PARTS)
        )
        if (half_given := np.flatnonzero((balls == NOT_GIVEN) != (strikes == NOT_GIVEN))).size:
            with self.blaming(half_given):
                raise BaseoutError("give both balls and strikes, or neither")
        count = count_of(balls, strikes).clip(min=0)
        if "count" not in self._columns:
            self._columns["count"] = count, list(COUNTS)
        elif (wrong := np.flatnonzero(self.numbers(np.arange(len(count)))["count"] != count)).size:
            with self.blaming(wrong):
                raise BaseoutError("count is not the same as balls and strikes")

    def _require_plain_bases(self, bases: "pd.Series[Any]") -> None:
        """A cell of no text may mean nobody on, or the runners with whom the half-inning starts."""
        rows = np.flatnonzero(bases.isin([""]))
        given = self.numbers(rows)
        placed = self._game.schedule.at(given["inning"], given["half"]).opening > 0
        if placed.any():
            with self.blaming(rows[placed]):
                raise BaseoutError(
                    "bases is empty in an inning that starts with a runner on: write 0 for nobody"
                )


def _field_columns(columns: list[tuple[Any, Any]]) -> dict[str, Any]:
    """Each field's column. The others are left alone, unless one may stand for a missing field."""
    names = [field_named(heading) for heading, _ in columns]
    found = {
        name: column for name, (_, column) in zip(names, columns, strict=True) if name in FIELDS
    }
    if not found:
        raise BaseoutError(f"the situations have none of the columns {', '.join(_MAIN_FIELDS)}")
    scored = "home_lead" in found or found.keys() >= set(_SCORES)
    missing = set(_OTHER_NAMES) - set(found) - ({*_SCORES} if scored else set())
    for name, (heading, _) in zip(names, columns, strict=True):
        if name in found and names.count(name) > 1:
            raise BaseoutError(f"the situations have two columns for {name}")
        for field in sorted(missing) if name not in found else ():
            misspelt = get_close_matches(name, [field.replace("_", "")], 1, 0.85)
            if misspelt or re.search(_OTHER_NAMES[field], name):
                meant = "away_score, home_score or home_lead" if field in _SCORES else field
                raise BaseoutError(f"should the column {heading} be {meant}? Rename or drop it")
    return found


def _all_match(column: Any, pattern: str) -> bool:
    """Whether a column has any cells that are not empty, and all of those read like this."""
    cells = {str(cell).strip() for cell in pd.Series(column).dropna().astype(str).unique()} - {""}
    return bool(cells) and all(re.fullmatch(pattern, cell) for cell in cells)


def _is_tally(column: Any) -> bool:
    """Whether a column named `count` counts something else, as that of `value_counts` does."""
    if not _all_match(column, _NUMBER) or _all_match(column, r"4\d{4}(\.0)?"):  # or are dates
        return False
    if _all_match(column, r"[1-3]?[0-2](\.0)?") and not _all_match(column, r"\d(\.0)?"):
        raise BaseoutError(
            "the column count has numbers that may be balls and strikes: write 31 as 3-1, or "
            "rename a column that counts something else"
        )
    return True


def _require_no_other_count(columns: list[tuple[Any, Any]]) -> None:
    """A count under another name is not guessed at, and is not passed over either."""

    def like(name: str, cell: str) -> list[str]:
        named = [(h, column) for h, column in columns if re.search(name, field_named(h))]
        return [str(heading) for heading, column in named if _all_match(column, cell)]

    whole = like(_COUNT_NAMES, r"'?[0-3] ?[^\d.] ?[0-2]")
    balls, strikes = like(_BALLS_NAMES, r"[0-3](\.0)?"), like(_STRIKES_NAMES, r"[0-2](\.0)?")
    if whole:
        raise BaseoutError(f"should the column {whole[0]} be count? Rename or drop it")
    if balls and strikes and balls != strikes:
        raise BaseoutError(
            f"should the columns {balls[0]} and {strikes[0]} be balls and strikes? "
            "Rename or drop them"
        )


def _checked(name: str, cell: Any) -> Any:
    """A cell as the value of a field. A number may come as text or as a float."""
    value: Any = cell.strip() if isinstance(cell, str) else cell
    if not isinstance(value, tuple) and (pd.isna(value) or value == ""):
        if name in _NEVER_EMPTY:
            raise BaseoutError(f"{name} is empty")
        return getattr(FIRST_PITCH, name, NOT_GIVEN)
    if name == "count":
        return _count(value)
    if isinstance(value, str) and name not in PLAYER_FIELDS:
        is_number = name != "bases" and re.fullmatch(r"[+-]?\d{1,9}([.,]0{1,2})?", value)
        value = float(value.replace(",", ".")) if is_number else _WORDS.get(value.lower(), value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if name == "home_lead":
        return whole_number(name, value, -MOST_SCORE, MOST_SCORE)
    if name in _COUNT_PARTS:
        return whole_number(name, value, 0, _COUNT_PARTS[name])
    if name == "runners" and isinstance(value, str | int):
        value = parse_names(str(value))
    return getattr(Situation(**{name: value}), name)


def _count(cell: Any) -> str:
    """A date is never turned back, as 1 February was typed as 2-1 or as 1-2, by the country."""
    if _DATE.search(str(cell)):
        raise BaseoutError(
            f"count is {str(cell)!r}, which a spreadsheet has turned into a date: use the columns "
            "balls and strikes, or format the column as text and type the counts again"
        )
    if isinstance(cell, int | float) or re.fullmatch(r"\d", str(cell)):
        raise BaseoutError(
            f"count is the number {cell}: write it as 3-1, or use the columns balls and strikes, "
            "or rename a column that counts something else"
        )
    return Situation(count=cell.lstrip("'") if isinstance(cell, str) else cell).count
