//! The typed tree of one compilation unit: what the checker makes and the linker reads.
//!
//! Every name is resolved, every overload chosen and every implicit conversion written out as a
//! [`Construct`](ExprKind::Construct). A use of a `const` variable with a constant initialiser has
//! become that constant. Other constant expressions are folded only where the language needs
//! their value.
//!
//! An array whose size is still open keeps an open type in the expressions that name it. Its
//! real size is the variable's, which a later declaration or the linker settles.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use spirv::SelectionControl;

use super::builtins::{BuiltinVar, Overload};
use super::dialect::Dialect;
use super::names::Symbol;
pub(crate) use super::operators::{BinaryOp, UnaryOp};
use super::qualifiers::{Precision, Qualifiers, StageLayout};
use super::span::{SourceMap, Span};
use super::types::{Field, ReferenceId, Type};
use crate::error::Diagnostic;
use crate::ir::{LoopHints, Shape, SpecConstant};

/// A checked compilation unit. Index it with any of the ids and lists below.
#[derive(Debug)]
pub(crate) struct Unit<'a> {
    pub(crate) dialect: Dialect,
    pub(crate) source_map: SourceMap<'a>,
    /// What its macros and includes made, as their limit counts it.
    pub(crate) tokens_made: usize,
    pub(crate) layout: StageLayout,
    /// Globals, parameters and locals. A built-in is here if the unit uses or redeclares it.
    pub(crate) variables: Vec<Variable>,
    /// The globals in order of declaration, which is the order of their initialisers.
    pub(crate) globals: Vec<VariableId>,
    /// One entry for each signature, however often it is declared.
    pub(crate) functions: Vec<Function>,
    /// The members of `in gl_PerVertex` and of `out gl_PerVertex`, where redeclared.
    pub(crate) per_vertex_in: Option<Vec<BlockMember>>,
    pub(crate) per_vertex_out: Option<Vec<BlockMember>>,
    /// The block of each reference type that has been defined.
    pub(crate) referents: FxHashMap<ReferenceId, Referent>,
    /// The precision of each field of the unit's structs and blocks, where precisions count.
    pub(crate) field_precisions: FxHashMap<Type, Vec<Option<Precision>>>,
    pub(crate) exprs: Vec<Expr>,
    pub(crate) operands: Vec<ExprId>,
    pub(crate) scalars: Vec<u64>,
    pub(crate) spec_constants: Vec<SpecConstant>,
    pub(crate) warnings: Vec<Diagnostic>,
}

macro_rules! ids {
    ($($id:ident => $field:ident: $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $id(pub(crate) u32);

        impl $id {
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Unit<'_> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Unit<'_> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    )*};
}

ids! {
    VariableId => variables: Variable;
    FunctionId => functions: Function;
    ExprId => exprs: Expr;
}

macro_rules! lists {
    ($($(#[$doc:meta])* $list:ident => $field:ident: $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $list {
            pub(crate) start: u32,
            pub(crate) len: u32,
        }

        impl Index<$list> for Unit<'_> {
            type Output = [$item];

            fn index(&self, list: $list) -> &[$item] {
                &self.$field[list.start as usize..][..list.len as usize]
            }
        }
    )*};
}

lists! {
    /// The arguments of a call or a constructor.
    Operands => operands: ExprId;
    /// A value as the bits of its scalars, zero-extended, with a `bool` as 0 or 1. Fields,
    /// elements and matrix columns follow each other in order. All uses of one `const` variable
    /// have the same `Constant`.
    Constant => scalars: u64;
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// The empty string for an unnamed parameter, and for a block without an instance name.
    pub(crate) name: Symbol,
    pub(crate) ty: Type,
    pub(crate) qualifiers: Qualifiers,
    /// The declaration's name; for a built-in, its first use.
    pub(crate) span: Span,
    pub(crate) builtin: Option<BuiltinVar>,
    pub(crate) block: Option<Box<Block>>,
    /// Of a global, or of a `const` local that is folded away. It is a
    /// [`Constant`](ExprKind::Constant) for a uniform, a `const` and a shared variable.
    pub(crate) initializer: Option<ExprId>,
    /// The highest constant index into the outermost dimension.
    pub(crate) max_index: Option<u32>,
    /// Whether it is an array of descriptors whose size stays open, for the application to choose.
    pub(crate) is_unsized: bool,
}

