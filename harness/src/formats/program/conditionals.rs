//! GLSL whose stages stand under `#ifdef VERTEX` and the like. An engine compiles it once for each
//! stage, with that stage's macro defined.

use std::collections::{BTreeMap, BTreeSet};

use snout_compiler::Stage;

use super::naming::{AnyStage, stage_called};
use super::sections::{directive, words};
use super::shader_file::mains;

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
pub(super) fn stages(code: &str) -> Option<Vec<(AnyStage, Vec<String>)>> {
    let named = named_stages(code);
    let has_several_mains = mains(code).count() > 1;
    let has = |stage| named.contains_key(&stage);
    // A lone `#ifdef PIXEL` is likelier to be an option than a stage.
    if named.is_empty() || named.len() == 1 && !has(Stage::Vertex) && !has_several_mains {
        return None;
    }
    let seen = Seen::in_code(code, &named);
    let has_rest = seen.has_code_of_no_stage || named.len() == 1 && has_several_mains;
    let other = match (has(Stage::Vertex), has(Stage::Fragment)) {
        (true, false) if has_rest => Some(Stage::Fragment),
        (false, true) if has_rest => Some(Stage::Vertex),
        _ => None,
    };
    let compiled = named.keys().map(way_of).chain(other.map(|_| NO_MACRO));
    let unknown = seen
        .leaves_a_main(compiled)
        .then(|| Err("a `main` whose stage is not known".to_owned()));
    let unnamed = other.map(Ok).into_iter().chain(unknown);
    let named = named.into_iter().map(|(stage, macros)| (Ok(stage), macros));
    let mut all: Vec<_> = named.chain(unnamed.map(|it| (it, Vec::new()))).collect();
    all.sort();
    Some(all)
}

/// The stages whose macros are tested, but not defined.
fn named_stages(code: &str) -> BTreeMap<Stage, Vec<String>> {
    let mut tested = BTreeSet::new();
    let mut defined = BTreeSet::new();
    for mut words in code.lines().filter_map(directive) {
        match words.next() {
            Some("if" | "ifdef" | "ifndef" | "elif") => tested.extend(words),
            Some("define") => defined.extend(words.next()),
            _ => {}
        }
    }
    let mut stages: BTreeMap<Stage, Vec<String>> = BTreeMap::new();
    for &name in tested.difference(&defined) {
        if let Some(stage) = stage_of(name) {
            stages.entry(stage).or_default().push(name.to_owned());
        }
    }
    stages
}

/// A set of the ways to compile a file: a bit for each named stage, and [`NO_MACRO`].
type Ways = u8;

const NO_MACRO: Ways = 1 << 7;

fn way_of(stage: &Stage) -> Ways {
    1 << *stage as u8
}

/// What the ways to compile a file see of it. A condition that names no stage may go either way.
#[derive(Default)]
struct Seen {
    /// Whether there are lines that no named stage sees, but that are there without a macro.
    has_code_of_no_stage: bool,
    /// For each `main`, the ways that see it.
    mains: Vec<Ways>,
}

impl Seen {
    fn in_code(code: &str, named: &BTreeMap<Stage, Vec<String>>) -> Seen {
        let mut ways: Ways = named.keys().map(way_of).sum::<Ways>() | NO_MACRO;
        // For each open conditional: the ways that reach it, and those that no arm has taken yet.
        let mut open: Vec<(Ways, Ways)> = Vec::new();
        let mut seen = Seen::default();
        let (mut mains, mut end) = (mains(code).peekable(), 0);
        for line in code.split_inclusive('\n') {
            end += line.len();
            while mains.next_if(|&at| at < end).is_some() {
                seen.mains.push(ways);
            }
            let mut words = directive(line).into_iter().flatten();
            let keyword = words.next().unwrap_or_default();
            if matches!(keyword, "if" | "ifdef" | "ifndef") {
                open.push((ways, ways));
            }
            match (keyword, open.last_mut()) {
                ("if" | "ifdef" | "ifndef" | "elif", Some((_, left))) => {
                    let stages = words
                        .filter_map(stage_of)
                        .filter(|it| named.contains_key(it));
                    let tested = stages.fold(0, |all, stage| all | way_of(&stage));
                    let is_negated = keyword == "ifndef" || negates_a_stage(line);
                    ways = *left;
                    if tested != 0 {
                        ways &= if is_negated { !tested } else { tested };
                        *left &= !ways;
                    }
                }
                ("else", Some(&mut (_, left))) => ways = left,
                ("endif", Some(&mut (outside, _))) => {
                    ways = outside;
                    open.pop();
                }
                // A stage may be no more than a `#define` or an `#include`.
                _ if ways == NO_MACRO && keyword != "error" => {
                    seen.has_code_of_no_stage |= !line.trim().is_empty();
                }
                _ => {}
            }
        }
        seen
    }

