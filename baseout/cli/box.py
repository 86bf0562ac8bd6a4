"""`baseout forecast --box`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

import baseout as bo
from baseout.cli.options import Format, SeedOption, ThreadsOption, parse_count
from baseout.cli.output import show_frame, table_text
from baseout.model.errors import BaseoutError
from baseout.model.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from baseout.strategy.box_scores import BoxForecast

_HEADINGS = {
    "batter": {"pa": "PA", "hits": "H", "home_runs": "HR", "walks": "BB", "strikeouts": "SO"}
    | {"runs": "R", "rbi": "RBI", "steals": "SB", "p_hit": "a hit", "p_home_run": "a homer"},
    "pitcher": {"pa": "BF", "hits": "H", "home_runs": "HR", "walks": "BB", "strikeouts": "SO"}
    | {"runs": "R", "outs_pitched": "outs"},
}
_CHANCES = ("a hit", "a homer")
_LEAST_SHOWN = 0.01  # the terminal omits a number that nobody is this likely to reach, or to miss
_MOST_COLUMNS = 12


@dataclass(frozen=True)
class BoxOptions:
    box: Annotated[
        bool, Option("--box", help="Each starting batter's and pitcher's line, by simulation.")
    ] = False
    stat: Annotated[
        str | None,
        Option(
            metavar="NAME", help="With --box, the chance of each number of these, such as hits."
        ),
    ] = None
    games: Annotated[
        int | None,
        Option(metavar="N", parser=parse_count, help="With --box, the games to simulate."),
    ] = None
    seed: SeedOption = None
    threads: ThreadsOption = None

    def wanted(self) -> bool:
        """Whether a box score is asked for. Its other options mean nothing without one."""
        given = [name for name, value in vars(self).items() if value is not None and name != "box"]
        if given and not self.box:
            raise BaseoutError(f"--{given[0]} goes with --box; any other forecast is exact")
        return self.box

    def show(self, game: "bo.Game", form: bool | float, through: int | None, style: Format) -> None:
        from baseout.model.box import STATS
        from baseout.model.checks import choice
        from baseout.strategy.box_scores import GAMES

        stat = self.stat and choice("--stat", self.stat.lower().replace("-", "_"), STATS)
        games = GAMES if self.games is None else self.games
        with progress_bar(games, "games") as advance:
            result = bo.forecast_box(
                game,
                games,
                form=form,
                through=through,
                seed=self.seed,
                threads=self.threads,
                progress=advance,
            )
        frame = result.distribution(stat) if stat else result.lines
        if frame.empty:
            raise BaseoutError(f"nobody in this game has {stat} to forecast")
        text = _distribution_text(frame, stat) if stat else _lines_text(result)
        show_frame(frame, style, text=f"{text}\n\n{games:,} games, with seed {result.seed}.")


def _lines_text(result: "BoxForecast") -> str:
    """Each side's batters and then its pitchers, with the rest of the team and its totals."""
    import pandas as pd

    everyone, tables = pd.concat([result.lines, result.others.query("pa > 0")]), []
    for (side, role), rows in everyone.groupby(["side", "role"]):
        headings = _HEADINGS[str(role)]
        shown = rows[["player", *headings]].rename(columns=headings)
        if len(shown) > 1:
            means = shown.drop(columns=["player", *_CHANCES], errors="ignore")
            shown = pd.concat([shown, means.sum(min_count=1).to_frame().T.assign(player="total")])
        formats = {name: ".0%" if name in _CHANCES else ".2f" for name in headings.values()}
        tables.append(table_text(shown.rename(columns={"player": f"{side} {role}s"}), formats))
    return "\n\n".join(tables)


def _distribution_text(frame: "pd.DataFrame", stat: str) -> str:
    """A table for each role, with a row a player and his chance of at least each number."""
    tables = []
    for role, rows in frame.groupby("role"):
        player = (rows["number"] == 0).cumsum()
        wide = rows.assign(row=player).pivot(index="row", columns="number", values="at_least")
        wide = wide.fillna(0.0)
        wide = wide.loc[:, (wide.max() >= _LEAST_SHOWN) & (wide.min() <= 1 - _LEAST_SHOWN)]
        if (step := -(-wide.shape[1] // _MOST_COLUMNS)) > 1:
            wide = wide.loc[:, wide.columns % step == 0]
        wide = wide.add_suffix("+")
        who = rows.loc[rows["number"] == 0, ["side", "player"]].rename(columns={"player": role})
        shown = who.set_index(wide.index).join(wide)
        tables.append(table_text(shown, dict.fromkeys(wide.columns, ".0%")))
    return "\n\n".join([f"The chance of at least so many {stat.replace('_', ' ')}", *tables])
