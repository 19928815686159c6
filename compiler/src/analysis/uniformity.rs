//! Which values the invocations of a wave agree on.
//!
//! A value varies as much as its operands do, and a phi as much as the conditions that choose its
//! argument too. One walk settles all that is outside loops. Inside a loop a value can turn out to
//! vary after it was used, so there the walk keeps its edges, and follows them at the end.

use cranelift_entity::{EntityRef, PrimaryMap};
use spirv::BuiltIn;

use super::tables::Tables;
use crate::ir::edit::Phis;
use crate::ir::{
    Block, Effect, Function, FunctionId, Inst, Interface, Intrinsic, IntrinsicKind, Jump, Loop,
    Module, Role, Storage, Value, Values, VariableId,
};

/// Whether the invocations of a wave may disagree on a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Variation {
    Uniform,
    Varying,
}

/// Which values of a module vary. One that is made later counts as varying.
pub(crate) struct Uniformity(PrimaryMap<FunctionId, Vec<Variation>>);

impl Uniformity {
    pub(crate) fn of(module: &Module) -> Uniformity {
        let tables = Tables::of(module);
        let functions = module.functions.values();
        let variations = functions.map(|function| variations(module, &tables, function));
        Uniformity(variations.collect())
    }

    /// Whether all the invocations of a wave that compute the value together get the same.
    pub(crate) fn is_uniform(&self, function: FunctionId, value: Value) -> bool {
        self.variation(function, value) == Variation::Uniform
    }

    fn variation(&self, function: FunctionId, value: Value) -> Variation {
        let known = self.0.get(function).and_then(|all| all.get(value.index()));
        known.copied().unwrap_or(Variation::Varying)
    }
}

fn variations(module: &Module, tables: &Tables, function: &Function) -> Vec<Variation> {
    let mut walk = Walk {
        module,
        tables,
        values: &function.values,
        nodes: vec![Variation::Uniform; function.values.len()],
        edges: Vec::new(),
        loop_depth: 0,
        skips: None,
    };
    walk.raise(&function.body.params, Variation::Varying);
    walk.block(&function.body, Path::default());
    walk.nodes.truncate(function.values.len());
    walk.nodes
}

/// A value, or after the values a set of conditions.
type Node = usize;

/// How control gets to a block.
#[derive(Clone, Copy, Default)]
struct Path<'a> {
    phis: Phis<'a>,
    /// The condition of the `if` whose arm it is.
    condition: Option<Node>,
    /// The conditions since the innermost `switch`, its selector included.
    in_switch: Option<Node>,
    /// The conditions since the top of the innermost loop.
    in_loop: Option<Node>,
}

struct Walk<'a> {
    module: &'a Module,
    tables: &'a Tables,
    values: &'a Values,
    nodes: Vec<Variation>,
    /// Inside loops, each node with one that varies at least as much.
    edges: Vec<(Node, Node)>,
    loop_depth: usize,
    /// The conditions under which the innermost loop's body has jumped ahead so far. Invocations
    /// that did so miss a later `break`.
    skips: Option<Node>,
}

impl<'a> Walk<'a> {
    fn raise(&mut self, values: &[Value], least: Variation) {
        for value in values {
            self.nodes[value.index()] = self.nodes[value.index()].max(least);
        }
    }

    #[inline]
    fn flow(&mut self, from: Node, to: Node) {
        self.nodes[to] = self.nodes[to].max(self.nodes[from]);
        if self.loop_depth > 0 && self.nodes[to] != Variation::Varying {
            self.edges.push((from, to));
        }
    }

    fn join(&mut self, a: Option<Node>, b: Option<Node>) -> Option<Node> {
        let (Some(a), Some(b)) = (a, b) else {
            return a.or(b);
        };
        let both = self.nodes.len();
        self.nodes.push(Variation::Uniform);
        self.flow(a, both);
        self.flow(b, both);
        Some(both)
    }

