"""Growth with Stockfish as the evaluator, and the solver on published mates."""

import re
import subprocess
from collections.abc import Iterator

from harness import SHARED_DATA, Bench, Row, at_least, tool
from strength import SUITE, per_cent, problems

MATES = SHARED_DATA / "epd" / "mates"
MATE = 16_000


def fen_of(line: str) -> str:
    return " ".join(line.split()[:4])


def spread(lines: list[str], count: int) -> list[str]:
    """That many of the lines, evenly spaced, or all."""
    count = min(count, len(lines))
    return [lines[i * len(lines) // count] for i in range(count)]


def plain_search(fen: str, limit: str) -> str:
    """Stockfish's move, with the one thread and the hash size that Banyan gives it."""
    pipe = subprocess.PIPE
    with subprocess.Popen([tool("stockfish")], stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin and engine.stdout
        print(f"position fen {fen} 0 1\ngo {limit}", file=engine.stdin, flush=True)
        return next(line.split()[1] for line in engine.stdout if line.startswith("bestmove"))


def engine_use(bench: Bench) -> Iterator[Row]:
    job = ["--engine", tool("stockfish"), "--depth", "8", "--time", str(bench.scaled(60))]
    run = bench.banyan("grow", bench.fresh("tree"), *job, "--json", ranks=2)
    report = run.json()
    busy = 100 * report["search_seconds"] / report["workers"] / run.seconds
    yield at_least("engines busy, Stockfish at depth 8, 2 ranks, start-up included", busy, 95, "%")


def stockfish_tree(bench: Bench) -> Iterator[Row]:
    if not SUITE.exists():
        yield Row("a tree grown with Stockfish", f"skipped: {SUITE.name} is absent")
        return
    lines = spread(problems(), bench.scaled(100))
    job = ["--engine", tool("stockfish"), "--depth", "6", "--engines", "1", "--positions", "5k"]
    alone, grown, equal = [], [], []
    seconds = 0.0
    for fen in map(fen_of, lines):
        report = bench.banyan("grow", bench.fresh("tree"), "--root", fen, *job, "--json").json()
        seconds += report["search_seconds"] / len(lines)
        alone.append(plain_search(fen, "depth 6"))
        grown.append(report["root_move"])
        equal.append(plain_search(fen, f"movetime {round(1000 * report['search_seconds'])}"))
    base, tree, peer = (per_cent(lines, moves) for moves in (alone, grown, equal))
    yield Row(f"points on {len(lines)} STS positions, Stockfish at depth 6", f"{base:.1f}%")
    yield Row("a tree of 5k positions grown with it", f"{tree:.1f}%", "more", tree > base)
    yield Row(f"one plain search of equal time, {seconds:.2f} s", f"{peer:.1f}%")


def rows(bench: Bench) -> Iterator[Row]:
    yield from engine_use(bench)
    yield from stockfish_tree(bench)


def solve(bench: Bench, fen: str, truth: int) -> int:
    """The root's score after 2M positions, or as soon as it reaches the truth."""
    tree, score = bench.fresh("tree"), 0
    for positions in ("20k", "200k", "2M"):
        bench.banyan("grow", tree, "--root", fen, "--preset", "solver", "--positions", positions)
        score = int(bench.banyan("query", tree, "--json").json()["score"])
        if score >= truth:
            break
    return score


def mate_rows(bench: Bench) -> Iterator[Row]:
    if not MATES.exists():
        yield Row("mates", f"skipped: {MATES.name} is absent")
        return
    too_short = 0
    for moves, target in ((1, 100), (2, 100), (3, 80)):
        lines = re.findall(r".+", (MATES / f"mate{moves}.epd").read_text())
        chosen = spread(lines, bench.scaled(len(lines)))
        truth = MATE + 1 - 2 * moves
        scores = [solve(bench, fen_of(line), truth) for line in chosen]
        too_short += sum(score > truth for score in scores)
        name = f"{len(chosen)} mates in {moves}, solved within 2M positions"
        yield at_least(name, 100 * scores.count(truth) / len(chosen), target, "%")
    yield Row("mates claimed shorter than the truth", str(too_short), "0", too_short == 0)
