"""Who is up on a page with starting pitchers: always a batter whom it values as `wp` does."""

import re
from pathlib import Path

import numpy as np
import pytest
from browser import browser as browser
from explorer_pages import address_of, follow, leave_out_grids, link_of, opened, pick, shown, tap

import baseout as bo
from baseout.model.states import BASES, HALVES

SCHOOL = Path(__file__).parents[2] / "examples/school_team.csv"
LAST_DIGIT = 0.05 + 0.005  # in points: the rounding on the screen, and that of the tables
# The situation as the controls show it, with the home team's chance.
READ = """() => {
  const text = (id) => byId(id).textContent;
  const pressed = (id) => byId(id).ariaPressed === "true";
  return {
    inning: parseInt(text("inning")),
    half: pressed("half-top") ? "top" : "bottom",
    outs: [0, 1, 2].find((outs) => pressed(`outs-${outs}`)),
    bases: [1, 2, 3].map((base) => (pressed(`base-${base}`) ? base : "_")).join(""),
    count: `${[0, 1, 2, 3].find((balls) => pressed(`balls-${balls}`))}-0`,
    away_score: Number(text("away-score")),
    home_score: Number(text("home-score")),
    away_up: byId("away-up").selectedIndex + 1,
    home_up: byId("home-up").selectedIndex + 1,
    shown: parseFloat(text("home-win")),
  };
}"""
# For each number from 0 to 1, the control so far through the usable ones is tapped.
WANDER = f"""([controls, draws]) => draws.map((draw) => {{
  const usable = document.querySelectorAll(`:is(${{controls}}):not([aria-disabled=true])`);
  usable[Math.floor(draw * usable.length)].click();
  if (document.body.classList.contains("final")) byId("restart").click();
  return {{ ...({READ})(), notice: byId("notice").textContent }};
}})"""
SETTERS = "[id^=inning-]:is(button), [id^=half-], [id^=outs-], [id^=base-], [id*=-score-]"
TAP_CELL = f"""(id) => {{
  const cell = Number(byId(id).textContent);
  byId(id).click();
  const found = {{ ...({READ})(), cell }};
  byId("undo").click();
  return found;
}}"""


def school_game(away, home, innings):
    """The starters are far from their staffs, so it matters much how long each has left."""
    team = bo.read_team(SCHOOL)
    visitors, hosts = (
        team.with_lineup((team.lineup * 2)[:slots]).with_starter(starter)
        for slots, starter in ((away, "Eli"), (home, "Ava"))
    )
    return bo.Game(rules=bo.Rules(innings=innings, last_inning=innings), away=visitors, home=hosts)


@pytest.fixture(scope="module")
def long_orders(tmp_path_factory):
    game = school_game(14, 10, innings=2)
    return game, bo.explore(game, tmp_path_factory.mktemp("due") / "long.html")


@pytest.fixture(scope="module")
def open_page(browser, long_orders):
    with opened(browser, long_orders[1]) as page:
        leave_out_grids(page)
        yield page


@pytest.fixture
def page(open_page):
    """One page serves most tests, as opening it costs more than they do."""
    tap(open_page, "#restart")
    return open_page


def situation_of(row):
    others = ("shown", "cell", "notice")
    return bo.Situation(**{name: value for name, value in row.items() if name not in others})


def assert_as_wp(game, rows, column="shown", within=LAST_DIGIT):
    exact = [100 * bo.win_probability(game, situation_of(row)).home_win for row in rows]
    assert [row[column] for row in rows] == pytest.approx(exact, abs=within)


