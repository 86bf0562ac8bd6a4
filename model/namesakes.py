"""Whether lines from different sheets are one person's, such as his batting and his pitching."""

import re
from collections.abc import Iterable

from baseout.model.players import Player, name_words

# What a sheet adds to tell two players of one name apart, as in "Ann Lee (#7)".
_DISTINCTION = re.compile(r"\s*\([^()]*\)$")


def is_among(player: Player, others: Iterable[Player]) -> bool:
    return any(_are_one(player, other) for other in others)


def _are_one(one: Player, other: Player) -> bool:
    """Two sheets may differ in a name's case, order or initials, and in the source of their ids."""
    if one.label == other.label:
        return True
    if one.id and one.id == other.id and type(one) is not type(other):
        return True
    numbers = {player.jersey.lstrip("0") or "0" for player in (one, other) if player.jersey}
    own, others = (name_words(_DISTINCTION.sub("", player.name)) for player in (one, other))
    if len(numbers) > 1 or not own & others:
        return False
    if type(one) is type(other):
        # Within a sheet the labels tell namesakes apart, so these are from two sheets or differ.
        if name_words(one.name) != name_words(other.name):
            return False
    elif own != others and not (one.jersey and other.jersey):
        return False
    ids = {(p.register and p.register(p.id)) or p.id for p in (one, other) if p.id}
    return len(ids) < 2
