//! A scratch project, and what the program said in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new() -> Project {
        Project(tempfile::tempdir().unwrap())
    }

    /// A project with these tests, blessed.
    pub(crate) fn blessed(tests: &[(&str, &str)]) -> Project {
        let project = Project::new();
        for (name, text) in tests {
            project.test(name, text);
        }
        project.snout("bless").exits(0);
        project
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn raw_path(&self, file: &[u8]) -> PathBuf {
        use std::os::unix::ffi::OsStrExt;
        self.0.path().join(std::ffi::OsStr::from_bytes(file))
    }

    /// Copies all that is below a folder into one of the project.
    pub(crate) fn copy(&self, from: &Path, folder: &str) -> &Project {
        let entries = WalkDir::new(from).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let to = Path::new(folder).join(file.relative_path());
            self.write(to.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        self
    }

    pub(crate) fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Project {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Replaces the first `from` in a file.
    #[track_caller]
    pub(crate) fn edit(&self, file: &str, from: &str, to: &str) -> &Project {
        let text = self.read(file);
        assert!(text.contains(from), "no {from:?} in:\n{text}");
        self.write(file, text.replacen(from, to, 1))
    }

    /// Writes a test of the corpus.
    pub(crate) fn test(&self, name: &str, text: impl AsRef<[u8]>) -> &Project {
        self.write(&format!("corpus/{name}.shader_test"), text)
    }

    /// The records of a results file.
    pub(crate) fn records(&self, file: &str) -> Vec<Value> {
        self.read(file)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The names of the files below a folder.
    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    /// Every file below a folder, by its path from there.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = WalkDir::new(self.path(folder))
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (
                    file.relative_path().display().to_string(),
                    fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }

    /// A program in a folder of the project, deaf to the CI system and the user's git settings.
    pub(crate) fn command(&self, program: &str, folder: &str) -> Command {
        let snout = Path::new(env!("CARGO_BIN_EXE_snout"))
            .parent()
            .unwrap()
            .to_owned();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([snout].into_iter().chain(std::env::split_paths(&path)));
        let mut command = Command::new(program);
        command
            .current_dir(self.path(folder))
            .env("PATH", path.unwrap());
        command
            .env("GIT_CONFIG_GLOBAL", self.path("no-config"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for variable in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "GIT_DIR",
            "GIT_INDEX_FILE",
        ] {
            command.env_remove(variable);
        }
        command
    }

    /// Runs snout with arguments that are split as a shell would.
    pub(crate) fn snout(&self, arguments: &str) -> Said {
        self.snout_in("", arguments)
    }

    pub(crate) fn snout_in(&self, folder: &str, arguments: &str) -> Said {
        Said::by(
            self.command("snout", folder)
                .args(shlex::split(arguments).unwrap()),
        )
    }

    /// Runs a line of the shell, which finds snout on its path.
    pub(crate) fn shell(&self, line: &str) -> Said {
        Said::by(self.command("sh", "").args(["-c", line]))
    }

    pub(crate) fn git(&self, arguments: &str) -> String {
        let mut git = self.command("git", "");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let date = "2026-01-01T00:00:00Z";
        git.env("GIT_AUTHOR_DATE", date)
            .env("GIT_COMMITTER_DATE", date);
        Said::by(git.args(shlex::split(arguments).unwrap()))
            .exits(0)
            .out
            .trim()
            .to_owned()
    }

    /// Commits everything, in a repository that is made if need be.
    pub(crate) fn commit(&self, subject: &str) {
        self.git("init --quiet --initial-branch main");
        self.git("add --all");
        self.git(&format!(
            "commit --quiet --allow-empty -m {}",
            shlex::try_quote(subject).unwrap()
        ));
    }

    /// Writes an expectation with one shader, as `bless` would.
    pub(crate) fn expectation(&self, file: &str, instructions: u32) -> &Project {
        let head = "version: 1\nprofiles:\n  default:\n    status: pass\n    shaders:\n      fs:\n";
        let stats =
            format!("        stats:\n          instructions: {instructions}\n          loops: 0\n");
        self.write(file, format!("{head}{stats}"))
    }
}

/// What a command printed, and how it ended.
pub(crate) struct Said {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Said {
    pub(crate) fn by(command: &mut Command) -> Said {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Said {
            status: status.code(),
            out,
            err,
        }
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.status == Some(0)
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Said {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Said {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Said {
        assert!(
            !self.out.contains(text) && !self.err.contains(text),
            "{text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
