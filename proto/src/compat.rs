//! Released items that have moved.

/// Writes `number` with a comma between its thousands.
#[deprecated = "number formatting is no part of the protocol; use the `thousands` crate"]
pub fn thousands(number: u64) -> String {
    pawl_numbers::thousands(number)
}

/// Writes `count` with a `noun` whose plural adds an s.
#[deprecated = "number formatting is no part of the protocol; use the `thousands` crate"]
pub fn counted(count: u64, noun: &str) -> String {
    pawl_numbers::counted(count, noun)
}
