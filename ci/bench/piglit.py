#!/usr/bin/env python3
"""Measures snout on piglit's tests.

`time` compares snout's CPU time with that of piglit's shader_runner on
llvmpipe, on an even sample. Each uses one thread, and only tests that both
pass are counted. `threads` compares snout's wall time on one thread and on
two. `memory` gives snout's peak.

The exit status is 1 if a figure misses the target given by --min-ratio or
--max-megabytes, and 2 if nothing could be measured.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from measuring import (
    MEGABYTE,
    BenchError,
    Run,
    argument_parser,
    even_sample,
    exit_status,
    positive,
    program,
    progress,
    run_snout,
    typical_seconds,
)
from shader_runner import run_shader_runner


def read_list(piglit: Path, list_file: Path) -> list[Path]:
    """Returns the tests that a list names, sorted.

    Each line is a path relative to `piglit`, and a folder stands for all the
    `.shader_test` files below it. Blank lines and `#` lines are ignored.
    """
    tests: set[Path] = set()
    lines = list_file.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(map(str.strip, lines), start=1):
        if not line or line.startswith("#"):
            continue
        path = piglit / line
        if path.is_dir():
            tests.update(path.rglob("*.shader_test"))
        elif path.is_file():
            tests.add(path)
        else:
            raise BenchError(f"{list_file}:{number}: {path} does not exist")
    if not tests:
        raise BenchError(f"{list_file} names no tests")
    return sorted(tests)


def is_generated(piglit: Path, test: Path) -> bool:
    """Tells piglit's generated tests from its individually written ones."""
    return test.is_relative_to(piglit / "generated_tests")


def summarize(run: Run) -> str:
    counts = Counter(run.statuses.values()).most_common()
    return ", ".join(f"{count} {status}" for status, count in counts)


def run_both(
    snout: Path, shader_runner: Path, tests: Sequence[Path]
) -> tuple[Run, Run]:
    """Returns runs of snout and shader_runner in which both passed every test.

    A process's time cannot be split among its tests, so after dropping any
    test, both are measured again.
    """
    while tests:
        ours = run_snout(snout, tests, ["-j", "1"])
        progress(f"snout: {summarize(ours)}")
        kept = [test for test in tests if ours.passed(test)]
        if len(kept) == len(tests):
            theirs = run_shader_runner(shader_runner, tests)
            progress(f"shader_runner: {summarize(theirs)}")
            kept = [test for test in tests if theirs.passed(test)]
            if len(kept) == len(tests):
                return ours, theirs
        tests = kept
    raise BenchError("no test of the sample passes in both programs")


def compare_time(arguments: argparse.Namespace, tests: Sequence[Path]) -> bool:
    """Prints both programs' CPU time, and returns whether the target is met."""
    generated = not arguments.written
    kind = "generated" if generated else "individually written"
    pool = [test for test in tests if is_generated(arguments.piglit, test) == generated]
    if not pool:
        raise BenchError(f"there are no {kind} tests")
    sample = even_sample(pool, arguments.sample)
    ours, theirs = run_both(arguments.snout, arguments.shader_runner, sample)

    if arguments.save_list:
        names = (test.relative_to(arguments.piglit) for test in ours.statuses)
        arguments.save_list.write_text("".join(f"{n}\n" for n in names), "utf-8")

    count = len(ours.statuses)
    ours.cpu_seconds, plain = typical_seconds(arguments.snout, list(ours.statuses))
    print(f"Sampled {len(sample)} of {len(pool)} {kind} tests; both pass {count}.")
    print(f"{'':13} {'CPU time':>11} {'per test':>12} {'peak memory':>12}")
    for name, run in (("shader_runner", theirs), ("snout", ours)):
        print(
            f"{name:13} {run.cpu_seconds:9.3f} s"
            f" {1000 * run.cpu_seconds / count:9.3f} ms"
            f" {run.peak_bytes / MEGABYTE:9.0f} MB"
        )
    ratio = theirs.cpu_seconds / ours.cpu_seconds
    print(f"shader_runner takes {ratio:.1f} times snout's CPU time.")
    print(
        f"With no results file: {plain:.3f} s, {theirs.cpu_seconds / plain:.1f} times."
    )
    return arguments.min_ratio is None or ratio >= arguments.min_ratio


