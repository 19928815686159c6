//! SPIR-V binaries, given to everything that reads them.

use std::sync::LazyLock;

use snout_compiler::{
    self as compiler, Api, CompileError, Pipeline, ProgramSource, UnitSource, Variant,
};
use snout_device::{
    Descriptor, Device, Dispatch, Draw, Error, Format, ImageDesc, Resource, Result, ShaderDesc,
    ShaderId, Stage, Topology, Viewport, inspect,
};

use snout_spirv::Instruction;

use super::small_device::SmallDevice;

/// A vertex shader whose first three vertices cover the window.
static COVER: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let text = "#version 130
        void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
    let unit = UnitSource::new(Stage::Vertex, text);
    let source = ProgramSource::new(Api::Core).unit(unit).separable(true);
    let program = compiler::compile(&source, &Pipeline::standard()).expect("the shader is valid");
    program.shaders[0].spirv(&Variant::default()).words
});

/// Counts a module, compiles it as a program's stage, and decodes and runs it on the cpu device.
pub fn spirv(bytes: &[u8]) {
    let words = bytes.as_chunks().0.iter();
    let words: Vec<u32> = words.map(|&word| u32::from_le_bytes(word)).collect();
    let (stage, entry_point) = entry_point_of(&words);
    let mut desc = ShaderDesc::new(stage, &words);
    desc.entry_point = &entry_point;
    inspect::read_interface(&desc);
    _ = run(&desc);

    let unit = UnitSource::binary(stage, bytes, &entry_point);
    let source = ProgramSource::new(Api::Vulkan).unit(unit).separable(true);
    // The number of the module's generator picks the way to compile.
    let options: &[&str] = match words.get(2).map(|word| word % 8) {
        Some(1) => &["as-is"],
        Some(2) => &["optimize=false"],
        Some(3) => &["mediump-half"],
        Some(4) => &["lower-int64", "lower-fp64"],
        _ => &[],
    };
    let mut spirv = compiler::Spirv::default();
    spirv.words = words;
    spirv.entry_point = entry_point.clone().into();
    assert_not_internal(compiler::count_spirv(stage, &spirv));
    let pipeline = super::validating(options);
    if let Some(program) = assert_not_internal(compiler::compile(&source, &pipeline)) {
        let mut variant = Variant::default();
        variant.draws_points = true;
        variant.zero_base_vertex = true;
        for shader in &program.shaders {
            assert_not_internal(compiler::count_spirv(stage, &shader.spirv(&variant)));
        }
    }
}

pub(super) fn assert_not_internal<T>(result: std::result::Result<T, CompileError>) -> Option<T> {
    if let Err(error @ CompileError::Internal { .. }) = &result {
        panic!("{error}");
    }
    result.ok()
}

/// A module of our own may be past a limit of the device, but never invalid.
pub(super) fn assert_decodes(words: &[u32]) {
    let (stage, entry_point) = entry_point_of(words);
    let mut desc = ShaderDesc::new(stage, words);
    desc.entry_point = &entry_point;
    if let Err(error @ Error::InvalidSpirv { .. }) = SmallDevice::default().create_shader(&desc) {
        panic!("the cpu device refuses the compiler's module: {error}");
    }
}

/// The stage and the name of the first thing that looks like an entry point.
fn entry_point_of(words: &[u32]) -> (Stage, String) {
    let entry_point = |offset| {
        let it = Instruction::read(words, offset).ok();
        let it = it.filter(|it| it.op == spirv::Op::EntryPoint)?;
        let (name, _) = it.string(2).ok()?;
        // The stages are in the order of their execution models.
        Some((Stage::ALL[it.operands[0] as usize % Stage::ALL.len()], name))
    };
    let found = (0..words.len()).find_map(entry_point);
    found.unwrap_or((Stage::Vertex, "main".to_owned()))
}

/// Runs one workgroup or one triangle, with a buffer at each of the first bindings.
fn run(desc: &ShaderDesc<'_>) -> Result<()> {
    let mut device = SmallDevice::default();
    device.reset(&Default::default());
    let shader = device.create_shader(desc)?;
    let buffer = Resource::StorageBuffer(device.create_buffer(256)?);
    let descriptors = [0, 1, 2, 3].map(|binding| Descriptor::new(binding, 0, buffer));
    match desc.stage {
        Stage::Compute => device.dispatch(&Dispatch::new(shader, [1; 3], &descriptors)),
        stage => draw(&mut device, stage, shader, &descriptors),
    }
}

fn draw(
    device: &mut SmallDevice,
    stage: Stage,
    shader: ShaderId,
    descriptors: &[Descriptor],
) -> Result<()> {
    const SIDE: u32 = 4;
    let cover = device.create_shader(&ShaderDesc::new(Stage::Vertex, &COVER))?;
    let image = device.create_image(&ImageDesc::new(Format::Rgba8Unorm, SIDE, SIDE))?;
    let attachments = [Some(image.into())];
    let viewport = Viewport::new(0.0, 0.0, SIDE as f32, SIDE as f32);
    let mut draw = Draw::new(cover, Topology::TriangleList, 3, viewport);
    (draw.descriptors, draw.color_attachments) = (descriptors, &attachments);
    match stage {
        Stage::Vertex => draw.vertex_shader = shader,
        Stage::Geometry => draw.geometry_shader = Some(shader),
        Stage::Fragment => draw.fragment_shader = Some(shader),
        _ => return Ok(()),
    }
    device.draw(&draw)
}
