//! The HTML reports, worked in Chromium.
//!
//! Each test adds a script to a page. The script uses the page as a reader would, and leaves what it
//! saw in the title, which Chromium then prints.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::{Value, json};

const HELPERS: &str = "
    const all = (selector) => [...document.querySelectorAll(selector)];
    const names = () => all('#shaders tbody tr').filter((row) => row.checkVisibility())
        .map((row) => row.cells[0].firstChild.textContent);
    const enter = (selector, value) => {
        const control = document.querySelector(selector);
        control.value = value;
        control.dispatchEvent(new Event('input', { bubbles: true }));
    };";

/// A name that would change the title if it were taken for HTML.
const HOSTILE: &str = "<img src=x onerror=document.title=1>";

/// Makes a page in a folder.
type Page = fn(&Path) -> Result<String, Failed>;

fn record(name: &str, instructions: u32, color: &str) -> String {
    let record = json!({
        "version": 1, "name": name, "profile": "default", "status": "pass",
        "shaders": [{"stage": "fs", "stats": {"instructions": instructions}}],
        "outputs": {"color0@1": {"size": "8x4", "hash": &color[1..], "colors": {color: 32}}},
    });
    format!("{record}\n")
}

/// The page for three shaders that change by +50%, -20% and +10%, the first with a new colour.
fn comparison(folder: &Path) -> Result<String, Failed> {
    let (green, red) = ("#00ff00ff", "#ff0000ff");
    let before = [
        record("sky", 10, green),
        record("water", 100, green),
        record(HOSTILE, 50, green),
    ];
    let after = [
        record("sky", 15, red),
        record("water", 80, green),
        record(HOSTILE, 55, green),
    ];
    for (side, records) in [("before", before), ("after", after)] {
        fs::write(folder.join(format!("{side}.jsonl")), records.concat())?;
        fs::create_dir(folder.join(side))?;
        fs::write(
            folder.join(side).join("sky.default.fs.ir"),
            format!("same\n{side}\n"),
        )?;
    }
    snout(
        folder,
        "compare before.jsonl after.jsonl --ir before after --format html",
    )
}

/// The page for two files. In the second, 4 invocations take 3 trips each, and none gets to line 9.
fn coverage(folder: &Path) -> Result<String, Failed> {
    let test = |code: &str| {
        format!(
            "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 4) in; shared int sum;\n\
             void main() {{ // {HOSTILE}\n{code}}}\n[test]\ncompute 1 1 1\n"
        )
    };
    let code = "uint x = gl_LocalInvocationIndex;\nfor (int i = 0; i < 3; i++) x = x * x + x / 3u;\n\
                if (x == 99u)\nsum = 1;\n";
    fs::write(folder.join("all.shader_test"), test(""))?;
    fs::write(folder.join("some.shader_test"), test(code))?;
    snout(folder, "run . --coverage coverage.html")?;
    Ok(fs::read_to_string(folder.join("coverage.html"))?)
}

fn snout(folder: &Path, arguments: &str) -> Result<String, Failed> {
    let mut snout = Command::new(env!("CARGO_BIN_EXE_snout"));
    let output = snout
        .current_dir(folder)
        .env_remove("GITHUB_ACTIONS")
        .args(arguments.split(' '))
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// What `script`, the body of a function, returns on the page.
fn evaluate(browser: &str, page: Page, script: &str) -> Result<Value, Failed> {
    let folder = tempfile::tempdir()?;
    let script = format!(
        "<script>addEventListener('load', () => {{ {HELPERS}
            document.title = JSON.stringify((() => {{ {script} }})()); }})</script>"
    );
    let path = folder.path().join("page.html");
    fs::write(&path, page(folder.path())? + &script)?;

    let mut chromium = Command::new(browser);
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--dump-dom"]);
    // Chromium refuses to start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(&path)?) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!(
        "--user-data-dir={}",
        folder.path().join("profile").display()
    ));
    let dom = String::from_utf8(chromium.arg(&path).output()?.stdout)?;
    let title = dom
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"));
    let title = title.ok_or("Chromium printed no page")?.0;
    Ok(serde_json::from_str(
        &title.replace("&lt;", "<").replace("&gt;", ">"),
    )?)
}

fn cases() -> [(&'static str, Page, &'static str, Value); 6] {
    [
        (
            "the_table_sorts_by_name_and_by_change",
            comparison,
            "const seen = [names()];
             for (const column of [2, 2, 0]) {
                 all('#shaders th button')[column].click();
                 seen.push(names());
             }
             return seen;",
            json!([
                ["sky", "water", HOSTILE],
                ["water", HOSTILE, "sky"],
                ["sky", HOSTILE, "water"],
                [HOSTILE, "sky", "water"]
            ]),
        ),
        (
            "the_table_filters_by_name_and_by_effect",
            comparison,
            "enter('.filters select', 'any-hurt');
             const hurt = names();
             enter('.filters input', 'SKY fs');
             return [hurt, names(), document.querySelector('output').value];",
            json!([["sky", HOSTILE], ["sky"], "1 of 3"]),
        ),
        (
            "pictures_load_and_the_plot_has_its_dots",
            comparison,
            "const y = (selector) => all(selector)[0].getBoundingClientRect().y;
             return [all('img').map((image) => image.naturalWidth), all('circle').length,
                     y('circle.hurt') < y('.zero') && y('.zero') < y('circle.helped')];",
            json!([[8, 8, 8], 3, true]),
        ),
        (
            "a_link_opens_the_diff_of_the_ir",
            comparison,
            "const shown = () => all('del, ins').filter((line) => line.checkVisibility())
                 .map((line) => line.textContent);
             const before = shown();
             all('#shaders a')[0].click();
             return [before, shown()];",
            json!([[], ["-before\n", "+after\n"]]),
        ),
        (
            "coverage_shows_hits_heat_and_what_never_ran",
            coverage,
            "const rows = all('#file-1 tbody tr').filter((row) => row.cells[1].textContent);
             const shade = (row) => getComputedStyle(row.cells[4]).backgroundColor;
             const hottest = rows.find((row) => row.style.getPropertyValue('--heat') === '100%');
             return [rows.map((row) => row.cells[1].textContent).join(), rows[0].cells[4].textContent,
                     all('.missed').map((row) => row.cells[0].textContent),
                     hottest.cells[0].textContent, shade(hottest) !== shade(rows[0])];",
            json!(["4,4,16,4,0", format!("void main() {{ // {HOSTILE}"), ["9"], "7", true]),
        ),
        (
            "coverage_filters_the_files_with_code_that_never_ran",
            coverage,
            "enter('.filters select', 'partial');
             return all('#files tbody tr').filter((row) => row.checkVisibility())
                 .map((row) => [row.cells[0].textContent, row.cells[1].textContent]);",
            json!([["some.shader_test", "4 of 5 80%"]]),
        ),
    ]
}

fn main() -> ExitCode {
    let runs = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let browser = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find(runs);
    let is_ignored = browser.is_none() && std::env::var_os("SNOUT_REQUIRE_TOOLS").is_none();
    let trials = cases().map(|(name, page, script, expected)| {
        let test =
            move || match evaluate(browser.ok_or("Chromium is not on the PATH")?, page, script)? {
                seen if seen == expected => Ok(()),
                seen => Err(format!("expected {expected}, but the page gave {seen}").into()),
            };
        Trial::test(name, test).with_ignored_flag(is_ignored)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}
