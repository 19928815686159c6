//! Parses a program's options, declarations and instructions, and writes its GLSL on the way.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bindings::{Bindings, MAX_PARAMETERS, Output};
use super::instructions::{self, Operands};
use super::tokens::{Parsed, Tokens};
use crate::{Stage, limits};

const VERTEX_OPTIONS: &[&str] = &["ARB_position_invariant"];
const FRAGMENT_OPTIONS: &[&str] = &[
    "ARB_draw_buffers",
    "ARB_fragment_coord_origin_upper_left",
    "ARB_fragment_coord_pixel_center_integer",
    "ARB_fragment_program_shadow",
    "ARB_fog_exp",
    "ARB_fog_exp2",
    "ARB_fog_linear",
    "ARB_precision_hint_fastest",
    "ARB_precision_hint_nicest",
];
/// How much of a fragment's own colour is left by each kind of fog.
const FOG_FACTORS: [(&str, &str); 3] = [
    ("ARB_fog_exp", "exp(-gl_Fog.density * gl_FogFragCoord)"),
    (
        "ARB_fog_exp2",
        "exp(-pow(abs(gl_Fog.density * gl_FogFragCoord), 2.0))",
    ),
    (
        "ARB_fog_linear",
        "(gl_Fog.end - gl_FogFragCoord) * gl_Fog.scale",
    ),
];

/// What a name stands for, with its GLSL.
#[derive(Clone)]
enum Symbol {
    /// An attribute or a parameter.
    Input(String),
    Array {
        name: String,
        length: u32,
    },
    Temporary(String),
    Output(Output),
    Address(String),
}

pub(super) fn to_glsl(stage: Stage, tokens: Tokens) -> Parsed<String> {
    let mut program = Program {
        tokens,
        bindings: Bindings {
            stage,
            declarations: Default::default(),
        },
        options: Vec::new(),
        symbols: FxHashMap::default(),
        outputs: BTreeMap::new(),
        targets: FxHashMap::default(),
        body: Vec::new(),
    };
    program.header()?;
    while !program.tokens.eat("END") {
        program.statement()?;
        program.tokens.expect(";")?;
    }
    Ok(program.finish())
}

struct Program<'a> {
    tokens: Tokens<'a>,
    bindings: Bindings,
    options: Vec<&'a str>,
    symbols: FxHashMap<&'a str, Symbol>,
    /// The `vec4` that gathers each output until the end.
    outputs: BTreeMap<Output, String>,
    /// The target that each texture unit is used with.
    targets: FxHashMap<u32, &'a str>,
    body: Vec<String>,
}

impl<'a> Program<'a> {
    fn is_vertex(&self) -> bool {
        self.bindings.stage == Stage::Vertex
    }

