//! Asks Khronos's validator, where it is installed.

use std::io::{self, Write};
use std::process::{Command, Stdio};

const PROGRAM: &str = "spirv-val";

/// Whether there is no validator to ask.
pub(crate) fn is_missing() -> bool {
    let tried = Command::new(PROGRAM).arg("--version").output();
    tried.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// What `spirv-val` finds wrong with a module. Without that program, nothing is.
pub(crate) fn complaint(words: &[u32]) -> io::Result<Option<String>> {
    let spawned = Command::new(PROGRAM)
        .args(["--target-env", "vulkan1.3"])
        // These are features of a device, which a module uses without declaring them.
        .args([
            "--scalar-block-layout",
            "--workgroup-scalar-block-layout",
            "-",
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = match spawned {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        spawned => spawned?,
    };
    // It reads all of its input before it says anything, so neither pipe can fill up.
    let input = child.stdin.take();
    let sent = input.map(|mut input| input.write_all(bytemuck::cast_slice(words)));
    let output = child.wait_with_output()?;
    if output.status.success() {
        return sent.transpose().map(|_| None);
    }
    Ok(Some(
        String::from_utf8_lossy(&output.stderr).trim().to_owned(),
    ))
}
