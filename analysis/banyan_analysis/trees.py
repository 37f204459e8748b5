"""Reads a tree's HDF5 files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pandas as pd

from .errors import InputError
from .history import History, Regions

NEEDED = ("date", "calculated_positions", "draws", "scheduled", "epoch", "cleanup")


@contextmanager
def opened(path: Path, kind: str, remedy: str) -> Iterator[h5py.File]:
    """Whatever goes wrong while the file is read is the file's fault."""
    try:
        with h5py.File(path, "r") as file:
            found = str(file.attrs.get("format", ""))
            if found == f"banyan {kind} 1":
                yield file
                return
    except (OSError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(path, f"damaged or incomplete: {error}", remedy) from error
    if found.startswith(f"banyan {kind} "):
        raise InputError(path, f"its format, '{found}', is too new", "Use a newer Banyan.")
    raise InputError(path, f"an HDF5 file, but not Banyan's {kind}", remedy)


def table(group: h5py.Group) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: (column.asstr() if h5py.check_string_dtype(column.dtype) else column)[:]
            for name, column in group.items()
        }
    )


def read_tree(path: Path, name: str) -> History:
    remedy = "Name a tree or a CSV log. `banyan grow --positions 1` rebuilds a tree's snapshots.h5."
    with opened(path, "snapshots", remedy) as file:
        rows = table(file["snapshots"])
        if missing := [column for column in NEEDED if column not in rows]:
            raise ValueError(f"it has no column {missing[0]}")
        rows["date"] = pd.to_datetime(rows["date"], unit="s", utc=True)
        history = History(name, rows)
        for key, value in file.attrs.items():
            history.settings[key] = "\n".join(map(str, np.atleast_1d(value)))
        if "score_histogram" in file and len(rows) > 0:
            bins = file["score_histogram"]
            history.scores = pd.DataFrame(
                {
                    "lowest": bins["lowest"][:],
                    "highest": bins["highest"][:],
                    "count": bins["counts"][-1],
                }
            )
    history.regions = read_regions(path.with_name("regions.h5"), rows)
    return history


def read_regions(path: Path, rows: pd.DataFrame) -> Regions | None:
    if not path.exists():
        return None
    with opened(path, "regions", "Remove it, and run `banyan inspect --regions` again.") as file:
        # A tree that was put back to an older checkpoint leaves measurements of no snapshot.
        key = ["checkpoint_number", "calculated_positions"]
        known = set(rows[key].itertuples(index=False, name=None))
        groups = [group for group in file.values() if tuple(group.attrs[k] for k in key) in known]
        if not groups:
            return None
        groups.sort(key=lambda group: int(group.attrs["checkpoint_number"]))
        totals = pd.DataFrame([dict(group.attrs) for group in groups])
        tables = (table(groups[-1][name]) for name in ("by_size", "by_distance", "by_material"))
        return Regions(totals, *tables)
