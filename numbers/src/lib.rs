//! Numbers as people read and type them. It knows nothing of what they count.
//!
//! This crate is internal to Pawl, and its API may change in any release.

use thousands::Separable;

/// Writes `number` with a comma between its thousands.
///
/// ```
/// assert_eq!([999, 2_000_000].map(pawl_numbers::thousands), ["999", "2,000,000"]);
/// ```
pub fn thousands(number: u64) -> String {
    number.separate_with_commas()
}

/// Writes `count` with a `noun` whose plural adds an s.
///
/// ```
/// assert_eq!([1, 1200].map(|count| pawl_numbers::counted(count, "pair")), ["1 pair", "1,200 pairs"]);
/// ```
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Writes an Elo difference with its margin, as in `+12 ±30`.
pub fn elo(elo: f64, margin: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("{:+} ±{}", elo.round() + 0.0, margin.round())
}

/// Writes a duration as `H:MM:SS`.
pub fn clock(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Reads `2000000`, `2,000,000`, `2_000_000`, `2e6`, `2000k` or `2m`.
pub fn read_count(text: &str) -> Option<i64> {
    let text = text.trim().to_ascii_lowercase();
    let mut groups = text.split([',', '_']).skip(1);
    if groups.any(|group| group.trim_end_matches(['k', 'm']).len() != 3) {
        return None;
    }
    let digits = text.replace([',', '_'], "");
    let scaled = || {
        let number: f64 = digits.replace('k', "e3").replace('m', "e6").parse().ok()?;
        (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
    };
    digits.parse().ok().or_else(scaled)
}
