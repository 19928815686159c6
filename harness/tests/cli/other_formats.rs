//! AmberScript, VkScript and dEQP's files as tests of a corpus.

use crate::follow::follow_first_section;
use crate::project::Project;

const GUIDE: &str = include_str!("../../../docs/guide/unit-tests.md");

const KERNEL: &str = "#version 450
layout(binding = 0) buffer Numbers { uint numbers[]; };
void main() { for (int i = 0; i < STEPS; i++) numbers[i] += 1; }
";

const SCRIPT: &str = "#!amber
BUFFER numbers DATA_TYPE uint32 SIZE 4 FILE TEXT data/numbers.txt
PIPELINE compute add
  ATTACH cs
  BIND BUFFER numbers AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN add 1 1 1
EXPECT numbers IDX 0 EQ 2 3
";

const PROGRAM: &str = "programs:
  add:
    api: vulkan
    stages: {cs: add.comp}
    script: add.amber
    variants: {TWO: {defines: {STEPS: 2}}, THREE: {defines: {STEPS: 3}}}
";

const LIBRARY: &str = "group all \"All\"
  case white
    both \"\"
      precision mediump float;
      ${DECLARATIONS}
      void main() { ${OUTPUT} }
    \"\"
  end
end
";

/// A script with a kernel of its own, in a file.
fn scripted() -> Project {
    let project = Project::new();
    let script = SCRIPT.replace(
        "BUFFER numbers DATA",
        "SHADER compute cs GLSL FILE add.comp\nBUFFER numbers DATA",
    );
    let kernel = KERNEL.replace(
        "layout",
        "#extension GL_GOOGLE_include_directive : require\n#include \"steps.glsl\"\nlayout",
    );
    project
        .write("corpus/add.amber", script)
        .write("corpus/add.comp", kernel)
        .write("corpus/steps.glsl", "#define STEPS 2\n")
        .write("corpus/data/numbers.txt", "1 2 3 4\n");
    project
}

fn png(pixels: &[u8], width: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / 3 / width);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
    bytes
}

#[test]
fn the_guide_catches_its_slip() {
    assert_eq!(follow_first_section(&Project::new(), GUIDE), 1);
}

#[test]
fn each_file_that_a_script_reads_is_guarded() {
    let project = scripted();
    project.snout("bless").exits(0).never_says("left out");
    assert!(
        project
            .read("expectations/add.amber.yaml")
            .contains("cs (add):")
    );
    project.write(
        "corpus/data/numbers.txt",
        "\u{feff}# The same.\r\n1 2\r\n\t3 4",
    );
    project.snout("test --validate").exits(0);
    project.write("corpus/data/numbers.txt", "1 2 3 5");
    project.snout("test --fail-on source").exits(1);
    project
        .write("corpus/data/numbers.txt", "1 2 3 4")
        .edit("corpus/steps.glsl", "2", "3");
    project
        .snout("test")
        .exits(1)
        .says("cs (add): loop at corpus/add.comp:5: 2 trips -> 3");
    project.edit("corpus/steps.glsl", "3", "three");
    project.snout("test").exits(1).says("corpus/add.comp:5");
}

#[test]
fn no_file_outside_the_corpus_is_read() {
    let project = scripted();
    project
        .write("secret.txt", "1 2 3 4")
        .write("steps.glsl", "#define STEPS 2\n");
    let secret = project.path("secret.txt");
    let mut paths = vec!["../secret.txt", "../absent.txt", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, project.path("corpus/link.txt")).unwrap();
        paths.push("link.txt");
    }
    for path in paths {
        project.edit("corpus/add.amber", "data/numbers.txt", path);
        for command in ["run corpus", "run corpus/add.amber"] {
            project.snout(command).exits(1).says("outside the corpus");
        }
        project.edit("corpus/add.amber", path, "data/numbers.txt");
    }
    project.edit("corpus/add.comp", "steps.glsl", "../steps.glsl");
    project
        .snout("run corpus")
        .exits(1)
        .says("outside the corpus");
    project
        .write("outside.test", LIBRARY)
        .write("corpus/a.test", "import \"../outside.test\"");
    project
        .snout("run corpus/a.test")
        .exits(1)
        .says("outside the corpus");
}

#[test]
fn a_picture_is_a_texture_and_a_reference() {
    let script = "#!amber
SHADER vertex corners PASSTHROUGH
SHADER fragment swap GLSL
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 color;
void main() { color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).grba; }
END
BUFFER picture FORMAT R8G8B8A8_UNORM FILE PNG in.png
BUFFER wanted FORMAT B8G8R8A8_UNORM FILE PNG out.png
SAMPLER nearest
PIPELINE graphics draw
  ATTACH corners
  ATTACH swap
  FRAMEBUFFER_SIZE 1 2
  BIND BUFFER picture AS combined_image_sampler SAMPLER nearest DESCRIPTOR_SET 0 BINDING 0
