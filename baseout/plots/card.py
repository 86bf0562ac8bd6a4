"""The dugout card as one page, which reads as well in black and white."""

from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from baseout.plots.style import INK, MUTED, PAGE, PAPER, RULE, new_figure, styled
from baseout.strategy.card.card import DugoutCard
from baseout.strategy.card.lights import GREEN, RED, YELLOW

_POINTS = 72
_WIDTH, _HEIGHT = (inches * _POINTS for inches in PAGE)
_MARGIN, _HEADING_HEIGHT, _TALLEST_ROW, _LINE_SPACING = 4, 52, 32, 1.3
_RULE_POINTS, _KEY_POINTS = 12.5, 9
_LETTER_WIDTH = 0.56  # of the font's size, on average and with some to spare
# Each light has its own shape and its name too, so that nothing depends on colour.
_LIGHTS = {GREEN: ("o", "#1b7a3d"), YELLOW: ("^", "#f3cf3d"), RED: ("X", "#c62f25")}
_JERSEY, _PLAYER, _LIGHT = 74, 88, 360  # where each column of the order stands


@styled
def plot_card(card: DugoutCard) -> Figure:
    """Draw a dugout card as one Letter or A4 page.

    Parameters
    ----------
    card : DugoutCard
        From `dugout_card`.

    Returns
    -------
    matplotlib.figure.Figure
        The figure, which `savefig` writes to a file.

    Examples
    --------
    >>> import baseout as bo
    >>> figure = bo.plot_card(bo.dugout_card(bo.Game(home=bo.team("CIN", 2024)), dugout="home"))
    >>> figure.get_size_inches().tolist()
    [7.5, 10.0]
    """
    figure, (page,) = new_figure(size=PAGE)
    figure.set_layout_engine("none")
    page.set(position=(0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(_HEIGHT, 0))
    page.set_axis_off()
    page.text(_MARGIN, 24, card.title, size=_fitted(card.title, 20, _WIDTH * 0.85), weight="bold")
    page.text(_MARGIN, 42, card.setting, size=_fitted(card.setting, 12, _WIDTH), color=MUTED)
    lines = _lines(card)
    height = sum(above + _height(text, style["size"]) for above, text, style in lines)
    row = min((_HEIGHT - _HEADING_HEIGHT - height - _MARGIN) / (len(card.order) + 1), _TALLEST_ROW)
    y = _draw_order(page, card.order, row, has_steals=len(card.sections) > 1)
    for above, text, style in lines:
        page.text(_MARGIN, y + above, text, va="top", linespacing=_LINE_SPACING, **style)
        y += above + _height(text, style["size"])
    return figure


def _lines(card: DugoutCard) -> list[tuple[float, str, dict[str, Any]]]:
    """The text below the order: the space above each piece, its words and its style."""

    def wrapped(text: str, size: float) -> str:
        return fill(text, int(_WIDTH / (size * _LETTER_WIDTH)))

    lines: list[tuple[float, str, dict[str, Any]]] = []
    for heading, sentences in card.sections:
        lines.append((11, heading, {"size": _RULE_POINTS, "weight": "bold"}))
        lines += [(1, wrapped(text, _RULE_POINTS), {"size": _RULE_POINTS}) for text in sentences]
    key = wrapped(" ".join(card.key), _KEY_POINTS)
    return [*lines, (12, key, {"size": _KEY_POINTS, "color": MUTED})]


def _draw_order(page: Axes, order: pd.DataFrame, row: float, has_steals: bool) -> float:
    """Returns how far down the page it ends."""
    size, right = min(0.55 * row, 16), _WIDTH - _MARGIN
    small: dict[str, Any] = {"size": 9, "color": MUTED, "va": "bottom"}
    top = _HEADING_HEIGHT + min(row, 20)
    page.text(_MARGIN, top - 2, "Batting order", **small)
    if has_steals:
        page.text(_LIGHT - 6, top - 2, "Steal?", **small)
    if order["light"].notna().any():
        page.text(right, top - 2, "Steals so far", ha="right", **small)
    edges = [top + row * place for place in range(len(order) + 1)]
    page.hlines(edges, _MARGIN, right, colors=[INK, *[RULE] * (len(order) - 1), INK], lw=0.8)
    for y, batter in zip(edges, order.fillna({"light": ""}).to_dict("records"), strict=False):
        middle, name = y + row / 2, batter["player"]
        centred: dict[str, Any] = {"va": "center_baseline"}
        page.text(
            _MARGIN + 20, middle, str(batter["slot"]), ha="right", color=MUTED, size=size, **centred
        )
        jersey = batter["jersey"] and f"#{batter['jersey']}"
        page.text(_JERSEY, middle, jersey, ha="right", weight="bold", size=size, **centred)
        fitted = _fitted(name, size, _LIGHT - _PLAYER - 20)
        page.text(_PLAYER, middle, name, size=fitted, **centred)
        if not has_steals:
            continue
        shape, colour = _LIGHTS.get(batter["light"], ("o", PAPER))
        page.plot(_LIGHT, middle, shape, color=colour, ms=size, markeredgecolor=INK, mew=0.8)
        if batter["light"]:
            light = batter["light"].upper()
            page.text(_LIGHT + 16, middle, light, weight="bold", size=0.85 * size, **centred)
            record = f"{batter['steals']} of {batter['tries']}" if batter["tries"] else "no tries"
            page.text(right, middle, record, ha="right", size=0.8 * size, **centred)
    return edges[-1]


def _height(text: str, size: float) -> float:
    return (text.count("\n") + 1) * size * _LINE_SPACING


def _fitted(text: str, size: float, width: float) -> float:
    """A font size, no larger than `size`, at which the text is about as wide as its place."""
    return min(size, width / (_LETTER_WIDTH * max(len(text), 1)))
