use crate::formats::vulkan::Dialect;
use crate::formats::vulkan::tests::assert_verdict;
use crate::record::{Record, Status};

/// Its commands go on line 13.
const KERNEL: &str = "#!amber
SHADER compute double GLSL
#version 450
layout(binding = 0) buffer Numbers { float numbers[]; };
void main() { for (int i = 0; i < 3; i++) numbers[i] *= 2.0; }
END
BUFFER numbers DATA_TYPE float DATA 1 2 3 END
PIPELINE compute twice
  ATTACH double
  BIND BUFFER numbers AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN twice 1 1 1
";

/// Likewise on line 13. The framebuffer is 8 by 4, and (51, 102, 0, 255).
const DRAW: &str = "#!amber
SHADER vertex corners PASSTHROUGH
SHADER fragment flat GLSL
#version 450
layout(location = 0) out vec4 color; void main() { color = vec4(0.2, 0.4, 0, 1); }
END
PIPELINE graphics draw
  ATTACH corners
  ATTACH flat
  FRAMEBUFFER_SIZE 8 4
END
RUN draw DRAW_RECT POS 0 0 SIZE 8 4
";

fn run(text: &str) -> Record {
    crate::formats::vulkan::tests::run(Dialect::AmberScript, text)
}

/// Each line of commands must pass if its reason is empty, and otherwise fail with it.
#[track_caller]
fn check(start: &str, cases: &[(&str, &str)]) {
    for (commands, reason) in cases {
        let status = if reason.is_empty() {
            Status::Pass
        } else {
            Status::Fail
        };
        assert_verdict(&run(&format!("{start}{commands}\n")), status, reason);
    }
}

#[test]
fn values_are_compared_as_the_check_says() {
    check(
        KERNEL,
        &[
            ("EXPECT numbers IDX 0 EQ 2 4 6", ""),
            (
                "EXPECT numbers IDX 4 EQ 4 6.000001",
                "line 13: probe of numbers at byte 8: expected 6.000001, observed 6.0; 1 of 2",
            ),
            ("EXPECT numbers IDX 0 NE 3 3 3", ""),
            (
                "EXPECT numbers IDX 0 NE 3 4",
                "line 13: probe of numbers at byte 4: expected != 4.0",
            ),
            (
                "EXPECT numbers IDX 0 LT 3 5\nEXPECT numbers IDX 0 GE 2 4",
                "",
            ),
            ("EXPECT numbers IDX 0 GT 2", "line 13: probe"),
            ("EXPECT numbers IDX 0 TOLERANCE 0.5 EQ 2.5 3.5", ""),
            (
                "EXPECT numbers IDX 0 TOLERANCE 0.5 EQ 2.6",
                "line 13: probe of numbers at byte 0: expected 2.6 ± 0.5",
            ),
            ("EXPECT numbers IDX 8 TOLERANCE 25% EQ 8", ""),
            (
                "EXPECT numbers IDX 8 TOLERANCE 25% EQ 4.7",
                "line 13: probe",
            ),
            ("EXPECT numbers IDX 0 TOLERANCE 1% EQ inf", "line 13: probe"),
            ("EXPECT numbers IDX 0 TOLERANCE 9 EQ nan", "line 13: probe"),
        ],
    );
}

#[test]
fn a_half_is_rounded_towards_zero() {
    // Halves are 2 apart from 2048 on.
    let halves = "#!amber\nBUFFER b DATA_TYPE float16 DATA 2051.5 -2051.5 END\n";
    check(
        halves,
        &[
            ("EXPECT b IDX 0 EQ 2050 -2050", ""),
            ("EXPECT b IDX 0 EQ 2051.5", ""),
        ],
    );
}

