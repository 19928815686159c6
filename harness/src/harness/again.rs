//! The command lines that repeat a run in another process.

use std::path::Path;

use super::Harness;
use crate::corpus::Overrides;
use crate::report::Printable;

impl Harness {
    /// The flags that give another run the same profiles, options and inputs.
    pub(crate) fn compiler_flags(&self) -> impl Iterator<Item = String> {
        let seed = self
            .random_inputs
            .map(|seed| format!("--random-inputs={seed}"));
        let Overrides { only, settings, .. } = &self.overrides;
        let flags = [
            ("--profile", only),
            ("--option", &settings.options),
            ("--disable", &settings.disable),
        ];
        let words = flags.into_iter().flat_map(|(flag, values)| {
            values
                .iter()
                .flat_map(|value| [flag.to_owned(), value.clone()])
        });
        words.chain(seed)
    }

    /// The flags that give another run the same device and filters.
    pub(crate) fn foreign_flags(&self) -> Vec<String> {
        let filters = self.filters.iter();
        let mut flags: Vec<String> = filters.map(|it| format!("--spirv-filter={it}")).collect();
        if self.is_foreign() {
            flags.push(format!("--device={}", self.device));
            flags.push(format!("--timeout={}", self.timeout.as_secs_f64()));
        }
        flags
    }

    /// The command that blesses these tests as they were just run. It deletes the expectation
    /// of a name that has no test. With no names, it is for the whole corpus.
    pub(crate) fn bless_command(&self, program: &str, names: &[&str]) -> String {
        let mut words = vec![program.to_owned(), "bless".to_owned()];
        let mut flag =
            |flag: &str, value: &str| words.extend([format!("--{flag}"), value.to_owned()]);
        for (name, folder) in [
            ("corpus", self.corpus.as_path()),
            ("expectations", self.store.root()),
        ] {
            if folder != Path::new(name) {
                // It must not be taken for a flag.
                let folder = folder.to_string_lossy();
                let start = if folder.starts_with('-') { "./" } else { "" };
                flag(name, &format!("{start}{folder}"));
            }
        }
        words.extend(self.compiler_flags());
        words.extend((!names.is_empty()).then(|| "--exact".to_owned()));
        words.extend(
            names
                .iter()
                .any(|name| name.starts_with('-'))
                .then(|| "--".to_owned()),
        );
        words.extend(names.iter().map(|&name| name.to_owned()));
        let quoted: Vec<String> = words.iter().map(|word| quote(word)).collect();
        quoted.join(" ")
    }
}

/// A word as a shell reads it, with nothing in it that a report would have to spell otherwise.
fn quote(word: &str) -> String {
    if Printable(word).to_string() == word && !word.contains('\t') {
        let quoted = shlex::try_quote(word).expect("a NUL is not printable");
        return quoted.into_owned();
    }
    let spelled = word.bytes().map(|byte| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    });
    format!("$'{}'", spelled.collect::<String>())
}
