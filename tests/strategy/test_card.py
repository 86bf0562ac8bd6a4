"""The dugout card says only what the full chart says."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import csv_output, json_output, output, refusal, run

import baseout as bo
from baseout.strategy.card.rules_of_thumb import rules_of_thumb

SHEET = Path(__file__).parents[2] / "examples/youth_team.csv"
CAPPED = bo.load_rules("little-league", run_cap=3, open_from_inning=6)
QUARTER_POINT = 0.0025


def sheet(**changes):
    return pd.read_csv(SHEET).iloc[:-1].assign(**changes)


def card_of(frame, rules=CAPPED, dugout="home", **reading):
    game = bo.Game(rules=rules, home=bo.read_team(frame, level="amateur", **reading))
    return game, bo.dugout_card(game, dugout=dugout)


@pytest.fixture(scope="module")
def mixed():
    steals = [25, 22, 1, 10, 0, 6, 17, 3, 4, 15, 12]
    return card_of(sheet(SB=steals, CS=[0, 1, 9, 2, 0, 2, 3, 8, 0, 2, 1]))


def fits(when, spot):
    """A coach's own reading of a rule's words."""
    last, to_cap = spot.inning >= 6, 3 - spot.inning_runs if spot.inning < 6 else 99
    meanings = {
        "last inning": last,
        "last two innings": spot.inning >= 5,
        "before the last inning": not last,
        "last inning at home": last,
        "tied": spot.lead == 0,
        "behind": spot.lead < 0,
        "ahead": spot.lead > 0,
        "down 2 or more": spot.lead < -1,
        "tied or down 1": spot.lead in (0, -1),
        "tied or ahead": spot.lead >= 0,
        "nobody out": spot.outs == 0,
        "one out": spot.outs == 1,
        "two out": spot.outs == 2,
        "one or two out": spot.outs > 0,
        "fewer than two out": spot.outs < 2,
        "one run from the run limit": to_cap == 1,
        "within two of the run limit": to_cap <= 2,
    } | dict.fromkeys(["otherwise", "any other time", "always"], True)
    return all(meanings[words] for words in when.lower().split(", "))


@pytest.mark.parametrize(("section", "option"), [(0, "steal_second"), (1, "steal_third")])
def test_following_the_printed_words_never_costs_a_runner_much(mixed, section, option):
    game, card = mixed
    rules = [line.split(": ") for line in card.sections[section].sentences]
    extremes = card.order.sort_values("steal_rate").groupby("light").nth([0, -1])
    advised = spots = 0
    for runner, runs in zip(extremes.itertuples(), [0, 2, 1] * 2, strict=False):
        like = bo.Situation(half="bottom", runners=[runner.player], inning_runs=runs)
        for spot in bo.decision_chart(game, option, like).assign(inning_runs=runs).itertuples():
            advice = next(advice for when, advice in rules if fits(when, spot))
            spots += 1
            for verb, sign in (("send", 1), ("hold", -1)):
                if re.search(rf"{verb} [^;]*(everyone|{runner.light})", advice):
                    advised += 1
                    assert sign * spot.gain > -QUARTER_POINT - 1e-9, (advice, spot)
    assert len(rules) <= 4
    assert advised > spots / 2


def test_the_lights_follow_the_records(mixed):
    lights = mixed[1].order.set_index(["steals", "tries"]).light
    assert lights[25, 25] == lights[22, 23] == "green"
    assert lights[1, 10] == lights[3, 11] == "red"
    assert lights[0, 0] != "green"


def test_nobody_runs_when_well_behind_in_the_last_inning(mixed):
    spot = pd.Series({"inning": 6, "lead": -3, "outs": 2, "inning_runs": 0})
    rules = (line.split(": ") for line in mixed[1].sections[0].sentences)
    assert next(advice for when, advice in rules if fits(when, spot)) == "hold everyone."


def test_every_line_speaks_of_every_color(mixed):
    for section in mixed[1].sections[:2]:
        for advice in (line.split(": ")[1] for line in section.sentences):
            if "everyone" not in advice and advice != "your call.":
                assert sorted(re.findall("green|red|yellow", advice)) == ["green", "red", "yellow"]
    assert "with an average batter up" in mixed[1].key[-1]


def test_no_line_repeats_another(mixed):
    for section in mixed[1].sections:
        advice = [line.split(": ")[1] for line in section.sentences]
        assert len(set(advice)) == len(advice)


def test_its_values_are_those_of_the_chart(mixed):
    game, card = mixed
    chart = bo.decision_chart(game, "steal_second", bo.Situation(inning_runs=1))
    spots = card.spots["steal_second"].query("inning_runs == 1")
    needed = (spots.stay - spots.if_failure) / (spots.if_success - spots.if_failure)
    assert np.allclose(needed, chart.query("half == 'bottom'").break_even)


def test_with_no_record_of_steals_the_coach_picks_the_colors():
    card = card_of(sheet().drop(columns=["SB", "CS"]), "little-league")[1]
    assert card.order.light.isna().all()
    assert "pick each runner's color" in card.key[0]
    assert "send green" in " ".join(card.sections[0].sentences)


def test_a_league_without_stealing_gets_no_advice_on_it():
    card = card_of(sheet(), "little-league", steals=False)[1]
    assert list(card.rules) == ["sacrifice"]
    assert "no stealing" in card.setting
    assert bo.plot_card(card).axes


@pytest.mark.parametrize(
    ("mercy", "told"),
    [
        ([(4, 10), (3, 15)], "mercy rule (15 runs after 3 innings, 10 after 4), "),
        ([(5, 8)], ""),  # the game is over by then
    ],
)
def test_the_heading_has_any_mercy_rule_and_fits_the_page(mercy, told):
    rules = bo.Rules(5, mercy=mercy, run_cap=5, open_from_inning=5, amateur=True)
    team = bo.read_team(sheet().head(3), level="amateur", steals=False)
    card = bo.dugout_card(bo.Game(rules=rules, home=team), dugout="home")
    assert card.setting == f"5 innings, 5-run limit before inning 5, {told}no stealing, at home"
    figure = bo.plot_card(card)
    (heading,) = (text for text in figure.axes[0].texts if text.get_text() == card.setting)
    assert heading.get_window_extent().x1 < figure.bbox.x1


def test_the_command_prints_the_best_order_on_one_page_in_a_coachs_words(tmp_path):
    team = ("--team", SHEET, "--rules", "little-league", "--absent", "27,Ten", "--dugout", "away")
    shown = output("card", *team, "-o", tmp_path / "card.pdf")
    best = csv_output("lineup", *team[:-2]).order[0].split(" > ")
    assert re.findall(r"Batter \w+", shown) == best
    assert re.search(r"#12 +Batter Seven", shown)
    assert not re.search("shrink|context|best of|break-even|leverage", shown, re.IGNORECASE)
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "card.pdf").read_bytes())) == 1
    given = json_output("card", *team, "--as-given", "--players", "Four,Two,One")
    assert [row["jersey"] for row in given["order"]] == ["7", "3", "2"]


def test_the_command_says_what_its_order_gains():
    team = ("--team", SHEET, "--rules", "little-league", "--players", "Ten,Nine,Eight,Two,One")
    gain = re.search(r"given order: (\S+) runs", output("lineup", *team, "--summary"))[1]
    assert float(gain) > 0
    assert f"{gain} runs a game" in run("card", *team).err
    assert "runs a game" not in run("card", *team, "--as-given").err


def test_twenty_long_names_stay_on_the_page():
    frame = pd.concat([sheet()] * 2).head(20).drop(columns="Number")
    names = [
        f"${letter}$ Maximiliana Wolfeschlegelstein-Montgomery" for letter in "ABCDEFGHIJKLMNOPQRST"
    ]
    figure = bo.plot_card(card_of(frame.assign(Name=names), "little-league", None)[1])
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts if text.get_text()]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert sum(box.count_overlaps(boxes) for box in boxes) == len(boxes)


def test_a_card_needs_to_know_whose_it_is():
    assert "give --team" in refusal("card")
    assert "--dugout" in refusal("card", "--away=NYY", "--home=BOS")


def test_rounding_errors_do_not_reorder_the_rules():
    spots = pd.DataFrame({"outs": [0, 1, 2], "weight": 1.0, "half": "top"})
    spots = spots.assign(innings_left=1, lead=0, runs_to_cap=9)
    gains = {"green": np.array([[-0.1, 0.1, 0.1]]), "red": np.array([[-0.1, -0.1, 0.1]])}
    noises = 1 + 1e-14 * np.random.default_rng(0).normal(size=(8, 3))
    lists = (rules_of_thumb(spots.assign(weight=noise), gains, warn=False) for noise in noises)
    assert len({tuple(rule.when for rule in rules) for rules in lists}) == 1
