//! Nothing of the user's is lost, and a name stays text.

use std::fs;

use crate::project::{Project, Said};
use crate::shaders::{GRADIENT, LOOP, MAX, min_for_max};

#[test]
fn bless_replaces_no_file_that_is_not_its_own() {
    let project = Project::new();
    project
        .test("water", MAX)
        .test("snout", MAX)
        .test("ramp", GRADIENT)
        .test("sound", MAX);
    project
        .write("corpus/water.yaml", "version: 1\nsource: water.blend\n")
        .write("corpus/ramp.default.color0@1.png", "notes");
    let mut files = project.files("corpus");
    let said = project.snout("bless --expectations corpus").exits(1);
    said.says("REFUSED water")
        .says("REFUSED snout")
        .says("REFUSED ramp");
    files.insert(
        "sound.yaml".to_owned(),
        project.read("corpus/sound.yaml").into(),
    );
    assert_eq!(project.files("corpus"), files);
}

#[test]
#[cfg(unix)]
fn bless_writes_through_no_link_to_another_file() {
    let project = Project::new();
    project
        .test("a", MAX)
        .test("ramp", GRADIENT)
        .write("expectations/.keep", "");
    project.write("precious", "text");
    for (link, target) in [
        ("a.yaml", "../absent"),
        ("ramp.default.color0@1.png", "../precious"),
    ] {
        std::os::unix::fs::symlink(target, project.path("expectations").join(link)).unwrap();
    }
    project.snout("bless").exits(1).says("2 refused");
    assert!(!project.path("absent").exists());
    assert_eq!(project.read("precious"), "text");
}

#[test]
fn another_corpuss_folder_may_lie_inside() {
    let project = Project::new();
    project
        .write("one/a.shader_test", MAX)
        .write("two/b.shader_test", MAX);
    let [outer, inner] = ["one --expectations all", "two --expectations all/two"];
    for command in ["bless", "test", "bless"] {
        for corpus in [inner, outer] {
            project
                .snout(&format!("{command} --corpus {corpus}"))
                .exits(0);
        }
    }
    assert_eq!(project.names("all"), ["a.yaml", "two/b.yaml"]);

    let files = project.files("all");
    project.write("one/two/b.shader_test", LOOP);
    project
        .snout(&format!("bless --corpus {outer}"))
        .exits(1)
        .says("another corpus's");
    assert_eq!(project.files("all"), files);
}

#[test]
fn a_folder_inside_anothers_takes_none_of_its_files() {
    let project = Project::new();
    project
        .write("one/fx/a.shader_test", MAX)
        .write("two/b.shader_test", MAX);
    project
        .snout("bless --corpus one --expectations all")
        .exits(0);
    let files = project.files("all");
    for folder in ["all", "all/fx"] {
        let said = project.snout(&format!("bless --corpus two --expectations {folder}"));
        said.exits(2).says("one/fx/a.shader_test");
    }
    // A part of the corpus, with its part of the folder, is no other corpus.
    project
        .snout("bless --corpus one/fx --expectations all/fx")
        .exits(0);
    assert_eq!(project.files("all"), files);
}

#[test]
fn two_folders_may_name_their_corpora_in_the_same_way() {
    let project = Project::new();
    project
        .test("a", MAX)
        .write("sub/corpus/b.shader_test", MAX);
    for folder in ["sub", "."] {
        project.snout_in(folder, "bless --expectations .").exits(0);
    }
    assert!(project.path("sub/b.yaml").exists());
}

#[test]
fn an_orphan_of_a_corpus_that_is_not_found_is_kept() {
    let project = Project::blessed(&[("a", MAX)]);
    fs::rename(project.path("corpus"), project.path("moved")).unwrap();
    project.write("other/z.shader_test", LOOP);
    for _ in 0..2 {
        let said = project.snout("bless --corpus other").exits(1);
        said.says("may be another corpus's").never_says("DELETED");
    }
}

