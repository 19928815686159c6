//! Loose uniforms: numbers, samplers and images outside blocks.

use std::ops::Range;

use snout_spirv::{Id, Variable};
use spirv::{Decoration, Op};

use super::{Home, Linker, TextureArray};
use crate::error::SpirvFeature;
use crate::front::spirv::interface::Leaf;
use crate::front::spirv::module::Module;
use crate::front::spirv::{Result, check_api_limit, invalid, unsupported};
use crate::front::stages::link_error;
use crate::interface::reflection::{DataType, Descriptor, Placement, Uniform, UniformStorage};
use crate::limits;

/// A loose uniform that an earlier stage has.
pub(super) struct Placed {
    word: u32,
    bindings: Vec<u32>,
    /// Its leaves among the reflection's uniforms.
    uniforms: Range<usize>,
}

impl Linker {
    pub(super) fn loose(&mut self, module: &Module<'_>, variable: &Variable) -> Result<Home> {
        let location = module.decoration(variable.id, Decoration::Location);
        let leaves = module.leaves(variable.ty)?;
        let mut arrays = texture_arrays(&leaves)?;
        if let Some(location) = location
            && let Some(placed) = self.by_location.get(&location)
        {
            let uniforms = &mut self.reflection.uniforms[placed.uniforms.clone()];
            let theirs = uniforms.iter().map(|it| (it.ty, it.array_size));
            let ours = leaves.iter().map(|it| (it.ty, it.array_size));
            if !theirs.eq(ours) || arrays.len() != placed.bindings.len() {
                let message = format!("uniforms of different types have location {location}");
                return Err(link_error(message));
            }
            for uniform in uniforms {
                uniform.stages.push(module.stage);
            }
            for (array, &binding) in arrays.iter_mut().zip(&placed.bindings) {
                array.binding = binding;
            }
            let word = placed.word;
            return Ok(Home::Loose { word, arrays });
        }

        let word = self.default_block.len() as u32;
        let end = word.saturating_add(module.words(variable.ty));
        check_api_limit("uniform components", end, limits::UNIFORM_COMPONENTS)?;
        if let Some(initializer) = variable.initializer {
            add_words(module, initializer, variable.ty, &mut self.default_block)?;
        }
        self.default_block.resize(end as usize, 0);
        for array in &mut arrays {
            array.binding = self.next_binding();
        }
        let first = self.reflection.uniforms.len();
        self.list_loose(module, variable, &leaves, word, &arrays);
        let placed = Placed {
            word,
            bindings: arrays.iter().map(|array| array.binding).collect(),
            uniforms: first..self.reflection.uniforms.len(),
        };
        self.by_location.extend(location.map(|it| (it, placed)));
        Ok(Home::Loose { word, arrays })
    }

    fn list_loose(
        &mut self,
        module: &Module<'_>,
        variable: &Variable,
        leaves: &[Leaf],
        mut word: u32,
        arrays: &[TextureArray],
    ) {
        let mut location = module.decoration(variable.id, Decoration::Location);
        let mut unit = module.decoration(variable.id, Decoration::Binding);
        let mut filled = vec![0; arrays.len()];
        for leaf in leaves {
            let advance = |number: &mut Option<u32>| {
                std::mem::replace(number, number.map(|it| it.saturating_add(leaf.count())))
            };
            let storage = match arrays.iter().position(|array| array.ty == leaf.id) {
                Some(index) => {
                    let binding = arrays[index].binding;
                    let element = filled[index];
                    filled[index] += leaf.count();
                    UniformStorage::Opaque {
                        descriptor: Descriptor::in_first_set(binding, element),
                        unit: advance(&mut unit),
                    }
                }
                None => UniformStorage::DefaultBlock(packed(leaf, word)),
            };
            word += module.words(leaf.id) * leaf.count();
            self.reflection.uniforms.push(Uniform {
                name: String::new(),
                ty: leaf.ty,
                array_size: leaf.array_size,
                location: advance(&mut location),
                storage,
                stages: vec![module.stage],
            });
        }
    }

    /// Checks the locations that were given, and puts the other uniforms after them.
    pub(super) fn settle_locations(&mut self) -> Result<()> {
        let uniforms = self.reflection.uniforms.iter_mut();
        let mut uniforms: Vec<_> = uniforms
            .filter(|it| it.ty != DataType::AtomicCounter)
            .collect();
        uniforms.sort_by_key(|uniform| (uniform.location.is_none(), uniform.location));
        let mut free = 0;
        for uniform in uniforms {
            let location = *uniform.location.get_or_insert(free);
            if location < free {
                return Err(link_error(format!("two uniforms have location {location}")));
            }
            free = location.saturating_add(uniform.array_size.unwrap_or(1));
        }
        check_api_limit("uniform locations", free, limits::MAX_UNIFORM_LOCATIONS)
    }
}

/// The arrays that the samplers and images among some leaves need, still without bindings.
fn texture_arrays(leaves: &[Leaf]) -> Result<Vec<TextureArray>> {
    let mut arrays: Vec<TextureArray> = Vec::new();
    let mut total: u32 = 0;
    let most = limits::SAMPLERS + limits::IMAGES;
    for leaf in leaves {
        if let DataType::Numeric(_) = leaf.ty {
            continue;
        }
        total = total.saturating_add(leaf.count());
        check_api_limit("samplers and images", total, most)?;
        match arrays.iter_mut().find(|array| array.ty == leaf.id) {
            Some(array) => array.length += leaf.count(),
            None => arrays.push(TextureArray {
                ty: leaf.id,
                binding: 0,
                length: leaf.count(),
            }),
        }
    }
    Ok(arrays)
}

/// The placement of a leaf that has no padding.
fn packed(leaf: &Leaf, word: u32) -> Placement {
    let mut placement = Placement {
        offset: word * 4,
        ..Placement::default()
    };
    if let DataType::Numeric(ty) = leaf.ty {
        let column = ty.words_per_column() * 4;
        placement.matrix_stride = if ty.columns > 1 { column } else { 0 };
        placement.array_stride = leaf
            .array_size
            .map_or(0, |_| column * u32::from(ty.columns));
    }
    placement
}

/// Adds the bits of a constant, word by word, with a truth as 0 or 1.
fn add_words(module: &Module<'_>, id: Id, ty: Id, out: &mut Vec<u32>) -> Result<()> {
    let Some(constant) = module.constant(id).filter(|it| it.ty == ty) else {
        return Err(invalid(
            "an initialiser is no constant of the variable's type",
        ));
    };
    let end = out.len() + module.words(ty) as usize;
    if let Some(bits) = constant.bits {
        out.extend([bits as u32, (bits >> 32) as u32]);
    } else if let Some(parts) = constant.constituents() {
        for (index, &part) in (0..module.parts(ty)).zip(parts) {
            add_words(module, part, module.part_type(ty, index).unwrap_or(0), out)?;
        }
    } else if constant.instruction.op == Op::SpecConstantOp {
        return Err(unsupported(SpirvFeature::ComputedInitializers));
    }
    out.resize(end, 0);
    Ok(())
}
