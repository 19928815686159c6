//! What a rule is: a pattern, the conditions on what it binds, and a term to put in its place.

use crate::ir::{Constant, Op, Type};

/// The most nodes in a pattern.
pub(crate) const MAX_NODES: usize = 16;

/// One rule of the table, or one member of a family that is written once for several operations.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) name: &'static str,
    /// Both sides give the same result for every input, all NaNs counting as one.
    pub(crate) exact: bool,
    /// The root comes first, and each node before its operands.
    pub(crate) pattern: Vec<Node>,
    /// Booleans that must be true for every value that the variables can have.
    pub(crate) conditions: Vec<Term>,
    /// The variables whose ranges those conditions read, leaving out constants.
    pub(super) ranged: Vec<NodeIndex>,
    pub(crate) replacement: Term,
}

impl Rule {
    /// For each variable in turn, whether it matches only constants.
    pub(crate) fn constant_variables(&self) -> Vec<bool> {
        let is_constant = |node: &Node| match node {
            Node::Variable { constant, .. } => Some(*constant),
            _ => None,
        };
        self.pattern.iter().filter_map(is_constant).collect()
    }
}

/// A node's place in its pattern.
pub(crate) type NodeIndex = u8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    /// The first mention of a variable.
    Variable {
        name: &'static str,
        constant: bool,
        ty: Option<Type>,
    },
    /// A later mention, which matches the same value.
    Same(NodeIndex),
    Literal(Literal),
    Op {
        op: Op,
        /// Nothing else uses the result, so the rewrite makes the operation dead.
        once: bool,
        operands: [NodeIndex; Op::MAX_ARITY],
    },
}

/// A constant that takes its type from where it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Literal {
    Bool(bool),
    /// An integer, or the float of that value.
    Whole(i64),
    Float(f64),
}

impl Literal {
    pub(crate) fn at(self, ty: Type) -> Option<Constant> {
        match self {
            Literal::Bool(truth) => (ty == Type::Bool).then(|| truth.into()),
            Literal::Whole(number) => (ty != Type::Bool).then(|| Constant::int(ty, number)),
            Literal::Float(number) => ty.is_float().then(|| Constant::float(ty, number)),
        }
    }
}

/// An expression over a pattern's variables.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Variable(NodeIndex),
    /// A variable's size in bits, as a 32-bit integer.
    Width(NodeIndex),
    Literal(Literal),
    Op(Op, Box<[Term]>),
}

/// Something that terms can be worked out in, such as instructions or ranges.
pub(crate) trait Domain {
    type Item: Copy;

    fn type_of(&self, variable: NodeIndex) -> Type;
    fn variable(&mut self, variable: NodeIndex) -> Self::Item;
    fn constant(&mut self, constant: Constant) -> Self::Item;
    fn op(&mut self, op: Op, ty: Type, operands: &[Self::Item]) -> Self::Item;
}

impl Term {
    /// Whether the term depends on the value of a variable.
    pub(super) fn reads(&self, variable: NodeIndex) -> bool {
        match self {
            Term::Variable(it) => *it == variable,
            Term::Op(_, operands) => operands.iter().any(|it| it.reads(variable)),
            Term::Width(_) | Term::Literal(_) => false,
        }
    }

    /// Whether the term can have type `ty`. A rule applies only at the types where it can.
    pub(crate) fn fits(&self, ty: Type, domain: &impl Domain) -> bool {
        match self {
            Term::Literal(literal) => literal.at(ty).is_some(),
            Term::Op(op, operands) => operand_types(*op, operands, ty, domain)
                .is_some_and(|types| operands.iter().zip(types).all(|(o, ty)| o.fits(ty, domain))),
            Term::Variable(_) | Term::Width(_) => self.own_type(domain) == Some(ty),
        }
    }

    /// Works the term out at type `ty`. It gives `None`, perhaps half way, unless the term fits.
    pub(crate) fn interpret<D: Domain>(&self, ty: Type, domain: &mut D) -> Option<D::Item> {
        match self {
            Term::Variable(_) | Term::Width(_) if !self.fits(ty, domain) => None,
            Term::Variable(variable) => Some(domain.variable(*variable)),
            Term::Width(variable) => Some(domain.constant(domain.type_of(*variable).bits().into())),
            Term::Literal(literal) => Some(domain.constant(literal.at(ty)?)),
            Term::Op(op, operands) => {
                let types = operand_types(*op, operands, ty, domain)?;
                let mut items = [operands[0].interpret(types[0], domain)?; Op::MAX_ARITY];
                for index in 1..operands.len() {
                    items[index] = operands[index].interpret(types[index], domain)?;
                }
                Some(domain.op(*op, ty, &items[..operands.len()]))
            }
        }
    }

    /// The type that the term has wherever it stands.
    fn own_type(&self, domain: &impl Domain) -> Option<Type> {
        match self {
            Term::Variable(variable) => Some(domain.type_of(*variable)),
            Term::Width(_) => Some(Type::I32),
            Term::Literal(_) => None,
            Term::Op(op, operands) => {
                let fixed = op.result_class().fixed();
                fixed.or_else(|| generic_type(*op, operands, domain))
            }
        }
    }
}

/// The type that an operation's generic operands share, if one of them shows it.
fn generic_type(op: Op, operands: &[Term], domain: &impl Domain) -> Option<Type> {
    let classed = op.operand_classes().iter().zip(operands);
    let mut generic = classed.filter(|(class, _)| class.fixed().is_none());
    generic.find_map(|(_, operand)| operand.own_type(domain))
}

/// The types that the operands need for the result to have type `ty`.
fn operand_types(
    op: Op,
    operands: &[Term],
    ty: Type,
    domain: &impl Domain,
) -> Option<[Type; Op::MAX_ARITY]> {
    let generic = match op.result_class().fixed() {
        Some(_) => generic_type(op, operands, domain),
        None => Some(ty),
    };
    let mut types = [ty; Op::MAX_ARITY];
    for (slot, class) in types.iter_mut().zip(op.operand_classes()) {
        *slot = class.fixed().or(generic)?;
    }
    (op.result_type(&types[..operands.len()]) == Some(ty)).then_some(types)
}