impl Variable {
    pub(crate) fn new(name: Symbol, ty: Type, qualifiers: Qualifiers, span: Span) -> Variable {
        Variable {
            name,
            ty,
            qualifiers,
            span,
            builtin: None,
            block: None,
            initializer: None,
            max_index: None,
            is_unsized: false,
        }
    }

    /// There are none unless it is a block.
    pub(crate) fn members(&self) -> &[BlockMember] {
        self.block.as_ref().map_or(&[], |block| &block.members)
    }

    /// Whether its own qualifiers, or those of any member, pass a test.
    pub(crate) fn has_qualifiers(&self, test: impl Fn(&Qualifiers) -> bool) -> bool {
        test(&self.qualifiers) || self.members().iter().any(|it| test(&it.qualifiers))
    }
}

/// The block that the values of a reference type point at.
#[derive(Clone, Debug)]
pub(crate) struct Referent {
    /// A storage block that is not among the unit's globals.
    pub(crate) block: VariableId,
    /// With its offsets and strides.
    pub(crate) shape: Shape,
    /// The bytes from one such block to the next. One that ends in an open array has none.
    pub(crate) stride: Option<u32>,
}

/// What makes a variable an interface block.
///
/// The variable's type is a struct with the block's name, or an array of that. It exists even if
/// the block has no instance name: a use of a member is always a [`Field`](ExprKind::Field) of it.
/// Only the members of a redeclared `gl_PerVertex` without an instance name stay variables.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) name: Symbol,
    /// In the order of the struct's fields.
    pub(crate) members: Vec<BlockMember>,
}

#[derive(Clone, Debug)]
pub(crate) struct BlockMember {
    pub(crate) name: Symbol,
    pub(crate) ty: Type,
    pub(crate) qualifiers: Qualifiers,
    pub(crate) span: Span,
    /// The highest constant index into the outermost dimension.
    pub(crate) max_index: Option<u32>,
}

