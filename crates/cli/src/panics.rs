//! Reports a panic as an internal error, in place of Rust's own text.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Error, Result, anyhow};

/// From here on a panic prints nothing, unless a full backtrace is asked for.
pub fn silence() {
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|setting| setting != "full") {
        panic::set_hook(Box::new(|_| {}));
    }
}

/// Turns a panic into an error.
pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(error)?
}

fn error(payload: Box<dyn Any + Send>) -> Error {
    let message = payload.downcast_ref::<String>().map(String::as_str);
    anyhow!("internal error: {}", message.or(payload.downcast_ref().copied()).unwrap_or("a panic"))
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    /// The hook belongs to the process, so this runs itself again as a child.
    #[test]
    fn a_panic_is_one_line() {
        const IS_CHILD: &str = "LAPIDARY_TEST_PANIC";
        if env::var_os(IS_CHILD).is_some() {
            super::silence();
            let error = super::catch::<()>(|| panic!("{} is wrong", u8::MAX)).unwrap_err();
            return crate::output::report(&error);
        }
        let stderr = |backtrace| {
            let mut child = Command::new(env::current_exe().unwrap());
            child.args(["a_panic_is_one_line", "--nocapture"]);
            child.env(IS_CHILD, "").env("RUST_BACKTRACE", backtrace);
            String::from_utf8(child.output().unwrap().stderr).unwrap()
        };
        assert_eq!(stderr("1"), "error: internal error: 255 is wrong\n");
        assert!(stderr("full").contains("panicked at"));
    }
}
