#!/usr/bin/env python3
"""Measures how much faster one large draw or dispatch is with more threads.

It needs as many idle cores as threads. Each test must give the same record on
one thread and on several. The exit status is 1 if a test is less than
--min-gain times as fast in wall time, and 2 if nothing could be measured.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measuring import (
    BenchError,
    argument_parser,
    exit_status,
    positive,
    run_checked,
    run_snout,
)
from shading import TESTS

MIN_GAIN = 1.7


def record(snout: Path, test: Path, threads: int) -> str:
    """Returns the test's record, with the hashes of its outputs."""
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.jsonl")
        flags = ["-j", str(threads), "--outputs", f"--results={results}"]
        run_checked([snout, "run", test, *flags])
        return results.read_text(encoding="utf-8")


def measure(arguments: argparse.Namespace, test: Path) -> list[float]:
    """Returns the least wall time of one thread and of several, who take turns."""
    counts = [1, arguments.threads]
    if len({record(arguments.snout, test, count) for count in counts}) > 1:
        raise BenchError(f"threads change the record of {test}")
    rounds = [
        [run_snout(arguments.snout, [test], ["-j", str(count)]) for count in counts]
        for _ in range(arguments.runs)
    ]
    return [min(run.wall_seconds for run in runs) for runs in zip(*rounds, strict=True)]


def compare(arguments: argparse.Namespace) -> bool:
    """Prints a row for each test, and returns whether all meet the target."""
    print(f"{'Wall time':12} {'-j 1':>9} {f'-j {arguments.threads}':>9} {'gain':>6}")
    is_met = True
    for test in arguments.tests or TESTS:
        alone, helped = measure(arguments, test)
        print(f"{test.stem:12} {alone:7.3f} s {helped:7.3f} s {alone / helped:6.2f}")
        is_met &= alone >= arguments.min_gain * helped
    return is_met


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("tests", type=Path, nargs="*", help="(default: shading.py's)")
    for flag, kind, default in [
        ("--threads", positive, 2),
        ("--runs", positive, 5),
        ("--min-gain", float, MIN_GAIN),
    ]:
        parser.add_argument(
            flag, type=kind, default=default, help=f"(default: {default})"
        )
    return compare(parser.parse_args())


if __name__ == "__main__":
    sys.exit(exit_status(main))
