//! Mesa's Vulkan drivers, by the names of their manifests.

use std::env;
use std::path::PathBuf;
use std::process::Command;

pub(crate) fn manifest(driver: &str) -> Option<PathBuf> {
    let names = [
        format!("{driver}_icd.{}.json", env::consts::ARCH),
        format!("{driver}_icd.json"),
    ];
    let paths = names.map(|name| PathBuf::from("/usr/share/vulkan/icd.d").join(name));
    paths.into_iter().find(|path| path.exists())
}

/// Lets a command find this driver and no other.
pub(crate) fn select<'a>(driver: &str, command: &'a mut Command) -> &'a mut Command {
    for variable in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"] {
        command.env(variable, manifest(driver).expect("the driver is installed"));
    }
    command
        .env("RADV_FORCE_FAMILY", "navi21")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
}
