"""An amateur sheet's pitchers as its staff."""

from weakref import WeakSet

import pytest
from command_line import json_output, refusal
from openpyxl import Workbook

import baseout as bo
from baseout.model.errors import collected_notes
from baseout.model.events import EVENTS, Event
from baseout.strategy.substitutions import pricing
from baseout.web.app import team_screen
from baseout.web.app.form import Form, Upload

RULES = bo.load_rules("little-league", mercy=(), last_inning=6)
HEADER = "Number,Name,AB,H,2B,3B,HR,BB,SO,R,IP,BF,H,HR,BB,SO"
USUAL, ACE, WILD = "30,200,48,0,40,40", "40,200,25,0,15,90", "20,200,60,0,75,15"


def team(*pitching, hits=48, name="ours.csv"):
    lines = [*pitching, *["0,0,0,0,0,0"] * (3 - len(pitching))]
    rows = [
        f"{k + 1},{who},160,{hits},8,1,0,40,40,{hits + 4},{line}"
        for k, (who, line) in enumerate(zip(("Ann", "Bo", "Cy"), lines, strict=True))
    ]
    sheet = bo.read_sheet("\n".join([HEADER, *rows]).encode(), name)
    return bo.read_team(sheet, level="amateur")


def allowed(home, away=None, league=None):
    return bo.final_scores(bo.Game(league, RULES, away=away, home=home)).away_score_mean


def test_against_an_opponent_with_no_sheet_only_the_choice_of_pitcher_matters():
    ours = team(ACE, WILD)
    usual = allowed(ours)
    assert usual == pytest.approx(allowed(ours.with_pitchers_of(None)))
    assert allowed(ours.with_starter("#1")) < 0.9 * usual < allowed(ours.with_starter("Bo"))
    assert allowed(bo.with_roster(ours, absent=["Ann"])) > 1.5 * usual


def test_a_staff_that_allows_what_everyone_hits_is_average():
    ours, theirs = team(USUAL, USUAL), team(USUAL, name="theirs.csv")
    assert allowed(ours, theirs) == pytest.approx(allowed(ours), rel=0.01)


def test_between_two_sheets_the_better_staff_wins_in_either_park():
    ours, theirs = team(ACE, ACE), team(WILD, WILD, hits=60, name="theirs.csv")
    at_home = bo.win_probability(bo.Game(rules=RULES, away=theirs, home=ours)).home_win
    away = bo.win_probability(bo.Game(rules=RULES, away=ours, home=theirs)).away_win
    assert at_home == pytest.approx(away, abs=0.002)
    assert at_home > 0.85


def test_in_a_league_a_staff_allows_its_own_line():
    """The league's average batter, against these pitchers, should hit as their opponents did."""
    opponents = b"Name,AB,H,2B,3B,HR,BB,SO\nAll,1850,250,42,5,0,150,900"
    league = team(name="league.csv").league
    hitter = bo.Team("them", bo.read_team(opponents, regressed=True).lineup, league=league)
    expected = allowed(team().with_pitchers_of(None), hitter, league)
    assert allowed(team(ACE, ACE), league=league) == pytest.approx(expected, rel=0.03)


def test_a_fault_among_the_pitchers_leaves_the_batters():
    with collected_notes() as notes:
        ours = team("10,20,48,0,40,40")
    assert (len(ours.lineup), ours.pitchers) == (3, ())
    assert any(note.warning and "pitchers are left out" in note.text for note in notes)


BATTERS = "Number,Name,AB,H,2B,3B,HR,BB,SO\n" + "".join(
    f"{k},{name},45,13,3,0,0,6,9\n"
    for k, name in enumerate(["Ava Adams", "Ben Baker", "Cal Cruz", "Dee Diaz", "Eli Evans"], 1)
)
ARMS = {
    "Ava": "1,Ava Adams,42.1,32,0,14,55",
    "Ben": "2,Ben Baker,33,38,1,19,28",
    "Cal": "3,Cal Cruz,18.2,22,1,12,15",
    "Dee": "4,Dee Diaz,12,9,0,5,16",
    "Eli": "5,Eli Evans,8.1,16,1,13,4",
    "Zed": "9,Zed Zorn,10,10,0,5,9",  # he does not bat
}


