"""Tests that grow in one way each, for `scaling.py`.

Their values come from uniforms and the pixel, so the optimiser cannot fold them.
"""

import json
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isqrt
from pathlib import Path

from measuring import pipe

DRAW = "draw rect -1 -1 2 2"
GREEN = "probe all rgba 0 1 0 1"
PASSTHROUGH = "[vertex shader passthrough]"

# Templates for `repeat`.
STEP = "x = x * u + {i}.5;"
BRANCH = "if (x > {i}.5) x = x * u; else x += 1.0;"
LOOP = "for (int i = 0; i <= n; i++) x = x * u + {i}.5;"
FUNCTION = "float f{i}(float x) {{ return x * u + {i}.5; }}"

# The contents of a folder, by name.
Files = Mapping[str, str | bytes]


@dataclass(frozen=True)
class Shape:
    # The smaller of the two sizes to measure.
    size: int
    files: Callable[[int], Files]
    flags: Sequence[str]
    # What each of its tests must give.
    status: str


SHAPES: dict[str, Shape] = {}

# It makes the files of a size, or the text of just one.
Generator = Callable[[int], Files | str]


def shape(
    size: int, *flags: str, suffix: str = "shader_test", status: str = "pass"
) -> Callable[[Generator], None]:
    """Lists a function as a shape, under its name."""

    def register(generate: Generator) -> None:
        def files(count: int) -> Files:
            made = generate(count)
            return {f"shape.{suffix}": made} if isinstance(made, str) else made

        SHAPES[generate.__name__.replace("_", "-")] = Shape(size, files, flags, status)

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


def numbered_test(number: int) -> str:
    return program(f"x *= u + {number}.0;")


@shape(300)
def files(count: int) -> Files:
    return {f"{number}.shader_test": numbered_test(number) for number in range(count)}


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
    return program(repeat(count, STEP))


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
    return program(repeat(count, BRANCH))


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
    return program(repeat(count, LOOP))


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
        declarations=repeat(count, FUNCTION),
    )


