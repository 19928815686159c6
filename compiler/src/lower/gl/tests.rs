use std::borrow::Cow;

use super::lower;
use crate::Stage::{self, Fragment, Vertex};
use crate::Variant;
use crate::front::glsl::testing::link;
use crate::ir::Module;

const COLORS: [(Stage, &str); 2] = [
    (
        Vertex,
        "void main() { gl_Position = gl_FrontColor = gl_BackColor = gl_ClipVertex = gl_Vertex; }",
    ),
    (Fragment, "void main() { gl_FragColor = vec4(gl_Color.g); }"),
];

fn lowered(units: &[(Stage, &str)], index: usize, variant: Variant) -> Module {
    let shader = &link(120, units).shaders[index];
    let module = lower(&shader.module, &shader.hooks, &variant).into_owned();
    module.validate().unwrap();
    module
}

#[test]
fn a_module_that_no_state_affects_is_not_copied() {
    let shader = &link(120, &COLORS).shaders[1];
    let variant = Variant {
        clamp_vertex_color: true,
        clip_planes: 1,
        draw_buffers: 1,
        ..Variant::default()
    };
    assert!(matches!(
        lower(&shader.module, &shader.hooks, &variant),
        Cow::Borrowed(_)
    ));
}

#[test]
fn flat_two_sided_colors_to_two_buffers() {
    let variant = Variant {
        flat_shading: true,
        two_sided: true,
        draw_buffers: 2,
        ..Variant::default()
    };
    insta::assert_snapshot!(lowered(&COLORS, 1, variant));
}

#[test]
fn both_vertex_colors_are_clamped() {
    let variant = Variant {
        clamp_vertex_color: true,
        ..Variant::default()
    };
    assert_eq!(
        lowered(&COLORS, 0, variant)
            .to_string()
            .matches("fsat")
            .count(),
        8
    );
}

#[test]
fn each_enabled_plane_costs_one_dot_product() {
    let variant = Variant {
        clip_planes: 0b101,
        ..Variant::default()
    };
    assert_eq!(
        lowered(&COLORS, 0, variant)
            .to_string()
            .matches("fmul")
            .count(),
        8
    );
}

#[test]
fn the_position_is_clipped_if_there_is_no_clip_vertex() {
    let shader = &link(130, &[(Vertex, "void main() { gl_Position = gl_Vertex; }")]).shaders[0];
    let variant = Variant {
        clip_planes: 0b10,
        ..Variant::default()
    };
    let module = lower(&shader.module, &shader.hooks, &variant);
    module.validate().unwrap();
    assert_eq!(module.to_string().matches("fmul").count(), 4);
}

#[test]
fn rectangle_coordinates_are_divided_by_the_size() {
    let fragment =
        "uniform sampler2DRect s; void main() { gl_FragColor = texture2DRect(s, vec2(3, 4)); }";
    insta::assert_snapshot!(lowered(&[(Fragment, fragment)], 1, Variant::default()));
}
