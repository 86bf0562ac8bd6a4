"""Uses an installed baseout as its users do: adds a season, and asks each screen of the app.

Run it with the installation's Python, and with an empty folder as BASEOUT_DATA.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import requests

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests/support"))
from running_app import running_app  # noqa: E402

SHEET, EVENTS = ROOT / "examples/youth_team.csv", ROOT / "examples/2024HOM.EVN"
BATTERS = [str(place) for place in range(9)]
TEAM = {"rules": "little-league", "dugout": "either", "whose_order": "best"}
TEAM |= {"here": BATTERS, "order": BATTERS}


def baseout(*arguments):
    line = [Path(sys.executable).with_name("baseout"), *arguments, "--format", "json"]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def add_a_season(folder):
    """The example game, played in a year that is not bundled."""
    events = folder / "1949HOM.EVN"
    events.write_text(EVENTS.read_text().replace("2024", "1949"))
    baseout("seasons", "add", events)
    answer = baseout("wp", "--season", "1949", "--away-score", "3")
    assert "1949" in answer["about"]["data"] and 0 < answer["home_win"] < 0.5, answer


def ask_the_app(folder):
    sheet = {"sheets": (SHEET.name, SHEET.read_bytes())}
    plays = {"plays": (EVENTS.name, EVENTS.read_bytes())}
    questions = [
        ("order", TEAM, sheet, "Batter One"),
        ("card", TEAM, sheet, "application/pdf"),
        ("explorer", TEAM, sheet, "text/html"),
        ("review", {}, plays, "AWY 2, HOM 3"),
        ("club_forecast", {"away": "ATL", "home": "NYA"}, {"none": ("", b"")}, "Yankees"),
    ]
    with running_app(folder) as address:
        assets = re.findall(r'(?:src|href)="/?([\w.]+\.(?:js|css))"', requests.get(address).text)
        assert assets and all(requests.get(address + name).ok for name in assets), assets
        for question, fields, files, expected in questions:
            answer = requests.post(address + question, fields, files=files)
            assert answer.ok and expected in answer.text, (question, answer.text[:500])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        add_a_season(Path(name))
        ask_the_app(Path(name))
    print("An added season and the app passed.")
