"""The few questions that labelling puts to a Stockfish process."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

MATE = 10_000
_LINE = re.compile(r" score (cp|mate) (-?\d+) .* pv (.*)")
_BOARD = re.compile(r"Fen: (\S+ \S+ \S+ \S+).*\n.*\nCheckers: (.*)")


class Line(NamedTuple):
    """A line of play in UCI notation, and its worth to the player who starts it."""

    centipawns: int
    moves: list[str]


class Board(NamedTuple):
    """A four-field FEN. Without counters no label depends on the fifty-move rule."""

    fen: str
    in_check: bool


class Stockfish:
    """One single-threaded engine, whose answers depend only on the questions so far."""

    def __init__(self, program: Path) -> None:
        self._process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self._ask(
            "setoption name Hash value 1\nsetoption name UCI_Chess960 value true\nisready",
            b"readyok",
        )

    def close(self) -> None:
        self._process.communicate(b"quit\n")

    def board(self, fen: str, moves: str = "") -> Board:
        """The position after `moves`."""
        ((fen, checkers),) = _BOARD.findall(
            self._ask(f"position fen {fen} moves {moves}\nd", b"Checkers:")
        )
        return Board(fen, bool(checkers))

    def search(self, fen: str, moves: str = "", *, depth: int, lines: int) -> list[Line]:
        """The best lines after `moves`, of each depth in turn; none if the game is over."""
        reply = self._ask(
            f"setoption name MultiPV value {lines}\n"
            f"position fen {fen} moves {moves}\ngo depth {depth}",
            b"bestmove",
        )
        return [
            Line(int(score) if unit == "cp" else MATE if int(score) > 0 else -MATE, pv.split())
            for unit, score, pv in _LINE.findall(reply)
        ]

    def _ask(self, commands: str, last_line: bytes) -> str:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{commands}\n".encode())
        reply = b""
        while last_line not in reply[-64:] or not reply.endswith(b"\n"):
            block = os.read(self._process.stdout.fileno(), 1 << 16)
            if not block:
                raise RuntimeError(f"Stockfish ended while answering: {commands}")
            reply += block
        return reply.decode()
