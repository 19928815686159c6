//! Makes up a script for a program that has none, from its interface and a seed.
//!
//! Nothing tells which uniform scales the position, so the window is cut into tiles and each is
//! drawn with numbers of another style. Each number depends on the seed and on the name of what it
//! feeds, so adding a uniform moves no other. Expectations depend on all of this: it must not change.

use std::fmt::{self, Write};

use snout_compiler::reflection::{
    AttributeSource, DataType, Descriptor, Dimension, FixedAttribute, NumericType, Reflection,
    ResourceKind, ScalarType, TextureType, UniformStorage,
};
use snout_compiler::{Stage, limits};
use snout_device::{Compare, Filter, Format};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::formats::piglit::{Outline, ScriptError};
use crate::gl::script::Script;
use crate::gl::script::command::Command;
use crate::gl::script::texture::{Parameter, Target, Texels, Texture};
use crate::gl::script::unit::Unit;
use crate::session::Located;

const TILES_ACROSS: u32 = 4;
const TILE_SIZE: u32 = 16;
pub(crate) const WINDOW_SIZE: [u32; 2] = [TILES_ACROSS * TILE_SIZE; 2];
const TILES: u32 = TILES_ACROSS * TILES_ACROSS;
/// Enough for whole primitives of every kind.
const VERTICES_IN_A_TILE: u32 = 12;
const TEXTURE_SIZE: u32 = 8;
/// The bytes of a storage buffer beyond its block, for an open array.
const SPARE_BYTES: u32 = 256;

/// The interval that a tile's floats come from.
#[derive(Clone, Copy)]
struct Style {
    uniforms: [f64; 2],
    attributes: [f64; 2],
}

const STYLES: [Style; 4] = [
    Style {
        uniforms: [0.0, 1.0],
        attributes: [-1.5, 1.5],
    },
    Style {
        uniforms: [-1.0, 1.0],
        attributes: [-1.0, 1.0],
    },
    Style {
        uniforms: [0.1, 0.4],
        attributes: [-4.0, 4.0],
    },
    Style {
        uniforms: [0.5, 1.0],
        attributes: [-1.5, 0.5],
    },
];

/// The text of a made-up script, and the textures that no command could make.
pub(crate) struct RandomScript {
    text: String,
    textures: Vec<Texture>,
}

impl RandomScript {
    /// Gives the name of a feature if the program needs one that has no made-up inputs.
    pub(crate) fn new(
        seed: u64,
        reflection: &Reflection,
        stages: &[Stage],
    ) -> Result<Self, &'static str> {
        let mut writer = Writer {
            seed,
            reflection,
            text: String::new(),
        };
        let mut textures = Vec::new();
        let mut bindings = String::new();
        let mut free_unit = 0;
        for uniform in &reflection.uniforms {
            let (DataType::Sampler(ty) | DataType::Image(ty)) = uniform.ty else {
                continue;
            };
            let is_image = matches!(uniform.ty, DataType::Image(_));
            let units = match is_image {
                true => limits::MAX_IMAGE_UNITS,
                false => limits::MAX_COMBINED_TEXTURE_IMAGE_UNITS - limits::MAX_DRAW_BUFFERS,
            };
            let UniformStorage::Opaque { descriptor, .. } = uniform.storage else {
                continue;
            };
            for (element, name) in (0..).zip(elements(&uniform.name, uniform.array_size)) {
                let unit = unit_for(reflection, free_unit, units, descriptor.after(element));
                free_unit += u32::from(unit == Unit::Number(free_unit));
                textures.push(texture(unit, ty, writer.bits(&name, 0))?);
                bindings += &format!("uniform int {name} {unit}\n");
                if is_image {
                    bindings += &format!("image texture {unit} {}\n", format_of(ty.texel).1);
                }
            }
        }
        textures.extend(writer.input_attachments()?);
        let mut members = reflection
            .uniform_blocks
            .iter()
            .chain(&reflection.storage_blocks)
            .flat_map(|block| &block.members);
        if members.any(|member| member.is_address) {
            return Err("random inputs for buffer addresses");
        }
        let written = writer.file(stages, &bindings, free_unit);
        written.expect("a string takes any text");
        Ok(RandomScript {
            text: writer.text,
            textures,
        })
    }

    pub(crate) fn parse(&self) -> Result<Script<'_>, ScriptError> {
        let mut script = Outline::parse(&self.text)?.script()?;
        let create =
            |texture: &Texture| Located::new(1, Command::Texture(Box::new(texture.clone())));
        script
            .commands
            .list
            .splice(0..0, self.textures.iter().map(create));
        script.commands.is_made_up = true;
        Ok(script)
    }
}

