//! `bisect` and `reduce` through the library, on passes that are wrong on purpose.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use snout::ir::{Module, Op};
use snout::record::Status;
use snout::{Harness, Pass, Pipeline, Stage};
use tempfile::TempDir;

struct MinForMax;

impl Pass for MinForMax {
    fn name(&self) -> &str {
        "min-for-max"
    }

    fn run(&self, module: &mut Module) -> bool {
        module.rewrite(|ir, value| match ir.as_op(value)? {
            (Op::IMax, &[a, b]) => Some(ir.op(Op::IMin, &[a, b])),
            _ => None,
        })
    }
}

struct Panics;

impl Pass for Panics {
    fn name(&self) -> &str {
        "panics"
    }

    fn run(&self, _: &mut Module) -> bool {
        panic!("out of ideas")
    }
}

/// A folder with one test.
struct Scratch {
    folder: TempDir,
    file: PathBuf,
}

impl Scratch {
    fn new(text: &str) -> Scratch {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("case.shader_test");
        fs::write(&file, text).unwrap();
        Scratch { folder, file }
    }

    fn harness(&self) -> Harness {
        Harness::new(self.folder.path())
    }

    fn harness_with(&self, pass: impl Pass) -> Harness {
        let pipeline = Pipeline::standard()
            .insert_after("algebraic", pass)
            .unwrap();
        self.harness().profile("mine", pipeline)
    }
}

fn statuses(harness: &Harness) -> Vec<Status> {
    harness
        .run()
        .unwrap()
        .iter()
        .map(|record| record.status)
        .collect()
}

/// A test of over 200 lines, each of which feeds the probed colour. One takes a maximum.
fn long_test() -> String {
    let (mut functions, mut body, mut value) = (String::new(), String::new(), 5);
    for n in 1..=22 {
        let scale = 2 * n + 1;
        writeln!(
            functions,
            "int step{n}(int x)\n{{\n    return (x * {scale} + seed) & 255;\n}}"
        )
        .unwrap();
        writeln!(body, "    int v{n} = step{n}(v{});", n - 1).unwrap();
        writeln!(
            body,
            "    for (int i = 0; i < 2; i++) {{\n        v{n} += i;\n    }}\n"
        )
        .unwrap();
        value = ((value * scale + 5) & 255) + 1;
        if n == 12 {
            writeln!(
                body,
                "    if (seed > 0)\n        v{n} = max(v{n}, 300 + seed) - 100;"
            )
            .unwrap();
            value = value.max(305) - 100;
        }
    }
    format!(
        "[require]\nGLSL >= 1.30\n\n[vertex shader passthrough]\n\n[fragment shader]\n\
         uniform int seed;\n{functions}\
         void main()\n{{\n    int v0 = seed;\n{body}    gl_FragColor = vec4(float(v22) / 255.0);\n}}\n\n\
         [test]\nuniform int seed 5\ndraw rect -1 -1 2 2\nprobe all rgb {0} {0} {0}\n",
        f64::from(value) / 255.0
    )
}

#[test]
fn bisect_names_the_wrong_pass() {
    let scratch = Scratch::new(&long_test());
    assert_eq!(scratch.harness().bisect(&scratch.file).unwrap(), []);

    let culprits = scratch
        .harness_with(MinForMax)
        .bisect(&scratch.file)
        .unwrap();
    let [culprit] = &culprits[..] else {
        panic!("{culprits:?}")
    };
    assert_eq!((&*culprit.profile, &*culprit.pass), ("mine", "min-for-max"));
    assert_eq!(
        (culprit.stage, &culprit.rule),
        (Some(Stage::Fragment), &None)
    );
}

#[test]
fn bisect_names_a_pass_that_panics() {
    let scratch = Scratch::new(&long_test());
    let culprits = scratch.harness_with(Panics).bisect(&scratch.file).unwrap();
    assert_eq!(culprits[0].pass, "panics");
    assert!(culprits[0].changes[0].contains("crash"), "{culprits:?}");
}

/// `fsat(NaN)` is 0, which is less than a half. NaN itself is not.
const SATURATED_NAN: &str = "[require]
GLSL >= 1.30
[vertex shader passthrough]
[fragment shader]
uniform float x, y;
void main() { gl_FragColor = vec4(y * 1.0, clamp(x, 0.0, 1.0) < 0.5, y + y * 1.0, 1.0); }
[test]
uniform float x 0x7fc00000
uniform float y 0.25
draw rect -1 -1 2 2
";

#[test]
fn bisect_names_the_rule_without_which_the_outputs_agree() {
    let scratch = Scratch::new(SATURATED_NAN);
    let culprit = scratch.harness().bisect(&scratch.file).unwrap().remove(0);
    assert_eq!(culprit.pass, "algebraic");
    let without = scratch.harness().disable(culprit.rule.unwrap());
    assert_eq!(without.bisect(&scratch.file).unwrap(), []);
}

#[test]
fn reduce_leaves_a_short_test_that_only_the_wrong_pass_fails() {
    let long = Scratch::new(&long_test());
    assert!(long_test().lines().count() > 200);
    assert_eq!(
        statuses(&long.harness_with(MinForMax)),
        [Status::Pass, Status::Fail]
    );

    let text = long.harness_with(MinForMax).reduce(&long.file).unwrap();
    assert!(text.lines().count() <= 20, "{text}");
    let short = Scratch::new(&text);
    assert_eq!(
        statuses(&short.harness_with(MinForMax)),
        [Status::Pass, Status::Fail],
        "{text}"
    );
}

#[test]
fn reduce_keeps_a_compile_error() {
    let long = Scratch::new(&long_test().replace("max(v12,", "max(missing,"));
    let text = long.harness().reduce(&long.file).unwrap();
    assert!(
        text.lines().count() <= 8 && text.contains("missing"),
        "{text}"
    );
}

#[test]
fn reduce_refuses_a_file_with_nothing_wrong() {
    let scratch = Scratch::new(&long_test());
    let error = scratch.harness().reduce(&scratch.file).unwrap_err();
    assert!(error.to_string().contains("nothing to reduce"), "{error}");
}

#[test]
fn reduce_keeps_what_a_command_asks_for_in_a_file_that_runs() {
    let snout = env!("CARGO_BIN_EXE_snout");
    let scratch = Scratch::new(SATURATED_NAN);
    let out = scratch.folder.path().join("out/small.shader_test");
    // It succeeds only on a file that has a vertex shader.
    let interesting = format!("'{snout}' compile --stage vs {{}}");
    let mut reduce = Command::new(snout);
    reduce.arg("reduce").arg(&scratch.file).arg("-o").arg(&out);
    let output = reduce
        .args(["--interesting", &interesting])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = fs::read_to_string(out).unwrap();
    assert_eq!(
        text,
        "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n"
    );
}

#[test]
fn random_inputs_show_a_wrong_pass_with_no_probe() {
    let scratch = Scratch::new(
        "[require]\nGLSL >= 1.30\n[vertex shader passthrough]\n[fragment shader]\n#version 130
         uniform int a, b;
         void main() { gl_FragColor = vec4(max(a, b)) / 4.0; }",
    );
    let records = scratch
        .harness_with(MinForMax)
        .random_inputs(7)
        .run()
        .unwrap();
    assert_eq!(
        [records[0].status, records[1].status],
        [Status::Pass, Status::Fail]
    );
    assert!(records[1].reason.as_ref().unwrap().contains("differ"));
}
