use crate::formats::vulkan::Dialect;
use crate::formats::vulkan::tests::{assert_verdict, run};
use crate::record::Status;

/// Its commands go on line 10.
const KERNEL: &str = "[compute shader]
#version 450
layout(binding = 0) buffer Numbers { float numbers[]; };
void main() { numbers[0] = numbers.length(); }

[test]
ssbo 0 8
ssbo 0 subdata float 4 0.5
compute 1 1 1
";

/// Likewise.
const DRAW: &str = "[require]
fbsize 10 10
[vertex shader passthrough]
[fragment shader]
#version 450
layout(location = 0) out vec4 color; void main() { color = vec4(0.2, 0.4, 0, 1); }
[test]
clear
draw rect -1 -1 1 2
";

#[track_caller]
fn check(dialect: Dialect, start: &str, cases: &[(&str, &str)]) {
    for (commands, reason) in cases {
        let status = if reason.is_empty() {
            Status::Pass
        } else {
            Status::Fail
        };
        assert_verdict(
            &run(dialect, &format!("{start}{commands}\n")),
            status,
            reason,
        );
    }
}

#[test]
fn the_dialects_differ_in_sizes_and_tolerances() {
    check(
        Dialect::VkRunner,
        KERNEL,
        &[
            ("probe ssbo float 0 0 == 2 0.5", ""),
            ("probe ssbo float 0 4 ~= 0.509", ""),
            (
                "probe ssbo float 0 4 == 0.509",
                "line 10: probe of ssbo0_0 at byte 4",
            ),
            ("tolerance 0 10% 0 0\nprobe ssbo vec2 0 0 ~= 2 0.46", ""),
            (
                "tolerance 0 10% 0 0\nprobe ssbo vec2 0 0 ~= 2.01 0.5",
                "line 11: probe",
            ),
            (
                "tolerance 5\nprobe ssbo uint 0 4 ~= 0x3f000001",
                "line 11: probe",
            ),
        ],
    );
    check(
        Dialect::VkScript,
        KERNEL,
        &[
            ("probe ssbo float 0 0 == 8 0.5", ""),
            ("probe ssbo float 0 4 ~= 0.509", "line 10: probe"),
        ],
    );
    let close = "probe rgb (0, 0) (0.205, 0.4, 0)";
    check(Dialect::VkRunner, DRAW, &[(close, "")]);
    check(
        Dialect::VkScript,
        DRAW,
        &[(close, "line 10: probe of color0 at (0, 0)")],
    );
}

#[test]
fn a_probe_covers_the_pixels_that_it_names() {
    check(
        Dialect::VkRunner,
        DRAW,
        &[
            (
                "relative probe rect rgba (0, 0, 0.5, 1) (0.2, 0.4, 0, 1)",
                "",
            ),
            (
                "relative probe rect rgb (0, 0, 0.6, 1) (0.2, 0.4, 0)",
                "line 10: probe of color0 at (5, 0): expected (0.2, 0.4, 0), observed (0, 0, 0); 10 of 60",
            ),
            ("probe all rgb 0.2 0.4 0", "line 10: probe"),
            (
                "relative probe rect rgb (0, 0, 0.01, 1) (1, 1, 1)",
                "line 10: the probe covers no pixel",
            ),
            (
                "relative probe rgb (1, 0) (0, 0, 0)",
                "line 10: the probe of 1x1 pixels at (10, 0) leaves",
            ),
            (
                "tolerance 1\nprobe all rgb 0 0 0",
                "line 11: the check cannot fail",
            ),
        ],
    );
}

#[test]
fn a_mistake_has_its_line_and_what_was_expected() {
    check(
        Dialect::VkRunner,
        KERNEL,
        &[
            (
                "probe ssbo float 1 0 == 2",
                "line 10: no `ssbo` command above makes this buffer",
            ),
            (
                "probe ssbo float 0 8 == 2",
                "line 10: the check needs 12 bytes",
            ),
            (
                "probe ssbo vec2 0 0 == 2",
                "line 10: expected a multiple of 2 values, found 1",
            ),
            ("probe ssbo float 0 0 = 2", "line 10: expected a comparison"),
            ("draw rect -1 -1 2 2", "line 10: there is no vertex shader"),
            ("ubo 0 subdata float 0 1", "line 10: this binding has both"),
            (
                "depthCompareOp LESS",
                "line 10: expected one of Vulkan's `VK_COMPARE_OP_…`, found `LESS`",
            ),
            ("frobnicate", "line 10: expected a command"),
            ("[tests]", "line 10: expected a section"),
            (
                "[vertex data]\n0/R8G8_UNORM\n1",
                "line 12: expected an integer of 8 bits, found the end of the line",
            ),
        ],
    );
}

#[test]
fn a_requirement_that_is_not_met_comes_before_any_mistake() {
    for (line, feature) in [
        ("sparseBinding", "the feature sparseBinding"),
        ("VK_EXT_mesh_shader", "the extension VK_EXT_mesh_shader"),
        ("vulkan 1.4", "a version of Vulkan after 1.3"),
    ] {
        let record = run(
            Dialect::VkRunner,
            &format!("[require]\n{line}\n[mesh shader]\n"),
        );
        assert_verdict(&record, Status::Skip, &format!("not supported: {feature}"));
    }
}

#[test]
fn an_error_says_why_the_file_was_read_so() {
    for (dialect, why) in [
        (
            Dialect::NotPiglit,
            "(read as VkRunner's, since it requires no version of GL or GLSL)",
        ),
        (
            Dialect::NotAmberScript,
            "(read as VkScript, since it does not start with `#!amber`)",
        ),
    ] {
        let reason = run(dialect, "SHADER vertex v PASSTHROUGH\n")
            .reason
            .unwrap();
        assert!(
            reason.starts_with("line 1: expected a section") && reason.ends_with(why),
            "{reason}"
        );
    }
}
