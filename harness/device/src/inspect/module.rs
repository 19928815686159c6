//! One pass over a module, which checks its outline and notes what it declares.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, Op};

use super::types::{ImageType, Kind, Scalar, Type};
use crate::reader::{self, HEADER_WORDS, Inst, invalid};
use crate::{Error, Result, ShaderDesc};

/// A variable outside all functions.
#[derive(Clone, Copy)]
pub(super) struct Global {
    pub(super) id: u32,
    pub(super) pointer_type: u32,
    pub(super) class: u32,
}

/// An id, and a member if the id is a struct's.
type Target = (u32, Option<u32>);

#[derive(Default)]
pub(super) struct Module<'a> {
    pub(super) version: u32,
    pub(super) capabilities: Vec<u32>,
    pub(super) extensions: Vec<String>,
    /// The entry point's function.
    pub(super) entry: u32,
    /// The variables that the entry point lists.
    pub(super) listed: &'a [u32],
    /// The entry point's modes, each with its operands.
    pub(super) modes: Vec<(u32, &'a [u32])>,
    /// The imported instruction set `GLSL.std.450`, and all that mean nothing when run.
    pub(super) glsl_set: u32,
    pub(super) non_semantic_sets: Vec<u32>,
    pub(super) globals: Vec<Global>,
    /// The instructions between each `OpFunction` and its end.
    pub(super) functions: FxHashMap<u32, Vec<Inst<'a>>>,
    types: FxHashMap<u32, Type<'a>>,
    /// The type of each constant and global variable.
    pub(super) types_of_globals: FxHashMap<u32, u32>,
    /// Scalar constants, after specialisation.
    constants: FxHashMap<u32, u64>,
    /// The parts of the constant that is decorated `WorkgroupSize`.
    pub(super) workgroup_size: Option<&'a [u32]>,
    decorations: FxHashMap<(Target, u32), u32>,
}

fn text(words: &[u32]) -> String {
    String::from_utf8_lossy(&reader::string(words).collect::<Vec<u8>>()).into_owned()
}

impl<'a> Module<'a> {
    pub(super) fn read(desc: &ShaderDesc<'a>) -> Result<Self> {
        reader::id_bound(desc.words)?;
        let mut module = Module {
            version: desc.words[1],
            ..Module::default()
        };
        let (mut at, mut open) = (HEADER_WORDS, None);
        while at < desc.words.len() {
            let read = Inst::read(desc.words, at).and_then(|inst| {
                module.take(inst, &mut open, desc)?;
                Ok(inst.size())
            });
            at += read.map_err(|error| match error {
                Error::InvalidSpirv { message, .. } => Error::InvalidSpirv { word: at, message },
                other => other,
            })?;
        }
        let message = if open.is_some() {
            "the module ends inside a function".to_owned()
        } else if !module.functions.contains_key(&module.entry) {
            format!(
                "there is no {} entry point `{}`",
                desc.stage, desc.entry_point
            )
        } else {
            return Ok(module);
        };
        Err(Error::InvalidSpirv { word: at, message })
    }

