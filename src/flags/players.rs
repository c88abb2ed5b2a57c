//! Flags of the commands that play games or use a net.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use pawl_alphabeta::Net;
use pawl_arena::PlayerName;
use pawl_data::{Players, UsageError, read_book};
use pawl_games::{Book, GameKind};
use pawl_proto::{DataFolder, random_u64};
use tracing::warn;

#[derive(clap::Args)]
pub(crate) struct Seed {
    /// Fixes the openings [default: random]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
}

impl Seed {
    pub(crate) fn or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| random_u64() >> 32)
    }
}

/// Reads the file of `--book`, if one is given and `game` can use it.
pub(crate) fn book_for(game: GameKind, path: Option<&Path>) -> anyhow::Result<Option<Book>> {
    ensure!(
        path.is_none() || game == GameKind::Chess,
        UsageError(format!("a book is for chess, and the game is {game}"))
    );
    path.map(read_book).transpose()
}

#[derive(clap::Args)]
pub(crate) struct PgnFlag {
    /// Add the games to this file, each pair as it ends; those of Janggi as .gib records
    #[arg(long, value_name = "FILE")]
    pub(crate) pgn: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct NetChoice {
    /// champion, gen:N, builtin, builtin-large, classical or a net file [default: champion, or a built-in net without a run]
    #[arg(long, value_name = "PLAYER")]
    net: Option<PlayerName>,
}

/// The built-in net that a command uses for a game when no run has one.
type Fallback = fn(GameKind) -> PlayerName;

impl NetChoice {
    /// The player of a command for chess. It says so if the run's champion cannot be that.
    pub(crate) fn player(&self, folder: &DataFolder, fallback: Fallback) -> PlayerName {
        self.net.clone().or_else(|| folder.champion_of(GameKind::Chess)).unwrap_or_else(|| {
            let player = fallback(GameKind::Chess);
            if folder.status_path().exists() {
                warn!(
                    "Pawl's chess engine cannot play this run's champion, so {player} plays chess"
                );
            }
            player
        })
    }

    /// The player of a benchmark and its net, which must be for chess.
    pub(crate) fn load(&self, folder: &DataFolder) -> anyhow::Result<(PlayerName, Net)> {
        let player = self.player(folder, PlayerName::builtin_for);
        folder.chess_net(&player).map(|net| (player, net))
    }

    /// The player, whose default suits `game` if that is given, and is else the run's champion.
    pub(crate) fn player_of(
        &self,
        folder: &DataFolder,
        game: Option<GameKind>,
        fallback: Fallback,
    ) -> PlayerName {
        match (&self.net, game) {
            (None, Some(game @ GameKind::Janggi)) => {
                folder.champion_of(game).unwrap_or_else(|| fallback(game))
            }
            (None, None) if folder.status_path().exists() => PlayerName::Champion,
            _ => self.player(folder, fallback),
        }
    }
}
