"""`perft` beside Stockfish's, and how soon each command is done with a tiny input."""

import shutil
import statistics
from collections.abc import Iterator

from growth import ROOTS
from harness import Bench, Command, Row, at_least, at_most, run, tool

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
PERFTS = {
    "the start position": (START, 6),
    "a sharp middlegame": (ROOTS["a sharp middlegame"], 5),
    "a rook ending": (ROOTS["a rook ending"], 7),
}


def perft_rows(bench: Bench) -> Iterator[Row]:
    """Stockfish's time to start is taken off; ours is not."""
    stockfish = [tool("stockfish")]
    start_up = min(run(stockfish, "isready\n").seconds for _ in range(3))
    for name, (fen, depth) in PERFTS.items():
        search = f"position fen {fen} 0 1\ngo perft {depth}\n"
        peer = min(run(stockfish, search).seconds for _ in range(3)) - start_up
        ours = min(bench.banyan("perft", fen, str(depth)).seconds for _ in range(3))
        yield at_least(f"`perft` of {name}, speed to Stockfish's", peer / ours, 1)


def tiny_rows(bench: Bench) -> Iterator[Row]:
    folder = bench.fresh("tiny")
    tree, games, book = folder / "tree", folder / "games.pgn", folder / "book.h5"
    commands: dict[str, Command] = {
        "grow": [tree, "--positions", "1k"],
        "import": [tree, games],
        "status": [tree],
        "query": [tree],
        "dump": [tree],
        "uci": [tree],
        "inspect": [tree, "--deep"],
        "cleanup": [tree, "--above", "50"],
        "widen": [tree],
        "export": [tree, folder / "export.ctg"],
        "book make": [book, games],
        "book probe": [book],
        "book dump": [book],
        "book learn": [book, games, "--player", "A"],
        "book audit": [book, tree],
        "perft": [START, "2"],
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(5):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        games.write_text('[White "A"]\n[Black "B"]\n[Result "1-0"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n')
        for name, arguments in commands.items():
            feed = "uci\nisready\nposition startpos\ngo depth 1\n" if name == "uci" else ""
            times[name].append(run([bench.program, *name.split(), *arguments], feed).seconds)
    seconds, name = max((statistics.median(runs), name) for name, runs in times.items())
    yield at_most(f"slowest command on a tiny input, `{name}`", 1000 * seconds, 100, " ms")


def rows(bench: Bench) -> Iterator[Row]:
    yield from perft_rows(bench)
    yield from tiny_rows(bench)
