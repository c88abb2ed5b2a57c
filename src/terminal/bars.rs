//! Progress bars, which leave the screen when they are dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::BARS;

/// A bar between its prefix and its message.
pub(crate) fn bar(length: u64) -> ProgressBar {
    styled("{prefix:.bold} {bar:24.green/dim} {wide_msg}", length)
}

/// A line that shows its message.
pub(crate) fn line() -> ProgressBar {
    styled("{wide_msg:.dim}", 0)
}

fn styled(template: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates here are valid");
    let bar = ProgressBar::new(length).with_style(style.progress_chars("━╸─"));
    BARS.add(bar.with_finish(ProgressFinish::AndClear))
}
