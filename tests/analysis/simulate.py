"""Bursty histories with a known trend. As a script, it prints how often the test finds one."""

import numpy as np
import pandas as pd
from banyan_analysis import Verdict, trend

TOTAL = 600e9
SPACINGS = {
    "every 5B": lambda rng: np.arange(1, 121) * 5e9,
    "each 10%": lambda rng: TOTAL / 1.1 ** np.arange(100, -1, -1),
    "at random": lambda rng: np.sort(rng.uniform(0, TOTAL, 60)),
}
# How many bursts a run has, their sizes, and their mean length as a share of the run.
BURSTS = {
    "many short": (2000, lambda rng, n: rng.lognormal(3, 1, n), 0.001),
    "few, heavy-tailed": (60, lambda rng, n: 50 * (1 + rng.pareto(1.1, n)), 0.001),
    "long": (100, lambda rng, n: rng.lognormal(5, 1.5, n), 0.05),
    "often refuted": (300, lambda rng, n: rng.lognormal(4, 1.5, n) * rng.choice([1, 1, -1], n), 0),
}


def rows_of(positions, draws, **columns):
    rows = {"calculated_positions": np.round(positions), "draws": np.round(draws)}
    return pd.DataFrame(rows | {"scheduled": 1, "epoch": 0} | columns)


def simulate(rng, spacing, bursts, last_to_first=1.0):
    """Bursts grow or shrink steadily over the run, so the mean rate changes by that factor."""
    count, sizes, length = BURSTS[bursts]
    positions = SPACINGS[spacing](rng)
    # Some start before the run, so that its beginning is like the rest.
    starts = rng.uniform(-0.5, 1, rng.poisson(count * 1.5))
    draws = sizes(rng, len(starts)) * last_to_first ** starts.clip(0)
    lengths = rng.exponential(length, len(starts)) + 1e-9
    done = ((positions[:, None] / TOTAL - starts) / lengths).clip(0, 1)
    return rows_of(positions, (done * draws).sum(axis=1))


def shares(runs, *scenario):
    rng = np.random.default_rng(1)
    verdicts = [trend(simulate(rng, *scenario)).verdict for _ in range(runs)]
    return {verdict: verdicts.count(verdict) / runs for verdict in Verdict}


if __name__ == "__main__":
    print("bursts | rows | false alarms | a fall to a half is found | to a tenth")
    for bursts in BURSTS:
        for spacing in SPACINGS:
            found = [1 - shares(1000, spacing, bursts)[Verdict.UNDECIDED]]
            found += [shares(200, spacing, bursts, to)[Verdict.FALLING] for to in (0.5, 0.1)]
            print(bursts, spacing, *(f"{share:.1%}" for share in found), sep=" | ")
