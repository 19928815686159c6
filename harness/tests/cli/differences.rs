//! `snout test`: what it notices, and how it says so.

use std::fs;

use crate::project::{Project, Said};
use crate::shaders::{GRADIENT, LOOP, MAX, min_for_max};

#[test]
fn a_changed_trip_count_is_explained_with_its_diff_and_deltas() {
    let project = Project::blessed(&[("loops/double", LOOP)]);
    project.snout("test").exits(0).says("ok: 1 passed");
    project.edit("corpus/loops/double.shader_test", "i < 4", "i < 5");
    let files = project.files("");
    insta::assert_snapshot!(project.snout("test").exits(1).out);
    assert_eq!(project.files(""), files, "`test` writes nothing");
}

#[test]
fn a_changed_statistic_counts_as_fail_on_says() {
    let project = Project::blessed(&[("max", MAX)]);
    let stored = project.read("expectations/max.yaml");
    let line = stored
        .lines()
        .find(|line| line.contains("instructions: "))
        .unwrap();
    let now: u32 = line
        .trim()
        .strip_prefix("instructions: ")
        .unwrap()
        .parse()
        .unwrap();
    let store = |count: u32| {
        project.write(
            "expectations/max.yaml",
            stored.replace(line.trim(), &format!("instructions: {count}")),
        )
    };

    store(now + 1)
        .snout("test")
        .exits(1)
        .says(&format!(": instructions: {} -> {now}", now + 1))
        .says("helped: 1");
    project
        .snout("test --fail-on hurt,trips,outputs")
        .exits(0)
        .says("instructions helped:");
    store(now - 1)
        .snout("test --fail-on hurt")
        .exits(1)
        .says("instructions HURT:");
    project.snout("test --fail-on hurt=0.1%").exits(1);
    project.snout("test --fail-on hurt=100%").exits(0);
    project
        .snout("test --fail-on pain")
        .exits(2)
        .says("unknown kind `pain`");
}

#[test]
fn one_changed_pixel_is_named_and_pictured() {
    let project = Project::blessed(&[("ramp", GRADIENT)]);
    project.edit("corpus/ramp.shader_test", "spot 9 9", "spot 3 1");
    let said = project.snout("test --artifacts out/pictures").exits(1);
    said.says("color0@1: pixel (3, 1): #030100ff -> #0301ffff, the only one that changed");

    let pixels = |kind: &str| {
        let file =
            fs::read(project.path(&format!("out/pictures/ramp.default.color0@1.{kind}.png")))
                .unwrap();
        let mut pixels = [[0; 4]; 64];
        let mut reader = png::Decoder::new(std::io::Cursor::new(file))
            .read_info()
            .unwrap();
        reader.next_frame(pixels.as_flattened_mut()).unwrap();
        pixels
    };
    // A PNG starts at the top, so GL's row 1 of 8 is its row 6.
    let spot = 6 * 8 + 3;
    assert_eq!(
        [pixels("expected")[spot], pixels("actual")[spot]],
        [[3, 1, 0, 255], [3, 1, 255, 255]]
    );
    let red: Vec<usize> = (0..64)
        .filter(|&i| pixels("difference")[i] == [255, 0, 0, 255])
        .collect();
    assert_eq!(red, [spot]);
}

#[test]
fn slices_faces_and_samples_are_outputs_too() {
    let store = |ty: &str, texture: &str| {
        format!(
            "[compute shader]\nlayout(local_size_x = 1) in;
             layout(rgba8, binding = 0) writeonly uniform {ty} target;
             void main() {{ imageStore(target, ivec3(1), vec4(0.2)); }}\n[test]
             texture storage 0 {texture}\nimage texture 0 GL_RGBA8\ncompute 1 1 1\n"
        )
    };
    let draw = "[vertex shader passthrough]\n[fragment shader]
        out vec4 color;\nvoid main() { color = vec4(0.2); }\n[test]
        fb ms GL_RGBA8 4 4 4\ndraw rect -1 -1 2 2\n";
    for (text, output) in [
        (store("image3D", "3D GL_RGBA8 (1 2 2 2)"), "image0@2"),
        (store("imageCube", "Cube GL_RGBA8 (1 2 2)"), "image0@2"),
        (draw.to_owned(), "color0@1"),
    ] {
        let project = Project::blessed(&[("t", &format!("[require]\nGLSL >= 4.50\n{text}"))]);
        project.edit("corpus/t.shader_test", "0.2", "0.8");
        // 0.2 and 0.8 of 255.
        let said = project.snout("test --fail-on outputs").exits(1);
        said.says(output).says("#33333333").says("#cccccccc");
    }
}