def pitching(*without):
    rows = (row for name, row in ARMS.items() if name not in without)
    return "\n".join(["Number,Name,IP,H,HR,BB,SO", *rows])


def hawks(*without):
    return bo.read_team(f"{BATTERS}\n{pitching(*without)}".encode(), level="amateur")


def shares(team):
    return team.roster().dropna(subset="middle").set_index("player").middle.to_dict()


def test_an_absent_pitcher_is_like_one_who_is_not_on_the_sheet():
    assert shares(bo.with_roster(hawks(), absent=["Cal"])) == pytest.approx(shares(hawks("Cal")))
    assert allowed(hawks().without_relievers(["Cal"])) < allowed(hawks())


def test_the_absent_do_not_pitch_even_if_only_the_starter_is_left():
    alone = bo.with_roster(team(ACE, WILD), absent=["Bo"]).with_starter("Ann")
    assert [pitcher.name for pitcher in alone.relief.pitchers] == ["Ann"]
    with collected_notes() as notes:
        assert not bo.with_roster(team(ACE, WILD), absent=["Ann", "Bo"]).has_pitchers
    assert any(note.warning and "average ones pitch" in note.text for note in notes)


@pytest.mark.parametrize(("inning", "outs", "pitcher"), [(4, 1, None), (2, 2, None), (3, 2, "Zed")])
def test_in_a_jam_better_pitchers_rank_higher_and_nobody_is_the_closer(inning, outs, pitcher):
    ours = bo.with_roster(hawks(), absent=["Cal"]).with_starter("Ava")
    jam = bo.Situation(
        inning=inning, outs=outs, bases="12", home_score=2, pitcher=pitcher, home_starter_out=True
    )
    result = bo.substitute(bo.Game(rules=RULES, home=ours), jam)
    assert result["Dee"].gain > result["Ben"].gain > result["Eli"].gain
    assert result["Dee"].gain > 0 > result["Eli"].gain
    assert "closer" not in result.advice


@pytest.mark.parametrize("spelled", ["3,Cal Cruz", '3,"CRUZ, Cal"', "3,C. Cruz", ",cal cruz"])
def test_the_absent_do_not_pitch_for_a_staff_that_is_given_later(spelled):
    today = bo.read_team(BATTERS.encode(), level="amateur", absent=["Cal"])
    today = bo.with_staff(today, pitching().replace("3,Cal Cruz", spelled).encode())
    assert shares(today) == pytest.approx(shares(hawks("Cal")))
    with pytest.raises(bo.BaseoutError, match="is absent"):
        today.with_starter("Cruz")


def test_a_namesake_with_another_number_still_pitches():
    batters = BATTERS + "21,Cal Cruz,40,9,1,0,0,3,9"
    ours = bo.with_staff(bo.read_team(batters.encode(), level="amateur"), pitching().encode())
    assert "Cal Cruz" in shares(bo.with_roster(ours, absent=[21]))
    assert "Cal Cruz" not in shares(bo.with_roster(ours, absent=[3]))


def without(absent, batters, arms):
    """Who else bats and pitches beside Ava, and any warnings of who was taken for whom."""
    rows = "".join(f"{who},{40 + k},12,3,0,0,6,9\n" for k, who in enumerate(batters))
    ours = bo.read_team((BATTERS.partition("2,Ben")[0] + rows).encode(), level="amateur")
    rows = "".join(f"\n{who},{20 + k},22,1,9,15" for k, who in enumerate(arms))
    ours = bo.with_staff(ours, (pitching().partition("\n2,Ben")[0] + rows).encode())
    with collected_notes() as notes:
        ours = bo.with_roster(ours, absent=[absent])
    names = ([player.name for player in group[1:]] for group in (ours.lineup, ours.relievers))
    return *names, [note.text for note in notes if note.warning]


@pytest.mark.parametrize(
    ("away", "here"),
    [
        ("3,Cal Cruz", "3,Max Cruz"),
        ("3,Cal Cruz", "3,Cal Cruz Jr"),
        (",Sam (L)", ",Sam (R)"),
        (",Ryan James", ",James Ryan"),
        (",Cal Cruz", ",Cal"),
    ],
)
def test_one_who_is_here_pitches_though_he_is_like_one_who_is_not(away, here):
    absent, name = (row.partition(",")[2] for row in (away, here))
    for arms in ([here], [away, here]):
        assert without(absent, [away, here], arms) == ([name], [name], [])
    assert without(absent, [away], [away, here]) == ([], [name], [])


