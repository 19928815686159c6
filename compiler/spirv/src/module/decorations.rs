//! The decorations and the debug names of ids and of struct members.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{BuiltIn, Decoration, Op};

use super::Module;
use crate::{Id, Instruction, Result};

/// An id, or a member of the struct type with that id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The id.
    pub id: Id,
    /// The index of the member.
    pub member: Option<u32>,
}

impl Target {
    /// A member of a struct type.
    pub fn member(id: Id, index: u32) -> Target {
        let member = Some(index);
        Target { id, member }
    }
}

impl From<Id> for Target {
    fn from(id: Id) -> Target {
        Target { id, member: None }
    }
}

/// Ends a list of [`Entry`]s.
const END: u32 = u32::MAX;

/// A linked list for each target. Large shaders decorate most of their instructions, so adding to
/// an id's list neither hashes nor allocates.
#[derive(Debug)]
pub(super) struct Decorations<'a> {
    /// The first entry of each id.
    of_ids: Vec<u32>,
    of_members: FxHashMap<(Id, u32), u32>,
    entries: Vec<Entry<'a>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry<'a> {
    decoration: Decoration,
    operands: &'a [u32],
    next: u32,
}

impl<'a> Decorations<'a> {
    pub(super) fn new(bound: Id, room: usize) -> Self {
        Decorations {
            of_ids: vec![END; bound as usize],
            of_members: FxHashMap::default(),
            entries: Vec::with_capacity(room),
        }
    }

    /// Takes an annotation instruction.
    pub(super) fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [id] = instruction.first()?;
        match instruction.op {
            Op::DecorationGroup => Ok(()),
            Op::GroupDecorate => {
                let targets = instruction.after(1).iter().map(|&id| Target::from(id));
                self.add_group(instruction, id, targets)
            }
            Op::GroupMemberDecorate => {
                let pairs = instruction.after(1).as_chunks().0.iter();
                let targets = pairs.map(|&[id, index]| Target::member(id, index));
                self.add_group(instruction, id, targets)
            }
            Op::Decorate | Op::DecorateId | Op::DecorateString => {
                self.add_one(id.into(), instruction.skip(1))
            }
            _ => {
                let [_, index] = instruction.first()?;
                self.add_one(Target::member(id, index), instruction.skip(2))
            }
        }
    }

    /// `rest` is the instruction from its decoration on.
    fn add_one(&mut self, target: Target, rest: Instruction<'a>) -> Result<()> {
        let [number] = rest.first()?;
        let decoration =
            Decoration::from_u32(number).ok_or_else(|| rest.invalid("unknown decoration"))?;
        let operands = rest.after(1);
        let built_in = operands.first().copied().and_then(BuiltIn::from_u32);
        if decoration == Decoration::BuiltIn && built_in.is_none() {
            return Err(rest.invalid("unknown built-in"));
        }
        self.set(rest, target, decoration, operands)
    }

    fn add_group(
        &mut self,
        instruction: Instruction<'_>,
        group: Id,
        targets: impl Iterator<Item = Target>,
    ) -> Result<()> {
        let entries: SmallVec<[Entry<'a>; 4]> = self.of(group.into()).map(|it| it.1).collect();
        for target in targets {
            for entry in &entries {
                self.set(instruction, target, entry.decoration, entry.operands)?;
            }
        }
        Ok(())
    }

    /// A repeated decoration replaces the earlier one, which also keeps the lists short.
    fn set(
        &mut self,
        instruction: Instruction<'_>,
        target: Target,
        decoration: Decoration,
        operands: &'a [u32],
    ) -> Result<()> {
        let earlier = self.of(target).find(|it| it.1.decoration == decoration);
        if let Some((index, _)) = earlier {
            self.entries[index].operands = operands;
            return Ok(());
        }
        let Target { id, member } = target;
        let first = match member {
            Some(index) => self.of_members.entry((id, index)).or_insert(END),
            None => self
                .of_ids
                .get_mut(id as usize)
                .ok_or_else(|| instruction.invalid(format!("%{id} is past the module's bound")))?,
        };
        let next = std::mem::replace(first, self.entries.len() as u32);
        self.entries.push(Entry {
            decoration,
            operands,
            next,
        });
        Ok(())
    }

    /// The entries of a target, each with its index.
    #[inline]
    fn of(&self, target: Target) -> impl Iterator<Item = (usize, Entry<'a>)> {
        let first = match target.member {
            Some(index) => self.of_members.get(&(target.id, index)),
            None => self.of_ids.get(target.id as usize),
        };
        let mut next = first.copied().unwrap_or(END);
        std::iter::from_fn(move || {
            let index = next as usize;
            let entry = *self.entries.get(index)?;
            next = entry.next;
            Some((index, entry))
        })
    }
}

impl<'a> Module<'a> {
    /// All decorations of a target with their operands, the last first.
    #[inline]
    pub fn decorations(&self, target: Target) -> impl Iterator<Item = (Decoration, &'a [u32])> {
        let entries = self.decorations.of(target);
        entries.map(|(_, entry)| (entry.decoration, entry.operands))
    }

    /// The first operand of a decoration that a target has, or 0 for one without operands.
    #[inline]
    pub fn decoration(&self, target: impl Into<Target>, wanted: Decoration) -> Option<u32> {
        let (_, operands) = self.decorations(target.into()).find(|it| it.0 == wanted)?;
        Some(operands.first().copied().unwrap_or(0))
    }

    /// Whether a target has a decoration.
    #[inline]
    pub fn has_decoration(&self, target: impl Into<Target>, wanted: Decoration) -> bool {
        self.decoration(target, wanted).is_some()
    }

    /// The built-in that a variable, member or constant is.
    pub fn built_in(&self, target: impl Into<Target>) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.decoration(target, Decoration::BuiltIn)?)
    }

    /// Collects the debug names. Running a module needs none, so reading it passes over them.
    pub fn names(&self) -> Result<Names> {
        let mut names = FxHashMap::default();
        for instruction in self.declarations() {
            match instruction.op {
                Op::Name => {
                    let [id] = instruction.first()?;
                    names.insert(id.into(), instruction.string(1)?.0);
                }
                Op::MemberName => {
                    let [id, index] = instruction.first()?;
                    names.insert(Target::member(id, index), instruction.string(2)?.0);
                }
                _ => {}
            }
        }
        Ok(Names(names))
    }
}

/// The debug names of a module.
#[derive(Clone, Debug)]
pub struct Names(FxHashMap<Target, String>);

impl Names {
    /// The name of a target, which is empty if it has none.
    pub fn get(&self, target: impl Into<Target>) -> &str {
        self.0.get(&target.into()).map_or("", String::as_str)
    }
}
