//! A rule at one choice of types, with both of its sides built as IR.

use cranelift_entity::EntityRef;

use super::Example;
use crate::ir::{Builder, Constant, Def, Op, Operation, Type, Value, Values};
use crate::opt::algebraic::rule::{Domain, Node, NodeIndex, Rule};

pub(crate) struct Instance {
    pub(crate) label: String,
    /// Each comes after its operands, and the pattern's come first.
    pub(crate) values: Values,
    pub(crate) variables: Vec<(&'static str, Value)>,
    pub(crate) before: Value,
    pub(crate) after: Value,
    pub(crate) conditions: Vec<Value>,
}

impl Instance {
    /// The rule at all the types where the optimiser would apply it.
    pub(crate) fn all(rule: &Rule, member: Option<&str>) -> Vec<Instance> {
        let mut typings = Vec::new();
        for ty in Type::ALL {
            complete(&rule.pattern, 0, vec![ty; rule.pattern.len()], &mut typings);
        }
        typings.retain(|types| rule.exact || !types.contains(&Type::F16));
        let build = |types: Vec<Type>| Instance::new(rule, member, &types);
        typings.into_iter().filter_map(build).collect()
    }

    /// One operation on variables, as both of the sides.
    pub(super) fn of_op(op: Op, types: &[Type]) -> Instance {
        let mut values = Values::default();
        let operands: Vec<Value> = types.iter().map(|&ty| values.opaque(ty)).collect();
        let result = values.operation(Operation::new(op, &operands, true));
        Instance {
            label: op.name().to_owned(),
            values,
            variables: ["a", "b", "c", "d"].into_iter().zip(operands).collect(),
            before: result,
            after: result,
            conditions: Vec::new(),
        }
    }

    fn new(rule: &Rule, member: Option<&str>, types: &[Type]) -> Option<Instance> {
        let mut sides = Sides {
            values: Values::default(),
            bound: vec![None; types.len()],
            types,
        };
        let before = sides.pattern(&rule.pattern, 0)?;
        let after = rule.replacement.interpret(types[0], &mut sides)?;
        let conditions = rule.conditions.iter();
        let conditions = conditions.map(|condition| condition.interpret(Type::Bool, &mut sides));
        let conditions = conditions.collect::<Option<_>>()?;
        let named = |(node, value): (&Node, &Option<Value>)| match node {
            Node::Variable { name, .. } => Some((*name, (*value)?)),
            _ => None,
        };
        let nodes = rule.pattern.iter().zip(&sides.bound);
        Some(Instance {
            label: label(member, types),
            variables: nodes.filter_map(named).collect(),
            values: sides.values,
            before,
            after,
            conditions,
        })
    }

    /// Emits the pattern. `variable` gives the value for the variable of that position.
    pub(crate) fn emit_pattern(
        &self,
        builder: &mut Builder,
        mut variable: impl FnMut(&mut Builder, usize) -> Value,
    ) -> Value {
        let mut copies: Vec<Value> = Vec::new();
        let mut variables = 0;
        for value in self.all_values().take(self.before.index() + 1) {
            copies.push(match self.values[value] {
                Def::Constant(constant) => builder.constant(constant),
                Def::Opaque => {
                    variables += 1;
                    variable(builder, variables - 1)
                }
                Def::Op(operation) => {
                    let operands = operation.args().iter().map(|it| copies[it.index()]);
                    builder.op(operation.op, &operands.collect::<Vec<_>>())
                }
            });
        }
        copies[self.before.index()]
    }

    pub(super) fn all_values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.values.len()).map(Value::new)
    }

    pub(super) fn has_floats(&self) -> bool {
        self.all_values().any(|it| self.values.ty(it).is_float())
    }

    pub(super) fn operations(&self) -> impl Iterator<Item = (Value, &Operation)> {
        let defined = |value| Some((value, self.values.as_operation(value)?));
        self.all_values().filter_map(defined)
    }

    /// Works out every value from those of the variables, by the constant folder.
    pub(crate) fn evaluate(&self, inputs: &[Constant]) -> Outcome<'_> {
        let known = |value| self.values.as_constant(value).unwrap_or(false.into());
        let mut outcome = Outcome {
            instance: self,
            results: self.all_values().map(known).collect(),
        };
        for (&(_, variable), &input) in self.variables.iter().zip(inputs) {
            outcome.results[variable.index()] = input;
        }
        for (value, operation) in self.operations() {
            let operands = outcome.operands(operation);
            let result = operation.op.evaluate(&operands[..operation.op.arity()]);
            outcome.results[value.index()] = result.expect("inputs have their variables' types");
        }
        outcome
    }
}