    fn attribute_keyword(&self) -> &'static str {
        if self.is_vertex() {
            "vertex"
        } else {
            "fragment"
        }
    }

    fn header(&mut self) -> Parsed<()> {
        let (header, known) = match self.is_vertex() {
            true => ("!!ARBvp1.0", VERTEX_OPTIONS),
            false => ("!!ARBfp1.0", FRAGMENT_OPTIONS),
        };
        self.tokens.expect(header)?;
        while self.tokens.eat("OPTION") {
            let option = self.tokens.take();
            if !known.contains(&option) {
                return Err(self
                    .tokens
                    .expected(&format!("one of {}", known.join(", "))));
            }
            let are_rivals = |other: &&str| {
                let families = ["ARB_fog_", "ARB_precision_hint_"];
                *other != option
                    && families
                        .iter()
                        .any(|f| option.starts_with(f) && other.starts_with(f))
            };
            if let Some(other) = self.options.iter().copied().find(are_rivals) {
                return Err(self
                    .tokens
                    .error(format!("this option contradicts `{other}`")));
            }
            self.options.push(option);
            self.tokens.expect(";")?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed<()> {
        match self.tokens.take() {
            "TEMP" => self.registers("vec4", Symbol::Temporary),
            "ADDRESS" if self.is_vertex() => self.registers("int", Symbol::Address),
            keyword @ ("ATTRIB" | "PARAM" | "OUTPUT" | "ALIAS") => self.declaration(keyword),
            "ARL" if self.is_vertex() => {
                let address = self.address()?;
                self.tokens.expect(",")?;
                let value = self.scalar()?;
                self.body.push(format!("{address} = int(floor({value}));"));
                Ok(())
            }
            "KIL" if !self.is_vertex() => {
                let value = self.vector()?;
                self.body
                    .push(format!("if (any(lessThan({value}, vec4(0)))) discard;"));
                Ok(())
            }
            name => self.instruction(name),
        }
    }

    fn new_name(&mut self) -> Parsed<&'a str> {
        let name = self.tokens.name()?;
        let is_reserved = [
            "program",
            "result",
            "state",
            "texture",
            self.attribute_keyword(),
        ]
        .contains(&name)
            || instructions::find(name, self.bindings.stage).is_some();
        if is_reserved || self.symbols.contains_key(name) {
            return Err(self.tokens.error(format!("`{name}` already has a meaning")));
        }
        Ok(name)
    }

    /// Declares a GLSL variable. The program's own names may be GLSL's keywords, so none is used.
    fn variable(&mut self, ty: &str, value: &str) -> String {
        let name = format!("r{}", self.body.len());
        self.body.push(format!("{ty} {name} = {ty}({value});"));
        name
    }

    fn registers(&mut self, ty: &str, symbol: fn(String) -> Symbol) -> Parsed<()> {
        loop {
            let name = self.new_name()?;
            let variable = self.variable(ty, "0");
            self.symbols.insert(name, symbol(variable));
            if !self.tokens.eat(",") {
                return Ok(());
            }
        }
    }

    fn declaration(&mut self, keyword: &str) -> Parsed<()> {
        let name = self.new_name()?;
        let symbol = if keyword == "PARAM" && self.tokens.eat("[") {
            self.array()?
        } else {
            self.tokens.expect("=")?;
            match keyword {
                "PARAM" => Symbol::Input(self.parameter()?),
                "ATTRIB" => {
                    self.tokens.expect(self.attribute_keyword())?;
                    Symbol::Input(self.bindings.attribute(&mut self.tokens)?)
                }
                "OUTPUT" => {
                    self.tokens.expect("result")?;
                    Symbol::Output(self.bindings.output(&mut self.tokens)?)
                }
                _ => self.symbol()?,
            }
        };
        self.symbols.insert(name, symbol);
        Ok(())
    }

    fn array(&mut self) -> Parsed<Symbol> {
        let declared = match self.tokens.peek(0) {
            "]" => None,
            _ => Some(self.tokens.integer(MAX_PARAMETERS + 1)?),
        };
        ["]", "=", "{"]
            .into_iter()
            .try_for_each(|word| self.tokens.expect(word))?;
        let mut items = self.bindings.parameters(&mut self.tokens)?;
        while items.len() <= MAX_PARAMETERS as usize && self.tokens.eat(",") {
            items.extend(self.bindings.parameters(&mut self.tokens)?);
        }
        let length = items.len() as u32;
        if length > MAX_PARAMETERS {
            return Err(self.tokens.error(format!(
                "over the limit on parameters in an array ({MAX_PARAMETERS})"
            )));
        }
        self.tokens.expect("}")?;
        if let Some(declared) = declared.filter(|&declared| declared != length) {
            return Err(self
                .tokens
                .error(format!("an array of {declared} is given {length} vectors")));
        }
        let name = self.variable("vec4[]", &items.join(", "));
        Ok(Symbol::Array { name, length })
    }

    fn parameter(&mut self) -> Parsed<String> {
        let vectors = <[String; 1]>::try_from(self.bindings.parameters(&mut self.tokens)?);
        let [vector] =
            vectors.map_err(|_| self.tokens.error("only an array takes several vectors"))?;
        Ok(vector)
    }

    fn symbol(&mut self) -> Parsed<Symbol> {
        let name = self.tokens.name()?;
        let symbol = self.symbols.get(name).cloned();
        symbol.ok_or_else(|| self.tokens.error(format!("`{name}` is not declared")))
    }

    fn address(&mut self) -> Parsed<String> {
        let Symbol::Address(address) = self.symbol()? else {
            return Err(self.tokens.expected("an address register"));
        };
        self.tokens.expect_field(&[("x", ())]).map(|()| address)
    }

    fn instruction(&mut self, name: &str) -> Parsed<()> {
        let plain = name.strip_suffix("_SAT").filter(|_| !self.is_vertex());
        let Some(instruction) = instructions::find(plain.unwrap_or(name), self.bindings.stage)
        else {
            return Err(self
                .tokens
                .expected("an instruction, a declaration or `END`"));
        };
        let (destination, mask) = self.destination()?;
        let (ty, count, operand): (_, _, fn(&mut Self) -> _) = match instruction.operands {
            Operands::Vectors(count) => ("vec4", count, Self::vector),
            Operands::Scalars(count) => ("float", count, Self::scalar),
            Operands::Swizzle => ("vec4", 1, Self::extended_swizzle),
            Operands::Texture => ("vec4", 1, Self::vector),
        };
        let mut code = String::new();
        for letter in ['a', 'b', 'c'].into_iter().take(count) {
            self.tokens.expect(",")?;
            code += &format!("{ty} {letter} = {}; ", operand(self)?);
        }
        let mut result = format!("vec4({})", instruction.meaning);
        if instruction.operands == Operands::Texture {
            code += &format!("a = {result}; ");
            result = self.lookup()?;
        }
        if plain.is_some() {
            result = format!("clamp({result}, 0.0, 1.0)");
        }
        self.body.push(format!(
            "{{ {code}{destination}.{mask} = {result}.{mask}; }}"
        ));
        Ok(())
    }

    /// A register and its write mask.
    fn destination(&mut self) -> Parsed<(String, &'a str)> {
        let symbol = match self.tokens.eat("result") {
            true => Symbol::Output(self.bindings.output(&mut self.tokens)?),
            false => self.symbol()?,
        };
        let register = match symbol {
            Symbol::Temporary(register) => register,
            Symbol::Output(output) => self.gatherer(output)?,
            _ => return Err(self.tokens.expected("a temporary or a result")),
        };
        if !self.tokens.eat(".") {
            return Ok((register, "xyzw"));
        }
        let mask = self.tokens.take();
        let is_mask = self
            .components(mask)
            .is_some_and(|all| all.is_sorted_by(|a, b| a < b));
        is_mask
            .then_some((register, mask))
            .ok_or_else(|| self.tokens.expected("a write mask"))
    }

    fn gatherer(&mut self, output: Output) -> Parsed<String> {
        if output.variable == "gl_Position" && self.options.contains(&"ARB_position_invariant") {
            return Err(self
                .tokens
                .error("a position-invariant program may not write the position"));
        }
        if let Some(register) = self.outputs.get(&output) {
            return Ok(register.clone());
        }
        let register = self.variable("vec4", "0, 0, 0, 1");
        self.outputs.insert(output, register.clone());
        Ok(register)
    }

    /// The index of each letter, if all come from `xyzw` or, in a fragment program, from `rgba`.
    fn components(&self, letters: &str) -> Option<Vec<usize>> {
        let sets = &["xyzw", "rgba"][..if self.is_vertex() { 1 } else { 2 }];
        let indices = |set: &&str| letters.chars().map(|letter| set.find(letter)).collect();
        sets.iter()
            .find_map(indices)
            .filter(|_| !letters.is_empty())
    }

    fn source(&mut self) -> Parsed<String> {
        if self.tokens.eat(self.attribute_keyword()) {
            return self.bindings.attribute(&mut self.tokens);
        }
        if self.tokens.is_number_next() || ["{", "state", "program"].contains(&self.tokens.peek(0))
        {
            return self.parameter();
        }
        match self.symbol()? {
            Symbol::Input(value) | Symbol::Temporary(value) => Ok(value),
            Symbol::Array { name, length } => {
                self.tokens.expect("[")?;
                let index = self.array_index(length)?;
                self.tokens.expect("]").map(|()| format!("{name}[{index}]"))
            }
            _ => Err(self.tokens.expected("a register that can be read")),
        }
    }

    fn array_index(&mut self, length: u32) -> Parsed<String> {
        if self.tokens.is_number_next() {
            return Ok(self.tokens.integer(length)?.to_string());
        }
        let address = self.address()?;
        if self.tokens.peek(0) == "]" {
            return Ok(address);
        }
        let sign = if self.tokens.minus() { '-' } else { '+' };
        Ok(format!(
            "{address} {sign} {}",
            self.tokens.integer(MAX_PARAMETERS)?
        ))
    }

    /// A source with its sign, and the letters that follow it, of which there may be these many.
    fn swizzled(&mut self, counts: &[usize], what: &str) -> Parsed<String> {
        let sign = if self.tokens.minus() { "-" } else { "" };
        let source = self.source()?;
        let letters = if self.tokens.eat(".") {
            self.tokens.take()
        } else {
            "xyzw"
        };
        if !counts.contains(&letters.len()) || self.components(letters).is_none() {
            return Err(self.tokens.expected(what));
        }
        Ok(format!("{sign}{source}.{letters}"))
    }

    fn vector(&mut self) -> Parsed<String> {
        Ok(format!(
            "vec4({})",
            self.swizzled(&[1, 4], "a swizzle of one or four components")?
        ))
    }

    fn scalar(&mut self) -> Parsed<String> {
        self.swizzled(&[1], "one component, such as `.x`")
    }

    fn extended_swizzle(&mut self) -> Parsed<String> {
        let source = self.source()?;
        let mut parts = Vec::new();
        for _ in 0..4 {
            self.tokens.expect(",")?;
            let sign = if self.tokens.minus() { "-" } else { "" };
            parts.push(match self.tokens.take() {
                digit @ ("0" | "1") => format!("{sign}{digit}.0"),
                letter if letter.len() == 1 && self.components(letter).is_some() => {
                    format!("{sign}{source}.{letter}")
                }
                _ => return Err(self.tokens.expected("0, 1 or a component")),
            });
        }
        Ok(format!("vec4({})", parts.join(", ")))
    }

    /// `, texture[n], TARGET`.
    fn lookup(&mut self) -> Parsed<String> {
        self.tokens.expect(",")?;
        self.tokens.expect("texture")?;
        let unit = self
            .tokens
            .optional_index(limits::MAX_TEXTURE_IMAGE_UNITS as u32)?;
        self.tokens.expect(",")?;
        let name = self.tokens.take();
        let is_offered =
            !name.starts_with("SHADOW") || self.options.contains(&"ARB_fragment_program_shadow");
        let Some((sampler, lookup)) = instructions::target(name).filter(|_| is_offered) else {
            return Err(self.tokens.expected("a texture target"));
        };
        if let Some(other) = self
            .targets
            .insert(unit, name)
            .filter(|&other| other != name)
        {
            return Err(self
                .tokens
                .error(format!("unit {unit} is already used as {other}")));
        }
        let qualifiers = format!("layout(binding = {unit}) uniform {sampler}");
        Ok(lookup.replace(
            '@',
            &self.bindings.declare(qualifiers, format!("texture_{unit}")),
        ))
    }

    fn finish(mut self) -> String {
        let fog = FOG_FACTORS
            .iter()
            .find(|(option, _)| self.options.contains(option));
        for (Output { variable, swizzle }, register) in &self.outputs {
            if let Some((_, factor)) = fog.filter(|_| swizzle.is_empty()) {
                self.body.push(format!(
                    "{register}.rgb = mix(gl_Fog.color.rgb, {register}.rgb, clamp({factor}, 0.0, 1.0));"
                ));
            }
            self.body.push(format!("{variable} = {register}{swizzle};"));
        }
        if self.options.contains(&"ARB_position_invariant") {
            self.body.push("gl_Position = ftransform();".to_owned());
        }
        let conventions = self
            .options
            .iter()
            .filter_map(|o| o.strip_prefix("ARB_fragment_coord_"));
        let conventions = conventions.collect::<Vec<_>>().join(", ");
        if !conventions.is_empty() {
            self.bindings.declare(
                format!("layout({conventions}) in vec4"),
                "gl_FragCoord".to_owned(),
            );
        }
        let declarations: Vec<String> = self.bindings.declarations.into_iter().collect();
        let declarations = declarations.join("\n");
        let body = self.body.join("\n");
        format!("#version 420 compatibility\n{declarations}\nvoid main() {{\n{body}\n}}\n")
    }
}