/// GL's `number` for a descriptor, unless a Vulkan program has used up the `count` that GL has.
fn unit_for(reflection: &Reflection, number: u32, count: i32, descriptor: Descriptor) -> Unit {
    match number < count.cast_unsigned() || reflection.resources.is_empty() {
        true => Unit::Number(number),
        false => Unit::Descriptor(descriptor),
    }
}

/// The name of each element of an array, or the name alone.
fn elements(name: &str, size: Option<u32>) -> Vec<String> {
    match size {
        Some(size) => (0..size).map(|index| format!("{name}[{index}]")).collect(),
        None => vec![name.to_owned()],
    }
}

fn format_of(texel: ScalarType) -> (Format, &'static str) {
    match texel {
        ScalarType::Int => (Format::Rgba32Sint, "GL_RGBA32I"),
        ScalarType::Uint => (Format::Rgba32Uint, "GL_RGBA32UI"),
        _ => (Format::Rgba8Unorm, "GL_RGBA8"),
    }
}

fn texture(unit: Unit, ty: TextureType, seed: u64) -> Result<Texture, &'static str> {
    const NEAREST: &[Parameter] = &[
        Parameter::Minify(Filter::Nearest, None),
        Parameter::Magnify(Filter::Nearest),
    ];
    const LINEAR: &[Parameter] = &[Parameter::Minify(Filter::Linear, None)];
    const SHADOW: &[Parameter] = &[
        LINEAR[0],
        Parameter::Compares,
        Parameter::CompareFunction(Compare::Less),
    ];
    let target = Target::of(ty).ok_or(match ty.multisampled {
        true => "random inputs for multisample textures",
        false => "random inputs for buffer textures",
    })?;
    let layers = match target {
        Target::D1 | Target::D2 | Target::Rect => 1,
        Target::D1Array | Target::D2Array | Target::D3 => 2,
        Target::Cube => 6,
        Target::CubeArray => 12,
    };
    let (format, parameters) = match ty.texel {
        _ if ty.shadow => (Format::Depth32Float, SHADOW),
        ScalarType::Float => (format_of(ty.texel).0, LINEAR),
        _ => (format_of(ty.texel).0, NEAREST),
    };
    let height = if ty.dimension == Dimension::D1 {
        1
    } else {
        TEXTURE_SIZE
    };
    Ok(Texture {
        unit,
        target,
        format,
        size: [TEXTURE_SIZE, height],
        layers,
        first_level: 0,
        levels: 1,
        immutable: true,
        texels: Texels::Noise(seed),
        parameters,
    })
}

struct Writer<'a> {
    seed: u64,
    reflection: &'a Reflection,
    text: String,
}

