//! What reports show of an edit, and of an image that would be hard to see.

use std::io::Cursor;

use super::program;
use crate::project::Project;

#[test]
fn compare_shows_the_diff_of_each_edited_file_that_both_sides_have() {
    let code = "#version 450\n#extension GL_GOOGLE_include_directive : require
        #include \"number.glsl\"
        layout(binding = 0) buffer Results { uint result; };
        void main() { result = NUMBER; }";
    let project = program("kernel.comp", code);
    project.write("corpus/number.glsl", "#define NUMBER 1u << 1\n");
    project.snout("bless --results results").exits(0);
    project.commit("Start");
    project.copy(&project.path("corpus"), "old/corpus");
    project.copy(&project.path("expectations"), "old/expectations");
    project.edit("corpus/number.glsl", "<< 1", "<< 2");

    let diff = "number.glsl was edited, for kernel:\n    @@ -1 +1 @@\n    \
                -#define NUMBER 1u << 1\n    +#define NUMBER 1u << 2\n";
    for side in ["HEAD", "old/expectations"] {
        let said = project.snout(&format!("compare {side}")).exits(0);
        said.says(diff).never_says("kernel.comp");
    }
    project
        .snout("compare results")
        .says("source")
        .never_says("#define");
    project
        .snout("compare HEAD --summary-only")
        .exits(0)
        .never_says("#define");

    project.snout("bless").exits(0);
    project.commit("Edit");
    project.edit("corpus/number.glsl", "<< 2", "<< 3");
    let as_format = |format| project.snout(&format!("compare HEAD~1 HEAD --format {format}"));
    as_format("html").says("<ins>+#define NUMBER 1u &lt;&lt; 2");
    as_format("markdown").says("    +#define NUMBER 1u << 2");
    assert_eq!(
        as_format("json").json()["source_diffs"][0]["tests"][0],
        "kernel"
    );
}

/// The red and the alpha of each pixel of a picture.
fn reds_and_alphas(project: &Project, file: &str) -> Vec<[u8; 2]> {
    let bytes = std::fs::read(project.path(file)).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels.chunks(4).map(|it| [it[0], it[3]]).collect()
}

#[test]
fn an_image_with_no_alpha_or_with_values_above_one_can_be_seen() {
    let test = "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 5) in;
        layout(rgba32f, binding = 0) uniform image2D image;
        void main() {
            int x = int(gl_LocalInvocationIndex);
            imageStore(image, ivec2(x, 0), vec4((1 << x) - 1, 0, 0, 0));
        }\n[test]\ntexture rgbw 0 (5, 1) GL_RGBA32F\nimage texture 0 GL_RGBA32F\ncompute 1 1 1\n";
    let project = Project::blessed(&[("t", test)]);
    let picture = project.names("expectations").remove(0);
    // 0, 1, 3, 7 and 15 are below 16, and x shows as 255 log(1 + x) / log(17).
    let expected = [0, 62, 125, 187, 250].map(|red| [red, 255]);
    assert_eq!(
        reds_and_alphas(&project, &format!("expectations/{picture}")),
        expected
    );
    project.snout("test").exits(0);

    project.edit("corpus/t.shader_test", "- 1,", "- 2,");
    project
        .snout("test --artifacts pictures")
        .exits(1)
        .says("#3e000000 -> #00000000");
    let shown = format!("pictures/{}", picture.replace(".png", ".expected.png"));
    assert_eq!(reds_and_alphas(&project, &shown), expected);
    project.edit("corpus/t.shader_test", "- 2,", "+ 2,");
    project
        .snout("test")
        .exits(1)
        .says("values up to 16 -> up to 32");
}
