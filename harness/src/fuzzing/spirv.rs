//! SPIR-V binaries, given to everything that reads them.

use std::sync::LazyLock;

use snout_compiler::{
    self as compiler, Api, CompileError, Pipeline, ProgramSource, UnitSource, Variant,
};
use snout_device::{
    Descriptor, Device, Dispatch, Draw, Error, Format, ImageDesc, Resource, Result, ShaderDesc,
    ShaderId, Stage, Topology, Viewport, inspect,
};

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
    let stage = stage_of(&words);
    let desc = ShaderDesc::new(stage, &words);
    inspect::read_interface(&desc);
    _ = run(&desc);

    let unit = UnitSource::binary(stage, bytes, "main");
    let source = ProgramSource::new(Api::Vulkan).unit(unit).separable(true);
    let mut spirv = compiler::Spirv::default();
    spirv.words = words;
    spirv.entry_point = "main".into();
    assert_not_internal(compiler::count_spirv(stage, &spirv));
    let pipeline = Pipeline::standard().validate(true);
    if let Some(program) = assert_not_internal(compiler::compile(&source, &pipeline)) {
        let mut variant = Variant::default();
        variant.draws_points = true;
        variant.zero_base_vertex = true;
        for shader in &program.shaders {
            shader.spirv(&variant);
        }
    }
}

fn assert_not_internal<T>(result: std::result::Result<T, CompileError>) -> Option<T> {
    if let Err(error @ CompileError::Internal { .. }) = &result {
        panic!("{error}");
    }
    result.ok()
}

/// A module of our own may be past a limit of the device, but never invalid.
pub(super) fn assert_decodes(words: &[u32]) {
    let desc = ShaderDesc::new(stage_of(words), words);
    if let Err(error @ Error::InvalidSpirv { .. }) = SmallDevice::default().create_shader(&desc) {
        panic!("the cpu device refuses the compiler's module: {error}");
    }
}

/// The stage of the first thing that looks like an entry point.
fn stage_of(words: &[u32]) -> Stage {
    let is_entry_point = |word: u32| word > 0xffff && word & 0xffff == spirv::Op::EntryPoint as u32;
    let entry_point = words.windows(2).find(|pair| is_entry_point(pair[0]));
    // The stages are in the order of their execution models.
    Stage::ALL[entry_point.map_or(0, |pair| pair[1] as usize % Stage::ALL.len())]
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
