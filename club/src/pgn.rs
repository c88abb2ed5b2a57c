//! A FEN or a whole PGN file, with its variations and comments, for the analysis page.

use pawl_games::chess::write_fen;
use pawl_games::files::{AnnotatedGame, AnnotatedGames, AnnotatedMove};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::line::lone_fen;
use crate::step::Step;

const MAX_GAMES: usize = 500;
const MAX_MOVES_OF_A_GAME: usize = 20_000;
/// No game is begun once those before it have this many moves.
const MAX_MOVES: usize = 100_000;
const MAX_FAULTS: usize = 20;

/// The first 500 games of a file.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct PgnFile {
    games: Vec<PgnGame>,
    /// What could not be read, and why; at most 20.
    faults: Vec<String>,
    /// Whether the file goes on.
    has_more: bool,
}

#[derive(Debug, Serialize, ToSchema)]
struct PgnGame {
    /// Each tag's name and value.
    tags: Vec<[String; 2]>,
    start: String,
    /// The comment before the first move.
    comment: String,
    /// A move stands after its parent, and the first move with a parent is the main one there.
    moves: Vec<PgnMove>,
    /// `1-0`, `0-1`, `½-½` or `*`; null if no result follows the moves.
    result: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
struct PgnMove {
    /// The place of the move before it among the game's, from 1; 0 for the start.
    parent: usize,
    step: Step,
    /// The comment that opens its variation.
    introduction: String,
    comment: String,
    /// Its numeric annotation glyphs.
    glyphs: Vec<u8>,
}

impl PgnFile {
    /// Fails if there is nothing to show.
    pub fn read(file: &[u8]) -> Result<Self> {
        let text = pawl_games::text::decode(file);
        let mut read = Self::default();
        if let Some(start) = lone_fen(&text)? {
            read.games.push(AnnotatedGame { start, ..AnnotatedGame::default() }.into());
            return Ok(read);
        }
        let mut games = AnnotatedGames::new(&text, MAX_MOVES_OF_A_GAME);
        let mut moves = 0;
        for (number, game) in (1..=MAX_GAMES).zip(games.by_ref()) {
            let faults = game.as_ref().map_or_else(|why| vec![why.clone()], |it| it.faults.clone());
            let listed = faults.iter().take(MAX_FAULTS - read.faults.len());
            read.faults.extend(listed.map(|fault| format!("game {number}: {fault}")));
            if let Some(game) = game.ok().filter(|it| !it.moves.is_empty() || faults.is_empty()) {
                moves += game.moves.len();
                read.games.push(game.into());
            }
            if moves >= MAX_MOVES {
                break;
            }
        }
        if read.games.is_empty() {
            let why = read.faults.first().map_or("it has no game", String::as_str);
            return Err(Error::Invalid(format!("that is no FEN or PGN that can be read; {why}")));
        }
        Ok(Self { has_more: games.next().is_some(), ..read })
    }
}

impl From<AnnotatedGame> for PgnGame {
    fn from(game: AnnotatedGame) -> Self {
        let shown = |played: AnnotatedMove| PgnMove {
            parent: played.parent.map_or(0, |index| index + 1),
            step: Step::new(&played.board, played.mv),
            introduction: played.introduction,
            comment: played.comment,
            glyphs: played.glyphs,
        };
        Self {
            tags: game.tags.into_iter().map(<[_; 2]>::from).collect(),
            start: write_fen(&game.start),
            comment: game.comment,
            moves: game.moves.into_iter().map(shown).collect(),
            result: game.outcome.map(|outcome| outcome.to_string()),
        }
    }
}
