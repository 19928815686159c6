//! `spirv-val` must accept what the back end writes for IR files and for generated IR.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Command;

use libtest_mimic::{Failed, Trial};
use snout_compiler::ir::{Module, Op, Type};

const WRITTEN: &[(&str, &str)] = &[
    ("control_flow", include_str!("modules/control_flow.ir")),
    ("memory", include_str!("modules/memory.ir")),
    ("small_types", include_str!("modules/small_types.ir")),
    ("subgroups", include_str!("modules/subgroups.ir")),
    ("bindless", include_str!("modules/bindless.ir")),
    ("textures", include_str!("modules/textures.ir")),
    ("vertex", include_str!("modules/vertex.ir")),
    ("tess_control", include_str!("modules/tess_control.ir")),
    ("tess_eval", include_str!("modules/tess_eval.ir")),
    ("geometry", include_str!("modules/geometry.ir")),
    ("fragment", include_str!("modules/fragment.ir")),
];

pub(crate) fn trials() -> Vec<Trial> {
    let generated = [
        ("every_operation", every_operation as fn() -> String),
        ("many_parameters", many_parameters),
        ("long_initializer", long_initializer),
    ];
    let name = |name| format!("spirv_val::{name}");
    let written = WRITTEN
        .iter()
        .map(|&(n, text)| Trial::test(name(n), || validate(text)));
    let generated = generated.map(|(n, make)| Trial::test(name(n), move || validate(&make())));
    let located = WRITTEN
        .iter()
        .map(|&(n, text)| Trial::test(name(n) + "_with_lines", || validate_with_lines(text)));
    written.chain(located).chain(generated).collect()
}

fn validate(text: &str) -> Result<(), Failed> {
    check(&text.parse::<Module>()?.to_spirv().words)
}

/// `OpLine` may not stand everywhere, so each statement of the text is given a line of its own.
fn validate_with_lines(text: &str) -> Result<(), Failed> {
    let mut located = String::new();
    for (number, line) in text.parse::<Module>()?.to_string().lines().enumerate() {
        if line.starts_with(' ') && !line.trim_start().starts_with('}') {
            write!(located, "!0:{number}:1")?;
        }
        writeln!(located, "{line}")?;
        if number == 0 {
            writeln!(located, "file 0 \"module.ir\"")?;
        }
    }
    let module: Module = located.parse()?;
    let words = module.to_spirv_with_lines().words;
    assert!(words.len() > module.to_spirv().words.len());
    check(&words)
}

fn check(words: &[u32]) -> Result<(), Failed> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(&bytes)?;
    let output = Command::new("spirv-val")
        .args(["--target-env", "vulkan1.3"])
        .arg(file.path())
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(())
}

/// Each operation on each list of types that it takes: first on unknowns, then with one
/// operand after another made a constant that a guard must cope with.
fn every_operation() -> String {
    let mut text = "stage vs fn all(".to_owned();
    text += &Type::ALL.map(|ty| format!("%{ty}: {ty}")).join(", ");
    text += ") {\n";
    for &op in Op::ALL {
        let mut lists = vec![vec![]];
        for _ in 0..op.arity() {
            let longer = |list: Vec<Type>| Type::ALL.map(|ty| [&list[..], &[ty]].concat());
            lists = lists.into_iter().flat_map(longer).collect();
        }
        for types in lists.iter().filter(|types| op.result_type(types).is_some()) {
            for (fixed, number) in (0..=types.len()).flat_map(|at| [0, -1, 40].map(|n| (at, n))) {
                let operand = |(at, &ty): (usize, &Type)| match ty {
                    Type::Bool if at == fixed => (number != 0).to_string(),
                    _ if at == fixed => format!("{number}_{ty}"),
                    _ => format!("%{ty}"),
                };
                let operands: Vec<String> = types.iter().enumerate().map(operand).collect();
                let (result, operands) = (text.len(), operands.join(", "));
                writeln!(text, "%{result} = exact {} {operands}", op.name()).unwrap();
            }
        }
    }
    text + "} fn main() { }"
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

fn many_parameters() -> String {
    let ty = |n: usize| Type::ALL[1 + n % 4];
    let params = list(300, |n| format!("%{n}: {}", ty(n)));
    let (types, values) = (
        list(300, |n| ty(n).to_string()),
        list(300, |n| format!("%{n}")),
    );
    let args = list(300, |n| format!("{n}_{}", ty(n)));
    format!(
        "stage vs fn same({params}) -> {types} {{ return {values} }}
         fn main() {{ {values} = call same({args}) }}"
    )
}

fn long_initializer() -> String {
    let constants = list(70_000, |n| u8::from(n % 1000 == 0).to_string());
    format!("stage vs private @a: [i32; 70000] = [{constants}] fn main() {{ %0 = load @a[5] }}")
}