impl BlockMember {
    pub(crate) fn field(&self) -> Field {
        let BlockMember { name, ty, .. } = *self;
        Field { name, ty }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: Symbol,
    /// The definition's parameters, or else the first prototype's.
    pub(crate) parameters: Vec<VariableId>,
    pub(crate) result: Type,
    /// The qualifiers of the result: `precise`, a precision, and a subroutine's `index`.
    pub(crate) qualifiers: Qualifiers,
    /// `None` if the unit has only a prototype.
    pub(crate) body: Option<Vec<Stmt>>,
    pub(crate) subroutine: SubroutineRole,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SubroutineRole {
    None,
    /// Not a function, but the signature of the subroutine type with this name.
    Type,
    /// The function can be chosen for uniforms of these subroutine types.
    Implements(Vec<Symbol>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) ty: Type,
    pub(crate) span: Span,
    pub(crate) constness: Constness,
    /// That of its operation and its value, under `mediump-half`. A literal has none.
    pub(crate) precision: Option<Precision>,
}

impl Expr {
    /// Whether its floats are rounded to halves.
    pub(crate) fn is_relaxed(&self) -> bool {
        matches!(self.precision, Some(Precision::Low | Precision::Medium))
    }

    /// Whether it is a constant expression by the language's rules.
    pub(crate) fn is_constant(&self) -> bool {
        self.constness != Constness::Varies
    }
}

/// When an expression's value is known. An operation is as constant as the least of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Constness {
    Varies,
    /// Once the specialisation constants have their values.
    Specialization,
    /// From the shader's text alone.
    Literal,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    Constant(Constant),
    Variable(VariableId),
    /// The block that a reference points at. Only a `Field` has it as its operand.
    Referent(ExprId, ReferenceId),
    /// A struct's or block's field, by position.
    Field(ExprId, u32),
    /// An array's element, a matrix's column or a vector's component. The index is an `int` or
    /// a `uint`. If it is a constant expression, it is a `Constant`, and only
    /// specialisation can put it out of range.
    Index(ExprId, ExprId),
    /// Components of a vector or a scalar.
    Swizzle(ExprId, Swizzle),
    /// `.length()` of an array whose size is open, as an `int`.
    Length(ExprId),
    Unary(UnaryOp, ExprId),
    /// Both operands have the same component type, except in a shift. One may be a scalar and
    /// the other not. `Mul` of a matrix and a matrix or vector is the linear-algebra product.
    /// `Equal` and `NotEqual` compare whole values of any one type.
    Binary(BinaryOp, ExprId, ExprId),
    /// `target = value`, or `target op= value` with operands as for `Binary`. A reference moves by
    /// a `uint64_t` of bytes.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// `++` (`Add`) or `--` (`Sub`).
    Step {
        op: BinaryOp,
        target: ExprId,
        yields_old_value: bool,
    },
    /// `condition ? a : b`, which evaluates only one of `a` and `b`.
    Select(ExprId, ExprId, ExprId),
    /// The comma operator, with two or more operands.
    Sequence(Operands),
    /// `debugPrintfEXT`, with its format in quotes. The operands are scalars and vectors.
    Print(Symbol, Operands),
    /// A constructor or a conversion. For an array or struct there is one operand of exactly the
    /// right type for each element or field. For a scalar, vector or matrix the operands may have
    /// any component type, and the last may have components to spare; a lone scalar fills a
    /// vector or a matrix's diagonal, and a lone matrix is resized. A sampler is made of a
    /// texture and, unless the lookup needs none, a separate sampler. A reference converts to and
    /// from another, a 64-bit integer and a `uvec2`.
    Construct(Operands),
    /// An `in` argument has its parameter's type. An `out` argument is an l-value that may have
    /// another type, to which the parameter is converted when it is copied back.
    Call(FunctionId, Operands),
    /// With arguments as for `Call`.
    BuiltinCall(&'static Overload, Operands),
    /// A call through a subroutine uniform, whose type is `signature`.
    SubroutineCall {
        signature: FunctionId,
        uniform: ExprId,
        arguments: Operands,
    },
}

/// One to four component numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    pub(crate) components: [u8; 4],
    pub(crate) len: u8,
}

impl Swizzle {
    pub(crate) fn as_slice(&self) -> &[u8] {
        &self.components[..usize::from(self.len)]
    }
}

/// A statement. Scopes have done their work, so a nested block is spliced into its parent.
#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    Expr(ExprId),
    /// A local comes into being, with an initialiser of its own type.
    Declare(VariableId, Option<ExprId>),
    If {
        condition: ExprId,
        accept: Vec<Stmt>,
        reject: Vec<Stmt>,
        hint: SelectionControl,
    },
    Loop(Box<Loop>),
    /// The selector is an `int` or a `uint`. Control falls from each case into the next.
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
        hint: SelectionControl,
    },
    Break(Span),
    Continue(Span),
    Return(Option<ExprId>, Span),
    Discard(Span),
    Demote(Span),
}

/// A `for`, `while` or `do` loop. A `for` loop's first clause is a statement before it.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// For `while (bool b = e)` this is `b = e`, and `b` is declared before the loop.
    pub(crate) condition: Option<ExprId>,
    /// False for a `do` loop.
    pub(crate) tests_first: bool,
    pub(crate) body: Vec<Stmt>,
    /// A `for` loop's third clause.
    pub(crate) step: Option<ExprId>,
    pub(crate) hints: LoopHints,
    /// Starts at the loop's first keyword.
    pub(crate) span: Span,
}

/// A run of labels and the statements up to the next label.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) values: Vec<u32>,
    pub(crate) is_default: bool,
    pub(crate) body: Vec<Stmt>,
}
