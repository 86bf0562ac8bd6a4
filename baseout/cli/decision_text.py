"""The tables of a review's graded decisions, as values and for the terminal."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from baseout.cli.leaders import MANAGER_FORMATS
from baseout.cli.output import table_text
from baseout.model.options import STEALS, SWING_AWAY, in_words
from baseout.strategy.reviews import narration
from baseout.strategy.reviews.managers import manager_totals
from baseout.strategy.reviews.setting import GameFactory, games_of
from baseout.strategy.reviews.substitutions import AVERAGE_SUBSTITUTE
from baseout.strategy.substitutions.changes import NO_CHANGE

_AGAINST = (
    "A walk is set against pitching, with the batting side then taking its best option. That is "
    "named unless it is swinging away."
)
_NO_CHALLENGES = (
    "No challenge is recorded. MLB's game feeds hold them; Statcast exports and Retrosheet do not."
)
_GAINS = (
    "A gain is over making no change, and missed is what the best option would have added.\n"
    "Bad means that another was clearly better, and good that the change clearly gained."
)
_FORCED = "\n* Taken as a forced change, so the gain is over the average of those available."

_FORMATS = {"gain": "+.2%", "success_rate": ".0%", "break_even": ".0%"}
_FORMATS |= dict.fromkeys(("stake", "cost", "missed"), ".2%")


class Section(NamedTuple):
    """A title over a table with its number formats, and a note beneath. Any may be empty."""

    title: str
    table: pd.DataFrame = pd.DataFrame()
    formats: Mapping[str, str] = {}
    note: str = ""

    @property
    def text(self) -> str:
        table = table_text(self.table, self.formats) if len(self.table) else ""
        return "\n".join(filter(None, [self.title, table, self.note]))


def decision_sections(
    review: pd.DataFrame,
    grades: pd.DataFrame,
    challenges: pd.DataFrame,
    changes: pd.DataFrame,
    setup: GameFactory,
) -> list[Section]:
    """Tactics, substitutions, challenges and totals. Of several games, each row names its own."""
    sections = [_decisions(review, grades)]
    if len(changes):
        sections.append(_substitutions(review, changes))
    if len(challenges):
        sections.append(_challenges(review, challenges))
    elif any(game.rules.challenges for _, game in games_of(review.iloc[:1], setup)):
        sections.append(Section("", note=_NO_CHALLENGES))
    if len(grades) or len(changes):
        totals = manager_totals(review, grades, changes)
        sections.append(Section("Each manager's decisions, in wins", totals, MANAGER_FORMATS))
    return sections


def _where(review: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """The situation before some plays."""
    plays = review.iloc[rows].reset_index(drop=True)
    where = plays[["game"] * (review["game"].nunique() > 1) + ["inning", "outs", "bases"]]
    return where.assign(
        inning=narration.described(plays)["when"],
        score=plays["away_score"].astype(str) + "-" + plays["home_score"].astype(str),
    )


def _substitutions(review: pd.DataFrame, changes: pd.DataFrame) -> Section:
    title = "Pitching changes and pinch hitters, against those who were still available"
    forced, best = changes["against"] == AVERAGE_SUBSTITUTE, changes["missed"] == 0
    table = _where(review, changes["play"].to_numpy()).assign(
        team=changes["team"],
        decision=changes["decision"].map(in_words),
        player=changes["player"],
        replaced=changes["replaced"].mask(forced, changes["replaced"] + " *"),
        gain=changes["gain"],
        best=changes["best"].replace({NO_CHANGE: in_words(NO_CHANGE)}).mask(best, "this"),
        missed=changes["missed"].mask(best),
        verdict=changes["verdict"],
    )
    return Section(title, table, _FORMATS, _GAINS + _FORCED * bool(forced.any()))


def _decisions(review: pd.DataFrame, grades: pd.DataFrame) -> Section:
    title = "Decisions, by what they gained the deciding side before the outcome was known"
    if grades.empty:
        return Section(
            title, note="There was no steal attempt, sacrifice or intentional walk to grade."
        )
    rows, graded = grades.index.to_numpy(), grades.reset_index(drop=True)
    verdict = (graded["gain"] > 0).map({True: "good", False: "bad"})
    decision = graded["decision"].map(in_words)
    decision = decision.mask(graded["inferred"], decision + " (inferred)")
    unusual = graded["against"].notna() & graded["against"].ne(SWING_AWAY)
    against = graded["against"].map(in_words, na_action="ignore").astype("string")
    needs = graded["break_even"].map("{:.0%}".format, na_action="ignore").astype("string")
    needs = needs.mask(graded["pays"] == "below", "under " + needs)
    needs = needs.mask(graded["pays"].isin(["never", "always"]), graded["pays"])
    batters, runners = (
        pd.Series(np.take(narration.players_named(review, np.full(len(review), running)), rows))
        for running in (False, True)
    )
    table = _where(review, rows).assign(
        count=graded["decision_count"],
        player=runners.where(graded["decision"].isin(STEALS), batters),
        decision=decision.mask(unusual, decision + " (against " + against + ")"),
        success_rate=graded["success_rate"],
        break_even=needs.str.rjust(len("break even")),
        gain=graded["gain"],
        verdict=verdict.mask(graded["toss_up"].eq(True), "toss-up").where(graded["gain"].notna()),
        outcome=narration.described(review.iloc[rows])["what"].to_numpy(),
    )
    return Section(title, table, _FORMATS | {"break_even": ""}, _AGAINST * bool(unusual.any()))


def _challenges(review: pd.DataFrame, grades: pd.DataFrame) -> Section:
    title = "Challenges, by what they gained at the league's rate of overturns, before the replay"
    where = _where(review, grades["play"].to_numpy()).set_axis(grades.index)
    verdict = (grades["gain"] >= 0).map({True: "good", False: "only if surer"})
    table = where.assign(
        **{name: grades[name] for name in ("count", "call")},
        player=grades["challenger"],
        left=grades["challenges"],
        **{name: grades[name] for name in ("stake", "cost", "success_rate", "break_even", "gain")},
        verdict=verdict.where(grades["gain"].notna()),
        outcome=grades["overturned"].map({True: "overturned", False: "upheld"}),
    )
    return Section(title, table, _FORMATS)
