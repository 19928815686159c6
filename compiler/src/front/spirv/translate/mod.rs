//! Rewrites a module that is valid for GL as one that is valid for Vulkan.
//!
//! Most instructions are copied. A variable that Vulkan cannot have is *moved*: its declaration
//! is dropped, an access chain into it only notes its path, and the instruction that at last uses
//! the pointer finds the place in the new home (`pointers`). An input that means something else
//! in GL moves to a private copy, which the entry point fills in first (`inputs`).

mod emit;
mod inputs;
mod pointers;
mod trinary;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{Id, Instruction, Kind, Target, Variable, Words, Writer, grammar};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::link::{Home, Homes};
use super::module::Module;
use super::{ENTRY_POINT, Result};
use crate::Variant;
use pointers::{Pointer, Root};

struct Translator<'m> {
    module: &'m Module<'m>,
    homes: &'m Homes,
    variant: &'m Variant,
    out: Writer,
    /// The new variables that the entry point must list.
    added: Vec<Id>,
    /// The declarations that are left out.
    dropped: FxHashSet<Id>,
    /// Where each moved variable went.
    roots: FxHashMap<Id, Root>,
    /// The pointers into moved variables.
    pointers: FxHashMap<Id, Pointer>,
    /// The pointers to the point size, if the state overrides it.
    point_sizes: FxHashSet<Id>,
    /// The buffer of counters at each binding.
    counter_buffers: FxHashMap<u32, Id>,
    default_block: Option<Id>,
    trinary: Option<trinary::Sets>,
}

pub(super) fn translate(module: &Module, homes: &Homes, variant: &Variant) -> Result<Vec<u32>> {
    let mut translator = Translator {
        module,
        homes,
        variant,
        out: Writer::after(module.header),
        added: Vec::new(),
        dropped: FxHashSet::default(),
        roots: FxHashMap::default(),
        pointers: FxHashMap::default(),
        point_sizes: FxHashSet::default(),
        counter_buffers: FxHashMap::default(),
        default_block: None,
        trinary: None,
    };
    translator.preamble()?;
    translator.globals()?;
    translator.trinary = trinary::Sets::find(module, &mut translator.out);
    translator.functions()?;
    translator.entry_point()?;
    translator.annotations()?;
    Ok(translator.out.finish()?)
}