#[test]
fn a_moved_corpus_or_a_second_checkout_has_the_same_expectations() {
    let tests = [("a", MAX), ("b", MAX), ("c", LOOP), ("d", MAX)];
    for is_moved in [false, true] {
        let project = Project::blessed(&tests);
        project.copy(&project.path("corpus"), "second");
        if is_moved {
            fs::remove_dir_all(project.path("corpus")).unwrap();
        }
        let bless = || project.snout("bless --corpus second").exits(0);
        bless().says("4 unchanged");
        project.edit("second/c.shader_test", "i < 4", "i < 5");
        fs::remove_file(project.path("second/d.shader_test")).unwrap();
        bless().says("2 unchanged").says("DELETED");
        project.snout("test --corpus second").exits(0);
    }
}

#[test]
fn results_are_blessed_for_the_corpus_that_they_came_from() {
    let project = Project::blessed(&[("a", MAX)]);
    project.write("other/a.shader_test", LOOP);
    let folders = "--corpus other --expectations theirs";
    project
        .snout(&format!("test {folders} --results r"))
        .exits(1);
    let files = project.files("expectations");
    let said = project.snout("bless --from r").exits(1);
    said.says("for corpus/a.shader_test");
    assert_eq!(project.files("expectations"), files);
    for _ in 0..2 {
        project
            .snout("bless --from r --expectations theirs")
            .exits(0);
        project
            .snout(&format!("bless {folders}"))
            .exits(0)
            .says("1 unchanged");
    }
}

#[test]
fn other_peoples_yaml_is_no_orphan() {
    let project = Project::blessed(&[("a", MAX)]);
    project
        .write("expectations/compose.yaml", "version: 3\nservices: {}\n")
        .write("expectations/short.yaml", "version: 1\n")
        .write("expectations/empty.yaml", "");
    for command in ["test", "bless", "compare expectations --fail-on status"] {
        project.snout(command).exits(0);
    }
    project.test("short", MAX).test("empty", MAX);
    project.snout("bless").exits(1).says("1 refused");
    assert_eq!(project.read("expectations/short.yaml"), "version: 1\n");
}

