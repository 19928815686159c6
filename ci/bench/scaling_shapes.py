"""Tests that grow in one way each, for `scaling.py`.

Their values come from uniforms and the pixel, so the optimiser cannot fold them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt

DRAW = "draw rect -1 -1 2 2"
GREEN = "probe all rgba 0 1 0 1"
PASSTHROUGH = "[vertex shader passthrough]"


@dataclass(frozen=True)
class Shape:
    """Makes the test files of a size. `size` is the smaller one to measure."""

    size: int
    files: Callable[[int], list[str]]


SHAPES: dict[str, Shape] = {}

Generator = Callable[[int], str]


def shape(size: int) -> Callable[[Generator], Generator]:
    """Lists a function that makes one file, under its name."""

    def register(generate: Generator) -> Generator:
        name = generate.__name__.replace("_", "-")
        SHAPES[name] = Shape(size, lambda count: [generate(count)])
        return generate

    return register


def repeat(count: int, template: str, separator: str = "\n") -> str:
    """Repeats a template, with `{i}` counting from 0 and `{next}` from 1."""
    return separator.join(template.format(i=i, next=i + 1) for i in range(count))


def program(
    body: str,
    *,
    declarations: str = "",
    before: str = PASSTHROUGH,
    script: str = DRAW,
    side: int = 4,
) -> str:
    """A test whose fragment shader works on a float `x`, and draws it."""
    return f"""[require]
GLSL >= 4.30
SIZE {side} {side}
{before}
[fragment shader]
uniform float u;
uniform int n;
out vec4 color;
{declarations}
void main() {{
float x = gl_FragCoord.x * 0.01 + gl_FragCoord.y * 0.003;
{body}
color = vec4(x, 1.0, 0.0, 1.0);
}}
[test]
{script}
"""


# The harness and the device.

SHAPES["files"] = Shape(
    300, lambda count: [program(f"x *= u + {i}.0;") for i in range(count)]
)


@shape(400_000)
def pixels(count: int) -> str:
    return program("x = fract(sin(x) * 100.0);", side=isqrt(count))


@shape(200_000)
def texels(count: int) -> str:
    side = isqrt(count)
    return program(
        "x = texture(image, vec2(x)).r;",
        declarations="uniform sampler2D image;",
        script=f"texture checkerboard 0 0 ({side}, {side}) (0, 0, 0, 0) (1, 1, 1, 1)\n"
        + DRAW,
    )


@shape(5000)
def draws(count: int) -> str:
    return program("x *= u;", script=repeat(count, "uniform float u 0.{i}\n" + DRAW))


@shape(10_000)
def probes(count: int) -> str:
    return program("x = u;", script=f"{DRAW}\n{repeat(count, GREEN)}")


@shape(2000)
def probed_draws(count: int) -> str:
    return program("x = u;", script=repeat(count, f"{DRAW}\n{GREEN}"))


@shape(2000)
def textures(count: int) -> str:
    return program(
        "x = texture(image, vec2(x)).r;",
        declarations="uniform sampler2D image;",
        script=repeat(count, "texture rgbw 0 (2, 2)\n" + DRAW),
    )


@shape(2000)
def buffers(count: int) -> str:
    return program(
        "last = x;",
        declarations="layout(binding = 0) buffer Block { float last; };",
        script=repeat(count, "ssbo 0 4\n" + DRAW),
    )


@shape(30_000)
def vertices(count: int) -> str:
    rows = repeat(count, "0.{i} -0.{next}")
    return program(
        "",
        before="[vertex shader]\nin vec2 at;\n"
        "void main() { gl_Position = vec4(at, 0.0, 1.0); }\n"
        f"[vertex data]\nat/float/vec2\n{rows}",
        script=f"draw arrays GL_TRIANGLES 0 {count}",
    )


@shape(10_000)
def instances(count: int) -> str:
    return program("", script=f"draw instanced rect {count} -1 -1 2 2")


@shape(5000)
def workgroups(count: int) -> str:
    return f"""[require]
