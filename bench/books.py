"""Opening books beside `polyglot make-book`, on the sample games of The Week in Chess."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import SHARED_DATA, Bench, Row, Run, at_least, at_most, run, tool

MEMORY_MIB = 128
RUNS = 3
# Stray text ends polyglot's run, so these are weeks that it gets through.
WEEKS = [947, 948, 949, *range(951, 959)]


def write_games(bench: Bench, name: str, copies: int) -> Path:
    files = [SHARED_DATA / "pgn" / "twic" / f"twic{week}.pgn" for week in WEEKS]
    if not files[0].exists():
        sys.exit(f"The books benchmark needs {files[0].parent}.")
    games = b"\n".join(file.read_bytes() for file in files) + b"\n"
    path = bench.scratch / name
    with path.open("wb") as out:
        for _ in range(copies):
            out.write(games)
    return path


def make(bench: Bench, book: str, games: Path, *options: str, threads: int = 1) -> Run:
    words = ["--plies", "40", "--threads", str(threads), "--json", *options]
    return bench.banyan("book", "make", bench.scratch / book, games, *words)


def fastest(runs: Iterator[Run]) -> Run:
    return min(runs, key=lambda each: each.seconds)


def polyglot(bench: Bench, games: Path, min_games: int) -> Run:
    words = ["-pgn", str(games), "-bin", str(bench.scratch / "peer.bin"), "-max-ply", "40"]
    result = run([tool("polyglot"), "make-book", *words, "-min-game", str(min_games)])
    if "all done" not in result.out:
        sys.exit(f"polyglot gave up:\n{result.out}")
    return result


def statistics_bytes(book: Path) -> int:
    listing = run([tool("h5ls"), "-v", f"{book}/statistics"]).out
    return sum(int(size) for size in re.findall(r"(\d+) allocated bytes", listing))


def rows(bench: Bench) -> Iterator[Row]:
    build = bench.program.parent
    run(["cmake", "--build", build, "--target", "probe_book"])
    games = write_games(bench, "games.pgn", 1)
    for least in (3, 1):
        peer = fastest(polyglot(bench, games, least) for _ in range(RUNS))
        ours = fastest(
            make(bench, "book.bin", games, "--min-games", str(least)) for _ in range(RUNS)
        )
        name = f"`book make --min-games {least}`, {ours.json()['games']:,} games, to polyglot"
        yield at_least(name, peer.seconds / ours.seconds, 10)

    # Copies repeat the positions too, so the minimum rises with them to keep the same book.
    copies = bench.scaled(3)
    few = write_games(bench, "few.pgn", copies)
    many = write_games(bench, "many.pgn", 10 * copies)

    def capped(file: Path, times: int, threads: int = 1) -> Run:
        limits = ["--memory", f"{MEMORY_MIB}M", "--min-games", str(3 * times)]
        return fastest(make(bench, "book.bin", file, *limits, threads=threads) for _ in range(RUNS))

    small, large = capped(few, copies), capped(many, 10 * copies)
    two = capped(many, 10 * copies, threads=2)
    count = large.json()["games"]
    yield Row(f"{count:,} games (those, repeated), games a second", f"{count / large.seconds:,.0f}")
    yield at_least("two threads, to one", large.seconds / two.seconds, 1.8)
    yield at_most("ten times the games, time", large.seconds / small.seconds, 11)
    peak = max(large.peak_bytes, two.peak_bytes) / 2**20
    yield at_most(f"peak memory under `--memory {MEMORY_MIB}M`", peak, MEMORY_MIB, " MiB")

    for book in ("book.bin", "book.ctg", "book.h5"):
        entries = make(bench, book, games, "--min-games", "1").json()["entries"]
        probes = run([build / "bench" / "probe_book", bench.scratch / book]).json()
        yield at_most(f"a probe of `{book}`", probes["microseconds"], 20, " µs")
    ours_whole = bench.scratch / "book.h5"
    yield at_most("`.h5` statistics, bytes an entry", statistics_bytes(ours_whole) / entries, 8, "")
    yield Row("the same with keys and positions", f"{ours_whole.stat().st_size / entries:.2f}")


def format_rows(bench: Bench) -> Iterator[Row]:
    """One book to each format, and back."""
    source = bench.scratch / "source.h5"
    entries = make(bench, source.name, write_games(bench, "games.pgn", 1)).json()["entries"]
    for extension in ("bin", "ctg", "h5", "pgn", "epd", "txt"):
        book, back = bench.scratch / f"copy.{extension}", bench.scratch / f"{extension}.h5"
        variations = ["--variations"] if extension == "pgn" else []
        out = bench.banyan("book", "make", book, source, "--json")
        read = bench.banyan("book", "make", back, book, *variations, "--json")
        rates = (f"{job.json()['entries'] / job.seconds / 1e3:,.0f}k" for job in (out, read))
        name = f"a book of {entries:,} moves to `.{extension}` and back, moves a second"
        yield Row(name, ", ".join(rates))
