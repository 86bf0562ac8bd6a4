"""A team's players and their roles, as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from baseout.model.about import About
from baseout.model.players import Batter, Pitcher, Player
from baseout.model.roles import Role, Shares
from baseout.model.teams import Team


def roster_table(team: Team) -> pd.DataFrame:
    # A rotation as one pitcher is no player.
    starter = None if team.starter is None or team.starter.pooled else team.starter
    groups: dict[str, Sequence[Batter | Pitcher]] = {
        "lineup": team.lineup,
        "bench": team.bench,
        "starter": [starter] if starter else [],
        "rotation": team.rotation,
        "reliever": team.relievers,
        "unavailable": team.unavailable,
        "other pitcher": team.other_pitchers,
    }
    listed = [(role, k, p) for role, players in groups.items() for k, p in enumerate(players, 1)]
    rows = [
        (role, order, p.name, p.bats if isinstance(p, Batter) else p.throws, p.id, p.jersey)
        for role, order, p in listed
    ]
    frame = pd.DataFrame(rows, columns=["role", "order", "player", "hand", "id", "jersey"])

    def column(shares: Shares | None, values: Sequence[Any], *roles: str) -> list[Any]:
        """Each player's value, on the first of his rows that has one of these roles."""
        own = dict[Player, Any](zip(shares.pitchers if shares else (), values, strict=True))
        return [own.pop(player, None) if role in roles else None for role, _, player in listed]

    relief, starts = team.relief, team.starts
    with_roles = None if team.amateur and not team.roles else relief
    frame["relief_role"] = column(with_roles, team._relief_roles if with_roles else (), "reliever")
    started = starts.shares[0].tolist() if starts else ()
    starters = "rotation", "reliever", "unavailable", "other pitcher"
    frame["starts"] = np.array(column(starts, started, *starters), float)
    for role in Role:
        shares = relief.shares[role].tolist() if relief else ()
        frame[role.name.lower()] = np.array(column(relief, shares, "reliever"), float)
    return About(team.label).noted_on(frame)
