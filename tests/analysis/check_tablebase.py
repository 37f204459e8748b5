"""Compares every position of an exhausted tree with Syzygy tables. Needs python-chess.

Usage: banyan dump TREE | python3 check_tablebase.py SYZYGY_DIRECTORY
"""

import json
import sys

from chess import Board, syzygy


def main():
    positions = draws = wrong = 0
    with syzygy.open_tablebase(sys.argv[1]) as tables:
        for line in map(json.loads, sys.stdin):
            result = tables.probe_wdl(Board(line["fen"]))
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
