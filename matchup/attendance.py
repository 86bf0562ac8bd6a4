"""Who plays today: the order that was chosen, those who are absent, and newcomers.

A newcomer with the number or the name of a batter who is present is refused. Any other two who
share a number get a warning.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from baseout.matchup.rosters import batter_for
from baseout.matchup.stand_ins import with_stand_ins
from baseout.model.errors import BaseoutError, logger
from baseout.model.namesakes import best_fits, likeness
from baseout.model.players import (
    PA_RESULTS,
    Batter,
    Line,
    Player,
    find_each,
    find_player,
    matching,
    name_words,
)
from baseout.model.teams import Team

_NUMBER_IN_NAME = re.compile(r"\(?#\s*(\d+)\)?|^(\d+)$")


def with_roster(
    team: Team,
    players: Sequence[str | int] = (),
    *,
    absent: Sequence[str | int] = (),
    newcomers: Sequence[str | int] = (),
) -> Team:
    """A team as it is today. A name, part of one, an id or a jersey number names a player.

    Parameters
    ----------
    team : Team
        The team.
    players : list of str, optional
        The batters in order. The others go to the bench.
    absent : list of str, optional
        Those who neither bat nor pitch, even if `players` or a later staff names them. A
        major-league lineup keeps its length: a newcomer comes in, or else the bench's best hitter
        who leaves a legal defence. He drops down the order until no better hitter is behind him.
    newcomers : list of str, optional
        Batters with no record, as in "Zoe" or "Zoe #14". Each hits like the average of the team's
        league, and bats last unless `players` gives him a slot. In a full major-league lineup he
        is on the bench. One who has the number or the name of a batter who is present is refused.

    Returns
    -------
    Team
        A copy with these players. An amateur team keeps the run environment of its whole sheet.

    Examples
    --------
    >>> import baseout as bo
    >>> team = bo.read_team(b"No,Name,AB,H,2B,3B,HR,BB\\n7,Ann,40,9,2,0,1,5\\n9,Bo,40,8,1,0,0,3")
    >>> today = bo.with_roster(team, absent=[7], newcomers=["Zoe #14"])
    >>> [(batter.jersey, batter.name) for batter in today.lineup]
    [('9', 'Bo'), ('14', 'Zoe')]
    """
    order, away, new = map(_names, ("players", "absent", "newcomers"), (players, absent, newcomers))
    gone = [_named(team, name) for name in away]
    # A newcomer may wear the number of someone who is absent, and then the number means him.
    joined = [_newcomer(team, name) for name in new]
    if both := [batter.name for batter in joined if _among(batter, gone)]:
        raise BaseoutError(f"{both[0]} cannot be both absent and a newcomer")
    if len({batter.name.casefold() for batter in joined}) < len(joined):
        raise BaseoutError("a newcomer is named twice")
    present = [batter for batter in team.lineup if not _among(batter, gone)]
    for new_batter in joined:
        if new_batter not in team.batters:
            _require_stranger(new_batter, present)
    if joined:
        team = replace(team, bench=(*joined, *(b for b in team.bench if b not in joined)))
    if order:
        here = [batter for batter in team.batters if not _among(batter, gone)]

        def batter(name: str) -> Batter:
            found = {*matching(here, name)} if gone else set()
            return found.pop() if len(found) == 1 else batter_for(team, name)

        team = team.with_lineup(find_each(order, batter))
    if joined and team.season is None:
        late = [batter for batter in joined if batter not in team.lineup]
        team = replace(team.with_lineup([*team.lineup, *late]), ordered=team.ordered)
    return _without(team, gone, joined) if gone else team


def has_player(team: Team, name: str) -> bool:
    """Whether a name could mean any of a team's batters or pitchers."""
    return bool(matching(team.batters, name) or matching(team.pitchers, name))