#[test]
fn pixels_are_compared_in_bytes() {
    check(
        DRAW,
        &[
            (
                "EXPECT framebuffer IDX 0 0 SIZE 8 4 EQ_RGBA 51 102 0 255",
                "",
            ),
            (
                "EXPECT framebuffer IDX 0 0 SIZE 8 4 EQ_RGBA 51 102 0 255 TOLERANCE 0",
                "",
            ),
            (
                "EXPECT framebuffer IDX 2 1 SIZE 2 2 EQ_RGB 52 102 0",
                "line 13: probe of framebuffer at (2, 1): expected (52, 102, 0), observed (51, 102, 0); 4 of 4",
            ),
            (
                "EXPECT framebuffer IDX 0 0 SIZE 1 1 EQ_RGB 52 101 1 TOLERANCE 1",
                "",
            ),
            (
                "EXPECT framebuffer IDX 0 0 SIZE 1 1 EQ_RGB 53 102 0 TOLERANCE 1",
                "line 13: probe",
            ),
            (
                "EXPECT framebuffer IDX 0 0 SIZE 1 1 EQ_RGB 53 102 0 TOLERANCE 0.01",
                "",
            ),
            (
                "EXPECT framebuffer IDX 0 0 SIZE 1 1 EQ_RGB 53 104 0 TOLERANCE 2 0",
                "line 13: probe",
            ),
            ("EXPECT framebuffer IDX 4 EQ 0 102 51 255", ""),
        ],
    );
}

#[test]
fn buffers_are_held_against_each_other() {
    // The errors are 0, 0 and 3, so the root of their mean square is √3.
    let near = format!("{KERNEL}BUFFER near DATA_TYPE float DATA 2 4 9 END\n");
    check(
        &near,
        &[
            ("EXPECT numbers RMSE_BUFFER near TOLERANCE 1.74", ""),
            (
                "EXPECT numbers RMSE_BUFFER near TOLERANCE 1.73",
                "line 14: probe of numbers: its root mean square error from near is 1.73205",
            ),
            (
                "EXPECT numbers EQ_BUFFER near",
                "line 14: probe of numbers at byte 8: expected 9.0 as in near, observed 6.0",
            ),
            ("COPY numbers TO near\nEXPECT numbers EQ_BUFFER near", ""),
        ],
    );
    // Half of the values move by 64 of 256 bins, which is an eighth.
    let bytes =
        "#!amber\nBUFFER a DATA_TYPE uint8 DATA 0 9 END\nBUFFER b DATA_TYPE uint8 DATA 9 64 END\n";
    check(
        bytes,
        &[
            ("EXPECT a EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 0.125", ""),
            (
                "EXPECT a EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 0.124",
                "line 4: probe",
            ),
        ],
    );
}

#[test]
fn a_check_that_covers_nothing_is_an_error() {
    check(
        KERNEL,
        &[
            (
                "EXPECT numbers IDX 0 EQ",
                "line 13: expected a number, found the end of the line",
            ),
            (
                "EXPECT numbers IDX 8 EQ 6 0",
                "line 13: the check needs 16 bytes of `numbers`, which has 12",
            ),
            (
                "EXPECT numbers EQ_BUFFER numbers",
                "line 13: the check cannot fail",
            ),
            (
                "EXPECT numbers IDX 0 TOLERANCE inf EQ 1",
                "line 13: expected a tolerance",
            ),
            (
                "BUFFER b DATA_TYPE uint8 DATA 1 END\nEXPECT b IDX 0 GE 0",
                "line 14: the check cannot fail",
            ),
            (
                "BUFFER b DATA_TYPE uint8 DATA 1 END\nEXPECT b IDX 0 LT -1",
                "line 14: expected a value that the type can hold",
            ),
            (
                "BUFFER b DATA_TYPE float DATA 2 4 END\nEXPECT b EQ_BUFFER numbers",
                "line 14: `b` and `numbers` differ in size",
            ),
            (
                "BUFFER a FORMAT R8_UNORM\nBUFFER b FORMAT R8_UNORM\nEXPECT a EQ_BUFFER b",
                "line 15: `a` and `b` have no size",
            ),
            (
                "REPEAT 0\nEXPECT numbers IDX 0 EQ 1\nEND",
                "line 13: expected a count of 1 or more",
            ),
        ],
    );
    check(
        DRAW,
        &[
            (
                "EXPECT framebuffer IDX 0 0 SIZE 0 4 EQ_RGB 1 1 1",
                "line 13: the probe covers no pixel",
            ),
            (
                "EXPECT framebuffer IDX 0 1 SIZE 8 4 EQ_RGB 51 102 0",
                "line 13: the probe of 8x4 pixels at (0, 1) leaves",
            ),
            (
                "EXPECT framebuffer IDX 0 0 SIZE 1 1 EQ_RGB 0 0 0 TOLERANCE 255",
                "line 13: the check cannot fail",
            ),
        ],
    );
    check(
        "#!amber\n",
        &[(
            "# Nothing.",
            "line 1: the script has no shader, and checks nothing",
        )],
    );
}

