//! `inputs` in `snout.yaml`.

use super::Guarded;

const TEXT: &str = "layout(binding = 0) uniform Frame { vec2 size; float time; } frame;
layout(binding = 1) buffer Weights { float weights[]; };
layout(binding = 2) uniform sampler2D map;
layout(location = 0) in float x;
layout(location = 0) out float sum;
layout(location = 1) out float same;
layout(location = 2) out float fetched;
void main() {
    sum = frame.size.x * frame.time + frame.size.y + weights[1] * float(weights.length());
    same = x;
    fetched = texelFetch(map, ivec2(1, 0), 0).g;
}";

#[test]
fn a_value_a_range_or_a_file_stands_in_for_made_up_data() {
    let pins = ", inputs: {frame.size: [640, 480], time: 0.5, x: 100..101, \
        weights: {file: w.bin}, map: {file: map.png}}";
    let guarded = Guarded::with(&[("fs", TEXT)], pins);
    let weights = [9.0f32, 2.0, 7.0].map(f32::to_le_bytes);
    guarded.0.write("corpus/w.bin", weights.as_flattened());
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    let pixels = [0, 0, 0, 0, 51, 0];
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    guarded.0.write("corpus/map.png", picture);

    let guarded = guarded.bless();
    assert!(
        guarded
            .values("fs:sum")
            .iter()
            .all(|&it| it == 640.0 * 0.5 + 480.0 + 2.0 * 3.0)
    );
    assert!(
        guarded
            .values("fs:same")
            .iter()
            .all(|it| (100.0..=101.0).contains(it))
    );
    assert!(guarded.values("fs:fetched").iter().all(|&it| it == 0.2));

    guarded.0.write("corpus/w.bin", [0; 12]);
    guarded
        .0
        .snout("test")
        .exits(1)
        .says("settings: ")
        .says("fs:sum: case 1");
}

#[test]
fn a_folders_pin_serves_the_programs_that_have_the_variable() {
    let guarded = Guarded::with(&[("fs", TEXT)], "");
    guarded.0.edit(
        "corpus/snout.yaml",
        "programs",
        "inputs: {x: 3, other: 1}\nprograms",
    );
    assert!(
        guarded
            .bless()
            .values("fs:same")
            .iter()
            .all(|&it| it == 3.0)
    );
}

#[test]
fn a_mistake_in_a_pin_is_an_error() {
    for (pins, message) in [
        (
            "{tmie: 1}",
            "`inputs` names `tmie`, which the program does not have",
        ),
        ("{time: 4..1}", "snout.yaml:3: "),
        ("{time: []}", "snout.yaml:3: "),
        ("{weights: {file: ../outside}}", "outside the corpus"),
        ("{weights: {file: gone.bin}}", "gone.bin"),
        ("{map: {file: fs.glsl}}", "must be a colour PNG"),
    ] {
        let guarded = Guarded::with(&[("fs", TEXT)], &format!(", inputs: {pins}"));
        assert!(
            !guarded.0.snout("bless").says(message).succeeded(),
            "{pins}"
        );
    }
}

#[test]
fn a_file_with_no_whole_scalar_is_refused() {
    let text = "layout(location = 0) in float x; layout(location = 0) out float y;
        void main() { y = x; }";
    let project = Guarded::with(&[("fs", text)], ", inputs: {x: {file: x.bin}}").0;
    let said = project.write("corpus/x.bin", [0; 3]).snout("run corpus");
    said.exits(1)
        .says("the file for `x` is shorter than one scalar");
}
