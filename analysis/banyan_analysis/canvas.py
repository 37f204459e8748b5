"""What all plots share: size, colours, axes, and the marks of cleanups."""

import io
import math
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from .words import short

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
BLUE, RED, GREEN, PINK, ORANGE, SKY, _ = COLOURS
GREY = "#66707a"
STYLE = {
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ec",
    "lines.linewidth": 1.6,
    "lines.markersize": 3,
    "svg.hashsalt": "banyan",
}


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    svg: str = ""
    """Empty if there is nothing to draw; the caption then says why."""


def new_axes(x_label: str, y_label: str) -> Axes:
    figure = Figure(figsize=(5.4, 3.2), facecolor="white")
    figure.subplots_adjust(left=0.15, right=0.965, bottom=0.15, top=0.87)
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    return axes


def scale(axes: Axes, which: str, values: pd.Series, whole: bool = False) -> None:
    """Logarithmic where the values are positive and span over two powers of ten."""
    axis = getattr(axes, f"{which}axis")
    if values.min() > 0 and values.max() > 100 * values.min():
        axes.set(**{f"{which}scale": "log"})
        axis.set_major_locator(LogLocator(numticks=8))
        axis.set_minor_locator(NullLocator())
        axis.set_label_text(axis.get_label_text() + " (log scale)")
    else:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
        if which == "y" and values.min() >= 0:
            axes.set_ylim(0, values.max() * 1.08 or 1)
    axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))


def scale_rates(axes: Axes, rates: pd.Series) -> None:
    """Rates can be zero or negative, and one burst can dwarf the rest."""
    sizes = rates[rates != 0].abs()
    if sizes.max() > 30 * sizes.median():
        axes.set_yscale("symlog", linthresh=10 ** math.floor(math.log10(sizes.quantile(0.1))))
        axes.set_ylabel(axes.get_ylabel() + " (log scale)")
        axes.set_ylim(rates.min() * 2 if rates.min() < 0 else 0, max(rates.max(), 0) * 2)
        axes.yaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
    else:
        scale(axes, "y", pd.concat([rates, pd.Series([0.0])]))


def worth_plotting(rows: pd.DataFrame) -> pd.DataFrame:
    """The first few rounds would fill half of a logarithmic axis with noise."""
    positions = rows["calculated_positions"]
    return rows[positions >= positions.max() / 1000]


def scale_positions(axes: Axes, positions: pd.Series) -> None:
    """Logarithmic only if the rows are spaced that way."""
    first, last = positions.min(), positions.max()
    if first > 0 and positions.median() < last / 5 and last > 100 * first:
        scale(axes, "x", positions)
        axes.set_xlim(first / 1.2, last * 1.2)
    else:
        scale(axes, "x", pd.Series([0, last]), whole=True)
        axes.set_xlim(0, last * 1.03 or 1)


def over_positions(axes: Axes, rows: pd.DataFrame) -> None:
    """Gives all plots of a history one axis of positions, and marks where the history breaks."""
    cleaned = rows["cleanup"] == 1
    changed = (rows["epoch"].diff() > 0) & ~cleaned
    # A change comes before the growth that its first row counts.
    positions = rows["calculated_positions"]
    for places, label, dashes in (
        (positions[cleaned], "cleanup", "--"),
        (positions.shift()[changed], "roots or settings", ":"),
    ):
        if len(places):
            across = axes.get_xaxis_transform()
            axes.vlines(places, 0, 1, GREY, dashes, label=label, linewidth=1, transform=across)
    scale_positions(axes, positions)


def finish(axes: Axes, title: str, caption: str) -> Plot:
    if count := len(axes.get_legend_handles_labels()[0]):
        axes.legend(
            loc="lower left",
            bbox_to_anchor=(-0.02, 0.98),
            ncol=count if count <= 5 else 4,
            frameon=False,
            fontsize=8.5,
            columnspacing=1.2,
            handlelength=1.5,
            labelspacing=0.2,
        )
    svg = io.StringIO()
    axes.figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return Plot(title, caption, svg.getvalue())
