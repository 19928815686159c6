//! GLSL whose stages stand under `#ifdef VERTEX` and the like. An engine compiles it once for each
//! stage, with that stage's macro defined.

use std::collections::{BTreeMap, BTreeSet};

use snout_compiler::Stage;

use super::naming::stage_called;
use super::sections::directive;

/// The words that may stand around a stage's name in a macro.
const FILLERS: [&str; 9] = [
    "",
    "SHADER",
    "STAGE",
    "PROGRAM",
    "TYPE",
    "IS",
    "BUILD",
    "COMPILE",
    "COMPILING",
];

/// The stage of a macro such as `VERTEX`, `COMPILING_FS` or `_TESS_CONTROL_SHADER_`.
fn stage_of(name: &str) -> Option<Stage> {
    let words: Vec<_> = name.split('_').filter(|it| !FILLERS.contains(it)).collect();
    let words = words.join("_").replace("EVALUATION", "EVAL");
    stage_called(&words)?.ok()
}

/// Each stage that the conditionals of `code` choose between, with the macros that choose it.
/// `code` has no comments.
pub(super) fn stages(code: &str, has_several_mains: bool) -> Option<BTreeMap<Stage, Vec<String>>> {
    let mut tested = BTreeSet::new();
    let mut defined = BTreeSet::new();
    let mut has_else = false;
    for mut words in code.lines().filter_map(directive) {
        match words.next() {
            Some("if" | "ifdef" | "ifndef" | "elif") => tested.extend(words),
            Some("define") => defined.extend(words.next()),
            Some("else") => has_else = true,
            _ => {}
        }
    }
    let mut stages: BTreeMap<Stage, Vec<String>> = BTreeMap::new();
    for &name in tested.difference(&defined) {
        if let Some(stage) = stage_of(name) {
            stages.entry(stage).or_default().push(name.to_owned());
        }
    }
    let under_else = match Vec::from_iter(stages.keys())[..] {
        [] => return None,
        [Stage::Vertex] => Some(Stage::Fragment),
        // A lone `#ifdef PIXEL` is likelier to be an option than a stage.
        [_] if !has_several_mains => return None,
        [Stage::Fragment] => Some(Stage::Vertex),
        _ => None,
    };
    if let Some(stage) = under_else.filter(|_| has_else || has_several_mains) {
        stages.insert(stage, Vec::new());
    }
    Some(stages)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_gets_the_macros_that_choose_it() {
        for (code, has_several_mains, expected) in [
            (
                "#if defined(VERTEX)\n#elif defined FRAGMENT",
                true,
                "vs=VERTEX fs=FRAGMENT",
            ),
            ("#ifdef COMPILING_VS\n#else", false, "vs=COMPILING_VS fs="),
            (
                "#ifndef _FRAGMENT_SHADER_\n#else",
                true,
                "vs= fs=_FRAGMENT_SHADER_",
            ),
            (
                "#if VS || TESS_EVALUATION_SHADER",
                false,
                "vs=VS tes=TESS_EVALUATION_SHADER",
            ),
            ("#ifdef VERTEX", false, "vs=VERTEX"),
            ("#ifdef PIXEL\n#else", false, ""),
            ("#define VS 1\n#if VS", true, ""),
            ("#ifdef VERTEX_COLORS\n#else", true, ""),
        ] {
            let found = stages(code, has_several_mains).into_iter().flatten();
            let found =
                found.map(|(stage, macros)| format!("{}={}", stage.short_name(), macros.concat()));
            assert_eq!(Vec::from_iter(found).join(" "), expected, "{code}");
        }
    }
}
