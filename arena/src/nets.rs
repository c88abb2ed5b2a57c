//! Both engines at once, for code that passes nets on without caring which game they play.

use pawl_alphabeta::{Net, Simd};
use pawl_games::GameKind;
use pawl_mcts::net::Network;

/// A net for either game.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum AnyNet {
    Chess(Net),
    Janggi(Network),
}

/// Why some bytes are not the net that is needed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum AnyNetError {
    #[error(transparent)]
    Chess(#[from] pawl_alphabeta::NetError),
    #[error(transparent)]
    Janggi(#[from] pawl_mcts::net::NetError),
    #[error("it plays {plays}, not {wanted}")]
    OtherGame { plays: GameKind, wanted: GameKind },
}

impl AnyNet {
    /// No net file is larger than this.
    pub const MAX_FILE_BYTES: usize = Network::MAX_FILE_BYTES;

    /// Reads a file in Pawl's format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, AnyNetError> {
        Ok(match Network::is_file(bytes) {
            true => Self::Janggi(Network::from_bytes(bytes)?),
            false => Self::Chess(Net::from_bytes(bytes)?),
        })
    }

    /// Reads that, or whatever else [`Net::from_any_format`] does.
    pub fn from_any_format(bytes: &[u8]) -> Result<Self, AnyNetError> {
        match Network::is_file(bytes) {
            true => Self::from_bytes(bytes),
            false => Ok(Self::Chess(Net::from_any_format(bytes)?)),
        }
    }

    /// The net as a file in Pawl's format.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Chess(net) => net.to_bytes(),
            Self::Janggi(network) => network.to_bytes(),
        }
    }

    /// `texel`, `nnue` or `mcts`.
    pub fn kind(&self) -> String {
        match self {
            Self::Chess(net) => net.kind().to_string(),
            Self::Janggi(_) => Network::KIND.to_owned(),
        }
    }

    /// The time that a node takes with it, in percent of the usual. Only NNUEs differ, by their shapes.
    #[doc(hidden)]
    pub fn cost_percent(&self) -> u32 {
        match self {
            Self::Chess(Net::Nnue(network)) => network.shape().cost_percent(),
            _ => 100,
        }
    }

    /// The game that it plays.
    pub fn game(&self) -> GameKind {
        match self {
            Self::Chess(_) => GameKind::Chess,
            Self::Janggi(_) => GameKind::Janggi,
        }
    }

    /// Returns the net if it plays `wanted`.
    pub fn of_game(self, wanted: GameKind) -> Result<Self, AnyNetError> {
        if self.game() == wanted { Ok(self) } else { Err(self.unfit_for(wanted)) }
    }

    /// The net, if it plays chess.
    pub fn chess(self) -> Result<Net, AnyNetError> {
        let Self::Chess(net) = self else { return Err(self.unfit_for(GameKind::Chess)) };
        Ok(net)
    }

    /// The net, if it plays Janggi.
    pub fn janggi(self) -> Result<Network, AnyNetError> {
        let Self::Janggi(network) = self else { return Err(self.unfit_for(GameKind::Janggi)) };
        Ok(network)
    }

    fn unfit_for(&self, wanted: GameKind) -> AnyNetError {
        AnyNetError::OtherGame { plays: self.game(), wanted }
    }
}

/// How this build plays on this machine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fingerprint {
    /// Builds with equal ids play equal games.
    pub engine_id: String,
    /// A rough count of the nodes that a thread searches in a second, in each game.
    pub speeds: Vec<(GameKind, u64)>,
}

impl Fingerprint {
    /// It takes a fraction of a second.
    pub fn take(simd: Simd) -> Self {
        let (alphabeta, bench) = pawl_alphabeta::engine_id(simd);
        let (mcts, simulations) = pawl_mcts::engine_id(simd);
        let speeds =
            vec![(GameKind::Chess, bench.nodes_per_second()), (GameKind::Janggi, simulations)];
        Self { engine_id: format!("{alphabeta}+{mcts}"), speeds }
    }
}
