#!/usr/bin/env python3
"""Compares snout's CPU time for compiling with that of glslang and spirv-opt.

`programs` compiles an even sample of the GLSL programs in a folder, with snout
and with glslc followed by `spirv-opt -O`. Only programs that both compile count.
The folder's snout.yaml files must list each program on one line, as JSON.

glslang spends most of a small compile on starting, as it parses its built-in
functions. So there are two figures. "With starts" has a process for each shader,
as in a build. "Without" gives glslc all shaders in one process, and takes off
what both peers need for empty shaders of the same stages and versions. snout is
charged for its whole process in both figures.

`start` sets snout's whole time for each test beside glslangValidator's for an
empty shader. The exit status is 1 if snout takes longer, in either mode, and 2
if nothing could be measured. The peers are those on the PATH.
"""

import argparse
import contextlib
import json
import math
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from measuring import (
    BenchError,
    Run,
    argument_parser,
    even_sample,
    exit_status,
    positive,
    run_checked,
    run_snout,
)

GLSLC = ["glslc", "--target-env=vulkan1.2", "-c"]
# glslc compiles each shader this often in one process, or the noise in its start would drown them.
REPEATS = 5
VERSION = re.compile(rb"^[ \t]*#version.*\n", re.MULTILINE)
EMPTY_MAIN = b"void main() {}\n"
# What an empty shader of these stages must still declare.
LAYOUTS = {
    ".tesc": b"layout(vertices = 3) out;\n",
    ".tese": b"layout(triangles) in;\n",
    ".geom": b"layout(points) in;\nlayout(points, max_vertices = 1) out;\n",
}

# The file of each stage.
Stages = dict[str, Path]


def listed(folder: Path) -> Iterator[tuple[Stages, dict[str, str]]]:
    """The stages and the defines of each program in GLSL."""
    for listing in sorted(folder.rglob("snout.yaml")):
        for text in re.findall(r"^  \S+: (\{.*)", listing.read_text(), re.MULTILINE):
            program = json.loads(text)
            stages = {it: listing.parent / n for it, n in program["stages"].items()}
            if all(path.suffix != ".spv" for path in stages.values()):
                yield stages, program.get("defines", {})


def with_defines(source: Path, defines: dict[str, str], number: int) -> Path:
    """Writes a copy that has the defines inside, as glslc's flags apply to all files."""
    lines = "".join(f"#define {name} {text}\n" for name, text in defines.items())
    copy = source.with_name(f"program{number}{source.suffix}")
    text = VERSION.sub(lambda it: it[0] + lines.encode(), source.read_bytes(), count=1)
    copy.write_bytes(text)
    return copy


def emptied(source: Path) -> Path:
    """Writes an empty shader of the same stage and version, once for each of those."""
    version = b"".join(VERSION.findall(source.read_bytes())[:1])
    empty = Path(f"empty{b''.join(version.split()[1:]).decode()}{source.suffix}")
    empty.write_bytes(version + LAYOUTS.get(source.suffix, b"") + EMPTY_MAIN)
    return empty


def run_programs(snout: Path, programs: Sequence[Stages]) -> Run:
    """Each program is named by its index."""
    entries = {
        str(index): {"api": "vulkan", "stages": stages}
        for index, stages in enumerate(programs)
    }
    Path("snout.yaml").write_text(json.dumps({"programs": entries}, default=str))
    return run_snout(snout, [Path()], ["-j", "1"])


def spirv_opt(shader: Path) -> list[str]:
    """The command that optimises what glslc has made of a shader."""
    return ["spirv-opt", "-O", "--skip-validation", f"{shader.name}.spv", "-o", "out"]


def total(runs: int, commands: Sequence[Sequence[str | Path]]) -> float:
    """The sum of each command's least CPU time."""
    rounds = [[run_checked(it).cpu_seconds for it in commands] for _ in range(runs)]
    return math.fsum(map(min, zip(*rounds, strict=True)))


