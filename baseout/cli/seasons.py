"""`baseout seasons`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

import baseout as bo
from baseout.cli.options import Format, FormatOption
from baseout.cli.output import show_frame, table_text
from baseout.model.errors import BaseoutError, logger
from baseout.model.folders import data_folder
from baseout.model.progress import progress_bar


class Action(StrEnum):
    ADD = "add"
    LIST = "list"
    REMOVE = "remove"


def command(
    action: Annotated[
        Action, Argument(metavar="add|list|remove", case_sensitive=False)
    ] = Action.LIST,
    given: Annotated[
        list[str] | None,
        Argument(metavar="[FILE...|YEAR]", help="Play-by-play to add, or a year."),
    ] = None,
    skip_bad_games: Annotated[
        bool, Option("--skip-bad-games", help="Drop a damaged game, with a warning.")
    ] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """List the seasons, or add or remove one beyond the bundled ones.

    `add FILE...` builds a season from play-by-play in any format, or extends it. `add YEAR`
    downloads the games that are lacking. Seasons are kept in the folder that BASEOUT_DATA names, or
    else in your data folder.
    """
    from baseout.data.store.season_list import is_year

    years = [int(text) for text in given or () if is_year(text)]
    files = [text for text in given or () if not is_year(text)]
    if action is Action.LIST and given:
        raise BaseoutError(f"seasons list takes no file or year, and was given {given[0]}")
    if action is Action.ADD and not given:
        raise BaseoutError("seasons add needs files of play-by-play, or a year to download")
    if action is Action.REMOVE:
        if files or not years:
            raise BaseoutError("seasons remove needs a year, such as 2026")
        for year in years:
            bo.remove_season(year)
            logger.info("removed %d", year)
        return
    if files:
        bo.add_season(files, skip_bad_games=skip_bad_games)
    for year in years:
        with progress_bar(1, f"the download of {year}", counted=False) as progress:
            bo.add_season(year, skip_bad_games=skip_bad_games, progress=progress)
    _show_list(form)


def _show_list(form: Format) -> None:
    """As text, the bundled seasons share one row."""
    import pandas as pd

    from baseout.data.store.season_list import BUNDLED
    from baseout.data.store.seasons import latest_season, name_seasons

    frame = bo.list_seasons()
    bundled = frame[frame["source"] == BUNDLED]
    together = bundled.head(1).assign(
        season=name_seasons(bundled["season"]),
        games=bundled["games"].sum(),
        last_date=bundled["last_date"].max(),
    )
    shown = pd.concat([together, frame.drop(bundled.index)]).sort_index()
    shown = shown.assign(whole=shown["whole"].map({True: "yes", False: "no"}))
    text = (
        f"{table_text(shown.astype({'season': str}), {'games': ',.0f'})}\n\n"
        f"The default is {latest_season()}. Added seasons are kept in {data_folder()}."
    )
    show_frame(frame, form, text=text)
