//! Declares the IR's variables, each when an instruction first needs it.

use std::sync::Arc;

use snout_spirv::{Id, Instruction, Kind, Target};
use spirv::{Capability, Decoration, Op as Sp, StorageClass};

use super::Reader;
use super::items::{Item, Pointer, Root};
use crate::error::SpirvFeature;
use crate::front::spirv::gl::Home;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{Binding, Shape, Storage, Type, Variable, VariableId};
use crate::limits;

/// With any of these, the blocks in shared memory have explicit layouts.
const LAYOUTS: [Capability; 3] = [
    Capability::WorkgroupMemoryExplicitLayoutKHR,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

/// What an IR variable stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Declaration {
    /// One of the module's variables, or the shadow of an output.
    Global(Id),
    /// Whatever has this storage and this shape: a descriptor, a slot or a built-in.
    View(Storage, Shape),
}

impl<'m> Reader<'m> {
    /// The variable of a [`Root::Global`].
    pub(super) fn global(&self, id: Id) -> &'m snout_spirv::Variable {
        self.module.variable(id).expect("a root is a variable")
    }

    pub(super) fn temporary(&mut self, ty: Type) -> VariableId {
        let variable = Variable::new("value", Shape::Scalar(ty), Storage::Local);
        let id = self.ir.variables.push(variable);
        self.temporaries.insert(id);
        id
    }

    pub(super) fn local(&mut self, name: &str, ty: Id) -> Result<Pointer> {
        let variable = Variable::new(name.to_owned(), self.plain_shape(ty)?, Storage::Local);
        let id = self.declare(variable)?;
        Ok(Pointer::whole(Root::Local(id, ty), ty))
    }

    pub(super) fn local_variable(&mut self, ty: Id, id: Id, it: Instruction<'_>) -> Result<Item> {
        let Kind::Pointer {
            class: StorageClass::Function,
            pointee,
        } = self.module.ty(ty).kind
        else {
            return Err(self.invalid("a variable in a function has the class Function"));
        };
        let pointer = self.local(&self.name_of(id), pointee)?;
        if let Root::Local(variable, _) = pointer.root {
            if self.is_relaxed(id) {
                self.relaxed_locals.insert(variable);
            }
            self.ir.variables[variable].unset = it.operands.len() < 2;
        }
        if let Some(&initializer) = it.operands.get(1).filter(|&&id| !self.is_null(id)) {
            let value = self.value(initializer)?;
            self.store(&pointer, &value)?;
        }
        Ok(Item::Pointer(pointer))
    }

    pub(super) fn is_null(&self, id: Id) -> bool {
        let constant = self.module.constant(id);
        constant.is_some_and(|it| it.instruction.op == Sp::ConstantNull)
    }

    pub(super) fn name_of(&self, id: Id) -> String {
        match self.names.get(id) {
            "" => "unnamed".to_owned(),
            name => name.to_owned(),
        }
    }

    fn declare(&mut self, variable: Variable) -> Result<VariableId> {
        if let Err(flaw) = variable.check() {
            return Err(self.invalid(format!("the variable `{}`: {flaw}", variable.name)));
        }
        Ok(self.ir.variables.push(variable))
    }

    /// The variable with this storage and shape. `name` is asked only if it is new.
    pub(super) fn view(
        &mut self,
        storage: Storage,
        shape: Shape,
        name: impl FnOnce(&Self) -> String,
    ) -> Result<VariableId> {
        let key = Declaration::View(storage, shape.clone());
        if let Some(&known) = self.variables.get(&key) {
            return Ok(known);
        }
        let id = self.declare(Variable::new(name(self), shape, storage))?;
        self.variables.insert(key, id);
        Ok(id)
    }

    /// The variable for a block, private or shared variable, or for the shadow of an output.
    pub(super) fn variable(&mut self, id: Id) -> Result<VariableId> {
        if let Some(&known) = self.variables.get(&Declaration::Global(id)) {
            return Ok(known);
        }
        let global = self.global(id);
        let (shape, storage) = match global.class {
            StorageClass::Private | StorageClass::Output => {
                (self.plain_shape(global.ty)?, Storage::Private)
            }
            StorageClass::Workgroup => self.shared(global)?,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant => {
                (self.block_shape(global.ty)?, self.block_storage(global))
            }
            StorageClass::Function => {
                return Err(self.invalid(format!("%{id} is declared outside its function")));
            }
            class => return Err(unsupported(SpirvFeature::StorageClass(class))),
        };
        let mut variable = Variable::new(self.name_of(id), shape, storage);
        if global.class == StorageClass::Private {
            variable.initializer = self.initializer(global, &variable.shape)?;
        }
        variable.unset = storage == Storage::Private && global.initializer.is_none();
        variable.zeroed = match storage {
            Storage::Shared => global.initializer.is_some(),
            // Blocks alias, so one that the code never names can still clear the others.
            Storage::SharedBlock => {
                let mut all = self.module.ports(StorageClass::Workgroup);
                global.initializer.is_some() || all.any(|it| it.initializer.is_some())
            }
            _ => false,
        };
        let declared = self.declare(variable)?;
        self.variables.insert(Declaration::Global(id), declared);
        if storage.binding().is_some() {
            self.descriptors.insert((id, declared));
        }
        Ok(declared)
    }

    fn shared(&mut self, global: &snout_spirv::Variable) -> Result<(Shape, Storage)> {
        if global.initializer.is_some_and(|id| !self.is_null(id)) {
            return Err(self.invalid("shared memory can only start as zeros"));
        }
        let module = self.module;
        let (block, _) = module.innermost(global.ty);
        let has_layouts = module.capabilities.iter().any(|it| LAYOUTS.contains(it));
        if !has_layouts || !module.has_decoration(block, Decoration::Block) {
            return Ok((self.plain_shape(global.ty)?, Storage::Shared));
        }
        if block != global.ty {
            return Err(unsupported(SpirvFeature::SharedBlockArrays));
        }
        limits::VARIABLE_SCALARS.check(module.scalars(block))?;
        Ok((self.block_shape(block)?, Storage::SharedBlock))
    }

    /// The variable for one way to see an image or a sampler, or an array of them.
    pub(super) fn resource(
        &mut self,
        id: Id,
        binding: Binding,
        shape: Shape,
    ) -> Result<VariableId> {
        let storage = Storage::Resource { binding };
        let element = shape.part(None).unwrap_or(&shape);
        let variable = match element {
            Shape::Image(image) if image.is_attachment() => self.attachment(id, storage, shape)?,
            _ => self.view(storage, shape, |it| it.name_of(id))?,
        };
        self.descriptors.insert((id, variable));
        Ok(variable)
    }

    fn attachment(&mut self, id: Id, storage: Storage, shape: Shape) -> Result<VariableId> {
        if let Some(&known) = self.variables.get(&Declaration::Global(id)) {
            return Ok(known);
        }
        let mut variable = Variable::new(self.name_of(id), shape, storage);
        variable.attachment = self.module.decoration(id, Decoration::InputAttachmentIndex);
        let declared = self.declare(variable)?;
        self.variables.insert(Declaration::Global(id), declared);
        Ok(declared)
    }

    /// Notes that invocations may differ in the descriptor that a pointer leads to.
    pub(super) fn note_nonuniform(&mut self, pointer: &Pointer) {
        if let Root::Global(id) = pointer.root {
            self.nonuniform.insert(id);
        }
    }

    fn initializer(
        &mut self,
        global: &snout_spirv::Variable,
        shape: &Shape,
    ) -> Result<Option<Arc<[u64]>>> {
        let Some(initializer) = global.initializer.filter(|&id| !self.is_null(id)) else {
            return Ok(None);
        };
        if self.module.variable(initializer).is_some() {
            self.initialized_by_code.push(global.id);
            return Ok(None);
        }
        if self.module.constant(initializer).is_none() {
            return Err(self.invalid(format!("the initialiser of %{} is not constant", global.id)));
        }
        let scalars = self.data(initializer)?.scalars;
        self.check_type(&scalars, global.ty, "the initialiser")?;
        // The shape has more if it has filled an empty struct.
        if scalars.len() != shape.scalar_count() {
            self.initialized_by_code.push(global.id);
            return Ok(None);
        }
        let bits = |&value| Some(self.b.values.as_constant(value)?.bits());
        Ok(scalars.iter().map(bits).collect())
    }

    /// Where a descriptor is on the device.
    pub(super) fn binding(&self, id: Id) -> Binding {
        if let Some(&Home::Block { binding }) = self.home(id) {
            return Binding::in_first_set(binding);
        }
        let of = |decoration| self.module.decoration(id, decoration).unwrap_or(0);
        Binding {
            set: of(Decoration::DescriptorSet),
            binding: of(Decoration::Binding),
        }
    }

    fn block_storage(&self, global: &snout_spirv::Variable) -> Storage {
        let module = self.module;
        let binding = self.binding(global.id);
        if global.class == StorageClass::PushConstant {
            return Storage::PushConstant;
        }
        if !module.is_storage_block(global) {
            let inline = false;
            return Storage::Uniform { binding, inline };
        }
        let (block, _) = module.innermost(global.ty);
        let members = (0..module.parts(block)).map(|index| Target::member(block, index));
        let coherent = members.chain([global.id.into()]).any(|target| {
            module.has_decoration(target, Decoration::Coherent)
                || module.has_decoration(target, Decoration::Volatile)
        });
        Storage::Buffer { binding, coherent }
    }
}