def compiled_by_both(snout: Path, programs: Sequence[Stages]) -> list[Stages]:
    statuses = run_programs(snout, programs).statuses_by_name
    kept = []
    for index, stages in enumerate(programs):
        exits = (Run().execute([*GLSLC, shader])[0] for shader in stages.values())
        if statuses[str(index)] == "pass" and not any(exits):
            kept.append(stages)
    if not kept:
        raise BenchError("no program compiles on both sides")
    return kept


def compare_sample(snout: Path, sample: Sequence[Stages], runs: int) -> bool:
    programs = compiled_by_both(snout, sample)
    shaders = [shader for stages in programs for shader in stages.values()]
    empties = [emptied(shader) for shader in shaders]
    glslang = total(runs, [[*GLSLC, shader] for shader in shaders])
    started = total(runs, [[*GLSLC, *sorted(set(empties))]])
    glslang_net = (total(runs, [[*GLSLC, *shaders * REPEATS]]) - started) / REPEATS
    optimiser = total(runs, [spirv_opt(shader) for shader in shaders])
    optimiser_net = optimiser - total(runs, [spirv_opt(empty) for empty in empties])
    ours = min(run_programs(snout, programs).cpu_seconds for _ in range(runs))

    print(f"{len(programs)} of {len(sample)} programs, with {len(shaders)} shaders")
    print(f"{'CPU time':14} {'with starts':>12} {'without':>12}")
    rows = {
        "glslang": (glslang, glslang_net),
        "spirv-opt -O": (optimiser, optimiser_net),
        "snout": (ours, ours),
    }
    for name, (whole, net) in rows.items():
        print(f"{name:14} {whole:10.3f} s {net:10.3f} s")
    ratio = (glslang + optimiser) / ours
    net_ratio = (glslang_net + optimiser_net) / ours
    print(f"{'both / snout':14} {ratio:10.1f}   {net_ratio:10.1f}")
    return net_ratio >= 1


def print_version(peer: str) -> None:
    _, output = Run().execute([peer, "--version"])
    print(output.partition("\n")[0])


def compare_programs(arguments: argparse.Namespace, scratch: Path) -> bool:
    for peer in ("glslc", "spirv-opt"):
        print_version(peer)
    sample: list[Stages] = []
    for index, folder in enumerate(arguments.paths):
        copy = scratch / str(index)
        unused = shutil.ignore_patterns("snout.yaml", "*.spv")
        shutil.copytree(folder, copy, ignore=unused, copy_function=shutil.copyfile)
        for below in [copy, *copy.rglob("*/")]:
            below.chmod(0o755)
        for stages, defines in even_sample(list(listed(folder)), arguments.sample):
            sources = {it: copy / p.relative_to(folder) for it, p in stages.items()}
            number = len(sample)
            sample.append(
                {
                    stage: with_defines(path, defines, number).relative_to(scratch)
                    for stage, path in sources.items()
                }
            )
    if not sample:
        raise BenchError("no snout.yaml lists a program in GLSL")
    # glslc writes its modules to the current folder.
    with contextlib.chdir(scratch):
        return compare_sample(arguments.snout, sample, arguments.runs)


def compare_start(arguments: argparse.Namespace, scratch: Path) -> bool:
    print_version("glslangValidator")
    empty = scratch / "empty.comp"
    empty.write_bytes(b"#version 450\n" + EMPTY_MAIN)
    command: list[str | Path] = ["glslangValidator", "-V", empty, "-o", scratch / "out"]
    start = total(arguments.runs, [command])
    print(f"{1000 * start:7.1f} ms  glslang, on an empty shader")
    is_met = True
    for test in arguments.paths:
        ours = total(arguments.runs, [[arguments.snout, "run", "-j", "1", test]])
        print(f"{1000 * ours:7.1f} ms  snout, on {test.name}")
        is_met &= ours < start
    return is_met


MODES = {"programs": compare_programs, "start": compare_start}


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("paths", type=Path, nargs="+", help="folders, or tests")
    parser.add_argument(
        "--sample",
        type=positive,
        default=50,
        help="programs of each folder (default: %(default)s)",
    )
    parser.add_argument(
        "--runs", type=positive, default=3, help="of each (default: %(default)s)"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return MODES[arguments.mode](arguments, Path(scratch))


if __name__ == "__main__":
    sys.exit(exit_status(main))
