//! Random edits of one token, to the files of the repository's own corpus: `snout test` must
//! notice each. `SNOUT_EDITS` sets how many are made of each kind of file.

#[path = "../cli/project.rs"]
#[expect(dead_code, reason = "it is shared with the tests of the command line")]
mod project;
mod tokens;

use std::path::Path;

use fastrand::Rng;

use project::Project;
use tokens::{Language, Token};

const SEED: u64 = 11;

/// Tests of the statuses that the corpus has none of.
const OTHERS: [(&str, &str); 3] = [
    (
        "skip.shader_test",
        "[require]\nGLSL >= 1.30\nGL_NONE_such_extension\n[fragment shader]\n\
        void main() { gl_FragColor = vec4(0.5); }\n[test]\ndraw rect -1 -1 2 2\n",
    ),
    (
        "xfail.shader_test",
        "# snout: xfail it does not compile\n[require]\nGLSL >= 1.30\n[fragment shader]\n\
        void main() { gl_FragColor = absent * 2.0; }\n[test]\nprobe all rgb 0 1 0\n",
    ),
    (
        "invalid.frag",
        "// [config]\n// expect_result: fail\n// glsl_version: 1.10\n// [end config]\n\
        int i = 1.0;\nfloat half_of(float x) { return x / 2.0; }\n",
    ),
];

/// A copy of the corpus and its expectations, with [`OTHERS`] added.
fn corpus() -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let project = Project::new();
    for folder in ["corpus", "expectations"] {
        project.copy(&root.join(folder), folder);
    }
    for (file, text) in OTHERS {
        project.write(&format!("corpus/others/{file}"), text);
    }
    project.snout("bless others/").exits(0);
    project
}

/// The arguments that select the tests which a file feeds.
fn tests_of(file: &str) -> String {
    let name = file.split_once('/').unwrap().1;
    let folder = name.split_once('/').unwrap().0;
    let alone = match file.strip_prefix("expectations/") {
        Some(name) => name.strip_suffix(".yaml"),
        None => name.strip_suffix(".shader_test"),
    };
    match alone {
        Some(name) => format!("--exact '{name}'"),
        None => format!("{folder}/"),
    }
}

/// The text with one token deleted, changed, or replaced by another of the file.
fn edit(text: &str, tokens: &[Token], random: &mut Rng) -> Option<String> {
    let place = random.choice(tokens)?.clone();
    let old = &text[place.clone()];
    let new = match random.u8(0..3) {
        0 => String::new(),
        1 => format!("{old}7"),
        _ => text[random.choice(tokens)?.clone()].to_owned(),
    };
    (new != old).then(|| format!("{}{new}{}", &text[..place.start], &text[place.end..]))
}

/// Edits the files that `is_picked`, where they are in this language.
fn every_edit_is_noticed(language: Language, is_picked: impl Fn(&str) -> bool) {
    let project = corpus();
    let count = std::env::var("SNOUT_EDITS").map_or(60, |count| count.parse().unwrap());
    let mut files = project.names("");
    files.retain(|file| is_picked(file));
    let mut random = Rng::with_seed(SEED);
    let mut made = 0;
    while made < count {
        let file = random.choice(&files).unwrap();
        let text = project.read(file);
        let tokens = tokens::find(file, &text, language);
        let Some(edited) = edit(&text, &tokens, &mut random) else {
            continue;
        };
        if tokens::mean_the_same(file, &text, &edited) {
            continue;
        }
        let said = project
            .write(file, &edited)
            .snout(&format!("test {}", tests_of(file)));
        let diff = similar::TextDiff::from_lines(&text, &edited);
        // A list of tests that cannot be read stops the command.
        let is_noticed =
            said.status == Some(1) || said.status == Some(2) && file.ends_with("snout.yaml");
        assert!(is_noticed, "{file}:\n{}{}", said.err, diff.unified_diff());
        project.write(file, text);
        made += 1;
    }
}

#[test]
fn shaders() {
    every_edit_is_noticed(Language::Shader, |file| file.ends_with(".shader_test"));
}

#[test]
fn scripts() {
    every_edit_is_noticed(Language::Script, |file| {
        file.ends_with(".shader_test") || file.ends_with(".script")
    });
}

#[test]
fn includes_and_loose_stages() {
    every_edit_is_noticed(Language::Shader, |file| {
        file.starts_with("corpus/includes/") && !file.ends_with(".yaml")
    });
}

#[test]
fn tests_that_do_not_pass() {
    for language in [Language::Shader, Language::Script] {
        every_edit_is_noticed(language, |file| file.starts_with("corpus/others/"));
    }
}

#[test]
fn settings() {
    every_edit_is_noticed(Language::Yaml, |file| file.ends_with("/snout.yaml"));
}

#[test]
fn expectations() {
    every_edit_is_noticed(Language::Yaml, |file| {
        file.starts_with("expectations/") && file.ends_with(".yaml")
    });
}