#[test]
fn a_mistake_has_its_line_and_what_was_expected() {
    for (from, to, reason) in [
        (
            "RUN twice",
            "RUM twice",
            "line 12: expected a command such as `SHADER`",
        ),
        (
            "RUN twice",
            "RUN once",
            "line 12: expected the name of a pipeline above, found `once`",
        ),
        (
            "1 1 1",
            "1 1",
            "line 12: expected a number of workgroups, found the end of the line",
        ),
        (
            "1 1 1",
            "1 1 1 1",
            "line 12: expected the end of the line, found `1`",
        ),
        (
            "DATA 1 2 3 END",
            "DATA 1 2\n3,",
            "line 8: expected a number, found `,`",
        ),
        (
            "float DATA",
            "vec2<float> DATA",
            "line 7: expected whole elements of 2 values each, found 3",
        ),
        (
            "float DATA 1",
            "uint8 DATA 256",
            "line 7: expected an integer of 8 bits, found `256`",
        ),
        (
            "DATA 1 2 3 END",
            "SIZE 4000000000 FILL 0",
            "line 7: over the limit on bytes in a buffer",
        ),
        (
            "BINDING 0\nEND\nRUN twice 1 1 1",
            "BINDING 0",
            "line 8: expected an `END` for this `PIPELINE`",
        ),
        (
            "AS storage",
            "AS uniform",
            "line 12: the shader has a storage block at 0:0, where the script binds a uniform buffer",
        ),
        (
            "BINDING 0",
            "BINDING 1",
            "line 12: the script gives nothing to the shader's storage block `Numbers` at 0:0",
        ),
        (
            "  ATTACH double\n",
            "",
            "line 8: the pipeline needs a compute shader",
        ),
        ("*= 2.0", "*= two", "compile error: line 5:"),
        (
            "RUN twice 1 1 1",
            "REPEAT 2000000\nRUN twice 1 1 1\nEND",
            "line 12: over the limit on commands",
        ),
        (
            "RUN twice 1 1 1",
            "SHADER compute spare GLSL\n#version 450\nvoid main() { a; }\nEND",
            "compile error: line 14:",
        ),
        (
            "RUN twice 1 1 1",
            "BUFFER b DATA_TYPE float SIZE 1 FILE TEXT a.txt",
            "line 12: cannot read a.txt",
        ),
    ] {
        assert_verdict(&run(&KERNEL.replace(from, to)), Status::Fail, reason);
    }
}

#[test]
fn what_is_missing_is_a_skip_that_names_it() {
    for (line, feature) in [
        ("DEVICE_FEATURE sparseBinding", "the feature sparseBinding"),
        (
            "DEVICE_EXTENSION VK_KHR_ray_query",
            "the extension VK_KHR_ray_query",
        ),
        ("SHADER miss sky GLSL\nEND", "ray tracing"),
        ("SHADER compute add OPENCL-C\nEND", "OpenCL C"),
        (
            "SHADER compute add HLSL\nEND\nPIPELINE compute p\nATTACH add\nEND",
            "HLSL without --compiler",
        ),
    ] {
        let record = run(&format!("{KERNEL}{line}\n"));
        assert_verdict(&record, Status::Skip, &format!("not supported: {feature}"));
        assert!(record.source.is_some() && record.script.is_some());
    }
}

#[test]
fn each_pipeline_has_its_own_figures() {
    let record = run(&format!(
        "{KERNEL}DERIVE_PIPELINE again/more FROM twice\nEND\nREPEAT 2\nRUN again/more 1 1 1\nEND\n"
    ));
    let [first, second] = &record.shaders[..] else {
        panic!("{:?}", record.reason);
    };
    assert_eq!(
        [first.label(), second.label()],
        ["cs (twice)", "cs (again%2Fmore)"]
    );
    assert_eq!([first.loops[0].trips, second.loops[0].trips], [Some(3); 2]);
    assert_eq!(second.loops[0].line, 5);
    let executed = first.stats.get("executed").unwrap();
    assert_eq!(second.stats.get("executed"), Some(&(2 * executed)));
    assert!(record.outputs.unwrap().get("numbers@1").is_some());
}