    /// `open` is the function that is being read.
    fn take(
        &mut self,
        inst: Inst<'a>,
        open: &mut Option<(u32, Vec<Inst<'a>>)>,
        desc: &ShaderDesc<'_>,
    ) -> Result<()> {
        match (inst.op, open.as_mut()) {
            (Op::Function, None) => *open = Some((inst.first::<2>()?[1], Vec::new())),
            (Op::Function, Some(_)) => return Err(invalid("a function starts inside another")),
            (Op::FunctionEnd, Some(_)) => self.functions.extend(open.take()),
            (_, Some((_, body))) => body.push(inst),
            (op, None) if op.is_type() => self.declare_type(inst)?,
            (op, None) if op.is_constant() => self.declare_constant(inst, desc)?,
            (_, None) => self.declare(inst, desc)?,
        }
        Ok(())
    }

    fn declare(&mut self, inst: Inst<'a>, desc: &ShaderDesc<'_>) -> Result<()> {
        match inst.op {
            Op::Capability => self.capabilities.extend(inst.first::<1>()?),
            Op::Extension => self.extensions.push(text(inst.operands)),
            Op::ExtInstImport => match (inst.first()?, text(inst.after(1))) {
                ([id], name) if name == "GLSL.std.450" => self.glsl_set = id,
                ([id], name) if name.starts_with("NonSemantic.") => self.non_semantic_sets.push(id),
                _ => {}
            },
            Op::EntryPoint => {
                let [model, function] = inst.first()?;
                let name = text(inst.after(2));
                if model == desc.stage.execution_model() as u32 && name == desc.entry_point {
                    (self.entry, self.listed) = (function, inst.after(3 + name.len() / 4));
                }
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                let [function, mode] = inst.first()?;
                if function == self.entry {
                    self.modes.push((mode, inst.after(2)));
                }
            }
            Op::Decorate => {
                let [id, decoration] = inst.first()?;
                self.decorate((id, None), decoration, inst.after(2));
            }
            Op::MemberDecorate => {
                let [id, member, decoration] = inst.first()?;
                self.decorate((id, Some(member)), decoration, inst.after(3));
            }
            Op::Variable => {
                let [pointer_type, id, class] = inst.first()?;
                self.types_of_globals.insert(id, pointer_type);
                self.globals.push(Global {
                    id,
                    pointer_type,
                    class,
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn decorate(&mut self, target: Target, decoration: u32, operands: &[u32]) {
        let value = operands.first().copied().unwrap_or_default();
        self.decorations.insert((target, decoration), value);
    }

    fn declare_constant(&mut self, inst: Inst<'a>, desc: &ShaderDesc<'_>) -> Result<()> {
        let [ty, id] = inst.first()?;
        self.types_of_globals.insert(id, ty);
        match inst.op {
            Op::Constant | Op::SpecConstant => {
                let spec_id = self.decoration(id, Decoration::SpecId);
                let mut given = desc.specialization.iter();
                let value = match given.find(|(id, _)| Some(*id) == spec_id) {
                    Some(&(_, value)) => value,
                    None => reader::literal(inst.after(2)),
                };
                self.constants.insert(id, value);
            }
            _ if self.decoration(id, Decoration::BuiltIn).is_some() => {
                self.workgroup_size = Some(inst.after(2));
            }
            _ => {}
        }
        Ok(())
    }

    fn declare_type(&mut self, inst: Inst<'a>) -> Result<()> {
        let [id] = inst.first()?;
        let array = |element, length: Option<u64>| {
            let array = Type::opaque(Kind::Array { element, length });
            array.holding(self.ty(element), length.unwrap_or(0))
        };
        let ty = match (inst.op, inst.after(1)) {
            (Op::TypeBool, _) => Type::vector(Scalar::Bool, 32, 1),
            (Op::TypeInt, &[bits, 0]) => Type::vector(Scalar::Uint, bits, 1),
            (Op::TypeInt, &[bits, _]) => Type::vector(Scalar::Sint, bits, 1),
            (Op::TypeFloat, &[bits, ..]) => Type::vector(Scalar::Float, bits, 1),
            (Op::TypeVector, &[component, count]) => match self.ty(component).kind {
                Kind::Vector { scalar, bits } => Type::vector(scalar, bits, count),
                _ => return Err(invalid("a vector's components are not scalars")),
            },
            (Op::TypeMatrix, &[column, count]) => array(column, Some(count.into())),
            (Op::TypeArray, &[element, length]) => array(element, self.constant(length)),
            (Op::TypeRuntimeArray, &[element]) => array(element, None),
            (Op::TypeStruct, members) => (members.iter())
                .fold(Type::opaque(Kind::Struct(members)), |ty, &member| {
                    ty.holding(self.ty(member), 1)
                }),
            (Op::TypePointer, &[_, pointee]) => Type::opaque(Kind::Pointer { pointee }),
            (Op::TypeImage, _) => Type::opaque(Kind::Image(self.image_type(inst)?)),
            (Op::TypeSampledImage, &[image]) => match self.ty(image).kind {
                Kind::Image(image) => Type::opaque(Kind::SampledImage(image)),
                _ => return Err(invalid("a sampled image has no image type")),
            },
            (Op::TypeSampler, _) => Type::opaque(Kind::Sampler),
            (Op::TypeForwardPointer, _) => return Ok(()),
            _ => Type::opaque(Kind::Other),
        };
        self.types.insert(id, ty);
        Ok(())
    }

    fn image_type(&self, inst: Inst<'_>) -> Result<ImageType> {
        let [_, sampled_type, dim, _, arrayed, multisampled, sampled] = inst.first()?;
        let (Kind::Vector { scalar, .. }, Some(dim)) =
            (self.ty(sampled_type).kind, Dim::from_u32(dim))
        else {
            return Err(invalid("an image has no sampled type or no dimension"));
        };
        Ok(ImageType {
            scalar,
            dim,
            arrayed: arrayed != 0,
            multisampled: multisampled != 0,
            storage: sampled == 2,
        })
    }

    pub(super) fn is_type(&self, id: u32) -> bool {
        self.types.contains_key(&id)
    }

    /// An id that is no type gives one of no size.
    pub(super) fn ty(&self, id: u32) -> Type<'a> {
        let known = self.types.get(&id).copied();
        known.unwrap_or(Type::opaque(Kind::Other))
    }

    /// The id of the type that a pointer type points to.
    pub(super) fn pointee(&self, pointer_type: u32) -> u32 {
        match self.ty(pointer_type).kind {
            Kind::Pointer { pointee } => pointee,
            _ => 0,
        }
    }

    pub(super) fn constant(&self, id: u32) -> Option<u64> {
        self.constants.get(&id).copied()
    }

    /// The first operand of a decoration, or 0 if it has none.
    pub(super) fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decorations
            .get(&((id, None), decoration as u32))
            .copied()
    }

    pub(super) fn member_decoration(
        &self,
        id: u32,
        member: u32,
        decoration: Decoration,
    ) -> Option<u32> {
        let key = ((id, Some(member)), decoration as u32);
        self.decorations.get(&key).copied()
    }

    /// The size in bytes of each specialisation constant, by its `SpecId`.
    pub(super) fn specialization_sizes(&self) -> impl Iterator<Item = (u32, usize)> {
        self.types_of_globals.iter().filter_map(|(&id, &ty)| {
            let Kind::Vector { bits, .. } = self.ty(ty).kind else {
                return None;
            };
            Some((
                self.decoration(id, Decoration::SpecId)?,
                bits.min(64) as usize / 8,
            ))
        })
    }

    /// The type and id of the result of an instruction in a function. No other operand there that
    /// comes first can be a type.
    pub(super) fn result(&self, inst: Inst<'_>) -> Option<(u32, u32)> {
        let &[ty, id] = inst.operands.first_chunk()?;
        self.is_type(ty).then_some((ty, id))
    }
}
