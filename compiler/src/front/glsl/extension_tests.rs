//! What the extensions for small types, subgroups, addresses and bindless resources refuse.

use super::vulkan_tests::{accepts, build, refuses};
use crate::Stage::{self, Compute, Fragment};

const ARITHMETIC: &str = "EXT_shader_explicit_arithmetic_types";
const WORDS: &str = "layout(binding = 0) buffer Words { float f; int i; uint u; uvec2 w; };";
const SMALL: &str = "layout(binding = 1) buffer Small { float16_t h; f16vec4 v; int16_t s; };";

/// Shaders that share their extensions and some declarations. A case is the body of `main`, or
/// more declarations, a `#`, and that body.
struct Family<'a>(Stage, &'a [&'a str], &'a str);

impl Family<'_> {
    fn text(&self, case: &str) -> String {
        let Family(_, extensions, shared) = self;
        let (declarations, body) = case.split_once('#').unwrap_or(("", case));
        let mut text = "#version 450\n".to_owned();
        for name in *extensions {
            text += &format!("#extension GL_{name} : require\n");
        }
        format!("{text}{WORDS} {shared} {declarations} void main() {{ {body} }}")
    }

    #[track_caller]
    fn accepts(&self, cases: &[&str]) {
        for case in cases {
            accepts(self.0, &[], &[&self.text(case)]);
        }
    }

    #[track_caller]
    fn refuses(&self, cases: &[(&str, &str)]) {
        for (case, message) in cases {
            refuses(self.0, &[], &[(&self.text(case), message)]);
        }
    }
}

#[test]
fn storage_alone_allows_loads_stores_and_conversions() {
    let family = Family(Compute, &["EXT_shader_16bit_storage"], SMALL);
    family.accepts(&["h = float16_t(float(h) * 2.0); v = f16vec4(vec4(v)); i = int(s); h = v.y;"]);
    family.refuses(&[
        ("f = h;", "must be `float`, not `float16_t`"),
        ("h = h + h;", "an operator with 16-bit floats"),
        ("s++;", "an operator with 16-bit integers"),
        ("float16_t x;", "a variable with 16-bit floats"),
        ("void g(float16_t x) {} #", "a parameter with 16-bit floats"),
        ("f = vec2(v.xy).x;", "a swizzle"),
        ("i = int(h);", "a conversion to another kind of number"),
        ("h = abs(h);", "no function matches"),
        ("h = 1.0hf;", "the suffix `hf`"),
        ("u = uint(unpack8(u).x);", "`unpack8` is not declared"),
    ]);
}

#[test]
fn small_types_convert_only_upwards() {
    let family = Family(Compute, &[ARITHMETIC], SMALL);
    family.accepts(&[
        "f = h * 2.0; i = s + 1; h = h * s; s += int8_t(1);",
        "void g(int x) {} void g(int64_t x) {} # g(s);",
    ]);
    family.refuses(&[
        ("s = s + 1;", "must be `int16_t`, not `int`"),
        ("h *= 2.0;", "cannot be applied to `float16_t` and `float`"),
        ("h = h * 2;", "cannot be applied to `float16_t` and `int`"),
        (
            "void g(uint x) {} void g(float x) {} # g(i);",
            "more than one",
        ),
        ("s = 70000s;", "does not fit in 16 bits"),
        ("mediump float16_t x;", "cannot have a precision"),
    ]);
    Family(Fragment, &[ARITHMETIC], "")
        .refuses(&[("layout(location = 0) in int16_t x; #", "must be `flat`")]);
}

#[test]
fn attributes_are_checked_and_unknown_ones_ignored() {
    let extensions = [
        "EXT_control_flow_attributes",
        "EXT_control_flow_attributes2",
    ];
    let family = Family(Compute, &extensions, "");
    family.accepts(&[
        "[[other, flatten]] while (i > 0) i--;",
        "[[min_iterations(0), peel_count(2)]] do i--; while (i > 0);",
    ]);
    family.refuses(&[
        ("[[unroll]] i = 1;", "expected `if`, `switch` or a loop"),
        ("[[dependency_length(0)]] while (i > 0) i--;", "at least 1"),
        ("[[dependency_length]] while (i > 0) i--;", "needs a number"),
        ("[[unroll(4)]] while (i > 0) i--;", "takes no argument"),
    ]);
    Family(Compute, &[], "").refuses(&[("[[unroll]] while (i > 0) i--;", "is not allowed")]);
}

#[test]
fn the_later_of_two_contrary_attributes_holds() {
    let family = Family(Compute, &["EXT_control_flow_attributes"], "");
    let ir_with = |attributes| {
        let text = family.text(&format!("[[{attributes}]] while (i > 0) i--;"));
        build(&[(Compute, &text)], &[]).unwrap().shaders[0].ir_text()
    };
    assert_eq!(ir_with("unroll, dont_unroll"), ir_with("dont_unroll"));
    assert_eq!(ir_with("dont_unroll, unroll"), ir_with("unroll"));
}

