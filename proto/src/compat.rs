//! Released items that have moved.

use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};

use prost::Message;

use crate::link::Link;
use crate::v1::{Settings, StoredScoring, StoredTestimony};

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

// It was released as unwind safe. The locks of parking_lot only lack the marker.
impl UnwindSafe for Link {}
impl RefUnwindSafe for Link {}

/// These were released with `Eq` and `Hash`, which prost does not derive for the fields that they have gained.
macro_rules! keep_eq_and_hash {
    ($($message:ty),*) => {$(
        impl Eq for $message {}

        impl Hash for $message {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.encode_to_vec().hash(state);
            }
        }
    )*};
}

keep_eq_and_hash!(Settings, StoredScoring, StoredTestimony);