def compare_threads(arguments: argparse.Namespace, tests: Sequence[Path]) -> bool:
    """Prints what a second thread gains, and returns whether the target is met."""
    # Taking turns spreads any drift of the machine over both.
    rounds = [
        [run_snout(arguments.snout, tests, ["-j", jobs]) for jobs in ("1", "2")]
        for _ in range(arguments.runs)
    ]
    one, two = (min(runs, key=lambda run: run.wall_seconds) for runs in zip(*rounds))
    print(f"Ran {len(two.statuses)} tests: {summarize(two)}.")
    for name, run in (("One thread", one), ("Two threads", two)):
        print(f"{name}: {run.wall_seconds:.2f} s, CPU time {run.cpu_seconds:.2f} s.")
    ratio = one.wall_seconds / two.wall_seconds
    print(f"Two threads are {ratio:.2f} times as fast.")
    return arguments.min_ratio is None or ratio >= arguments.min_ratio


def measure_memory(arguments: argparse.Namespace, tests: Sequence[Path]) -> bool:
    """Prints snout's peak memory, and returns whether the target is met."""
    flags = [] if arguments.jobs is None else ["-j", str(arguments.jobs)]
    run = run_snout(arguments.snout, tests, flags)
    megabytes = run.peak_bytes / MEGABYTE
    print(f"Ran {len(run.statuses)} tests: {summarize(run)}.")
    print(f"Peak memory {megabytes:.0f} MB, CPU time {run.cpu_seconds:.2f} s.")
    return arguments.max_megabytes is None or megabytes <= arguments.max_megabytes


def parse_arguments() -> argparse.Namespace:
    common = argument_parser(None)
    common.add_argument("piglit", type=Path, help="an unpacked piglit folder")
    common.add_argument(
        "list", type=Path, nargs="?", help="tests or folders in it (default: all)"
    )

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(dest="mode", required=True)

    time = modes.add_parser(
        "time", parents=[common], add_help=False, help="compare CPU time"
    )
    time.set_defaults(measure=compare_time)
    time.add_argument(
        "--shader-runner", type=program, required=True, help="path of piglit's runner"
    )
    time.add_argument(
        "--sample", type=positive, default=1000, help="tests (default: %(default)s)"
    )
    time.add_argument(
        "--written",
        action="store_true",
        help="sample the individually written tests, not the generated ones",
    )
    time.add_argument("--min-ratio", type=float, help="fail below this ratio")
    time.add_argument(
        "--save-list", type=Path, help="list the tests that both pass, for a next run"
    )

    threads = modes.add_parser(
        "threads", parents=[common], add_help=False, help="compare wall time"
    )
    threads.set_defaults(measure=compare_threads)
    threads.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    threads.add_argument("--min-ratio", type=float, help="fail below this ratio")

    memory = modes.add_parser(
        "memory", parents=[common], add_help=False, help="measure peak memory"
    )
    memory.set_defaults(measure=measure_memory)
    memory.add_argument("-j", "--jobs", type=positive, help="passed on to snout")
    memory.add_argument("--max-megabytes", type=float, help="fail above this peak")
    return parser.parse_args()


def main() -> bool:
    arguments = parse_arguments()
    if arguments.list:
        tests = read_list(arguments.piglit, arguments.list)
    elif arguments.mode == "time":
        tests = sorted(arguments.piglit.rglob("*.shader_test"))
    else:
        # snout finds the compiler tests too, which shader_runner cannot run.
        tests = [arguments.piglit]
    return bool(arguments.measure(arguments, tests))


if __name__ == "__main__":
    sys.exit(exit_status(main))
