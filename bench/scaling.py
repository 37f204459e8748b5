"""Weak scaling of the real program on a cluster that SimGrid simulates. No real network is used."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import SOURCE, Bench, Row, at_least, run, tool

POSITIONS_A_RANK = 4_000_000
RANKS = (16, 64, 256)
ROUNDS = 3
TIMES = {
    "select": "seconds_select",
    "evaluate": "seconds_evaluate",
    "link": "seconds_link",
    "backup": "seconds_backup",
    "MPI": "seconds_in_mpi",
}
BUILD = SOURCE / "build-simulated"
SIMULATOR = (
    *("-platform", str(SOURCE / "bench" / "simulated" / "cluster.xml")),
    *("--cfg=smpi/host-speed:1Gf", "--cfg=smpi/allreduce:rdb", "--cfg=smpi/bcast:binomial_tree"),
    # The platform's own figures, rather than SimGrid's corrections for TCP on Ethernet.
    *("--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--log=root.thres:warning"),
    # One copy of the code and its tables stays in the caches, as on a core of a rank's own.
    "-no-privatize",
)
# Ranks share the simulator's heap, and would be charged milliseconds for tidying up after it.
HEAP = "GLIBC_TUNABLES=" + ":".join(
    f"glibc.malloc.{setting}"
    for setting in (
        "tcache_count=65535",
        "mxfast=0",
        f"trim_threshold={2**36}",
        f"mmap_threshold={2**25}",
    )
)
# All ranks share one process, so each would count the memory of all.
UNDISTURBED = ("--memory", "1T", "--checkpoint-every", "1d")


def build() -> Path:
    run(["cmake", "-S", SOURCE, "-B", BUILD, "-DBANYAN_SIMULATED=ON", "-DBANYAN_TESTS=OFF"])
    run(["cmake", "--build", BUILD, "--parallel", "2", "--target", "banyan_simulated"])
    return BUILD / "bench" / "simulated" / "libbanyan_simulated.so"


def native_tree(bench: Bench, ranks: int) -> Path:
    """The big tree for the most ranks. Smaller ones are kept beside it."""
    if ranks == RANKS[-1]:
        return bench.big_tree().path
    positions = bench.scaled(POSITIONS_A_RANK) * ranks
    path = Path(f"{bench.big_tree_path or bench.scratch / 'tree'}-{positions / 1e6:g}M")
    if not path.exists():
        bench.banyan("grow", path, "--positions", str(positions), ranks=2)
    return path


def simulate(bench: Bench, module: Path, ranks: int) -> tuple[float, Any]:
    """The rate a rank and the snapshot of three more rounds, without loading or the checkpoint."""
    tree = bench.fresh("simulated")
    shutil.copytree(native_tree(bench, ranks), tree, copy_function=link_if_part)
    before = bench.banyan("status", tree, "--json").json()["checkpoint_positions"]
    target = int(before * 1.03 ** (ROUNDS - 0.7))
    limits = ["--positions", str(target), "--snapshot-every", str(target), *UNDISTURBED]
    launcher = ["env", "PMIX_RANK=0", HEAP, tool("smpirun"), "-np", str(ranks), *SIMULATOR]
    run([*launcher, module, "grow", tree, *limits])
    row = bench.banyan("grow", tree, "--positions", "1", "--json").json()
    return (row["calculated_positions"] - before) / row["seconds"] / ranks, row


def link_if_part(source: str, target: str) -> None:
    if source.endswith(".bin"):
        os.link(source, target)
    else:
        shutil.copy(source, target)


def rows(bench: Bench) -> Iterator[Row]:
    module = build()
    rates = {}
    for ranks in RANKS:
        rates[ranks], snapshot = simulate(bench, module, ranks)
        yield Row(
            f"simulated: positions a second on each of {ranks} ranks", f"{rates[ranks] / 1e6:.2f}M"
        )
        yield Row(
            f"simulated: milliseconds a round in {', '.join(TIMES)}",
            ", ".join(f"{snapshot[name] / ROUNDS * 1000:.0f}" for name in TIMES.values()),
        )
    yield at_least("simulated: efficiency on 256 ranks, to that on 16", rates[256] / rates[16], 0.8)
