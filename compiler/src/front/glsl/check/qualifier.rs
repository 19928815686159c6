//! The qualifiers of a declaration as they are written: their order, repeats and meaning.
//!
//! Each kind of declaration says which [`Key`]s it takes, through [`Checker::allow_only`].

use std::mem::discriminant;

use smallvec::SmallVec;

use super::Checker;
use super::layout::Key;
use crate::front::glsl::ast::{Name, Qualifier, QualifierKind};
use crate::front::glsl::features;
use crate::front::glsl::keywords::QualifierWord as Word;
use crate::front::glsl::names::Symbol;
use crate::front::glsl::qualifiers::{Packing, Precision, Qualifiers, Sampling, Storage};
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub(super) key: Key,
    pub(super) name: Symbol,
    pub(super) span: Span,
    /// 0 for a qualifier without a value.
    pub(super) value: u32,
}

/// A declaration's qualifiers, each key once, in the order in which they take effect.
#[derive(Default)]
pub(super) struct Written<'s> {
    pub(super) items: SmallVec<[Item; 3]>,
    /// The types in the parentheses of a `subroutine`.
    pub(super) subroutine: Option<&'s [Name]>,
}

/// The groups of words, in the order that older versions insist on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Precise,
    Invariant,
    Interpolation,
    Auxiliary,
    Const,
    Storage,
    Precision,
}

/// `None` for a word that can stand anywhere and beside the others.
fn group(word: Word) -> Option<Group> {
    use Word::*;
    Some(match word {
        Precise => Group::Precise,
        Invariant => Group::Invariant,
        Interpolation(_) => Group::Interpolation,
        Centroid | Sample | Patch => Group::Auxiliary,
        Const => Group::Const,
        In | Out | InOut | Attribute | Varying | Uniform | Buffer | Shared => Group::Storage,
        Precision(_) => Group::Precision,
        Coherent | CoherentIn(_) | Nonprivate | Volatile | Restrict | Readonly | Writeonly
        | Nonuniform => return None,
    })
}

impl Written<'_> {
    pub(super) fn get(&self, key: Key) -> Option<Item> {
        self.find(|own| own == key)
    }

    pub(super) fn find(&self, wanted: impl Fn(Key) -> bool) -> Option<Item> {
        self.items.iter().rfind(|item| wanted(item.key)).copied()
    }

    pub(super) fn has(&self, word: Word) -> bool {
        self.get(Key::Word(word)).is_some()
    }

    fn words(&self) -> impl Iterator<Item = Word> {
        self.items.iter().filter_map(|item| match item.key {
            Key::Word(word) => Some(word),
            _ => None,
        })
    }

    pub(super) fn storage_word(&self) -> Option<Word> {
        self.words()
            .filter(|&word| group(word) == Some(Group::Storage))
            .last()
    }

    pub(super) fn precision(&self) -> Option<Precision> {
        self.words().find_map(|word| match word {
            Word::Precision(precision) => Some(precision),
            _ => None,
        })
    }

    pub(super) fn qualifiers(&self, storage: Storage) -> Qualifiers {
        self.over(Qualifiers {
            storage,
            ..Qualifiers::default()
        })
    }

    /// `defaults`, overridden by what is written.
    #[inline]
    pub(super) fn over(&self, mut defaults: Qualifiers) -> Qualifiers {
        self.override_in(&mut defaults);
        defaults
    }

    fn override_in(&self, result: &mut Qualifiers) {
        for item in &self.items {
            let (layout, value) = (&mut result.layout, Some(item.value));
            match item.key {
                Key::Word(word) => apply(word, result),
                Key::Location => layout.location = value,
                Key::Component => layout.component = value,
                Key::Index => layout.index = value,
                Key::Set => layout.set = item.value,
                Key::Binding => layout.binding = value,
                Key::AttachmentIndex => layout.attachment = value,
                Key::Offset => layout.offset = value,
                Key::Align => layout.align = value,
                Key::Stream => layout.stream = value,
                Key::XfbBuffer => layout.xfb_buffer = value,
                Key::XfbOffset => layout.xfb_offset = value,
                Key::Packing(packing) => layout.packing = packing,
                Key::PushConstant => {
                    layout.push_constant = true;
                    if self.find(|key| matches!(key, Key::Packing(_))).is_none() {
                        layout.packing = Packing::Std430;
                    }
                }
                Key::RowMajor(row_major) => layout.row_major = row_major,
                Key::NonCoherent => layout.noncoherent = true,
                Key::Format(format) => layout.format = Some(format),
                _ => {}
            }
        }
    }
}

