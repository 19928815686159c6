//! What ids stand for, and the constants that any function may name.

use std::mem;
use std::rc::Rc;

use smallvec::SmallVec;
use snout_spirv::{Constant, Id, Kind};
use spirv::{Op as Sp, StorageClass};

use super::Reader;
use crate::error::SpirvFeature;
use crate::front::spirv::types::scalar_type;
use crate::front::spirv::{Result, unsupported};
use crate::interface::reflection::ScalarType;
use crate::ir::{self, Operand, Type, Value, VariableId};
use crate::limits;

#[derive(Clone)]
pub(super) enum Item {
    Data(Data),
    Pointer(Pointer),
    Handle(Handle),
    /// A pointer to the texel of an image at these coordinates.
    Texel(Pointer, Vec<Operand>),
}

/// A value that is made of numbers, or of pointers that have been made numbers.
#[derive(Clone)]
pub(super) struct Data {
    pub(super) ty: Id,
    /// Members, elements and columns in order.
    pub(super) scalars: Rc<[Value]>,
}

/// A part of a variable.
#[derive(Clone)]
pub(super) struct Pointer {
    pub(super) root: Root,
    /// A 32-bit index for each level of the variable's SPIR-V type.
    pub(super) path: SmallVec<[Value; 4]>,
    /// The type of the part.
    pub(super) ty: Id,
    /// Whether the access at hand says that other invocations may use the memory too.
    pub(super) is_coherent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Global(Id),
    /// With its type.
    Local(VariableId, Id),
    /// What an address or a variable pointer points to, with the type of that pointer.
    Value(Value, Id),
}

/// A value that holds images or samplers. They cannot change, so it is known by where it is from.
#[derive(Clone)]
pub(super) struct Handle {
    pub(super) source: Pointer,
    /// What `OpSampledImage` has joined to an image.
    pub(super) sampler: Option<Pointer>,
}

impl Pointer {
    pub(super) fn whole(root: Root, ty: Id) -> Pointer {
        Pointer {
            root,
            path: SmallVec::new(),
            ty,
            is_coherent: false,
        }
    }
}

/// Whether a pointer of this class can be selected, stored and returned.
pub(super) fn can_be_variable(class: StorageClass) -> bool {
    use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
    matches!(class, PhysicalStorageBuffer | StorageBuffer | Workgroup)
}

impl<'m> Reader<'m> {
    pub(super) fn item(&mut self, id: Id) -> Result<Item> {
        if let Some((item, scope)) = self.frame.items.get(&id) {
            let here = self.frame.dominated.as_ref();
            if here.is_some_and(|here| !scope.contains(&here.start)) {
                return Err(self.invalid(format!("the definition of %{id} does not dominate this")));
            }
            return Ok(item.clone());
        }
        let module = self.module;
        if let Some(variable) = module.variable(id) {
            return Ok(Item::Pointer(Pointer::whole(Root::Global(id), variable.ty)));
        }
        let Some(constant) = module.constant(id) else {
            return Err(self.invalid(format!("%{id} is not a value that is defined here")));
        };
        let user = mem::replace(&mut self.at, constant.instruction);
        let block = self.frame.dominated.take();
        let relaxed = mem::take(&mut self.b.relaxed);
        self.nested(|this| this.constant(constant))?;
        self.b.relaxed = relaxed;
        self.frame.dominated = block;
        self.at = user;
        Ok(self.frame.items[&id].0.clone())
    }

    pub(super) fn data(&mut self, id: Id) -> Result<Data> {
        match self.item(id)? {
            Item::Data(data) => Ok(data),
            Item::Pointer(pointer)
                if let (Root::Value(_, ty), Some(base)) =
                    (pointer.root, self.base_address(&pointer)) =>
            {
                let scalars = [self.address(base, &pointer)?].into();
                Ok(Data { ty, scalars })
            }
            _ => Err(self.invalid(format!("%{id} is not made of numbers"))),
        }
    }

