//! Lists what a run should exercise, and adds the code that sets a bit for each thing that it does.

mod accesses;
mod operations;
mod polynomials;

use std::mem;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::definitions::{Arm, arms};
use super::fingerprint::{Fingerprints, mix};
use super::flow::Index;
use crate::interface::alone::{Aim, Goal};
use crate::interface::watch::{Spot, Spots};
use crate::ir::{
    Block, Builder, Case, Constant, FunctionId, Inst, Intrinsic, IntrinsicKind as Kind, Module, Op,
    Place, Role, Shape, SourceLoc, Storage, Type, Value, Variable, VariableId,
};
use polynomials::Polynomials;

/// The goals, the module that tests them, and its private words with a bit for each.
pub(super) fn add(
    survey: &Survey,
    fingerprints: &Fingerprints<'_>,
) -> (Vec<Goal>, Module, Vec<VariableId>) {
    let mut module = survey.module.clone();
    let mut lines = FxHashMap::<u32, Vec<Spot>>::default();
    for line in survey.legend.functions.iter().flat_map(|it| &it.lines) {
        lines.entry(line.site).or_default().push(line.spot.clone());
    }
    let mut setter = Setter {
        survey,
        fingerprints,
        spots: Spots::new(&module.source),
        lines,
        variables: &mut module.variables,
        function: survey.module.entry(),
        polynomials: Polynomials::default(),
        b: Builder::default(),
        goals: Vec::new(),
        words: Vec::new(),
        pending: None,
        stretch: None,
        tested: FxHashSet::default(),
    };
    for (id, function) in &mut module.functions {
        setter.function = id;
        setter.polynomials = polynomials::find(function, |it| fingerprints.value(id, it));
        setter.stretch = None;
        setter.b = Builder::resume(mem::take(&mut function.values));
        setter.block(&mut function.body, Entry::default());
        function.values = mem::take(&mut setter.b.values);
    }
    let Setter { goals, words, .. } = setter;
    (goals, module, words)
}

/// How control gets into a block.
#[derive(Default)]
struct Entry {
    arm: Option<Arm>,
    labels: Vec<f64>,
    is_taken: Option<bool>,
    /// For a loop's second block: the variable that counts its runs, and the exit's conditions.
    trips: Option<(VariableId, Vec<Value>)>,
}

/// What a stretch needs to test only once.
#[derive(PartialEq, Eq, Hash)]
enum Test {
    /// With whether the access is a store.
    Indices(VariableId, Vec<Index>, bool),
    Show(SourceLoc),
}

struct Setter<'a> {
    survey: &'a Survey,
    fingerprints: &'a Fingerprints<'a>,
    spots: Spots,
    /// Those of each counting note.
    lines: FxHashMap<u32, Vec<Spot>>,
    variables: &'a mut PrimaryMap<VariableId, Variable>,
    function: FunctionId,
    polynomials: Polynomials,
    b: Builder,
    goals: Vec<Goal>,
    words: Vec<VariableId>,
    /// The bits of the latest word that are yet to be stored.
    pending: Option<Value>,
    /// The goal of the stretch at hand.
    stretch: Option<usize>,
    tested: FxHashSet<Test>,
}

