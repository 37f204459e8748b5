"""What the benchmarks share: timed commands, the peer, and the rows of the table."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parent.parent
SHARED_DATA = SOURCE.parent / "shared" / "data"
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    name: str
    measured: str
    target: str = ""
    met: bool | None = None


def at_least(name: str, value: float, target: float, unit: str = "×") -> Row:
    return Row(name, f"{value:.2f}{unit}", f"at least {target:.3g}{unit}", value >= target)


def at_most(name: str, value: float, target: float, unit: str = "×") -> Row:
    return Row(name, f"{value:.2f}{unit}", f"at most {target:.3g}{unit}", value <= target)


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # Of the largest process.
    out: str
    err: str

    def json(self) -> Any:
        return json.loads(self.out)


def run(command: Command, feed: str = "", **variables: str) -> Run:
    """Times a whole process, from its start to its exit."""
    words = [str(word) for word in command]
    print("  " + " ".join(words), file=sys.stderr, flush=True)
    with (
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
        tempfile.NamedTemporaryFile("w+") as peak,
    ):
        # A direct child would inherit the peak memory of this process.
        measured = [tool("time"), "--format=%M", f"--output={peak.name}", *words]
        start = time.perf_counter()
        status = subprocess.run(
            measured,
            input=feed.encode(),
            stdout=out,
            stderr=err,
            env=os.environ | AS_ROOT | variables,
            check=False,
        ).returncode
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status != 0:
            sys.exit(f"That command failed:\n{err.read()}")
        return Run(seconds, int(peak.read()) * 1024, out.read(), err.read())


def tool(name: str) -> str:
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    return path or sys.exit(f"The benchmark needs {name}: install the Debian package.")


def stockfish_nodes_a_second() -> int:
    report = run([tool("stockfish"), "bench"]).err
    return int(re.findall(r"Nodes/second\s*:\s*(\d+)", report)[-1])


@dataclass(frozen=True)
class BigTree:
    """Shared by the sections, so none may change it."""

    path: Path
    checkpoint: Path  # The newest.
    # On two ranks; unknown if no benchmark grew it.
    growth_seconds: float | None = None
    growth_peak_bytes: int | None = None  # Of the larger rank.


@dataclass(frozen=True)
class Bench:
    program: Path
    scratch: Path
    scale: float  # Of every input's size. The targets are for 1.
    big_tree_path: Path | None = None

    def banyan(self, *arguments: str | Path, ranks: int = 1, **variables: str) -> Run:
        launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        return run([*launcher, self.program, *arguments], **variables)

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        return self.scratch / name

    def big_tree(self) -> BigTree:
        """A billion positions from the start position, grown on first use."""
        path = self.big_tree_path or self.scratch / "big-tree"
        cost = path / "growth-cost.json"
        if not path.exists():
            growth = self.banyan("grow", path, "--positions", str(self.scaled(10**9)), ranks=2)
            cost.write_text(json.dumps([growth.seconds, growth.peak_bytes]))
        known = json.loads(cost.read_text()) if cost.exists() else []
        return BigTree(path, max(path.glob("checkpoint-*[0-9]")), *known)

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))
