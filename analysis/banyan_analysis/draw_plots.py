"""Plots of how draws arrive."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from . import canvas
from .canvas import BLUE, COLOURS, GREEN, RED, SKY, Plot
from .history import BILLION, History, draw_rates
from .trends import Trend

POSITIONS = "Calculated positions"
RATE = "Draws per billion"
RATIO = "Positions per draw"


def colour_of(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def tested_stretches(trend: Trend) -> Plot:
    title = "What was tested"
    if len(trend.draws) < 2 or not trend.draws.any():
        return Plot(title, "")
    axes = canvas.new_axes(POSITIONS, RATE)
    widths = np.diff(trend.edges)
    style = {"color": SKY, "edgecolor": "white", "label": "rate in each stretch"}
    axes.bar(trend.edges[:-1], trend.rates, widths, align="edge", **style)
    if fit := trend.fit:
        ends = fit.rate_at_middle + fit.change * np.array([-0.5, 0.5])
        axes.plot(trend.edges[[0, -1]], ends, color=RED, label="Theil–Sen line")
    canvas.scale(axes, "x", pd.Series([0, trend.edges[-1]]), whole=True)
    canvas.scale(axes, "y", pd.Series([0, *trend.rates]))
    return canvas.finish(axes, title, "The rows, pooled into stretches of like size.")


def add_steps(axes: Axes, rates: pd.DataFrame, column: str, **style: object) -> None:
    """Each rate holds from its start to its end, and the line breaks between epochs."""
    x, y = rates[["start", "end"]].to_numpy().ravel(), rates[column].to_numpy().repeat(2)
    gaps = 2 * np.flatnonzero(x[2::2] != x[1:-1:2]) + 2
    axes.plot(np.insert(x.astype(float), gaps, np.nan), np.insert(y, gaps, np.nan), **style)


def draws_per_billion(history: History) -> Plot:
    title = "Draws per billion positions"
    rates = draw_rates(history.rows)
    if not rates["net"].any():
        return Plot(title, "The draws have not changed between two rows at fixed counts.")
    axes = canvas.new_axes(POSITIONS, RATE)
    caption = "Between rows at fixed counts. It falls if the tree saturates."
    shown = ["net"]
    if "lost" in rates and rates["lost"].any():
        rates = rates.assign(lost=-rates["lost"])
        add_steps(axes, rates, "gained", color=GREEN, linewidth=0.9, label="gained")
        add_steps(axes, rates, "lost", color=RED, linewidth=0.9, label="lost")
        caption += " A draw is lost when later growth refutes it."
        shown += ["gained", "lost"]
    if rates["net"].max() > BILLION:
        caption += " It passes 1B when older positions turn into draws."
    add_steps(axes, rates, "net", color=BLUE, label="net" if len(shown) > 1 else None)
    canvas.scale_rates(axes, rates[shown].stack())
    canvas.over_positions(axes, history.rows)
    return canvas.finish(axes, title, caption)


def positions_per_draw(history: History) -> Plot:
    rows = history.rows[history.rows["draws"] > 0]
    if rows.empty:
        return Plot(RATIO, "There are no draws to divide by.")
    axes = canvas.new_axes(POSITIONS, RATIO)
    axes.plot(rows["calculated_positions"], rows["positions_per_draw"], ".-", color=BLUE)
    canvas.scale(axes, "y", rows["positions_per_draw"])
    canvas.over_positions(axes, history.rows)
    return canvas.finish(axes, RATIO, "Over the whole tree. It rises if the tree saturates.")


def compared(histories: list[History]) -> list[Plot]:
    """The page has the legend, so that no name passes through Matplotlib's markup."""
    caption = "Colours are those of the table."
    plots = []
    rates = [draw_rates(history.rows) for history in histories]
    if (every := pd.concat(rates))["net"].any():
        axes = canvas.new_axes(POSITIONS, RATE)
        for index, one in enumerate(rates):
            add_steps(axes, one, "net", color=colour_of(index))
        canvas.scale_rates(axes, every["net"])
        canvas.scale_positions(axes, every[["start", "end"]].stack())
        plots.append(canvas.finish(axes, "Draws per billion positions, compared", caption))
    drawn = [history.rows[history.rows["draws"] > 0] for history in histories]
    if len(every := pd.concat(drawn)):
        axes = canvas.new_axes(POSITIONS, RATIO)
        for index, one in enumerate(drawn):
            axes.plot(one["calculated_positions"], one["positions_per_draw"], c=colour_of(index))
        canvas.scale(axes, "y", every["positions_per_draw"])
        canvas.scale_positions(axes, every["calculated_positions"])
        plots.append(canvas.finish(axes, "Positions per draw, compared", caption))
    return plots
