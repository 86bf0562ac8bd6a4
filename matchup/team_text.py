"""Who plays for a team, in the words that a game's results use."""

from baseout.model.roles import ROLE_NAMES, Role
from baseout.model.teams import Team


def who_plays(team: Team) -> dict[str, str]:
    """The batting order, the rotation if no one starter is chosen, and the bullpen."""
    pooled = team.rotation if team.starter and team.starter.pooled else ()
    groups = {"lineup": team.lineup, "rotation": pooled}
    told = {part: ", ".join(player.name for player in own) for part, own in groups.items()}
    if team.reserves and (share := team.reserves.shares_of(team.lineup).mean()):
        told["lineup"] += f"; the bench takes {share:.0%} of their turns"
    told["bullpen"] = _who_relieves(team) if team.has_pitchers else ""
    if told["bullpen"] and not (team.starter or team.amateur):
        told["bullpen"] += "; with no starter, from the first inning"
    return told


def _who_relieves(team: Team) -> str:
    if team.relief is None:
        return f"{team.bullpen.name}, as one pitcher" if team.bullpen else "the league's average"
    usual = list(zip(team.relief.pitchers, team._relief_roles, strict=True))
    if team.shares_every_inning:
        names = ", ".join(pitcher.name + f" ({role})" * bool(role) for pitcher, role in usual)
        otherwise = "otherwise " * any(role for _, role in usual)
        return f"{names}, {otherwise}in their usual shares"
    groups = {
        name: [pitcher.name for pitcher, role in usual if role == name]
        for name in (ROLE_NAMES[Role.CLOSER], ROLE_NAMES[Role.SETUP])
    }
    told = [f"{', '.join(names)} ({role})" for role, names in groups.items() if names]
    if others := len(usual) - sum(map(len, groups.values())):
        told[-1] += f" and {others} more"
    resting = ", ".join(pitcher.name for pitcher in team.unavailable)
    return ", ".join(told) + (resting and f"; unavailable: {resting}")