#[test]
fn every_stored_fact_is_checked() {
    let project = Project::blessed(&[("loop", LOOP), ("max", MAX)]);
    for (file, from, to, message) in [
        (
            "loop",
            "trips: 4",
            "trips: 3",
            "cs: loop at line 9: 3 trips -> 4",
        ),
        (
            "loop",
            "unrolled: true",
            "unrolled: false",
            "not unrolled -> unrolled",
        ),
        (
            "loop",
            "00000010",
            "00000011",
            "word at byte 0: 00000011 -> 00000010",
        ),
        (
            "loop",
            "status: pass",
            "status: warn",
            "status: warn -> pass",
        ),
        (
            "loop",
            "source:",
            "# source:",
            "source: the shaders were edited",
        ),
        (
            "max",
            "#00ff00ff",
            "#00fe00ff",
            "pixel (0, 0): #00fe00ff -> #00ff00ff",
        ),
        ("max", "ff': 64", "ff': 63", "#00ff00ff: 63 pixels -> 64"),
        ("max", "size: 8x8", "size: 4x16", "size 4x16 -> 8x8"),
        (
            "max",
            "color0@1",
            "color1@1",
            "color1@1: the output is gone",
        ),
    ] {
        let file = format!("expectations/{file}.yaml");
        let blessed = project.read(&file);
        project
            .edit(&file, from, to)
            .snout("test")
            .exits(1)
            .says(message);
        project.write(&file, blessed);
    }
}

#[test]
fn a_lost_or_swapped_picture_fails_until_it_is_blessed() {
    let project = Project::blessed(&[("ramp", GRADIENT)]);
    let files = project.files("expectations");
    project.write("expectations/ramp.default.color0@1.png", "not a picture");
    project
        .snout("test")
        .exits(1)
        .says("is missing or shows another image");
    project.snout("bless").exits(0);
    assert_eq!(project.files("expectations"), files);
}

#[test]
fn comments_and_line_ends_change_nothing() {
    let project = Project::blessed(&[("loop", LOOP)]);
    let windows = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    project.test(
        "loop",
        windows(&LOOP.replace("void main", "// moved down\n\tvoid  main")),
    );
    project.write(
        "expectations/loop.yaml",
        windows(&project.read("expectations/loop.yaml")),
    );
    project.snout("test").exits(0).never_says("loop");
}

#[test]
fn a_failed_probe_counts_whatever_fail_on_says() {
    let project = Project::blessed(&[("max", MAX)]);
    let said = project
        .test("max", min_for_max())
        .snout("test --fail-on trips")
        .exits(1);
    said.says("FAIL max")
        .says("corpus/max.shader_test:14")
        .says("status: pass -> fail")
        .never_says("To accept");
}

#[test]
fn a_missing_orphaned_or_damaged_expectation_fails_alone() {
    let project = Project::blessed(&[("damaged", MAX), ("fine", MAX), ("gone", MAX)]);
    fs::rename(
        project.path("corpus/gone.shader_test"),
        project.path("corpus/new.shader_test"),
    )
    .unwrap();
    project.edit(
        "expectations/damaged.yaml",
        "    status",
        "<<<<<<< HEAD\n    status",
    );
    insta::assert_snapshot!(project.snout("test --fail-on none").exits(1).out);
    project.snout("test fine").exits(0);
    project.snout("test gone").exits(1).says("ORPHAN gone");
    project
        .snout("test --expectations absent")
        .exits(1)
        .says("3 changed");
    assert!(!project.path("absent").exists());
}

#[test]
#[cfg(unix)]
fn the_printed_command_blesses_that_test_and_no_other() {
    let name = "-it's $(a) test";
    let project = Project::new();
    for name in [name, &format!("{name} too")] {
        project.write(&format!("my shaders/{name}.shader_test"), MAX);
    }
    let flags = "--corpus 'my shaders' --expectations 'so;far' \
        --profile unoptimized --option exact-math=true";
    let said = project.snout(&format!("test {flags}")).exits(1);
    let command = said
        .out
        .lines()
        .find_map(|line| line.split_once("To accept this: "))
        .unwrap()
        .1;
    Said::by(project.command("sh", "").args(["-c", command])).exits(0);
    assert_eq!(project.names("so;far"), [format!("{name}.yaml")]);
    project
        .snout(&format!("test {flags}"))
        .exits(1)
        .says("1 passed, 1 changed");
}

#[test]
fn filters_select_by_name_or_path() {
    let project = Project::blessed(&[("a/one", MAX), ("a/one-more", MAX), ("b/a", MAX)]);
    for (filter, passed) in [
        ("one", 2),
        ("more b/", 2),
        ("--exact a/one", 1),
        ("corpus/a", 2),
        ("./corpus/a/one.shader_test", 1),
    ] {
        project
            .snout(&format!("test {filter}"))
            .exits(0)
            .says(&format!("ok: {passed} passed"));
    }
    project
        .snout("test nothing")
        .exits(2)
        .says("no test selected");
    project
        .snout("test --exact one")
        .exits(2)
        .says("no test selected");
    for call in ["test one typo", "bless --exact a/one typo"] {
        project.snout(call).exits(2).says("matches `typo`");
    }
    project
        .snout("test --corpus absent")
        .exits(2)
        .says("absent: ");
}

#[test]
fn a_fresh_run_and_profiles_are_sides_too() {
    let project = Project::blessed(&[("loop", LOOP)]);
    project
        .snout("compare expectations -c --fail-on stats,outputs,trips")
        .exits(0)
        .says("No changes.");
    project
        .snout("compare profile:unoptimized")
        .exits(0)
        .says("loops helped:   loop CS:")
        .says("not unrolled -> unrolled");
    project
        .snout("compare profile:default --option optimize=false --fail-on hurt")
        .exits(1)
        .says("loops HURT:");
    project
        .snout("compare profile:unoptimized profile:default --format html")
        .says("<del>-");
    project
        .snout("compare profile:fast")
        .exits(2)
        .says("unknown profile `fast`");
}
