"""What version 0.1 wrote must open whole in every later one. Never rewrite tests/stored."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent.parent / "stored/0.1"


def holds(said, expected):
    """Later versions may add keys."""
    old = [json.loads(line) for line in expected.read_text().splitlines()]
    new = {line["fen"]: line for line in map(json.loads, said.splitlines())}
    return len(old) == len(new) > 0 and all(
        new[line["fen"]].items() >= line.items() for line in old
    )


@pytest.mark.parametrize("layout, address_bits", [("narrow", 40), ("wide", 42)])
def test_a_tree_opens_whole_and_grows_on(banyan, layout, address_bits):
    shutil.unpack_archive(STORED / f"{layout}.tar.gz", "tree")
    assert holds(banyan("dump", "tree"), STORED / "tree.jsonl")
    before = json.loads(banyan("inspect", "tree", "--deep", "--json"))
    assert before["ok"] and before["address_bits"] == address_bits
    assert before["digest"] == "fec49a4228db1d6d"
    banyan("report", "tree", "-o", "report.html")

    banyan("grow", "tree", "--positions", "20k", "--switch-evaluator", ranks=2)
    after = json.loads(banyan("inspect", "tree", "--deep", "--json"))
    assert after["ok"] and after["calculated_positions"] >= 20_000


def test_a_book_opens_whole_and_remembers_what_it_has_learnt(banyan):
    shutil.copy(STORED / "book.h5", "book.h5")
    assert holds(banyan("book", "dump", "book.h5"), STORED / "book.jsonl")
    banyan("book", "learn", "book.h5", STORED / "games.pgn", "--player", "Alice")
    assert holds(banyan("book", "dump", "book.h5"), STORED / "book.jsonl")
