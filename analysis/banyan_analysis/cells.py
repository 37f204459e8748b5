"""Reads columns of counts and dates as spreadsheets and people write them."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from decimal import Decimal

from dateutil import parser

from .errors import InputError

SCALES = {
    **dict.fromkeys(("k", "thousand", "thousands"), 10**3),
    **dict.fromkeys(("m", "mio", "million", "millions"), 10**6),
    **dict.fromkeys(("b", "bn", "g", "billion", "billions"), 10**9),
}
BLANKS = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "null", "none"}
LARGEST_COUNT = 2**53  # Floats hold every count below it.


@dataclass(frozen=True)
class Cell:
    place: str
    text: str

    @property
    def is_blank(self) -> bool:
        return self.text.lower() in BLANKS


def count(text: str, decimal_mark: str, scale: int) -> int | None:
    """Nothing, unless the text is a whole number when read with that mark."""
    separator = rf"[{',' if decimal_mark == '.' else '.'}\s'’_]"
    match = re.fullmatch(
        rf"\+?(\d+|[1-9]\d{{0,2}}(?:{separator}\d{{2,3}})*{separator}\d{{3}})"
        rf"(?:[{decimal_mark}](\d+))?(e[+-]?\d\d?)?\s*([a-z]*)",
        text.lower().lstrip("'"),
    )
    if not match or (match[4] and match[4] not in SCALES):
        return None
    digits = re.sub(separator, "", match[1])
    value = Decimal(f"{digits}.{match[2] or 0}{match[3] or ''}") * SCALES.get(match[4], scale)
    return int(value) if value < LARGEST_COUNT and value == int(value) else None


def counts(cells: list[Cell], scale: int) -> list[int | None]:
    """The whole column decides whether a point or a comma is the decimal mark."""
    filled = [cell for cell in cells if not cell.is_blank]
    readings = [[count(cell.text, mark, scale) for cell in filled] for mark in ".,"]
    if all(None in reading for reading in readings):
        closest = min(readings, key=lambda reading: reading.count(None))
        cell = filled[closest.index(None)]
        raise InputError(
            cell.place,
            f"'{cell.text[:40]}' is not a count",
            "Write whole numbers, in one style, such as 1500000, 1,500,000 or 1.5M.",
        )
    values = {}
    for cell, *options in zip(filled, *(r for r in readings if None not in r), strict=True):
        if len(set(options)) > 1 and (scale > 1 or cell.text[-1].isalpha()):
            raise InputError(
                cell.place,
                f"'{cell.text}' may be {min(options):,} or {max(options):,}",
                "Write the numbers of this column out in full.",
            )
        values[cell] = max(options)  # A plain count such as 12,000 has no decimals.
    return [values.get(cell) for cell in cells]


def date(text: str, day_first: bool) -> datetime | None:
    try:
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # A spreadsheet's count of days.
            moment = datetime(1899, 12, 30) + timedelta(days=float(text.replace(",", ".")))
        elif re.fullmatch(r"\d{9,10}", text):
            moment = datetime.fromtimestamp(int(text), timezone.utc)
        else:
            fields = re.match(r"(\d\d?)([-/.]) ?(\d\d?)\2", text)
            day_first = fields is not None and (day_first or fields[2] == ".")
            # The parser swaps day and month when it must, which would mix the two orders.
            if fields and int(fields[3 if day_first else 1]) > 12:
                return None
            moment = parser.parse(text, dayfirst=day_first, default=datetime(1, 1, 1))
        if not 1900 < moment.year < 2200:
            return None
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).astimezone(timezone.utc)
    except (ValueError, OverflowError):
        return None


def dates(cells: list[Cell]) -> list[datetime | None]:
    """The whole column, which is oldest first, decides whether days or months come first."""
    filled = [cell for cell in cells if not cell.is_blank]
    remedy = "Write dates with the year first, as in 2024-02-01 or 2024-02-01 13:30."
    attempts = [[date(cell.text, day_first) for cell in filled] for day_first in (False, True)]
    readings = [[day for day in days if day] for days in attempts if None not in days]
    if not readings:
        cell = filled[min(attempts, key=lambda days: days.count(None)).index(None)]
        raise InputError(cell.place, f"'{cell.text[:40]}' is not a date", remedy)
    readings = [days for days in readings if days == sorted(days)] or readings
    for cell, one, other in zip(filled, readings[0], readings[-1], strict=True):
        if one != other:
            cause = f"'{cell.text}' may be {one:%d %B} or {other:%d %B}"
            raise InputError(cell.place, cause, remedy)
    values = dict(zip(filled, readings[0], strict=True))
    return [values.get(cell) for cell in cells]
