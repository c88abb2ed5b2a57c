//! Which positions are written, and in what order.

use cozy_chess::Color;
use pawl_games::Entry;
use pawl_games::chess::LonePosition;

/// A part of the run's data.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Split {
    /// What is trained on
    Train,
    /// What never is
    Holdout,
    /// Both
    #[default]
    All,
}

/// Which quiet positions go into a file, and in what order.
#[derive(Clone, Default, clap::Args)]
pub struct Selection {
    /// Which of them
    #[arg(long, default_value = "all")]
    pub split: Split,
    /// Write them in a random order; this needs room for a temporary copy beside the file
    #[arg(long)]
    pub shuffle: bool,
    /// Write each position only once; this shuffles them too
    #[arg(long, visible_alias = "dedup")]
    pub unique: bool,
    /// Fixes the random order
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Leave out positions before this ply of their game
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub min_ply: u32,
    /// Leave out positions with fewer pieces, counting kings and pawns
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub min_pieces: u32,
    /// Leave out positions whose score is further from zero
    #[arg(long, value_name = "CENTIPAWNS")]
    pub max_score: Option<u16>,
}

impl Selection {
    /// All the positions of `split`, in the order that `seed` fixes.
    pub fn shuffled(split: Split, seed: u64) -> Self {
        Self { split, shuffle: true, seed, ..Self::default() }
    }

    pub(super) fn has_entry(&self, entry: &Entry) -> bool {
        self.split == Split::All || entry.is_holdout() == (self.split == Split::Holdout)
    }

    pub(super) fn has_position(&self, position: &LonePosition) -> bool {
        let board = &position.board;
        let is_black = board.side_to_move() == Color::Black;
        let ply = 2 * (u32::from(board.fullmove_number()) - 1) + u32::from(is_black);
        let score = position.mover_score.unwrap_or(0).unsigned_abs();
        ply >= self.min_ply
            && board.occupied().len() >= self.min_pieces
            && self.max_score.is_none_or(|most| score <= most)
    }
}
