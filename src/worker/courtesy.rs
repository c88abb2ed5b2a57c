//! What makes a worker a polite guest on someone's own machine.

use std::io;
use std::time::Duration;

use starship_battery::{Manager, State};
use tokio::sync::watch;
use tracing::{info, warn};

const POWER_INTERVAL: Duration = Duration::from_secs(5);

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

/// Whether the machine runs on its battery, as that changes.
pub(super) fn watch_battery() -> watch::Receiver<bool> {
    let (sender, receiver) = watch::channel(false);
    let look = move || {
        let is_on_battery = is_on_battery()?;
        if sender.send_replace(is_on_battery) != is_on_battery {
            info!("{}", if is_on_battery { "Pausing: on battery" } else { "Going on: plugged in" });
        }
        Ok::<_, starship_battery::Error>(())
    };
    if let Err(error) = look() {
        warn!("Cannot tell whether this machine runs on its battery: {error}");
    }
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(POWER_INTERVAL);
            look().ok();
        }
    });
    receiver
}

fn is_on_battery() -> starship_battery::Result<bool> {
    let mut batteries = Manager::new()?.batteries()?.flatten();
    Ok(batteries.any(|battery| battery.state() == State::Discharging))
}
