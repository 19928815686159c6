#!/usr/bin/env python3
"""Measures how `snout compare` grows: CPU time and peak memory for results files of two sizes.

Each record has one shader, a loop and an image, and a third of the shaders change.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from measuring import MEGABYTE, argument_parser, exit_status, run_checked

SIZES = [10_000, 100_000]
FORMATS = ["text", "markdown", "json", "html"]
STATISTICS = [
    "instructions",
    "loops",
    "branches",
    "textures",
    "memory",
    "live",
    "cycles",
    "registers",
    "executed",
]


def record(number: int, changed: bool) -> dict[str, object]:
    rng = random.Random(number)
    stats = {name: rng.randint(10, 900) for name in STATISTICS}
    if changed and number % 3 == 0:
        for name in ["instructions", "live", "executed"]:
            stats[name] += rng.randint(-9, 5)
    name = f"app{number % 40}/{number}"
    loop = {"name": "main#1", "line": 14, "trips": 9, "max_trips": 9, "unrolled": True}
    image = {
        "size": "250x250",
        "hash": "51be09c2aa7310fe",
        "colors": {"#00ff00ff": 62500},
    }
    return {
        "version": 2,
        "name": name,
        "path": f"corpus/{name}.shader_test",
        "profile": "default",
        "device": "cpu",
        "status": "pass",
        "reason": None,
        "source": f"{number:016x}",
        "shaders": [{"stage": "fs", "stats": stats, "loops": [loop]}],
        "outputs": {"color0@1": image},
    }


def main() -> bool:
    snout = argument_parser(__doc__).parse_args().snout

    print(f"{'shaders':>8} {'format':>9} {'CPU s':>7} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        sides = [Path(folder, "before.jsonl"), Path(folder, "after.jsonl")]
        for size in SIZES:
            for changed, path in zip([False, True], sides):
                with path.open("w") as file:
                    file.writelines(
                        json.dumps(record(n, changed)) + "\n" for n in range(size)
                    )
            for name in FORMATS:
                run = run_checked([snout, "compare", *sides, "--format", name])
                megabytes = run.peak_bytes / MEGABYTE
                print(f"{size:8} {name:>9} {run.cpu_seconds:7.2f} {megabytes:8.0f}")
    return True


if __name__ == "__main__":
    sys.exit(exit_status(main))
