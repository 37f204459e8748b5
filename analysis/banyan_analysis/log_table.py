"""Finds the header of a CSV log, and the cells below each column that we know."""

import csv
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from .cells import SCALES, Cell
from .errors import InputError

# Each pattern is for a heading in lower case, with single blanks between its words.
HEADINGS = {
    "date": r"(date|date ?time|time ?stamp|day)( utc)?",
    "calculated_positions": r"(total )?(calc(ulated)? ?(pos(itions)?)?|positions( calculated)?)",
    "draws": r"(total |number of )?(draws|drawn positions)( found| total)?",
    **{
        f"above_{limit}": rf"(positions |scores? |eval )?(above|over|>) ?{limit} ?(cp)?"
        for limit in (100, 150, 200)
    },
    "empty_records": r"empty ?(records|positions)?",
    "orphan_records": r"orphan(s|ed)? ?(records|positions)?",
    "cleanup": r"clean ?up",
    "epoch": r"epoch",
    "scheduled": r"scheduled",
}
REQUIRED = ("calculated_positions", "draws")
# A remark such as "no cleanup yet" names one only to deny it.
CLEANUP = re.compile(r"(?<!\bno )(?<!\bnot )(?<!\bwithout )\bclean(ed)?[- ]?up", re.IGNORECASE)
LARGEST_BYTES = 64 << 20
TITLE_ROWS = 50


@dataclass
class Column:
    index: int
    scale: int
    cells: list[Cell] = field(default_factory=list)


def columns_of(header: list[str], place: str) -> dict[str, Column]:
    """Nothing, unless the row is a header."""
    found = []
    for index, heading in enumerate(header):
        words = re.findall(r"[a-z]+|\d+|>|%|/", heading.lower())
        scale = SCALES.get(words[-1], 1) if words else 1
        title = " ".join(words[:-1] if scale > 1 else words).removesuffix(" in")
        names = [name for name, pattern in HEADINGS.items() if re.fullmatch(pattern, title)]
        found += [(name, Column(index, scale)) for name in names]
    columns = dict(found)
    if not all(name in columns for name in REQUIRED):
        return {}
    for name, column in found:
        if columns[name] is not column:
            cause = f"columns {column.index + 1} and {columns[name].index + 1} both hold {name}"
            raise InputError(place, cause, "Rename or remove one.")
    return columns


def find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, TITLE_ROWS)):
        for delimiter in ",;\t|":
            header = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            if columns_of(header, f"{path}: line {number + 1}"):
                return number, delimiter, header
    raise InputError(
        path,
        "not a tree or a log: no row has the headings 'calculated positions' and 'draws'",
        "Name a tree, or save the sheet as CSV in UTF-8 with those two headings.",
    )


def read_columns(path: Path) -> tuple[dict[str, Column], set[int]]:
    """Also gives the rows, from 0, on or just before which a remark speaks of a cleanup."""
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(path, "too large for a log, at over 64 MiB", "Name a tree or a CSV log.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    lines = text.replace("\0", "\ufffd").split("\n")
    first, delimiter, header = find_header(path, lines)
    columns = columns_of(header, str(path))
    reader = csv.reader(lines[first + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    remarked = set()
    try:
        for row in reader:
            place = f"{path}: line {first + 1 + reader.line_num}"
            texts = [text.strip() for text in row] + [""] * len(header)
            if row == header:
                continue
            if any(CLEANUP.search(text) for text in texts):
                remarked.add(len(columns["draws"].cells))
            if is_remark(texts, columns):
                continue
            if any(texts[len(header) :]):
                remedy = f"Put numbers and text that hold '{delimiter}' in quotes."
                raise InputError(place, "it has more cells than the header", remedy)
            for column in columns.values():
                where = f"{place}, column '{header[column.index].strip()}'"
                column.cells.append(Cell(where, texts[column.index]))
    except csv.Error as error:
        place = f"{path}: line {first + 1 + reader.line_num}"
        raise InputError(place, f"not CSV: {error}", "Check the quotes up to here.") from error
    return columns, remarked


def is_remark(texts: list[str], columns: dict[str, Column]) -> bool:
    """A blank row, a comment or a sum below the table."""
    if re.match(r"#|(grand )?(totals?|sum|average|mean)\b", texts[0], re.IGNORECASE):
        return True
    return not any(re.search(r"\d", texts[columns[name].index]) for name in REQUIRED)
