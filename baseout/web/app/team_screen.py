"""The first screen: from a team's stat sheets to its order, its card and its explorer."""

from dataclasses import replace

import baseout as bo
from baseout.matchup.attendance import warn_of_shared_jerseys
from baseout.model.names import parse_names
from baseout.model.situation import MOST_SLOTS
from baseout.strategy.lineups.gain import gain_of, season_length, surviving_gain
from baseout.strategy.lineups.problem import MOST_BATTERS, LineupProblem
from baseout.web.app.form import FieldError, Form, beside
from baseout.web.app.sheet_fields import rules_of, scoring, sheet_of, team_of
from baseout.web.app.tables import drawn
from baseout.web.app.workers import Answer
from baseout.web.explorer import explorer_page


def roster(form: Form) -> Answer:
    """Who was read, in the order in which `read_team` lists a sheet's batters."""
    sheet = sheet_of(form, "sheets")
    if len(batters := sheet.batters()) > MOST_SLOTS:
        raise FieldError("sheets", f"this has {len(batters):,} batters: give one team's stats")
    lines = [*sheet.lines.to_dict("records"), *sheet.idle.to_dict("records")]
    players = list(zip([*batters, *sheet.batters(idle=True)], lines, strict=True))
    return Answer("app_roster.html", {"players": players})


def order(form: Form) -> Answer:
    problem = _problem(form)
    team, opponent = problem.team, scoring(form, "opponent_runs", problem.team, problem.rules)
    with beside("alternate" if form.text("alternate") else "here"):
        best = problem.best()
    comparable = len(best) == len(team.lineup)
    mine = form.choice("whose_order", ("best", "mine")) == "mine"
    values = {
        "lineup": team.lineup,
        "best": best.tolist(),
        "runs": problem.runs(best),
        "gain": gain_of(problem, best, opponent, season_length(problem)) if comparable else None,
        "mine": mine,
        "about": problem.about().parts(),
    }
    return Answer("app_order.html", values)


def luck(form: Form) -> Answer:
    """How much of the gain is likely to last. It takes the longest, so it is asked for last."""
    return Answer("app_luck.html", {"surviving": surviving_gain(_problem(form))})


def card(form: Form) -> Answer:
    game, side = _game(form, against_itself=True)
    either = form.choice("dugout", ("either", "home", "away")) == "either"
    made = bo.dugout_card(game, side, None if either else side)
    values = {
        "card": made,
        "pdf": drawn(bo.plot_card(made), "pdf"),
        "gained": form.ticked("gained"),
    }
    return Answer("app_card.html", values)


def explorer(form: Form) -> Answer:
    page = explorer_page(_game(form)[0])
    return Answer("app_explorer.html", {"page": page.encode(errors="replace")})


def _today(form: Form) -> tuple[bo.Team, bo.Rules]:
    """The team in the coach's own order, with only those who are here."""
    rules = rules_of(form)
    team = team_of(form, "sheets", rules)
    here = [team.batters[place] for place in form.indices("here", len(team.batters))]
    if not here:
        raise FieldError("here", "tick the players who are here")
    team = replace(team, absent=tuple(batter for batter in team.lineup if batter not in here))
    with beside("newcomers"):
        new = parse_names(form.text("newcomers"))
        team = bo.with_roster(team.with_lineup(here), newcomers=new)
    warn_of_shared_jerseys(team)
    return team, rules


def _problem(form: Form) -> LineupProblem:
    team, rules = _today(form)
    choose = form.whole_number("choose", 1, min(len(team.lineup), MOST_BATTERS))
    if choose is None and len(team.lineup) > MOST_BATTERS:
        raise FieldError("here", f"at most {MOST_BATTERS} can bat, and {len(team.lineup)} are here")
    with beside("alternate"):  # with no bench, only those who are here can be chosen
        here, column = replace(team, bench=()), form.text("alternate")
        return LineupProblem.of(None, here, rules, choose=choose, alternate=column)


def _game(form: Form, against_itself: bool = False) -> tuple[bo.Game, str]:
    """The game with the order that was chosen for the card, and the team's side in it.

    With no opponent given, it plays an average team or itself, as the commands' `--team` does.
    """
    team, rules = _today(form)
    team = team.with_lineup([team.lineup[i] for i in form.indices("order", len(team.lineup))])
    opponent: bo.League | bo.Team | None = scoring(form, "opponent_runs", team, rules)
    if opponent is None and against_itself:
        opponent = team = team.with_pitchers_of(None)
    if form.choice("dugout", ("either", "home", "away")) == "away":
        return bo.Game(rules=rules, away=team, home=opponent), "away"
    return bo.Game(rules=rules, away=opponent, home=team), "home"
