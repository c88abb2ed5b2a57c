//! How the engine asks its host for a net.

use crate::net::Net;

/// The options that say which net plays. The engine itself does not look into them.
#[derive(Debug, Clone)]
pub struct NetChoice {
    /// The value of `DataDir`.
    pub data_dir: String,
    /// The value of `EvalFile`, which may be empty.
    pub eval_file: String,
}

/// Gives the net for a choice, with a name that tells it from any other, or says why it cannot.
pub type LoadNet<'a> = &'a (dyn Fn(&NetChoice) -> Result<(Net, String), String> + Sync);
