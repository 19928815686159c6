"""Measured runs of piglit's shader_runner on llvmpipe."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from measuring import Run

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