def warn_of_shared_jerseys(team: Team) -> None:
    """Two batters in today's order with one number may be one child under two names."""
    wearing = defaultdict[str, list[str]](list)
    for batter in dict.fromkeys(team.lineup):
        wearing[batter.jersey].append(batter.name)
    for jersey, names in wearing.items():
        if jersey and len(names) > 1:
            logger.warning(
                "%s share #%s, and each bats as a different player.", " and ".join(names), jersey
            )


def _names(argument: str, given: Sequence[str | int]) -> list[str]:
    if isinstance(given, str):
        raise BaseoutError(f"{argument} must be a list of names, not the one text {given!r}")
    return list(map(str, given))


def _everyone(team: Team) -> list[Player]:
    """Each person once, though he both bats and pitches."""
    only_pitch = (p for p in team.pitchers if not best_fits(p, team.batters, team.pitchers))
    everyone: list[Player] = [*only_pitch, *team.batters]
    return list({player.label: player for player in everyone}.values())


def _named(team: Team, name: str) -> Player:
    """One who both bats and pitches may be named as either sheet has him."""
    everyone = _everyone(team)
    if not matching(everyone, name):
        arms = matching(team.pitchers, name)
        found = {batter for arm in arms for batter in best_fits(arm, team.batters, team.pitchers)}
        if len(found) == 1:
            return found.pop()
    return find_player(everyone, name, f"the players of {team.name}")


def _among(player: Player, others: Sequence[Player]) -> bool:
    return any(player.label == other.label for other in others)


def _newcomer(team: Team, given: str) -> Batter:
    """A new batter, or one of the team's own who has not yet batted."""
    number = _NUMBER_IN_NAME.search(given := given.strip())
    jersey = (number[1] or number[2]) if number else ""
    name = " ".join(_NUMBER_IN_NAME.sub(" ", given).split())
    if not (jersey or name_words(name)):
        raise BaseoutError("a newcomer needs a name or a number")
    found = matching(team.batters, name or f"#{jersey}")
    if len(idle := [batter for batter in found if not batter.line.pa]) == len(found) == 1:
        return idle[0]
    if same := [b for b in found if not name or name_words(b.name) == name_words(name)]:
        raise BaseoutError(
            f"{same[0].name} already has a record for {team.name}: "
            "give the newcomer a name of his own"
        )
    prior = team.lineup[0].prior if team.amateur else None
    line = Line.of(np.zeros(len(PA_RESULTS)))
    return Batter(name or f"#{jersey}", line, jersey=jersey, prior=prior)


def _require_stranger(newcomer: Batter, present: Sequence[Batter]) -> None:
    """Refuse one who is probably in the order already, and would bat twice."""
    number, words = newcomer.jersey, name_words(newcomer.name)
    wearing = matching(present, f"#{number}") if number else []
    for batter in present:
        own = name_words(batter.name)
        # Beside a Zoe, a Zoe Park is someone else only if their numbers differ.
        is_fuller_name = own and own < words and not (number and batter.jersey)
        if batter in wearing or is_fuller_name or matching([batter], newcomer.name):
            who = batter.name + f" (#{batter.jersey})" * bool(batter.jersey)
            raise BaseoutError(
                f"the newcomer {newcomer.name} is probably {who}, who is already in the order: "
                "if he is someone else, give him a full name and a number of his own"
            )


def _without(team: Team, gone: Sequence[Player], newcomers: Sequence[Batter]) -> Team:
    bench = [batter for batter in team.bench if not _among(batter, gone)]
    lineup = [batter for batter in team.lineup if not _among(batter, gone)]
    vacant = [slot for slot, batter in enumerate(team.lineup) if _among(batter, gone)]
    if vacant and team.season is not None:
        lineup = with_stand_ins(team, vacant, bench, newcomers)
        bench = [batter for batter in bench if batter not in lineup]
        for batter in (team.lineup[slot] for slot in vacant):
            if any(likeness(batter, pitcher) for pitcher in team.rotation):
                logger.info("%s leaves the rotation too.", batter.name)
    if not lineup:
        raise BaseoutError(f"all the batters of {team.name} are absent")
    return replace(team, lineup=tuple(lineup), bench=tuple(bench), absent=(*team.absent, *gone))
