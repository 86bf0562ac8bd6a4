"""The card's content, and its sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from baseout.matchup.averaged import AveragedGame
from baseout.matchup.game import Game
from baseout.model.about import About
from baseout.model.arrays import Floats
from baseout.model.checks import choice
from baseout.model.errors import BaseoutError
from baseout.model.game_states import AWAY, HOME, SIDE_NAMES, SIDES
from baseout.model.names import without_extensions
from baseout.model.options import SACRIFICE, STEAL_SECOND, STEAL_THIRD
from baseout.model.rules import Rules
from baseout.model.teams import Team
from baseout.strategy.card.lights import BY_EYE, LEAST_TRIES, LIGHTS, Gamble, gambles_of, light_of
from baseout.strategy.card.rules_of_thumb import RuleOfThumb, rules_of_thumb
from baseout.strategy.decisions.chart import WIDEST_LEAD
from baseout.strategy.decisions.options import option_set
from baseout.strategy.lineups.problem import MOST_BATTERS

_HEADINGS = {
    STEAL_SECOND: "Runner on first only: steal second?",
    STEAL_THIRD: "Runner on second only: steal third?",
    SACRIFICE: "Runner on first only: give up an out to bunt him over?",
}
_BUNTER = "an average hitter"
# Where no rate of bunts is known, advice must hold at both of these.
_BUNT_RATES = (0.7, 1.0)


class Section(NamedTuple):
    """A question on the card, and its answers in order. The first that fits applies."""

    heading: str
    sentences: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class DugoutCard:
    """The result of `dugout_card`. `plot_card` draws it as a page.

    Attributes
    ----------
    title, setting : str
        The team's name, and its rules in a coach's words.
    order : DataFrame
        `slot`, `jersey`, `player`, `steals`, `tries`, the `steal_rate` expected at second base and
        the `light`: green, yellow or red. The last two are missing if no steals are recorded.
    rules : dict of str to tuple of RuleOfThumb
        By option, its rules in order.
    spots : dict of str to DataFrame
        By option, the chart that the rules were checked against.
    sections : tuple of Section
        The rules in words, each option's under its `heading`.
    key : tuple of str
        How to read the card.
    about : About
        What the result was computed from.
    """

    title: str
    setting: str
    order: pd.DataFrame
    rules: Mapping[str, tuple[RuleOfThumb, ...]]
    spots: Mapping[str, pd.DataFrame]
    sections: tuple[Section, ...]
    key: tuple[str, ...]
    about: About = field(repr=False)

    def __str__(self) -> str:
        width = self.order["player"].str.len().max()
        order = [
            f"{slot:>2}  {jersey and '#'}{jersey:<{3 + (not jersey)}} {player:<{width}}  {light}"
            for slot, jersey, player, light in self.order.fillna({"light": ""})[
                ["slot", "jersey", "player", "light"]
            ].to_numpy()
        ]
        sections = ([s.heading, *(f"  {line}" for line in s.sentences)] for s in self.sections)
        blocks = [[self.title, self.setting], order, *sections, list(self.key)]
        return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks if block)

    __repr__ = __str__


def dugout_card(game: Game, team: str | None = None, dugout: str | None = None) -> DugoutCard:
    """A team's order, who is green, yellow or red to steal, and a few rules of thumb.

    Each rule is checked in every spot of `decision_chart` that it governs, with any number of runs
    in, for every runner that it speaks of. Following it never costs over a quarter of a point
    of win chance there, with the lineup's average batter up. `decide` takes the real batter, and
    may differ by more.

    Parameters
    ----------
    game : Game
        The game. The card has its team's order as it is, and `study_lineup` finds a better one.
    team : {"away", "home"}, optional
        The side of `game` whose card it is. By default the home side, if that is a team.
    dugout : {"away", "home"}, optional
        Whether that team bats first or last today. By default the card holds for both.

    Returns
    -------
    DugoutCard
        The `order` with each runner's `light`, and the `rules`.

    Examples
    --------
    >>> import baseout as bo
    >>> card = bo.dugout_card(bo.Game(home=bo.team("CIN", 2024)))
    >>> card.order.set_index("player").light["Elly De La Cruz"]
    'green'
    """
    side = (HOME if game.teams[HOME] else AWAY) if team is None else _side("team", team)
    if (club := game.teams[side]) is None:
        raise BaseoutError(f"a card needs a team, and the {SIDE_NAMES[side]} side is not one")
    if len(club.lineup) > MOST_BATTERS:
        raise BaseoutError(
            f"a card has room for {MOST_BATTERS} batters, not {len(club.lineup)}: "
            "name today's with --players, or the others with --absent"
        )
    games = {
        each: AveragedGame.of(game if each == side else game.between(*game.batting[::-1]))
        for each in (SIDES if dugout is None else [_side("dugout", dugout)])
    }
    offered = option_set(game, side)
    names = list(_HEADINGS) if offered.league.steals else [SACRIFICE]
    gambles = gambles_of(games, names)
    order = _order(club, gambles.get(STEAL_SECOND), offered.lineup_has_steals, offered.amateur)
    rules = {
        name: rules_of_thumb(gamble.spots, _gains(gamble, club, order), warn=name != SACRIFICE)
        for name, gamble in gambles.items()
    }
    groups = [
        light for light in LIGHTS if order["light"].isna().any() or light in {*order["light"]}
    ]
    return DugoutCard(
        without_extensions(club.name),
        _setting(game.rules, dugout, offered.league.steals),
        game.about.noted_on(order),
        rules,
        {name: gamble.spots for name, gamble in gambles.items()},
        tuple(Section(_HEADINGS[n], tuple(_sentences(own, groups))) for n, own in rules.items()),
        tuple(_key(order, offered.league.steals, offered.amateur)),
        game.about,
    )


def _side(name: str, given: str) -> int:
    return SIDE_NAMES.index(choice(name, given, SIDE_NAMES))


def _order(team: Team, second: Gamble | None, recorded: bool, amateur: bool) -> pd.DataFrame:
    rows = [(b.jersey, b.name, round(b.steals), round(b.steals + b.caught)) for b in team.lineup]
    order = pd.DataFrame(rows, columns=["jersey", "player", "steals", "tries"])
    order.insert(0, "slot", np.arange(len(order)) + 1)
    order = order.assign(steal_rate=np.nan, light=pd.array([None] * len(order), "string"))
    if second and recorded and not np.isnan(second.rates(None)).any():
        order["steal_rate"] = [second.rates(runner)[0] for runner in team.lineup]
        order["light"] = pd.array([light_of(b, second, amateur) for b in team.lineup], "string")
    return order


def _gains(gamble: Gamble, team: Team, order: pd.DataFrame) -> dict[str, Floats]:
    """By group, what each of its players gains in each spot."""
    if gamble.name == SACRIFICE:
        if np.isnan(gamble.rates(None)).any():
            return {_BUNTER: np.array([gamble.gains_at(rate) for rate in _BUNT_RATES])}
        return {_BUNTER: gamble.gains(None)[None]}
    if order["light"].isna().any():
        return {light: gamble.gains_at(rate)[None] for light, rate in BY_EYE.items()}
    gains = np.array([gamble.gains(runner) for runner in team.lineup])
    members = {light: (order["light"] == light).to_numpy(bool) for light in LIGHTS}
    return {light: gains[own] for light, own in members.items() if own.any()}


def _sentences(rules: tuple[RuleOfThumb, ...], lights: list[str]) -> Iterator[str]:
    for rule in rules:
        if rule.when:
            when = f"otherwise, {rule.when}" if rule.overruled else rule.when
        else:
            when = "any other time" if rule.overruled else "always"
        if _BUNTER in rule.go + rule.hold:
            advice = "bunt" if rule.go else "let an average hitter swing"
            when = "no" if when == "always" and not rule.go else when  # the heading asks "bunt?"
        else:
            verbs = {"send": rule.go, "hold": rule.hold}
            advice = "; ".join(
                f"{verb} {'everyone' if len(who) == len(lights) else ' and '.join(who)}"
                for verb, who in verbs.items()
                if who
            )
            left = [light for light in lights if light not in rule.go + rule.hold]
            if advice and left:
                advice += f"; {' and '.join(left)} {'are' if left[1:] else 'is'} your call"
        yield f"{when.capitalize()}: {advice or 'your call'}."


def _setting(rules: Rules, dugout: str | None, steals: bool) -> str:
    parts = [f"{rules.innings} inning{'s' * (rules.innings > 1)}"]
    if rules.run_cap:
        lifted = f" before inning {rules.open_from_inning}" if rules.open_from_inning else ""
        parts.append(f"{rules.run_cap}-run limit{lifted}")
    if mercy := sorted(rule for rule in rules.mercy if rule.after < rules.innings):
        (after, lead), *later = mercy
        first = f"{lead} run{'s' * (lead > 1)} after {after} inning{'s' * (after > 1)}"
        told = [first, *(f"{rule.lead} after {rule.after}" for rule in later)]
        parts.append(f"mercy rule ({', '.join(told)})")
    parts += ["no stealing"] * (not steals)
    parts.append({None: "home or away", "home": "at home", "away": "on the road"}[dugout])
    return ", ".join(parts)


def _key(order: pd.DataFrame, steals: bool, amateur: bool) -> Iterator[str]:
    if steals and order["light"].isna().any():
        chances = ", ".join(f"{light} {10 * rate:.0f}" for light, rate in BY_EYE.items())
        yield (
            "Your file does not say who steals and who is caught, so pick each runner's color by "
            f"how many times in 10 you expect him to be safe: {chances}."
        )
    elif steals:
        few = f" Fewer than {LEAST_TRIES} tries is too few to be green." * amateur
        yield f"Stealing usually pays for green, sometimes for yellow and seldom for red.{few}"
    yield (
        "Use the first line that fits. Each was checked for every inning, out and lead up to "
        f"{WIDEST_LEAD} runs, with an average batter up. Who is really up can change a close call."
    )
