//! A counter for each stretch of straight code, and which lines and branches it stands for.

use std::mem;

use cranelift_entity::PrimaryMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use snout_spirv::Note;

use crate::interface::watch::{CountedFunction, CountedLine, Spot, Spots};
use crate::ir::{
    Block, Builder, Inst, IntrinsicKind, Module, Outline, SourceLoc, Variable, VariableId,
};

pub(super) fn count(module: &mut Module, spots: &Spots) -> Vec<CountedFunction> {
    let mut all = Vec::new();
    let mut last_site = Note::NO_SITE;
    for function in module.functions.values_mut() {
        let mut counter = Counter {
            variables: &module.variables,
            spots,
            b: Builder::resume(mem::take(&mut function.values)),
            last_site,
            start: None,
            lines: IndexMap::default(),
            branches: Vec::new(),
        };
        let site = counter.block(&mut function.body);
        function.values = counter.b.values;
        last_site = counter.last_site;
        let name = function.name.as_str().into();
        all.push(CountedFunction {
            head: counter.start.map(|spot| (name, spot, site)),
            lines: counter.lines.into_values().collect(),
            branches: counter.branches,
        });
    }
    // An entry point with early returns is called by code of the same name, which stores the outputs.
    let entry = &module.functions[module.entry()];
    let mut names = module.functions.values().map(|function| &function.name);
    if let Some(callee) = names.position(|name| *name == entry.name)
        && let [callee, .., wrapper] = &mut all[callee..]
    {
        let is_own = |line: &CountedLine| {
            let mut others = callee.lines.iter().map(|it| &it.spot);
            !others.any(|it| it.line == line.spot.line && it.file == line.spot.file)
        };
        wrapper.lines.retain(is_own);
        wrapper.head = None;
    }
    all.extend(module.source.outlines.iter().map(|it| uncounted(it, spots)));
    all
}

/// An outline lists what may have no instructions, and so must be shown not to have run.
fn uncounted(outline: &Outline, spots: &Spots) -> CountedFunction {
    let site = Note::NO_SITE;
    let line = |spot| CountedLine {
        spot,
        site,
        operations: 0,
    };
    let lines = outline.lines.iter().filter_map(|&loc| spots.of(loc));
    let branch = |&(loc, arms)| Some((spots.of(loc)?, vec![site; arms]));
    let name = outline.name.as_str().into();
    CountedFunction {
        head: spots.of(outline.loc).map(|spot| (name, spot, site)),
        lines: lines.map(line).collect(),
        branches: outline.branches.iter().filter_map(branch).collect(),
    }
}

/// The only notes that a front end makes for coverage are [marks](Builder::mark).
fn is_mark(inst: &Inst) -> bool {
    matches!(inst, Inst::Intrinsic(it) if it.kind == IntrinsicKind::Note)
}

struct Counter<'a> {
    variables: &'a PrimaryMap<VariableId, Variable>,
    spots: &'a Spots,
    b: Builder,
    last_site: u32,
    /// The function's first place, which a front end marks.
    start: Option<Spot>,
    /// By site, and by the start of the line.
    lines: IndexMap<(u32, Spot), CountedLine, FxBuildHasher>,
    branches: Vec<(Spot, Vec<u32>)>,
}

impl Counter<'_> {
    /// Returns the site at its start.
    fn block(&mut self, block: &mut Block) -> u32 {
        self.b.open_block();
        let first = self.new_site();
        let mut current = Some(first);
        for mut inst in mem::take(&mut block.insts) {
            let loc = inst.loc(&self.b.values);
            // A declaration without a value does nothing that people would count.
            if !matches!(inst, Inst::Clear(..)) {
                self.count_line(&mut current, loc, self.operations(&inst));
            }
            if is_mark(&inst) {
                continue;
            }
            self.count_arms(&mut inst, loc);
            // Fewer invocations may come out of these than went in.
            let demotes = matches!(&inst, Inst::Intrinsic(it) if it.kind == IntrinsicKind::Demote);
            if demotes || inst.is_construct() || matches!(inst, Inst::Call(_)) {
                current = None;
            }
            self.b.push(inst);
        }
        self.count_line(&mut current, block.jump_loc, 0);
        block.insts = self.b.close_block(block.jump, Vec::new()).insts;
        first
    }

    fn new_site(&mut self) -> u32 {
        self.last_site += 1;
        self.b.note(Note::Count, self.last_site, None, &[]);
        self.last_site
    }

    fn count_line(&mut self, current: &mut Option<u32>, loc: SourceLoc, operations: u32) {
        let Some(spot) = self.spots.of(loc) else {
            return;
        };
        let site = *current.get_or_insert_with(|| self.new_site());
        self.start.get_or_insert_with(|| spot.clone());
        let start_of_line = Spot {
            column: 1,
            ..spot.clone()
        };
        let line = self.lines.entry((site, start_of_line));
        let line = line.or_insert(CountedLine {
            spot,
            site,
            operations: 0,
        });
        line.operations += operations;
    }

    fn count_arms(&mut self, inst: &mut Inst, loc: SourceLoc) {
        let is_branch = match inst {
            Inst::If(_) => true,
            Inst::Switch(it) => !it.cases.is_empty(),
            _ => false,
        };
        let place = self.branches.len();
        let arms = inst.blocks_mut().map(|block| self.block(block)).collect();
        if let Some(spot) = self.spots.of(loc).filter(|_| is_branch) {
            self.branches.insert(place, (spot, arms));
        }
    }

    fn operations(&self, inst: &Inst) -> u32 {
        let is_work = match inst {
            Inst::Op(_) => true,
            Inst::Intrinsic(_) => !is_mark(inst),
            Inst::Load { place, .. } | Inst::Store { place, .. } => {
                !self.variables[place.variable].storage.is_internal()
            }
            _ => false,
        };
        is_work.into()
    }
}
