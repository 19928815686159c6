#!/usr/bin/env python3
"""Measures how long `snout test` takes to answer for one test of a large corpus.

The test is picked by a part of its name, by its path and with --exact, from a
corpus of its own and from a large one in which every test has an expectation.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from piglit_suite import Run, SuiteError, positive, program
from scaling_shapes import SHAPES

TESTS_IN_A_FOLDER = 100
NAME = "folder-0/the-one"


def snout(arguments: argparse.Namespace, project: Path, *words: str | Path) -> Run:
    run = Run()
    folders = [f"--{name}={project / name}" for name in ("corpus", "expectations")]
    status, output = run.execute([arguments.snout, *words, *folders])
    if status != 0:
        raise SuiteError(f"snout ended with status {status}:\n{output}")
    return run


def make_project(arguments: argparse.Namespace, project: Path, count: int) -> None:
    others = (f"folder-{i // TESTS_IN_A_FOLDER}/test-{i}" for i in range(1, count))
    for name, text in zip([NAME, *others], SHAPES["files"].files(count)):
        path = project / "corpus" / f"{name}.shader_test"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--snout", type=program, required=True, help="path of a release build"
    )
    parser.add_argument(
        "--tests", type=positive, default=30_000, help="(default: %(default)s)"
    )
    arguments = parser.parse_args()
    print(f"{'tests':>6} {'part':>10} {'path':>10} {'--exact':>10}")
    try:
        for count in (1, arguments.tests):
            with tempfile.TemporaryDirectory() as project:
                report(arguments, Path(project), count)
    except (SuiteError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
