#!/usr/bin/env python3
"""Compiles every variant of ggml's kernels, as GLSL and as glslang's SPIR-V.

    ci/ggml/compile.py FOLDER WORK

Of each form, 99% must give a module that spirv-val accepts, and one in nine must pass --validate.
glslang's modules are kept in the folder WORK, and are not made again. SNOUT names a binary to use
in place of the release build.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from variants import Program, passing, read_programs, run, write_programs

LEAST_COMPILING = 0.99


def succeeds(command: list[str]) -> bool:
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if ran.returncode:
        print(f"  {command[-1]}: {(ran.stdout + ran.stderr).strip()[:300]}")
    return ran.returncode == 0


def through_glslang(folder: Path, program: Program, module: Path) -> bool:
    defines = [f"-D{name}={text}" for name, text in program.get("defines", {}).items()]
    command = ["glslc", "--target-env=vulkan1.2", *defines, "-o", str(module)]
    return module.exists() or succeeds(
        [*command, str(folder / program["stages"]["cs"])]
    )


def is_valid(module: Path) -> bool:
    target = ["--target-env", "vulkan1.3", "--scalar-block-layout"]
    return succeeds(
        ["spirv-val", *target, "--workgroup-scalar-block-layout", str(module)]
    )


def enough_compile(
    form: str, folder: Path, count: int, pool: ThreadPoolExecutor
) -> bool:
    with tempfile.TemporaryDirectory() as dumps:
        compiled = {it["name"] for it in passing(run(folder, "--dump-spirv", dumps))}
        valid = sum(pool.map(is_valid, Path(dumps).rglob("*.spv")))
    print(f"{form}: of {count}, {len(compiled)} compile and {valid} modules are valid")
    shard = run(folder, "--validate", "--shard", "1/9")
    sample = [record for record in shard if record["name"] in compiled]
    validated = len(passing(sample))
    print(f"{form}: {validated} of {len(sample)} pass with --validate")
    are_enough = min(len(compiled), valid) >= LEAST_COMPILING * count
    return are_enough and 0 < validated == len(sample)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    variants = read_programs(folder)
    with ThreadPoolExecutor(cpu_count()) as pool:
        made = pool.map(
            lambda name: through_glslang(folder, variants[name], work / f"{name}.spv"),
            variants,
        )
        names = [name for name, is_made in zip(variants, made, strict=True) if is_made]
        write_programs(
            work, {it: {"api": "vulkan", "stages": {"cs": f"{it}.spv"}} for it in names}
        )
        checks = [
            enough_compile("GLSL", folder, len(variants), pool),
            enough_compile("SPIR-V", work, len(variants), pool),
        ]
    sys.exit(0 if all(checks) else 1)


if __name__ == "__main__":
    main()
