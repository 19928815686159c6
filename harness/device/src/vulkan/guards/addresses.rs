//! Each access through a device address first asks a function whether it lies in a buffer. If it
//! does not, it reads from an area of zeros, or writes to one that nothing reads.

use rustc_hash::FxHashMap;
use snout_spirv::{
    Id, Instruction, InstructionSet, Kind, MatrixLayout, Module, Words, Writer, grammar,
};
use spirv::{Capability, FunctionControl, GlslStd450Op, Op};

use super::Types;
use crate::{Result, ShaderDesc};

/// The areas keep any alignment that an access promises.
const AREA_ALIGNMENT: usize = 256;

/// The module for a test whose `buffers` have these addresses and sizes. `allocate` gives the
/// address of so many zero bytes.
pub(in crate::vulkan) fn with_guarded_addresses(
    desc: &ShaderDesc<'_>,
    buffers: &[(u64, u64)],
    allocate: impl FnOnce(usize) -> Result<u64>,
) -> Result<Vec<u32>> {
    let module = Module::read(desc.words, desc.specialization)?;
    let mut out = Writer::after(module.header);
    for inst in module.declarations() {
        out.copy(inst)?;
    }
    out.require(Capability::Int64);
    let mut guards = Guards {
        module: &module,
        types: Types::of_declarations(&module),
        matrices: FxHashMap::default(),
        bool: out.ty(Op::TypeBool, &[]),
        ulong: out.ty(Op::TypeInt, &[64, 0]),
        is_in_buffer: out.id(),
        zeros: out.id(),
        sink: out.id(),
        largest: 1,
        out,
    };
    for inst in module.code() {
        guards.instruction(inst)?;
    }
    guards.define_is_in_buffer(buffers);

    let area = (guards.largest as usize).next_multiple_of(AREA_ALIGNMENT);
    let first = allocate(2 * area)?;
    for (id, address) in [(guards.zeros, first), (guards.sink, first + area as u64)] {
        let operands = [guards.ulong, id, address as u32, (address >> 32) as u32];
        guards.out.declarations.push(Op::Constant, &operands);
    }
    Ok(guards.out.finish()?)
}

struct Guards<'a> {
    module: &'a Module<'a>,
    out: Writer,
    types: Types,
    matrices: FxHashMap<Id, IntoMatrix>,
    bool: Id,
    ulong: Id,
    /// The function of an address and a size.
    is_in_buffer: Id,
    /// The constants with the addresses of the two areas.
    zeros: Id,
    sink: Id,
    /// The most bytes that one access spans.
    largest: u32,
}

/// How a pointer came to a member that is a matrix or an array of them. Only that member has their
/// layout, so such a pointer cannot be made of a number.
#[derive(Clone)]
struct IntoMatrix {
    layout: MatrixLayout,
    op: Op,
    base: Id,
    indices: Words,
}

