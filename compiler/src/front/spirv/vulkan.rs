//! One stage for Vulkan, which knows nothing of the others. Its resources stay where they are.

use snout_spirv::Kind;
use spirv::StorageClass;

use super::code::{self, Purpose, Setting};
use super::interface::Numbering;
use super::module::{Binary, Module};
use super::types::scalar_type;
use super::{Result, invalid, support};
use crate::error::Unsupported;
use crate::front::vulkan::{constant_bits, list_pairings};
use crate::front::{Linked, LinkedShader, Options, Origin};
use crate::interface::hooks::Hooks;
use crate::interface::reflection::{Attribute, NumericType, Ports, Reflection};
use crate::{CompileError, Stage, ir};

/// An entry point of a file, with the values that the program gives its constants.
pub(super) fn specialize(
    stage: Stage,
    bytes: &[u8],
    entry_point: &str,
    constants: &[(u32, f64)],
) -> Result<Binary> {
    let words = snout_spirv::words_from_bytes(bytes)?;
    let specialization = match constants {
        [] => Vec::new(),
        _ => specialization(&snout_spirv::Module::read(&words, &[])?, constants)?,
    };
    Ok(Binary {
        stage,
        words,
        entry_point: entry_point.to_owned(),
        specialization,
    })
}

/// The `SpecId` and the bits of each of the module's constants that is given a value.
fn specialization(
    module: &snout_spirv::Module<'_>,
    constants: &[(u32, f64)],
) -> Result<Vec<(u32, u64)>> {
    let mut found = Vec::new();
    for constant in &module.constants {
        let given = module.spec_id(constant);
        let given = given.and_then(|id| constants.iter().rfind(|it| it.0 == id));
        if let (Some(&(id, value)), Kind::Scalar(scalar)) = (given, module.ty(constant.ty).kind) {
            let ty = NumericType {
                scalar: scalar_type(scalar)?,
                columns: 1,
                rows: 1,
            };
            let bits = constant_bits(ty.scalar, value)
                .ok_or_else(|| invalid(format!("the `{ty}` constant {id} cannot be {value}")))?;
            found.push((id, bits));
        }
    }
    Ok(found)
}

/// A program of one stage, which is yet to be [joined](crate::front::stages::join) with the rest.
pub(super) fn translate(binary: &Binary, options: Options) -> Result<Linked> {
    let module = Module::read(binary)?;
    module.check_specialization(&binary.specialization)?;
    let setting = match options.as_is {
        true => Setting::new(Purpose::Counting, Options::default()),
        false => Setting::new(Purpose::Compiling, options),
    };
    let code = match support::check(&module).and_then(|()| code::read(&module, setting)) {
        Err(CompileError::Unsupported(lack)) if options.as_is => {
            // A module whose interface is lacking too keeps the reason that it has without `as-is`.
            return unread(binary, &module, &lack).ok_or(lack.into());
        }
        code => code?,
    };
    let origin = match options.as_is {
        true => Origin::AsIs {
            binary: Box::new(binary.clone()),
            loops: code.loop_headers,
            unread: None,
        },
        false => Origin::Spirv,
    };
    let pairings = list_pairings([&code.module].into_iter());
    let mut linked = describe(&module, code.module, origin)?;
    linked.reflection.pairings = pairings;
    Ok(linked)
}

/// A stage whose code the IR cannot hold. A device may still run it, given its interface.
fn unread(binary: &Binary, module: &Module<'_>, lack: &Unsupported) -> Option<Linked> {
    let mut ir = ir::Module::new(module.stage);
    ir.modes = support::declared_modes(module).ok()?;
    let empty = ir::Builder::default().finish(binary.entry_point.clone(), Vec::new());
    ir.functions.push(empty);
    let origin = Origin::AsIs {
        binary: Box::new(binary.clone()),
        loops: Vec::new(),
        unread: Some(lack.clone()),
    };
    let mut linked = describe(module, ir, origin).ok()?;
    linked.reflection.pairings = module.trace_pairings()?;
    Some(linked)
}

fn describe(module: &Module<'_>, ir: ir::Module, origin: Origin) -> Result<Linked> {
    let names = module.names()?;
    let attributes = module.list_attributes(Numbering::Declared)?.into_iter();
    let attributes = attributes.map(|(variable, attribute)| Attribute {
        name: names.get(variable.id).to_owned(),
        ..attribute
    });
    let reflection = Reflection {
        resources: module.list_resources(&names)?,
        attributes: attributes.collect(),
        outputs: module.list_colors()?,
        captured: module.list_captured()?,
        ports: Some(Ports {
            inputs: module.list_ports(StorageClass::Input, Numbering::Declared)?,
            outputs: module.list_ports(StorageClass::Output, Numbering::Declared)?,
        }),
        ..Reflection::default()
    };
    let shader = LinkedShader {
        module: ir,
        supplied: false,
        hooks: Hooks::default(),
        varyings: module.list_varyings()?,
        origin,
    };
    Ok(Linked {
        shaders: vec![shader],
        reflection,
        warnings: Vec::new(),
    })
}