#[test]
fn comments_and_spacing_move_neither_hash() {
    let hashes = |from: &str, to: &str| {
        assert!(KERNEL.contains(from));
        let [before, after] = [run(KERNEL), run(&KERNEL.replace(from, to))];
        [before.source != after.source, before.script != after.script]
    };
    assert_eq!(
        hashes("RUN twice", "# Why.\n\n\tRUN \\\n twice"),
        [false, false]
    );
    assert_eq!(hashes("void main", "// Why.\nvoid  main"), [false, false]);
    assert_eq!(hashes("450", "460"), [true, false]);
    assert_eq!(hashes("1 2 3", "1 23"), [false, true]);
    assert_eq!(hashes("RUN twice", "RUM twice"), [false, true]);
}

#[test]
fn spirv_may_be_given_as_bytes_or_words() {
    let assembly = "OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %type = OpTypeFunction %void
        %main = OpFunction %void None %type %start = OpLabel OpReturn OpFunctionEnd";
    let words = snout_spirv::assemble(assembly, snout_spirv::Version::new(1, 0)).unwrap();
    let as_words: String = words.iter().map(|it| format!("{it:x} ")).collect();
    let as_bytes: String = words
        .iter()
        .flat_map(|it| it.to_le_bytes())
        .map(|it| format!("{it:#04x} "))
        .collect();
    let script = |format: &str, text: &str| {
        run(&format!(
            "#!amber\nSHADER compute c {format}\n{text}\nEND\nPIPELINE compute p\nATTACH c\nEND\nRUN p 1 1 1\n"
        ))
    };
    for hex in [&as_words, &as_bytes] {
        assert_verdict(&script("SPIRV-HEX", hex), Status::Pass, "");
        assert_verdict(
            &script("SPIRV-HEX", &format!("{hex}\nzz")),
            Status::Fail,
            "line 4: expected a hexadecimal",
        );
    }
    assert_verdict(
        &script("SPIRV-ASM", &assembly.replace("OpLabel", "OpLapel")),
        Status::Fail,
        "line 6: `OpLapel`",
    );
}

#[test]
fn a_shader_that_nothing_looks_at_passes_no_script() {
    let unattached = |stage: &str, format: &str, text: &str| {
        let used = "SHADER compute used GLSL\n#version 450\nvoid main() {}\nEND\n\
            PIPELINE compute p\nATTACH used\nEND\nRUN p 1 1 1";
        run(&format!(
            "#!amber\nSHADER {stage} c {format}\n{text}\nEND\n{used}\n"
        ))
    };
    for format in ["SPIRV-ASM", "SPIRV-HEX"] {
        let record = unattached("compute", format, "rubbish");
        assert_verdict(&record, Status::Fail, "line 3: ");
    }
    assert_verdict(&unattached("compute", "HLSL", "rubbish"), Status::Skip, "");
    let module = "OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %f \"other\" OpExecutionMode %f LocalSize 1 1 1
        %void = OpTypeVoid %type = OpTypeFunction %void
        %f = OpFunction %void None %type %start = OpLabel OpReturn OpFunctionEnd";
    let broken = module.replace("OpReturn", "OpBranch %void");
    for (stage, text, status) in [
        ("compute", module, Status::Pass),
        ("multi", module, Status::Pass),
        ("vertex", module, Status::Fail),
        ("compute", &broken, Status::Fail),
        ("multi", &broken, Status::Fail),
    ] {
        assert_verdict(&unattached(stage, "SPIRV-ASM", text), status, "");
    }
    let file =
        "#!amber\nVIRTUAL_FILE f\n#version 450\nvoid main() { gl_Position = vec4(0); }\nEND\n";
    let shaders = |second: &str| {
        let first = "SHADER vertex a GLSL VIRTUAL_FILE f";
        run(&format!(
            "{file}{first}\nSHADER {second} b GLSL VIRTUAL_FILE f\n"
        ))
    };
    assert_verdict(&shaders("vertex"), Status::Pass, "");
    assert_verdict(&shaders("fragment"), Status::Fail, "");
}

#[test]
fn a_structure_with_a_gap_is_no_vertex() {
    let record = run(
        "#!amber\nSTRUCT s\ndouble d OFFSET 64\nEND\nBUFFER b DATA_TYPE s DATA 1 END\n\
        PIPELINE graphics p\nVERTEX_DATA b LOCATION 0\nEND\n",
    );
    assert_verdict(
        &record,
        Status::Fail,
        "line 7: the buffer's elements are no vectors",
    );
}
