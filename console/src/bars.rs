//! Progress bars, which leave the screen when they are dropped.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use tracing::info;

/// Every progress bar on the screen. They draw nothing unless stderr is a terminal.
pub(crate) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Without a terminal, a line this often shows that the work is alive.
const QUIET_INTERVAL: Duration = Duration::from_secs(60);
const STEPS: u64 = 1000;

/// A bar and a line about it, or without a terminal that line now and then in the log.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Instant,
}

impl Progress {
    /// Shows an empty bar with `text`.
    pub fn new(text: &str) -> Self {
        let mut progress =
            Self { bar: styled("{bar:10.green/dim} {wide_msg}"), last_logged: Instant::now() };
        progress.show(0.0, text.to_owned());
        progress
    }

    /// A function that calls [`Self::show`] on a bar of its own, which appears with the first call.
    pub fn callback() -> Box<dyn FnMut(f64, String) + Send> {
        let mut bar = None;
        Box::new(move |share, text| bar.get_or_insert_with(|| Self::new("")).show(share, text))
    }

    /// Fills `share` of the bar, which is from 0 to 1, and shows `text` beside it.
    pub fn show(&mut self, share: f64, text: String) {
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
