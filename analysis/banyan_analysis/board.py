"""Chess boards in SVG. The men are outlines, so that the page needs no font."""

from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

SQUARE = 100
HOLLOW = dict(zip("KQRBNP", "♔♕♖♗♘♙", strict=True))
SOLID = dict(zip("KQRBNP", "♚♛♜♝♞♟", strict=True))
COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def outline(glyph: str) -> str:
    path = TextPath((0, 0), glyph, size=SQUARE * 1.05, prop=FontProperties(family="DejaVu Sans"))
    box = path.get_extents()
    left = (SQUARE - box.x0 - box.x1) / 2
    return "".join(
        COMMANDS[code] + " ".join(f"{left + x:.1f} {88 - y:.1f}" for x, y in points.reshape(-1, 2))
        if code in COMMANDS
        else "Z"
        for points, code in path.iter_segments()
    )


def shapes() -> list[tuple[str, str, str]]:
    """For each type of man, its letter and its solid and hollow outlines."""
    return [(letter, outline(SOLID[letter]), outline(HOLLOW[letter])) for letter in SOLID]


def men(fen: str) -> list[tuple[str, int, int]]:
    """The name of each man's shape, and its place, with White at the bottom."""
    placed = []
    for row, rank in enumerate(fen.split()[0].split("/")):
        squares = "".join(" " * int(c) if c.isdigit() else c for c in rank)
        placed += [
            (("white-" if man.isupper() else "black-") + man.upper(), file * SQUARE, row * SQUARE)
            for file, man in enumerate(squares)
            if man != " "
        ]
    return placed
