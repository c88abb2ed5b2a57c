//! The names of things in a run, as types that cannot be mixed up.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident($number:ty)) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

macro_rules! named {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub String);

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

numbered! {
    /// A job's number within its run. Jobs and tests are numbered from one sequence.
    JobId(u64)
}

numbered! {
    /// A test's number within its run.
    TestId(u64)
}

numbered! {
    /// The id of a test of the queue, within its folder.
    QueueId(u64)
}

numbered! {
    /// A worker's place among those that have joined a run, from 1. Records keep it in place of its name.
    WorkerId(u32)
}

named! {
    /// The id of a net's file. It is empty for an outside engine that plays with its own.
    NetId
}

named! {
    /// What a worker or a trainer calls itself. Several processes may share one name.
    WorkerName
}