@pytest.mark.parametrize(
    ("batter", "pitcher"),
    [(",Cal Cruz", ",Cal"), (",Cal Cruz", ",C. Cruz"), ("3,Cal Cruz", "21,Cal Cruz")],
)
def test_a_doubtful_fit_neither_bats_nor_pitches_and_brings_a_warning(batter, pitcher):
    *playing, (warning,) = without("Cal", [batter], [pitcher])
    assert playing == [[], []]
    assert "is taken to be Cal Cruz" in warning


def test_a_pitcher_who_may_or_may_not_be_the_absent_one_is_refused():
    with pytest.raises(bo.BaseoutError, match="Cal could be Cal Cruz or Cal Diaz"):
        without("Cruz", [",Cal Cruz", ",Cal Diaz"], [",Cal"])
    with pytest.raises(bo.BaseoutError, match="Cal could be Cal Cruz or Cal Diaz"):
        without("Cal", [",Cal"], [",Cal Cruz", ",Cal Diaz"])


@pytest.mark.parametrize(
    ("batter", "pitcher"),
    [
        ("3,Cal Cruz", ",Calvin Cruz"),
        (",Bill Lee Jr", ',"Lee, William"'),
        (",Cal Cruz", ",Calvin"),
        (",Cal Cruz", ",Cal Crux"),
        ("3,Bill", "3,William"),
    ],
)
def test_a_pitcher_who_may_be_an_absent_batter_by_another_name_is_refused(batter, pitcher):
    for absent in (batter, pitcher):
        with pytest.raises(bo.BaseoutError, match=r"may be one player, and only .* is absent"):
            without(absent.partition(",")[2].strip('"'), [batter], [pitcher])


@pytest.mark.parametrize(
    ("batters", "arms"),
    [
        (["3,Cal Cruz"], ["8,Callie Cruz"]),
        ([",Cal Cruz"], [",Cal Cruz", ",Callie Cruz"]),
        ([",Cal Cruz", ",Callie Cruz"], [",Callie Cruz"]),
        ([",Cal Cruz"], [",Cal Diaz"]),
    ],
)
def test_another_child_with_a_like_name_still_pitches(batters, arms):
    assert without("Cal Cruz", batters, arms)[1:] == ([arms[-1].partition(",")[2]], [])


def test_a_shared_initial_is_no_shared_surname():
    assert without("Ava S", [",Ava S"], [",Zoe S"])[1:] == (["Zoe S"], [])


def test_a_player_with_two_names_can_be_absent_by_both(tmp_path):
    sheet = tmp_path / "hawks.csv"
    sheet.write_text(f"{BATTERS}\n{pitching().replace('3,Cal Cruz', ',Calvin Cruz')}")
    today = ("wp", "--team", sheet, "--rules", "little-league", "--rule", "mercy=", "--absent")
    assert "Cal Cruz (#3) and the pitcher Calvin Cruz may be one" in refusal(*today, "Cal")
    about = json_output(*today, "Cal,Calvin")["about"]
    assert "Cruz" not in about["home_lineup"] + about["home_bullpen"]


def test_a_doubt_about_the_absent_stops_a_team_that_only_its_rules_make_amateur():
    sheet = f"{BATTERS.replace('13,3', '11,2')}\n{pitching().replace('3,Cal', ',Calvin')}"
    unknown = bo.read_team(sheet.encode(), absent=["Cal"])
    with pytest.raises(bo.BaseoutError, match="may be one player"):
        unknown.under(RULES)


def test_a_staff_that_was_rated_as_major_leaguers_is_refused_under_amateur_rules():
    unknown = bo.read_team(BATTERS.replace("13,3", "11,2").encode())
    assert not unknown.amateur
    with pytest.raises(bo.BaseoutError, match='level="amateur"'):
        bo.Game(rules=RULES, home=bo.with_staff(unknown, pitching().encode()))


