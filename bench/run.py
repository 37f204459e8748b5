#!/usr/bin/python3
"""Runs the benchmarks and prints their table. Run nothing else meanwhile."""

import argparse
import tempfile
from pathlib import Path

import books
import commands
import engines
import growth
import scaling
import strength
import upkeep
import use
from harness import SOURCE, Bench

SECTIONS = {
    "growth": growth.rows,
    "roots": growth.root_rows,
    "billion": growth.billion_rows,
    "commands": commands.rows,
    "books": books.rows,
    "formats": books.format_rows,
    "scaling": scaling.rows,
    "strength": strength.rows,
    "engines": engines.rows,
    "mates": engines.mate_rows,
    "depth": strength.rows_after_growth,
    "upkeep": upkeep.rows,
    "use": use.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--program", type=Path, default=SOURCE / "build" / "banyan")
    parser.add_argument("--scratch", type=Path, default="/var/tmp", help="a folder on a real disk")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every input's size")
    parser.add_argument("--big-tree", type=Path, help="a tree to reuse, or to grow there and keep")
    options = parser.parse_args()
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(sorted(unknown))}")

    print("| benchmark | measured | target | |\n|---|--:|---|---|")
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        bench = Bench(options.program, Path(scratch), options.scale, options.big_tree)
        for name in options.sections or SECTIONS:
            for row in SECTIONS[name](bench):
                verdict = {True: "met", False: "missed", None: ""}[row.met]
                print(f"| {row.name} | {row.measured} | {row.target} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
