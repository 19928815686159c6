#!/usr/bin/env python3
"""Holds three of ggml's kernels to a plain calculation, at subgroup sizes 8, 32 and 64.

    ci/ggml/values.py FOLDER [FLAG...]

The folder has ggml's shaders and their snout.yaml. The flags go to `snout run`. SNOUT names a
binary to use in place of the release build.
"""

import math
import random
import shutil
import struct
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from variants import passing, read_programs, run, write_programs

SUBGROUP_SIZES = (8, 32, 64)
# Singles round at 6e-8 of a sum's terms, and halves at 5e-4, so this tells the two apart.
RELATIVE_ERROR = 1e-5


@dataclass
class Kernel:
    variant: str
    constants: dict[int, int]
    commands: list[str] = field(default_factory=list)

    def buffer(self, binding: int, content: bytes) -> None:
        content += bytes(-len(content) % 4)
        self.commands.append(f"ssbo 0:{binding} {len(content)}")
        for index, (word,) in enumerate(struct.iter_unpack("<I", content)):
            if word:
                self.commands.append(
                    f"ssbo 0:{binding} subdata uint {4 * index} {word}"
                )

    def push(self, **values: float) -> None:
        for name, value in values.items():
            kind = "uint" if isinstance(value, int) else "float"
            self.commands.append(f"uniform {kind} parameter.{name} {value}")

    def expect_sums(self, binding: int, sums: Iterable[list[float]]) -> None:
        """Each float of a buffer must be the sum of its terms."""
        for index, terms in enumerate(sums):
            error = RELATIVE_ERROR * math.fsum(map(abs, terms))
            for comparison, bound in ((">=", -error), ("<=", error)):
                value = math.fsum(terms) + bound
                probe = f"probe ssbo float 0:{binding} {4 * index}"
                self.commands.append(f"{probe} {comparison} {value:.9e}")


def numbers(rng: random.Random, count: int, kind: str) -> tuple[bytes, list[float]]:
    """Random halves (`e`) or singles (`f`): their bytes, and the values that those stand for."""
    layout = f"<{count}{kind}"
    content = struct.pack(layout, *(rng.uniform(-2, 2) for _ in range(count)))
    return content, list(struct.unpack(layout, content))


def rows(values: list[float], length: int) -> list[list[float]]:
    return [values[start : start + length] for start in range(0, len(values), length)]


def products(first: list[float], second: list[float]) -> list[float]:
    return [x * y for x, y in zip(first, second, strict=True)]


def matrix_multiply(rng: random.Random, subgroup: int) -> Kernel:
    """No side is a multiple of its tile's. Four subgroups share a tile of 64 by 64."""
    m, n, k = 70, 33, 72
    kernel = Kernel("matmul_f16", {0: 4 * subgroup, 10: subgroup})
    a_bytes, a = numbers(rng, m * k, "e")
    b_bytes, b = numbers(rng, n * k, "e")
    kernel.buffer(0, a_bytes)
    kernel.buffer(1, b_bytes)
    kernel.buffer(2, bytes(4 * m * n))
    kernel.push(M=m, N=n, K=k, stride_a=k, stride_b=k, stride_d=m, k_split=k)
    kernel.push(num_batches=1, ne02=1, ne12=1, broadcast2=1, broadcast3=1)
    kernel.commands.append("compute 2 1 1")
    kernel.expect_sums(2, (products(x, y) for y in rows(b, k) for x in rows(a, k)))
    return kernel


def quantized_product(rng: random.Random, subgroup: int) -> Kernel:
    """A block of q4_0 is a scale and 32 nibbles, offset by 8: first the low ones, then the high."""
    height, width = 7, 32 * 75
    kernel = Kernel("mul_mat_vec_q4_0_f32_f32_subgroup", {0: 2 * subgroup, 1: 2})
    blocks = b""
    matrix: list[float] = []
    for _ in range(height * width // 32):
        scale_bytes, (scale,) = numbers(rng, 1, "e")
        nibbles = rng.randbytes(16)
        blocks += scale_bytes + nibbles
        matrix += (
            scale * ((it >> shift & 15) - 8) for shift in (0, 4) for it in nibbles
        )
    vector_bytes, vector = numbers(rng, width, "f")
    kernel.buffer(0, blocks)
    kernel.buffer(1, vector_bytes)
    for binding in (2, 3, 4):
        kernel.buffer(binding, bytes(4 * height))
    kernel.push(ncols=width, stride_a=width, stride_b=width, stride_d=height)
    kernel.push(ne02=1, ne12=1, broadcast2=1, broadcast3=1)
    kernel.commands.append(f"compute {math.ceil(height / 2)} 1 1")
    kernel.expect_sums(2, (products(row, vector) for row in rows(matrix, width)))
    return kernel


def softmax(rng: random.Random, subgroup: int) -> Kernel:
    """With a mask of halves."""
    height, width, scale = 3, 300, 1.5
    kernel = Kernel("soft_max_f32_f16", {0: subgroup})
    logit_bytes, logits = numbers(rng, height * width, "f")
    mask_bytes, mask = numbers(rng, height * width, "e")
    kernel.buffer(0, logit_bytes)
    kernel.buffer(1, mask_bytes)
    kernel.buffer(2, bytes(4))
    kernel.buffer(3, bytes(4 * height * width))
    kernel.push(KX=width, KY=height, nrows_x=height, scale=scale)
    kernel.push(ne00=width, ne01=height, ne02=1, ne12=1, ne13=1, nb11=width)
    kernel.commands.append(f"compute {height} 1 1")
    powers = [math.exp(scale * x + y) for x, y in zip(logits, mask, strict=True)]
    shares = ([it / math.fsum(row)] for row in rows(powers, width) for it in row)
    kernel.expect_sums(3, shares)
    return kernel


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    source = Path(sys.argv[1])
    variants = read_programs(source)
    rng = random.Random(0)
    programs = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(
            source, folder, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        for make in (matrix_multiply, quantized_product, softmax):
            for size in SUBGROUP_SIZES:
                kernel = make(rng, size)
                name = f"{kernel.variant}-{size}"
                lines = [
                    f"# snout: option subgroup-size={size}",
                    "[test]",
                    *kernel.commands,
                ]
                (folder / f"{name}.script").write_text("\n".join(lines) + "\n")
                own = {"constants": kernel.constants, "script": f"{name}.script"}
                programs[name] = variants[kernel.variant] | own
        write_programs(folder, programs)
        records = run(folder, *sys.argv[2:])
    passed = len(passing(records))
    print(f"{passed} of {len(records)} runs give the calculated values")
    sys.exit(0 if passed == len(records) >= len(programs) else 1)


if __name__ == "__main__":
    main()