    /// Whether a `main` that no stage's macro selects is left when each of the `compiled` ways has
    /// taken the one that is most its own.
    fn leaves_a_main(&self, compiled: impl Iterator<Item = Ways>) -> bool {
        let all = || self.mains.iter().enumerate();
        let taken_by = |way: Ways| {
            let visible = all().filter(|(_, ways)| *ways & way != 0);
            Some(visible.min_by_key(|(_, ways)| ways.count_ones())?.0)
        };
        let taken: Vec<usize> = compiled.filter_map(taken_by).collect();
        all().any(|(index, ways)| ways & NO_MACRO != 0 && !taken.contains(&index))
    }
}

/// Whether a condition has the like of `!defined(VERTEX)`.
fn negates_a_stage(line: &str) -> bool {
    line.split('!').skip(1).any(|after| {
        let name = words(after).find(|&word| word != "defined");
        name.and_then(stage_of).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_gets_the_macros_that_choose_it() {
        for (code, expected) in [
            (
                "#if defined(VERTEX);M;#elif defined FRAGMENT;M",
                "vs=VERTEX fs=FRAGMENT",
            ),
            (
                "#ifdef COMPILING_VS;a;#else;b;#endif;M",
                "vs=COMPILING_VS fs=",
            ),
            (
                "#ifndef _FRAGMENT_SHADER_;M;#else;M",
                "vs= fs=_FRAGMENT_SHADER_",
            ),
            (
                "#if VS || TESS_EVALUATION_SHADER;M",
                "vs=VS tes=TESS_EVALUATION_SHADER",
            ),
            ("#ifdef VERTEX;M", "vs=VERTEX"),
            ("#if VS;#define A;#else;#define B;#endif;M", "vs=VS fs="),
            ("#if VS;M;#else;#include <fs.h>", "vs=VS fs="),
            ("#if VS;M;#else;#error", "vs=VS"),
            ("#ifdef PIXEL;a;#else;b;#endif;M", ""),
            ("#define VS 1;#if VS;M;#else;M", ""),
            ("#ifdef VERTEX_COLORS;M;#else;M", ""),
            // Only the `#else` of the stages' own conditional is another stage.
            ("#if VS;M;#elif GS;M;#else;M", "vs=VS gs=GS fs="),
            ("#if VS;a;#else;b;#endif;#if VS;M;#elif GS;M", "vs=VS gs=GS"),
            ("#if VS;#if FOG;a;#else;b;#endif;M;#endif", "vs=VS"),
            ("#if VS && !FOG;a;#endif;M", "vs=VS"),
            ("#if !defined(VS);a;#endif;M", "vs=VS fs="),
            ("#if VS;M;#elif FS;M;#else;#error", "vs=VS fs=FS"),
            ("#if VS;M;#elif FS;M;#else;M", "vs=VS fs=FS ?="),
            ("#if COMPUTE;M;#else;M", "cs=COMPUTE ?="),
            // A macro that names no stage may stand for one, or for an option of one.
            ("#if VS;M;#elif MESH;M;#elif FS;M", "vs=VS fs=FS ?="),
            ("#if VS;M;#elif RAYGEN;M;#else;M", "vs=VS fs= ?="),
            ("#if VS;M;#elif FS;M;#endif;#if MY_GS;M", "vs=VS fs=FS ?="),
            ("#if VS;M;#elif FS;#if FOG;M;#else;M", "vs=VS fs=FS"),
            ("#if VS;a;#elif FS;b;#endif;M", "vs=VS fs=FS"),
        ] {
            let text = code.replace(';', "\n").replace("\nM", "\nvoid main() {}");
            let found = stages(&text).into_iter().flatten().map(|(stage, macros)| {
                format!(
                    "{}={}",
                    stage.map_or("?", Stage::short_name),
                    macros.concat()
                )
            });
            assert_eq!(Vec::from_iter(found).join(" "), expected, "{code}");
        }
    }
}
