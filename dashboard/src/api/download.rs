//! Answers that a browser saves as files.

use axum::http::{HeaderName, header};
use pawl_games::GameKind;

/// The file format in which games are downloaded.
pub(super) struct GamesFormat {
    pub(super) content_type: &'static str,
    pub(super) extension: &'static str,
}

impl GamesFormat {
    pub(super) fn of(game: GameKind) -> Self {
        match game {
            GameKind::Chess => Self { content_type: "application/x-chess-pgn", extension: "pgn" },
            GameKind::Janggi => Self { content_type: "application/octet-stream", extension: "gib" },
        }
    }
}

/// The header that has the answer saved as `pawl-STEM.EXTENSION`.
pub(super) fn attachment(stem: &str, extension: &str) -> (HeaderName, String) {
    (header::CONTENT_DISPOSITION, format!("attachment; filename=\"pawl-{stem}.{extension}\""))
}
