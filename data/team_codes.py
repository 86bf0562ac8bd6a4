"""Finding a bundled team by Retrosheet's code, a common one, or its name."""

from baseout.data.store.players import Roster, season_rosters
from baseout.model.errors import BaseoutError
from baseout.model.players import find_name, matches

# Common codes, and the Retrosheet codes that they have meant. The first that played is taken.
_COMMON_CODES = {
    "ANA": "CAL LAA",
    "ATH": "OAK",
    "AZ": "ARI",
    "BKN": "BRO",
    "BSB": "BSN",
    "CAL": "ANA LAA",
    "CHC": "CHN",
    "CHW": "CHA",
    "CWS": "CHA",
    "FLA": "FLO MIA",
    "FLO": "MIA",
    "KC": "KCA KC1",
    "KCA": "KC1",
    "KCR": "KCA",
    "LA": "LAN",
    "LAA": "ANA CAL",
    "LAD": "LAN",
    "LOS ANGELES ANGELS": "ANA LAA",  # the Stats API's name, where Retrosheet has Anaheim
    "MIA": "FLO",
    "MIL": "MLN",
    "ML1": "MLN",
    "ML4": "MIL",
    "MTL": "MON",
    "NYG": "NY1",
    "NYM": "NYN",
    "NYY": "NYA",
    "OAK": "ATH",
    "SD": "SDN",
    "SDP": "SDN",
    "SEA": "SE1",
    "SEP": "SE1",
    "SF": "SFN",
    "SFG": "SFN",
    "SLB": "SLA",
    "STL": "SLN",
    "TB": "TBA",
    "TBD": "TBA",
    "TBR": "TBA",
    "WAS": "WS2 WS1",
    "WSA": "WS2",
    "WSH": "WAS WS2 WS1",
    "WSN": "WAS",
}
# The same club in its other cities. Only a roster is sought there, since its name says which it is.
_FRANCHISES = {
    "ATH": "KC1 PHA",
    "ATL": "MLN BSN",
    "BAL": "SLA",
    "LAD": "BRO",
    "MIL": "SE1",
    "MIN": "WS1",
    "MON": "WAS",
    "OAK": "KC1 PHA",
    "SFG": "NY1",
    "TEX": "WS2",
    "WSN": "MON",
}
# What today's scoreboards show, where Retrosheet's code differs.
_USUAL_CODES = {
    _COMMON_CODES[code].split()[0]: code
    for code in ["CHC", "CWS", "KC", "LAA", "LAD", "NYM", "NYY", "SD", "SF", "STL", "TB", "WSH"]
}


def with_usual_code(name: str) -> str:
    """A code of today's, or a name that begins with one, as people write it: NYY for NYA."""
    code, space, rest = name.partition(" ")
    return _USUAL_CODES.get(code, code) + space + rest


def meanings(code: str) -> tuple[str, ...]:
    """A code, and then the Retrosheet codes that it may stand for."""
    return (code, *_COMMON_CODES.get(code, "").split())


def code_in(code: str, season: int) -> str | None:
    """Retrosheet's code in a season for the team that goes by this one, if it played."""
    played = {roster.code for roster in season_rosters(season)}
    return next((c for c in meanings(code) if c in played), None)


def find_roster(wanted: str, season: int) -> Roster:
    rosters = season_rosters(season)
    codes, names = [roster.code for roster in rosters], [roster.name for roster in rosters]
    typed = str(wanted).strip().upper()
    for code in (*meanings(typed), *_FRANCHISES.get(typed, "").split()):
        if code in codes:
            return rosters[codes.index(code)]
    if not matches(names, codes, typed):
        raise BaseoutError(f"there is no team {wanted!r} in {season}: they are {' '.join(codes)}")
    return rosters[find_name(names, codes, wanted, f"the teams of {season}")]
