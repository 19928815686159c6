//! The command lines that repeat a run in another process.

use std::path::Path;

use super::Harness;
use crate::corpus::Overrides;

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

    /// The command that blesses these tests as they were just run. With no names: the whole corpus,
    /// which also deletes orphans.
    pub(crate) fn bless_command(&self, program: &str, names: &[&str]) -> String {
        let mut words = vec![program.to_owned(), "bless".to_owned()];
        let mut flag =
            |flag: &str, value: &str| words.extend([format!("--{flag}"), value.to_owned()]);
        for (name, folder) in [
            ("corpus", self.corpus.as_path()),
            ("expectations", self.store.root()),
        ] {
            if folder != Path::new(name) {
                flag(name, &folder.to_string_lossy());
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
        let words = words.iter().map(String::as_str);
        shlex::try_join(words).expect("paths and arguments hold no NUL")
    }
}
