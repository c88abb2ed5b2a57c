//! What a match writes down as it goes: its games as PGN, and who lost any off the board.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use pawl_arena::TimeControl;
use pawl_games::files::{PgnHeader, write_game};
use pawl_games::{GameKind, Record};

use crate::names::{check_name, is_packed};
use crate::usage::UsageError;

/// The record of one command's games.
pub struct Scoresheet {
    file: Option<(File, PathBuf)>,
    game: GameKind,
    header: PgnHeader,
    pairs: u64,
    /// The games that each player lost by crashing, hanging or an illegal move, or on time.
    pub forfeits: BTreeMap<String, u32>,
}

impl Scoresheet {
    /// Opens the file that games are added to, if there is a `path`.
    pub fn new(
        path: Option<PathBuf>,
        game: GameKind,
        event: &str,
        clock: Option<TimeControl>,
    ) -> anyhow::Result<Self> {
        let open = |path: PathBuf| {
            match game {
                GameKind::Chess => check_name(&path, "PGN", &["pgn"])?,
                GameKind::Janggi => check_name(&path, "the .gib format", &["gib", "pgn"])?,
            }
            ensure!(
                !is_packed(&path),
                UsageError(
                    "games are added to that file as they end, so it cannot be packed".into()
                )
            );
            let file = File::options().create(true).append(true).open(&path);
            file.with_context(|| format!("cannot write to {}", path.display()))
                .map(|file| (file, path))
        };
        let header = PgnHeader {
            event: event.to_owned(),
            date: pgn_date(SystemTime::now()),
            round: String::new(),
            time_control: clock.map(|clock| clock.to_string()),
        };
        Ok(Self {
            file: path.map(open).transpose()?,
            game,
            header,
            pairs: 0,
            forfeits: BTreeMap::new(),
        })
    }

    /// Changes the Event tag of later games.
    pub fn set_event(&mut self, event: String) {
        self.header.event = event;
    }

    /// Adds the games of a pair.
    pub fn note(&mut self, pair: &[Record; 2]) -> anyhow::Result<()> {
        self.pairs += 1;
        for (game, number) in pair.iter().zip(1..) {
            if let Some(loser) = game.forfeited_by() {
                *self.forfeits.entry(game.players[loser as usize].clone()).or_default() += 1;
            }
            if let Some((file, path)) = &mut self.file {
                self.header.round = format!("{}.{number}", self.pairs);
                let written = write_game(self.game, game, &self.header)?;
                file.write_all(&written)
                    .with_context(|| format!("cannot write to {}", path.display()))?;
            }
        }
        Ok(())
    }

    /// A line for each player that has forfeited.
    pub fn forfeit_lines(&self) -> String {
        let line =
            |(name, games)| format!("{name} forfeited {games} of {} games\n", 2 * self.pairs);
        self.forfeits.iter().map(line).collect()
    }
}

pub(crate) fn pgn_date(time: SystemTime) -> String {
    humantime::format_rfc3339(time).to_string()[.."YYYY-MM-DD".len()].replace('-', ".")
}
