//! Passing over a test that this machine cannot run.

use std::io::Write;

/// What the test needs, or else `None` after saying that it is skipped.
///
/// With `TRAILBENCH_REQUIRE_GRAPHICS` set, as in `.ci/run`, a lack is a failure.
pub fn or_skip<T>(needed: Option<T>, lack: &str) -> Option<T> {
    if needed.is_none() {
        assert!(std::env::var_os("TRAILBENCH_REQUIRE_GRAPHICS").is_none(), "{lack}");
        // Not `eprintln!`, which the test runner would hide.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        std::io::stderr().write_all(format!("SKIPPED {test}: {lack}\n").as_bytes()).unwrap();
    }
    needed
}
