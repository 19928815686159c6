//! What depends on what, across a whole module: by operands, through variables and calls, and by
//! the branches that decide whether something runs.
//!
//! Dead code is what no effect depends on, and exact code is what a `precise` variable depends on.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::ir::edit::Phis;
use crate::ir::{
    Block, Effect, Function, FunctionId, Inst, Jump, Module, Value, Values, VariableId,
};

/// A variable, a function, a value or a construct.
type Node = usize;

const END: u32 = u32::MAX;
/// In the place of an operation's edges, which are its operands. Most nodes are operations.
const OPERANDS: u32 = u32::MAX - 1;

/// The first node of each function's run of nodes.
#[derive(Clone, Copy, Default)]
struct FunctionNodes {
    /// Needed when something in the function is. It needs each call.
    body: Node,
    /// Needed when a call is. It needs what the function returns.
    returns: Node,
    first_value: Node,
    first_construct: Node,
}

pub(crate) struct Graph<'m> {
    /// Each function's first value, in rising order, and its values.
    values: Vec<(Node, &'m Values)>,
    functions: SecondaryMap<FunctionId, FunctionNodes>,
    /// For each node, the latest of its edges.
    heads: Vec<u32>,
    /// The node that is needed, and the edge before this one from the same node.
    edges: Vec<(u32, u32)>,
    /// What must run for its own sake: effects, loops (which may not end) and ways out.
    effects: Vec<Node>,
}

impl<'m> Graph<'m> {
    pub(crate) fn of(module: &'m Module) -> Graph<'m> {
        let mut graph = Graph {
            values: Vec::new(),
            functions: SecondaryMap::new(),
            heads: vec![END; module.variables.len()],
            edges: Vec::with_capacity(256),
            effects: Vec::new(),
        };
        for (id, function) in &module.functions {
            graph.add_function(id, function);
        }
        graph
    }

    /// All that these variables' contents depend on.
    pub(crate) fn needed_by(self, variables: impl Iterator<Item = VariableId>) -> Needed {
        self.reach(variables.map(VariableId::index).collect())
    }

    /// All that can be noticed from outside the shader.
    pub(crate) fn needed_by_effects(self, module: &Module) -> Needed {
        let visible = module
            .variables
            .iter()
            .filter(|(_, v)| !v.storage.is_internal());
        let roots = visible.map(|(id, _)| id.index());
        self.reach(roots.chain(self.effects.iter().copied()).collect())
    }

    fn reach(&self, mut pending: Vec<Node>) -> Needed {
        let mut nodes = vec![false; self.heads.len()];
        pending.reserve(64);
        pending.iter().for_each(|&root| nodes[root] = true);
        while let Some(node) = pending.pop() {
            self.for_each_needed_by(node, |to| {
                if !std::mem::replace(&mut nodes[to], true) {
                    pending.push(to);
                }
            });
        }
        let functions = self.functions.clone();
        Needed { functions, nodes }
    }

    #[inline]
    fn for_each_needed_by(&self, node: Node, mut visit: impl FnMut(Node)) {
        let mut edge = self.heads[node];
        if edge == OPERANDS {
            let (first, values) = match self.values[..] {
                [only] => only,
                ref all => all[all.partition_point(|&(first, _)| first <= node) - 1],
            };
            if let Some(operation) = values.as_operation(Value::new(node - first)) {
                operation
                    .args()
                    .iter()
                    .for_each(|arg| visit(first + arg.index()));
            }
            return;
        }
        while edge != END {
            let (to, earlier) = self.edges[edge as usize];
            visit(to as usize);
            edge = earlier;
        }
    }

    fn add_nodes(&mut self, count: usize) -> Node {
        let first = self.heads.len();
        self.heads.resize(first + count, END);
        first
    }

    fn add_edge(&mut self, from: Node, to: Node) {
        self.edges.push((to as u32, self.heads[from]));
        self.heads[from] = self.edges.len() as u32 - 1;
    }

    fn add_function(&mut self, id: FunctionId, function: &'m Function) {
        let nodes = FunctionNodes {
            body: self.add_nodes(1),
            returns: self.add_nodes(1),
            first_value: self.add_nodes(function.values.len()),
            first_construct: self.heads.len(),
        };
        self.functions[id] = nodes;
        self.values.push((nodes.first_value, &function.values));
        let mut walk = Walk {
            graph: self,
            values: &function.values,
            nodes,
        };
        for &param in &function.body.params {
            walk.graph.add_edge(walk.node(param), nodes.body);
        }
        walk.block(&function.body, nodes.body, Targets::default());
    }
}

/// Where the jumps from some point of a walk go.
#[derive(Clone, Copy, Default)]
struct Targets<'a> {
    phis: Phis<'a>,
    innermost_switch: Node,
    innermost_loop: Node,
}

