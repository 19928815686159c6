//! One stage's module, and what the front end asks of it.

use std::cell::OnceCell;
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_spirv::{EntryPoint, Id, Variable};
use spirv::{Decoration, ExecutionMode, StorageClass};

use super::interface::LeafCounts;
use super::{Result, invalid};
use crate::Stage;

/// An entry point of a binary, with the values of its specialisation constants.
#[derive(Clone, Debug)]
pub(crate) struct Binary {
    pub(crate) stage: Stage,
    pub(crate) words: Vec<u32>,
    pub(crate) entry_point: String,
    /// The bits for each `SpecId`.
    pub(crate) specialization: Vec<(u32, u64)>,
}

/// A [`Binary`] that has been read.
pub(super) struct Module<'a> {
    declared: snout_spirv::Module<'a>,
    pub(super) stage: Stage,
    pub(super) entry: EntryPoint<'a>,
    /// The variables that the entry point lists.
    pub(super) interface: FxHashSet<Id>,
    /// The variables that the entry point or one of its callees refers to.
    used: FxHashSet<Id>,
    pub(super) leaf_counts: LeafCounts,
    /// The `ArrayStride` of each result whose type is a pointer that has one.
    pointer_strides: OnceCell<FxHashMap<Id, u32>>,
}

impl<'a> Deref for Module<'a> {
    type Target = snout_spirv::Module<'a>;

    fn deref(&self) -> &Self::Target {
        &self.declared
    }
}

impl<'a> Module<'a> {
    pub(super) fn read(binary: &'a Binary) -> Result<Self> {
        let declared = snout_spirv::Module::read(&binary.words, &binary.specialization)?;
        let entry = declared.entry_point(binary.stage, &binary.entry_point)?;
        let functions = declared.reachable(entry)?.into_iter();
        let code = functions.flat_map(|function| function.body.clone());
        let semantic = code.filter(|&it| !declared.is_non_semantic(it));
        let referred = semantic.flat_map(|it| it.used_ids());
        Ok(Module {
            stage: binary.stage,
            entry: entry.clone(),
            interface: entry.interface.iter().copied().collect(),
            used: referred
                .filter(|&id| declared.variable(id).is_some())
                .collect(),
            leaf_counts: LeafCounts::of(&declared),
            pointer_strides: OnceCell::new(),
            declared,
        })
    }

    pub(super) fn check_specialization(&self, given: &[(u32, u64)]) -> Result<()> {
        let known = self.constants.iter().filter_map(|it| self.spec_id(it));
        let known: FxHashSet<u32> = known.collect();
        match given
            .iter()
            .map(|it| it.0)
            .filter(|id| !known.contains(id))
            .min()
        {
            Some(id) => Err(invalid(format!("no constant has the `SpecId` {id}"))),
            None => Ok(()),
        }
    }

    pub(super) fn is_used(&self, variable: &Variable) -> bool {
        self.used.contains(&variable.id)
    }

    /// The low word of a scalar constant.
    pub(super) fn integer(&self, id: Id) -> Option<u32> {
        self.bits(id).map(|bits| bits as u32)
    }

    pub(super) fn has_mode(&self, wanted: ExecutionMode) -> bool {
        self.mode(&self.entry, wanted).is_some()
    }

    pub(super) fn pointer_stride(&self, result: Id) -> Option<u32> {
        let stride = |(ty, id)| Some((id, self.decoration(ty, Decoration::ArrayStride)?));
        let strides = self.pointer_strides.get_or_init(|| {
            let results = self.code().filter_map(|it| it.typed_result());
            results.filter_map(stride).collect()
        });
        strides.get(&result).copied()
    }

    /// Whether a fragment's input has the value at each vertex, which nothing interpolates.
    pub(super) fn is_uninterpolated(&self, variable: &Variable) -> bool {
        self.stage == Stage::Fragment && self.is_per_vertex(self.stage, variable)
    }

    /// The entry point's inputs or outputs.
    pub(super) fn ports(&self, class: StorageClass) -> impl Iterator<Item = &Variable> {
        let all = self.variables.iter();
        all.filter(move |it| it.class == class && self.interface.contains(&it.id))
    }
}
