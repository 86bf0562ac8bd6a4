"""Several sheets of one team, added up by player.

Lines of different sheets are one player's if they share an id, or else a name. A jersey number may
pass to another child between seasons, so it only tells namesakes apart and settles spellings.

Names match in any case or word order. A player keeps his name in the first sheet and the last
number that he wore. Names that are only alike are two players, with a warning, and a sheet that
seems to be a later export of another gets a warning too.
"""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import reduce
from itertools import combinations, pairwise
from operator import or_
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from baseout.data.sheets.columns import Role, usual_heading
from baseout.data.sheets.people import may_be_one_name, seems_to_include
from baseout.data.sheets.sheet import STATS, SUMMED
from baseout.model.errors import BaseoutError, logger
from baseout.model.players import name_letters, name_words

MOST_SHEETS = 200
# Only a team's names are compared pair by pair for other spellings.
_MOST_COMPARED = 200
_NOT_MODELLED = ("games", "intentional_walk", "fielders_choice", "interference")
_AMONG_OUTS = ("strikeout", "reached_on_error")
_AMONG_SINGLES = ("double", "triple")


class Part(NamedTuple):
    """One sheet's lines, with NaN for a count that it does not record."""

    source: str
    lines: pd.DataFrame


def added_up(parts: Sequence[Part], role: Role) -> pd.DataFrame:
    """A line for each player, in the order and spelling first seen, with his latest number."""
    if len(parts) == 1:
        return parts[0].lines
    _require_different(parts)
    lines = pd.concat(
        [part.lines.assign(sheet=k) for k, part in enumerate(parts)], ignore_index=True
    )
    lines["player"] = _Matcher(parts).players(lines.to_dict("records"))
    _warn_of_later_exports(lines, parts)
    _estimate_unrecorded(lines, parts, role)
    players = lines.groupby("player")
    text = lines[["name", "id", "jersey", "team", "hand"]]
    given = text.where(text != "").groupby(lines.player)
    latest = given.last().assign(name=given["name"].first()).fillna("")
    counts = players[list(SUMMED)].sum(min_count=1)
    groups = [reduce(or_, own) for _, own in players["groups"]]
    positions = players["positions"].agg(lambda own: reduce(or_, own))
    whole = pd.concat([latest, players.row.first(), positions, counts], axis=1)
    return whole.assign(season=0, groups=pd.Series(groups, whole.index, object))


def _require_different(parts: Sequence[Part]) -> None:
    seen: dict[Any, str] = {}
    for source, lines in parts:
        counts = lines[["pa", "h", "walk", "home_run"]].fillna(0).to_numpy().tolist()
        content = tuple(sorted(zip(lines["name"], lines.jersey, counts, strict=True)))
        # Two short games may be equal by chance, but not for a whole lineup.
        if (key := repr(content)) in seen and (len(lines) > 2 or seen[key] == source):
            raise BaseoutError(f"{source} has the same lines as {seen[key]}: give a sheet once")
        seen[key] = source


def _warn_of_later_exports(lines: pd.DataFrame, parts: Sequence[Part]) -> None:
    """Two exports of one season have the same games in them, which adding would count twice."""
    by_sheet = [own.set_index("player")[list(STATS)] for _, own in lines.groupby("sheet")]
    for k, (one, other) in enumerate(pairwise(by_sheet)):
        shared = one.index.intersection(other.index)
        if one.index.is_unique and other.index.is_unique:
            counts = (own.loc[shared].to_numpy() for own in (one, other))
            if seems_to_include(*counts):
                logger.warning(
                    "One of %s and %s seems to include the other's games; if so, give only it.",
                    parts[k].source,
                    parts[k + 1].source,
                )