END
RUN draw DRAW_RECT POS 0 0 SIZE 1 2
EXPECT framebuffer IDX 0 0 SIZE 1 1 EQ_RGBA 20 10 30 255
EXPECT framebuffer EQ_BUFFER wanted
";
    let project = Project::new();
    project
        .write("corpus/swap.amber", script)
        .write("corpus/in.png", png(&[10, 20, 30, 40, 50, 60], 1))
        .write("corpus/out.png", png(&[20, 10, 30, 50, 40, 60], 1));
    project.snout("bless").exits(0);
    project.snout("test").exits(0);
    project.write("corpus/out.png", png(&[20, 10, 30, 50, 40, 61], 1));
    project
        .snout("test")
        .exits(1)
        .says("at (0, 1), value 0: expected 61 as in wanted, observed 60");
    project.write("corpus/out.png", "GIF89a");
    project.snout("test").exits(1).says("not a PNG file");
}

#[test]
fn the_script_of_a_program_is_no_test_of_its_own() {
    let project = Project::new();
    project
        .write("corpus/snout.yaml", PROGRAM)
        .write("corpus/add.amber", SCRIPT)
        .write("corpus/add.comp", KERNEL)
        .write("corpus/data/numbers.txt", "1 2 3 4\n");
    project.snout("bless").exits(0);
    assert_eq!(
        project.names("expectations"),
        ["add[THREE].yaml", "add[TWO].yaml"]
    );
    assert!(
        project
            .read("expectations/add[THREE].yaml")
            .contains("trips: 3")
    );
    project.snout("test --exact add.amber").exits(2);
    project
        .snout("run corpus/add.amber")
        .exits(0)
        .says("2 passed");

    project.edit("corpus/add.amber", "  ATTACH cs\n", "");
    project.snout("run corpus").exits(0).says("2 passed");
    project.edit(
        "corpus/add.amber",
        "BUFFER",
        "SHADER compute own GLSL FILE add.comp\nBUFFER",
    );
    project.edit("corpus/add.amber", "  BIND", "  ATTACH own\n  BIND");
    project.snout("run corpus").exits(0).says("2 passed");
    project
        .write("corpus/other.comp", KERNEL)
        .edit("corpus/add.amber", "add.comp", "other.comp");
    project
        .snout("run corpus")
        .exits(1)
        .says("no pipeline has the program's compute shader");
}

#[test]
fn each_pipeline_is_dumped_compared_and_filtered() {
    let project = scripted();
    project.edit(
        "corpus/add.amber",
        "RUN",
        "DERIVE_PIPELINE Again FROM add\nEND\nRUN",
    );
    project
        .snout("run corpus --results before --dump-ir out --dump-spirv out")
        .exits(0);
    let names = ["Again.cs.ir", "Again.cs.spv", "add.cs.ir", "add.cs.spv"];
    assert_eq!(
        project.names("out"),
        names.map(|it| format!("add.amber.default.{it}"))
    );
    project
        .snout("run corpus --results after --option optimize=false")
        .exits(0);
    project
        .snout("compare before after --stage cs")
        .says("CS (Again)")
        .says("CS (add)");
    project
        .snout("compile corpus/add.amber")
        .exits(0)
        .says("compute shader of Again");
    project.snout("run corpus --spirv-filter cat").exits(0);
    project.snout("run corpus --spirv-filter false").exits(1);
}

#[test]
fn a_library_has_a_test_for_each_case() {
    let project = Project::new();
    project
        .write(
            "corpus/main.test",
            "group more \"More\"\n  import \"parts/white.inc\"\nend\n",
        )
        .write("corpus/parts/white.inc", LIBRARY)
        .write("corpus/other.test", "# RUN: another-tool %s\n");
    project.snout("bless").exits(0).never_says("other.test");
    let names = ["fragment", "vertex"].map(|it| format!("main.test/more.all.white_{it}.yaml"));
    assert_eq!(project.names("expectations"), names);
    project
        .snout("test --exact main.test/more.all.white_vertex")
        .exits(0)
        .says("1 passed");
    project
        .snout("test corpus/main.test")
        .exits(0)
        .says("2 passed");
    project
        .snout("run corpus/main.test/more.all.white_vertex")
        .exits(0)
        .says("1 passed");

    project.edit("corpus/parts/white.inc", "  end\nend", "  end");
    project.snout("test").exits(1).says("white.inc:8");
    project.snout("bless").exits(1);
    assert!(
        names
            .iter()
            .all(|name| project.names("expectations").contains(name))
    );
    project.write("corpus/parts/white.inc", "import \"../main.test\"");
    project
        .snout("run corpus")
        .exits(1)
        .says("it imports itself");
}
