//! What tells builds of Pawl apart: the ids of their engines, and the formats of the nets that they read.

use pawl_games::GameKind;

/// This build's version of Pawl.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The newest version of the net format. A build reads every earlier one too.
pub const NET_FORMAT: u32 = 2;

/// The id of the engine for `game`, among the `ids` that a build declares.
pub fn engine_of(ids: &str, game: GameKind) -> &str {
    let (chess, janggi) = ids.split_once('+').unwrap_or((ids, ids));
    match game {
        GameKind::Chess => chess,
        GameKind::Janggi => janggi,
    }
}

/// The version in the header of a net's file, or 0 if the file has no header of Pawl's.
pub fn net_format(file: &[u8]) -> u32 {
    let version = file.strip_prefix(b"PAWL-NET").and_then(<[u8]>::first_chunk);
    version.map_or(0, |&bytes| u16::from_le_bytes(bytes).into())
}
