#!/usr/bin/env python3
"""Measures how well random inputs guard a corpus of GLSL programs that have no scripts.

It blesses a sample of the programs, and then edits them one edit at a time. A mistake counts if it changes the
optimised IR, and `snout test --fail-on outputs` must catch it. A harmless edit must pass.
"""

import argparse
import json
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import token_edits
from token_edits import Edit

Editor = Callable[[list[str], set[int]], Iterator[Edit]]
HARMLESS = [token_edits.renames, token_edits.reorderings, token_edits.reassociations]
#: The edits of a program that are tried before it is left for lack of any.
ATTEMPTS = 12


class Program:
    def __init__(self, snout: Path, work: Path, name: str, path: str) -> None:
        self.snout, self.work, self.name = snout, work, name
        self.path = work / path
        self.ir = self.compiled()
        self.lines = self.lines_with_code()

    def run(self, *words: str) -> tuple[int, str, float]:
        """The exit status, the report, and the CPU seconds."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [str(self.snout), *words, "-j1", "--exact", self.name]
        ran = subprocess.run(
            command, cwd=self.work, capture_output=True, text=True, check=False
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = sum(after[:2]) - sum(before[:2])
        return ran.returncode, ran.stdout + ran.stderr, seconds

    def compiled(self, *flags: str) -> list[str]:
        """The IR of each stage, or none if it does not compile."""
        with tempfile.TemporaryDirectory() as dumps:
            self.run("test", "--expectations", dumps, "--dump-ir", dumps, *flags)
            return [it.read_text() for it in sorted(Path(dumps).rglob("*.ir"))]

    def lines_with_code(self) -> dict[Path, set[int]]:
        lines: dict[Path, set[int]] = defaultdict(set)
        for ir in self.compiled(
            "--option", "debug-lines", "--option", "optimize=false"
        ):
            files = dict(re.findall(r'^file (\d+) "(.*)"', ir, re.MULTILINE))
            for file, line in set(re.findall(r"!(\d+):([1-9]\d*):", ir)):
                path = self.work / files[file] if files[file] else self.path
                lines[path].add(int(line) - 1)
        return dict(sorted(lines.items()))

    def edits(self, editor: Editor) -> list[tuple[Path, Edit]]:
        texts = {path: read(path).split("\n") for path in self.lines}
        return [
            (path, edit)
            for path, live in self.lines.items()
            for edit in editor(texts[path], live)
        ]

    @contextmanager
    def edited(self, path: Path, edit: Edit) -> Iterator[None]:
        originals = {it: read(it) for it in self.lines}
        for file, text in originals.items():
            lines = text.split("\n")
            for index, line in edit.lines if file == path else ():
                lines[index] = line
            changed = "\n".join(lines)
            if edit.renamed:
                changed = re.sub(rf"\b{edit.renamed}\b", "anotherName", changed)
            write(file, changed)
        try:
            yield
        finally:
            for file, text in originals.items():
                write(file, text)


def read(path: Path) -> str:
    return path.read_bytes().decode("latin-1")


def write(path: Path, text: str) -> None:
    path.write_bytes(text.encode("latin-1"))


def verdict(program: Program) -> tuple[str, str]:
    status, report, _ = program.run("test", "--fail-on", "outputs")
    changes = report.split("\n    ---")[0]
    if status == 0:
        return "pass", changes
    if status != 1:
        sys.exit(f"snout ended with status {status}:\n{report}")
    is_value = re.search(r": case \d+|^(FAIL|TIMEOUT)", changes, re.MULTILINE)
    return "value" if is_value else "untested", changes


def try_edits(
    program: Program, editor: Editor, wanted: int, chance: random.Random, verbose: bool
) -> Iterator[tuple[str, str]]:
    """The kind and the verdict of some edits."""
    edits = program.edits(editor)
    for path, edit in chance.sample(edits, min(len(edits), ATTEMPTS * wanted)):
        with program.edited(path, edit):
            ir = program.compiled()
            is_mistake = editor is token_edits.mistakes
            if not ir or is_mistake and ir == program.ir:
                continue
            outcome, report = verdict(program)
        yield edit.kind, outcome
        if verbose and (outcome == "pass") == is_mistake:
            old = [read(path).split("\n")[index].strip() for index, _ in edit.lines]
            print(f"{program.name}: {edit.kind} {edit.renamed} in {path.name}")
            print(f"  - {old}\n  + {[line.strip() for _, line in edit.lines]}")
            print("" if is_mistake else report[:600], flush=True)
        wanted -= 1
        if not wanted:
            return


def listed(snout: Path, work: Path) -> list[tuple[str, str]]:
    """The name and the file of each program of GLSL that compiles."""
    command = [str(snout), "run", "corpus", "--option", "optimize=false"]
    subprocess.run(
        [*command, "--results", "all"], cwd=work, capture_output=True, check=False
    )
    records = map(json.loads, (work / "all").read_text().splitlines())
    return [
        (it["name"], it["path"])
        for it in records
        if it["status"] == "pass" and not it.get("from_spirv")
    ]


def share(counts: Counter[str], *outcomes: str) -> str:
    count = sum(counts[it] for it in outcomes)
    return f"{count} of {counts.total()} ({count / max(counts.total(), 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snout", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--mistakes", type=int, default=3, help="in each program")
    parser.add_argument("--harmless", type=int, default=1, help="of each kind")
    parser.add_argument("--seed", type=int, default=0, help="for the choice of edits")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each miss")
    arguments = parser.parse_args()
    snout, chance = arguments.snout.resolve(), random.Random(arguments.seed)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    costs: dict[str, list[float]] = defaultdict(list)
    reach: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        shutil.copytree(arguments.corpus, work / "corpus")
        found = listed(snout, work)
        for name, path in chance.sample(found, min(len(found), arguments.programs)):
            program = Program(snout, work, name, path)
            status, report, seconds = program.run("bless", "--random-inputs", "1")
            if status:
                print(f"{name} cannot be blessed:\n{report}")
                continue
            expectation = read(work / "expectations" / f"{name}.yaml")
            costs["ms to bless"].append(1000 * seconds)
            costs["ms to test"].append(1000 * program.run("test")[2])
            costs["KB stored"].append(len(expectation) / 1024)
            for hit, lines in re.findall(r"\((\d+) of (\d+) lines\)", expectation):
                reach.update(hit=int(hit), missed=int(lines) - int(hit))
            plan: list[tuple[Editor, int]] = [
                (token_edits.mistakes, arguments.mistakes)
            ]
            plan += [(editor, arguments.harmless) for editor in HARMLESS]
            for editor, wanted in plan:
                tried = try_edits(program, editor, wanted, chance, arguments.verbose)
                for kind, outcome in tried:
                    outcomes[kind][outcome] += 1
                    if editor is token_edits.mistakes:
                        outcomes["all mistakes"][outcome] += 1
    print(f"lines reached: {share(reach, 'hit')}")
    for what, all_costs in costs.items():
        tenth = sorted(all_costs)[len(all_costs) * 9 // 10]
        median = statistics.median(all_costs)
        print(f"{what}: median {median:.1f}, nine in ten under {tenth:.1f}")
    for kind, counts in sorted(outcomes.items()):
        caught, by_value = share(counts, "value", "untested"), share(counts, "value")
        print(f"{kind}: {caught} fail, {by_value} by a changed value")


if __name__ == "__main__":
    main()
