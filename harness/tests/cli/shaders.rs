//! The tests that the scratch projects are made of.

/// Doubles 1 four times, in a loop at line 9. It has no probe, so any number of trips passes.
pub(crate) const LOOP: &str = "\
[require]
GLSL >= 4.30

[compute shader]
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Out { int result; };
void main() {
    int x = 1;
    for (int i = 0; i < 4; i++)
        x *= 2;
    result = x;
}

[test]
ssbo 0 4
compute 1 1 1
";

/// Green, if `max` gives the larger number. The probe is at line 14.
pub(crate) const MAX: &str = "\
[require]
GLSL >= 1.30
SIZE 8 8

[vertex shader passthrough]

[fragment shader]
uniform vec2 k;
void main() { gl_FragColor = vec4(0.0, max(k.x, k.y), 0.0, 1.0); }

[test]
uniform vec2 k 0.0 1.0
draw rect -1 -1 2 2
probe all rgba 0 1 0 1
";

/// Red and green count pixels from the bottom left. The pixel at `spot`, now outside, is blue too.
pub(crate) const GRADIENT: &str = "\
[require]
GLSL >= 1.30
SIZE 8 8

[vertex shader passthrough]

[fragment shader]
uniform ivec2 spot;
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    gl_FragColor = vec4(vec2(at) / 255.0, float(at == spot), 1.0);
}

[test]
uniform ivec2 spot 9 9
draw rect -1 -1 2 2
";

/// Skipped: no device has this extension.
pub(crate) const SKIP: &str = "[require]\nGLSL >= 1.30\nGL_NONE_such_extension\n";

/// [`MAX`] with the wrong function, which fails its probe.
pub(crate) fn min_for_max() -> String {
    MAX.replace("max(", "min(")
}

/// [`LOOP`] with a loop that never ends.
pub(crate) fn endless() -> String {
    LOOP.replace("i < 4; i++", "result == 0; i++")
}
