"""Whether lines from different sheets are one person's, such as his batting and his pitching.

A pitcher is matched to an absent batter by his name, by part of it, or by his number and one word
of his name. A guess gets a warning, and a name that could as well be that of someone present is
refused. So are a batter and a pitcher who match nobody but `may_be_one`, if only one is absent.
"""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from enum import IntEnum

from baseout.model.players import Player, PlayerT, name_words

_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})
_LEAST_SPELLING_RATIO = 0.75  # one letter of four may be a slip


class Likeness(IntEnum):
    """The reasons to take two lines for one person's, from the weakest."""

    NONE = 0
    RENUMBERED = 1  # the same name with another number
    SHARED_WORD = 2  # the same number, as for Bill Lee and William Lee
    SHORTENED = 3  # Ann or A. Lee for Ann Lee, with no number to go by
    SHORTENED_WITH_NUMBER = 4
    SAME_WORDS = 5  # in any case or order
    SAME = 6

    @property
    def is_guess(self) -> bool:
        return self <= Likeness.SHORTENED


def best_fits(
    player: Player, candidates: Iterable[PlayerT], peers: Sequence[Player]
) -> list[PlayerT]:
    """The candidates who are most like a player, of those who are no more like any of his peers."""
    fits = {
        candidate: own
        for candidate in candidates
        if (own := likeness(player, candidate))
        and all(likeness(peer, candidate) <= own for peer in peers)
    }
    return [candidate for candidate, own in fits.items() if own == max(fits.values())]


def likeness(one: Player, other: Player) -> Likeness:
    """Two sheets may differ in how they write a name, and in the source of their ids."""
    same_kind = type(one) is type(other)
    if one.id and one.id == other.id and (one.label == other.label or not same_kind):
        return Likeness.SAME
    renumbered = _numbers_differ(one, other)
    if one.label == other.label:
        return Likeness.RENUMBERED if renumbered else Likeness.SAME
    found = Likeness.NONE if renumbered else _by_name(one, other)
    # Within a sheet the labels tell namesakes apart, so a part of a name is not enough there.
    if not found or (same_kind and found < Likeness.SAME_WORDS):
        return Likeness.NONE
    return Likeness.NONE if _ids_differ(one, other) else found


def may_be_one(one: Player, other: Player) -> bool:
    """Whether two lines with no `likeness` could still be one person's, by a nickname or a slip.

    This is never enough to match them, since Cal Cruz may be Calvin Cruz or Callie's brother.
    """
    if _numbers_differ(one, other) or _ids_differ(one, other):
        return False
    if (one.jersey and other.jersey) or _surname(one) & _surname(other):
        return True
    few, many = sorted(map(_words, (one, other)), key=len)
    return bool(few) and all(any(_spelled_alike(own, word) for word in many) for own in few)


def _numbers_differ(one: Player, other: Player) -> bool:
    return len({p.jersey.lstrip("0") for p in (one, other) if p.jersey}) > 1


def _ids_differ(one: Player, other: Player) -> bool:
    return len({(p.register and p.register(p.id)) or p.id for p in (one, other) if p.id}) > 1


def _words(player: Player) -> frozenset[str]:
    return name_words(player.name) - _SUFFIXES - {player.jersey}


def _surname(player: Player) -> frozenset[str]:
    """The words of the last part of his name, or of the last before a comma, unless initials."""
    own = _words(player)
    parts = (name_words(part) & own for part in reversed(player.name.partition(",")[0].split()))
    return frozenset(word for word in next(filter(None, parts), ()) if len(word) > 1)


def _spelled_alike(one: str, other: str) -> bool:
    shortened = one.startswith(other) or other.startswith(one)
    return shortened or SequenceMatcher(None, one, other).ratio() >= _LEAST_SPELLING_RATIO


def _by_name(one: Player, other: Player) -> Likeness:
    """For two players whose numbers do not differ."""
    # A sheet puts the number in a name that is missing or shared, as in "Ann Lee (#7)".
    own, others = (name_words(player.name) - {player.jersey} for player in (one, other))
    if own and own == others:
        return Likeness.SAME_WORDS
    shortened = _shortens(own, others) or _shortens(others, own)
    if one.jersey and other.jersey:
        if shortened:
            return Likeness.SHORTENED_WITH_NUMBER
        return Likeness.SHARED_WORD if own & others else Likeness.NONE
    is_enough = shortened and own & others and not (one.id or other.id)
    return Likeness.SHORTENED if is_enough else Likeness.NONE


def _shortens(short: frozenset[str], full: frozenset[str]) -> bool:
    """Whether each word of one name is a word of the other, or the initial of one that is left."""
    return short - full <= {word[0] for word in full - short}
