#!/usr/bin/env python3
"""Trains the built-in evaluator: labels positions, fits the network, embeds it and measures it."""

import argparse
import os
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from label import POSITIONS_PER_SHARD, label_shard

SOURCE = Path(__file__).resolve().parent.parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="for labels and tools; labels are reused")
    parser.add_argument(
        "--shards", type=int, default=64, help=f"of {POSITIONS_PER_SHARD} positions; one held out"
    )
    parser.add_argument("--epochs", type=int, default=20, help="passes over the positions")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="engines at once")
    parser.add_argument("--stockfish", default="/usr/games/stockfish", help="the labeller")
    arguments = parser.parse_args()
    if arguments.shards < 2 or arguments.epochs < 1 or arguments.jobs < 1:
        parser.error("training needs at least two shards, one epoch and one job")
    if not shutil.which(arguments.stockfish):
        parser.error(f"cannot run {arguments.stockfish}: install stockfish, or pass --stockfish")
    return arguments


def run(*command: object) -> None:
    if subprocess.run([str(word) for word in command]).returncode != 0:
        raise SystemExit(f"train.py: {command[0]} failed")


def build(folder: Path, tool: str) -> Path:
    run("cmake", "-S", SOURCE, "-B", folder / "build", "-DBANYAN_TESTS=OFF", "--log-level=WARNING")
    run("cmake", "--build", folder / "build", "--target", tool)
    return folder / "build" / "training" / tool


def main() -> None:
    arguments = parse_arguments()
    folder: Path = arguments.folder.resolve()
    fit = build(folder, "banyan_fit")

    shards = []
    label = partial(label_shard, Path(arguments.stockfish), folder)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for shard in pool.map(label, range(arguments.shards)):
            shards.append(shard)
            print(f"labelled {len(shards)} of {arguments.shards} shards", flush=True)

    run(fit, folder / "weights.bin", arguments.epochs, *shards)
    shutil.copyfile(folder / "weights.bin", SOURCE / "src" / "eval" / "weights.bin")
    run(build(folder, "banyan_measure"), shards[0])


if __name__ == "__main__":
    main()