GLSL >= 4.30
[compute shader]
layout(local_size_x = 64) in;
layout(binding = 0) buffer Block {{ uint total; }};
void main() {{ atomicAdd(total, 1u); }}
[test]
ssbo 0 4
compute {count} 1 1
probe ssbo uint 0 0 == {64 * count}
"""


@shape(100_000)
def trips(count: int) -> str:
    return program(
        "for (int i = 0; i < n; i++) x = fract(x * 1.5);",
        script=f"uniform int n {count}\n{DRAW}",
    )


# Statements.


@shape(3000)
def statements(count: int) -> str:
    return program(repeat(count, "x = x * u + {i}.5;"))


@shape(2000)
def vector_statements(count: int) -> str:
    steps = repeat(count, "v = v.yzwx * u + {i}.5; v.x += v.w;")
    return program(f"vec4 v = vec4(x);\n{steps}\nx = dot(v, v);")


@shape(3000)
def dead_statements(count: int) -> str:
    return program("float y = x;\n" + repeat(count, "y = y * u + {i}.5;"))


@shape(3000)
def constant_statements(count: int) -> str:
    steps = repeat(count, "k = k * 3 + {i};")
    return program(f"int k = 1;\n{steps}\nx += k;")


@shape(1000)
def ifs(count: int) -> str:
    return program(repeat(count, "if (x > {i}.5) x = x * u; else x += 1.0;"))


@shape(1000)
def ifs_with_stores(count: int) -> str:
    return program(
        repeat(count, "if (x > {i}.5) {{ data[{i}] = x; x = data[n] * u; }}"),
        declarations="layout(binding = 0) buffer Block { float data[]; };",
        script=f"ssbo 0 {4 * count}\n{DRAW}",
    )


@shape(1000)
def constant_ifs(count: int) -> str:
    steps = repeat(count, "if (k == {i}) {{ x = x * u + 1.0; k++; }}")
    return program(f"int k = 0;\n{steps}")


@shape(500)
def returns(count: int) -> str:
    steps = repeat(count, "if (x > {next}.0) return x; x = x * u + 0.5;")
    return program(
        "x = f(x);", declarations=f"float f(float x) {{\n{steps}\nreturn x; }}"
    )


@shape(1000)
def discards(count: int) -> str:
    return program(repeat(count, "if (x > {next}.0) discard; x = x * u + 0.5;"))


@shape(500)
def breaks(count: int) -> str:
    steps = repeat(count, "if (x > {next}.0) break; x = x * u + 0.5;")
    return program(f"for (int i = 0; i <= n; i++) {{\n{steps}\n}}")


@shape(1000)
def switch_cases(count: int) -> str:
    cases = repeat(count, "case {i}: x = x * u + {i}.5; break;")
    return program(f"switch (n + int(gl_FragCoord.x)) {{\n{cases}\n}}")


@shape(500)
def loops(count: int) -> str:
    return program(repeat(count, "for (int i = 0; i <= n; i++) x = x * u + {i}.5;"))


@shape(300)
def unrolled_loops(count: int) -> str:
    return program(repeat(count, "for (int i = 0; i < 3; i++) x = x * u + {i}.5;"))


@shape(1000)
def loop_body(count: int) -> str:
    steps = repeat(count, "x = x * sin(u + {i}.5);")
    return program(f"for (int i = 0; i <= n; i++) {{\n{steps}\n}}")


@shape(25)
def nested_ifs(count: int) -> str:
    nest = repeat(count, "if (x < {next}.0) {{ x = x * u + 0.5;") + "}" * count
    return program("\n".join([nest] * 20))


@shape(20)
def nested_loops(count: int) -> str:
    opening = "for (int i{i} = 0; i{i} <= n; i{i}++) {{ x = x * u + 0.5;"
    return program("\n".join([repeat(count, opening) + "}" * count] * 10))


@shape(1000)
def lookups(count: int) -> str:
    return program(
        repeat(count, "x += texture(image, vec2(x, {i}.5)).g;"),
        declarations="uniform sampler2D image;",
        script=f"texture rgbw 0 (2, 2)\n{DRAW}",
    )


# Functions.


@shape(1000)
def functions(count: int) -> str:
    return program(
        repeat(count, "x = f{i}(x);"),
        declarations=repeat(count, "float f{i}(float x) {{ return x * u + {i}.5; }}"),
    )


@shape(2000)
def unused_functions(count: int) -> str:
    return program(
        "",
        declarations=repeat(count, "float f{i}(float x) {{ return x * u + {i}.5; }}"),
    )


@shape(1000)
def calls(count: int) -> str:
    return program(
        repeat(count, "x = f(x + {i}.5);"),
        declarations="float f(float x) { if (x > u) return x * u; return sin(x); }",
    )


@shape(300)
def call_chain(count: int) -> str:
    chain = repeat(count, "float f{next}(float x) {{ return f{i}(x * u) + {i}.5; }}")
    return program(
        f"x = f{count}(x);",
        declarations=f"float f0(float x) {{ return x; }}\n{chain}",
    )


@shape(25)
def compilation_units(count: int) -> str:
    steps = "x = x * x + {i}.5; " * 100
    unit = "[fragment shader]\nfloat f{i}(float x) {{ " + steps + "return x; }}"
    return program(
        repeat(count, "x = f{i}(x);"),
        declarations=repeat(count, "float f{i}(float x);"),
        before=f"{PASSTHROUGH}\n{repeat(count, unit)}",
    )


# Declarations.


@shape(2000)
def variables(count: int) -> str:
    return program(
        repeat(count, "float v{i} = x * {i}.5;\n") + repeat(count, "x = x * u + v{i};")
    )


@shape(300)
def variables_across_ifs(count: int) -> str:
    return program(
        repeat(count, "float v{i} = x * {i}.5;\n")
        + repeat(count, "if (x > {i}.5) v{i} = sin(x);\n")
        + repeat(count, "x = x * u + v{i};")
    )


@shape(500)
def variables_in_a_loop(count: int) -> str:
    steps = repeat(count, "v{i} = v{i} * u + v{next};")
    return program(
        repeat(count + 1, "float v{i} = x * {i}.5;\n")
        + f"for (int i = 0; i <= n; i++) {{\n{steps}\n}}\nx = v0;"
    )


@shape(500)
def globals_in_functions(count: int) -> str:
    function = "float g{i} = 0.5; void f{i}(float x) {{ g{i} += x * u; }}"
    return program(
        repeat(count, "f{i}(x); x += g{i};"), declarations=repeat(count, function)
    )


@shape(400)
def uniforms(count: int) -> str:
    return program(
        repeat(count, "x = x * u + u{i};"),
        declarations=repeat(count, "uniform float u{i};"),
        script=repeat(count, "uniform float u{i} 0.5\n") + DRAW,
    )


@shape(400)
def block_members(count: int) -> str:
    return program(
        repeat(count, "x = x * u + m{i};"),
        declarations=f"uniform Block {{ {repeat(count, 'float m{i};')} }};",
        script=repeat(count, "uniform float m{i} 0.5\n") + DRAW,
    )


@shape(1000)
def struct_members(count: int) -> str:
    return program(
        "S s;\n"
        + repeat(count, "s.m{i} = x * {i}.5;\n")
        + repeat(count, "x = x * u + s.m{i};"),
        declarations=f"struct S {{ {repeat(count, 'float m{i};')} }};",
    )


@shape(1000)
def structs(count: int) -> str:
    return program(
        repeat(count, "x = S{i}(x, {i}.5).a * u;"),
        declarations=repeat(count, "struct S{i} {{ float a, b; }};"),
    )


@shape(1000)
def array_elements(count: int) -> str:
    stores = repeat(count, "a[{i}] = x * {i}.5;")
    return program(f"float a[{count}];\n{stores}\nx = a[n];")


@shape(5000)
def constant_elements(count: int) -> str:
    elements = repeat(count, "{i}.5", ", ")
    return program(
        "x *= table[n];", declarations=f"const float table[] = float[]({elements});"
    )


@shape(2000)
def copied_elements(count: int) -> str:
    return program(
        f"float a[{count}], b[{count}];\n"
        "a[n] = x; b = a; b[n + 1] = u; x = a == b ? x : b[2 * n];"
    )


@shape(3000)
def macros(count: int) -> str:
    return program(
        repeat(count, "x = M{i}(x);"),
        declarations=repeat(count, "#define M{i}(a) ((a) * u + {i}.5)"),
    )


@shape(10_000)
def conditionals(count: int) -> str:
    return program(repeat(count, "#if {i} < 0\nx = 0.0;\n#endif"))
