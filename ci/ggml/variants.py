"""The variants of ggml's Vulkan kernels, and a way to run programs made of them."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Program = dict[str, Any]
Record = dict[str, Any]

SNOUT = os.environ.get("SNOUT", str(Path(__file__).parents[2] / "target/release/snout"))


def read_programs(folder: Path) -> dict[str, Program]:
    """The programs of a snout.yaml that has each on one line, as JSON."""
    lines = (folder / "snout.yaml").read_text(encoding="utf-8").splitlines()
    entries = (line.strip().split(": ", 1) for line in lines if line.startswith("  "))
    return {name: json.loads(program) for name, program in entries}


def write_programs(folder: Path, programs: dict[str, Program]) -> None:
    text = json.dumps({"programs": programs}, indent=1)
    (folder / "snout.yaml").write_text(text, encoding="utf-8")


def run(folder: Path, *flags: str) -> list[Record]:
    """The records of `snout run` on a folder."""
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as results:
        command = [SNOUT, "run", ".", "--results", results.name, *flags]
        ran = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if ran.returncode not in (0, 1):
            sys.exit(f"snout ended with {ran.returncode}:\n{ran.stderr.decode()}")
        return [
            json.loads(line) for line in Path(results.name).read_bytes().splitlines()
        ]


def passing(records: list[Record]) -> list[Record]:
    """Those that pass. It prints the others."""
    for record in records:
        if record["status"] != "pass":
            reason = record["reason"].splitlines()[0]
            print(f"  {record['name']}: {record['status']}: {reason}")
    return [record for record in records if record["status"] == "pass"]
