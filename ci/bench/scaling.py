#!/usr/bin/env python3
"""Measures how snout's CPU time and memory grow when its input grows tenfold.

Each shape is a test that grows in one way. It is run at two sizes, on one
thread, with its outputs recorded. The smaller is run ten times in one process,
so that starting the process weighs the same on both. The exit status is 1 if
any grows more than --max-ratio times, and 2 if nothing could be measured.
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from piglit_suite import MEGABYTE, SuiteError, positive, program, run_snout
from scaling_shapes import SHAPES

GROWTH = 10

# Sorting and the processor's caches make linear work grow somewhat more than
# its input. Quadratic work grows a hundredfold.
MAX_RATIO = 15

CPU_LIMIT_SECONDS = 20
FLAGS = ("-j", "1", "--outputs")


def count_instructions(snout: Path, tests: Sequence[Path]) -> int:
    with tempfile.NamedTemporaryFile("r") as counts:
        tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        run_snout(
            snout, tests, FLAGS, wrapper=[*tool, f"--cachegrind-out-file={counts.name}"]
        )
        return int(counts.read().rpartition("summary:")[2])


def measure(
    arguments: argparse.Namespace, name: str, size: int, copies: int
) -> tuple[float, float]:
    """Returns the least cost of one copy of a shape, and the peak megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        tests = []
        for index, text in enumerate(SHAPES[name].files(size) * copies):
            tests.append(folder / f"{name}-{size}-{index}.shader_test")
            tests[-1].write_text(text, encoding="utf-8")
        runs = [
            run_snout(arguments.snout, tests, FLAGS, CPU_LIMIT_SECONDS)
            for _ in range(arguments.runs)
        ]
        if not all(runs[0].passed(test) for test in tests):
            raise SuiteError(f"the test of size {size} does not pass")
        if arguments.instructions:
            cost = count_instructions(arguments.snout, tests) / 1e6
        else:
            cost = 1000 * min(run.cpu_seconds for run in runs)
    return cost / copies, min(run.peak_bytes for run in runs) / MEGABYTE


def report(arguments: argparse.Namespace, name: str) -> bool:
    """Prints one shape's row, and returns whether it grows slowly enough."""
    size = SHAPES[name].size * arguments.scale
    print(f"{name:22} {size:7}", end="", flush=True)
    try:
        smaller = measure(arguments, name, size, GROWTH)
        larger = measure(arguments, name, GROWTH * size, 1)
    except SuiteError as error:
        print("", str(error).splitlines()[0])
        return False
    is_met = True
    for small, large in zip(smaller, larger):
        print(f" {small:8.1f} {large:8.1f} {large / small:6.1f}", end="")
        is_met &= large <= arguments.max_ratio * small
    print("" if is_met else "  too much")
    return is_met


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shapes", nargs="*", help=f"some of: {', '.join(SHAPES)}")
    parser.add_argument(
        "--snout", type=program, required=True, help="path of a release build"
    )
    parser.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    parser.add_argument(
        "--max-ratio", type=float, default=MAX_RATIO, help="(default: %(default)s)"
    )
    parser.add_argument(
        "--instructions",
        action="store_true",
        help="count instructions with valgrind, which is slow but free of noise",
    )
    parser.add_argument("--scale", type=positive, default=1, help="multiplies sizes")
    parser.add_argument("--keep", type=Path, help="leave the tests in this folder")
    arguments = parser.parse_args()
    for name in arguments.shapes:
        if name not in SHAPES:
            parser.error(f"there is no shape {name}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    cost = "instructions, millions" if arguments.instructions else "CPU time, ms"
    print(f"{'':30} {cost:^24} {'peak memory, MB':^24}")
    print(f"{'shape':22} {'size':>7}" + f" {'1x':>8} {'10x':>8} {'ratio':>6}" * 2)
    try:
        names = arguments.shapes or SHAPES
        results = [report(arguments, name) for name in names]
    except (SuiteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
