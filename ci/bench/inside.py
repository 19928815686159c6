#!/usr/bin/env python3
"""Measures what the default hazard checks and --coverage cost.

No flag turns the checks off, so valgrind counts the instructions of their
functions. Coverage is held against a plain run in CPU time. The tests are
piglit's generated ones and a tiled matrix multiply. The exit status is 2 if
nothing could be measured.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from measuring import (
    BenchError,
    argument_parser,
    even_sample,
    exit_status,
    pipe,
    positive,
    run_snout,
)
from shading import MATMUL

ONE_THREAD = ["-j", "1"]
CHECKING_MODULES = re.compile(r"::(watch|inside)::")


def cost_of_checks(snout: Path, tests: list[Path], scratch: Path) -> float:
    """The instructions of a run, over those outside the checks."""
    profile = scratch / "callgrind"
    valgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}"]
    run_snout(snout, tests, ONE_THREAD, wrapper=valgrind)
    annotate = ["callgrind_annotate", "--threshold=100", "--auto=no", str(profile)]
    table = pipe(annotate).decode()
    rows = re.findall(r"^ *([\d,]+) \(.*?\) +(.*)", table, re.MULTILINE)
    (total, _), *functions = [(int(it.replace(",", "")), name) for it, name in rows]
    checks = sum(count for count, name in functions if CHECKING_MODULES.search(name))
    if checks == 0:
        raise BenchError("the profile names none of the checks' functions")
    return total / (total - checks)


def cost_of_coverage(snout: Path, tests: list[Path], scratch: Path, runs: int) -> float:
    """The least CPU time with coverage, over the least without. They take turns."""
    coverage = [*ONE_THREAD, "--coverage", str(scratch / "lcov.info")]
    plain, covered = [], []
    for _ in range(runs):
        plain.append(run_snout(snout, tests, ONE_THREAD).cpu_seconds)
        covered.append(run_snout(snout, tests, coverage).cpu_seconds)
    return min(covered) / min(plain)


def compare(arguments: argparse.Namespace) -> None:
    generated = sorted((arguments.piglit / "generated_tests").rglob("*.shader_test"))
    if not generated:
        raise BenchError(f"{arguments.piglit} has no generated tests")
    sample = even_sample(generated, arguments.sample)
    print(f"{'Times as much':24} {'checks':>8} {'coverage':>9}")
    rows = {f"{len(sample):,} generated tests": sample, MATMUL.stem: [MATMUL]}
    with tempfile.TemporaryDirectory() as scratch:
        for name, tests in rows.items():
            job = (arguments.snout, tests, Path(scratch))
            checks = cost_of_checks(*job)
            coverage = cost_of_coverage(*job, arguments.runs)
            print(f"{name:24} {checks:8.3f} {coverage:9.2f}")


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("piglit", type=Path, help="a folder with generated_tests/")
    parser.add_argument(
        "--sample", type=positive, default=1000, help="(default: %(default)s)"
    )
    parser.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    compare(parser.parse_args())
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