impl Writer<'_> {
    fn bits(&self, name: &str, index: u32) -> u64 {
        xxh3_64_with_seed(&[name.as_bytes(), &index.to_le_bytes()].concat(), self.seed)
    }

    /// A value as a script writes it. Integers are small, as they count and index, and a matrix is
    /// near the identity.
    fn value(&self, name: &str, draw: u32, ty: NumericType, [low, high]: [f64; 2]) -> Vec<String> {
        let component = |index: u32| {
            let bits = self.bits(name, draw * 16 + index);
            let fraction = (bits % 1024) as f64 / 1024.0;
            let is_diagonal = index / u32::from(ty.rows) == index % u32::from(ty.rows);
            match ty.scalar.widened() {
                ScalarType::Bool => (bits % 2).to_string(),
                ScalarType::Float | ScalarType::Double if ty.columns > 1 => {
                    format!(
                        "{:.4}",
                        f64::from(u8::from(is_diagonal)) + (fraction - 0.5) / 4.0
                    )
                }
                ScalarType::Float | ScalarType::Double => {
                    format!("{:.4}", low + (high - low) * fraction)
                }
                _ => (bits % 4).to_string(),
            }
        };
        (0..ty.components()).map(component).collect()
    }

    /// A texture as large as the window for each.
    fn input_attachments(&self) -> Result<Vec<Texture>, &'static str> {
        let mut textures = Vec::new();
        for resource in &self.reflection.resources {
            if let ResourceKind::InputAttachment { ty, index } = resource.kind
                && let Some(first) = resource.descriptor
            {
                let ty = TextureType {
                    dimension: Dimension::D2,
                    ..ty
                };
                for element in 0..resource.count() {
                    let unit = Unit::Descriptor(first.after(element));
                    let seed = self.bits("attachment", index.saturating_add(element));
                    textures.push(Texture {
                        size: WINDOW_SIZE,
                        ..texture(unit, ty, seed)?
                    });
                }
            }
        }
        Ok(textures)
    }

    fn file(&mut self, stages: &[Stage], bindings: &str, free_unit: u32) -> fmt::Result {
        writeln!(self.text, "[require]")?;
        self.vertex_data()?;
        write!(self.text, "[test]\n{bindings}")?;
        self.buffers()?;
        if stages.contains(&Stage::Compute) {
            self.uniforms(0)?;
            return writeln!(self.text, "compute 2 2 1");
        }
        self.attachments(free_unit)?;
        let is_tessellated = stages.contains(&Stage::TessEval);
        let mode = if is_tessellated {
            "GL_PATCHES"
        } else {
            "GL_TRIANGLES"
        };
        for tile in 0..TILES {
            self.uniforms(tile)?;
            let [x, y] = [tile % TILES_ACROSS, tile / TILES_ACROSS].map(|n| n * TILE_SIZE);
            writeln!(
                self.text,
                "viewport indexed 0 {x} {y} {TILE_SIZE} {TILE_SIZE}"
            )?;
            let first = tile * VERTICES_IN_A_TILE;
            writeln!(self.text, "draw arrays {mode} {first} {VERTICES_IN_A_TILE}")?;
        }
        Ok(())
    }

    fn vertex_data(&mut self) -> fmt::Result {
        let mut columns = Vec::new();
        for attribute in &self.reflection.attributes {
            let location = match attribute.source {
                AttributeSource::Generic(location) => location,
                AttributeSource::Fixed(FixedAttribute::Vertex) => 0,
                AttributeSource::Fixed(_) => continue,
            };
            let ty = NumericType {
                columns: 1,
                ..attribute.ty
            };
            for slot in 0..attribute.slots() {
                columns.push((format!("{}#{slot}", attribute.name), location + slot, ty));
            }
        }
        if columns.is_empty() {
            return Ok(());
        }
        writeln!(self.text, "[vertex data]")?;
        for (_, location, ty) in &columns {
            let stored = NumericType { rows: 1, ..*ty };
            write!(self.text, "{location}/{stored}/{ty} ")?;
        }
        for vertex in 0..TILES * VERTICES_IN_A_TILE {
            writeln!(self.text)?;
            let tile = vertex / VERTICES_IN_A_TILE;
            for (name, _, ty) in &columns {
                let mut value = self.value(name, vertex, *ty, style(tile).attributes);
                // A fourth component is often a position's w.
                if let Some(w) = value.get_mut(3).filter(|_| tile < TILES / 2) {
                    *w = "1".to_owned();
                }
                write!(self.text, "{} ", value.join(" "))?;
            }
        }
        writeln!(self.text)
    }

    fn buffers(&mut self) -> fmt::Result {
        for block in &self.reflection.storage_blocks {
            let Some(descriptor) = block.descriptor else {
                continue;
            };
            let count = limits::MAX_SHADER_STORAGE_BUFFER_BINDINGS;
            let binding = unit_for(self.reflection, block.binding, count, descriptor);
            let size = block.size + SPARE_BYTES;
            writeln!(self.text, "ssbo {binding} {size}")?;
            for member in block
                .members
                .iter()
                .filter(|member| member.ty.scalar.widened() == ScalarType::Float)
            {
                let scalar = NumericType {
                    columns: 1,
                    rows: 1,
                    ..member.ty
                };
                let place = member.placement;
                let open_length = SPARE_BYTES / place.array_stride.max(1);
                let length = member
                    .array_size
                    .map_or(1, |size| if size == 0 { open_length } else { size });
                for element in 0..length {
                    let value = self.value(&member.name, element, member.ty, STYLES[0].uniforms);
                    for (index, number) in (0..).zip(value) {
                        let rows = u32::from(member.ty.rows);
                        let offset =
                            place.offset_of(scalar.scalar, element, index / rows, index % rows);
                        writeln!(
                            self.text,
                            "ssbo {binding} subdata {scalar} {offset} {number}"
                        )?;
                    }
                }
            }
        }
        for counters in &self.reflection.counter_buffers {
            writeln!(
                self.text,
                "atomic counter buffer {} {}",
                counters.binding,
                counters.size / 4
            )?;
        }
        Ok(())
    }

    /// The window serves for one output of floats. Anything else is drawn to textures.
    fn attachments(&mut self, free_unit: u32) -> fmt::Result {
        let mut texels = [None; limits::MAX_DRAW_BUFFERS as usize];
        for output in self
            .reflection
            .outputs
            .iter()
            .filter(|output| output.index == 0)
        {
            let slots = texels.iter_mut().skip(output.location as usize);
            slots
                .take(output.array_size.unwrap_or(1) as usize)
                .for_each(|slot| *slot = Some(output.ty.scalar));
        }
        let used = texels
            .iter()
            .rposition(Option::is_some)
            .map_or(0, |last| last + 1);
        if matches!(texels[..used], [] | [Some(ScalarType::Float)]) {
            return Ok(());
        }
        let [width, height] = WINDOW_SIZE;
        let mut units = String::new();
        for (unit, texel) in (free_unit..).zip(&texels[..used]) {
            let format = format_of(texel.unwrap_or(ScalarType::Float)).1;
            writeln!(
                self.text,
                "texture storage {unit} 2D {format} (1 {width} {height})"
            )?;
            write!(units, " {unit}")?;
        }
        writeln!(self.text, "fb tex 2d{units}")
    }

    fn uniforms(&mut self, tile: u32) -> fmt::Result {
        let reflection = self.reflection;
        for uniform in &reflection.uniforms {
            if let DataType::Numeric(ty) = uniform.ty {
                self.set(&uniform.name, uniform.array_size, ty, tile)?;
            }
        }
        for block in &reflection.uniform_blocks {
            writeln!(self.text, "block array index {}", block.array_index)?;
            for member in &block.members {
                self.set(&member.name, member.array_size, member.ty, tile)?;
            }
        }
        let vec4 = NumericType {
            scalar: ScalarType::Float,
            columns: 1,
            rows: 4,
        };
        for attribute in &reflection.attributes {
            let value = self.value(&attribute.name, tile, vec4, STYLES[0].uniforms);
            match attribute.source {
                AttributeSource::Fixed(FixedAttribute::Color) => {
                    writeln!(self.text, "color {}", value.join(" "))?
                }
                AttributeSource::Fixed(FixedAttribute::TexCoord(unit)) => {
                    writeln!(self.text, "texcoord {unit} ({})", value.join(", "))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn set(&mut self, name: &str, size: Option<u32>, ty: NumericType, tile: u32) -> fmt::Result {
        // A script sets booleans as integers.
        let scalar = if ty.scalar == ScalarType::Bool {
            ScalarType::Int
        } else {
            ty.scalar
        };
        for element in elements(name, size) {
            let value = self
                .value(&element, tile, ty, style(tile).uniforms)
                .join(" ");
            writeln!(
                self.text,
                "uniform {} {element} {value}",
                NumericType { scalar, ..ty }
            )?;
        }
        Ok(())
    }
}

fn style(tile: u32) -> Style {
    STYLES[tile as usize % STYLES.len()]
}
