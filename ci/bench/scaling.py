#!/usr/bin/env python3
"""Measures how snout's CPU time and memory grow when its input grows tenfold.

Each shape is a test that grows in one way. It is run at two sizes, on one
thread, with its outputs recorded. The smaller is run ten times in one process,
so that starting the process weighs the same on both. The exit status is 1 if
any grows more than --max-ratio times, and 2 if nothing could be measured.

The shapes of SPIR-V need glslangValidator and spirv-dis.
"""

import argparse
import fnmatch
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measuring import (
    MEGABYTE,
    BenchError,
    argument_parser,
    exit_status,
    positive,
    run_snout,
)
from scaling_shapes import SHAPES, Files

GROWTH = 10

# Sorting and the processor's caches make linear work grow somewhat more than
# its input. Quadratic work grows a hundredfold.
MAX_RATIO = 15

CPU_LIMIT_SECONDS = 20
FLAGS = ("-j", "1", "--outputs")


def count_instructions(
    snout: Path, folders: Sequence[Path], flags: Sequence[str]
) -> int:
    with tempfile.NamedTemporaryFile("r") as counts:
        tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        tool += [f"--cachegrind-out-file={counts.name}"]
        run_snout(snout, folders, flags, wrapper=tool)
        return int(counts.read().rpartition("summary:")[2])


def write(files: Files, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        data = contents.encode() if isinstance(contents, str) else contents
        (folder / name).write_bytes(data)


def measure(
    arguments: argparse.Namespace, name: str, size: int, copies: int
) -> tuple[float, float]:
    """Returns the least cost of one copy of a shape, and the peak megabytes."""
    shape = SHAPES[name]
    files, flags = shape.files(size), [*FLAGS, *shape.flags]
    with tempfile.TemporaryDirectory() as scratch:
        parent: Path = arguments.keep or Path(scratch)
        folders = [parent / f"{name}-{size}-{index}" for index in range(copies)]
        for folder in folders:
            write(files, folder)
            # snout would read equal modules only once.
            for module in folder.glob("*.wgsl"):
                module.write_bytes(module.read_bytes() + f"// {folder.name}".encode())
        runs = [
            run_snout(arguments.snout, folders, flags, CPU_LIMIT_SECONDS)
            for _ in range(arguments.runs)
        ]
        if others := set(runs[0].statuses_by_name.values()) - {shape.status}:
            raise BenchError(f"a test of size {size} gives {', '.join(sorted(others))}")
        if arguments.instructions:
            cost = count_instructions(arguments.snout, folders, flags) / 1e6
        else:
            cost = 1000 * min(run.cpu_seconds for run in runs)
    return cost / copies, min(run.peak_bytes for run in runs) / MEGABYTE


def report(arguments: argparse.Namespace, name: str) -> bool:
    """Prints one shape's row, and returns whether it grows slowly enough."""
    size = SHAPES[name].size * arguments.scale
    print(f"{name:26} {size:7}", end="", flush=True)
    try:
        smaller = measure(arguments, name, size, GROWTH)
        larger = measure(arguments, name, GROWTH * size, 1)
    except BenchError as error:
        print("", str(error).splitlines()[0])
        return False
    is_met = True
    for small, large in zip(smaller, larger):
        print(f" {small:8.1f} {large:8.1f} {large / small:6.1f}", end="")
        is_met &= large <= arguments.max_ratio * small
    print("" if is_met else "  too much")
    return is_met


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "shapes",
        nargs="*",
        help=f"names, or patterns such as 'wgsl-*', of: {', '.join(SHAPES)}",
    )
    parser.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    parser.add_argument(
        "--max-ratio", type=float, default=MAX_RATIO, help="(default: %(default)s)"
    )
    parser.add_argument(
        "--instructions",
        action="store_true",
        help="count instructions with valgrind, which is slow but free of noise",
    )
    parser.add_argument("--scale", type=positive, default=1, help="multiplies sizes")
    parser.add_argument("--keep", type=Path, help="leave the tests in this folder")
    arguments = parser.parse_args()
    for pattern in arguments.shapes:
        if not fnmatch.filter(SHAPES, pattern):
            parser.error(f"no shape matches {pattern}")
    return arguments


def main() -> bool:
    arguments = parse_arguments()
    cost = "instructions, millions" if arguments.instructions else "CPU time, ms"
    print(f"{'':34} {cost:^24} {'peak memory, MB':^24}")
    print(f"{'shape':26} {'size':>7}" + f" {'1x':>8} {'10x':>8} {'ratio':>6}" * 2)
    patterns = arguments.shapes or ["*"]
    names = [name for it in patterns for name in fnmatch.filter(SHAPES, it)]
    results = [report(arguments, name) for name in names]
    return all(results)


if __name__ == "__main__":
    sys.exit(exit_status(main))
