//! The way of a test of the queue: the admin adds and steers it, workers build it and are given its
//! pairs, and their results end it.

mod builds;
mod commands;
mod dispatch;
mod results;

pub(crate) use self::dispatch::Wait;