def test_a_team_that_has_given_up_such_a_staff_is_not_refused():
    unknown = bo.read_team(BATTERS.replace("13,3", "11,2").encode())
    staffed = bo.with_staff(unknown, pitching().encode())
    assert staffed.with_pitchers_of(None).under(RULES).amateur
    with pytest.raises(bo.BaseoutError, match='level="amateur"'):
        staffed.unshrunk().under(RULES)


@pytest.mark.parametrize("starters", [True, False])
def test_pitchers_are_not_lent_between_levels(starters):
    club, unknown = bo.team("NYY", 2024), bo.read_team(BATTERS.replace("13,3", "11,2").encode())
    for ours, theirs in ((hawks(), club), (club, hawks()), (unknown, hawks())):
        with pytest.raises(bo.BaseoutError, match="cannot take the pitchers of"):
            ours.with_pitchers_of(theirs, starters)
    with pytest.raises(bo.BaseoutError, match="these rules are for amateurs"):
        unknown.with_pitchers_of(club, starters).under(RULES)
    assert shares(team().with_pitchers_of(hawks(), starters)) == shares(hawks())
    assert club.with_pitchers_of(bo.team("BOS", 2024), starters).under(RULES).has_pitchers


@pytest.mark.parametrize("key", ["team", "bullpen"])
def test_a_team_file_gives_a_clubs_pitchers_only_to_major_leaguers(tmp_path, key):
    (tmp_path / "hawks.csv").write_text(BATTERS)
    file, text = tmp_path / "hawks.toml", f'sheet = "hawks.csv"\nseason = 2024\n{key} = "CLE"\n'
    file.write_text(text + 'level = "amateur"')
    with pytest.raises(bo.BaseoutError, match=r"hawks\.toml.*cannot take the pitchers of"):
        bo.read_team(file)
    file.write_text(text + 'level = "mlb"')
    assert bo.read_team(file).relievers == bo.team("CLE", 2024).relievers


def test_a_team_file_with_its_own_pitchers_takes_none_from_the_major_leagues(tmp_path):
    (tmp_path / "hawks.csv").write_text(BATTERS)
    (tmp_path / "arms.csv").write_text(pitching())
    file, text = tmp_path / "hawks.toml", 'sheet = "hawks.csv"\nlevel = "amateur"\nseason = 2024\n'
    file.write_text(text + 'pitching = "arms.csv"')
    assert "Ava Adams" in [pitcher.name for pitcher in bo.read_team(file).relievers]
    file.write_text(text + 'starter = "Gerrit Cole"')
    with pytest.raises(bo.BaseoutError, match="Gerrit Cole"):
        bo.read_team(file)


@pytest.mark.parametrize("when", [{"season": 2024}, {"projected": True}, {"date": "2025-06-01"}])
def test_children_do_not_hold_their_own_against_the_yankees(when):
    with pytest.raises(bo.BaseoutError, match="is of the major leagues"):
        bo.Game(rules=RULES, away=bo.team("NYY", **when), home=hawks())


def test_no_other_door_lets_a_major_leaguer_into_a_game_of_amateurs():
    ours, cole = hawks(), bo.pitcher("Gerrit Cole", 2024)
    for question in (
        lambda: bo.Game(ours.league, RULES, home=bo.team("NYY", 2024)),
        lambda: bo.Game(rules=RULES, away=2024, home=ours),
        lambda: bo.Game(rules=RULES, home=ours.with_starter(cole)),
        lambda: bo.Game(rules=RULES, home=ours).at(bo.Situation(batter="Aaron Judge")),
    ):
        with pytest.raises(bo.BaseoutError, match="is of the major leagues"):
            question()
    game = bo.Game(rules=RULES, away=team(USUAL), home=ours.with_starter("Ava"))
    assert game.between(game.teams[0], game.teams[1].with_pitchers_of(None, starters=False))


@pytest.mark.parametrize("cap", [1, 2, 3, 5])
def test_a_chart_under_a_tight_cap_has_runs_allowed_and_no_score_beyond_the_cap(cap):
    game = bo.Game(rules=RULES.changed({"run_cap": cap}), home=hawks().with_starter("Ben"))
    chart = bo.pull_chart(game, available=["Ava"])
    assert (chart.lead < 0).any() and chart.query("inning == 4").faced.nunique() > 1
    assert not chart.duplicated(["inning", "faced", "lead"]).any()
    whole_innings = chart.inning - 1 - chart.allowed // cap
    assert (chart.faced >= 3 * whole_innings + chart.allowed).all()
    most = cap * (chart.inning - 1)
    assert (chart.away_score <= most).all() and (chart.home_score <= most).all()


