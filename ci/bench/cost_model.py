#!/usr/bin/env python3
"""Sets snout's `cycles` and `registers` beside what RADV's compiler says for RDNA 2.

`levels` compares the figures of each shader without loops. `edits` edits the
sources, and asks whether `cycles` moves as RADV's inverse throughput does: when
RADV is given snout's SPIR-V, and for Vulkan's GLSL when it is given glslang's.

It needs the RADV of Mesa 22.3, which has a null device. A quarter of the programs,
chosen by a hash of their names, is held out: improve the model with `--part seen`.

The exit status is 1 if a figure misses its target, and 2 if nothing could be
measured.
"""

import argparse
import hashlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import source_edits
from measuring import BenchError, argument_parser, exit_status, positive, progress

# For each of our statistics: RADV's, how far apart they may be, and for what share.
LEVELS = {
    "cycles": ("inverse_throughput", 0.15, 0.80),
    "registers": ("pre_sched_vgprs", 0.25, 0.85),
}
MIN_MOVE = 0.05
MIN_EDITS = 300
MIN_AGREEMENT = {"snout": 0.85, "glslang": 0.72}

CAPTURE = "shader_test"
SUFFIXES = {"vert": "vs", "frag": "fs", "comp": "cs"}
HEADING = re.compile(r"^\[(vertex|fragment|compute) shader\]", re.MULTILINE)

Stats = Mapping[str, int]
# The statistics of each stage.
Figures = dict[str, Stats]


@dataclass(frozen=True)
class Program:
    name: str
    # The contents by suffix: a capture, or Vulkan's stages as GLSL or SPIR-V.
    files: Mapping[str, bytes]

    def is_held_out(self) -> bool:
        return hashlib.sha256(self.name.encode()).digest()[0] % 4 == 0

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for suffix, contents in self.files.items():
            (folder / f"p.{suffix}").write_bytes(contents)
        if CAPTURE not in self.files:
            stages = {SUFFIXES[it.split(".")[0]]: f"p.{it}" for it in self.files}
            listing = {"programs": {"p": {"api": "vulkan", "stages": stages}}}
            (folder / "snout.yaml").write_text(json.dumps(listing))


@dataclass(frozen=True)
class Edited:
    original: Program
    program: Program
    stage: str
    description: str


def find_programs(folder: Path) -> Iterator[Program]:
    """Captures, and Vulkan's GLSL in files that differ only in their suffixes."""
    for group in ([CAPTURE], ["vert", "frag"], ["comp"]):
        for first in sorted(folder.rglob(f"*.{group[0]}")):
            paths = {suffix: first.with_suffix(f".{suffix}") for suffix in group}
            if all(path.exists() for path in paths.values()):
                name = first.relative_to(folder).with_suffix("").as_posix()
                name += "-cs" if group == ["comp"] else ""
                yield Program(name, {it: paths[it].read_bytes() for it in group})


def measure(snout: Path, programs: Sequence[Program], *flags: str) -> list[Figures]:
    """Returns both sides' statistics, of the shaders that RADV compiled."""
    figures: list[Figures] = [{} for _ in programs]
    with tempfile.TemporaryDirectory() as scratch:
        for index, it in enumerate(programs):
            it.write(Path(scratch, str(index)))
        done = subprocess.run(
            [snout, "run", ".", "--device=vulkan:radv", "--results=results", *flags],
            cwd=scratch,
            env={**os.environ, "RADV_FORCE_FAMILY": "navi21"},
            capture_output=True,
            errors="replace",
            check=False,
        )
        # Status 1 only says that some program does not compile.
        if done.returncode not in (0, 1):
            raise BenchError(f"{snout} could not use RADV:\n{done.stderr}")
        for line in Path(scratch, "results").read_text(encoding="utf-8").splitlines():
            record = json.loads(line)
            index = int(Path(record["path"]).parent.name)
            for shader in record["shaders"]:
                if "inverse_throughput" in shader["stats"]:
                    figures[index][shader["stage"]] = shader["stats"]
    return figures


def share(label: str, good: int, count: int) -> float:
    print(f"  {label:50} {good:5} of {count:5} {good / max(count, 1):7.1%}")
    return good / max(count, 1)


def levels(arguments: argparse.Namespace, programs: Sequence[Program]) -> bool:
    shaders = [
        (f"{it.name} {stage}", stats)
        for it, figures in zip(
            programs, measure(arguments.snout, programs), strict=True
        )
        for stage, stats in figures.items()
        if stats["loops"] == 0
    ]
    if not shaders:
        raise BenchError("RADV compiled no shader without loops")
    is_met = True
    for ours, (theirs, distance, target) in LEVELS.items():
        ratios = [stats[ours] / stats[theirs] for _, stats in shaders]
        scale = statistics.median(ratios) if ours == "cycles" else 1
        far = [it for it, r in zip(shaders, ratios) if abs(r / scale - 1) > distance]
        label = f"{ours} / {scale:.2f} within {distance:.0%} of {theirs}"
        is_met &= share(label, len(shaders) - len(far), len(shaders)) >= target
        for name, stats in far if arguments.details else []:
            print(f"    {name}: {stats[ours]} against {stats[theirs]}")
    return is_met


