"""Plays seeded games and has Stockfish score every move of the positions on the way.

A shard is a text file with one position a row: `FEN|score move|score move|...`, best move first.
Scores are centipawns for the mover, and castling is written as king takes rook.
"""

import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path

from stockfish import MATE, Line, Stockfish

POSITIONS_PER_SHARD = 50_000
ALL_MOVES = 256


def array_fen(back_rank: str) -> str:
    """The start of a game with these pieces behind the pawns."""
    rooks = "".join("abcdefgh"[file] for file in range(8) if back_rank[file] == "r")
    castling = rooks.upper() + rooks
    return f"{back_rank}/pppppppp/8/8/8/8/PPPPPPPP/{back_rank.upper()} w {castling} -"


def chess960_start(rng: random.Random) -> str:
    while True:
        rank = "".join(rng.sample("rnbqkbnr", 8))
        opposite_bishops = (rank.index("b") + rank.rindex("b")) % 2 == 1
        if opposite_bishops and rank.index("r") < rank.index("k") < rank.rindex("r"):
            return array_fen(rank)


def ending_start(rng: random.Random, engine: Stockfish) -> str:
    """Kings, some pawns and a few pieces, scattered at random."""
    while True:
        pawns, pieces = rng.choice([0, 1, 1, 2, 3, 4, 5]), rng.choice([0, 0, 1, 1, 2])
        men = "k" + "p" * pawns + "".join(rng.choices("nbrrq", k=pieces))
        men += "K" + "P" * max(0, pawns + rng.randint(-1, 1))
        men += "".join(rng.choices("NBRRQ", k=max(0, pieces + rng.choice([-1, 0, 0, 0, 1]))))
        places = rng.sample(range(64), len(men))
        one, other = places[0], places[men.index("K")]
        if len(men) == 2 or (abs(one // 8 - other // 8) < 2 and abs(one % 8 - other % 8) < 2):
            continue
        board = dict(zip(places, men, strict=True))
        if any(man in "pP" and place // 8 in (0, 7) for place, man in board.items()):
            continue
        rows = ("".join(board.get(8 * row + file, "1") for file in range(8)) for row in range(8))
        placement = "/".join(rows)
        if not any(engine.board(f"{placement} {side} - -").in_check for side in "wb"):
            return engine.board(f"{placement} {rng.choice('wb')} - -").fen


def pick(rng: random.Random, lines: list[Line], temperature: float) -> str:
    """A move, the likelier the less it loses."""
    weights = [math.exp((line.centipawns - lines[0].centipawns) / temperature) for line in lines]
    return rng.choices(lines, weights)[0].moves[0]


def play(rng: random.Random, engine: Stockfish) -> Iterator[str]:
    """The rows of one game."""
    kind = rng.random()
    if kind < 0.55:
        fen, length = array_fen("rnbqkbnr"), rng.randint(15, 70)
    elif kind < 0.65:
        fen, length = chess960_start(rng), rng.randint(15, 50)
    else:
        fen, length = ending_start(rng, engine), rng.randint(3, 10)
    # Most games stop once they are decided, since close positions are the ones that get expanded.
    decided = MATE if kind >= 0.65 or rng.random() < 0.15 else 350
    for step in range(length):
        lines = engine.search(fen, depth=1, lines=ALL_MOVES)
        if not lines:
            return
        if step > 0 or kind >= 0.55 or rng.random() < 0.05:
            yield "|".join([fen, *(f"{line.centipawns} {line.moves[0]}" for line in lines)])
        if abs(lines[0].centipawns) >= decided:
            return
        temperature = 300 if rng.random() < 0.02 else 20 if step < 4 else 8
        moves = pick(rng, lines, temperature)
        # Neighbouring positions teach much the same, so a cheap search skips a ply or two.
        if (step > 3 or rng.random() < 0.5) and (
            replies := engine.search(fen, moves, depth=2, lines=1)
        ):
            moves = " ".join([moves, *replies[-1].moves[:2]])
        fen = engine.board(fen, moves).fen


def label_shard(stockfish: Path, folder: Path, seed: int) -> Path:
    """The shard of this seed, which is made unless it is already there."""
    shard = folder / f"shard-{seed:04}.txt"
    if not shard.exists():
        rng, engine = random.Random(seed), Stockfish(stockfish)
        rows = itertools.chain.from_iterable(play(rng, engine) for _ in itertools.count())
        partial = shard.with_suffix(".partial")
        with partial.open("w") as file:
            file.writelines(f"{row}\n" for row in itertools.islice(rows, POSITIONS_PER_SHARD))
        engine.close()
        partial.rename(shard)
    return shard
