"""Whether lines from different sheets are one person's, such as his batting and his pitching."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from baseout.model.players import Player, PlayerT, name_words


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
    renumbered = len({p.jersey.lstrip("0") for p in (one, other) if p.jersey}) > 1
    if one.label == other.label:
        return Likeness.RENUMBERED if renumbered else Likeness.SAME
    found = Likeness.NONE if renumbered else _by_name(one, other)
    # Within a sheet the labels tell namesakes apart, so a part of a name is not enough there.
    if not found or (same_kind and found < Likeness.SAME_WORDS):
        return Likeness.NONE
    ids = {(p.register and p.register(p.id)) or p.id for p in (one, other) if p.id}
    return Likeness.NONE if len(ids) > 1 else found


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
