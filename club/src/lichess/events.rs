//! What Lichess's streams say, as far as the bot cares.

use serde::Deserialize;

/// A line of the account's stream.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum Event {
    Challenge {
        challenge: Challenge,
    },
    GameStart {
        game: GameRef,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GameRef {
    pub(super) game_id: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Challenge {
    /// The challenge's game will have the same id.
    pub(super) id: String,
    /// There is no challenger if they are not logged in.
    pub(super) challenger: Option<User>,
    pub(super) variant: Variant,
    pub(super) rated: bool,
    pub(super) speed: String,
    pub(super) initial_fen: Option<String>,
}

/// A player. Lichess's own engine has none of these fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct User {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) title: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Variant {
    pub(super) key: String,
}

/// A line of a game's stream. The first is the whole game.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum GameEvent {
    GameFull(Setup),
    GameState(State),
    OpponentGone {
        claim_win_in_seconds: Option<u32>,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Setup {
    pub(super) white: User,
    pub(super) variant: Variant,
    pub(super) speed: String,
    /// A FEN, or `startpos`.
    pub(super) initial_fen: String,
    pub(super) state: State,
}

/// Times are in milliseconds.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct State {
    pub(super) moves: String,
    pub(super) wtime: u64,
    pub(super) btime: u64,
    pub(super) winc: u64,
    pub(super) binc: u64,
    pub(super) status: String,
    pub(super) winner: Option<String>,
}

impl State {
    pub(super) fn is_over(&self) -> bool {
        !["created", "started"].contains(&self.status.as_str())
    }
}
