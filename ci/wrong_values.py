#!/usr/bin/env python3
"""Changes an expected value in a sample of the passing files of each format. Each must then fail."""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NUMBER = r"-?(?:0x[0-9a-fA-F]+|[0-9.]+(?:[eE][-+]?[0-9]+)?)"

# Each finds the first value of a check that asks for equality, with the kind of number it is.
AMBER = [
    ("byte", rf"^[ \t]*EXPECT .* EQ_RGBA? +({NUMBER})"),
    ("any", rf"^[ \t]*EXPECT .* EQ +({NUMBER})"),
]
VKSCRIPT = [
    ("any", rf"^(?:relative )?probe (?:rect )?rgba? *\([^)]*\) *\( *({NUMBER})"),
    ("any", rf"^probe all rgba? +({NUMBER})"),
    ("any", rf"^probe ssbo .*[=~]= +({NUMBER})"),
]
DEQP = rf"^[^#\n]*\boutput \w+ \w+\s*=[\s\[]*(?:\w+\(\s*)?({NUMBER}|true|false)"


@dataclass
class Edit:
    start: int
    end: int
    text: str


def wrong(kind: str, word: str) -> str:
    """A value of the same type that is further away than any sensible tolerance."""
    if word in ("true", "false"):
        return "true" if word == "false" else "false"
    if kind == "byte":
        return str((int(word, 0) + 128) % 256)
    if re.fullmatch(r"-?(0x[0-9a-fA-F]+|[0-9]+)", word):
        value = int(word, 16 if "x" in word else 10)
        return str(value // 2 if abs(value) > 20 else value + 41)
    number = float(word)
    return repr(-number if abs(number) > 20 else number + 41.0)


def edits(text: str, patterns: list[tuple[str, str]]) -> Iterator[Edit]:
    for kind, pattern in patterns:
        for found in re.finditer(pattern, text, re.MULTILINE):
            yield Edit(*found.span(1), wrong(kind, found[1]))


def run(snout: str, folder: Path, paths: list[str]) -> dict[str, tuple[str, str]]:
    """The status and the reason of each test at these paths."""
    results = folder / "results.jsonl"
    command = [snout, "run", *paths, "--results", str(results)]
    subprocess.run(
        command,
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=False,
    )
    records = map(json.loads, results.read_text(encoding="utf-8").splitlines())
    return {it["name"]: (it["status"], it["reason"] or "") for it in records}


def format_of(path: Path) -> str | None:
    if path.suffix in (".amber", ".vkscript"):
        return "AmberScript" if path.read_bytes().startswith(b"#!amber") else "VkScript"
    suffixes = {
        ".shader_test": "VkRunner",
        ".vk_shader_test": "VkRunner",
        ".test": "dEQP",
    }
    return suffixes.get(path.suffix)


def check(snout: str, folder: Path, kind: str, files: list[Path], count: int) -> int:
    """Returns how many of the changed tests did not fail in a check."""
    chooser = random.Random(15)
    patterns = {"AmberScript": AMBER, "dEQP": [("any", DEQP)]}.get(kind, VKSCRIPT)
    changed: dict[Path, str] = {}
    # The names of the cases that were changed in each file. Other formats have one test in a file.
    cases: dict[str, str] = {}
    for path in chooser.sample(files, len(files)):
        text = path.read_text(encoding="utf-8", errors="replace")
        found = list(edits(text, patterns))
        if not found or len(changed) == count:
            continue
        edit = chooser.choice(found)
        name = str(path.relative_to(folder))
        if kind == "dEQP":
            # The case gets a name of its own, by which it is found again.
            case = list(
                re.finditer(r"^\s*case\s+(\w+)", text[: edit.start], re.MULTILINE)
            )[-1]
            body = text[case.end() :].split('""', 1)[0]
            if re.search(r"expect\s+(?!pass)", body):
                continue
            text = f"{text[: case.end()]}_changed{text[case.end() :]}"
            edit = Edit(
                edit.start + len("_changed"), edit.end + len("_changed"), edit.text
            )
            path.write_text(text, encoding="utf-8")
            cases[name] = f"{case[1]}_changed"
        changed[path] = text[: edit.start] + edit.text + text[edit.end :]

    names = [str(path.relative_to(folder)) for path in changed]
    before = run(snout, folder, names)
    passing = [name for name, (status, _) in before.items() if status == "pass"]
    if kind == "dEQP":
        passing = [it for it in passing if cases[it.rpartition("/")[0]] in it]
    originals = {path: path.read_bytes() for path in changed}
    for path, text in changed.items():
        path.write_text(text, encoding="utf-8")
    after = run(snout, folder, passing if kind == "dEQP" else names)
    for path, original in originals.items():
        path.write_bytes(original)

    missed = [
        it
        for it in passing
        if not re.search(r": (probe|the shaders do not give)", after[it][1])
    ]
    for name in missed:
        print(f"{name}: {after[name][0]} with a wrong value: {after[name][1]}")
    print(
        f"{kind}: {len(passing) - len(missed)} of {len(passing)} tests fail with a wrong value"
    )
    return len(missed) if passing else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snout", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=40, help="files of each format")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "suites"
        shutil.copytree(arguments.folder, folder, copy_function=shutil.copyfile)
        for below in [folder, *folder.rglob("*/")]:
            below.chmod(0o755)
        files: dict[str, list[Path]] = {}
        for path in sorted(folder.rglob("*")):
            if path.is_file() and (kind := format_of(path)):
                files.setdefault(kind, []).append(path)
        snout = str(arguments.snout.resolve())
        missed = sum(
            check(snout, folder, kind, paths, arguments.count)
            for kind, paths in files.items()
        )
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
