"""Points on the Strategic Test Suite, whose authors gave up to 10 to each good move."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from harness import SHARED_DATA, Bench, Row, at_least

SUITE = SHARED_DATA / "epd" / "suites" / "sts-v3.epd"


def identity(fen: str) -> str:
    return " ".join(fen.split()[:3])


def points_by_move(line: str) -> dict[str, int]:
    fields = dict(re.findall(r'(c[89]) "([^"]*)"', line))
    return dict(zip(fields["c9"].split(), map(int, fields["c8"].split()), strict=True))


def problems() -> list[str]:
    return SUITE.read_text().strip().splitlines()


def per_cent(lines: Sequence[str], moves: Iterable[str]) -> float:
    points = sum(points_by_move(line).get(move, 0) for line, move in zip(lines, moves, strict=True))
    return 100 * points / (10 * len(lines))


def rows(bench: Bench) -> Iterator[Row]:
    name = "STS v3 points at one ply"
    if not SUITE.exists():
        yield Row(name, f"skipped: {SUITE.name} is absent")
        return
    tree = bench.fresh("tree")
    bench.banyan("grow", tree, "--roots", SUITE, "--positions", "1")
    answers = map(json.loads, bench.banyan("dump", tree).out.splitlines())
    best = {identity(answer["fen"]): answer["best"] for answer in answers}
    yield at_least(name, per_cent(problems(), (best[identity(p)] for p in problems())), 52, "%")


def rows_after_growth(bench: Bench) -> Iterator[Row]:
    """Every fifth position, from the first. The default steering was chosen on others."""
    if not SUITE.exists():
        yield Row("STS v3 points after growth", f"skipped: {SUITE.name} is absent")
        return
    lines = problems()[::5]
    for size, target in ((100_000, 67), (1_000_000, 71), (10_000_000, 74)):
        positions = bench.scaled(size)
        moves = []
        for line in lines:
            root = " ".join(line.split()[:4])
            limits = ["--root", root, "--positions", str(positions), "--json"]
            moves.append(bench.banyan("grow", bench.fresh("tree"), *limits).json()["root_move"])
        yield at_least(f"STS v3 points after {positions:,}", per_cent(lines, moves), target, "%")
