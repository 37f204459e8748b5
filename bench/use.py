"""Queries and exports, on a tree of a billion positions."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import SOURCE, Bench, Row, at_least, at_most, run


def query_milliseconds(bench: Bench, tree: Path) -> float:
    return 1000 * statistics.median(bench.banyan("query", tree).seconds for _ in range(15))


def write_sample(bench: Bench, tree: Path, count: int, file: Path) -> None:
    """Positions from all over the tree, in an order unlike that of its files."""
    export = bench.scratch / "all.epd"
    total = bench.banyan("export", tree, export, "--json").json()["positions"]
    with export.open() as lines:
        step = max(1, total // count)
        fens = [line.split(" bm ")[0] for number, line in enumerate(lines) if number % step == 0]
    export.unlink()
    file.write_text("\n".join(sorted(fens)) + "\n")


def queries_a_second(bench: Bench, tree: Path, questions: Path, *options: str) -> float:
    command: list[str | Path] = [bench.program, "query", tree, "-", *options]
    fed: list[str | Path] = ["sh", "-c", 'exec "$@" < "$0"', questions, *command]
    run(fed)
    warm = run(fed)
    return warm.out.count("\n") / warm.seconds


def rows(bench: Bench) -> Iterator[Row]:
    tree = bench.big_tree().path
    small = bench.fresh("small-tree")
    bench.banyan("grow", small, "--positions", "100k")
    whole_process = query_milliseconds(bench, tree)
    yield at_most("`query`, whole process", whole_process, 30, " ms")
    yield Row("the same on a small tree", f"{query_milliseconds(bench, small):.2f} ms")

    report = bench.banyan("report", tree, "-o", bench.scratch / "report.html")
    yield Row("`report`", f"{report.seconds:.1f} s")
    load = "import sys, banyan_analysis as b; b.trend(b.snapshots(sys.argv[1]))"
    python = run([sys.executable, "-B", "-c", load, tree], PYTHONPATH=str(SOURCE / "analysis"))
    yield Row("its snapshots and trend from Python, with the imports", f"{python.seconds:.1f} s")

    questions = bench.scratch / "questions.epd"
    write_sample(bench, tree, 300_000, questions)
    for options in (), ("--json",):
        rate = queries_a_second(bench, tree, questions, *options)
        name = " ".join(["query -", *options])
        yield at_least(f"`{name}`, warm, positions a second", rate / 1e3, 100, "k")

    book = bench.scratch / "export.bin"
    export = bench.banyan("export", tree, book, "--json")
    book.unlink()
    rate = export.json()["entries"] / export.seconds
    yield at_least("`export` to Polyglot, entries a second", rate / 1e6, 1, "M")
