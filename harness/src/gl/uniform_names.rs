//! Finds the uniforms of one program by name or by location.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use snout_compiler::reflection::{BlockMember, Reflection, Uniform};

/// What a uniform's name stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Named<'a> {
    Loose(&'a Uniform),
    /// A member of the uniform block with this index: the first, in an array of blocks.
    Member(usize, &'a BlockMember),
}

/// A uniform, and one of its elements.
pub(super) type Found<'a> = (Named<'a>, u32);

pub(super) struct UniformNames<'a> {
    loose: &'a [Uniform],
    by_name: FxHashMap<&'a str, Named<'a>>,
    by_first_location: OnceCell<BTreeMap<u32, &'a Uniform>>,
    /// The later members with a name in `by_name`. Vulkan's stages may declare a block differently.
    namesakes: FxHashMap<&'a str, Vec<(usize, &'a BlockMember)>>,
}

impl<'a> UniformNames<'a> {
    /// One for each separable program of a pipeline, or else one for all.
    pub(super) fn of_programs(whole: &'a Reflection) -> Vec<Self> {
        let ends = [whole.uniforms.len(), whole.uniform_blocks.len()];
        let mut starts = [0; 2];
        let mut all = Vec::new();
        for (_, own) in whole
            .programs
            .iter()
            .take(whole.programs.len().saturating_sub(1))
        {
            let counts = [own.uniforms.len(), own.uniform_blocks.len()];
            let [loose, blocks] = [0, 1].map(|i| starts[i]..ends[i].min(starts[i] + counts[i]));
            starts = [loose.end, blocks.end];
            all.push(Self::new(whole, loose, blocks));
        }
        all.push(Self::new(whole, starts[0]..ends[0], starts[1]..ends[1]));
        all
    }

    fn new(whole: &'a Reflection, loose: Range<usize>, blocks: Range<usize>) -> Self {
        let loose = &whole.uniforms[loose];
        let mut by_name: FxHashMap<_, _> = loose
            .iter()
            .map(|uniform| (uniform.name.as_str(), Named::Loose(uniform)))
            .collect();
        let mut namesakes: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for index in blocks.filter(|&index| whole.uniform_blocks[index].array_index == 0) {
            for member in &whole.uniform_blocks[index].members {
                if by_name.contains_key(&*member.name) {
                    namesakes
                        .entry(&member.name)
                        .or_default()
                        .push((index, member));
                } else {
                    by_name.insert(&member.name, Named::Member(index, member));
                }
            }
        }
        UniformNames {
            loose,
            by_name,
            by_first_location: OnceCell::new(),
            namesakes,
        }
    }

    /// The active uniform of this name, and the array element that the name picks.
    pub(super) fn find(&self, name: &str) -> Option<Found<'a>> {
        let element_of_array = || {
            let (array, index) = subscripted(name)?;
            let named = *self.by_name.get(array)?;
            let size = match named {
                Named::Loose(uniform) => uniform.array_size?,
                Named::Member(_, member) => member.array_size?,
            };
            (index < size).then_some((named, index))
        };
        element_of_array().or_else(|| Some((*self.by_name.get(name)?, 0)))
    }

    /// The other members with the name of one that was found, each with the index of its block.
    pub(super) fn namesakes(&self, name: &str) -> &[(usize, &'a BlockMember)] {
        self.namesakes.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find_location(&self, location: u32) -> Option<Found<'a>> {
        let by_first_location = self.by_first_location.get_or_init(|| {
            let uniforms = self.loose.iter();
            uniforms
                .filter_map(|uniform| Some((uniform.location?, uniform)))
                .collect()
        });
        let (first, uniform) = by_first_location.range(..=location).next_back()?;
        let element = location - first;
        (element < uniform.array_size.unwrap_or(1)).then_some((Named::Loose(uniform), element))
    }
}

/// The array and the index in a name such as `lights[2]`.
pub(super) fn subscripted(name: &str) -> Option<(&str, u32)> {
    let (array, index) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((array, index.parse().ok()?))
}
