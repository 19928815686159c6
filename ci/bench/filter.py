#!/usr/bin/env python3
"""Measures how long `snout test` takes to answer for one test of a large corpus.

The test is picked by a part of its name, by its path and with --exact, from a
corpus of its own and from a large one in which every test has an expectation.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measuring import Run, argument_parser, exit_status, positive, run_checked
from scaling_shapes import numbered_test

TESTS_IN_A_FOLDER = 100
NAME = "folder-0/the-one"


def snout(arguments: argparse.Namespace, project: Path, *words: str | Path) -> Run:
    folders = [f"--{name}={project / name}" for name in ("corpus", "expectations")]
    return run_checked([arguments.snout, *words, *folders])


def make_project(arguments: argparse.Namespace, project: Path, count: int) -> None:
    others = (f"folder-{i // TESTS_IN_A_FOLDER}/test-{i}" for i in range(1, count))
    for number, name in enumerate([NAME, *others]):
        path = project / "corpus" / f"{name}.shader_test"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(numbered_test(number), encoding="utf-8")
    snout(arguments, project, "bless")


def report(arguments: argparse.Namespace, project: Path, count: int) -> None:
    """Prints the least wall time of each way to pick the test."""
    make_project(arguments, project, count)
    path = project / "corpus" / f"{NAME}.shader_test"
    print(f"{count:6}", end="")
    for words in (["the-one"], [str(path)], ["--exact", NAME]):
        runs = [snout(arguments, project, "test", *words) for _ in range(20)]
        print(f" {1000 * min(run.wall_seconds for run in runs):7.1f} ms", end="")
    print()


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--tests", type=positive, default=30_000, help="(default: %(default)s)"
    )
    arguments = parser.parse_args()
    print(f"{'tests':>6} {'part':>10} {'path':>10} {'--exact':>10}")
    for count in (1, arguments.tests):
        with tempfile.TemporaryDirectory() as project:
            report(arguments, Path(project), count)
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
