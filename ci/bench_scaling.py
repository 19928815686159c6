#!/usr/bin/env python3
"""Measures how snout's CPU time and memory grow when its input grows tenfold.

Each shape is a test that grows in one way. It is run at two sizes, on one
thread, with its outputs recorded. The time of a trivial test is taken off both,
so that starting the process hides nothing. The exit status is 1 if any grows
more than --max-ratio times, and 2 if nothing could be measured.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from piglit_suite import MEGABYTE, Run, SuiteError, positive, program, run_snout
from scaling_shapes import SHAPES

GROWTH = 10

# Sorting and the processor's caches make linear work grow somewhat more than
# its input. Quadratic work grows a hundredfold.
MAX_RATIO = 15

CPU_LIMIT_SECONDS = 20

# Every ratio depends on the time of starting, so that gets more runs.
START_RUNS = 20


def measure(arguments: argparse.Namespace, name: str, size: int, count: int) -> Run:
    """Returns the quickest of `count` runs of one shape at one size."""
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        tests = []
        for index, text in enumerate(SHAPES[name].files(size)):
            tests.append(folder / f"{name}-{size}-{index}.shader_test")
            tests[-1].write_text(text, encoding="utf-8")
        runs = [
            run_snout(
                arguments.snout, tests, ["-j", "1", "--outputs"], CPU_LIMIT_SECONDS
            )
            for _ in range(count)
        ]
    if not all(runs[0].passed(test) for test in tests):
        raise SuiteError(f"the test of size {size} does not pass")
    return min(runs, key=lambda run: run.cpu_seconds)


def report(arguments: argparse.Namespace, name: str, start_seconds: float) -> bool:
    """Prints one shape's row, and returns whether it grows slowly enough."""
    size = SHAPES[name].size * arguments.scale
    print(f"{name:22} {size:7}", end=" ", flush=True)
    try:
        small = measure(arguments, name, size, arguments.runs)
        large = measure(arguments, name, GROWTH * size, arguments.runs)
    except SuiteError as error:
        print(str(error).splitlines()[0])
        return False
    time = (large.cpu_seconds - start_seconds) / (small.cpu_seconds - start_seconds)
    memory = large.peak_bytes / small.peak_bytes
    is_met: bool = max(time, memory) <= arguments.max_ratio
    print(
        f"{1000 * small.cpu_seconds:8.1f} {1000 * large.cpu_seconds:8.1f} {time:6.1f}"
        f" {small.peak_bytes / MEGABYTE:6.0f} {large.peak_bytes / MEGABYTE:6.0f}"
        f" {memory:6.1f}{'' if is_met else '  too much'}"
    )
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
    parser.add_argument("--scale", type=positive, default=1, help="multiplies sizes")
    parser.add_argument("--keep", type=Path, help="leave the tests in this folder")
    arguments = parser.parse_args()
    for name in arguments.shapes:
        if name not in SHAPES:
            parser.error(f"there is no shape {name}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    print(f"{'':30} {'CPU time, ms':^24} {'peak memory, MB':^20}")
    print(
        f"{'shape':22} {'size':>7} {'1x':>8} {'10x':>8} {'ratio':>6}"
        f" {'1x':>6} {'10x':>6} {'ratio':>6}"
    )
    try:
        start_seconds = measure(arguments, "files", 1, START_RUNS).cpu_seconds
        names = arguments.shapes or SHAPES
        results = [report(arguments, name, start_seconds) for name in names]
    except (SuiteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
