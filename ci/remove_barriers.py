#!/usr/bin/env python3
"""Removes each barrier in turn from the tests that run one, and counts the races that snout finds.

    ci/remove_barriers.py FOLDER...

The folders have test files with their shaders inside, as piglit and the CTS do. Each barrier that
a compute shader runs and that gives no race is listed. SNOUT names a binary to use in place of the
release build.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SNOUT = os.environ.get("SNOUT", str(Path(__file__).parents[1] / "target/release/snout"))

SUFFIXES = {".shader_test", ".vk_shader_test", ".amber", ".vkscript"}
BARRIER = re.compile(r"(?<![\w.])barrier\s*\(\s*\)|OpControlBarrier[^\n]*")
COMMENT = re.compile(r"//|^\s*[#;*]")


def barriers(text: str) -> Iterator[tuple[int, str]]:
    """The line of each barrier, and the text without it."""
    for found in BARRIER.finditer(text):
        before = text[: found.start()]
        if not COMMENT.search(before.rpartition("\n")[2]):
            yield before.count("\n") + 1, before + text[found.end() :]


def run(paths: list[Path], scratch: Path) -> dict[Path, Record]:
    results = scratch / "results.jsonl"
    command = [SNOUT, "run", "--validate", "--results", str(results), *map(str, paths)]
    ran = subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    if ran.returncode not in (0, 1):
        sys.exit("snout could not run the tests")
    records = map(json.loads, results.read_text(encoding="utf-8").splitlines())
    return {Path(record["path"]): record for record in records}


def has_run_a_kernel(record: Record) -> bool:
    shaders = record["shaders"]
    return any(it["stage"] == "cs" and it["stats"].get("executed") for it in shaders)


def races(record: Record) -> set[tuple[int | None, int | None, bool]]:
    """The lines of each, and whether only `--validate` finds it."""
    found = (it for it in record.get("hazards", []) if it["kind"] == "race")
    return {(it.get("line"), it.get("other_line"), "validate" in it) for it in found}


def outcome(original: Record, changed: Record) -> str:
    new = races(changed) - races(original)
    if not has_run_a_kernel(changed):
        return f"no run ({changed['status']})"
    if not new:
        return "no race"
    needs_validate = all(validate for _, _, validate in new)
    return "a race with --validate" if needs_validate else "a race in every run"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    files = (path for folder in sys.argv[1:] for path in Path(folder).rglob("*"))
    texts = {
        path: path.read_text(encoding="utf-8", errors="replace")
        for path in sorted(files)
        if path.suffix in SUFFIXES and path.is_file()
    }
    tests = [path for path, text in texts.items() if BARRIER.search(text)]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        originals = run(tests, scratch)
        places: dict[Path, tuple[Path, int]] = {}
        for path in filter(lambda it: has_run_a_kernel(originals[it]), tests):
            for line, text in barriers(texts[path]):
                changed = scratch / f"{len(places)}{path.suffix}"
                changed.write_text(text, encoding="utf-8")
                places[changed] = (path, line)
        records = run(list(places), scratch)
    outcomes: Counter[str] = Counter()
    for changed, (path, line) in places.items():
        result = outcome(originals[path], records[changed])
        outcomes[result] += 1
        if result.startswith("no "):
            print(f"{path}:{line}: {result}")
    tested = len({path for path, _ in places.values()})
    print(f"Of {len(places)} barriers in {tested} tests, removing one gives")
    for result, count in sorted(outcomes.items()):
        print(f"{count:5} {result}")


if __name__ == "__main__":
    main()
