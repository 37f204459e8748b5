"""Plots of the draw regions."""

import pandas as pd
from matplotlib.axes import Axes

from . import canvas
from .canvas import BLUE, GREEN, RED, SKY, Plot
from .draw_plots import POSITIONS
from .history import Regions
from .words import short


def add_bars(axes: Axes, places: pd.Series, table: pd.DataFrame) -> None:
    axes.bar(places, table["proven"], color=BLUE, label="proven")
    rest = table["positions"] - table["proven"]
    axes.bar(places, rest, bottom=table["proven"], color=SKY, label="not proven")
    axes.grid(visible=False, axis="x")
    canvas.scale(axes, "y", pd.Series([0, table["positions"].max() * 1.05]), whole=True)


def sizes(regions: Regions) -> Plot:
    table = regions.by_size
    axes = canvas.new_axes("Size of the region, in positions", "Drawn positions")
    powers = table["size"].map(lambda size: int(size).bit_length() - 1)
    add_bars(axes, powers, table)
    for power, count, top in zip(powers, table["regions"], table["positions"], strict=True):
        axes.annotate(short(count), (power, top), ha="center", va="bottom", fontsize=7.5)
    ticks = range(0, max(powers.max(), 3) + 1, powers.max() // 6 + 1)
    axes.set_xticks(ticks, [f"{2**power:,}" for power in ticks])
    caption = "A bar holds the sizes up to the next power of two. Above it: how many regions."
    return canvas.finish(axes, "Region sizes", caption)


def distances(regions: Regions) -> Plot:
    table = regions.by_distance
    axes = canvas.new_axes("Plies from the nearest root", "Drawn positions")
    add_bars(axes, table["distance"], table)
    axes.set_xlim(left=-0.8)
    canvas.scale(axes, "x", pd.Series([0, table["distance"].max()]), whole=True)
    return canvas.finish(axes, "Draws by distance", "By the shortest path in the tree.")


def materials(regions: Regions) -> Plot:
    table = regions.by_material
    men = table["material"].str.len() - 1
    by_men = table.groupby(men)[["positions", "proven"]].sum()
    axes = canvas.new_axes("Men on the board", "Drawn positions")
    add_bars(axes, by_men.index.to_series(), by_men)
    canvas.scale(axes, "x", men, whole=True)
    axes.set_xlim(men.min() - 0.9, men.max() + 0.9)
    return canvas.finish(axes, "Draws by material", "Kings and pawns count as men.")


def over_time(regions: Regions, rows: pd.DataFrame) -> Plot:
    title = "Regions over time"
    totals = regions.totals[regions.totals["drawn_positions"] > 0]
    if len(totals) < 2:
        return Plot(title, "Measure the regions again after more growth, to follow them.")
    axes = canvas.new_axes(POSITIONS, "Per cent of drawn positions")
    for name, label, colour in (
        ("largest_region", "largest region", GREEN),
        ("isolated_draws", "isolated", RED),
        ("proven_draws", "proven", BLUE),
    ):
        shares = totals[name] / totals["drawn_positions"] * 100
        axes.plot(totals["calculated_positions"], shares, "o-", color=colour, label=label)
    axes.set_ylim(-3, 103)
    canvas.over_positions(axes, rows)
    return canvas.finish(axes, title, "A point for each time that the regions were measured.")


def region_plots(regions: Regions | None, rows: pd.DataFrame) -> list[Plot]:
    if regions is None or regions.by_size.empty:
        return []
    return [sizes(regions), over_time(regions, rows), distances(regions), materials(regions)]
