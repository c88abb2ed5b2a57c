//! The openings of self-play: from a book, the usual start, Chess960 or double Chess960.

use cozy_chess::Board;

use crate::chess::{Chess, write_fen};
use crate::janggi::Janggi;
use crate::opening::RANDOM_PLIES;
use crate::{Book, Game, GameKind, Opening, Purpose, Rng};

const CHESS960_STARTS: usize = 960;
/// A start that no random plies can leave in this many tries is played as it is.
const MAX_TRIES: u32 = 1000;

/// How the openings of self-play are made. The default is a run's.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct OpeningMix {
    /// So many random plies, or one more, follow each start. The default is 8, or after a book's line
    /// as many as make the openings varied.
    pub random_plies: Option<u32>,
    /// The share of games that start from a position of Chess960.
    pub chess960: f64,
    /// The share in which each side has a position of Chess960 of its own.
    pub dfrc: f64,
}

impl OpeningMix {
    /// The opening that `seed` fixes.
    pub fn opening(&self, game: GameKind, book: &Book, seed: u64) -> Opening {
        let mut rng = Rng::new(!seed);
        let start = self.chess960_start(&mut rng).filter(|_| game == GameKind::Chess);
        if start.is_none() && self.random_plies.is_none() {
            return game.opening(book, Purpose::SelfPlay, None, seed);
        }
        let line = book.shares.iter().flatten().nth(rng.below(book.lines())).cloned();
        let plies = match self.random_plies.map_or(RANDOM_PLIES, |plies| plies as usize) {
            0 => 0,
            plies => plies + rng.below(2),
        };
        match game {
            GameKind::Chess => extended::<Chess>(start.or(line), plies, &mut rng),
            GameKind::Janggi => extended::<Janggi>(line, plies, &mut rng),
        }
    }

    fn chess960_start(&self, rng: &mut Rng) -> Option<Opening> {
        let lot = rng.fraction();
        let white = rng.below(CHESS960_STARTS) as u32;
        let black = if lot < self.chess960 { white } else { rng.below(CHESS960_STARTS) as u32 };
        let start = || write_fen(&Board::double_chess960_startpos(white, black));
        (lot < self.chess960 + self.dfrc).then(|| Opening { start: start(), moves: Vec::new() })
    }
}

/// `root` or a usual start, and random plies to a position that self-play owns.
fn extended<G: Game>(root: Option<Opening>, plies: usize, rng: &mut Rng) -> Opening {
    let root = root.unwrap_or_else(|| Opening { start: G::random_start(rng), moves: Vec::new() });
    let mut attempt = || {
        let mut opening = root.clone();
        let mut game: G = opening.play_out().ok()?;
        for _ in 0..plies {
            let mv = rng.choose(&game.legal_moves())?;
            opening.moves.push(G::encode(mv));
            game.play(mv);
        }
        let is_owned = plies == 0 || Purpose::owner_of(game.key()) == Purpose::SelfPlay;
        (is_owned && game.conclusion().is_none()).then_some(opening)
    };
    (0..MAX_TRIES).find_map(|_| attempt()).unwrap_or_else(|| root.clone())
}
