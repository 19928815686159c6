#!/usr/bin/env python3
"""Measures snout on piglit's tests.

`time` compares snout's CPU time with that of piglit's shader_runner on
llvmpipe, on an even sample of a list. Each uses one thread, and only tests
that both pass are counted. `memory` gives snout's peak over the whole list.

The exit status is 1 if a figure misses the target given by --min-ratio or
--max-megabytes, and 2 if nothing could be measured.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from piglit_suite import (
    Run,
    SuiteError,
    even_sample,
    is_generated,
    progress,
    read_list,
    run_snout,
)

# One thread, and no shader cache: with one, a second run would compile nothing.
LLVMPIPE_ENVIRONMENT = {
    "PIGLIT_PLATFORM": "surfaceless_egl",
    "LIBGL_ALWAYS_SOFTWARE": "true",
    "GALLIUM_DRIVER": "llvmpipe",
    "LP_NUM_THREADS": "0",
    "MESA_SHADER_CACHE_DISABLE": "true",
}
SHADER_RUNNER_FLAGS = ("-auto", "-fbo", "-report-subtests")
REPORT_PREFIX = "PIGLIT: "

# Some of piglit's stress tests keep llvmpipe busy for good, so a process gets
# this much CPU time, and a share more for each file.
CPU_LIMIT_SECONDS = 60
CPU_LIMIT_SECONDS_PER_TEST = 2

MEGABYTE = 1_000_000


def parse_reports(output: str) -> tuple[dict[str, str], str]:
    """Returns shader_runner's statuses by file stem, and the one it ended with."""
    subtests: dict[str, str] = {}
    ending = "crash"
    for line in output.splitlines():
        if line.startswith(REPORT_PREFIX):
            report = json.loads(line.removeprefix(REPORT_PREFIX))
            subtests.update(report.get("subtest", {}))
            ending = report.get("result", ending)
    return subtests, ending


def run_folder(shader_runner: Path, tests: Sequence[Path], run: Run) -> None:
    """Runs tests of one folder in one process, and in another if that one dies."""
    while tests:
        _, output = run.execute(
            [shader_runner, *tests, *SHADER_RUNNER_FLAGS],
            LLVMPIPE_ENVIRONMENT,
            CPU_LIMIT_SECONDS + CPU_LIMIT_SECONDS_PER_TEST * len(tests),
        )
        subtests, ending = parse_reports(output)
        run.statuses.update({t: subtests[t.stem] for t in tests if t.stem in subtests})
        unreported = [test for test in tests if test.stem not in subtests]
        # The process ended in the first file without a report. That is also how
        # it reports a lone file, or a last one that needed a new context.
        if unreported:
            run.statuses[unreported[0]] = ending
        tests = unreported[1:]


def run_shader_runner(shader_runner: Path, tests: Sequence[Path]) -> Run:
    """Runs the tests in shader_runner's fastest mode: a process for each folder."""
    folders: defaultdict[Path, list[Path]] = defaultdict(list)
    for test in tests:
        folders[test.parent].append(test)
    run = Run()
    for folder_tests in folders.values():
        run_folder(shader_runner, folder_tests, run)
    return run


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
        theirs = run_shader_runner(shader_runner, tests)
        progress(f"shader_runner: {summarize(theirs)}")
        kept = [test for test in tests if ours.passed(test) and theirs.passed(test)]
        if len(kept) == len(tests):
            return ours, theirs
        progress(f"keeping the {len(kept)} tests that both pass")
        tests = kept
    raise SuiteError("no test of the sample passes in both programs")


def compare_time(arguments: argparse.Namespace, tests: Sequence[Path]) -> bool:
    """Prints both programs' CPU time, and returns whether the target is met."""
    generated = not arguments.written
    kind = "generated" if generated else "individually written"
    pool = [test for test in tests if is_generated(arguments.piglit, test) == generated]
    if not pool:
        raise SuiteError(f"{arguments.list} names no {kind} tests")
    sample = even_sample(pool, arguments.sample)
    ours, theirs = run_both(arguments.snout, arguments.shader_runner, sample)

    count = len(ours.statuses)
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
    return arguments.min_ratio is None or ratio >= arguments.min_ratio


def measure_memory(arguments: argparse.Namespace, tests: Sequence[Path]) -> bool:
    """Prints snout's peak memory, and returns whether the target is met."""
    flags = [] if arguments.jobs is None else ["-j", str(arguments.jobs)]
    run = run_snout(arguments.snout, tests, flags)
    megabytes = run.peak_bytes / MEGABYTE
    print(f"Ran {len(tests)} tests: {summarize(run)}.")
    print(f"Peak memory {megabytes:.0f} MB, CPU time {run.cpu_seconds:.2f} s.")
    return arguments.max_megabytes is None or megabytes <= arguments.max_megabytes


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def program(text: str) -> Path:
    # Absolute, because Path drops the "./" that keeps a name from a PATH search.
    return Path(text).absolute()


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("piglit", type=Path, help="an unpacked piglit folder")
    common.add_argument("list", type=Path, help="tests or folders in it, one a line")
    common.add_argument(
        "--snout", type=program, required=True, help="path of a release build"
    )

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(dest="mode", required=True)

    time = modes.add_parser("time", parents=[common], help="compare CPU time")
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

    memory = modes.add_parser("memory", parents=[common], help="measure peak memory")
    memory.set_defaults(measure=measure_memory)
    memory.add_argument("-j", "--jobs", type=positive, help="passed on to snout")
    memory.add_argument("--max-megabytes", type=float, help="fail above this peak")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        tests = read_list(arguments.piglit, arguments.list)
        if arguments.measure(arguments, tests):
            return 0
    except (SuiteError, OSError, UnicodeDecodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("error: the target was missed", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
