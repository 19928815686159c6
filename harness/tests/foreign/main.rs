//! snout with other people's compilers and drivers: glslang, SPIRV-Tools, lavapipe and RADV.
//!
//! A test whose programs are missing is ignored, unless `SNOUT_REQUIRE_TOOLS` is set.

/// Lists test functions by their names.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub(crate) const TESTS: &[(&str, fn())] = &[$((stringify!($test), $test)),*];
    };
}

mod drivers;
#[path = "../cli/follow.rs"]
mod follow;
mod glslang;
mod languages;
mod lavapipe;
#[expect(dead_code, reason = "the command line's tests use the rest")]
#[path = "../cli/project.rs"]
mod project;
mod radv;
mod spirv_opt;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

use drivers::manifest;
use project::{Project, Said};

/// Set when this program is to act as one that a user built on the library.
const AS_LIBRARY_USER: &str = "SNOUT_TEST_AS_LIBRARY_USER";

/// Green where `sin` is the sine.
const SINE: &str = "\
[require]
GLSL >= 1.30
SIZE 8 8

[vertex shader passthrough]

[fragment shader]
uniform float angle;
void main() { gl_FragColor = vec4(0.0, sin(angle), 0.0, 1.0); }

[test]
uniform float angle 1.5707963
draw rect -1 -1 2 2
probe all rgba 0 1 0 1
";

/// Runs a command line that can find only this driver, and gives it `--device vulkan`.
fn on_driver(driver: &str, project: &Project, line: &str) -> Said {
    let words = shlex::split(line).unwrap();
    let mut command = project.command(&words[0], "");
    drivers::select(driver, &mut command);
    Said::by(command.args(&words[1..]).args(["--device", "vulkan"]))
}

fn main() -> ExitCode {
    if env::var_os(AS_LIBRARY_USER).is_some() {
        println!("This program prints before it starts snout.");
        return snout::Harness::new("corpus")
            .profile("mine", snout::Pipeline::unoptimized())
            .main();
    }
    let has_layer =
        PathBuf::from("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")
            .exists();
    let has_glslang = Command::new("glslangValidator")
        .arg("--version")
        .output()
        .is_ok();
    let modules = [
        ("glslang", glslang::TESTS, has_glslang),
        ("languages", languages::TESTS, has_glslang),
        (
            "lavapipe",
            lavapipe::TESTS,
            manifest("lvp").is_some() && has_layer,
        ),
        ("radv", radv::TESTS, manifest("radeon").is_some()),
        (
            "spirv_opt",
            spirv_opt::TESTS,
            Command::new("spirv-opt").arg("--version").output().is_ok(),
        ),
    ];
    let is_required = env::var_os("SNOUT_REQUIRE_TOOLS").is_some();
    let trials = modules
        .into_iter()
        .flat_map(|(module, tests, is_installed)| {
            tests.iter().map(move |&(name, test)| {
                let trial = Trial::test(format!("{module}::{name}"), move || {
                    test();
                    Ok(())
                });
                trial.with_ignored_flag(!is_installed && !is_required)
            })
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