#[test]
fn subgroup_functions_need_their_extension_and_constants() {
    let extensions = [
        "KHR_shader_subgroup_clustered",
        "EXT_shader_explicit_arithmetic_types_float16",
    ];
    let family = Family(Compute, &extensions, "");
    family.accepts(&["if (subgroupElect()) u = subgroupClusteredAdd(gl_SubgroupID, 4);"]);
    family.refuses(&[
        ("u = subgroupAdd(u);", "is not declared"),
        ("u = subgroupClusteredAdd(u, 3);", "a power of two"),
        ("u = subgroupClusteredAdd(u, u);", "a constant expression"),
        ("f = subgroupClusteredAnd(f, 2);", "no function matches"),
        ("subgroupClusteredAdd(1.0hf, 2);", "in a subgroup operation"),
    ]);
}

#[test]
fn scopes_and_semantics_must_make_sense() {
    let family = Family(Compute, &["KHR_memory_scope_semantics"], "");
    family.refuses(&[
        (
            "atomicStore(u, 1, 1, 64, gl_SemanticsAcquire);",
            "cannot acquire",
        ),
        ("atomicLoad(u, i, 0, 0);", "a constant expression"),
        (
            "memoryBarrier(1, 0, gl_SemanticsAcquire);",
            "a storage class",
        ),
        ("memoryBarrier(1, 64, 0);", "must acquire or release"),
        (
            "atomicAdd(u, 1, 1, gl_SemanticsAcquire, 0);",
            "gl_StorageSem",
        ),
        ("shared workgroupcoherent int c; #", "on a shared variable"),
    ]);
    Family(Compute, &["EXT_shader_atomic_float"], "")
        .refuses(&[("atomicMin(f, 1.0);", "no function matches")]);
}

#[test]
fn references_are_not_numbers() {
    let blocks = "layout(buffer_reference) buffer R { int x; };
        layout(buffer_reference) readonly buffer Q { int y[]; }; R r; Q q;";
    Family(Compute, &["EXT_buffer_reference_uvec2"], blocks).accepts(&["R(w).x = Q(R(w)).y[i];"]);
    Family(Compute, &["EXT_buffer_reference2"], blocks)
        .refuses(&[("q = q + 1;", "ends in an open array")]);
    Family(Compute, &["EXT_buffer_reference"], blocks).refuses(&[
        ("r = R(w);", "an address in a `uvec2`"),
        ("r = R(0);", "is made from one reference"),
        ("r = r + 1;", "arithmetic on a reference"),
        ("r = q;", "must be `R`, not `Q`"),
        ("if (r == r) i = 1;", "cannot be compared"),
        ("q.y[0] = 1;", "it is `readonly`"),
        ("i = q.y.length();", "size has not been declared"),
        (
            "layout(buffer_reference) buffer P; # P p; p.x;",
            "have not been",
        ),
        (
            "layout(buffer_reference) uniform P { int z; }; #",
            "this block",
        ),
    ]);
}

#[test]
fn only_an_empty_list_initialises_shared_memory() {
    let family = Family(Compute, &["EXT_null_initializer"], "");
    family.accepts(&["shared int a[2] = {}; # mat2 m = {}; f = m[i].x + a[i];"]);
    family.refuses(&[
        ("shared int a = 0; #", "cannot have an initialiser"),
        ("int a[] = {};", "cannot have an empty initialiser"),
    ]);
    Family(Compute, &[], "").refuses(&[("int a = {};", "an empty initialiser")]);
}

#[test]
fn shared_memory_is_all_in_blocks_or_none() {
    Family(Compute, &["EXT_shared_memory_block"], "").refuses(&[
        (
            "shared A { int a; }; shared int c; # i = a + c;",
            "in a block",
        ),
        ("shared A { int a; } x[2]; #", "cannot be an array"),
    ]);
}

#[test]
fn an_unsized_array_of_descriptors_needs_the_extension_for_a_variable_index() {
    let array = "layout(binding = 1) uniform sampler2D t[];";
    let lookup = "f = texture(t[i], vec2(0)).x;";
    Family(Compute, &[], array).refuses(&[(lookup, "that has no size")]);
    let family = Family(Compute, &["EXT_nonuniform_qualifier"], array);
    family.accepts(&[lookup]);
    family.refuses(&[
        ("i = t.length();", "size has not been declared"),
        ("struct S { nonuniformEXT int a; }; #", "a struct's field"),
    ]);
}

#[test]
fn some_things_belong_to_one_stage() {
    let attachment = "layout(input_attachment_index = 0, binding = 1) uniform subpassInput a; #";
    let extensions = [
        "EXT_demote_to_helper_invocation",
        "NV_compute_shader_derivatives",
    ];
    Family(Compute, &extensions, "").refuses(&[
        ("demote;", "only a fragment shader"),
        (attachment, "only a fragment shader"),
        (
            "layout(local_size_x = 3, derivative_group_linearNV) in; #",
            "of 4",
        ),
    ]);
    Family(Fragment, &["EXT_fragment_shader_barycentric"], "").refuses(&[
        (
            "layout(binding = 1) uniform subpassInput a; #",
            "needs an `input_",
        ),
        (
            "layout(location = 0) pervertexEXT in float a; #",
            "be an array",
        ),
        (
            "layout(location = 0) pervertexEXT in float a[4]; #",
            "at most 3",
        ),
    ]);
}
