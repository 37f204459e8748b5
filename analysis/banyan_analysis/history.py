"""What is known of one tree or log, wherever it was read from."""

from dataclasses import dataclass, field
from typing import TypedDict

import pandas as pd

BILLION = 1e9
THRESHOLDS = ("above_100", "above_150", "above_200")


class Line(TypedDict):
    """A main line. The chess is the program's, which hands these over as text."""

    root: str
    moves: str
    score: str
    end: str


@dataclass
class Regions:
    """Draw regions: a row of `totals` for each measurement, and the tables of the latest."""

    totals: pd.DataFrame
    by_size: pd.DataFrame
    by_distance: pd.DataFrame
    by_material: pd.DataFrame


@dataclass
class History:
    name: str
    rows: pd.DataFrame
    is_log: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    scores: pd.DataFrame | None = None
    """The last row's score histogram: `lowest`, `highest` and `count`."""
    regions: Regions | None = None
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the reader of a log had to infer."""


def fixed_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows at fixed position counts. The others follow the clock, and so the machine."""
    scheduled = rows[rows["scheduled"] == 1]
    return scheduled.drop_duplicates(["epoch", "calculated_positions"], keep="last")


def draw_rates(rows: pd.DataFrame) -> pd.DataFrame:
    """Draws per billion positions between fixed rows of one epoch, from `start` to `end`."""
    totals = rows[["epoch", "scheduled", "calculated_positions"]].assign(net=rows["draws"])
    if "draws_gained" in rows:
        totals = totals.assign(gained=rows["draws_gained"].cumsum())
        totals = totals.assign(lost=rows["draws_lost"].cumsum())
    fixed = fixed_rows(totals).drop(columns="scheduled")
    steps = fixed.groupby("epoch").diff().dropna()
    widths = steps.pop("calculated_positions")
    ends = fixed.loc[steps.index, "calculated_positions"]
    return (steps.div(widths, axis=0) * BILLION).assign(start=ends - widths, end=ends)
