//! Hands each instruction inside a block to the code for its kind.

use snout_spirv::{Id, Instruction, grammar};
use spirv::{Decoration, Op as Sp};

use super::items::{Data, Handle, Item};
use super::{Reader, rules};
use crate::error::SpirvFeature;
use crate::front::spirv::{Result, unsupported};
use crate::ir::{Intrinsic, IntrinsicKind, Operand, Place, Role, Type, Value, VariableId};

pub(super) fn operands(role: Role, values: &[Value]) -> impl Iterator<Item = Operand> {
    values.iter().map(move |&value| Operand { role, value })
}

impl<'m> Reader<'m> {
    pub(super) fn instruction(&mut self, it: Instruction<'m>) -> Result<()> {
        self.at = it;
        self.spend_steps(it.size())?;
        match it.op {
            Sp::Nop => Ok(()),
            Sp::Line | Sp::NoLine => self.locate(it),
            _ if self.module.is_non_semantic(it) => self.non_semantic(it),
            Sp::Store => self.store_instruction(it),
            Sp::CopyMemory => self.copy_memory(it),
            Sp::ImageWrite => self.image_write(it),
            Sp::AtomicStore => self.atomic(it).map(drop),
            _ => match it.typed_result() {
                Some((ty, id)) => self.with_result(ty, id, it.skip(2)),
                None => self.signal(it),
            },
        }
    }

    /// From here on, `it` lacks the type and the id of its result.
    fn with_result(&mut self, ty: Id, id: Id, it: Instruction<'m>) -> Result<()> {
        let item = match it.op {
            Sp::Variable => self.local_variable(ty, id, it)?,
            Sp::AccessChain | Sp::InBoundsAccessChain => self.access_chain(ty, it)?,
            Sp::PtrAccessChain | Sp::InBoundsPtrAccessChain => self.access_chain(ty, it)?,
            Sp::Load => self.load_instruction(ty, it)?,
            Sp::CompositeExtract => self.extract_instruction(ty, it)?,
            Sp::CopyObject => self.item(it.first::<1>()?[0])?,
            Sp::ImageTexelPointer => self.texel_pointer(it)?,
            Sp::SampledImage => {
                let [image, sampler] = it.first()?;
                Item::Handle(Handle {
                    source: self.handle(image)?.source,
                    sampler: Some(self.handle(sampler)?.source),
                })
            }
            Sp::Image => Item::Handle(Handle {
                source: self.handle(it.first::<1>()?[0])?.source,
                sampler: None,
            }),
            _ => {
                let scalars = self.with_precision(ty, id, it)?;
                self.check_type(&scalars, ty, "the result")?;
                let scalars = scalars.into();
                Item::Data(Data { ty, scalars })
            }
        };
        let item = self.decorated(id, item);
        self.define(id, item)
    }

    /// Heeds what the decorations of a result say of it, however it was made.
    fn decorated(&mut self, id: Id, mut item: Item) -> Item {
        let is_nonuniform = || self.module.has_decoration(id, Decoration::NonUniform);
        match &mut item {
            Item::Data(data) if self.is_relaxed(id) => {
                data.scalars = self.relaxed(&data.scalars).into();
            }
            Item::Pointer(pointer) | Item::Texel(pointer, _) if is_nonuniform() => {
                self.note_nonuniform(pointer);
            }
            Item::Handle(Handle { source, sampler }) if is_nonuniform() => {
                self.note_nonuniform(source);
                sampler.iter().for_each(|it| self.note_nonuniform(it));
            }
            _ => {}
        }
        item
    }

    /// The result of an instruction that gives numbers. If it `is_relaxed`, its arithmetic is done
    /// in halves.
    pub(super) fn numbers(
        &mut self,
        ty: Id,
        it: Instruction<'m>,
        is_relaxed: bool,
    ) -> Result<Vec<Value>> {
        if let Some(result) = self.image_read(ty, it)? {
            return Ok(result);
        }
        if let Some(result) = self.across_invocations(ty, it)? {
            return Ok(result);
        }
        match it.op {
            Sp::Undef => self.zeros(ty),
            Sp::FunctionCall => self.call(it),
            Sp::ArrayLength => self.array_length(it),
            Sp::PtrEqual | Sp::PtrNotEqual | Sp::PtrDiff => self.compare_pointers(ty, it),
            op if grammar::is_atomic(op) => self.atomic(it),
            op => {
                self.b.relaxed = is_relaxed;
                let result = match op {
                    Sp::ExtInst => self.extended(ty, it),
                    _ => self.computation(ty, it),
                };
                self.b.relaxed = false;
                result
            }
        }
    }

    /// The result of an instruction that depends on its operands alone.
    pub(super) fn computation(&mut self, ty: Id, it: Instruction<'m>) -> Result<Vec<Value>> {
        if let Some(rule) = rules::core(it.op) {
            let results = self.apply(rule, it.operands)?;
            return match it.op {
                Sp::BitCount => self.resized(results, ty),
                _ => Ok(results),
            };
        }
        if let Some(product) = rules::dot_product(it.op) {
            return self.dot_product(product, ty, it);
        }
        if let Some(conversion) = rules::conversion(it.op) {
            return self.convert(conversion, ty, it);
        }
        match it.op {
            Sp::Bitcast => self.bitcast(ty, it),
            Sp::CompositeConstruct => self.construct(it.operands),
            Sp::CompositeExtract => self.extract(it),
            Sp::CompositeInsert => self.insert(it),
            Sp::VectorShuffle => self.shuffle(it),
            Sp::VectorExtractDynamic => self.extract_dynamic(it),
            Sp::VectorInsertDynamic => self.insert_dynamic(it),
            Sp::Select => self.select(ty, it),
            Sp::CopyLogical => self.construct(&it.first::<1>()?),
            Sp::Phi | Sp::FunctionParameter => Err(self.misplaced()),
            op => Err(unsupported(SpirvFeature::Instruction(op))),
        }
    }

    pub(super) fn misplaced(&self) -> crate::CompileError {
        self.invalid(format!("Op{} cannot stand here", grammar::name(self.at.op)))
    }

    pub(super) fn intrinsic(
        &mut self,
        kind: IntrinsicKind,
        place: Option<Place>,
        operands: Vec<Operand>,
        results: &[Type],
    ) -> Result<Vec<Value>> {
        self.intrinsic_with_sampler(kind, place, None, operands, results)
    }

    /// Adds an intrinsic. The IR's own rules for it tell whether the instruction was well formed.
    pub(super) fn intrinsic_with_sampler(
        &mut self,
        kind: IntrinsicKind,
        place: Option<Place>,
        sampler: Option<VariableId>,
        operands: Vec<Operand>,
        results: &[Type],
    ) -> Result<Vec<Value>> {
        self.spend(1)?;
        let results: Vec<Value> = results.iter().map(|&ty| self.b.values.opaque(ty)).collect();
        let intrinsic = Intrinsic {
            kind,
            place,
            sampler,
            operands,
            results: results.clone(),
            loc: self.b.loc,
        };
        if let Err(flaw) = self.ir.check_intrinsic(&intrinsic, &self.b.values) {
            return Err(self.invalid(format!("Op{}: {flaw}", grammar::name(self.at.op))));
        }
        self.b.push(crate::ir::Inst::Intrinsic(Box::new(intrinsic)));
        Ok(results)
    }
}