impl Translator<'_> {
    /// Copies what the module asks for, but for counters and the set that [`trinary`] replaces.
    fn preamble(&mut self) -> Result<()> {
        const DROPPED: [&str; 2] = ["SPV_KHR_shader_atomic_counter_ops", trinary::NAME];
        for inst in self.module.declarations() {
            let is_kept = match inst.op {
                Op::Capability => !matches!(
                    Capability::from_u32(inst.first::<1>()?[0]),
                    Some(Capability::AtomicStorage | Capability::AtomicStorageOps)
                ),
                Op::Extension => !DROPPED.contains(&&inst.string(0)?.0[..]),
                Op::ExtInstImport => inst.string(1)?.0 != trinary::NAME,
                op => op == Op::MemoryModel,
            };
            if is_kept {
                self.out.copy(inst)?;
            }
        }
        Ok(())
    }

    /// Copies the types, constants and variables that stay, and declares the new homes.
    fn globals(&mut self) -> Result<()> {
        let module = self.module;
        let moved = module.variables.iter().filter(|it| self.is_dropped(it));
        self.dropped = moved.map(|variable| variable.id).collect();
        for inst in module.declarations() {
            match (inst.op, inst.result()) {
                (Op::ExtInstImport | Op::String, _) => {}
                (_, Some(id)) if self.dropped.contains(&id) || self.is_only_for_gl(id) => {
                    self.dropped.insert(id);
                }
                (_, Some(id)) => self.global(id, inst)?,
                (Op::Line | Op::NoLine | Op::TypeForwardPointer, _) => self.out.copy(inst)?,
                _ => {}
            }
        }
        for variable in &module.variables {
            self.rehouse(variable);
        }
        Ok(())
    }

    fn global(&mut self, id: Id, inst: Instruction<'_>) -> Result<()> {
        const COUNTER: u32 = StorageClass::AtomicCounter as u32;
        let mut op = inst.op;
        let mut operands = Words::from_slice(inst.operands);
        match (inst.op, &mut operands[..], self.module.bits(id)) {
            (Op::TypePointer, [_, class @ COUNTER, ..], _) => {
                *class = StorageClass::StorageBuffer as u32;
            }
            // The device is given no values, so the specialised ones become the defaults.
            (Op::SpecConstant, [_, _, value @ ..], Some(bits)) => {
                for (word, new) in value.iter_mut().zip([bits as u32, (bits >> 32) as u32]) {
                    *word = new;
                }
            }
            (Op::SpecConstantTrue, _, Some(0)) => op = Op::SpecConstantFalse,
            (Op::SpecConstantFalse, _, Some(1)) => op = Op::SpecConstantTrue,
            _ => {}
        }
        Ok(self.out.copy(Instruction::new(op, &operands))?)
    }

    fn is_dropped(&self, variable: &Variable) -> bool {
        match variable.class {
            StorageClass::Input => self.is_wide_attribute(variable),
            _ if self.homes.is_vulkan => false,
            StorageClass::UniformConstant | StorageClass::AtomicCounter => true,
            // Vulkan has only one dimension of descriptors.
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                !self.module.is_used(variable)
                    || self.module.without_arrays(variable.ty).1.len() > 1
            }
            _ => false,
        }
    }

    /// Whether a type serves only variables that are moved, and would be invalid in Vulkan.
    fn is_only_for_gl(&self, id: Id) -> bool {
        let module = self.module;
        match module.ty(id).kind {
            _ if self.homes.is_vulkan => false,
            Kind::Struct { .. } | Kind::Array { .. } => module.has_textures(id),
            Kind::Pointer { class, pointee } => match class {
                StorageClass::UniformConstant => !matches!(
                    module.ty(pointee).kind,
                    Kind::Image(_) | Kind::SampledImage(_)
                ),
                StorageClass::AtomicCounter => module.parts(pointee) > 0,
                _ => self.dropped.contains(&pointee),
            },
            _ => false,
        }
    }

    fn functions(&mut self) -> Result<()> {
        let module = self.module;
        let mut awaits_prologue = false;
        for inst in module.code() {
            match inst.op {
                Op::Function => awaits_prologue = inst.result() == Some(module.entry.function),
                Op::Label | Op::Variable | Op::Line | Op::NoLine => {}
                _ if awaits_prologue => {
                    awaits_prologue = false;
                    self.fill_in_copies()?;
                }
                _ => {}
            }
            self.instruction(inst)?;
        }
        Ok(())
    }

    fn instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        if self.follow(inst)? {
            return Ok(());
        }
        let mut operands = Words::from_slice(inst.operands);
        for index in inst.id_operands() {
            if let Some(pointer) = self.pointers.get(&operands[index]).cloned() {
                operands[index] = self.resolve(&pointer)?;
            }
        }
        if self.variant.fixed_point_size && self.homes.feeds_rasterizer {
            self.fix_point_size(inst.op, &mut operands);
        }
        if let (Op::ExtInst, Some(sets)) = (inst.op, self.trinary) {
            sets.lower(&mut operands, &mut self.out);
        }
        self.out.functions.push(inst.op, &operands);
        Ok(())
    }

    /// Makes a store to the point size write 1.
    fn fix_point_size(&mut self, op: Op, operands: &mut [u32]) {
        let module = self.module;
        let is_size = |target: Target| module.built_in(target) == Some(BuiltIn::PointSize);
        match (op, operands) {
            (Op::AccessChain | Op::InBoundsAccessChain, &mut [_, result, base, index]) => {
                if let (Some(block), Some(index)) = (module.variable(base), module.integer(index))
                    && block.class == StorageClass::Output
                    && is_size(Target::member(block.ty, index))
                {
                    self.point_sizes.insert(result);
                }
            }
            (Op::Store, [pointer, value, ..])
                if self.point_sizes.contains(pointer) || is_size((*pointer).into()) =>
            {
                *value = self.out.float_constant(1.0);
            }
            _ => {}
        }
    }

    /// Declares the one entry point that is kept, with its modes.
    fn entry_point(&mut self) -> Result<()> {
        let module = self.module;
        let function = module.entry.function;
        let listed = module.entry.interface.iter();
        let kept = listed.filter(|id| !self.dropped.contains(id));
        let interface: Vec<Id> = kept.chain(&self.added).copied().collect();
        self.out
            .entry_point(module.stage, function, ENTRY_POINT, &interface);
        for declared in module.modes(&module.entry) {
            let mode = match declared.mode {
                // The device's first row is GL's lowest.
                ExecutionMode::OriginLowerLeft => ExecutionMode::OriginUpperLeft,
                ExecutionMode::PixelCenterInteger => continue,
                mode => mode,
            };
            let op = if declared.takes_ids {
                Op::ExecutionModeId
            } else {
                Op::ExecutionMode
            };
            let operands = [&[function, mode as u32], declared.operands].concat();
            self.out.copy(Instruction::new(op, &operands))?;
        }
        Ok(())
    }

    /// Copies the debug information and the decorations of all that is still there.
    fn annotations(&mut self) -> Result<()> {
        for inst in self.module.declarations() {
            match (inst.op, inst.operands) {
                (op, &[id, ..]) if grammar::describes_target(op) && self.is_gone(id) => {}
                (Op::Decorate, &[id, decoration, value]) => self.decoration(id, decoration, value),
                (Op::Line | Op::NoLine, _) => {}
                (op, _) if op.is_debug() || op.is_annotation() => self.out.copy(inst)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether this is a declaration or an access chain that was left out.
    fn is_gone(&self, id: Id) -> bool {
        self.dropped.contains(&id)
            || (self.pointers.contains_key(&id) && !self.roots.contains_key(&id))
    }

    /// Copies a decoration that has one operand, in Vulkan's terms.
    fn decoration(&mut self, id: Id, decoration: u32, value: u32) {
        let decoration = Decoration::from_u32(decoration).expect("the reader knew it");
        let value = match (decoration, self.homes.variables.get(&id)) {
            (Decoration::Binding | Decoration::DescriptorSet, _) if !self.homes.is_vulkan => return,
            (Decoration::Location, Some(&Home::Attribute { location })) => location,
            (Decoration::BuiltIn, _) => match BuiltIn::from_u32(value) {
                Some(BuiltIn::VertexId) => BuiltIn::VertexIndex as u32,
                Some(BuiltIn::InstanceId) => BuiltIn::InstanceIndex as u32,
                _ => value,
            },
            _ => value,
        };
        self.out.decorate(id, decoration, &[value]);
    }
}
