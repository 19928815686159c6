"""What the benchmarks share: measured runs, common flags and exit statuses."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import TypeVar

MEGABYTE = 1_000_000
SHORT_RUNS = 9
RELEASE_BUILD = Path(__file__).parents[2] / "target/release/snout"

Item = TypeVar("Item")


class BenchError(Exception):
    """Nothing could be measured. The message is for the user."""


@dataclass
class Run:
    """Each test's status, and what the processes that ran the tests used."""

    statuses: dict[Path, str] = field(default_factory=dict)
    # For files that hold several tests.
    statuses_by_name: dict[str, str] = field(default_factory=dict)
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    peak_bytes: int = 0

    def passed(self, test: Path) -> bool:
        return self.statuses.get(test) == "pass"

    def execute(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str] | None = None,
        cpu_limit_seconds: int | None = None,
    ) -> tuple[int, str]:
        """Runs a command at this run's expense, and returns its status and output."""
        if cpu_limit_seconds is not None:
            command = ["prlimit", f"--cpu={cpu_limit_seconds}", "--core=0", *command]
        start = time.perf_counter()
        # Linux counts the memory that a child had before `exec` towards its peak,
        # so the parent has to be a small program: GNU time, and not this script.
        with (
            tempfile.NamedTemporaryFile("r") as peak,
            subprocess.Popen(
                ["time", "--quiet", "--format=%M", "--output", peak.name, *command],
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
            ) as process,
        ):
            assert process.stdout is not None
            output = process.stdout.read()
            # Popen.wait would throw away the usage of this one child.
            _, status, usage = os.wait4(process.pid, 0)
            self.wall_seconds += time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            self.peak_bytes = max(self.peak_bytes, int(peak.read()) * 1024)
        self.cpu_seconds += usage.ru_utime + usage.ru_stime
        return process.returncode, output


def run_checked(command: Sequence[str | Path]) -> Run:
    """Runs a command that must succeed."""
    run = Run()
    status, output = run.execute(command)
    if status != 0:
        raise BenchError(f"{command[0]} ended with status {status}:\n{output}")
    return run


def pipe(command: Sequence[str | Path], given: bytes = b"") -> bytes:
    """Returns what a command that must succeed makes of its input."""
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    if done.returncode != 0:
        said = (done.stderr or done.stdout).decode(errors="replace")
        raise BenchError(f"{command[0]} failed: {said}")
    return done.stdout


def even_sample(tests: Sequence[Item], size: int) -> list[Item]:
    """Picks `size` evenly spaced tests, so that each folder has its share."""
    size = min(size, len(tests))
    return [tests[index * len(tests) // size] for index in range(size)]


def run_snout(
    snout: Path,
    tests: Sequence[Path],
    flags: Sequence[str],
    cpu_limit_seconds: int | None = None,
    wrapper: Sequence[str] = (),
) -> Run:
    """Runs the tests in one `snout run`, under one profile."""
    run = Run()
    with tempfile.TemporaryDirectory() as scratch:
        list_file = Path(scratch, "tests.txt")
        results = Path(scratch, "results.jsonl")
        list_file.write_text("".join(f"{test}\n" for test in tests), encoding="utf-8")
        files = [f"--from-list={list_file}", f"--results={results}"]
        status, output = run.execute(
            [*wrapper, snout, "run", *files, *flags],
            cpu_limit_seconds=cpu_limit_seconds,
        )
        # Status 1 only says that some test failed, which the results show.
        if status not in (0, 1) or not results.exists():
            raise BenchError(f"{snout} ended with status {status}:\n{output}")
        with results.open(encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                run.statuses[Path(record["path"])] = record["status"]
                run.statuses_by_name[record["name"]] = record["status"]
    return run


def typical_seconds(snout: Path, tests: Sequence[Path]) -> tuple[float, float]:
    """Returns the median CPU time of `snout run -j 1`, with results and without.

    One run is too short to even out the machine's changes of speed. Only a run
    with results hashes its tests.
    """
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listed:
        print(*tests, sep="\n", file=listed, flush=True)
        rounds = []
        for _ in range(SHORT_RUNS):
            plain = run_checked([snout, "run", "-j", "1", "--from-list", listed.name])
            rounds.append((run_snout(snout, tests, ["-j", "1"]), plain))
    with_results, without = (
        median(run.cpu_seconds for run in runs) for runs in zip(*rounds)
    )
    return with_results, without


def exit_status(meets_target: Callable[[], bool]) -> int:
    """Measures, and returns 1 if a target is missed and 2 if nothing was measured."""
    try:
        if meets_target():
            return 0
    except (BenchError, OSError, UnicodeDecodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("error: the target was missed", file=sys.stderr)
    return 1


def progress(message: str) -> None:
    """Reports progress apart from the results, which go to standard output."""
    print(message, file=sys.stderr, flush=True)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """Returns a parser that takes `--snout`."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--snout",
        type=program,
        default=RELEASE_BUILD,
        help="the program to measure (default: the release build)",
    )
    return parser


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def program(text: str) -> Path:
    # Absolute, because Path drops the "./" that keeps a name from a PATH search.
    return Path(text).absolute()
