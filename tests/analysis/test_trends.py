import numpy as np
import pytest
from banyan_analysis import Verdict, trend
from banyan_analysis.history import draw_rates
from simulate import BURSTS, SPACINGS, rows_of, shares, simulate

BILLIONS = np.arange(25) * 1e9


def totals(rates):
    return np.concatenate([[1000], 1000 + np.cumsum(rates)])


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize("bursts", BURSTS)
def test_bursts_without_a_trend_raise_few_alarms(spacing, bursts):
    assert shares(200, spacing, bursts)[Verdict.UNDECIDED] >= 0.95


@pytest.mark.parametrize("spacing", SPACINGS)
@pytest.mark.parametrize(("factor", "verdict"), [(0.4, Verdict.FALLING), (2.5, Verdict.RISING)])
def test_a_real_trend_is_found(spacing, factor, verdict):
    assert shares(40, spacing, "many short", factor)[verdict] >= 0.9


def test_a_straight_fall_is_measured_exactly():
    fit = trend(rows_of(BILLIONS, totals(5000 - 100 * np.arange(24)))).fit
    assert (fit.lowest_change, fit.change, fit.highest_change) == pytest.approx([-2400] * 3)
    assert fit.rate_at_middle == pytest.approx(3850)
    assert fit.tau == -1
    # Twelve stretches in order: S is 66, with a variance of 12 * 11 * 29 / 18.
    assert fit.p_value == pytest.approx(8.3e-6, rel=0.01)


def test_the_interval_leaves_out_zero_just_when_there_is_a_verdict():
    rng = np.random.default_rng(2)
    seen = set()
    for _ in range(100):
        tested = trend(simulate(rng, "every 5B", "many short", 0.7))
        assert (tested.fit.highest_change < 0) == (tested.verdict is Verdict.FALLING)
        seen.add(tested.verdict)
    assert seen == {Verdict.FALLING, Verdict.UNDECIDED}


def test_a_step_between_epochs_is_no_trend():
    draws = totals(np.repeat([900, 700, 500, 300], 6))
    assert trend(rows_of(BILLIONS, draws)).verdict is Verdict.FALLING
    rows = rows_of(BILLIONS, draws, epoch=np.arange(25) // 6)
    assert trend(rows).verdict is Verdict.UNDECIDED
    assert sorted(set(draw_rates(rows)["net"].round())) == [300, 500, 700, 900]


def test_the_longest_epoch_is_tested_and_clock_rows_are_not():
    rows = rows_of(BILLIONS, totals(np.arange(24) * 100), epoch=np.arange(25) // 20)
    rows.loc[19, ["scheduled", "draws"]] = [0, 0]
    tested = trend(rows)
    assert tested.verdict is Verdict.RISING
    assert list(tested.edges[[0, -1]]) == [0, 18e9]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (rows_of(BILLIONS[:0], []), "no rows"),
        (rows_of(BILLIONS[:1], [500]), "has 1"),
        (rows_of(BILLIONS, np.zeros(25)), "no draws"),
        (rows_of(BILLIONS, totals(np.arange(24) // 4)), "too few: 60"),
        (rows_of(BILLIONS, totals([0] * 23 + [10**6])), "only 1 of the 12"),
        (rows_of(2.0 ** np.arange(25), totals(np.arange(24) * 100)), "unevenly"),
    ],
)
def test_the_verdict_is_withheld(rows, reason):
    tested = trend(rows)
    assert tested.verdict is Verdict.UNDECIDED and tested.fit is None
    assert reason in tested.withheld
