"""The page's look-ups against the solver at full precision, and the limits of a page."""

from functools import partial

import numpy as np
import pytest
from browser import browser as browser
from command_line import refusal, run
from explorer_pages import address_of, explored, follow, is_refused, little_league, opened, shown
from tables import random_table

import baseout as bo
from baseout.model.count import COUNTS
from baseout.model.states import BASES, HALVES
from baseout.web import explorer
from baseout.web.explorer_packing import packed
from baseout.web.tabulation.game import tabulate

SLID = {"sacrifice": 0.6, "squeeze": 0.7, "steal_third": 0.9, "steal_home": 0.5}
RUNNER_KEYS = ("on_first", "on_second", "on_third")
LOOK_UP = """(address) => {
  const { view: { game, spot, rates }, notes } = fromAddress(address, games);
  if (notes[0]?.startsWith("That link")) return null;
  const lookup = new SpotLookup(game, spot);
  const plays = playNames(game, spot.half).map((name) => nextPlay(lookup, name)?.chance ?? 0);
  const valued = valuedOptions(lookup, ratesAt(game, spot, rates));
  const choices = valued.map(({ name, value, even, hits, best, rival }) =>
    ({ name, value, even, hits, best, rival: !!rival }));
  return [lookup.chances(), lookup.leverage, lookup.runs.expected, sum(plays), choices];
}"""


def random_spots(game, count, most_score):
    rng = np.random.default_rng(count)
    for _ in range(count):
        score, half = rng.integers(rng.choice([3, 6, most_score]) + 1, size=2), rng.integers(2)
        yield {
            "inning": rng.integers(game.steady_inning + 1) + 1,
            "half": HALVES[half],
            "outs": rng.integers(3),
            "bases": BASES[rng.integers(8)],
            "away_score": score[0],
            "home_score": score[1],
            "away_up": rng.integers(game.sides[0].slots) + 1,
            "home_up": rng.integers(game.sides[1].slots) + 1,
            "inning_runs": rng.integers(min(score[half], 5) + 1),
            "count": COUNTS[rng.integers(len(COUNTS)) * rng.integers(2)],
        }


def random_runners(game, spot, rng):
    """Any of the batting team's players, as a link gives them and by name."""
    team = game.teams[HALVES.index(spot["half"])]
    if team is None:
        return {}, ()
    bases = [name for name, mark in zip(RUNNER_KEYS, spot["bases"], strict=True) if mark != "_"]
    places = rng.permutation(len(team.batters))[: len(bases)]
    return dict(zip(bases, places + 1, strict=True)), [team.batters[k].name for k in places]


def assert_looks_up(page, game, spots, within, success=None):
    """Values agree `within` so much; leverage and break-evens, being ratios, a little less."""
    checked, rng = 0, np.random.default_rng(0)
    for spot in spots:
        slid = SLID if rng.random() < 0.3 else {}
        keys, names = random_runners(game, spot, rng)
        found = page.evaluate(LOOK_UP, address_of(spot | keys | slid))
        assert (found is None) == is_refused(game, spot), spot
        if found is None:
            continue
        chances, leverage, runs, every_play, choices = found
        assert every_play == pytest.approx(1, abs=1e-4)
        situation = bo.Situation(**spot, runners=names)
        exact = bo.win_probability(game, situation)
        decision = bo.decide(game, situation, success=(success or {}) | slid)
        assert (chances["home"], chances["tie"]) == pytest.approx(
            (exact.home_win, exact.tie), abs=within
        )
        assert leverage == pytest.approx(exact.leverage, abs=20 * within)
        expectancy = bo.run_expectancy(game, situation).set_index(["outs", "bases"])
        expected = expectancy.loc[(spot["outs"], spot["bases"]), "expected_runs"]
        assert runs == pytest.approx(expected, abs=within)
        assert [each["name"] for each in choices] == list(decision.options["name"])
        for choice, priced in zip(choices, decision.choices, strict=True):
            assert choice["value"] == pytest.approx(priced.value, abs=within)
            if choice["even"] is not None and abs(priced.if_success - priced.if_failure) > 1e-7:
                assert choice["even"] == pytest.approx(priced.break_even, abs=20 * within)
            if priced.hit_break_even is not None and priced.if_hit - priced.if_success > 1e-5:
                assert choice["hits"] == pytest.approx(priced.hit_break_even, rel=1e-3, abs=1e-3)
        if decision.batting:
            best = [(each["name"], each["rival"]) for each in choices if each["best"]]
            advice = (decision.batting, decision.fielding)
            assert best == [(each.best, each.rival is not None) for each in advice]
        checked += 1
    assert checked > len(spots) / 3