impl Guards<'_> {
    fn instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        self.types.note(inst);
        let (zeros, sink) = (self.zeros, self.sink);
        let accesses: &[(usize, Id)] = match inst.op {
            Op::Load | Op::AtomicLoad => &[(2, zeros)],
            Op::Store | Op::AtomicStore => &[(0, sink)],
            Op::CopyMemory => &[(0, sink), (1, zeros)],
            Op::ExtInst if self.stores_a_part(inst) => &[(5, sink)],
            op if grammar::is_atomic(op) => return self.atomic(inst),
            _ => &[],
        };
        let mut operands = Words::from_slice(inst.operands);
        for &(at, area) in accesses {
            let [pointer] = inst.skip(at).first()?;
            if let Some((guarded, _)) = self.guard(inst, pointer, area)? {
                operands[at] = guarded;
            }
        }
        self.out.functions.push(inst.op, &operands);
        self.follow_chain(inst)
    }

    fn stores_a_part(&self, inst: Instruction<'_>) -> bool {
        use GlslStd450Op::{Frexp, Modf};
        matches!(*inst.operands, [_, _, set, number, ..]
            if self.module.import(set) == Some(&InstructionSet::Glsl)
                && matches!(GlslStd450Op::from_u32(number), Some(Modf | Frexp)))
    }

    /// What earlier writes left in the sink must not show, so the old value is replaced too.
    fn atomic(&mut self, inst: Instruction<'_>) -> Result<()> {
        let [ty, id, pointer] = inst.first()?;
        let Some((guarded, is_inside)) = self.guard(inst, pointer, self.sink)? else {
            self.out.functions.push(inst.op, inst.operands);
            return Ok(());
        };
        let old = self
            .out
            .compute(inst.op, ty, &[&[guarded], inst.after(3)].concat());
        let zero = self.out.constant_of(Op::ConstantNull, ty, &[]);
        self.out
            .functions
            .push(Op::Select, &[ty, id, is_inside, old, zero]);
        Ok(())
    }

    /// Notes the result of an access chain, if it is an address in a matrix member.
    fn follow_chain(&mut self, inst: Instruction<'_>) -> Result<()> {
        let steps = match inst.op {
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => inst.after(3),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => inst.after(4),
            _ => return Ok(()),
        };
        let [result_type, id, base] = inst.first()?;
        if !self.module.ty(result_type).is_address() {
            return Ok(());
        }
        if let Some(mut chain) = self.matrices.get(&base).cloned() {
            if steps.len() == inst.after(3).len() {
                chain.indices.extend_from_slice(steps);
                self.matrices.insert(id, chain);
            }
            return Ok(());
        }
        let mut ty = self.pointee(self.types.of(inst, base)?);
        let mut layout = MatrixLayout::default();
        for &step in steps {
            let index = self.module.bits(step).unwrap_or(0) as usize;
            match self.module.members(ty).get(index) {
                Some(member) => (ty, layout) = (member.ty, member.matrix),
                None => ty = self.module.ty(ty).elements().map_or(0, |it| it.0),
            }
        }
        if layout.stride.is_some() {
            let chain = IntoMatrix {
                layout,
                op: inst.op,
                base,
                indices: Words::from_slice(inst.after(3)),
            };
            self.matrices.insert(id, chain);
        }
        Ok(())
    }

    fn pointee(&self, pointer_type: Id) -> Id {
        match self.module.ty(pointer_type).kind {
            Kind::Pointer { pointee, .. } => pointee,
            _ => 0,
        }
    }

    /// If a pointer is an address: itself where it lies in a buffer and else the address in the
    /// constant `area`, and whether it does.
    fn guard(&mut self, inst: Instruction<'_>, pointer: Id, area: Id) -> Result<Option<(Id, Id)>> {
        let ty = self.types.of(inst, pointer)?;
        if !self.module.ty(ty).is_address() {
            return Ok(None);
        }
        let chain = self.matrices.get(&pointer).cloned();
        let layout = chain.as_ref().map(|it| it.layout).unwrap_or_default();
        let size = self.module.extent(self.pointee(ty), layout);
        self.largest = self.largest.max(size);

        let size = self.constant(size.into());
        let Self {
            out, bool, ulong, ..
        } = self;
        let address = out.compute(Op::ConvertPtrToU, *ulong, &[pointer]);
        let is_inside = out.compute(Op::FunctionCall, *bool, &[self.is_in_buffer, address, size]);
        let safe = out.compute(Op::Select, *ulong, &[is_inside, address, area]);
        let Some(chain) = chain else {
            return Ok(Some((
                out.compute(Op::ConvertUToPtr, ty, &[safe]),
                is_inside,
            )));
        };
        // The base moves as far as the address did, and the chain is followed again.
        let shift = out.compute(Op::ISub, *ulong, &[safe, address]);
        let base = out.compute(Op::ConvertPtrToU, *ulong, &[chain.base]);
        let base = out.compute(Op::IAdd, *ulong, &[base, shift]);
        let base = out.compute(Op::ConvertUToPtr, self.types.of(inst, chain.base)?, &[base]);
        let guarded = out.compute(chain.op, ty, &[&[base], &chain.indices[..]].concat());
        Ok(Some((guarded, is_inside)))
    }

    fn constant(&mut self, value: u64) -> Id {
        let words = [value as u32, (value >> 32) as u32];
        self.out.constant_of(Op::Constant, self.ulong, &words)
    }

    fn define_is_in_buffer(&mut self, buffers: &[(u64, u64)]) {
        let Self { bool, ulong, .. } = *self;
        let signature = self.out.ty(Op::TypeFunction, &[bool, ulong, ulong]);
        let control = FunctionControl::PURE.bits();
        let function = [bool, self.is_in_buffer, control, signature];
        self.out.functions.push(Op::Function, &function);
        let address = self.out.compute(Op::FunctionParameter, ulong, &[]);
        let size = self.out.compute(Op::FunctionParameter, ulong, &[]);
        let label = self.out.id();
        self.out.functions.push(Op::Label, &[label]);

        let mut is_in_any = self.out.constant_of(Op::ConstantFalse, bool, &[]);
        for &(start, length) in buffers {
            let [start, length] = [start, length].map(|value| self.constant(value));
            let out = &mut self.out;
            let offset = out.compute(Op::ISub, ulong, &[address, start]);
            let starts_inside = out.compute(Op::ULessThan, bool, &[offset, length]);
            let end = out.compute(Op::IAdd, ulong, &[offset, size]);
            let ends_inside = out.compute(Op::ULessThanEqual, bool, &[end, length]);
            let is_inside = out.compute(Op::LogicalAnd, bool, &[starts_inside, ends_inside]);
            is_in_any = out.compute(Op::LogicalOr, bool, &[is_in_any, is_inside]);
        }
        self.out.functions.push(Op::ReturnValue, &[is_in_any]);
        self.out.functions.push(Op::FunctionEnd, &[]);
    }
}
