"""Growth beside Stockfish's own benchmark, checkpoint included."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from harness import Bench, Row, at_least, at_most, stockfish_nodes_a_second

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
ROOK_ENDING = "8/5pk1/6p1/R6p/7P/6P1/1r3PK1/8 w - -"


@dataclass(frozen=True)
class Growth:
    rate: float
    disk_bytes_a_position: float
    peak_bytes_a_position: float
    share_in_checkpoints: float


def checkpoint_seconds(log: str) -> float:
    times = re.findall(r"Checkpoint \d+: .* in (?:(\d+)m)?([\d.]+)s", log)
    if not times:
        raise ValueError("the log of `grow` names no checkpoint")
    return sum(60 * int(minutes or 0) + float(seconds) for minutes, seconds in times)


def grow(bench: Bench, root: str, positions: int, ranks: int = 1) -> Growth:
    tree = bench.fresh("tree")
    run = bench.banyan(
        "grow", tree, "--root", root, "--positions", str(positions), "--json", ranks=ranks
    )
    count = run.json()["calculated_positions"]
    size = sum(file.stat().st_size for file in max(tree.glob("checkpoint-*")).iterdir())
    saving = checkpoint_seconds(run.err) / run.seconds
    return Growth(count / run.seconds, size / count, run.peak_bytes / count, saving)


def rows(bench: Bench) -> Iterator[Row]:
    positions = bench.scaled(200_000_000)
    peer_runs = [stockfish_nodes_a_second()]
    one = grow(bench, START, positions)
    peer_runs.append(stockfish_nodes_a_second())
    two = grow(bench, START, positions, ranks=2)
    peer_runs.append(stockfish_nodes_a_second())
    ending = grow(bench, ROOK_ENDING, positions)
    peer = statistics.median(peer_runs)

    yield Row("`stockfish bench`, nodes a second", f"{peer / 1e6:.2f}M")
    yield Row("`grow`, one rank, positions a second", f"{one.rate / 1e6:.2f}M")
    yield at_least("one rank, to Stockfish", one.rate / peer, 1)
    yield at_least("two ranks, to one", two.rate / one.rate, 1.7)
    yield at_least("a rook ending, to the start position", ending.rate / one.rate, 1 / 3)
    yield at_most("checkpoints, of that run on one rank", 100 * one.share_in_checkpoints, 5, "%")
    yield at_most("bytes a position in a checkpoint", one.disk_bytes_a_position, 10, "")
    yield at_most("bytes a position in peak memory", one.peak_bytes_a_position, 13, "")
    yield Row(
        "the same two for the rook ending",
        f"{ending.disk_bytes_a_position:.1f}, {ending.peak_bytes_a_position:.1f}",
    )
