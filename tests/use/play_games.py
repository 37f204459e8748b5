"""Plays `banyan uci` against Stockfish. python-chess refuses any illegal move."""

import sys
import time

import chess
from chess.engine import INFO_ALL, Limit, SimpleEngine

STOCKFISH, BANYAN = sys.argv[1:]


def play(board, ours, theirs, our_side):
    """Returns the scores that we announced."""
    clock, increment, scores = 3.0, 0.02, []
    while not board.is_game_over() and not board.is_repetition() and not board.is_fifty_moves():
        if board.turn != our_side:
            board.push(theirs.play(board, Limit(depth=8)).move)
            continue
        limit = Limit(
            white_clock=clock, black_clock=clock, white_inc=increment, black_inc=increment
        )
        start = time.monotonic()
        result = ours.play(board, limit, info=INFO_ALL)
        clock -= time.monotonic() - start
        assert clock > 0, f"lost on time at {board.fen()}"
        clock += increment
        assert result.info["pv"][0] == result.move
        scores.append(result.info.get("score"))
        board.push(result.move)
    print(board.result(claim_draw=True), f"{board.ply()} plies, {clock:.2f}s left")
    return scores


with SimpleEngine.popen_uci(STOCKFISH) as stockfish:
    for side, more in (chess.WHITE, []), (chess.BLACK, ["--engine", STOCKFISH]):
        with SimpleEngine.popen_uci([BANYAN, "uci", "opening", *more], timeout=60) as banyan:
            banyan.configure({"Move Overhead": 300})
            banyan.ping()
            play(chess.Board(), banyan, stockfish, side)

    with SimpleEngine.popen_uci([BANYAN, "uci", "ending"], timeout=60) as banyan:
        ending = chess.Board("8/8/8/4k3/8/8/8/R3K3 w - - 0 1")
        mates = [score.relative.mate() for score in play(ending, banyan, stockfish, chess.WHITE)]
        assert ending.is_checkmate()
        assert all(len(mates) - played <= stated for played, stated in enumerate(mates)), mates
