#!/usr/bin/env python3
"""Prints snout's piglit results by area, beside another driver's, as Markdown."""

import argparse
import csv
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

# A shader test belongs to the first area whose pattern its text matches.
AREAS = {
    "SPIR-V sections": r"shader spirv\]",
    "ARB assembly": r"\[(vertex|fragment) program\]",
    "GLSL ES": r"GLSL ES",
    "Tessellation": r"\[tessellation",
    "Geometry": r"\[geometry shader",
    "Compute": r"\[compute shader",
    "Textures and images": r"\b[iu]?(sampler|image)[123CB]",
    "Link errors": r"link error",
    "Other vertex and fragment": r"",
}
COMPILER_TESTS = "Compiler tests"
TOTALS = {"tests": "All written", "generated_tests": "All generated"}


def area_of(path: Path) -> str:
    text = path.read_text(errors="replace")
    return next(area for area, pattern in AREAS.items() if re.search(pattern, text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="from `snout run PIGLIT --results`")
    parser.add_argument(
        "peer",
        type=Path,
        help="`path,status` for each shader test that it does not pass",
    )
    arguments = parser.parse_args()
    with arguments.peer.open(newline="") as rows:
        peer_misses = {row[0] for row in csv.reader(rows) if row}

    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with arguments.results.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            path, status = Path(record["path"]), record["status"]
            marks = ["tests", status if status in ("pass", "skip") else "fail"]
            groups = [COMPILER_TESTS]
            if path.suffix == ".shader_test":
                groups = [area_of(path), TOTALS[record["name"].split("/")[0]]]
                if record["name"] + path.suffix not in peer_misses:
                    marks += ["peer", "both"] if status == "pass" else ["peer"]
            for group in groups:
                counts[group].update(marks)

    print("| Area | Tests | Pass | Skip | Fail | llvmpipe passes | Of those, pass |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for group in [*AREAS, *TOTALS.values(), COMPILER_TESTS]:
        count = counts[group]
        cells = [f"{count[key]:,}" for key in ("tests", "pass", "skip", "fail")]
        if count["peer"]:
            cells += [f"{count['peer']:,}", f"{count['both'] / count['peer']:.2%}"]
        else:
            cells += ["not run", ""]
        print(f"| {group} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
