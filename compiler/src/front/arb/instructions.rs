//! The instruction set, with each instruction's meaning in GLSL.

use crate::Stage;

/// What an instruction takes after its destination.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operands {
    Vectors(usize),
    /// Each names one component.
    Scalars(usize),
    /// A vector, and for each component of the result a sign and a source.
    Swizzle,
    /// A vector, a texture unit and a target.
    Texture,
}

pub(super) struct Instruction {
    name: &'static str,
    /// The one kind of program that has it, unless both do.
    only_in: Option<Stage>,
    pub(super) operands: Operands,
    /// An expression of the operands `a`, `b` and `c`, which a `vec4` is made from. For a texture
    /// instruction that is the coordinates, with the bias last.
    pub(super) meaning: &'static str,
}

const fn row(
    name: &'static str,
    only_in: Option<Stage>,
    operands: Operands,
    meaning: &'static str,
) -> Instruction {
    Instruction {
        name,
        only_in,
        operands,
        meaning,
    }
}

const BOTH: Option<Stage> = None;
const VERTEX: Option<Stage> = Some(Stage::Vertex);
const FRAGMENT: Option<Stage> = Some(Stage::Fragment);

const TABLE: &[Instruction] = {
    use Operands::*;
    &[
        row("ABS", BOTH, Vectors(1), "abs(a)"),
        row("ADD", BOTH, Vectors(2), "a + b"),
        row(
            "CMP",
            FRAGMENT,
            Vectors(3),
            "mix(c, b, lessThan(a, vec4(0)))",
        ),
        row("COS", FRAGMENT, Scalars(1), "cos(a)"),
        row("DP3", BOTH, Vectors(2), "dot(a.xyz, b.xyz)"),
        row("DP4", BOTH, Vectors(2), "dot(a, b)"),
        row("DPH", BOTH, Vectors(2), "dot(a.xyz, b.xyz) + b.w"),
        row("DST", BOTH, Vectors(2), "1, a.y * b.y, a.z, b.w"),
        row("EX2", BOTH, Scalars(1), "exp2(a)"),
        row(
            "EXP",
            VERTEX,
            Scalars(1),
            "exp2(floor(a)), fract(a), exp2(a), 1",
        ),
        row("FLR", BOTH, Vectors(1), "floor(a)"),
        row("FRC", BOTH, Vectors(1), "fract(a)"),
        row("LG2", BOTH, Scalars(1), "log2(a)"),
        row(
            "LIT",
            BOTH,
            Vectors(1),
            "1, max(a.x, 0), a.x > 0 ? pow(max(a.y, 0), clamp(a.w, -128, 128)) : 0, 1",
        ),
        row(
            "LOG",
            VERTEX,
            Scalars(1),
            "floor(log2(abs(a))), abs(a) / exp2(floor(log2(abs(a)))), log2(abs(a)), 1",
        ),
        row("LRP", FRAGMENT, Vectors(3), "a * b + (1 - a) * c"),
        row("MAD", BOTH, Vectors(3), "a * b + c"),
        row("MAX", BOTH, Vectors(2), "max(a, b)"),
        row("MIN", BOTH, Vectors(2), "min(a, b)"),
        row("MOV", BOTH, Vectors(1), "a"),
        row("MUL", BOTH, Vectors(2), "a * b"),
        row("POW", BOTH, Scalars(2), "pow(a, b)"),
        row("RCP", BOTH, Scalars(1), "1 / a"),
        row("RSQ", BOTH, Scalars(1), "inversesqrt(abs(a))"),
        row("SCS", FRAGMENT, Scalars(1), "cos(a), sin(a), 0, 1"),
        row("SGE", BOTH, Vectors(2), "greaterThanEqual(a, b)"),
        row("SIN", FRAGMENT, Scalars(1), "sin(a)"),
        row("SLT", BOTH, Vectors(2), "lessThan(a, b)"),
        row("SUB", BOTH, Vectors(2), "a - b"),
        row("SWZ", BOTH, Swizzle, "a"),
        row("TEX", FRAGMENT, Texture, "a.xyz, 0"),
        row("TXB", FRAGMENT, Texture, "a"),
        row("TXP", FRAGMENT, Texture, "a.xyz / a.w, 0"),
        row("XPD", BOTH, Vectors(2), "cross(a.xyz, b.xyz), 1"),
    ]
};

pub(super) fn find(name: &str, stage: Stage) -> Option<&'static Instruction> {
    let exists = |row: &&Instruction| row.only_in.is_none_or(|only| only == stage);
    TABLE.iter().filter(exists).find(|row| row.name == name)
}

/// A texture target's sampler type, and its lookup of the sampler `@` at `a`.
pub(super) fn target(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "1D" => ("sampler1D", "texture1D(@, a.x, a.w)"),
        "2D" => ("sampler2D", "texture2D(@, a.xy, a.w)"),
        "3D" => ("sampler3D", "texture3D(@, a.xyz, a.w)"),
        "CUBE" => ("samplerCube", "textureCube(@, a.xyz, a.w)"),
        "RECT" => ("sampler2DRect", "texture2DRect(@, a.xy)"),
        "SHADOW1D" => ("sampler1DShadow", "shadow1D(@, a.xyz, a.w)"),
        "SHADOW2D" => ("sampler2DShadow", "shadow2D(@, a.xyz, a.w)"),
        "SHADOWRECT" => ("sampler2DRectShadow", "shadow2DRect(@, a.xyz)"),
        _ => return None,
    })
}
