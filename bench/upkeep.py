"""Inspection, resuming and cleanup of the big tree, beside `cat` over the same files."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, at_least, at_most, run, tool


def evict(files: list[Path]) -> None:
    for file in files:
        with file.open("rb") as opened:
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def cat_seconds(files: list[Path]) -> float:
    return run(["sh", "-c", 'cat "$@" > /dev/null', "sh", *files]).seconds


def rows(bench: Bench) -> Iterator[Row]:
    tree = bench.big_tree()
    files = sorted(tree.checkpoint.iterdir())
    size = sum(file.stat().st_size for file in files)
    inspect: list[str | Path] = [bench.program, "inspect", tree.path, "--threads", "2", "--json"]

    # The cap binds the process's own memory. Its peak, with mapped pages, is reported beside it.
    cap = max(size // 10, 64 << 20)
    evict(files)
    cold_cat = cat_seconds(files)
    evict(files)
    capped = run([tool("prlimit"), f"--data={cap}", *inspect])
    records = capped.json()["stored_positions"]

    cat = min(cat_seconds(files) for _ in range(2))
    plain = min(run(inspect).seconds for _ in range(3))
    deep = run([*inspect, "--deep"])

    copy = bench.fresh("cleaned")
    shutil.copytree(tree.checkpoint, copy / tree.checkpoint.name, copy_function=link_or_copy)
    # Its time is up once it has loaded the tree. A target already met would end it before that.
    resume: list[str | Path] = ["grow", copy, "--time", "1ms"]
    copied = sorted((copy / tree.checkpoint.name).iterdir())
    evict(copied)
    cold_resume = bench.banyan(*resume, ranks=2)
    cat_seconds(copied)
    warm_resume = bench.banyan(*resume, ranks=2)
    cleanup = bench.banyan("cleanup", copy, "--above", "200", "--threads", "2", "--json")
    bench.fresh("cleaned").mkdir()
    durable_copy = run(["sh", "-c", 'cp "$@" "$0" && sync "$0"/*', copy, *files])
    bench.fresh("cleaned")

    yield at_least("`inspect`, records a second", records / plain / 1e9, 1, "B")
    yield at_most("`inspect`, time to `cat`'s", plain / cat, 3)
    yield Row("`inspect` from disk, capped, time to `cat`'s", f"{capped.seconds / cold_cat:.2f}×")
    yield at_most("its peak memory, of the tree's size", 100 * capped.peak_bytes / size, 10, "%")
    if tree.growth_seconds:
        yield at_least(
            "`inspect --deep`, speed to growth's", tree.growth_seconds / deep.seconds, 10
        )
    yield Row("its peak memory, of the tree's size", f"{100 * deep.peak_bytes / size:.0f}%")
    yield at_most("resuming from disk, time to `cat`'s", cold_resume.seconds / cold_cat, 2)
    yield at_most("resuming from the page cache, time to `cat`'s", warm_resume.seconds / cat, 2)
    yield Row("its records a second", f"{records / warm_resume.seconds / 1e6:.0f}M")
    yield at_least(
        "`cleanup --above 200`, records a second", records / cleanup.seconds / 1e6, 100, "M"
    )
    yield Row(
        "its time to that of `cp` and `sync`", f"{cleanup.seconds / durable_copy.seconds:.2f}×"
    )
    yield Row("its peak memory, of the tree's size", f"{100 * cleanup.peak_bytes / size:.0f}%")
    yield Row("records that it dropped", f"{cleanup.json()['dropped_positions'] / records:.2%}")


def link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)
