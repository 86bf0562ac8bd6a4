"""The grades of managers' decisions, beside the plays that came of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from baseout.matchup.game import Game
from baseout.model.errors import logger
from baseout.model.options import BUNTS
from baseout.model.progress import with_progress
from baseout.strategy.decisions.grade import graded, with_attempts
from baseout.strategy.reviews.informed_games import InformedGames
from baseout.strategy.reviews.setting import GameFactory, games_of


def graded_decisions(plays: pd.DataFrame, setup: GameFactory, informed: bool) -> pd.DataFrame:
    """`grade_decisions` for any number of games, indexed by the positions of the plays."""
    numbered = plays.reset_index(drop=True)
    grades = [
        grade
        for rows, game in games_of(numbered, setup)
        for grade in _grades(with_attempts(numbered.iloc[rows]), game, setup, informed)
    ]
    found = pd.concat(grades).astype({"toss_up": "boolean", "inferred": "boolean"})
    if unnamed := numbered["event"].eq("running_play").sum():
        logger.warning(
            "running plays with no stated cause: %d, of which %d very likely steal attempts are "
            "graded and marked as inferred",
            unnamed,
            found["inferred"].sum(),
        )
    return found.sort_index(kind="stable")


def with_decisions(result: pd.DataFrame, grades: pd.DataFrame) -> pd.DataFrame:
    """Plays or pitches with the grades' columns. Of two decisions on a row, it has the later.

    Among pitches a bunt is on its first offer, and any other decision on the pitch of its play.
    """
    rows = grades.index.to_numpy()
    if "pitch" in result:
        pitches = result.reset_index(drop=True)
        ends, offers = (
            pitches["play"][wanted].dropna().drop_duplicates()
            for wanted in (pitches["event"].notna(), pitches["bunt"])
        )
        end, offer = (
            pd.Series(each.index, each.to_numpy(int)).reindex(rows) for each in (ends, offers)
        )
        bunt = grades["decision"].isin(BUNTS).to_numpy() & offer.notna().to_numpy()
        rows = np.where(bunt, offer, end).astype(int)
    placed = grades.set_axis(rows)
    placed = placed[~placed.index.duplicated("last")].reindex(range(len(result)))
    return result.assign(**{str(name): column.array for name, column in placed.items()})


def _grades(
    plays: pd.DataFrame, setting: Game, setup: GameFactory, informed: bool
) -> Iterator[pd.DataFrame]:
    if not informed:
        yield graded(_by_half(plays), setting)
        return
    yield graded(plays.iloc[:0], setting)  # which has the columns, if nothing else does
    games = InformedGames(plays, setting, setup)
    for rows, played in with_progress(games, plays["game"].nunique(), "games' tactics"):
        for stint in played.stints:
            part = plays.iloc[rows[stint.plays]]
            if (part["other_tactic"].notna() | part["first_offer"]).any():
                spots = [played.situation(stint, row) for row in stint.plays]
                yield graded(_by_half(part), played.game(stint), spots.__getitem__)


def _by_half(plays: pd.DataFrame) -> pd.DataFrame:
    """The model's home team is the one that bats last, so where that was away, swap the sides."""
    swapped = plays["home_bats_first"]
    if not swapped.any():
        return plays
    plain = plays.astype({"away_team": object, "home_team": object})
    sides = {
        f"{side}_{part}": plain[f"{side}_{part}"].mask(swapped, plain[f"{other}_{part}"])
        for side, other in (("away", "home"), ("home", "away"))
        for part in ("score", "team")
    }
    return plays.assign(**sides, home_bats_first=False)
