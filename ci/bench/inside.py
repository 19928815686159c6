#!/usr/bin/env python3
"""Measures what the default hazard checks and --coverage cost, in CPU time.

No flag turns the checks off, so their cost is taken against a build that lacks
them. The tests are piglit's generated ones and a tiled matrix multiply. The
exit status is 2 if nothing could be measured.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from piglit_suite import Run, SuiteError, even_sample, positive, program, run_snout

MATMUL = Path(__file__).with_name("tiled-matmul.shader_test")


def least_times(
    ways: list[tuple[Path, list[str]]], tests: list[Path], runs: int
) -> list[float]:
    """The least CPU time of each build with its flags. They take turns."""
    rounds = [
        [run_snout(snout, tests, ["-j", "1", *flags]) for snout, flags in ways]
        for _ in range(runs)
    ]
    by_way: list[tuple[Run, ...]] = list(zip(*rounds, strict=True))
    return [min(run.cpu_seconds for run in way) for way in by_way]


def compare(arguments: argparse.Namespace) -> None:
    generated = sorted((arguments.piglit / "generated_tests").rglob("*.shader_test"))
    sample = even_sample(generated, arguments.sample)
    # A test that one build skips would cost it nothing.
    first = run_snout(arguments.unchecked, sample, [])
    sample = [test for test in sample if first.passed(test)]
    if not sample:
        raise SuiteError(f"no generated test of {arguments.piglit} passes")
    print(f"{'CPU time':24} {'unchecked':>10} {'checked':>16} {'--coverage':>16}")
    with tempfile.TemporaryDirectory() as scratch:
        coverage = ["--coverage", str(Path(scratch, "lcov.info"))]
        ways = [
            (arguments.unchecked, []),
            (arguments.snout, []),
            (arguments.snout, coverage),
        ]
        rows = {f"{len(sample):,} generated tests": sample, MATMUL.stem: [MATMUL]}
        for name, tests in rows.items():
            unchecked, checked, covered = least_times(ways, tests, arguments.runs)
            print(
                f"{name:24} {unchecked:8.2f} s"
                f" {checked:7.2f} s {checked / unchecked:5.2f}x"
                f" {covered:7.2f} s {covered / checked:5.2f}x"
            )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("piglit", type=Path, help="a folder with generated_tests/")
    parser.add_argument(
        "--snout", type=program, required=True, help="path of a release build"
    )
    parser.add_argument(
        "--unchecked", type=program, required=True, help="of one with no checks"
    )
    parser.add_argument(
        "--sample", type=positive, default=4000, help="(default: %(default)s)"
    )
    parser.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    try:
        compare(parser.parse_args())
    except (SuiteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
