//! Runs a filter's command on one module.
//!
//! All that it reads and writes are files in a scratch folder. Unlike a pipe, a file never makes
//! either side wait, not even when the command leaves a child behind that holds it open.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use snout_compiler::Stage;

use super::filter::SpirvFilter;
use crate::limits::FILTER_BYTES;

/// The bytes of what it printed that are reported.
const MAX_COMPLAINT: u64 = 4 << 10;

/// The shortest and the longest time between two looks at a running command.
const PAUSES: [Duration; 2] = [Duration::from_micros(500), Duration::from_millis(20)];

pub(super) struct Ran {
    pub(super) end: End,
    /// The start of what it printed.
    pub(super) complaint: String,
}

pub(super) enum End {
    /// It succeeded. An output that it did not write is empty.
    Output(Vec<u8>),
    Failure(ExitStatus),
    TooLarge,
    TooSlow,
}

pub(super) fn run(filter: &SpirvFilter, stage: Stage, module: &[u8]) -> io::Result<Ran> {
    let folder = tempfile::Builder::new().prefix("snout-filter").tempdir()?;
    let [input, output, log] = ["in.spv", "out.spv", "log"].map(|name| folder.path().join(name));
    fs::write(&input, module)?;

    let mut words = filter.words.iter().map(|word| {
        word.replace("{stage}", stage.short_name())
            .replace("{in}", &input.to_string_lossy())
            .replace("{out}", &output.to_string_lossy())
    });
    let mut command = Command::new(words.next().unwrap_or_default());
    let mentions = |place: &str| filter.words.iter().any(|word| word.contains(place));
    let printed = File::create(&log)?;
    let stdin = if mentions("{in}") {
        Stdio::null()
    } else {
        File::open(&input)?.into()
    };
    let stdout = if mentions("{out}") {
        printed.try_clone()?
    } else {
        File::create(&output)?
    };
    command
        .args(words)
        .stdin(stdin)
        .stdout(stdout)
        .stderr(printed);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    let end = wait(&mut command.spawn()?, filter.timeout, [&output, &log])?;
    // The scratch folder's name would make each run's reason different.
    let scratch = format!("{}{MAIN_SEPARATOR}", folder.path().display());
    let complaint = String::from_utf8_lossy(&start_of(&log, MAX_COMPLAINT)?).replace(&scratch, "");
    Ok(Ran { end, complaint })
}

/// `files` are the output, and all else that the command writes.
fn wait(child: &mut Child, timeout: Duration, files: [&Path; 2]) -> io::Result<End> {
    let start = Instant::now();
    let is_too_large =
        |path: &&Path| fs::metadata(path).is_ok_and(|file| file.len() > FILTER_BYTES.maximum);
    loop {
        let exit = child.try_wait()?;
        let end = match exit {
            _ if files.iter().any(is_too_large) => End::TooLarge,
            Some(exit) if exit.success() => End::Output(start_of(files[0], FILTER_BYTES.maximum)?),
            Some(exit) => End::Failure(exit),
            None if start.elapsed() > timeout => End::TooSlow,
            None => {
                thread::sleep((start.elapsed() / 16).clamp(PAUSES[0], PAUSES[1]));
                continue;
            }
        };
        if exit.is_none() {
            kill(child)?;
        }
        return Ok(end);
    }
}

/// Ends a command that is still running, and those that it started.
fn kill(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        // It may have left its group, and is then killed alone.
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    child.kill()?;
    child.wait().map(drop)
}

/// Whatever is not a plain file counts as empty.
fn start_of(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path)?.take(length).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
