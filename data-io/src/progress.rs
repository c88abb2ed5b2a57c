//! How long work tells its caller that it is alive.

/// It is called with the share of the work that is done, from 0 to 1, and a line for people.
pub type OnProgress = Box<dyn FnMut(f64, String) + Send>;
