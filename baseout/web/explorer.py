"""The explorer: one page on which to tap through the situations of a game, or of several."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

from baseout.data.files import PathLike
from baseout.data.writing import EXPLORER_PAGE, require_writable
from baseout.matchup.game import Game
from baseout.model.errors import BaseoutError
from baseout.model.options import PRICED_GAMBLES
from baseout.model.teams import SLOTS
from baseout.strategy.decisions.options import Rates
from baseout.web.explorer_packing import packed
from baseout.web.rendering import render, write_page
from baseout.web.tabulation.game import tabulate
from baseout.web.tabulation.offense import team_name

MOST_BYTES = 5_000_000
MOST_GAMES = 12
_TEMPLATE = "explorer.html"
_MOST_OTHER_BYTES = 130_000  # the markup, the styles and the scripts
_MOST_TABLE_BYTES = MOST_BYTES - _MOST_OTHER_BYTES

Games = Game | Sequence[Game] | Mapping[str, Game]


def explore(games: Games, path: PathLike, *, success: Rates = None, bullpens: bool = False) -> Path:
    """Write a self-contained web page for exploring the situations of a game by tapping.

    Parameters
    ----------
    games : Game, list of Games, or dict of str to Game
        One game, or up to 12 to show side by side. The keys of a dict are their labels.
    path : str or path
        The HTML file to write. A page that would be larger than 5 MB is refused.
    success : dict of str to float, optional
        The success rates at which the sliders start, as in `decide`.
    bullpens : bool, default False
        Whether to take both starting pitchers as out, which makes a smaller page.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> import baseout as bo
    >>> bo.explore(bo.Game(2024), "explorer.html").name
    'explorer.html'
    """
    require_writable(path, EXPLORER_PAGE)
    write_page(_TEMPLATE, path, EXPLORER_PAGE, **_contents(games, success, bullpens))
    return Path(path)


def explorer_page(games: Games, *, success: Rates = None, bullpens: bool = False) -> str:
    """The text of the page that `explore` writes."""
    return render(_TEMPLATE, **_contents(games, success, bullpens))


def _contents(games: Games, success: Rates, bullpens: bool) -> dict[str, object]:
    given = list(games.values()) if isinstance(games, Mapping) else games
    listed = list(given) if isinstance(given, Sequence) else [given]
    if not 1 <= len(listed) <= MOST_GAMES:
        raise BaseoutError(f"a page takes 1 to {MOST_GAMES} games, not {len(listed)}")
    labels = list(games) if isinstance(games, Mapping) else _labels(listed)
    title, subtitle = _titles(listed)
    tables = list(zip(labels, _tables(listed, success, bullpens), strict=True))
    return {"title": title, "subtitle": subtitle, "games": tables, "gambles": PRICED_GAMBLES}


def _tables(games: list[Game], success: Rates, bullpens: bool) -> list[str]:
    """Each game packed as finely as fits. The first game that does not fit stops the work."""
    tabulated, tables, level = [], [], 0
    for game in games:
        tabulated.append(latest := tabulate(game, success=success, bullpens=bullpens))
        tables.append(packed(latest, latest["coarsenings"][level]))
        while sum(map(len, tables)) > _MOST_TABLE_BYTES:
            if (level := level + 1) == len(latest["coarsenings"]):
                raise BaseoutError(_too_large(games, bullpens))
            tables = [packed(each, each["coarsenings"][level]) for each in tabulated]
    return tables


def _has_starters(games: list[Game], bullpens: bool) -> bool:
    return any(game.has_starters for game in games) and not bullpens


def _has_two_amateur_starters(game: Game) -> bool:
    """An amateur team has a starter only if one is named, so leaving him out is easy."""
    return all(team and team.amateur and team.starter for team in game.teams)


def _titles(games: list[Game]) -> tuple[str, str]:
    """A title and a subtitle, from what all the games share."""
    parts = zip(*map(_description, games), strict=True)
    teams, league, *others = (part[0] if len(set(part)) == 1 else "" for part in parts)
    return teams or league or "Side by side", ", ".join(filter(None, others))


def _labels(games: list[Game]) -> list[str]:
    """The fewest parts of their descriptions that tell the games apart."""
    parts = list(zip(*map(_description, games), strict=True))
    for count in range(1, len(parts) + 1):
        for chosen in combinations(parts, count):
            labels = [", ".join(filter(None, own)) for own in zip(*chosen, strict=True)]
            if len(set(labels)) == len(games) and all(labels):
                return labels
    return [f"Game {place + 1}" for place in range(len(games))]


def _description(game: Game) -> tuple[str, str, str, str]:
    """Its sides unless both are average, its league, its rules and its context."""
    away, home = team_name(game.teams[0]) or "Visitors", team_name(game.teams[1]) or "Hosts"
    teams = {
        (True, True): "",
        (True, False): f"{home} at home against an average team",
        (False, True): f"{away} on the road against an average team",
        (False, False): " at ".join(dict.fromkeys([away, home])),
    }[game.batting[0] is game.league, game.batting[1] is game.league]
    league = game.league.about.data.replace(" (Retrosheet)", "")
    context = "observed" if game.observed else "neutral"
    return teams, league, f"{game.rules.name} rules", f"{context} context"


def _too_large(games: list[Game], bullpens: bool) -> str:
    remedies = {
        "show fewer games side by side": len(games) > 1,
        "name only one starter": not bullpens and any(map(_has_two_amateur_starters, games)),
        "take the starters as out with --bullpens": _has_starters(games, bullpens),
        "lower the run cap": any(game.rules.run_cap for game in games),
        "shorten the lineups": any(side.slots > SLOTS for game in games for side in game.sides),
    }
    advice = ", or ".join(name for name, helps in remedies.items() if helps) or "play fewer innings"
    return f"the page would pass its limit of {MOST_BYTES // 10**6} MB: {advice}"
