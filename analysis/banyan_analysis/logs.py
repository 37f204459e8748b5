"""Turns a CSV log, ours or another program's, into the rows that a tree would have."""

from pathlib import Path

import pandas as pd

from .cells import Cell, counts, dates
from .errors import InputError
from .history import BILLION, THRESHOLDS, History
from .log_table import REQUIRED, Column, read_columns

WASTE = ("empty_records", "orphan_records")


def is_yes(cell: Cell) -> int:
    return int(not cell.is_blank and cell.text.lower() not in ("0", "0.0", "no", "n", "false"))


def values_of(columns: dict[str, Column]) -> pd.DataFrame:
    """Oldest first, with each row's place in the file for its index."""
    rows = pd.DataFrame()
    for name, column in columns.items():
        if name in ("cleanup", "scheduled"):
            rows[name] = pd.Series([is_yes(cell) for cell in column.cells], dtype=int)
        elif name != "date":
            rows[name] = pd.Series(counts(column.cells, column.scale), dtype=float)
    for name in REQUIRED:
        for cell in columns[name].cells:
            if cell.is_blank:
                raise InputError(cell.place, "the count is missing", "Give it, or remove the row.")
        rows[name] = rows[name].astype("int64")
    positions = rows["calculated_positions"]
    if len(rows) > 1 and positions.iloc[0] > positions.iloc[-1] and positions.diff().median() < 0:
        rows = rows.iloc[::-1].copy()
    for row in rows.index[rows["calculated_positions"].diff() < 0]:
        raise InputError(
            columns["calculated_positions"].cells[row].place,
            "calculated positions fall here, but they are a running total",
            "Correct the count, sort the rows by it, or give each run a file of its own.",
        )
    days = dates([columns["date"].cells[row] for row in rows.index]) if "date" in columns else None
    rows["date"] = pd.to_datetime(pd.Series(days, index=rows.index, dtype=object), utc=True)
    return rows


def looks_cleaned(rows: pd.DataFrame) -> pd.Series:
    """Growth alone does not halve the waste, or take a tenth from a threshold's count."""
    signs = pd.Series(False, index=rows.index)
    for names, kept in ((WASTE, 0.5), (THRESHOLDS, 0.9)):
        for name in rows.columns.intersection(names):
            signs |= rows[name] < rows[name].ffill().shift() * kept
    return signs


def read_log(path: Path, name: str) -> History:
    columns, remarked = read_columns(path)
    rows = values_of(columns)
    notes = []
    if "cleanup" not in rows:
        # In a log that runs newest first, a remark between rows may belong to either neighbour.
        if not rows.index.is_monotonic_increasing:
            remarked |= {row - 1 for row in remarked}
        rows["cleanup"] = (looks_cleaned(rows) | rows.index.isin(remarked)).astype(int)
        notes.append(
            "The log has no cleanup column, so a cleanup is assumed where a remark names one, "
            "where empty or orphan records halve, or where a threshold's count falls by a tenth: "
            f"{rows['cleanup'].sum() or 'none'} found."
        )
    breaks = rows["cleanup"] == 1
    if "epoch" in rows:
        breaks |= rows["epoch"].ffill().diff().fillna(0) != 0
    else:
        notes.append("The log does not show changes of roots or settings, so none is assumed.")
    rows["epoch"] = breaks.cumsum()
    if "scheduled" not in rows:
        rows["scheduled"] = 1

    positions, draws = rows["calculated_positions"], rows["draws"]
    steps = positions.diff()
    rows["draws_per_billion"] = draws.diff() / steps.where((steps > 0) & ~breaks) * BILLION
    rows["positions_per_draw"] = positions / draws.where(draws > 0)
    return History(name, rows.reset_index(drop=True), is_log=True, notes=notes)