def test_open_innings_add_to_a_charts_workloads():
    def most_faced(**rules):
        game = bo.Game(rules=RULES.changed(rules), home=hawks().with_starter("Ben"))
        return bo.pull_chart(game, available=["Ava"]).query("inning == 4").faced.max()

    assert most_faced(run_cap=1, open_from_inning=2) > most_faced(run_cap=1)


def test_a_scoring_level_under_amateur_rules_makes_nobody_an_amateur():
    rules = bo.load_rules("ncaa")
    visitors = bo.with_scoring(bo.season(2024), 5, rules)
    for home in (2024, bo.team("NYY", 2024)):
        assert (
            0.3 < bo.win_probability(bo.Game(2024, rules, away=visitors, home=home)).home_win < 0.7
        )


def test_an_amateur_starters_hook_is_noted_under_any_rules():
    game = bo.Game(rules="mlb", home=hawks().with_starter("Ava"))
    assert "pulled as in the major leagues" in game.about.assumed


def test_a_charts_usual_workload_is_that_of_the_games_own_innings():
    game = bo.Game(rules=RULES, home=hawks().with_starter("Ben"))
    plays = bo.simulate_plays(game, games=300, seed=1).query("half == 'top' and inning <= 3")
    chart = bo.pull_chart(game, available=["Ava"])
    easy, usual, hard = sorted(set(chart.query("inning == 4").faced))
    assert easy < usual < hard
    assert usual == pytest.approx(plays["event"].isin(EVENTS[: Event.STEAL]).sum() / 300, abs=1.5)
    assert "weakest" not in chart.attrs["legend"]


def test_a_lone_teams_card_is_not_made_against_its_own_pitchers(tmp_path):
    (tmp_path / "batters.csv").write_text(BATTERS)
    (tmp_path / "both.csv").write_text(BATTERS + "\n\n" + pitching())
    options = "--rules", "little-league", "--absent", "Ava", "--as-given"
    plain, staffed = (
        json_output("card", "--team", tmp_path / name, *options)
        for name in ("batters.csv", "both.csv")
    )
    assert "away_bullpen" not in staffed["about"]
    assert (staffed["order"], staffed["rules"]) == (plain["order"], plain["rules"])
    league = "--league", tmp_path / "batters.csv"
    assert (
        "home_bullpen"
        in json_output("card", "--team", tmp_path / "both.csv", *options, *league)["about"]
    )
    named = json_output("card", "--team", tmp_path / "both.csv", *options, "--away-starter", "Ben")
    assert "away_bullpen" in named["about"] and "home_bullpen" not in named["about"]


def test_a_win_table_of_lineups_says_who_is_up():
    table = bo.win_table(bo.Game(rules=RULES, home=hawks()))
    assert "leadoff batters" in table.attrs["about"]["assumed"]
    assert "assumed" not in bo.win_table(2024).attrs["about"]


def test_one_who_is_like_an_absent_starter_still_pitches_after_another_change():
    arms = """Name,G,GS,IP,H,HR,BB
Ace,30,30,180,170,20,50
Cal Cruz,30,30,170,170,20,50
Cal Cruz Jr,60,0,60,50,6,20
Pen,60,0,61,50,6,20"""
    batters = b"Name,AB,H,2B,3B,HR,BB\nAva,400,99,20,1,9,30\nCal Cruz,410,99,20,1,9,30"
    ours = bo.with_staff(bo.read_team(batters, level="mlb"), arms.encode())
    today = bo.with_roster(ours, absent=["Cal Cruz"]).with_starter("Ace")
    assert {pitcher.name for pitcher in today.relievers} == {"Cal Cruz Jr", "Pen"}


