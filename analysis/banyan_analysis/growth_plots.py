"""Plots of a tree's scores, and of the work that grew it."""

import numpy as np
import pandas as pd

from . import canvas
from .canvas import BLUE, COLOURS, GREY, RED, Plot
from .draw_plots import POSITIONS, add_steps
from .history import THRESHOLDS, History
from .words import percent

PHASES = ("select", "evaluate", "link", "backup", "checkpoint")
LARGEST_ESTIMATE = 10_000


def thresholds(history: History) -> Plot:
    title = "The three thresholds"
    rows = history.rows
    kind = "stored" if "stored_positions" in rows else "calculated"
    rows = rows[rows[f"{kind}_positions"] > 0]
    counts = rows.reindex(columns=THRESHOLDS).dropna(axis=1, how="all")
    if counts.empty:
        return Plot(title, "The log has no counts above 100, 150 or 200.")
    shares = counts.div(rows[f"{kind}_positions"], axis=0) * 100
    axes = canvas.new_axes(POSITIONS, f"Per cent of {kind} positions")
    for name, colour in zip(shares, COLOURS, strict=False):
        label = name.replace("_", " ")
        axes.plot(rows["calculated_positions"], shares[name], ".-", color=colour, label=label)
    canvas.scale(axes, "y", pd.Series([0, shares.max().max()]))
    canvas.over_positions(axes, history.rows)
    return canvas.finish(axes, title, "Positions that favour a side by over so many centipawns.")


def bin_name(lowest: int, highest: int) -> str:
    near, far = sorted((abs(lowest), abs(highest)))
    if near > LARGEST_ESTIMATE:
        return "won"
    if far == LARGEST_ESTIMATE:
        return f"over {near - 1}"
    return f"{near}–{far}" if far else "draw"


def score_histogram(history: History) -> Plot:
    title = "Scores"
    bins = history.scores
    if bins is None or not bins["count"].any():
        return Plot(title, "")
    shares = bins["count"] / bins["count"].sum() * 100
    axes = canvas.new_axes("", "Per cent of stored positions")
    for side, colour, label in (
        (-1, RED, "Black ahead"),
        (0, GREY, None),
        (1, BLUE, "White ahead"),
    ):
        part = shares[np.sign(bins["lowest"]) == side]
        axes.bar(part.index, part, color=colour, label=label)
    names = map(bin_name, bins["lowest"], bins["highest"])
    axes.set_xticks(bins.index, list(names), rotation=90, fontsize=7.5)
    axes.figure.subplots_adjust(bottom=0.22)
    axes.grid(visible=False, axis="x")
    canvas.scale(axes, "y", pd.Series([0, shares.max()]))
    return canvas.finish(axes, title, "At the last row, in centipawns. Outer bins are wider.")


def timed_steps(rows: pd.DataFrame) -> pd.DataFrame:
    """The time spent between rows. Rows that add no positions join the step that they follow."""
    seconds = rows.filter(regex="^seconds")
    if "seconds" not in seconds:
        seconds = pd.DataFrame({"seconds": rows["date"].diff().dt.total_seconds()})
    steps = seconds.groupby(rows["calculated_positions"]).sum()
    steps = steps.assign(end=steps.index, start=steps.index.to_series().shift())
    return steps[(steps["seconds"] > 0) & (steps["start"] > 0)]


def growth_rate(history: History) -> Plot:
    title = "Growth rate"
    steps = timed_steps(history.rows)
    if steps.empty:
        return Plot(title, "This needs two rows with time between them.")
    steps = steps.assign(rate=(steps["end"] - steps["start"]) / steps["seconds"])
    axes = canvas.new_axes(POSITIONS, "Positions a second")
    add_steps(axes, steps, "rate", color=BLUE)
    canvas.scale(axes, "y", pd.Series([0, steps["rate"].max()]))
    canvas.over_positions(axes, history.rows)
    by_dates = "seconds" not in history.rows
    caption = "By the dates, so pauses count." if by_dates else "On all ranks, while a job ran."
    return canvas.finish(axes, title, caption)


def time_by_phase(history: History) -> Plot:
    title = "Time by phase"
    steps = timed_steps(history.rows)
    phases = steps.reindex(columns=[f"seconds_{phase}" for phase in PHASES]).set_axis(
        PHASES, axis=1
    )
    timed = phases.sum(axis=1) > 0
    if not timed.any():
        return Plot(title, "")
    steps, phases = steps[timed], phases[timed]
    shares = phases.div(phases.sum(axis=1), axis=0) * 100
    axes = canvas.new_axes(POSITIONS, "Per cent of the time")
    x = steps[["start", "end"]].stack()
    axes.stackplot(x, np.repeat(shares.to_numpy(), 2, axis=0).T, labels=PHASES, colors=COLOURS)
    axes.set_ylim(0, 100)
    canvas.over_positions(axes, history.rows)
    totals = phases.sum() / phases.sum().sum()
    overall = ", ".join(f"{phase} {percent(share)}" for phase, share in totals.items() if share)
    return canvas.finish(axes, title, f"Overall: {overall}.")
