//! How a call fails: with a code, a message for its thread, and no panic.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. A later release may add to these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum TrailbenchStatus {
    /// It did its work.
    Ok = 0,
    /// A pointer was null.
    NullPointer = 1,
    /// An algorithm, a setting or a value was refused.
    BadSetting = 2,
    /// A slot or a count was out of range.
    BadIndex = 3,
    /// The trail has been released, or has faded. Nothing was changed.
    StaleTrail = 4,
    /// These settings cannot be streamed.
    NotStreamed = 5,
    /// The library has a fault. Free the pool.
    Panic = 6,
}

pub(crate) type Outcome<T = ()> = Result<T, TrailbenchStatus>;

thread_local! {
    /// It ends on a NUL.
    static MESSAGE: RefCell<String> = RefCell::new("\0".to_owned());
}

impl TrailbenchStatus {
    /// Leaves the message.
    pub(crate) fn because(self, cause: impl Display) -> Self {
        MESSAGE.with_borrow_mut(|message| {
            message.clear();
            write!(message, "{cause}\0").ok();
        });
        self
    }
}

pub(crate) fn guarded(call: impl FnOnce() -> Outcome) -> TrailbenchStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(outcome) => outcome.err().unwrap_or(TrailbenchStatus::Ok),
        Err(panic) => {
            let text =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            TrailbenchStatus::Panic
                .because(format_args!("Trailbench has a fault: {}", text.unwrap_or_default()))
        }
    }
}

pub(crate) fn given<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| TrailbenchStatus::NullPointer.because(format_args!("`{name}` is null")))
}

/// Why this thread's last call failed, in UTF-8. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_last_error() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let count = 7;
        assert_eq!(guarded(|| panic!("lost {count}")), TrailbenchStatus::Panic);
        assert_eq!(MESSAGE.with_borrow(String::clone), "Trailbench has a fault: lost 7\0");
    }
}