    /// The scalars of an operand that is only moved, and so may also be a pointer.
    pub(super) fn value(&mut self, id: Id) -> Result<Rc<[Value]>> {
        match self.item(id)? {
            Item::Data(data) => Ok(data.scalars),
            Item::Pointer(pointer) => Ok([self.encode(&pointer)?].into()),
            Item::Texel(..) => Err(unsupported(SpirvFeature::VariablePointers)),
            Item::Handle(_) => Err(unsupported(SpirvFeature::VariableHandles)),
        }
    }

    pub(super) fn pointer(&mut self, id: Id) -> Result<Pointer> {
        match self.item(id)? {
            Item::Pointer(pointer) => Ok(pointer),
            Item::Data(Data { ty, scalars })
                if let Kind::Pointer { pointee, .. } = self.module.ty(ty).kind =>
            {
                Ok(Pointer::whole(Root::Value(scalars[0], ty), pointee))
            }
            _ => Err(self.invalid(format!("%{id} is not a pointer"))),
        }
    }

    /// The type that the path of a pointer starts from.
    pub(super) fn root_type(&self, root: Root) -> Id {
        match root {
            Root::Global(id) => self.global(id).ty,
            Root::Local(_, ty) => ty,
            Root::Value(_, ty) => match self.module.ty(ty).kind {
                Kind::Pointer { pointee, .. } => pointee,
                _ => unreachable!("only a pointer is made a root"),
            },
        }
    }

    pub(super) fn handle(&mut self, id: Id) -> Result<Handle> {
        match self.item(id)? {
            Item::Handle(handle) => Ok(handle),
            _ => Err(self.invalid(format!("%{id} is not an image or a sampler"))),
        }
    }

    pub(super) fn scalar(&mut self, id: Id) -> Result<Value> {
        match *self.data(id)?.scalars {
            [value] => Ok(value),
            _ => Err(self.invalid(format!("%{id} is not a scalar"))),
        }
    }

    pub(super) fn condition(&mut self, id: Id) -> Result<Value> {
        let value = self.scalar(id)?;
        match self.b.ty(value) {
            Type::Bool => Ok(value),
            _ => Err(self.invalid(format!("%{id} is not a Boolean"))),
        }
    }

    /// An integer of any width as the IR's 32-bit index.
    pub(super) fn index(&mut self, id: Id) -> Result<Value> {
        let value = self.integer(id)?;
        Ok(self.cast(value, ScalarType::Uint))
    }

    /// An integer of any width that may be negative, in 64 bits.
    pub(super) fn signed_index(&mut self, id: Id) -> Result<Value> {
        let value = self.integer(id)?;
        Ok(self.cast(value, ScalarType::Int64))
    }

    fn integer(&mut self, id: Id) -> Result<Value> {
        let value = self.scalar(id)?;
        match self.b.ty(value).is_int() {
            true => Ok(value),
            false => Err(self.invalid(format!("%{id} is not an integer"))),
        }
    }

    /// An operand that must be constant, such as a scope.
    pub(super) fn constant_operand(&mut self, id: Id) -> Result<u32> {
        let value = self.index(id)?;
        self.known(value)
            .ok_or_else(|| self.invalid(format!("%{id} is not constant")))
    }

    pub(super) fn define(&mut self, id: Id, item: Item) -> Result<()> {
        let scope = self.frame.dominated.clone().unwrap_or(0..usize::MAX);
        match self.frame.items.insert(id, (item, scope)) {
            None => Ok(()),
            Some(_) => Err(self.invalid(format!("%{id} is defined twice"))),
        }
    }

    /// Makes these scalars the result `id`, whose type they must have.
    pub(super) fn define_data(&mut self, ty: Id, id: Id, scalars: &[Value]) -> Result<()> {
        self.check_type(scalars, ty, "the result")?;
        let scalars = scalars.into();
        self.define(id, Item::Data(Data { ty, scalars }))
    }

