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
