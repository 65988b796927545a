//! Keeps a panic in the PDF crates to the paper that caused it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and gives the message of its panic instead of printing it. Whatever it borrowed must then be dropped.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    // Only the process's hook can silence a panic. Every other panic goes on to the hook that was there.
    if !std::thread::panicking() {
        HOOK.call_once(|| {
            let earlier = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_GUARDED.get() {
                    earlier(info);
                }
            }));
        });
    }
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|payload| {
        let literal = payload.downcast_ref::<&str>().copied();
        literal.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message").to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_its_message_and_later_work_goes_on() {
        let page = 7;
        assert_eq!(guarded(|| -> u8 { panic!("page {page}") }), Err("page 7".into()));
        assert_eq!(guarded(|| -> u8 { panic!("plain") }), Err("plain".into()));
        assert!(!IS_GUARDED.get());
        assert_eq!(guarded(|| 1), Ok(1));
    }
}
