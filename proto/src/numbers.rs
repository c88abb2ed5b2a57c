//! Numbers in messages for people.

/// `number` with a comma between its thousands.
///
/// ```
/// assert_eq!([999, 2_000_000].map(pawl_proto::thousands), ["999", "2,000,000"]);
/// ```
pub fn thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        more => format!("{},{:03}", thousands(more), number % 1000),
    }
}

/// `count` of a `noun` whose plural adds an s.
///
/// ```
/// assert_eq!([1, 1200].map(|count| pawl_proto::counted(count, "pair")), ["1 pair", "1,200 pairs"]);
/// ```
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}
