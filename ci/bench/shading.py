#!/usr/bin/env python3
"""Compares snout with shader_runner on llvmpipe, on heavy shaders.

Each test runs in a process of its own, on one thread, so compiling is included.
Both programs must pass its probes. What each takes for an empty test is taken
off, since loading Mesa is no part of shading. The exit status is 1 if snout
takes more of llvmpipe's CPU time than a test's target allows, and 2 if nothing
could be measured.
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
    program,
    run_snout,
)
from shader_runner import run_shader_runner

HEAVY = Path(__file__).parent.with_name("heavy")
MATMUL = Path(__file__).with_name("tiled-matmul.shader_test")
TESTS = [*sorted(HEAVY.glob("*.shader_test")), MATMUL]
EMPTY_TEST = "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n[test]\n"


def target(test: Path) -> float:
    """Returns how many times llvmpipe's CPU time snout may take."""
    text = test.read_text(encoding="utf-8")
    if "[compute shader]" in text:
        return 1.0
    return 1.5 if "sampler" in text else 1.2


def measure(arguments: argparse.Namespace, test: Path) -> tuple[float, float]:
    """Returns the least CPU time of snout and of shader_runner, who take turns."""
    ours, theirs = [], []
    for _ in range(arguments.runs):
        ours.append(run_snout(arguments.snout, [test], ["-j", "1"]))
        theirs.append(run_shader_runner(arguments.shader_runner, [test]))
    for name, runs in (("snout", ours), ("shader_runner", theirs)):
        if not all(run.passed(test) for run in runs):
            raise BenchError(f"{name} does not pass {test}")
    return min(run.cpu_seconds for run in ours), min(run.cpu_seconds for run in theirs)


def compare(arguments: argparse.Namespace) -> bool:
    """Prints a row for each test, and returns whether all meet the target."""
    with tempfile.TemporaryDirectory() as scratch:
        empty = Path(scratch, "empty.shader_test")
        empty.write_text(EMPTY_TEST, encoding="utf-8")
        our_start, their_start = measure(arguments, empty)
    print(f"{'CPU time':12} {'snout':>9} {'llvmpipe':>9} {'ratio':>6}")
    print(f"{'(starting)':12} {our_start:7.3f} s {their_start:7.3f} s")
    is_met = True
    for test in arguments.tests or TESTS:
        ours, theirs = measure(arguments, test)
        ours, theirs = ours - our_start, theirs - their_start
        print(f"{test.stem:12} {ours:7.3f} s {theirs:7.3f} s {ours / theirs:6.2f}")
        is_met &= ours <= target(test) * theirs
    return is_met


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "tests", type=Path, nargs="*", help="(default: ci/heavy, and a matrix product)"
    )
    parser.add_argument(
        "--shader-runner", type=program, required=True, help="path of piglit's runner"
    )
    parser.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    return compare(parser.parse_args())


if __name__ == "__main__":
    sys.exit(exit_status(main))
