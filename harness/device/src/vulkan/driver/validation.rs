//! Listens to Khronos's validation layer.

use std::ffi::{CStr, c_void};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use ash::vk;

use crate::{Error, Result};

pub(super) const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// The first message that nobody has been told of. A worker has one device.
static MESSAGE: Mutex<Option<String>> = Mutex::new(None);

pub(super) fn messenger() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(listen))
}

pub(super) fn check() -> Result<()> {
    match MESSAGE
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take()
    {
        Some(message) => Err(Error::Driver(message)),
        None => Ok(()),
    }
}

unsafe extern "system" fn listen(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, whose strings last until this returns.
    let (id, text) = unsafe {
        (
            (*data).message_id_name_as_c_str(),
            (*data).message_as_c_str(),
        )
    };
    let [id, text] = [id, text].map(|text| text.unwrap_or_default().to_string_lossy());
    // The text holds addresses, so only the id is fit for a record's reason.
    let message = format!("the validation layer reports {id}\n{text}");
    // If the driver now crashes, this is the explanation.
    _ = writeln!(io::stderr(), "{message}");
    let mut first = MESSAGE.lock().unwrap_or_else(PoisonError::into_inner);
    first.get_or_insert(message);
    vk::FALSE
}
