"""`baseout card`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import baseout as bo
from baseout.cli.game_options import GameOptions
from baseout.cli.lineup import SearchOptions
from baseout.cli.options import Format, FormatOption, SeedOption, TeamName, ThreadsOption
from baseout.cli.output import save_figure, show_frame, show_record
from baseout.data.writing import FIGURE
from baseout.model.about import About
from baseout.model.errors import BaseoutError, logger

if TYPE_CHECKING:
    from baseout.model.arrays import Ints
    from baseout.strategy.lineups.problem import LineupProblem


def command(
    game_options: GameOptions,
    search: SearchOptions,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.pdf", help="The page to print."), FIGURE
    ] = None,
    dugout: Annotated[
        TeamName | None,
        Option(case_sensitive=False, help="Whether you are home or away. Default: either."),
    ] = None,
    as_given: Annotated[
        bool, Option("--as-given", help="Keep the order given, and do not look for the best.")
    ] = False,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """One page for the dugout: the order, who may steal, and a few rules of thumb."""
    from baseout.model.game_states import SIDE_NAMES
    from baseout.strategy.lineups.problem import LineupProblem

    if as_given and search != SearchOptions():
        raise BaseoutError("--as-given keeps the order, so it takes no limits on a search")
    game = game_options.game()
    teams = {side: team for side, team in zip(SIDE_NAMES, game.teams, strict=True) if team}
    if game_options.plays_itself and all(game.teams):
        # With no opponent the card is for average pitching, not for batting against one's own.
        for name, team in teams.items():
            if not game_options.names_pitchers(name):
                teams[name] = team.with_pitchers_of(None)
        game = game.between(*teams.values())
    if not teams:
        raise BaseoutError("give --team: a stat sheet, a team code or a team TOML file")
    if (side := game_options.team_side) is None:
        if len(teams) > 1 and dugout is None:
            raise BaseoutError("say whose card it is with --dugout, or give your team as --team")
        side = str(dugout) if len(teams) > 1 else next(iter(teams))
        dugout = dugout or TeamName(side)
    if not as_given:
        problem = LineupProblem.of(game.league, teams[side], game.rules, **search.limits())
        order = problem.in_order(best := problem.best(threads, seed or 0)).lineup
        _note_gain(problem, best)
        own = teams[side].lineup  # with no opponent, the team is on both sides
        ordered = {name: t.with_lineup(order) for name, t in teams.items() if t.lineup == own}
        game = game.between(**dict(zip(SIDE_NAMES, game.batting, strict=True)) | ordered)
    card = bo.dugout_card(game, side, dugout)
    if output:
        save_figure(bo.plot_card(card), output)
    if form is Format.CSV:
        show_frame(card.order, form)
        return
    rules = [
        {"option": option, "sentence": sentence, **asdict(rule)}
        for (option, own), section in zip(card.rules.items(), card.sections, strict=True)
        for rule, sentence in zip(own, section.sentences, strict=True)
    ]
    # The card says in a coach's words what it was made from.
    about = card.about if form is Format.JSON else About()
    show_record({"order": card.order, "rules": rules}, form, str(card), about)


def _note_gain(problem: "LineupProblem", best: "Ints") -> None:
    """A coach should know if the card's order is hardly better than his own."""
    import numpy as np

    if len(best) == len(problem.batters):
        logger.info(
            "Gain over the order given, by the players' lines: %+.3f runs a game. "
            "`lineup` says how much of a gain is likely to last, and --as-given keeps your order.",
            problem.runs(best) - problem.runs(np.sort(best)),
        )
