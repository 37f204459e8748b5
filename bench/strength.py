"""Points on the Strategic Test Suite, whose authors gave up to 10 to each good move."""

import json
import re
from collections.abc import Iterator

from harness import SHARED_DATA, Bench, Row, at_least

SUITE = SHARED_DATA / "epd" / "suites" / "sts-v3.epd"


def identity(fen: str) -> str:
    return " ".join(fen.split()[:3])


def points_by_move(line: str) -> dict[str, int]:
    fields = dict(re.findall(r'(c[89]) "([^"]*)"', line))
    return dict(zip(fields["c9"].split(), map(int, fields["c8"].split()), strict=True))


def rows(bench: Bench) -> Iterator[Row]:
    name = "STS v3 points at one ply"
    if not SUITE.exists():
        yield Row(name, f"skipped: {SUITE.name} is absent")
        return
    tree = bench.fresh("tree")
    bench.banyan("grow", tree, "--roots", SUITE, "--positions", "1")
    answers = map(json.loads, bench.banyan("dump", tree).out.splitlines())
    best = {identity(answer["fen"]): answer["best"] for answer in answers}
    problems = SUITE.read_text().strip().splitlines()
    points = sum(points_by_move(line).get(best[identity(line)], 0) for line in problems)
    yield at_least(name, 100 * points / (10 * len(problems)), 45, "%")