def edit(original: Program, count: int) -> Iterator[Edited]:
    for suffix, contents in original.files.items():
        source = contents.decode("latin-1")
        for it in source_edits.choose(source, count, f"{original.name}.{suffix}"):
            headings = HEADING.findall(source, 0, it.start)
            stage = f"{headings[-1][0]}s" if headings else SUFFIXES.get(suffix, "")
            files = {**original.files, suffix: it.apply(source).encode("latin-1")}
            change = f"{source[it.start : it.end].strip()} => {it.text.strip()}"
            edited = replace(original, files=files)
            yield Edited(original, edited, stage, f"{it.kind}: {change}")


def through_glslang(source: Program, cache: Path) -> Program:
    files = {}
    for suffix, contents in source.files.items():
        module = cache / f"{hashlib.sha256(contents).hexdigest()}.{suffix}.spv"
        if not module.exists():
            command = ["glslangValidator", "-V", "--stdin", "-S", suffix]
            command += ["-o", str(module)]
            subprocess.run(command, input=contents, capture_output=True, check=False)
            # An empty module remembers that glslang refused it.
            module.touch()
        files[f"{suffix}.spv"] = module.read_bytes()
    return replace(source, files=files)


def moves(
    edits: Sequence[Edited], originals: Sequence[Program], figures: Sequence[Figures]
) -> list[tuple[Stats, Stats] | None]:
    """Each edited shader before and after. `figures` has the originals first."""
    before = {it.name: figures[index] for index, it in enumerate(originals)}
    pairs = (
        (before[it.original.name].get(it.stage), after.get(it.stage))
        for it, after in zip(edits, figures[len(originals) :], strict=True)
    )
    return [
        (old, new) if old and new and old["loops"] == new["loops"] == 0 else None
        for old, new in pairs
    ]


def growth(move: tuple[Stats, Stats], statistic: str) -> float:
    before, after = (stats[statistic] for stats in move)
    return (after - before) / max(before, 1)


def agreement(
    arguments: argparse.Namespace, edits: Sequence[Edited], compiler: str
) -> bool:
    originals = list({it.original.name: it.original for it in edits}.values())
    sources = [*originals, *(it.program for it in edits)]
    progress(f"{len(edits)} edits, with {compiler}'s SPIR-V")
    ours = theirs = moves(edits, originals, measure(arguments.snout, sources))
    if compiler == "glslang":
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
            cache = arguments.cache or Path(scratch)
            # The originals come first, since their edits share their other stages.
            for some in (originals, sources):
                built = list(pool.map(through_glslang, some, [cache] * len(some)))
        figures = measure(arguments.snout, built, "--option=as-is")
        theirs = moves(edits, originals, figures)

    is_met = False
    for statistic in ("instructions", "cycles"):
        verdicts: Counter[bool] = Counter()
        for it, our_move, their_move in zip(edits, ours, theirs, strict=True):
            if our_move is None or their_move is None:
                continue
            said = growth(our_move, statistic)
            truth = growth(their_move, "inverse_throughput")
            if max(abs(said), abs(truth)) >= MIN_MOVE:
                verdicts[said * truth > 0] += 1
                if said * truth <= 0 and arguments.details and statistic == "cycles":
                    where = f"{it.original.name} {it.stage}"
                    print(
                        f"    {where}: {said:+.0%}, not {truth:+.0%}: {it.description}"
                    )
        label = f"{statistic} moves as RADV does on {compiler}'s SPIR-V"
        agreeing = share(label, verdicts[True], verdicts.total())
        is_met = agreeing >= MIN_AGREEMENT[compiler]
    if verdicts.total() < MIN_EDITS:
        print(f"  That is too few: {MIN_EDITS} edits should count.")
    return is_met and verdicts.total() >= MIN_EDITS


def directions(arguments: argparse.Namespace, programs: Sequence[Program]) -> bool:
    captures = [it for it in programs if CAPTURE in it.files]
    vulkan = [it for it in programs if CAPTURE not in it.files]
    of_captures = [each for it in captures for each in edit(it, arguments.edits)]
    # There are fewer of these, and they alone can go through glslang.
    of_vulkan = [each for it in vulkan for each in edit(it, 3 * arguments.edits)]
    with_snout = agreement(arguments, of_captures + of_vulkan, "snout")
    return agreement(arguments, of_vulkan, "glslang") and with_snout


MODES = {"levels": levels, "edits": directions}


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument(
        "folders", type=Path, nargs="+", help="of captures, or of Vulkan's GLSL"
    )
    parser.add_argument("--part", choices=["all", "seen", "held-out"], default="all")
    parser.add_argument(
        "--edits", type=positive, default=2, help="of each capture (default: 2)"
    )
    parser.add_argument("--cache", type=Path, help="a folder for glslang's modules")
    parser.add_argument("--details", action="store_true", help="list each miss")
    return parser.parse_args()


def main() -> bool:
    arguments = parse_arguments()
    programs = [
        it
        for folder in arguments.folders
        for it in find_programs(folder)
        if arguments.part in ("all", "held-out" if it.is_held_out() else "seen")
    ]
    if not programs:
        raise BenchError("the folders hold no programs")
    return MODES[arguments.mode](arguments, programs)


if __name__ == "__main__":
    sys.exit(exit_status(main))
