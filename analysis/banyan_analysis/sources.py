"""Opens whatever the user names: a tree, its snapshots file, or a CSV log."""

import os
from pathlib import Path

import h5py
import pandas as pd

from .errors import InputError
from .history import History
from .logs import read_log
from .trees import read_tree


def load(source: str | os.PathLike[str]) -> History:
    """Reads a tree's directory, a snapshots.h5 or a CSV log. Raises InputError on anything else."""
    path = Path(source)
    name = os.fsencode(path).decode(errors="replace")
    try:
        if path.is_dir():
            if not (path / "snapshots.h5").exists():
                raise InputError(
                    path,
                    "it holds no snapshots.h5",
                    "Name a tree. If this is one, `banyan grow --positions 1` rebuilds the file.",
                )
            return read_tree(path / "snapshots.h5", name)
        if path.is_file() and h5py.is_hdf5(path):
            return read_tree(path, name)
        return read_log(path, name)
    except OSError as error:
        raise InputError(
            path, f"cannot read it: {error.strerror or error}", "Check the path."
        ) from error


def snapshots(source: str | os.PathLike[str]) -> pd.DataFrame:
    """A row for each snapshot and a column for each metric, with `date` as UTC time stamps."""
    return load(source).rows