def youth_game(folder, batters, **changes):
    _, away, _, home, _, _ = little_league(folder, batters)
    rules = bo.load_rules("little-league").changed(changes)
    return bo.Game(rules=rules, away=bo.read_team(away), home=bo.read_team(home))


def tables_game(_):
    rules = bo.Rules(innings=3, last_inning=5, runner_from_inning=4, run_cap=2, open_from_inning=5)
    return bo.Game(rules=rules, away=[random_table(1), random_table(2)], home=random_table(3))


GAMES = {
    "observed context": lambda _: bo.Game(bo.season(2023), context="observed"),
    "given rates": partial(youth_game, batters=(7, 6)),
    "thirteen batters under a cap": partial(
        youth_game, batters=(13, 13), run_cap=6, open_from_inning=6, last_inning=8
    ),
    "bare tables": tables_game,
}


@pytest.mark.parametrize("name", GAMES)
def test_look_ups_agree_with_the_solver(browser, tmp_path, name):
    game = GAMES[name](tmp_path)
    success = {"bunt_hit": 0.2, "steal_second": 0.8} if name == "given rates" else None
    path = bo.explore(game, tmp_path / "page.html", success=success)
    assert path.stat().st_size < 5_000_000
    with opened(browser, path) as page:
        full = [spot | {"count": "3-2", "bases": "12_"} for spot in random_spots(game, 3, 25)]
        assert_looks_up(page, game, [*random_spots(game, 28, 25), *full], 2e-8, success)


def tabulated_once(monkeypatch, game):
    """The game's tables packed at each coarsening, which `explore` then has no need to redo."""
    tables = tabulate(game)
    packs = {each: packed(tables, each) for each in tables["coarsenings"]}
    monkeypatch.setattr(explorer, "tabulate", lambda *_, **__: tables)
    monkeypatch.setattr(explorer, "packed", lambda _, coarsening: packs[coarsening])
    return list(packs.values())


def assert_coarsest_is_close(browser, path, monkeypatch, game, packs, share, within):
    """A page that is short of room takes under this `share` of the space, and still agrees."""
    assert len(packs[-1]) < share * len(packs[0])
    monkeypatch.setattr(explorer, "_MOST_TABLE_BYTES", len(packs[-1]))
    with opened(browser, bo.explore(game, path)) as page:
        assert_looks_up(page, game, list(random_spots(game, 10, 8)), within)


def test_starters_are_where_the_solver_takes_them_to_be(browser, tmp_path, monkeypatch):
    """In a short game they pitch into the last inning, which the context plays apart if close."""
    rules = bo.Rules(innings=2, last_inning=2)
    away, home = bo.team("ATL", 2023).with_starter("Spencer Strider"), bo.team("LAN", 2023)
    away, home = (
        team.with_lineup([batter.name for batter in team.batters[:slots]])
        for team, slots in ((away, 4), (home, 6))
    )
    game = bo.Game(rules=rules, context="observed", away=away, home=home)
    packs = tabulated_once(monkeypatch, game)
    path = bo.explore(game, tmp_path / "page.html")
    with opened(browser, path, "inning=2 home_up=5 home_score=1") as page:
        assert_looks_up(page, game, list(random_spots(game, 40, 20)), within=5e-5)
        assert "Spencer Strider: in, after 4 batters and 1 run." in shown(page, "#starters")
        for spot, said in (
            ({"half": "bottom", "outs": 1}, "on his first time through the order, after 0 runs"),
            ({"half": "bottom", "outs": 1, "home_up": 2}, "after 1 batter and 0 runs."),
            ({"inning": 2, "home_up": 2}, "(slot 2 cannot be due now)."),
        ):
            follow(page, address_of(spot))
            line = shown(page, "#starters").partition("Strider")[2]
            assumed = bo.win_probability(game, bo.Situation(**spot)).about.assumed
            assert said in line
            assert ("cannot be due" in line) == ("faced about" in assumed.partition("home")[0])
    assert_coarsest_is_close(browser, path, monkeypatch, game, packs, share=0.75, within=5e-4)


