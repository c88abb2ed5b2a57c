//! The flags that say how to read files which do not say it themselves.

use pawl_games::files::{Column, Language, Perspective, ReadOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "If a file is ambiguous")]
pub(crate) struct ReadFlags {
    /// What a table's columns hold, in order: fen, score, mate, result, halfmove, fullmove or skip
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Option<Vec<Column>>,
    /// Whose view the scores of a table or of PGN comments take: white, or stm for the side to move
    #[arg(long, value_name = "SIDE")]
    scores_for: Option<Perspective>,
    /// The same for a table's results
    #[arg(long, value_name = "SIDE")]
    results_for: Option<Perspective>,
    /// The numbers that a table has for a loss, a draw and a win [default: 0,0.5,1]
    #[arg(long, value_name = "LOSS,DRAW,WIN", value_parser = results, allow_hyphen_values = true)]
    results: Option<[f32; 3]>,
    /// The score that stands for a pawn, in any format but PGN [default: 100]
    #[arg(long, value_name = "N", value_parser = pawn)]
    pawn: Option<f32>,
    /// The language of a PGN file's piece letters, such as dutch
    #[arg(long)]
    language: Option<Language>,
}

impl ReadFlags {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.columns.clone_from(&self.columns);
        options.scores_for = self.scores_for;
        options.results_for = self.results_for;
        options.results = self.results;
        options.pawn = self.pawn;
        options.language = self.language;
        options
    }
}

fn results(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[loss, draw, win]) if loss != draw && draw != win && loss != win => {
            Ok([loss, draw, win])
        }
        _ => Err("expected three different numbers, such as -1,0,1"),
    }
}

fn pawn(text: &str) -> Result<f32, &'static str> {
    let pawn = text.trim().parse().ok().filter(|pawn| (0.001..=100_000.0).contains(pawn));
    pawn.ok_or("expected a positive number, such as 1 for scores in pawns")
}