struct Walk<'g, 'a> {
    graph: &'g mut Graph<'a>,
    values: &'a Values,
    nodes: FunctionNodes,
}

impl<'a> Walk<'_, 'a> {
    fn node(&self, value: Value) -> Node {
        self.nodes.first_value + value.index()
    }

    fn needs(&mut self, from: Node, value: Value) {
        self.graph.add_edge(from, self.node(value));
    }

    fn block(&mut self, block: &'a Block, parent: Node, targets: Targets<'a>) {
        for inst in &block.insts {
            // An operation or a load is only ever needed from inside its construct, or through
            // that construct's results.
            match inst {
                Inst::Op(result) => {
                    let node = self.node(*result);
                    self.graph.heads[node] = OPERANDS;
                }
                Inst::Load { result, place } => {
                    let node = self.node(*result);
                    self.graph.add_edge(node, place.variable.index());
                    let values = self.values;
                    let steps = place.path.iter();
                    let dynamic = steps.filter(|&&step| values.as_constant(step).is_none());
                    dynamic.for_each(|&step| self.needs(node, step));
                }
                _ => self.statement(inst, parent, targets),
            }
        }
        let construct = match block.jump {
            Jump::Merge => parent,
            Jump::Leave => targets.innermost_switch,
            Jump::Break | Jump::Continue | Jump::Repeat => targets.innermost_loop,
            Jump::Return | Jump::Discard | Jump::Unreachable => return self.end(block, parent),
        };
        self.graph.add_edge(construct, parent);
        self.connect_phis(&block.args, targets.phis.of(block.jump));
    }

    fn end(&mut self, block: &Block, parent: Node) {
        let FunctionNodes { body, returns, .. } = self.nodes;
        block.args.iter().for_each(|&arg| self.needs(returns, arg));
        match block.jump {
            Jump::Return if parent == body => {}
            Jump::Return => {
                self.graph.add_edge(returns, parent);
                self.graph.add_edge(body, parent);
            }
            _ => self.graph.effects.push(parent),
        }
    }

    fn connect_phis(&mut self, args: &[Value], phis: &[Value]) {
        for (&arg, &phi) in args.iter().zip(phis) {
            self.needs(self.node(phi), arg);
        }
    }

    fn statement(&mut self, inst: &'a Inst, parent: Node, mut targets: Targets<'a>) {
        let node = match inst {
            Inst::Store { place, .. } => place.variable.index(),
            Inst::Clear(variable, _) => variable.index(),
            _ => self.graph.add_nodes(1),
        };
        self.graph.add_edge(node, parent);
        for &result in inst.results() {
            self.graph.add_edge(self.node(result), node);
        }
        if !matches!(inst, Inst::Loop(_)) {
            inst.for_each_operand(self.values, |&operand| self.needs(node, operand));
        }
        match inst {
            Inst::Call(call) => {
                let callee = self.graph.functions[call.function];
                self.graph.add_edge(node, callee.returns);
                self.graph.add_edge(callee.body, node);
            }
            Inst::Intrinsic(it) if it.kind.effect() == Effect::Writes => {
                self.graph.effects.push(node);
            }
            Inst::Switch(_) => targets.innermost_switch = node,
            Inst::Loop(it) => {
                self.graph.effects.push(node);
                self.connect_phis(&it.init, &it.body.params);
                targets.innermost_loop = node;
            }
            _ => {}
        }
        targets.phis = targets.phis.inside(inst);
        inst.blocks()
            .for_each(|block| self.block(block, node, targets));
    }
}

/// The part of a module that something depends on.
pub(crate) struct Needed {
    functions: SecondaryMap<FunctionId, FunctionNodes>,
    nodes: Vec<bool>,
}

impl Needed {
    pub(crate) fn variable(&self, variable: VariableId) -> bool {
        self.nodes[variable.index()]
    }

    pub(crate) fn value(&self, function: FunctionId, value: Value) -> bool {
        self.nodes[self.functions[function].first_value + value.index()]
    }

    /// Whether anything in the function, or anything that it returns, is needed.
    pub(crate) fn function(&self, function: FunctionId) -> bool {
        let nodes = self.functions[function];
        self.nodes[nodes.body] || self.nodes[nodes.returns]
    }

    /// One flag for each of the function's calls, intrinsics and constructs, in program order.
    pub(crate) fn statements(&self, function: FunctionId) -> impl Iterator<Item = bool> + '_ {
        self.nodes[self.functions[function].first_construct..]
            .iter()
            .copied()
    }
}
