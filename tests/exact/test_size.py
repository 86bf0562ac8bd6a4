"""Large exact jobs: the routes that they take, the progress that they show, and their limits."""

import logging

import numpy as np
import pandas as pd
import pytest
from tables import random_hook, random_table

import baseout as bo
from baseout.exact.game import routes, side_paths, size
from baseout.exact.game.backward import worked_back
from baseout.exact.game.solution import solve
from baseout.model import progress, situation_frame
from baseout.model.game_spec import GameSpec, Offense
from baseout.model.game_states import GameStates
from baseout.model.hook import Hook
from baseout.model.staff import Staff
from baseout.strategy.decisions import decide

MERCY = bo.Rules(innings=4, last_inning=5, mercy=((2, 4),), runner_from_inning=5)
SPOT = bo.Situation(inning=2, half="bottom", outs=1, bases="1_3", away_score=3, home_up=2)


def lineups(rules, slots, starters=False):
    away, home = (
        Offense(
            random_table(seed, (1, 3 if starters else 1, own)),
            Staff(random_hook(seed, 4) if starters else None),
        )
        for seed, own in enumerate(slots)
    )
    return GameSpec(rules, (away, home))


def test_long_lineups_go_by_nodes_and_agree_with_the_induction_over_all_slots(monkeypatch):
    monkeypatch.setattr(size, "_MOST_SLOT_PAIRS", 20)
    game = lineups(MERCY, (7, 5))
    chances, induction = bo.win_probability(game, SPOT), solve(game).induction
    assert not induction._ended
    expected = induction.values(game.at(SPOT)[1])[0]
    assert [chances.home_win, chances.tie] == pytest.approx(expected, abs=1e-12)


def test_final_scores_are_the_same_by_compiled_steps_as_by_kernels(monkeypatch):
    monkeypatch.setattr(side_paths, "_MOST_NODES", np.inf)
    game = lineups(MERCY, (7, 5))
    expected = bo.final_scores(game, SPOT).probability[:30, :30]
    monkeypatch.setattr(side_paths, "_MOST_NODES", 0)
    assert bo.final_scores(game, SPOT).probability[:30, :30] == pytest.approx(expected, abs=1e-13)


def test_one_pass_back_for_many_innings_and_scores_equals_a_pass_forward_for_each():
    game = lineups(bo.Rules(innings=4), (3, 4), starters=True)
    inning, half, away, home = np.indices((3, 2, 3, 3))
    spots = GameStates.of(inning + 1, half, 9, score=(away**3, home), slot=(home, away))
    spots = game.completed(spots)
    assert 10 < spots.starter_in.any(axis=1).sum() < len(spots)
    induction = solve(game).induction
    expected = routes.carried_forward(induction, spots)
    assert worked_back(induction, spots) == pytest.approx(expected, abs=1e-12)


def test_decisions_that_name_players_are_solved_a_few_games_at_a_time(monkeypatch):
    monkeypatch.setattr(situation_frame, "_MOST_HELD", 1)
    team = bo.team("ATL", 2023)
    game = bo.Game(away=team)
    names = [batter.name for batter in team.batters[9:13]] * 2
    rows = pd.DataFrame({"inning": 9, "outs": np.arange(8) // 4, "batter": names})
    expected = [bo.decide(game, bo.Situation(**row)).choices[0] for row in rows.to_dict("records")]
    steps, placed, move_values = [], situation_frame.SituationFrame.placed, decide.move_values
    monkeypatch.setattr(
        situation_frame.SituationFrame, "placed", lambda *row: steps.append("made") or placed(*row)
    )
    monkeypatch.setattr(decide, "move_values", lambda *x: steps.append("solved") or move_values(*x))
    found = bo.decisions(game, rows)["swing_away_value"]
    assert found.tolist() == pytest.approx([swing.value for swing in expected], abs=1e-12)
    assert "made" in steps[steps.index("solved") :]


def test_games_that_share_their_sides_keep_their_own_rules():
    def home_win(side, **rules):
        return bo.win_probability(GameSpec(bo.Rules(innings=1, **rules), (side, side))).home_win

    side = Offense(random_table(1, (1, 3, 2)), Staff(Hook(np.zeros((2, 1, 12, 6)))))
    home_win(side)
    assert home_win(side, run_cap=2) == home_win(Offense(side.tables, side.staff), run_cap=2)


def test_a_rout_that_the_mercy_rule_is_sure_to_end_has_final_scores():
    game = lineups(bo.Rules(innings=4, mercy=((2, 4),), run_cap=2), (2, 3))
    scores = bo.final_scores(game, bo.Situation(away_score=25))
    assert scores.probability[25:30, :5].sum() == pytest.approx(1, abs=1e-12)


def test_many_runs_or_form_take_the_compiled_steps_which_keep_fewer_nodes(monkeypatch):
    monkeypatch.delattr(side_paths.SidePath, "_by_kernels")
    league = bo.with_scoring(2024, 10)
    game = bo.Game(league, "little-league", away=[league] * 6, home=[league] * 6)
    assert bo.final_scores(game, form=0.2).home_win == pytest.approx(0.5, abs=1e-11)


@pytest.mark.parametrize(
    ("job", "unit"),
    [
        (lambda: bo.win_probability(lineups(MERCY, (2, 3), starters=True)), "half-innings"),
        (lambda: bo.win_table(lineups(MERCY, (2, 3))), "half-innings"),
        (lambda: bo.final_scores(lineups(MERCY, (2, 3))), "4 innings"),
        (lambda: bo.optimal_play(bo.Game(2024, MERCY)), "5 innings"),
        (lambda: bo.decisions(bo.Game(2024, MERCY), pd.DataFrame({"outs": [1]})), "half-innings"),
    ],
)
def test_a_long_job_shows_its_progress(monkeypatch, caplog, job, unit):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0.0)
    with caplog.at_level(logging.INFO, "baseout"):
        job()
    assert any("% of" in line and line.endswith(unit) for line in caplog.messages)


@pytest.mark.parametrize("job", [bo.win_probability, bo.win_table, bo.final_scores])
@pytest.mark.parametrize("starters", [False, True])
def test_a_job_past_the_limit_on_memory_is_refused(monkeypatch, job, starters):
    monkeypatch.setattr(size, "MOST_GIGABYTES", 0)
    with pytest.raises(bo.BaseoutError, match=r"4 innings between lineups of 12 and 3 .*: shorten"):
        job(lineups(MERCY, (12, 3), starters))


def test_the_longest_lineups_over_the_most_innings_are_refused():
    game = lineups(bo.Rules(innings=50, mercy=((5, 10),)), (100, 100))
    with pytest.raises(bo.BaseoutError, match=r"GB, and the limit is 2 GB: .* play fewer innings"):
        bo.win_probability(game)


def test_challenges_in_too_many_cases_are_refused():
    game = bo.Game(2024, bo.Rules(innings=50, run_cap=100, challenges=5))
    with pytest.raises(bo.BaseoutError, match="limit is 20,000,000: use fewer innings"):
        bo.challenge(game, bo.Situation(count="1-1"), call="ball")


def test_a_page_with_starters_and_long_lineups_is_refused(tmp_path):
    team = bo.team("ATL", 2023)
    team = team.with_lineup(team.lineup * 3)
    with pytest.raises(bo.BaseoutError, match="lineups of 27 and 27 batters: --bullpens"):
        bo.explore(bo.Game(away=team, home=team), tmp_path / "page.html")
