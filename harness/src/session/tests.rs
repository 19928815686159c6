//! The session, driven with no script format.

use snout_compiler::{Api, Pipeline, Program, ProgramSource, Stage, UnitSource, Variant, compile};
use snout_device::cpu::CpuDevice;
use snout_device::{Color, Format, ImageDesc, Resource, Topology, Viewport};

use super::*;
use crate::record::Output;

fn program(units: &[(Stage, &str)]) -> Program {
    let mut source = ProgramSource::new(Api::Vulkan);
    let unit = |&(stage, text)| UnitSource::new(stage, text);
    source.units = units.iter().map(unit).collect();
    compile(&source, &Pipeline::standard()).unwrap()
}

/// A kernel that does something to the `int n` in its buffer.
fn kernel(statement: &str) -> Program {
    let text = format!(
        "#version 450\nlayout(local_size_x = 1) in;\n\
        layout(binding = 0) buffer B {{ int n; }};\nvoid main() {{ {statement}; }}"
    );
    program(&[(Stage::Compute, &text)])
}

fn bind_block(bindings: &mut Bindings, program: &Program, buffer: BufferId) {
    let place = program.reflection.resources[0].descriptor.unwrap();
    bindings.bind(
        place.set,
        place.binding,
        place.element,
        Resource::StorageBuffer(buffer),
    );
}

fn equals(buffer: BufferId, expected: i32) -> Probe {
    Probe::Value {
        buffer,
        offset: 0,
        comparison: Comparison::Equal,
        expected: Number::Int(expected),
    }
}

fn outputs(mut report: Report) -> Vec<(String, Output)> {
    let mut record = record::Record::default();
    report.captured.move_to(&mut record);
    let outputs = record.outputs.unwrap();
    let owned = |(name, output): (&str, &Output)| (name.to_owned(), output.clone());
    outputs.iter().map(owned).collect()
}

#[test]
fn pipelines_share_buffers_and_keep_their_own_bindings() -> Result<()> {
    let [adding, doubling] = ["n += 3", "n *= 2"].map(kernel);
    let mut modules = [Modules::new(&adding), Modules::new(&doubling)];
    let mut device = CpuDevice::new();
    let mut session = Session::new(&mut device, true);
    let [add, double] = modules.each_mut().map(|it| session.add_pipeline(it));
    let shared = session.create_buffer(Name::new("shared"), 4)?;
    let other = session.create_buffer(Name::new("other"), 4)?;
    session.write_number(shared, 0, Number::Int(1))?;
    bind_block(session.bindings(add), &adding, shared);
    bind_block(session.bindings(double), &doubling, shared);

    for pipeline in [add, double] {
        session.dispatch(pipeline, Variant::default(), [1; 3])?;
    }
    session.probe(equals(shared, (1 + 3) * 2), Severity::Fail)?;
    bind_block(session.bindings(add), &adding, other);
    for pipeline in [add, double] {
        session.dispatch(pipeline, Variant::default(), [1; 3])?;
    }

    let report = session.finish(Ok(()));
    assert_eq!((report.failed_probes, &report.error), (0, &None));
    let holding = |name: &str, value: i32| (name.to_owned(), Output::buffer(&value.to_le_bytes()));
    let expected = [
        holding("shared@1", 8),
        holding("other@1", 3),
        holding("shared@2", 16),
    ];
    assert_eq!(outputs(report), expected);
    Ok(())
}

#[test]
fn a_draw_has_vulkan_s_conventions_and_its_target_is_an_output() -> Result<()> {
    // The triangle covers the half of the viewport in which y is negative.
    let vertex = "#version 450\nconst vec2 corners[] = { vec2(-9, 0), vec2(9, 0), vec2(0, -9) };\n\
        void main() { gl_Position = vec4(corners[gl_VertexIndex], 0, 1); }";
    let fragment = "#version 450\nlayout(location = 0) out vec4 o;\nvoid main() { o = vec4(1); }";
    let program = program(&[(Stage::Vertex, vertex), (Stage::Fragment, fragment)]);
    let mut modules = Modules::new(&program);
    let mut device = CpuDevice::new();
    let mut session = Session::new(&mut device, true);
    let pipeline = session.add_pipeline(&mut modules);
    let description = ImageDesc::new(Format::Rgba8Unorm, 1, 2);
    let target = Framebuffer::of(session.create_surface(Name::new("target"), description)?);

    session.clear_colors(&target, Color::from_floats([0.0, 0.0, 1.0, 1.0]))?;
    let primitives = Primitives {
        topology: Topology::TriangleList,
        vertices: 3,
        patch_vertices: 0,
    };
    let viewport = Viewport::new(0.0, 0.0, 1.0, 2.0);
    let draw = session.prepare_draw(pipeline, Variant::default(), primitives, viewport)?;
    session.draw(pipeline, &target, draw)?;

    let image = record::Image::new(1, 2, &[[255; 4], [0, 0, 255, 255]]);
    let expected = [("color0@1".to_owned(), Output::Image(image))];
    assert_eq!(outputs(session.finish(Ok(()))), expected);
    Ok(())
}

#[test]
fn a_mismatch_names_its_buffer_and_line_and_the_script_goes_on() -> Result<()> {
    let mut device = CpuDevice::new();
    let mut session = Session::new(&mut device, false);
    let buffer = session.create_buffer(Name::numbered("sum", 2), 4)?;
    session.line = 7;
    session.probe(equals(buffer, 1), Severity::Fail)?;
    session.line = 8;
    let outside = session.write_number(buffer, 1, Number::Int(0));

    let report = session.finish(outside);
    let message = "probe of sum2 at byte 0: expected == 1, observed 0";
    assert_eq!(report.mismatches, [Located::new(7, message.to_owned())]);
    let error = Error::script("cannot write or probe byte 1 of sum2, which has 4 bytes");
    assert_eq!(report.error, Some(Located::new(8, error)));
    Ok(())
}
