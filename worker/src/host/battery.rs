//! Whether the machine runs on its battery.

use std::time::Duration;

use starship_battery::{Manager, State};
use tokio::sync::watch;
use tracing::{info, warn};

const POWER_INTERVAL: Duration = Duration::from_secs(5);

/// Whether the machine runs on its battery, as that changes.
pub fn watch_battery() -> watch::Receiver<bool> {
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
