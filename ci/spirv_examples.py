#!/usr/bin/env python3
"""Holds the SPIR-V front end to its figures on Sascha Willems's Vulkan examples.

    snout run FOLDER --validate --results FILE
    ci/spirv_examples.py FILE

The folder has glsl/, hlsl/ and slang/. A program whose name ends in `-spv` is made of SPIR-V, and
in glsl/ it is glslang's of the program without that ending.
"""

import json
import re
import sys
from collections import Counter
from typing import Any

Record = dict[str, Any]
Records = dict[str, Record]

COMPILERS = {"glsl": "glslang", "hlsl": "DXC", "slang": "Slang"}
LEAST_PASSING = 0.98
LEAST_CLOSE = 0.9
CLOSE = 0.05


def load(path: str) -> dict[str, Records]:
    """The records by their language, and then by their name below it."""
    languages: dict[str, Records] = {language: {} for language in COMPILERS}
    with open(path, encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if found := re.search(r"(?:^|/)(glsl|hlsl|slang)/(.*)", record["name"]):
                languages[found[1]][found[2]] = record
    return languages


def passes(record: Record) -> bool:
    """A hazard is the shader's fault, and says nothing against the compiler."""
    return record["status"] == "pass" or bool(record.get("only_hazards"))


def instructions(record: Record) -> int:
    return sum(int(shader["stats"]["instructions"]) for shader in record["shaders"])


def trip_counts(record: Record) -> Counter[tuple[str, int | None, int | None]]:
    loops = (
        (shader["stage"], loop)
        for shader in record["shaders"]
        for loop in shader["loops"]
    )
    return Counter((stage, loop["trips"], loop["max_trips"]) for stage, loop in loops)


def enough_pass(compiler: str, records: Records, sources: Records) -> bool:
    """A program counts unless it is a skip, and our GLSL does not take its example either."""
    passing = counted = 0
    for name, record in records.items():
        source = sources.get(name.removesuffix("-spv"))
        lacks_feature = source is None or not passes(source)
        if not name.endswith("-spv") or (record["status"] == "skip" and lacks_feature):
            continue
        counted += 1
        if passes(record) and record["shaders"]:
            passing += 1
        else:
            print(f"  {record['name']}: {record['status']}: {record['reason']}")
    print(f"{compiler}: {passing} of {counted} pass")
    return passing >= LEAST_PASSING * counted > 0


def agrees_with_source(records: Records) -> bool:
    passed = {name: record for name, record in records.items() if passes(record)}
    names = [name for name in passed if f"{name}-spv" in passed]
    pairs = [(name, passed[name], passed[f"{name}-spv"]) for name in names]
    close = alike = 0
    for name, source, binary in pairs:
        ours, theirs = instructions(source), instructions(binary)
        if abs(theirs - ours) <= CLOSE * ours:
            close += 1
        else:
            print(f"  {name}: {ours} instructions as GLSL, {theirs} as SPIR-V")
        if trip_counts(source) == trip_counts(binary):
            alike += 1
        else:
            print(
                f"  {name}: {trip_counts(source)} as GLSL, {trip_counts(binary)} as SPIR-V"
            )
    print(f"of {len(pairs)} programs in both forms, {alike} have the same trip counts,")
    print(f"and {close} have instructions within {CLOSE:.0%}")
    return alike == len(pairs) and close >= LEAST_CLOSE * len(pairs) > 0


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    languages = load(sys.argv[1])
    sources = languages["glsl"]
    checks = [
        enough_pass(COMPILERS[it], records, sources)
        for it, records in languages.items()
    ]
    checks.append(agrees_with_source(sources))
    sys.exit(0 if all(checks) else 1)


if __name__ == "__main__":
    main()
