//! Catches the panics of a test, and keeps them off the terminal.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    /// What the last panic in a test said, and where.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `test`, and gives the message of its panic if it has one.
pub(super) fn catch<T>(test: impl FnOnce() -> T) -> Result<T, String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(install_hook);

    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(test));
    IS_CATCHING.set(was_catching);
    let message = MESSAGE.take();
    result.map_err(|_| format!("panicked{message}"))
}

/// A panic outside a test, or one that the user wants a backtrace of, goes to the earlier hook.
fn install_hook() {
    let earlier = panic::take_hook();
    let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    panic::set_hook(Box::new(move |info| {
        if IS_CATCHING.get() {
            let place = info.location().map(|place| format!(" at {place}"));
            let message = info.payload_as_str().unwrap_or("no message");
            MESSAGE.set(format!("{}: {message}", place.unwrap_or_default()));
        }
        if wants_backtrace || !IS_CATCHING.get() {
            earlier(info);
        }
    }));
}
