//! Lowering the worker's scheduling priority.

use std::io;

/// Lets every other program go first. On Linux it holds only for threads that are started later.
pub(super) fn lower_priority() -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: the call takes no pointer, and changes only this process's scheduling.
    let is_lowered = unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, 19) == 0 };
    #[cfg(windows)]
    // SAFETY: the handle of the current process is always valid.
    let is_lowered = unsafe {
        use windows_sys::Win32::System::Threading as system;
        system::SetPriorityClass(system::GetCurrentProcess(), system::IDLE_PRIORITY_CLASS) != 0
    };
    if is_lowered { Ok(()) } else { Err(io::Error::last_os_error()) }
}
