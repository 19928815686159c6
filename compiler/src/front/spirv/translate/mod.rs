//! Rewrites a module that is valid for GL as one that is valid for Vulkan.
//!
//! Most instructions are copied. A variable that Vulkan cannot have is *moved*: its declaration
//! is dropped, an access chain into it only notes its path, and the instruction that at last uses
//! the pointer finds the place in the new home (`pointers`). An input that means something else
//! in GL moves to a private copy, which the entry point fills in first (`inputs`).

mod inputs;
mod pointers;
mod trinary;
mod writer;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::Result;
use super::link::{Home, Homes};
use super::module::{ENTRY_NAME_WORDS, Id, Inst, Module, TRINARY_SET, Variable, binary};
use super::types::Kind;
use crate::Variant;
use pointers::{Pointer, Root};
use writer::Writer;

/// From this version on, an entry point lists every variable, and not only inputs and outputs.
const LISTS_EVERY_VARIABLE: u32 = 0x0001_0400;

struct Translator<'m> {
    module: &'m Module,
    homes: &'m Homes,
    variant: &'m Variant,
    out: Writer,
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
        out: Writer::new(module.bound),
        dropped: FxHashSet::default(),
        roots: FxHashMap::default(),
        pointers: FxHashMap::default(),
        point_sizes: FxHashSet::default(),
        counter_buffers: FxHashMap::default(),
        default_block: None,
        trinary: None,
    };
    let first_type = module.declarations.iter().position(declares_type);
    let (header, globals) = module.declarations.split_at(first_type.unwrap_or(0));
    translator.globals(globals);
    translator.trinary = trinary::Sets::find(header, &mut translator.out);
    translator.functions()?;
    Ok(translator.finish(header))
}

fn declares_type(inst: &Inst) -> bool {
    (Op::TypeVoid as u32..=Op::TypePipe as u32).contains(&(inst.op as u32))
}

