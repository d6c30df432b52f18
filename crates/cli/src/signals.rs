//! Has an interrupt end the program between two files, so that it leaves no part of one.

use std::sync::RwLock;

use crate::output;

const INTERRUPTED: i32 = 130;

/// Is shared by the threads that have a temporary file.
static WRITING: RwLock<()> = RwLock::new(());

/// Takes over the signals that would end the program.
pub fn handle() {
    // Those that whoever started us has ignored, as `nohup` does, must stay so.
    #[cfg(unix)]
    let ignored = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].map(|it| (it, unix::is_ignored(it)));
    // Without a handler an interrupt only ends the program less tidily.
    _ = ctrlc::set_handler(|| {
        let _no_more = WRITING.write();
        output::say("error: interrupted; each file that was written is whole");
        std::process::exit(INTERRUPTED);
    });
    #[cfg(unix)]
    {
        ignored.into_iter().filter(|it| it.1).for_each(|it| unix::ignore(it.0));
        // Passing the limit on a file's size is then an error like a full disk.
        unix::ignore(libc::SIGXFSZ);
    }
}

/// An interrupt waits until this is dropped.
pub fn hold_interrupts() -> impl Sized {
    WRITING.read()
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use libc::{SIG_IGN, c_int};

    pub fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction == SIG_IGN
        }
    }

    pub fn ignore(signal: c_int) {
        // SAFETY: no code runs for an ignored signal.
        unsafe { libc::signal(signal, SIG_IGN) };
    }
}