    pub(super) fn check_type(&mut self, scalars: &[Value], ty: Id, what: &str) -> Result<()> {
        self.spend_steps(scalars.len())?;
        let expected = self.scalar_types(ty)?;
        let found = scalars.iter().map(|&value| self.b.ty(value));
        if found.eq(expected.iter().copied()) {
            return Ok(());
        }
        Err(self.invalid(format!("{what} does not have the type %{ty}")))
    }

    /// The type of each scalar in a value.
    pub(super) fn scalar_types(&mut self, ty: Id) -> Result<Rc<[Type]>> {
        if let Some(known) = self.scalar_types.get(&ty) {
            return Ok(known.clone());
        }
        let declared = self.module.ty(ty);
        limits::VARIABLE_SCALARS.check(self.module.scalars(ty))?;
        self.spend_steps(self.module.scalars(ty))?;
        let mut types = Vec::new();
        match (declared.kind, declared.elements()) {
            (Kind::Void, _) => {}
            (Kind::Scalar(scalar), _) => types.push(scalar_type(scalar)?.ir_type()),
            (Kind::Pointer { class, .. }, _) if can_be_variable(class) => types.push(Type::I64),
            (_, Some((element, Some(length)))) => {
                types = self.scalar_types(element)?.repeat(length as usize);
            }
            (Kind::Struct { .. }, _) => {
                for member in self.module.members(ty) {
                    types.extend_from_slice(&self.scalar_types(member.ty)?);
                }
            }
            _ => return Err(self.not_numbers(ty)),
        }
        let types: Rc<[Type]> = types.into();
        self.scalar_types.insert(ty, types.clone());
        Ok(types)
    }

    /// The error for a type that stands where only numbers can.
    pub(super) fn not_numbers(&self, ty: Id) -> crate::CompileError {
        match self.module.find_type(ty).map(|it| it.kind) {
            Some(Kind::Pointer { .. }) => unsupported(SpirvFeature::VariablePointers),
            Some(Kind::Image(_) | Kind::Sampler | Kind::SampledImage(_)) => {
                unsupported(SpirvFeature::VariableHandles)
            }
            Some(Kind::Other(op)) => unsupported(SpirvFeature::Instruction(op)),
            _ => self.invalid(format!("%{ty} is not the type of a value")),
        }
    }

    pub(super) fn zeros(&mut self, ty: Id) -> Result<Vec<Value>> {
        let types = self.scalar_types(ty)?;
        Ok(types.iter().map(|&ty| self.b.values.zero(ty)).collect())
    }

    /// Defines a constant for the function at hand.
    fn constant(&mut self, constant: &Constant<'m>) -> Result<()> {
        let Constant {
            id,
            ty,
            bits,
            instruction,
        } = *constant;
        if let (Some(bits), Kind::Scalar(scalar)) = (bits, self.module.ty(ty).kind) {
            let value = ir::Constant::new(scalar_type(scalar)?.ir_type(), bits);
            let value = self.b.constant(value);
            return self.define_data(ty, id, &[value]);
        }
        let is_earlier = |part| {
            let part = self.module.constant(part);
            part.is_some_and(|it| it.instruction.offset() < instruction.offset())
        };
        if !instruction.used_ids().all(is_earlier) {
            return Err(self.invalid("an operand is not a constant declared before this"));
        }
        match instruction.op {
            Sp::ConstantNull | Sp::Undef => {
                let zeros = self.zeros(ty)?;
                self.define_data(ty, id, &zeros)
            }
            Sp::ConstantComposite | Sp::SpecConstantComposite => {
                let scalars = self.construct(instruction.after(2))?;
                self.define_data(ty, id, &scalars)
            }
            Sp::SpecConstantOp => {
                let scalars = self.computation(ty, instruction.operation()?)?;
                self.define_data(ty, id, &scalars)
            }
            Sp::ConstantTrue | Sp::ConstantFalse | Sp::Constant | Sp::SpecConstant => {
                Err(self.invalid("the constant's type is not a scalar"))
            }
            op => Err(unsupported(SpirvFeature::Instruction(op))),
        }
    }
}
