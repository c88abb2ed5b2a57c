//! Which first layer a side uses, by where its king stands.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const NONE: &str = "none";
const RULE: &str = "none, or the bucket (0 to 63) of each king square from a1: 32 numbers for a \
                    mirrored net, and 64 for another";

/// The bucket of each king square, from a1. A mirrored net has only the files a to d. The table is
/// empty for a net with one first layer.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct KingBuckets(Vec<u8>);

impl KingBuckets {
    /// What a table may be, for people.
    #[doc(hidden)]
    pub const RULE: &str = RULE;

    /// Checks `table`. One that puts every square in bucket 0 is the same as none.
    pub fn new(table: Vec<u8>) -> Result<Self, String> {
        if ![0, 32, 64].contains(&table.len()) {
            Err(format!("king_buckets is {RULE}; it has {} numbers", table.len()))
        } else if let Some(bucket) = table.iter().find(|&&bucket| bucket >= 64) {
            Err(format!("king_buckets is {RULE}; it has the bucket {bucket}"))
        } else if table.iter().all(|&bucket| bucket == 0) {
            Ok(Self::default())
        } else {
            Ok(Self(table))
        }
    }

    /// How many first layers the net has.
    pub fn count(&self) -> usize {
        self.0.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }

    /// The table.
    #[inline(always)]
    pub fn table(&self) -> &[u8] {
        &self.0
    }
}

/// Reads `none`, or numbers with commas or spaces between them, and perhaps brackets around them.
impl FromStr for KingBuckets {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case(NONE) {
            return Ok(Self::default());
        }
        let is_separator = |c: char| c.is_whitespace() || ",[]".contains(c);
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        let number = |word: &str| {
            word.parse().map_err(|_| format!("king_buckets is {RULE}; it has {word:.20?}"))
        };
        Self::new(words.map(number).collect::<Result<_, _>>()?)
    }
}

impl fmt::Display for KingBuckets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str(NONE) } else { write!(f, "{:?}", self.0) }
    }
}

impl Serialize for KingBuckets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_empty() { NONE.serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for KingBuckets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Text(String),
            Table(Vec<u8>),
        }
        let read = match Written::deserialize(deserializer) {
            Ok(Written::Text(text)) => text.parse(),
            Ok(Written::Table(table)) => Self::new(table),
            Err(_) => Err(format!("king_buckets is {RULE}")),
        };
        read.map_err(de::Error::custom)
    }
}
