//! Framebuffer fetch: `inout` outputs and `gl_LastFragData` start with the attachments' colours.

use super::reference::ir_types;
use super::{Emit, Emitter, Scalars, widened};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::link::{Home, Wire};
use crate::ir::{Binding, IntrinsicKind, Place, TexelKind, Type, Value};
use crate::limits;

/// The descriptor set of the input attachments. Each has its index as its binding.
const SET: u32 = 1;

impl Emitter<'_> {
    pub(super) fn fetch_attachments(&mut self) -> Emit {
        for (index, global) in self.linked()?.stage.globals.iter().enumerate() {
            let variable = &global.variable;
            let colors: Scalars = match &global.home {
                _ if !global.usage.used => continue,
                Home::Wired(wiring) if variable.qualifiers.fetched => {
                    let scalars = wiring.wires.iter().zip(ir_types(self.types, variable.ty));
                    let fetch = |(wire, ty): (&Wire, Type)| match *wire {
                        Wire::Slot(slot) => {
                            let texel = self.attachment(slot.location, widened(ty), slot.signed);
                            self.narrow(texel[slot.component as usize], ty)
                        }
                        _ => self.b.values.zero(ty),
                    };
                    scalars.map(fetch).collect()
                }
                _ if variable.builtin == Some(BuiltinVar::LastFragData) => (0
                    ..limits::MAX_DRAW_BUFFERS.cast_unsigned())
                    .flat_map(|location| self.attachment(location, Type::F32, false))
                    .collect(),
                _ => continue,
            };
            let reference = self.global(index)?;
            self.store(&reference, &colors)?;
        }
        Ok(())
    }

    fn attachment(&mut self, location: u32, ty: Type, is_signed: bool) -> Vec<Value> {
        let texel = match ty {
            Type::F32 => TexelKind::Float,
            _ if is_signed => TexelKind::Int,
            _ => TexelKind::Uint,
        };
        let binding = Binding {
            set: SET,
            binding: location,
        };
        let place = Place::whole(self.module.input_attachment(location, texel, binding));
        let kind = IntrinsicKind::AttachmentLoad;
        self.b.intrinsic(kind, Some(place), Vec::new(), &[ty; 4])
    }
}
