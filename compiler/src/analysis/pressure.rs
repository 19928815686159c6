//! Register pressure: the most 32-bit values alive at once.
//!
//! Instructions are numbered in program order, and a value lives from its definition to its last
//! use, as a linear-scan allocator sees it. That is also what hardware needs, which runs both arms
//! of a divergent branch. A value that a loop reads from outside lives to the loop's end.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Def, Function, FunctionId, Inst, Module, Value, Values};

pub(crate) fn most_live(module: &Module) -> u64 {
    let mut peaks = SecondaryMap::new();
    for (id, function) in &module.functions {
        peaks[id] = peak(function, &peaks);
    }
    peaks[module.entry()]
}

fn peak(function: &Function, callees: &SecondaryMap<FunctionId, u64>) -> u64 {
    let mut scan = Scan {
        values: &function.values,
        spans: function.values.side_table(),
        now: 0,
        loops: Vec::new(),
        calls: Vec::new(),
    };
    scan.block(&function.body);

    let mut changes = vec![0i64; scan.now + 1];
    for (value, span) in scan.spans.iter().filter(|(_, it)| it.start < it.end) {
        let words = i64::from(function.values.ty(value).bits().div_ceil(32));
        changes[span.start] += words;
        changes[span.end] -= words;
    }
    for (at, callee) in scan.calls {
        changes[at] += callees[callee] as i64;
        changes[at + 1] -= callees[callee] as i64;
    }
    let live = changes.iter().scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    live.max().unwrap_or(0) as u64
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
}

struct OpenLoop {
    start: usize,
    /// The values from just outside it that it reads.
    reads: Vec<Value>,
}

struct Scan<'a> {
    values: &'a Values,
    spans: SecondaryMap<Value, Span>,
    now: usize,
    loops: Vec<OpenLoop>,
    calls: Vec<(usize, FunctionId)>,
}

impl Scan<'_> {
    fn block(&mut self, block: &Block) {
        self.define(&block.params);
        for inst in &block.insts {
            self.now += 1;
            inst.for_each_operand(self.values, |&value| self.read(value));
            match inst {
                Inst::Loop(it) => {
                    let start = self.now;
                    let reads = Vec::new();
                    self.loops.push(OpenLoop { start, reads });
                    self.block(&it.body);
                    self.block(&it.continuing);
                    for value in self.loops.pop().into_iter().flat_map(|open| open.reads) {
                        self.spans[value].end = self.now;
                    }
                }
                Inst::Call(call) => {
                    self.calls.push((self.now, call.function));
                    self.now += 1;
                }
                _ => inst.blocks().for_each(|inner| self.block(inner)),
            }
            self.define(inst.results());
        }
        self.now += 1;
        block.args.iter().for_each(|&value| self.read(value));
    }

    fn define(&mut self, values: &[Value]) {
        for &value in values {
            let start = self.now;
            let end = self.now;
            self.spans[value] = Span { start, end };
        }
    }

    fn read(&mut self, value: Value) {
        if matches!(self.values[value], Def::Constant(_)) {
            return;
        }
        let span = &mut self.spans[value];
        span.end = self.now;
        if let Some(outermost) = self.loops.iter_mut().find(|open| open.start > span.start) {
            outermost.reads.push(value);
        }
    }
}