fn apply(word: Word, qualifiers: &mut Qualifiers) {
    match word {
        Word::Const => qualifiers.constant = true,
        Word::InOut => qualifiers.fetched = qualifiers.storage == Storage::Out,
        Word::Centroid => qualifiers.sampling = Sampling::Centroid,
        Word::Sample => qualifiers.sampling = Sampling::Sample,
        Word::Patch => qualifiers.patch = true,
        Word::Interpolation(interpolation) => qualifiers.interpolation = Some(interpolation),
        Word::Precision(precision) => qualifiers.precision = Some(precision),
        Word::Invariant => qualifiers.invariant = true,
        Word::Precise => qualifiers.precise = true,
        Word::Coherent | Word::CoherentIn(_) => qualifiers.memory.coherent = true,
        Word::Nonprivate => qualifiers.memory.nonprivate = true,
        Word::Volatile => qualifiers.memory.volatile = true,
        Word::Restrict => qualifiers.memory.restrict = true,
        Word::Readonly => qualifiers.memory.readonly = true,
        Word::Writeonly => qualifiers.memory.writeonly = true,
        _ => {}
    }
}

impl Checker<'_, '_> {
    pub(super) fn written<'s>(&mut self, qualifiers: &'s [Qualifier]) -> Result<Written<'s>> {
        let mut written = Written::default();
        let mut has_layout = false;
        for &Qualifier { ref kind, span } in qualifiers {
            match kind {
                &QualifierKind::Word(word, name) => {
                    let item = Item {
                        key: Key::Word(word),
                        name,
                        span,
                        value: 0,
                    };
                    self.check_word(&written, word, item)?;
                    self.unit.layout.has_nonuniform |= word == Word::Nonuniform;
                    self.has_writeonly |= word == Word::Writeonly;
                    written.items.push(item);
                }
                QualifierKind::Subroutine(types) => {
                    self.ensure(
                        written.subroutine.is_none(),
                        span,
                        "`subroutine` is repeated",
                    )?;
                    written.subroutine = Some(types);
                    let name = self.names.intern("subroutine");
                    written.items.push(Item {
                        key: Key::Subroutine,
                        name,
                        span,
                        value: 0,
                    });
                }
                QualifierKind::Layout(items) => {
                    if std::mem::replace(&mut has_layout, true) {
                        self.require(features::RELAXED_420, "a second `layout`", span)?;
                    }
                    if written
                        .words()
                        .any(|word| group(word) >= Some(Group::Auxiliary))
                    {
                        self.require(
                            features::RELAXED_420,
                            "`layout` after a storage qualifier",
                            span,
                        )?;
                    }
                    for &item in items {
                        let item = self.layout_item(item)?;
                        self.add_layout_item(&mut written, item)?;
                    }
                }
            }
        }
        Ok(written)
    }

    fn check_word(&self, written: &Written<'_>, word: Word, item: Item) -> Result<()> {
        for earlier in &written.items {
            let Key::Word(earlier_word) = earlier.key else {
                continue;
            };
            let (name, earlier_name) = (&self.names[item.name], &self.names[earlier.name]);
            let groups = group(earlier_word).zip(group(word));
            let is_varying_out = (earlier_word, word) == (Word::Varying, Word::Out)
                && self.dialect.supports(features::GPU_SHADER4);
            let is_coherent = |word| matches!(word, Word::Coherent | Word::CoherentIn(_));
            if earlier_word == word
                || is_coherent(earlier_word) && is_coherent(word)
                || groups.is_some_and(|(a, b)| a == b) && !is_varying_out
            {
                return Err(self.error(
                    item.span,
                    format!("`{name}` cannot be combined with `{earlier_name}`"),
                ));
            }
            let is_either_order = groups == Some((Group::Auxiliary, Group::Interpolation))
                && self.dialect.supports(features::GPU_SHADER4);
            if groups.is_some_and(|(a, b)| a > b) && !is_either_order {
                let what = format!("`{name}` after `{earlier_name}`");
                self.require(features::RELAXED_420, &what, item.span)?;
            }
        }
        Ok(())
    }

    /// A later item overrides an earlier one, where the version lets it be repeated.
    fn add_layout_item(&self, written: &mut Written<'_>, item: Item) -> Result<()> {
        let is_rival = |key: Key| match item.key {
            Key::LocalSize(_) | Key::LocalSizeId(_) | Key::BlendSupport(_) => key == item.key,
            _ => discriminant(&key) == discriminant(&item.key),
        };
        if let Some(earlier) = written.find(is_rival) {
            let (name, earlier_name) = (&self.names[item.name], &self.names[earlier.name]);
            match item.key {
                Key::Packing(_) | Key::RowMajor(_) | Key::BlendSupport(_) => {}
                _ if earlier.key == item.key => {
                    self.require(
                        features::REPEATED_LAYOUTS,
                        &format!("repeating `{name}`"),
                        item.span,
                    )?;
                }
                _ => {
                    return Err(self.error(
                        item.span,
                        format!("`{name}` conflicts with `{earlier_name}`"),
                    ));
                }
            }
            written.items.retain(|other| other.key != earlier.key);
        }
        written.items.push(item);
        Ok(())
    }

    pub(super) fn allow_only(
        &self,
        written: &Written<'_>,
        what: &str,
        allowed: impl Fn(Key) -> bool,
    ) -> Result<()> {
        match written.items.iter().find(|item| !allowed(item.key)) {
            Some(item) => Err(self.error(
                item.span,
                format!("`{}` is not allowed on {what}", &self.names[item.name]),
            )),
            None => Ok(()),
        }
    }
}
