//! The `values` of a case: its inputs, its uniforms and the outputs that they must give.

use snout_compiler::reflection::{NumericType, ScalarType};

use super::lexer::{Kind, Lexer, Parsed};
use crate::formats::ScriptError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Input,
    Uniform,
    Output,
}

pub(super) struct Value<'a> {
    pub(super) line: u32,
    pub(super) role: Role,
    pub(super) ty: NumericType,
    /// That of a uniform may be of a member or an element.
    pub(super) name: String,
    pub(super) type_name: &'a str,
    /// The components of each alternative in turn.
    components: Vec<f64>,
}

impl Value<'_> {
    fn alternatives(&self) -> usize {
        self.components.len() / self.ty.components() as usize
    }

    /// Its components in one of the case's runs. A single alternative serves for all.
    pub(super) fn in_run(&self, run: usize) -> &[f64] {
        let count = self.ty.components() as usize;
        &self.components[run % self.alternatives() * count..][..count]
    }

    /// Such as `in0 = vec2(1, 0.5)`.
    pub(super) fn show(&self, run: usize) -> String {
        let show = |component: &f64| match self.ty.scalar {
            ScalarType::Bool => (*component != 0.0).to_string(),
            _ => component.to_string(),
        };
        let components: Vec<_> = self.in_run(run).iter().map(show).collect();
        match &components[..] {
            [only] => format!("{} = {only}", self.name),
            all => format!("{} = {}({})", self.name, self.type_name, all.join(", ")),
        }
    }
}

/// How often a case with these values is drawn.
pub(super) fn runs(values: &[Value<'_>]) -> usize {
    values.iter().map(Value::alternatives).max().unwrap_or(1)
}

pub(super) fn parse<'a>(lexer: &mut Lexer<'a>) -> Parsed<Vec<Value<'a>>> {
    let mut values = Vec::new();
    lexer.expect("{")?;
    while !lexer.eat("}") {
        values.push(value(lexer)?);
    }
    let runs = runs(&values);
    match values
        .iter()
        .find(|it| ![1, runs].contains(&it.alternatives()))
    {
        Some(odd) => {
            let (name, count) = (&odd.name, odd.alternatives());
            let message = format!("`{name}` has {count} values, where another has {runs}");
            Err(ScriptError::new(odd.line, message))
        }
        None => Ok(values),
    }
}

fn value<'a>(lexer: &mut Lexer<'a>) -> Parsed<Value<'a>> {
    const ROLES: [(&str, Role); 3] = [
        ("input", Role::Input),
        ("uniform", Role::Uniform),
        ("output", Role::Output),
    ];
    let line = lexer.next.line;
    let role = lexer.one_of("`input`, `uniform`, `output` or `}`", &ROLES)?;
    let type_name = lexer.next.text;
    let ty = lexer.take(Kind::Word, "a type such as `vec2`", type_of)?;
    let mut name = match lexer.next.kind {
        Kind::String => lexer.string("a name")?,
        _ => lexer.take(Kind::Word, "a name", Some)?,
    }
    .to_owned();
    while lexer.eat("[") {
        let index: u32 = lexer.take(Kind::Word, "an index", |word| word.parse().ok())?;
        lexer.expect("]")?;
        name += &format!("[{index}]");
        if lexer.next.kind == Kind::Word {
            name += lexer.advance().text;
        }
    }
    lexer.expect("=")?;
    let mut components = Vec::new();
    let is_list = lexer.eat("[");
    loop {
        alternative(lexer, ty, &mut components)?;
        if !(is_list && lexer.eat("|")) {
            break;
        }
    }
    if is_list {
        lexer.expect("]")?;
    }
    lexer.expect(";")?;
    Ok(Value {
        line,
        role,
        ty,
        name,
        type_name,
        components,
    })
}

fn alternative(lexer: &mut Lexer<'_>, ty: NumericType, out: &mut Vec<f64>) -> Parsed<()> {
    if ty.components() == 1 {
        out.push(component(lexer, ty.scalar)?);
        return Ok(());
    }
    lexer.take(Kind::Word, "a constructor of the value's type", |word| {
        type_of(word).filter(|&found| found == ty)
    })?;
    for index in 0..ty.components() {
        lexer.expect(if index == 0 { "(" } else { "," })?;
        out.push(component(lexer, ty.scalar)?);
    }
    lexer.expect(")")
}

fn component(lexer: &mut Lexer<'_>, scalar: ScalarType) -> Parsed<f64> {
    let sign = if scalar != ScalarType::Bool && lexer.eat("-") {
        -1.0
    } else {
        1.0
    };
    let number = match scalar {
        ScalarType::Bool => lexer.one_of("`true` or `false`", &[("false", 0.0), ("true", 1.0)]),
        ScalarType::Float => lexer.take(Kind::Word, "a number", |word| {
            word.parse()
                .ok()
                .filter(|it: &f64| (*it as f32).is_finite())
        }),
        ScalarType::Int => lexer.take(Kind::Word, "an integer", |word| {
            word.parse::<i32>().ok().map(f64::from)
        }),
        _ => lexer.take(Kind::Word, "an unsigned integer", |word| {
            word.parse::<u32>().ok().map(f64::from)
        }),
    };
    Ok(sign * number?)
}

fn type_of(name: &str) -> Option<NumericType> {
    const SCALARS: [(&str, &str, ScalarType); 4] = [
        ("float", "vec", ScalarType::Float),
        ("int", "ivec", ScalarType::Int),
        ("uint", "uvec", ScalarType::Uint),
        ("bool", "bvec", ScalarType::Bool),
    ];
    let side = |text: &str| {
        ["2", "3", "4"]
            .contains(&text)
            .then(|| text.as_bytes()[0] - b'0')
    };
    if let Some(shape) = name.strip_prefix("mat") {
        let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
        let scalar = ScalarType::Float;
        return Some(NumericType {
            scalar,
            columns: side(columns)?,
            rows: side(rows)?,
        });
    }
    SCALARS.into_iter().find_map(|(single, vector, scalar)| {
        let rows = if name == single {
            1
        } else {
            side(name.strip_prefix(vector)?)?
        };
        Some(NumericType {
            scalar,
            columns: 1,
            rows,
        })
    })
}
