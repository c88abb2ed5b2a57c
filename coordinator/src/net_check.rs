//! All that the coordinator learns about a net. To it a net is bytes, so the wiring supplies the functions.

use pawl_games::GameKind;
use pawl_proto::v1::NetInfo;
use pawl_proto::versions::net_format;

/// Gives the kind of the net in a file, or says why it cannot play a game.
pub type CheckNet = fn(GameKind, &[u8]) -> Result<String, String>;

/// Gives the time that a node takes with the net in a file, in percent of the usual.
#[doc(hidden)]
pub type NetCost = fn(&[u8]) -> u32;

#[derive(Clone, Copy)]
pub(crate) struct NetCheck {
    pub(crate) kind: CheckNet,
    pub(crate) cost: NetCost,
}

impl NetCheck {
    /// The net in `bytes` without its id and its generation, or why it cannot play `game`.
    pub(crate) fn describe(self, game: GameKind, bytes: &[u8]) -> Result<NetInfo, String> {
        let kind = (self.kind)(game, bytes)?;
        let cost_percent = (self.cost)(bytes);
        Ok(NetInfo { kind, cost_percent, format: net_format(bytes), ..NetInfo::default() })
    }
}
