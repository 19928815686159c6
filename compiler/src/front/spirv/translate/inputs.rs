//! The inputs whose values in GL are not the device's.

use snout_spirv::{Id, Variable};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::Translator;
use super::pointers::Root;
use crate::front::spirv::link::Home;
use crate::front::spirv::{Result, invalid};

impl Translator<'_> {
    /// Whether it has 64-bit values, which devices take as pairs of words.
    pub(super) fn is_wide_attribute(&self, variable: &Variable) -> bool {
        let (element, _) = self.module.without_arrays(variable.ty);
        self.module.ty(element).is_wide() && self.homes.variables.contains_key(&variable.id)
    }

    pub(super) fn needs_copy(&self, variable: &Variable) -> bool {
        let module = self.module;
        let differs = match module.built_in(variable.id) {
            Some(_) if self.homes.is_vulkan => false,
            Some(BuiltIn::InstanceId | BuiltIn::PointCoord) => true,
            Some(BuiltIn::BaseVertex) => self.variant.zero_base_vertex,
            Some(BuiltIn::FragCoord) => {
                self.homes.height.is_some() || module.has_mode(ExecutionMode::PixelCenterInteger)
            }
            _ => self.is_wide_attribute(variable),
        };
        differs && variable.class == StorageClass::Input && module.is_used(variable)
    }

    pub(super) fn fill_in_copies(&mut self) -> Result<()> {
        for variable in &self.module.variables {
            if let Some(&Root::Copy(copy)) = self.roots.get(&variable.id) {
                let value = match self.homes.variables.get(&variable.id) {
                    Some(&Home::Attribute { location }) => {
                        self.wide_attribute(variable, location)?
                    }
                    _ => self.built_in(variable),
                };
                self.out.functions.push(Op::Store, &[copy, value]);
            }
        }
        Ok(())
    }

    fn built_in(&mut self, variable: &Variable) -> Id {
        let ty = variable.ty;
        let value = self.out.compute(Op::Load, ty, &[variable.id]);
        match self.module.built_in(variable.id) {
            Some(BuiltIn::InstanceId) => {
                let base = self.base_instance();
                self.out.compute(Op::ISub, ty, &[value, base])
            }
            Some(BuiltIn::BaseVertex) => self.out.compute(Op::ISub, ty, &[value, value]),
            Some(BuiltIn::PointCoord) => {
                let one = self.out.float_constant(1.0);
                self.subtract(ty, value, 1, |t| [one, t])
            }
            _ => self.fragment_coordinates(ty, value),
        }
    }

    fn fragment_coordinates(&mut self, ty: Id, mut value: Id) -> Id {
        if let Some(word) = self.homes.height {
            let float = self.out.float();
            let bits = self.known_default_word(word);
            let height = self.out.compute(Op::Bitcast, float, &[bits]);
            value = self.subtract(ty, value, 1, |y| [height, y]);
        }
        if self.module.has_mode(ExecutionMode::PixelCenterInteger) {
            let half = self.out.float_constant(0.5);
            for axis in 0..2 {
                value = self.subtract(ty, value, axis, |old| [old, half]);
            }
        }
        value
    }

    /// Replaces one component of a vector with a difference that depends on it.
    fn subtract(&mut self, ty: Id, vector: Id, index: u32, terms: impl Fn(Id) -> [Id; 2]) -> Id {
        let float = self.out.float();
        let old = self
            .out
            .compute(Op::CompositeExtract, float, &[vector, index]);
        let new = self.out.compute(Op::FSub, float, &terms(old));
        self.out
            .compute(Op::CompositeInsert, ty, &[new, vector, index])
    }

    /// Vulkan counts instances from the base instance, and GL from 0.
    fn base_instance(&mut self) -> Id {
        let module = self.module;
        let is_it = |it: &&Variable| module.built_in(it.id) == Some(BuiltIn::BaseInstance);
        if let Some(variable) = module.ports(StorageClass::Input).find(is_it) {
            return self.out.compute(Op::Load, variable.ty, &[variable.id]);
        }
        let uint = self.out.uint();
        let input = self.variable(StorageClass::Input, uint);
        self.out
            .decorate(input, Decoration::BuiltIn, &[BuiltIn::BaseInstance as u32]);
        self.out.require(Capability::DrawParameters);
        self.out.compute(Op::Load, uint, &[input])
    }

    fn wide_attribute(&mut self, variable: &Variable, first: u32) -> Result<Id> {
        let module = self.module;
        let Some(ty) = module.numeric_type(module.innermost(variable.ty).0) else {
            return Err(invalid("an attribute is not made of numbers"));
        };
        let component = module.decoration(variable.id, Decoration::Component);
        let component = component.unwrap_or(0) % 4;
        let column = ty.words_per_column();
        let mut loaded = None;
        self.build(variable.ty, 0, &mut |this, word| {
            let location = first + word / column * ty.locations_per_column() + word % column / 4;
            let length = (column - word % column / 4 * 4).min(4);
            let vector = match loaded {
                Some((known, vector)) if known == location => vector,
                _ => {
                    let ty = this.uvec(length);
                    let input = this.variable(StorageClass::Input, ty);
                    this.out.decorate(input, Decoration::Location, &[location]);
                    if component > 0 {
                        this.out
                            .decorate(input, Decoration::Component, &[component]);
                    }
                    loaded
                        .insert((location, this.out.compute(Op::Load, ty, &[input])))
                        .1
                }
            };
            let uint = this.out.uint();
            this.out
                .compute(Op::CompositeExtract, uint, &[vector, word % column % 4])
        })
    }
}
