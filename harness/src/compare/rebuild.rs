//! `--rebuild`: snout itself, built at a revision and run.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::git::{command_in, git};
use super::{Repository, Side};
use crate::error::{Error, InFile, Result};

/// Builds revisions of a repository, one after another, in a temporary folder.
///
/// The work tree there is a clone that borrows the repository's objects. `git worktree` would leave
/// a record in the repository if we were killed. The revisions share it and the build folder, so the
/// second build compiles only what changed.
pub(crate) struct Builder {
    repository: Repository,
    scratch: TempDir,
}

impl Builder {
    /// A builder for the repository that the current folder is in.
    pub(crate) fn new() -> Result<Builder> {
        let repository = Repository::containing(Path::new("."))?;
        Ok(Builder {
            repository,
            scratch: tempfile::tempdir().in_file(env::temp_dir())?,
        })
    }

    /// Fails if there is no such revision, which is better known before minutes of building.
    pub(crate) fn check(&self, revision: &str) -> Result<()> {
        self.repository.commit(revision).map(drop)
    }

    /// Builds snout at `revision`, and runs it on `paths` with these flags.
    pub(crate) fn run(
        &self,
        revision: &str,
        flags: &[OsString],
        paths: &[PathBuf],
    ) -> Result<Side> {
        let program = self.build(revision)?;
        let results = self.scratch.path().join("results.jsonl");
        let mut command = Command::new(program);
        command
            .args(["run", "--outputs", "--results"])
            .arg(&results)
            .args(flags)
            .arg("--")
            .args(paths)
            .env_remove("GITHUB_ACTIONS")
            .stdout(Stdio::null());

        let failed = |why: &dyn std::fmt::Display| {
            Error::new(format!("the snout of `{revision}` did not run: {why}"))
        };
        let status = command.status().map_err(|error| failed(&error))?;
        // Status 1 is for failed tests, and the comparison tells of those.
        if !matches!(status.code(), Some(0 | 1)) {
            return Err(failed(&status));
        }
        let mut side = Side::from_file(&results)?;
        fs::remove_file(&results).in_file(&results)?;
        side.label = revision.to_owned();
        Ok(side)
    }

    fn build(&self, revision: &str) -> Result<PathBuf> {
        let commit = self.repository.commit(revision)?;
        let (scratch, tree) = (self.scratch.path(), self.scratch.path().join("tree"));
        if !tree.exists() {
            let source = self.repository.root().to_string_lossy();
            git(
                scratch,
                &[
                    "clone",
                    "--quiet",
                    "--shared",
                    "--no-checkout",
                    &source,
                    "tree",
                ],
            )?;
        }
        git(
            &tree,
            &["checkout", "--quiet", "--force", "--detach", &commit],
        )?;
        if !tree.join("Cargo.toml").exists() {
            let message = format!(
                "`{revision}` has no Cargo.toml: --rebuild is for a checkout of snout itself"
            );
            return Err(Error::new(message));
        }

        let target = scratch.join("target");
        let mut cargo = command_in(&tree, env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .args([
                "build",
                "--quiet",
                "--release",
                "--bin",
                "snout",
                "--target-dir",
            ])
            .arg(&target);
        let status = cargo
            .status()
            .map_err(|error| Error::new(format!("cannot run cargo: {error}")))?;
        if !status.success() {
            return Err(Error::new(format!("snout does not build at `{revision}`")));
        }
        Ok(target
            .join("release")
            .join(format!("snout{}", env::consts::EXE_SUFFIX)))
    }
}
