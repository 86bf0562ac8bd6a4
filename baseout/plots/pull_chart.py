"""A chart of when to pull a starter."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from baseout.plots.style import AWAY_TO_HOME, INK, PAGE, PAPER, new_figure, require_drawable, styled
from baseout.strategy.substitutions.chart import chart_grids, usually_pulled, who_comes_in

_FULL_COLOUR = 5.0  # points; larger gains are as dark as this
_DARKEST = 0.6  # of the colour map, so that black text stays legible


@styled
def plot_pull_chart(chart: pd.DataFrame) -> Figure:
    """Draw when to pull a starter, with a row for each workload and a column for each lead.

    Parameters
    ----------
    chart : DataFrame
        From `pull_chart`.

    Returns
    -------
    matplotlib.figure.Figure
        The figure, which `savefig` writes to a file.

    Examples
    --------
    >>> import baseout as bo
    >>> chart = bo.pull_chart(bo.Game(home=bo.team("DET", 2024)), available=["Vest"])
    >>> print(bo.plot_pull_chart(chart).axes[0].get_xlabel())
    His team's lead
    """
    require_drawable("chart", chart, "usually_pulled", made_by="pull_chart")
    points, labels = chart_grids(chart)
    figure, (ax,) = new_figure(1, size=(PAGE[0], PAGE[0]), about=chart.attrs.get("about"))
    shades = _DARKEST * (points.to_numpy(float) / _FULL_COLOUR).clip(-1, 1)
    ax.pcolormesh(shades, cmap=AWAY_TO_HOME, vmin=-1, vmax=1, edgecolors=PAPER, linewidth=0.4)
    for (row, column), label in np.ndenumerate(labels.to_numpy()):
        ax.text(column + 0.5, row + 0.55, label, ha="center", va="center", fontsize=9)
    rows = [f"Inning {inning}, {faced} faced" for inning, faced, _ in points.index]
    ax.set_yticks(np.arange(len(rows)) + 0.5, rows)
    ax.set_xticks(np.arange(points.shape[1]) + 0.5, [f"{lead:+d}" for lead in points.columns])
    ax.set(xlabel="His team's lead", ylim=(len(rows), 0))
    pulled = ax.secondary_yaxis("right", ylabel="Usually pulled")
    pulled.set_yticks(ax.get_yticks(), usually_pulled(chart).map("{:.0%}".format).tolist())
    pulled.tick_params(length=0, labelcolor=INK)
    pulled.spines[:].set_visible(False)
    who = "\n".join(who_comes_in(chart))
    ax.annotate(who, (0, 0), (0, -36), "axes fraction", "offset points", va="top", fontsize=8)
    ax.set_title(chart.attrs.get("legend", ""), fontsize=8, fontweight="normal")
    figure.suptitle(chart.attrs.get("title", "When to pull the starter"), x=0.01, ha="left")
    ax.tick_params(length=0, labelcolor=INK)
    ax.spines[:].set_visible(False)
    ax.grid(visible=False)
    return figure
