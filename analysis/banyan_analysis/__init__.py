"""Reads the history of a Banyan tree, and tests whether new draws are becoming rarer.

>>> rows = snapshots("tree")  # a pandas data frame
>>> trend(rows).verdict
"""

from .errors import InputError
from .history import History, Regions
from .page import report
from .sources import load, snapshots
from .trends import Trend, Verdict, trend

__all__ = [
    "History",
    "InputError",
    "Regions",
    "Trend",
    "Verdict",
    "load",
    "report",
    "snapshots",
    "trend",
]
