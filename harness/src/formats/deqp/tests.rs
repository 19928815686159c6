use super::{syntax, tests_in};
use crate::formats::vulkan::tests::{assert_verdict, record_of};
use crate::record::{Record, Status};

const BOTH: &str = r#"group sums "Sums"
  case next
    version 300 es
    values {
      input int in0 = [ 1 | -500 ];
      output int out0 = [ 2 | -499 ];
      output vec2 out1 = vec2(10.0, 0.0);
    }
    both ""
      #version 300 es
      precision highp float;
      ${DECLARATIONS}
      void main() {
        ${SETUP}
        out0 = in0 + 1;
        out1 = vec2(10.5, 0.04);
        ${OUTPUT}
      }
    ""
  end
end
"#;

const WHOLE: &str = r#"case mismatch
  expect link_fail
  vertex ""
    ${VERTEX_DECLARATIONS}
    varying mediump vec2 v;
    void main() { v = vec2(1.0); ${VERTEX_OUTPUT} }
  ""
  fragment ""
    varying mediump vec4 v;
    void main() { ${FRAG_COLOR} = v; }
  ""
end
"#;

fn run(text: &str) -> Vec<Record> {
    let tests = tests_in(text);
    assert!(!tests.is_empty());
    tests
        .iter()
        .map(|(_, test)| record_of(&**test, text))
        .collect()
}

/// Each edit must give every test of the text this status, and a reason that starts so.
#[track_caller]
fn check(text: &str, edits: &[(&str, &str, Status, &str)]) {
    for &(from, to, status, reason) in edits {
        assert!(text.contains(from), "{from}");
        for record in run(&text.replace(from, to)) {
            assert_verdict(&record, status, reason);
        }
    }
}

#[test]
fn a_case_for_both_stages_is_two_tests() {
    let names: Vec<_> = tests_in(BOTH).into_iter().map(|it| it.0).collect();
    assert_eq!(names, ["sums.next_vertex", "sums.next_fragment"]);
}

#[test]
fn every_output_is_compared_in_every_run() {
    check(
        BOTH,
        &[
            ("", "", Status::Pass, ""),
            (
                "-499",
                "-498",
                Status::Fail,
                "line 6: the shaders do not give in0 = -500, out0 = -498, out1 = vec2(10, 0)",
            ),
            (
                "10.5",
                "10.6",
                Status::Fail,
                "line 6: the shaders do not give in0 = 1",
            ),
            ("0.04", "0.06", Status::Fail, "line 6"),
            (
                "${OUTPUT}",
                "",
                Status::Fail,
                "line 6: nothing checks `out0`",
            ),
        ],
    );
}

#[test]
fn a_negative_case_needs_its_own_kind_of_error() {
    let invalid = WHOLE.replace("vec2(1.0)", "nothing");
    let valid = WHOLE.replace("vec2", "vec4");
    check(
        WHOLE,
        &[
            ("", "", Status::Pass, ""),
            ("link_fail", "compile_or_link_fail", Status::Pass, ""),
            (
                "link_fail",
                "compile_fail",
                Status::Fail,
                "line 2: expected a compile error, but the shaders compile and do not link",
            ),
            ("link_fail", "build_successful", Status::Fail, "link error"),
        ],
    );
    check(
        &invalid,
        &[
            (
                "",
                "",
                Status::Fail,
                "line 2: expected a link error, but a shader does not compile",
            ),
            ("link_fail", "compile_fail", Status::Pass, ""),
            ("link_fail", "pass", Status::Fail, "compile error: line 6:"),
        ],
    );
    check(
        &valid,
        &[
            (
                "",
                "",
                Status::Fail,
                "line 2: expected a link error, but the program links",
            ),
            ("link_fail", "pass", Status::Pass, ""),
        ],
    );
}

#[test]
fn a_mistake_has_its_line_and_what_was_expected() {
    check(
        BOTH,
        &[
            (
                "300 es\n    values",
                "301 es\n    values",
                Status::Fail,
                "line 3: expected a version of GLSL",
            ),
            (
                "[ 1 | -500 ]",
                "[ 1 | 2 | 3 ]",
                Status::Fail,
                "line 6: `out0` has 2 values, where another has 3",
            ),
            (
                "(10.0, 0.0)",
                "(10.0)",
                Status::Fail,
                "line 7: expected `,`, found `)`",
            ),
            ("${SETUP}", "${SET_UP}", Status::Fail, "line 14: this "),
            (
                "  end\nend",
                "  end",
                Status::Fail,
                "line 20: expected `case`, `group`, `import` or the group's `end`",
            ),
            (
                "    \"\"\n  end",
                "  end",
                Status::Fail,
                "line 9: expected the case's `end`, found a `\"\"` that nothing closes",
            ),
            (
                "version 300 es\n    v",
                "require extension { \"GL_A_b\" }\n    v",
                Status::Skip,
                "requires GL_A_b",
            ),
        ],
    );
}

#[test]
fn the_files_of_other_tools_are_no_libraries() {
    for text in [
        "",
        "# RUN: llc %s\n",
        "case $1 in\n a) ;;\nesac\n",
        "case one in\n",
        "import \"fmt\"\n",
        "group by name\n",
        "test add-1.1 {adds} { expr 1 + 1 } 2\n",
    ] {
        assert!(!syntax::is_library(text), "{text}");
    }
    assert!(syntax::is_library(&BOTH.replace("group", "gruop")));
    assert!(
        [BOTH, WHOLE, "# Why.\nimport \"more.test\""]
            .into_iter()
            .all(syntax::is_library)
    );
}

#[test]
fn the_hash_of_a_malformed_case_ends_with_the_case() {
    let hash = |next: &str| {
        run(&format!("case a desc end case b {next} end"))
            .remove(0)
            .script
    };
    assert_eq!(hash("x"), hash("y"));
}

#[test]
fn all_shaders_of_a_case_share_one_limit() {
    let name = "u".repeat(1 << 18);
    let shaders = "vertex \"\"${VERTEX_DECLARATIONS}\"\" ".repeat(65);
    let text = format!("case a values {{ uniform int {name} = 1; }} {shaders} end");
    let reason = "line 1: over the limit on bytes in a program's files";
    assert_verdict(&run(&text)[0], Status::Fail, reason);
}
