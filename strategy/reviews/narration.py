"""A reviewed game in words: its score, and who did what on each play."""

import pandas as pd

from baseout.data.plays.rows import player_names, scores_after
from baseout.data.plays.schema import STOPPED
from baseout.model.arrays import Bools
from baseout.model.errors import BaseoutError
from baseout.model.states import BASES
from baseout.strategy.reviews.players import credited

_BY_OUTS = {0: "safe on a muffed throw", 1: "out in play", 2: "double play", 3: "triple play"}
_SPOKEN = {"hit batter": "hit by pitch", "fielders choice": "fielder's choice"}


def require_one_game(plays: pd.DataFrame, purpose: str) -> None:
    if (count := plays["game"].nunique()) != 1:
        raise BaseoutError(f"{purpose} needs the plays of one game, not of {count}")


def team_names(plays: pd.DataFrame) -> tuple[str, str]:
    """The visitors and the home team."""
    away, home = plays["away_team"].iloc[0], plays["home_team"].iloc[0]
    return "Away" if pd.isna(away) else away, "Home" if pd.isna(home) else home


def headline(plays: pd.DataFrame) -> str:
    """`TOR 4, AZ 5, 2024-07-12`, with the innings if they were not as scheduled."""
    last, (away, home) = plays.iloc[-1], team_names(plays)
    away_score, home_score = (score[-1] for score in scores_after(plays))
    text = f"{away} {away_score}, {home} {home_score}"
    if not last["game_over"]:
        status = last["status"] if last["status"] in STOPPED else "in progress"
        text += f" ({status}, {last['half']} of inning {last['inning']})"
    elif last["inning"] != last["scheduled_innings"]:
        text += f" ({last['inning']} innings)"
    return text if pd.isna(last["date"]) else f"{text}, {last['date'].date()}"


def players_named(plays: pd.DataFrame, running: Bools | None = None) -> list[str]:
    """The name of the player who is `credited` with each play."""
    names = player_names(plays)
    return [
        "" if pd.isna(player) else names.get(player, player) for player in credited(plays, running)
    ]


def described(plays: pd.DataFrame) -> pd.DataFrame:
    """For each play: `when` it came, the `player` whose play it was, and `what` happened."""
    plays = plays.reset_index(drop=True)
    scoring = plays["runs"].map({0: "", 1: ", 1 run", **{n: f", {n} runs" for n in (2, 3, 4)}})
    event = plays["event"].astype(str).str.replace("_", " ")
    out, made = plays["event"] == "out_in_play", plays["outs_after"] - plays["outs"]
    event = event.mask(out, made.map(_BY_OUTS)).replace(_SPOKEN)
    kind = (plays["tactic"] == "bunt").map({True: "sacrifice bunt", False: "sacrifice fly"})
    event = event.mask(out & plays["sacrifice"] & (made == 1), kind)
    # A runner may go on the last pitch of a strikeout or a walk, which names only the batter's end.
    at_plate = plays["event"].isin(["strikeout", "walk"])
    stole, caught = (at_plate & plays[name].isin(BASES[1:]) for name in ("stole", "caught"))
    runner_out = at_plate & ~caught & (made > (plays["event"] == "strikeout"))
    runners = {"steal": stole, "caught stealing": caught, "runner out": runner_out}
    for words, happened in runners.items():
        event = event.mask(happened, event + f" and {words}")
    return pd.DataFrame(
        {
            "when": plays["half"].astype(str).str[:3] + " " + plays["inning"].astype(str),
            "player": players_named(plays),
            "what": event + scoring,
        }
    )


def biggest(plays: pd.DataFrame, count: int) -> list[int]:
    """The positions of the plays that moved the game most, the biggest first."""
    return list(plays["wpa"].abs().reset_index(drop=True).nlargest(count).index)
