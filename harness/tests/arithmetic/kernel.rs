//! Runs a compute shader once for each case.

use snout_compiler::ir::{Constant, Type};
use snout_compiler::{Api, Pipeline, ProgramSource, Stage, UnitSource, Variant};
use snout_device::cpu::CpuDevice;
use snout_device::{Descriptor, Device, Dispatch, Resource, ShaderDesc};

/// The bits of up to four operands. The shader finds them in its one storage block, and
/// leaves its result in place of the last.
pub(crate) type Case = [u64; 4];

pub(crate) const GROUP_SIZE: usize = 256;

/// The most cases of one dispatch.
const BATCH: usize = 1 << 16;

pub(crate) fn pipeline(options: &[&str]) -> Pipeline {
    let standard = Pipeline::standard().validate(true);
    (options.iter()).fold(standard, |pipeline, option| {
        pipeline.option(option).unwrap()
    })
}

/// The SPIR-V of a compute shader.
pub(crate) fn compile(text: &str, pipeline: &Pipeline) -> Vec<u32> {
    let unit = UnitSource::new(Stage::Compute, text);
    let program = snout_compiler::compile(&ProgramSource::new(Api::Core).unit(unit), pipeline);
    let program = program.unwrap_or_else(|error| panic!("{error}\n{text}"));
    program.shaders[0].spirv(&Variant::default()).words.clone()
}

/// Whether two results are the same, where any NaN equals any NaN.
pub(crate) fn are_same(ty: Type, a: u64, b: u64) -> bool {
    let is_nan = |bits| Constant::new(ty, bits).as_float().is_some_and(f64::is_nan);
    a == b || (is_nan(a) && is_nan(b))
}

/// Panics at the first case whose result, of type `ty`, is not the `expected` one.
pub(crate) fn check(
    name: &str,
    words: &[u32],
    ty: Type,
    cases: impl Iterator<Item = Case>,
    expected: impl Fn(Case) -> u64,
) {
    run(words, cases, |case, found| {
        let expected = expected(case);
        assert!(
            are_same(ty, found, expected),
            "{name} of {case:x?} is {found:#x}, not {expected:#x}"
        );
    });
}

/// Hands each case to `visit` with its result.
pub(crate) fn run(words: &[u32], mut cases: impl Iterator<Item = Case>, visit: impl Fn(Case, u64)) {
    let mut device = CpuDevice::new();
    let shader = ShaderDesc::new(Stage::Compute, words);
    let shader = device.create_shader(&shader).unwrap();
    let binding = kernel_binding(words);
    let mut buffer = None;
    loop {
        let batch: Vec<Case> = cases.by_ref().take(BATCH).collect();
        if batch.is_empty() {
            return;
        }
        let bytes: Vec<u8> = batch
            .iter()
            .flatten()
            .flat_map(|n| n.to_le_bytes())
            .collect();
        let buffer = *buffer.get_or_insert_with(|| device.create_buffer(bytes.len()).unwrap());
        device.write_buffer(buffer, 0, &bytes).unwrap();
        let descriptors = [Descriptor::new(binding, 0, Resource::StorageBuffer(buffer))];
        let groups = [batch.len().div_ceil(GROUP_SIZE) as u32, 1, 1];
        device
            .dispatch(&Dispatch::new(shader, groups, &descriptors))
            .unwrap();

        let results = device.read_buffer(buffer).unwrap().as_chunks::<8>().0;
        for (&case, &result) in batch.iter().zip(results.iter().skip(3).step_by(4)) {
            visit(case, u64::from_le_bytes(result));
        }
    }
}

/// The instructions of a module, each with its opcode and operands.
pub(crate) fn instructions(words: &[u32]) -> impl Iterator<Item = (spirv::Op, &[u32])> {
    let module = snout_spirv::Module::read(words, &[]).unwrap();
    let all = module.declarations().chain(module.code());
    all.map(|it| (it.op, it.operands))
}

/// The binding of the shader's one block.
fn kernel_binding(words: &[u32]) -> u32 {
    let binding = instructions(words).find_map(|instruction| match instruction {
        (spirv::Op::Decorate, &[_, kind, n]) if kind == spirv::Decoration::Binding as u32 => {
            Some(n)
        }
        _ => None,
    });
    binding.expect("the shader has a block")
}
