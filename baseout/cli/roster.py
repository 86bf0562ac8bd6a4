"""`baseout roster`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from baseout.cli.options import Format, FormatOption
from baseout.cli.output import show_frame, table_text
from baseout.cli.team_options import TeamOptions
from baseout.model.errors import BaseoutError

if TYPE_CHECKING:
    import pandas as pd


def command(
    options: TeamOptions,
    pitching: Annotated[
        list[str] | None,
        Option(metavar="SHEET", help="Its staff, from a sheet of pitchers or projections."),
    ] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """A team's lineup, bench, rotation and relievers, with each pitcher's share of each role."""
    from baseout.matchup.attendance import warn_of_shared_jerseys

    if (team := options.chosen(pitching)) is None:
        raise BaseoutError("give --team: a team code, a team TOML file or a stat sheet")
    warn_of_shared_jerseys(team)
    frame = team.roster()
    show_frame(frame, form, text=_text(frame))


def _text(frame: "pd.DataFrame") -> str:
    """The table with shares as percentages, and without the columns that nobody has."""
    shares = frame.select_dtypes(float).map("{:.0%}".format, na_action="ignore")
    cells = frame.astype(object).assign(**dict(shares.astype(object))).fillna("")
    return table_text(cells.loc[:, (cells != "").any()])
