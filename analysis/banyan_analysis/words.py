"""Numbers and findings in plain words."""

import math

import pandas as pd

from .history import BILLION
from .trends import LEVEL, Trend, Verdict

HEADLINES = {
    Verdict.FALLING: "Falling: new draws are becoming rarer",
    Verdict.RISING: "Rising: new draws are becoming more common",
    Verdict.UNDECIDED: "Not yet decidable",
}


def short(number: float, sign: str = "") -> str:
    """Three figures, with the program's suffixes: 1.23M."""
    rounded = float(f"{number:.3g}")
    units = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
    unit, suffix = next((pair for pair in units if abs(rounded) >= pair[0]), (1, ""))
    return f"{rounded / unit:{sign}g}{suffix}".replace("-", "−") if number else "0"


def exact(number: float) -> str:
    if math.isnan(number):
        return "–"
    decimals = 0 if abs(number) >= 100 or number == int(number) else 1
    return f"{number:,.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    """Never rounds a part up to the whole, or down to nothing."""
    if 0 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def span_of(trend: Trend) -> str:
    return f"{short(trend.edges[0])} to {short(trend.edges[-1])}"


def change_of(trend: Trend) -> str:
    if (fit := trend.fit) is None:
        return "–"
    low, high = short(fit.lowest_change, "+"), short(fit.highest_change, "+")
    return f"{short(fit.change, '+')} ({1 - LEVEL:.0%} interval: {low} to {high})"


def explain(trend: Trend) -> list[str]:
    if trend.fit is None:
        sentences = [f"The verdict is withheld, because {trend.withheld}."]
    else:
        mean = trend.draws.sum() / trend.span * BILLION
        sentences = [
            f"From {span_of(trend)} positions, draws per billion averaged {short(mean)}. "
            f"Over that span the typical rate changed by {change_of(trend)}."
        ]
        if trend.verdict is Verdict.UNDECIDED:
            sentences.append("Bursts with no trend behind them could give that.")
    gains = trend.draws.clip(min=0)
    if len(gains) > 1 and gains.max() > gains.sum() / 2:
        peak = int(gains.argmax())
        sentences.append(
            f"One stretch, from {short(trend.edges[peak])} to {short(trend.edges[peak + 1])} "
            f"positions, brought {percent(gains[peak] / gains.sum())} of the new draws."
        )
    return sentences


def explain_regions(latest: pd.Series) -> str:
    drawn, regions = latest["drawn_positions"], latest["regions"]
    when = f"At {short(latest['calculated_positions'])} positions"
    if drawn == 0:
        return f"{when}, no position is drawn."
    return (
        f"{when}, {exact(drawn)} drawn position{' forms' if drawn == 1 else 's form'} "
        f"{exact(regions)} region{'' if regions == 1 else 's'}. "
        f"The largest holds {percent(latest['largest_region'] / drawn)} of them, "
        f"{percent(latest['isolated_draws'] / drawn)} are isolated points, "
        f"and {percent(latest['proven_draws'] / drawn)} are proven."
    )
