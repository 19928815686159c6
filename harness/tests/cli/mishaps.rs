//! Trouble with the system loses nothing, and is explained.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::project::{Project, Said};
use crate::shaders::{GRADIENT, LOOP, MAX};

/// A blessed project in which a picture and a text are out of date.
fn changed() -> Project {
    let project = Project::blessed(&[("a/ramp", GRADIENT), ("b/loop", LOOP)]);
    (project.edit("corpus/a/ramp.shader_test", "9 9", "1 1")).edit(
        "corpus/b/loop.shader_test",
        "i < 4",
        "i < 5",
    );
    project
}

/// Checks that the expectations are just those of a `bless` that nothing disturbed.
#[track_caller]
fn assert_is_blessed(project: &Project) {
    project.snout("bless --expectations fresh").exits(0);
    assert_eq!(project.files("expectations"), project.files("fresh"));
}

/// With this, the first write to a file fails.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 0";

#[test]
fn a_bless_that_is_killed_while_writing() {
    let project = changed();
    let before = project.files("expectations");
    let line = "ulimit -c 0; ulimit -f 0; snout bless; kill -l $?";
    project.shell(line).says("XFSZ");
    let (unfinished, kept): (Vec<_>, Vec<_>) = (project.files("expectations").into_iter())
        .partition(|(name, _)| name.contains("unfinished"));
    assert!(!unfinished.is_empty());
    assert_eq!(kept, Vec::from_iter(before));

    project.snout("test").exits(1).says("2 changed");
    project.snout("bless").exits(0);
    assert_is_blessed(&project);
}

#[test]
fn a_full_disk() {
    let project = changed();
    project.write("old", "<!-- an earlier report -->");
    symlink("old", project.path("link")).unwrap();
    let before = project.files("");
    for (command, file) in [
        ("bless ramp", "a/ramp.default.color0@1.png"),
        ("bless loop", "b/loop.yaml"),
        ("test --results old", "old"),
        ("test --junit old", "old"),
        ("test --results link", "old"),
    ] {
        let said = project.shell(&format!("{FULL_DISK}; snout {command}"));
        said.exits(2).says(&format!("{file}: File too large"));
        assert_eq!(project.files(""), before, "{command}");
    }
    project.snout("test --results link").exits(1);
    assert_eq!(project.records("old").len(), 2);

    let said = project.shell("snout test > /dev/full").exits(2);
    said.says("cannot write to standard output: No space left");
}

#[test]
fn a_second_bless_waits_and_says_so() {
    let project = changed();
    let before = project.files("expectations");
    let first = File::open(project.path("expectations")).unwrap();
    first.lock().unwrap();
    let others = [(); 2].map(|()| {
        let mut command = project.command("snout", "");
        command.arg("bless").stdout(Stdio::null());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(child.stderr.take().unwrap()).lines().next();
        let waiting = "Waiting for another `bless` of expectations.";
        assert_eq!(said.unwrap().unwrap(), waiting);
        child
    });
    assert_eq!(project.files("expectations"), before);
    first.unlock().unwrap();
    for mut child in others {
        assert!(child.wait().unwrap().success());
    }
    assert_is_blessed(&project);
}

#[test]
fn a_closed_pipe_does_not_stop_a_bless() {
    let project = changed();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = project.command("snout", "");
    command.stderr(writer.try_clone().unwrap()).stdout(writer);
    Said::by(command.arg("bless")).exits(0);
    assert_is_blessed(&project);
}

#[test]
fn a_bad_link_in_place_of_a_folder_orphans_nothing() {
    let project = Project::blessed(&[("a/max", MAX), ("b/max", MAX)]);
    let before = project.files("expectations");
    fs::remove_dir_all(project.path("corpus/b")).unwrap();
    for (target, cause) in [
        (".", "loop"),
        ("b", "Too many levels of symbolic links"),
        ("absent", "the link leads nowhere"),
    ] {
        symlink(target, project.path("corpus/b")).unwrap();
        for command in ["test", "bless"] {
            project.snout(command).exits(2).says("corpus/b").says(cause);
        }
        assert_eq!(project.files("expectations"), before);
        fs::remove_file(project.path("corpus/b")).unwrap();
    }
}

/// A plain file that not even root can read from its start.
const UNREADABLE: &str = "/proc/self/mem";

#[test]
fn an_unreadable_file_is_trouble_for_its_test_alone() {
    for file in ["corpus/a.shader_test", "expectations/a.yaml"] {
        let project = Project::blessed(&[("a", MAX), ("b", MAX)]);
        fs::remove_file(project.path(file)).unwrap();
        symlink(UNREADABLE, project.path(file)).unwrap();
        let (before, cause) = (project.files(""), format!("{file}: Input/output error"));
        project.snout("test").exits(1).says(&cause).says("1 passed");
        project
            .snout("bless")
            .exits(1)
            .says(&cause)
            .says("REFUSED a");
        assert_eq!(project.files(""), before);
    }
}

#[test]
fn a_missing_validator_is_mentioned() {
    let project = Project::blessed(&[("max", MAX)]);
    let mut command = project.command(env!("CARGO_BIN_EXE_snout"), "");
    command.env("PATH", project.path("corpus")).arg("test");
    Said::by(&mut command).exits(0).never_says("spirv-val");
    let said = Said::by(command.arg("--validate")).exits(0);
    said.says("spirv-val is not installed");
}

#[test]
fn lines_may_end_in_carriage_returns_alone() {
    let project = Project::new();
    let test = format!("# snout: xfail wrong\n{}", MAX.replace("max(", "min("));
    project.test("t", test.replace('\n', "\r"));
    project.write("list", "# The tests.\rcorpus/t.shader_test\r");
    let said = project.snout("run --from-list list").exits(0);
    said.says("1 failed as expected");
}

#[test]
fn colours_in_a_log_are_not_read() {
    let project = Project::new();
    project
        .write("a", "t - FS shader: 12 inst\n")
        .write("b", "\x1b[32mt - FS shader: 11 inst\x1b[0m\n");
    project.snout("compare a b").exits(0).says("12 -> 11");
}