def test_a_page_that_is_short_of_room_is_coarser_and_still_close(browser, tmp_path, monkeypatch):
    game, path = tables_game(tmp_path), tmp_path / "page.html"
    packs = tabulated_once(monkeypatch, game)
    assert_coarsest_is_close(browser, path, monkeypatch, game, packs, share=1, within=2e-5)


def test_the_markup_and_scripts_leave_the_tables_their_room(tmp_path):
    page = bo.explore(game := bo.Game(2024), tmp_path / "page.html")
    assert page.stat().st_size - len(packed(tabulate(game))) < explorer._MOST_OTHER_BYTES


def test_bullpens_are_the_game_with_both_starters_out(browser, tmp_path):
    options = ["--away=ATL", "--home=LAN", "--season=2023", "--rule=innings=2", "--bullpens"]
    path = explored(tmp_path / "page.html", *options)
    rules = bo.load_rules("mlb", innings=2)
    game = bo.Game(rules=rules, away=bo.team("ATL", 2023), home=bo.team("LAN", 2023))
    out = {"away_starter_out": True, "home_starter_out": True}
    with opened(browser, path) as page:
        assert_looks_up(page, game, [spot | out for spot in random_spots(game, 16, 9)], within=2e-8)
        assert "bullpens pitch throughout" in shown(page, "#starters")


@pytest.mark.parametrize(
    ("batters", "options", "cause"),
    [
        ((10, 10), [], "limit of 5 MB: shorten the lineups"),
        ((40, 40), [], "lineups of 40 and 40 batters"),
        ((13, 13), ["--rule", "run_cap=99"], "run cap of 99"),
    ],
)
def test_a_page_that_would_be_too_large_is_refused(tmp_path, monkeypatch, batters, options, cause):
    monkeypatch.setattr(explorer, "_MOST_TABLE_BYTES", 100_000)
    page = tmp_path / "page.html"
    assert cause in refusal("explore", "-o", page, *little_league(tmp_path, batters), *options)
    assert not page.exists()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("team.csv", [], "must end in .html"),
        ("missing/page.html", [], "cannot write"),
        ("page.html", ["--success", "bunt=0.5"], "not 'bunt'"),
        ("page.html", ["--away=ATL", "--home=LAN", "--rule=run_cap=5"], "--bullpens"),
        ("page.html", [f"--season={year}" for year in range(2000, 2013)], "1 to 12 games"),
    ],
)
def test_bad_requests_are_refused(tmp_path, name, options, cause):
    assert cause in refusal("explore", "-o", tmp_path / name, *options)
    assert not list(tmp_path.iterdir())


def test_only_games_can_be_explored(tmp_path):
    with pytest.raises(bo.BaseoutError, match="must be a Game"):
        bo.explore(["2024"], tmp_path / "page.html")


@pytest.mark.parametrize("opens", [True, False])
def test_open_hands_the_page_to_a_browser(tmp_path, monkeypatch, opens):
    opened, page = [], tmp_path / "a page.html"
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or opens)
    result = run("explore", "-o", page, "--open")
    assert (result.status, opened) == (0, [page.resolve().as_uri()])
    assert ("open the file yourself" in result.err) != opens