impl Translator<'_> {
    fn globals(&mut self, globals: &[Inst]) {
        let module = self.module;
        let moved = module.variables.iter().filter(|it| self.is_dropped(it));
        self.dropped = moved.map(|variable| variable.id).collect();
        for inst in globals {
            let id = inst.word(if declares_type(inst) { 0 } else { 1 });
            let is_dropped = match inst.op {
                Op::Variable => self.dropped.contains(&id),
                _ => declares_type(inst) && self.is_only_for_gl(id),
            };
            if is_dropped {
                self.dropped.insert(id);
                continue;
            }
            let mut inst = inst.clone();
            if inst.op == Op::TypePointer && inst.word(1) == StorageClass::AtomicCounter as u32 {
                inst.operands[1] = StorageClass::StorageBuffer as u32;
            }
            self.out.keep(inst);
        }
        for variable in &module.variables {
            self.rehouse(variable);
        }
    }

    fn is_dropped(&self, variable: &Variable) -> bool {
        match variable.class {
            StorageClass::Input => self.is_wide_attribute(variable),
            _ if self.homes.is_vulkan => false,
            StorageClass::UniformConstant | StorageClass::AtomicCounter => true,
            // Vulkan has only one dimension of descriptors.
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                !variable.is_used || self.module.without_arrays(variable.ty).1.len() > 1
            }
            _ => false,
        }
    }

    /// Whether a type serves only variables that are moved, and would be invalid in Vulkan.
    fn is_only_for_gl(&self, id: Id) -> bool {
        let module = self.module;
        match module.ty(id).kind {
            _ if self.homes.is_vulkan => false,
            Kind::Struct(_) | Kind::Array(..) => module.ty(id).has_textures,
            Kind::Pointer(StorageClass::UniformConstant, ty) => {
                !matches!(module.ty(ty).kind, Kind::Texture(_))
            }
            Kind::Pointer(StorageClass::AtomicCounter, ty) => module.parts(ty) > 0,
            Kind::Pointer(_, ty) => self.dropped.contains(&ty),
            _ => false,
        }
    }

    fn functions(&mut self) -> Result<()> {
        let module = self.module;
        let mut awaits_prologue = false;
        for inst in &module.code {
            match inst.op {
                Op::Function => awaits_prologue = inst.word(1) == module.entry,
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

    fn instruction(&mut self, inst: &Inst) -> Result<()> {
        if self.follow(inst)? {
            return Ok(());
        }
        let mut inst = inst.clone();
        for index in inst.pointer_operands() {
            if let Some(pointer) = self.pointers.get(&inst.operands[index]).cloned() {
                inst.operands[index] = self.resolve(&pointer)?;
            }
        }
        if self.variant.fixed_point_size && self.homes.feeds_rasterizer {
            self.fix_point_size(&mut inst);
        }
        if let Some(sets) = self.trinary {
            sets.lower(&mut inst, &mut self.out);
        }
        self.out.code.push(inst);
        Ok(())
    }

    /// Makes a store to the point size write 1.
    fn fix_point_size(&mut self, inst: &mut Inst) {
        let module = self.module;
        let is_size = |target| module.built_in(target) == Some(BuiltIn::PointSize);
        match (inst.op, &mut inst.operands[..]) {
            (Op::AccessChain | Op::InBoundsAccessChain, &mut [_, result, base, index]) => {
                let mut outputs = module.ports(StorageClass::Output);
                let is_member =
                    |it: &Variable| it.id == base && is_size((it.ty, module.integer(index)));
                if module.interface.contains(&base) && outputs.any(is_member) {
                    self.point_sizes.insert(result);
                }
            }
            (Op::Store, [pointer, value, ..])
                if self.point_sizes.contains(pointer) || is_size((*pointer, None)) =>
            {
                *value = self.out.real(1.0);
            }
            _ => {}
        }
    }

    fn finish(self, header: &[Inst]) -> Vec<u32> {
        let header: Vec<_> = header.iter().filter_map(|it| self.header(it)).collect();
        let Writer {
            preamble,
            annotations,
            declarations,
            code,
            ..
        } = &self.out;
        let mut header: Vec<_> = header.iter().chain(preamble).collect();
        header.sort_by_key(|inst| match inst.op {
            Op::Capability => 0,
            Op::Extension => 1,
            Op::ExtInstImport => 2,
            _ => 3,
        });
        let body = annotations.iter().chain(declarations).chain(code);
        let insts = header.into_iter().chain(body);
        binary(self.module.version, self.out.bound, insts)
    }

    /// What becomes of an instruction that stands before the types.
    fn header(&self, inst: &Inst) -> Option<Inst> {
        let (module, mut inst) = (self.module, inst.clone());
        let target = inst.word(0);
        match inst.op {
            Op::Capability => {
                let for_counters = [Capability::AtomicStorage, Capability::AtomicStorageOps];
                if for_counters.iter().any(|&it| it as u32 == target) {
                    return None;
                }
            }
            Op::Extension if inst.has_string(0, "SPV_KHR_shader_atomic_counter_ops") => {
                return None;
            }
            Op::Extension if inst.has_string(0, TRINARY_SET) => return None,
            Op::ExtInstImport if inst.has_string(1, TRINARY_SET) => return None,
            Op::EntryPoint if module.is_our_entry_point(&inst) => self.list_variables(&mut inst),
            Op::EntryPoint => return None,
            Op::ExecutionMode if target != module.entry => return None,
            Op::ExecutionMode => match ExecutionMode::from_u32(inst.word(1)) {
                // The device's first row is GL's lowest.
                Some(ExecutionMode::OriginLowerLeft) => {
                    inst.operands[1] = ExecutionMode::OriginUpperLeft as u32;
                }
                Some(ExecutionMode::PixelCenterInteger) => return None,
                _ => {}
            },
            _ if !inst.is_annotation() => {}
            _ if self.dropped.contains(&target) || self.is_noted_only(target) => return None,
            Op::Decorate => return self.decoration(inst),
            _ => {}
        }
        Some(inst)
    }

    /// Whether this is an access chain that was left out.
    fn is_noted_only(&self, id: Id) -> bool {
        self.pointers.contains_key(&id) && !self.roots.contains_key(&id)
    }

    fn list_variables(&self, entry_point: &mut Inst) {
        let listed = entry_point.from(2 + ENTRY_NAME_WORDS).to_vec();
        let kept = listed.into_iter().filter(|id| !self.dropped.contains(id));
        let added = self.out.variables.iter().filter(|(_, class)| {
            *class == StorageClass::Input || self.module.version >= LISTS_EVERY_VARIABLE
        });
        entry_point.operands.truncate(2 + ENTRY_NAME_WORDS);
        (entry_point.operands).extend(kept.chain(added.map(|variable| variable.0)));
    }

    fn decoration(&self, mut inst: Inst) -> Option<Inst> {
        let home = self.homes.variables.get(&inst.word(0));
        let [_, decoration, value] = &mut inst.operands[..] else {
            return Some(inst);
        };
        match (Decoration::from_u32(*decoration), home) {
            (Some(Decoration::Binding | Decoration::DescriptorSet), _) if !self.homes.is_vulkan => {
                return None;
            }
            (Some(Decoration::Location), Some(Home::Attribute { location })) => *value = *location,
            (Some(Decoration::BuiltIn), _) => match BuiltIn::from_u32(*value) {
                Some(BuiltIn::VertexId) => *value = BuiltIn::VertexIndex as u32,
                Some(BuiltIn::InstanceId) => *value = BuiltIn::InstanceIndex as u32,
                _ => {}
            },
            _ => {}
        }
        Some(inst)
    }
}
