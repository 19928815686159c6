//! Functions and the values that they compute.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::{Block, Constant, Op, SourceLoc, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(u32);
entity_impl!(FunctionId, "fn");

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// For people to read. It need not be unique.
    pub(crate) name: String,
    pub(crate) results: Vec<Type>,
    pub(crate) values: Values,
    /// The block's parameters are the function's.
    pub(crate) body: Block,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Def {
    /// It is visible everywhere, and stands in no block.
    Constant(Constant),
    /// It is computed where an [`Inst::Op`](super::Inst::Op) names it.
    Op(Operation),
    /// It is a block's parameter, or the result of any other instruction.
    Opaque,
}

/// A pure operation with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operation {
    pub(crate) op: Op,
    /// No rewrite may change its result, for any input.
    pub(crate) exact: bool,
    /// That of `op`. Every walk asks for it, and the op table is far away.
    arity: u8,
    /// Those past the arity are filler, the same in all operations so that they compare equal.
    args: [Value; Op::MAX_ARITY],
}

impl Hash for Operation {
    /// Two words are quicker to hash than six fields.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c, d] = self.args.map(|arg| arg.index() as u64);
        state.write_u64(a | b << 32);
        state.write_u64(c ^ d << 20 ^ (self.op as u64) << 40);
    }
}

impl Operation {
    pub(crate) fn new(op: Op, operands: &[Value], exact: bool) -> Operation {
        debug_assert_eq!(operands.len(), op.arity(), "operands of {}", op.name());
        let args =
            std::array::from_fn(|index| operands.get(index).copied().unwrap_or(Value::FIRST));
        let arity = operands.len() as u8;
        Operation {
            op,
            exact,
            arity,
            args,
        }
    }

    pub(crate) fn args(&self) -> &[Value] {
        &self.args[..self.arity.into()]
    }

    pub(crate) fn args_mut(&mut self) -> &mut [Value] {
        &mut self.args[..self.arity.into()]
    }
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    def: Def,
    /// That of the operation or load which gives the value.
    loc: SourceLoc,
}

impl Entry {
    fn new(ty: Type, def: Def) -> Entry {
        let loc = SourceLoc::NONE;
        Entry { ty, def, loc }
    }
}

/// The type and definition of each value of one function. Equal constants are one value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    table: PrimaryMap<Value, Entry>,
    constants: FxHashMap<Constant, Value>,
}

impl Values {
    /// The number of values ever made, for sizing side tables.
    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }

    /// A table with room for each value so far, all of them at the default.
    pub(crate) fn side_table<T: Clone + Default>(&self) -> SecondaryMap<Value, T> {
        let mut table = SecondaryMap::new();
        table.resize(self.len());
        table
    }

    pub(crate) fn ty(&self, value: Value) -> Type {
        self.table[value].ty
    }

    /// Where the operation or load that gives this value comes from.
    pub(crate) fn loc(&self, value: Value) -> SourceLoc {
        self.table[value].loc
    }

    pub(crate) fn set_loc(&mut self, value: Value, loc: SourceLoc) {
        self.table[value].loc = loc;
    }

    pub(crate) fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Value> + use<> {
        self.table.keys()
    }

    pub(crate) fn as_constant(&self, value: Value) -> Option<Constant> {
        match self[value] {
            Def::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub(crate) fn as_operation(&self, value: Value) -> Option<&Operation> {
        match &self[value] {
            Def::Op(operation) => Some(operation),
            _ => None,
        }
    }

    pub(crate) fn constant(&mut self, constant: impl Into<Constant>) -> Value {
        self.intern(constant.into())
    }

    fn intern(&mut self, constant: Constant) -> Value {
        let entry = self.constants.entry(constant);
        *entry.or_insert_with(|| {
            self.table
                .push(Entry::new(constant.ty(), Def::Constant(constant)))
        })
    }

    pub(crate) fn zero(&mut self, ty: Type) -> Value {
        self.constant(Constant::zero(ty))
    }

    /// A new parameter or result.
    pub(crate) fn opaque(&mut self, ty: Type) -> Value {
        self.table.push(Entry::new(ty, Def::Opaque))
    }

    /// A new value for `operation`, which the caller must place in a block.
    ///
    /// # Panics
    ///
    /// If the operands' types do not fit.
    pub(crate) fn operation(&mut self, operation: Operation) -> Value {
        let types = operation.args.map(|arg| self.ty(arg));
        let types = &types[..operation.arity.into()];
        let Some(ty) = operation.op.result_type(types) else {
            panic!("{} does not take {types:?}", operation.op.name());
        };
        self.table.push(Entry::new(ty, Def::Op(operation)))
    }

    /// A new value with this definition, and the type and location of `value`. That is one of
    /// `source`, or else one of these.
    #[inline]
    pub(crate) fn copy(&mut self, source: Option<&Values>, value: Value, def: Def) -> Value {
        let Entry { ty, loc, .. } = source.unwrap_or(self).table[value];
        self.table.push(Entry { ty, def, loc })
    }

    /// Makes room for so many more values.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.table.reserve(count);
        if self.constants.is_empty() {
            self.constants.reserve(count / 10);
        }
    }

    /// Gives back the room that no value has taken.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.table.shrink_to_fit();
    }

    /// The result of `operation`, if all its operands are constants.
    #[inline]
    pub(crate) fn evaluate(&self, operation: &Operation) -> Option<Constant> {
        let mut operands = [Constant::zero(Type::Bool); Op::MAX_ARITY];
        for (operand, &arg) in operands.iter_mut().zip(operation.args()) {
            *operand = self.as_constant(arg)?;
        }
        operation.op.evaluate(&operands[..operation.arity.into()])
    }
}

impl Index<Value> for Values {
    type Output = Def;

    fn index(&self, value: Value) -> &Def {
        &self.table[value].def
    }
}

impl IndexMut<Value> for Values {
    fn index_mut(&mut self, value: Value) -> &mut Def {
        &mut self.table[value].def
    }
}
