//! Leaving the machine to its owner: a low scheduling priority, and no work on the battery.

mod battery;
mod priority;
#[cfg(target_os = "linux")]
mod session;

pub use battery::watch_battery;
use tracing::warn;

/// Lets every other program go first. Call it before any thread is started: on Linux it may run the
/// command again in a new session, and then it does not return.
pub fn lower_priority() {
    priority::lower_priority().unwrap_or_else(|why| warn!("Cannot lower the priority: {why}"));
    #[cfg(target_os = "linux")]
    session::enter_own_session()
        .unwrap_or_else(|why| warn!("Programs in other terminals will not go first: {why}"));
}
