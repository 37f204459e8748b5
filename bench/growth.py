"""Growth beside Stockfish, from the start of a job to its exit, checkpoint included."""

import json
import re
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import h5py
from harness import Bench, Row, Run, at_least, at_most, run, stockfish_nodes_a_second, tool

ROOK_ENDING = "8/5pk1/6p1/R6p/7P/6P1/1r3PK1/8 w - -"
ROOTS = {
    "a Najdorf": "rnb1kb1r/1p3ppp/p2ppn2/6B1/4PP2/q1N5/P1PQ2PP/1N2KB1R w Kkq -",
    "a sharp middlegame": "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
    "a closed middlegame": "r1bq1rk1/pppnn1bp/3p4/3Pp1p1/2P1Pp2/2N2P2/PP2BBPP/R2QNRK1 w - -",
    "a queen ending": "8/5pk1/6p1/7p/3Q3P/6P1/q4PK1/8 b - -",
    "a minor-piece ending": "8/5pk1/p3b1p1/1p5p/3N3P/P4PP1/1P3K2/8 w - -",
    "a rook ending": ROOK_ENDING,
    "a locked pawn ending": "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -",
}
WITHOUT_AVX512 = {
    "BANYAN_SIMD": "avx2",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512BW,-AVX512DQ,-AVX512VL",
}
PHASES = ("select", "evaluate", "link", "backup")


@dataclass(frozen=True)
class Growth:
    rate: float
    disk_bytes_a_position: float
    peak_bytes_a_position: float
    shares: dict[str, float]  # Of the job's time, by phase.


def checkpoint_seconds(log: str) -> float:
    """From the log, since no snapshot follows the last checkpoint."""
    times = re.findall(r"Checkpoint \d+: .* in (?:(\d+)m)?([\d.]+)s", log)
    if not times:
        raise ValueError("the log of `grow` names no checkpoint")
    return sum(60 * int(minutes or 0) + float(seconds) for minutes, seconds in times)


def snapshots(tree: Path) -> dict[str, list[float]]:
    with h5py.File(tree / "snapshots.h5") as file:
        return {name: list(column) for name, column in file["snapshots"].items()}


def grow(
    bench: Bench, positions: int, *options: str | Path, ranks: int = 1, **variables: str
) -> Growth:
    tree = bench.fresh("tree")
    limit = ["--positions", str(bench.scaled(positions))]
    job = bench.banyan("grow", tree, *limit, *options, "--json", ranks=ranks, **variables)
    count = job.json()["calculated_positions"]
    size = sum(file.stat().st_size for file in max(tree.glob("checkpoint-*")).iterdir())
    history = snapshots(tree)
    shares = {phase: sum(history[f"seconds_{phase}"]) / job.seconds for phase in PHASES}
    shares["checkpoint"] = checkpoint_seconds(job.err) / job.seconds
    return Growth(count / job.seconds, size / count, job.peak_bytes / count, shares)


def rate_of_two_jobs(bench: Bench, positions: int) -> float:
    """What the machine gives two ranks that never wait for each other."""

    def job(name: str) -> Run:
        limit = ["--positions", str(bench.scaled(positions))]
        return bench.banyan("grow", bench.fresh(name), *limit, "--json")

    with ThreadPoolExecutor(2) as pool:
        jobs = list(pool.map(job, ["tree", "other-tree"]))
    return sum(float(each.json()["calculated_positions"]) / each.seconds for each in jobs)


def sample(bench: Bench, positions: int) -> list[str]:
    """The expanded positions of a small tree."""
    tree = bench.fresh("tree")
    bench.banyan("grow", tree, "--positions", str(bench.scaled(positions)))
    return [json.loads(line)["fen"] for line in bench.banyan("dump", tree).out.splitlines()]


def piped_moves_a_second(fens: list[str]) -> float:
    """The commands are sent without waiting for answers, which favours Stockfish."""
    searches = "".join(f"position fen {fen}\ngo depth 1\n" for fen in fens)
    peer = run([tool("stockfish")], "setoption name MultiPV value 256\n" + searches)
    return peer.out.count(" multipv ") / peer.seconds