/// The family's member, and the types of the numbers: `bool` only where there are none.
fn label(member: Option<&str>, types: &[Type]) -> String {
    let mut words = Vec::new();
    for ty in types.iter().rev().filter(|&&ty| ty != Type::Bool) {
        if !words.contains(&ty.name()) {
            words.push(ty.name());
        }
    }
    if words.is_empty() {
        words.push(Type::Bool.name());
    }
    let types = words.join("/");
    member.map_or(types.clone(), |member| format!("{member} {types}"))
}

/// Collects all the ways to type the nodes from `index` on. A node is typed by its parent.
fn complete(pattern: &[Node], index: usize, mut types: Vec<Type>, typings: &mut Vec<Vec<Type>>) {
    let Some(&node) = pattern.get(index) else {
        return typings.push(types);
    };
    let ty = types[index];
    let fits = match node {
        Node::Variable { ty: wanted, .. } => wanted.is_none_or(|wanted| wanted == ty),
        Node::Same(first) => types[usize::from(first)] == ty,
        Node::Literal(literal) => literal.at(ty).is_some(),
        Node::Op { op, operands, .. } => {
            for signature in signatures(op) {
                if op.result_type(&signature) == Some(ty) {
                    for (&operand, ty) in operands.iter().zip(signature) {
                        types[usize::from(operand)] = ty;
                    }
                    complete(pattern, index + 1, types.clone(), typings);
                }
            }
            return;
        }
    };
    if fits {
        complete(pattern, index + 1, types, typings);
    }
}

/// Each list of operand types that `op` takes.
pub(super) fn signatures(op: Op) -> Vec<Vec<Type>> {
    let classes = op.operand_classes();
    let at = |generic| {
        classes
            .iter()
            .map(|class| class.fixed().unwrap_or(generic))
            .collect()
    };
    let mut signatures: Vec<Vec<Type>> = Type::ALL.map(at).into();
    signatures.retain(|types| op.result_type(types).is_some());
    signatures.dedup();
    signatures
}

/// Builds terms as the optimiser does, but with nothing folded or simplified.
struct Sides<'a> {
    values: Values,
    bound: Vec<Option<Value>>,
    types: &'a [Type],
}

impl Sides<'_> {
    fn pattern(&mut self, pattern: &[Node], index: NodeIndex) -> Option<Value> {
        let ty = self.type_of(index);
        Some(match pattern[usize::from(index)] {
            Node::Variable { .. } => self.variable(index),
            Node::Same(first) => self.variable(first),
            Node::Literal(literal) => self.constant(literal.at(ty)?),
            Node::Op { op, operands, .. } => {
                let operands = operands[..op.arity()].iter();
                let operands = operands.map(|&operand| self.pattern(pattern, operand));
                let operands = operands.collect::<Option<Vec<Value>>>()?;
                self.op(op, ty, &operands)
            }
        })
    }
}

impl Domain for Sides<'_> {
    type Item = Value;

    fn type_of(&self, variable: NodeIndex) -> Type {
        self.types[usize::from(variable)]
    }

    fn variable(&mut self, variable: NodeIndex) -> Value {
        let ty = self.type_of(variable);
        *self.bound[usize::from(variable)].get_or_insert_with(|| self.values.opaque(ty))
    }

    fn constant(&mut self, constant: Constant) -> Value {
        self.values.constant(constant)
    }

    fn op(&mut self, op: Op, _: Type, operands: &[Value]) -> Value {
        self.values.operation(Operation::new(op, operands, true))
    }
}

/// Every value of an instance, for one choice of its variables.
pub(crate) struct Outcome<'a> {
    pub(super) instance: &'a Instance,
    results: Vec<Constant>,
}

impl Outcome<'_> {
    pub(crate) fn get(&self, value: Value) -> Constant {
        self.results[value.index()]
    }

    /// The operands' values, and filler after them.
    pub(super) fn operands(&self, operation: &Operation) -> [Constant; Op::MAX_ARITY] {
        let mut operands = [Constant::from(false); Op::MAX_ARITY];
        for (operand, &value) in operands.iter_mut().zip(operation.args()) {
            *operand = self.get(value);
        }
        operands
    }

    /// Whether the rule's conditions hold.
    pub(crate) fn applies(&self) -> bool {
        let mut conditions = self.instance.conditions.iter();
        conditions.all(|&condition| self.get(condition).is_true())
    }

    pub(super) fn sides(&self) -> [Constant; 2] {
        [self.instance.before, self.instance.after].map(|side| self.get(side))
    }

    /// Whether the sides differ, other than as two NaNs.
    pub(super) fn differs(&self) -> bool {
        let [before, after] = self.sides();
        before.canonical() != after.canonical()
    }

    pub(super) fn example(&self) -> Example {
        let variables = self.instance.variables.iter();
        let [before, after] = self.sides();
        Example {
            variables: variables.map(|&(name, it)| (name, self.get(it))).collect(),
            before,
            after,
            approximated: None,
        }
    }
}
