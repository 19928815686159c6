//! Two stages that are separable programs of their own.
//!
//! Neither knew the other when it was linked, so no difference between them is a link error. In
//! desktop GL an input that nothing feeds is undefined. ES refuses to draw unless the two sides
//! match exactly.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{address, by_name};
use super::packing::Packer;
use super::{Side, Varying};
use crate::front::glsl::hir::Unit;
use crate::front::glsl::link::Linker;
use crate::front::glsl::link::wires::Wire;
use crate::front::glsl::types::Type;

/// A varying, by its index on its side, and one of its scalars.
type Source = (usize, usize);

impl Linker<'_> {
    pub(super) fn connect_separate(
        &self,
        outputs: &mut Side,
        inputs: &mut Side,
        packer: &mut Packer,
    ) {
        for (input, sources) in self.find_sources(outputs, inputs) {
            if sources.iter().all(Option::is_none) {
                continue;
            }
            let mut wires = packer.pack(&self.types, &self.parts(inputs.global(&input), &input));
            for (wire, source) in wires.iter_mut().zip(sources) {
                match source {
                    Some((index, scalar)) => {
                        let mut output = outputs.varyings[index];
                        output.start += scalar;
                        outputs.connect(&output, &[*wire]);
                    }
                    None => *wire = Wire::None,
                }
            }
            inputs.connect(&input, &wires);
        }
    }

    /// What feeds each scalar of each input. One with a location takes whatever of its type is
    /// there, and any other needs an output of its name and structure.
    fn find_sources(&self, outputs: &Side, inputs: &Side) -> Vec<(Varying, Vec<Option<Source>>)> {
        let plain = Packer::new(false);
        let (mut located, mut named) = (FxHashMap::default(), FxHashMap::default());
        for (index, output) in outputs.varyings.iter().enumerate() {
            let global = outputs.global(output);
            if !global.usage.used {
                continue;
            }
            let slots = self.slots(outputs, output, &plain);
            if slots.is_empty() {
                named.insert(by_name(global, output), index);
            }
            for (scalar, (slot, ty)) in slots.into_iter().enumerate() {
                located.insert(
                    (slot.location, slot.component, slot.patch, ty),
                    (index, scalar),
                );
            }
        }
        let sources = |input: &Varying| -> Vec<Option<Source>> {
            let slots = self.slots(inputs, input, &plain);
            if !slots.is_empty() {
                let keys = slots
                    .iter()
                    .map(|&(it, ty)| (it.location, it.component, it.patch, ty));
                return keys.map(|key| located.get(&key).copied()).collect();
            }
            // The two sides may give `gl_TexCoord` different sizes.
            let fits = |output: &Varying| {
                output.qualifiers.patch == input.qualifiers.patch
                    && (input.builtin.is_some() || self.same_structure(output.ty, input.ty))
            };
            let namesake = named.get(&by_name(inputs.global(input), input)).copied();
            let index = namesake.filter(|&index| fits(&outputs.varyings[index]));
            let count = |varying: &Varying| self.types.components(varying.ty) as usize;
            let source = |scalar| {
                index
                    .filter(|&it| scalar < count(&outputs.varyings[it]))
                    .zip(Some(scalar))
            };
            (0..count(input)).map(source).collect()
        };
        inputs.used().iter().map(|it| (*it, sources(it))).collect()
    }

    /// Why the two sides are no exact match, by section 7.4.1 of the ES 3.2 specification.
    pub(super) fn inexact_match(&self, outputs: &Side, inputs: &Side) -> Option<String> {
        let (producer, consumer) = (outputs.stage.stage, inputs.stage.stage);
        let is_declared = |varying: &&Varying| varying.builtin.is_none();
        let declared = || outputs.varyings.iter().filter(is_declared);
        let by_address: FxHashMap<_, _> = declared()
            .map(|output| (address(outputs.global(output), output), output))
            .collect();
        let mut matched = FxHashSet::default();
        for input in inputs.varyings.iter().filter(is_declared) {
            let global = inputs.global(input);
            let problem = match by_address.get(&address(global, input)) {
                Some(output) => {
                    matched.insert(output.global);
                    match self.difference(outputs, output, inputs, input) {
                        Some(what) => format!("differs in its {what} from the output"),
                        None => continue,
                    }
                }
                None => "matches no output".to_owned(),
            };
            let name = self.name_of(global);
            return Some(format!(
                "the {consumer} shader's `{name}` {problem} of the {producer} shader"
            ));
        }
        let unread = declared().find(|output| !matched.contains(&output.global))?;
        let name = self.name_of(outputs.global(unread));
        Some(format!(
            "the {producer} shader's `{name}` matches no input of the {consumer} shader"
        ))
    }

    fn difference(
        &self,
        outputs: &Side,
        output: &Varying,
        inputs: &Side,
        input: &Varying,
    ) -> Option<&'static str> {
        let globals = [outputs.global(output), inputs.global(input)];
        let [is_block, is_other_block] = globals.map(|it| it.variable.block.is_some());
        if is_block != is_other_block || !self.same_structure(output.ty, input.ty) {
            return Some("type");
        }
        let units = globals.map(|it| &self.units[it.unit]);
        let (written, read) = (
            self.parts(globals[0], output),
            self.parts(globals[1], input),
        );
        let of_parts = written
            .iter()
            .zip(&read)
            .find_map(|((_, ours), (_, theirs))| {
                (self.mismatch(ours, theirs))
                    .or((ours.precision != theirs.precision).then_some("precision"))
                    .or((ours.layout.location != theirs.layout.location).then_some("location"))
            });
        of_parts.or_else(|| self.struct_difference(units, [output.ty, input.ty]))
    }

    /// What two types of the same structure may still differ in.
    fn struct_difference(&self, units: [&Unit; 2], types: [Type; 2]) -> Option<&'static str> {
        let types @ [ours, theirs] = types.map(|ty| self.types.innermost(ty));
        let [name, other_name] = types.map(|ty| self.types.name(ty, &self.names));
        if name != other_name {
            return Some("type");
        }
        if units[0].field_precisions.get(&ours) != units[1].field_precisions.get(&theirs) {
            return Some("precision");
        }
        let mut fields = self
            .types
            .fields(ours)
            .iter()
            .zip(self.types.fields(theirs));
        fields.find_map(|(ours, theirs)| self.struct_difference(units, [ours.ty, theirs.ty]))
    }
}