def rows(bench: Bench) -> Iterator[Row]:
    positions = 200_000_000
    peer_runs = [stockfish_nodes_a_second()]
    one = grow(bench, positions)
    peer_runs.append(stockfish_nodes_a_second())
    two = grow(bench, positions, ranks=2)
    peer_runs.append(stockfish_nodes_a_second())
    apart = rate_of_two_jobs(bench, positions // 2)
    piped = piped_moves_a_second(sample(bench, 1_000_000))
    peer = statistics.median(peer_runs)

    build = re.findall(r"settings include: *(.*)", run([tool("stockfish"), "compiler"]).out)
    yield Row("instructions that this Stockfish was built for", "".join(build).strip())
    yield Row("`stockfish bench`, nodes a second", f"{peer / 1e6:.2f}M")
    yield Row("`grow`, one rank, positions a second", f"{one.rate / 1e6:.2f}M")
    yield at_least("one rank, to `stockfish bench`", one.rate / peer, 2)
    yield at_least("to Stockfish scoring all moves at depth 1 over a pipe", one.rate / piped, 25)
    if "avx512vl" in Path("/proc/cpuinfo").read_text():
        avx2 = grow(bench, positions, ranks=1, **WITHOUT_AVX512)
        yield at_least("AVX2 alone, to AVX-512", avx2.rate / one.rate, 0.7)
    else:
        yield Row("AVX2 alone, to AVX-512", "skipped: this processor lacks AVX-512")
    yield at_least("two ranks, to one", two.rate / one.rate, 1.8)
    yield Row("two separate jobs of half the size at once, to one", f"{apart / one.rate:.2f}×")
    yield at_most("checkpoints, of the run on one rank", 100 * one.shares["checkpoint"], 5, "%")
    yield at_most("bytes a position in a checkpoint", one.disk_bytes_a_position, 10, "")
    yield at_most("bytes a position in peak memory", one.peak_bytes_a_position, 13, "")
    shares = ", ".join(f"{one.shares[phase]:.0%}" for phase in PHASES)
    yield Row("time to " + ", ".join(PHASES), shares)


def root_rows(bench: Bench) -> Iterator[Row]:
    positions = 50_000_000
    many = bench.scratch / "roots.epd"
    many.write_text("\n".join(sample(bench, 100_000)))
    jobs: dict[str, list[str | Path]] = {name: ["--root", fen] for name, fen in ROOTS.items()}
    jobs["thousands of roots"] = ["--roots", many]
    start = grow(bench, positions)
    for name, options in jobs.items():
        rate = grow(bench, positions, *options).rate
        yield at_least(f"{name}, to the start position", rate / start.rate, 0.5)

    wide = bench.fresh("tree")
    bench.banyan("grow", wide, "--positions", "1")
    bench.banyan("widen", wide)
    job = bench.banyan("grow", wide, "--positions", str(bench.scaled(positions)), "--json")
    rate = job.json()["calculated_positions"] / job.seconds
    yield Row("wide records, to narrow ones", f"{rate / start.rate:.2f}×")


def rate_near(history: dict[str, list[float]], positions: int) -> float:
    """Of the rounds between half that size and that size."""
    counts, seconds = history["calculated_positions"], history["seconds"]
    near = [row for row in range(1, len(counts)) if positions / 2 < counts[row] <= 1.1 * positions]
    return (counts[near[-1]] - counts[near[0] - 1]) / sum(seconds[row] for row in near)


def billion_rows(bench: Bench) -> Iterator[Row]:
    tree = bench.big_tree()
    history = snapshots(tree.path)
    early, late = (rate_near(history, bench.scaled(size)) for size in (10**7, 10**9))
    yield at_least("rate at 1 billion positions, to that at 10 million", late / early, 0.7)
    if tree.growth_peak_bytes:
        peak = 2 * tree.growth_peak_bytes / history["calculated_positions"][-1]
        yield at_most("bytes a position in peak memory there", peak, 11, "")
    else:
        yield Row("bytes a position in peak memory there", "skipped: no benchmark grew this tree")