@shape(2000)
def unused_functions(count: int) -> str:
    return program(
        "",
        declarations=repeat(count, FUNCTION),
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


# Loose programs.


def kernel(body: str, declarations: str = "") -> str:
    """A compute shader for Vulkan that works on a float `x`, and stores it."""
    return f"""#version 450
layout(binding = 0) buffer Block {{ float u; int n; float result; }};
{declarations}
void main() {{
float x = u;
{body}
result = x;
}}
"""


def loose(shaders: Files, **keys: object) -> Files:
    """Adds a snout.yaml that makes a test of each shader, with a program's keys."""
    patterns = {"*": {"api": "vulkan", **keys}}
    return {**shaders, "snout.yaml": json.dumps({"shaders": patterns})}


def numbered_kernels(count: int) -> Files:
    return {f"{i}.comp": kernel(STEP.format(i=i)) for i in range(count)}


@shape(300)
def loose_files(count: int) -> Files:
    return loose(numbered_kernels(count))


@shape(300)
def loose_programs(count: int) -> Files:
    entries = repeat(count, "  p{i}: {{api: vulkan, stages: {{cs: {i}.comp}}}}")
    return {**numbered_kernels(count), "snout.yaml": f"programs:\n{entries}"}


@shape(200)
def loose_patterns(count: int) -> Files:
    entries = repeat(count, "  {i}.comp: {{api: vulkan}}")
    return {**numbered_kernels(count), "snout.yaml": f"shaders:\n{entries}"}


@shape(300)
def loose_variants(count: int) -> Files:
    return loose({"shape.comp": kernel("x *= N;")}, variants={"N": list(range(count))})


@shape(300)
def loose_includes(count: int) -> Files:
    headers = {f"{i}.h": f"{STEP.format(i=i)}\n" for i in range(count)}
    extension = "#extension GL_GOOGLE_include_directive : require"
    source = kernel(repeat(count, '#include "{i}.h"'), extension)
    return loose({**headers, "shape.comp": source})


# AmberScript.

AMBER_BUFFER = "BUFFER block DATA_TYPE float SIZE 4 FILL 0"
AMBER_BINDING = "BIND BUFFER block AS storage DESCRIPTOR_SET 0 BINDING 0"
AMBER_RUN = "RUN pipeline 1 1 1"


def amber(commands: str, shader: str = kernel("x += 1.0;"), form: str = "GLSL") -> str:
    return f"""#!amber
SHADER compute kernel {form}
{shader}
END
{AMBER_BUFFER}
PIPELINE compute pipeline
ATTACH kernel
{AMBER_BINDING}
END
{commands}
"""


@shape(3000, suffix="amber")
def amber_commands(count: int) -> str:
    return amber(repeat(count, f"{AMBER_RUN}\nEXPECT block IDX 8 EQ 1"))


@shape(5000, suffix="amber")
def amber_repeats(count: int) -> str:
    return amber(f"REPEAT {count}\n{AMBER_RUN}\nEND")


@shape(2000, suffix="amber")
def amber_buffers(count: int) -> str:
    step = "BUFFER b{i} DATA_TYPE int32 DATA {i} END\nEXPECT b{i} IDX 0 EQ {i}"
    return amber(f"{AMBER_RUN}\n{repeat(count, step)}")


@shape(30_000, suffix="amber")
def amber_values(count: int) -> str:
    values = repeat(count, "{i}", " ")
    return amber(
        f"BUFFER b DATA_TYPE int32 DATA {values} END\nEXPECT b IDX 0 EQ {values}"
    )


@shape(25, suffix="amber")
def amber_pipelines(count: int) -> str:
    shader = kernel(repeat(100, STEP)).replace("{", "{{").replace("}", "}}")
    step = (
        f"SHADER compute s{{i}} GLSL\n{shader}// {{i}}\nEND\n"
        f"PIPELINE compute p{{i}}\nATTACH s{{i}}\n{AMBER_BINDING}\nEND\nRUN p{{i}} 1 1 1"
    )
    return amber(repeat(count, step))


# VkScript.


def vkscript(commands: str) -> str:
    return f"[compute shader]\n{kernel('x += 1.0;')}[test]\nssbo 0 12\n{commands}\n"


@shape(3000, suffix="vk_shader_test")
def vkscript_commands(count: int) -> str:
    step = "ssbo 0 subdata float 0 {i}\ncompute 1 1 1\nprobe ssbo float 0 8 == {next}"
    return vkscript(repeat(count, step))


@shape(30_000, suffix="vk_shader_test")
def vkscript_values(count: int) -> str:
    values = repeat(count, "{i}", " ")
    return vkscript(f"ssbo 1 subdata int 0 {values}\nprobe ssbo int 1 0 == {values}")


@shape(2000, suffix="vk_shader_test")
def vkscript_draws(count: int) -> str:
    commands = repeat(count, f"{DRAW}\n{GREEN}")
    return f"""[require]
fbsize 4 4
{PASSTHROUGH}
[fragment shader]
#version 450
layout(location = 0) out vec4 color;
void main() {{ color = vec4(0, 1, 0, 1); }}
[test]
{commands}
"""


# dEQP's shader library.


def deqp_case(name: str, values: int = 1) -> str:
    return f"""case {name}
version 300 es
values {{
input int in0 = [ {repeat(values, "{i}", " | ")} ];
output int out0 = [ {repeat(values, "{next}", " | ")} ];
}}
both ""
#version 300 es
precision highp float;
precision highp int;
${{DECLARATIONS}}
void main() {{ ${{SETUP}} out0 = in0 + 1; ${{OUTPUT}} }}
""
end
"""


@shape(50, suffix="test")
def deqp_cases(count: int) -> str:
    return "".join(deqp_case(f"c{i}") for i in range(count))


@shape(300, suffix="test")
def deqp_values(count: int) -> str:
    return deqp_case("c", count)


@shape(50)
def deqp_imports(count: int) -> Files:
    imported = {f"{i}.cases": deqp_case("c") for i in range(count)}
    groups = repeat(count, 'group g{i} "A group"\nimport "{i}.cases"\nend')
    return {**imported, "shape.test": groups}


# WGSL.


def wgsl(body: str, declarations: str = "", entry_points: int = 1) -> Files:
    """A module whose compute shaders work on a float `x`, and store it."""
    mains = "\n".join(
        f"@compute @workgroup_size(1) fn main{index}() {{\n"
        f"let u = block.u; var x = u;\n{body}\nblock.result = x;\n}}"
        for index in range(entry_points)
    )
    module = f"""struct Block {{ u: f32, n: i32, result: f32 }}
@group(0) @binding(0) var<storage, read_write> block: Block;
{declarations}
{mains}
"""
    return loose({"shape.wgsl": module})


@shape(2000)
def wgsl_statements(count: int) -> Files:
    return wgsl(repeat(count, STEP))


@shape(500)
def wgsl_ifs(count: int) -> Files:
    return wgsl(repeat(count, "if x > {i}.5 {{ x = x * u; }} else {{ x += 1.0; }}"))


@shape(200)
def wgsl_loops(count: int) -> Files:
    return wgsl(repeat(count, f"for (var i = 0; i <= block.n; i++) {{{{ {STEP} }}}}"))


@shape(500)
def wgsl_functions(count: int) -> Files:
    function = "fn step{i}(x: f32) -> f32 {{ return x * block.u + {i}.5; }}"
    return wgsl(repeat(count, "x = step{i}(x);"), repeat(count, function))


@shape(30)
def wgsl_entry_points(count: int) -> Files:
    return wgsl(repeat(10, STEP), entry_points=count)


# SPIR-V, as glslang makes it.


def glslang(source: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "module.spv")
        command = ["glslangValidator", "-V", "--stdin", "-S", "comp", "-o", str(module)]
        pipe(command, source.encode())
        return module.read_bytes()


def spirv(body: str, declarations: str = "") -> Files:
    return loose({"shape.spv": glslang(kernel(body, declarations))})


def assembly(body: str) -> str:
    text = pipe(["spirv-dis", "-"], glslang(kernel(body))).decode()
    return amber(AMBER_RUN, text, "SPIRV-ASM")


@shape(2000)
def spirv_statements(count: int) -> Files:
    return spirv(repeat(count, STEP))


@shape(500)
def spirv_ifs(count: int) -> Files:
    return spirv(repeat(count, BRANCH))


@shape(300)
def spirv_loops(count: int) -> Files:
    return spirv(repeat(count, LOOP))


@shape(500)
def spirv_switch_cases(count: int) -> Files:
    cases = repeat(count, f"case {{i}}: {STEP} break;")
    return spirv(f"switch (n) {{\n{cases}\n}}")


@shape(300)
def spirv_breaks(count: int) -> Files:
    steps = repeat(count, f"if (x > {{next}}.0) break; {STEP}")
    return spirv(f"for (int i = 0; i <= n; i++) {{\n{steps}\n}}")


@shape(300)
def spirv_functions(count: int) -> Files:
    return spirv(repeat(count, "x = f{i}(x);"), repeat(count, FUNCTION))


@shape(1000, suffix="amber")
def spirv_assembly_statements(count: int) -> str:
    return assembly(repeat(count, STEP))


@shape(300, suffix="amber")
def spirv_assembly_ifs(count: int) -> str:
    return assembly(repeat(count, BRANCH))


# The search for random inputs.

SEED = "--random-inputs=1"


def searched(body: str, declarations: str = "") -> Files:
    return loose({"shape.comp": kernel(body, declarations)})


@shape(10, SEED)
def random_programs(count: int) -> Files:
    return loose(numbered_kernels(count))


@shape(300, SEED)
def random_statements(count: int) -> Files:
    return searched(repeat(count, "x = sin(x) * u + {i}.5;"))


@shape(20, SEED)
def random_branches(count: int) -> Files:
    return searched(repeat(count, "if (n == {i} * 37) x = x * u + {i}.5;"))


@shape(20, SEED)
def random_unreachable(count: int) -> Files:
    return searched(repeat(count, "if (sin(u + {i}.5) > 2.0 + u * u) x += {i}.5;"))


@shape(50, SEED)
def random_variables(count: int) -> Files:
    block = f"layout(binding = 1) uniform Inputs {{ {repeat(count, 'float m{i};')} }};"
    return searched(repeat(count, "x += sin(m{i});"), block)


@shape(10_000, SEED)
def random_elements(count: int) -> Files:
    block = f"layout(binding = 1) buffer Inputs {{ float data[{count}]; }};"
    return searched(f"for (int i = 0; i < {count}; i++) data[i] *= u;", block)


# The hazard checks.


def workgroup(body: str, count: int = 1, declarations: str = "") -> str:
    """Dispatches `count` workgroups, with a word of `slots` and of `data` for each invocation."""
    return f"""[require]
GLSL >= 4.30
[compute shader]
layout(local_size_x = 64) in;
layout(binding = 0) buffer Block {{ uint data[]; }};
shared uint slots[64];
{declarations}
void main() {{
uint id = gl_LocalInvocationIndex, x = id;
{body}
data[gl_GlobalInvocationID.x] = x;
}}
[test]
ssbo 0 {256 * count}
compute {count} 1 1
"""


EXCHANGE = "slots[id] = x; barrier(); x += slots[id ^ 1u]; barrier();"


@shape(5000)
def hazard_workgroups(count: int) -> str:
    return workgroup(EXCHANGE, count)


@shape(300)
def hazard_barriers(count: int) -> str:
    return workgroup(repeat(count, EXCHANGE))


@shape(5000)
def hazard_barrier_trips(count: int) -> str:
    return workgroup(f"for (int i = 0; i < {count}; i++) {{ {EXCHANGE} }}")


@shape(300, status="warn")
def hazard_races(count: int) -> str:
    return workgroup(
        repeat(count, "slots[id] = x; x += slots[id ^ 1u] + {i}u; barrier();")
    )


@shape(1000, "--validate")
def hazard_buffer_words(count: int) -> str:
    return workgroup("x += data[gl_GlobalInvocationID.x];", count)


@shape(1000, "--validate")
def hazard_atomics(count: int) -> str:
    body = "memoryBarrierBuffer(); atomicAdd(total, 1u);"
    test = workgroup(body, count, "layout(binding = 1) buffer Sum { uint total; };")
    return test.replace("[test]", "[test]\nssbo 1 4")


@shape(100, "--validate")
def hazard_checked_operations(count: int) -> str:
    return workgroup(repeat(count, "x += (x << (id & 7u)) / (id + {next}u);"))
