"""The classic log: the table in which the question was first asked."""

import numpy as np
import pandas as pd

from .words import exact

COLUMNS = {
    "date": "Date (UTC)",
    "calculated_positions": "Calculated positions",
    "draws": "Draws",
    "draws_per_billion": "Draws per billion",
    "positions_per_draw": "Ratio (positions per draw)",
    "above_100": "Above 100",
    "above_150": "Above 150",
    "above_200": "Above 200",
    "empty_records": "Empty records",
    "orphan_records": "Orphan records",
}
MOST_SHOWN = 400


def classic_log(rows: pd.DataFrame) -> pd.DataFrame:
    """The last three columns let the trend test give the same verdict on the log as on the tree."""
    log = rows.reindex(columns=[*COLUMNS, "cleanup", "epoch", "scheduled"])
    return log.assign(date=rows["date"].dt.strftime("%Y-%m-%d %H:%M:%S"))


def as_csv(rows: pd.DataFrame) -> str:
    return str(classic_log(rows).to_csv(index=False, float_format="%.16g"))


def as_cells(rows: pd.DataFrame) -> list[tuple[bool, list[str]]]:
    """Whether each row is a cleanup, and its text. A long log is thinned, but for its cleanups."""
    shown = rows["cleanup"].to_numpy() == 1
    shown[np.linspace(0, len(rows) - 1, min(len(rows), MOST_SHOWN)).round().astype(int)] = True
    log = classic_log(rows[shown]).fillna({"date": "–"})
    return [
        (cleanup == 1, [date, *map(exact, numbers)])
        for cleanup, date, *numbers in log[["cleanup", *COLUMNS]].itertuples(index=False)
    ]
