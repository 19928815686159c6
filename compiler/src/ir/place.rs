//! Places: what loads, stores and intrinsics work on.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{Value, Values, VariableId};

/// A part of a variable.
#[derive(Debug, Eq)]
pub(crate) struct Place {
    pub(crate) variable: VariableId,
    /// One unsigned 32-bit index for each level. That of a struct's member is a constant.
    pub(crate) path: SmallVec<[Value; 4]>,
}

// Paths are so short that the derived methods would spend most of their time in calls.
impl Clone for Place {
    fn clone(&self) -> Place {
        let path = match self.path[..] {
            [] => SmallVec::new(),
            [a] => SmallVec::from_buf_and_len([a; 4], 1),
            [a, b] => SmallVec::from_buf_and_len([a, b, b, b], 2),
            _ => SmallVec::from_slice(&self.path),
        };
        Place { path, ..*self }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        self.variable == other.variable && self.path.iter().eq(&other.path)
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.variable.hash(state);
        self.path.iter().for_each(|step| step.hash(state));
    }
}

impl Place {
    /// The whole of a variable.
    pub(crate) fn whole(variable: VariableId) -> Place {
        let path = SmallVec::new();
        Place { variable, path }
    }

    /// Whether no step depends on a value.
    pub(crate) fn is_constant(&self, values: &Values) -> bool {
        self.constant_path(values).count() == self.path.len()
    }

    /// The indices of the steps before the first that is not a constant.
    pub(crate) fn constant_path(&self, values: &Values) -> impl Iterator<Item = u32> {
        let steps = self.path.iter().map_while(|&step| values.as_constant(step));
        steps.map(|index| index.bits() as u32)
    }

    /// This place, one step deeper.
    pub(crate) fn at(&self, index: Value) -> Place {
        let mut part = self.clone();
        part.path.push(index);
        part
    }
}