@pytest.mark.parametrize(
    ("closers", "absent", "offered"),
    [
        (["Dee"], [], "Ava Cal Eli Zed"),
        (["Dee"], ["Dee"], "Ava Cal Eli Zed"),
        (["Dee", "Zed"], [], "Ava Cal Eli"),
    ],
)
def test_only_an_amateur_who_was_named_to_close_is_kept_for_later(closers, absent, offered):
    ours = bo.with_roster(hawks().with_relievers(roles={"closer": closers}), absent=absent)
    game = bo.Game(rules=RULES, home=ours.with_starter("Ben"))
    names = bo.substitute(game, bo.Situation(inning=2, home_starter_faced=5)).options.name
    assert {name.split()[0] for name in names} == {"no_change", *offered.split()}


@pytest.mark.parametrize(
    ("roles", "absent", "named"),
    [
        ({"closer": "Dee"}, ["Dee"], {}),
        ({"closer": "Dee", "setup": "Ben"}, ["Dee"], {"Ben Baker": "setup"}),
        ({"closer": ["Dee", "Zed"]}, [], {"Dee Diaz": "closer", "Zed Zorn": "closer"}),
    ],
)
def test_an_amateur_has_only_the_role_that_he_was_given(roles, absent, named):
    ours = bo.with_roster(hawks().with_relievers(roles=roles), absent=absent)
    assert ours.roster().set_index("player").relief_role.dropna().to_dict() == named
    told = bo.Game(rules=RULES, home=ours).about.home_bullpen
    assert {role for role in roles if f"({role})" in told} == {*named.values()}


def test_an_early_change_that_is_within_its_error_is_not_given_as_sure():
    game = bo.Game(rules=RULES, home=hawks().with_starter("Ben"))
    jam = bo.Situation(inning=2, bases="123", home_starter_faced=9)
    result = bo.substitute(game, jam, available=["Zed"])
    assert 0 < result["Zed"].gain < result["Zed"].gain_se
    assert "too small to rule out making no change. A change this early" in result.advice


def test_a_sheet_of_major_leaguers_says_that_its_pitchers_do_not_play():
    for level, unused in (("mlb", True), ("amateur", False)):
        with collected_notes() as notes:
            ours = bo.read_team(f"{BATTERS}\n{pitching()}".encode(), level=level)
        assert ours.has_pitchers != unused
        assert any("--home-pitching" in note.text for note in notes) == unused


def test_a_table_of_pitchers_is_not_said_to_be_left_out():
    summary = bo.read_sheet(f"{BATTERS}\n{pitching()}".encode()).summary
    assert summary.endswith("Eli Evans. A table of pitchers begins in row 8.")


def test_one_who_is_unticked_in_the_app_does_not_pitch():
    fields = {"rules": ["little-league"], "here": ["0", "1", "3", "4"]}
    sheet = Upload("hawks.csv", f"{BATTERS}\n{pitching()}".encode())
    today, _ = team_screen._today(Form(fields, {"sheets": [sheet]}))
    assert shares(today) == pytest.approx(shares(hawks("Cal")))


def test_the_commands_leave_the_absent_out_of_a_sheet_of_pitchers(tmp_path):
    batters, arms = tmp_path / "batters.csv", tmp_path / "arms.csv"
    batters.write_text(BATTERS)
    arms.write_text(pitching())
    today = ("--team", str(batters), "--rules", "little-league", "--absent", "Cal,Zed")
    about = json_output("wp", *today, "--home-pitching", str(arms))["about"]
    assert about["home_bullpen"].startswith("Ava Adams, Ben Baker, Dee Diaz, Eli Evans, in")
    assert "--pitching" in refusal("roster", *today, "--team", str(arms))


def test_against_a_long_order_a_starter_has_faced_as_many_as_his_innings_suggest():
    ours = hawks().with_starter("Ava")
    game = bo.Game(rules=RULES, away=ours.with_lineup(ours.lineup * 6), home=ours)
    inferred = bo.substitute(game, bo.Situation(inning=3))
    given = bo.substitute(game, bo.Situation(inning=3, home_starter_faced=8))
    assert len(inferred.options) == 6
    assert inferred.options.value.tolist() == pytest.approx(given.options.value.tolist())
    assert "home starter has faced about 8" in inferred.about.assumed
    assert "home starter has faced 8" in given.about.assumed


def long_sheet(batters):
    rows = "".join(f"{k},Kid {k:03},45,13,3,0,0,6,9\n" for k in range(10, 5 + batters))
    return f"{BATTERS}{rows}\n{pitching()}".encode()