class _Matcher:
    """Gives each line its player's number. `known` has each player's lines so far."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.sources = [part.source for part in parts]
        self.known: list[list[dict[Any, Any]]] = []
        self.by_key: defaultdict[Any, set[int]] = defaultdict(set)

    def players(self, lines: list[dict[Any, Any]]) -> list[int]:
        in_sheet: defaultdict[Any, int] = defaultdict(int)
        for line in lines:
            in_sheet[line["sheet"], name_words(line["name"])] += 1
        numbers = []
        for line in lines:
            has_namesake = in_sheet[line["sheet"], name_words(line["name"])] > 1
            if (player := self._player(line, has_namesake)) is None:
                player = len(self.known)
                self.known.append([])
            self.known[player].append(line)
            for key in _keys(line):
                self.by_key[key].add(player)
            numbers.append(player)
        self._warn_of_spellings()
        return numbers

    def _player(self, line: dict[Any, Any], has_namesake: bool) -> int | None:
        if not (line["name"] or line["id"] or line["jersey"]):
            if has_namesake:
                raise self._fault(line, "it does not say whose line it is; add the name")
            return next(iter(self.by_key["nobody"]), None)
        # An id that only numbers a sheet's rows belongs to another child in the next sheet.
        for player in self.by_key["id", line["id"]]:
            if self._may_be(player, line):
                return player
        named = [
            player
            for player in sorted(set().union(*(self.by_key[k] for k in _name_keys(line["name"]))))
            if self._is_free(player, line)
        ]
        wore = [
            player
            for player in sorted(self.by_key["jersey", line["jersey"]])
            if self._is_free(player, line) and self._may_be(player, line)
        ]
        if len(named) == 1 and not has_namesake:
            return named[0]
        if len(both := [player for player in wore if player in named or not named]) == 1:
            if not named:
                self._warn_of_merging(both[0], line)
            return both[0]
        if named and not (
            line["jersey"] and has_namesake and all(self.known[k][-1]["jersey"] for k in named)
        ):
            raise self._fault(
                line,
                f"more than one player is called {line['name']}; "
                "give each his own number or id in every sheet",
            )
        return None

    def _is_free(self, player: int, line: dict[Any, Any]) -> bool:
        """Whether he has no line in this sheet yet, and no other id at the same source."""
        last = self.known[player][-1]
        kinds = {id_.isdigit() for id_ in (last["id"], line["id"])}
        other_id = last["id"] and line["id"] and kinds == {False} and last["id"] != line["id"]
        return last["sheet"] != line["sheet"] and not other_id

    def _may_be(self, player: int, line: dict[Any, Any]) -> bool:
        names = (name_words(self.known[player][-1]["name"]), name_words(line["name"]))
        return may_be_one_name(*names)

    def _warn_of_merging(self, player: int, line: dict[Any, Any]) -> None:
        name = next((own["name"] for own in self.known[player] if own["name"]), "")
        if name and line["name"]:
            logger.warning(
                "%s in %s is taken for %s, as both wear #%s; if not, change one's number.",
                line["name"],
                self.sources[line["sheet"]],
                name,
                line["jersey"],
            )

    def _warn_of_spellings(self) -> None:
        """Names that are alike and never in one sheet may be one child, whom we have split."""
        if len(self.known) > _MOST_COMPARED:
            return
        for one, other in combinations(self.known, 2):
            a, b = one[-1]["name"], other[-1]["name"]
            apart = {line["sheet"] for line in one}.isdisjoint(line["sheet"] for line in other)
            if a and b and apart:
                alike = SequenceMatcher(None, name_letters(a), name_letters(b)).ratio() > 0.8
                if alike or may_be_one_name(name_words(a), name_words(b)):
                    logger.warning(
                        "%s and %s are taken for two players; if not, spell them alike.", a, b
                    )

    def _fault(self, line: dict[Any, Any], cause: str) -> BaseoutError:
        return BaseoutError(f"{self.sources[line['sheet']]}, row {line['row']}: {cause}")


def _keys(line: dict[Any, Any]) -> list[Any]:
    marks = [(part, line[part]) for part in ("id", "jersey") if line[part]]
    return [*marks, *_name_keys(line["name"])] or ["nobody"]


def _name_keys(name: str) -> list[Any]:
    """Its words in any order, for `Smith, Ann`, and its letters, for `Jo Ann` and `Joann`."""
    return [name_words(name), ("letters", name_letters(name))] if name_letters(name) else []


def _estimate_unrecorded(lines: pd.DataFrame, parts: Sequence[Part], role: Role) -> None:
    """Fill in a count that only some sheets have, at the player's rate in those or the team's.

    Zeros in its place would spread those sheets' runs, errors or steals over all the games.
    """
    known = lines[list(STATS)].fillna(0.0)
    outs = known.ab - known.h
    bases = dict.fromkeys(_AMONG_OUTS, outs) | dict.fromkeys(
        _AMONG_SINGLES, known.h - known.home_run
    )
    bases["hit_batter"] = known.walk + known.hit_batter
    for stat in STATS:
        recorded = lines[stat].notna().groupby(lines.sheet).transform("any")
        if stat in _NOT_MODELLED or recorded.all() or not recorded.any():
            continue
        base = bases.get(stat, known.pa)
        own, among = (
            (x * recorded).groupby(lines.player).transform("sum") for x in (known[stat], base)
        )
        usual = known[stat].sum() / max(base[recorded].sum(), 1.0)
        # A few plate appearances must not set the rate for many.
        rate = (own + usual * base) / (among + base).where(among + base > 0, np.inf)
        estimate = (rate * base).where(~recorded, 0.0)
        if stat in _AMONG_OUTS:
            estimate = estimate.clip(upper=(outs - lines[list(_AMONG_OUTS)].sum(axis=1)).clip(0))
        lines[stat] = known[stat] + estimate
        if holder := "walk" if stat == "hit_batter" else "single" * (stat in _AMONG_SINGLES):
            lines[holder] = (lines[holder] - estimate).clip(lower=0)
        lacking = ", ".join(parts[k].source for k in lines.sheet[~recorded].unique())
        logger.warning(
            "%s is missing from %s, and is estimated from the other sheets.",
            usual_heading(stat, role),
            lacking,
        )