#[test]
fn a_report_replaces_no_input() {
    let project = Project::blessed(&[("a", MAX)]);
    project.snout("test --results r").exits(0);
    project.write("old.jsonl", project.read("r"));
    project.write("corpus/noise.glslh", "float noise();");
    project.write("a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    project.write("corpus/parts.txt", "const int N = 4;");
    project.write("own.rules", "# None yet.");
    project.write("list", "corpus/a.shader_test");
    let files = project.files("");
    for command in [
        "test --results expectations/a.yaml",
        "test --coverage corpus/parts.txt",
        "test --rules own.rules --junit own.rules",
        "test --results same --junit ./same",
        "run --from-list list --results list",
        "compile a.wgsl -o corpus/parts.txt",
        "compare expectations -o expectations/a.yaml",
        "compare expectations -o old.jsonl",
        "history HEAD -o corpus/noise.glslh",
        "run a.wgsl --results a.wgsl",
        "compile a.wgsl -o ./a.wgsl",
        "compile a.wgsl --results corpus/a.shader_test",
        "reduce corpus/a.shader_test -o corpus/a.shader_test",
        "compare r expectations -o ./r",
        "compare expectations -o corpus/a.shader_test",
        "bless --results corpus/a.shader_test",
        "bless --from r --results r",
        "test --junit corpus/a.shader_test",
    ] {
        project.snout(command).exits(2).says("would be replaced");
    }
    assert_eq!(project.files(""), files);
}

#[test]
fn a_report_replaces_an_earlier_one() {
    let project = Project::blessed(&[("a", MAX)]);
    for command in [
        "test --results r --junit j --coverage c",
        "test --coverage c.html",
        "bless --results expectations/r.jsonl",
        "compile corpus/a.shader_test -o m",
        "compare r expectations -o d",
        "compare r expectations -o d.txt",
        "compare r expectations -o d.md",
    ] {
        project.snout(command).exits(0);
        project.snout(command).exits(0);
    }
    assert_eq!(project.records("expectations/r.jsonl").len(), 1);
}

/// Runs the first command that `snout test` suggests for this purpose.
#[cfg(unix)]
fn follow(project: &Project, purpose: &str) {
    let said = project.snout("test").exits(1);
    let command = said
        .out
        .split(purpose)
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    Said::by(project.command("bash", "").args(["-c", command])).exits(0);
}

#[test]
#[cfg(unix)]
fn a_suggested_command_does_only_what_it_says() {
    for name in ["corpus", "-v", "a b\n\t'##[c", "t.shader_test"] {
        let project = Project::blessed(&[(name, LOOP), ("u-gone", MAX), ("z", LOOP)]);
        fs::remove_file(project.path("corpus/u-gone.shader_test")).unwrap();
        for name in [name, "z"] {
            project.test(name, LOOP.replace("i < 4", "i < 5"));
        }
        follow(&project, "To delete it: ");
        project.snout("test").says("0 passed, 2 changed (");
        follow(&project, "To accept this: ");
        project
            .snout("test")
            .says("1 passed, 1 changed (")
            .says("CHANGED z");
    }
}

#[test]
fn an_impossible_name_costs_one_test() {
    let project = Project::new();
    project.test(&"a".repeat(240), GRADIENT).test("z", MAX);
    project.snout("bless -j1").exits(1).says("1 refused");
    assert_eq!(project.names("expectations"), ["z.yaml"]);
    let said = project
        .snout("test -j1 --artifacts out --dump-spirv out")
        .exits(1);
    said.says("1 passed, 1 changed");
}

#[test]
fn a_checkout_with_crlf_is_not_rewritten() {
    let project = Project::blessed(&[("t", LOOP)]);
    let file = "expectations/t.yaml";
    let text = project.read(file).replace('\n', "\r\n");
    project
        .write(file, &text)
        .snout("bless")
        .exits(0)
        .says("1 unchanged");
    assert_eq!(project.read(file), text);
}

#[test]
fn a_hooks_variables_do_not_reach_git() {
    let project = Project::blessed(&[("t", LOOP)]);
    project.write("Cargo.toml", "").commit("One");
    project.commit("Two");
    project.write("staged", "").git("add staged");
    let in_hook = |arguments: &str| {
        let mut snout = project.command("snout", "");
        snout
            .env("CARGO", "false")
            .env("GIT_DIR", project.path(".git"));
        snout.env("GIT_INDEX_FILE", project.path(".git/index"));
        Said::by(snout.args(arguments.split(' ')))
    };
    in_hook("compare HEAD --fail-on status").exits(0);
    in_hook("compare HEAD~1 --rebuild corpus").exits(2);
    assert_eq!(project.git("branch --show-current"), "main");
    assert_eq!(project.git("diff --cached --name-only"), "staged");
}

#[test]
#[cfg(unix)]
fn a_name_is_no_workflow_command_and_no_formula() {
    let names = ["::warning::x", " ::error::x", "##[error]x", "\t=1+1"];
    let project = Project::blessed(&names.map(|name| (name, LOOP)));
    for name in names {
        project.test(name, LOOP.replace("i < 4", "i < 5"));
    }
    for command in ["compare expectations", "test -o csv"] {
        let said = project.snout(command).never_says("##[");
        assert!(
            said.out
                .lines()
                .all(|line| !line.trim_start().starts_with("::"))
        );
    }
    assert!(project.read("csv/results.csv").contains("./\t=1+1,"));
}

#[test]
fn annotations_are_few_and_start_at_the_repositorys_root() {
    let project = Project::new();
    for index in 0..12 {
        project.write(&format!("game/corpus/{index}.shader_test"), min_for_max());
    }
    project.commit("One");
    let said = project.snout_in("game", "run corpus --github").exits(1);
    assert_eq!(said.out.matches("::error file=game/corpus/").count(), 10);
}

#[test]
fn conflict_markers_are_called_that_in_any_file() {
    for (file, text, command) in [
        (
            "corpus/t.shader_test",
            MAX.replace("SIZE", "<<<<<<< HEAD\nSIZE"),
            "run corpus",
        ),
        (
            "corpus/snout.yaml",
            "<<<<<<< HEAD\n".to_owned(),
            "run corpus",
        ),
        (
            "skips",
            "<<<<<<< HEAD\n".to_owned(),
            "run corpus --skips skips",
        ),
        (
            "log",
            "<<<<<<< HEAD\na - FS shader: 1 inst\n".to_owned(),
            "compare log log",
        ),
    ] {
        let project = Project::new();
        project.test("t", MAX).write(file, text);
        assert!(!project.snout(command).says("conflict markers").succeeded());
    }
}