@pytest.mark.parametrize("batters", [61, 100])
def test_a_long_lineup_keeps_its_pitchers(batters):
    ours = bo.read_team(long_sheet(batters), level="amateur")
    assert (len(ours.lineup), len(ours.pitchers)) == (batters, len(ARMS))


@pytest.mark.parametrize(("batters", "of_a_league"), [(60, False), (61, True), (150, True)])
def test_players_from_a_leagues_sheet_are_told_that_they_have_no_staff(batters, of_a_league):
    with collected_notes() as notes:
        ours = bo.read_team(long_sheet(batters), level="amateur", players=["Ava", "Ben", "Cal"])
    assert ours.has_pitchers != of_a_league
    assert any("a league's sheet" in note.text for note in notes) == of_a_league


def test_pitchers_far_down_one_sheet_are_added_to_those_of_another():
    notes = "".join(f"Note {k}\n" for k in range(120))
    spring = f"{BATTERS}\n{pitching('Zed')}".encode()
    fall = f"{BATTERS.replace('45,13', '30,9')}{notes}{pitching('Ava', 'Ben', 'Cal', 'Dee', 'Eli')}"
    ours = bo.read_team([spring, fall.encode()], level="amateur")
    assert shares(ours) == pytest.approx(shares(hawks()))


def test_a_workbooks_pitchers_are_found_far_down_another_tab(tmp_path):
    book = Workbook()
    book.active.title = "Bats"
    tabs = {book.active: BATTERS, book.create_sheet("Arms"): "Note\n" * 120 + pitching()}
    for tab, text in tabs.items():
        for line in text.splitlines():
            tab.append(line.split(","))
    book.save(path := tmp_path / "hawks.xlsx")
    sheet = bo.read_sheet(path)
    assert [(table.role, table.source[-4:], table.row) for table in sheet.tables] == [
        ("batting", "Bats", 1),
        ("pitching", "Arms", 121),
    ]
    assert shares(bo.read_team(sheet, level="amateur")) == pytest.approx(shares(hawks()))


def test_only_a_game_with_an_amateur_starter_says_how_he_is_pulled():
    for ours, said in ((hawks(), False), (hawks().with_starter("Ava"), True)):
        assumed = bo.win_probability(bo.Game(rules=RULES, home=ours)).about.assumed
        assert ("as in the major leagues" in assumed) == said


def test_advice_names_the_team_that_decides():
    game = bo.Game(rules=RULES, away=team(USUAL, ACE, name="theirs.csv"), home=team(USUAL, ACE))
    for half, name in (("top", "ours"), ("bottom", "theirs")):
        assert bo.substitute(game, bo.Situation(inning=3, half=half)).heading.endswith(f"({name}).")


def test_a_chart_under_a_mercy_rule_has_the_gains_of_single_questions():
    rules = bo.load_rules("little-league", innings=4, mercy=[(2, 6)])
    game = bo.Game(rules=rules, home=hawks().with_starter("Ben"))
    chart = bo.pull_chart(game, available=["Ava", "Eli"])
    fields = [name for name in vars(bo.Situation()) if name in chart]
    for row in chart.iloc[::7].to_dict("records"):
        spot = bo.Situation(**{name: row[name] for name in fields})
        single = bo.substitute(game, spot, available=["Ava", "Eli"])
        assert row["gain"] == pytest.approx(single[row["reliever"]].gain, abs=1e-9)


def test_each_option_is_solved_once_an_inning_and_then_let_go(monkeypatch):
    alive, counts, solve = WeakSet(), [], pricing.solve

    def counted(whole):
        alive.add(whole)
        counts.append(len(alive))
        return solve(whole)

    monkeypatch.setattr(pricing, "solve", counted)
    rules = bo.load_rules("little-league", innings=3, mercy=[(2, 6)])
    game = bo.Game(rules=rules, home=hawks().with_starter("Ben"))
    bo.substitute(game, bo.Situation(inning=2), available=["Ava", "Eli"])
    assert counts == [1, 1, 1]
    counts.clear()
    chart = bo.pull_chart(game, available=["Ava", "Eli"])
    assert counts == [1, 1, 1] * chart.inning.nunique()  # staying, and each reliever
