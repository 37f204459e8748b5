"""Tests whether draws per billion positions fall or rise as a tree grows.

Rows are pooled into a dozen stretches of nearly equal numbers of positions (batch means). Without a
trend these are alike however the rows are spaced, and a burst falls mostly within one. The
Mann-Kendall test then uses only their order, so a huge burst counts no more than a small one. Its
level is 2%, which leaves room for bursts that span stretches. The Theil-Sen slope gives the size.
"""

import math
from dataclasses import dataclass
from enum import Enum
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .history import BILLION, fixed_rows

LEVEL = 0.02
MOST_STRETCHES = 12
FEWEST_STRETCHES = 8
WIDEST_TO_NARROWEST = 3
FEWEST_DRAWS = 100
FEWEST_STRETCHES_WITH_DRAWS = 4

Floats = NDArray[np.float64]


class Verdict(Enum):
    FALLING = "falling"
    RISING = "rising"
    UNDECIDED = "not yet decidable"


@dataclass(frozen=True)
class Fit:
    """Rates are draws per billion positions, and changes are over the whole tested span."""

    change: float
    lowest_change: float
    highest_change: float
    rate_at_middle: float
    tau: float
    p_value: float


@dataclass(frozen=True)
class Trend:
    edges: Floats
    """Calculated positions at the ends of the stretches."""
    draws: Floats
    """The change in draws over each stretch."""
    fit: Fit | None = None
    withheld: str = ""
    """Why there is no fit."""

    @property
    def verdict(self) -> Verdict:
        if self.fit is None or self.fit.p_value >= LEVEL:
            return Verdict.UNDECIDED
        return Verdict.FALLING if self.fit.tau < 0 else Verdict.RISING

    @property
    def span(self) -> float:
        return float(self.edges[-1] - self.edges[0]) if len(self.edges) else 0.0

    @property
    def rates(self) -> Floats:
        return np.asarray(self.draws / np.diff(self.edges) * BILLION)


def even_cuts(positions: Floats) -> list[int] | None:
    """The rows that cut the span most finely into stretches of like width."""
    for stretches in range(MOST_STRETCHES, FEWEST_STRETCHES - 1, -1):
        targets = np.linspace(positions[0], positions[-1], stretches + 1)
        cuts = [int(np.abs(positions - target).argmin()) for target in targets]
        widths = np.diff(positions[cuts])
        if 0 < widths.max() <= WIDEST_TO_NARROWEST * widths.min():
            return cuts
    return None


def fit_line(edges: Floats, rates: Floats) -> Fit:
    places = ((edges[:-1] + edges[1:]) / 2 - edges[0]) / (edges[-1] - edges[0])
    earlier, later = np.triu_indices(len(rates), 1)
    slopes = np.sort((rates[later] - rates[earlier]) / (places[later] - places[earlier]))
    score = float(np.sign(slopes).sum())

    def spread(n: int) -> float:
        return n * (n - 1) * (2 * n + 5) / 18

    ties = np.unique(rates, return_counts=True)[1]
    deviation = math.sqrt(spread(len(rates)) - sum(map(spread, ties)))
    z = max(abs(score) - 1, 0) / deviation if deviation else 0
    # The interval holds the slopes that the same test would not reject.
    outside = int((len(slopes) - 1 - NormalDist().inv_cdf(1 - LEVEL / 2) * deviation) / 2)
    change = float(np.median(slopes))
    return Fit(
        change=change,
        lowest_change=float(slopes[outside]),
        highest_change=float(slopes[-1 - outside]),
        rate_at_middle=float(np.median(rates - change * (places - 0.5))),
        tau=score / len(slopes),
        p_value=2 * NormalDist().cdf(-z),
    )


def trend_within(epoch: pd.DataFrame) -> Trend:
    positions = epoch["calculated_positions"].to_numpy(float)
    totals = epoch["draws"].to_numpy(float)
    cuts = even_cuts(positions)
    ends = cuts or sorted({0, len(positions) - 1})
    edges, draws = positions[ends], np.diff(totals[ends])
    moved = int(np.abs(draws).sum())
    if not totals.any():
        why = "there are no draws yet"
    elif len(positions) <= FEWEST_STRETCHES:
        why = (
            f"the test needs {FEWEST_STRETCHES + 1} rows at fixed counts, and has {len(positions)}"
        )
    elif cuts is None:
        why = f"the rows lie too unevenly to form {FEWEST_STRETCHES} stretches of like size"
    elif moved < FEWEST_DRAWS:
        why = f"draws are too few: {moved} came or went, and the test needs {FEWEST_DRAWS}"
    elif (active := np.count_nonzero(draws)) < FEWEST_STRETCHES_WITH_DRAWS:
        why = f"draws came in only {active} of the {len(draws)} stretches"
    else:
        return Trend(edges, draws, fit_line(edges, Trend(edges, draws).rates))
    return Trend(edges, draws, withheld=why)


def trends_by_epoch(rows: pd.DataFrame) -> list[Trend]:
    """A cleanup, or a change of roots or settings, would fake a trend, so no test crosses one."""
    return [trend_within(epoch) for _, epoch in fixed_rows(rows).groupby("epoch")]


def trend(rows: pd.DataFrame) -> Trend:
    """Tests the epoch with the most positions: picking one by its result would be a false alarm."""
    why = "there is no row at a fixed count of positions" if len(rows) else "there are no rows"
    nothing = Trend(np.empty(0), np.empty(0), withheld=why)
    return max(reversed(trends_by_epoch(rows)), key=lambda tested: tested.span, default=nothing)