impl Setter<'_> {
    fn private_word(&mut self, name: &'static str) -> VariableId {
        let shape = Shape::Scalar(Type::I32);
        self.variables
            .push(Variable::new(name, shape, Storage::Private))
    }

    fn flush(&mut self) {
        if let (Some(bits), Some(&word)) = (self.pending.take(), self.words.last()) {
            let so_far = self.b.load(Place::whole(word), Type::I32);
            let all = self.b.op(Op::Or, &[so_far, bits]);
            self.b.store(Place::whole(word), all);
        }
    }

    /// Adds a goal that is met where `condition` holds, and that the values in `deciding` decide.
    fn goal(&mut self, aim: Aim, condition: Value, deciding: &[Value], fingerprint: u64) {
        let position = self.goals.len() as u32 % u32::BITS;
        if position == 0 {
            self.flush();
            let word = self.private_word("hits");
            self.words.push(word);
        }
        let [bit, zero] = [1 << position, 0u32].map(|it| self.b.constant(it));
        let bit = self.b.op(Op::Select, &[condition, bit, zero]);
        self.pending = Some(match self.pending {
            Some(others) => self.b.op(Op::Or, &[others, bit]),
            None => bit,
        });
        let constants = deciding.iter();
        let constants = constants.filter_map(|&it| self.b.values.as_constant(it));
        let flow = self.survey.flows.of_values(self.function, deciding);
        self.goals.push(Goal {
            aim,
            spots: Vec::from_iter(self.spots.of(self.b.loc)),
            within: self.stretch,
            is_taken: None,
            inputs: flow.variables(self.survey.interface().variables.len()),
            constants: constants.map(number).collect(),
            fingerprint: mix([fingerprint, aim.number()]),
            polynomials: Vec::new(),
        });
    }

    fn add_to_stretch(&mut self, fingerprint: u64) {
        if let Some(stretch) = self.stretch {
            let own = &mut self.goals[stretch].fingerprint;
            *own = own.wrapping_add(fingerprint);
        }
    }

    fn block(&mut self, block: &mut Block, mut entry: Entry) {
        self.b.open_block();
        if let Some((counter, exits)) = entry.trips.take() {
            let so_far = self.b.load(Place::whole(counter), Type::I32);
            let one = self.b.constant(1u32);
            let is_again = self.b.op(Op::IEq, &[so_far, one]);
            self.b.store(Place::whole(counter), one);
            let step = self.fingerprints.jump(self.function, block);
            self.goal(Aim::Repeat, is_again, &exits, step);
        }
        for mut inst in mem::take(&mut block.insts) {
            self.b.loc = inst.loc(&self.b.values);
            if let Inst::Intrinsic(note) = &inst
                && note.kind == Kind::Note
            {
                self.start_stretch(note, mem::take(&mut entry));
                continue;
            }
            self.add_to_stretch(self.fingerprints.effect(self.function, &inst));
            // The invocation may end in these.
            if matches!(&inst, Inst::Call(_))
                || matches!(&inst, Inst::Intrinsic(it) if it.kind == Kind::Demote)
            {
                self.flush();
            }
            match inst {
                Inst::Op(value) => {
                    self.b.push(inst);
                    self.operation(value);
                }
                _ if inst.is_construct() => {
                    self.construct(&mut inst);
                    self.b.push(inst);
                }
                _ => self.access(inst),
            }
        }
        self.add_to_stretch(self.fingerprints.jump(self.function, block));
        self.flush();
        block.insts = self.b.close_block(block.jump, Vec::new()).insts;
    }

    fn start_stretch(&mut self, note: &Intrinsic, entry: Entry) {
        let site = note.operand(Role::Data).nth(1);
        let site = site.and_then(|it| self.b.values.as_constant(it));
        let deciding = Vec::from_iter(entry.arm.map(|(condition, _)| condition));
        let always = self.b.constant(true);
        let arm = self.fingerprints.arm(self.function, entry.arm);
        self.goal(Aim::Reach, always, &deciding, arm);
        self.stretch = Some(self.goals.len() - 1);
        self.tested.clear();
        let goal = self.goals.last_mut().expect("it was just added");
        (goal.constants, goal.is_taken) = (entry.labels, entry.is_taken);
        let lines = site.and_then(|it| self.lines.get(&(it.bits() as u32)));
        goal.spots = lines.cloned().unwrap_or_default();
    }

    fn construct(&mut self, inst: &mut Inst) {
        self.flush();
        let (outer, loc) = (self.stretch, self.b.loc);
        let entry = |arm| Entry {
            arm,
            ..Entry::default()
        };
        let mut entries: Vec<Entry> = arms(inst).into_iter().map(entry).collect();
        match &*inst {
            Inst::If(it) => {
                let known = self
                    .b
                    .values
                    .as_constant(it.condition)
                    .map(Constant::is_true);
                entries[0].is_taken = known;
                entries[1].is_taken = known.map(|it| !it);
            }
            Inst::Switch(it) => {
                if let Some(known) = self.b.values.as_constant(it.selector) {
                    let has = |case: &Case| case.labels.contains(&(known.bits() as u32));
                    let taken = it.cases.iter().position(has).unwrap_or(it.cases.len());
                    for (index, entry) in entries.iter_mut().enumerate() {
                        entry.is_taken = Some(index == taken);
                    }
                }
                for (entry, case) in entries.iter_mut().zip(&it.cases) {
                    let labels = case.labels.iter().map(|it| f64::from(it.cast_signed()));
                    entry.labels = labels.collect();
                }
            }
            Inst::Loop(it) => {
                let counter = self.private_word("trips");
                let zero = self.b.constant(0u32);
                self.b.store(Place::whole(counter), zero);
                entries[1].trips = Some((counter, it.body.params.clone()));
            }
            _ => {}
        }
        for (block, entry) in inst.blocks_mut().zip(entries) {
            self.b.loc = loc;
            let first = self.goals.len();
            self.block(block, entry);
            // An arm with no code of its own is known by the place of its condition.
            if let Some(goal) = self.goals.get_mut(first).filter(|it| it.spots.is_empty()) {
                goal.spots.extend(self.spots.of(loc));
            }
            self.stretch = outer;
            self.tested.clear();
        }
    }

    fn differs(&mut self, a: Value, b: Value) -> Value {
        let op = if self.b.ty(a).is_float() {
            Op::FNe
        } else {
            Op::INe
        };
        self.b.op(op, &[a, b])
    }

    fn all(&mut self, tests: &[Value]) -> Option<Value> {
        let tests = tests.iter().copied();
        tests.reduce(|a, b| self.b.op(Op::And, &[a, b]))
    }
}

fn number(constant: Constant) -> f64 {
    constant.as_float().unwrap_or(constant.signed() as f64)
}

impl Aim {
    /// What tells two goals of one operation apart in their fingerprints.
    fn number(self) -> u64 {
        match self {
            Aim::Fail => 1,
            Aim::Tie => 2,
            Aim::Change => 3,
            Aim::Fault => 4,
            Aim::Choose(side) => 5 + u64::from(side),
            _ => 0,
        }
    }
}