def follow_random_links(page, game, count):
    """The slots that each link asks for, and what the page then shows and says."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        away, home = sorted(rng.integers(rng.choice([3, 13]), size=2), reverse=True)
        spot = {"inning": rng.integers(game.rules.innings) + 1, "half": rng.choice(HALVES)}
        spot |= {"outs": rng.integers(3), "bases": rng.choice(BASES)}
        spot |= {"away_score": away, "home_score": home}
        up = [rng.integers(side.slots) + 1 for side in game.sides]
        notice = follow(page, address_of(spot | {"away_up": up[0], "home_up": up[1]}))
        row = page.evaluate(READ) | {"notice": notice}
        assert {name: row[name] for name in spot} == spot
        yield up, row


def offered(page, side):
    return page.locator(f"#{side}-up option:enabled").evaluate_all(
        "all => all.map((option) => option.index + 1)"
    )


def test_a_link_leads_to_batters_who_can_be_due_and_says_so(page, long_orders):
    game = long_orders[0]
    followed = list(follow_random_links(page, game, 30))
    assert_as_wp(game, [row for _, row in followed])
    for up, row in followed:
        assert ("for the visitors" in row["notice"]) == (row["away_up"] != up[0])
        assert ("for the home team" in row["notice"]) == (row["home_up"] != up[1])


def test_situations_that_are_set_by_hand_are_valued_as_wp_does(page, long_orders):
    game = long_orders[0]
    draws = np.random.default_rng(1).random(40).tolist()
    assert_as_wp(game, page.evaluate(WANDER, [f"{SETTERS}, #plays button", draws]))


def test_plays_alone_never_move_the_order(page, long_orders):
    game = long_orders[0]
    draws = np.random.default_rng(2).random(35).tolist()
    rows = page.evaluate(WANDER, ["#plays button", draws])
    assert_as_wp(game, rows)
    assert {row["notice"] for row in rows} == {""}
    assert {row["inning"] for row in rows} == {1, 2}


def test_a_cell_has_the_number_of_the_situation_that_it_leads_to(browser, long_orders):
    game, path = long_orders
    with opened(browser, path, "outs=1 bases=1 away_up=3") as page:
        assert "the likeliest one who can" in shown(page, "#map-batters")
        label = page.get_attribute("#map-2-0-0", "aria-label")
        assert re.search(r"with 7\. .* for the visitors and 5\. .* for the home team", label)
        cells = ["map-1-0--4", "map-2-0-0", "map-2-1--2", "map-1-1-3"]
        assert_as_wp(game, [page.evaluate(TAP_CELL, cell) for cell in cells], "cell", 0.505)
        for state in (0, 23):
            row = page.evaluate(TAP_CELL, f"expectancy-1-{state}")
            runs = bo.run_expectancy(game, situation_of(row)).set_index(["outs", "bases"])
            exact = runs.loc[(row["outs"], row["bases"]), "expected_runs"]
            assert row["cell"] == pytest.approx(exact, abs=0.0055)


def test_only_batters_who_can_be_due_are_offered(page):
    assert offered(page, "away") == offered(page, "home") == [1]
    # An inning with no runs takes three to six batters, and most often four.
    assert tap(page, "#inning-more") == "inning=2 away_up=5 home_up=5"
    assert shown(page, "#notice").startswith("To fit this situation, the batter due is now 5.")
    assert offered(page, "away") == offered(page, "home") == [4, 5, 6, 7]
    assert page.locator("#away-up option").first.text_content().endswith("(cannot be due)")
    # No starter is kept after ten runs, and then any batter will do.
    assert follow(page, "away_score=12 away_up=2") == ""
    assert offered(page, "away") == list(range(1, 15))


def test_a_correction_of_two_taps_keeps_the_batting_order(page):
    """The runner was thrown out. Between the taps he is both out and on base."""
    follow(page, "inning=2 bases=1 away_up=5 home_up=4")
    assert "away_up=7" in tap(page, "#outs-1")
    assert tap(page, "#base-1") == "inning=2 outs=1 away_up=5 home_up=4"
    # A play or a pick settles who is up.
    assert "away_up=8" in tap(page, "#undo", "Walk", "#base-2")
    tap(page, "#undo", "#undo")
    pick(page, "#away-up", "6. ")
    tap(page, "#base-1")
    assert link_of(page) == "inning=2 outs=1 away_up=6 home_up=4"


def test_a_short_order_keeps_any_batter_and_a_long_one_beside_it_has_no_number(browser, tmp_path):
    short, long = school_game(9, 2, innings=2), school_game(10, 2, innings=2)
    with opened(browser, bo.explore({"Nine": short, "Ten": long}, tmp_path / "two.html")) as page:
        follow(page, "inning=2")
        nine = bo.win_probability(short, bo.Situation(inning=2)).home_win
        cells = page.locator("#comparison tr:has-text('Home win') td").all_inner_texts()
        assert cells == [f"{nine:.1%}", "–"]  # noqa: RUF001
        assert shown(page, "#comparison-note") == "Ten: Slot 1 cannot be due now for the visitors."
        assert tap(page, "#game-2") == "game=2 inning=2 away_up=5"
        assert_as_wp(long, [page.evaluate(READ)])
        leave_out_grids(page)
        followed = list(follow_random_links(page, short, 15))
    assert_as_wp(short, [row for _, row in followed])
    assert all(up == [row["away_up"], row["home_up"]] for up, row in followed)
