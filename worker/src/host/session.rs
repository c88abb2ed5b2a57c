//! With Linux's autogroups (sched(7)) the CPU is shared among sessions, and a process's priority counts
//! only within its own. So a worker plays in a session of its own, and lowers the priority of that.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::{env, fs, io};

use libc::{SIGCONT, SIGINT, SIGKILL, SIGSTOP, SIGTERM, SIGTSTP};
use tokio::signal::unix::{SignalKind, signal};

/// Returns in a process whose session has the lowest priority, or if the system has no autogroups.
/// A process that was started from a terminal stays there to pass signals on, and ends as its child does.
pub(super) fn enter_own_session() -> io::Result<()> {
    let enabled = fs::read_to_string("/proc/sys/kernel/sched_autogroup_enabled");
    if !enabled.is_ok_and(|text| text.trim() == "1") {
        return Ok(());
    }
    // SAFETY: the call takes no pointer.
    let session = unsafe { libc::getsid(0) };
    if session as u32 == std::process::id() {
        return lower_session();
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let code = runtime.block_on(relay())?;
    std::process::exit(code)
}

/// The kernel takes one such change in a tenth of a second from all unprivileged processes together.
fn lower_session() -> io::Result<()> {
    const TRIES: usize = 100;
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(110);
    for _ in 1..TRIES {
        match fs::write("/proc/self/autogroup", "19") {
            Err(busy) if busy.kind() == io::ErrorKind::WouldBlock => std::thread::sleep(PAUSE),
            written => return written,
        }
    }
    Err(io::Error::other("the kernel is too busy to change this session's priority"))
}

/// Runs this command again in a new session, and gives its exit code.
async fn relay() -> io::Result<i32> {
    let listen = |number| signal(SignalKind::from_raw(number));
    let mut interrupt = listen(SIGINT)?;
    let mut terminate = listen(SIGTERM)?;
    let mut suspend = listen(SIGTSTP)?;
    let mut resume = listen(SIGCONT)?;
    let mut child_changed = signal(SignalKind::child())?;

    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1));
    let parent = std::process::id();
    let leave = move || {
        // SAFETY: these calls take no pointers, and may be made between fork and exec.
        let has_left = unsafe {
            libc::setsid() != -1
                && libc::prctl(libc::PR_SET_PDEATHSIG, SIGKILL) == 0
                && libc::getppid() as u32 == parent
        };
        if has_left { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: `leave` neither allocates nor takes a lock.
    let mut child = unsafe { command.pre_exec(leave) }.spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code().unwrap_or(128 + status.signal().unwrap_or(0)));
        }
        let number = tokio::select! {
            _ = interrupt.recv() => SIGINT,
            _ = terminate.recv() => SIGTERM,
            _ = suspend.recv() => SIGSTOP,
            _ = resume.recv() => SIGCONT,
            _ = child_changed.recv() => continue,
        };
        // SAFETY: the calls take no pointers. The child is not reaped yet, so its id is still its own.
        unsafe {
            libc::kill(child.id() as libc::pid_t, number);
            if number == SIGSTOP {
                libc::raise(SIGSTOP);
            }
        }
    }
}
