//! The checks of AmberScript, VkScript and dEQP's files.

use snout_compiler::Pipeline;

use super::small_device::SmallDevice;
use crate::files;
use crate::formats::vulkan::{Dialect, Scripted};
use crate::formats::{Job, RunOptions, Runnable, deqp};
use crate::record::Status;
use crate::run::run_job;

/// Reads an AmberScript, and runs its commands on small images and buffers.
pub fn amber(bytes: &[u8]) {
    run(&Scripted::new(Dialect::AmberScript), &files::decode(bytes));
}

/// Likewise a VkScript. Its length picks the dialect.
pub fn vkscript(bytes: &[u8]) {
    let dialect = [Dialect::VkRunner, Dialect::VkScript][bytes.len() % 2];
    run(&Scripted::new(dialect), &files::decode(bytes));
}

/// Lists the cases of a `.test` file, and runs each.
pub fn deqp(bytes: &[u8]) {
    let text = files::decode(bytes);
    deqp::tests_in(&text)
        .iter()
        .for_each(|(_, test)| run(&**test, &text));
}

fn run(runnable: &dyn Runnable, text: &str) {
    let pipeline = Pipeline::unoptimized();
    let job = Job::of_text(runnable, text, &pipeline);
    let options = RunOptions {
        capture_outputs: true,
        ..RunOptions::default()
    };
    let record = run_job(&job, options, &mut SmallDevice::default()).record;
    assert!(
        record.status != Status::Crash,
        "{:?} in:\n{text}",
        record.reason
    );
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use fastrand::Rng;

    use super::*;

    const EDGES: [&str; 16] = [
        "0",
        "1",
        "-1",
        "3",
        "255",
        "65536",
        "2147483647",
        "4294967295",
        "18446744073709551615",
        "1e38",
        "nan",
        "",
        "\n",
        "\\",
        "\"",
        "é",
    ];

    /// Replaces a word or two of each file in a folder of the corpus, again and again.
    /// `SNOUT_MUTANTS` says how often.
    fn mutate(folder: &str, check: fn(&[u8])) {
        let count = std::env::var("SNOUT_MUTANTS").map_or(40, |count| count.parse().unwrap());
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../corpus")
            .join(folder);
        let checked = files::walk(&folder, |path, _| {
            let text = files::read_text(path).unwrap();
            let lines = text.lines().filter(|line| !line.starts_with("# "));
            let words: Vec<&str> = lines
                .flat_map(|line| line.split_whitespace().chain(["\n"]))
                .collect();
            let mut random = Rng::with_seed(15);
            for _ in 0..count {
                let mut mutant = words.clone();
                for _ in 0..random.u8(1..3) {
                    let place = random.usize(..words.len());
                    let is_number = words[place].starts_with(|c: char| c.is_ascii_digit());
                    let donors = if is_number || random.bool() {
                        &EDGES[..]
                    } else {
                        &words
                    };
                    mutant[place] = random.choice(donors).unwrap();
                }
                check(mutant.join(" ").replace("\n ", "\n").as_bytes());
            }
        });
        checked.unwrap();
    }

    #[test]
    fn no_mutant_of_the_corpus_crashes() {
        mutate("amber", amber);
        mutate("vkscript", vkscript);
        mutate("deqp", deqp);
    }
}