    fn block(&mut self, block: &'a Block, path: Path<'a>) {
        for inst in &block.insts {
            match inst {
                Inst::If(it) => self.branch(inst, it.condition, path),
                Inst::Switch(it) => {
                    let in_switch = None;
                    self.branch(inst, it.selector, Path { in_switch, ..path });
                }
                Inst::Loop(it) => self.repeat(it),
                Inst::Op(result) => {
                    inst.for_each_operand(self.values, |it| self.flow(it.index(), result.index()));
                }
                _ => self.instruction(inst),
            }
        }
        let choice = match block.jump {
            Jump::Merge => path.condition,
            Jump::Leave => path.in_switch,
            Jump::Continue => path.in_loop,
            Jump::Break => self.join(path.in_loop, self.skips),
            Jump::Repeat | Jump::Return | Jump::Discard | Jump::Unreachable => None,
        };
        if matches!(block.jump, Jump::Leave | Jump::Continue) {
            self.skips = self.join(self.skips, path.in_loop);
        }
        for (arg, phi) in block.args.iter().zip(path.phis.of(block.jump)) {
            self.flow(arg.index(), phi.index());
            choice.inspect(|&choice| self.flow(choice, phi.index()));
        }
    }

    fn branch(&mut self, construct: &'a Inst, condition: Value, outer: Path<'a>) {
        let condition = Some(condition.index());
        let path = Path {
            phis: outer.phis.inside(construct),
            condition,
            in_switch: self.join(outer.in_switch, condition),
            in_loop: self.join(outer.in_loop, condition),
        };
        construct.blocks().for_each(|arm| self.block(arm, path));
    }

    fn repeat(&mut self, it: &'a Loop) {
        let outer_skips = self.skips.take();
        self.loop_depth += 1;
        for (arg, phi) in it.init.iter().zip(&it.body.params) {
            self.flow(arg.index(), phi.index());
        }
        let path = Path {
            phis: Phis::of_loop(it),
            ..Path::default()
        };
        self.block(&it.body, path);
        self.block(&it.continuing, path);
        self.loop_depth -= 1;
        self.skips = outer_skips;
        if self.loop_depth == 0 {
            self.follow_edges();
        }
    }

    fn instruction(&mut self, inst: &Inst) {
        let results = inst.results();
        let least = match inst {
            Inst::Load { place, .. } => self.of_variable(place.variable),
            Inst::Intrinsic(it) if is_shared_with_wave(it) => return,
            Inst::Intrinsic(it) => of_intrinsic(it.kind),
            _ => Variation::Varying,
        };
        self.raise(results, least);
        for result in results {
            inst.for_each_operand(self.values, |arg| self.flow(arg.index(), result.index()));
        }
    }

    /// How much the contents of one place in it vary.
    fn of_variable(&self, variable: VariableId) -> Variation {
        match self.module.variables[variable].storage {
            Storage::Uniform { .. } | Storage::PushConstant => Variation::Uniform,
            _ if self.tables.contains(variable) => Variation::Uniform,
            Storage::Buffer { .. } | Storage::Shared | Storage::SharedBlock => Variation::Uniform,
            Storage::Input(Interface::BuiltIn(
                BuiltIn::WorkgroupId
                | BuiltIn::NumWorkgroups
                | BuiltIn::SubgroupId
                | BuiltIn::NumSubgroups
                | BuiltIn::SubgroupSize
                | BuiltIn::BaseVertex
                | BuiltIn::BaseInstance
                | BuiltIn::DrawIndex
                | BuiltIn::PatchVertices,
            )) => Variation::Uniform,
            _ => Variation::Varying,
        }
    }

    /// Each node can rise once, so this follows an edge at most twice.
    fn follow_edges(&mut self) {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_unstable();
        let mut pending = edges.clone();
        while let Some((from, to)) = pending.pop() {
            if self.nodes[to] < self.nodes[from] {
                self.nodes[to] = self.nodes[from];
                let first = edges.partition_point(|edge| edge.0 < to);
                pending.extend(edges[first..].iter().take_while(|edge| edge.0 == to));
            }
        }
    }
}

