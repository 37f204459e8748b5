"""Runs the commands that the manual and --help show, with their limits cut down."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import OPEN_MPI

SOURCE = Path(__file__).parent.parent.parent
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
TABLES = SOURCE.parent / "shared/data/syzygy"
PROGRAM = os.environ["BANYAN_PROGRAM"]

GAME = """[White "Stockfish 16"]
[Black "B"]
[WhiteElo "2600"]
[BlackElo "2600"]
[Result "1-0"]

1. e4 c5 (1... e5 2. Nf3) 2. Nf3 d6 1-0

"""
LOG = "date,calculated positions,draws\n2024-03-14,1000000,10\n2024-03-15,2000000,15\n"
FILES = {
    **dict.fromkeys(["games.pgn", "twic1.pgn", "match.pgn", "rep.pgn", "repertoire.pgn"], GAME * 5),
    "positions.epd": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n",
    "old-log.csv": LOG,
}
SMALLER = {
    r"\b(mpirun|srun)( -n \d+| --mpi=\w+)?": f"{os.environ['BANYAN_MPIEXEC']} -n 2",
    r"build/banyan": "banyan",
    r" --(positions|time) \S+": "",
    r"--depth \d+": "--depth 2",
    r"\bbanyan grow( [^#\n]*)": r"banyan grow\1 --positions 2k ",
    r"/data/syzygy": str(TABLES),
    r".*check_tablebase.py.*": "",  # It needs the whole ending.
}


def blocks(page):
    found = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [block for block in found if re.search(r"\bbanyan ", block)]


@pytest.fixture
def shell(banyan):
    for name, text in FILES.items():
        Path(name).write_text(text)
    subprocess.run(["zstd", "-q", "games.pgn"], check=True)
    Path("jobs").symlink_to(SOURCE / "jobs")
    path = os.pathsep.join([str(Path(PROGRAM).parent), os.environ["PATH"], "/usr/games"])

    def run(script):
        if "stockfish" in script and not shutil.which("stockfish", path=path):
            pytest.skip("stockfish is not installed")
        if "/data/syzygy" in script and not TABLES.exists():
            pytest.skip("the sample tables are absent")
        for pattern, smaller in SMALLER.items():
            script = re.sub(pattern, smaller, script)
        command = ["bash", "-exc", script]
        variables = os.environ | OPEN_MPI | {"PATH": path}
        done = subprocess.run(command, input="", capture_output=True, text=True, env=variables)
        assert done.returncode == 0, done.stderr

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_a_page(page, shell, banyan):
    if not re.search(r"banyan (grow|import)", blocks(page)[0]):
        banyan("import", "tree", "games.pgn")
        for name in "tree", "wide", "deep":
            banyan("grow", name, "--positions", "2k")
        banyan("grow", "tree", "--positions", "1", "--root", "8/8/8/4k3/8/8/4P3/4K3 w - -")
    for block in blocks(page):
        shell(block)


def commands(banyan, *group):
    help_text = banyan(*group, "--help")
    yield help_text
    for name in re.findall(r"^  (\w+) ", help_text.partition("ommands:")[2], re.MULTILINE):
        if name != "banyan":
            yield from commands(banyan, *group, name)


def test_the_example_of_each_help(shell, banyan):
    banyan("import", "games", "games.pgn")
    examples = [text.partition("Example:\n")[2].strip() for text in commands(banyan)]
    assert len(examples) > 15 and all(examples)
    for book in "book.h5", "book.bin":
        banyan("book", "make", book, "games.pgn")
    for example in examples:
        shutil.rmtree("tree", ignore_errors=True)
        if " import " not in example:
            shutil.copytree("games", "tree")
        shell(example)
