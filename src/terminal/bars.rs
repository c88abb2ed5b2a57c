//! Progress bars, which leave the screen when they are dropped.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::info;

use super::BARS;

/// Without a terminal, a line this often shows that the work is alive.
const QUIET_INTERVAL: Duration = Duration::from_secs(60);
const STEPS: u64 = 1000;

/// A bar and a line about it, or without a terminal that line now and then in the log.
pub(crate) struct Progress {
    bar: ProgressBar,
    last_logged: Instant,
}

impl Progress {
    pub(crate) fn new(text: &str) -> Self {
        let mut progress =
            Self { bar: styled("{bar:10.green/dim} {wide_msg}"), last_logged: Instant::now() };
        progress.show(0.0, text.to_owned());
        progress
    }

    /// `share` is from 0 to 1.
    pub(crate) fn show(&mut self, share: f64, text: String) {
        if self.bar.is_hidden() && self.last_logged.elapsed() >= QUIET_INTERVAL {
            info!("{text}");
            self.last_logged = Instant::now();
        }
        self.bar.set_position((share * STEPS as f64) as u64);
        self.bar.set_message(text);
    }
}

/// A line that shows its message.
pub(crate) fn line() -> ProgressBar {
    styled("{wide_msg:.dim}")
}

fn styled(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates here are valid");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("━╸─"));
    BARS.add(bar.with_finish(ProgressFinish::AndClear))
}