/// Whether it gives all the invocations one result, whatever their operands.
fn is_shared_with_wave(it: &Intrinsic) -> bool {
    use IntrinsicKind::{Ballot, ReadFirst, ReadInvocation, VoteAll, VoteAny, VoteEqual};
    let is_of_all = !it.has(Role::Inclusive) && !it.has(Role::Cluster);
    (it.kind.reduction().is_some() && is_of_all)
        || matches!(
            it.kind,
            VoteAny | VoteAll | VoteEqual | Ballot | ReadFirst | ReadInvocation
        )
}

/// How much its results vary where its operands do not.
fn of_intrinsic(kind: IntrinsicKind) -> Variation {
    use IntrinsicKind::{AttachmentLoad, Interpolate, IsHelper};
    match kind.effect() {
        _ if matches!(kind, AttachmentLoad | Interpolate | IsHelper) => Variation::Varying,
        Effect::None | Effect::Convergent | Effect::Reads => Variation::Uniform,
        Effect::Subgroup | Effect::Writes => Variation::Varying,
    }
}

#[cfg(test)]
mod tests {
    use super::Variation::{Uniform, Varying};
    use super::*;

    /// That of `%r`, after code that has the varying `%v` and `%vc`, and the uniform `%u` and `%uc`.
    fn variation(code: &str) -> Variation {
        let text = format!(
            "stage cs
            input @id: i32 builtin LocalInvocationIndex
            uniform @block: {{[i32; 4 stride 16] at 0}} binding 0
            buffer @data: {{[i32; 4 stride 4] at 0}} binding 1
            fn main() {{
                %v = load @id
                %u = load @block[0][0]
                %vc = ult %v, 3
                %uc = ult %u, 3
                {code}
                store @data[0][0], %r
            }}"
        );
        let module: Module = text.parse().unwrap();
        let Some(&Inst::Store { value, .. }) = module.functions[module.entry()].body.insts.last()
        else {
            unreachable!()
        };
        Uniformity::of(&module).variation(module.entry(), value)
    }

    #[test]
    fn a_result_varies_as_its_operands_and_its_memory_do() {
        for (code, expected) in [
            ("%r = iadd %u, 1", Uniform),
            ("%r = iadd %u, %v", Varying),
            ("%r = load @block[0][%u]", Uniform),
            ("%r = load @block[0][%v]", Varying),
            ("%r = load @data[0][%u]", Uniform),
            ("%r: i32 = atomic_add @data[0][0] data(1)", Varying),
            ("%r: i32 = subgroup_iadd data(%v)", Uniform),
            ("%r: i32 = subgroup_iadd data(%u) inclusive(true)", Varying),
        ] {
            assert_eq!(variation(code), expected, "{code}");
        }
    }

    #[test]
    fn a_phi_varies_as_the_choice_of_its_argument_does() {
        for (condition, expected) in [("%uc", Uniform), ("%vc", Varying)] {
            for code in [
                format!("%r: i32 = if {condition} {{ merge 1 }} else {{ merge 2 }}"),
                format!("%r: i32 = switch 0 default {{ if {condition} {{ leave 1 }} leave 2 }}"),
            ] {
                assert_eq!(variation(&code), expected, "{code}");
            }
        }
    }

    #[test]
    fn a_loop_gives_a_uniform_result_if_all_leave_it_together() {
        for (first, next, expected) in [
            ("", "%j", Uniform),
            ("if %vc { break %i }", "%j", Varying),
            ("if %vc { continue }", "%j", Varying),
            // It reaches the condition only in the third iteration.
            ("", "%v", Varying),
        ] {
            let code = format!(
                "%r: i32 = loop (%i = 0, %j = 1) {{
                    {first}
                    %done = uge %i, %u
                    if %done {{ break %i }}
                }} continuing {{
                    %sum = iadd %i, %j
                    repeat %sum, {next}
                }}"
            );
            assert_eq!(variation(&code), expected, "{code}");
        }
    }
}
