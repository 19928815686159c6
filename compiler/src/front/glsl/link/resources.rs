//! The resources of a Vulkan program, which stay at the bindings that the source gives them.
//!
//! Nothing is merged: each stage has its own variable for each declaration, and the stages meet
//! only in what is bound.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{block_storage, descriptor_array};
use super::opaque::descriptor_shape;
use super::stage::{Global, Home, Key, LinkedStage};
use super::{Link, Linker};
use crate::Stage;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::Type;
use crate::front::vulkan::PipelineLayout;
use crate::interface::reflection::{Resource, ResourceKind};
use crate::ir::{self, Binding};
use crate::limits::vulkan;

fn is_resource(global: &Global) -> bool {
    matches!(global.storage(), Storage::Uniform | Storage::Buffer)
}

impl Linker<'_> {
    pub(super) fn link_resources(&mut self, stages: &mut [LinkedStage]) -> Link {
        let mut bindings = Bindings::new(stages);
        let mut layout = PipelineLayout::default();
        for stage in stages {
            for global in stage.globals.iter_mut().filter(|it| is_resource(it)) {
                self.settle(&mut global.variable);
                let binding = bindings.of(global);
                let resource = self.place_resource(global, stage.stage, binding)?;
                if let Home::Block(variable) | Home::Descriptor(variable) = &mut global.home {
                    variable.nonuniform =
                        stage.layout.has_nonuniform && global.variable.ty.is_array();
                }
                layout.add(resource, |problem| self.diagnostic(global, problem))?;
            }
        }
        self.reflection.resources = layout.finish();
        Ok(())
    }

    /// Push constants have no `binding`.
    fn place_resource(
        &self,
        global: &mut Global,
        stage: Stage,
        binding: Option<Binding>,
    ) -> Link<Resource> {
        let (ty, qualifiers) = (global.variable.ty, global.variable.qualifiers.layout);
        let (name, mut dimensions) = (self.name_of(global).to_owned(), self.dimensions(ty));
        let spelling = self.instance_name(global);
        let variable = |shape, storage| ir::Variable {
            spelling: spelling.clone(),
            attachment: qualifiers.attachment,
            ..ir::Variable::new(name.clone(), descriptor_array(shape, &dimensions), storage)
        };
        let element = self.types.innermost(ty);
        let (home, kind) = match binding {
            Some(binding) if element.is_opaque() => {
                let shape = descriptor_shape(element, qualifiers.format);
                let kind = match element {
                    Type::Sampler(texture) => ResourceKind::Combined(texture),
                    Type::Texture(texture) => ResourceKind::Texture(texture),
                    Type::Image(texture) => ResourceKind::Image(texture),
                    Type::Attachment(ty) => {
                        let index = qualifiers.attachment.unwrap_or(0);
                        ResourceKind::InputAttachment { ty, index }
                    }
                    _ => ResourceKind::Sampler,
                };
                (
                    Home::Descriptor(variable(shape, ir::Storage::Resource { binding }).into()),
                    kind,
                )
            }
            _ => {
                let (shape, layout) = self.lay_out_block(global, vulkan::BLOCK_BYTES)?;
                let kind = match (binding, global.storage()) {
                    (None, _) => ResourceKind::PushConstants(layout),
                    (_, Storage::Buffer) => ResourceKind::StorageBlock(layout),
                    _ => ResourceKind::UniformBlock(layout),
                };
                let storage =
                    binding.map_or(ir::Storage::PushConstant, |it| block_storage(global, it));
                (Home::Block(variable(shape, storage).into()), kind)
            }
        };
        global.home = home;
        let is_unsized = global.variable.is_unsized && dimensions[0] == 0;
        if is_unsized {
            let named = global.variable.max_index.map_or(0, |index| index + 1);
            dimensions[0] = named.max(Resource::UNSIZED_LENGTH);
        }
        Ok(Resource {
            name,
            kind,
            descriptor: binding.map(Into::into),
            is_auto_bound: binding.is_some() && qualifiers.binding.is_none(),
            dimensions,
            is_unsized,
            stages: global.usage.used.then_some(stage).into_iter().collect(),
        })
    }
}

/// Supplies the bindings that `auto-bind` lets the source leave out. Each is the lowest that is
/// free in its set, and is shared by the stages that use the same name.
struct Bindings {
    given: FxHashSet<Binding>,
    supplied: FxHashMap<(u32, Key), Binding>,
    /// For each set, the lowest binding that has not been tried.
    next: FxHashMap<u32, u32>,
}

impl Bindings {
    fn new(stages: &[LinkedStage]) -> Bindings {
        let globals = stages.iter().flat_map(|stage| &stage.globals);
        Bindings {
            given: globals.filter_map(given_binding).collect(),
            supplied: FxHashMap::default(),
            next: FxHashMap::default(),
        }
    }

    fn of(&mut self, global: &Global) -> Option<Binding> {
        let layout = global.variable.qualifiers.layout;
        if layout.push_constant || layout.binding.is_some() {
            return given_binding(global);
        }
        let set = layout.set;
        let supplied = self.supplied.entry((set, global.key())).or_insert_with(|| {
            let next = self.next.entry(set).or_default();
            loop {
                let candidate = Binding {
                    set,
                    binding: *next,
                };
                *next += 1;
                if !self.given.contains(&candidate) {
                    return candidate;
                }
            }
        });
        Some(*supplied)
    }
}

fn given_binding(global: &Global) -> Option<Binding> {
    let layout = global.variable.qualifiers.layout;
    Some(Binding {
        set: layout.set,
        binding: layout.binding?,
    })
}
