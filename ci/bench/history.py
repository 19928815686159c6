#!/usr/bin/env python3
"""Measures how `snout history` grows with the tests, the commits and what each of those changes.

The time of a commit is what a long range takes beyond a range of one, which has to read all tests
too. It is the CPU time of snout and its git processes.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from compare import STATISTICS
from measuring import argument_parser, exit_status, pipe, run_checked

COMMITS = 200
# The tests, and how many of them each commit changes.
SHAPES = [(3_000, 10), (30_000, 1), (30_000, 10), (30_000, 100)]


def expectation(rng: random.Random) -> str:
    head = (
        "version: 2\nprofiles:\n  default:\n    status: pass\n    shaders:\n      fs:\n"
    )
    stats = (f"          {name}: {rng.randint(10, 900)}\n" for name in STATISTICS)
    return head + "        stats:\n" + "".join(stats)


def commits(tests: int, changed: int) -> Iterator[str]:
    """The input of `git fast-import`: one commit that adds all tests, and those that follow."""
    rng = random.Random(1)
    for index in range(COMMITS + 2):
        yield "commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\n"
        for number in rng.sample(range(tests), changed if index else tests):
            text = expectation(rng)
            path = f"expectations/app{number % 100}/{number}.yaml"
            yield f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"


def seconds(snout: Path, folder: str, length: int) -> float:
    expectations = Path(folder, "expectations")
    range_ = f"main~{length}..main"
    run = run_checked([snout, "history", range_, "--expectations", expectations])
    return run.cpu_seconds


def main() -> bool:
    snout = argument_parser(__doc__).parse_args().snout

    print(f"{'tests':>7} {'changed':>8} {'first, s':>9} {'each further, ms':>17}")
    for tests, changed in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            git = ["git", "-C", folder]
            pipe([*git, "init", "--quiet"])
            stream = "".join(commits(tests, changed)).encode()
            pipe([*git, "fast-import", "--quiet"], stream)
            first = seconds(snout, folder, 1)
            further = (seconds(snout, folder, COMMITS + 1) - first) / COMMITS
            print(f"{tests:7} {changed:8} {first:9.2f} {1000 * further:17.1f}")
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
