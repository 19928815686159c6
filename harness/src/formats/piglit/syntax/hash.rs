//! What a `.shader_test` file puts into its `script` hash.

use super::{Outline, SectionKind};
use crate::formats::hash::ScriptHasher;

impl Outline<'_> {
    /// Adds the sections that the source hash does not cover.
    pub(in crate::formats) fn hash(&self, hasher: &mut ScriptHasher) {
        for section in &self.sections {
            match SectionKind::of(section) {
                Ok(SectionKind::Other | SectionKind::Unsupported(_)) | Err(_) => {
                    hasher.line(&format!("[{}]", section.name));
                    hasher.lines(section.body);
                }
                // The source hash has their text, but not their stage.
                Ok(SectionKind::Assembly(_) | SectionKind::SpirV(_)) => hasher.line(section.name),
                Ok(_) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(text: &str) -> u64 {
        let mut hasher = ScriptHasher::default();
        Outline::parse(text).unwrap().hash(&mut hasher);
        hasher.finish()
    }

    const PLAIN: &str = "[require]\nGLSL >= 1.30\n[fragment shader]\nvoid main() {}\n\
        [vertex data]\np/float/vec2\n1 2\n[test]\nclear\nprobe rect rgba (0, 0, 1, 1) (0, 1, 0, 1)\n";

    #[test]
    fn comments_spacing_and_shaders_do_not_move_it() {
        for (from, to) in [
            (
                "[require]\n",
                "# Why.\n[require]\n// So.\n/* And\n * so.\n */\n",
            ),
            (" >= ", ">="),
            ("clear", "\n\t clear   # all of it\n# Then:"),
            ("(0, 0, 1, 1) (", "( 0,0,1,1 )("),
            ("main() {}", "main() { discard; }"),
        ] {
            assert_eq!(hash(&PLAIN.replace(from, to)), hash(PLAIN), "{to}");
        }
    }

    #[test]
    fn any_other_edit_does() {
        for (from, to) in [
            ("1.30", "1.20"),
            ("1 2", "12"),
            ("1 2", "1\n2"),
            ("p/float", "p/int"),
            ("clear\n", ""),
            ("probe", "# probe"),
            ("[vertex data]", "[elements]"),
        ] {
            assert_ne!(hash(&PLAIN.replace(from, to)), hash(PLAIN), "{to}");
        }
    }
}
