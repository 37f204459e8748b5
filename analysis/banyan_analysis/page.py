"""The report: one HTML page that needs nothing else."""

import base64
from collections.abc import Iterable
from dataclasses import replace
from importlib import resources

import jinja2
import matplotlib

from . import board, classic, draw_plots, growth_plots, trends, words
from .canvas import STYLE, worth_plotting
from .history import History
from .region_plots import region_plots


def data_url(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"


def trimmed(history: History) -> History:
    return replace(history, rows=worth_plotting(history.rows))


def section(history: History) -> dict[str, object]:
    rows = history.rows
    trend = trends.trend(rows)
    plots = (
        draw_plots.draws_per_billion,
        draw_plots.positions_per_draw,
        growth_plots.thresholds,
        growth_plots.score_histogram,
        growth_plots.growth_rate,
        growth_plots.time_by_phase,
    )
    return {
        "history": history,
        "last": rows.iloc[-1].to_dict() if len(rows) else None,
        "trend": trend,
        "epochs": [epoch for epoch in trends.trends_by_epoch(rows) if epoch.span > 0],
        "has_breaks": rows["epoch"].nunique() > 1,
        "tested": draw_plots.tested_stretches(trend),
        "plots": [plot(trimmed(history)) for plot in plots] if len(rows) else [],
        "regions": history.regions and words.explain_regions(history.regions.totals.iloc[-1]),
        "region_plots": region_plots(history.regions, worth_plotting(rows)),
        "log": classic.as_cells(rows),
        "csv": classic.as_csv(rows),
    }


def report(histories: Iterable[History]) -> str:
    """The page for one history, or for several side by side."""
    histories = list(histories)
    with matplotlib.rc_context(STYLE):
        sections = [section(history) for history in histories]
        compared = draw_plots.compared(list(map(trimmed, histories))) if len(histories) > 1 else []
    files = resources.files(__package__)
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (files / name).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        data_url=data_url, exact=words.exact, short=words.short, colour=draw_plots.colour_of
    )
    environment.globals.update(words=words, board=board, headings=classic.COLUMNS.values())
    return environment.get_template("page.html").render(sections=sections, compared=compared)
