"""Weak scaling of the real program on a cluster that SimGrid simulates. No real network is used."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import SOURCE, Bench, Row, at_least, run, tool

POSITIONS_A_RANK = 4_000_000
RANKS = (16, 64, 256)
ROUNDS = 3
BUILD = SOURCE / "build-simulated"
SIMULATOR = (
    *("-platform", str(SOURCE / "bench" / "simulated" / "cluster.xml")),
    *("--cfg=smpi/host-speed:1Gf", "--cfg=smpi/allreduce:rdb", "--cfg=smpi/bcast:binomial_tree"),
    # The platform's own figures, rather than SimGrid's corrections for TCP on Ethernet.
    *("--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--log=root.thres:warning"),
)
# All ranks share one process, so each would count the memory of all.
UNDISTURBED = ("--memory", "1T", "--checkpoint-every", "1d")


def build() -> Path:
    run(["cmake", "-S", SOURCE, "-B", BUILD, "-DBANYAN_SIMULATED=ON", "-DBANYAN_TESTS=OFF"])
    run(["cmake", "--build", BUILD, "--parallel", "2", "--target", "banyan_simulated"])
    return BUILD / "bench" / "simulated" / "libbanyan_simulated.so"


def simulated_rate_a_rank(bench: Bench, module: Path, grown: Path, ranks: int) -> float:
    """Of three more rounds, neither loading nor the checkpoint included."""
    tree = bench.fresh("simulated")
    shutil.copytree(grown, tree, copy_function=link_if_part)
    before = bench.banyan("status", tree, "--json").json()["checkpoint_positions"]
    target = int(before * 1.03 ** (ROUNDS - 0.7))
    limits = ["--positions", str(target), "--snapshot-every", str(target), *UNDISTURBED]
    launcher = ["env", "PMIX_RANK=0", tool("smpirun"), "-np", str(ranks), *SIMULATOR]
    run([*launcher, module, "grow", tree, *limits])
    row = bench.banyan("grow", tree, "--positions", "1", "--json").json()
    return float((row["calculated_positions"] - before) / row["seconds"] / ranks)


def link_if_part(source: str, target: str) -> None:
    if source.endswith(".bin"):
        os.link(source, target)
    else:
        shutil.copy(source, target)


def rows(bench: Bench) -> Iterator[Row]:
    module = build()
    tree = bench.fresh("native")
    rates = {}
    for ranks in RANKS:
        positions = bench.scaled(POSITIONS_A_RANK) * ranks
        bench.banyan("grow", tree, "--positions", str(positions), ranks=2)
        rates[ranks] = simulated_rate_a_rank(bench, module, tree, ranks)
        yield Row(
            f"simulated: positions a second on each of {ranks} ranks", f"{rates[ranks] / 1e6:.2f}M"
        )
    yield at_least("simulated: efficiency on 256 ranks, to that on 16", rates[256] / rates[16], 0.8)
