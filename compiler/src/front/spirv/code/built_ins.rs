//! The built-in inputs that are more than a load.

use spirv::{BuiltIn, Capability, ExecutionMode};

use super::Reader;
use super::instruction::operands;
use super::ports::Port;
use super::wires::End;
use crate::front::spirv::Result;
use crate::ir::{Interface, Op, Operand, Place, Role, Sampling, Shape, Storage, Type, Value};

impl Reader<'_> {
    pub(super) fn read_built_in(
        &mut self,
        port: &Port,
        index: usize,
        at: Option<&[Operand]>,
    ) -> Result<Value> {
        let wire = &port.wiring.wires[index];
        let End::BuiltIn(built_in, _, component) = wire.end else {
            unreachable!("the wire is not a slot");
        };
        let demotes = || {
            self.module
                .capabilities
                .contains(&Capability::DemoteToHelperInvocation)
        };
        // The IR's inputs never change.
        if built_in == BuiltIn::HelperInvocation && demotes() {
            return self.is_helper();
        }
        let at = match (built_in, at) {
            (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR, None) => {
                self.point_of(wire.sampling)?
            }
            (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR, Some(at)) => Some(at.to_vec()),
            _ => None,
        };
        let place = self.wire_place(port, index, 0)?;
        let value = self.read_place(place, wire.scalar.ir_type(), at.as_deref())?;
        self.in_own_terms(built_in, component, value)
    }

    /// The operands of the interpolation that a decoration asks for. The IR's built-ins have none.
    fn point_of(&mut self, sampling: Sampling) -> Result<Option<Vec<Operand>>> {
        Ok(match sampling {
            Sampling::Center => None,
            Sampling::Centroid => Some(Vec::new()),
            Sampling::Sample => {
                let sample = self.load_integer(BuiltIn::SampleId)?;
                Some(operands(Role::Sample, &[sample]).collect())
            }
        })
    }

    /// Loads a built-in that the module need not declare.
    fn load_integer(&mut self, built_in: BuiltIn) -> Result<Value> {
        let storage = Storage::Input(Interface::BuiltIn(built_in));
        let name = |_: &Self| format!("gl_{built_in:?}");
        let variable = self.view(storage, Shape::Scalar(Type::I32), name)?;
        Ok(self.b.load(Place::whole(variable), Type::I32))
    }

    /// Turns the value of one of the device's built-ins into that of GL's, if the module is for GL.
    fn in_own_terms(&mut self, built_in: BuiltIn, index: u32, mut value: Value) -> Result<Value> {
        let Some(homes) = self.setting.gl else {
            return Ok(value);
        };
        match (built_in, index) {
            // Vulkan counts instances from the base instance, and GL from 0.
            (BuiltIn::InstanceId, _) => {
                let base = self.load_integer(BuiltIn::BaseInstance)?;
                value = self.b.op(Op::ISub, &[value, base]);
            }
            // It runs downwards in GL, and upwards on the device, whose row 0 is GL's bottom.
            (BuiltIn::PointCoord, 1) => {
                let one = self.b.constant(1.0f32);
                value = self.b.op(Op::FSub, &[one, value]);
            }
            (BuiltIn::FragCoord, 0 | 1) => {
                if let (Some(word), 1) = (homes.height, index) {
                    let word = self.b.constant(word);
                    let height = self.default_word(word, Type::F32)?;
                    value = self.b.op(Op::FSub, &[height, value]);
                }
                if self.module.has_mode(ExecutionMode::PixelCenterInteger) {
                    let half = self.b.constant(0.5f32);
                    value = self.b.op(Op::FSub, &[value, half]);
                }
            }
            _ => {}
        }
        Ok(value)
    }
}
