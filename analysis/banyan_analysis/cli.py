"""The command line, of `banyan report` and of the installed `banyan-report`."""

import argparse
import dataclasses
import json
import os
import sys
from pathlib import Path

from . import classic, words
from .errors import InputError
from .history import History
from .page import report
from .sources import load
from .trends import trend


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("banyan-report", description="Write the analysis report.")
    parser.add_argument("sources", nargs="+", type=Path, help="trees, snapshots files or CSV logs")
    parser.add_argument("-o", "--output", type=Path, default="report.html", help="the page")
    parser.add_argument("--csv", type=Path, help="also write the classic log here")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    # From the program: JSON with a list of main lines for each source.
    parser.add_argument("--lines", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args(arguments)


def check_outputs(options: argparse.Namespace) -> None:
    if options.csv and len(options.sources) > 1:
        raise InputError("--csv", "it holds one log, but several are named", "Name one tree.")
    sources = [source.resolve() for source in options.sources]
    for path, suffixes in ((options.output, (".html", ".htm")), (options.csv, (".csv",))):
        if path is None:
            continue
        if path.resolve() in sources:
            raise InputError(path, "it would overwrite the input", "Choose another name.")
        if path.suffix.lower() not in suffixes or path.is_dir():
            raise InputError(path, f"not the name of a {suffixes[0]} file", "Choose another name.")
        if not path.parent.is_dir():
            raise InputError(path, "its directory does not exist", "Create it first.")


def replace(path: Path, text: str) -> None:
    """A failure leaves the old file whole."""
    draft = path.with_name(f".{os.getpid()}.partial")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def as_json(history: History) -> dict[str, object]:
    tested = trend(history.rows)
    return {
        "name": history.name,
        "rows": len(history.rows),
        "verdict": tested.verdict.value,
        "withheld": tested.withheld or None,
        "fit": tested.fit and dataclasses.asdict(tested.fit),
        "stretch_edges": [int(edge) for edge in tested.edges],
        "stretch_draws": [int(draws) for draws in tested.draws],
    }


def as_text(history: History) -> str:
    tested = trend(history.rows)
    lines = [f"{history.name}: {words.HEADLINES[tested.verdict]}.", *words.explain(tested)]
    if history.regions and len(history.regions.by_size):
        lines.append(words.explain_regions(history.regions.totals.iloc[-1]))
    return "\n  ".join(lines + history.notes)


def run(options: argparse.Namespace) -> None:
    check_outputs(options)
    histories = [load(source) for source in options.sources]
    if options.lines:
        for history, lines in zip(histories, json.loads(options.lines.read_text()), strict=True):
            history.lines = lines
    replace(options.output, report(histories))
    if options.csv:
        replace(options.csv, classic.as_csv(histories[0].rows))
    page = os.fsencode(options.output).decode(errors="replace")
    if options.json:
        print(json.dumps({"report": page, "histories": [as_json(one) for one in histories]}))
    else:
        print(*map(as_text, histories), f"Wrote {page}", sep="\n")


def main(arguments: list[str] | None = None) -> int:
    try:
        run(parse(arguments))
    except InputError as error:
        print(f"banyan: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        cause = f"{error.filename or 'standard output'}: cannot write: {error.strerror}"
        print(f"banyan: {cause}\n  Check the free space and the permissions.", file=sys.stderr)
        return 3
    return 0
