//! A seeded generator of compute shaders whose results GLSL defines.
//!
//! Shift counts and indices are masked, divisors are positive, every loop ends, every variable is
//! initialised, and only statements have effects. Each invocation has its own part of the buffer.

use std::fmt::Write;

use fastrand::Rng;

const INVOCATIONS: usize = 8;
/// The words of the buffer that each invocation owns.
pub(crate) const WORDS: usize = 16;
pub(crate) const ARRAY_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Numbers {
    /// Only what any driver must compute to the bit.
    Integers,
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Type {
    Bool,
    Int,
    Uint,
    Int64,
    Uint64,
    Float,
    Double,
}

impl Type {
    pub(crate) fn name(self) -> &'static str {
        [
            "bool", "int", "uint", "int64_t", "uint64_t", "float", "double",
        ][self as usize]
    }

    pub(crate) fn vector(self) -> &'static str {
        ["bvec", "ivec", "uvec", "i64vec", "u64vec", "vec", "dvec"][self as usize]
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Type::Float | Type::Double)
    }
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) ty: Type,
    /// An array or a vector, of [`ARRAY_LENGTH`].
    pub(crate) is_indexed: bool,
    pub(crate) is_writable: bool,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) result: Type,
    /// Each with whether it is `inout`.
    pub(crate) params: Vec<(Type, bool)>,
}

pub(crate) struct Generator {
    pub(crate) rng: Rng,
    pub(crate) types: &'static [Type],
    pub(crate) variables: Vec<Variable>,
    pub(crate) functions: Vec<Function>,
    /// The result of the function that is being written. `None` in `main`.
    pub(crate) result: Option<Type>,
    text: String,
    indent: usize,
    names: usize,
}

pub(crate) fn generate(seed: u64, numbers: Numbers) -> String {
    use Type::*;
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        types: match numbers {
            Numbers::Integers => &[Bool, Int, Int, Uint, Uint, Int64, Uint64],
            Numbers::All => &[Bool, Int, Uint, Int64, Uint64, Float, Float, Double],
        },
        variables: Vec::new(),
        functions: Vec::new(),
        result: None,
        text: String::new(),
        indent: 0,
        names: 0,
    };
    generator.file();
    generator.text
}

impl Generator {
    fn file(&mut self) {
        self.line("[require]\nGLSL >= 4.50\nGL_ARB_gpu_shader_int64\n\n[compute shader]");
        self.line("#extension GL_ARB_gpu_shader_int64 : require");
        self.line(format!("layout(local_size_x = {INVOCATIONS}) in;"));
        self.line(format!(
            "layout(std430, binding = 0) buffer Results {{ uint words[{INVOCATIONS}][{WORDS}]; }};"
        ));
        self.line("#define id gl_LocalInvocationIndex");
        self.line("uint hash = 0u;");
        let commands = self.uniforms();
        for _ in 0..self.rng.u8(..3) {
            let ty = self.any_type();
            let (name, value) = (self.name("g"), self.literal(ty));
            self.line(format!("{} {name} = {value};", ty.name()));
            self.declare(name, ty, true);
        }
        for _ in 0..self.rng.u8(..4) {
            self.function();
        }
        self.open("void main()");
        self.line("use_uniforms();");
        for _ in 0..3 {
            self.declaration();
        }
        self.statements(3);
        self.line("words[id][0] ^= hash;");
        self.close();
        self.line(format!("\n[test]\nssbo 0 {}", INVOCATIONS * WORDS * 4));
        self.line(commands + "compute 1 1 1");
    }

    /// Declares a uniform of each type, and returns the commands that set them.
    fn uniforms(&mut self) -> String {
        let mut commands = String::new();
        for &ty in self.types.iter().filter(|&&ty| ty != Type::Bool) {
            let name = self.name("u");
            self.line(format!("uniform {} {name};", ty.name()));
            writeln!(
                commands,
                "uniform {} {name} {:#x}",
                ty.name(),
                self.bits(ty)
            )
            .unwrap();
            self.declare(name, ty, false);
        }
        // Setting a uniform that no code names is an error.
        let all = self.variables.clone();
        self.open("void use_uniforms()");
        all.iter()
            .for_each(|uniform| self.observe(&uniform.name, uniform.ty));
        self.close();
        commands
    }

    fn function(&mut self) {
        let function = Function {
            name: self.name("f"),
            result: self.any_type(),
            params: (0..self.rng.u8(..4))
                .map(|_| (self.any_type(), self.rng.bool()))
                .collect(),
        };
        let outer = self.variables.len();
        let mut params = Vec::new();
        for &(ty, is_inout) in &function.params {
            let name = self.name("p");
            params.push(format!(
                "{}{} {name}",
                if is_inout { "inout " } else { "" },
                ty.name()
            ));
            self.declare(name, ty, true);
        }
        self.result = Some(function.result);
        self.open(format!(
            "{} {}({})",
            function.result.name(),
            function.name,
            params.join(", ")
        ));
        self.statements(2);
        let value = self.expression(function.result, 2);
        self.line(format!("return {value};"));
        self.close();
        self.result = None;
        self.variables.truncate(outer);
        self.functions.push(function);
    }

    /// Folds a value into the invocation's hash, with all NaNs alike.
    pub(crate) fn observe(&mut self, value: &str, ty: Type) {
        let bits = match ty {
            Type::Bool | Type::Int | Type::Uint => format!("uint({value})"),
            Type::Int64 | Type::Uint64 => format!("uint({value}) ^ uint({value} >> 32) * 7u"),
            Type::Float => format!("isnan({value}) ? 1u : floatBitsToUint({value})"),
            Type::Double => format!(
                "isnan({value}) ? 1u : unpackDouble2x32({value}).x ^ unpackDouble2x32({value}).y * 7u"
            ),
        };
        self.line(format!("hash = hash * 31u + ({bits});"));
    }

    pub(crate) fn declare(&mut self, name: String, ty: Type, is_writable: bool) {
        self.variables.push(Variable {
            name,
            ty,
            is_indexed: false,
            is_writable,
        });
    }

    pub(crate) fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(crate) fn any_type(&mut self) -> Type {
        self.pick(self.types)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub(crate) fn line(&mut self, text: impl AsRef<str>) {
        writeln!(self.text, "{:1$}{2}", "", self.indent * 4, text.as_ref()).unwrap();
    }

    pub(crate) fn open(&mut self, head: impl AsRef<str>) {
        self.line(format!("{} {{", head.as_ref()));
        self.indent += 1;
    }

    pub(crate) fn close(&mut self) {
        self.indent -= 1;
        self.line("}");
    }
}
