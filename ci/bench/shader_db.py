#!/usr/bin/env python3
"""Measures snout's optimiser on shader-db's captures, beside spirv-opt and Mesa.

`spirv-opt` sets the operations in our default SPIR-V beside what `spirv-opt -O`
makes of our unoptimized SPIR-V, and of the default SPIR-V itself. `mesa` sets
our arithmetic operations beside those in Mesa's NIR. `time` compares the CPU
time for compiling and linking.

The exit status is 1 if a figure misses its target, and 2 if nothing could be
measured.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measuring import (
    BenchError,
    argument_parser,
    even_sample,
    exit_status,
    pipe,
    positive,
    program,
    progress,
    run_snout,
    typical_seconds,
)
from operation_counts import Counts, arithmetic, count_ir, count_nir, count_spirv
from shader_runner import LLVMPIPE_ENVIRONMENT

MIN_PERCENT_FEWER = 10
MAX_PERCENT_LEFT = 1
MAX_PERCENT_BEHIND = 3
MIN_TIME_RATIO = 10
MESA_RUNS = 3

# What shader-db's own runner lets through.
MESA_LENIENCIES = dict.fromkeys(
    [
        "allow_glsl_extension_directive_midshader",
        "allow_glsl_builtin_variable_redeclaration",
        "allow_glsl_120_subset_in_110",
    ],
    "true",
)
NIR_HEADING = "NIR before handing off to driver:"

# The first word of OpLoopMerge: its length, and its opcode.
LOOP_MERGE = 4 << 16 | 246

# The SPIR-V modules of each program.
Programs = dict[Path, list[bytes]]
# The operations of each program, all its stages together.
Table = dict[Path, Counts]


def has_loop(words: bytes) -> bool:
    return LOOP_MERGE in memoryview(words).cast("I")


def count_modules(modules: Sequence[bytes], optimize: bool) -> Counts:
    counts = Counts()
    for words in modules:
        if optimize:
            words = pipe(["spirv-opt", "-O", "-", "-o", "-"], words)
        assembly = pipe(["spirv-dis", "--raw-id", "--no-header", "-"], words)
        counts += count_spirv(assembly.decode())
    return counts


def count_all(programs: Programs, optimize: bool = False) -> Table:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = pool.map(lambda it: count_modules(it, optimize), programs.values())
        return dict(zip(programs, counts, strict=True))


def compile_all(
    snout: Path, captures: Sequence[Path], profile: str, form: str = "spirv"
) -> Programs:
    """Returns the modules of each capture that compiles, as `spirv` or `ir`."""
    with tempfile.TemporaryDirectory() as scratch:
        # Dumps are named after the tests, so these get names of a known form.
        folder, dumps = Path(scratch, "captures"), Path(scratch, "dumps")
        folder.mkdir()
        for index, capture in enumerate(captures):
            (folder / f"{index}.shader_test").write_bytes(capture.read_bytes())
        run_snout(snout, [folder], ["--profile", profile, f"--dump-{form}", str(dumps)])
        programs: Programs = {}
        for dump in sorted(dumps.iterdir()):
            capture = captures[int(dump.name.partition(".")[0])]
            programs.setdefault(capture, []).append(dump.read_bytes())
    progress(f"snout compiles {len(programs)} of {len(captures)} under {profile}")
    return programs


@dataclass
class MesaRun:
    version: str
    # Both hold only the captures that linked.
    seconds: dict[Path, float]
    nir: dict[Path, str]


def run_mesa(prefix: Path | None, captures: Sequence[Path], debug: str) -> MesaRun:
    environment = {**os.environ, **LLVMPIPE_ENVIRONMENT, **MESA_LENIENCIES}
    environment["ST_DEBUG"] = debug
    if prefix is not None:
        vendors = prefix / "share/glvnd/egl_vendor.d"
        environment["LD_LIBRARY_PATH"] = str(prefix / "lib")
        environment["__EGL_VENDOR_LIBRARY_DIRS"] = str(vendors)
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("mesa_compile.py")],
        input="".join(f"{capture}\n" for capture in captures),
        env=environment,
        capture_output=True,
        errors="replace",
        check=False,
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    seconds = {Path(it["path"]): it["seconds"] for it in records if it["linked"]}
    if done.returncode != 0 or not seconds:
        raise BenchError(f"Mesa compiled nothing, or crashed:\n{done.stderr[-2000:]}")
    progress(f"Mesa compiles {len(seconds)} of {len(captures)}")
    pieces = (it.partition("\n") for it in f"\n{done.stderr}".split("\nFILE ")[1:])
    nir = {Path(path): text for path, _, text in pieces if Path(path) in seconds}
    return MesaRun(records[0]["gl"].rpartition(") ")[2], seconds, nir)


def print_details(ours: Table, table: Table) -> None:
    counts = sum(table.values(), Counts())
    print("   ", ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    gains = Counter({path: ours[path].total() - table[path].total() for path in table})
    for path, gain in (+gains).most_common(10):
        print(f"    {gain} fewer of {ours[path].total()}: {path}")


def print_totals(
    tables: Mapping[str, Table], unoptimized: Programs, details: bool
) -> list[int]:
    """Prints and returns each table's total, over the programs that all have.

    Unrolling adds operations, so programs without loops get a column of their own.
    """
    common = [path for path in unoptimized if all(path in t for t in tables.values())]
    if not common:
        raise BenchError("no capture compiles on every side")
    plain = [path for path in common if not any(map(has_loop, unoptimized[path]))]
    print(f"{'':30} {'all':>10} {'without loops':>14}")
    print(f"{'programs':30} {len(common):10,} {len(plain):14,}")
    ours = next(iter(tables.values()))
    totals = []
    for title, table in tables.items():
        whole, part = (sum(table[p].total() for p in it) for it in (common, plain))
        totals.append(whole)
        print(f"{title:30} {whole:10,} {part:14,}")
        if details:
            print_details(ours, {path: table[path] for path in common})
    return totals


def beside_spirv_opt(arguments: argparse.Namespace, captures: Sequence[Path]) -> bool:
    default = compile_all(arguments.snout, captures, "default")
    unoptimized = compile_all(arguments.snout, captures, "unoptimized")
    counts, again = count_all(default), count_all(default, optimize=True)
    tables = {
        "default": counts,
        "spirv-opt -O of unoptimized": count_all(unoptimized, optimize=True),
        "spirv-opt -O of default": again,
    }
    ours, theirs, _ = print_totals(tables, unoptimized, arguments.details)
    # What spirv-opt adds to one program must not hide what it finds in another.
    removed = sum(max(counts[it].total() - again[it].total(), 0) for it in counts)
    fewer, left = 100 * (theirs - ours) / theirs, 100 * removed / ours
    print(f"snout has {fewer:.1f}% fewer operations, and leaves spirv-opt {left:.2f}%.")
    return fewer >= MIN_PERCENT_FEWER and left < MAX_PERCENT_LEFT


def percent_with_more(ours: Table, theirs: Table) -> float:
    common = ours.keys() & theirs.keys()
    return (
        100 * sum(ours[it].total() > theirs[it].total() for it in common) / len(common)
    )


def beside_mesa(arguments: argparse.Namespace, captures: Sequence[Path]) -> bool:
    spirv = count_all(compile_all(arguments.snout, captures, "default"))
    unoptimized = compile_all(arguments.snout, captures, "unoptimized")
    mesa = run_mesa(arguments.mesa, captures, debug="nir")
    if not any(NIR_HEADING in text for text in mesa.nir.values()):
        raise BenchError(f"{mesa.version} prints no NIR: give a newer one with --mesa")
    nir = {path: count_nir(text) for path, text in mesa.nir.items()}
    texts = compile_all(arguments.snout, captures, "default", "ir")
    ir = {path: count_ir(b"".join(it).decode()) for path, it in texts.items()}
    sides = {"snout's SPIR-V": spirv, "snout's IR": ir, "Mesa's NIR": nir}
    tables = {
        title: {path: arithmetic(it) for path, it in table.items()}
        for title, table in sides.items()
    }
    ours, _, theirs = print_totals(tables, unoptimized, arguments.details)
    print(f"snout has {100 * ours / theirs:.1f}% of the arithmetic of {mesa.version}.")
    # The IR shows the optimiser alone. The SPIR-V also has what Vulkan needs and
    # llvmpipe does not: guards, and the scaling of rectangle textures' coordinates.
    as_spirv, as_ir, in_mesa = tables.values()
    behind = percent_with_more(as_ir, in_mesa)
    print(
        f"{behind:.1f}% of the programs have more in snout's IR,"
        f" and {percent_with_more(as_spirv, in_mesa):.1f}% in its SPIR-V."
    )
    return ours <= theirs and behind <= MAX_PERCENT_BEHIND


def compare_time(arguments: argparse.Namespace, captures: Sequence[Path]) -> bool:
    """Charges snout for its whole process, and Mesa only for its GL calls."""
    runs = [run_mesa(arguments.mesa, captures, debug="") for _ in range(MESA_RUNS)]
    mesa = sorted(runs, key=lambda run: sum(run.seconds.values()))[MESA_RUNS // 2]
    ours = run_snout(arguments.snout, list(mesa.seconds), ["-j", "1"])
    common = [capture for capture in mesa.seconds if ours.passed(capture)]
    if not common:
        raise BenchError("no capture compiles on both sides")
    theirs = sum(mesa.seconds[capture] for capture in common)
    ours.cpu_seconds, plain = typical_seconds(arguments.snout, common)
    print(f"{len(common)} programs")
    for name, seconds in ((mesa.version, theirs), ("snout", ours.cpu_seconds)):
        print(f"{name:14} {seconds:8.3f} s {1000 * seconds / len(common):7.2f} ms each")
    ratio = theirs / ours.cpu_seconds
    print(f"Mesa takes {ratio:.1f} times snout's CPU time.")
    print(f"With no results file: {plain:.3f} s, {theirs / plain:.1f} times.")
    return ratio >= MIN_TIME_RATIO


MODES = {"spirv-opt": beside_spirv_opt, "mesa": beside_mesa, "time": compare_time}


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("shaders", type=Path, help="a folder of captures")
    parser.add_argument(
        "--mesa", type=program, help="Mesa's prefix (default: the system's Mesa)"
    )
    parser.add_argument("--sample", type=positive, help="captures (default: all)")
    parser.add_argument(
        "--details",
        action="store_true",
        help="count by operation, and name the programs where a peer does best",
    )
    return parser.parse_args()


def main() -> bool:
    arguments = parse_arguments()
    captures = sorted(arguments.shaders.rglob("*.shader_test"))
    if not captures:
        raise BenchError(f"{arguments.shaders} holds no captures")
    sample = even_sample(captures, arguments.sample or len(captures))
    return MODES[arguments.mode](arguments, sample)


if __name__ == "__main__":
    sys.exit(exit_status(main))
