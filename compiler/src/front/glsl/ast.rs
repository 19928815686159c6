//! The syntax tree of one unit. The parser knows no declarations, so names are not yet resolved:
//! `S(1)` and `f(1)` are both calls, and so are `S[2](a, b)` and `subroutines[2](a, b)`.

use std::ops::Index;

use super::keywords::QualifierWord;
use super::names::Symbol;
use super::operators::{BinaryOp, UnaryOp};
use super::qualifiers::Precision;
use super::span::Span;
use super::types::Type;

#[derive(Debug)]
pub(super) struct Ast {
    pub(super) declarations: Vec<Declaration>,
    pub(super) exprs: Vec<Expr>,
    pub(super) lists: Vec<ExprId>,
    /// How many [`Declarator`]s it has.
    pub(super) declarators: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ExprId(pub(super) u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct ExprList {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Index<ExprId> for Ast {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<ExprList> for Ast {
    type Output = [ExprId];

    fn index(&self, list: ExprList) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Name {
    pub(super) symbol: Symbol,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Expr {
    pub(super) kind: ExprKind,
    pub(super) span: Span,
    /// The height of the tree below it.
    pub(super) depth: u16,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ExprKind {
    Number(Symbol),
    Bool(bool),
    /// Text in quotes, which only `debugPrintfEXT` takes.
    Text(Symbol),
    Name(Symbol),
    /// `nonuniformEXT(value)`.
    Nonuniform(ExprId),
    /// A built-in type, which only a constructor can use.
    Type(Type),
    Member(ExprId, Name),
    /// The brackets are empty only in a constructor.
    Index(ExprId, Option<ExprId>),
    Call(ExprId, ExprList),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `++` (`Add`) or `--` (`Sub`).
    Step {
        op: BinaryOp,
        target: ExprId,
        is_postfix: bool,
    },
    Select(ExprId, ExprId, ExprId),
    Sequence(ExprList),
    /// An initialiser in braces, which may be empty.
    Braces(ExprList),
}

#[derive(Debug)]
pub(super) struct Qualifier {
    pub(super) kind: QualifierKind,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum QualifierKind {
    Word(QualifierWord, Symbol),
    Layout(Vec<LayoutItem>),
    /// With the types in its parentheses, if it has any.
    Subroutine(Vec<Name>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LayoutItem {
    pub(super) name: Name,
    pub(super) value: Option<ExprId>,
}

/// An item between `[[` and `]]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attribute {
    pub(super) name: Name,
    pub(super) argument: Option<ExprId>,
}

/// One pair of brackets in a declaration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dimension {
    pub(super) length: Option<ExprId>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct TypeSpecifier {
    pub(super) base: BaseType,
    /// The outermost comes first.
    pub(super) dimensions: Vec<Dimension>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum BaseType {
    Builtin(Type),
    Named(Symbol),
    Struct(Option<Name>, Vec<Variables>),
}

#[derive(Debug)]
pub(super) struct Declarator {
    pub(super) name: Name,
    pub(super) dimensions: Vec<Dimension>,
    pub(super) initializer: Option<ExprId>,
}

/// Variables, fields or block members of one type. There may be none, and a parameter list has
/// at most one in each.
#[derive(Debug)]
pub(super) struct Variables {
    pub(super) qualifiers: Vec<Qualifier>,
    pub(super) ty: TypeSpecifier,
    pub(super) declarators: Vec<Declarator>,
}

#[derive(Debug)]
pub(super) struct Block {
    pub(super) qualifiers: Vec<Qualifier>,
    pub(super) name: Name,
    pub(super) members: Vec<Variables>,
    pub(super) instance: Option<Declarator>,
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) qualifiers: Vec<Qualifier>,
    pub(super) result: TypeSpecifier,
    pub(super) name: Name,
    pub(super) parameters: Vec<Variables>,
    pub(super) attributes: Vec<Attribute>,
    pub(super) body: Option<Vec<Stmt>>,
}

#[derive(Debug)]
pub(super) enum Declaration {
    Variables(Variables),
    Block(Box<Block>),
    Function(Box<Function>),
    /// `precision highp float;`
    Precision(Precision, TypeSpecifier),
    /// `invariant a, b;`, or `layout(buffer_reference) buffer Name;`
    Requalify(Vec<Qualifier>, Vec<Name>),
    /// `layout(std140) uniform;`
    Defaults(Vec<Qualifier>),
}

#[derive(Debug)]
pub(super) struct Stmt {
    pub(super) kind: StmtKind,
    /// Of its first token.
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum StmtKind {
    Empty,
    Expr(ExprId),
    Declaration(Box<Declaration>),
    Compound(Vec<Stmt>),
    If(ExprId, Box<Stmt>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Switch(ExprId, Vec<Stmt>),
    /// `case` with its value, or `default`.
    Label(Option<ExprId>),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// `discard` or `terminateInvocation`.
    Discard,
    Demote,
    /// An `if`, a `switch` or a loop, with the attributes before it.
    Attributed(Vec<Attribute>, Box<Stmt>),
}

#[derive(Debug)]
pub(super) struct Loop {
    pub(super) init: Option<Stmt>,
    pub(super) condition: Option<Condition>,
    pub(super) step: Option<ExprId>,
    /// False for a `do` loop.
    pub(super) tests_first: bool,
    pub(super) body: Stmt,
}

#[derive(Debug)]
pub(super) enum Condition {
    Expr(ExprId),
    /// One variable with an initialiser.
    Declaration(Variables),
}
