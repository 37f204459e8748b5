"""`inspect --regions` against a count over `dump` that shares no code with it."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from banyan_analysis import load

MATING_MOVE = 15_999
ARMIES = ("KQRBNP", "kqrbnp")
# With pawns on one side only and no castling, the men and the side to move make the position.
TREES = {
    "pawn": ["--root", "8/8/8/4k3/8/8/4P3/4K3 w - -", "--positions", "60k"],
    "two roots": [
        *("--root", "8/8/8/8/1k6/8/1r6/3K2R1 w - -"),
        *("--root", "k7/1r6/8/8/8/8/8/K1Q5 b - -"),
        *("--positions", "60k"),
    ],
}
BREADTH_FIRST = ["--white-weight", "0", "--black-weight", "0", "--batch-share", "1000"]


def position_of(fen):
    """The squares from a8 to h1, and the side to move."""
    men, side = fen.split()[:2]
    return re.sub(r"\d", lambda run: "." * int(run[0]), men).replace("/", ""), side


def after(position, move):
    squares, side = list(position[0]), position[1]
    start, end = ((8 - int(move[i + 1])) * 8 + "abcdefgh".index(move[i]) for i in (0, 2))
    squares[start], squares[end] = ".", move[4:].upper() or squares[start]
    return "".join(squares), "b" if side == "w" else "w"


def material_of(position):
    sides = (sorted(filter(men.__contains__, position[0]), key=men.index) for men in ARMIES)
    return "v".join("".join(side).upper() for side in sides)


def wins_for(side, moves):
    """By plain iteration, with every open leaf a win for `side`."""
    won = set()

    def is_win(mover, child, score):
        if child in moves:
            return child in won
        return mover == side if score == MATING_MOVE else score != 0

    while new := {
        position
        for position in moves.keys() - won
        if (any if position[1] == side else all)(
            is_win(position[1], *move) for move in moves[position].items()
        )
    }:
        won |= new
    return won


def steps_from(starts, neighbours):
    steps, queue = dict.fromkeys(starts, 0), list(starts)
    for position in queue:
        for other in neighbours.get(position, ()):
            if other not in steps:
                steps[other] = steps[position] + 1
                queue.append(other)
    return steps


def count_regions(dump):
    lines = {position_of(line["fen"]): line for line in map(json.loads, dump.splitlines())}
    moves = {p: {after(p, m): s for m, s in line["moves"].items()} for p, line in lines.items()}
    drawn = {position for position, line in lines.items() if line["score"] == 0}
    neighbours = defaultdict(list)
    for position, line in lines.items():
        for child in (child for child, score in moves[position].items() if score == 0):
            drawn.add(child)
            if line["score"] == 0:
                neighbours[position].append(child)
                neighbours[child].append(position)
    regions, left = [], set(drawn)
    while left:
        regions.append(set(steps_from([left.pop()], neighbours)))
        left -= regions[-1]
    proven = drawn - wins_for("w", moves) - wins_for("b", moves)
    return regions, proven, steps_from([p for p in lines if "root" in lines[p]], moves)


def table_of(regions, proven, key):
    pairs = [(number, p, key(region, p)) for number, region in enumerate(regions) for p in region]
    reaching = Counter(k for _, k in {(number, k) for number, _, k in pairs})
    positions = Counter(k for _, _, k in pairs)
    sure = Counter(k for _, p, k in pairs if p in proven)
    return {k: dict(regions=reaching[k], positions=positions[k], proven=sure[k]) for k in reaching}


@pytest.mark.parametrize("tree", TREES)
def test_regions_equal_an_independent_count(banyan, tree):
    banyan("grow", "tree", *TREES[tree])
    regions, proven, distances = count_regions(banyan("dump", "tree"))
    sizes = [len(region) for region in regions]
    totals = {
        "regions": len(sizes),
        "drawn_positions": sum(sizes),
        "proven_draws": len(proven),
        "largest_region": max(sizes),
        "isolated_draws": sizes.count(1),
    }
    assert 0 < len(proven) < sum(sizes) and 0 < sizes.count(1) < len(sizes)
    keys = {
        "size": lambda region, _: 1 << len(region).bit_length() - 1,
        "distance": lambda _, position: distances[position],
        "material": lambda _, position: material_of(position),
    }
    for ranks, threads in ((1, "1"), (1, "2"), (3, "1")):
        printed = banyan(
            "inspect", "tree", "--regions", "--json", "--threads", threads, ranks=ranks
        )
        assert totals.items() <= json.loads(printed).items()
        stored = load("tree").regions
        assert len(stored.totals) == 1 and totals.items() <= dict(stored.totals.iloc[0]).items()
        for name, key in keys.items():
            table = getattr(stored, f"by_{name}").set_index(name)
            assert table.to_dict("index") == table_of(regions, proven, key)


def test_an_exhausted_ending_holds_exactly_its_draws(banyan):
    """King and rook win unless Black is stalemated, or can take the rook at once."""
    root = "8/8/8/4k3/8/8/8/R3K3 w - -"
    grown = json.loads(banyan("grow", "tree", "--root", root, *BREADTH_FIRST, "--json"))
    assert grown["stopped_by"] == "exhausted"
    assert json.loads(banyan("inspect", "tree", "--regions", "--json"))["ok"]

    def touch(a, b):
        return abs(a // 8 - b // 8) <= 1 and abs(a % 8 - b % 8) <= 1

    expected, found = set(), set()
    for fen, score in re.findall(r'"fen": "(.*?)".*?"score": (-?\d+)', banyan("dump", "tree")):
        if score == "0":
            found.add(fen)
        if " b " in fen:
            king, rook, lone_king = map(position_of(fen)[0].index, "KRk")
            if touch(lone_king, rook) and not touch(king, rook):
                expected.add(fen)
    assert len(found) > 20_000 and found == expected
    materials = load("tree").regions.by_material.set_index("material")
    assert (materials["proven"] == materials["positions"]).all()
    assert materials.loc["KvK", "positions"] == 64 * 63 - 420  # Kings that do not touch.


def test_regions_are_followed_over_time(banyan):
    banyan("grow", "tree", *TREES["pawn"][:2], "--positions", "1")
    assert re.search(r"regions +0\n", banyan("inspect", "tree", "--regions"))
    assert load("tree").regions.by_size.empty
    for target in ("5k", "20k"):
        banyan("grow", "tree", "--positions", target)
        last = json.loads(banyan("inspect", "tree", "--regions", "--json"))
    totals = load("tree").regions.totals
    assert len(totals) == 3 and totals["calculated_positions"].is_monotonic_increasing
    assert f"{last['drawn_positions']:,} drawn positions form" in banyan("report", "tree")
    for title in ("Region sizes", "Regions over time", "Draws by distance", "Draws by material"):
        assert f'alt="Plot: {title}"' in Path("report.html").read_text()

    Path("tree/regions.h5").write_text("notes")
    assert "regions.h5: damaged" in banyan("inspect", "tree", "--regions", exit_code=2)
    assert Path("tree/regions.h5").read_text() == "notes"
