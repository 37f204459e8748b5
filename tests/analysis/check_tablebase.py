"""Compares every position of an exhausted tree of three men with Syzygy tables.

Usage, with python-chess: banyan dump TREE | python3 check_tablebase.py SYZYGY_DIRECTORY
"""

import json
import sys
from functools import cache

from chess import Board, syzygy


def canonical(fen):
    """One name for the mirror images, which the tables hold once. Three men have no en passant."""
    men, side = fen.split()[:2]
    images = [men.split("/"), [rank[::-1] for rank in men.split("/")]]
    if "p" not in men.lower():
        images += [ranks[::-1] for ranks in images]
    return f"{'/'.join(min(images))} {side}"


def main():
    positions = draws = wrong = 0
    with syzygy.open_tablebase(sys.argv[1]) as tables:
        probe = cache(lambda fen: tables.probe_wdl(Board(fen)))
        for line in map(json.loads, sys.stdin):
            result = probe(canonical(line["fen"]))
            positions += 1
            draws += result == 0
            # A win that the fifty-move rule spoils is a win here, as it is in the tree.
            if (result > 0, result < 0) != (line["score"] > 0, line["score"] < 0):
                wrong += 1
                print(f"{line['fen']}: the tree has {line['score']}, the tables {result}")
    print(f"{positions:,} positions, {draws:,} drawn in the tables, {wrong:,} differ")
    return 1 if wrong or not positions else 0


if __name__ == "__main__":
    sys.exit(main())
